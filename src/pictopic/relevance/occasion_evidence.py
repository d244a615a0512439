"""What speaks for a place, a trip or a client on a photo: in its own shoot, and in others."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from pictopic.arrays import Floats, Ids, Mask, blocks, largest
from pictopic.latent.neighbours import as_matrix
from pictopic.relevance.cells import shortlist_length
from pictopic.relevance.look_alikes import CLOSE, WIDE, Neighbours
from pictopic.relevance.nearby import EACH_SIDE, OtherShoots, ShootMates, Timeline, closeness
from pictopic.relevance.shoots import AREA, DAY, HOUR, SPOT, Circumstances
from pictopic.relevance.space import DOUBTING_PHOTOS, Rows, Space
from pictopic.relevance.tags import Tally, WeightedTags

# Each signal's weight in a collection too small to tell, and how much keywords differ in it.
ELSEWHERE = {
    "bias": (-0.3, 0.6),
    "rate": (0.0, 0.01),
    "next in time": (0.25, 0.15),
    "hours": (0.4, 0.1),
    "days": (0.25, 0.15),
    "weeks": (0.2, 0.15),
    "months": (0.1, 0.15),
    "folder": (0.4, 0.3),
    "spot": (0.1, 0.2),
    "area": (0.1, 0.1),
    "close look": (0.15, 0.25),
    "wide look": (0.15, 0.25),
    "look in those weeks": (0.15, 0.1),
    "area of a place": (0.8, 0.1),
    "before and after": (1.0, 0.3),
    "text": (0.1, 0.2),
    "known text": (0.4, 0.1),
}
IN_SHOOT = {
    "bias": (0.0, 0.2),
    "shoot": (0.7, 0.4),
    "frames": (0.2, 0.1),
    "look": (0.2, 0.1),
}
_SHORTLIST = 12
_CHANCE = 0.2  # the text agreement that a few shoots give by chance
_LOCAL = [0.35, 0.7]  # a client may return to a place by chance, too
_SAMPLE_PHOTOS = 3000
_BRIDGE = 2**4  # as a power of two, how many times the usual run of photos without keywords
_ADJACENT = np.isin(np.arange(2 * EACH_SIDE), [EACH_SIDE - 1, EACH_SIDE])


class OccasionCells(NamedTuple):
    """A block's typed cells and its likeliest others. Its photos are counted from 0."""

    rows: Ids
    photos: Ids
    keywords: Ids
    typed: Mask
    weights: Floats
    """Zero for a cell that is here only because it was typed, which would bias a fit."""
    expected: Floats
    elsewhere: Floats
    """Signals x cells, in the order of `ELSEWHERE`."""
    in_shoot: list[Tally]
    """The votes of `IN_SHOOT`."""
    placed: Mask
    """Whether time, folder or position link the photo to any that carries the keyword."""
    same_place: Floats
    """From 0 to 1: how far the keyword names the area that the photo was taken in."""


class OccasionFeatures:
    def __init__(
        self, space: Space, vectors: Rows, examples: WeightedTags, circumstances: Circumstances
    ) -> None:
        self._space, self._vectors, self.examples = space, vectors, examples
        self._circumstances, shoots = circumstances, circumstances.shoots
        self._timeline, self._mates = (
            Timeline(examples, circumstances),
            ShootMates(examples, shoots),
        )
        groups = circumstances.folders, circumstances.areas(SPOT), circumstances.areas(AREA)
        self._groups = [OtherShoots(examples, shoots, each) for each in groups]
        self._rates = examples.rates.clip(1e-4, 0.98)

    @cached_property
    def _locality(self) -> Floats:
        """From 0 to 1: how far other shoots in a carrier's area have the keyword too."""
        rows = self.examples.rows[:: len(self.examples.rows) // _SAMPLE_PHOTOS + 1]
        carried, vote = self.examples.carrying[rows], self._groups[-1].tally(rows)
        shared, seen = ((carried * (each / (vote.total + 0.3))).sum(axis=0) for each in vote)
        beyond_rate = (shared / (seen + 1) - self._rates) / (1 - self._rates)
        return np.interp(beyond_rate, _LOCAL, [0, 1]).astype(np.float32)

    def compute(self, rows: Ids, agreement: Floats) -> Iterator[OccasionCells]:
        neighbours = Neighbours.of(self._space, self._vectors, rows, self.examples.rows)
        for part in blocks(len(rows), 8 * len(self._rates) + len(self._space.centre)):
            yield self._block(neighbours.part(part), agreement)

    def _block(self, neighbours: Neighbours, agreement: Floats) -> OccasionCells:
        rows, timeline, rates = neighbours.rows, self._timeline, self._rates
        around, frames = timeline.around_shoot(rows), timeline.in_shoot(rows)
        in_sequence = timeline.in_sequence(rows, around)
        in_time = [in_sequence, *map(around.within, (12 * HOUR, 2 * DAY, 10 * DAY, 60 * DAY))]
        in_time[-1] /= 2
        # A long stretch that nobody keyworded is likely to be an occasion of its own.
        bridged = (_BRIDGE * in_sequence[:, _ADJACENT].min(axis=1, keepdims=True)).clip(0.03, 1)
        elsewhere = [timeline.tally(around, weights * bridged) for weights in in_time]
        elsewhere += [group.tally(rows) for group in self._groups]
        *looks, look_in_shoot = self._look_alikes(neighbours)
        mates = self._mates.tally(rows)
        in_shoot = [mates, timeline.tally(frames, frames.within(HOUR / 6)), look_in_shoot]
        both_sides = timeline.tally(
            around, (around.within(10 * DAY) * in_sequence) ** 0.25 * _ADJACENT
        )
        text = self._space.text_scores(self._vectors[rows])

        support = sum(vote.carrying / (vote.total + 0.3) for vote in (*elsewhere, *in_shoot[:2]))
        promise = support + looks[1].carrying + rates * (1 + text.clip(0) * agreement.clip(0))
        shortlisted = np.zeros(text.shape, np.bool_)
        length = shortlist_length(_SHORTLIST, len(self._vectors))
        np.put_along_axis(shortlisted, largest(promise, length)[0], True, axis=1)
        typed = self.examples.tags.carried[rows].toarray() > 0
        at = np.flatnonzero(shortlisted | typed)
        photos, keywords = np.divmod(at, len(rates))
        expected, text = rates[keywords], text.take(at)
        # The photo's own text score is among those that make up the agreement, and has to come out.
        own = self.examples.carrying[rows].toarray().take(at)
        counts = self.examples.counts[keywords] + DOUBTING_PHOTOS
        known = (agreement[keywords] * counts - own * text) / (counts - own)
        area = elsewhere[-1].take(at)
        signals = [
            np.ones_like(expected),
            logit(expected),
            *(vote.take(at).lift(expected) for vote in elsewhere + looks),
            area.lift(expected) * self._locality[keywords],
            (both_sides.carrying.take(at) - 1).clip(0),
            text,
            text * (known - _CHANCE).clip(0, 2),
        ]
        return OccasionCells(
            rows,
            photos,
            keywords,
            typed.take(at),
            (self.examples.cell_weights(rows) * shortlisted).take(at),
            expected,
            np.array(signals, np.float32),
            [vote.take(at) for vote in in_shoot],
            np.take(support, at) > 1e-3,
            area.carrying / (area.total + 0.3) * self._locality[keywords],
        )

    def _look_alikes(self, neighbours: Neighbours) -> list[Tally]:
        """Close, wide and recent ones of other shoots; then those of the same shoot."""
        times, shoots = self._circumstances.times, self._circumstances.shoots
        rows, photos = neighbours.rows[:, None], neighbours.photos
        same_shoot = shoots[photos] == shoots[rows]
        recent = closeness(times[photos] - times[rows], 10 * DAY)
        close, wide = (neighbours.nearness(width, ~same_shoot) for width in (CLOSE, WIDE))
        in_shoot = neighbours.nearness(WIDE / 2) * same_shoot
        return [
            self.examples.tally(as_matrix(photos, weights.astype(np.float32), len(times)))
            for weights in (close, wide / 2, wide * recent, in_shoot)
        ]
