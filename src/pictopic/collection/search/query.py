"""The query language: free words, "phrases", -negations and field:value filters."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from operator import eq, ge, gt, le, lt
from typing import Any, NamedTuple

from pictopic.errors import QueryError

MAX_QUERY_CHARACTERS = 2000

_TOKEN = re.compile(
    r"""(?P<minus>-(?=[\w"]))?
        (?:(?P<field>(?a:keyword|folder|after|before|rating)):(?=\S))?
        (?:"(?P<quoted>[^"]*)"|(?P<bare>\S+))""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_STRAIGHT_QUOTES = str.maketrans("“”„«»", '"""""')
_DATE = re.compile(r"(\d{4})(?:[-/.:](\d\d?)(?:[-/.:](\d\d?))?)?")
_OPERATORS = {"<": lt, "<=": le, "=": eq, ">=": ge, ">": gt}
_RATING = re.compile(r"(>=|<=|>|<|=)?(-1|[0-5])(\+)?")


class Filter(NamedTuple):
    field: str
    value: str
    negated: bool = False


@dataclass
class Query:
    words: list[str] = field(default_factory=list)
    """What to look for. A quoted phrase is one entry."""
    excluded: list[str] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    wishes: list[str] = field(default_factory=list)
    """Texts that only reorder the results."""

    @property
    def text(self) -> str:
        return " ".join(self.words)


def parse_query(text: str) -> Query:
    """Whatever is not a well-formed phrase, negation or filter is an ordinary word."""
    if len(text) > MAX_QUERY_CHARACTERS:
        raise QueryError(f"a query can have {MAX_QUERY_CHARACTERS} characters, not {len(text)}")
    query = Query()
    for token in _TOKEN.finditer(text.translate(_STRAIGHT_QUOTES)):
        value = (token["quoted"] or token["bare"] or "").strip('" \t\n')
        if not value:
            continue
        if token["field"]:
            query.filters.append(Filter(token["field"].lower(), value, bool(token["minus"])))
        elif token["minus"]:
            query.excluded.append(value)
        else:
            query.words.append(value)
    return query


def first_day(period: str) -> int:
    """The date on which a year, a month or a day begins, as in 20240630."""
    try:
        if match := _DATE.fullmatch(period):
            return int(f"{date(*(int(part or 1) for part in match.groups())):%Y%m%d}")
    except ValueError:
        pass
    raise QueryError(f"{period!r} is not a date; write 2024, 2024-06 or 2024-06-30")


def rating_comparison(text: str) -> tuple[Callable[[Any, int], Any], int]:
    """An operator and a number of stars."""
    if match := _RATING.fullmatch(text):
        return _OPERATORS[match[1] or (">=" if match[3] else "=")], int(match[2])
    raise QueryError(f"{text!r} is not a rating; write 4, 4+ or <3, from 0 to 5 stars")
