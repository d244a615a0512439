"""Propose photos for an article: varied ones, each for the passage that it suits best."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids, best_first
from pictopic.collection.progress import Progress
from pictopic.collection.search.typed_words import Concept, find_keywords
from pictopic.collection.state.beliefs import Beliefs, kind_of
from pictopic.collection.state.snapshot import Snapshot
from pictopic.errors import QueryError

MAX_PASSAGES = 2000

_SUITS = 0.0  # in points
_BY_CHANCE = [1.0, 2.2]  # the best photo's points for unrelated prose, among 100 and a million
_LUCK_OF_TEN_PASSAGES = 0.9  # the best of many passages does better by chance alone
_CANDIDATES = 300
_SHOWN_PER_PASSAGE = 4
_KEYWORD_POINTS = 1.0
_NAME_POINTS = 5.0  # the pixels cannot speak for a name that the model does not know
_SAME_PASSAGE_POINTS = 0.4
_REPEAT_POINTS = 3.0
_PASSAGES_A_SCAN = 16


@dataclass(frozen=True)
class Illustration:
    path: str
    id: int
    score: float
    """Higher is better. It falls for a photo that adds little to those before it."""
    passage: str
    why: str


class _Pick(NamedTuple):
    photo: int
    score: float
    suits: bool


class Illustrating:
    def __init__(
        self, snapshot: Snapshot, beliefs: Beliefs | None, progress: Progress, text: str
    ) -> None:
        from pictopic.text import passages

        self._snapshot, self._beliefs, self._progress = snapshot, beliefs, progress
        self._passages = list(dict.fromkeys(passages(text)))
        if len(self._passages) > MAX_PASSAGES:
            raise QueryError(
                f"a text to illustrate can have {MAX_PASSAGES:,} passages, not"
                f" {len(self._passages):,}; match its chapters one by one"
            )
        self._points = np.full(self._snapshot.size, -np.inf, np.float32)
        self._passage_of = np.zeros(self._snapshot.size, np.int64)

    def best(self, limit: int | None, cut_off: bool) -> list[Illustration]:
        if not (self._passages and self._snapshot.embedded.any()):
            return []
        self._score()
        picks = self._varied() if cut_off else self._all()
        return self._explained(list(islice(picks, limit)))

    def _score(self) -> None:
        snapshot = self._snapshot
        by_chance = np.interp(math.log10(snapshot.embedded.sum()), [2, 6], _BY_CHANCE)
        strongest = -math.inf
        for start in range(0, len(self._passages), _PASSAGES_A_SCAN):
            some = self._passages[start : start + _PASSAGES_A_SCAN]
            similarities = snapshot.similarities(snapshot.model.encoder.encode_texts(some))
            for number, similarity in enumerate(similarities, start):
                points, evidence = self._passage_points(self._passages[number], similarity)
                strongest = max(strongest, evidence)
                if evidence < by_chance:
                    points += _SUITS - max(by_chance, points[snapshot.embedded].max())
                self._passage_of[points > self._points] = number
                np.maximum(self._points, points, out=self._points)
            self._progress("Reading passages", start + len(some), len(self._passages))
        if strongest < by_chance + _LUCK_OF_TEN_PASSAGES * math.log10(len(self._passages)):
            self._points += _SUITS - max(_SUITS, self._points[snapshot.embedded].max())

    def _passage_points(self, passage: str, similarity: Floats) -> tuple[Floats, float]:
        """Each photo's points, and the best that pixels and private keywords alone reach.

        Any text mentions some common keyword, such as "people", so those only order the photos.
        """
        snapshot = self._snapshot
        points = snapshot.baselines.points(similarity, snapshot.baselines.strict)
        evidence = points.copy()
        for concept in self._keywords_in(passage):
            carriers = concept.carriers[concept.carriers < snapshot.size]
            points[carriers] += self._worth(concept)
            if self._is_private(concept):
                evidence[carriers] += self._worth(concept)
        return points, float(evidence[snapshot.embedded].max())

    def _is_private(self, concept: Concept) -> bool:
        return bool(self._beliefs and self._beliefs.is_private(*concept.terms))

    def _keywords_in(self, passage: str) -> list[Concept]:
        concepts = find_keywords(self._snapshot.store, passage.split())
        return [each for each in concepts if self._says_something(each)]

    def _says_something(self, concept: Concept) -> bool:
        """An article that mentions a year, or the word "archive", is not about those photos."""
        kinds = {kind_of(term, self._snapshot, self._beliefs) for term in concept.terms}
        return kinds != {"housekeeping"} and any(map(str.isalpha, concept.text))

    def _worth(self, concept: Concept) -> float:
        """A keyword on more than a tenth of the photos says less."""
        if concept.text[0].isupper() and self._is_private(concept):
            return _NAME_POINTS
        rarity = math.log10(self._snapshot.size / max(len(concept.carriers), 1))
        return _KEYWORD_POINTS * min(rarity, 1)

    def _candidates(self) -> Ids:
        """The best of each passage come first, so that one passage cannot crowd out the others."""
        snapshot = self._snapshot
        ids = best_first(self._points, snapshot.embedded & (self._points > _SUITS), None)
        by_passage = np.argsort(self._passage_of[ids], kind="stable")
        passages = self._passage_of[ids[by_passage]]
        rank = np.arange(len(ids)) - np.searchsorted(passages, passages)
        room = max(_CANDIDATES, _SHOWN_PER_PASSAGE * len(self._passages))
        return ids[np.sort(by_passage[np.argsort(rank, kind="stable")[:room]])]

    def _varied(self) -> Iterator[_Pick]:
        ids = self._candidates()
        vectors, passages = self._snapshot.vectors.read(ids), self._passage_of[ids]
        points, repetition = self._points[ids], np.zeros(len(ids))
        for _ in ids:
            scores = points - _REPEAT_POINTS * repetition
            best = int(scores.argmax())
            if scores[best] <= _SUITS - 1:
                return
            yield _Pick(int(ids[best]), float(scores[best]), True)
            likeness = np.interp(
                vectors @ vectors[best], self._snapshot.model.scales.repeating, [0, 1]
            )
            repetition = np.maximum(repetition, likeness)
            points[passages == passages[best]] -= _SAME_PASSAGE_POINTS
            points[best] = points[likeness == 1] = -np.inf

    def _all(self) -> Iterator[_Pick]:
        remaining, lowest = self._snapshot.embedded.copy(), math.inf
        for pick in self._varied():
            remaining[pick.photo], lowest = False, pick.score
            yield pick
        for photo in best_first(self._points, remaining, None).tolist():
            points = float(self._points[photo])
            yield _Pick(photo, min(points, lowest), points > _SUITS)

    def _explained(self, picks: Sequence[_Pick]) -> list[Illustration]:
        paths = self._snapshot.store.photos.paths(pick.photo for pick in picks)
        numbers = {int(self._passage_of[pick.photo]) for pick in picks if pick.suits}
        keywords = {number: self._keywords_in(self._passages[number]) for number in numbers}
        found = []
        for photo, score, suits in picks:
            number = int(self._passage_of[photo])
            why = self._why(photo, keywords[number]) if suits else "no close match"
            found.append(Illustration(paths[photo][0], photo, score, self._passages[number], why))
        return found

    def _why(self, photo: int, keywords: Sequence[Concept]) -> str:
        carried = [each for each in keywords if photo in each.carriers]
        reasons = [f'keyword "{each.terms[0].spelling}"' for each in carried]
        if not carried or self._points[photo] - sum(map(self._worth, carried)) > 0:
            reasons.insert(0, "looks like the passage")
        return "; ".join(reasons)
