"""The feature-word-topic model: a scorer's candidates, ranked again by scene (section 5.6)."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from pictopic.annotate.base import Matrix, as_marks
from pictopic.arrays import AnyFloats
from pictopic.topics import CTM, LDA, PLSA

MAX_SCENES = 100


def scene_model(kind: str, keywords: int) -> Any:
    """A "plsa", "lda" or "ctm" model with settings that suit a vocabulary of this size."""
    model = {"plsa": PLSA, "lda": LDA, "ctm": CTM}[kind]
    return model(min(max(keywords // 2, 2), MAX_SCENES), topic_word_prior=0.1, random_state=0)


class FWT(BaseEstimator):  # type: ignore[misc]
    """`estimator` has `fit(X, tags)` and `decision_function(X)`. `topics` is PLSA, LDA or CTM.

    `words` is a photos x words matrix of captions and file names, with the same columns in every
    call. Topics are learned over them too, so they steer the scene, but they are never suggested.
    Together, a photo's words weigh `word_weight` times as much as its candidates.
    """

    def __init__(
        self,
        estimator: Any = None,
        topics: Any = None,
        n_candidates: int = 20,
        word_weight: float = 1.0,
    ) -> None:
        self.estimator = estimator
        self.topics = topics
        self.n_candidates = n_candidates
        self.word_weight = word_weight

    def fit(self, X: Any, tags: Matrix, words: Matrix = None) -> Self:
        self.estimator_ = clone(self.estimator).fit(X, as_marks(tags).astype(np.int8))
        return self.fit_topics(tags, words)

    def fit_topics(self, tags: Matrix, words: Matrix = None) -> Self:
        """All that `rerank` needs, for scores that come from elsewhere."""
        keywords = sparse.csr_array(as_marks(tags), dtype=float)
        self.n_words_ = 0 if words is None else words.shape[1]
        topics = self.topics or scene_model("plsa", keywords.shape[1])
        self.topics_ = clone(topics).fit(self._with_words(keywords, words))
        self.topic_keywords_ = self.topics_.word_probabilities(slice(keywords.shape[1]))
        return self

    def predict_proba(self, X: Any, words: Matrix = None) -> AnyFloats:
        return self.rerank(self.estimator_.decision_function(X), words)

    def rerank(self, scores: AnyFloats, words: Matrix = None) -> AnyFloats:
        """Equation 5.15. A photo's candidates share a probability of 1, and the rest get 0."""
        check_is_fitted(self, "topics_")
        weights = candidate_weights(scores, self.n_candidates)
        counts = self._with_words(sparse.csr_array(weights * self.n_candidates), words)
        return _shares(weights * (self.topics_.transform(counts) @ self.topic_keywords_))

    def _with_words(self, keywords: sparse.csr_array, words: Matrix) -> sparse.csr_array:
        if words is None:
            words = (keywords.shape[0], self.n_words_)
        words = sparse.csr_array(words, dtype=float)
        scales = self.word_weight * keywords.sum(axis=1) / np.maximum(words.sum(axis=1), 1)
        return sparse.hstack([keywords, sparse.diags_array(scales) @ words], format="csr")


def candidate_weights(scores: AnyFloats, count: int) -> AnyFloats:
    """Equation 5.12 on a log scale: each candidate's share of the lead over the best reject."""
    usable = np.isfinite(scores)
    ordered = np.sort(np.where(usable, scores, -np.inf), axis=1)[:, ::-1]
    last = np.minimum(usable.sum(axis=1, keepdims=True) - 1, count)
    floor = np.take_along_axis(ordered, last, axis=1)
    leads = np.subtract(scores, floor, out=np.full(scores.shape, -1.0), where=usable)
    tied = leads.max(axis=1, keepdims=True) == 0
    return _shares(np.where(tied, leads == 0, leads.clip(min=0)))


def _shares(rows: AnyFloats) -> AnyFloats:
    return np.asarray(rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-300))
