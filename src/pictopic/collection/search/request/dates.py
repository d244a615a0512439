"""Dates in plain English: "in June 2019", "between 2017 and 2020", "last summer"."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from pictopic.collection.search.request.conditions import Filter, or_typed
from pictopic.collection.search.request.sentence import (
    COUNT,
    TAKEN,
    Found,
    Part,
    Sentence,
    count_of,
)

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
# The first month and the number of months. Seasons are those of the northern hemisphere.
_PARTS_OF_YEAR = {
    "spring": (3, 3), "summer": (6, 3), "autumn": (9, 3), "fall": (9, 3), "winter": (0, 3),
    "early": (1, 4), "start": (1, 4), "beginning": (1, 4), "mid": (5, 4), "middle": (5, 4),
    "late": (9, 4), "end": (9, 4), "first half": (1, 6), "second half": (7, 6),
    "q1": (1, 3), "q2": (4, 3), "q3": (7, 3), "q4": (10, 3),
}  # fmt: skip
_SEASON = "(?:spring|summer|autumn|fall|winter)"
_YEAR = r"(?:18|19|20)[0-9]{2}"
_DAY = r"[0-3]?[0-9](?:st|nd|rd|th)?"
_UNIT = "(?:year|month|week|day)"

_PART_OF_YEAR = rf"({'|'.join(_PARTS_OF_YEAR)})(?: of)?[ -]({_YEAR}|(?:last|this) year)"
_DECADE = r"(19|20)?([0-9]0)'?s"
_LAST_FEW = rf"(?:last|past) (?:({COUNT}) )?({_UNIT})s?"
_AGO = rf"({COUNT}|a) ({_UNIT})s? ago"
_LAST_OR_THIS = rf"(last|this) (year|month|week|{_MONTH}|{_SEASON})"
_NUMERIC = rf"{_YEAR}[-/.][0-9]{{1,2}}(?:[-/.][0-9]{{1,2}})?|(?:[0-9]{{1,2}}[-/.]){{1,2}}{_YEAR}"
_CALENDAR = (
    rf"(?:{_DAY} (?:of )?{_MONTH}|{_MONTH}(?: (?:the )?{_DAY})?)"
    rf"(?: (?:of |, |in )?(?:{_YEAR}|(?:last|this) year))?|{_YEAR} {_MONTH}"
)
_POINT = (
    rf"(?:the )?(?:years? |month of )?(?:{_PART_OF_YEAR}|{_AGO}|{_LAST_OR_THIS}|{_LAST_FEW}"
    rf"|{_CALENDAR}|{_NUMERIC}|{_DECADE}|today|yesterday|{_YEAR})"
)
_CUE = rf"{_YEAR}|0'?s$|^(?:{_MONTH}|last|past|this|ago|today|yesterday)$"
_LEAD = rf"(?P<lead>(?:{TAKEN} )?(?:(?:back |sometime )?(?:in|on|from|during|of|within|over) )?)"
_UP_TO = "(?:to|until|till|through|thru|-|–)"
_BOUNDS = {
    "before": "before|prior to|earlier than|older than|pre",
    "after": "after|later than|newer than|more recent than|post",
    "since": "since|starting(?: in| from)?|no (?:earlier|older) than",
    "until": "until|till|up (?:to|until)|no (?:later|newer) than",
}
_ONWARDS = "onwards?|on$|(?:or|and) (?:later|after|newer)|to (?:now|today|date)"
_BACKWARDS = "(?:or|and) (?:earlier|before|older)"


class Period(NamedTuple):
    first: date
    last: date
    has_year: bool = True


def read_dates(sentence: Sentence) -> None:
    if not (sentence.has_any(_CUE) and sentence.lexicon.snapshot.days.any()):
        return
    bounds = "|".join(f"(?P<{name}>{words})" for name, words in _BOUNDS.items())
    sentence.rewrite(rf"{_LEAD}(?P<a>{_YEAR})[-–](?P<b>{_YEAR}|1[3-9]|[2-9][0-9])", _between)
    sentence.rewrite(
        rf"{_LEAD}(?P<between>between )?(?P<a>{_POINT}) (?(between)(?:and|to)|{_UP_TO})"
        rf" (?P<b>{_POINT})",
        _between,
    )
    sentence.rewrite(
        rf"{_LEAD}(?:(?:{bounds})[ -])?(?P<a>{_POINT})"
        rf"(?: (?P<onwards>{_ONWARDS})| (?P<backwards>{_BACKWARDS}))?",
        lambda found: _single(sentence, found),
    )


def _between(found: Found) -> Part | None:
    end = found["a"][:2] + found["b"] if re.fullmatch("[0-9]{2}", found["b"]) else found["b"]
    if not (ends := _periods(end)):
        return None
    starts = _periods(found["a"], ends[0].first.year if ends[0].has_year else None)
    if not starts or starts[0].has_year != ends[0].has_year:
        return None
    first, last = starts[0].first, ends[0].last
    if first > last and ends[0].has_year:  # "November to February 2020"
        if re.search(_YEAR, found["a"]):
            return None
        first = _month(first.year - 1, first.month).first
    period = Period(first, last, ends[0].has_year)
    return Part("filter", condition=or_typed(found.text_of(), Filter("date", _written(period))))


def _single(sentence: Sentence, found: Found) -> Part | None:
    periods = _periods(found["a"])
    bound = next((name for name in (*_BOUNDS, "onwards", "backwards") if found[name]), None)
    if not periods or not (bound or _is_meant(sentence, found)):
        return None
    if not bound:
        words = [part.bare for part in found.parts_of("a") if part.sign not in ("the", "of", ",")]
        filters = (Filter("date", _written(period)) for period in periods)
        return Part("filter", condition=or_typed(words, *filters))
    first, last, has_year = periods[0]
    if not has_year:
        first, last, _ = _periods(f"last {found['a']}")[0] if " " not in found["a"] else periods[0]
    day = first if bound in ("before", "since", "onwards") else last + timedelta(1)
    field = "after" if bound in ("after", "since", "onwards") else "before"
    value = day.isoformat().removesuffix("-01").removesuffix("-01")
    return Part("filter", condition=or_typed(found.text_of(), Filter(field, value)))


def _is_meant(sentence: Sentence, found: Found) -> bool:
    """Without a preposition, a year may be a number, and a month a person or a march."""
    text, led = found["a"], bool(found["lead"]) and found["lead"] != "of "
    if re.fullmatch(_DECADE, text.removeprefix("the ")):
        return (led and (text.startswith("the ") or len(text) > 4)) or bool(re.match(_YEAR, text))
    if re.fullmatch(_MONTH, text):
        typed = found.text_of("a")
        if "person" in sentence.lexicon.kinds(typed) or sentence.lexicon.store.names.called(typed):
            return found["lead"].endswith(("in ", "during "))
        is_word = len(text) == 3 or text == "march"
        if is_word and not (led and text != "mar"):
            return text in ("may", "march") and (typed.istitle() or len(sentence.parts) == 1)
    return led or " " in text or not sentence.is_description


def _periods(text: str, year: int | None = None) -> list[Period]:
    """Two if it may be either, as 03/04/2019 may; none if the calendar lacks it."""
    text, today = re.sub("^(?:the )?(?:years? |month of )?", "", text), date.today()
    text = re.sub("(?<= )(last|this) year$", lambda m: str(today.year - (m[1] == "last")), text)
    if match := re.fullmatch(_PART_OF_YEAR, text):
        return [_month(int(match[2]), *_PARTS_OF_YEAR[match[1]])]
    if match := re.fullmatch(_DECADE, text):
        century = int(match[1] or (20 if 2000 + int(match[2]) <= today.year else 19))
        return [_month(100 * century + int(match[2]), 1, 120)]
    if text in ("today", "yesterday"):
        return [_ago(text == "yesterday", "day", today)]
    if match := re.fullmatch(_AGO, text):
        return [_ago(1 if match[1] == "a" else count_of(match[1]), match[2], today)]
    if match := re.fullmatch(_LAST_OR_THIS, text):
        return [_last_or_this(match[1] == "last", match[2], today)]
    if match := re.fullmatch(_LAST_FEW, text):
        from dateutil.relativedelta import relativedelta

        return [Period(today - relativedelta(**{f"{match[2]}s": count_of(match[1] or "1")}), today)]
    if re.fullmatch(_YEAR, text):
        return [_month(int(text), 1, 12)] if int(text) <= today.year else []
    day_first = [False] if re.match(_YEAR, text) else [True] if "." in text else [True, False]
    return list(dict.fromkeys(filter(None, (_parsed(text, year, each) for each in day_first))))


def _parsed(text: str, year: int | None, day_first: bool) -> Period | None:
    from dateutil.parser import parse

    text = re.sub(r"\b(?:the|in) ", "", text)
    try:  # what differs between two defaults was not given
        one, other = (
            parse(text, default=default, dayfirst=day_first).date()
            for default in (datetime(year or 2000, 1, 1), datetime(year or 2004, 1, 2))
        )
    except ValueError:
        return None
    first, last, _ = Period(one, one) if one.day == other.day else _month(one.year, one.month)
    return Period(first, last, one.year == other.year)


def _month(year: int, month: int, count: int = 1) -> Period:
    """Month 0 is the December before."""
    first, after = (divmod(12 * year + month - 1 + later, 12) for later in (0, count))
    return Period(date(first[0], first[1] + 1, 1), date(after[0], after[1] + 1, 1) - timedelta(1))


def _ago(count: int, unit: str, today: date) -> Period:
    if unit == "year":
        return _month(today.year - count, 1, 12)
    if unit == "month":
        return _month(today.year, today.month - count)
    first = today - timedelta(count if unit == "day" else 7 * count + today.weekday())
    return Period(first, first + timedelta(0 if unit == "day" else 6))


def _last_or_this(is_last: bool, name: str, today: date) -> Period:
    if re.fullmatch(_UNIT, name):
        return _ago(is_last, name, today)
    month, count = _PARTS_OF_YEAR.get(name) or (_periods(name)[0].first.month, 1)
    periods = (_month(today.year + 1 - back, month, count) for back in range(4))
    return next(period for period in periods if (period.last if is_last else period.first) < today)


def _written(period: Period) -> str:
    """As `date:` takes it, no longer than it need be."""
    first, last, has_year = period
    size = 10
    if first.day == 1 and (last + timedelta(1)).day == 1:
        size = 4 if (first.month, last.month, has_year) == (1, 12, True) else 7
    ends = (day.isoformat()[:size] for day in (first, last))
    return "..".join(dict.fromkeys(end if has_year else f"*{end[4:]}" for end in ends))
