"""Named lists of photos. They hold ids, so they follow a photo that moves."""

from collections.abc import Sequence

from pictopic.keywords import fold
from pictopic.store.database import Database


class Lightboxes:
    """Names are compared as keywords are."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def names(self) -> list[str]:
        return [name for (name,) in self._db.run("SELECT name FROM lightboxes ORDER BY folded")]

    def spelling(self, name: str) -> str | None:
        """None if there is no such lightbox."""
        sql = "SELECT name FROM lightboxes WHERE folded = ?"
        spelled: str | None = self._db.value(sql, fold(name))
        return spelled

    def photo_ids(self, name: str) -> list[int]:
        """In order, with those that are gone."""
        rows = self._db.run(
            "SELECT photo_id FROM lightboxes JOIN lightbox_photos ON lightbox_id = id"
            " WHERE folded = ? ORDER BY position",
            fold(name),
        )
        return [photo_id for (photo_id,) in rows]

    def all_photo_ids(self) -> list[int]:
        return list(self._db.ids("SELECT DISTINCT photo_id FROM lightbox_photos").tolist())

    def set(self, name: str, photo_ids: Sequence[int]) -> None:
        self._db.run("INSERT OR IGNORE INTO lightboxes VALUES (NULL, ?, ?)", name, fold(name))
        lightbox = self._db.value("SELECT id FROM lightboxes WHERE folded = ?", fold(name))
        self._db.run("DELETE FROM lightbox_photos WHERE lightbox_id = ?", lightbox)
        rows = ((lightbox, photo_id, position) for position, photo_id in enumerate(photo_ids))
        self._db.run_many("INSERT INTO lightbox_photos VALUES (?, ?, ?)", rows)

    def rename(self, name: str, new_name: str) -> None:
        sql = "UPDATE lightboxes SET name = ?, folded = ? WHERE folded = ?"
        self._db.run(sql, new_name, fold(new_name), fold(name))

    def delete(self, name: str) -> None:
        self._db.run("DELETE FROM lightboxes WHERE folded = ?", fold(name))
