"""MI-SVM: a photo has a keyword if at least one of its regions has (section 6.4)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_is_fitted

from pictopic.annotate.base import Matrix, as_marks
from pictopic.annotate.hinge import solve_hinge
from pictopic.annotate.kernel_map import KernelMap
from pictopic.arrays import AnyFloats, Mask

TOLERANCE = 0.15


class MISVM(BaseEstimator):  # type: ignore[misc]
    """One classifier a keyword, with a Gaussian kernel, on (photos, regions, dimension) bags.

    With one region, or (photos, dimension), it is a plain SVM. Each classifier is the mean of
    `n_folds` that each leave out some photos, whose scores are kept in `held_out_scores_`.
    """

    def __init__(
        self,
        C: float = 1.0,
        gamma: float = 1.0,
        n_landmarks: int = 1024,
        n_folds: int = 3,
        max_iter: int = 3,
        random_state: int = 0,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.n_landmarks = n_landmarks
        self.n_folds = n_folds
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, bags: ArrayLike, tags: Matrix, sample: Mask | None = None) -> Self:
        """`sample` marks, for each keyword, the photos to learn from. By default all are."""
        points = as_bags(bags)
        marks = as_marks(tags, len(points))
        sample = np.ones_like(marks) if sample is None else sample
        rng = np.random.default_rng(self.random_state)
        folds = rng.permutation(len(points)) % self.n_folds
        self.n_features_in_ = points.shape[-1]
        flat = points.reshape(-1, self.n_features_in_)
        self.kernel_map_ = KernelMap(flat, self.n_landmarks, self.gamma, rng)
        mapped = self._mapped(points)
        self.coef_ = np.zeros((marks.shape[1], mapped.shape[-1]), np.float32)
        self.held_out_scores_ = np.empty(marks.shape, np.float32)
        for fold in range(self.n_folds):
            held_out = folds == fold
            training = sample & ~held_out[:, None] if self.n_folds > 1 else sample
            weights = np.stack(
                [
                    self._train(mapped, np.flatnonzero(chosen), positive[chosen])
                    for chosen, positive in zip(training.T, marks.T, strict=True)
                ]
            )
            self.coef_ += weights / self.n_folds
            self.held_out_scores_[held_out] = _scores(mapped[held_out], weights).max(axis=1)
        return self

    def region_scores(self, bags: ArrayLike) -> AnyFloats:
        """(photos, regions, keywords)."""
        check_is_fitted(self)
        return _scores(self._mapped(as_bags(bags)), self.coef_)

    def decision_function(self, bags: ArrayLike) -> AnyFloats:
        return np.asarray(self.region_scores(bags).max(axis=1))

    def predict(self, bags: ArrayLike) -> Mask:
        return self.decision_function(bags) > 0

    def _mapped(self, bags: AnyFloats) -> AnyFloats:
        return self.kernel_map_(bags.reshape(-1, bags.shape[-1])).reshape(*bags.shape[:2], -1)

    def _train(self, mapped: AnyFloats, photos: NDArray[np.intp], positive: Mask) -> AnyFloats:
        """Alternate between the SVM and the choice of each positive photo's best region."""
        _, regions, width = mapped.shape
        weights = np.zeros(width, np.float32)
        if positive.all() or not positive.any():
            weights[-1] = 1 if positive.any() else -1
            return weights
        rows = (photos[:, None] * regions + np.arange(regions)).ravel()
        signs = np.where(positive, 1.0, -1.0).repeat(regions)
        # The two classes cost the same in all. At first a photo's regions share its cost.
        positive_cost = self.C * regions * np.count_nonzero(~positive) / positive.sum()
        costs = np.where(positive, positive_cost / regions, self.C)[:, None].repeat(regions, axis=1)
        duals, features = np.zeros(len(rows)), np.full(positive.sum(), -1)
        points, positives = mapped.reshape(-1, width), mapped[photos[positive]]
        for _ in range(self.max_iter):
            solve_hinge(points, rows, signs, costs.ravel(), duals, weights, TOLERANCE)
            best = (positives @ weights).argmax(axis=1)
            if regions == 1 or np.array_equal(best, features):
                break
            features = best
            costs[positive] = positive_cost * np.eye(regions)[features]
        return weights


def as_bags(features: ArrayLike) -> AnyFloats:
    array: AnyFloats = check_array(features, allow_nd=True, dtype=np.float32)
    return array[:, None] if array.ndim == 2 else array


def _scores(mapped: AnyFloats, weights: AnyFloats) -> AnyFloats:
    products = mapped.reshape(-1, mapped.shape[-1]) @ weights.T
    return products.reshape(*mapped.shape[:2], len(weights))
