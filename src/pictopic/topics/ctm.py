"""The correlated topic model, fitted by variational expectation maximisation."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from pictopic.topics.aspects import SPARSE_ALPHA, starting_point
from pictopic.topics.base import MixtureModel, Progress
from pictopic.topics.expectation import Documents, has_settled, no_sums, smoothing
from pictopic.topics.lanes import padded
from pictopic.topics.logistic_normal import ascend
from pictopic.topics.threads import Team

STARTING_SWEEPS_PER_ITERATION = 4
FOLDING_STEPS = 100


class CTM(MixtureModel):
    """Topics whose log weights in a document are jointly normal, so they can go together.

    The rows of `components_` are p(word | topic). `mean_`, `covariance_` and `correlation_`
    describe the normal distribution.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        topic_word_prior: float | None = 0.01,
        max_iter: int = 20,
        tol: float = 1e-4,
        random_state: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_components = n_components
        self.topic_word_prior = topic_word_prior
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, counts: sparse.csr_array, progress: Progress) -> None:
        if not (has_words := np.diff(counts.indptr) > 0).all():
            counts = counts[has_words]
        n_topics, documents, lengths = self.n_components, Documents.of(counts), counts.sum(axis=1)
        pseudo_count = smoothing(self.topic_word_prior, n_topics, counts)
        history: list[float] = []
        # BLAS threads spin after each call, on the cores that the team needs.
        with Team(counts.indptr, self.n_jobs) as team, threadpool_limits(1):
            start = starting_point(
                counts,
                n_topics,
                pseudo_count,
                team,
                self._generator(),
                STARTING_SWEEPS_PER_ITERATION * self.max_iter,
            )
            word_topic, word_sums = start.padded_topics, list(start.word_sums)
            means = np.log(start.mixtures * lengths[:, None] + SPARSE_ALPHA)
            means -= means.mean(axis=1, keepdims=True)
            variances = np.ones_like(means)
            self._fit_normal(means, variances)
            while len(history) < self.max_iter and not has_settled(history, self.tol):
                bound = self._ascend(team, documents, means, variances, word_topic, word_sums, 1)
                history.append(bound / lengths.sum())
                start.maximise()
                self._fit_normal(means, variances)
                progress()
        self.components_ = np.ascontiguousarray(start.topics.T)
        self.prior_mixture_ = _mixtures(means, variances).mean(axis=0)
        deviations = np.sqrt(self.covariance_.diagonal())
        self.correlation_ = self.covariance_ / np.outer(deviations, deviations)
        self.n_iter_ = len(history)

    def _fit_normal(self, means: np.ndarray, variances: np.ndarray) -> None:
        self.mean_ = means.mean(axis=0)
        centred = means - self.mean_
        self.covariance_ = centred.T @ centred / len(means) + np.diag(variances.mean(axis=0))
        self.precision_ = np.linalg.inv(self.covariance_)

    def _infer(self, counts: sparse.csr_array, word_topic: np.ndarray) -> np.ndarray:
        means = np.tile(self.mean_, (counts.shape[0], 1))
        variances = np.tile(1 / self.precision_.diagonal(), (counts.shape[0], 1))
        documents, word_topic = Documents.of(counts), padded(word_topic)
        with Team(counts.indptr, self.n_jobs, FOLDING_STEPS) as team:
            unused = [no_sums()] * team.size
            self._ascend(team, documents, means, variances, word_topic, unused, FOLDING_STEPS)
        return _mixtures(means, variances)

    def _ascend(
        self,
        team: Team,
        documents: Documents,
        means: np.ndarray,
        variances: np.ndarray,
        word_topic: np.ndarray,
        word_sums: list[np.ndarray],
        max_steps: int,
    ) -> float:
        """The E-step, in place. Return the bound on the corpus's log-likelihood."""

        def run(member: int) -> float:
            share = team.shares[member]
            return ascend(
                documents,
                share.start,
                means[share],
                variances[share],
                self.mean_,
                self.precision_,
                word_topic,
                word_sums[member],
                max_steps,
            )

        log_determinant = np.linalg.slogdet(self.precision_).logabsdet
        return float(sum(team.each(run)) + len(means) * (log_determinant + len(self.mean_)) / 2)


def _mixtures(means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    return np.asarray(softmax(means + variances / 2, axis=1))
