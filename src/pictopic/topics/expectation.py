"""EM steps of pLSA and CTM. They never store a posterior over documents x words x topics."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from pictopic.topics.lanes import LANES, kernel, load, padded_zeros, spread, store, total

# Weights stay above this, as arithmetic on denormal floats is a hundred times slower.
FLOOR = 1e-12


class Documents(NamedTuple):
    """The rows of a count matrix, in fixed types so that each kernel is compiled once."""

    starts: np.ndarray
    words: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, counts: sparse.csr_array) -> "Documents":
        return cls(
            np.require(counts.indptr, np.int64, ["C", "W"]),
            np.require(counts.indices, np.int32, ["C", "W"]),
            np.require(counts.data, np.float32, ["C", "W"]),
        )


@kernel
def expect(
    documents: Documents,
    document: int,
    mixture: np.ndarray,
    word_topic: np.ndarray,
    topic_counts: np.ndarray,
    word_sums: np.ndarray,
) -> float:
    """Share one document's words among the topics, and return their log-likelihood.

    `topic_counts` gets each topic's expected number of words. `word_sums`, unless it has no rows,
    grows by the expected count of each word and topic divided by `word_topic`.
    """
    width = len(mixture)
    topic_counts[:] = 0
    log_likelihood = 0.0
    for entry in range(documents.starts[document], documents.starts[document + 1]):
        row = documents.words[entry] * width
        chances = spread(0)
        for k in range(0, width, LANES):
            chances = chances + load(mixture, k) * load(word_topic, row + k)
        chance = total(chances)
        share = spread(documents.counts[entry] / chance)
        for k in range(0, width, LANES):
            store(topic_counts, k, load(topic_counts, k) + share * load(word_topic, row + k))
        if len(word_sums):
            log_likelihood += documents.counts[entry] * np.log(chance)
            for k in range(0, width, LANES):
                store(word_sums, row + k, load(word_sums, row + k) + share * load(mixture, k))
    for k in range(0, width, LANES):
        store(topic_counts, k, load(topic_counts, k) * load(mixture, k))
    return log_likelihood


def no_sums() -> np.ndarray:
    return padded_zeros(0, 1)


@kernel
def update_topics(
    word_topic: np.ndarray, word_sums: np.ndarray, pseudo_counts: np.ndarray, n_topics: int
) -> None:
    """The M-step, in place. It reads and clears `word_sums`, which is threads x words x topics."""
    n_words, width = word_topic.shape
    totals = np.zeros(width)
    for word in range(n_words):
        for at in range(word * width, (word + 1) * width, LANES):
            sums = spread(0)
            for of_thread in range(at, word_sums.size, word_topic.size):
                sums = sums + load(word_sums, of_thread)
                store(word_sums, of_thread, spread(0))
            expected = load(word_topic, at) * sums
            store(word_topic, at, expected + load(pseudo_counts, at - word * width))
        for k in range(width):
            totals[k] += word_topic[word, k]
    scales = np.zeros(width, np.float32)
    for k in range(n_topics):
        scales[k] = 1 / totals[k]
    for word in range(n_words):
        for k in range(0, width, LANES):
            at = word * width + k
            store(word_topic, at, load(word_topic, at) * load(scales, k))


def smoothing(prior: float | None, n_topics: int, counts: sparse.csr_array) -> float:
    """The pseudo-count of the M-step, scaled down with weights that it would otherwise drown."""
    return (prior or 1 / n_topics) * float(np.clip(counts.data.mean(dtype=float), FLOOR, 1))


def has_settled(history: list[float], tol: float) -> bool:
    return len(history) > 1 and abs(history[-1] - history[-2]) < tol
