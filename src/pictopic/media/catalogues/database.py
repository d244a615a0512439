"""Read another program's SQLite file without locking it, or leaving anything beside it."""

import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from pictopic.errors import FileError
from pictopic.files import as_file_error

Connection = sqlite3.Connection
Result = TypeVar("Result")

_JOURNALS = ("-wal", "-journal")
_PAUSES = (0.0, 0.2, 1.0)
_WAL_HEADER_BYTES = 32


class _Changed(Exception):
    pass


def files_of(database: str) -> list[str]:
    """The file, and those that may hold its latest changes."""
    return [database + ending for ending in ("", *_JOURNALS)]


def state_of(database: str) -> dict[str, tuple[int, int]]:
    """The size and time of each of its files that holds anything."""
    state = {}
    for path in files_of(database):
        with suppress(FileNotFoundError):
            if (status := os.stat(path)).st_size:
                state[path] = status.st_size, status.st_mtime_ns
    return state


def read_database(path: str, read: Callable[[Connection], Result]) -> Result:
    """What `read` makes of the database as it was at one moment, even if its program has it open.

    Even read-only, SQLite would wait for that program's lock and write files beside the database.
    So it reads the bare file, or a copy if there is a journal, and starts again after a change.
    """
    for pause in _PAUSES:
        time.sleep(pause)
        with as_file_error(path), suppress(_Changed), _address_of(path) as address:
            try:
                with closing(sqlite3.connect(address, uri=True)) as connection:
                    connection.text_factory = lambda text: text.decode(errors="replace")
                    return read(connection)
            except sqlite3.DatabaseError as error:
                raise FileError(path, f"it cannot be read as a catalogue ({error})") from error
    raise FileError(path, "its program keeps changing it; try again when that is idle or closed")


@contextmanager
def _address_of(path: str) -> Iterator[str]:
    """Raises `_Changed` if what it leads to may not be of one moment."""
    with open(path, "rb"):  # for the system's own word on why it cannot be opened
        before, files = _foundation(path), state_of(path)
    if len(files) > 1:
        with TemporaryDirectory(prefix="pictopic-") as folder:
            for each in files:
                with suppress(FileNotFoundError):
                    shutil.copyfile(each, Path(folder, os.path.basename(each)))
            if _foundation(path) != before:
                raise _Changed
            yield Path(folder, os.path.basename(path)).as_uri()
        return
    address = Path(path).absolute().as_uri()
    if not address.startswith("file:///"):  # a network share, which SQLite wants in the path
        address = address.replace("//", "////", 1)
    try:
        yield f"{address}?immutable=1"
    finally:
        if state_of(path).get(path) != files.get(path):
            raise _Changed


def _foundation(path: str) -> object:
    """What must stay during a copy. A write-ahead log may grow, until it gets a new header."""
    state, header = state_of(path), b""
    if state.pop(f"{path}-wal", None):
        with suppress(FileNotFoundError), open(f"{path}-wal", "rb") as log:
            header = log.read(_WAL_HEADER_BYTES)
    return state, header


def table_names(connection: Connection) -> set[str]:
    return {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}


def column_names(connection: Connection, table: str) -> list[str]:
    return [
        name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", [table])
    ]
