"""Supervised multiclass labelling with mixture hierarchies (section 5.4)."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from pictopic.annotate.base import Matrix, as_marks
from pictopic.annotate.mixtures import Mixture, exponentiate, fit_mixture, moments, reduce_mixture
from pictopic.arrays import AnyFloats

TOLERANCE = 0.03  # in nats a point
BLOCK = 1 << 18  # densities worked out at a time, so that they stay in the processor's cache


class SML(BaseEstimator):  # type: ignore[misc]
    """One Gaussian mixture a keyword, made from the mixtures of the photos that carry it.

    A photo is a bag of (points, dimension), or one vector. Bags are read once, so they may come
    from a generator. `smoothing` is the share of the overall variance added to every component.
    A bag counts as `evidence` independent points, whatever its size. With `n_dimensions`, points
    are first reduced to that many principal components.
    """

    def __init__(
        self,
        n_image_components: int = 8,
        n_word_components: int = 64,
        smoothing: float = 0.003,
        virtual_samples: float = 10,
        evidence: float = 1,
        n_dimensions: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.n_image_components = n_image_components
        self.n_word_components = n_word_components
        self.smoothing = smoothing
        self.virtual_samples = virtual_samples
        self.evidence = evidence
        self.n_dimensions = n_dimensions
        self.random_state = random_state

    @classmethod
    def for_embeddings(cls) -> Self:
        """Settings for an encoder's vectors: few to a photo, and of many dimensions."""
        return cls(n_word_components=4, smoothing=0.5, evidence=0.1, n_dimensions=128)

    def image_mixture(self, bag: ArrayLike) -> Mixture:
        """The first stage. Without `n_dimensions`, `fit` takes its result in place of the bag."""
        points = np.atleast_2d(bag)
        return fit_mixture(
            points, self.n_image_components, tol=TOLERANCE, random_state=self.random_state
        )

    def fit(self, bags: Iterable[ArrayLike | Mixture], tags: Matrix) -> Self:
        self.axes_ = None
        if self.n_dimensions:
            bags = [np.atleast_2d(bag) for bag in bags]
            points = np.concatenate(bags)
            points = points - points.mean(axis=0)
            self.axes_ = np.linalg.eigh(points.T @ points)[1][:, -self.n_dimensions :]
        mixtures = [
            bag if isinstance(bag, Mixture) else self.image_mixture(self._points(bag))
            for bag in bags
        ]
        marks = as_marks(tags, len(mixtures))
        everything = Mixture.pooled(mixtures)
        self.centre_, variance = everything.mean(), everything.variance()
        added = self.smoothing * variance + 1e-6 * variance.mean() + 1e-12
        self.known_ = np.asarray(marks.any(axis=0))
        self.word_mixtures_ = [
            reduce_mixture(
                Mixture.pooled([mixtures[photo] for photo in np.flatnonzero(carriers)]),
                self.n_word_components,
                added,
                virtual_samples=self.virtual_samples,
                tol=TOLERANCE,
                random_state=self.random_state,
            )
            for carriers in marks.T[self.known_]
        ]
        return self

    def log_likelihood(self, bags: Iterable[ArrayLike]) -> AnyFloats:
        """The mean over each bag's points of log p(point | keyword); -inf for an unseen keyword."""
        check_is_fitted(self)
        coefficients = self._coefficients()
        rows = [self._bag_likelihood(self._points(bag), coefficients) for bag in bags]
        likelihoods = np.full((len(rows), len(self.known_)), -np.inf)
        likelihoods[:, self.known_] = np.reshape(rows, (-1, len(self.word_mixtures_)))
        return likelihoods

    def decision_function(self, bags: Iterable[ArrayLike]) -> AnyFloats:
        """log p(keyword | bag), with all keywords equally likely beforehand."""
        return np.asarray(log_softmax(self.evidence * self.log_likelihood(bags), axis=1))

    def predict_proba(self, bags: Iterable[ArrayLike]) -> AnyFloats:
        """A photo's probabilities add up to 1."""
        return np.exp(self.decision_function(bags))

    def _points(self, bag: ArrayLike) -> AnyFloats:
        points = np.atleast_2d(bag)
        if not (points.size and np.isfinite(points).all()):
            raise ValueError("a bag is empty, or holds a value that is not finite")
        return points if self.axes_ is None else points @ self.axes_

    def _coefficients(self) -> AnyFloats:
        """(moments, components, keywords). Smaller mixtures are filled up with zero weights."""
        mixtures = self.word_mixtures_
        size = max(len(mixture.weights) for mixture in mixtures)
        coefficients = np.zeros((2 * len(self.centre_) + 1, size, len(mixtures)), np.float32)
        coefficients[-1] = -1e30
        for keyword, mixture in enumerate(mixtures):
            own = mixture._replace(means=mixture.means - self.centre_).coefficients()
            own[:, -1] += np.log(mixture.weights)
            coefficients[:, : len(own), keyword] = own.T
        return coefficients

    def _bag_likelihood(self, points: AnyFloats, coefficients: AnyFloats) -> AnyFloats:
        statistics = moments((points - self.centre_).astype(np.float32))
        width, components, keywords = coefficients.shape
        total, step = np.zeros(keywords), max(BLOCK // (components * keywords), 64)
        for start in range(0, len(points), step):
            logs = statistics[start : start + step] @ coefficients.reshape(width, -1)
            logs = logs.reshape(-1, components, keywords)
            peaks = exponentiate(logs, axis=1)
            total += (peaks + np.log(logs.sum(axis=1))).sum(axis=0)
        return total / len(points)
