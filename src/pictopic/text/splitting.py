"""A text to its sentences, and to passages that an encoder can take in whole."""

import re
from collections.abc import Iterator

from pictopic.text.cleaning import normalise

PASSAGE_WORDS = 45

_SHORT_PASSAGE_WORDS = 12  # a heading or an aside, which says too little alone
_WRAPPED_LINE = range(55, 101)  # lengths at which editors and mailers break lines
_SENTENCE_END = re.compile(r"""[.!?]["'”»)\]]{0,3} |[。।؟]|[!?](?=[\u3040-\u9fff])""")
_ABBREVIATION = re.compile(
    r"(?<![\w'])(?:[^\W\d]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Gen|Gov|Sen|Rev|Capt|Lt|Col|Sgt|No|Fig|vs|cf|ca"
    r"|Jan|Feb|Aug|Sept|Oct|Nov|Dec|Nr|bzw|Mme|Sr|Sra|TP|Tp|TS|ThS|GS|PGS|BS)\Z"
)
# Chinese and Japanese have no spaces, and about two characters to a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]{1,40}")


def sentences(text: str) -> list[str]:
    return [sentence for paragraph in _paragraphs(text) for sentence in _sentences(paragraph)]


def passages(text: str, max_words: int = PASSAGE_WORDS) -> list[str]:
    """The whole text, as runs of sentences that have at most `max_words` words each."""
    found: list[str] = []
    length = 0
    for paragraph in _paragraphs(text):
        pieces = [piece for each in _sentences(paragraph) for piece in _pieces(each, max_words)]
        for position, (piece, words) in enumerate(pieces):
            continues = position > 0 or length < _SHORT_PASSAGE_WORDS
            if found and continues and length + words <= max_words:
                found[-1] += " " + piece
                length += words
            else:
                found.append(piece)
                length = words
    return [passage for passage in found if any(map(str.isalnum, passage))]


def _paragraphs(text: str) -> Iterator[str]:
    lines: list[str] = []
    for raw_line in normalise(text).splitlines():
        line = " ".join(raw_line.split())
        if lines and not (line and (line[0].islower() or len(lines[-1]) in _WRAPPED_LINE)):
            yield " ".join(lines)
            lines = []
        if line:
            lines.append(line)
    if lines:
        yield " ".join(lines)


def _sentences(paragraph: str) -> Iterator[str]:
    start = 0
    for end in _SENTENCE_END.finditer(paragraph):
        abbreviated = end[0] == ". " and _ABBREVIATION.search(
            paragraph, max(end.start() - 5, 0), end.start()
        )
        if not (abbreviated or paragraph[end.end() : end.end() + 1].islower()):
            yield paragraph[start : end.end()].strip()
            start = end.end()
    if rest := paragraph[start:].strip():
        yield rest


def _pieces(sentence: str, max_words: int) -> Iterator[tuple[str, int]]:
    """The sentence in equal parts that are short enough, each with its number of words."""
    starts = [word.start() for word in _WORD.finditer(sentence)]
    count = -(-len(starts) // max_words)
    for part in range(count):
        first, last = len(starts) * part // count, len(starts) * (part + 1) // count
        end = starts[last] if last < len(starts) else None
        yield sentence[starts[first] : end].strip(), last - first
