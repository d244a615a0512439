"""The text model's vectors for everyday subjects, the owner's keywords and typed words."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from pictopic.arrays import Floats
from pictopic.collection.progress import Progress
from pictopic.collection.state.model import IndexModel
from pictopic.collection.state.subjects import (
    as_sentence,
    encode_subjects,
    general_vectors,
    general_vocabulary,
    is_name,
    remembered_vectors,
    wording_digest,
)
from pictopic.store import Store

_FULLY_WORDED = 300  # of the keywords that come at once, the commonest
_SAVED_AT_ONCE = 100
_RIDGE = 0.3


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
        model, key = self.model, "\n".join(texts)
        return model.derived(key, lambda: remembered_vectors(model.encoder, texts, self._progress))

    def of_terms(self, term_ids: Sequence[int]) -> Floats:
        """Computed once, and kept in the index."""
        keywords = self._store.keywords
        if new := sorted(set(term_ids) - self._stored(term_ids).keys()):
            keywords.share_vectors(new)
            new = sorted(set(new) - keywords.vectors(new).keys())
        if len(new) > _SAVED_AT_ONCE:
            counts = keywords.counts()
            new.sort(key=lambda term: -counts.get(term, 0))
        terms = keywords.terms(new)
        for start in range(0, len(new), _SAVED_AT_ONCE):
            some, identity = new[start : start + _SAVED_AT_ONCE], self.model.identity
            names = [terms[term].spelling for term in some]
            if start < _FULLY_WORDED:
                vectors = encode_subjects(self.model.encoder, names)
            else:
                vectors = self._from_one_wording(names)
            with self._store.transaction():
                self.model.check_still(identity)
                keywords.add_vectors(some, vectors)
                self._store.derivations.note_added("term vectors", wording_digest())
            self._progress("Reading words", start + len(some), len(new))
        stored = keywords.vectors(term_ids)
        return np.array([stored[term] for term in term_ids], np.float32)

    def _from_one_wording(self, names: Sequence[str]) -> Floats:
        """In half the time: the other wording's share is predicted."""
        vectors = encode_subjects(self.model.encoder, list(map(as_sentence, names)))
        to_both = self.model.derived("from one wording", self._fit_to_both_wordings)
        short = [row for row, name in enumerate(names) if is_name(name.replace("_", " "))]
        vectors[short] = to_both(vectors[short])
        return vectors

    def _fit_to_both_wordings(self) -> Callable[[Floats], Floats]:
        """A ridge regression on the general vocabulary, drawn towards a plain rescaling."""
        single = self.of_fixed_list(list(map(as_sentence, general_vocabulary())))
        centre, neutral = single.mean(axis=0), self.neutral_word
        inputs, targets = single - centre, self.general - neutral
        energy = np.vecdot(inputs, inputs).mean()
        scale = np.vecdot(inputs, targets).mean() / energy
        kernel = inputs @ inputs.T + _RIDGE * energy * np.eye(len(inputs))
        matrix = inputs.T @ np.linalg.solve(kernel, targets - scale * inputs)
        matrix += scale * np.eye(len(matrix))
        return lambda vectors: ((vectors - centre) @ matrix + neutral).astype(np.float32)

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
