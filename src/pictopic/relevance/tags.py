"""Which photo carries which keyword, and how much it says that a photo lacks one."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from pictopic.arrays import Floats, Ids, Mask

_BACKGROUND_PHOTOS = 1000
_BACKGROUND_WEIGHT = 0.15


class Tags(NamedTuple):
    """Tables of photos x keywords that hold ones."""

    carried: sparse.csr_array
    given: sparse.csr_array
    """Those that came with the photo: neither a parent of another, nor accepted one by one."""
    decided: sparse.csr_array
    """Accepted or rejected. A decision speaks for its own keyword alone."""

    @classmethod
    def of(
        cls,
        carried: sparse.csr_array,
        decided: sparse.csr_array | None = None,
        parents: Ids | None = None,
    ) -> Self:
        """`parents` has the column of each keyword's parent, or -1."""
        carried = _ones(carried)
        decided = _ones(sparse.csr_array(carried.shape) if decided is None else decided)
        given = carried > decided
        if parents is not None:
            children = np.flatnonzero(parents >= 0)
            links = np.ones(len(children)), (children, parents[children])
            given = given > carried @ sparse.csr_array(links, shape=(len(parents),) * 2)
        return cls(carried, _ones(given), decided)

    def columns(self, chosen: Mask) -> "Tags":
        return Tags(*(table[:, np.flatnonzero(chosen)] for table in self))

    def pooled(self, first: Ids) -> "Tags":
        """Each photo's keywords go to the row that `first` names for it."""
        rows = np.arange(len(first))
        moves = sparse.csr_array((np.ones(len(rows)), (first, rows)), shape=(len(rows),) * 2)
        return Tags(*(_ones(moves @ table) for table in self))

    def given_any(self, keywords: Mask) -> Mask:
        """For each photo, whether it came with one of these."""
        return np.asarray(self.given @ keywords > 0)


def _ones(table: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(table != 0, dtype=np.float32)


class Tally(NamedTuple):
    """For some photos and each keyword, the weight of the related photos that have a say on it."""

    carrying: Floats
    total: Floats

    def without(self, part: "Tally") -> "Tally":
        return Tally((self.carrying - part.carrying).clip(0), (self.total - part.total).clip(0))

    def take(self, cells: Ids) -> "Tally":
        """`cells` are positions in the flattened table."""
        return Tally(self.carrying.take(cells), self.total.take(cells))

    def lift(self, expected: Floats, doubt: float = 0.3) -> Floats:
        """What the vote adds to the expected log-odds: zero if nobody has a say."""
        against = (self.total - self.carrying).clip(0)
        lift: Floats = np.log1p(self.carrying / (doubt * expected))
        return lift - np.log1p(against / (doubt * (1 - expected)))


class WeightedTags:
    """Tags with weights. A photo's weight holds for what it carries and for what it lacks."""

    def __init__(self, tags: Tags, weights: Floats, certain: sparse.csr_array) -> None:
        """The `certain` cells count in full, whatever their photo's weight."""
        self.tags, self.weights = tags, weights
        self.extra = sparse.csr_array(certain * (1 - weights[:, None]))
        self.extra.eliminate_zeros()
        self.carrying = sparse.csr_array(
            tags.carried * weights[:, None] + tags.carried * self.extra
        )
        self.counts: Floats = self.carrying.sum(axis=0)
        self.rates: Floats = self.counts / (weights.sum() + self.extra.sum(axis=0)).clip(1e-6)
        self.rows: Ids = np.flatnonzero(weights + self.extra.sum(axis=1))
        """The photos that have a say on any keyword."""

    def rates_with(self, shares: Floats) -> Floats:
        """`rates`, where each photo counts so many times."""
        totals = (shares @ self.weights + shares @ self.extra).clip(1e-6)
        return np.asarray(shares @ self.carrying / totals)

    def cell_weights(self, rows: Ids) -> Floats:
        weights: Floats = self.extra[rows].toarray() + self.weights[rows, None]
        return weights

    def tally(self, links: sparse.csr_array) -> Tally:
        """`links` says how closely some photos are related to each of the examples."""
        total = (links @ self.extra).toarray() + (links @ self.weights)[:, None]
        return Tally((links @ self.carrying).toarray(), total)


def background(candidates: Mask, counter_examples: float, enough: int) -> Floats:
    """Weights for photos without keywords, which are unknown and normally count for nothing.

    A handful of examples needs something to stand out from, though. Then a sample of the others
    counts faintly, as the run of the collection.
    """
    weights = np.zeros(len(candidates), np.float32)
    sample = np.random.default_rng(0).permutation(np.flatnonzero(candidates))[:_BACKGROUND_PHOTOS]
    weights[sample] = _BACKGROUND_WEIGHT * np.clip(1 - counter_examples / enough, 0, 1)
    return weights
