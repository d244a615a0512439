"""What the catalogue knows for telling which photo a file is."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from pictopic.store.database import ID_LIST, Database, id_list
from pictopic.store.photos import WITH_FOLDERS, State, folder_key


class FileFacts(NamedTuple):
    """What tells a file from others: as it is now, or as it was when its photo was last read."""

    id: int
    path: str
    state: int = State.PRESENT
    fingerprint: bytes | None = None
    taken: str | None = None
    camera: str = ""
    inode: int | None = None
    modified: int | None = None


class Identities:
    def __init__(self, database: Database) -> None:
        self._db = database

    def _facts(self, where: str, *parameters: object) -> list[FileFacts]:
        columns = ", ".join(FileFacts._fields[2:])
        sql = f"SELECT photos.id, path, name, {columns} FROM {WITH_FOLDERS} WHERE {where}"
        return [
            FileFacts(photo_id, os.fsdecode(folder + name), *rest)
            for photo_id, folder, name, *rest in self._db.run(sql, *parameters)
        ]

    def facts(self, ids: Iterable[int]) -> list[FileFacts]:
        return self._facts(f"photos.id IN {ID_LIST}", id_list(ids))

    def showing(self, fingerprint: bytes) -> list[FileFacts]:
        return self._facts("fingerprint = ? ORDER BY path, name", fingerprint)

    def count_showing(self, fingerprint: bytes, at_most: int) -> int:
        sql = "SELECT count(*) FROM (SELECT 1 FROM photos WHERE fingerprint = ? LIMIT ?)"
        return int(self._db.value(sql, fingerprint, at_most))

    def last_gone_from(self, path: str) -> FileFacts | None:
        folder, name = os.path.split(path)
        where = f"path = ? AND name = ? AND state = {State.GONE} ORDER BY photos.id DESC"
        return next(iter(self._facts(where, folder_key(folder), os.fsencode(name))), None)

    def formerly_showing(self, fingerprint: bytes) -> list[int]:
        """The photos that had this picture before an edit."""
        sql = "SELECT photo_id FROM former_fingerprints WHERE fingerprint = ?"
        return [photo_id for (photo_id,) in self._db.run(sql, fingerprint)]

    def add_former_fingerprint(self, photo_id: int, fingerprint: bytes) -> None:
        sql = "INSERT OR IGNORE INTO former_fingerprints VALUES (?, ?)"
        self._db.run(sql, fingerprint, photo_id)

    def never_whole(self, ids: Iterable[int]) -> list[int]:
        """Those whose file has been unreadable ever since it was first seen."""
        sql = (
            f"SELECT id FROM photos WHERE id IN {ID_LIST} AND error IS NOT NULL AND NOT embedded"
            " AND NOT EXISTS (SELECT 1 FROM former_fingerprints WHERE photo_id = id)"
        )
        return [photo_id for (photo_id,) in self._db.run(sql, id_list(ids))]

    @property
    def layout(self) -> int:
        """Rises whenever a photo comes, goes or moves."""
        return int(self._db.value("SELECT number FROM layout"))

    def renumbered(self) -> dict[int, int]:
        """The layout at which each was last renamed together with others, if it ever was."""
        return dict(self._db.run("SELECT id, renumbered FROM photos WHERE renumbered"))

    def share_renumbering(self, original: int, copy: int) -> None:
        sql = "SELECT renumbered FROM photos WHERE id = ?"
        self._db.run(f"UPDATE photos SET renumbered = ({sql}) WHERE id = ?", original, copy)
