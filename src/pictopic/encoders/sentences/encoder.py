"""Sentence vectors: a small BERT with mean pooling, in int8 on ONNX Runtime."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np

from pictopic.arrays import Floats, unit_rows
from pictopic.encoders.cache import Converter, cache_folder, convert_once, model_name
from pictopic.encoders.onnx.accuracy import is_accurate
from pictopic.encoders.onnx.runtime import Session
from pictopic.encoders.sentences.inputs import SentenceInput
from pictopic.parallel import on_all_cores

_TEXTS_AT_ONCE = 256


class SentenceEncoder(Protocol):
    @property
    def name(self) -> str:
        """Vectors of encoders with different names do not compare."""

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text, which depends on no other text."""


class BertEncoder:
    """A `SentenceEncoder`. Each text runs alone, on a core of its own, so nothing is padded."""

    def __init__(self, model: str, exact: bool = False) -> None:
        self.name = model_name(model)
        folder = cache_folder("sentence-models", self.name)
        self._files = convert_once(self.name, folder, _load_converter)
        self._text_input = SentenceInput(self._files)
        self._session = Session(self._files.graph("text", "int8"), threads=1)
        if exact or not is_accurate(self._session, self._files, "text"):
            self._session = Session(self._files.graph("text", "float32"), threads=1)

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = np.empty((len(texts), self._files.dimension), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):  # an interrupt waits for one part
            part = slice(start, start + _TEXTS_AT_ONCE)
            vectors[part] = on_all_cores(self._vector, texts[part])
        return unit_rows(vectors)

    def _vector(self, text: str) -> Floats:
        return np.asarray(self._session.vectors(self._text_input.windows(text)).sum(axis=0))


@cache
def load_sentence_encoder(model: str) -> SentenceEncoder:
    """Opens a model by hub name or folder, downloading and converting it on first use."""
    return BertEncoder(model)


def _load_converter(name: str) -> Converter:
    from pictopic.encoders.sentences.convert import converter

    return converter(name)
