"""Keywords, places and people that go on from the end of a request."""

import re
from dataclasses import dataclass

from pictopic.collection.search.request.syntax import FIELDS, quote
from pictopic.collection.state.columns import Columns, Entry
from pictopic.store.words import UNSPACED, plain

_KINDS = "keyword", "place", "person", "creator", "camera", "label"
_MAX_NAME_WORDS = 6
_TERM = re.compile(
    rf"""(?P<lead>-?(?:(?P<field>{"|".join(FIELDS)}):)?)
        (?:"(?:[^"]|"")*"(?!")|[“„«][^“”»]*[“”»]|["“„«](?P<open>.*)|(?P<bare>\S+))""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Completion:
    name: str
    kind: str
    """keyword, place, person, creator, camera or label."""
    levels: tuple[str, ...]
    """For a keyword, its path."""
    photos: int
    query: str
    """The request with it in place of as much of it as was typed."""


def complete(columns: Columns, query: str, limit: int) -> list[Completion]:
    """Those that take up more of the request first, then those that begin with it."""
    found: dict[tuple[str, ...], Completion] = {}
    for start, lead, field, typed in _endings(query):
        wanted = plain(typed)
        entries = columns.entries + columns.vocabulary_entries(typed, 2 * limit)
        entries = [e for e in entries if wanted in e.plain and field in (None, e.kind)]
        entries = [e for e in entries if lead is not None or _starts_word(e.plain, wanted)]
        entries.sort(key=lambda entry: not entry.plain.startswith(wanted))
        for entry in entries[: 2 * limit]:
            text = query[:start] + _written(entry, lead, field)
            key = entry.levels if field else (plain(entry.levels[-1]),)
            name = entry.levels[-1]
            found.setdefault(key, Completion(name, entry.kind, entry.levels, entry.photos, text))
    return list(found.values())[:limit]


def _endings(query: str) -> list[tuple[int, str | None, str | None, str]]:
    """Where a name may begin, the minus and filter before it if it is quoted or has any, its
    filter, and what has been typed of it. The longest comes first."""
    terms = list(_TERM.finditer(query))
    if not terms or terms[-1].end() < len(query):
        return []
    last = terms[-1]
    field = last["field"] and last["field"].lower()
    if last["open"] or (last["lead"] and last["bare"]):
        typed = last["bare"] or last["open"].replace('""', '"')
        return [(last.start(), last["lead"], field, typed)] if field in (None, *_KINDS) else []
    starts: list[int] = []
    for term in terms[: -_MAX_NAME_WORDS - 1 : -1]:
        if term["lead"] or not term["bare"]:
            break
        starts.insert(0, term.start())
    if starts:  # a name in a script without spaces can begin anywhere
        inside = UNSPACED.finditer(query, max(starts[-1] + 1, len(query) - _MAX_NAME_WORDS))
        starts += [character.start() for character in inside]
    return [(start, None, None, query[start:]) for start in starts]


def _starts_word(name: str, typed: str) -> bool:
    return bool(UNSPACED.match(typed) or re.search(rf"(?<!\w){re.escape(typed)}", name))


def _written(entry: Entry, lead: str | None, field: str | None) -> str:
    name = entry.levels[-1]
    if lead is None:
        return name if re.fullmatch(r"\w[\w '’&.-]*", name) and " -" not in name else quote(name)
    return lead + quote(entry.label if field else name)
