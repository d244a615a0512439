"""The part of `Collection` that reviews keywords: audit, suggestions, synonyms and teaching."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection.api.base import CollectionBase
from pictopic.collection.decisions.deciding import photos_at
from pictopic.collection.decisions.naming import in_use
from pictopic.collection.review import suggestions
from pictopic.collection.review.audit import LIKELY, Finding, audit
from pictopic.collection.review.keyword_list import ListedKeyword, list_keywords
from pictopic.collection.review.suggestions import Suggested
from pictopic.collection.review.teaching import Proposal, propose
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.methods import DEFAULT
from pictopic.collection.state.snapshot import Snapshot
from pictopic.collection.state.subjects import general_vocabulary
from pictopic.files import Paths, several
from pictopic.keywords import fold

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
        return audit(self._store, beliefs, keyword, limit, at_least) if beliefs else []

    def synonyms(self, *, relearn: bool = True) -> list["Merge"]:
        """Plurals, misspellings and synonyms that may be worth merging."""
        from pictopic.collection.review.synonyms import likely_merges

        return (
            likely_merges(self._snapshots.current(), self._words) if self._beliefs(relearn) else []
        )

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
        words: Sequence[str] | None = None,
        method: str = DEFAULT,
        relearn: bool = True,
    ) -> list[Suggested]:
        """Keywords that photos, or the photos of folders, lack: the likely ones, or the `top` best.

        They come from the owner's vocabulary; from `words` if given; and from a general vocabulary
        while that is small. `keyword` asks about that one alone. `at_least` is
        the lowest probability: by default 0.3, or 0 with `top`.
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
        if method != DEFAULT:
            candidates, problems = suggestions.from_thesis(
                snapshot, ids, method, least, self._progress
            )
        elif beliefs and (
            keyword is None or any(map(beliefs.knows, store.keywords.terms_named(keyword)))
        ):
            candidates = suggestions.from_beliefs(beliefs, ids, keyword, least)
            if keyword is None and suggestions.is_small_vocabulary(
                beliefs, snapshot.embedded.sum()
            ):
                known = {fold(term.spelling) for term in beliefs.terms}
                candidates = suggestions.merged(
                    candidates, self._everyday(snapshot, ids, least, known)
                )
        elif names := list(
            {fold(name): name for name in ([keyword] if keyword else words or [])}.values()
        ):
            vectors = self._words.of_texts(names)
            candidates = suggestions.from_words(snapshot, ids, names, vectors, least)
        else:
            candidates = self._everyday(snapshot, ids, least, set())
        most = suggestions.MAX_OFFERED if top is None else top
        offers = [
            Suggested(each.path, [], problems[each.path]) if each.path in problems else each
            for each in suggestions.offer(snapshot, candidates, most)
        ]
        return sorted(offers, key=lambda each: each.path)

    def propose(self, keyword: str, limit: int | None = None) -> list[Proposal]:
        """The unjudged photos most like those that have a keyword, at once: nothing is learned."""
        return propose(self._snapshots.current(), self._words, keyword, limit)

    def list_keywords(self, *, relearn: bool = True) -> list[ListedKeyword]:
        """Each keyword with its number of photos and its kind, the commonest first."""
        beliefs = self._beliefs(relearn)
        return list_keywords(self._snapshots.current(), beliefs)

    def _everyday(
        self, snapshot: Snapshot, ids: Ids, least: float, known: set[str]
    ) -> suggestions.Candidates:
        new = {
            row: name for row, name in enumerate(general_vocabulary()) if fold(name) not in known
        }
        vectors = self._words.general[list(new)]
        return suggestions.from_words(snapshot, ids, list(new.values()), vectors, least)

    def _beliefs(self, relearn: bool, keyword: str | None = None) -> Beliefs | None:
        """`keyword` is learned, however rare it is."""
        if relearn or self._learner.method != DEFAULT:  # which `index` and `learn` keep current
            self._learner.learn(DEFAULT)
        if keyword:
            self._learner.include(self._store.keywords.terms_named(keyword))
            if relearn:
                self._learner.learn(DEFAULT)
        return self._learner.beliefs(self._snapshots.current(), DEFAULT)
