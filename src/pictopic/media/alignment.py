"""Lay one miniature over another, and measure how well their details agree."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats
from pictopic.media.cells import Place, Table, cell_means, square_cells, summed_areas
from pictopic.media.fitting import fitted
from pictopic.media.windows import windows_above

_COARSE_CELLS = 8  # along the side of a square
_LEAST_COARSE_CORRELATION = 0.8
_TRIES = 3
_SURE = 0.93


class Agreement(NamedTuple):
    likeness: float = 0.0
    """The correlation of their edges where they overlap: 1 at best."""
    detail: float = 0.0
    """The number of clear edges on which that rests."""
    change: float = 0.0
    """How many times the noise they differ, at the spot where they differ most."""


class Grey:
    """A small grey image, ready to be compared with many."""

    def __init__(self, levels: Floats) -> None:
        self.levels, (self.height, self.width) = levels, map(float, levels.shape)
        self.table = summed_areas(np.ascontiguousarray(levels))
        self.whole = Place(self.width / 2, self.height / 2, self.width, self.height)
        self.coarse = _standardised(square_cells(self.table, float(_COARSE_CELLS), 1.0))
        square = cell_means(self.table, self.whole, _COARSE_CELLS, _COARSE_CELLS)
        self.squashed = _standardised(square).ravel()


def agreement(first: Grey, second: Grey) -> Agreement:
    """Either may be a crop of the other. Only whole frames may be mirrored, turned or stretched."""
    best = Agreement()
    for outer, inner, place in _likely_overlays(first, second):
        best = max(best, Agreement(*fitted(outer.table, inner.table, *place[:4])))
        if best.likeness > _SURE:
            break
    return best


def _standardised(cells: Table) -> Table:
    centred: Table = cells - cells.sum() / cells.size
    return centred / (math.sqrt(np.vdot(centred, centred)) + 1e-6)


def _orientations(image: np.ndarray) -> list[np.ndarray]:
    return [each[::y, ::x] for each in (image, image.T) for y in (1, -1) for x in (1, -1)]


_WAYS = np.reshape(_orientations(np.arange(_COARSE_CELLS**2).reshape(_COARSE_CELLS, -1)), (8, -1))
"""The order of a square's cells, for each way to turn and mirror it."""


def _likely_overlays(first: Grey, second: Grey) -> Iterator[tuple[Grey, Grey, Place]]:
    scores = second.squashed[_WAYS] @ first.squashed
    if scores[way := int(scores.argmax())] > _LEAST_COARSE_CORRELATION:
        yield first, Grey(_orientations(second.levels)[way]) if way else second, first.whole
    for outer, inner in (first, second), (second, first):
        size = inner.width, inner.height
        found = windows_above(_LEAST_COARSE_CORRELATION, outer.table, inner.coarse, *size)
        for _, *place in sorted(found, reverse=True)[:_TRIES]:
            yield outer, inner, Place(*place)
