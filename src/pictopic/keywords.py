"""Keywords: how they are spelled, compared and merged."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, get_args

Keyword = tuple[str, ...]
"""The names from root to leaf, as typed. A flat keyword has one."""

Kind = Literal["subject", "occasion", "person", "housekeeping"]
KINDS: tuple[Kind, ...] = get_args(Kind)

MAX_KEYWORD_CHARACTERS = 1000
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")


def tidy(text: str) -> str:
    """Text as it is shown: composed, trimmed and without control characters."""
    return unicodedata.normalize("NFC", _CONTROLS.sub("", text)).strip()


def fold(name: str) -> str:
    """The form in which names are compared."""
    folded = unicodedata.normalize("NFD", name).casefold()
    folded = folded.replace("’", "'").replace("‘", "'")  # as spreadsheets and phones type it
    return " ".join(unicodedata.normalize("NFC", folded).split())


def make_keyword(names: Iterable[str]) -> Keyword:
    """A keyword from its names, leaving out blank ones; empty if all are blank."""
    return tuple(filter(None, map(tidy, names)))


@lru_cache(maxsize=1 << 16)
def fold_path(keyword: Keyword) -> Keyword:
    """The form in which keywords are compared: a keyword is its whole path."""
    return tuple(map(fold, keyword))


def path_text(keyword: Keyword) -> str:
    """A keyword as text that fits no other: `Places|Paris`, or `|Paris` if it has no parent."""
    return "|" * (len(keyword) == 1) + "|".join(keyword)


def is_within(keyword: Keyword, branch: Keyword) -> bool:
    """Whether it is that keyword, or lies below it."""
    return fold_path(keyword)[: len(branch)] == fold_path(branch)


def with_parents(keywords: Iterable[Keyword]) -> set[Keyword]:
    """The keywords and all that they imply, as they are compared."""
    paths = map(fold_path, keywords)
    return {path[:depth] for path in paths for depth in range(1, len(path) + 1)}


def has_already(keywords: Iterable[Keyword], keyword: Keyword) -> bool:
    """Whether a keyword would add nothing: it is implied, or is flat and repeats a name."""
    path = fold_path(keyword)
    return any(
        path[0] in other if len(path) == 1 else other[: len(path)] == path
        for other in map(fold_path, keywords)
    )


def merge_keywords(keywords: Iterable[Keyword]) -> tuple[Keyword, ...]:
    """Drop repeats, and flat keywords that a hierarchical one ends in. Order is kept."""
    unique: dict[Keyword, Keyword] = {}
    for keyword in filter(None, keywords):
        unique.setdefault(fold_path(keyword), keyword)
    leaves = {folded[-1:] for folded in unique if len(folded) > 1}
    return tuple(keyword for folded, keyword in unique.items() if folded not in leaves)
