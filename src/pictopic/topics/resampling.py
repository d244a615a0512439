"""The inner loop of the collapsed Gibbs sampler.

Tokens are visited word by word. The word's factor in the conditional then changes in two places per
token, and the rest is one multiply-add per sixteen topics.

A draw takes long to finish but leaves most of the processor idle, so two overlap: a token is drawn
while the one before it is still out of the counts. Putting that one back can only raise the weight
of its own topic, and a second uniform number gives the topic its extra chance. The draw is exact.
"""

from typing import Any, NamedTuple

import numpy as np

from pictopic.topics.lanes import (
    LANES,
    count_below,
    kernel,
    load,
    put,
    spread,
    store,
    sums_before,
    total,
)

UNASSIGNED = np.iinfo(np.uint16).max
_index: Any = np.intp  # Numba's int() would keep a uint16 as it is


class Tile(NamedTuple):
    """The tokens of some documents in order of word, at four bytes each."""

    words: np.ndarray
    starts: np.ndarray  # of each word's tokens
    documents: np.ndarray  # per token, its row in doc_topic
    topics: np.ndarray  # per token
    doc_topic: np.ndarray


class Sweep(NamedTuple):
    """What all threads share. Unless `expected` is empty, each conditional is added to it."""

    n_topics: int
    stride: int
    alpha: np.ndarray
    beta: np.ndarray  # the same for every topic, but zero in the padding
    word_topic: np.ndarray
    expected: np.ndarray  # topics x words


@kernel
def _uniform(state: np.uint64) -> tuple[np.uint64, np.float32]:
    """The next state of Knuth's 64-bit congruential generator, and its top 24 bits in [0, 1)."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, np.float32(np.int32(state >> np.uint64(40))) * np.float32(2.0**-24)


@kernel
def _topics_by_rank(n_topics: int, width: int) -> np.ndarray:
    """The running sums go down each lane in turn. Rounding may land on padding or past the end."""
    topics = np.empty(width + 1, np.uint16)
    for rank in range(width + 1):
        lane, block = divmod(rank, width // LANES)
        topics[rank] = min(block * LANES + lane, n_topics - 1)
    return topics


@kernel
def resample(
    sweep: Sweep,
    tile: Tile,
    first: int,
    last: int,
    totals: np.ndarray,
    scratch: np.ndarray,
    seed: int,
) -> None:
    """Draw new topics for the tokens of `tile.words[first:last]`.

    Indices are unsigned where it matters, which spares Numba's test for negative ones.
    """
    n_topics, stride, alpha, betas, word_topic, expected = sweep
    words, starts, documents, topics, doc_topic = tile
    word_factors, running, conditionals = scratch[0], scratch[1], scratch[2]
    width, beta = len(totals), betas[0]
    all_beta = np.float32(beta * len(word_topic))
    topic_at = _topics_by_rank(n_topics, width)
    state = np.uint64(seed)

    def recount(word: np.uint64, document: int, topic: int, change: int) -> None:
        k = np.uint64(topic)
        put(doc_topic, document * width + topic, doc_topic[np.uint64(document), k] + change)
        in_word, in_all = word_topic[word, k] + change, totals[k] + change
        word_topic[word, k], totals[k] = in_word, in_all
        put(word_factors, topic, (np.float32(in_word) + beta) / (np.float32(in_all) + all_beta))

    def weight(document: int, topic: int) -> np.float32:
        k = np.uint64(topic)
        return np.float32(
            word_factors[k] * (np.float32(doc_topic[np.uint64(document), k]) + alpha[k])
        )

    for index in range(first, last):
        word, start = np.uint64(words[index]), -(-starts[index] // stride) * stride
        if start >= starts[index + 1]:
            continue
        for k in range(0, width, LANES):
            smoothed = load(word_topic, words[index] * width + k) + load(betas, k)
            store(word_factors, k, smoothed / (load(totals, k) + spread(all_beta)))

        waiting_document = waiting_topic = -1
        for position in range(start, starts[index + 1], stride):
            token = np.uint64(position)
            document = _index(documents[token])
            if topics[token] != UNASSIGNED:
                recount(word, document, _index(topics[token]), -1)

            sums = spread(0)
            for k in range(0, width, LANES):
                in_document = load(doc_topic, document * width + k) + load(alpha, k)
                sums = sums + in_document * load(word_factors, k)
                store(running, k, sums)
            mass = total(sums)
            state, uniform = _uniform(state)
            limits, rank = spread(uniform * mass) - sums_before(sums), 0
            for k in range(0, width, LANES):
                rank += count_below(load(running, k), limits)
            topic = _index(topic_at[np.uint64(rank)])

            if waiting_topic >= 0:
                before = weight(document, waiting_topic)
                recount(word, waiting_document, waiting_topic, 1)
                extra = max(weight(document, waiting_topic) - before, np.float32(0))
                mass += extra
                state, uniform = _uniform(state)
                if uniform * mass < extra:
                    topic = waiting_topic
                if len(expected):
                    conditionals[waiting_topic] += extra / mass
            if len(expected):
                scale, sums = spread(1 / mass), spread(0)
                for k in range(0, width, LANES):
                    store(
                        conditionals, k, load(conditionals, k) + (load(running, k) - sums) * scale
                    )
                    sums = load(running, k)
            topics[token] = topic
            waiting_document, waiting_topic = document, topic

        recount(word, waiting_document, waiting_topic, 1)
        for k in range(len(expected)):
            expected[k, word] += conditionals[k]
            conditionals[k] = 0
