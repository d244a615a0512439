"""The catalogue's photos: where they are, what state they are in, and their metadata."""

import json
import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pictopic.arrays import Ids
from pictopic.media.metadata import READER_VERSION
from pictopic.store.changes import Changes, Column
from pictopic.store.database import ID_LIST, Database, id_list

if TYPE_CHECKING:
    from pictopic.media.metadata.reading import Metadata


class State(IntEnum):
    """Rows outlive their files, so that a photo that returns finds all it had."""

    PRESENT = 0
    OFFLINE = 1  # its drive is away
    GONE = 3


class Subset(Enum):
    """The sets of photos that can be listed and counted."""

    LISTED = "listed"
    UNLISTED = "NOT listed"
    OFFLINE = "listed AND state = 1"
    WITH_WARNING = "warning IS NOT NULL"
    REJECTED = "rating < 0"
    EMBEDDED = "embedded"
    WITHIN_REACH = "fingerprint IS NOT NULL AND embedded AND state = 0"
    UNEMBEDDED = "NOT embedded"
    AWAITING_EMBEDDING = "listed AND NOT embedded"
    AWAITING_DRIVE = "listed AND NOT embedded AND state = 1"
    AWAITING_CALLER = "listed AND NOT embedded AND stamp IS NULL"


_FEWER = {Subset.LISTED: Subset.UNLISTED, Subset.EMBEDDED: Subset.UNEMBEDDED}


class Entry(NamedTuple):
    """What a scan needs to know of a photo."""

    id: int
    path: str
    state: int
    stamp: int | None
    fingerprint: bytes | None
    embedded: bool
    error: str | None


@dataclass(frozen=True)
class Photo:
    id: int
    path: str
    keywords: list[str]
    """Flat names, as the owner spelled them."""
    hierarchy: list[tuple[str, ...]]
    """The keywords that have parents, each from root to leaf."""
    offline: bool
    title: str
    caption: str
    comment: str
    people: list[str]
    """The names of faces and of persons shown. They are not keywords."""
    creator: str
    rights: str
    label: str
    """The colour label, in lower-case English if it names a usual colour."""
    place: str
    """All that is known of it, from the spot to the country."""
    city: str
    region: str
    country: str
    camera: str
    taken: str | None
    latitude: float | None
    longitude: float | None
    rating: int | None
    width: int | None
    height: int | None


DETAILS = (
    "title", "caption", "place", "camera", "taken", "latitude", "longitude", "rating", "width",
    "height", "comment", "creator", "rights", "label", "city", "region", "country",
)  # fmt: skip

WITH_FOLDERS = "photos JOIN folders ON folders.id = folder_id"
_AMONG = f"photos.id IN {ID_LIST}"
_UNDER = "folders.path >= ? AND folders.path < ?"


def folder_key(folder: str) -> bytes:
    """Folders are stored with a closing separator, so that a subtree is one range of the index."""
    return os.fsencode(os.path.join(folder, ""))


def _subtree(folder: str) -> tuple[bytes, bytes]:
    prefix = folder_key(folder)
    return prefix, prefix[:-1] + bytes([prefix[-1] + 1])


def is_under(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


class Photos:
    def __init__(self, database: Database, changes: Changes) -> None:
        self._db, self._changes = database, changes

    def _select(self, columns: str, where: str, *parameters: object) -> Iterator[tuple[Any, ...]]:
        sql = f"SELECT photos.id, path, name, {columns} FROM {WITH_FOLDERS} WHERE {where}"
        for photo_id, folder, name, *rest in self._db.run(sql, *parameters):
            yield photo_id, os.fsdecode(folder + name), *rest

    def _entries(self, where: str, *parameters: object) -> list[Entry]:
        rows = self._select("state, stamp, fingerprint, embedded, error", where, *parameters)
        return list(map(Entry._make, rows))

    def under(self, folder: str) -> list[Entry]:
        """The photos that belong in a folder or below it, online or not."""
        return self._entries(f"{_UNDER} AND state < 2", *_subtree(folder))

    def at(self, path: str, *states: State) -> Entry | None:
        folder, name = os.path.split(path)
        entries = self._entries("path = ? AND name = ?", folder_key(folder), os.fsencode(name))
        return next((entry for entry in entries if entry.state in states), None)

    def entries(self, ids: Iterable[int]) -> list[Entry]:
        return self._entries(_AMONG, id_list(ids))

    def twins(self, fingerprint: bytes) -> list[Entry]:
        """Photos with the same pixels, those that have lost their file first."""
        return self._entries("fingerprint = ? ORDER BY state DESC LIMIT 16", fingerprint)

    def awaiting_vectors(self) -> list[Entry]:
        return self._entries("NOT embedded AND listed AND state = 0 ORDER BY photos.id")

    def embedded_twin(self, fingerprint: bytes | None) -> int | None:
        sql = "SELECT id FROM photos WHERE fingerprint = ? AND embedded LIMIT 1"
        twin: int | None = self._db.value(sql, fingerprint)
        return twin

    def paths(self, ids: Iterable[int]) -> dict[int, tuple[str, bool]]:
        """Each photo's path, and whether it is offline."""
        rows = self._select("state", _AMONG, id_list(ids))
        return {photo_id: (path, state == State.OFFLINE) for photo_id, path, state in rows}

    def details(self, ids: Iterable[int]) -> dict[int, dict[str, Any]]:
        """The fields of `Photo`, apart from the keywords."""
        columns = ", ".join(("state", "people", *DETAILS))
        rows = self._select(columns, f"{_AMONG} AND listed", id_list(ids))
        return {
            photo_id: dict(
                zip(DETAILS, rest, strict=True),
                path=path,
                offline=state == State.OFFLINE,
                people=json.loads(people),
            )
            for photo_id, path, state, people, *rest in rows
        }

    def problems(self, column: Literal["error", "warning"]) -> list[tuple[str, str]]:
        """The path and text of each `error` or `warning`."""
        with_one = f"photos.id IN (SELECT id FROM photos WHERE {column} IS NOT NULL)"
        rows = self._select(column, f"{with_one} AND state = 0 ORDER BY path, name")
        return [(path, reason) for _, path, reason in rows]

    def read_by_older_reader(self) -> set[int]:
        """Those whose files may say more than the catalogue holds."""
        sql = "SELECT id FROM photos WHERE reader < ? AND stamp IS NOT NULL"
        return set(self._db.ids(sql, READER_VERSION).tolist())

    def is_as_written(self, photo_id: int, stamp: int) -> bool:
        """Whether only a newer reader reads it again, after its decisions went to its sidecar.

        Its keywords in the catalogue are then those from before the decisions, which undo needs.
        """
        sql = "SELECT 1 FROM photos JOIN written ON photo_id = id WHERE id = ? AND stamp = ?"
        return bool(self._db.value(f"{sql} AND reader < ?", photo_id, stamp, READER_VERSION))

    def count(self, subset: Subset = Subset.LISTED) -> int:
        if others := _FEWER.get(subset):
            rest = f"SELECT count(*) FROM photos WHERE {others.value}"
            return int(self._db.value(f"SELECT (SELECT count(*) FROM photos) - ({rest})"))
        return int(self._db.value(f"SELECT count(*) FROM photos WHERE {subset.value}"))

    def id_limit(self) -> int:
        """One more than the highest id: the length of an array indexed by photo."""
        return int(self._db.value("SELECT coalesce(max(id), 0) + 1 FROM photos"))

    def was_given(self, photo_id: int) -> bool:
        """Whether a photo has, or ever had, this id."""
        return 0 < photo_id <= int(self._db.value("SELECT id FROM last_photo_id"))

    def ids(self, subset: Subset) -> Ids:
        return self._db.ids(f"SELECT id FROM photos WHERE {subset.value}")

    def embedded_between(self, start: int, end: int) -> Ids:
        return self._db.ids(
            "SELECT id FROM photos WHERE id >= ? AND id < ? AND embedded", start, end
        )

    def ids_by_date(self) -> Ids:
        """Those that have a date, the earliest first."""
        return self._db.ids("SELECT id FROM photos WHERE taken IS NOT NULL ORDER BY taken, id")

    def days(self, size: int) -> Ids:
        """By id, the day on which each was taken, as in 20240630, or 0."""
        day = "CAST(replace(substr(taken, 1, 10), '-', '') AS INTEGER)"
        return self._numbers(day, "taken IS NOT NULL", size)

    def ratings(self, size: int) -> Ids:
        return self._numbers("rating", "rating IS NOT NULL", size)

    def numbers(self, column: Literal["width", "height", "folder_id"], size: int) -> Ids:
        return self._numbers(column, f"{column} IS NOT NULL", size)

    def _numbers(self, expression: str, where: str, size: int) -> Ids:
        """By id, an integer from each photo's row, or 0."""
        return self._changes.by_id(Column(expression, where), size)

    def ids_by_path(self) -> list[int]:
        rows = self._db.run(
            f"SELECT photos.id FROM {WITH_FOLDERS} WHERE listed ORDER BY path, name"
        )
        return [photo_id for (photo_id,) in rows]

    def ids_under(self, folder: str) -> Ids:
        return self._db.ids(
            f"SELECT photos.id FROM {WITH_FOLDERS} WHERE {_UNDER}", *_subtree(folder)
        )

    def ids_in(self, folder_ids: Iterable[int]) -> Ids:
        return self._db.ids(
            f"SELECT id FROM photos WHERE folder_id IN {ID_LIST}", id_list(folder_ids)
        )

    def folders(self) -> dict[int, str]:
        rows = self._db.run("SELECT id, path FROM folders")
        return {folder_id: os.fsdecode(path) for folder_id, path in rows}

    def _location(self, path: str) -> tuple[int, bytes]:
        folder, name = os.path.split(path)
        folder_id = self._db.value("SELECT id FROM folders WHERE path = ?", folder_key(folder))
        if folder_id is None:
            sql = "INSERT INTO folders (path) VALUES (?) RETURNING id"
            folder_id = self._db.value(sql, folder_key(folder))
        return folder_id, os.fsencode(name)

    def add(self, path: str) -> int:
        sql = "INSERT INTO photos (id, folder_id, name) SELECT id + 1, ?, ? FROM last_photo_id"
        return int(self._db.value(f"{sql} RETURNING id", *self._location(path)))

    def move(self, photo_id: int, path: str) -> None:
        folder_id, name = self._location(path)
        self.update([photo_id], folder_id=folder_id, name=name)

    def update(self, ids: Iterable[int], **columns: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in columns)
        sql = f"UPDATE photos SET {assignments} WHERE {_AMONG}"
        self._db.run(sql, *columns.values(), id_list(ids))

    def describe(self, photo_id: int, metadata: "Metadata", **columns: object) -> None:
        details = {column: getattr(metadata, column) for column in DETAILS}
        people = json.dumps(metadata.people, ensure_ascii=False)
        columns |= {"people": people, "reader": READER_VERSION, "overruled_details": None}
        self.update([photo_id], **details, **columns)

    def strip(self, ids: Collection[int]) -> None:
        """Mark photos as gone, and keep of them only what recognises their files."""
        sql = "SELECT name, coalesce(dflt_value, 'NULL') FROM pragma_table_info('photos')"
        described = {*DETAILS, "people", "overruled_details"}
        blanks = [f"{name} = {blank}" for name, blank in self._db.run(sql) if name in described]
        sql = f"UPDATE photos SET state = {State.GONE}, {', '.join(blanks)} WHERE {_AMONG}"
        self._db.run(sql, id_list(ids))
        self._db.run(f"DELETE FROM miniatures WHERE photo_id IN {ID_LIST}", id_list(ids))

    def delete(self, ids: Iterable[int]) -> None:
        self._db.run(f"DELETE FROM photos WHERE {_AMONG}", id_list(ids))
        self._db.run("DELETE FROM folders WHERE id NOT IN (SELECT folder_id FROM photos)")

    def volumes(self, *, roots_only: bool = False) -> list[str]:
        """Folders that can go away as a whole: the roots, and mount points and links in them."""
        rows = self._db.run("SELECT path FROM volumes WHERE is_root >= ? ORDER BY 1", roots_only)
        return [os.fsdecode(path) for (path,) in rows]

    def add_volume(self, path: str, *, is_root: bool) -> None:
        sql = "INSERT INTO volumes VALUES (?, ?) ON CONFLICT DO UPDATE SET is_root = 1 WHERE ?"
        self._db.run(sql, os.fsencode(path), is_root, is_root)

    def delete_volume(self, path: str) -> None:
        self._db.run("DELETE FROM volumes WHERE path = ?", os.fsencode(path))

    def excluded_folders(self) -> list[str]:
        """Forgotten folders inside indexed ones, which scans leave out."""
        return [os.fsdecode(path) for (path,) in self._db.run("SELECT * FROM excluded_folders")]

    def set_excluded(self, folder: str, *, excluded: bool) -> None:
        self._db.run("DELETE FROM excluded_folders WHERE path = ?", os.fsencode(folder))
        if excluded:
            self._db.run("INSERT INTO excluded_folders VALUES (?)", os.fsencode(folder))
