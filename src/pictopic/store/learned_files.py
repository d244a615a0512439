"""The files of what was learned: one a method, and one of its changes. All can be derived again.

Readers keep a file mapped, and Windows neither replaces nor deletes such a file. So each learning
gets a new name, the catalogue says which counts, and the others go when they can.
"""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from weakref import WeakValueDictionary

from pictopic.arrays import Ids
from pictopic.files import as_file_error, flush_to_disk, replacing
from pictopic.store.array_files import Contents, write_arrays
from pictopic.store.database import Database
from pictopic.store.learned import Basis, Learned, LearnedFile
from pictopic.store.spooled_table import SpooledTable

_VERIFIED_BYTES = 4 << 20  # larger files would slow a search, and wait for `index` or `check`
_OWN_NAME = re.compile(r"(default|lsi|lowrank|r?c2mr)(\+svm)?(-[0-9a-f]{16})?\.safetensors")


class LearnedFiles:
    def __init__(self, database: Database, folder: Path) -> None:
        self._db, self._folder = database, folder
        self._large = WeakValueDictionary[str, LearnedFile]()  # shared by all who read one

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
            return Learned(*map(self._file, names))
        except (OSError, ValueError, KeyError, TypeError):
            return None if names == self.stamp(method) else self.open(method)

    def _file(self, name: str) -> LearnedFile:
        file = LearnedFile(path := self._folder / name)
        if path.stat().st_size > _VERIFIED_BYTES:
            return self._large.setdefault(name, file)
        if not file.is_sound():
            raise ValueError(f"{path} is damaged")
        return file

    @contextmanager
    def spooled_table(self, term_ids: Ids) -> Iterator[SpooledTable]:
        from tempfile import TemporaryFile

        with as_file_error(self._folder):
            self._folder.mkdir(0o700, exist_ok=True)
            with TemporaryFile(dir=self._folder) as file:
                yield SpooledTable(file, term_ids)

    def save(
        self, method: str, source: str, basis: Basis, contents: Contents, check: Callable[[], None]
    ) -> None:
        """`check` is called at the last moment, and raises if nothing is to be stored."""
        with self._written(method, basis, contents) as put_in_place, self._db.transaction():
            check()
            sql = "INSERT OR REPLACE INTO learned (method, file, source) VALUES (?, ?, ?)"
            self._db.run(sql, method, put_in_place(), source)
        self.sweep()

    def amend(
        self,
        method: str,
        before: Learned,
        basis: Basis,
        changes: Contents | None,
        whole: Contents | None = None,
    ) -> bool:
        """Replace one of its files or both, unless another process has. Returns whether it did."""
        with ExitStack() as files:
            written = {
                column: files.enter_context(self._written(method, basis, contents))
                for column, contents in {"changes": changes, "file": whole}.items()
                if contents
            }
            with self._db.transaction():
                if unchanged := self.stamp(method) == tuple(f.path.name for f in before.files):
                    for column, put_in_place in written.items():
                        sql = f"UPDATE learned SET {column} = ? WHERE method = ?"
                        self._db.run(sql, put_in_place(), method)
        self.sweep()
        return unchanged

    @contextmanager
    def _written(
        self, method: str, basis: Basis, contents: Contents
    ) -> Iterator[Callable[[], str]]:
        """Yields a call that gives the file its name, and returns that.

        Writing holds up no decision. Naming needs a transaction, or the file might be swept away.
        """
        path = self._folder / f"{method}-{os.urandom(8).hex()}.safetensors"

        def put_in_place() -> str:
            unfinished.close()
            return path.name

        with as_file_error(path), ExitStack() as unfinished:
            self._folder.mkdir(0o700, exist_ok=True)
            file = unfinished.enter_context(replacing(path, 0o600))
            write_arrays(file, contents, {"basis": json.dumps(basis)})
            flush_to_disk(file)
            yield put_in_place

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
