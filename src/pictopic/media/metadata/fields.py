"""What one source of metadata says about a photo, in a form common to EXIF, IPTC and XMP."""

import re
from dataclasses import dataclass
from datetime import datetime

from pictopic.keywords import Keyword, tidy
from pictopic.tables import detect_encoding

_DATE = re.compile(
    r"(\d{4})(?:[-:/.]?(\d\d)(?:[-:/.]?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d))?)?)?)?"
)


@dataclass
class Fields:
    keywords: list[Keyword] | None = None  # an empty list says that there are none
    title: str = ""
    caption: str = ""
    place: str = ""
    make: str = ""
    model: str = ""
    taken: str | None = None
    digitised: str | None = None
    position: tuple[float, float] | None = None
    rating: int | None = None


def decode(raw: bytes) -> str:
    """EXIF and IPTC text, which ends at a NUL and is seldom in the encoding that it declares."""
    raw = raw.partition(b"\0")[0]
    return tidy(raw.decode(detect_encoding(raw) or "utf-8", "replace")) if raw else ""


def first_date(*texts: str) -> str | None:
    """The first real date, as the clock showed it. A bare year or month stands for its start."""
    for match in filter(None, map(_DATE.match, texts)):
        year, month, day, hour, minute, second = (int(part or 0) for part in match.groups())
        try:
            return datetime(year, month or 1, day or 1, hour, minute, second).isoformat()
        except ValueError:
            continue
    return None


def join_place(*names: str) -> str:
    return ", ".join(dict.fromkeys(filter(None, names)))


def coordinates(latitude: float | None, longitude: float | None) -> tuple[float, float] | None:
    # Cameras without a fix write zeros.
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None
    return (latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 180 else None


def rating(value: str | int | None) -> int | None:
    """Stars from 0 to 5, or -1 for a reject."""
    match = re.fullmatch(r"(-1|[0-5])(\.\d*)?", str(value))
    return int(match[1]) if match else None
