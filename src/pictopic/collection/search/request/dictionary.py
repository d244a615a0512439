"""Whether a word exists, by the word lists that come with pyspellchecker."""

import gzip
import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from pictopic.keywords import fold

_COMMON = 10_000
# Up to these counts, a foreign word is more often a slip than meant: it is hardly ever used. The
# other lists are too small to tell, and the German one has no true counts for nouns.
_OBSCURE = {"es": 200, "fr": 200, "it": 200, "nl": 200, "pt": 200}


@cache
def _lists() -> dict[str, Path]:
    spec = find_spec("spellchecker")
    assert spec is not None
    files = (Path(spec.origin or "").parent / "resources").glob("*.json.gz")
    return {file.name.partition(".")[0]: file for file in files}


@cache
def _text(language: str) -> bytes:
    return gzip.decompress(_lists()[language].read_bytes())


@lru_cache(1 << 12)
def _uses(word: str, language: str) -> int:
    """Searching the JSON is ten times quicker than loading it."""
    text, key = _text(language), f'"{fold(word)}":'.encode(errors="replace")
    at = text.find(key)
    count = at >= 0 and re.match(rb"\s*(\d+)", text[at + len(key) : at + len(key) + 20])
    return int(count[1]) if count else 0


def is_english(word: str) -> bool:
    """The list has every letter and many abbreviations, which are no words."""
    return _uses(word, "en") > (0 if len(word) > 2 else _COMMON)


def is_everyday(word: str) -> bool:
    """As "rose", "apple" and "turkey" are, but not "Anna" or "Norway"."""
    return _uses(word, "en") > _COMMON


def is_foreign(word: str) -> bool:
    others = (language for language in _lists() if language != "en")
    return any(_uses(word, language) > _OBSCURE.get(language, 0) for language in others)
