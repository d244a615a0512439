"""Coordinates in which a linear SVM acts as one with a Gaussian kernel (Nyström's method).

They are worked out once and serve every keyword, which kernel SVMs trained one by one cannot do.
"""

import numpy as np
from scipy import linalg

from pictopic.arrays import AnyFloats

BLOCK = 4096
JITTER = 1e-3  # keeps the landmarks' kernel matrix invertible when some are alike


class KernelMap:
    """The kernel is exp(-gamma x squared distance / the mean squared distance)."""

    def __init__(
        self, points: AnyFloats, landmarks: int, gamma: float, rng: np.random.Generator
    ) -> None:
        chosen = points[rng.permutation(len(points))[:landmarks]]
        self._centre = chosen.mean(axis=0)
        spread = 2 * float(chosen.var(axis=0).sum())
        self._scale = (gamma / spread) ** 0.5 if spread else 1.0
        self._landmarks = (chosen - self._centre) * self._scale
        gram = self._kernel(chosen).astype(np.float64) + JITTER * np.eye(len(chosen))
        self._factor = linalg.cholesky(gram, lower=True).astype(np.float32)

    def __call__(self, points: AnyFloats) -> AnyFloats:
        """The last coordinate is 1, for the intercept."""
        mapped = np.ones((len(points), len(self._landmarks) + 1), np.float32)
        for start in range(0, len(points), BLOCK):
            kernel = self._kernel(points[start : start + BLOCK])
            solved = linalg.solve_triangular(self._factor, kernel.T, lower=True, overwrite_b=True)
            mapped[start : start + BLOCK, :-1] = solved.T
        return mapped

    def _kernel(self, points: AnyFloats) -> AnyFloats:
        scaled = (points - self._centre) * self._scale
        exponents = 2 * scaled @ self._landmarks.T
        exponents -= np.vecdot(scaled, scaled)[:, None]
        exponents -= np.vecdot(self._landmarks, self._landmarks)
        return np.asarray(np.exp(exponents.clip(-30, 0)))
