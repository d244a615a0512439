"""A request as a row of parts, which rules rewrite from plain words into what they mean."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from pictopic.collection.search.request.conditions import Condition, Filter
from pictopic.collection.search.request.empty_words import EMPTY_WORDS, SPEAKER_WORDS
from pictopic.collection.search.request.lexicon import Lexicon
from pictopic.collection.search.request.syntax import tokens
from pictopic.collection.search.typed_words import MAX_KEYWORD_WORDS, PUNCTUATION
from pictopic.store.words import plain

Role = Literal[
    "word", "phrase", "comma", "or", "filler", "filter", "preference", "exclusion", "wish", "file",
    "sort", "choice",
]  # fmt: skip

# In a pattern, § stands for a filter, ¶ for a quoted phrase and ¤ for any other part that is read.
_SIGNS: dict[Role, str] = {"comma": ",", "filter": "§", "phrase": "¶"}
WORD = r"[^ ,§¶¤]+"
PHOTOS = r"(?:photo(?:graph)?s?|pictures?|pics?|images?|shots?|snaps?|files?|frames?|versions?)"
TAKEN = r"(?:taken|shot|photographed|made|captured|dated|dating|created)"
PREPOSITION = r"(?:with|without|in|on|at|by|for|from|of|near|under|over|against|during|that|which)"
CLAUSE_END = r"(?= [,§¤]| (?:and|but|or|only|please)\b|$)"

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
COUNT = rf"(?:[0-9]{{1,3}}|{'|'.join(_NUMBERS)})"
_MOST_SUBJECT_WORDS = 5
_SHORTHAND = {
    "&": "and", "+": "and", "/": "or", "and/or": "or", "@": "at", "w/": "with", "w/o": "without",
    "w/out": "without", "wo": "without", "excl": "excluding", "incl": "including",
    "pls": "please", "plz": "please", "thx": "thanks",
}  # fmt: skip


def count_of(word: str) -> int:
    return _NUMBERS.index(word) if word in _NUMBERS else int(word)


@dataclass
class Part:
    role: Role
    text: str = ""
    """The words to search for, if it has any."""
    condition: Condition | None = None
    items: list[str] = field(default_factory=list)
    """What an exclusion leaves out."""
    options: list[list["Part"]] = field(default_factory=list)
    """What a choice is between."""
    start: int = 0
    end: int = 0
    guessed: bool = False
    """Read from plain English, or corrected."""

    @property
    def bare(self) -> str:
        return self.text.strip(PUNCTUATION) or self.text

    @property
    def sign(self) -> str:
        """How patterns see it."""
        if self.role != "word":
            return _SIGNS.get(self.role, "¤")
        return _sign_of(self.text)


@lru_cache(1 << 12)
def _sign_of(word: str) -> str:
    """An apostrophe stays before digits, where it stands for a century."""
    bare = plain(word.strip(PUNCTUATION) or word).replace("’", "'").lstrip("'‘")
    bare = re.sub("^(do|does|is|are|were|ha(?:s|ve)|should|must|ca)nt$", r"\1n't", bare)
    century = "'" * bool(re.match("['’‘][0-9]", word))
    return century + re.sub("[ ,§¶¤]", "_", _SHORTHAND.get(bare, bare)) or "_"


@dataclass(frozen=True)
class Found:
    """Where a pattern matched."""

    match: re.Match[str]
    first: int
    parts: list[Part]

    def __getitem__(self, group: int | str) -> str:
        return self.match[group] or ""

    def parts_of(self, group: int | str) -> list[Part]:
        start = self.match.string.count(" ", self.match.start(), self.match.start(group))
        return self.parts[start : start + len(self[group].split())]

    def text_of(self, group: int | str = 0) -> str:
        """As it was typed."""
        return joined(self.parts_of(group))


def joined(parts: list[Part]) -> str:
    return " ".join(part.text for part in parts if part.text).strip(PUNCTUATION)


def parts_of(text: str) -> Iterator[Part]:
    """As the query language alone reads it."""
    for start, end, value, name, negated, quoted in tokens(text):
        if name == "prefer" or name == "sort":
            part = Part("wish" if name == "prefer" else "sort", value)
        elif name:
            part = Part("filter", condition=Filter(name, value, negated))
        elif negated:
            part = Part("exclusion", items=[value])
        else:
            part = Part("phrase" if quoted else "or" if value == "OR" else "word", value)
        part.start, part.end = start, end
        yield part


class Sentence:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text, self.lexicon = text, lexicon
        self.parts = list(parts_of(text))

    @property
    def subject_words(self) -> int:
        """Names and numbers do not count."""
        words = (p for at, p in enumerate(self.parts) if not (at and p.text[:1].isupper()))
        signs = (part.sign for part in words if part.role == "word")
        return sum(sign not in EMPTY_WORDS and not sign[0].isdigit() for sign in signs)

    @property
    def is_description(self) -> bool:
        """In a description of a scene, "black and white" is a dog, and "no" belongs to a shirt."""
        signs = {part.sign for part in self.parts}
        is_prose = bool(signs & {"a", "an", "the", "is", "are"}) and not signs & SPEAKER_WORDS
        return is_prose and self.subject_words > _MOST_SUBJECT_WORDS and not self._is_list

    @property
    def _is_list(self) -> bool:
        """It opens with bare words and a comma, and has more commas."""
        signs = [part.sign for part in self.parts]
        return signs.count(",") > 1 and not EMPTY_WORDS.intersection(signs[: signs.index(",")])

    def has_any(self, cue: str) -> bool:
        """A cheap test that spares most requests the compiling of a long pattern."""
        return any(part.role == "word" and re.search(cue, part.sign) for part in self.parts)

    def rewrite(self, pattern: str, read: Callable[[Found], Part | None]) -> None:
        """Replace each match of whole words by what `read` makes of it, if anything."""
        line, at, changes = " ".join(part.sign for part in self.parts), 0, []
        compiled = re.compile(rf"(?<![^ ])(?:{pattern})(?![^ ])")
        while match := compiled.search(line, at):
            first = line.count(" ", 0, match.start())
            last = first + match[0].count(" ") + 1
            found = Found(match, first, self.parts[first:last])
            part = None if self.cuts_keyword(first, last) else read(found)
            at = match.end() + 1 if part else match.start() + 1
            changes += [(first, last, part)] if part else []
            if at > len(line):
                break
        for change in reversed(changes):
            self.replace(*change)

    def replace(self, first: int, last: int, part: Part) -> None:
        old = self.parts[first:last]
        part.start, part.end = old[0].start, old[-1].end
        part.guessed = part.guessed or any(each.guessed or each.role == "word" for each in old)
        self.parts[first:last] = [part]

    def words(self, first: int, last: int) -> str | None:
        """The text of these parts, if they are all plain words."""
        parts = self.parts[max(first, 0) : last]
        if len(parts) == last - first > 0 and all(part.role == "word" for part in parts):
            return joined(parts)
        return None

    def sign_at(self, at: int) -> str:
        return self.parts[at].sign if 0 <= at < len(self.parts) else ""

    def cuts_keyword(self, first: int, last: int) -> bool:
        """The owner's keywords come first: "Tour 2012" is not a word and a year."""
        return any(
            self.lexicon.terms(text)
            for edge in (first, last)
            for start in range(max(edge - MAX_KEYWORD_WORDS + 1, 0), edge)
            for end in range(edge + 1, min(start + MAX_KEYWORD_WORDS, len(self.parts)) + 1)
            if (text := self.words(start, end))
        )
