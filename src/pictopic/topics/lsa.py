"""Latent semantic analysis: a truncated singular value decomposition."""

from typing import Any, Self

import numpy as np
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from pictopic.topics.base import CountsError, Matrix, Progress, TopicModel
from pictopic.topics.threads import n_threads


class LSA(TopicModel):
    """Documents as points in the space of the leading singular vectors.

    `components_` holds the orthonormal word vectors, topics x words. `max_iter` is the number of
    power iterations. The input may be weighted in any way; TF-IDF usually works best.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        max_iter: int = 7,
        random_state: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Matrix, y: None = None, progress: Progress | None = None) -> Self:
        """Decompose documents x words weights, calling `progress()` once, at the end."""
        counts = self._counts(X, fitting=True)
        if self.n_components > min(counts.shape):
            raise CountsError(
                f"LSA cannot find {self.n_components} topics: that is more than there are documents"
                f" (n_samples={counts.shape[0]}) or words (n_features={counts.shape[1]})."
            )
        with threadpool_limits(n_threads(self.n_jobs)):
            _, self.singular_values_, vectors = randomized_svd(
                counts, self.n_components, n_iter=self.max_iter, random_state=self.random_state
            )
        # A singular vector's sign is arbitrary: make its strongest word positive.
        strongest = np.take_along_axis(vectors, np.abs(vectors).argmax(axis=1, keepdims=True), 1)
        self.components_ = np.ascontiguousarray(vectors * np.sign(strongest))
        self.n_iter_ = self.max_iter
        if progress:
            progress()
        return self

    def transform(self, X: Matrix) -> np.ndarray:
        """Coordinates whose dot products approximate those of the documents."""
        return np.asarray(self._counts(X) @ self.components_.T, np.float64)
