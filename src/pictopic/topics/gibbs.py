"""The state of LDA's collapsed Gibbs sampler, and how threads share it.

Documents are cut into tiles whose topic counts fit the processor's cache. Threads own tiles and
take turns on ranges of words, so no two ever touch the same count. Only the topic totals are stale
within a turn; with one thread the sampler is exact.
"""

import numpy as np
from scipy import sparse

from pictopic.topics.base import CountsError
from pictopic.topics.lanes import kernel, padded, padded_width, padded_zeros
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
        if (n_tokens := counts.data.sum(dtype=float)) > MAX_TOKENS:
            raise CountsError(f"The counts add up to {n_tokens:,.0f}, over {MAX_TOKENS:,}.")
        repeats = _whole(counts.data, generator)
        lengths = np.add.reduceat(
            repeats, counts.indptr[:-1][np.diff(counts.indptr) > 0], dtype=np.int32
        )
        doc_topic = padded_zeros(n_documents, n_topics, _count_type(lengths.max()))
        per_tile = max(TILE_BYTES // doc_topic[0].nbytes, 256)
        self.tiles = [
            [_tile(counts, repeats, rows, doc_topic[rows]) for rows in chunks(share, per_tile)]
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


def _whole(counts: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """Fractions are rounded at random, which keeps the expected count."""
    whole = np.require(counts, np.int32, ["C", "W"])
    if (whole != counts).any():
        whole += generator.random(len(whole)) < counts - whole
    return whole


def _tile(
    counts: sparse.csr_array, repeats: np.ndarray, rows: slice, doc_topic: np.ndarray
) -> Tile:
    row_starts = counts.indptr[rows.start : rows.stop + 1].astype(np.int64)
    entries = slice(row_starts[0], row_starts[-1])
    columns = np.require(counts.indices[entries], np.int32, ["C", "W"])
    ends = np.zeros(counts.shape[1], np.int32)
    np.add.at(ends, columns, repeats[entries])
    words = np.flatnonzero(ends)
    starts = np.append(0, ends[words].cumsum(dtype=np.int64))
    ends[words] = starts[:-1]
    documents = np.empty(starts[-1], np.uint16)
    _sort_by_word(row_starts - row_starts[0], columns, repeats[entries], ends, documents)
    return Tile(words, starts, documents, np.full_like(documents, UNASSIGNED), doc_topic)


@kernel
def _sort_by_word(
    row_starts: np.ndarray,
    columns: np.ndarray,
    repeats: np.ndarray,
    ends: np.ndarray,
    documents: np.ndarray,
) -> None:
    """Append each token's document at its word's end. SciPy's transpose would triple the memory."""
    for document in range(len(row_starts) - 1):
        for entry in range(row_starts[document], row_starts[document + 1]):
            for _ in range(repeats[entry]):
                documents[ends[columns[entry]]] = document
                ends[columns[entry]] += 1
