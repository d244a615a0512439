"""Expectation maximisation for the aspect model, and the start that it gives pLSA and CTM."""

import numpy as np
from scipy import sparse

from pictopic.topics.chain import run_chain
from pictopic.topics.expectation import FLOOR, Documents, expect, update_topics
from pictopic.topics.gibbs import Sampler
from pictopic.topics.lanes import kernel, padded, padded_zeros
from pictopic.topics.threads import Team

TOLERANCE = 1e-3
STARTING_SWEEPS = 80
STARTING_STEPS = 8
MAX_STARTING_MEAN_COUNT = 10
SPARSE_ALPHA, DENSE_ALPHA = 0.1, 2.0


class Aspects:
    """Topics, as words x topics, and the training documents' mixtures of them."""

    def __init__(
        self, topic_word: np.ndarray, doc_topic: np.ndarray, pseudo_count: float, team: Team
    ) -> None:
        n_topics, n_words = topic_word.shape
        self.padded_topics = padded(topic_word.T)
        self.topics = self.padded_topics[:, :n_topics]
        self.topics /= topic_word.sum(axis=1)
        self.mixtures = doc_topic / doc_topic.sum(axis=1, keepdims=True)
        self.word_sums = padded_zeros(team.size * n_words, n_topics).reshape(team.size, n_words, -1)
        self.log_likelihood = -np.inf
        self._pseudo_counts, self._team = padded(np.full(n_topics, pseudo_count)), team

    def step(self, documents: Documents) -> float:
        """One iteration. Return the log-likelihood that it started from."""

        def refit(member: int) -> float:
            share, sums = self._team.shares[member], self.word_sums[member]
            mixtures = self.mixtures[share]
            return refit_mixtures(
                documents, share.start, mixtures, self.padded_topics, sums, 0.0, 1
            )

        self.log_likelihood = sum(self._team.each(refit))
        self.maximise()
        return self.log_likelihood

    def maximise(self) -> None:
        update_topics(self.padded_topics, self.word_sums, self._pseudo_counts, self.topics.shape[1])


def starting_point(
    counts: sparse.csr_array,
    n_topics: int,
    pseudo_count: float,
    team: Team,
    generator: np.random.Generator,
    max_sweeps: int,
) -> Aspects:
    """The likelier of two short Gibbs chains, since EM from random topics ends in worse optima.

    A sparse prior misses topics that always come together, and a dense one misses small topics.
    """
    documents, mean = Documents.of(counts), counts.data.mean(dtype=float)
    if not 1 <= mean <= MAX_STARTING_MEAN_COUNT:  # weights on any scale will do
        counts = counts * (np.clip(mean, 1, MAX_STARTING_MEAN_COUNT) / mean)

    def attempt(alpha: float) -> Aspects:
        sampler = Sampler(counts, n_topics, team, generator)
        n_sweeps = min(max_sweeps, STARTING_SWEEPS)  # a short fit gets a short start
        estimate = run_chain(sampler, np.full(n_topics, alpha), 0.01, n_sweeps)
        aspects = Aspects(estimate.topic_word, sampler.doc_topic + alpha, pseudo_count, team)
        for _ in range(STARTING_STEPS):
            aspects.step(documents)
        return aspects

    attempts = map(attempt, [SPARSE_ALPHA, DENSE_ALPHA])
    return max(attempts, key=lambda aspects: aspects.log_likelihood)


@kernel
def refit_mixtures(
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
            if moved < TOLERANCE:
                break
    return log_likelihood
