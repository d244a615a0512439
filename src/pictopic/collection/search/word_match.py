"""How well each photo answers some words, by what was typed, what was learned and its pixels."""

from collections.abc import Sequence

import numpy as np

from pictopic.arrays import Floats, Mask, best_first
from pictopic.collection.search.likeness import Pixels
from pictopic.collection.search.request.dictionary import is_english
from pictopic.collection.search.typed_words import Concept, find_concepts
from pictopic.collection.search.word_evidence import (
    WORTH_SHOWING,
    Reason,
    combined,
    evidence_for,
    inferred,
    rejected,
)
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.subjects import is_name
from pictopic.collection.vocabulary.naming import with_preferred_names
from pictopic.relevance import ranking
from pictopic.relevance.ranking import Presence
from pictopic.store.terms import Term

_SYNONYM_LOG_ODDS = 1.8
_AS_GOOD_AS_SAME = 0.75
_BEST_MATCHES = 20
_SUBJECT_AMONG_WORDS = 12


def visible_part(words: Sequence[str], concepts: Sequence[Concept], beliefs: Beliefs | None) -> str:
    """The words without the owner's private ones, which would only mislead the text model."""
    public = [each.text for each in concepts if not (beliefs and beliefs.is_private(*each.terms))]
    return " ".join(words if len(public) == len(concepts) else public)


def main_term(concepts: Sequence[Concept], beliefs: Beliefs | None) -> Term | None:
    """The keyword that words name, if any. Of namesakes, the one that the text model means."""
    terms = concepts[0].terms if len(concepts) == 1 else []
    if beliefs and (known := list(filter(beliefs.knows, terms))):
        return max(known, key=beliefs.familiarity)
    return terms[0] if terms else None


class WordMatch:
    def __init__(
        self,
        snapshot: Snapshot,
        pixels: Pixels,
        beliefs: Beliefs | None,
        words: Sequence[str],
        allowed: Mask,
    ) -> None:
        self._snapshot, self._pixels, self._beliefs = snapshot, pixels, beliefs
        self._allowed, self._text = allowed, " ".join(words)
        self._concepts = concepts = find_concepts(snapshot.store, words)
        self._evidence = [evidence_for(concept, snapshot, beliefs) for concept in concepts]
        self._visible = visible_part(words, concepts, beliefs)
        self._term = main_term(concepts, beliefs)
        seen = with_preferred_names(snapshot.store, self._visible or self._text, is_english)
        self.likeness = pixels.likeness(seen, self._term)
        self.coverage, self.relevant = combined(self._evidence, snapshot.size)
        self.reasons = [reason for each in self._evidence for reason in each.reasons]
        self._presence = Presence.COMMON
        if is_name(self._text) and all(each.log_odds is None for each in self._evidence):
            self._borrow_from_related_keyword()
        if self._visible:
            self._add_look_alikes()
        for concept in concepts:
            self.relevant[rejected(concept, snapshot)] = False
        for concept in concepts if len(concepts) == 1 else ():
            self.relevant |= snapshot.mask(concept.carriers)

    def scores(self, *, level: bool) -> Floats:
        """With `level`, photos that surely fit score alike, so that other aims can reorder them."""
        order = ranking.levelled(self.likeness.order) if level else self.likeness.order
        if not (self._beliefs and self._term) or (log_odds := self._evidence[0].log_odds) is None:
            return order + np.float32(ranking.TYPED_POINTS) * self.coverage
        scores = ranking.belief_points(log_odds, self._beliefs.belief_weight(self._term), level)
        scores += order
        if self._beliefs.is_default:
            scores[self._evidence[0].stated] += ranking.STATED_POINTS
        scores[rejected(self._concepts[0], self._snapshot)] = ranking.UNLIKELY
        return scores

    def side_scores(self) -> Floats:
        """For words that stand beside a subject or an example, and must not outweigh it."""
        return self.likeness.order + np.float32(ranking.TYPED_POINTS / 2) * self.coverage

    def widen_to_subject(self) -> None:
        """If a description fits next to nothing, the photos of its subject are hits too.

        The subject is the word that is nearest in meaning to the whole.
        """
        hits = self.relevant & self._allowed
        if (
            is_name(self._text)
            or not (self._concepts and self._snapshot.embedded.any())
            or not ranking.is_next_to_nothing(self.likeness.points[hits])
        ):
            return
        names = [concept.text for concept in self._concepts[:_SUBJECT_AMONG_WORDS]]
        whole = self._pixels.meaning(self._text)
        name = max(names, key=lambda name: float(self._pixels.meaning(name) @ whole))
        subject = WordMatch(self._snapshot, self._pixels, self._beliefs, [name], self._allowed)
        if subject._presence != Presence.ABSENT:
            self.relevant |= subject.relevant
            self.reasons += subject.reasons

    def _add_look_alikes(self) -> None:
        points, order, _, specificity, _ = self.likeness
        if is_name(self._visible) and not all(concept.terms for concept in self._concepts):
            keyworded = self._beliefs is not None
            self._presence = ranking.presence(points, self._allowed, specificity, keyworded)
        enough = ranking.points_needed(points, self._allowed, self._presence)
        alike = points > enough
        if self._presence == Presence.COMMON:
            alike[ranking.in_background(order, points, self._allowed, enough)] = True
        self.relevant |= alike
        if self._presence == Presence.ABSENT:
            nearest = alike & (points < ranking.PLAIN_POINTS)
            self.reasons.append(Reason(nearest, f'nearest thing to "{self._visible}"'))
            alike &= ~nearest
        else:
            self.relevant |= points > enough - self.coverage
        self.reasons.append(Reason(alike, f'looks like "{self._visible}"'))

    def _borrow_from_related_keyword(self) -> None:
        """A keyword that is close in meaning counts as far as the best matches so far have it."""
        beliefs, order = self._beliefs, self.likeness.order
        if not (
            beliefs and (relative := beliefs.nearest_keyword(self._pixels.meaning(self._text)))
        ):
            return
        carriers = self._snapshot.store.keywords.photos_with(relative.term.id)
        chance = ranking.probability(beliefs.log_odds(relative.term, carriers))
        best = best_first(
            self.likeness.points, self._allowed, min(_BEST_MATCHES, len(carriers) + 1)
        )
        share = float(chance[best].sum()) / max(len(best), 1)
        sameness = relative.closeness * share
        # Some of the best matches for "fox" are coyotes, but most of those for "automobile" cars.
        weight = _SYNONYM_LOG_ODDS * beliefs.belief_weight(relative.term) * sameness * share
        order += weight * chance
        if sameness >= _AS_GOOD_AS_SAME:
            self.relevant |= chance >= 0.5
        if sameness >= WORTH_SHOWING:
            related = self._snapshot.mask(carriers)
            self.reasons.append(Reason(related, f'related keyword "{relative.term.label}"'))
            self.reasons.append(inferred(relative.term, chance, related))
