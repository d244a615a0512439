"""A run of the Gibbs sampler, from random topics to an estimate.

Small priors freeze words and documents in the topics that they happened to start in, and a plain
chain spends hundreds of sweeps getting out. So the first sweeps use larger priors, and where there
is text to spare, only some of the tokens. The last sweeps sample the model as it was specified.
"""

from typing import NamedTuple

import numpy as np

from pictopic.topics.base import Progress
from pictopic.topics.gibbs import Sampler
from pictopic.topics.priors import refit_asymmetric, refit_symmetric

WARM_UP = 0.75  # the default share of the sweeps
WARM_STRIDES = 8, 8, 4, 2, 1, 1  # for equal parts of the warm-up
# The priors over the course of the warm-up, as shares of the mean count that they are added to.
# Alpha goes first, because a large one favours topics of equal size.
WARM_ALPHA_SHARES = 0.4, 0.3, 0.15, 0, 0
WARM_BETA_SHARES = 0.4, 0.15
MAX_WARM_ALPHA, MAX_WARM_BETA = 0.5, 0.2  # enough to thaw; more would lose small topics
MIN_TOKENS_PER_DOCUMENT = 50
MIN_TOKENS_PER_TOPIC = 1000
SWEEPS_PER_PRIOR_UPDATE = 3


class Estimate(NamedTuple):
    topic_word: np.ndarray  # expected counts plus beta
    alpha: np.ndarray
    beta: float


class WarmSweep(NamedTuple):
    stride: int
    alpha: float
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
    sampler.scatter(warm_sweeps[0].stride if n_warm else 1)
    for done in range(n_sweeps):
        is_warm, is_averaged = done < n_warm, done >= n_sweeps - n_averaged
        stride, warm_alpha, warm_beta = warm_sweeps[done] if is_warm else (1, 0, 0)
        expected = topic_word if is_averaged else None
        sampler.sweep(np.maximum(alpha, warm_alpha), max(beta, warm_beta), stride, expected)
        if optimize_priors and not warm_alpha and done % SWEEPS_PER_PRIOR_UPDATE == 0:
            alpha = refit_asymmetric(sampler.doc_topic, alpha)
            beta = beta if is_warm else refit_symmetric(sampler.word_topic.T, beta)
        progress()
    topic_word /= n_averaged
    topic_word += beta
    return Estimate(topic_word, alpha, beta)


def _warm_sweeps(sampler: Sampler, n_warm: int) -> list[WarmSweep]:
    """Strides are powers of two, so each sweep visits all the tokens of the one before."""
    needed = max(
        MIN_TOKENS_PER_DOCUMENT * len(sampler.doc_topic), MIN_TOKENS_PER_TOPIC * sampler.n_topics
    )
    widest = max((s for s in WARM_STRIDES if sampler.n_tokens >= s * needed), default=1)
    strides = [min(WARM_STRIDES[i * len(WARM_STRIDES) // n_warm], widest) for i in range(n_warm)]

    def priors(shares: tuple[float, ...], n_counts: int, limit: float) -> np.ndarray:
        course = np.interp(np.linspace(0, len(shares) - 1, n_warm), range(len(shares)), shares)
        return np.minimum(course * sampler.n_tokens / strides / n_counts, limit)

    alphas = priors(WARM_ALPHA_SHARES, sampler.doc_topic.size, MAX_WARM_ALPHA)
    betas = priors(WARM_BETA_SHARES, sampler.word_topic.size, MAX_WARM_BETA)
    return list(map(WarmSweep, strides, alphas, betas))
