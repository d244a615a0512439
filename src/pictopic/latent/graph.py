"""The sparse graph of visual similarity (equation 17, given a bandwidth and few neighbours)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from pictopic.arrays import Floats, unit_rows
from pictopic.latent.neighbours import as_matrix, nearest


class NeighbourGraph:
    """Links each photo with those that look most like it.

    `affinity_` is symmetric and normalised by degree, so the Laplacian is the identity minus it.
    """

    def __init__(self, n_neighbors: int = 15) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, features: ArrayLike) -> Self:
        rows = np.asarray(features, np.float32)
        self.mean_ = rows.mean(axis=0)
        self.points_ = unit_rows(rows - self.mean_)
        ids, similarity = nearest(self.points_, self.n_neighbors)
        distances = 1 - similarity[np.isfinite(similarity)]
        self.bandwidth_ = max(float(distances.mean()) if distances.size else 0.0, 1e-6)
        links = as_matrix(ids, self._weights(similarity), len(rows))
        links = links.maximum(links.T)
        self.degrees_ = links.sum(axis=1)
        self.affinity_ = _normalised(links, self.degrees_)
        return self

    def transform(self, features: ArrayLike) -> sparse.csr_array:
        """The affinities of new photos to those of the graph."""
        queries = unit_rows(np.asarray(features, np.float32) - self.mean_)
        ids, similarity = nearest(self.points_, self.n_neighbors, queries)
        links = as_matrix(ids, self._weights(similarity), len(self.points_))
        return _normalised(links, self.degrees_)

    def _weights(self, similarity: Floats) -> Floats:
        weights: Floats = np.exp(np.minimum(similarity - 1, 0) / self.bandwidth_)
        return weights


def _normalised(links: sparse.csr_array, column_degrees: Floats) -> sparse.csr_array:
    def scale(degrees: Floats) -> sparse.dia_array:
        return sparse.diags_array(np.maximum(degrees, 1e-30) ** -0.5)

    return sparse.csr_array(scale(links.sum(axis=1)) @ links @ scale(column_degrees))
