"""The compiled loops of `alignment`.

An image is read as the means of a grid of cells, from its summed-area table, so that two images are
equally sharp whatever their scales.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Table = NDArray[np.float64]

_NOISE = 6.0  # in levels of 255
_CLEAR_EDGE = 4 * _NOISE

_compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


class Place(NamedTuple):
    """A rectangle's centre and size in pixels, and its small turn in radians."""

    x: float
    y: float
    width: float
    height: float
    turn: float = 0.0


@_compiled
def _sum_to(table: Table, x: float, y: float) -> float:
    column, row = min(int(x), table.shape[1] - 2), min(int(y), table.shape[0] - 2)
    x, y = x - column, y - row
    upper = table[row, column] * (1 - x) + table[row, column + 1] * x
    lower = table[row + 1, column] * (1 - x) + table[row + 1, column + 1] * x
    return upper * (1 - y) + lower * y


@_compiled
def cell_means(table: Table, place: Place, rows: int, columns: int) -> Table:
    """A cell that lies outside is moved in."""
    height, width = table.shape[0] - 1.0, table.shape[1] - 1.0
    wide, high = min(place.width / columns, width), min(place.height / rows, height)
    means = np.empty((rows, columns))
    for row in range(rows):
        for column in range(columns):
            across, down = (column + 0.5 - columns / 2) * wide, (row + 0.5 - rows / 2) * high
            x = min(max(place.x + across - place.turn * down - wide / 2, 0.0), width - wide)
            y = min(max(place.y + down + place.turn * across - high / 2, 0.0), height - high)
            total = _sum_to(table, x + wide, y + high) + _sum_to(table, x, y)
            total -= _sum_to(table, x + wide, y) + _sum_to(table, x, y + high)
            means[row, column] = total / (wide * high)
    return means


@_compiled
def best_window(table: Table, wanted: Table, wide: float, high: float) -> tuple[float, ...]:
    """The highest correlation with `wanted` among windows half a cell apart, and its centre.

    `wanted` has mean 0 and length 1, and its cells are `wide` and `high`.
    """
    rows, columns = wanted.shape
    across = max(round(2 * (table.shape[1] - 1) / wide), 2 * columns)
    down = max(round(2 * (table.shape[0] - 1) / high), 2 * rows)
    corners = np.empty((down + 1, across + 1))
    for row in range(down + 1):
        for column in range(across + 1):
            corners[row, column] = _sum_to(table, column * wide / 2, row * high / 2)
    for row in range(down - 1):  # each becomes the sum of the cell that starts there
        for column in range(across - 1):
            corners[row, column] += corners[row + 2, column + 2]
            corners[row, column] -= corners[row + 2, column] + corners[row, column + 2]
    best, x, y = 0.0, 0.0, 0.0
    for top in range(down - 2 * rows + 1):
        for left in range(across - 2 * columns + 1):
            total = squares = products = 0.0
            for row in range(rows):
                for column in range(columns):
                    cell = corners[top + 2 * row, left + 2 * column]
                    total, squares = total + cell, squares + cell * cell
                    products += cell * wanted[row, column]
            score = products / math.sqrt(squares - total * total / wanted.size + 1)
            if score > best:
                best, x, y = score, (left + columns) * wide / 2, (top + rows) * high / 2
    return best, x, y


@_compiled
def effects_of_moving(seen: Table, place: Place) -> Table:
    """For each field of `place`, how much each cell of `seen` falls as it rises."""
    rows, columns = seen.shape
    effects = np.empty((5, rows * columns))
    for row in range(rows):
        for column in range(columns):
            left, right = max(column - 1, 0), min(column + 1, columns - 1)
            above, below = max(row - 1, 0), min(row + 1, rows - 1)
            by_x = (seen[row, left] - seen[row, right]) / (right - left) * columns / place.width
            by_y = (
                (seen[above, column] - seen[below, column]) / (below - above) * rows / place.height
            )
            u, v, at = (
                (column + 0.5) / columns - 0.5,
                (row + 0.5) / rows - 0.5,
                row * columns + column,
            )
            effects[0, at], effects[1, at] = by_x, by_y
            effects[2, at], effects[3, at] = by_x * u, by_y * v
            effects[4, at] = by_y * u * place.width - by_x * v * place.height
    return effects


@_compiled
def compare_edges(one: Table, other: Table) -> tuple[float, float, float]:
    """The fields of `Agreement`.

    Strong edges count little more than clear ones, or a horizon would settle it.
    """
    both = own = others = change = 0.0
    for y in range(one.shape[0] - 1):
        for x in range(one.shape[1] - 1):
            ax, ay = one[y, x + 1] - one[y + 1, x], one[y, x] - one[y + 1, x + 1]
            bx, by = other[y, x + 1] - other[y + 1, x], other[y, x] - other[y + 1, x + 1]
            a, b = ax * ax + ay * ay, bx * bx + by * by
            weight = 1 / (max(a, b) + _CLEAR_EDGE**2)
            both += (ax * bx + ay * by) * weight
            own, others = own + a * weight, others + b * weight
            gap = one[y, x] + one[y, x + 1] + one[y + 1, x] + one[y + 1, x + 1]
            gap -= other[y, x] + other[y, x + 1] + other[y + 1, x] + other[y + 1, x + 1]
            change = max(change, abs(gap) / 4 / (_NOISE + 0.1 * math.sqrt(min(a, b))))
    return both / math.sqrt(own * others + 1), min(own, others), change
