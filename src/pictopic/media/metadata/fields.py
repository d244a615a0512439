"""What one source of metadata says about a photo, in a form common to EXIF, IPTC and XMP."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from pictopic.keywords import Keyword, fold


class Place(NamedTuple):
    spot: str = ""
    city: str = ""
    region: str = ""
    country: str = ""

    def __str__(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, self)))

    def contradicts(self, other: "Place") -> bool:
        return any(a and b and fold(a) != fold(b) for a, b in zip(self, other, strict=True))


@dataclass
class Fields:
    keywords: list[Keyword] | None = None  # an empty list says that there are none
    assigned: set[Keyword] = field(default_factory=set)  # those that a list of paths holds
    title: str = ""
    caption: str = ""
    comments: list[str] = field(default_factory=list)
    people: list[str] | None = None
    creator: str = ""
    rights: str = ""
    label: str | None = None
    places: list[Place] = field(default_factory=list)
    also_shown: list[Place] = field(default_factory=list)
    make: str = ""
    model: str = ""
    taken: datetime | None = None
    digitised: datetime | None = None
    modified: datetime | None = None
    position: tuple[float, float] | None = None
    rating: int | None = None


def one_place(places: Iterable[Place]) -> Place:
    """The first, with its gaps filled from those that do not contradict it."""
    known = Place()
    for place in places:
        if not known.contradicts(place):
            known = Place(*(a or b for a, b in zip(known, place, strict=True)))
    return known


def join_names(names: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, names)))


def coordinates(latitude: float | None, longitude: float | None) -> tuple[float, float] | None:
    # Cameras without a fix write zeros.
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None
    return (latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 180 else None


def rating(value: str | int | None) -> int | None:
    """Stars from 0 to 5, or -1 for a reject."""
    match = re.fullmatch(r"(-1|[0-5])(\.\d*)?", str(value))
    return int(match[1]) if match else None
