"""What the models share: checks on their input, and the measures that they report."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, validate_data

from pictopic.errors import PictopicError
from pictopic.evaluate import topics as measures

Matrix = Any  # whatever scikit-learn reads as a matrix, dense or sparse
Progress = Callable[[], object]

MAX_TOPICS = 10_000
MAX_COUNT = 10**9
POSITIVE = Interval(Real, 1e-10, 1e10, closed="both")  # products of these stay inside float32


class CountsError(PictopicError, ValueError):
    """The counts or the settings cannot be used. A ValueError, as scikit-learn expects."""


class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    components_: np.ndarray
    n_components: int
    random_state: Any

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "n_components": [Interval(Integral, 1, MAX_TOPICS, closed="both")],
        "max_iter": [Interval(Integral, 1, None, closed="left")],
        "tol": [Interval(Real, 0, None, closed="left")],
        "doc_topic_prior": [POSITIVE, None],
        "topic_word_prior": [POSITIVE, None],
        "warm_up": [Interval(Real, 0, 1, closed="left")],
        "optimize_priors": ["boolean"],
        "n_jobs": [
            Interval(Integral, None, -1, closed="right"),
            Interval(Integral, 1, None, closed="left"),
            None,
        ],
        "random_state": ["random_state"],
    }

    def coherence(self, X: Matrix, n_words: int = 10) -> float:
        """The mean over topics of their top words' NPMI in the documents `X`, from -1 to 1."""
        counts = self._counts(X)
        return float(measures.coherence(self.components_, counts, n_words).mean())

    def _counts(self, X: Matrix, *, fitting: bool = False) -> sparse.csr_array:
        """`X` as rows with sorted, distinct columns. It shares memory with `X` where it can."""
        if not fitting:
            check_is_fitted(self)
        try:
            if fitting:
                self._validate_params()
            checked = validate_data(
                self,
                X,
                reset=fitting,
                accept_sparse="csr",
                dtype=[np.float64, np.float32, np.int64, np.int32],
                ensure_non_negative=self.__sklearn_tags__().input_tags.positive_only,
            )
        except ValueError as error:
            raise CountsError(str(error)) from error
        counts = sparse.csr_array(checked)
        if not (counts.has_canonical_format and counts.data.all()):
            counts = counts.copy()
            counts.sum_duplicates()
            counts.eliminate_zeros()
        if fitting and not counts.nnz:
            raise CountsError("There is nothing to learn topics from: every count is zero.")
        return counts

    def _generator(self) -> np.random.Generator:
        return np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class MixtureModel(TopicModel, ABC):
    """A model in which each document is a mixture of distributions over words."""

    prior_mixture_: np.ndarray
    known_words_: np.ndarray

    @abstractmethod
    def _fit(self, counts: sparse.csr_array, progress: Progress) -> None:
        """Set `components_`, `prior_mixture_`, `n_iter_` and the model's own attributes."""

    @abstractmethod
    def _infer(self, counts: sparse.csr_array, word_topic: np.ndarray) -> np.ndarray:
        """Each document's topic weights, given p(word | topic) as words x topics."""

    def fit(self, X: Matrix, y: None = None, progress: Progress | None = None) -> Self:
        """Learn topics from documents x words counts, calling `progress()` each iteration."""
        counts = self._counts(X, fitting=True)
        self._fit(counts, progress or (lambda: None))
        self.known_words_ = _words_in(counts)
        return self

    def transform(self, X: Matrix) -> np.ndarray:
        """Each document's topic mixture, which does not depend on the other rows of `X`."""
        return self._mixtures(self._counts(X))

    def _mixtures(self, counts: sparse.csr_array) -> np.ndarray:
        words = np.flatnonzero(_words_in(counts) & self.known_words_)
        counts = counts[:, words]
        weights = self._infer(counts, self.word_probabilities(words).T).astype(np.float64)
        weights[np.diff(counts.indptr) == 0] = self.prior_mixture_
        weights /= weights.sum(axis=1, keepdims=True)
        return weights

    def _counts(self, X: Matrix, *, fitting: bool = False) -> sparse.csr_array:
        counts = super()._counts(X, fitting=fitting)
        if (largest := counts.data.max(initial=0)) > MAX_COUNT:
            raise CountsError(f"A count of {largest:g} is over the limit of {MAX_COUNT:,}.")
        return counts

    def word_probabilities(self, words: np.ndarray | slice = slice(None)) -> np.ndarray:
        """p(word | topic) as topics x words, for all words or the given columns."""
        return np.asarray(self.components_[:, words] / self.components_.sum(axis=1, keepdims=True))

    def perplexity(self, X: Matrix) -> float:
        """How well half of each document's words predict the other half. Lower is better."""
        counts = self._counts(X)
        if not counts.nnz:
            raise CountsError("Perplexity needs at least one word, but every count is zero.")
        return measures.completion_perplexity(self.components_, self._mixtures, counts)

    def score(self, X: Matrix, y: None = None) -> float:
        """The log-likelihood per held-out word, for model selection. Higher is better."""
        return -float(np.log(self.perplexity(X)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags


def _words_in(counts: sparse.csr_array) -> np.ndarray:
    present = np.zeros(counts.shape[1], bool)
    present[counts.indices] = True
    return present
