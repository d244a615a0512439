"""The array types and small operations that every layer shares."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
AnyFloats = NDArray[np.floating[Any]]  # where the arithmetic mixes in double precision
Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]
Codes = NDArray[np.int8]

_BLOCK_CELLS = 1 << 22
_SAMPLE_STEP = 101


def unit_rows(rows: NDArray[Any]) -> Floats:
    """Each row at length 1. A zero row stays zero."""
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-12), np.float32)


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices of rows, each small enough to multiply out against this many columns."""
    step = max(_BLOCK_CELLS // max(columns, 1), 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def largest(values: Floats, count: int) -> tuple[Ids, Floats]:
    """The columns and values of each row's largest entries, in no particular order."""
    count = min(count, values.shape[1])
    if count == 1:
        columns = values.argmax(axis=1, keepdims=True)
    else:  # partitioning the values is several times faster than partitioning their positions
        chosen = values >= np.partition(values, -count, axis=1)[:, -count, None]
        at = np.flatnonzero(chosen)
        if len(at) == count * len(values):
            columns = at.reshape(-1, count) % values.shape[1]
        else:  # ties
            columns = np.argpartition(values, -count, axis=1)[:, -count:]
    return columns, np.take_along_axis(values, columns, axis=1)


def distinct(values: Ids) -> Ids:
    """As `np.unique`, which takes many times as long where it hashes."""
    ordered = np.sort(values)
    return ordered[np.diff(ordered, prepend=ordered[:1] - 1) != 0]


def is_among(values: Ids, ordered: Ids) -> Mask:
    """As `np.isin`, which would sort the two together."""
    found = np.zeros(len(values), np.bool_)
    if len(ordered):
        asked = values[order := np.argsort(values)]  # in order, they are found in the cache
        found[order] = ordered.take(ordered.searchsorted(asked), mode="clip") == asked
    return found


def mask_of(ids: NDArray[np.integer[Any]], size: int) -> Mask:
    """Ids from `size` up belong to photos that were added a moment ago, and are left out."""
    mask = np.zeros(size, np.bool_)
    mask[ids[ids < size]] = True
    return mask


def best_first(scores: Floats, eligible: Mask, limit: int | None) -> Ids:
    """The positions of the highest eligible scores. Ties keep their order."""
    if limit:  # the best of a sample set a floor, which rules out most of a large collection
        sample = scores[::_SAMPLE_STEP][eligible[::_SAMPLE_STEP]]
        if limit < len(sample):
            eligible = eligible & (scores >= np.partition(sample, -limit)[-limit])
    ids = np.flatnonzero(eligible)
    if limit and limit < len(ids):
        ids = ids[scores[ids] >= np.partition(scores[ids], -limit)[-limit]]
    return ids[np.argsort(-scores[ids], kind="stable")[:limit]]


def quantise(rows: Floats, limit: int = 127) -> tuple[Codes, Floats]:
    """A byte a dimension, and the scale that gives each row back."""
    scales = np.abs(rows).max(axis=1).clip(min=1e-12) / limit
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


def quantised_dot(
    codes: Codes,
    scales: Floats,
    query_codes: Codes,
    query_scales: Floats,
    out: Floats | None = None,
) -> Floats:
    """The products of quantised queries and rows, as queries x rows, on one core."""
    import numkong

    products = np.asarray(numkong.cdist(codes, query_codes, metric="dot", out_dtype="float32"))
    out = np.empty(products.shape[::-1], np.float32) if out is None else out
    for row, column, query_scale in zip(out, products.T, query_scales, strict=True):
        np.multiply(column, scales, out=row)  # a query at a time, as NumPy is slow on short rows
        row *= query_scale
    return out
