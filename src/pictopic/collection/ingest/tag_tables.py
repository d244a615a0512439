"""Give photos the keywords of the user's tables, and keep them current from run to run."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pictopic.collection.ingest.row_matching import Candidate, match_rows
from pictopic.collection.reports import UnmatchedRow
from pictopic.errors import FileError
from pictopic.keywords import Keyword
from pictopic.store import Store
from pictopic.store.tag_tables import TableRow, TagTable


class TableFile(NamedTuple):
    path: str
    stamp: str
    rows: dict[str, tuple[Keyword, ...]]


def _stamp(path: str) -> str | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return f"{status.st_size}:{status.st_mtime_ns}"


def read_table_file(path: str) -> TableFile:
    from pictopic.media.keyword_table import read_keyword_table

    return TableFile(path, _stamp(path) or "", read_keyword_table(Path(path)))


class TableUpdate:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.unmatched: list[UnmatchedRow] = []
        self.unreadable: list[FileError] = []

    def run(self, given: Sequence[TableFile], folders: Sequence[str]) -> None:
        """Apply the tables given for these folders, and look again at the remembered ones."""
        remembered = {table.path: table for table in self._store.tag_tables.all()}
        for file in given:
            self._apply(file, remembered.pop(file.path, None), folders)
        for table in remembered.values():
            if file_now := self._reload_if_changed(table):
                self._apply(file_now, table, [])

    def _reload_if_changed(self, table: TagTable) -> TableFile | None:
        """The table's rows, if it was edited or some of them still wait for their photo."""
        if _stamp(table.path) not in (None, table.stamp):
            try:
                return read_table_file(table.path)
            except FileError as error:
                self.unreadable.append(error)
        if not self._store.tag_tables.unmatched_rows(table.id):
            return None
        rows = {row.name: row.keywords for row in self._store.tag_tables.rows(table.id)}
        return TableFile(table.path, table.stamp, rows)

    def _apply(self, file: TableFile, before: TagTable | None, folders: Sequence[str]) -> None:
        scope = sorted({*folders, *(before.folders if before else [])})
        candidates = {
            entry.id: Candidate(entry.id, entry.path, folder)
            for folder in reversed(scope)  # the outermost of nested folders comes last, and wins
            for entry in self._store.photos.under(folder)
        }
        matches = match_rows(file.rows, candidates.values())
        earlier = self._store.tag_tables.rows(before.id) if before else []
        photos = matches.photos
        named = {photo_id for ids in photos.values() for photo_id in ids}
        for row in earlier:  # a photo that was renamed or copied keeps its row
            if row.photo_id is not None and row.photo_id not in named:
                photos[row.name].append(row.photo_id)
        rows = [
            TableRow(name, keywords, photo_id)
            for name, keywords in file.rows.items()
            for photo_id in photos[name]
        ]
        left_out = [name for name in file.rows if not photos[name]]
        rows += [TableRow(name, file.rows[name], None) for name in left_out]
        same_file = before is not None and (before.stamp, before.folders) == (file.stamp, scope)
        if not same_file or set(rows) != set(earlier):
            with self._store.transaction():
                self._store.tag_tables.save(file.path, file.stamp, scope, rows)
        for name in left_out:
            reason = "fits several photos" if name in matches.ambiguous else "matches no photo"
            self.unmatched.append(UnmatchedRow(file.path, name, reason))
