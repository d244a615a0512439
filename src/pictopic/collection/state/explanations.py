"""Say in words what speaks for a keyword on a photo, or against it."""

from functools import cached_property, lru_cache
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
    times: NDArray[np.float64]


def _between(ordered: np.ndarray, low: np.ndarray, high: np.ndarray | None = None) -> list[int]:
    ends = np.searchsorted(ordered, low if high is None else high, "right")
    counts: list[int] = (ends - np.searchsorted(ordered, low)).tolist()
    return counts


def _with_it(count: int) -> str:
    return f"{count:,} photo{'s' * (count > 1)} with it"


class Explanations:
    def __init__(self, snapshot: Snapshot, learned: Learned) -> None:
        self._snapshot, self._where = snapshot, learned.part(Circumstances)
        self._weights, _, self._pictures = learned.part(LearnedPhotos)
        self._carriers = lru_cache(maxsize=1024)(self._read_carriers)

    @cached_property
    def _keyworded(self) -> list[Ids]:
        """For subjects and for occasions, how many photos of each shoot served as examples."""
        return [np.bincount(self._where.shoots, row > 0.5).astype(int) for row in self._weights.T]

    @cached_property
    def _areas(self) -> Ids:
        return self._where.areas(AREA)

    def _read_carriers(self, term_id: int) -> _Carriers:
        ids = distinct(self._snapshot.store.keywords.photos_with(term_id))
        ids = ids[ids < len(self._pictures)]
        times, folders, _, shoots = self._where.take(ids)
        dated = times[~np.isnan(times)]
        return _Carriers(
            ids, np.sort(self._pictures[ids]), np.sort(shoots), np.sort(folders), np.sort(dated)
        )

    def of(self, term_id: int, kind: int, photo_ids: Ids) -> list[str]:
        """For a subject or an occasion: against it where a photo has it, and else for it."""
        carriers, ids = self._carriers(term_id), photo_ids.clip(max=len(self._pictures) - 1)
        shoots = self._where.shoots[ids]
        rows = zip(
            _between(carriers.ids, ids),
            _between(carriers.pictures, self._pictures[ids]),
            _between(carriers.shoots, shoots),
            self._keyworded[kind][shoots].tolist(),
            self._beyond_the_shoot(carriers, ids) if kind == OCCASION else [LOOKS] * len(ids),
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

    def _beyond_the_shoot(self, carriers: _Carriers, ids: Ids) -> list[str]:
        """The closest link that each photo has."""
        times, folders, _, _ = self._where.take(ids)
        day, week, month = (
            (f"taken within {name} of", _between(carriers.times, times - span, times + span))
            for name, span in _RANGES.items()
        )
        place = "same place as", _in_group(np.sort(self._areas[carriers.ids]), self._areas[ids])
        links = day, place, week, ("same folder as", _in_group(carriers.folders, folders)), month
        return [
            next(
                (f"{text} {_with_it(counts[row])}" for text, counts in links if counts[row]), LOOKS
            )
            for row in range(len(ids))
        ]


def _in_group(ordered: Ids, groups: Ids) -> list[int]:
    return _between(ordered[ordered != NO_GROUP], groups)
