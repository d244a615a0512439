"""Keywords of like meaning merged into one column (section 3.2)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans

from pictopic.arrays import unit_rows

PAPER_CLUSTERS = 1024


class KeywordClusters(BaseEstimator):  # type: ignore[misc]
    """k-means over word vectors. A keyword with no vector (all zeros) stays by itself.

    By default there are nine clusters for ten keywords, up to the paper's 1,024.
    """

    def __init__(self, n_clusters: int | None = None, random_state: int = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, word_vectors: ArrayLike) -> Self:
        vectors = unit_rows(np.asarray(word_vectors, np.float32))
        known = vectors.any(axis=1)
        distinct = len(np.unique(vectors[known], axis=0))
        count = min(self.n_clusters or min(round(0.9 * distinct), PAPER_CLUSTERS), distinct)
        self.labels_ = np.empty(len(vectors), np.intp)
        if count:
            means = KMeans(count, n_init=1, random_state=self.random_state)
            self.labels_[known] = means.fit_predict(vectors[known])
        self.labels_[~known] = count + np.arange(np.count_nonzero(~known))
        return self

    def transform(self, tags: ArrayLike) -> sparse.csr_array:
        """Photos x keywords to photos x clusters."""
        keywords = np.arange(len(self.labels_))
        membership = sparse.csr_array(
            (np.ones(len(keywords), np.float32), (keywords, self.labels_))
        )
        return (sparse.csr_array(tags) @ membership).minimum(1)
