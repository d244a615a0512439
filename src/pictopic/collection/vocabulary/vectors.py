"""The text model's vectors for the terms of vocabularies, each computed once."""

from collections.abc import Sequence

import numpy as np

from pictopic.arrays import Floats
from pictopic.collection.progress import Progress
from pictopic.collection.state.model import IndexModel
from pictopic.collection.state.subjects import general_vocabulary, remembered_vectors
from pictopic.keywords import fold
from pictopic.store import Store

_STAGE = "Reading the vocabulary"
_SAVED_AT_ONCE = 128
_CACHED_AT_ONCE = 400


def wording(name: str) -> str:
    """A single wording, as a vocabulary is long. This one needs no bare name beside it."""
    return f"this is a photo of {fold(name)}."


class TermVectors:
    """Work is saved as it goes, so that an interruption loses a few seconds."""

    def __init__(self, store: Store, model: IndexModel, progress: Progress) -> None:
        self._store, self._model, self._progress = store, model, progress

    @property
    def general(self) -> Floats:
        """Those of the general subjects, against which terms are judged."""
        return self._model.derived("general terms", lambda: self.of_built_in(general_vocabulary()))

    def of_built_in(self, names: Sequence[str]) -> Floats:
        """Kept beside the model, for every index."""
        texts, parts = list(map(wording, names)), []
        for start in range(0, len(texts), _CACHED_AT_ONCE):

            def progress(stage: str, done: int, total: int, start: int = start) -> None:
                self._progress("Reading everyday subjects", start + done, len(texts))

            some = texts[start : start + _CACHED_AT_ONCE]
            parts.append(remembered_vectors(self._model.encoder, some, progress))
        return np.concatenate(parts)

    def of(self, names: Sequence[str]) -> Floats:
        """Kept in the index."""
        with_vectors = self.encode(names)
        return self._store.vocabularies.vectors(with_vectors)

    def encode(self, names: Sequence[str]) -> list[str]:
        """Compute what is missing. Returns the text under which each vector is stored."""
        stored, texts = self._store.vocabularies, list(map(wording, names))
        identity = self._model.identity
        distinct, encoded = dict.fromkeys(texts), stored.encoded(identity)
        missing = [text for text in distinct if text not in encoded]
        for start in range(0, len(missing), _SAVED_AT_ONCE):
            self._progress(_STAGE, len(distinct) - len(missing) + start, len(distinct))
            some = missing[start : start + _SAVED_AT_ONCE]
            stored.add_vectors(identity, some, self._model.encoder.encode_texts(some))
        if missing:
            self._progress(_STAGE, len(distinct), len(distinct))
        return texts

    def keep_only(self, names: Sequence[str]) -> None:
        self._store.vocabularies.keep_vectors(list(map(wording, names)))
