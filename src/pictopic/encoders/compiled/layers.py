"""Norms, and linear layers in int8 with a step for each token."""

from typing import Any, NamedTuple

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from pictopic.arrays import Floats
from pictopic.encoders.compiled.buffers import Buffers
from pictopic.encoders.compiled.intrinsics import (
    COLUMNS,
    PREFETCH_BYTES,
    ROWS,
    inlined,
    kernel,
    larger,
    multiply_tile,
    smaller,
)


class Linears(NamedTuple):
    """The same layer of every block; the first axis counts the blocks."""

    gains: Floats
    offsets: Floats
    """With `gains`, applied to each input channel before it is rounded."""
    panels: NDArray[np.int32]
    """The weights' codes, as `multiply` takes them."""
    code_sums: Floats
    steps: Floats
    biases: Floats


@kernel
def multiply(left: NDArray[Any], count: int, panels: NDArray[np.int32], out: Floats) -> None:
    """Each panel holds `COLUMNS` columns of the weights. The next is fetched while one is used."""
    for number in range(len(panels)):
        panel, part = panels[number], out[:, number * COLUMNS :]
        upcoming = panel.ctypes.data + panel.nbytes
        for row in range(0, count, ROWS):
            multiply_tile(left, panel, part, row, upcoming)
            upcoming += PREFETCH_BYTES * len(panel)


@kernel
def normalise(x: Floats, count: int, epsilon: float, out: Floats) -> None:
    """A layer norm whose gains and offsets are left to the next layer."""
    width = x.shape[1]
    for i in range(count):
        total = squares = float32(0)
        for j in range(width):
            total += x[i, j]
        mean = total / float32(width)
        for j in range(width):
            squares += (x[i, j] - mean) * (x[i, j] - mean)
        scale = float32(1 / np.sqrt(squares / width + epsilon))
        for j in range(width):
            out[i, j] = (x[i, j] - mean) * scale


@kernel
def add(x: Floats, count: int, update: Floats) -> None:
    for i in range(count):
        for j in range(x.shape[1]):
            x[i, j] += update[i, j]


@kernel
def linear(layers: Linears, block: int, count: int, buffers: Buffers, out: Floats) -> None:
    """Of `buffers.narrow`, which may also be `out`."""
    for i in range(count):
        _round(layers, block, buffers.narrow, i, buffers)
    multiply(buffers.codes, count, layers.panels[block], out)
    for i in range(count):
        _rescale(layers, block, out, i, buffers)


@kernel
def mlp(first: Linears, second: Linears, block: int, count: int, buffers: Buffers) -> None:
    """From and to `buffers.narrow`."""
    narrow, wide = buffers.narrow, buffers.wide
    for i in range(count):
        _round(first, block, narrow, i, buffers)
    multiply(buffers.codes, count, first.panels[block], wide)
    for i in range(count):  # all three steps while the row is in the nearest cache
        _rescale(first, block, wide, i, buffers)
        for j in range(first.biases.shape[1]):
            wide[i, j] = gelu(wide[i, j])
        _round(second, block, wide, i, buffers)
    multiply(buffers.codes, count, second.panels[block], narrow)
    for i in range(count):
        _rescale(second, block, narrow, i, buffers)


@inlined
def gelu(x: float32) -> float32:
    """Within 0.0002 of the tanh form. The cubic is fitted to the eighth root of the normal tail."""
    t = smaller(abs(x), 6)
    root = float32(0.916255) + t * (
        float32(-0.0873124) + t * (float32(-0.0392724) + t * float32(0.00482363))
    )
    return larger(x, 0) - t * root**8


@inlined
def _round(layers: Linears, block: int, x: Floats, i: int, buffers: Buffers) -> None:
    """A row to 256 levels between its own least and greatest value."""
    gains, offsets, codes = layers.gains, layers.offsets, buffers.codes
    low = high = float32(0)
    for j in range(gains.shape[1]):
        value = x[i, j] = x[i, j] * gains[block, j] + offsets[block, j]
        low, high = smaller(low, value), larger(high, value)
    # One step is spent on putting zero on a level, as most values after GELU are close to it.
    step = larger((high - low) / float32(254), 1e-12)
    zero = np.ceil(-low / step)
    for j in range(gains.shape[1]):
        codes[i, j] = np.int32(x[i, j] / step + zero + float32(0.5))
    buffers.scales[i, 0], buffers.scales[i, 1] = step, zero


@inlined
def _rescale(layers: Linears, block: int, out: Floats, i: int, buffers: Buffers) -> None:
    """A row of products of codes to the layer's output."""
    step, zero = buffers.scales[i, 0], buffers.scales[i, 1]
    code_sums, steps, biases = layers.code_sums, layers.steps, layers.biases
    for j in range(biases.shape[1]):
        centred = out[i, j] - zero * code_sums[block, j]
        out[i, j] = centred * step * steps[block, j] + biases[block, j]
