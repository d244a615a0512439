"""A collection's photos and keywords as the arrays that models learn from."""

from functools import cached_property

import numpy as np
from scipy import sparse

from pictopic.arrays import Floats, Ids
from pictopic.collection.state.snapshot import Snapshot
from pictopic.store.terms import Term

MAX_KEYWORDS = 5000
MIN_KEYWORDS = 1000


class Examples:
    """Rows are the embedded photos, in the order of their ids."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._store, self._snapshot = snapshot.store, snapshot
        self.photo_ids: Ids = np.flatnonzero(snapshot.embedded)
        photos, terms = snapshot.store.keywords.pairs()
        usable = np.isin(photos, self.photo_ids, kind="table")
        self._rows, self._terms = np.searchsorted(self.photo_ids, photos[usable]), terms[usable]
        self.counts = np.bincount(self._terms)
        """Of photos, by term id."""

    def vocabulary(self) -> Ids:
        """The terms worth learning: the commonest, as many as the collection's size justifies."""
        room = int(np.clip(len(self.photo_ids) // 5, MIN_KEYWORDS, MAX_KEYWORDS))
        commonest = np.argsort(-self.counts, kind="stable")[:room]
        return np.sort(commonest[self.counts[commonest] > 0])

    def tags(self, term_ids: Ids) -> sparse.csr_array:
        wanted = np.isin(self._terms, term_ids, kind="table")
        cells = self._rows[wanted], np.searchsorted(term_ids, self._terms[wanted])
        ones = np.ones(len(cells[0]), np.float32)
        return sparse.csr_array((ones, cells), shape=(len(self.photo_ids), len(term_ids)))

    def __len__(self) -> int:
        return len(self.photo_ids)

    def __getitem__(self, rows: Ids | slice) -> Floats:
        """Their vectors. All at once, a million would take 3 GB."""
        return self._snapshot.vectors.read(self.photo_ids[rows])

    @cached_property
    def signatures(self) -> Ids:
        """A number for each photo id that changes with its keywords or its pixels."""
        mixed = (self._terms * 2654435761 % (1 << 31)) ** 2 % 1_000_003
        signatures = np.zeros(self._snapshot.size, np.int64)
        pixels = self._snapshot.vectors.baseline_similarities[0, self.photo_ids].view(np.int32)
        signatures[self.photo_ids] = np.bincount(self._rows, mixed, len(self.photo_ids)) + pixels
        return signatures

    def terms(self, term_ids: Ids) -> list[Term]:
        terms = self._store.keywords.terms(term_ids.tolist())
        return [terms[term] for term in term_ids.tolist()]

    def names(self, term_ids: Ids) -> list[str]:
        return [term.spelling for term in self.terms(term_ids)]
