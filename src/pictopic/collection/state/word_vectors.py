"""The text model's vectors for everyday subjects, the owner's keywords and typed words."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pictopic.arrays import Floats
from pictopic.collection.progress import Progress
from pictopic.collection.state.model import IndexModel
from pictopic.collection.state.subjects import (
    encode_subjects,
    general_vectors,
    remembered_vectors,
    wording_digest,
)
from pictopic.store import Store


class WordVectors:
    def __init__(self, store: Store, model: IndexModel, progress: Progress) -> None:
        self._store, self.model, self._progress = store, model, progress
        self._of_recent_text = lru_cache(maxsize=256)(self._of_text)

    @property
    def general(self) -> Floats:
        """Those of the general vocabulary."""
        model = self.model
        return model.derived("general", lambda: general_vectors(model.encoder, self._progress))

    @property
    def neutral_word(self) -> Floats:
        """What the vectors of all subjects have in common."""
        mean: Floats = self.model.derived("neutral word", lambda: self.general.mean(axis=0))
        return mean

    @property
    def mean_distance_from_centre(self) -> float:
        """How far a subject's vector lies from the neutral word."""

        def distance() -> float:
            return float(np.linalg.norm(self.general - self.neutral_word, axis=1).mean())

        return self.model.derived("mean distance", distance)

    def of_text(self, text: str) -> Floats:
        return self._of_recent_text(text, self.model.identity)

    def of_texts(self, texts: Sequence[str]) -> Floats:
        return encode_subjects(self.model.encoder, texts, self._progress)

    def of_fixed_list(self, texts: Sequence[str]) -> Floats:
        """Computed once for each model, and kept beside it."""
        return remembered_vectors(self.model.encoder, texts, self._progress)

    def of_terms(self, term_ids: Sequence[int]) -> Floats:
        """Computed once, and kept in the index."""
        keywords = self._store.keywords
        if new := sorted(set(term_ids) - self._stored(term_ids).keys()):
            terms, identity = keywords.terms(new), self.model.identity
            vectors = self.of_texts([terms[term].spelling for term in new])
            with self._store.transaction():
                self.model.check_still(identity)
                keywords.add_vectors(new, vectors)
                self._store.derivations.note_added("term vectors", wording_digest())
        stored = keywords.vectors(term_ids)
        return np.array([stored[term] for term in term_ids], np.float32)

    def _stored(self, term_ids: Sequence[int]) -> dict[int, Floats]:
        store = self._store
        if term_ids and store.derivations.is_outdated("term vectors", wording_digest()):
            with store.transaction():
                store.keywords.delete_vectors()
                store.derivations.note_renewed("term vectors", wording_digest())
        return store.keywords.vectors(term_ids)

    def _of_text(self, text: str, identity: str) -> Floats:
        """A keyword that was learned has its vector in the index, so no model need be loaded."""
        terms = self._store.keywords.terms_named(text)
        stored = self._stored([term.id for term in terms])
        text = terms[0].spelling if terms and "|" in text else text
        vector: Floats = next(iter(stored.values() or encode_subjects(self.model.encoder, [text])))
        return vector
