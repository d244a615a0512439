"""How a photo is divided: into one region, five, and twenty-one."""

from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats


class Box(NamedTuple):
    """A part of the upright picture, in shares of its width and height."""

    left: float
    top: float
    right: float
    bottom: float

    def centre(self) -> "Box":
        """The box of half the width and height in the middle of this one."""
        across, down = (self.right - self.left) / 4, (self.bottom - self.top) / 4
        return Box(self.left + across, self.top + down, self.right - across, self.bottom - down)


def _grid(side: int) -> tuple[Box, ...]:
    return tuple(
        Box(column / side, row / side, (column + 1) / side, (row + 1) / side)
        for row in range(side)
        for column in range(side)
    )


WHOLE = Box(0, 0, 1, 1)
_FIVE = (*_grid(2), WHOLE.centre())
LEVELS = ((WHOLE,), _FIVE, (*_grid(4), *(box.centre() for box in _FIVE)))
"""Each finer level is a grid, followed by the centres of the level before."""
REGIONS = tuple(box for level in LEVELS for box in level)


def by_level(regions: Floats) -> list[Floats]:
    """Split (..., 27 regions, dimension) into one array a level."""
    return np.split(regions, np.cumsum([len(level) for level in LEVELS[:-1]]), axis=-2)


def coverage(start: float, end: float, cells: int, parts: int = 1) -> Floats:
    """(parts, cells): how much of each cell of an axis lies in each equal part of a stretch."""
    edges = np.linspace(start, end, parts + 1)[:, None] * cells
    return np.diff(np.clip(edges - np.arange(cells), 0, 1), axis=0).astype(np.float32)
