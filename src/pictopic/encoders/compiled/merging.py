"""Token merging, as `siglip/merging.py` describes it and builds it for the graph."""

import numpy as np
from numpy import float32

from pictopic.arrays import Floats, Ids
from pictopic.encoders.compiled.attention import (
    HEAD_WIDTH,
    WHOLE,
    dot_products,
    round_to_shorts,
    softmax,
)
from pictopic.encoders.compiled.buffers import Buffers
from pictopic.encoders.compiled.intrinsics import kernel
from pictopic.encoders.compiled.layers import normalise


@kernel
def merge(sizes: Floats, tolerance: float, buffers: Buffers) -> Floats:
    """Shortens `buffers.x` after attention. Returns how many patches each token now stands for."""
    importance = _importance(sizes, buffers)
    distances = _distances(len(sizes), buffers)
    kept = _kept(distances, importance, tolerance)
    x, sums = buffers.x, buffers.narrow
    merged_sizes, weights = np.zeros(len(kept), float32), np.zeros(len(kept), float32)
    for k in range(len(kept)):
        distances[kept[k], kept[k]] = -1  # of two identical kept tokens, each is its own nearest
        for j in range(x.shape[1]):
            sums[k, j] = 0
    for i in range(len(sizes)):
        nearest = 0
        for k in range(len(kept)):
            if distances[i, kept[k]] < distances[i, kept[nearest]]:
                nearest = k
        merged_sizes[nearest] += sizes[i]
        weights[nearest] += importance[i]
        for j in range(x.shape[1]):
            sums[nearest, j] += importance[i] * x[i, j]
    for k in range(len(kept)):
        for j in range(x.shape[1]):
            x[k, j] = sums[k, j] / weights[k]
    return merged_sizes


@kernel
def _kept(distances: Floats, importance: Floats, tolerance: float) -> Ids:
    kept, count = np.zeros(len(importance), np.int64), 0
    for i in range(len(importance)):
        gap = float32(1e6)
        for j in range(len(importance)):
            if importance[j] > importance[i] and distances[i, j] < gap:
                gap = distances[i, j]
        if gap * gap * importance[i] >= tolerance:
            kept[count] = i
            count += 1
    return kept[: max(count, 1)]  # none passes if a checkpoint holds NaN


@kernel
def _distances(count: int, buffers: Buffers) -> Floats:
    width = buffers.x.shape[1]
    normalise(buffers.x, count, 1e-5, buffers.narrow)
    step = round_to_shorts(buffers.narrow, count, 0, width, buffers)
    dot_products(count, 0, count, 0, width, buffers)
    distances, total = buffers.scores, 0.0
    for i in range(count):
        for j in range(count):
            distances[i, j] = 1 - distances[i, j] * step * step / width
            total += distances[i, j]
    mean = max(total / (count * count), 1e-6)
    for i in range(count):
        for j in range(count):
            distances[i, j] /= mean
    return distances


@kernel
def _importance(sizes: Floats, buffers: Buffers) -> Floats:
    count, width, wide = len(sizes), buffers.x.shape[1], buffers.wide
    mean_query, patches = np.zeros(width, float32), 0.0
    for i in range(count):
        patches += sizes[i]
        for j in range(width):
            mean_query[j] += wide[i, j] / float32(count)
    importance = np.zeros(count, float32)
    for start in range(0, width, HEAD_WIDTH):
        query = mean_query[start:]
        for i in range(count):
            key, score = wide[i, width + start :], float32(0)
            for j in range(HEAD_WIDTH):
                score += query[j] * key[j]
            buffers.scores[0, i] = score
        softmax(1, float32(1), sizes, buffers)
        for i in range(count):  # never quite zero, as it will weigh a mean
            importance[i] += (buffers.shares[0, i] + 0.01) / WHOLE * patches * HEAD_WIDTH / width
    return importance
