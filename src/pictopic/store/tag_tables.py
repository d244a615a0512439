"""Keyword tables that the index remembers, and the photo that each of their rows belongs to."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pictopic.keywords import Keyword
from pictopic.store.database import Database
from pictopic.store.keywords import Keywords


class TagTable(NamedTuple):
    id: int
    path: str
    stamp: str
    folders: list[str]


class TableRow(NamedTuple):
    name: str
    keywords: tuple[Keyword, ...]
    photo_id: int | None


class TagTables:
    """Rows are copied in, so that their keywords outlive the file and follow a photo that moves."""

    def __init__(self, database: Database, keywords: Keywords) -> None:
        self._db = database
        self._keywords = keywords

    def all(self) -> list[TagTable]:
        rows = self._db.run("SELECT id, path, stamp, folders FROM keyword_tables ORDER BY id")
        return [
            TagTable(table_id, os.fsdecode(path), stamp, json.loads(folders))
            for table_id, path, stamp, folders in rows
        ]

    def rows(self, table_id: int) -> list[TableRow]:
        return self._rows("table_id = ?", table_id)

    def unmatched_rows(self, table_id: int) -> list[TableRow]:
        return self._rows("table_id = ? AND photo_id IS NULL", table_id)

    def _rows(self, where: str, *parameters: int) -> list[TableRow]:
        sql = f"SELECT name, keywords, photo_id FROM table_rows WHERE {where} ORDER BY rowid"
        return [
            TableRow(name, tuple(map(tuple, json.loads(keywords))), photo_id)
            for name, keywords, photo_id in self._db.run(sql, *parameters)
        ]

    def save(self, path: str, stamp: str, folders: list[str], rows: Iterable[TableRow]) -> None:
        """Remember a table, in place of what the same file said before."""
        table_id = self._db.value(
            "INSERT INTO keyword_tables (path, stamp, folders) VALUES (?, ?, ?) ON CONFLICT"
            " DO UPDATE SET stamp = excluded.stamp, folders = excluded.folders RETURNING id",
            os.fsencode(path),
            stamp,
            json.dumps(folders),
        )
        self._db.run("DELETE FROM table_rows WHERE table_id = ?", table_id)
        self._keywords.clear(table_id)
        self._add_rows(table_id, list(rows))

    def _add_rows(self, table_id: int, rows: list[TableRow]) -> None:
        self._db.run_many(
            "INSERT INTO table_rows VALUES (?, ?, ?, ?)",
            ((table_id, row.name, json.dumps(row.keywords), row.photo_id) for row in rows),
        )
        carried: dict[int, list[Keyword]] = defaultdict(list)
        for row in rows:
            if row.photo_id is not None:
                carried[row.photo_id] += row.keywords
        self._keywords.set(table_id, carried)

    def share(self, original: int, copy: int) -> None:
        """Give a copy of a photo the rows of its original."""
        for (table_id,) in self._db.run(
            "SELECT DISTINCT table_id FROM table_rows WHERE photo_id = ?", original
        ):
            rows = self._rows("table_id = ? AND photo_id = ?", table_id, original)
            self._add_rows(table_id, [row._replace(photo_id=copy) for row in rows])

    def delete(self, table_id: int) -> None:
        self._keywords.clear(table_id)
        self._db.run("DELETE FROM keyword_tables WHERE id = ?", table_id)
