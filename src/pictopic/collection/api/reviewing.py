"""The part of `Collection` that reviews keywords: audit, suggestions, synonyms and teaching."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pictopic.collection.api.base import CollectionBase
from pictopic.collection.decisions.deciding import photos_at
from pictopic.collection.decisions.naming import current_name, in_use
from pictopic.collection.review import suggestions
from pictopic.collection.review.audit import (
    LIKELY,
    Finding,
    Findings,
    Kind,
    Queue,
    audit,
    audit_page,
    doubts,
    queues,
    queues_of,
)
from pictopic.collection.review.keyword_list import ListedKeyword, keyword_tree, list_keywords
from pictopic.collection.review.shoots import Shoot, shoots_to_review
from pictopic.collection.review.sources import Sources
from pictopic.collection.review.suggestions import Suggested
from pictopic.collection.review.teaching import Proposal, propose
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.methods import DEFAULT
from pictopic.files import PathLike, Paths, several
from pictopic.keywords import Keyword
from pictopic.vocabularies import as_vocabulary

if TYPE_CHECKING:
    from pictopic.collection.review.synonyms import Merge


class Reviewing(CollectionBase):
    def audit(
        self,
        *,
        keyword: str | None = None,
        limit: int | None = None,
        at_least: float = LIKELY,
        relearn: bool = True,
    ) -> list[Finding]:
        """Probably wrong and probably missing keywords, the likeliest first; `limit` of each.

        Without `relearn`, the answer comes at once from what was last learned.
        """
        beliefs = self._beliefs(relearn, keyword)
        findings = audit(self._store, beliefs, keyword, limit, at_least) if beliefs else []
        sources = Sources(self._snapshots.current(), beliefs, self._terms)
        return sources.with_missing_terms(findings, keyword, limit, at_least)

    def audit_page(
        self,
        offset: int,
        limit: int,
        *,
        problem: Kind | None = None,
        keyword: str | None = None,
        at_least: float = LIKELY,
        relearn: bool = True,
    ) -> Findings:
        """Part of the `audit`, at the cost of that part."""
        page = slice(offset, offset + limit)
        if self._terms.controlled() or not (beliefs := self._beliefs(relearn, keyword)):
            findings = self.audit(keyword=keyword, at_least=at_least, relearn=relearn)
            wanted = [each for each in findings if problem in (None, each.problem)]
            return Findings(wanted[page], len(wanted))
        table = doubts(self._store, beliefs, keyword, at_least)
        return audit_page(self._store, beliefs, table, problem, page)

    def audit_by_keyword(self, *, relearn: bool = True) -> list[Queue]:
        """How many findings each keyword has for each problem, the most first."""
        if self._terms.controlled():  # its terms are judged photo by photo
            return queues_of(self.audit(relearn=relearn))
        beliefs = self._beliefs(relearn)
        return queues(self._store, beliefs) if beliefs else []

    def audit_shoots(self, *, relearn: bool = True) -> list[Shoot]:
        """The shoots that probably lack an occasion, such as their place or their client."""
        beliefs = self._beliefs(relearn)
        return shoots_to_review(self._snapshots.current(), beliefs) if beliefs else []

    def synonyms(self, *, relearn: bool = True) -> list["Merge"]:
        """Plurals, misspellings and synonyms that may be worth merging."""
        from pictopic.collection.review.synonyms import likely_merges

        beliefs = self._beliefs(relearn)
        return likely_merges(self._snapshots.current(), self._words, beliefs) if beliefs else []

    def dismiss_synonyms(self, keyword: str, other: str, *, undo: bool = False) -> None:
        """Never offer to merge these two keywords again; or, with `undo`, do."""
        paths = (in_use(self._store, name).path for name in (keyword, other))
        self._store.dismissed_merges.set(*paths, dismissed=not undo)

    def suggest(
        self,
        paths: Paths | None = None,
        *,
        top: int | None = None,
        at_least: float | None = None,
        keyword: str | None = None,
        words: Sequence[str] | PathLike | None = None,
        method: str = DEFAULT,
        relearn: bool = True,
    ) -> list[Suggested]:
        """Keywords that photos, or the photos of folders, lack: the likely ones, or the `top` best.

        They come from the owner's keywords and controlled vocabulary, and from the built-in one
        while those say little; or from `words`, a list or a vocabulary file. `keyword` asks about
        that one alone. `at_least` is the lowest probability: by default 0.3, or 0 with `top`.
        """
        store = self._store
        beliefs = self._beliefs(relearn, keyword) if method == DEFAULT and not words else None
        snapshot = self._snapshots.current()
        chosen = [photos_at(store, path) for path in several(paths)]
        wanted = snapshot.mask(np.concatenate(chosen)) if chosen else snapshot.listed
        ids = np.flatnonzero(wanted & snapshot.embedded)
        if not len(ids):
            return []
        problems: dict[str, str] = {}
        least = suggestions.WORTH_OFFERING * (top is None) if at_least is None else at_least
        most = suggestions.MAX_OFFERED if top is None else top
        sources = Sources(snapshot, beliefs, self._terms)
        if method != DEFAULT:
            candidates, problems = suggestions.from_thesis(
                snapshot, ids, method, least, self._progress
            )
        elif keyword:
            candidates = sources.of_keyword(ids, least, keyword, self._words)
        elif words:
            candidates = sources.of_list(ids, least, most, as_vocabulary(words))
        else:
            candidates = sources.of_all(ids, least, most)
        offers = [
            Suggested(each.path, [], problems[each.path]) if each.path in problems else each
            for each in suggestions.offer(snapshot, candidates, most)
        ]
        return sorted(offers, key=lambda each: each.path)

    def suggestion_page(
        self, keyword: str, offset: int, limit: int, *, relearn: bool = True
    ) -> Findings:
        """Some of the photos that may lack a keyword, the likeliest first. It can be a new one."""
        beliefs = self._beliefs(relearn, keyword)
        if not (snapshot := self._snapshots.current()).embedded.any():
            return Findings([], 0)
        sources = Sources(snapshot, beliefs, self._terms)
        return sources.page_of_keyword(keyword, self._words, slice(offset, offset + limit))

    def suggestion_counts(
        self, at_least: float = LIKELY, *, relearn: bool = True
    ) -> list[tuple[str, Keyword, int]]:
        """Each keyword that is suggested, its levels and its number of photos; the most first."""
        beliefs = self._beliefs(relearn)
        if not (snapshot := self._snapshots.current()).embedded.any():
            return []
        counts = Sources(snapshot, beliefs, self._terms).counts(at_least)
        return [(*keyword, photos) for keyword, photos in counts.most_common()]

    def propose(self, keyword: str, limit: int | None = None) -> list[Proposal]:
        """The unjudged photos most like those that have a keyword, at once: nothing is learned."""
        return propose(self._snapshots.current(), self._words, keyword, limit)

    def list_keywords(self, *, relearn: bool = True) -> list[ListedKeyword]:
        """Each keyword with its number of photos and its kind, the commonest first."""
        beliefs = self._beliefs(relearn)
        return list_keywords(self._snapshots.current(), beliefs)

    def keyword_tree(self, *, relearn: bool = True, stack: bool = False) -> list[ListedKeyword]:
        """The same with the headings, each before its branch, which its number of photos covers.

        With `stack`, the files of one picture count as one.
        """
        beliefs = self._beliefs(relearn)
        return keyword_tree(self._snapshots.current(), beliefs, stack)

    def current_name(self, keyword: str) -> str:
        """What a keyword has been renamed to, or else the keyword as it was given."""
        return current_name(self._store, keyword)

    def _beliefs(self, relearn: bool, keyword: str | None = None) -> Beliefs | None:
        """`keyword` is learned, however rare it is."""
        if relearn or self._learner.method != DEFAULT:  # which `index` and `learn` keep current
            self._learner.learn(DEFAULT)
        if keyword:
            self._learner.include(self._store.keywords.terms_named(keyword))
            if relearn:
                self._learner.learn(DEFAULT)
        return self._learner.beliefs(self._snapshots.current(), DEFAULT)
