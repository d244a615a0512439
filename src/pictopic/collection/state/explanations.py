"""Say in words what speaks for a keyword on a photo, or against it."""

from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Floats, Ids, distinct
from pictopic.collection.state.snapshot import Snapshot
from pictopic.relevance.shoots import AREA, DAY, NO_GROUP, Circumstances
from pictopic.relevance.traits import OCCASION
from pictopic.store.learned import Learned

LOOKS = "looks like the photos with it"
_NOTABLE_SHARE = 0.2  # of a shoot's keyworded photos, for a subject
_RANGES = {"a day": DAY, "a week": 7 * DAY, "a month": 31 * DAY}


class LearnedPhotos(NamedTuple):
    """By photo id, the state of things at the last learning."""

    weights: Floats
    """Those of `RelevanceModel`, with a column for subjects and one for occasions."""
    signatures: Ids
    pictures: NDArray[np.int32]


class _Carriers(NamedTuple):
    """Each of these is sorted."""

    ids: Ids
    pictures: NDArray[np.int32]
    shoots: Ids
    folders: Ids
    areas: Ids
    times: NDArray[np.float64]


def _carriers(snapshot: Snapshot, learned: Learned, term_id: int) -> _Carriers:
    ids = distinct(snapshot.store.keywords.photos_with(term_id))
    pictures = learned.rows(LearnedPhotos, ids).pictures
    ids, pictures = ids[pictures > 0], pictures[pictures > 0]  # the others are yet to be judged
    where = learned.rows(Circumstances, ids)
    folders, areas = (
        np.sort(each[each != NO_GROUP]) for each in (where.folders, where.squares(AREA))
    )
    times = np.sort(where.times[~np.isnan(where.times)])
    return _Carriers(ids, np.sort(pictures), np.sort(where.shoots), folders, areas, times)


def _between(ordered: np.ndarray, low: np.ndarray, high: np.ndarray | None = None) -> list[int]:
    ends = np.searchsorted(ordered, low if high is None else high, "right")
    counts: list[int] = (ends - np.searchsorted(ordered, low)).tolist()
    return counts


def _with_it(count: int) -> str:
    return f"{count:,} photo{'s' * (count > 1)} with it"


class Explanations:
    def __init__(self, snapshot: Snapshot, learned: Learned) -> None:
        self._learned = learned
        self._carriers = lru_cache(maxsize=1024)(partial(_carriers, snapshot, learned))

    @cached_property
    def _keyworded(self) -> list[Ids]:
        """For subjects and for occasions, how many photos of each shoot served as examples."""
        shoots = self._learned.field(Circumstances, "shoots")
        weights = self._learned.field(LearnedPhotos, "weights")
        return [np.bincount(shoots[row > 0.5], minlength=shoots.max() + 1) for row in weights.T]

    def of(self, term_id: int, kind: int, ids: Ids) -> list[str]:
        """For a subject or an occasion: against it where a photo has it, and else for it."""
        carriers, where = self._carriers(term_id), self._learned.rows(Circumstances, ids)
        shoots = where.shoots
        rows = zip(
            _between(carriers.ids, ids),
            _between(carriers.pictures, self._learned.rows(LearnedPhotos, ids).pictures),
            _between(carriers.shoots, shoots),
            self._keyworded[kind][shoots].tolist(),
            _beyond_the_shoot(carriers, where) if kind == OCCASION else [LOOKS] * len(ids),
            strict=True,
        )
        texts = []
        for typed, versions, in_shoot, keyworded, otherwise in rows:
            if typed:
                alone = in_shoot == versions and keyworded > 2
                lacking = (
                    f"none of the {keyworded - 1:,} other keyworded photos of its shoot has it"
                )
                reasons = ["does not look like the photos with it"] * (kind != OCCASION)
                texts.append(", and ".join(reasons + [lacking] * alone) or "rare in its shoot")
            elif versions:
                texts.append("another version of the picture has it")
            elif in_shoot and (kind == OCCASION or in_shoot >= _NOTABLE_SHARE * keyworded):
                texts.append(f"same shoot as {_with_it(in_shoot)}")
            else:
                texts.append(otherwise)
        return texts


def _beyond_the_shoot(carriers: _Carriers, where: Circumstances) -> list[str]:
    """The closest link that each photo has."""
    times = where.times
    day, week, month = (
        (f"taken within {name} of", _between(carriers.times, times - span, times + span))
        for name, span in _RANGES.items()
    )
    place = "same place as", _between(carriers.areas, where.squares(AREA))
    links = day, place, week, ("same folder as", _between(carriers.folders, where.folders)), month
    return [
        next((f"{text} {_with_it(counts[row])}" for text, counts in links if counts[row]), LOOKS)
        for row in range(len(times))
    ]
