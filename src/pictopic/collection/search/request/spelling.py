"""Correct slips of the keyboard to the collection's own words."""

import re
from collections.abc import Mapping

import numpy as np

from pictopic.collection.search.request.dictionary import is_english, is_foreign
from pictopic.collection.search.request.lexicon import Lexicon
from pictopic.collection.search.request.sentence import Part, Sentence
from pictopic.collection.search.request.syntax import FIELDS
from pictopic.collection.search.typed_words import FUNCTION_WORDS
from pictopic.store.names import key_of
from pictopic.store.words import UNSPACED

_SHORTEST = 4
_RUN_TOGETHER = re.compile("[a-z]{5,30}")
_LONG_ENOUGH_FOR_TWO_SLIPS = 9
_MAX_NAME_WORDS = 4
_MAX_CORRECTIONS = 8
_OTHER_FIELD_NAMES = {
    "keyword": "tag tags kw", "folder": "dir path", "name": "file filename", "type": "ext format",
    "date": "year month taken", "after": "since", "before": "until", "person": "people face who",
    "place": "city country region location where", "creator": "author photographer artist by",
    "rights": "copyright", "rating": "stars", "label": "color colour", "megapixels": "mp size",
}  # fmt: skip


def nearest(text: str, known: Mapping[str, str] | list[str], slips: int = 0) -> list[str]:
    """Those within a slip of the text, or two if it is long; only the nearest of them."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    slips = slips or (2 if len(text) >= _LONG_ENOUGH_FOR_TWO_SLIPS else 1)
    found = extract(text, list(known), scorer=OSA.distance, score_cutoff=slips, limit=20)
    return [key for key, distance, _ in found if distance == found[0][1]]


def meant_field(name: str) -> str | None:
    """The filter that the word before a colon was probably meant to be."""
    for field, others in _OTHER_FIELD_NAMES.items():
        if name in others.split():
            return field
    near = [field for field in FIELDS if len(name) > 4 and field.startswith(name)]
    if near:
        return near[0]
    near = nearest(name, [field for field in FIELDS if len(field) > 2])
    if near and (name.startswith(near[0]) or not is_english(name)):
        return near[0]
    return None


def correct(sentence: Sentence) -> None:
    """A word that exists, in the collection or in a dictionary, is left alone."""
    lexicon = sentence.lexicon
    _part_names(sentence)
    corrections: list[tuple[int, int, str]] = []
    strange = [at for at, part in enumerate(sentence.parts) if _is_strange(part, lexicon)]
    capitals = [at for at, part in enumerate(sentence.parts) if part.text[:1].isupper()]
    may_name = len(sentence.parts) > 1 and not sentence.is_description
    for at in sorted({*strange, *(capitals if may_name else ())}):
        if corrections and at < corrections[-1][1]:
            continue
        free = corrections[-1][1] if corrections else 0
        find = _correction if at in strange else _corrected_name
        if correction := find(sentence, at, free):
            corrections.append(correction)
        if len(corrections) > _MAX_CORRECTIONS:
            return
    others = (
        sentence.parts[at].bare
        for at in strange
        if not any(first <= at < last for first, last, _ in corrections)
    )
    # Beside other words that are not English, it is more likely one of them than a slip.
    in_english = any(part.sign in ("the", "and", "or", "with", "of") for part in sentence.parts)
    if corrections and (in_english or not any(_is_unknown(word, lexicon) for word in others)):
        for first, last, name in reversed(corrections):
            sentence.replace(first, last, Part("word", name))


def _part_names(sentence: Sentence) -> None:
    """A name or a keyword may be written in one word, as "Da Nang" and "close-up" are."""
    lexicon = sentence.lexicon
    for at, part in enumerate([] if sentence.is_description else sentence.parts):
        word = part.sign
        if part.role != "word" or not _RUN_TOGETHER.fullmatch(word) or lexicon.terms(part.bare):
            continue
        for parted in (f"{word[:cut]} {word[cut:]}" for cut in range(2, len(word) - 1)):
            known = [name.spelling for name in lexicon.store.names.called(parted)]
            known += [term.spelling for term in lexicon.store.keywords.terms_containing(parted)]
            same = [name for name in known if key_of(name) == parted]
            if same and not lexicon.typed_on(part.bare).any():
                sentence.replace(at, at + 1, Part("word", same[0]))
                break


def _is_strange(part: Part, lexicon: Lexicon) -> bool:
    word = part.bare
    if part.role != "word" or part.sign in FUNCTION_WORDS or UNSPACED.search(word):
        return False
    if not re.search(r"[^\W\d_]", word) or ":" in word:
        return False
    return not (lexicon.terms(word) or lexicon.store.names.called(word) or is_english(word))


def _is_unknown(word: str, lexicon: Lexicon) -> bool:
    return (
        word.islower()
        and word.isalpha()
        and not is_english(word)
        and not lexicon.typed_on(word).any()
    )


def _correction(sentence: Sentence, at: int, free: int) -> tuple[int, int, str] | None:
    """The parts that are one of the owner's names, misspelt at `at`, and that name."""
    lexicon, word = sentence.lexicon, sentence.parts[at].bare
    names = lexicon.snapshot.columns.spellings
    words = lexicon.snapshot.columns.spelled_words
    if not names or key_of(word) in words:
        return None
    for size in range(_MAX_NAME_WORDS, 0, -1):
        for first in range(max(at - size + 1, free), at + 1):
            key = key_of(sentence.words(first, first + size) or "")
            if len(key) < _SHORTEST:
                continue
            known = names if size > 1 else words | names
            near = nearest(key, known) or nearest(key.removesuffix("s"), known)
            if not (near := [each for each in near if _may_be(key, each, size)]):
                continue
            if _exists(word, known[near[0]], lexicon, in_name=size > 1):
                return None
            best = max(near, key=lambda each: _likelihood(key, each, lexicon))
            return first, first + size, known[best]
    return None


def _corrected_name(sentence: Sentence, at: int, free: int) -> tuple[int, int, str] | None:
    """Real words, such as "Ana Berg", may as a whole be a slip for a name."""
    lexicon = sentence.lexicon
    names = lexicon.snapshot.columns.spellings
    for size in range(_MAX_NAME_WORDS, 1, -1):
        text = sentence.words(at, at + size)
        if not text or key_of(text) in names:
            continue
        for key in nearest(key_of(text), names, slips=1):
            is_name = lexicon.kinds(names[key]) <= {"person", "occasion"}
            if is_name and _may_be(key_of(text), key, size) and not lexicon.typed_on(text).any():
                return at, at + size, names[key]
    return None


def _may_be(typed: str, name: str, size: int) -> bool:
    """Other digits make another code or year, and short words lie too close together."""
    same_digits = re.findall(r"\d", typed) == re.findall(r"\d", name)
    long_enough = len(name) > _SHORTEST or sorted(typed) == sorted(name)
    return same_digits and long_enough and (size == 1 or " " in name)


def _exists(word: str, name: str, lexicon: Lexicon, *, in_name: bool) -> bool:
    for field in ("caption", "path"):
        # The same photos are found for "templ" as for "temple", by their stem.
        photos = lexicon.store.words.find(field, word)
        if len(np.setdiff1d(photos, lexicon.store.words.find(field, name))):
            return True
    # "Kenia" is a word in German, but for the same place.
    if in_name or (word.istitle() and name[0].isupper()):
        return False
    return is_foreign(word) and not lexicon.is_unknown_to_model(word)


def _likelihood(typed: str, name: str, lexicon: Lexicon) -> tuple[bool, bool, int]:
    photos = np.count_nonzero(lexicon.typed_on(name))
    return sorted(typed) == sorted(name), typed[0] == name[0], int(photos)
