"""Gather the evidence for each photo's likeliest keywords."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pictopic.arrays import Floats, Ids, blocks, largest, unit_rows
from pictopic.latent.neighbours import as_matrix, nearest
from pictopic.relevance.cells import Cells, Evidence
from pictopic.relevance.kernel import LANDMARKS, Ridge, RidgeFit
from pictopic.relevance.space import Rows, Space

NEIGHBOURS = 30
SHORTLIST = 32
DOUBTING_PHOTOS = 3  # of text score 0, added to each keyword's own
LEAST_SPREAD = np.float32(1e-3)
_CLOSE, _WIDE = 0.05, 0.2  # bandwidths of the two votes
_RELATED_WORDS = 8


class Neighbours(NamedTuple):
    """For some photos, the nearest of the examples. No photo is its own neighbour."""

    rows: Ids
    photos: Ids
    similarity: Floats
    look: NDArray[np.float16]
    """The mean sketch of the closest."""

    @classmethod
    def of(cls, space: Space, vectors: Rows, rows: Ids, examples: Ids) -> Self:
        points = space.sketch(vectors, examples)
        lengths = np.sqrt(np.einsum("ij,ij->i", points, points)).clip(1e-12)
        points /= lengths[:, None]
        own = np.array_equal(rows, examples)
        queries = points if own else unit_rows(space.sketch(vectors, rows))
        found, similarity = nearest(points, NEIGHBOURS + 1, queries)
        photos = examples[found]
        similarity[photos == rows[:, None]] = -np.inf
        look = np.empty(queries.shape, np.float16)
        for part in blocks(*queries.shape):
            shares = _shares(found[part], similarity[part], np.ones_like(lengths), _CLOSE)
            look[part] = (shares * lengths) @ points
        return cls(rows, photos, similarity, look)


def _shares(photos: Ids, similarity: Floats, weights: Floats, bandwidth: float) -> sparse.csr_array:
    best = similarity.max(axis=1, keepdims=True, initial=-1)
    shares = np.exp((similarity - best) / bandwidth) * weights[photos]
    return as_matrix(photos, shares / (shares.sum(axis=1, keepdims=True) + 0.1), len(weights))


class Features:
    """The tagged photos, each believed as far as its weight says."""

    def __init__(
        self, space: Space, vectors: Rows, tags: sparse.csr_array, weights: Floats
    ) -> None:
        self.space, self._vectors, self._tags, self.weights = space, vectors, tags, weights
        self._weighted = sparse.csr_array(tags * weights[:, None])
        self.counts: Floats = self._weighted.sum(axis=0)
        self.rates: Floats = self.counts / weights.sum()
        self._company = (self._weighted.T @ tags).toarray(order="C")
        np.fill_diagonal(self._company, 0)
        self._company /= self.counts[:, None] + 5
        columns, closeness = largest(space.meanings @ space.meanings.T, _RELATED_WORDS + 1)
        closeness[columns == np.arange(len(columns))[:, None]] = 0
        self._related = as_matrix(columns, (closeness - 0.4).clip(0), len(columns))

    def text_agreement(self) -> Floats:
        """The mean text score of each keyword's photos, drawn towards 0 if they are few."""
        examples, sums = np.flatnonzero(self.weights), -self.counts[:, None] * self.space.centre
        for part in blocks(len(examples), len(self.space.centre)):
            sums += self._weighted[examples[part]].T @ self._vectors[examples[part]]
        return np.einsum("kd,kd->k", sums, self.space.words) / (self.counts + DOUBTING_PHOTOS)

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

    def compute(
        self, ridge: Ridge | RidgeFit, agreement: Floats, about: Neighbours, draws: int = 0
    ) -> Iterator[Cells]:
        """Block by block: the typed cells, each photo's shortlist, and `draws` others by chance.

        A `RidgeFit` leaves each photo out. The cells' photos are positions in `about.rows`.
        """
        count, rng = len(self.rates), np.random.default_rng(0)
        sketched_words = self.space.words @ self.space.axes
        spread = (ridge.ridge if isinstance(ridge, RidgeFit) else ridge).spread + LEAST_SPREAD
        text_weights = 0.7 * (agreement + 0.5).clip(0.3, 1.3)
        head_start = 0.3 * np.log(self.rates + 1e-4)
        for part in blocks(len(about.rows), max(count, LANDMARKS)):
            rows, look = about.rows[part], about.look[part].astype(np.float32)
            vectors, tags, weights = self._vectors[rows], self._tags[rows], self.weights[rows]
            typed, directions = tags.toarray(), self.space.directions(vectors)
            if isinstance(ridge, RidgeFit):
                departure = ridge.left_out(directions, typed - self.rates, weights)
            else:
                departure = ridge.predict(directions)
            text, company = self.space.text_scores(vectors), tags @ self._company
            close, wide = (self._vote(about, part, width) for width in (_CLOSE, _WIDE))

            promise = departure / spread + text * text_weights + 3 * close + company + head_start
            certain = typed > 0
            np.put_along_axis(certain, largest(promise, SHORTLIST)[0], True, axis=1)
            chosen = certain.copy()
            np.put_along_axis(chosen, rng.integers(count, size=(len(rows), draws)), True, axis=1)
            at = np.flatnonzero(chosen)
            photos, keywords = np.divmod(at.astype(np.int32), count)
            chance = np.float32(1 - (1 - 1 / count) ** max(draws, 1))

            # The photo's own pairs of keywords are among those counted, and have to come out.
            pair_share, carried = 1 / (self.counts + 5), typed.take(at)
            own_pairs = weights[photos] * ((tags @ pair_share)[photos] - pair_share[keywords])
            yield Cells(
                photos + part.start,
                keywords,
                carried > 0,
                np.where(certain.take(at), 1, 1 / chance),
                Evidence(
                    ridge=departure.take(at),
                    close_vote=close.take(at),
                    wide_vote=wide.take(at),
                    text=text.take(at),
                    neighbours_text=(look @ sketched_words.T).take(at),
                    company=(company.take(at) - carried * own_pairs).clip(0),
                    related=(tags @ self._related).toarray().take(at),
                    others=tags.sum(axis=1)[photos] - carried,
                ),
            )

    def _vote(self, about: Neighbours, part: slice, bandwidth: float) -> Floats:
        shares = _shares(about.photos[part], about.similarity[part], self.weights, bandwidth)
        return (shares @ self._tags).toarray()
