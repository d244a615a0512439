"""The files of what was learned: one a method, and one of its changes. All can be derived again.

Readers keep a file mapped, and Windows neither replaces nor deletes such a file. So each learning
gets a new name, the catalogue says which counts, and the others go when they can.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError

from pictopic.files import as_file_error, replacing
from pictopic.store.database import Database
from pictopic.store.learned import Arrays, Basis, Learned, LearnedFile, arrays_of, file_content

_VERIFIED_BYTES = 4 << 20  # larger files would slow a search, and wait for `index` or `check`
_OWN_NAME = re.compile(r"(default|lsi|lowrank|r?c2mr)(\+svm)?(-[0-9a-f]{16})?\.safetensors")


class LearnedFiles:
    def __init__(self, database: Database, folder: Path) -> None:
        self._db, self._folder = database, folder

    def stamp(self, method: str) -> tuple[str, ...]:
        """The names of its files, which change whenever the method is learned."""
        rows = self._db.run("SELECT file, changes FROM learned WHERE method = ?", method)
        return tuple(name for row in rows for name in row if name)

    def is_outdated(self, method: str, source: str) -> bool:
        """Whether it was learned, but by another recipe than `source`."""
        sql = "SELECT source != ? FROM learned WHERE method = ?"
        return bool(self._db.value(sql, source, method))

    def open(self, method: str) -> Learned | None:
        """None if it is absent or damaged: either way it has to be learned again."""
        if not (names := self.stamp(method)):
            return None
        try:
            files = [LearnedFile(self._folder / name) for name in names]
            small = (file for file in files if file.path.stat().st_size <= _VERIFIED_BYTES)
            return Learned(*files) if all(file.is_sound() for file in small) else None
        except (OSError, SafetensorError, ValueError, KeyError, TypeError):
            return None if names == self.stamp(method) else self.open(method)

    def save(self, method: str, source: str, basis: Basis, parts: Iterable[NamedTuple]) -> None:
        content = file_content(basis, arrays_of(parts))
        with self._db.transaction():
            sql = "INSERT OR REPLACE INTO learned (method, file, source) VALUES (?, ?, ?)"
            self._db.run(sql, method, self._write(method, content), source)
        self.sweep()

    def amend(
        self,
        method: str,
        before: Learned,
        basis: Basis,
        changes: Arrays | None,
        whole: Arrays | None = None,
    ) -> bool:
        """Replace one of its files or both, unless another process has. Returns whether it did."""
        given = {"changes": changes, "file": whole}
        contents = {column: file_content(basis, some) for column, some in given.items() if some}
        with self._db.transaction():
            if self.stamp(method) != tuple(file.path.name for file in before.files):
                return False
            for column, content in contents.items():
                sql = f"UPDATE learned SET {column} = ? WHERE method = ?"
                self._db.run(sql, self._write(method, content), method)
        self.sweep()
        return True

    def _write(self, method: str, content: bytes) -> str:
        """Inside a transaction, or another process might sweep it away."""
        path = self._folder / f"{method}-{os.urandom(8).hex()}.safetensors"
        with as_file_error(path):
            self._folder.mkdir(0o700, exist_ok=True)
            with replacing(path, 0o600) as file:
                file.write(content)
        return path.name

    def methods(self) -> list[str]:
        return [name for (name,) in self._db.run("SELECT method FROM learned WHERE file != ''")]

    def drop_damaged(self) -> list[str]:
        """Delete what fails its checksum, and return the names of those methods."""
        damaged = [name for name in self.methods() if not self._is_sound(name)]
        for method in damaged:
            self.delete(method)
        self.sweep()
        return damaged

    def _is_sound(self, method: str) -> bool:
        learned = self.open(method)
        return learned is not None and all(file.is_sound() for file in learned.files)

    def delete(self, method: str) -> None:
        if self._db.value("SELECT 1 FROM learned WHERE method = ?", method):
            self._db.run("DELETE FROM learned WHERE method = ?", method)
            self.sweep()

    def delete_all(self) -> None:
        self._db.run("DELETE FROM learned")
        self.sweep()

    def sweep(self) -> None:
        """Delete the files that no longer count, unless they are still in use."""
        if self._superseded():
            with self._db.transaction():
                for path in self._superseded():
                    with suppress(OSError):
                        path.unlink()

    def _superseded(self) -> list[Path]:
        rows = self._db.run("SELECT file, changes FROM learned")
        current, paths = {name for row in rows for name in row}, self._folder.glob("*.safetensors")
        return [
            path for path in paths if _OWN_NAME.fullmatch(path.name) and path.name not in current
        ]
