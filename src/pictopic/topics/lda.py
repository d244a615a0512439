"""Latent Dirichlet allocation, fitted by collapsed Gibbs sampling."""

from typing import Any

import numpy as np
from scipy import sparse

from pictopic.topics.base import CountsError, MixtureModel, Progress
from pictopic.topics.expectation import Documents
from pictopic.topics.gibbs import Sampler
from pictopic.topics.lanes import LANES, kernel, load, padded, spread, store, total
from pictopic.topics.priors import refit_asymmetric, refit_symmetric
from pictopic.topics.threads import Team

SWEEPS_PER_PRIOR_UPDATE = 10
FOLDING_STEPS = 50
FOLDING_TOLERANCE = 1e-3


class LDA(MixtureModel):
    """`components_` holds topics x words pseudo-counts, as in scikit-learn.

    `max_iter` is the number of sweeps. A prior of None means 1 / n_components. With
    `optimize_priors` the given priors are only a start, and each topic gets its own weight in
    `doc_topic_prior_`.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        doc_topic_prior: float | None = 0.1,
        topic_word_prior: float | None = 0.01,
        optimize_priors: bool = False,
        max_iter: int = 200,
        random_state: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_components = n_components
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.optimize_priors = optimize_priors
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, counts: sparse.csr_array, progress: Progress) -> None:
        n_topics = self.n_components
        alpha = np.full(n_topics, float(self.doc_topic_prior or 1 / n_topics))
        beta = float(self.topic_word_prior or 1 / n_topics)
        n_averaged = max(self.max_iter // 4, 1)
        summed = np.zeros((counts.shape[1], n_topics), np.float32)
        with Team(counts.indptr, self.n_jobs) as team:
            sampler = Sampler(counts, n_topics, team, self._generator())
            if not sampler.n_tokens:
                raise CountsError("LDA needs word counts, but these values all round to zero.")
            for sweep in range(1, self.max_iter + 1):
                sampler.sweep(alpha, beta)
                if self.optimize_priors and sweep % SWEEPS_PER_PRIOR_UPDATE == 0:
                    alpha = refit_asymmetric(sampler.doc_topic, alpha)
                    beta = refit_symmetric(sampler.word_topic.T, beta)
                if sweep > self.max_iter - n_averaged:
                    np.add(summed, sampler.word_topic, out=summed, dtype=np.float32)
                progress()
        del sampler
        self.components_ = np.ascontiguousarray(summed.T)
        self.components_ /= n_averaged
        self.components_ += beta
        self.doc_topic_prior_, self.topic_word_prior_ = alpha, beta
        self.prior_mixture_ = alpha / alpha.sum()
        self.n_iter_ = self.max_iter

    def _infer(self, counts: sparse.csr_array, word_topic: np.ndarray) -> np.ndarray:
        documents, word_topic = Documents.of(counts), padded(word_topic)
        alpha = self.doc_topic_prior_
        weights = padded(np.broadcast_to(alpha, (counts.shape[0], len(alpha))))
        with Team(counts.indptr, self.n_jobs) as team:

            def fold_in(member: int) -> None:
                share = team.shares[member]
                _fold_in(documents, share.start, weights[share], word_topic)

            team.each(fold_in)
        return np.maximum(weights[:, : len(alpha)], alpha)


@kernel
def _fold_in(documents: Documents, first: int, weights: np.ndarray, word_topic: np.ndarray) -> None:
    """Add expected topic counts to the priors in `weights`, for the documents from `first` on.

    This is the Gibbs update with each token's distribution in place of a draw from it (CVB0).
    """
    width = weights.shape[1]
    fresh = np.empty(width, np.float32)
    for row in range(len(weights)):
        start, stop = documents.starts[first + row], documents.starts[first + row + 1]
        weight = weights[row]
        beliefs = np.zeros((stop - start, width), np.float32)
        for _ in range(FOLDING_STEPS):
            before, length = weight.copy(), 0.0
            for entry in range(start, stop):
                word, belief = documents.words[entry] * width, (entry - start) * width
                count = documents.counts[entry]
                own, sums = spread(min(count, 1)), spread(0)
                for k in range(0, width, LANES):
                    others = load(weight, k) - own * load(beliefs, belief + k)
                    chances = others * load(word_topic, word + k)
                    store(fresh, k, chances)
                    sums = sums + chances
                scale = spread(1 / total(sums))
                for k in range(0, width, LANES):
                    updated = load(fresh, k) * scale
                    change = updated - load(beliefs, belief + k)
                    store(weight, k, load(weight, k) + spread(count) * change)
                    store(beliefs, belief + k, updated)
                length += count
            moved = 0.0
            for k in range(width):
                moved += abs(weight[k] - before[k])
            if moved <= FOLDING_TOLERANCE * length:
                break
