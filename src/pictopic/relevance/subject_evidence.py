"""Gather the evidence for each photo's likeliest subjects."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from pictopic.arrays import Floats, Ids, blocks, largest
from pictopic.latent.neighbours import as_matrix
from pictopic.relevance.cells import Cells, Evidence, shortlist_length
from pictopic.relevance.kernel import LANDMARKS, Ridge, RidgeFit
from pictopic.relevance.look_alikes import CLOSE, WIDE, Neighbours
from pictopic.relevance.nearby import ShootMates, Timeline
from pictopic.relevance.shoots import DAY, HOUR, Circumstances
from pictopic.relevance.space import Rows, Space
from pictopic.relevance.tags import Tally, WeightedTags

SHORTLIST = 32
LEAST_SPREAD = np.float32(1e-3)
_RELATED_WORDS = 8
_MOST_DECISIONS = 600  # for each keyword, that the ridge regression learns from

ExampleBlock = tuple[Rows, sparse.csr_array, Floats]
"""Some photos' vectors, tags and weights."""


class Features:
    def __init__(
        self,
        space: Space,
        vectors: Rows,
        examples: WeightedTags,
        circumstances: Circumstances,
        about: Ids | slice = slice(None),
    ) -> None:
        """`about` are the only rows that will be asked about."""
        self._space, self._vectors, self._examples = space, vectors, examples
        given = sparse.csr_array(examples.tags.given * examples.weights[:, None])
        self._pair_shares = 1 / (given.sum(axis=0) + 5)
        # These two tables have a row for each keyword that was given to those photos.
        own = self._own = np.flatnonzero(examples.tags.given[about].sum(axis=0))
        self._company = sparse.csr_array(given[:, own].T @ examples.tags.carried)
        keywords = own.repeat(np.diff(self._company.indptr))
        self._company.data *= self._pair_shares[keywords] * (self._company.indices != keywords)
        self._related = _related_words(space.meanings, own)
        self._leaks = sparse.csr_array(given.shape, dtype=np.float32)
        self._timeline = Timeline(examples, circumstances)
        self._mates = ShootMates(examples, circumstances.shoots)
        has_shoots = np.bincount(circumstances.shoots).max() > 1
        self._has_circumstances = has_shoots or not np.isnan(circumstances.times).all()

    def fit_ridge(self, to: Iterable[ExampleBlock] | None = None) -> RidgeFit:
        """By default to the examples, from which the landmarks come in any case."""
        examples = self._examples
        to = to or [(self._vectors, examples.tags.carried, examples.weights)]
        shuffled = np.random.default_rng(0).permutation(examples.rows)
        # Tagged photos first, so that a keyword with few examples is not left without a landmark.
        untagged = examples.carrying[shuffled].sum(axis=1) < 0.5
        chosen = shuffled[np.argsort(untagged, kind="stable")[:LANDMARKS]]

        def parts() -> Iterator[tuple[Floats, sparse.csr_array, Floats]]:
            for vectors, tags, weights in to:
                used = np.flatnonzero(weights)
                for rows in (used[part] for part in blocks(len(used), LANDMARKS)):
                    yield self._space.directions(vectors[rows]), tags[rows], weights[rows]

        fit = RidgeFit.of(self._directions(chosen), examples.rates, parts())
        return self._with_decisions(fit)

    def _with_decisions(self, fit: RidgeFit) -> RidgeFit:
        examples, rng = self._examples, np.random.default_rng(0)
        extra, carried = examples.extra.tocsc(), examples.tags.carried.tocsc()
        leaks = extra.copy()
        leaks.data[:] = 0
        for keyword in np.flatnonzero(np.diff(extra.indptr)).tolist():
            at = rng.permutation(np.arange(*extra.indptr[keyword : keyword + 2]))[:_MOST_DECISIONS]
            rows = extra.indices[at]
            targets = carried[:, [keyword]].toarray()[rows, 0] - examples.rates[keyword]
            leaks.data[at] = fit.teach(keyword, self._directions(rows), targets, extra.data[at])
        self._leaks = leaks.tocsr()
        return fit

    def _directions(self, rows: Ids) -> Floats:
        return self._space.directions(self._vectors[rows])

    def compute(
        self, ridge: Ridge | RidgeFit, agreement: Floats, about: Neighbours, draws: int = 0
    ) -> Iterator[Cells]:
        """Block by block: the typed cells, each photo's shortlist, and `draws` others by chance.

        A `RidgeFit` leaves each photo out. The cells' photos are positions in `about.rows`.
        """
        examples, space, rates = self._examples, self._space, self._examples.rates
        count, rng = len(rates), np.random.default_rng(0)
        length = shortlist_length(SHORTLIST, len(self._vectors))
        sketched_words = space.words @ space.axes
        spread = (ridge.ridge if isinstance(ridge, RidgeFit) else ridge).spread + LEAST_SPREAD
        text_weights = 0.7 * (agreement + 0.5).clip(0.3, 1.3)
        head_start = 0.3 * np.log(rates + 1e-4)
        for part in blocks(len(about.rows), max(4 * count, LANDMARKS)):
            near = about.part(part)
            rows, vectors = near.rows, self._vectors[near.rows]
            given, weights = examples.tags.given[rows], examples.weights[rows]
            typed, directions = examples.tags.carried[rows].toarray(), space.directions(vectors)
            if isinstance(ridge, RidgeFit):
                departure = ridge.left_out(directions, typed - rates, weights)
                departure -= self._leaks[rows].toarray()
            else:
                departure = ridge.predict(directions)
            own = given[:, self._own]
            text, company = space.text_scores(vectors), (own @ self._company).toarray()
            close, wide = (self._vote(near, width) for width in (CLOSE, WIDE))
            nearby = self._nearby(rows)

            promise = departure / spread + text * text_weights + 3 * close + company + head_start
            for vote in nearby:
                promise += 3 * vote.carrying / (vote.total + 1)
            cell_weights = examples.cell_weights(rows)
            certain = (typed > 0) | (cell_weights > weights[:, None])
            np.put_along_axis(certain, largest(promise, length)[0], True, axis=1)
            chosen = certain.copy()
            np.put_along_axis(chosen, rng.integers(count, size=(len(rows), draws)), True, axis=1)
            at = np.flatnonzero(chosen)
            photos, keywords = np.divmod(at.astype(np.int32), count)
            chance = np.float32(1 - (1 - 1 / count) ** max(draws, 1))

            # The photo's own pairs of keywords are among those counted, and have to come out.
            carried, is_given = typed.take(at), given.toarray().take(at)
            own_pairs = (given @ self._pair_shares)[photos] - is_given * self._pair_shares[keywords]
            expected = rates[keywords].clip(0.01, 0.9)
            lifts = [vote.take(at).lift(expected, doubt=2) for vote in nearby]
            yield Cells(
                photos + part.start,
                keywords,
                carried > 0,
                is_given > 0,
                cell_weights.take(at),
                np.where(certain.take(at), 1, 1 / chance),
                Evidence(
                    departure.take(at),
                    close.take(at),
                    wide.take(at),
                    text.take(at),
                    (near.look.astype(np.float32) @ sketched_words.T).take(at),
                    (company.take(at) - carried * weights[photos] * own_pairs).clip(0),
                    (own @ self._related).toarray().take(at),
                    given.sum(axis=1)[photos] - is_given,
                    *(lifts or [np.zeros(len(at), np.float32)] * 3),
                ),
            )

    def _vote(self, near: Neighbours, bandwidth: float) -> Floats:
        links = as_matrix(near.photos, near.nearness(bandwidth), len(self._vectors))
        carrying, total = self._examples.tally(links)
        return carrying / (total + 0.1)

    def _nearby(self, rows: Ids) -> list[Tally]:
        """The votes of the next frames, the shoot and the days around it."""
        if not self._has_circumstances:
            return []
        timeline = self._timeline
        frames, around = timeline.in_shoot(rows), timeline.around_shoot(rows)
        return [
            timeline.tally(frames, frames.within(HOUR / 12)),
            self._mates.tally(rows),
            timeline.tally(around, around.within(3 * DAY)),
        ]


def _related_words(meanings: Floats, own: Ids) -> sparse.csr_array:
    """For these keywords, how close the nearest others are."""
    parts = [sparse.csr_array((0, len(meanings)), dtype=np.float32)]
    for some in (own[part] for part in blocks(len(own), len(meanings))):
        columns, closeness = largest(meanings[some] @ meanings.T, _RELATED_WORDS + 1)
        closeness[columns == some[:, None]] = 0
        parts.append(as_matrix(columns, (closeness - 0.4).clip(0), len(meanings)))
    return sparse.csr_array(sparse.vstack(parts))
