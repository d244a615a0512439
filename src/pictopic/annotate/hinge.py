"""A linear SVM by dual coordinate descent, which can resume from an earlier solution."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from pictopic.arrays import AnyFloats

MAX_PASSES = 1000


@njit(cache=True, nogil=True, fastmath=True)
def solve_hinge(
    points: AnyFloats,
    rows: NDArray[np.intp],
    signs: AnyFloats,
    costs: AnyFloats,
    duals: AnyFloats,
    weights: AnyFloats,
    tol: float,
) -> None:
    """Minimise |weights|^2 / 2 + the sum of cost x hinge loss over `points[rows]`, in place.

    `duals` and `weights` start as zeros, or as a solution for other costs.
    """
    for i in np.flatnonzero(duals > costs):
        _add(weights, points[rows[i]], (costs[i] - duals[i]) * signs[i])
        duals[i] = costs[i]
    active = np.flatnonzero(costs)
    size, state = len(active), 1
    for _ in range(MAX_PASSES):
        is_whole, worst, kept = size == len(active), 0.0, 0
        for place in range(size - 1, 0, -1):
            state = state * 48271 % 2147483647
            other = state % (place + 1)
            active[place], active[other] = active[other], active[place]
        for place in range(size):
            i = active[place]
            point = points[rows[i]]
            slope = signs[i] * _dot(weights, point) - 1
            if (slope > 0 and duals[i] == 0) or (slope < 0 and duals[i] == costs[i]):
                if abs(slope) > 2 * tol:
                    continue  # set aside until the next whole pass
            else:
                worst = max(worst, abs(slope))
                dual = min(max(duals[i] - slope / _dot(point, point), 0), costs[i])
                _add(weights, point, (dual - duals[i]) * signs[i])
                duals[i] = dual
            active[kept], active[place] = i, active[kept]
            kept += 1
        if worst < tol and is_whole:
            return
        size = len(active) if worst < tol else kept


@njit(inline="always", fastmath=True)
def _dot(one: AnyFloats, other: AnyFloats) -> np.float32:
    total = np.float32(0)
    for j in range(len(one)):
        total += one[j] * other[j]
    return total


@njit(inline="always", fastmath=True)
def _add(weights: AnyFloats, point: AnyFloats, step: float) -> None:
    single = np.float32(step)
    for j in range(len(weights)):
        weights[j] += single * point[j]
