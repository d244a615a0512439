"""Some cells of the photos x keywords table, which is too large to hold."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from pictopic.arrays import Floats, Ids, Mask

_SMALL_TABLE = 100_000  # cells


def shortlist_length(least: int, photos: int) -> int:
    """How many keywords are judged for each photo. A small collection can afford them all."""
    return max(least, _SMALL_TABLE // photos)


class Evidence(NamedTuple):
    """What speaks for a keyword on a photo, apart from that photo carrying it."""

    ridge: Floats
    close_vote: Floats
    wide_vote: Floats
    """The share of look-alikes that carry the keyword."""
    text: Floats
    """The text-to-image similarity, in standard deviations over the collection."""
    neighbours_text: Floats
    company: Floats
    """How often the photo's other keywords come with this one."""
    related: Floats
    """How close in meaning its other keywords are."""
    others: Floats
    """The number of those."""
    frames: Floats
    shoot: Floats
    days: Floats
    """What the photos taken around it add to the log-odds, at these three ranges."""


class Cells(NamedTuple):
    """In the order of the photos."""

    photos: Ids
    keywords: Ids
    typed: Mask
    given: Mask
    """See `Tags`."""
    weights: Floats
    stands_for: Floats
    """How many cells of the table each one represents: more than 1 if it was drawn by chance."""
    evidence: Evidence

    def where(self, mask: Mask) -> "Cells":
        at = np.flatnonzero(mask)
        evidence = Evidence(*(field[at] for field in self.evidence))
        return Cells._make([*(field[at] for field in self[:-1]), evidence])

    @classmethod
    def joined(cls, blocks: Iterable["Cells"]) -> Self:
        *fields, evidence = zip(*blocks, strict=True)
        evidence_fields = map(np.concatenate, zip(*evidence, strict=True))
        return cls._make([*map(np.concatenate, fields), Evidence(*evidence_fields)])

    @classmethod
    def sample(cls, blocks: Iterable["Cells"], rates: Floats, quota: float) -> Self:
        """Of those with a weight: the typed ones, and about `quota` others for each photo.

        Most are cells that could well have been typed.
        """
        rng = np.random.default_rng(0)
        parts = []
        for block in blocks:
            cells = block.where(block.weights > 0)
            evidence, rows = cells.evidence, cells.photos - block.photos[0]
            interest = evidence.ridge.clip(0) + 1 / len(rates)
            interest += rates[cells.keywords] * (1 + evidence.text.clip(0) ** 2)
            interest *= cells.stands_for
            share = interest / np.bincount(rows, interest).astype(np.float32)[rows]
            chance = np.maximum(share * np.float32(quota), cells.typed).clip(1e-9, 1)
            drawn = rng.random(len(chance), np.float32) < chance
            parts.append(cells._replace(stands_for=cells.stands_for / chance).where(drawn))
        return cls.joined(parts)
