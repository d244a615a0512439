"""Sentence vectors: a small BERT with mean pooling, in int8 on ONNX Runtime."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pictopic.encoders.cache import ConvertedModel, _cache_root, _folder_name, _read, model_name
from pictopic.encoders.check import is_faithful
from pictopic.encoders.defaults import ENGLISH_MODEL, MULTILINGUAL_MODEL
from pictopic.encoders.inputs import UNPRINTABLE
from pictopic.encoders.runtime import Session, unit_rows
from pictopic.errors import ModelError
from pictopic.parallel import on_all_cores

_TEXTS_AT_ONCE = 256

Floats = NDArray[np.float32]


class SentenceEncoder(Protocol):
    @property
    def name(self) -> str:
        """Vectors of encoders with different names do not compare."""

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text, which depends on no other text."""


class TokenReader:
    """The table holds a row for each token, and then one for each position."""

    def __init__(self, model: ConvertedModel) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(model.tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._table = np.asarray(np.load(model.token_table, mmap_mode="r"))
        self._positions = self._table[-model.text_length :].astype(np.float32)

    def windows(self, text: str) -> list[Floats]:
        """The embedded tokens; of a long text, in equal parts that the model can take."""
        start, *ids, end = self._tokenizer.encode(UNPRINTABLE.sub(" ", text)).ids
        count = max(1, -(-len(ids) // (len(self._positions) - 2)))
        return [
            self._table[[start, *part, end]] + self._positions[: len(part) + 2]
            for part in np.array_split(np.array(ids, np.int64), count)
        ]


class BertEncoder:
    """A `SentenceEncoder`. Each text runs alone, on a core of its own, so nothing is padded."""

    def __init__(self, model: str, exact: bool = False) -> None:
        self.name = model_name(model)
        self._files = _converted(self.name)
        self._reader = TokenReader(self._files)
        self._session = Session(self._files.graph("text", "int8"), threads=1)
        if exact or not is_faithful(self._session, self._files, "text"):
            self._session = Session(self._files.graph("text", "float32"), threads=1)

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = np.empty((len(texts), self._files.dimension), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):  # an interrupt waits for one part
            part = slice(start, start + _TEXTS_AT_ONCE)
            vectors[part] = on_all_cores(self._vector, texts[part])
        return unit_rows(vectors)

    def _vector(self, text: str) -> Floats:
        return np.asarray(self._session.vectors(self._reader.windows(text)).sum(axis=0))


@cache
def load_sentence_encoder(model: str) -> SentenceEncoder:
    """Opens a model by hub name or folder, downloading and converting it on first use."""
    return BertEncoder(model)


def default_sentence_model(language: str) -> str:
    return ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL


def _converted(name: str) -> ConvertedModel:
    try:
        folder = _cache_root() / "sentence-models" / _folder_name(name)
        if model := _read(folder):
            return model
        from pictopic.encoders.bert import convert_once

        return convert_once(name, folder)
    except OSError as error:
        raise ModelError(
            f"cannot convert {name}: {error}. PICTOPIC_CACHE chooses where the files are kept"
        ) from error
