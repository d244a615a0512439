"""The cascade of multi-level multi-instance classifiers (section 6.5, algorithm 3)."""

from collections.abc import Sequence
from itertools import groupby
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import nnls
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from pictopic.annotate.base import Matrix, as_marks
from pictopic.annotate.multi_instance import MISVM, as_bags
from pictopic.arrays import AnyFloats, Mask

LEAST_NEGATIVES = 100
RECALL_WEIGHT = 2  # the cut with the best plain F1 on a few examples proves too high on new photos
MOST_GIVEN = 4  # photos an example, or a keyword that cannot be learned would go to every photo
PRIOR_PHOTOS = 1.0
"""The weight, in photos, of the belief that a level's classifiers are all equally good."""


class CMLMI(BaseEstimator):  # type: ignore[misc]
    """`features` lists one (photos, regions, dimension) array a kind, from coarse to fine.

    Neighbours in the list with as many regions form a level. After the first level, a keyword's
    classifiers see only `negative_ratio` counter-examples an example, mostly those ranked high.
    """

    def __init__(
        self, estimator: MISVM | None = None, negative_ratio: float = 3, random_state: int = 0
    ) -> None:
        self.estimator = estimator
        self.negative_ratio = negative_ratio
        self.random_state = random_state

    def fit(self, features: Sequence[ArrayLike], tags: Matrix) -> Self:
        kinds = [as_bags(kind) for kind in features]
        marks = as_marks(tags, len(kinds[0]))
        rng = np.random.default_rng(self.random_state)
        template = self.estimator or MISVM(random_state=self.random_state)
        self.classifiers_: list[MISVM] = []
        self.weights_ = np.zeros((0, marks.shape[1]))
        scores, log_odds = np.zeros(marks.shape), np.zeros(marks.shape)
        for _, level in groupby(kinds, key=lambda kind: kind.shape[1]):
            is_first = not self.classifiers_
            sample = None if is_first else self._draw(marks, log_odds, rng)
            added = [clone(template).fit(kind, marks, sample) for kind in level]
            self.classifiers_ += added
            inputs = np.stack([scores, *(each.held_out_scores_ for each in added)])
            shares = _regress(inputs[is_first:], marks)
            self.weights_ = np.vstack([self.weights_ * shares[0], shares[-len(added) :]])
            scores = np.einsum("ipk,ik->pk", inputs[is_first:], shares)
            log_odds -= np.log1p((-scores).argsort(axis=0).argsort(axis=0))
        self.thresholds_ = np.array(list(map(best_threshold, scores.T, marks.T)))
        return self

    def decision_function(self, features: Sequence[ArrayLike]) -> AnyFloats:
        """Positive where the keyword is given, in units of an SVM's margin."""
        scores = sum(kind.max(axis=1) for kind in self._weighted_scores(features))
        return np.asarray(scores - self.thresholds_)

    def predict(self, features: Sequence[ArrayLike]) -> Mask:
        return self.decision_function(features) > 0

    def best_regions(self, features: Sequence[ArrayLike]) -> list[NDArray[np.intp]]:
        """For each level, (photos, keywords): the region that speaks most for the keyword."""
        levels = groupby(self._weighted_scores(features), key=lambda kind: kind.shape[1])
        return [np.sum(list(level), axis=0).argmax(axis=1) for _, level in levels]

    def _weighted_scores(self, features: Sequence[ArrayLike]) -> list[AnyFloats]:
        check_is_fitted(self)
        parts = zip(self.classifiers_, features, self.weights_, strict=True)
        return [classifier.region_scores(kind) * weights for classifier, kind, weights in parts]

    def _draw(self, marks: Mask, log_odds: AnyFloats, rng: np.random.Generator) -> Mask:
        """All examples, and counter-examples drawn without replacement (the Gumbel trick)."""
        keys = np.where(marks, np.inf, log_odds + rng.gumbel(size=marks.shape))
        examples = marks.sum(axis=0)
        sizes = examples + np.maximum(self.negative_ratio * examples, LEAST_NEGATIVES)
        return np.asarray((-keys).argsort(axis=0).argsort(axis=0) < sizes)


def _regress(inputs: AnyFloats, marks: Mask) -> AnyFloats:
    """(inputs, keywords) weights that are positive and add up to 1, by least squares."""
    count = len(inputs)
    weights = np.empty((count, marks.shape[1]))
    prior = PRIOR_PHOTOS**0.5 * np.eye(count)
    for keyword, marked in enumerate(marks.T):
        scores, signs = inputs[..., keyword].T, np.where(marked, 1.0, -1.0)
        design = np.vstack([scores - scores.mean(axis=0), prior])
        targets = np.r_[signs - signs.mean(), prior.sum(axis=1) / count]
        weights[:, keyword] = nnls(design, targets)[0] + 1e-3
    return np.asarray(weights / weights.sum(axis=0))


def best_threshold(scores: AnyFloats, marked: Mask) -> float:
    """The cut with the highest F-measure, halfway between two scores."""
    if not marked.any():
        return float(scores.max() + 1)
    order = np.argsort(-scores)
    ordered = np.r_[scores[order], scores.min() - 1]
    merit = np.cumsum(marked[order]) / (np.arange(1, len(order) + 1) + RECALL_WEIGHT * marked.sum())
    last = np.where(ordered[:-1] > ordered[1:], merit, -1)[: MOST_GIVEN * marked.sum()].argmax()
    return float(ordered[last : last + 2].mean())
