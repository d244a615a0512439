"""Rank a collection for a query."""

from dataclasses import dataclass, field

import numpy as np

from pictopic.arrays import Floats, Ids, Mask, best_first
from pictopic.collection.search.example_images import ExampleImages
from pictopic.collection.search.exclusion import exclusion
from pictopic.collection.search.filters import passing
from pictopic.collection.search.likeness import Pixels
from pictopic.collection.search.query import Query
from pictopic.collection.search.request.lexicon import Lexicon
from pictopic.collection.search.word_evidence import Reason
from pictopic.collection.search.word_match import WordMatch
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors

_WISH_WEIGHT = 1.5


@dataclass(frozen=True)
class Hit:
    path: str
    score: float
    """Higher is better; comparable within one search only."""
    why: str
    offline: bool
    id: int
    stack: list[str] = field(default_factory=list, hash=False)
    """In a stacked search, the paths of the picture's other files, the best first."""
    rejected: bool = False
    """Its rating says so."""


class Search:
    """Gathers the evidence for one query: a score for each photo, and reasons to show it."""

    def __init__(
        self,
        snapshot: Snapshot,
        words: WordVectors,
        beliefs: Beliefs | None,
        query: Query,
        like: Floats | None = None,
        unlike: Floats | None = None,
    ) -> None:
        self._snapshot, self._store = snapshot, snapshot.store
        self._beliefs = beliefs
        self.scores = np.zeros(snapshot.size, np.float32)
        self._allowed = snapshot.listed.copy()
        self._relevant = np.ones(snapshot.size, np.bool_)
        self._reasons: list[Reason] = []
        self._no_reason = (
            "no close match" if query.words or like is not None else "passes the filters"
        )
        for condition in query.filters:
            self._allowed &= passing(Lexicon(snapshot, beliefs), condition)
        self._pixels = Pixels(snapshot, words, beliefs, self._allowed.copy())
        match = self._match(query.words) if query.words else None
        if match:
            match.widen_to_subject()
            self._relevant, self._reasons = match.relevant, match.reasons
            if like is None:
                level = bool(query.wishes or unlike is not None)
                self.scores = match.scores(level=level)
            else:
                self.scores = match.side_scores()
        for text in query.excluded:
            unwanted, penalty = exclusion(snapshot, self._pixels, beliefs, text, match)
            self._allowed &= ~unwanted
            self.scores -= penalty
        liked = None if like is None else ExampleImages(snapshot, like, self._allowed)
        if liked:
            self.scores += liked.scores()
            self._relevant = liked.hits(match)
            self._reasons.append(Reason(liked.alike, "looks like the example"))
        if unlike is not None:
            disliked = ExampleImages(snapshot, unlike, self._allowed)
            self._allowed &= ~disliked.same_pictures()
            self.scores -= disliked.penalty(self._allowed & self._relevant, liked)
        for wish in filter(None, map(str.split, query.wishes)):
            self.scores += _WISH_WEIGHT * self._match(wish).side_scores()

    def matching(self, cut_off: bool) -> Mask:
        return self._allowed & self._relevant if cut_off else self._allowed

    def best(self, limit: int | None, cut_off: bool) -> Ids:
        return best_first(self.scores, self.matching(cut_off), limit)

    def hits(self, ids: Ids) -> list[Hit]:
        reasons: list[dict[str, None]] = [{} for _ in ids]
        for photos, text, probabilities, evidence in self._reasons:
            ranks = np.flatnonzero(photos[ids])
            details = evidence(ids[ranks]) if evidence and len(ranks) else [""] * len(ranks)
            for rank, detail in zip(ranks.tolist(), details, strict=True):
                chance = None if probabilities is None else min(probabilities[ids[rank]], 0.99)
                reasons[rank][text if chance is None else f"{text} ({chance:.0%})"] = None
                if detail:
                    reasons[rank][detail] = None
        places = self._store.photos.paths(ids.tolist())
        return [
            Hit(places[photo][0], score, "; ".join(why) or self._no_reason, places[photo][1], photo)
            for photo, score, why in zip(
                ids.tolist(), self.scores[ids].tolist(), reasons, strict=True
            )
            if photo in places
        ]

    def _match(self, words: list[str]) -> WordMatch:
        return WordMatch(self._snapshot, self._pixels, self._beliefs, words, self._allowed)
