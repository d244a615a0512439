"""An image as the means of a grid of cells, read from its summed-area table.

Two images are then equally sharp, whatever their scales.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from pictopic.arrays import Floats

Table = NDArray[np.float64]

compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


class Place(NamedTuple):
    """A rectangle's centre and size in pixels, and its small turn in radians."""

    x: float
    y: float
    width: float
    height: float
    turn: float = 0.0


@compiled
def summed_areas(levels: Floats) -> Table:
    table = np.zeros((levels.shape[0] + 1, levels.shape[1] + 1))
    for row in range(levels.shape[0]):
        total = 0.0
        for column in range(levels.shape[1]):
            total += levels[row, column]
            table[row + 1, column + 1] = table[row, column + 1] + total
    return table


@compiled
def _sum_to(table: Table, x: float, y: float) -> float:
    column, row = min(int(x), table.shape[1] - 2), min(int(y), table.shape[0] - 2)
    x, y = x - column, y - row
    upper = table[row, column] * (1 - x) + table[row, column + 1] * x
    lower = table[row + 1, column] * (1 - x) + table[row + 1, column + 1] * x
    return upper * (1 - y) + lower * y


@compiled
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


@compiled
def square_cells(table: Table, side: float, share: float) -> Table:
    """The middle share of the image, in about as many cells as a square with this side has."""
    height, width = table.shape[0] - 1, table.shape[1] - 1
    shape = math.sqrt(width / height)
    middle = Place(width / 2, height / 2, width * share, height * share, 0.0)
    return cell_means(table, middle, max(round(side / shape), 3), max(round(side * shape), 3))
