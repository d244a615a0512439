"""Countries and continents that a request names in other ways than the collection does."""

import re

import numpy as np

from pictopic.collection.search.filters import CONTINENTS, passing
from pictopic.collection.search.request.conditions import Filter, or_typed
from pictopic.collection.search.request.sentence import WORD, Found, Part, Sentence
from pictopic.collection.state.snapshot import Snapshot
from pictopic.store.names import key_of

_STEM = 4
_IRREGULAR = {
    "french": "france", "dutch": "netherlands", "swiss": "switzerland", "greek": "greece",
    "irish": "ireland", "polish": "poland", "danish": "denmark", "spanish": "spain",
    "finnish": "finland", "british": "united kingdom", "american": "united states",
    "thai": "thailand", "czech": "czechia",
}  # fmt: skip
_ADJECTIVE = f"[a-z]{{3,}}(?:an|ese|ish|ic|i)|{'|'.join(_IRREGULAR)}"


def read_countries(sentence: Sentence) -> None:
    if sentence.has_any("(?:ica|asia|europe|oceania)$"):
        pattern = rf"(?:(?:in|from|across|around) )?(?P<a>{'|'.join(CONTINENTS)})"
        sentence.rewrite(pattern, lambda found: _continent(sentence, found))
    if sentence.is_description or not any(part.text[:1].isupper() for part in sentence.parts):
        return
    sentence.rewrite(rf"(?:{_ADJECTIVE})(?= {WORD})", lambda found: _adjective(sentence, found))
    for words in (3, 2, 1):
        name = " ".join([WORD] * words)
        sentence.rewrite(
            f"(?:in|from) (?:the )?(?P<a>{name})", lambda found: _never_visited(sentence, found)
        )


def _continent(sentence: Sentence, found: Found) -> Part | None:
    """In "South Africa", "Africa" is none."""
    text, lexicon = found.text_of("a"), sentence.lexicon
    if found[0] == found["a"] and sentence.sign_at(found.first - 1) == "south":
        return None
    place = Filter("place", text)
    is_known = passing(lexicon, place).any() or _most_have_a_country(lexicon.snapshot)
    return Part("filter", condition=or_typed(text, place)) if is_known else None


def _adjective(sentence: Sentence, found: Found) -> Part | None:
    """Kenyan birds are birds in Kenya first, but a French bulldog can be anywhere."""
    word, typed = found[0], found.text_of()
    names = sentence.lexicon.snapshot.columns.names.values() if typed[0].isupper() else ()
    countries = {name.key: name.spelling for name in names if name.field == "country"}
    for key in filter(word.startswith, CONTINENTS if typed[0].isupper() else ()):
        if passing(sentence.lexicon, Filter("place", key)).any():
            countries[key] = key.title()
    alike = [key for key in countries if key[:_STEM] == word[:_STEM] or key == _IRREGULAR.get(word)]
    if not alike:
        return None
    place = Filter("place", countries[max(alike, key=lambda key: word.startswith(key[:-1]))])
    return Part("choice", typed, options=[[Part("filter", condition=place)], found.parts])


def _never_visited(sentence: Sentence, found: Found) -> Part | None:
    """Where most photos have a place, "in Brazil" does not mean what looks like Brazil."""
    text, snapshot = found.text_of("a"), sentence.lexicon.snapshot
    if not re.match("[A-Z]", text) or sentence.lexicon.terms(text):
        return None
    from pictopic.media.gazetteer import countries

    if key_of(text) not in map(key_of, countries()) or not _most_have_a_country(snapshot):
        return None
    return Part("filter", condition=or_typed(text, Filter("place", text)))


def _most_have_a_country(snapshot: Snapshot) -> bool:
    placed = len(snapshot.columns.name_pairs("country")[0])
    return 2 * placed >= int(np.count_nonzero(snapshot.listed))
