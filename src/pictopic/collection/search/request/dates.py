"""Dates in plain English: "in June 2019", "between 2017 and 2020", "last summer"."""

import re
from datetime import timedelta
from itertools import product

from pictopic.collection.search.request.conditions import Filter, or_typed
from pictopic.collection.search.request.periods import (
    DAY,
    DECADE,
    MONTH,
    MONTH_OR_SEASON,
    POINT,
    YEAR,
    Period,
    months,
    periods_of,
    written_period,
)
from pictopic.collection.search.request.sentence import (
    TAKEN,
    Found,
    Part,
    Sentence,
)

_CUE = rf"{YEAR}|0'?s$|^'[0-9]|^(?:{MONTH}|last|past|this|ago|today|yesterday)$"
_LEAD = rf"(?P<lead>(?:{TAKEN} )?(?:(?:back |sometime )?(?:in|on|from|during|of|within|over) )?)"
_UP_TO = "(?:to|until|till|through|thru|-|–)"
_BOUNDS = {
    "before": "before|prior to|earlier than|older than|pre",
    "after": "after|later than|newer than|more recent than|post",
    "since": "since|starting(?: in| from)?|no (?:earlier|older) than",
    "until": "(?:until|till|through|up (?:to|until))(?: and including)?|no (?:later|newer) than",
}
_ONWARDS = "onwards?|on$|(?:or|and) (?:later|after|newer)|to (?:now|today|date)"
_BACKWARDS = "(?:or|and) (?:earlier|before|older)"


def read_dates(sentence: Sentence) -> None:
    if not (sentence.has_any(_CUE) and sentence.lexicon.snapshot.days.any()):
        return
    bounds = "|".join(f"(?P<{name}>{words})" for name, words in _BOUNDS.items())
    sentence.rewrite(
        rf"{_LEAD}(?:the )?winter (?:of )?(?P<a>{YEAR})[-–/](?:{YEAR}|[0-9]{{2}})", _winter
    )
    sentence.rewrite(rf"{_LEAD}(?P<a>{YEAR})[-–/](?P<b>{YEAR}|1[3-9]|[2-9][0-9])", _between)
    sentence.rewrite(rf"{_LEAD}(?P<a>{MONTH})[-–](?P<b>{MONTH}(?: {YEAR})?)", _between)
    sentence.rewrite(rf"{_LEAD}(?:around|about|circa|ca?|roughly) (?P<a>{YEAR})", _around)
    sentence.rewrite(rf"{_LEAD}(?:the )?week (?:of|beginning|starting) (?P<a>{POINT})", _week)
    sentence.rewrite(rf"(?P<sign>[<>]=?) ?(?P<a>{YEAR})|(?P<b>{YEAR})\+", _compared)
    sentence.rewrite(
        rf"{_LEAD}(?:the )?(?P<a>{DAY})(?:[-–]| {_UP_TO} )(?P<b>{DAY}) (?:of )?"
        rf"(?P<month>{MONTH}(?: {YEAR})?)",
        _days_of_month,
    )
    sentence.rewrite(
        rf"{_LEAD}(?<!between )"
        rf"(?P<a>(?:{MONTH_OR_SEASON} , )*{MONTH_OR_SEASON}"
        rf"(?:(?: (?:and|or) |/){MONTH_OR_SEASON})?)"
        rf" (?:of )?(?P<year>{YEAR}(?:(?: , {YEAR})* (?:and|or) {YEAR})?)",
        _several_of_year,
    )
    sentence.rewrite(
        rf"{_LEAD}(?P<between>between )?(?P<a>{POINT}) (?(between)(?:and|to)|{_UP_TO})"
        rf" (?P<b>{POINT})",
        _between,
    )
    sentence.rewrite(
        rf"{_LEAD}(?:(?:{bounds})[ -])?(?P<a>{POINT})"
        rf"(?: (?P<onwards>{_ONWARDS})| (?P<backwards>{_BACKWARDS}))?",
        lambda found: _single(sentence, found),
    )


def _during(found: Found, periods: list[Period]) -> Part | None:
    filters = [Filter("date", written_period(period)) for period in periods]
    return Part("filter", condition=or_typed(found.text_of(), *filters)) if filters else None


def _days_of_month(found: Found) -> Part | None:
    starts, ends = (periods_of(f"{found[day]} {found['month']}") for day in "ab")
    both = zip(starts[:1], ends, strict=False)
    return _during(found, [end._replace(first=start.first) for start, end in both])


def _several_of_year(found: Found) -> Part | None:
    pairs = list(product(re.findall(MONTH_OR_SEASON, found["a"]), re.findall(YEAR, found["year"])))
    periods = [each for pair in pairs for each in periods_of(" ".join(pair))]
    return _during(found, periods) if len(pairs) > 1 else None


def _winter(found: Found) -> Part | None:
    return _during(found, [months(int(found["a"]), 12, 3)])


def _around(found: Found) -> Part | None:
    return _during(found, [months(int(found["a"]) - 1, 1, 36)])


def _week(found: Found) -> Part | None:
    """From the Monday before the day, or else from the day itself."""
    days = [each for each in periods_of(found["a"]) if each.first == each.last]
    weeks = (
        Period(day - timedelta(day.weekday()), day + timedelta(6), has_year)
        for day, _, has_year in days
    )
    return _during(found, list(weeks))


def _compared(found: Found) -> Part:
    sign, year = found["sign"] or ">=", int(found["a"] or found["b"])
    bound = Filter("after" if ">" in sign else "before", str(year + (sign in (">", "<="))))
    return Part("filter", condition=or_typed(found.text_of(), bound))


def _between(found: Found) -> Part | None:
    end = found["a"][:2] + found["b"] if re.fullmatch("[0-9]{2}", found["b"]) else found["b"]
    if not (ends := periods_of(end)):
        return None
    starts = periods_of(found["a"], ends[0].first.year if ends[0].has_year else None)
    if not starts or starts[0].has_year != ends[0].has_year:
        return None
    first, last = starts[0].first, ends[0].last
    if first > last and ends[0].has_year:  # "November to February 2020"
        if re.search(YEAR, found["a"]):
            return None
        first = months(first.year - 1, first.month).first
    return _during(found, [Period(first, last, ends[0].has_year)])


def _single(sentence: Sentence, found: Found) -> Part | None:
    periods = periods_of(found["a"])
    bound = next((name for name in (*_BOUNDS, "onwards", "backwards") if found[name]), None)
    if not periods or not (bound or _is_meant(sentence, found)):
        return None
    if not bound:
        words = [part.bare for part in found.parts_of("a") if part.sign not in ("the", "of", ",")]
        filters = (Filter("date", written_period(period)) for period in periods)
        return Part("filter", condition=or_typed(words, *filters))
    first, last, has_year = periods[0]
    if not has_year:
        first, last, _ = (
            periods_of(f"last {found['a']}")[0] if " " not in found["a"] else periods[0]
        )
    day = first if bound in ("before", "since", "onwards") else last + timedelta(1)
    field = "after" if bound in ("after", "since", "onwards") else "before"
    value = day.isoformat().removesuffix("-01").removesuffix("-01")
    return Part("filter", condition=or_typed(found.text_of(), Filter(field, value)))


def _is_meant(sentence: Sentence, found: Found) -> bool:
    """Without a preposition, a year may be a number, and a month a person or a march."""
    text, led = found["a"], bool(found["lead"]) and found["lead"] != "of "
    if re.fullmatch(DECADE, text.removeprefix("the ")):
        return (led and (text.startswith("the ") or len(text) > 4)) or bool(re.match(YEAR, text))
    if re.fullmatch(MONTH, text):
        typed = found.text_of("a")
        if "person" in sentence.lexicon.kinds(typed) or sentence.lexicon.store.names.called(typed):
            return found["lead"].endswith(("in ", "during "))
        is_word = len(text) == 3 or text == "march"
        if is_word and not (led and text != "mar"):
            return text in ("may", "march") and (typed.istitle() or len(sentence.parts) == 1)
    return led or " " in text or not sentence.is_description
