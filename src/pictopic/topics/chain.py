"""A run of the Gibbs sampler, from random topics to an estimate.

A small word prior freezes each word in the topics that it happened to start in, and a plain chain
spends hundreds of sweeps getting out. So the first sweeps use a larger prior, and where there is
text to spare, only some of the tokens. The last sweeps sample the model as it was specified.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from pictopic.topics.base import Progress
from pictopic.topics.gibbs import Sampler
from pictopic.topics.lanes import padded
from pictopic.topics.priors import refit_asymmetric, refit_symmetric
from pictopic.topics.threads import Team

WARM_UP = 0.75  # the default share of the sweeps
WARM_STRIDES = 8, 8, 4, 2, 1, 1  # for equal parts of the warm-up
WARM_SMOOTHING = 0.4, 0.15  # the word prior's first and last mass, over an average topic's tokens
MAX_WARM_BETA = 1.0  # enough to free a rare word; more would only blur the topics
MIN_TOKENS_PER_DOCUMENT = 50
MIN_TOKENS_PER_TOPIC = 1000
SWEEPS_PER_PRIOR_UPDATE = 5
STARTING_SWEEPS = 50
MAX_STARTING_MEAN_COUNT = 10


class Estimate(NamedTuple):
    topic_word: np.ndarray  # expected counts plus beta
    doc_topic: np.ndarray  # the last sample's counts
    alpha: np.ndarray
    beta: float


def run_chain(
    sampler: Sampler,
    alpha: np.ndarray,
    beta: float,
    n_sweeps: int,
    warm_up: float = WARM_UP,
    optimize_priors: bool = False,
    progress: Progress = lambda: None,
) -> Estimate:
    """Topics are the tokens' conditionals, averaged over the last quarter of the true sweeps."""
    n_warm = int(n_sweeps * warm_up)
    n_averaged = max((n_sweeps - n_warm) // 4, 1)
    warm_sweeps = _warm_sweeps(sampler, n_warm)
    topic_word = np.zeros(sampler.word_topic.T.shape, np.float32)
    sampler.scatter(warm_sweeps[0][0] if n_warm else 1)
    for done in range(n_sweeps):
        is_warm, is_averaged = done < n_warm, done >= n_sweeps - n_averaged
        stride, warm_beta = warm_sweeps[done] if is_warm else (1, beta)
        sampler.sweep(alpha, max(beta, warm_beta), stride, topic_word if is_averaged else None)
        if optimize_priors and stride == 1 and (done + 1) % SWEEPS_PER_PRIOR_UPDATE == 0:
            alpha = refit_asymmetric(sampler.doc_topic, alpha)
            beta = beta if is_warm else refit_symmetric(sampler.word_topic.T, beta)
        progress()
    topic_word /= n_averaged
    topic_word += beta
    return Estimate(topic_word, sampler.doc_topic, alpha, beta)


def _warm_sweeps(sampler: Sampler, n_warm: int) -> list[tuple[int, float]]:
    """Each one's stride and word prior. A stride visits all the tokens of the one before."""
    needed = max(
        MIN_TOKENS_PER_DOCUMENT * len(sampler.doc_topic), MIN_TOKENS_PER_TOPIC * sampler.n_topics
    )
    widest = max((s for s in WARM_STRIDES if sampler.n_tokens >= s * needed), default=1)
    strides = [min(WARM_STRIDES[i * len(WARM_STRIDES) // n_warm], widest) for i in range(n_warm)]
    mean_count = sampler.n_tokens / sampler.word_topic.size
    return [
        (stride, min(share * mean_count / stride, MAX_WARM_BETA))
        for stride, share in zip(strides, np.linspace(*WARM_SMOOTHING, n_warm), strict=True)
    ]


def starting_point(
    counts: sparse.csr_array, n_topics: int, team: Team, generator: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Padded p(word | topic) as words x topics, and the documents' mixtures, for EM to refine.

    From random topics, EM takes longer and ends in worse optima. Weights on any scale will do.
    """
    mean = counts.data.mean(dtype=float)
    if not 1 <= mean <= MAX_STARTING_MEAN_COUNT:
        counts = counts * (np.clip(mean, 1, MAX_STARTING_MEAN_COUNT) / mean)
    sampler = Sampler(counts, n_topics, team, generator)
    topics, doc_topic, alpha, _ = run_chain(sampler, np.full(n_topics, 0.1), 0.01, STARTING_SWEEPS)
    topics /= topics.sum(axis=1, keepdims=True)
    weights = doc_topic + alpha
    return padded(topics.T), weights / weights.sum(axis=1, keepdims=True)
