"""`OR` between terms, and "or" between subjects."""

from pictopic.collection.search.request.conditions import AnyOf
from pictopic.collection.search.request.sentence import Part, Sentence
from pictopic.collection.search.typed_words import FUNCTION_WORDS, MAX_KEYWORD_WORDS

_TERMS = "word", "phrase", "filter", "exclusion", "file", "choice"
_ARTICLES = "a", "an", "the"


def read_choices(sentence: Sentence, *, literal: bool) -> None:
    parts, at = sentence.parts, 1
    plain_too = not (literal or sentence.is_description)
    while at < len(parts) - 1:
        before, joint, after = parts[at - 1 : at + 2]
        roles = {before.role, after.role}
        if joint.role == "or" and roles <= set(_TERMS):
            first, last = at - _keyword_size(sentence, at, -1), at + _keyword_size(sentence, at, 1)
        elif plain_too and joint.sign == "or" and roles <= {"word", "phrase", "choice"}:
            first, last = at - _subject_size(sentence, at, -1), at + _subject_size(sentence, at, 1)
            if sentence.cuts_keyword(at, at + 1):  # "trick or treat"
                first = last = at
        else:
            first = last = at
        if first < at < last:
            choice = _choice(parts[first:at], parts[at + 1 : last + 1])
            while joint.role == "word" and (size := _listed_size(sentence, first)):
                first -= size + 1
                choice.options.insert(0, parts[first : first + size])
            sentence.replace(first, last + 1, choice)
            parts[first].guessed = joint.role == "word" or before.guessed or after.guessed
            at = first
        at += 1
    for part in parts:
        if part.role == "or":
            part.role = "word"


def _choice(left: list[Part], right: list[Part]) -> Part:
    one, other = left[0], right[0]
    if one.condition and other.condition:
        return Part("filter", condition=AnyOf((one.condition, other.condition)))
    return Part("choice", options=[*(one.options or [left]), right])


def _listed_size(sentence: Sentence, first: int) -> int:
    """That of the subject before this one in a list, as in "lion, tiger or zebra"."""
    if first < 2 or sentence.sign_at(first - 1) != "," or sentence.parts[first - 2].role != "word":
        return 0
    return _subject_size(sentence, first - 1, -1)


def _keyword_size(sentence: Sentence, at: int, side: int) -> int:
    """A term is one part, or the words of one keyword."""
    for size in range(MAX_KEYWORD_WORDS, 1, -1):
        first = at + 1 if side > 0 else at - size
        if (text := sentence.words(first, first + size)) and sentence.lexicon.terms(text):
            return size
    return 1


def _subject_size(sentence: Sentence, at: int, side: int) -> int:
    """In "red car or a blue bus in the rain", a subject reaches to the next little word."""
    size = int(side > 0 and sentence.sign_at(at + 1) in _ARTICLES)
    while sentence.words(beside := at + side * (size + 1), beside + 1) and (
        sentence.sign_at(beside) not in FUNCTION_WORDS
    ):
        size += 1
    if side < 0 and size and sentence.sign_at(at - size - 1) in _ARTICLES:
        size += 1
    return size or int(sentence.parts[at + side].role != "word")
