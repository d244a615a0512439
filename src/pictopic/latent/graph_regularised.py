"""The two models that also ask look-alikes to share keywords (sections 2.3 and 3.1)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from pictopic.latent.graph import NeighbourGraph
from pictopic.latent.spectral import LatentModel, Matrix, shrunk

_FOLD_IN_ROUNDS = 30


class C2MR(LatentModel):
    """Minimises |A - H|^2 + smoothness x tr(H'LH) + rank_penalty x the nuclear norm of H.

    L is the normalised Laplacian of the visual neighbour graph. A photo with no keywords is left
    out of the first term: nothing is known of it. `weights_` has each photo's weight in that term.
    """

    def __init__(
        self,
        smoothness: float = 3.0,
        rank_penalty: float = 0.5,
        n_neighbors: int = 15,
        max_iter: int = 200,
        tol: float = 1e-3,
    ) -> None:
        self.smoothness = smoothness
        self.rank_penalty = rank_penalty
        self.n_neighbors = n_neighbors
        self.max_iter = max_iter
        self.tol = tol

    def _weights(self, residual_norms: Matrix) -> Matrix:
        return np.ones_like(residual_norms)

    def _row_weights(self, tags: sparse.csr_array, residual: Matrix) -> Matrix:
        norms = np.sqrt(np.einsum("ij,ij->i", residual, residual))
        return self._weights(norms) * (tags.count_nonzero(axis=1) > 0)

    def fit(self, tags: ArrayLike, features: ArrayLike) -> Self:
        """Accelerated proximal gradient. `features` has each photo's visual vector."""
        typed = self._checked(tags, fitting=True)
        self.graph_ = NeighbourGraph(self.n_neighbors).fit(features)
        if len(self.graph_.points_) != typed.shape[0]:
            raise ValueError("tags and features must have one row for each photo")
        pull = self.smoothness * self.graph_.affinity_.astype(typed.dtype)
        # Half the Lipschitz bound 2 |W + smoothness x L|, given that |L| is at most 2.
        bound = float(self._weights(np.zeros(1))[0]) + 2 * self.smoothness
        current = ahead = np.zeros(typed.shape, typed.dtype)
        momentum = 1.0
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            residual = ahead - typed
            self.weights_ = self._row_weights(typed, residual)
            descent = pull @ ahead - self.smoothness * ahead - self.weights_[:, None] * residual
            factors = shrunk(ahead + descent / bound, self.rank_penalty / (2 * bound))
            previous, current = current, factors[0] @ factors[2]
            step = current - previous
            if np.linalg.norm(step) <= self.tol * np.linalg.norm(current):
                break
            if np.vdot(ahead - current, step) > 0:  # the momentum has started to lead uphill
                momentum = 1.0
            next_momentum = (1 + (1 + 4 * momentum**2) ** 0.5) / 2
            ahead, momentum = current + (momentum - 1) / next_momentum * step, next_momentum
        self.embedding_, self.singular_values_, self.components_ = factors
        return self

    def transform(self, tags: ArrayLike, features: ArrayLike) -> Matrix:
        """Coordinates of photos added later: each solves its own row with the others held still."""
        typed = self._checked(tags, fitting=False)
        own = typed @ self.components_.T
        pulled = self.smoothness * (self.graph_.transform(features) @ self.embedding_)
        stiffness = self.smoothness + self.rank_penalty / (2 * self.singular_values_)
        coordinates: Matrix = np.zeros_like(own)
        for _ in range(_FOLD_IN_ROUNDS):
            weights = self._row_weights(typed, self.inverse_transform(coordinates) - typed)[:, None]
            previous = coordinates
            coordinates = (weights * own + pulled) / np.maximum(weights + stiffness, 1e-12)
            if np.allclose(coordinates, previous, atol=1e-5):
                break
        return coordinates


class RC2MR(C2MR):
    """C2MR with the l2,1 loss: the sum of the photos' residual norms, not of their squares.

    A grossly mistagged photo then pulls no harder than any other. Below `residual_floor` the loss
    turns quadratic, which keeps the weights finite.
    """

    def __init__(
        self,
        smoothness: float = 1.0,
        rank_penalty: float = 0.1,
        n_neighbors: int = 15,
        residual_floor: float = 0.3,
        max_iter: int = 200,
        tol: float = 1e-3,
    ) -> None:
        super().__init__(smoothness, rank_penalty, n_neighbors, max_iter, tol)
        self.residual_floor = residual_floor

    def _weights(self, residual_norms: Matrix) -> Matrix:
        return 1 / (2 * np.maximum(residual_norms, self.residual_floor))
