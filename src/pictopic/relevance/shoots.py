"""When and where photos were taken, and which were taken together."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Ids

HOUR = 3600
DAY = 24 * HOUR
NO_GROUP = -1
SPOT, AREA = 2, 30  # kilometres

_LONGEST_PAUSE = 4 * HOUR
_KILOMETRES_A_DEGREE = 111


class Circumstances(NamedTuple):
    """An entry for each photo."""

    times: NDArray[np.float64]
    """In seconds, or NaN."""
    folders: Ids
    """A number for each folder, or `NO_GROUP`."""
    positions: NDArray[np.float64]
    """Latitude and longitude, or NaN."""
    shoots: Ids
    """A number for each shoot. A photo that belongs to none has a number of its own."""

    @classmethod
    def of(cls, times: NDArray[np.float64], folders: Ids, positions: NDArray[np.float64]) -> Self:
        """A shoot ends with its folder, a long pause or a long move.

        The undated photos of a folder are one shoot, unless the folder is most of the collection.
        """
        filed = folders != NO_GROUP
        sizes = np.bincount(folders + 1)[folders + 1]
        folders = np.where(sizes > filed.sum() / 2, NO_GROUP, folders)
        order = np.lexsort((times, folders))
        undated = np.isnan(times[order])
        ends = (
            (np.diff(folders[order]) != 0)
            | (np.diff(times[order]) > _LONGEST_PAUSE)
            | (np.hypot(*np.diff(_kilometres(positions[order]), axis=0).T) > AREA)
            | np.diff(undated)
            | (undated & (folders[order] == NO_GROUP))[1:]
        )
        shoots = np.zeros(len(order), np.int64)
        shoots[order[1:]] = np.cumsum(ends)
        return cls(times, folders, positions, shoots)

    @classmethod
    def unknown(cls, photos: int) -> Self:
        nowhere = np.full((photos, 2), np.nan)
        return cls(nowhere[:, 0], np.full(photos, NO_GROUP), nowhere, np.arange(photos))

    def take(self, rows: Ids) -> "Circumstances":
        return Circumstances._make(field[rows] for field in self)

    def areas(self, kilometres: float) -> Ids:
        """A number for each square of that size on the map, or `NO_GROUP`."""
        squares = self.squares(kilometres)
        return np.where(squares == NO_GROUP, NO_GROUP, np.unique(squares, return_inverse=True)[1])

    def squares(self, kilometres: float) -> Ids:
        """The same by numbers that any collection would give them, which are large."""
        located = np.flatnonzero(~np.isnan(self.positions[:, 0] + self.positions[:, 1]))
        north, east = (_kilometres(self.positions[located]) // kilometres).astype(np.int64).T
        squares = np.full(len(self.positions), NO_GROUP)
        squares[located] = (north + (1 << 20) << 32) + east
        return squares

    def spans(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """When each photo's shoot began and ended."""
        first, last = np.full((2, self.shoots.max(initial=0) + 1), np.nan)
        np.fmin.at(first, self.shoots, self.times)
        np.fmax.at(last, self.shoots, self.times)
        return first[self.shoots], last[self.shoots]


def _kilometres(positions: NDArray[np.float64]) -> NDArray[np.float64]:
    """On a flat map that is true for short distances."""
    north, east = positions.T
    return _KILOMETRES_A_DEGREE * np.column_stack([north, east * np.cos(np.radians(north.round()))])
