"""Nearest neighbours among unit vectors, in time and memory that grow with the number of rows."""

import numpy as np
from scipy import sparse

from pictopic.arrays import Floats, Ids, blocks, largest, unit_rows

EXACT_UP_TO = 12_000
_CELL_ROWS = 500
_PROBED_CELLS = 8


def _exact(queries: Floats, points: Floats, count: int) -> tuple[Ids, Floats]:
    found = [largest(queries[rows] @ points.T, count) for rows in blocks(len(queries), len(points))]
    return np.concatenate([ids for ids, _ in found]), np.concatenate([best for _, best in found])


def _centres(points: Floats, count: int) -> Floats:
    """A few rounds of spherical k-means on a sample: the cells only have to be compact."""
    rng = np.random.default_rng(0)
    sample = points[rng.permutation(len(points))[: 40 * count]]
    centres = sample[:count]
    for _ in range(5):
        cells = _exact(sample, centres, 1)[0][:, 0]
        members = sparse.csr_array(
            (np.ones(len(cells), np.float32), (cells, np.arange(len(cells))))
        )
        sums = members @ sample
        centres = unit_rows(sums[sums.any(axis=1)])
    return centres if len(centres) else sample[:1]


def _groups(labels: Ids, count: int) -> list[Ids]:
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.searchsorted(labels[order], np.arange(1, count)))


def _by_cells(queries: Floats, points: Floats, count: int) -> tuple[Ids, Floats]:
    """Compare each query only with the points of the cells nearest to it."""
    centres = _centres(points, len(points) // _CELL_ROWS)
    members = _groups(_exact(points, centres, 1)[0][:, 0], len(centres))
    probes = _exact(queries, centres, _PROBED_CELLS)[0]
    ids = np.zeros((len(queries), count), np.intp)
    best = np.full((len(queries), count), -np.inf, np.float32)
    for inside, probing in zip(members, _groups(probes.ravel(), len(centres)), strict=True):
        cell = points[inside[: 20 * _CELL_ROWS]]  # only a heap of duplicates is that large
        for block in blocks(len(probing), len(cell) + points.shape[1]) if len(cell) else ():
            rows = probing[block] // probes.shape[1]
            columns, similarity = largest(queries[rows] @ cell.T, count)
            kept, best[rows] = largest(np.hstack([best[rows], similarity]), count)
            ids[rows] = np.take_along_axis(np.hstack([ids[rows], inside[columns]]), kept, axis=1)
    return ids, best


def nearest(points: Floats, count: int, queries: Floats | None = None) -> tuple[Ids, Floats]:
    """The rows of each query's most similar points, nearest first, and their similarities.

    Without queries, each point's neighbours among the others. Where the search is approximate and
    finds too few, the similarity is -inf.
    """
    own = queries is None
    queries = points if queries is None else queries
    search = _exact if min(len(points), len(queries) * 3) <= EXACT_UP_TO else _by_cells
    ids, similarity = search(queries, points, count + own)
    if own:
        similarity[ids == np.arange(len(ids))[:, None]] = -np.inf
    order = np.argsort(-similarity, axis=1, kind="stable")[:, : ids.shape[1] - own]
    return np.take_along_axis(ids, order, 1), np.take_along_axis(similarity, order, 1)


def as_matrix(ids: Ids, weights: Floats, columns: int) -> sparse.csr_array:
    """Neighbour lists as a sparse queries x points matrix."""
    starts = np.arange(len(ids) + 1) * ids.shape[1]
    return sparse.csr_array((weights.ravel(), ids.ravel(), starts), shape=(len(ids), columns))
