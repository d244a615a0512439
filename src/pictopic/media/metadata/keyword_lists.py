"""Undo what programs do to lists of keywords: joining them, and repeating parents."""

import re
from collections.abc import Collection, Iterable, Sequence

from pictopic.keywords import Keyword, fold

_INTERNAL_ROOTS = ("darktable", "_digikam_internal_tags_")
_COMMA = re.compile(r"(?<!\d),|,(?!\d{3}(?!\d))")  # not that of "1,000 Islands"


def split_joined(entries: Sequence[str], known: Iterable[str] = ()) -> list[str]:
    """Part a list that was written as one entry. `known` are the names in the photo's other lists.

    "Smith, John" is one keyword. So is any entry among several, unless its parts are known.
    """
    names = set(map(fold, known))
    entries = [entry for entry in entries if entry.strip()]

    def parted(entry: str) -> list[str]:
        parts = entry.split(";") if ";" in entry else _COMMA.split(entry)
        parts = [part for part in parts if part.strip()]
        if fold(entry) in names:
            return [entry]
        is_one_name = len(parts) == 2 and ";" not in entry and ", " in entry
        is_list = len(entries) == 1 and not is_one_name
        return parts if is_list or names.issuperset(map(fold, parts)) else [entry]

    return [name for entry in entries for name in parted(entry)]


def without_repeated_parents(
    keywords: Sequence[Keyword], assigned: Collection[Keyword]
) -> list[Keyword]:
    """Flat lists repeat a path's parents. One counts only if a list of paths has it by itself."""
    parents = {fold(name) for path in keywords if not is_internal(path) for name in path[:-1]}
    return [
        keyword
        for keyword in keywords
        if len(keyword) != 1 or keyword in assigned or fold(keyword[0]) not in parents
    ]


def without_internal_tags(keywords: Sequence[Keyword]) -> list[Keyword]:
    """Hide an editor's own branch, and the flat names that were written out from it."""
    paths = [keyword for keyword in keywords if len(keyword) > 1]
    internal = set(filter(is_internal, paths))
    hidden: set[Keyword] = {(name,) for path in internal for name in path}
    hidden -= {(name,) for path in paths if path not in internal for name in path}
    hidden |= internal
    return [keyword for keyword in keywords if keyword not in hidden]


def is_internal(path: Keyword) -> bool:
    return len(path) > 1 and fold(path[0]) in _INTERNAL_ROOTS
