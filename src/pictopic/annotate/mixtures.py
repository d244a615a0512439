"""Gaussian mixtures with diagonal covariances, fitted to points or to other mixtures' components.

One EM serves both levels of the hierarchy (section 5.4.2). A Gaussian's expected log-density is
linear in the first two moments of what it explains, and a point is a component without variance.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pictopic.arrays import AnyFloats

LEAST_WEIGHT = 1e-6
LEAST_EXPONENT = -60  # further down lie the subnormal numbers, which are slow to multiply


class Mixture(NamedTuple):
    weights: AnyFloats
    means: AnyFloats
    variances: AnyFloats

    @classmethod
    def pooled(cls, mixtures: Sequence["Mixture"]) -> "Mixture":
        """All their components, with each mixture counting the same."""
        weights, means, variances = map(np.concatenate, zip(*mixtures, strict=True))
        return cls(weights / len(mixtures), means, variances)

    def mean(self) -> AnyFloats:
        return self.weights @ self.means

    def variance(self) -> AnyFloats:
        return np.asarray(self.weights @ (self.variances + (self.means - self.mean()) ** 2))

    def coefficients(self) -> AnyFloats:
        """Their product with `moments` gives each component's log-density, without its weight."""
        slopes = self.means / self.variances
        constants = (slopes * self.means + np.log(2 * np.pi * self.variances)).sum(1, keepdims=True)
        return np.hstack([slopes, -0.5 / self.variances, -0.5 * constants])


def moments(means: AnyFloats, variances: AnyFloats | float = 0.0) -> AnyFloats:
    """One row an item: E[x], E[x squared] and 1."""
    return np.hstack([means, means**2 + variances, np.ones_like(means[:, :1])])


def exponentiate(logs: AnyFloats, axis: int) -> AnyFloats:
    """In place, scaled so that the largest along `axis` is 1. Returns the log of each scale."""
    peaks: AnyFloats = logs.max(axis=axis, keepdims=True)
    logs -= peaks
    np.exp(np.maximum(logs, LEAST_EXPONENT, out=logs), out=logs)
    return peaks.squeeze(axis)


def fit_mixture(
    points: ArrayLike,
    n_components: int,
    *,
    added_variance: float = 1e-3,
    max_iter: int = 100,
    tol: float = 1e-3,
    random_state: int = 0,
) -> Mixture:
    """The mixture of a bag of points. `added_variance` is a share of the bag's own variance."""
    means = np.asarray(points, np.float32)
    weights = np.full(len(means), 1 / len(means), np.float32)
    items = Mixture(weights, means, np.zeros_like(means))
    floor = added_variance * items.variance() + 1e-6 * items.variance().mean() + 1e-12
    return reduce_mixture(
        items, n_components, floor, max_iter=max_iter, tol=tol, random_state=random_state
    )


def reduce_mixture(
    items: Mixture,
    n_components: int,
    added_variance: AnyFloats,
    *,
    virtual_samples: float = 1,
    max_iter: int = 100,
    tol: float = 1e-3,
    random_state: int = 0,
) -> Mixture:
    """Cluster components into at most `n_components`.

    Each stands for `virtual_samples` points that must all go to the same cluster.
    """
    centre = items.mean()  # squares of centred values keep their precision in float32
    means = items.means - centre
    statistics = moments(means, items.variances)
    shares = _seed(means, items.weights, n_components, np.random.default_rng(random_state))
    mixture = _maximise((shares * items.weights) @ statistics, added_variance)
    previous = -np.inf
    for _ in range(max_iter):
        coefficients = virtual_samples * mixture.coefficients()
        coefficients[:, -1] += np.log(mixture.weights)
        shares = coefficients @ statistics.T
        peaks = exponentiate(shares, axis=0)
        totals = shares.sum(axis=0)
        shares *= items.weights / totals
        mixture = _maximise(shares @ statistics, added_variance)
        likelihood = items.weights @ (peaks + np.log(totals)) / virtual_samples
        if abs(likelihood - previous) < tol:
            break
        previous = likelihood
    return mixture._replace(means=mixture.means + centre)


def _maximise(sums: AnyFloats, added_variance: AnyFloats) -> Mixture:
    sums = sums[sums[:, -1] > LEAST_WEIGHT]
    weights, dimension = sums[:, -1], sums.shape[1] // 2
    expected = sums[:, :-1] / weights[:, None]
    means, squares = expected[:, :dimension], expected[:, dimension:]
    return Mixture(weights, means, np.maximum(squares - means**2, 0) + added_variance)


def _seed(means: AnyFloats, weights: AnyFloats, count: int, rng: np.random.Generator) -> AnyFloats:
    """(clusters, items) memberships around k-means++ seeds. Identical items give fewer clusters."""
    lengths = np.einsum("nd,nd->n", means, means)
    distances: list[AnyFloats] = []
    nearest, odds = np.full(len(means), np.inf, means.dtype), weights
    while len(distances) < count and (total := np.cumsum(odds))[-1] > 0:
        seed = min(int(np.searchsorted(total, rng.random() * total[-1], "right")), len(means) - 1)
        distances.append(np.maximum(lengths - 2 * (means @ means[seed]) + lengths[seed], 0))
        nearest = np.minimum(nearest, distances[-1])
        odds = weights * nearest
    return np.eye(len(distances), dtype=means.dtype)[:, np.argmin(distances, axis=0)]
