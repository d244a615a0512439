"""The vocabulary as a tree to browse, and as a file for other programs."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from pictopic.keywords import Keyword, fold, fold_path, make_keyword
from pictopic.store import Store
from pictopic.vocabularies.entries import Entry, as_tree


@dataclass(frozen=True)
class VocabularyTerm:
    keyword: str
    """Its path, with `|`."""
    levels: Keyword
    synonyms: tuple[str, ...]
    is_heading: bool
    children: int
    photos: int
    """Those that have it, or a keyword below it."""


def list_terms(store: Store, containing: str, parent: str | None) -> list[VocabularyTerm]:
    tree, typed = store.vocabularies.entries(), fold(containing)
    children = Counter(fold_path(entry.path)[:-1] for entry in tree)
    if parent is not None:
        above = fold_path(make_keyword(parent.split("|")))
        tree = [entry for entry in tree if fold_path(entry.path)[:-1] == above]
    photos = _photo_counts(store)
    return [
        VocabularyTerm(
            "|".join(path),
            path,
            synonyms,
            is_heading,
            children[fold_path(path)],
            photos.get(fold_path(path), 0),
        )
        for path, synonyms, is_heading in tree
        if any(typed in fold(name) for name in (path[-1], *synonyms))
    ]


def _photo_counts(store: Store) -> dict[Keyword, int]:
    _, term_ids = store.keywords.pairs(np.array(store.photos.ids_by_path(), np.int64))
    counts = Counter(term_ids.tolist())
    return {fold_path(t.path): counts[t.id] for t in store.keywords.terms(counts).values()}


def whole_tree(store: Store) -> list[Entry]:
    """The controlled vocabularies and the keywords in use, with all known synonyms."""
    in_use = map(Entry, sorted(store.keywords.in_use(), key=fold_path))
    tree = as_tree([*store.vocabularies.entries(), *in_use])
    paths = {fold_path(entry.path) for entry in tree}
    lent = store.vocabularies.entries(controlled_only=False)
    return as_tree([*tree, *(entry for entry in lent if fold_path(entry.path) in paths)])
