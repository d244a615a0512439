"""Propose photos for an article: a lead picture, and varied ones for its passages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Mask, best_first, largest
from pictopic.collection.progress import Progress
from pictopic.collection.search.articles.fit import Fit, Fitting
from pictopic.collection.search.articles.mentions import Mentions
from pictopic.collection.search.articles.outline import Outline
from pictopic.collection.search.request.lexicon import Lexicon
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.offered import offered_files
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors

LESS_LIKELY = 40

_SHORTLIST = 100  # a passage
_SAME_PASSAGE_POINTS, _SAME_SUBJECT_POINTS = 0.3, 0.2
_KIN_POINTS = [1.5, 3.0]
_REPEAT_POINTS = 1.5
_LIKELY, _LIKELY_A_PASSAGE = 24, 4  # at most, whichever is more
_LEAD_OWN_SHARE, _LEAD_STAR_POINTS, _LEAD_WIDE_POINTS = 0.3, 0.08, 0.3


@dataclass(frozen=True)
class Illustration:
    path: str
    id: int
    score: float
    """Higher is better. It falls for a photo that adds little to those before it."""
    passage: str
    why: str
    lead: bool = False
    """It stands best for the article as a whole, and comes first."""
    likely: bool = True
    """False for the photos that follow on request."""


class _Pick(NamedTuple):
    photo: int
    passage: int
    score: float
    likely: bool


def illustrate(
    snapshot: Snapshot,
    words: WordVectors,
    beliefs: Beliefs | None,
    article: Outline,
    progress: Progress,
    *,
    limit: int | None,
    less_likely: bool,
    cut_off: bool,
) -> list[Illustration]:
    offered_as = offered_files(snapshot)
    offered = snapshot.mask(offered_as[offered_as > 0])
    if not (article.passages and offered.any()):
        return []
    reader = Mentions(Lexicon(snapshot, beliefs), beliefs, offered_as)
    fit = Fitting(snapshot, words, offered, article).fit(reader, progress)
    choice = _Choice(snapshot, fit)
    picks = chain(
        choice.likely(),
        choice.less_likely() if less_likely or not cut_off else (),
        () if cut_off else choice.others(offered),
    )
    return _explained(snapshot, article, fit, list(islice(picks, limit)))


class _Choice:
    """Takes the best pair of passage and photo again and again.

    A passage counts for less with each photo that it has, so a photo may go to its next best.
    So do all passages on that subject, which leaves room for the article's other subjects.
    """

    def __init__(self, snapshot: Snapshot, fit: Fit) -> None:
        self._snapshot, self._fit = snapshot, fit
        self._vectors = snapshot.vectors.read(fit.photos)
        self._repetition = np.zeros(len(fit.photos), np.float32)
        self._taken = np.zeros(len(fit.photos), np.bool_)
        self._lowest = np.inf

    def likely(self) -> Iterator[_Pick]:
        if passages := int(self._fit.suits.any(axis=1).sum()):
            scores = np.where(self._fit.suits, self._fit.scores, -np.inf)
            room = max(_LIKELY_A_PASSAGE, -(-_LIKELY // passages))
            yield from self._varied(scores, room, lead=self._lead(scores.max(axis=0)))

    def less_likely(self) -> Iterator[_Pick]:
        return islice(self._varied(self._fit.scores.copy(), LESS_LIKELY, lead=None), LESS_LIKELY)

    def others(self, offered: Mask) -> Iterator[_Pick]:
        fit = self._fit
        passages = np.zeros(self._snapshot.size, np.int64)
        passages[fit.photos] = fit.scores.argmax(axis=0)
        left = offered & ~self._snapshot.mask(fit.photos[self._taken])
        for photo in best_first(fit.whole, left, None).tolist():
            yield _Pick(
                photo, int(passages[photo]), min(float(fit.whole[photo]), self._lowest), False
            )

    def _lead(self, best_scores: Floats) -> int:
        """Stars and a wide format decide among photos that fit about as well."""
        snapshot, photos = self._snapshot, self._fit.photos
        merit = self._fit.scores.mean(axis=0) + _LEAD_OWN_SHARE * best_scores
        merit += _LEAD_STAR_POINTS * snapshot.ratings[photos].clip(0)
        merit += _LEAD_WIDE_POINTS * snapshot.columns.orientations["landscape"][photos]
        return int(merit.argmax())

    def _varied(self, scores: Floats, room: int, lead: int | None) -> Iterator[_Pick]:
        """At most `room` photos a passage. Overwrites `scores`."""
        scores[:, self._taken] = -np.inf
        passage = 0 if lead is None else int(scores[:, lead].argmax())
        columns, scores = largest(scores, _SHORTLIST)
        counts = np.zeros(len(scores), np.int64)
        while True:
            is_out = self._taken | (self._repetition == 1)
            merit = scores - np.where(is_out, np.inf, _REPEAT_POINTS * self._repetition**3)[columns]
            if merit.max() == -np.inf:
                return
            column = lead
            if column is None or counts.any():
                passage, place = divmod(int(merit.argmax()), merit.shape[1])
                column = int(columns[passage, place])
            self._lowest = min(float(merit.max()), self._lowest)
            self._take(column)
            yield _Pick(int(self._fit.photos[column]), passage, self._lowest, lead is not None)
            counts[passage] += 1
            scores[passage] -= _SAME_PASSAGE_POINTS if counts[passage] < room else np.inf
            scores -= _SAME_SUBJECT_POINTS * self._kinship(column, passage)[:, None]

    def _take(self, column: int) -> None:
        self._taken[column] = True
        likeness = self._vectors @ self._vectors[column]
        repeating = np.interp(likeness, self._snapshot.model.scales.repeating, [0, 1])
        np.maximum(self._repetition, repeating, out=self._repetition)

    def _kinship(self, column: int, passage: int) -> Floats:
        """From 0 to 1: how far a photo has served each passage, by fitting that one too."""
        behind = self._fit.scores[passage, column] - self._fit.scores[:, column]
        return np.interp(behind, _KIN_POINTS, [1, 0]).astype(np.float32)


def _explained(
    snapshot: Snapshot, article: Outline, fit: Fit, picks: Sequence[_Pick]
) -> list[Illustration]:
    paths = snapshot.store.photos.paths(pick.photo for pick in picks)
    return [
        Illustration(
            paths[pick.photo][0],
            pick.photo,
            pick.score,
            article.passages[pick.passage].text,
            _why(fit, pick) if pick.likely else "no close match",
            lead=pick.likely and not rank,
            likely=pick.likely,
        )
        for rank, pick in enumerate(picks)
        if pick.photo in paths
    ]


def _why(fit: Fit, pick: _Pick) -> str:
    looks = fit.looks[pick.passage, np.searchsorted(fit.photos, pick.photo)]
    named = [each.reason for each in fit.mentions[pick.passage] if pick.photo in each.photos]
    return "; ".join(["looks like the passage"] * bool(looks) + named)
