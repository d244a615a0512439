"""Probabilistic latent semantic analysis, fitted by expectation maximisation."""

from typing import Any

import numpy as np
from scipy import sparse

from pictopic.topics.base import MixtureModel, Progress
from pictopic.topics.chain import starting_point
from pictopic.topics.expectation import (
    FLOOR,
    Documents,
    expect,
    has_settled,
    no_sums,
    smoothing,
    update_topics,
)
from pictopic.topics.lanes import kernel, padded, padded_zeros
from pictopic.topics.threads import Team

FOLDING_STEPS = 100
FOLDING_TOLERANCE = 1e-3


class PLSA(MixtureModel):
    """Hofmann's aspect model. The rows of `components_` are p(word | topic).

    `topic_word_prior` is added to every expected count, so that no word is impossible.
    `doc_topic_prior` does the same for the topics of a document in `transform`; fitting ignores it.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        doc_topic_prior: float | None = 0.1,
        topic_word_prior: float | None = 0.01,
        max_iter: int = 100,
        tol: float = 1e-4,
        random_state: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_components = n_components
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, counts: sparse.csr_array, progress: Progress) -> None:
        n_topics, documents = self.n_components, Documents.of(counts)
        lengths = counts.sum(axis=1)
        pseudo_count = smoothing(self.topic_word_prior, n_topics, counts)
        history: list[float] = []
        with Team(counts.indptr, self.n_jobs) as team:
            word_topic, mixtures = starting_point(counts, n_topics, team, self._generator())
            topics = word_topic[:, :n_topics]
            word_sums = [padded_zeros(*topics.shape) for _ in team.shares]

            def step(member: int) -> float:
                share = team.shares[member]
                return _refit(
                    documents, share.start, mixtures[share], word_topic, word_sums[member], 0.0, 1
                )

            while len(history) < self.max_iter and not has_settled(history, self.tol):
                history.append(sum(team.each(step)) / lengths.sum())
                update_topics(topics, word_sums, pseudo_count)
                progress()
        self.components_ = np.ascontiguousarray(topics.T)
        self.prior_mixture_ = lengths / lengths.sum(dtype=float) @ mixtures
        self.doc_topic_prior_ = smoothing(self.doc_topic_prior, n_topics, counts)
        self.n_iter_ = len(history)

    def _infer(self, counts: sparse.csr_array, word_topic: np.ndarray) -> np.ndarray:
        documents, word_topic = Documents.of(counts), padded(word_topic)
        mixtures = np.ones((counts.shape[0], self.n_components))
        with Team(counts.indptr, self.n_jobs, FOLDING_STEPS) as team:

            def fold_in(member: int) -> None:
                share = team.shares[member]
                _refit(
                    documents,
                    share.start,
                    mixtures[share],
                    word_topic,
                    no_sums(),
                    self.doc_topic_prior_,
                    FOLDING_STEPS,
                )

            team.each(fold_in)
        return mixtures


@kernel
def _refit(
    documents: Documents,
    first: int,
    mixtures: np.ndarray,
    word_topic: np.ndarray,
    word_sums: np.ndarray,
    prior: float,
    max_steps: int,
) -> float:
    """Update the mixtures of the documents from `first` on. Return their log-likelihood."""
    n_topics = mixtures.shape[1]
    mixture = np.zeros(word_topic.shape[1], np.float32)
    topic_counts = np.zeros(word_topic.shape[1], np.float32)
    log_likelihood = 0.0
    for row in range(len(mixtures)):
        for k in range(n_topics):
            mixture[k] = mixtures[row, k]
        for _ in range(max_steps):
            log_likelihood += expect(
                documents, first + row, mixture, word_topic, topic_counts, word_sums
            )
            length, moved = topic_counts.sum(), 0.0
            if length == 0:
                break
            for k in range(n_topics):
                weight = max((topic_counts[k] + prior) / (length + n_topics * prior), FLOOR)
                moved += abs(weight - mixture[k])
                mixture[k] = mixtures[row, k] = weight
            if moved < FOLDING_TOLERANCE:
                break
    return log_likelihood
