"""The collection's people, places, dates and keywords in a passage."""

import math
import re
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from pictopic.arrays import Ids, Mask, distinct
from pictopic.collection.search.articles.figurative import without_figures
from pictopic.collection.search.filters import passing
from pictopic.collection.search.request.conditions import Condition, filters_in, written
from pictopic.collection.search.request.dates import read_dates
from pictopic.collection.search.request.lexicon import Lexicon
from pictopic.collection.search.request.names import read_names
from pictopic.collection.search.request.punctuation import part_clauses
from pictopic.collection.search.request.sentence import Part, Sentence
from pictopic.collection.search.typed_words import Concept, find_keywords
from pictopic.collection.state.beliefs import Beliefs

Kind = Literal["name", "occasion", "date", "private keyword", "keyword"]
"""An occasion is a place, a trip or a client. A first name alone counts as one too."""

# The pixels cannot speak for a name that the model does not know.
_POINTS: dict[Kind, float] = {
    "name": 5,
    "occasion": 2,
    "date": 1,
    "private keyword": 1,
    "keyword": 1,
}
_FIELDS: dict[str, Kind] = {"person": "name", "place": "occasion", "date": "date"}


class Mention(NamedTuple):
    kind: Kind
    photos: Ids
    points: float
    """What each of them gains."""
    reason: str


class Mentions:
    """Reads passages as a search reads a request, but a match only lifts a photo."""

    def __init__(self, lexicon: Lexicon, beliefs: Beliefs | None, offered_as: Ids) -> None:
        """`offered_as` gives, by id, the file that stands for the photo's picture, or 0."""
        self._lexicon, self._beliefs, self._offered_as = lexicon, beliefs, offered_as
        self._pictures = np.count_nonzero(distinct(offered_as))
        self._filter = cache(self._of_filter)
        self._keywords: dict[str, Mention | None] = {}

    def read(self, text: str, figurative: bool) -> tuple[str, list[Mention]]:
        """The text without the names of people, as "Tom Fox" is no fox; and its mentions."""
        from pictopic.text import sentences

        meant = without_figures if figurative else str
        seen, found = [], []
        for each in sentences(text):
            sentence = Sentence(re.sub('["“”„«»]', " ", each), self._lexicon)
            rest, unread = [], []
            for part in _parts(sentence):
                typed = sentence.text[part.start : part.end]
                is_read = part.guessed and not _is_in_longer_name(sentence.text, part)
                mention = self._filter(part.condition) if is_read and part.condition else None
                found += [mention] if mention else []
                rest += [] if mention and _names_only_people(part) else [typed]
                unread += [] if part.guessed else meant(typed).split()
            seen.append(each if len(rest) == len(sentence.parts) else " ".join(rest))
            found += filter(None, map(self._keyword, find_keywords(self._lexicon.store, unread)))
        return meant(" ".join(seen)), list({each.reason: each for each in found}.values())

    def _of_filter(self, condition: Condition) -> Mention | None:
        filters = [each for each in filters_in(condition) if each.field in _FIELDS]
        if not filters:  # a byline, a camera, or "since 1990"
            return None
        kinds, name = {_FIELDS[each.field] for each in filters}, filters[0].value
        is_whole = self._lexicon.terms(name) or self._lexicon.store.names.called(name)
        kind = kinds.pop() if len(kinds) == 1 and (is_whole or "name" not in kinds) else "occasion"
        return self._mention(kind, passing(self._lexicon, condition), written(condition))

    def _keyword(self, concept: Concept) -> Mention | None:
        if concept.text not in self._keywords:
            self._keywords[concept.text] = self._of_keyword(concept)
        return self._keywords[concept.text]

    def _of_keyword(self, concept: Concept) -> Mention | None:
        """An article that has a number, or the word "archive", is not about those photos."""
        kinds, is_capital = set(map(self._lexicon.kind, concept.terms)), concept.text[0].isupper()
        if kinds == {"housekeeping"} or not any(map(str.isalpha, concept.text)):
            return None
        kind: Kind = "keyword"
        if "occasion" in kinds and "subject" not in kinds:
            kind = "occasion"
        elif self._beliefs and self._beliefs.is_private(*concept.terms):
            kind = "name" if is_capital else "private keyword"
        if kinds == {"person"} and concept.text.islower():  # a rose is not Rose
            return None
        carriers = self._lexicon.snapshot.mask(concept.carriers)
        return self._mention(kind, carriers, f'keyword "{concept.terms[0].spelling}"')

    def _mention(self, kind: Kind, files: Mask, reason: str) -> Mention | None:
        """What holds for more than a tenth of the photos says less, unless it is a name."""
        photos = distinct(self._offered_as[files & (self._offered_as > 0)])
        if not len(photos):
            return None
        rarity = 1 if kind == "name" else min(math.log10(self._pictures / len(photos)), 1)
        return Mention(kind, photos, _POINTS[kind] * rarity, reason)


def _parts(sentence: Sentence) -> list[Part]:
    part_clauses(sentence)
    read_dates(sentence)
    read_names(sentence)
    return sentence.parts


def _names_only_people(part: Part) -> bool:
    return bool(
        part.condition and {each.field for each in filters_in(part.condition)} == {"person"}
    )


def _is_in_longer_name(text: str, part: Part) -> bool:
    """Anna Karenina is not the collection's Anna, and New York is not its York."""
    words = text[part.start : part.end].split()
    if sum(word[0].isupper() for word in words[-2:]) != 1:
        return False
    before, after = text[: part.start].split(), text[part.end :]
    follows = len(words) == 1 and len(before) > 1 and before[-1].istitle() and before[-1].isalpha()
    goes_on = words[-1].isalpha() and after[:1] == " " and after[1:3].istitle()
    return follows or (goes_on and after[1:3].isalpha())
