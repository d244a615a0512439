"""The part of `Collection` that reviews keywords: audit, suggestions, decisions and sidecars."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pictopic.collection.context import Context, PathLike
from pictopic.collection.decisions.deciding import Deciding, Ruling, photos_at
from pictopic.collection.review import suggestions
from pictopic.collection.review.audit import LIKELY, Finding, audit
from pictopic.collection.review.suggestions import Suggested
from pictopic.collection.review.teaching import Proposal, propose
from pictopic.collection.state.beliefs import Beliefs
from pictopic.collection.state.methods import DEFAULT
from pictopic.collection.state.subjects import encode_subjects, general_vocabulary
from pictopic.errors import PictopicError
from pictopic.keywords import fold
from pictopic.store.decisions import Action

if TYPE_CHECKING:
    from pictopic.collection.decisions.writing_back import SidecarReport
    from pictopic.collection.review.synonyms import Merge

Paths = PathLike | Iterable[PathLike]


def several(paths: Paths | None) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths or [])


class Review:
    _context: Context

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
        beliefs = self._beliefs(relearn)
        return audit(self._context.store, beliefs, keyword, limit, at_least) if beliefs else []

    def synonyms(self, *, relearn: bool = True) -> list["Merge"]:
        """Plurals, misspellings and synonyms that may be worth merging."""
        from pictopic.collection.review.synonyms import likely_merges

        return likely_merges(self._context) if self._beliefs(relearn) else []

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
        while there is nothing to learn from. `keyword` asks about that one alone. `at_least` is
        the lowest probability: by default 0.3, or 0 with `top`.
        """
        context, store = self._context, self._context.store
        beliefs = self._beliefs(relearn) if method == DEFAULT and not words else None
        snapshot = context.snapshot
        chosen = [photos_at(store, path) for path in several(paths)]
        wanted = snapshot.mask(np.concatenate(chosen)) if chosen else snapshot.listed
        ids = np.flatnonzero(wanted & snapshot.embedded)
        if not len(ids):
            return []
        problems: dict[str, str] = {}
        least = suggestions.WORTH_OFFERING * (top is None) if at_least is None else at_least
        if method != DEFAULT:
            candidates, problems = suggestions.from_thesis(context, ids, method, least)
        elif beliefs and (keyword is None or beliefs.knows(store.keywords.term(keyword))):
            candidates = suggestions.from_beliefs(beliefs, ids, keyword, least)
        elif names := list(
            {fold(name): name for name in ([keyword] if keyword else words or [])}.values()
        ):
            vectors = encode_subjects(context.encoder, names, context.progress)
            candidates = suggestions.from_words(snapshot, ids, names, vectors, least)
        else:
            candidates = suggestions.from_words(
                snapshot, ids, general_vocabulary(), context.general_vectors, least
            )
        most = suggestions.MAX_OFFERED if top is None else top
        offers = [
            Suggested(each.path, [], problems[each.path]) if each.path in problems else each
            for each in suggestions.offer(store, snapshot, candidates, most)
        ]
        return sorted(offers, key=lambda each: each.path)

    def propose(self, keyword: str, limit: int | None = None) -> list[Proposal]:
        """The unjudged photos most like those that have a keyword, at once: nothing is learned."""
        return propose(self._context, keyword, limit)

    def decide(self, rulings: Iterable[Ruling], label: str = "review") -> int:
        """Rule keywords in or out, as one action that `undo` takes back. Returns how many."""
        return Deciding(self._context.store).rule(rulings, label)

    def add_keyword(self, keyword: str, paths: Paths) -> int:
        """Give photos a keyword, or accept it for them. `|` separates the levels of a hierarchy."""
        return self.decide(
            (Ruling(path, keyword, True) for path in several(paths)), f"add {keyword}"
        )

    def remove_keyword(self, keyword: str, paths: Paths) -> int:
        """Take a keyword from photos, or reject it for them, never to be suggested again."""
        return self.decide(
            (Ruling(path, keyword, False) for path in several(paths)), f"remove {keyword}"
        )

    def decide_suggestions(
        self, *, accept: bool, above: float, keyword: str | None = None, paths: Paths | None = None
    ) -> int:
        """Accept or reject every suggestion of at least this probability."""
        rulings = [
            Ruling(photo.path, suggestion.keyword, accept)
            for photo in self.suggest(paths, at_least=_checked_probability(above), keyword=keyword)
            for suggestion in photo.suggestions
        ]
        return self.decide(rulings, f"{'accept' if accept else 'reject'} suggestions above {above}")

    def remove_wrong(self, *, above: float, keyword: str | None = None) -> int:
        """Remove every keyword that the audit calls wrong with at least this probability."""
        findings = self.audit(keyword=keyword, at_least=_checked_probability(above))
        rulings = [
            Ruling(each.path, each.keyword, False) for each in findings if each.problem == "wrong"
        ]
        return self.decide(rulings, f"remove keywords wrong above {above}")

    def merge_keywords(self, keywords: str | Sequence[str], into: str) -> int:
        """Rename keywords on every photo, also those indexed later. Returns how many change."""
        names = [keywords] if isinstance(keywords, str) else keywords
        return Deciding(self._context.store).merge(names, into)

    def undo(self) -> Action | None:
        """Take back the last action, and return it."""
        return Deciding(self._context.store).undo()

    def history(self) -> list[Action]:
        return self._context.store.decisions.actions()

    def export_decisions(self, path: PathLike) -> int:
        return Deciding(self._context.store).export(Path(path))

    def import_decisions(self, path: PathLike) -> tuple[int, list[str]]:
        """From an export or a backup. Returns how many were new, and what was left out."""
        return Deciding(self._context.store).import_from(Path(path))

    def write_sidecars(self, *, apply: bool = False) -> "SidecarReport":
        """What XMP sidecars must change to hold the index's keywords; `apply` writes them."""
        from pictopic.collection.decisions.writing_back import write_sidecars

        store, progress = self._context.store, self._context.progress
        if not apply:
            return write_sidecars(store, progress, apply=False)
        with store.sole_writer():
            return write_sidecars(store, progress, apply=True)

    def _beliefs(self, relearn: bool) -> Beliefs | None:
        context = self._context
        if not relearn and context.method == DEFAULT:  # which `index` and `learn` keep current
            return context.beliefs(context.snapshot, DEFAULT)
        return context.learn(DEFAULT)


def _checked_probability(value: float) -> float:
    if not 0 < value <= 1:
        raise PictopicError(f"a probability lies above 0 and up to 1, such as 0.9; not {value}")
    return value
