"""The query language: words, "phrases", -negations, field:value filters and OR."""

import re
from collections.abc import Iterator
from typing import NamedTuple

FIELDS = (
    "keyword", "folder", "name", "type", "date", "after", "before", "place", "person", "creator",
    "rights", "camera", "rating", "label", "orientation", "megapixels", "is", "prefer", "sort",
)  # fmt: skip

# Straight quotes hold anything, with a straight quote doubled. Others are as keyboards put them.
_TOKEN = re.compile(
    rf"""(?P<minus>-(?=[\w"“„«»]))?
        (?:(?P<field>(?a:{"|".join(FIELDS)})):(?=\S))?
        (?:"(?P<quoted>(?:[^"]|"")*)"|["“”„«»](?P<curly>[^"“”«»]*)["“”«»]|(?P<bare>\S+))""",
    re.VERBOSE | re.IGNORECASE,
)
_QUOTES = '"“”„«»'


class Token(NamedTuple):
    start: int
    end: int
    value: str
    field: str | None
    negated: bool
    quoted: bool


def tokens(text: str) -> Iterator[Token]:
    """Whatever is not a well-formed phrase, negation or filter is an ordinary word."""
    for match in _TOKEN.finditer(text):
        if bare := match["bare"]:
            value = bare.lstrip(_QUOTES)  # a closing quote alone may be inches
        else:
            value = (match["quoted"] or match["curly"] or "").replace('""', '"')
        if value.strip():
            field = match["field"] and match["field"].lower()
            value = value if field else value.strip()
            yield Token(*match.span(), value, field, bool(match["minus"]), not bare)


def quote(name: str, *, always: bool = False) -> str:
    """Any name in a form that a query takes as one value, alone or after a filter's colon."""
    if not always and name != "OR" and re.fullmatch(r"[\w<>=*][\w<>=*+./|-]*", name):
        return name
    return '"' + name.replace('"', '""') + '"'
