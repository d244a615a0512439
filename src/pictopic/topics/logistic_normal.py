"""CTM's variational posterior: independent normals over one document's log topic weights.

With the word assignments and the Taylor parameter at their optima, the bound on a document of N
words is, up to a constant,

    sum_w n_w log sum_k exp(mean_k) p(w | k)  -  N log sum_k exp(mean_k + variance_k / 2)
    - (mean - mu)' P (mean - mu) / 2  -  sum_k (P_kk variance_k - log variance_k) / 2

where mu and P are the mean and precision of the prior.
"""

import numpy as np

from pictopic.topics.expectation import FLOOR, Documents, expect
from pictopic.topics.lanes import kernel

TOLERANCE = 1e-3


@kernel
def mean_gradient(topic_count: float, predicted: float, pull: float) -> float:
    """`predicted` is N softmax(mean + variance / 2), and `pull` is P (mean - mu), at one topic."""
    return topic_count - predicted - pull


@kernel
def variance_gradient(variance: float, predicted: float, precision: float) -> float:
    return (1 / variance - predicted - precision) / 2


@kernel
def _damped(newton_step: float) -> float:
    """Newton's method overshoots when it climbs an exponential; the logarithm of its step can't."""
    return np.log1p(newton_step) if newton_step > 0 else newton_step


@kernel
def _softmax(logits: np.ndarray, weights: np.ndarray) -> float:
    """Fill `weights`, and return the logarithm of their normaliser."""
    peak, mass = logits[0], 0.0
    for k in range(len(logits)):
        peak = max(peak, logits[k])
    for k in range(len(logits)):
        weights[k] = max(np.exp(logits[k] - peak), FLOOR)
        mass += weights[k]
    for k in range(len(logits)):
        weights[k] /= mass
    return float(peak + np.log(mass))


@kernel
def ascend(
    documents: Documents,
    first: int,
    means: np.ndarray,
    variances: np.ndarray,
    mu: np.ndarray,
    precision: np.ndarray,
    word_topic: np.ndarray,
    word_sums: np.ndarray,
    max_steps: int,
) -> float:
    """Raise the bounds of the documents from `first` on, one coordinate at a time.

    When gathering `word_sums`, take one step; the result is then the sum of the bounds before it.
    """
    n_topics = len(mu)
    mixture = np.zeros(word_topic.shape[1], np.float32)
    topic_counts = np.zeros(word_topic.shape[1], np.float32)
    logits, predicted, pull = np.empty(n_topics), np.empty(n_topics), np.empty(n_topics)
    shift_pull = np.zeros(n_topics)
    for k in range(n_topics):
        for j in range(n_topics):
            shift_pull[k] += precision[k, j]
    bound = 0.0
    for row in range(len(means)):
        mean, variance = means[row], variances[row]
        pull[:] = 0
        for k in range(n_topics):
            offset = mean[k] - mu[k]
            for j in range(n_topics):
                pull[j] += offset * precision[k, j]

        for step in range(max_steps):
            # Adding a constant to all means changes only the prior's term, whose optimum is known.
            # Single coordinates would take thousands of steps to get there.
            shift = -pull.sum() / shift_pull.sum()
            for k in range(n_topics):
                mean[k] += shift
                pull[k] += shift * shift_pull[k]
                logits[k] = mean[k] + variance[k] / 2
            log_mass = _softmax(mean, mixture)
            slack = _softmax(logits, predicted) - log_mass
            words = expect(documents, first + row, mixture, word_topic, topic_counts, word_sums)
            length = topic_counts.sum()
            if step == 0:
                bound += words - length * slack
                for k in range(n_topics):
                    spread = precision[k, k] * variance[k] - np.log(variance[k])
                    bound -= ((mean[k] - mu[k]) * pull[k] + spread) / 2

            moved = 0.0
            for k in range(n_topics):
                own, expected = precision[k, k], length * predicted[k]
                change = _damped(
                    mean_gradient(topic_counts[k], expected, pull[k]) / (own + expected)
                )
                mean[k] += change
                for j in range(n_topics):
                    pull[j] += change * precision[k, j]
                moved += abs(change) * predicted[k]

                expected *= np.exp(change)
                curvature = (own + expected * (1 + variance[k] / 2)) / 2  # in log variance
                variance[k] *= np.exp(
                    _damped(variance_gradient(variance[k], expected, own) / curvature)
                )
            if moved < TOLERANCE:
                break
    return bound
