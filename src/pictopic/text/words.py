"""A text to its tokens as written, and to the terms that are worth counting."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from pictopic.text.cleaning import fold, normalise
from pictopic.text.languages import ENGLISH, language_code, stop_words
from pictopic.text.vietnamese import join_syllables

GAP = ""
"""Stands for a stop word, a number or punctuation: the terms around it were not neighbours."""

MAX_TERM_CHARACTERS = 40

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
_TOKEN = rf"""(?xV1)
    [a-zA-Z]++(?=[\x20,])                                           # a short cut for most words
  | (?:https?://|www\.)\S+
  | (?:\p{{L}}\.){{2,}}                                             # U.S.
  | {_LETTER}+ (?:(?:[-'&]|(?<=\d)[.,/](?=\d)){_LETTER}+)*           # B-52, AT&T, 10.4
    (?:\+\+|(?<=\b[CF])\#|@\w[\w.-]*\w|\.(?:com|org|net|edu|gov)\b)?
  | {_UNSPACED}+
  | \S | \n(?=\s*\n|\p{{Lu}})
"""
_TRIVIAL = r"\P{L}*|[\d.,/-]+(?:st|nd|rd|th|s|h|k|m|bn)|(?:https?://|www\.).*|.*@.*"
_ELIDING_LANGUAGES = ("fr", "it", "ca")
_REMEMBERED_TOKENS = 1 << 17


@cache
def _pattern(source: str) -> Any:
    import regex  # unlike re, it knows scripts and combining marks

    return regex.compile(source)


class Analyzer:
    """Splits the texts of one language. Calling it gives a text's terms."""

    def __init__(self, language: str = ENGLISH, stop: Iterable[str] | None = None) -> None:
        self.language = language_code(language)
        self.stop_words = stop_words(self.language) if stop is None else frozenset(stop)
        self.terms_of = lru_cache(_REMEMBERED_TOKENS)(self._terms_of)

    def __call__(self, text: str) -> list[str]:
        return self.terms(self.tokens(text))

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets scikit-learn copy an analyzer, and send it to another process."""
        return type(self), (self.language, self.stop_words)

    def tokens(self, text: str) -> list[str]:
        """Words and punctuation marks in their own case. A Vietnamese word may hold spaces."""
        tokens: list[str] = _pattern(_TOKEN).findall(normalise(text))
        return join_syllables(tokens) if self.language == "vi" else tokens

    def terms(self, tokens: Iterable[str]) -> list[str]:
        """Folded words, without stop words, numbers, addresses and single letters."""
        return list(filter(None, self.terms_and_gaps(tokens)))

    def terms_and_gaps(self, tokens: Iterable[str]) -> Iterable[str]:
        return chain.from_iterable(map(self.terms_of, tokens))

    def stems(self, terms: Iterable[str]) -> list[str]:
        """Terms without their endings, where Snowball knows the language."""
        import Stemmer

        try:
            return list(Stemmer.Stemmer(self.language, 0).stemWords(terms))
        except KeyError:
            return list(terms)

    def _terms_of(self, token: str) -> tuple[str, ...]:
        word = fold(token, self.language).removesuffix("'s")
        if self.language in _ELIDING_LANGUAGES:
            word = word.rpartition("'")[2]
        if not word.isascii() and _pattern(_UNSPACED).match(word):
            parts = [word[start : start + 2] for start in range(max(len(word) - 1, 1))]
            return tuple(GAP if part in self.stop_words else part for part in parts)
        parts = word.split("-")
        if not all(len(part) > 1 and part.isalpha() for part in parts):  # x-ray, covid-19
            parts = [word]
        return tuple(part if self._is_topical(part) else GAP for part in parts)

    def _is_topical(self, word: str) -> bool:
        return (
            1 < len(word) <= MAX_TERM_CHARACTERS
            and word not in self.stop_words
            and (word.isalpha() or not _pattern(_TRIVIAL).fullmatch(word))
        )
