"""Leave the subject of "could you find me some photos of a tiger, taken ..."."""

import re
from itertools import groupby, takewhile

from pictopic.collection.search.request.empty_words import (
    EMPTY_WORDS,
    OFTEN_EMPTY_WORDS,
    PHOTO_WORDS,
    SPEAKER_WORDS,
)
from pictopic.collection.search.request.sentence import PHOTOS, PREPOSITION, Found, Part, Sentence

_MAY_BE_EMPTY = EMPTY_WORDS | OFTEN_EMPTY_WORDS
_NAME_JOINTS = {"de", "del", "di", "do", "da", "du", "en", "im", "i"}  # "Santiago de Chile"
_HOW_MANY = rf"(?:top|best) [0-9]{{1,2}}(?= [^,])|[0-9]{{1,2}}(?= (?:¤ [^,]|{PHOTOS} of ))"


def drop_fillers(sentence: Sentence) -> None:
    """Trim each run of plain words at its ends. Its middle stays a phrase for the text model."""
    if sentence.has_any("^[0-9]{1,2}$"):
        sentence.rewrite(_HOW_MANY, lambda found: _how_many(sentence, found))
    parts, fillers = sentence.parts, []
    is_read = any(part.role not in ("word", "phrase", "comma") for part in parts)
    has_subject = False
    for is_word, places in groupby(range(len(parts)), lambda at: parts[at].role == "word"):
        run = list(places)
        if is_word:
            ends = _empty_ends(sentence, run, is_read, has_subject)
            fillers += ends
            has_subject |= len(ends) < len(run)
    if is_read or has_subject or any(part.role == "phrase" for part in parts):
        for at in fillers:
            sentence.replace(at, at + 1, Part("filler"))


def _how_many(sentence: Sentence, found: Found) -> Part | None:
    return None if sentence.lexicon.terms(found.text_of()) else Part("filler")


def _empty_ends(sentence: Sentence, run: list[int], is_read: bool, has_subject: bool) -> list[int]:
    sign = sentence.sign_at

    def is_empty(at: int, words: frozenset[str] = _MAY_BE_EMPTY) -> bool:
        return sign(at) in words and not (
            sentence.lexicon.terms(sign(at)) and sign(at) not in EMPTY_WORDS - PHOTO_WORDS
        ) and not sentence.cuts_keyword(at, at + 1)  # fmt: skip

    head = list(takewhile(is_empty, run))
    if len(head) == len(run) or (is_read and _is_chatter(sentence, run)):
        is_choice = is_read and [sign(at) for at in run] == ["or"]
        is_asking = _is_asking(sentence, list(range(len(sentence.parts))))
        return [] if is_choice or not (is_read or is_asking) else run
    while head and sign(head[-1]) in OFTEN_EMPTY_WORDS | PHOTO_WORDS:  # "picture frame"
        if sign(head[-1]) in ("after", "like", "up", "out", "see") and len(head) > 1:
            break
        head.pop()
    if has_subject:  # "tiger from 2019 in the snow" keeps its "in the"
        head = list(takewhile(lambda at: not re.fullmatch(PREPOSITION, sign(at)), head))
    tail = list(takewhile(lambda at: is_empty(at, EMPTY_WORDS), reversed(run)))
    if is_read:
        return head + tail
    head = head if not has_subject and _is_asking(sentence, head) else []
    return head + (tail if _is_asking(sentence, tail) and not sentence.is_description else [])


def _is_chatter(sentence: Sentence, run: list[int]) -> bool:
    """Between filters, words such as "how many" are no subject."""
    if any(sentence.lexicon.terms(sentence.parts[at].bare) for at in run):
        return False
    from pictopic.text.languages import ENGLISH, stop_words

    words = stop_words(ENGLISH) | _MAY_BE_EMPTY
    if sentence.sign_at(run[0] - 1) == sentence.sign_at(run[-1] + 1) == "§":
        words |= _NAME_JOINTS
    text = sentence.words(run[0], run[-1] + 1) or ""
    return all(sentence.sign_at(at) in words for at in run) and not sentence.lexicon.terms(text)


def _is_asking(sentence: Sentence, places: list[int]) -> bool:
    return any(sentence.sign_at(at) in PHOTO_WORDS | SPEAKER_WORDS for at in places)
