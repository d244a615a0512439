"""The coarse search: where in one miniature another may lie, at each scale.

Cells lie half a cell apart, row after row in one array. So all windows are summed at once, in long
runs that a processor takes many numbers at a time.
"""

import math

import numpy as np

from pictopic.arrays import Floats
from pictopic.media.cells import Table, compiled

_SMALLEST_CROP = 0.18  # of the outer one's area
_SCALE_STEP = 0.91


@compiled
def windows_above(
    least: float, table: Table, wanted: Table, width: float, height: float
) -> list[tuple[float, float, float, float, float]]:
    """The best window of each scale that has this correlation: that, its centre and its size.

    `wanted` has mean 0 and length 1, and holds the cells of an image of this width and height.
    """
    full_height, full_width = table.shape[0] - 1, table.shape[1] - 1
    scale, found = min(full_width / width, full_height / height), []
    width, height = width * scale, height * scale
    while width * height >= _SMALLEST_CROP * full_width * full_height:
        score, x, y = _best_window(table, wanted, width / wanted.shape[1], height / wanted.shape[0])
        if score > least:
            found.append((score, x, y, width, height))
        width, height = width * _SCALE_STEP, height * _SCALE_STEP
    return found


@compiled
def _best_window(table: Table, wanted: Table, wide: float, high: float) -> tuple[float, ...]:
    rows, columns = wanted.shape
    across = max(round(2 * (table.shape[1] - 1) / wide), 2 * columns)
    down = max(round(2 * (table.shape[0] - 1) / high), 2 * rows)
    cells, stride = _overlapping_cells(table, wide, high, across, down), across + 1
    totals = _window_sums(cells, rows, columns, stride)
    products = _weighted_sums(cells, wanted, stride)
    for at in range(len(cells)):
        cells[at] *= cells[at]
    squares = _window_sums(cells, rows, columns, stride)
    best, x, y = 0.0, 0.0, 0.0  # the correlation is kept squared, which spares the roots
    for top in range(down - 2 * rows + 1):
        for left in range(across - 2 * columns + 1):
            at = top * stride + left
            spread = squares[at] - totals[at] * totals[at] * (1 / wanted.size) + 1
            if products[at] > 0 and products[at] * products[at] > best * spread:
                best = products[at] * products[at] / spread
                x, y = (left + columns) * wide / 2, (top + rows) * high / 2
    return math.sqrt(best), x, y


@compiled
def _overlapping_cells(table: Table, wide: float, high: float, across: int, down: int) -> Floats:
    """Their means, around middle grey so that single precision does."""
    lines, corners = np.empty((down + 1, table.shape[1])), np.empty((down + 1, across + 1))
    for row in range(down + 1):
        y = min(int(row * high / 2), table.shape[0] - 2)
        for x in range(table.shape[1]):
            lines[row, x] = table[y, x] + (table[y + 1, x] - table[y, x]) * (row * high / 2 - y)
    for step in range(across + 1):
        x = min(int(step * wide / 2), table.shape[1] - 2)
        for row in range(down + 1):
            rise = lines[row, x + 1] - lines[row, x]
            corners[row, step] = lines[row, x] + rise * (step * wide / 2 - x)
    cells = np.zeros((down - 1) * (across + 1) - 2, np.float32)
    for row in range(down - 1):
        for step in range(across - 1):
            total = corners[row, step] + corners[row + 2, step + 2]
            total -= corners[row + 2, step] + corners[row, step + 2]
            cells[row * (across + 1) + step] = total / (wide * high) - 128
    return cells


@compiled
def _window_sums(cells: Floats, rows: int, columns: int, stride: int) -> Floats:
    along = _weighted_sums(cells, np.ones((1, columns)), stride)
    return _weighted_sums(along, np.ones((rows, 1)), stride)


@compiled
def _weighted_sums(cells: Floats, weights: Table, stride: int) -> Floats:
    """For the window that starts at each cell. A run takes four of its cells."""
    rows, columns = weights.shape
    sums = np.zeros(len(cells) - 2 * (rows - 1) * stride - 2 * (columns - 1), np.float32)
    starts = np.zeros(weights.size + 3, np.uint64)  # unsigned: no index counts from the end
    factors = np.zeros(weights.size + 3, np.float32)
    for row in range(rows):
        for column in range(columns):
            starts[row * columns + column] = 2 * (row * stride + column)
            factors[row * columns + column] = weights[row, column]
    for first in range(0, weights.size, 4):
        a, b, c, d = starts[first], starts[first + 1], starts[first + 2], starts[first + 3]
        p, q, r, s = factors[first], factors[first + 1], factors[first + 2], factors[first + 3]
        for at in range(np.uint64(len(sums))):
            sums[at] += (
                p * cells[a + at] + q * cells[b + at] + r * cells[c + at] + s * cells[d + at]
            )
    return sums
