"""A weighted sample of the photos x keywords table, which is too large to hold."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from pictopic.latent.neighbours import Ids
from pictopic.relevance.evidence import Evidence
from pictopic.relevance.ranking import Floats, Mask

_UNTYPED_PER_PHOTO = 12
_AT_LEAST = 60_000


class Cells(NamedTuple):
    photos: Ids
    keywords: Ids
    typed: Mask
    stands_for: Floats
    """How many cells of the table each one represents."""
    evidence: Evidence

    @classmethod
    def sample(
        cls, blocks: Iterable[tuple[Ids, Floats, Evidence]], rates: Floats, photos: int
    ) -> Self:
        """Every typed cell, and of the others mostly those that look as if they could be."""
        rng = np.random.default_rng(0)
        per_photo = max(_UNTYPED_PER_PHOTO, _AT_LEAST / photos)
        parts = []
        for rows, typed, evidence in blocks:
            interest = (
                evidence.ridge.clip(0) + rates * (1 + evidence.text.clip(0) ** 2) + 1 / len(rates)
            )
            interest *= per_photo / interest.sum(axis=1, keepdims=True)
            chance = np.maximum(interest.clip(max=1), typed)
            at = np.nonzero(rng.random(chance.shape, np.float32) < chance)
            where = rows[at[0]].astype(np.int32), at[1].astype(np.int32)
            parts.append(
                (*where, typed[at] > 0, 1 / chance[at], *(field[at] for field in evidence))
            )
        photo_rows, keywords, is_typed, stands_for, *fields = map(
            np.concatenate, zip(*parts, strict=True)
        )
        return cls(photo_rows, keywords, is_typed, stands_for, Evidence(*fields))
