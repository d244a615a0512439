"""The two models that need keywords only, and have a closed form (sections 2.1 and 2.2)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

Matrix = NDArray[np.floating[Any]]


def right_singular(matrix: Any) -> tuple[Matrix, Matrix]:
    """Singular values above rounding noise, falling, and their keyword vectors as rows.

    Taken from the keywords x keywords product, which is small however many photos there are.
    """
    gram = matrix.T @ matrix
    squares, vectors = np.linalg.eigh(gram.toarray() if sparse.issparse(gram) else gram)
    kept = np.flatnonzero(squares > max(squares[-1], 0) * np.finfo(gram.dtype).eps * 10)[::-1]
    return np.sqrt(squares[kept]), vectors[:, kept].T


def shrunk(matrix: Any, threshold: float) -> tuple[Matrix, Matrix, Matrix]:
    """Soft-threshold the singular values (equation 5). Returns U x Sigma, Sigma and V'."""
    values, components = right_singular(matrix)
    values, components = values[values > threshold], components[values > threshold]
    return matrix @ (components.T * (1 - threshold / values)), values - threshold, components


class LatentModel(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A cleaned keyword matrix H, held as `embedding_ @ components_`.

    `embedding_` has the latent coordinates (equation 18) of the photos that were fitted.
    """

    embedding_: Matrix
    singular_values_: Matrix
    components_: Matrix

    def fit_transform(self, tags: ArrayLike, features: ArrayLike | None = None) -> Matrix:
        embedding: Matrix = self.fit(tags, features).embedding_
        return embedding

    def inverse_transform(self, coordinates: Matrix) -> Matrix:
        """Each keyword's score for photos with these coordinates."""
        return coordinates @ self.components_

    def _checked(self, tags: ArrayLike, *, fitting: bool) -> sparse.csr_array:
        if not fitting:
            check_is_fitted(self)
        floats = [np.float64, np.float32]
        return sparse.csr_array(
            validate_data(self, tags, accept_sparse="csr", dtype=floats, reset=fitting)
        )


class LSI(LatentModel):
    """Latent semantic indexing: the largest singular values, kept as they are."""

    def __init__(self, n_components: int = 100) -> None:
        self.n_components = n_components

    def fit(self, tags: ArrayLike, features: ArrayLike | None = None) -> Self:
        matrix = self._checked(tags, fitting=True)
        values, components = right_singular(matrix)
        self.singular_values_ = values[: self.n_components]
        self.components_ = components[: self.n_components]
        self.embedding_ = matrix @ self.components_.T
        return self

    def transform(self, tags: ArrayLike, features: ArrayLike | None = None) -> Matrix:
        coordinates: Matrix = self._checked(tags, fitting=False) @ self.components_.T
        return coordinates


class LowRank(LatentModel):
    """Minimises |A - H|^2 + rank_penalty x the nuclear norm of H."""

    def __init__(self, rank_penalty: float = 8.0) -> None:
        self.rank_penalty = rank_penalty

    def fit(self, tags: ArrayLike, features: ArrayLike | None = None) -> Self:
        factors = shrunk(self._checked(tags, fitting=True), self.rank_penalty / 2)
        self.embedding_, self.singular_values_, self.components_ = factors
        return self

    def transform(self, tags: ArrayLike, features: ArrayLike | None = None) -> Matrix:
        projected: Matrix = self._checked(tags, fitting=False) @ self.components_.T
        return projected / (1 + self.rank_penalty / (2 * self.singular_values_))
