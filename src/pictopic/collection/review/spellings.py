"""How the spellings of two keywords relate."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING

from pictopic.keywords import fold

if TYPE_CHECKING:
    import inflect
    from spellchecker import SpellChecker

_ENDINGS = ("s$", ""), ("es$", ""), ("ies$", "y")


@cache
def _english() -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker()


@cache
def _inflector() -> "inflect.engine":
    import inflect

    return inflect.engine()


def is_english(name: str) -> bool:
    return not _english().unknown(re.findall(r"[^\W\d_]+", fold(name)))


def bare(name: str) -> str:
    """Without accents, spaces and punctuation."""
    return re.sub(r"[\s_\-'.\u0300-\u036f]", "", unicodedata.normalize("NFD", fold(name)))


def _singulars(name: str) -> set[str]:
    """What it would be the plural of, by a regular ending."""
    return {re.sub(ending, stem, bare(name)) for ending, stem in _ENDINGS}


def _plural(name: str) -> str:
    """Irregular English ones too: "people" for "person"."""
    *others, last = fold(name).split() or [""]
    if not (last.isascii() and last.isalpha() and is_english(last)):
        return ""
    return bare("".join(others) + _inflector().plural_noun(last))


def is_plural_of(name: str, singular: str) -> bool:
    return bare(name) != bare(singular) and (
        bare(singular) in _singulars(name) or bare(name) == _plural(singular)
    )


def near_spellings(names: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """Pairs that are equal but for a plural, a letter dropped from either, or both."""
    groups = defaultdict(set)
    for term, name in names.items():
        keys = (_singulars(name) | {bare(name), _plural(name)}) - {""}
        for whole in [key for key in keys if 4 < len(key) < 40]:
            keys |= {whole[:at] + whole[at + 1 :] for at in range(len(whole))}
        for key in keys:
            groups[key].add(term)
    return (
        pair
        for group in groups.values()
        if len(group) < 10
        for pair in combinations(sorted(group), 2)
    )
