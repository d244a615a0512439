"""What every job of a collection needs, loaded when first asked for and kept while it is valid."""

import os
import threading
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from pictopic.arrays import Floats
from pictopic.collection.progress import Progress
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.methods import DEFAULT, UNLEARNED
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.subjects import encode_subjects, general_vectors
from pictopic.encoders import DEFAULT_MODEL, Encoder, load_encoder
from pictopic.errors import ModelError
from pictopic.store import ModelRecord, Store

PathLike = str | os.PathLike[str]


class Context:
    def __init__(
        self, store: Store, model: PathLike | Encoder | None, device: str, progress: Progress
    ) -> None:
        self.store, self.model, self.progress = store, model, progress
        self.device = device
        self._encoder: Encoder | None = None
        self._snapshot: Snapshot | None = None
        self._beliefs: tuple[object, Beliefs | None] = None, None
        self._loading, self._learning = threading.Lock(), threading.Lock()
        self.subject = lru_cache(maxsize=256)(self._subject)

    def close(self) -> None:
        self._snapshot, self._beliefs = None, (None, None)
        self.store.database.close()

    @property
    def encoder(self) -> Encoder:
        record = self.store.model
        with self._loading:
            if self._encoder is None:
                model = self.model or (record.name if record else DEFAULT_MODEL)
                if isinstance(model, str | os.PathLike):
                    model = load_encoder(os.fspath(model), self.device)
                self._encoder = model
        if record and record.identity != self._encoder.identity:
            raise ModelError(
                f"this index holds vectors of {record.name}, and {self._encoder.name} has other"
                " weights; two models cannot be mixed, so use another index for it"
            )
        return self._encoder

    def adopt_encoder(self) -> Encoder:
        """Record the encoder as the index's own."""
        encoder = self.encoder
        self.store.model = ModelRecord(encoder.name, encoder.identity, encoder.dimension)
        return encoder

    @cached_property
    def general_vectors(self) -> Floats:
        return general_vectors(self.encoder, self.progress)

    def _subject(self, text: str) -> Floats:
        """A keyword that was learned has its vector in the index, so no model need be loaded."""
        term = self.store.keywords.term(text)
        stored = self.store.keywords.vectors([term.id] if term else [])
        vector: Floats = next(iter(stored.values() or encode_subjects(self.encoder, [text])))
        return vector

    def term_vectors(self, term_ids: Sequence[int]) -> Floats:
        """The vectors of the owner's keywords, computed once and kept in the index."""
        keywords = self.store.keywords
        if new := sorted(set(term_ids) - keywords.vectors(term_ids).keys()):
            spellings = keywords.terms()
            vectors = encode_subjects(
                self.encoder, [spellings[term] for term in new], self.progress
            )
            keywords.add_vectors(new, vectors)
        stored = keywords.vectors(term_ids)
        return np.array([stored[term] for term in term_ids], np.float32)

    @cached_property
    def neutral_word(self) -> Floats:
        """What the vectors of all subjects have in common."""
        mean: Floats = self.general_vectors.mean(axis=0)
        return mean

    @cached_property
    def mean_distance_from_centre(self) -> float:
        """How far a subject's vector lies from the neutral word."""
        return float(np.linalg.norm(self.general_vectors - self.neutral_word, axis=1).mean())

    @property
    def snapshot(self) -> Snapshot:
        snapshot = self._snapshot
        if snapshot is None or snapshot.revision != self.store.database.revision:
            snapshot = self._snapshot = Snapshot(self.store)
        return snapshot

    @property
    def method(self) -> str:
        """The one that searches use unless they name another."""
        return self.store.database.setting("method") or DEFAULT

    def beliefs(self, snapshot: Snapshot, method: str) -> Beliefs | None:
        """As they were last learned; None if nothing was."""
        key = snapshot, method, self.store.learned.stamp(method)
        cached_key, beliefs = self._beliefs
        if key != cached_key:
            learned = self.store.learned.open(method)
            beliefs = Beliefs(self.store, snapshot, learned) if learned else None
            self._beliefs = key, beliefs
        return beliefs

    def learn(
        self, method: str, *, thorough: bool = False, word_vectors: Path | None = None
    ) -> Beliefs | None:
        """Bring a method up to date, which costs nothing if it is."""
        store = self.store
        with self._learning:
            learned = store.learned.open(method)
            if learned is None:
                stale = method != UNLEARNED and store.keywords.any() and store.model is not None
            else:
                stale = learned.basis.revision != store.database.revision or (
                    thorough and learned.basis.decisions != store.decisions.stamp()
                )
            if stale or word_vectors:
                from pictopic.collection.state.learning import Learning

                Learning(self).run(method, thorough=thorough, word_vectors=word_vectors)
        return self.beliefs(self.snapshot, method)
