"""Dates as metadata and file names give them, and the local time that they come to."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone
from email.utils import parsedate_to_datetime

_DATE = re.compile(
    r"(\d{4})(?:[-:/.]?(\d\d)(?:[-:/.]?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d))?)?)?)?"
    r"(?:[.,]\d+)? ?(?:(?P<utc>Z)|(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?"
)
_DATE_IN_NAME = re.compile(
    r"(?<!\d)(?P<year>19\d\d|20\d\d)(?P<joint>[-_. ]?)(?P<month>\d\d)(?P=joint)(?P<day>\d\d)"
    r"(?:(?:[-_T ]?|,? [^\W\d]{1,3} )(?P<hour>[01]\d|2[0-3]|\d(?=\.))[-_.h]?(?P<minute>[0-5]\d)"
    r"[-_.m]?(?P<second>[0-5]\d)(?:\s?(?P<half>[AP])M)?|(?![\da-f]))"
)
_MILLISECONDS_IN_NAME = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_)?(1\d{9})\d{3}(?![\da-f])")
_IDENTIFIER = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|(?=\d*[a-f])[\da-f]{24,}", re.I)
_UNKNOWN_ZONE = timezone(timedelta(), "unknown")
_WIDEST_ZONE, _ZONE_STEP = timedelta(hours=14), timedelta(minutes=15)


def first_date(*texts: str) -> datetime | None:
    """The first real date, with its zone if it has one. A bare year or month means its start."""
    for text in filter(None, texts):
        with suppress(ValueError, OverflowError):
            match = _DATE.match(text)
            return _date(match) if match else parsedate_to_datetime(text)
    return None


def _date(match: re.Match[str]) -> datetime:
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
    zone = None
    if match[4] and (match["utc"] or match["sign"]) and offset <= _WIDEST_ZONE:
        zone = timezone(-offset if match["sign"] == "-" else offset)
    return datetime(year, month or 1, day or 1, hour, minute, second, tzinfo=zone)


def from_timestamp(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, _UNKNOWN_ZONE)


def date_in_name(name: str) -> datetime | None:
    """As phones, messengers and screenshots put it: the year first, or Unix time."""
    name = _IDENTIFIER.sub("", name)
    found = []
    if match := _MILLISECONDS_IN_NAME.match(name):
        found.append(from_timestamp(int(match[1])))
    for match in _DATE_IN_NAME.finditer(name):
        year, month, day, hour, minute, second = (
            int(part or 0)
            for part in match.group("year", "month", "day", "hour", "minute", "second")
        )
        if match["half"]:
            hour = hour % 12 + 12 * (match["half"] == "P")
        with suppress(ValueError):
            found.append(datetime(year, month, day, hour, minute, second))
    return next((date for date in found if date.year <= datetime.now().year + 1), None)


def local_time(dates: Iterable[datetime | None], clocks: Iterable[datetime | None]) -> str | None:
    """The first date, as the clock showed it where the photo was taken.

    `clocks` are known to be local. A date may only restate one, in another zone or without a time.
    """
    date = next(filter(None, dates), None)
    if date is None:
        return None
    clock = next(filter(None, clocks), date)
    with suppress(OverflowError, OSError):
        if _restates(date, clock):
            date = clock
        elif date.utcoffset() == timedelta() and clock.tzinfo:
            date = date.astimezone(clock.tzinfo)
        if date.tzinfo is _UNKNOWN_ZONE:
            date = date.astimezone()  # this computer's zone is the best guess at its owner's
    return date.replace(tzinfo=None).isoformat()


def _restates(date: datetime, clock: datetime) -> bool:
    if not date.tzinfo:
        return date.time() == time() and date.date() == clock.date()
    if clock.tzinfo:
        return date == clock
    # With a zone of its own, it may be a correction of the camera's clock by whole hours.
    if date.utcoffset():
        return False
    offset = clock.replace(tzinfo=UTC) - date
    return abs(offset) <= _WIDEST_ZONE and not offset % _ZONE_STEP
