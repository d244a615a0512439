"""Lay one miniature over another, and measure how well their details agree.

A coarse search finds where the inner one lies in the outer one. Gauss-Newton steps then fit its
place, its turn and its tone curve.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats
from pictopic.media.cells import (
    Place,
    Table,
    best_window,
    cell_means,
    compare_edges,
    effects_of_moving,
)

_SMALLEST_CROP = 0.18  # of the outer one's area
_SCALE_STEP = 0.91
_COARSE_CELLS, _FITTING_CELLS = 8, 14  # along the side of a square
_FINEST_CELL = 1.4  # in pixels
_LEAST_COARSE_CORRELATION = 0.8
_TRIES, _STEPS = 3, 8
_MIDDLE = 0.92  # frames and vignettes are alike on different photos
_SURE = 0.93
_MOST_ZOOM, _MOST_STRETCH, _MOST_TURN = 1.35, 1.12, 0.2
_RIDGE = 1e-3 * np.eye(9)  # a blank area fixes nothing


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
        self.levels, (self.height, self.width) = levels, levels.shape
        self.table = np.zeros((self.height + 1, self.width + 1))
        self.table[1:, 1:] = levels.cumsum(axis=0).cumsum(axis=1)

    def middle(self, share: float = 1.0) -> Place:
        return Place(self.width / 2, self.height / 2, self.width * share, self.height * share)

    def cells(self, side: float, share: float = 1.0) -> Table:
        """Square cells, about as many as a square with this side has."""
        shape = math.sqrt(self.width / self.height)
        rows, columns = max(round(side / shape), 3), max(round(side * shape), 3)
        return cell_means(self.table, self.middle(share), rows, columns)

    @cached_property
    def coarse(self) -> Table:
        return _standardised(self.cells(_COARSE_CELLS))

    @cached_property
    def squashed(self) -> Table:
        """Coarse cells in a square, a row for each way to turn and mirror it."""
        cells = cell_means(self.table, self.middle(), _COARSE_CELLS, _COARSE_CELLS)
        return np.reshape(_orientations(_standardised(cells)), (8, -1))


def agreement(first: Grey, second: Grey) -> Agreement:
    """Either may be a crop of the other. Only whole frames may be mirrored, turned or stretched."""
    best = Agreement()
    for outer, inner, place in _likely_overlays(first, second):
        best = max(best, _fitted(outer, inner, place))
        if best.likeness > _SURE:
            break
    return best


def _standardised(cells: Table) -> Table:
    centred = cells - cells.mean()
    return centred / (np.linalg.norm(centred) + 1e-6)


def _orientations(image: np.ndarray) -> list[np.ndarray]:
    return [each[::y, ::x] for each in (image, image.T) for y in (1, -1) for x in (1, -1)]


def _likely_overlays(first: Grey, second: Grey) -> Iterator[tuple[Grey, Grey, Place]]:
    scores = second.squashed @ first.squashed[0]
    if scores[way := int(scores.argmax())] > _LEAST_COARSE_CORRELATION:
        yield first, Grey(_orientations(second.levels)[way]) if way else second, first.middle()
    for outer, inner in (first, second), (second, first):
        for score, place in sorted(_windows(outer, inner), reverse=True)[:_TRIES]:
            if score > _LEAST_COARSE_CORRELATION:
                yield outer, inner, place


def _windows(outer: Grey, inner: Grey) -> Iterator[tuple[float, Place]]:
    """The best at each scale."""
    rows, columns = inner.coarse.shape
    scale = min(outer.width / inner.width, outer.height / inner.height)
    width, height = inner.width * scale, inner.height * scale
    while width * height >= _SMALLEST_CROP * outer.width * outer.height:
        score, x, y = best_window(outer.table, inner.coarse, width / columns, height / rows)
        yield score, Place(x, y, width, height)
        width, height = width * _SCALE_STEP, height * _SCALE_STEP


def _fitted(outer: Grey, inner: Grey, start: Place) -> Agreement:
    place = start = start._replace(width=start.width * _MIDDLE, height=start.height * _MIDDLE)
    wanted = inner.cells(_FITTING_CELLS, _MIDDLE)
    tones = _powers(wanted)
    for _ in range(_STEPS):
        seen = cell_means(outer.table, place, *wanted.shape)
        step = _least_squares(np.concatenate([effects_of_moving(seen, place), tones]), seen)[:5]
        place = Place(*(step + place).tolist())
        if not _is_near(place, start):
            return Agreement()
        if abs(step).max() < 0.05:
            break
    area = min(place.width * place.height, inner.width * inner.height * _MIDDLE**2)
    wanted = inner.cells(math.sqrt(area) / _FINEST_CELL, _MIDDLE)
    seen = cell_means(outer.table, place, *wanted.shape)
    # Either may have lost its highlights or shadows, which no curve brings back.
    return max(_in_same_tones(seen, wanted), _in_same_tones(wanted, seen))


def _in_same_tones(kept: Table, toned: Table) -> Agreement:
    tones = _powers(toned)
    return Agreement(
        *compare_edges(kept, (_least_squares(tones, kept) @ tones).reshape(kept.shape))
    )


def _powers(cells: Table) -> Table:
    """The terms of a tone curve."""
    levels = cells.ravel() / 128 - 1
    return np.array([np.ones(cells.size), levels, levels * levels, levels * levels * levels])


def _least_squares(terms: Table, target: Table) -> Table:
    products = terms @ terms.T + _RIDGE[: len(terms), : len(terms)]
    return np.asarray(np.linalg.solve(products, terms @ target.ravel()), np.float64)


def _is_near(place: Place, start: Place) -> bool:
    wider, higher = place.width / start.width, place.height / start.height
    return (
        1 / _MOST_ZOOM < wider < _MOST_ZOOM
        and 1 / _MOST_STRETCH < higher / wider < _MOST_STRETCH
        and abs(place.turn) < _MOST_TURN
    )
