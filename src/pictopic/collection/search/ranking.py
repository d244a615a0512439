"""Rank a collection for a query."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids, best_first
from pictopic.collection.search.filters import passing
from pictopic.collection.search.query import Query
from pictopic.collection.search.stacks import first_of_each, other_files
from pictopic.collection.search.typed_words import Concept, find_concepts
from pictopic.collection.search.word_evidence import (
    WORTH_SHOWING,
    ConceptMatch,
    Reason,
    combined,
    evidence_for,
    inferred,
    rejected,
)
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.subjects import is_name
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.relevance import ranking

_SYNONYM_POINTS = 4.5
_AS_GOOD_AS_SAME = 0.75
_BEST_MATCHES = 20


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


class _Likeness(NamedTuple):
    """What the pixels alone say of a text."""

    points: Floats
    """Positive where they show it."""
    order: Floats
    """To rank by."""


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
        self._words, self._beliefs = words, beliefs
        self.scores = np.zeros(snapshot.size, np.float32)
        self._allowed = snapshot.listed.copy()
        self._relevant = np.ones(snapshot.size, np.bool_)
        self._wanted_points = np.zeros(snapshot.size, np.float32)
        self._reasons: list[Reason] = []
        self._no_reason = (
            "no close match" if query.words or like is not None else "passes the filters"
        )
        for condition in query.filters:
            self._allowed &= passing(snapshot, condition)
        if query.words:
            self._seek(query)
        if like is not None:
            self._resemble(like, alone=not query.words)
        if unlike is not None:
            self.scores -= self._example_points(unlike).max(axis=0).clip(-1)
        for text in query.excluded:
            self._avoid(text)

    def best(self, limit: int | None, cut_off: bool) -> Ids:
        return best_first(
            self.scores, self._allowed & self._relevant if cut_off else self._allowed, limit
        )

    def page(self, limit: int | None, offset: int, cut_off: bool, stack: bool) -> list[Hit]:
        end = None if limit is None else offset + limit
        if not stack:
            return self.hits(self.best(end, cut_off)[offset:])
        ids = first_of_each(lambda depth: self.best(depth, cut_off), self._snapshot.pictures, end)
        others = other_files(self._store, ids[offset:].tolist())
        return [replace(hit, stack=others.get(hit.id, [])) for hit in self.hits(ids[offset:])]

    def hits(self, ids: Ids) -> list[Hit]:
        reasons: list[dict[str, None]] = [{} for _ in ids]
        for photos, text, probabilities in self._reasons:
            for rank in np.flatnonzero(photos[ids]).tolist():
                chance = None if probabilities is None else min(probabilities[ids[rank]], 0.99)
                reasons[rank][text if chance is None else f"{text} ({chance:.0%})"] = None
        places = self._store.photos.paths(ids.tolist())
        return [
            Hit(places[photo][0], score, "; ".join(why) or self._no_reason, places[photo][1], photo)
            for photo, score, why in zip(
                ids.tolist(), self.scores[ids].tolist(), reasons, strict=True
            )
            if photo in places
        ]

    def _seek(self, query: Query) -> None:
        concepts = find_concepts(self._store, query.words)
        evidence = self._evidence(concepts)
        coverage, complete = combined(evidence, self._snapshot.size)
        self._reasons += [reason for each in evidence for reason in each.reasons]
        visible = self._visible_part(query, concepts)
        points, self.scores = self._looks_like(visible or query.text)
        self._wanted_points, self._relevant = points, complete
        if is_name(query.text) and all(each.log_odds is None for each in evidence):
            self._borrow_from_related_keyword(query.text)
        if len(evidence) == 1 and evidence[0].log_odds is not None:
            self.scores *= evidence[0].text_weight
            self.scores += evidence[0].log_odds
        else:
            self.scores += ranking.TYPED_POINTS * coverage
        if visible:
            enough = ranking.points_needed(points, self._allowed)
            self._relevant |= points > enough - coverage
            self._reasons.append(Reason(points > enough, f'looks like "{visible}"'))
        for concept in concepts:
            self._relevant[rejected(concept, self._snapshot)] = False
        for concept in concepts if len(concepts) == 1 else ():
            self._relevant |= self._snapshot.mask(concept.carriers)

    def _borrow_from_related_keyword(self, name: str) -> None:
        """A keyword that is close in meaning counts as far as the best matches so far have it."""
        beliefs, words = self._beliefs, self._words
        if not (
            beliefs
            and (relative := beliefs.nearest_keyword(words.of_text(name) - words.neutral_word))
        ):
            return
        carriers = self._store.keywords.photos_with(relative.term.id)
        chance = ranking.probability(beliefs.log_odds(relative.term, carriers))
        best = best_first(self.scores, self._allowed, min(_BEST_MATCHES, len(carriers) + 1))
        sameness = relative.closeness * float(chance[best].sum()) / max(len(best), 1)
        self.scores += _SYNONYM_POINTS * sameness * chance
        if sameness >= _AS_GOOD_AS_SAME:
            self._relevant |= chance >= 0.5
        if sameness >= WORTH_SHOWING:
            related = self._snapshot.mask(carriers)
            self._reasons.append(Reason(related, f'related keyword "{relative.term.label}"'))
            self._reasons.append(inferred(relative.term, chance, related))

    def _visible_part(self, query: Query, concepts: Sequence[Concept]) -> str:
        """The query without the owner's private words, which would only mislead the text model."""
        beliefs = self._beliefs
        public = [c.text for c in concepts if not (beliefs and beliefs.is_private(*c.terms))]
        return query.text if len(public) == len(concepts) else " ".join(public)

    def _looks_like(self, text: str) -> _Likeness:
        snapshot = self._snapshot
        if not snapshot.embedded.any():
            points = np.full(snapshot.size, ranking.UNSEEN_POINTS, np.float32)
            return _Likeness(points, points.copy())
        # The part that all texts share is stored unrounded, which leaves less to round.
        departure = self._words.of_text(text) - self._words.neutral_word
        if is_name(text):
            departure *= ranking.damping(departure, self._words.mean_distance_from_centre)
        similarity = snapshot.similarities(departure[None], self._allowed)[0]
        similarity += snapshot.to_neutral_word
        baselines = snapshot.baselines
        if is_name(text):
            order_from = baselines.neutral if self._beliefs else baselines.strict
        else:  # a good description of a photo also names its best subject
            order_from = baselines.typical
        points = baselines.points(similarity, baselines.strict)
        order = baselines.points(similarity, order_from, out=similarity)
        unseen = np.flatnonzero(~snapshot.embedded)
        points[unseen] = order[unseen] = ranking.UNSEEN_POINTS
        return _Likeness(points, order)

    def _evidence(self, concepts: Sequence[Concept]) -> list[ConceptMatch]:
        return [evidence_for(concept, self._snapshot, self._beliefs) for concept in concepts]

    def _example_points(self, examples: Floats) -> Floats:
        scales, similarity = (
            self._words.model.scales,
            self._snapshot.similarities(examples, self._allowed),
        )
        points = (similarity - scales.alike) / scales.image_step
        points[:, ~self._snapshot.embedded] = ranking.UNSEEN_POINTS
        return points

    def _resemble(self, examples: Floats, *, alone: bool) -> None:
        each = self._example_points(examples)
        points = (each.max(axis=0) + each.mean(axis=0)) / 2
        self.scores = self.scores.clip(-6) + points
        self._relevant = each.max(axis=0) > 0 if alone else self.scores > 0
        self._reasons.append(Reason(each.max(axis=0) > 0, "looks like the example"))

    def _avoid(self, text: str) -> None:
        concepts = find_concepts(self._store, [text])
        self._allowed &= ~combined(self._evidence(concepts), self._snapshot.size)[1]
        if self._visible_part(Query([text]), concepts):
            points = self._looks_like(text).points
            self._allowed &= ~ranking.shows_unwanted(points, self._wanted_points)
            self.scores -= ranking.UNWANTED_SHARE * points
