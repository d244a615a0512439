"""Latent Dirichlet allocation, fitted by collapsed Gibbs sampling."""

from typing import Any

import numpy as np
from scipy import sparse

from pictopic.topics.base import MixtureModel, Progress
from pictopic.topics.chain import WARM_UP, run_chain
from pictopic.topics.expectation import Documents
from pictopic.topics.gibbs import Sampler
from pictopic.topics.lanes import (
    LANES,
    at_least_zero,
    kernel,
    load,
    padded,
    padded_zeros,
    spread,
    store,
    total,
)
from pictopic.topics.threads import Team

FOLDING_STEPS = 50
FOLDING_TOLERANCE = 1e-3


class LDA(MixtureModel):
    """`components_` holds topics x words pseudo-counts, as in scikit-learn.

    `max_iter` is the number of sweeps, and `warm_up` the share of them that is spent on a smoother
    model which mixes faster. A prior of None means 1 / n_components. With `optimize_priors` the
    given priors are only a start, and each topic gets its own weight in `doc_topic_prior_`.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        doc_topic_prior: float | None = 0.1,
        topic_word_prior: float | None = 0.01,
        optimize_priors: bool = False,
        max_iter: int = 200,
        warm_up: float = WARM_UP,
        random_state: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_components = n_components
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.optimize_priors = optimize_priors
        self.max_iter = max_iter
        self.warm_up = warm_up
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, counts: sparse.csr_array, progress: Progress) -> None:
        n_topics = self.n_components
        alpha = np.full(n_topics, float(self.doc_topic_prior or 1 / n_topics))
        beta = float(self.topic_word_prior or 1 / n_topics)
        with Team(counts.indptr, self.n_jobs) as team:
            sampler = Sampler(counts, n_topics, team, self._generator())
            self.components_, self.doc_topic_prior_, self.topic_word_prior_ = run_chain(
                sampler, alpha, beta, self.max_iter, self.warm_up, self.optimize_priors, progress
            )
        self.prior_mixture_ = self.doc_topic_prior_ / self.doc_topic_prior_.sum()
        self.n_iter_ = self.max_iter

    def _infer(self, counts: sparse.csr_array, word_topic: np.ndarray) -> np.ndarray:
        documents, word_topic = Documents.of(counts), padded(word_topic)
        alpha = padded(self.doc_topic_prior_)
        doc_topic = padded_zeros(counts.shape[0], self.n_components)
        with Team(counts.indptr, self.n_jobs, FOLDING_STEPS) as team:

            def fold_in(member: int) -> None:
                share = team.shares[member]
                _fold_in(documents, share.start, doc_topic[share], word_topic, alpha)

            team.each(fold_in)
        return np.asarray(doc_topic[:, : self.n_components].clip(0) + self.doc_topic_prior_)


@kernel
def _fold_in(
    documents: Documents,
    first: int,
    doc_topic: np.ndarray,
    word_topic: np.ndarray,
    alpha: np.ndarray,
) -> None:
    """Fill `doc_topic` with the expected topic counts of the documents from `first` on.

    This is the Gibbs update with each token's conditional in place of a draw from it (CVB0).
    """
    width = len(alpha)
    weights = np.empty(width, np.float32)
    for row in range(len(doc_topic)):
        start, stop = documents.starts[first + row], documents.starts[first + row + 1]
        topic_counts = doc_topic[row]
        beliefs = np.zeros((stop - start, width), np.float32)
        for _ in range(FOLDING_STEPS):
            before, length = topic_counts.copy(), 0.0
            for entry in range(start, stop):
                word, belief = documents.words[entry] * width, (entry - start) * width
                count = documents.counts[entry]
                own, sums = spread(min(count, 1)), spread(0)
                for k in range(0, width, LANES):
                    others = at_least_zero(load(topic_counts, k) - own * load(beliefs, belief + k))
                    store(weights, k, (others + load(alpha, k)) * load(word_topic, word + k))
                    sums = sums + load(weights, k)
                scale = spread(1 / total(sums))
                for k in range(0, width, LANES):
                    updated = load(weights, k) * scale
                    change = updated - load(beliefs, belief + k)
                    store(topic_counts, k, load(topic_counts, k) + spread(count) * change)
                    store(beliefs, belief + k, updated)
                length += count
            moved = 0.0
            for k in range(width):
                moved += abs(topic_counts[k] - before[k])
            if moved <= FOLDING_TOLERANCE * length:
                break
