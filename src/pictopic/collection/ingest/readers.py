"""The kinds of source that describe photos by their names, each behind one interface."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pictopic.errors import PictopicError
from pictopic.keywords import Keyword, merge_keywords
from pictopic.media.catalogues.database import files_of
from pictopic.store.tag_tables import Source, Statement, TagTable

Rows = Mapping[str, Statement]
"""By a photo's name, or its path on any machine, with "/" between folders."""


class Contents(NamedTuple):
    rows: Rows
    synonyms: Mapping[Keyword, Sequence[str]] = {}
    withheld: Sequence[str] = ()
    """Files in the source's folder that are not to be indexed."""
    warning: str | None = None


class Reader(NamedTuple):
    read: Callable[[Source], Contents]
    """Raises `FileError` for a file that it cannot read."""
    version: int
    """Raised when the same file would give other rows, so that it is read again."""
    companions: Callable[[str], Sequence[str]] = lambda path: ()
    """The files beside the source that hold part of it, such as SQLite's "-wal"."""


def _read_table(source: Source) -> Contents:
    from pictopic.media.keyword_table import read_keyword_table

    rows = read_keyword_table(Path(source.path), **source.options)
    return Contents({name: Statement(keywords) for name, keywords in rows.items()})


def _read_catalogue(source: Source) -> Contents:
    from pictopic.media.catalogues.reading import read_catalogue

    catalogue, warning = read_catalogue(source.path, source.kind)
    rows = {}
    for name, entry in catalogue.photos.items():
        people = {"people": list(dict.fromkeys(entry.people))} if entry.people else {}
        details = json.dumps(entry.details | people) if entry.details or people else ""
        rows[name] = Statement(merge_keywords(entry.keywords), details)
    return Contents(rows, catalogue.synonyms, catalogue.withheld, warning)


def _journals(path: str) -> list[str]:
    return files_of(path)[1:]


def _darktable_companions(path: str) -> list[str]:
    from pictopic.media.catalogues.darktable import tags_file

    return _journals(path) + files_of(tags_file(path))


_CATALOGUE = Reader(_read_catalogue, version=1, companions=_journals)
APPLE_PHOTOS = "apple-photos"
READERS = {
    "table": Reader(_read_table, version=2),
    "lightroom": _CATALOGUE,
    "digikam": _CATALOGUE,
    "darktable": _CATALOGUE._replace(companions=_darktable_companions),
    APPLE_PHOTOS: _CATALOGUE,
}


def keyword_tables(paths: Sequence[str], encoding: str | None, column: str | None) -> list[Source]:
    given = {"encoding": encoding, "column": column}
    options = {name: value for name, value in given.items() if value is not None}
    if options and not paths:
        raise PictopicError(f"name the keyword table that the {' and '.join(options)} is for")
    return [Source(path, "table", options) for path in dict.fromkeys(paths)]


def catalogues(paths: Sequence[str], remembered: Sequence[TagTable]) -> list[Source]:
    """Those that are remembered need not be opened to tell their kind."""
    from pictopic.media.catalogues.reading import identify

    known = {table.path: table.source.kind for table in remembered if table.source.is_catalogue}
    found = ((p, known[p]) if p in known and os.path.isfile(p) else identify(p) for p in paths)
    return [Source(path, kind, {}) for path, kind in dict(found).items()]


def stamp_of(source: Source) -> str | None:
    """Changes whenever the source may read differently. None if its file is out of reach."""
    reader, parts = READERS[source.kind], []
    for path in source.path, *reader.companions(source.path):
        try:
            status = os.stat(path)
        except OSError:
            if path == source.path:
                return None
        else:
            if status.st_size or path == source.path:  # an open program has an empty journal
                parts.append(f"{status.st_size}:{status.st_mtime_ns}")
    return f"{reader.version} {parts} {sorted(source.options.items())}"
