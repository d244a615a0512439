"""Drop the keywords that do not fit a photo's scene (section 6.6, algorithm 4)."""

from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import entr
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from pictopic.annotate.base import Matrix, as_marks
from pictopic.arrays import AnyFloats
from pictopic.topics import LDA

REPEATS, COMMON_REPEATS = 5, 2
COMMON_SHARE = 0.1  # of the photos
DOMINANT = 0.05
ONE_SCENE, NO_CLEAR_SCENE = 0.5, 0.9  # entropy ratios


class SceneRefiner(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Learns scenes from tags, and sets to 0 the positive scores that a photo's scene rules out.

    A keyword is ruled out when its probability in the scene is below `least_probability`.
    A score of 1 counts as `repeats` mentions of its keyword.
    """

    def __init__(
        self,
        n_components: int = 40,
        least_probability: float = 1e-3,
        repeats: float = 3,
        random_state: int = 0,
    ) -> None:
        self.n_components = n_components
        self.least_probability = least_probability
        self.repeats = repeats
        self.random_state = random_state

    def fit(self, tags: Matrix, y: None = None) -> Self:
        marks = as_marks(tags)
        repeats = np.where(marks.mean(axis=0) > COMMON_SHARE, COMMON_REPEATS, REPEATS)
        self.topics_ = LDA(
            n_components=self.n_components,
            doc_topic_prior=0.5 / self.n_components,
            topic_word_prior=0.001,
            random_state=self.random_state,
        ).fit(sparse.csr_array(marks * repeats))
        return self

    def transform(self, scores: AnyFloats) -> AnyFloats:
        check_is_fitted(self)
        mentions = sparse.csr_array(np.ceil(scores.clip(min=0) * self.repeats))
        scenes = dominant_topics(self.topics_.transform(mentions))
        fits = scenes @ self.topics_.word_probabilities() >= self.least_probability
        return np.where(fits, scores, scores.clip(max=0))


def entropy_ratio(mixtures: AnyFloats) -> AnyFloats:
    """1 where a row's non-zero shares are equal, and 0 where it has only one."""
    count = np.count_nonzero(mixtures, axis=1)
    return np.asarray(entr(mixtures).sum(axis=1) / np.log(np.maximum(count, 2)))


def dominant_topics(mixtures: AnyFloats) -> AnyFloats:
    """Each row with only the topics that make its scene, as shares."""
    kept = _keep(mixtures, np.minimum(mixtures.max(axis=1), DOMINANT))
    ratios = entropy_ratio(kept)
    bars = kept.max(axis=1), 1 / np.count_nonzero(kept, axis=1)
    return _keep(kept, np.select([ratios < ONE_SCENE, ratios < NO_CLEAR_SCENE], bars))


def _keep(mixtures: AnyFloats, bars: AnyFloats) -> AnyFloats:
    kept = mixtures * (mixtures >= bars[:, None])
    return np.asarray(kept / kept.sum(axis=1, keepdims=True))
