"""Measures of a topic model. `topics` is always topics x words, on any scale."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

_FLOATS_AT_ONCE = 1 << 20


def perplexity(topics: np.ndarray, mixtures: np.ndarray, counts: sparse.csr_array) -> float:
    """The inverse geometric mean of the words' probabilities, given each document's mixture."""
    entries = sparse.coo_array(counts)
    word_topic = np.ascontiguousarray(topics.T) / topics.sum(axis=1)
    step = max(_FLOATS_AT_ONCE // len(topics), 1)
    log_likelihood = 0.0
    for start in range(0, entries.nnz, step):
        part = slice(start, start + step)
        chances = np.einsum("nk,nk->n", mixtures[entries.row[part]], word_topic[entries.col[part]])
        log_likelihood += entries.data[part] @ np.log(chances)
    return float(np.exp(-log_likelihood / entries.data.sum()))


def halves(counts: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Deal each document's tokens in random order to a seen and a held-out half.

    The split is the same on every call. An odd token and fractions of a count are held out.
    """
    generator = np.random.default_rng(0)
    seen = sparse.csr_array(counts, dtype=np.int64, copy=True)
    for row in np.split(seen.data, seen.indptr[1:-1]):
        row[:] = generator.multivariate_hypergeometric(row, row.sum() // 2)
    seen.eliminate_zeros()
    return seen, sparse.csr_array(counts) - seen


def completion_perplexity(
    topics: np.ndarray, infer: Callable[[sparse.csr_array], np.ndarray], counts: sparse.csr_array
) -> float:
    """The perplexity of half of each document, under the mixture inferred from the other half."""
    seen, held_out = halves(counts)
    return perplexity(topics, infer(seen), held_out)


def coherence(topics: np.ndarray, counts: sparse.csr_array, n_words: int = 10) -> np.ndarray:
    """For each topic, the mean normalised pointwise mutual information of its top words.

    A pair scores -1 if no document holds both, 0 if they are independent, 1 if never apart.
    """
    occurs = sparse.csc_array(counts != 0, dtype=np.float64)
    return np.array([_mean_npmi(occurs[:, np.argsort(-topic)[:n_words]]) for topic in topics])


def _mean_npmi(occurs: sparse.csc_array) -> float:
    together = (occurs.T @ occurs).toarray() / occurs.shape[0]
    first, second = np.triu_indices(len(together), 1)
    joint, alone = together[first, second], together.diagonal()
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.log(joint / (alone[first] * alone[second])) / -np.log(joint)
    npmi[joint == 0] = -1
    npmi[joint == 1] = 1
    return float(npmi.mean()) if len(npmi) else 0.0
