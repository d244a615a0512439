"""Attention in int16, which is twice as fast as float32. In int8, small shares would be lost."""

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from pictopic.arrays import Floats
from pictopic.encoders.compiled.buffers import Buffers
from pictopic.encoders.compiled.intrinsics import (
    COLUMNS,
    LARGEST_SUM,
    ROWS,
    inlined,
    kernel,
    larger,
    multiply_tile,
)

HEAD_WIDTH = COLUMNS
WHOLE = 2**15 - 2
"""What a row of `Buffers.shares` adds up to."""


@kernel
def attend(queries: int, sizes: Floats, buffers: Buffers) -> None:
    """From `buffers.wide`, whose queries are already scaled, to `buffers.narrow`."""
    count, width = len(sizes), buffers.x.shape[1]
    narrow, shorts, pairs = buffers.narrow, buffers.shorts, buffers.pairs
    steps = np.empty(3, float32)  # of the queries, the keys and the values
    for part in range(3):
        steps[part] = round_to_shorts(buffers.wide, count, part * width, HEAD_WIDTH, buffers)
    for start in range(0, width, HEAD_WIDTH):
        dot_products(queries, start, count, width + start, HEAD_WIDTH, buffers)
        softmax(queries, steps[0] * steps[1], sizes, buffers)
        for i in range(0, count, 2):
            even, odd = shorts[i, 2 * width + start :], shorts[i + 1, 2 * width + start :]
            for j in range(HEAD_WIDTH):
                pairs[i // 2, j] = np.uint16(even[j]) | np.int32(odd[j]) << 16
        values = pairs[: (count + 1) // 2, :HEAD_WIDTH]
        _multiply(buffers.shares[:, 0:], queries, values, narrow[:, start:])
    scale = steps[2] / float32(WHOLE)
    for i in range(queries):
        for j in range(width):
            narrow[i, j] *= scale


@kernel
def round_to_shorts(x: Floats, count: int, start: int, depth: int, buffers: Buffers) -> float32:
    """The model's width of columns from `start`, into `buffers.shorts`. Returns the step.

    The codes stay so small that a sum of `depth` products of them cannot overflow.
    """
    width, peak = buffers.x.shape[1], float32(1e-12)
    for i in range(count):
        values = x[i, start:]
        for j in range(width):
            peak = larger(peak, abs(values[j]))
    step = float32(peak / np.sqrt(LARGEST_SUM / depth))
    for i in range(count):
        values, codes = x[i, start:], buffers.shorts[i, start:]
        for j in range(width):
            codes[j] = np.int32(np.rint(values[j] / step))
    return step


@kernel
def dot_products(
    rows: int, left: int, count: int, right: int, depth: int, buffers: Buffers
) -> None:
    """`scores = shorts[:rows, left:][:, :depth] @ shorts[:count, right:][:, :depth].T`"""
    words, pairs = buffers.shorts.view(np.int32), buffers.pairs
    for i in range(count):
        row = words[i, right // 2 :]
        for j in range(depth // 2):
            pairs[j, i] = row[j]
    _multiply(buffers.shorts[:, left:], rows, pairs[: depth // 2, :count], buffers.scores[:, 0:])


@kernel
def softmax(rows: int, step: float32, sizes: Floats, buffers: Buffers) -> None:
    """From `buffers.scores` to `buffers.shares`. A token counts as often as its size says."""
    scores, shares, count = buffers.scores, buffers.shares, len(sizes)
    for i in range(rows):
        top, total = scores[i, 0], float32(0)
        for j in range(count):
            top = larger(top, scores[i, j])
        for j in range(count):
            scores[i, j] = _exp((scores[i, j] - top) * step) * sizes[j]
            total += scores[i, j]
        for j in range(count):
            shares[i, j] = np.int32(scores[i, j] * (float32(WHOLE) / total) + float32(0.5))
        shares[i, count] = 0  # tokens are multiplied in pairs


@inlined
def _exp(x: float32) -> float32:
    """Within 0.1% from -7 to 0, in arithmetic that the compiler can vectorise."""
    y, one = larger(x, -20) * float32(1 / 32), float32(1)
    return (one + y * (one + y * (float32(1 / 2) + y * (float32(1 / 6) + y / float32(24))))) ** 32


@kernel
def _multiply(left: NDArray[np.int16], count: int, pairs: NDArray[np.int32], out: Floats) -> None:
    for start in range(0, pairs.shape[1], COLUMNS):
        panel, part = pairs[:, start:], out[:, start:]
        for row in range(0, count, ROWS):
            multiply_tile(left, panel, part, row, panel.ctypes.data)
