"""Some cells of the photos x keywords table, which is too large to hold."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from pictopic.arrays import Floats, Ids, Mask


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


class Cells(NamedTuple):
    """In the order of the photos."""

    photos: Ids
    keywords: Ids
    typed: Mask
    stands_for: Floats
    """How many cells of the table each one represents: more than 1 if it was drawn by chance."""
    evidence: Evidence

    def where(self, mask: Mask) -> "Cells":
        at = np.flatnonzero(mask)
        evidence = Evidence(*(field[at] for field in self.evidence))
        return Cells(
            self.photos[at], self.keywords[at], self.typed[at], self.stands_for[at], evidence
        )

    @classmethod
    def sample(cls, blocks: Iterable["Cells"], rates: Floats, quota: Floats) -> Self:
        """A photo's typed cells and about its quota of others, mostly those that could be typed.

        A photo whose quota is zero is left out.
        """
        rng = np.random.default_rng(0)
        parts: list[Any] = []
        for cells in blocks:
            evidence, rows = cells.evidence, cells.photos - cells.photos[0]
            interest = evidence.ridge.clip(0) + 1 / len(rates)
            interest += rates[cells.keywords] * (1 + evidence.text.clip(0) ** 2)
            interest *= cells.stands_for
            share = interest / np.bincount(rows, interest).astype(np.float32)[rows]
            chance = np.maximum(share * quota[cells.photos], cells.typed).clip(1e-9, 1)
            drawn = (rng.random(len(chance), np.float32) < chance) & (quota[cells.photos] > 0)
            *fields, evidence = cells._replace(stands_for=cells.stands_for / chance).where(drawn)
            parts.append([*fields, *evidence])
        photos, keywords, typed, stands_for, *rest = map(np.concatenate, zip(*parts, strict=True))
        return cls(photos, keywords, typed, stands_for, Evidence(*rest))
