"""The names in photos' fields, such as places, people and cameras, and which photo has which.

They are derived from the photos' rows, so that a request can look a name up without a scan.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from pictopic.arrays import Ids
from pictopic.store.changes import Changes, Column
from pictopic.store.database import ID_LIST, Database, id_list
from pictopic.store.file_names import FileNames
from pictopic.store.words import plain

NameField = Literal[
    "spot", "city", "region", "country", "person", "creator", "camera", "rights", "label"
]
AREAS: tuple[NameField, ...] = "city", "region", "country"
PLACES: tuple[NameField, ...] = "spot", *AREAS

_BATCH = 5000
_SIGNS = re.compile(r"""[\s!-/:-@\[-`{-~«»“”„]+""")
_USUAL_NAMES = {
    other: name
    for name, others in {
        "united states": "usa, u s a, u s, united states of america",
        "united kingdom": "uk, u k, britain, great britain",
        "united arab emirates": "uae",
        "netherlands": "holland",
        "czechia": "czech republic",
        "turkey": "turkiye",
        "vietnam": "viet nam",
        "new york": "new york city, nyc",
    }.items()
    for other in others.split(", ")
}


class Name(NamedTuple):
    id: int
    field: NameField
    spelling: str
    key: str


def key_of(name: str) -> str:
    """The form in which names are looked up: plain words, and one name for a country."""
    key = _SIGNS.sub(" ", plain(name)).strip().removeprefix("the ")
    return _USUAL_NAMES.get(key, key)


class Names:
    def __init__(self, database: Database, changes: Changes) -> None:
        self._db, self._changes = database, changes
        self.files = FileNames(database)

    def catch_up(self) -> None:
        """Derive the names of the photos whose rows have changed, which triggers take note of."""
        while ids := self._db.ids("SELECT photo_id FROM unnamed LIMIT ?", _BATCH).tolist():
            with self._db.transaction():
                self._derive(ids)
                self.files.derive(ids)
                self._changes.note(ids)
                self._db.run(f"DELETE FROM unnamed WHERE photo_id IN {ID_LIST}", id_list(ids))

    def _derive(self, photo_ids: list[int]) -> None:
        ids = id_list(photo_ids)
        self._db.run(f"DELETE FROM photo_names WHERE photo_id IN {ID_LIST}", ids)
        rows = self._db.run(
            "SELECT id, people, creator, camera, rights, label, place, city, region, country,"
            f" latitude, longitude FROM photos WHERE id IN {ID_LIST}",
            ids,
        )
        pairs = [(photo, *name) for photo, *row in rows for name in _names(*row) if name[1]]
        self._db.run_many(
            "INSERT OR IGNORE INTO names (field, spelling, key) VALUES (?, ?, ?)",
            ((*name, key_of(name[1])) for name in dict.fromkeys(pair[1:] for pair in pairs)),
        )
        self._db.run_many(
            "INSERT OR IGNORE INTO photo_names"
            " SELECT ?, id FROM names WHERE field = ? AND spelling = ?",
            pairs,
        )

    def all(self) -> list[Name]:
        return list(map(Name._make, self._db.run("SELECT id, field, spelling, key FROM names")))

    def counts(self) -> list[tuple[Name, int]]:
        """Each name of a listed photo, with their number."""
        counts = self._changes.counts(Column("name_id", table="photo_names", photo="photo_id"))
        return [(name, counts[name.id]) for name in self.all() if name.id in counts]

    def called(self, name: str) -> list[Name]:
        sql = "SELECT id, field, spelling, key FROM names WHERE key = ?"
        return list(map(Name._make, self._db.run(sql, key_of(name))))

    def containing(self, words: str, fields: Iterable[NameField]) -> list[Name]:
        """The names that hold these whole words."""
        rows = self._db.run(
            "SELECT id, field, spelling, key FROM names"
            " WHERE field IN (SELECT value FROM json_each(?)) AND instr(' ' || key || ' ', ?)",
            json.dumps(list(fields)),
            f" {key_of(words)} ",
        )
        return list(map(Name._make, rows))

    def photos_with(self, names: Iterable[Name]) -> Ids:
        sql = f"SELECT photo_id FROM photo_names WHERE name_id IN {ID_LIST}"
        return self._db.ids(sql, id_list(name.id for name in names))

    def pairs(self, field: NameField) -> tuple[Ids, Ids]:
        """Each photo's id with the id of each name that it has in a field."""
        table = "names JOIN photo_names ON name_id = id"
        return self._changes.pairs(Column("id", f"field = '{field}'", table, "photo_id"))

    def areas(self, photo_ids: Iterable[int]) -> dict[int, dict[str, str]]:
        """Each photo's city, region and country, as far as they are typed or follow from it."""
        areas: dict[int, dict[str, str]] = {}
        for photo, field, spelling in self._db.run(
            "SELECT photo_id, field, spelling FROM photo_names JOIN names ON id = name_id"
            f" WHERE photo_id IN {ID_LIST} AND +field IN {AREAS}",
            id_list(photo_ids),
        ):
            areas.setdefault(photo, {})[field] = spelling
        return areas


def _names(
    people: str,
    creator: str,
    camera: str,
    rights: str,
    label: str,
    place: str,
    city: str,
    region: str,
    country: str,
    latitude: float | None,
    longitude: float | None,
) -> Iterator[tuple[NameField, str]]:
    yield from (("person", name) for name in json.loads(people))
    yield from (("creator", name.strip()) for name in creator.split(";"))
    yield from (("camera", camera), ("rights", rights), ("label", label))
    areas = [city, region, country]
    spots = [spot for spot in place.split(", ") if spot and spot not in areas]
    if latitude is not None and longitude is not None and not all(areas):
        from pictopic.media.gazetteer import place_at

        areas = _completed(areas, spots, list(place_at(latitude, longitude)))
    yield from zip(AREAS, areas, strict=True)
    yield from (("spot", spot) for spot in spots if spot not in areas)


def _completed(typed: list[str], spots: list[str], located: list[str]) -> list[str]:
    """Typed places win: coordinates fill the gaps only where they agree with them."""
    keys = [key_of(name) for name in located]
    if any(typed):
        agrees = key_of(next(filter(None, typed))) in keys
    else:  # one name alone may be a garden or a beach, of which a list of towns knows nothing
        agrees = len(spots) < 2 or key_of(spots[-2]) in keys
    return [own or other for own, other in zip(typed, located, strict=True)] if agrees else typed
