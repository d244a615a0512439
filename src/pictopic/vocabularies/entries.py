"""A vocabulary in memory: its terms, each after its parent."""

from collections.abc import Iterable
from typing import NamedTuple

from pictopic.errors import PictopicError
from pictopic.keywords import MAX_KEYWORD_CHARACTERS, Keyword, fold, fold_path, make_keyword

MAX_TERMS = 200_000
MAX_LEVELS = 30


class Entry(NamedTuple):
    """One term of a vocabulary."""

    path: Keyword
    synonyms: tuple[str, ...] = ()
    is_heading: bool = False
    """It only arranges other terms, and is never suggested."""


def checked_path(path: Keyword) -> Keyword:
    if len(path) > MAX_LEVELS or len("|".join(path)) > MAX_KEYWORD_CHARACTERS:
        raise PictopicError(
            f"the term {path[-1][:40]!r} has more than {MAX_LEVELS} levels"
            f" or {MAX_KEYWORD_CHARACTERS} characters"
        )
    return path


def as_tree(entries: Iterable[Entry]) -> list[Entry]:
    """Repeats joined in their first spelling, missing parents added, and each branch together."""
    tree: dict[Keyword, Entry] = {}
    positions: dict[Keyword, tuple[int, ...]] = {(): ()}
    synonyms: dict[Keyword, dict[str, str]] = {}
    for entry in entries:
        folded = fold_path(checked_path(entry.path))
        for depth, name in enumerate(entry.path, 1):
            if (key := folded[:depth]) not in tree:
                tree[key] = Entry((*(tree[key[:-1]].path if key[:-1] else ()), name))
                positions[key] = (*positions[key[:-1]], len(tree))
        if len(tree) > MAX_TERMS:
            raise PictopicError(f"a vocabulary has at most {MAX_TERMS:,} terms")
        if entry.is_heading:
            tree[folded] = tree[folded]._replace(is_heading=True)
        for name in make_keyword(entry.synonyms):
            if fold(name) != folded[-1]:
                synonyms.setdefault(folded, {}).setdefault(fold(name), name)
    return [
        tree[key]._replace(synonyms=tuple(synonyms.get(key, {}).values()))
        for key in sorted(tree, key=positions.__getitem__)
    ]
