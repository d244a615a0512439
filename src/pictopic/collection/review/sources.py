"""Where a photo's suggestions come from: what was learned, a vocabulary, or both."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from pictopic.arrays import Floats, Ids, best_first
from pictopic.collection.review import suggestions
from pictopic.collection.review.audit import Finding, Findings, doubts
from pictopic.collection.review.suggestions import MAX_OFFERED, Candidates, Suggested
from pictopic.collection.review.term_suggestions import TermSuggestions
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.word_vectors import WordVectors
from pictopic.collection.vocabulary.naming import vocabulary_path
from pictopic.collection.vocabulary.terms import Terms
from pictopic.errors import AmbiguousKeyword, PictopicError
from pictopic.keywords import Keyword, fold_path, make_keyword
from pictopic.vocabularies import Entry


class Sources:
    def __init__(self, snapshot: Snapshot, beliefs: Beliefs | None, terms: Terms) -> None:
        self._snapshot, self._store = snapshot, snapshot.store
        self._beliefs, self._terms = beliefs, terms

    def of_all(self, ids: Ids, least: float, most: int) -> Candidates:
        beliefs = self._beliefs
        learned = suggestions.from_beliefs(beliefs, ids, None, least) if beliefs else None
        if controlled := self._controlled():
            return controlled.candidates(ids, least, most, learned)
        if learned and not self._wants_everyday():
            return learned
        return self._everyday().candidates(ids, least, most, learned)

    def counts(self, least: float) -> Counter[tuple[str, Keyword]]:
        """For how many photos each keyword is offered, by its label and levels."""
        snapshot, beliefs = self._snapshot, self._beliefs
        if beliefs and not (self._terms.controlled() or self._wants_everyday()):
            table = doubts(self._store, beliefs, None, least)
            counts = enumerate(np.bincount(table.columns[~table.typed]).tolist())
            return Counter(
                {(beliefs.terms[at].label, beliefs.terms[at].path): n for at, n in counts if n}
            )
        candidates = self.of_all(np.flatnonzero(snapshot.embedded), least, MAX_OFFERED)
        offers = suggestions.offer(snapshot, candidates, MAX_OFFERED)
        return Counter((each.keyword, each.levels) for one in offers for each in one.suggestions)

    def of_keyword(self, ids: Ids, least: float, keyword: str, words: WordVectors) -> Candidates:
        beliefs = self._knowing(keyword)
        learned = suggestions.from_beliefs(beliefs, ids, keyword, least) if beliefs else None
        if as_term := self._as_term(keyword):
            return as_term[0].candidates(ids, least, 1, learned, as_term[1])
        return learned or suggestions.from_word(self._snapshot, ids, keyword, words, least)

    def page_of_keyword(self, keyword: str, words: WordVectors, page: slice) -> Findings:
        """The photos that may lack it, the likeliest first."""
        ids, chances = self._chances(keyword, words)
        shown = ids[best_first(chances, np.ones(len(ids), np.bool_), page.stop)[page]]
        candidates = self.of_keyword(np.sort(shown), 0, keyword, words)
        return Findings(_as_missing(suggestions.offer(self._snapshot, candidates, 1)), len(ids))

    def _chances(self, keyword: str, words: WordVectors) -> tuple[Ids, Floats]:
        """The photos for which `of_keyword` has an offer, and its probability."""
        chances = np.full(self._snapshot.size, -1, np.float32)
        if self._as_term(keyword):
            every = np.flatnonzero(self._snapshot.embedded)
            for photo, some in self.of_keyword(every, 0, keyword, words):
                chances[photo] = next((each.probability for each in some), -1)
        elif beliefs := self._knowing(keyword):
            photos, _, probabilities, typed = doubts(self._store, beliefs, keyword, 0)
            np.maximum.at(chances, photos[~typed], probabilities[~typed])
        else:
            return suggestions.chances_by_word(self._snapshot, keyword, words)
        return np.flatnonzero(chances >= 0), chances[chances >= 0]

    def _knowing(self, keyword: str) -> Beliefs | None:
        beliefs, terms = self._beliefs, self._store.keywords.terms_named(keyword)
        return beliefs if beliefs and any(map(beliefs.knows, terms)) else None

    def _as_term(self, keyword: str) -> tuple[TermSuggestions, Keyword] | None:
        """The vocabulary that has it, and its path there."""
        if (term := self._term_named(keyword)) and (controlled := self._controlled()):
            return controlled, term
        if (path := make_keyword(keyword.split("|")))[1:] and self._terms.is_everyday(path):
            return self._everyday(), path
        return None

    def of_list(self, ids: Ids, least: float, most: int, tree: Sequence[Entry]) -> Candidates:
        if not (matcher := self._terms.matcher(tree)):
            raise PictopicError("the list holds no term to suggest")
        terms = TermSuggestions(self._snapshot, matcher, None, controlled=False)
        return terms.candidates(ids, least, most)

    def with_missing_terms(
        self, findings: list[Finding], keyword: str | None, limit: int | None, least: float
    ) -> list[Finding]:
        """An audit, with the controlled terms that photos probably lack."""
        term = self._term_named(keyword) if keyword else None
        if (keyword and not term) or not (matcher := self._terms.controlled()):
            return findings
        snapshot, beliefs = self._snapshot, self._beliefs
        fits = self._terms.kept_fits.of(matcher, snapshot, beliefs, least, MAX_OFFERED, term)
        lacking = snapshot.mask(np.array(list(fits), np.int64))
        if beliefs:
            table = beliefs.table(None, keyword, least)
            lacking[table.photos[~table.typed]] = True
        ids = np.flatnonzero(lacking)
        learned = suggestions.from_beliefs(beliefs, ids, keyword, least) if beliefs else None
        terms = TermSuggestions(snapshot, matcher, beliefs, controlled=True)
        candidates = terms.from_fits(ids, (fits.get(id_, []) for id_ in ids.tolist()), learned)
        missing = _as_missing(suggestions.offer(self._snapshot, candidates, MAX_OFFERED))
        wrong = [each for each in findings if each.problem == "wrong"]
        return sorted(wrong + missing[:limit], key=lambda each: -each.probability)

    def _term_named(self, keyword: str) -> Keyword | None:
        try:
            return vocabulary_path(self._store, keyword)
        except AmbiguousKeyword:
            return None

    def _controlled(self) -> TermSuggestions | None:
        if not (matcher := self._terms.controlled()):
            return None
        return TermSuggestions(self._snapshot, matcher, self._beliefs, controlled=True)

    def _everyday(self) -> TermSuggestions:
        return TermSuggestions(
            self._snapshot, self._terms.everyday, self._beliefs, controlled=False
        )

    def _wants_everyday(self) -> bool:
        """Also once the owner has taken it up, and most keywords come from it."""
        if not self._beliefs:
            return True
        paths = [fold_path(term.path) for term in self._beliefs.terms]
        adopted = sum(len(path) > 1 and self._terms.is_everyday(path) for path in paths)
        photos = self._snapshot.embedded.sum()
        return adopted > len(paths) / 2 or suggestions.is_small_vocabulary(self._beliefs, photos)


def _as_missing(offers: Iterable[Suggested]) -> list[Finding]:
    """The likeliest first."""
    findings = (
        Finding(offer.path, each.keyword, "missing", each.probability, each.levels, each.evidence)
        for offer in offers
        for each in offer.suggestions
    )
    return sorted(findings, key=lambda each: -each.probability)
