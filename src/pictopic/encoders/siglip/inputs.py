"""Images and texts to the arrays that the towers take."""

from __future__ import annotations

import string
import unicodedata
from typing import TYPE_CHECKING

import numpy as np

from pictopic.arrays import Floats, Ids
from pictopic.encoders.printable import printable

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.Image import Image

    from pictopic.encoders.cache import ConvertedModel

WITHOUT_PUNCTUATION = str.maketrans("", "", string.punctuation)


def image_patches(image: Image, model: ConvertedModel) -> NDArray[np.uint8]:
    """The image squashed to a square, as one row of pixels a patch."""
    size, patch = model.image_size, model.patch_size
    side = size // patch
    rgb = image if image.mode == "RGB" else image.convert("RGB")
    pixels = np.asarray(rgb.resize((size, size), model.resample))[: side * patch, : side * patch]
    return pixels.reshape(side, patch, side, -1).swapaxes(1, 2).reshape(side * side, -1)


class TextInput:
    """Tokenises as the model was trained, and looks the tokens up in the memory-mapped table."""

    def __init__(self, model: ConvertedModel) -> None:
        from sentencepiece import SentencePieceProcessor

        self._model = model
        self._tokenizer = SentencePieceProcessor(model_proto=model.tokenizer.read_bytes())
        self._table = np.load(model.token_table, mmap_mode="r")

    def token_ids(self, text: str) -> Ids:
        """One padded row, or for a long text several that hold equal parts of it."""
        text = unicodedata.normalize("NFC", printable(text)).lower()
        end = self._tokenizer.eos_id()
        padding = self._tokenizer.pad_id()
        if self._model.first_generation:
            text, padding = text.translate(WITHOUT_PUNCTUATION), end
        ids = self._tokenizer.encode(" ".join(text.split()))
        length = self._model.text_length
        rows = np.full((max(1, -(-len(ids) // (length - 1))), length), padding, np.int64)
        for row, piece in zip(rows, np.array_split(ids, len(rows)), strict=True):
            row[: len(piece) + 1] = [*piece, end]
        return rows

    def embed(self, token_ids: Ids) -> Floats:
        return np.asarray(self._table[token_ids], np.float32)
