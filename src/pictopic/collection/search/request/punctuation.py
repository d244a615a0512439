"""The marks that part a request into clauses and alternatives."""

import re
from collections.abc import Iterator

from pictopic.collection.search.request.sentence import Part, Sentence

# Not the comma of "1,000", nor the full stop of "St." or "Sept.".
_CLAUSE_MARKS = re.compile(
    r"(?:[;()\[\]|—]|,(?![0-9]{1,3}\b)|[?!]+$|(?<=[a-z]{5})\.$|(?<=[0-9]{4})\.$|^\.+$)+"
)
_PREFIX = re.compile(r"(?i)(?<=^non)-")
_SLASH = re.compile(r"(?<=[^\W\d_]{3})/(?=[^\W\d_]{3})")


def part_clauses(sentence: Sentence) -> None:
    """Whatever ends a clause becomes a comma. One before "or" ends nothing."""
    _split(sentence, _CLAUSE_MARKS, Part("comma"))
    _split(sentence, _PREFIX, None)
    sentence.parts = [
        part
        for at, part in enumerate(sentence.parts)
        if part.role != "comma" or sentence.sign_at(at + 1) not in (",", "or", "nor")
    ]


def part_at_dashes(sentence: Sentence) -> None:
    """After dates have taken theirs."""
    for at, part in enumerate(sentence.parts):
        is_dash = part.role == "word" and not part.text.strip("-–")
        if is_dash and not sentence.cuts_keyword(at, at + 1):
            part.role, part.text = "comma", ""


def part_at_slashes(sentence: Sentence) -> None:
    """After "black/white" has been read."""
    _split(sentence, _SLASH, Part("word", "/"))


def _split(sentence: Sentence, marks: re.Pattern[str], joint: Part | None) -> None:
    """A keyword, or a path of keywords, stays whole."""
    parts: list[Part] = []
    for part in sentence.parts:
        if (
            part.role == "word"
            and marks.search(part.text)
            and not sentence.lexicon.terms(part.text)
        ):
            parts += _pieces(part, marks, joint)
        else:
            parts.append(part)
    sentence.parts = parts


def _pieces(word: Part, marks: re.Pattern[str], joint: Part | None) -> Iterator[Part]:
    offset, at, size = word.end - len(word.text), 0, len(word.text)
    for start, end in (*(mark.span() for mark in marks.finditer(word.text)), (size, size)):
        if at < start:
            yield Part("word", word.text[at:start], start=offset + at, end=offset + start)
        if joint and start < end:
            yield Part(joint.role, joint.text, start=offset + start, end=offset + end)
        at = end
