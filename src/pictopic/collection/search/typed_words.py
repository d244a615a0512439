"""Where the words of a query were typed: in keywords, captions, places or paths."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Floats, Ids
from pictopic.collection.vocabulary.naming import synonymous_terms
from pictopic.keywords import fold
from pictopic.store import Store
from pictopic.store.names import PLACES
from pictopic.store.terms import Term
from pictopic.store.words import UNSPACED, Field, plain

MAX_KEYWORD_WORDS = 6

# How surely each kind of mention says that the photo shows the thing. A keyword is 1.
PART_OF_KEYWORD = 0.6
_FIELDS: dict[Field, tuple[float, str]] = {
    "caption": (0.7, "title or caption"),
    "context": (0.7, "place or camera"),
    "path": (0.25, "file or folder name"),
}

PUNCTUATION = ".,;:!?()'\"“”«»、。"
FUNCTION_WORDS = frozenset(
    "a an the of in on at to into onto by for from with and or is are was were be its his her their"  # noqa: SIM905
    " this that these those some as it he she they while near over under up down through".split()
)
_MAX_UNSPACED_KEYWORD = 12
_JOINTS = "のとでにをはがへ的"
# What joins nouns, or ends them, in Japanese, Korean and Chinese.
_PARTICLE = re.compile("[\u3040-\u309f]{1,3}|[\uac00-\ud7a3]{1,2}|[的之和与與在里裡]")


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


def terms_called(store: Store, text: str) -> list[Term]:
    """The keywords of this name or synonym, or else those that differ only in their accents."""
    if terms := store.keywords.terms_named(text) + synonymous_terms(store, text):
        return list(dict.fromkeys(terms))
    wanted = plain(text)
    alike = (
        term for term in store.keywords.terms_containing(text) if plain(term.spelling) == wanted
    )
    # Two words that both have accents, as "chó" and "chợ" do, were not typed in a hurry.
    return [term for term in alike if wanted in (fold(text), fold(term.spelling))]


def find_concepts(store: Store, words: Sequence[str]) -> list[Concept]:
    concepts = {}
    for text, terms in _split(store, words):
        if len(words) == 1 or fold(text) not in FUNCTION_WORDS:
            mentions = list(_mentions(store, text, terms))
            concepts[fold(text)] = Concept(text, terms, _carriers(store, terms), mentions)
    return list(concepts.values())


def find_keywords(store: Store, words: Sequence[str]) -> list[Concept]:
    """Only the words that are keywords, and without their mentions elsewhere."""
    texts = {tuple(terms): text for text, terms in _split(store, words) if terms}
    return [
        Concept(text, list(terms), _carriers(store, terms), [])
        for terms, text in texts.items()
        if fold(text) not in FUNCTION_WORDS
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
            text = typed.strip(PUNCTUATION)
            as_typed = typed != text and store.keywords.terms_named(typed)
            if terms := as_typed or terms_called(store, text):
                break
        if not terms and UNSPACED.search(text) and " " not in text:
            yield from _split_unspaced(store, text)
        elif terms or any(character.isalnum() for character in text):
            yield text or typed, terms
        start = end


def _split_unspaced(store: Store, text: str) -> Iterator[tuple[str, list[Term]]]:
    """The collection's own words show where words end: 京都の紅葉 is 京都 and 紅葉."""
    if _is_typed(store, text):
        yield text, []
        return
    start = unknown = 0
    while start <= len(text):
        end = _end_of_word(store, text, start)
        if end > start or start == len(text):
            rest = text[unknown:start].strip(PUNCTUATION)
            if rest and not (unknown and _PARTICLE.fullmatch(rest)):
                yield rest, []
            if end > start:
                yield text[start:end], terms_called(store, text[start:end])
            unknown = end
        start = max(end, start + 1)


def _end_of_word(store: Store, text: str, start: int) -> int:
    """That of the longest keyword from here, or else of the longest text typed on a photo."""
    ends = range(start + 1, min(start + _MAX_UNSPACED_KEYWORD, len(text)) + 1)
    typed = list(takewhile(lambda end: _is_typed(store, text[start:end]), ends))
    keywords = [end for end in typed if terms_called(store, text[start:end])]
    if keywords or not typed:
        return max(keywords, default=start)
    end = typed[-1] - (text[typed[-1] - 1] in _JOINTS)
    return end if end - start > 1 and text[start] not in _JOINTS else start


def _is_typed(store: Store, text: str) -> bool:
    elsewhere = (len(store.words.find(field, text)) for field in _FIELDS)
    return bool(store.keywords.terms_containing(text)) or any(elsewhere)


def _mentions(store: Store, text: str, terms: Sequence[Term]) -> Iterator[Mention]:
    for other in store.keywords.terms_containing(text):
        if other not in terms:
            photos = store.keywords.photos_with(other.id)
            yield Mention(photos, PART_OF_KEYWORD, f'keyword "{other.label}"')
    for field, (strength, label) in _FIELDS.items():
        photos = store.words.find(field, text)
        if field == "context":  # with the places that follow from coordinates
            places = [name for name in store.names.called(text) if name.field in PLACES]
            photos = np.union1d(photos, store.names.photos_with(places)) if places else photos
        if len(photos):
            yield Mention(photos, strength, f'"{text}" in {label}')
