"""The values that filters take, and what is said of those that they do not."""

import re
from collections.abc import Callable
from datetime import date
from operator import eq, ge, gt, le, lt
from typing import Any, Literal, get_args

from pictopic.errors import QueryError
from pictopic.media.suffixes import PHOTO_SUFFIXES, RAW_SUFFIXES

Sort = Literal["relevance", "newest", "oldest", "rating"]
Comparison = tuple[Callable[[Any, Any], Any], float]

ANY_YEAR = "*"
_DATE = re.compile(r"(\d{4}|\*)(?:[-/.:](\d\d?)(?:[-/.:](\d\d?))?)?")
_OPERATORS = {"<": lt, "<=": le, "=": eq, ">=": ge, ">": gt}
_ONE_TYPE = ("jpg", "jpeg", "jpe", "jfif"), ("tif", "tiff"), ("heic", "heif", "hif")
_CHOICES = {
    "orientation": ("landscape", "portrait", "square"),
    "is": ("monochrome", "colour", "untagged", "rejected", "undated"),
    "sort": get_args(Sort),
}
_SYNONYMS = {
    "horizontal": "landscape", "vertical": "portrait", "upright": "portrait",
    "bw": "monochrome", "mono": "monochrome", "color": "colour",
}  # fmt: skip


def choice(field: str, value: str) -> str:
    chosen = _SYNONYMS.get(value.lower(), value.lower())
    if chosen not in _CHOICES[field]:
        *some, last = _CHOICES[field]
        raise QueryError(f"{field} can be {', '.join(some)} or {last}, not {value!r}")
    return chosen


def suffixes(kind: str) -> tuple[str, ...]:
    kind = kind.lower().lstrip(".")
    if kind == "raw":
        return tuple(RAW_SUFFIXES)
    if kind not in PHOTO_SUFFIXES:
        raise QueryError(f"{kind!r} is not a type of photo; write raw, or a suffix such as jpg")
    return next((same for same in _ONE_TYPE if kind in same), (kind,))


def first_day(period: str) -> int:
    """The date on which a year, a month or a day begins, as in 20240630."""
    if period.startswith(ANY_YEAR):
        raise QueryError(f"{period!r} has no year; write 2024, 2024-06 or 2024-06-30")
    return _bounds(period)[0]


def day_range(text: str) -> tuple[int, int]:
    """The first and last day of a period, or of `period..period`. Any year counts as year 0."""
    start, dots, end = text.partition("..")
    if not dots:
        return _bounds(text)
    if start.startswith(ANY_YEAR) != end.startswith(ANY_YEAR):
        raise QueryError(f"{text!r} is not a date range; give both ends a year, or neither")
    return _bounds(start)[0] if start else 10101, _bounds(end)[1] if end else 99991231


def _bounds(period: str) -> tuple[int, int]:
    try:
        if match := _DATE.fullmatch(period):
            year, month, day = match.groups()
            date(2000 if year == ANY_YEAR else int(year), int(month or 1), int(day or 1))
            base = 0 if year == ANY_YEAR else 10000 * int(year)
            first, last = (100 * int(month or m) + int(day or d) for m, d in ((1, 1), (12, 31)))
            return base + first, base + last
    except ValueError:
        pass
    raise QueryError(f"{period!r} is not a date; write 2024, 2024-06 or 2024-06-30")


def rating_comparison(text: str) -> Comparison:
    """An operator and a number of stars."""
    if comparison := _comparison(text, "-1|[0-5]"):
        return comparison
    raise QueryError(f"{text!r} is not a rating; write 4, 4+ or <3, from 0 to 5 stars")


def size_comparison(text: str) -> Comparison:
    """An operator and a number of megapixels."""
    if comparison := _comparison(text, r"\d{1,5}(?:\.\d+)?"):
        return comparison
    raise QueryError(f"{text!r} is not a number of megapixels; write 24, 12+ or <2")


def _comparison(text: str, number: str) -> Comparison | None:
    match = re.fullmatch(rf"(>=|<=|>|<|=)?({number})(\+)?", text)
    return match and (_OPERATORS[match[1] or (">=" if match[3] else "=")], float(match[2]))
