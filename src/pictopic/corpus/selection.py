"""Chooses the number of topics, by fit to held-out documents and by coherence."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pictopic.errors import PictopicError
from pictopic.evaluate.topics import completion_perplexity

USUAL_CANDIDATES = (2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 75, 100, 150, 200)

_GOOD_FIT = 0.8  # of the best trial's gain
_PATIENCE = 3  # trials in a row that fit no better


class Trial(NamedTuple):
    """`gain` is the log-likelihood a held-out word, less that under a single topic."""

    n_topics: int
    perplexity: float
    gain: float
    coherence: float


def try_numbers(
    counts: sparse.csr_matrix, candidates: Iterable[int] | None, fit: Callable[[Any, int], Any]
) -> list[Trial]:
    """Fits each number of topics to four documents in five, and scores it on the fifth.

    The usual candidates end where more topics have stopped fitting better.
    """
    shuffled = np.random.default_rng(0).permutation(counts.shape[0])
    fifth = len(shuffled) // 5
    held_out, training = (counts[rows] for rows in np.split(shuffled, [fifth]))
    totals = np.asarray(training.sum(axis=0), float)
    held_out = sparse.csr_array(held_out.multiply(totals > 0))  # no model knows the other words
    held_out.eliminate_zeros()
    if not held_out.nnz:
        raise PictopicError("the corpus is too small to hold documents out; give -k a number")
    one_topic = completion_perplexity(totals, lambda seen: np.ones((seen.shape[0], 1)), held_out)
    usual = [n for n in USUAL_CANDIDATES if n <= max(2, min(training.shape))]
    trials: list[Trial] = []
    for n_topics in sorted(set(candidates or usual)):
        estimator = fit(training, n_topics)
        perplexity = estimator.perplexity(held_out)
        gain = math.log(one_topic / perplexity)
        trials.append(Trial(n_topics, perplexity, gain, estimator.coherence(counts)))
        if not candidates and max(trials, key=lambda t: t.gain) not in trials[-_PATIENCE:]:
            break
    return trials


def best_trial(trials: Sequence[Trial]) -> Trial:
    """The most coherent of those with most of the best gain. Fit alone asks for too many."""
    best = max(trial.gain for trial in trials)
    good = (trial for trial in trials if best - trial.gain <= (1 - _GOOD_FIT) * abs(best))
    return max(good, key=lambda trial: trial.coherence)
