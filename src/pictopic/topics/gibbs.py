"""The state of LDA's collapsed Gibbs sampler, and how threads share it.

Documents are cut into tiles whose topic counts fit the processor's cache. Threads own tiles and
take turns on ranges of words, so no two ever touch the same count. Only the topic totals are stale
within a turn; with one thread the sampler is exact.
"""

import numpy as np
from scipy import sparse

from pictopic.topics.base import CountsError
from pictopic.topics.lanes import padded, padded_width, padded_zeros
from pictopic.topics.resampling import UNASSIGNED, Sweep, Tile, resample
from pictopic.topics.threads import Team, chunks, even_slices

MAX_TOKENS = 2 * 10**9
TILE_BYTES = 1 << 19


class Sampler:
    """One Markov chain. A token gets its first topic when a sweep first visits it."""

    def __init__(
        self, counts: sparse.csr_array, n_topics: int, team: Team, generator: np.random.Generator
    ) -> None:
        self.n_topics, self._team, self._generator = n_topics, team, generator
        n_documents, n_words = counts.shape
        lengths = counts @ np.ones(n_words)
        if lengths.sum() > MAX_TOKENS:
            raise CountsError(f"The counts add up to {lengths.sum():,.0f}, over {MAX_TOKENS:,}.")
        longest = (lengths + np.diff(counts.indptr)).max()  # if every fraction is rounded up
        doc_topic = padded_zeros(n_documents, n_topics, _count_type(longest))
        per_tile = max(TILE_BYTES // doc_topic[0].nbytes, 256)
        self.tiles = [
            [_tile(counts[rows], doc_topic[rows], generator) for rows in chunks(share, per_tile)]
            for share in team.shares
        ]
        frequencies = np.zeros(n_words, np.int64)
        for tiles in self.tiles:
            for tile in tiles:
                frequencies[tile.words] += np.diff(tile.starts)
        self.n_tokens = int(frequencies.sum())
        if not self.n_tokens:
            raise CountsError("LDA needs word counts, but these values all round to zero.")
        self._word_ranges = even_slices(frequencies, team.size)
        self._word_topic = padded_zeros(n_words, n_topics, _count_type(frequencies.max()))
        self._totals = np.zeros(padded_width(n_topics), np.int32)
        self.doc_topic, self.word_topic = doc_topic[:, :n_topics], self._word_topic[:, :n_topics]

    def scatter(self, stride: int = 1) -> None:
        """Assign topics at random, which is what a sweep does under overwhelming priors."""
        self.sweep(np.full(self.n_topics, 1e12), 1e12, stride)

    def sweep(
        self, alpha: np.ndarray, beta: float, stride: int = 1, expected: np.ndarray | None = None
    ) -> None:
        """Draw a new topic for every `stride`th token, adding its chances to `expected`."""
        sweep = Sweep(
            self.n_topics,
            stride,
            padded(alpha),
            padded(np.full(self.n_topics, beta)),
            self._word_topic,
            np.empty((0, 0), np.float32) if expected is None else expected,
        )
        for turn in range(self._team.size):
            self._take_turn(sweep, turn)

    def _take_turn(self, sweep: Sweep, turn: int) -> None:
        seeds = [self._generator.integers(2**63, size=len(tiles)) for tiles in self.tiles]

        def visit(member: int) -> np.ndarray:
            words = self._word_ranges[(member + turn) % self._team.size]
            totals, scratch = self._totals.copy(), padded_zeros(3, self.n_topics)
            for tile, seed in zip(self.tiles[member], seeds[member], strict=True):
                first, last = tile.words.searchsorted([words.start, words.stop])
                resample(sweep, tile, first, last, totals, scratch, seed)
            return np.asarray(totals - self._totals)

        self._totals += sum(self._team.each(visit))


def _count_type(largest: float) -> type:
    return np.uint16 if largest < 2**16 else np.int32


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
