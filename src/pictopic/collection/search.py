"""Rank a collection for a query."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pictopic.collection.filters import passing
from pictopic.collection.query import Query
from pictopic.collection.snapshot import Snapshot
from pictopic.collection.subjects import encode_subjects, is_name
from pictopic.collection.typed_words import Concept, find_concepts, weight
from pictopic.encoders import Encoder
from pictopic.relevance import ranking
from pictopic.relevance.ranking import Floats, Mask
from pictopic.store import Store
from pictopic.store.database import Ids


@dataclass(frozen=True)
class Hit:
    path: str
    score: float
    """Higher is better; comparable within one search only."""
    why: str
    offline: bool = False


class _Likeness(NamedTuple):
    """What the pixels alone say of a text."""

    points: Floats
    """Positive where they show it."""
    order: Floats
    """To rank by."""


class Search:
    """Gathers the evidence for one query: a score for each photo, and reasons to show it."""

    def __init__(self, store: Store, snapshot: Snapshot, encoder: Encoder | None) -> None:
        self._store = store
        self._snapshot = snapshot
        self._encoder = encoder
        self._scores = np.zeros(snapshot.size, np.float32)
        self._allowed = snapshot.listed.copy()
        self._relevant = np.ones(snapshot.size, np.bool_)
        self._wanted_points = np.zeros(snapshot.size, np.float32)
        self._reasons: list[tuple[Ids, str]] = []

    def run(self, query: Query, example: Floats | None, limit: int | None, cut: bool) -> list[Hit]:
        for condition in query.filters:
            passed = self._snapshot.mask(passing(self._store, condition))
            self._allowed &= ~passed if condition.negated else passed
        if query.words:
            self._seek(query)
        if example is not None:
            self._resemble(example, alone=not query.words)
        for text in query.excluded:
            self._avoid(text)
        best = _best(self._scores, self._allowed & self._relevant if cut else self._allowed, limit)
        open_ended = query.words or example is not None
        return self._hits(best, "no close match" if open_ended else "passes the filters")

    def _looks_like(self, text: str) -> _Likeness:
        snapshot = self._snapshot
        if self._encoder is None:
            unseen = np.full(snapshot.size, ranking.UNSEEN_POINTS, np.float32)
            return _Likeness(unseen, unseen)
        similarity = snapshot.similarities(encode_subjects(self._encoder, [text]))[0]
        points = ranking.text_points(similarity, snapshot.baselines)
        # A photo's bar comes from its main subject, which a good description of it also names.
        order = (
            points if is_name(text) else ranking.text_points(similarity, snapshot.typical_baseline)
        )
        points[~snapshot.embedded] = order[~snapshot.embedded] = ranking.UNSEEN_POINTS
        return _Likeness(points, order)

    def _seek(self, query: Query) -> None:
        points, order = self._looks_like(query.text)
        self._wanted_points = points
        enough = ranking.points_needed(points[self._allowed])
        concepts = find_concepts(self._store, query.words)
        coverage, complete = self._typed(concepts)
        self._scores += order + ranking.TYPED_POINTS * coverage
        self._relevant &= complete | (points + coverage > enough)
        mentions = [mention for concept in concepts for mention in concept.mentions]
        self._reasons += [(mention.photos, mention.reason) for mention in mentions]
        self._reasons.append((np.flatnonzero(points > enough), f'looks like "{query.text}"'))

    def _typed(self, concepts: list[Concept]) -> tuple[Floats, Mask]:
        """How much of the query was typed for each photo, and whether all of it was."""
        coverage = np.zeros(self._snapshot.size, np.float32)
        complete = np.full(self._snapshot.size, bool(concepts))
        total = 0.0
        for concept in concepts:
            support = concept.support(self._snapshot.size)
            coverage += weight(support) * support
            total += weight(support)
            complete &= support > 0
        return coverage / (total or 1), complete

    def _resemble(self, example: Floats, *, alone: bool) -> None:
        points = ranking.image_points(self._snapshot.similarities(example[None])[0])
        points[~self._snapshot.embedded] = ranking.UNSEEN_POINTS
        self._scores += points
        self._relevant = points > 0 if alone else self._scores > 0
        self._reasons.append((np.flatnonzero(points > 0), "looks like the example"))

    def _avoid(self, text: str) -> None:
        _, typed = self._typed(find_concepts(self._store, [text]))
        points = self._looks_like(text).points
        self._allowed &= ~typed & ~ranking.shows_unwanted(points, self._wanted_points)
        self._scores -= ranking.UNWANTED_SHARE * points

    def _hits(self, ids: Ids, default_reason: str) -> list[Hit]:
        reasons: list[dict[str, None]] = [{} for _ in ids]
        rank = np.full(self._snapshot.size, -1)
        rank[ids] = np.arange(len(ids))
        for photos, reason in self._reasons:
            ranks = rank[photos[photos < len(rank)]]
            for position in ranks[ranks >= 0].tolist():
                reasons[position][reason] = None
        places = self._store.photos.paths(ids.tolist())
        return [
            Hit(places[photo][0], score, "; ".join(why) or default_reason, places[photo][1])
            for photo, score, why in zip(
                ids.tolist(), self._scores[ids].tolist(), reasons, strict=True
            )
            if photo in places
        ]


def _best(scores: Floats, eligible: Mask, limit: int | None) -> Ids:
    ids = np.flatnonzero(eligible)
    if limit and limit < len(ids):
        ids = ids[scores[ids] >= np.partition(scores[ids], -limit)[-limit]]
    return ids[np.argsort(-scores[ids], kind="stable")[:limit]]
