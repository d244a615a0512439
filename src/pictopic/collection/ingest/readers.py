"""The kinds of source that give photos keywords by their names, each behind one interface."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pictopic.errors import PictopicError
from pictopic.keywords import Keyword
from pictopic.store.tag_tables import Source

Rows = Mapping[str, tuple[Keyword, ...]]
"""Keywords by a photo's name, or its path on any machine, with "/" between folders."""


class Reader(NamedTuple):
    read: Callable[[Source], Rows]
    """Raises `FileError` for a file that it cannot read."""
    version: int
    """Raised when the same file would give other rows, so that it is read again."""
    companions: Sequence[str] = ()
    """Endings of files beside the source that hold part of it, such as SQLite's "-wal"."""


def _read_table(source: Source) -> Rows:
    from pictopic.media.keyword_table import read_keyword_table

    return read_keyword_table(Path(source.path), **source.options)


READERS = {"table": Reader(_read_table, version=2)}


def keyword_tables(paths: Sequence[str], encoding: str | None, column: str | None) -> list[Source]:
    given = {"encoding": encoding, "column": column}
    options = {name: value for name, value in given.items() if value is not None}
    if options and not paths:
        raise PictopicError(f"name the keyword table that the {' and '.join(options)} is for")
    return [Source(path, "table", options) for path in dict.fromkeys(paths)]


def stamp_of(source: Source) -> str | None:
    """Changes whenever the source may read differently. None if its file is out of reach."""
    reader, parts = READERS[source.kind], []
    for ending in ("", *reader.companions):
        try:
            status = os.stat(source.path + ending)
            parts.append(f"{status.st_size}:{status.st_mtime_ns}")
        except OSError:
            if not ending:
                return None
    return f"{reader.version} {parts} {sorted(source.options.items())}"
