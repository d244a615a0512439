"""How far each photo was keyworded, for subjects and for occasions.

A preset or a name counts for neither. An occasion that went on whole shoots at once does not show
that anybody looked at the photo.
"""

from typing import NamedTuple, Self

import numpy as np

from pictopic.arrays import Floats, Mask
from pictopic.relevance.kinds import Division
from pictopic.relevance.tags import Tags
from pictopic.relevance.traits import OCCASION, SUBJECT

_FEW_BY_HAND = 0.2  # for each photo that was keyworded in bulk


class Thoroughness(NamedTuple):
    """From 0, where lacking a keyword of that kind says nothing, to 1."""

    subjects: Floats
    occasions: Floats

    @classmethod
    def of(cls, tags: Tags, division: Division) -> Self:
        kinds, in_bulk = division.kinds, division.in_bulk
        subject, occasion = (tags.given_any(kinds == kind) for kind in (SUBJECT, OCCASION))
        single_occasion = tags.given_any((kinds == OCCASION) & ~in_bulk)
        by_hand = subject | single_occasion
        # Where little was done by hand, keywording in bulk is the owner's way.
        bulk_only = occasion & ~by_hand
        bulk_weight = max(0, 1 - by_hand.sum() / (_FEW_BY_HAND * bulk_only.sum() + 1))
        return cls(
            _with_habit(subject, single_occasion),
            np.where(bulk_only, np.float32(bulk_weight), _with_habit(occasion, subject)),
        )


def _with_habit(has_kind: Mask, has_other: Mask) -> Floats:
    """If the owner nearly always gives both kinds, a photo with just one had no call for more."""
    habit = (has_kind & has_other).sum() / max(has_other.sum(), 1)
    return np.maximum(has_kind, has_other * np.interp(habit, [0.5, 0.9], [0, 1]), dtype=np.float32)
