"""Retrieval by concept in the latent space (section 3.3)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.svm import LinearSVC

from pictopic.latent.spectral import Matrix

MAX_EXAMPLES = 2000  # of each kind, so that a concept costs the same in any collection


class ConceptSVM(BaseEstimator):  # type: ignore[misc]
    """One linear SVM a concept. Photos with no concept at all are no counter-examples."""

    def __init__(self, C: float = 0.1, random_state: int = 0) -> None:
        self.C = C
        self.random_state = random_state

    def fit(self, coordinates: Matrix, concepts: ArrayLike) -> Self:
        labels = sparse.csc_array(concepts)
        labelled = np.flatnonzero(labels.count_nonzero(axis=1))
        rng = np.random.default_rng(self.random_state)
        scale = float(np.sqrt(np.mean(np.sum(coordinates**2, axis=1)))) or 1.0
        self.coef_ = np.zeros((labels.shape[1], coordinates.shape[1]))
        self.intercept_ = np.zeros(labels.shape[1])
        for concept in range(labels.shape[1]):
            positive = labels[:, [concept]].nonzero()[0]
            sides = positive, np.setdiff1d(labelled, positive)
            positive, negative = (rng.permutation(side)[:MAX_EXAMPLES] for side in sides)
            if not (len(positive) and len(negative) and coordinates.shape[1]):
                self.intercept_[concept] = 1 if len(positive) else -1
                continue
            rows = np.r_[positive, negative]
            svm = LinearSVC(C=self.C, class_weight="balanced", random_state=self.random_state)
            svm.fit(coordinates[rows] / scale, np.arange(len(rows)) < len(positive))
            self.coef_[concept], self.intercept_[concept] = svm.coef_[0] / scale, svm.intercept_[0]
        return self

    def decision_function(self, coordinates: Matrix) -> Matrix:
        scores: Matrix = coordinates @ self.coef_.T + self.intercept_
        return scores
