"""An article's title, sections and passages."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pictopic.errors import QueryError

MAX_PASSAGES = 2000

_HEADING_WORDS, _HEADING_CHARACTERS = 10, 70
_COMMON_WORDS, _COMMON_SHARE, _COMMON_PASSAGES = 3, 0.25, 3
_ENDS = tuple('.!?:;,"”»)。！？')


class Passage(NamedTuple):
    text: str
    section: int


class Outline(NamedTuple):
    title: str
    headings: list[str]
    """That of each section, or an empty text."""
    passages: list[Passage]
    """In order, and each once. The first of a section starts with its heading."""


def outline(text: str) -> Outline:
    from pictopic.text import passages

    sections = _sections(text)
    found: dict[str, int] = {}
    for number, (headings, body) in enumerate(sections):
        for passage in passages("\n".join([*headings, *body])):
            found.setdefault(passage, number)
    if len(found) > MAX_PASSAGES:
        raise QueryError(
            f"a text to illustrate can have {MAX_PASSAGES:,} passages, not"
            f" {len(found):,}; match its chapters one by one"
        )
    title = sections[0][0].pop(0) if sections[0][0] else ""
    last_headings = [headings[-1] if headings else "" for headings, _ in sections]
    return Outline(
        title.strip(), list(map(str.strip, last_headings)), [*map(Passage._make, found.items())]
    )


def common_words(passages: Sequence[str]) -> list[str]:
    """The few words that run through a text, one of which may be its subject."""
    if len(passages) < _COMMON_PASSAGES:
        return []
    from pictopic.text import Analyzer, detect_language

    analyzer = Analyzer(detect_language(passages))
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for terms in map(analyzer, passages):
        stems = dict(zip(analyzer.stems(terms), terms, strict=True))
        counts.update(stems.keys())
        for stem, term in stems.items():
            spellings[stem] = min(spellings.get(stem, term), term, key=len)
    least = max(_COMMON_PASSAGES, _COMMON_SHARE * len(passages))
    return [spellings[stem] for stem, count in counts.most_common(_COMMON_WORDS) if count >= least]


def _sections(text: str) -> list[tuple[list[str], list[str]]]:
    """The lines that head each, and its other lines."""
    sections: list[tuple[list[str], list[str]]] = [([], [])]
    may_head = True
    for line in text.splitlines():
        is_heading = may_head and _looks_like_heading(line.strip())
        if is_heading and any(map(str.strip, sections[-1][1])):
            sections.append(([], []))
        if is_heading:
            sections[-1][0].append(line + "\n")
        else:
            sections[-1][1].append(line)
        may_head = is_heading or not line.strip() or line.rstrip().endswith(_ENDS)
    return sections


def _looks_like_heading(line: str) -> bool:
    is_short = len(line) <= _HEADING_CHARACTERS and len(line.split()) <= _HEADING_WORDS
    has_letters = any(map(str.isalpha, line))
    return is_short and has_letters and not (line[0].islower() or line.endswith(_ENDS))
