"""Frames of a burst, RAW and JPEG twins, and copies: one example, however many files.

Were they counted apart, each would confirm the others' keywords, right or wrong.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pictopic.arrays import Ids, blocks
from pictopic.relevance.look_alikes import Neighbours
from pictopic.relevance.space import Rows, Space

_SAME_PICTURE = 0.9
_SAME_SCENE = 0.8  # a long burst may drift
_LARGEST_SHARE = 0.3  # of its keywords' photos; beyond it, the likeness is what they mean


def originals(space: Space, vectors: Rows, tags: sparse.csr_array, neighbours: Neighbours) -> Ids:
    """For each photo, the first of those with its picture and its keywords: mostly itself."""
    own = np.arange(len(vectors))
    labels = tags @ np.random.default_rng(0).integers(1, 1 << 40, tags.shape[1]).astype(float)
    rows, ranks = np.nonzero(neighbours.similarity > _SAME_PICTURE)
    rows, others = neighbours.rows[rows], neighbours.photos[rows, ranks]
    alike = (labels[rows] == labels[others]) & (labels[rows] > 0) & np.isin(others, neighbours.rows)
    links = sparse.coo_array((alike[alike], (rows[alike], others[alike])), shape=(len(own),) * 2)
    bursts = connected_components(links, directed=False)[1]
    first = np.unique(bursts, return_index=True)[1][bursts]
    usual_count = np.exp(tags @ np.log(tags.sum(axis=0).clip(1)) / tags.sum(axis=1).clip(1))
    first = np.where(np.bincount(bursts)[bursts] <= _LARGEST_SHARE * usual_count, first, own)

    echoes = np.flatnonzero(first != own)
    for part in blocks(len(echoes), len(space.centre)):
        some = echoes[part]
        likeness = np.vecdot(*(space.directions(vectors[each]) for each in (some, first[some])))
        drifted = some[likeness < _SAME_SCENE]
        first[drifted] = drifted
    return first
