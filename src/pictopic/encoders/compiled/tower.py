"""The image tower, from a photo's patches to its vector."""

import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Floats, unit_rows
from pictopic.encoders.compiled.attention import attend
from pictopic.encoders.compiled.buffers import Buffers, aligned_zeros
from pictopic.encoders.compiled.intrinsics import entry
from pictopic.encoders.compiled.layers import Linears, add, linear, mlp, multiply, normalise
from pictopic.encoders.compiled.merging import merge


class Weights(NamedTuple):
    """The pooling head counts as the last block, with a constant query."""

    patch_panels: NDArray[np.int32]
    patch_steps: Floats
    positions: Floats
    """With the bias of the patch embedding."""
    epsilon: NDArray[np.float64]
    merge_tolerances: Floats
    """One a block; 0 where nothing merges."""
    qkv: Linears
    out: Linears
    fc1: Linears
    fc2: Linears

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            for array in (*self[:5], *self.qkv, *self.out, *self.fc1, *self.fc2):
                np.save(file, array)

    @classmethod
    def load(cls, path: Path) -> "Weights":
        with path.open("rb") as file:

            def read(count: int) -> list[Any]:
                return [_aligned_copy(np.load(file)) for _ in range(count)]

            return cls(*read(5), *(Linears(*read(len(Linears._fields))) for _ in range(4)))


class CompiledTower:
    """A `Runner`. Each thread that calls it gets buffers of its own."""

    batch_size = 1

    def __init__(self, weights: Weights) -> None:
        self._weights, self._own = weights, threading.local()
        self._shape = len(weights.positions), 2 * weights.patch_panels.shape[1]

    def vectors(self, items: Iterable[NDArray[np.uint8]]) -> Floats:
        # The kernels check no bounds, so an item of another size must stop here.
        photos = (np.array(item, np.uint8, order="C").reshape(self._shape) for item in items)
        return unit_rows(np.array([_vector(x, self._weights, self._buffers()) for x in photos]))

    def _buffers(self) -> Buffers:
        if not hasattr(self._own, "buffers"):
            (tokens, width), (_, hidden) = (
                self._weights.positions.shape,
                self._weights.fc1.biases.shape,
            )
            self._own.buffers = Buffers.of(tokens, width, max(3 * width, hidden, self._shape[1]))
        return self._own.buffers


@entry
def _vector(patches: NDArray[np.uint8], weights: Weights, buffers: Buffers) -> Floats:
    """One call for the whole photo, since each return would wait for the interpreter's lock."""
    x, narrow, shorts = buffers.x, buffers.narrow, buffers.shorts
    count, epsilon = len(patches), weights.epsilon.item()
    for i in range(count):
        for j in range(patches.shape[1]):
            shorts[i, j] = patches[i, j]
    multiply(shorts, count, weights.patch_panels, x)
    for i in range(count):
        for j in range(x.shape[1]):
            x[i, j] = x[i, j] * weights.patch_steps[j] + weights.positions[i, j]
    sizes, tolerances = np.ones(count, np.float32), weights.merge_tolerances
    for block in range(len(tolerances)):
        normalise(x, count, epsilon, narrow)
        linear(weights.qkv, block, count, buffers, buffers.wide)
        if block == len(tolerances) - 1:  # the head has one query, and no residual
            count, x[0] = 1, 0
        attend(count, sizes, buffers)
        linear(weights.out, block, count, buffers, narrow)
        add(x, count, narrow)
        if tolerances[block]:
            sizes = merge(sizes, tolerances[block], buffers)
            count = len(sizes)
        normalise(x, count, epsilon, narrow)
        mlp(weights.fc1, weights.fc2, block, count, buffers)
        add(x, count, narrow)
    return x[0].copy()


def _aligned_copy(array: NDArray[Any]) -> NDArray[Any]:
    copy = aligned_zeros(array.shape, array.dtype)
    copy[...] = array
    return copy
