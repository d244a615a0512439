"""Read another program's SQLite file without locking it, or leaving anything beside it."""

import os
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from pictopic.errors import FileError
from pictopic.files import as_file_error

Connection = sqlite3.Connection
Result = TypeVar("Result")

_JOURNALS = ("-wal", "-journal")
_PAUSES = (0.0, 0.2, 1.0)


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
        with as_file_error(path), ExitStack() as stack:
            with open(path, "rb"):  # for the system's own word on why it cannot be opened
                before = state_of(path)
            if is_copied := len(before) > 1:
                folder = stack.enter_context(TemporaryDirectory(prefix="pictopic-"))
                for each in before:
                    with suppress(FileNotFoundError):
                        shutil.copyfile(each, Path(folder, os.path.basename(each)))
                if state_of(path) != before:
                    continue
                address = Path(folder, os.path.basename(path)).as_uri()
            else:
                # A network share's name must not pass for the address's host.
                address = Path(path).absolute().as_uri().replace("//", "////", path[:2] == r"\\")
                address += "?immutable=1"
            try:
                connection = stack.enter_context(closing(sqlite3.connect(address, uri=True)))
                connection.text_factory = lambda text: text.decode(errors="replace")
                result = read(connection)
                if is_copied or state_of(path) == before:
                    return result
            except (sqlite3.DatabaseError, FileError) as error:
                if is_copied or state_of(path) == before:
                    if isinstance(error, FileError):
                        raise
                    raise FileError(path, f"it cannot be read as a catalogue ({error})") from error
    raise FileError(path, "its program keeps changing it; try again when that is idle or closed")


def table_names(connection: Connection) -> set[str]:
    return {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}


def column_names(connection: Connection, table: str) -> list[str]:
    return [
        name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", [table])
    ]
