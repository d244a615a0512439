"""The memory that the kernels work in.

Kernels use a buffer's first `count` rows. Products come in whole tiles, so they also overwrite some
rows and columns beyond their result.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pictopic.arrays import Floats
from pictopic.encoders.compiled.intrinsics import COLUMNS, ROWS

_CACHE_LINE = 64
_STAGGER = 32
"""Added to a row's length, so that a column's values do not all fall into one set of the cache."""


class Buffers(NamedTuple):
    """Those of one thread. All but the last have a row a token."""

    x: Floats
    """The residual stream."""
    narrow: Floats
    """What goes into a layer or comes out of it."""
    wide: Floats
    """Queries, keys and values side by side, or the hidden layer."""
    codes: NDArray[np.uint8]
    scales: Floats
    """The step of a row of `codes`, and its code for zero."""
    shorts: NDArray[np.int16]
    scores: Floats
    shares: NDArray[np.int16]
    pairs: NDArray[np.int32]
    """The right side of a product in 16 bits."""

    @classmethod
    def of(cls, tokens: int, width: int, widest: int) -> "Buffers":
        rows, columns = tokens + ROWS, -(-tokens // COLUMNS) * COLUMNS + _STAGGER
        return cls(
            x=aligned_zeros((rows, width)),
            narrow=aligned_zeros((rows, width)),
            wide=aligned_zeros((rows, widest + _STAGGER)),
            codes=aligned_zeros((rows, widest), np.uint8),
            scales=aligned_zeros((rows, 2)),
            shorts=aligned_zeros((rows, widest + _STAGGER), np.int16),
            scores=aligned_zeros((rows, columns)),
            shares=aligned_zeros((rows, columns), np.int16),
            pairs=aligned_zeros((max(rows, width), columns), np.int32),
        )


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """A load that straddles two cache lines costs double."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)
