"""Periods of time in English, such as "14 June 2019", "last summer" or "the 90s"."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from pictopic.collection.search.request.sentence import COUNT, count_of

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
# The first month and the number of months. Seasons are those of the northern hemisphere.
_PARTS_OF_YEAR = {
    "spring": (3, 3), "summer": (6, 3), "autumn": (9, 3), "fall": (9, 3), "winter": (0, 3),
    "early": (1, 4), "start": (1, 4), "beginning": (1, 4), "mid": (5, 4), "middle": (5, 4),
    "late": (9, 4), "end": (9, 4), "first half": (1, 6), "second half": (7, 6),
    "q1": (1, 3), "q2": (4, 3), "q3": (7, 3), "q4": (10, 3), "first quarter": (1, 3),
    "second quarter": (4, 3), "third quarter": (7, 3), "fourth quarter": (10, 3),
    "last quarter": (10, 3),
}  # fmt: skip
_SEASON = "(?:spring|summer|autumn|fall|winter)"
MONTH_OR_SEASON = f"(?:{MONTH}|{_SEASON})"
YEAR = r"(?:18|19|20)[0-9]{2}"
DAY = r"[0-3]?[0-9](?:st|nd|rd|th)?"
_UNIT = "(?:year|month|week|day)"

_PART_OF_YEAR = (
    rf"({'|'.join(_PARTS_OF_YEAR)}|[1-4](?:st|nd|rd|th) quarter)"
    rf"(?: of)?[ -]({YEAR}|'[0-9]{{2}}|(?:last|this) year)"
)
DECADE = r"(19|20)?'?([0-9]0)'?s"
_LAST_FEW = rf"(?:last|past) (?:({COUNT}) )?({_UNIT})s?"
_AGO = rf"({COUNT}|a) ({_UNIT})s? ago"
_LAST_OR_THIS = rf"(last|this) (year|month|week|{MONTH}|{_SEASON})"
_NUMERIC = (
    rf"{YEAR}[-/._][0-9]{{1,2}}(?:[-/._][0-9]{{1,2}})?|(?:[0-9]{{1,2}}[-/.]){{1,2}}{YEAR}"
    rf"|{YEAR}[01][0-9][0-3][0-9]|(?:{DAY}-)?{MONTH}-{YEAR}"
)
_PARTS_OF_DECADE = {"early": (0, 4), "mid": (3, 4), "late": (6, 4)}
_CALENDAR = (
    rf"(?:{DAY} (?:of )?{MONTH}|{MONTH}(?: (?:the )?{DAY})?)"
    rf"(?: (?:of |, |in )?(?:{YEAR}|'[0-9]{{2}}|(?:last|this) year))?|{YEAR} {MONTH}"
)
POINT = (
    rf"(?:the )?(?:years? |month of )?(?:{_PART_OF_YEAR}|{_AGO}|{_LAST_OR_THIS}|{_LAST_FEW}"
    rf"|{_CALENDAR}|{_NUMERIC}|(?:(?:early|mid|late)[ -])?{DECADE}"
    rf"|today|yesterday|{YEAR}(?:'s)?|'[0-9]{{2}})"
)


class Period(NamedTuple):
    first: date
    last: date
    has_year: bool = True


def periods_of(text: str, year: int | None = None) -> list[Period]:
    """Two if it may be either, as 03/04/2019 may; none if the calendar lacks it."""
    text, today = re.sub("^(?:the )?(?:years? |month of )?", "", text), date.today()
    text = re.sub("(?<= )(last|this) year$", lambda m: str(today.year - (m[1] == "last")), text)
    text = re.sub("'([0-9]{2})$", lambda short: str(_full_year(int(short[1]), today)), text)
    text = re.sub("^([1-4])(?:st|nd|rd|th) quarter", r"q\1", text)
    if match := re.fullmatch(_PART_OF_YEAR, text):
        december = [months(int(match[2]), 12)] if match[1] == "winter" else []
        return [months(int(match[2]), *_PARTS_OF_YEAR[match[1]]), *december]
    if match := re.fullmatch(rf"(?:(early|mid|late)[ -])?{DECADE}", text):
        start = int(match[2] + match[3]) if match[2] else _full_year(int(match[3]), today)
        later, years = _PARTS_OF_DECADE.get(match[1], (0, 10))
        return [months(start + later, 1, 12 * years)]
    if text in ("today", "yesterday"):
        return [_ago(text == "yesterday", "day", today)]
    if match := re.fullmatch(_AGO, text):
        return [_ago(1 if match[1] == "a" else count_of(match[1]), match[2], today)]
    if match := re.fullmatch(_LAST_OR_THIS, text):
        return [_last_or_this(match[1] == "last", match[2], today)]
    if match := re.fullmatch(_LAST_FEW, text):
        from dateutil.relativedelta import relativedelta

        return [Period(today - relativedelta(**{f"{match[2]}s": count_of(match[1] or "1")}), today)]
    if re.fullmatch(YEAR, text := text.removesuffix("'s")):
        return [months(int(text), 1, 12)] if int(text) <= today.year else []
    day_first = [False] if re.match(YEAR, text) else [True] if "." in text else [True, False]
    return list(dict.fromkeys(filter(None, (_parsed(text, year, each) for each in day_first))))


def _full_year(last_digits: int, today: date) -> int:
    return today.year - (today.year - last_digits) % 100


def _parsed(text: str, year: int | None, day_first: bool) -> Period | None:
    from dateutil.parser import parse

    text = re.sub(r"\b(?:the|in) ", "", text).replace("_", "-")
    try:  # what differs between two defaults was not given
        one, other = (
            parse(text, default=default, dayfirst=day_first).date()
            for default in (datetime(year or 2000, 1, 1), datetime(year or 2004, 1, 2))
        )
    except ValueError:
        return None
    first, last, _ = Period(one, one) if one.day == other.day else months(one.year, one.month)
    return Period(first, last, one.year == other.year)


def months(year: int, month: int, count: int = 1) -> Period:
    """Month 0 is the December before."""
    first, after = (divmod(12 * year + month - 1 + later, 12) for later in (0, count))
    return Period(date(first[0], first[1] + 1, 1), date(after[0], after[1] + 1, 1) - timedelta(1))


def _ago(count: int, unit: str, today: date) -> Period:
    if unit == "year":
        return months(today.year - count, 1, 12)
    if unit == "month":
        return months(today.year, today.month - count)
    first = today - timedelta(count if unit == "day" else 7 * count + today.weekday())
    return Period(first, first + timedelta(0 if unit == "day" else 6))


def _last_or_this(is_last: bool, name: str, today: date) -> Period:
    if re.fullmatch(_UNIT, name):
        return _ago(is_last, name, today)
    month, count = _PARTS_OF_YEAR.get(name) or (periods_of(name)[0].first.month, 1)
    periods = (months(today.year + 1 - back, month, count) for back in range(4))
    return next(period for period in periods if (period.last if is_last else period.first) < today)


def written_period(period: Period) -> str:
    """As `date:` takes it, no longer than it need be."""
    first, last, has_year = period
    size = 10
    if first.day == 1 and (last + timedelta(1)).day == 1:
        size = 4 if (first.month, last.month, has_year) == (1, 12, True) else 7
    ends = (day.isoformat()[:size] for day in (first, last))
    return "..".join(dict.fromkeys(end if has_year else f"*{end[4:]}" for end in ends))
