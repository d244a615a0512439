"""Which files show one picture, and the miniatures and matches from which that follows."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from pictopic.arrays import Ids
from pictopic.store.changes import Changes, Column
from pictopic.store.database import ID_LIST, Database, id_list

if TYPE_CHECKING:
    from pictopic.media.miniature import Miniature

_HAS_TIME = "taken NOT LIKE '%T00:00:00'"  # a bare date is stored as its midnight
_COMPARABLE = "fingerprint IS NOT NULL AND listed AND embedded"


class Match(NamedTuple):
    """Two photos, and the fields of their `Agreement`."""

    one: int
    other: int
    likeness: float
    detail: float
    change: float


class Capture(NamedTuple):
    """What is known of a file without its pixels."""

    id: int
    folder: str
    name: str
    listed: bool
    fingerprint: bytes
    taken: str | None
    """Only if the time of day is known."""
    camera: str
    width: int
    height: int
    monochrome: bool


class Pictures:
    def __init__(self, database: Database, changes: Changes) -> None:
        self._db, self._changes = database, changes

    def set_miniature(self, photo_id: int, miniature: "Miniature") -> None:
        sql = "INSERT OR REPLACE INTO miniatures (photo_id, pixels, monochrome) VALUES (?, ?, ?)"
        self._db.run(sql, photo_id, *miniature)

    def share_miniatures(self) -> None:
        """Give unsettled copies the miniatures of their originals."""
        self._db.run(
            "INSERT INTO miniatures SELECT copy.id, monochrome, pixels"
            " FROM unsettled CROSS JOIN photos AS copy ON copy.id = unsettled.photo_id"
            " JOIN miniatures ON miniatures.photo_id = ("
            "   SELECT id FROM photos JOIN miniatures ON photo_id = id"
            "   WHERE fingerprint = copy.fingerprint LIMIT 1)"
            " WHERE copy.id NOT IN (SELECT photo_id FROM miniatures)"
        )

    def awaiting_miniatures(self) -> Ids:
        """One file within reach for each picture that has none."""
        return self._db.ids(
            "SELECT min(id) FROM unsettled CROSS JOIN photos ON id = photo_id"
            " WHERE listed AND state = 0 AND embedded"
            " AND id NOT IN (SELECT photo_id FROM miniatures) GROUP BY fingerprint ORDER BY 1"
        )

    def miniatures(self, ids: Iterable[int]) -> dict[int, bytes]:
        sql = f"SELECT photo_id, pixels FROM miniatures WHERE photo_id IN {ID_LIST}"
        return {photo: pixels for photo, pixels in self._db.run(sql, id_list(ids)) if pixels}

    def delete_miniatures(self) -> None:
        self._db.run("DELETE FROM miniatures")

    def monochrome(self) -> Ids:
        return self._db.ids("SELECT photo_id FROM miniatures WHERE monochrome")

    def captures(self, ids: Iterable[int]) -> dict[int, Capture]:
        rows = self._db.run(
            f"SELECT photos.id, path, name, listed, fingerprint, iif({_HAS_TIME}, taken, NULL),"
            " camera, coalesce(width, 0), coalesce(height, 0), coalesce(monochrome, 0)"
            " FROM photos JOIN folders ON folders.id = folder_id"
            " LEFT JOIN miniatures ON photo_id = photos.id"
            f" WHERE photos.id IN {ID_LIST} AND fingerprint IS NOT NULL",
            id_list(ids),
        )
        return {
            photo: Capture(photo, os.fsdecode(folder), os.fsdecode(name), *rest)
            for photo, folder, name, *rest in rows
        }

    def comparable(self) -> Ids:
        """One file for each fingerprint that has a vector."""
        return self._db.ids(f"SELECT min(id) FROM photos WHERE {_COMPARABLE} GROUP BY fingerprint")

    def comparable_like(self, ids: Ids) -> Ids:
        """Those of `comparable` that have the fingerprint of one of these photos."""
        return self._db.ids(
            f"SELECT min(id) FROM photos WHERE {_COMPARABLE} AND fingerprint IN"
            f" (SELECT fingerprint FROM photos WHERE id IN {ID_LIST}) GROUP BY fingerprint",
            id_list(ids.tolist()),
        )

    def to_compare(self) -> Ids:
        return self._db.ids(
            "SELECT id FROM unsettled CROSS JOIN photos ON id = photo_id"
            f" WHERE compare AND {_COMPARABLE} ORDER BY photo_id"
        )

    def in_order_of_names(self, shared: Literal["taken", "folder_id"]) -> tuple[Ids, Ids]:
        """The photos that share this with one to compare, and for each the number of its set."""
        rows = self._db.run(
            f"SELECT dense_rank() OVER (ORDER BY {shared}) << 32 | id FROM photos WHERE {shared} IN"
            f" (SELECT {shared} FROM unsettled CROSS JOIN photos ON id = photo_id WHERE compare)"
            f" AND {_COMPARABLE} ORDER BY {shared}, name"
        )
        sets, ids = np.divmod(np.array(rows, np.int64).ravel(), 1 << 32)
        return ids, sets

    def add_matches(self, compared: Iterable[int], matches: Iterable[Match]) -> None:
        self._db.run_many(
            "INSERT OR REPLACE INTO matches VALUES (?, ?, ?, ?, ?)",
            (
                (*pair, round(likeness * 1000), round(detail), round(change * 10))
                for one, other, likeness, detail, change in matches
                for pair in ((one, other), (other, one))
            ),
        )
        sql = f"UPDATE unsettled SET compare = 0 WHERE photo_id IN {ID_LIST}"
        self._db.run(sql, id_list(compared))

    def matches(self, ids: Iterable[int]) -> list[Match]:
        rows = self._db.run(
            "SELECT photo_id, other_id, likeness / 1000.0, detail, change / 10.0 FROM matches"
            f" WHERE photo_id IN {ID_LIST} AND photo_id < other_id",
            id_list(ids),
        )
        return list(map(Match._make, rows))

    def delete_matches(self) -> None:
        self._db.run("DELETE FROM matches")

    def connected(self, ids: Iterable[int]) -> list[int]:
        """These photos, and all that a chain of matches, copies and pictures leads to."""
        found = new = set(ids)
        while new:
            near = self._db.ids(
                f"WITH given AS {ID_LIST} SELECT other_id FROM matches WHERE photo_id IN given"
                " UNION SELECT id FROM photos WHERE fingerprint IN"
                "   (SELECT fingerprint FROM photos WHERE id IN given)"
                " UNION SELECT photo_id FROM picture_files WHERE best_id IN"
                "   (SELECT best_id FROM picture_files WHERE photo_id IN given)",
                id_list(new),
            )
            new = set(near.tolist()) - found
            found.update(new)
        return sorted(found)

    def unsettled(self, limit: int) -> list[int]:
        return self._db.ids("SELECT photo_id FROM unsettled LIMIT ?", limit).tolist()

    def unsettle_all(self, *, to_compare: bool) -> None:
        self._db.run(
            "INSERT INTO unsettled SELECT id, ? FROM photos WHERE fingerprint IS NOT NULL"
            " ON CONFLICT DO UPDATE SET compare = max(compare, excluded.compare)",
            to_compare,
        )

    def best_files(self, size: int) -> Ids:
        """By id. A photo without copies or versions is its own."""
        ids, best = self._changes.pairs(Column("best_id", "position", "picture_files", "photo_id"))
        known = (ids < size) & (best < size)
        files = np.arange(size)
        files[ids[known]] = best[known]
        return files

    def files(self, ids: Iterable[int]) -> list[list[int]]:
        """The listed files of each picture that these photos share with others, the best first."""
        rows = self._db.run(
            "SELECT best_id, photo_id FROM picture_files JOIN photos ON id = photo_id"
            f" WHERE best_id IN (SELECT best_id FROM picture_files WHERE photo_id IN {ID_LIST})"
            " AND listed ORDER BY best_id, position",
            id_list(ids),
        )
        files: dict[int, list[int]] = {}
        for best, photo in rows:
            files.setdefault(best, []).append(photo)
        return [each for each in files.values() if len(each) > 1]

    def with_versions(self) -> Ids:
        """The best file of each picture whose listed files are not all identical."""
        return self._db.ids(
            "SELECT best_id FROM picture_files JOIN photos ON id = photo_id WHERE listed"
            " GROUP BY best_id HAVING count(DISTINCT fingerprint) > 1"
        )

    def settle(self, ids: Sequence[int], pictures: Iterable[Sequence[int]]) -> None:
        """Replace what is stored on these photos by pictures, each with its best file first."""
        for table in "picture_files", "unsettled":
            self._db.run(f"DELETE FROM {table} WHERE photo_id IN {ID_LIST}", id_list(ids))
        self._db.run_many(
            "INSERT INTO picture_files VALUES (?, ?, ?)",
            ((photo, files[0], at) for files in pictures for at, photo in enumerate(files)),
        )
