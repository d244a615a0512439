"""Parts of speech, as far as they show where a noun phrase starts and ends.

Each token gets one letter, so that a phrase is a regular expression over them:

    N noun    S plural noun    P name    A adjective or participle    D number or letter in a name
    O owner, as "Rubik's"    L link, as "of"    T article    - anything else
"""

import calendar
import re
import warnings
from collections.abc import Sequence
from functools import lru_cache

from pictopic.text.languages import ENGLISH
from pictopic.text.words import Analyzer

# Function words that phrases hold, as in "Tower of London".
_LINKS = "of by in on and & for de du del di von der van của"
LINKS = frozenset(_LINKS.split())
ARTICLES = frozenset(("the", "la", "le"))

NUMBERS_IN_NAMES = ("Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")
_DETERMINERS = frozenset(("a", "an", "the", "its", "his", "her", "their", "our", "your"))
_ENGLISH_TAGS = {"NN": "N", "NNS": "S", "NNP": "P", "NNPS": "P", "FW": "P", "JJ": "A", "VBN": "A"}
_VIETNAMESE_TAGS = {"N": "N", "Np": "P", "Ny": "P", "Nb": "N", "A": "A"}
_MONTHS = frozenset([*calendar.month_name, *calendar.month_abbr])
_REMEMBERED_WORDS = 1 << 16

_HEAD_LAST = "[APO]*(?:PD+P*)?(?:N{0,2}[NPS]|N?PD+|NPP+)"
_HEAD_FIRST = "[NP][NPD]*A?"


class Grammar:
    """English and Vietnamese are tagged. In other languages the tags are a guess."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        simple = _HEAD_LAST if analyzer.language == ENGLISH else _HEAD_FIRST
        self._phrase = re.compile(f"{simple}(?:LT?{simple})?")

    def tags(self, tokens: Sequence[str]) -> str:
        if self._analyzer.language == ENGLISH:
            tags = list(map(_english_tag, ["", *tokens], tokens, [*tokens[1:], ""]))
        elif self._analyzer.language == "vi":
            tags = _vietnamese_tags(tokens)
        else:
            tags = _guessed_tags(tokens)
        for place, token in enumerate(tokens):
            if token in NUMBERS_IN_NAMES:
                tags[place] = "A"
            elif token.lower() in LINKS | ARTICLES:
                tags[place] = "L" if token.lower() in LINKS else "T"
            elif not any(self._analyzer.terms_of(token)):
                tags[place] = "D" if place and ends_name(tokens, place) else "-"
            if tags[place] == "D" and tags[place - 1] != "D":
                tags[place - 1] = "P" if tags[place - 1] in "NSAP" else tags[place - 1]
        return "".join(tags)

    def is_noun_phrase(self, tags: str) -> bool:
        return self._phrase.fullmatch(tags) is not None


def is_whole(tags: str, start: int, end: int) -> bool:
    """Whether the span neither starts inside a name nor stops before its last noun."""
    inside_name = start > 0 and tags[start - 1] == "P" and tags[start] in "PO"
    goes_on = tags[end - 1] != "S" and tags[end : end + 1] in ("N", "P", "S", "D", "O")
    return not (inside_name or goes_on)


def ends_name(tokens: Sequence[str], place: int) -> bool:
    """As in "Apollo 13" and "Mac OS X", but not the initial in "James M. Cain"."""
    previous, word, *following = tokens[place - 1 : place + 2]
    is_initial = following == ["."] and not previous.isupper()
    is_letter = len(word) == 1 and word.isupper() and word not in "AI" and not is_initial
    is_number = word[0].isdigit() and len(word) <= 4 and previous not in _MONTHS
    return previous[0].isupper() and (is_letter or is_number)


def _english_tag(previous: str, token: str, following: str) -> str:
    if token.endswith("'s") and token[-3:-2].isalpha():
        return "O"
    if token in _MONTHS and (previous[:1].isdigit() or following[:1].isdigit()):
        return "-"
    tag = _usual_tag(token)
    if tag == "VBG" and all(word[:1].isupper() for word in (previous, token, following)):
        return "P"  # "Earth Observing System"
    if tag in ("NN", "NNS") and previous.isalpha() and following.isalpha():
        has_object = tag == "NNS" and _usual_tag(following) in ("JJ", "RB", "CD")
        if following in _DETERMINERS or (has_object and _usual_tag(previous).startswith("NN")):
            return "-"  # "Inflation hits a high", "Striker scores twice"
    if tag in ("VB", "VBP", "VBZ", "VBG") and (
        previous.lower() in _DETERMINERS | {"of"} or (previous and _usual_tag(previous) == "JJ")
    ):
        return "S" if tag == "VBZ" else "N"  # "a watch", "new releases"
    return _ENGLISH_TAGS.get(tag, "-")


@lru_cache(_REMEMBERED_WORDS)
def _usual_tag(token: str) -> str:
    """The commonest in Brill's lexicon, or a guess from the word's form."""
    from textblob.en import lexicon, parser

    if lexicon.get(token.lower()) == "VBN":  # "Shared" is listed as a name
        return "VBN"
    ((_, tag),) = parser.find_tags([token])
    return "NNP" if tag == "NN" and token[1:] != token[1:].lower() else str(tag)


def _vietnamese_tags(tokens: Sequence[str]) -> list[str]:
    with warnings.catch_warnings(action="ignore"):  # about the age of its pickle
        from pyvi import ViPosTagger

    _, tags = ViPosTagger.postagging_tokens([token.replace(" ", "_") for token in tokens])
    return [_VIETNAMESE_TAGS.get(tag, "-") for tag in tags]


def _guessed_tags(tokens: Sequence[str]) -> list[str]:
    """Any word is a noun, except after a name, where it is mostly the verb."""
    capitals = "".join("P" if token[0].isupper() else "N" for token in tokens)
    return list(re.sub(r"(?<=.P)N", "-", capitals))
