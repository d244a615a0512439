"""Keywords: how they are spelled, compared and merged."""

import re
import unicodedata
from collections.abc import Iterable

Keyword = tuple[str, ...]
"""The names from root to leaf, as typed. A flat keyword has one."""

MAX_KEYWORD_CHARACTERS = 1000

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


def merge_keywords(keywords: Iterable[Keyword]) -> tuple[Keyword, ...]:
    """Drop repeats, and flat keywords that a hierarchical one ends in. Order is kept."""
    unique: dict[Keyword, Keyword] = {}
    for keyword in filter(None, keywords):
        unique.setdefault(tuple(map(fold, keyword)), keyword)
    leaves = {folded[-1:] for folded in unique if len(folded) > 1}
    return tuple(keyword for folded, keyword in unique.items() if folded not in leaves)
