"""The collection's people, creators, places and cameras in a request."""

import re

from pictopic.collection.search.request.conditions import Filter, or_typed
from pictopic.collection.search.request.dictionary import is_english, is_everyday
from pictopic.collection.search.request.empty_words import EMPTY_WORDS, PHOTO_WORDS
from pictopic.collection.search.request.sentence import TAKEN, Part, Sentence
from pictopic.collection.search.typed_words import FUNCTION_WORDS
from pictopic.store.names import PLACES, Name, key_of

_MAX_NAME_WORDS = 6
_NO_SUBJECT = EMPTY_WORDS | {"§", "¤", ","}
_AFTER_NAME = PHOTO_WORDS | {",", "§", "and", "or"}
# The words before a name that say what it is.
_CUES = {
    "creator": rf"(?:{TAKEN} )?by|credit(?:ed)?(?: to)?|photographer|byline|©|copyright",
    "place": rf"(?:{TAKEN} )?(?:in|at|near|around|from|across|(?:trip|visit) to)(?: the)?",
    "camera": rf"(?:{TAKEN} )?(?:on|with|using|from)(?: an?| the| my| our)?",
    "person": "of|with|showing|featuring",
}


def read_names(sentence: Sentence) -> None:
    """The longest name wins."""
    first = 0
    while first < len(sentence.parts):
        step = 1
        for last in range(min(first + _MAX_NAME_WORDS, len(sentence.parts)), first, -1):
            text = sentence.words(first, last)
            if not text or sentence.sign_at(last - 1) in FUNCTION_WORDS:
                continue
            if read := _read(sentence, first, last, re.sub("['’]s$", "", text)):
                first, part = read
                sentence.replace(first, last, part)
                break
            if last - first > 1 and sentence.lexicon.terms(text):
                step = last - first  # no place is read in "Paris Fashion Week"
                break
        first += step


def _read(sentence: Sentence, first: int, last: int, text: str) -> tuple[int, Part] | None:
    """Where the filter begins, with the words that lead up to the name, and the filter."""
    if sentence.sign_at(first) in FUNCTION_WORDS:
        return None
    whole, partial = _whole_names(sentence, text), _parts_of_names(sentence, text)
    if not (whole or partial):
        return None
    kinds = sentence.lexicon.kinds(text)
    # At the start of a sentence, a capital says little.
    after = sentence.sign_at(last)
    alone = (
        after in _AFTER_NAME
        or sentence.sign_at(last - 1).endswith("'s")
        or all(sentence.sign_at(at) in _NO_SUBJECT for at in range(last, len(sentence.parts)))
    )
    capital = text[0].isupper() and (first > 0 or (alone and not is_everyday(text)))
    for field, cue in _CUES.items():
        start = _cue_start(sentence, first, cue)
        if start == first or field not in whole | partial:
            continue
        if (field in whole and "subject" not in kinds) or field == "creator":
            sure = not _is_common_noun(sentence, start, first, text)
        else:
            sure = field == "camera" or (capital and (field in whole or not kinds))
        if sure or (field in whole and not is_english(text)):
            value = (whole | partial)[field]
            if field == "person":  # "photos of Paris" may as well show the city
                return start, _any_of(text, whole or {field: value})
            condition = or_typed(text, Filter(field, value), even_as_person=False)
            return start, Part("filter", condition=condition)
    if maker := _maker(sentence, last, text, whole | partial):
        return first, _any_of(text, maker)
    is_name = text != text.lower() or " " in text or len(sentence.parts) == 1
    if "person" in kinds and "subject" not in kinds and (is_name or not is_english(text)):
        return first, _any_of(text, whole)
    if whole and (" " in text or not is_english(text) or kinds == {"occasion"}):
        return first, _any_of(text, whole)
    if (
        whole
        and "subject" not in kinds
        and (capital or (_is_country(sentence, text) and not is_everyday(text)))
    ):
        return first, _any_of(text, whole)
    partial.pop("place", None)
    if partial and not kinds and (capital or " " in text or not is_english(text)):
        return first, _any_of(text, partial)
    return None


def _maker(sentence: Sentence, last: int, text: str, names: dict[str, str]) -> dict[str, str]:
    """In "ola's shots" and "nikon files", the name is of who or what took them."""
    if sentence.sign_at(last) not in PHOTO_WORDS or sentence.lexicon.terms(text):
        return {}
    field = "creator" if sentence.sign_at(last - 1).endswith("'s") else "camera"
    is_meant = field in names and (field == "creator" or not is_everyday(text))
    return {field: names[field]} if is_meant else {}


def _any_of(text: str, names: dict[str, str]) -> Part:
    filters = (Filter(field, name) for field, name in names.items())
    return Part("filter", condition=or_typed(text, *filters))


def _filter_field(name: Name) -> str:
    return "place" if name.field in PLACES else name.field


def _whole_names(sentence: Sentence, text: str) -> dict[str, str]:
    """By filter, the name as its owner spells it."""
    lexicon = sentence.lexicon
    names = {_filter_field(name): name.spelling for name in lexicon.store.names.called(text)}
    people = [term.spelling for term in lexicon.terms(text) if lexicon.kind(term) == "person"]
    names |= {"person": people[0]} if people else {}
    return {field: name for field, name in names.items() if field in _CUES}


def _parts_of_names(sentence: Sentence, text: str) -> dict[str, str]:
    """By filter: a first name, a surname, a camera's make or its model."""
    if len(text) < 2 or text.count(" ") > 2 or text.isdigit():
        return {}
    lexicon, key = sentence.lexicon, f" {key_of(text)} "
    names = lexicon.store.names.containing(text, ("person", "creator", "camera"))
    # Not "Mark" for a 5D Mark IV, nor "Photography" for a studio.
    fields = {
        name.field
        for name in names
        if f" {name.key} ".startswith(key)
        or (re.search(r"\d", key) if name.field == "camera" else name.key.count(" ") < 3)
    }
    if any(key in f" {key_of(term.spelling)} " for term in lexicon.people_with(text)):
        fields.add("person")
    return dict.fromkeys(sorted(fields), text)


def _cue_start(sentence: Sentence, first: int, cue: str) -> int:
    for start in range(max(first - 3, 0), first):
        if re.fullmatch(cue, " ".join(map(sentence.sign_at, range(start, first)))):
            return start
    return first


def _is_common_noun(sentence: Sentence, start: int, first: int, text: str) -> bool:
    """In "at the beach" there is no place, even if there is a town called Beach."""
    article = sentence.sign_at(first - 1) == "the" and start < first
    return article and text.islower() and is_english(text) and not _is_country(sentence, text)


def _is_country(sentence: Sentence, text: str) -> bool:
    return any(name.field == "country" for name in sentence.lexicon.store.names.called(text))
