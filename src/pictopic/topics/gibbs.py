"""The collapsed Gibbs sampler for LDA.

Documents are cut into tiles whose topic counts fit the processor's cache, and a tile's tokens are
visited word by word. The word's part of the conditional then changes in two places per token, and
the rest is one multiply-add per sixteen topics.

Threads own documents and take turns on ranges of words, so no two ever touch the same count. Only
the topic totals are stale within a turn. With one thread the sampler is exact.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from pictopic.topics.base import CountsError
from pictopic.topics.lanes import (
    LANES,
    count_below,
    kernel,
    load,
    padded,
    padded_width,
    padded_zeros,
    spread,
    store,
    sums_before,
    total,
)
from pictopic.topics.threads import Team, chunks, even_slices

MAX_TOKENS = 2**31 - 1
TILE_BYTES = 1 << 19
UNASSIGNED = np.iinfo(np.uint16).max


class Tile(NamedTuple):
    """The tokens of some documents in order of word, at four bytes each."""

    words: np.ndarray
    starts: np.ndarray  # of each word's tokens
    documents: np.ndarray  # per token, its row in doc_topic
    topics: np.ndarray  # per token
    doc_topic: np.ndarray


class Sampler:
    """The state of one Markov chain. Tokens get their first topic when first visited."""

    def __init__(
        self, counts: sparse.csr_array, n_topics: int, team: Team, generator: np.random.Generator
    ) -> None:
        lengths = counts @ np.ones(
            counts.shape[1], counts.dtype if counts.dtype.kind == "f" else float
        )
        if lengths.sum() + counts.nnz > MAX_TOKENS:
            raise CountsError(
                f"The counts add up to {lengths.sum():,.0f} words, and the limit is two billion."
            )
        self.n_topics, self.team, self.generator = n_topics, team, generator
        longest = (lengths + np.diff(counts.indptr)).max()
        doc_topic = padded_zeros(len(lengths), n_topics, np.uint16 if longest < 2**16 else np.int32)
        self._word_topic = padded_zeros(counts.shape[1], n_topics, np.int32)
        self._totals = np.zeros(padded_width(n_topics), np.int32)
        self.doc_topic = doc_topic[:, :n_topics]
        self.word_topic = self._word_topic[:, :n_topics]
        per_tile = max(TILE_BYTES // doc_topic[0].nbytes, 256)
        self.tiles = [
            [_tile(counts[rows], doc_topic[rows], generator) for rows in chunks(share, per_tile)]
            for share in team.shares
        ]
        frequencies = np.zeros(counts.shape[1], np.int64)
        for tiles in self.tiles:
            for tile in tiles:
                frequencies[tile.words] += np.diff(tile.starts)
        self.n_tokens = int(frequencies.sum())
        self._word_ranges = even_slices(frequencies, team.size)

    def sweep(self, alpha: np.ndarray, beta: float, stride: int = 1) -> None:
        """Draw a new topic for every token, or for every `stride`th one."""
        priors = padded(np.stack([alpha, np.full(self.n_topics, beta)]))
        for turn in range(self.team.size):
            self._take_turn(turn, priors, stride)

    def _take_turn(self, turn: int, priors: np.ndarray, stride: int) -> None:
        seeds = self.generator.integers(2**64, size=self.team.size, dtype=np.uint64)

        def visit(member: int) -> np.ndarray:
            words = self._word_ranges[(member + turn) % self.team.size]
            totals, state = self._totals.copy(), seeds[member : member + 1]
            for tile in self.tiles[member]:
                first, last = tile.words.searchsorted([words.start, words.stop])
                _resample(
                    tile,
                    first,
                    last,
                    stride,
                    self._word_topic,
                    totals,
                    priors,
                    self.n_topics,
                    state,
                )
            return np.asarray(totals - self._totals)

        self._totals += sum(self.team.each(visit))


def _tile(counts: sparse.csr_array, doc_topic: np.ndarray, generator: np.random.Generator) -> Tile:
    by_word = counts.tocsc()
    repeats = by_word.data.astype(np.int32)
    if (repeats != by_word.data).any():  # round at random, which keeps the expected count
        repeats += generator.random(len(repeats)) < by_word.data - repeats
    words = np.flatnonzero(np.diff(by_word.indptr))
    starts = np.zeros(len(words) + 1, np.int64)
    np.cumsum(np.add.reduceat(repeats, by_word.indptr[words], dtype=np.int32), out=starts[1:])
    documents = np.repeat(by_word.indices.astype(np.uint16), repeats)
    return Tile(words, starts, documents, np.full_like(documents, UNASSIGNED), doc_topic)


@kernel
def _resample(
    tile: Tile,
    first: int,
    last: int,
    stride: int,
    word_topic: np.ndarray,
    totals: np.ndarray,
    priors: np.ndarray,
    n_topics: int,
    random_state: np.ndarray,
) -> None:
    """Visit the tokens of `tile.words[first:last]`."""
    words, starts, documents, topics, doc_topic = tile
    width = len(totals)
    beta = priors[1, 0]
    all_beta = np.float32(beta * len(word_topic))
    word_weights = np.empty(width, np.float32)
    running = np.empty(width, np.float32)
    # The running sums go down each lane in turn. Rounding may land on padding or past the end.
    topic_at = np.empty(width + 1, np.uint16)
    for rank in range(width + 1):
        lane, block = divmod(rank, width // LANES)
        topic_at[rank] = min(block * LANES + lane, n_topics - 1)
    state = random_state[0]

    for index in range(first, last):
        word = np.uint64(words[index])
        start = -(-starts[index] // stride) * stride
        if start >= starts[index + 1]:
            continue
        for k in range(0, width, LANES):
            smoothed = load(word_topic, words[index] * width + k) + load(priors, width + k)
            store(word_weights, k, smoothed / (load(totals, k) + spread(all_beta)))

        for position in range(start, starts[index + 1], stride):
            token = np.uint64(position)
            document, topic = documents[token], topics[token]
            if topic != UNASSIGNED:
                doc_topic[document, topic] -= 1
                word_topic[word, topic] -= 1
                totals[topic] -= 1
                word_weights[topic] = (np.float32(word_topic[word, topic]) + beta) / (
                    np.float32(totals[topic]) + all_beta
                )

            sums = spread(0)
            for k in range(0, width, LANES):
                in_document = load(doc_topic, document * width + k) + load(priors, k)
                sums = sums + in_document * load(word_weights, k)
                store(running, k, sums)
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            uniform = np.float32(state >> np.uint64(40)) * np.float32(2.0**-24)
            limits = spread(uniform * total(sums)) - sums_before(sums)
            rank = 0
            for k in range(0, width, LANES):
                rank += count_below(load(running, k), limits)
            topics[token] = topic = topic_at[np.uint64(rank)]

            doc_topic[document, topic] += 1
            word_topic[word, topic] += 1
            totals[topic] += 1
            word_weights[topic] = (np.float32(word_topic[word, topic]) + beta) / (
                np.float32(totals[topic]) + all_beta
            )
    random_state[0] = state
