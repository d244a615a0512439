"""The SQLite file of an index: its format version, connections and transactions."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from pictopic.arrays import Ids
from pictopic.errors import StoreError
from pictopic.files import as_file_error
from pictopic.store.migrations import FORMAT_VERSION, migrate

LEAST_SQLITE = 3, 35  # for RETURNING
BACKUP = "decisions-backup.jsonl"
BUSY_SECONDS = 60
_DAMAGE = "SQLITE_CORRUPT", "SQLITE_NOTADB"
_HINTS = {
    "SQLITE_IOERR": "; is the disk full?",
    "SQLITE_READONLY": "; even a search needs to write to the index's folder",
}
ID_LIST = "(SELECT value FROM json_each(?))"


class Damaged(StoreError):
    """The file's content is not what SQLite wrote."""


def way_to_start_anew(folder: Path) -> str:
    return (
        "Where `pictopic check` cannot mend it, index your folders with --index NEW, then run:"
        f" pictopic keyword import --index NEW {folder / BACKUP}"
    )


class Database:
    """Gives each thread its own connection, and turns SQLite's failures into `StoreError`."""

    def __init__(self, path: Path, *, expected: bool = False) -> None:
        """If a catalogue is `expected`, an empty or absent one counts as damaged."""
        self.path = path
        self._local = threading.local()
        if sqlite3.sqlite_version_info < LEAST_SQLITE:
            raise StoreError(
                f"pictopic needs SQLite {LEAST_SQLITE[0]}.{LEAST_SQLITE[1]} or later, and this"
                f" Python has {sqlite3.sqlite_version}; use a newer build of Python"
            )
        version = self.value("PRAGMA user_version")
        if version == 0 and expected:
            raise Damaged(f"{path} is lost. {way_to_start_anew(path.parent)}")
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{path.parent} has format {version}, and this pictopic reads up to"
                f" {FORMAT_VERSION}; upgrade pictopic to open it"
            )
        if version < FORMAT_VERSION:
            self._migrate()

    def _migrate(self) -> None:
        from filelock import FileLock

        # SQLite does not wait for another process that is changing the mode.
        with as_file_error(self.path), FileLock(self.path.with_name("creation.lock")):
            self.run("PRAGMA journal_mode = WAL")
            with self.transaction(), self._connection() as connection:
                migrate(connection)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            if not hasattr(self._local, "connection"):
                connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
                connection.execute("PRAGMA foreign_keys = ON")
                self._local.connection = connection
            yield self._local.connection
        except sqlite3.DatabaseError as error:
            if (name := getattr(error, "sqlite_errorname", "")).startswith(_DAMAGE):
                raise Damaged(
                    f"{self.path} is damaged ({error}). {way_to_start_anew(self.path.parent)}"
                ) from error
            hint = next((hint for kind, hint in _HINTS.items() if name.startswith(kind)), "")
            raise StoreError(f"{self.path}: {error}{hint}") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Everything inside is stored, or none of it. Inside another, it is part of that one."""
        with self._connection() as connection:
            if connection.in_transaction:
                yield
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield

    @property
    def in_transaction(self) -> bool:
        with self._connection() as connection:
            return connection.in_transaction

    def run(self, sql: str, *parameters: object) -> list[Any]:
        with self._connection() as connection:
            return connection.execute(sql, parameters).fetchall()

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._connection() as connection:
            connection.executemany(sql, rows)

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, *parameters)
        return rows[0][0] if rows else None

    def ids(self, sql: str, *parameters: object) -> Ids:
        """A query's one column of integers. Sent as one string, it comes several times faster."""
        text = self.value(
            f"WITH found(id) AS ({sql}) SELECT group_concat(id) FROM found", *parameters
        )
        return np.fromstring(text or "", np.int64, sep=",")

    @property
    def revision(self) -> int:
        return int(self.value("SELECT number FROM revision"))

    def raise_revision(self) -> None:
        self.run("UPDATE revision SET number = number + 1")

    def close(self) -> None:
        if hasattr(self._local, "connection"):
            self._local.connection.close()
            del self._local.connection


def id_list(ids: Iterable[int]) -> str:
    """The parameter of `ID_LIST`, which takes any number of ids."""
    return f"[{','.join(map(str, ids))}]"
