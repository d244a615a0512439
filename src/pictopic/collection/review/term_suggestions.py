"""A vocabulary's terms as suggestions, alone or beside the keywords that were learned."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice

from pictopic.arrays import Ids
from pictopic.collection.review.suggestions import Candidates, Suggestion
from pictopic.collection.state.beliefs import Beliefs, kind_of
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.vocabulary.suggesting import Matcher, TermFit
from pictopic.keywords import Keyword, fold_path, with_parents
from pictopic.store.terms import Term

_ENOUGH_EXAMPLES = 20
_UNSEEN_KINDS = "person", "housekeeping"
_BLOCK = 1000
_EVIDENCE = "looks like its name"


class TermSuggestions:
    """A term goes by its name and the decisions on it, unless it was typed on enough photos."""

    def __init__(
        self, snapshot: Snapshot, matcher: Matcher, beliefs: Beliefs | None, *, controlled: bool
    ) -> None:
        """Where a term and a keyword are the same, a `controlled` term is offered in its place."""
        self._snapshot, self._matcher, self._beliefs = snapshot, matcher, beliefs
        self._controlled = controlled
        self._term_for = cache(self._find_term)

    def candidates(
        self,
        photo_ids: Ids,
        least: float,
        most: int,
        learned: Candidates | None = None,
        only: Keyword | None = None,
    ) -> Candidates:
        """`learned` is for the same photos. `only` asks about one term alone."""
        fits = self._matcher.fits(self._snapshot, photo_ids, least, most, only)
        return self.from_fits(photo_ids, fits, learned)

    def from_fits(
        self, photo_ids: Ids, fits: Iterable[list[TermFit]], learned: Candidates | None
    ) -> Candidates:
        store = self._snapshot.store
        others = (some for _, some in learned) if learned else (iter(()) for _ in photo_ids)
        rows = zip(photo_ids.tolist(), fits, others, strict=True)
        while block := list(islice(rows, _BLOCK)):
            ids = [photo for photo, _, _ in block]
            carried, rejected = store.keywords.of(ids), store.decisions.rejected(ids)
            for photo, some, own in block:
                has = with_parents(filter(None, map(self._term_for, carried.get(photo, ()))))
                refused = {fold_path(self._term_for(k) or k) for k in rejected.get(photo, ())}
                named = self._by_name(some, bool(learned))
                both = heapq.merge(own, named, key=lambda each: -each.probability)
                yield photo, self._fresh(both, has, refused)

    def _by_name(self, fits: list[TermFit], beside_learned: bool) -> Iterator[Suggestion]:
        for path, probability in fits:
            if not (beside_learned and fold_path(path) in self._learned):
                yield Suggestion("|".join(path), probability, path, _EVIDENCE)

    def _fresh(
        self, suggestions: Iterator[Suggestion], has: set[Keyword], refused: set[Keyword]
    ) -> Iterator[Suggestion]:
        """Each term once, and none that the photo has or was refused under another name."""
        for each in suggestions:
            if not (term := self._term_for(each.levels)):
                yield each
            elif (path := fold_path(term)) not in has and not refused & with_parents([path]):
                has.add(path)
                if own := self._own_keywords.get(path):
                    yield replace(each, keyword=own.label, levels=own.path)
                else:
                    yield replace(each, keyword="|".join(term), levels=term)

    def _find_term(self, keyword: Keyword) -> Keyword | None:
        """`Wildlife|Robin` is the everyday robin, and `People|Robin` is not."""
        match = self._matcher.names.match(keyword)
        if not match or match.sure or self._controlled:
            return self._matcher.term_for(keyword)
        own = self._snapshot.store.keywords.term_at(keyword)
        is_subject = own and kind_of(own, self._snapshot, self._beliefs) == "subject"
        return self._matcher.term_for(keyword) or (match.term if is_subject else None)

    @cached_property
    def _in_use(self) -> dict[Keyword, int]:
        return self._snapshot.store.keywords.in_use()

    @cached_property
    def _own_keywords(self) -> dict[Keyword, Term]:
        """For each term that is not controlled, the owner's commonest other way to put it."""
        term_at, found = self._snapshot.store.keywords.term_at, dict[Keyword, Term]()
        for keyword in () if self._controlled else self._in_use:
            term = self._term_for(keyword)
            if term and keyword != term and (own := term_at(keyword)):
                found.setdefault(fold_path(term), own)
        return found

    @cached_property
    def _learned(self) -> set[Keyword]:
        """Those that were typed often, or that proved to be names of people or housekeeping.

        Accepted examples do not count: they are the easy ones, and teach less.
        """
        snapshot, beliefs = self._snapshot, self._beliefs
        counts = {fold_path(keyword): photos for keyword, photos in self._in_use.items()}
        typed: Counter[Keyword] = Counter()
        unseen = set()
        for own in beliefs.terms if beliefs else ():
            if (photos := counts.get(fold_path(own.path))) and (term := self._term_for(own.path)):
                typed[fold_path(term)] += photos - sum(snapshot.verdicts(own.id).values())
                if self._controlled and kind_of(own, snapshot, beliefs) in _UNSEEN_KINDS:
                    unseen.add(fold_path(term))
        return unseen | {term for term, photos in typed.items() if photos >= _ENOUGH_EXAMPLES}
