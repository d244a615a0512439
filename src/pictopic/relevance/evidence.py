"""What speaks for a keyword on a photo, apart from that photo carrying it."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from pictopic.latent.graph import unit_rows
from pictopic.latent.neighbours import Ids, as_matrix, blocks, largest, nearest
from pictopic.relevance.kernel import LANDMARKS, Ridge, RidgeFit
from pictopic.relevance.ranking import Floats

NEIGHBOURS = 30
_NEIGHBOUR_DIMENSIONS = 192
_CLOSE, _WIDE = 0.05, 0.2  # bandwidths of the two votes
_SAMPLE_PHOTOS = 20_000
_RELATED_WORDS = 8


class Evidence(NamedTuple):
    """Arrays of one shape: photos x keywords, or a flat sample of those cells."""

    ridge: Floats
    close_vote: Floats
    wide_vote: Floats
    """The share of look-alikes that carry the keyword."""
    text: Floats
    """The text-to-image similarity, in standard deviations over the collection."""
    neighbours_text: Floats
    company: Floats
    """How often the photo's other keywords come with this one."""
    related: Floats
    """How close in meaning its other keywords are."""
    others: Floats
    """The number of those."""


class Space(NamedTuple):
    """The collection's own coordinates for photos and words."""

    centre: Floats
    axes: Floats
    words: Floats
    """Scaled so that their products with centred photos have unit variance."""
    meanings: Floats
    """Unit vectors, for comparing words with one another."""

    @classmethod
    def of(cls, vectors: Floats, word_vectors: Floats, neutral_word: Floats) -> Self:
        sample = vectors[:: -(-len(vectors) // _SAMPLE_PHOTOS)]
        centre = sample.mean(axis=0)
        centred = sample - centre
        covariance = centred.T @ centred / len(sample)
        axes = np.linalg.eigh(covariance)[1][:, -_NEIGHBOUR_DIMENSIONS:]
        words = word_vectors - neutral_word
        spread = np.sqrt(np.einsum("kd,kd->k", words @ covariance, words).clip(1e-10))
        return cls(centre, axes, words / spread[:, None], unit_rows(words))

    def directions(self, vectors: Floats) -> Floats:
        return unit_rows(vectors - self.centre)

    def sketch(self, vectors: Floats, rows: Ids) -> Floats:
        """Short vectors that are good enough to find neighbours by."""
        parts = blocks(len(rows), vectors.shape[1])
        return np.vstack(
            [unit_rows((vectors[rows[part]] - self.centre) @ self.axes) for part in parts]
        )

    def text_scores(self, vectors: Floats) -> Floats:
        return (vectors - self.centre) @ self.words.T


class Neighbours(NamedTuple):
    """For some photos, the nearest of the examples. No photo is its own neighbour."""

    rows: Ids
    photos: Ids
    similarity: Floats

    @classmethod
    def of(cls, space: Space, vectors: Floats, rows: Ids, examples: Ids) -> Self:
        points = space.sketch(vectors, examples)
        queries = points if np.array_equal(rows, examples) else space.sketch(vectors, rows)
        found, similarity = nearest(points, NEIGHBOURS + 1, queries)
        photos = examples[found]
        similarity[photos == rows[:, None]] = -np.inf
        return cls(rows, photos, similarity)

    def part(self, which: slice | Ids) -> "Neighbours":
        return Neighbours(self.rows[which], self.photos[which], self.similarity[which])

    def shares(self, weights: Floats, bandwidth: float) -> sparse.csr_array:
        best = self.similarity.max(axis=1, keepdims=True, initial=-1)
        shares = np.exp((self.similarity - best) / bandwidth) * weights[self.photos]
        return as_matrix(
            self.photos, shares / (shares.sum(axis=1, keepdims=True) + 0.1), len(weights)
        )


class Witnesses:
    """The tagged photos, each believed as far as its weight says."""

    def __init__(
        self, space: Space, vectors: Floats, tags: sparse.csr_array, weights: Floats
    ) -> None:
        self.space, self._vectors, self._tags, self.weights = space, vectors, tags, weights
        weighted = sparse.csr_array(tags * weights[:, None])
        self.counts: Floats = weighted.sum(axis=0)
        self.rates: Floats = self.counts / weights.sum()
        together = sparse.csr_array(weighted.T @ tags)
        self._company = sparse.csr_array(_without_diagonal(together) / (self.counts[:, None] + 5))
        columns, closeness = largest(space.meanings @ space.meanings.T, _RELATED_WORDS + 1)
        self._related = _without_diagonal(
            as_matrix(columns, (closeness - 0.4).clip(0), len(columns))
        )
        sums = weighted.T @ vectors - self.counts[:, None] * space.centre
        self.text_sums: Floats = np.einsum("kd,kd->k", sums, space.words)

    def fit_ridge(self) -> RidgeFit:
        examples = np.flatnonzero(self.weights)
        shuffled = np.random.default_rng(0).permutation(examples)
        # Tagged photos first, so that a keyword with few examples is not left without a landmark.
        chosen = shuffled[np.argsort(self.weights[shuffled] < 0.5, kind="stable")[:LANDMARKS]]
        parts = (examples[part] for part in blocks(len(examples), LANDMARKS))
        return RidgeFit.of(
            self.space.directions(self._vectors[chosen]),
            self.rates,
            (
                (self.space.directions(self._vectors[rows]), self._tags[rows], self.weights[rows])
                for rows in parts
            ),
        )

    def testify(
        self, ridge: Ridge | RidgeFit, about: Neighbours
    ) -> Iterator[tuple[Ids, Floats, Evidence]]:
        """Blocks of rows with their tags and evidence. A `RidgeFit` leaves each photo out."""
        for part in blocks(len(about.rows), max(4 * len(self.rates), LANDMARKS)):
            neighbours = about.part(part)
            rows = neighbours.rows
            vectors, tags, weights = self._vectors[rows], self._tags[rows], self.weights[rows]
            typed, directions = tags.toarray(), self.space.directions(vectors)
            if isinstance(ridge, RidgeFit):
                departure = ridge.left_out(directions, typed - self.rates, weights)
            else:
                departure = ridge.predict(directions)
            close, wide = (neighbours.shares(self.weights, width) for width in (_CLOSE, _WIDE))
            nearby = close @ self._vectors + (1 - close.sum(axis=1))[:, None] * self.space.centre
            # The photo's own pairs of keywords are among those counted, and have to come out.
            pair_share = 1 / (self.counts + 5)
            own_pairs = typed * weights[:, None] * ((tags @ pair_share)[:, None] - pair_share)
            yield (
                rows,
                typed,
                Evidence(
                    ridge=departure,
                    close_vote=(close @ self._tags).toarray(),
                    wide_vote=(wide @ self._tags).toarray(),
                    text=self.space.text_scores(vectors),
                    neighbours_text=self.space.text_scores(nearby),
                    company=((tags @ self._company).toarray() - own_pairs).clip(0),
                    related=(tags @ self._related).toarray(),
                    others=typed.sum(axis=1, keepdims=True) - typed,
                ),
            )


def _without_diagonal(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(matrix - sparse.diags_array(matrix.diagonal()))
