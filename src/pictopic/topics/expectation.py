"""The E-step of pLSA and CTM, which never stores a posterior over documents x words x topics."""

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


def update_topics(topics: np.ndarray, word_sums: list[np.ndarray], pseudo_count: float) -> None:
    """The M-step, in place on words x topics, from each thread's sums. It clears the sums."""
    first, *others = (sums[:, : topics.shape[1]] for sums in word_sums)
    for other in others:
        first += other
    topics *= first
    topics += pseudo_count
    topics /= topics.sum(axis=0, dtype=np.float64).astype(np.float32)
    for sums in word_sums:
        sums.fill(0)


def smoothing(prior: float | None, n_topics: int, counts: sparse.csr_array) -> float:
    """The pseudo-count of the M-step, scaled down with weights that it would otherwise drown."""
    return (prior or 1 / n_topics) * float(np.clip(counts.data.mean(dtype=float), FLOOR, 1))


def has_settled(history: list[float], tol: float) -> bool:
    return len(history) > 1 and abs(history[-1] - history[-2]) < tol
