"""Agglomerative clustering inside the similarity matrix. SciPy's needs two float64 copies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats

LINKAGES = ("average", "complete", "single")


class Merge(NamedTuple):
    """Two clusters, each known by its lowest item, join at this similarity."""

    first: int
    second: int
    similarity: float


def agglomerate(similarity: Floats, linkage: str = "average") -> list[Merge]:
    """All merges, found by following nearest neighbours until two agree. Overwrites `similarity`.

    Rounding can leave the matrix asymmetric, so that neighbours lead round in a circle. The chain
    therefore ends at any cluster that is already on it, and every step lengthens it or merges.
    """
    np.fill_diagonal(similarity, -np.inf)
    sizes = [1] * len(similarity)
    gone = np.zeros(len(similarity), np.float32)  # minus infinity once merged into another
    merges: list[Merge] = []
    chain: list[int] = []
    while len(merges) < len(similarity) - 1:
        chain = chain or [0]  # the lower number survives a merge, so 0 always does
        row = similarity[chain[-1]] + gone
        nearest = int(row.argmax())
        if len(chain) > 1 and row[chain[-2]] == row[nearest]:
            nearest = chain[-2]
        if nearest not in chain:
            chain.append(nearest)
            continue
        kept, merged = sorted((chain[-1], nearest))
        del chain[chain.index(nearest) :]
        merges.append(Merge(kept, merged, float(row[nearest])))
        if linkage == "average":
            share = sizes[kept] / (sizes[kept] + sizes[merged])
            joined = share * similarity[kept] + (1 - share) * similarity[merged]
        else:
            combine = np.maximum if linkage == "single" else np.minimum
            joined = combine(similarity[kept], similarity[merged])
        joined[kept] = gone[merged] = -np.inf
        similarity[kept] = similarity[:, kept] = joined
        sizes[kept] += sizes[merged]
    return merges


def cut(merges: Sequence[Merge], threshold: float) -> list[list[int]]:
    """The clusters that the merges of at least this similarity make."""
    clusters = {item: [item] for item in range(len(merges) + 1)}
    for merge in merges:
        if merge.similarity >= threshold:
            clusters[merge.first] += clusters.pop(merge.second)
    return sorted(map(sorted, clusters.values()))
