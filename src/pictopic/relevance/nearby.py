"""Votes of the photos that were taken at about the same time, or in the same place."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pictopic.arrays import AnyFloats, Floats, Ids
from pictopic.latent.neighbours import as_matrix
from pictopic.relevance.shoots import NO_GROUP, Circumstances
from pictopic.relevance.tags import Tally, WeightedTags

EACH_SIDE = 8


class Frames(NamedTuple):
    """For some photos, the examples before and after: the nearest two are in the middle."""

    photos: Ids
    gaps: Floats
    """In seconds, and infinite where there is no such example."""

    def within(self, seconds: float) -> Floats:
        """Weights that fade with the gap."""
        return closeness(self.gaps, seconds)


def closeness(gaps: AnyFloats, seconds: float) -> Floats:
    return np.nan_to_num(1 / (1 + (gaps / seconds) ** 2)).astype(np.float32)


class Timeline:
    def __init__(self, examples: WeightedTags, circumstances: Circumstances) -> None:
        self._examples, self._times, self._shoots = (
            examples,
            circumstances.times,
            circumstances.shoots,
        )
        self._first, self._last = circumstances.spans()
        dated = examples.rows[~np.isnan(self._times[examples.rows])]
        self._order = dated[np.argsort(self._times[dated], kind="stable")]
        self._sorted = self._times[self._order]

    def in_shoot(self, rows: Ids) -> Frames:
        at = np.searchsorted(self._sorted, self._times[rows])
        frames = self._frames(rows, at, at)
        elsewhere = self._shoots[frames.photos] != self._shoots[rows, None]
        frames.gaps[elsewhere | (frames.photos == rows[:, None])] = np.inf
        return frames

    def around_shoot(self, rows: Ids) -> Frames:
        before = np.searchsorted(self._sorted, self._first[rows])
        return self._frames(rows, before, np.searchsorted(self._sorted, self._last[rows], "right"))

    def in_sequence(self, rows: Ids, around: Frames) -> Floats:
        """Weights that fade with the photos in between, however much time has passed."""
        every, times = self._all_sorted, self._times[around.photos]
        before = every.searchsorted(self._first[rows, None]) - every.searchsorted(times, "right")
        after = every.searchsorted(times) - every.searchsorted(self._last[rows, None], "right")
        spacing = (len(every) + 1) / (len(self._sorted) + 1)
        return np.asarray(0.5 ** (np.maximum(before, after).clip(0) / spacing), np.float32)

    @cached_property
    def _all_sorted(self) -> AnyFloats:
        return np.sort(self._times[~np.isnan(self._times)])

    def _frames(self, rows: Ids, before: Ids, after: Ids) -> Frames:
        steps = np.arange(EACH_SIDE)
        at = np.hstack([before[:, None] - EACH_SIDE + steps, after[:, None] + steps])
        at[at < 0] = len(self._order)
        photos = np.append(self._order, 0).take(at, mode="clip")
        gaps = np.abs(
            np.append(self._sorted, np.nan).take(at, mode="clip") - self._times[rows, None]
        )
        return Frames(photos, np.where(np.isnan(gaps), np.inf, gaps).astype(np.float32))

    def tally(self, frames: Frames, weights: Floats) -> Tally:
        links = as_matrix(frames.photos, weights * np.isfinite(frames.gaps), len(self._times))
        return self._examples.tally(links)


class Groups:
    """The examples, summed up by shoot, folder or area."""

    def __init__(self, examples: WeightedTags, groups: Ids, shares: Floats | None = None) -> None:
        self._groups = groups + 1  # which leaves row 0 empty, for the photos that have no group
        members = np.flatnonzero(groups != NO_GROUP)
        shares = np.ones(len(groups), np.float32) if shares is None else shares
        links = sparse.csr_array(
            (shares[members], (self._groups[members], members)),
            shape=(self._groups.max() + 1, len(groups)),
        )
        self._carrying, self._extra = links @ examples.carrying, links @ examples.extra
        self._weights = links @ examples.weights

    def tally(self, rows: Ids) -> Tally:
        groups = self._groups[rows]
        total = self._extra[groups].toarray() + self._weights[groups, None]
        return Tally(self._carrying[groups].toarray(), total)


class ShootMates:
    """The other examples of a photo's shoot."""

    def __init__(self, examples: WeightedTags, shoots: Ids) -> None:
        self._examples, self._shoots = examples, Groups(examples, shoots)

    def tally(self, rows: Ids) -> Tally:
        own = Tally(self._examples.carrying[rows].toarray(), self._examples.cell_weights(rows))
        return self._shoots.tally(rows).without(own)


class OtherShoots:
    """The other shoots in a photo's folder or area. Each has one vote, however large it is."""

    def __init__(self, examples: WeightedTags, shoots: Ids, groups: Ids) -> None:
        sizes = np.bincount(shoots[examples.rows], minlength=shoots.max() + 1)
        shares = (1 / sizes.clip(1)).astype(np.float32)[shoots]
        parts = np.unique((groups << 32) + shoots, return_inverse=True)[1]
        self._all = Groups(examples, groups, shares)
        self._own = Groups(examples, np.where(groups == NO_GROUP, NO_GROUP, parts), shares)

    def tally(self, rows: Ids) -> Tally:
        return self._all.tally(rows).without(self._own.tally(rows))
