"""Where the words of a query were typed: in keywords, captions, places or paths."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids
from pictopic.keywords import fold
from pictopic.store import Store
from pictopic.store.terms import Term
from pictopic.store.words import Field

MAX_KEYWORD_WORDS = 6

# How surely each kind of mention says that the photo shows the thing. A keyword is 1.
PART_OF_KEYWORD = 0.6
_FIELDS: dict[Field, tuple[float, str]] = {
    "caption": (0.7, "title or caption"),
    "context": (0.7, "place or camera"),
    "path": (0.25, "file or folder name"),
}

_PUNCTUATION = ".,;:!?()'"
_FUNCTION_WORD = re.compile(
    "a|an|the|of|in|on|at|to|into|onto|by|for|from|with|and|or|is|are|was|were|be|its|his|her|their"
    "|this|that|these|those|some|as|it|he|she|they|while|near|over|under|up|down|through"
)


class Mention(NamedTuple):
    photos: Ids
    strength: float
    reason: str


class Concept(NamedTuple):
    """One word of a query, or several that together are a keyword."""

    text: str
    terms: list[Term]
    """Every keyword of that name."""
    carriers: Ids
    """The photos that have one of them."""
    mentions: list[Mention]
    """Those that have it elsewhere."""

    def support(self, size: int) -> Floats:
        """For each photo, the strength of its best mention."""
        support = np.zeros(size, np.float32)
        for mention in sorted(self.mentions, key=lambda mention: mention.strength):
            support[mention.photos[mention.photos < size]] = mention.strength
        return support


def weight(support: Floats) -> float:
    """Rare words say more than common ones. A word that nobody typed counts as a rare one."""
    return math.log(1 + len(support) / (np.count_nonzero(support > 0.2) + len(support) / 100))


def find_concepts(store: Store, words: Sequence[str]) -> list[Concept]:
    concepts = {}
    for text, terms in _split(store, words):
        if len(words) == 1 or not _FUNCTION_WORD.fullmatch(fold(text)):
            mentions = list(_mentions(store, text, terms))
            concepts[fold(text)] = Concept(text, terms, _carriers(store, terms), mentions)
    return list(concepts.values())


def find_keywords(store: Store, words: Sequence[str]) -> list[Concept]:
    """Only the words that are keywords, and without their mentions elsewhere."""
    texts = {tuple(terms): text for text, terms in _split(store, words) if terms}
    return [
        Concept(text, list(terms), _carriers(store, terms), [])
        for terms, text in texts.items()
        if not _FUNCTION_WORD.fullmatch(fold(text))
    ]


def _carriers(store: Store, terms: Sequence[Term]) -> Ids:
    return store.keywords.photos_with(*(term.id for term in terms))


def _split(store: Store, words: Sequence[str]) -> Iterator[tuple[str, list[Term]]]:
    """The longest keyword wins: "polar bear cub" is "polar bear" and "cub"."""
    start = 0
    while start < len(words):
        ends = {len(words), *range(start + 1, min(start + MAX_KEYWORD_WORDS, len(words)))}
        for end in sorted(ends, reverse=True):
            typed = " ".join(words[start:end])
            text = typed.strip(_PUNCTUATION)
            if terms := store.keywords.terms_named(typed) or store.keywords.terms_named(text):
                break
        if terms or any(character.isalnum() for character in text):
            yield text or typed, terms
        start = end


def _mentions(store: Store, text: str, terms: Sequence[Term]) -> Iterator[Mention]:
    for other in store.keywords.terms_containing(text):
        if other not in terms:
            photos = store.keywords.photos_with(other.id)
            yield Mention(photos, PART_OF_KEYWORD, f'keyword "{other.label}"')
    for field, (strength, label) in _FIELDS.items():
        if len(photos := store.words.find(field, text)):
            yield Mention(photos, strength, f'"{text}" in {label}')
