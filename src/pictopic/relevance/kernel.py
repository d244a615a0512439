"""Kernel ridge regression from pixels to every keyword at once, through landmark photos."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg, sparse

from pictopic.arrays import Floats, Mask
from pictopic.relevance.blas import one_thread

LANDMARKS = 1400
_SHARPNESS = 1.0
_RIDGE = 0.3
_JITTER = 1e-3
_SPREAD_SAMPLE = 200


def _kernel(directions: Floats, landmarks: Floats) -> Floats:
    similarity: Floats = directions @ landmarks.T
    similarity -= 1
    similarity *= _SHARPNESS
    return np.exp(similarity, out=similarity)


@one_thread()
def _inverse_root(matrix: Floats, ridge: float) -> Floats:
    """The upper triangular R for which R R' is the inverse of matrix + ridge."""
    factor = linalg.cholesky(matrix + np.float32(ridge) * np.eye(len(matrix), dtype=np.float32))
    inverse: Floats = linalg.lapack.strtri(factor)[0]
    return inverse


class Ridge(NamedTuple):
    landmarks: Floats
    coefficients: Floats
    """Landmarks x keywords."""
    spread: Floats
    """The standard deviation of each keyword's prediction."""

    def predict(self, directions: Floats) -> Floats:
        """How far each keyword's rate, among photos like these, is from its overall rate."""
        return _kernel(directions, self.landmarks) @ self.coefficients

    def without(self, gone: Mask) -> "Ridge":
        """The other landmarks take over the part of those that are gone, as well as they can."""
        kept = self.landmarks[~gone]
        root = _inverse_root(_kernel(kept, kept), _JITTER)
        shares = root @ (root.T @ _kernel(kept, self.landmarks[gone]))
        coefficients = self.coefficients[~gone] + shares @ self.coefficients[gone]
        return Ridge(kept, coefficients.astype(np.float32), self.spread)


class RidgeFit(NamedTuple):
    ridge: Ridge
    whitening: Floats

    @classmethod
    def of(
        cls,
        landmarks: Floats,
        rates: Floats,
        blocks: Iterable[tuple[Floats, sparse.csr_array, Floats]],
    ) -> Self:
        """Fit to blocks of (directions, tags, photo weights), in memory that no block outgrows."""
        basis = _inverse_root(_kernel(landmarks, landmarks), _JITTER)
        gram = np.zeros((len(landmarks), len(landmarks)), np.float32)
        sums = np.zeros((len(rates), len(landmarks)), np.float32)
        overall = np.zeros(len(landmarks), np.float32)
        total = 1e-6
        for directions, tags, weights in blocks:
            roots = np.sqrt(weights)[:, None]
            features = _kernel(directions, landmarks) @ basis * roots
            gram += features.T @ features
            features *= roots
            sums += tags.T @ features
            overall += features.sum(axis=0)
            total += float(weights.sum())
        root = _inverse_root(gram, _RIDGE * max(1.0, float(np.trace(gram)) * 1e-5))
        sums -= np.outer(rates, overall)
        solution = root @ (root.T @ sums.T)
        spread = np.sqrt(np.einsum("lk,lk->k", solution, gram @ solution).clip(0) / total)
        return cls(Ridge(landmarks, basis @ solution, spread), basis @ root)

    @one_thread()
    def teach(self, keyword: int, directions: Floats, targets: Floats, weights: Floats) -> Floats:
        """Add examples of one keyword alone, in place. Returns what each adds to its own score."""
        kernel = _kernel(directions, self.ridge.landmarks)
        whitened = kernel @ self.whitening
        before = kernel @ self.ridge.coefficients[:, keyword]
        inverse = np.linalg.inv(whitened @ whitened.T + np.diag(1 / weights))
        pulls = inverse @ (targets - before)
        change = self.whitening @ (whitened.T @ pulls)
        self.ridge.coefficients[:, keyword] += change
        # The landmarks stand in for the photos of the fit.
        moved = _kernel(self.ridge.landmarks[-_SPREAD_SAMPLE:], self.ridge.landmarks) @ change
        self.ridge.spread[keyword] = np.hypot(self.ridge.spread[keyword], moved.std())
        leaks: Floats = before + kernel @ change - (targets - pulls / inverse.diagonal())
        return leaks

    def left_out(self, directions: Floats, targets: Floats, weights: Floats) -> Floats:
        """For each photo of the fit, what a fit without it would have predicted."""
        kernel = _kernel(directions, self.ridge.landmarks)
        whitened = kernel @ self.whitening
        leverage = (weights * np.einsum("ij,ij->i", whitened, whitened)).clip(0, 0.99)[:, None]
        predicted: Floats = (kernel @ self.ridge.coefficients - leverage * targets) / (1 - leverage)
        return predicted
