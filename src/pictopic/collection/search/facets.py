"""How the hits of a search divide by date, place, folder, person and orientation."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from pictopic.arrays import Ids, Mask
from pictopic.collection.search.request.conditions import Filter, written
from pictopic.collection.search.request.lexicon import Lexicon
from pictopic.collection.state.columns import Columns
from pictopic.store.names import AREAS, NameField

MAX_VALUES = 50


@dataclass(frozen=True)
class FacetValue:
    name: str
    count: int
    filter: str
    """Added to the request, it narrows the hits to these."""


@dataclass(frozen=True)
class Facets:
    """Dates, places and folders are given at the coarsest level at which the hits differ."""

    date: list[FacetValue]
    place: list[FacetValue]
    folder: list[FacetValue]
    person: list[FacetValue]
    orientation: list[FacetValue]


def count_facets(lexicon: Lexicon, hits: Mask) -> Facets:
    columns = lexicon.snapshot.columns
    shapes = {name: int(np.count_nonzero(hits & at)) for name, at in columns.orientations.items()}
    return Facets(
        _dates(lexicon.snapshot.days[hits]),
        _places(columns, hits),
        _folders(columns, hits),
        _people(lexicon, hits),
        _commonest("orientation", Counter(shapes)),
    )


def _value(field: str, name: str, count: int, value: str | None = None) -> FacetValue:
    return FacetValue(name, count, written(Filter(field, value or name)))


def _commonest(
    field: str, counts: Counter[str], value: Callable[[str], str] = str
) -> list[FacetValue]:
    commonest = (+counts).most_common(MAX_VALUES)
    return [_value(field, name, count, value(name)) for name, count in commonest]


def _dates(days: Ids) -> list[FacetValue]:
    """The latest first."""
    if not len(days := days[days > 0]):
        return []
    first, last = int(days.min()), int(days.max())
    unit, size = (10000, 4) if first // 10000 < last // 10000 else (100, 7)
    unit, size = (1, 10) if first // 100 == last // 100 else (unit, size)
    counts = np.bincount(days // unit - first // unit)
    starts = {
        (at + first // unit) * unit: int(counts[at]) for at in np.flatnonzero(counts).tolist()
    }
    return [
        _value("date", f"{day // 10000:04}-{day // 100 % 100:02}-{day % 100:02}"[:size], count)
        for day, count in reversed(starts.items())
    ]


def _counts(values: Ids) -> dict[int, int]:
    counts = np.bincount(values)
    present = np.flatnonzero(counts)
    return dict(zip(present.tolist(), counts[present].tolist(), strict=True))


def _names(columns: Columns, field: NameField, hits: Mask) -> Counter[str]:
    """Spellings of one name, such as Tromsø and Tromso, count as the first of them."""
    photos, names = columns.name_pairs(field)
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for name_id, count in _counts(names[hits[photos]]).items():
        if name := columns.names.get(name_id):
            counts[spellings.setdefault(name.key, name.spelling)] += count
    return counts


def _places(columns: Columns, hits: Mask) -> list[FacetValue]:
    places: Counter[str] = Counter()
    for field in AREAS[::-2]:  # countries, then cities
        places = places if len(places) > 1 else _names(columns, field, hits) or places
    return _commonest("place", places)


def _folders(columns: Columns, hits: Mask) -> list[FacetValue]:
    known = columns.folder_paths
    paths = {known[at]: n for at, n in _counts(columns.folder_ids[hits]).items() if at in known}
    levels = {tuple(path.split(os.sep)[:-1]): count for path, count in paths.items()}
    shared = sum(
        1 for _ in takewhile(lambda names: len(set(names)) == 1, zip(*levels, strict=False))
    )
    depth = shared - (len(levels) == 1)
    counts: Counter[str] = Counter()
    for names, count in levels.items():
        counts[names[depth] if depth < len(names) else ""] += count
    counts.pop("", None)
    parents = next(iter(levels), ())[:depth]
    return _commonest("folder", counts, lambda name: os.sep.join((*parents, name, "")))


def _people(lexicon: Lexicon, hits: Mask) -> list[FacetValue]:
    spellings, photos, people = lexicon.snapshot.columns.people(lexicon.of_kind("person"))
    counts = _counts(people[hits[photos]])
    return _commonest("person", Counter({spellings[at]: n for at, n in counts.items()}))
