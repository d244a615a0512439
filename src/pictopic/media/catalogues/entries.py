"""What a catalogue says of its photos, in a form common to all programs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from pictopic.keywords import MAX_KEYWORD_CHARACTERS, Keyword, make_keyword, tidy
from pictopic.media.metadata.boilerplate import is_boilerplate
from pictopic.media.metadata.fields import Place, coordinates

_DAY = re.compile(r"(\d{4})[-:](\d\d)[-:](\d\d)")


@dataclass(slots=True)
class Entry:
    """One photo. `details` has the fields of `Metadata` that the catalogue gives a value."""

    keywords: list[Keyword] = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    details: dict[str, object] = field(default_factory=dict)

    def describe(self, **texts: object) -> None:
        """The first value of a field counts. Catalogues keep what cameras write as captions."""
        for name, text in texts.items():
            if text and (written := _written(str(text))):
                self.details.setdefault(name, written)

    def mark(self, *, stars: float | None = None, rejected: bool = False, label: str = "") -> None:
        if rejected or (stars and 1 <= stars <= 5):
            self.details.setdefault("rating", -1 if rejected else int(stars or 0))
        if label:
            self.details.setdefault("label", label)

    def date(self, taken: object) -> None:
        """Only to tell namesakes apart: for an undated photo, programs take its file's time."""
        if day := _DAY.match(str(taken)):
            self.details["day"] = int("".join(day.groups()))

    def locate(self, latitude: float | None, longitude: float | None) -> None:
        if position := coordinates(latitude, longitude):
            self.details["latitude"], self.details["longitude"] = position

    def name_place(self, *names: str | None) -> None:
        """From the spot to the country."""
        if any(names) and "place" not in self.details:
            self.details |= _place(names)


@dataclass
class Catalogue:
    photos: dict[str, Entry] = field(default_factory=dict)
    """By their paths on the machine that made it, with "/" between folders."""
    synonyms: dict[Keyword, list[str]] = field(default_factory=dict)
    withheld: list[str] = field(default_factory=list)
    """Files that the program keeps out of sight."""

    def add(self, path: str, entry: Entry) -> None:
        """A file's later entries are virtual copies. Only their keywords and people count."""
        if (first := self.photos.setdefault(path.replace("\\", "/"), entry)) is not entry:
            first.keywords += entry.keywords
            first.people += entry.people


def keyword_paths(rows: Iterable[tuple[int, int | None, object]]) -> dict[int, Keyword]:
    """By id, from each keyword's id, parent and name. A nameless root is left out."""
    tree = {keyword: (parent, str(name or "")) for keyword, parent, name in rows}
    paths = {}
    for keyword in tree:
        names: dict[int, str] = {}
        at: int | None = keyword
        while at is not None and at in tree and at not in names:
            parent, names[at] = tree[at]
            at = parent
        if tree[keyword][1] and (path := checked_keyword(reversed(names.values()))):
            paths[keyword] = path
    return paths


def checked_keyword(names: Iterable[str]) -> Keyword:
    """Empty if it is past the limit. A bar parts levels, as it would once written to a file."""
    text = "|".join(names)
    return make_keyword(text.split("|")) if len(text) <= MAX_KEYWORD_CHARACTERS else ()


@lru_cache(maxsize=1024)
def _written(text: str) -> str:
    return "" if is_boilerplate(text := tidy(text)) else text


@lru_cache(maxsize=1024)
def _place(names: tuple[str | None, ...]) -> dict[str, str]:
    place = Place(*(tidy(str(name or "")) for name in names))
    parts = {"place": str(place), "city": place.city, "region": place.region}
    return {name: text for name, text in (parts | {"country": place.country}).items() if text}
