"""Remembered sources of keywords, and the photos that each of their rows belongs to."""

import json
import os
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from pictopic.keywords import Keyword
from pictopic.store.database import ID_LIST, Database, id_list
from pictopic.store.keywords import Keywords
from pictopic.store.source_details import SourceDetails

FOLDER_LABELS = "folders"
"""The kind of the one source that has no file: its rows follow from the photos' paths."""


class Source(NamedTuple):
    """A file that gives keywords to photos by their names, and how to read it."""

    path: str
    kind: str
    options: Mapping[str, str]

    @property
    def is_catalogue(self) -> bool:
        return self.kind not in ("table", FOLDER_LABELS)


class TagTable(NamedTuple):
    id: int
    source: Source
    stamp: str
    folders: list[str]
    """Those whose photos its rows may name."""
    layout: int
    """That of the photos when its rows were last matched."""

    @property
    def path(self) -> str:
        return self.source.path


class Statement(NamedTuple):
    """What a source says of a photo."""

    keywords: tuple[Keyword, ...]
    details: str = ""
    """JSON, by the name of a photo's field."""


class TableRow(NamedTuple):
    keywords: tuple[Keyword, ...]
    since: int
    """The layout of the photos when the row was first read."""
    photos: tuple[int, ...] = ()
    copies: tuple[int, ...] = ()
    """Photos that have the row only as copies of those that it named."""
    details: str = ""

    @property
    def statement(self) -> Statement:
        return Statement(self.keywords, self.details)


class LeftOut(NamedTuple):
    """The names of the rows that have no photo."""

    unmatched: Sequence[str] = ()
    ambiguous: Sequence[str] = ()
    outdated: Sequence[str] = ()
    """Their names have passed to other photos."""


class TagTables:
    """Rows are copied in, so that their keywords outlive the file and follow a photo that moves."""

    def __init__(self, database: Database, keywords: Keywords, details: SourceDetails) -> None:
        self._db = database
        self._keywords, self._details = keywords, details

    def all(self) -> list[TagTable]:
        sql = "SELECT id, path, kind, options, stamp, folders, layout FROM keyword_tables"
        return [
            TagTable(
                table_id,
                Source(os.fsdecode(path), kind, json.loads(options)),
                stamp,
                json.loads(folders),
                layout,
            )
            for table_id, path, kind, options, stamp, folders, layout in self._db.run(
                f"{sql} ORDER BY id"
            )
        ]

    def of_kind(self, *kinds: str) -> list[TagTable]:
        return [table for table in self.all() if table.source.kind in kinds]

    def add(self, source: Source) -> TagTable:
        sql = "INSERT INTO keyword_tables (path, stamp, folders) VALUES (?, '', '[]') RETURNING id"
        return TagTable(self._db.value(sql, os.fsencode(source.path)), source, "", [], 0)

    def save(self, table: TagTable) -> None:
        self._db.run(  # its synonyms follow a source that has moved
            "UPDATE OR IGNORE vocabularies SET source = ? WHERE NOT controlled"
            " AND source = (SELECT path FROM keyword_tables WHERE id = ?)",
            os.fsencode(table.path),
            table.id,
        )
        self._db.run(
            "UPDATE keyword_tables"
            " SET (path, kind, options, stamp, folders, layout) = (?, ?, ?, ?, ?, ?) WHERE id = ?",
            os.fsencode(table.path),
            table.source.kind,
            json.dumps(table.source.options),
            table.stamp,
            json.dumps(table.folders),
            table.layout,
            table.id,
        )

    def delete(self, table_id: int) -> None:
        photo_ids = self.photo_ids(table_id)
        self._keywords.clear(table_id)
        sql = "DELETE FROM vocabularies WHERE NOT controlled AND source ="
        self._db.run(f"{sql} (SELECT path FROM keyword_tables WHERE id = ?)", table_id)
        self._db.run("DELETE FROM keyword_tables WHERE id = ?", table_id)
        self._details.renew(photo_ids)

    def withheld(self, table_id: int) -> list[str]:
        sql = "SELECT withheld FROM keyword_tables WHERE id = ?"
        return list(json.loads(self._db.value(sql, table_id)))

    def set_withheld(self, table_id: int, names: Sequence[str]) -> None:
        sql = "UPDATE keyword_tables SET withheld = ? WHERE id = ?"
        self._db.run(sql, json.dumps(names), table_id)

    def left_out(self, table_id: int) -> LeftOut:
        sql = "SELECT left_out FROM keyword_tables WHERE id = ?"
        return LeftOut(*json.loads(self._db.value(sql, table_id)))

    def set_left_out(self, table_id: int, names: LeftOut) -> None:
        sql = "UPDATE keyword_tables SET left_out = ? WHERE id = ?"
        self._db.run(sql, json.dumps(names), table_id)

    def rows(self, table_id: int) -> dict[str, TableRow]:
        """By the name or path that each gives for its photo."""
        parse, rows = cache(_keywords_from), dict[str, TableRow]()
        bound: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for name, keywords, since, details, photo_id, inherited in self._db.run(
            "SELECT name, keywords, since, details, photo_id, inherited FROM table_rows"
            " WHERE +table_id = ? ORDER BY rowid",
            table_id,
        ):
            rows[name] = TableRow(parse(keywords), since, (), (), details)
            if photo_id is not None:
                bound[name][inherited].append(photo_id)
        for name, (photos, copies) in bound.items():
            rows[name] = rows[name]._replace(photos=tuple(photos), copies=tuple(copies))
        return rows

    def replace_rows(
        self, table_id: int, before: Mapping[str, TableRow], after: Mapping[str, TableRow]
    ) -> set[int]:
        """Write the rows that differ and their photos' keywords. Returns those photos' ids."""
        old = {name: row for name, row in before.items() if after.get(name) != row}
        new = {name: row for name, row in after.items() if before.get(name) != row}
        sql = "DELETE FROM table_rows WHERE table_id = ? AND name = ?"
        self._db.run_many(sql, ((table_id, name) for name in old))
        self._db.run_many(
            "INSERT INTO table_rows VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (table_id, name, json.dumps(row.keywords), photo_id, row.since, copied, row.details)
                for name, row in new.items()
                for copied, ids in enumerate(
                    (row.photos, row.copies) if row.photos or row.copies else [(None,)]
                )
                for photo_id in ids
            ),
        )
        changed = (*old.values(), *new.values())
        photo_ids = {each for row in changed for each in row.photos + row.copies}
        self._renew_tags(table_id, photo_ids)
        return photo_ids

    def _renew_tags(self, table_id: int, photo_ids: Collection[int]) -> None:
        carried: dict[int, list[Keyword]] = {photo_id: [] for photo_id in photo_ids}
        for photo_id, keywords in self._db.run(
            f"SELECT photo_id, keywords FROM table_rows WHERE photo_id IN {ID_LIST}"
            " AND +table_id = ? ORDER BY rowid",
            id_list(photo_ids),
            table_id,
        ):
            carried[photo_id] += _keywords_from(keywords)
        if carried:
            self._keywords.set(table_id, carried)
            self._details.renew(carried)

    def _tables_of(self, photo_ids: Sequence[int]) -> list[int]:
        sql = f"SELECT DISTINCT table_id FROM table_rows WHERE photo_id IN {ID_LIST}"
        return [table_id for (table_id,) in self._db.run(sql, id_list(photo_ids))]

    def share(self, original: int, copy: int, *, keeps_name: bool = False) -> None:
        """Give a copy of a photo the rows of its original: as its own, if it keeps the name."""
        self._db.run(
            "INSERT INTO table_rows SELECT table_id, name, keywords, ?, since, inherited OR NOT ?,"
            " details FROM table_rows WHERE photo_id = ? ORDER BY rowid",
            copy,
            keeps_name,
            original,
        )
        for table_id in self._tables_of([copy]):
            self._renew_tags(table_id, [copy])

    def release(self, photo_ids: Sequence[int]) -> None:
        """Take their rows from photos. A row that is left with none waits for another."""
        tables = self._tables_of(photo_ids)
        sql = f"UPDATE table_rows SET photo_id = NULL WHERE photo_id IN {ID_LIST}"
        self._db.run(sql, id_list(photo_ids))
        for table_id in tables:
            self._renew_tags(table_id, photo_ids)

    def photo_ids(self, table_id: int) -> list[int]:
        sql = "SELECT DISTINCT photo_id FROM table_rows WHERE table_id = ? AND photo_id NOT NULL"
        return list(self._db.ids(sql, table_id).tolist())


def _keywords_from(text: str) -> tuple[Keyword, ...]:
    return tuple(map(tuple, json.loads(text)))
