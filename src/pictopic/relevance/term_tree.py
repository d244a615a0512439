"""Which terms of a vocabulary fit a photo, judged by their names alone."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids, Mask, largest, unit_rows
from pictopic.relevance.ranking import probability

SHORTLIST = 32

# What adds to a term's log-odds: its points, its usual points, the rarity of its name, and
# the lead of its rivals.
_POINTS, _USUAL, _RARITY, _RIVALS = 1.28, -1.14, -4.9, -0.47
_INTERCEPT = -4.02
_GENERAL_RIVALS = 12
_SOFTNESS = 0.77  # of the competition, in log-odds
_SHARE_SOFTNESS = 0.6
_DECIDED = 3.0  # the log-odds that a decision asks for
_RIDGE = 0.3
_NEVER = -30.0


class Fit(NamedTuple):
    term: int
    probability: float
    share: float
    """How far it stands out from the terms in its facet that could be taken for it."""


class TermTree:
    def __init__(
        self, vectors: Floats, parents: Ids, headings: Mask, general: Floats, step: float
    ) -> None:
        """A term comes after its parent, which is -1 at the top. Each top term heads a facet.

        `general` holds everyday subjects. They compete with the terms, so that a short vocabulary
        does not force its nearest term on a photo of something else.
        """
        self._size, self._headings = len(vectors), headings
        neutral = general.mean(axis=0)
        departures = np.concatenate([vectors, general]) - neutral
        distances = np.linalg.norm(departures, axis=1)
        self._rarity = np.clip(distances / distances[self._size :].mean() - 1, -0.3, 0.3)
        self._meanings, self._to_points = unit_rows(departures), departures / step
        own, others = np.split(self._meanings, [self._size])
        self.meanings = own
        """Unit vectors, without what all names have in common."""
        repeats = (others @ own[~headings].T).max(axis=1, initial=0) > 0.98
        self._is_out = np.append(headings, repeats)
        self._lineages = _lineages(np.append(parents, np.full(len(general), -1)))

    def priors(self, centre: Floats, alike: float, commonness: Floats | None = None) -> Floats:
        """Each term's log-odds before a photo is seen. `centre` is the collection's mean vector.

        Some names are close to every photo. The collection tells which, unless its photos are
        `alike`: then a name that is close to them all may well be their subject. So may a
        term with a high `commonness`, which is known beforehand, in log-odds.
        """
        expected = 0.1 - 2 * self._rarity
        variety = float(np.interp(centre @ centre, [alike - 0.13, alike], [1, 0]))
        known = np.zeros_like(expected)
        known[: self._size] = 0 if commonness is None else commonness
        excess = np.clip(self._to_points @ centre - expected, -1.5, np.where(known > 0.8, 0.5, 1.5))
        priors = (
            _INTERCEPT + _USUAL * (expected + variety * excess) + _RARITY * self._rarity + known
        )
        return np.where(self._is_out, _NEVER, priors).astype(np.float32)

    def log_odds(self, photos: Floats, priors: Floats) -> Floats:
        """Photos x terms, and then general subjects, each as if it had no rival."""
        return _POINTS * (photos @ self._to_points.T) + priors

    def correction(
        self, term: int, photos: Floats, applies: Mask, priors: Floats, centre: Floats
    ) -> Floats:
        """A direction that adds to a term's log-odds as far as they got these photos wrong."""
        odds = _POINTS * (photos @ self._to_points[term]) + priors[term]
        errors = np.where(applies, (_DECIDED - odds).clip(min=0), (-_DECIDED - odds).clip(max=0))
        centred = photos - centre
        kernel = centred @ centred.T + _RIDGE * np.eye(len(photos))
        return (np.linalg.solve(kernel, errors) @ centred).astype(np.float32)

    def fits(
        self, log_odds: Floats, least: float, length: int = SHORTLIST, only: int | None = None
    ) -> Iterator[list[Fit]]:
        """For each photo, those of its best terms and their parents that reach `least`.

        `only` asks about one term alone.
        """
        wanted = slice(self._size) if only is None else (self._lineages == only).any(axis=1)
        hopeful = probability(log_odds[:, wanted].max(axis=1).clip(_NEVER)) >= least
        found = self._fits(log_odds[hopeful], least, length, only)
        return (next(found) if has_hope else [] for has_hope in hopeful)

    def _fits(
        self, log_odds: Floats, least: float, length: int, only: int | None
    ) -> Iterator[list[Fit]]:
        own, general = np.split(log_odds, [self._size], axis=1)
        merit = own if only is None else np.where(np.arange(self._size) == only, np.inf, own)
        terms = largest(merit, length)[0]
        rivals = np.hstack([terms, self._size + largest(general, _GENERAL_RIVALS)[0]])
        scores = np.take_along_axis(log_odds, rivals, axis=1).clip(_NEVER)
        nodes, chances, shares = self._compete(rivals, scores, terms.shape[1])
        kept = (nodes >= 0) & ~self._headings[nodes] & (chances >= least)
        kept &= only is None or nodes == only
        for row, order in enumerate(np.argsort(-chances, axis=1, kind="stable")):
            at = order[kept[row, order]]
            found: dict[int, Fit] = {}
            cells = (field[row, at].tolist() for field in (nodes, chances, shares))
            for fit in map(Fit, *cells):
                found.setdefault(fit.term, fit)
            yield list(found.values())

    def _compete(self, rivals: Ids, scores: Floats, length: int) -> tuple[Ids, Floats, Floats]:
        """A shortlisted term speaks for each level of its path, against the terms outside it."""
        meanings = self._meanings[rivals]
        closeness = meanings[:, :length] @ meanings.swapaxes(1, 2)
        lead = np.clip(scores[:, None, :] - scores[:, :length, None], -20, 20)
        pressure = np.clip((closeness - 0.15) / 0.55, 0, 1) * np.exp(lead / _SOFTNESS)
        mass = np.clip(closeness / 0.5, 0, 1) ** 2 * np.exp(lead / _SHARE_SOFTNESS)
        lineages = self._lineages[rivals]
        depths = np.count_nonzero(lineages >= 0, axis=2)
        same = lineages[:, :length, None] == lineages[:, None, :]
        in_facet = same[..., 0]
        is_parent = (same | (lineages < 0)[:, None]).all(axis=3)
        levels = []
        for level in range(depths[:, :length].max()):
            inside = same[..., level]
            rivals_lead = _SOFTNESS * np.log1p((pressure * ~(inside | is_parent)).sum(axis=2))
            share = (mass * inside).sum(axis=2) / ((mass * (in_facet | inside)).sum(axis=2) + 1e-9)
            chance = probability(scores[:, :length] + _RIVALS * rivals_lead) * share
            levels.append((lineages[:, :length, level], chance, share))
        nodes, chances, shares = map(np.hstack, zip(*levels, strict=True))
        return nodes, chances, shares

    def most_specific(self, fits: list[Fit], most_a_facet: int | None = None) -> list[Fit]:
        """A term stands for its parents if it leads its rivals; otherwise its parent stands."""
        clear = [fit for fit in fits if fit.share >= 0.5]
        implied = {parent for fit in clear for parent in self.path(fit.term)[:-1]}
        chosen: list[Fit] = []
        facets: list[int] = []
        for fit in clear:
            facet = self.path(fit.term)[0]
            if fit.term not in implied and facets.count(facet) != most_a_facet:
                chosen.append(fit)
                facets.append(facet)
        return chosen

    def path(self, term: int) -> list[int]:
        return [each for each in self._lineages[term].tolist() if each >= 0]


def _lineages(parents: Ids) -> Ids:
    """For each term, those from the top down to itself, padded with -1."""
    paths: list[list[int]] = []
    for term, parent in enumerate(parents.tolist()):
        paths.append([*(paths[parent] if parent >= 0 else ()), term])
    depth = max(map(len, paths))
    return np.array([path + [-1] * (depth - len(path)) for path in paths])
