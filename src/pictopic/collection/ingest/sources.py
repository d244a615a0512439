"""Give photos the keywords of the sources that the index remembers, and keep them current."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

from pictopic.collection.ingest.namesakes import drop_namesakes
from pictopic.collection.ingest.readers import APPLE_PHOTOS, READERS, Contents, Rows, stamp_of
from pictopic.collection.ingest.row_binding import bind_rows
from pictopic.collection.ingest.row_matching import Candidate, Matches, match_rows
from pictopic.collection.reports import Problem, UnmatchedRow
from pictopic.errors import FileError
from pictopic.store import Store
from pictopic.store.photos import Subset, is_under
from pictopic.store.tag_tables import LeftOut, Source, TableRow, TagTable


class _Given(NamedTuple):
    source: Source
    stamp: str
    contents: Contents | None
    """None if the source is as the index remembers it."""
    folders: Sequence[str] | None
    """Those that it is for, unless it is for all that are scanned."""


class SourceUpdate:
    def __init__(self, store: Store, given: Sequence[Source]) -> None:
        """The given sources are read here, so that a bad one stops a run before it starts."""
        self._store, self._tables = store, store.tag_tables
        self.unmatched: list[UnmatchedRow] = []
        self.unreadable: list[FileError] = []
        self.warnings: list[Problem] = []
        self.retagged: set[int] = set()
        self._given = {source.path: self._read(source) for source in given}

    def _read(self, source: Source, folders: Sequence[str] | None = None) -> _Given:
        if before := self._remembered().get(source.path):
            source = source._replace(options={**before.source.options, **source.options})
        stamp = stamp_of(source) or ""
        is_same = before is not None and before.stamp == stamp
        return _Given(
            source, stamp, None if is_same else READERS[source.kind].read(source), folders
        )

    def _remembered(self) -> dict[str, TagTable]:
        return {table.path: table for table in self._tables.of_kind(*READERS)}

    def take_library(self, database: str, originals: str) -> list[str]:
        """Add an Apple Photos library that a scan has met. Returns the files that it withholds."""
        before, given = self._remembered().get(database), self._given.get(database)
        try:
            given = given or self._read(Source(database, APPLE_PHOTOS, {}), [originals])
        except FileError as error:
            if before is None:  # else `run` tries again, and reports it
                self.unreadable.append(error)
        if given:
            self._given[database] = given
        if given and given.contents:
            names = given.contents.withheld
        else:
            names = self._tables.withheld(before.id) if before else ()
        return [os.path.normpath(os.path.join(originals, name)) for name in names]

    def run(self, folders: Sequence[str]) -> None:
        """Apply the sources given for these folders, and look again at the remembered ones."""
        remembered = self._remembered()
        roots = self._store.photos.volumes(roots_only=True)
        for source, stamp, contents, own_folders in self._given.values():
            with self._store.transaction():
                moved = (t for t in remembered.values() if source.path in _new_paths(t, t.folders))
                table = remembered.get(source.path) or next(moved, None) or self._tables.add(source)
                remembered.pop(table.path, None)
                scope = sorted({*(own_folders or folders), *table.folders})
                layout = table.layout if scope == table.folders else 0
                self._apply(TagTable(table.id, source, stamp, scope, layout), contents)
        for table in remembered.values():
            left = [f for f in table.folders if not any(is_under(f, root) for root in roots)]
            table, contents = self._reload_if_changed(_relocated(self._store, table, left))
            with self._store.transaction():
                self._apply(table, contents)

    def _reload_if_changed(self, table: TagTable) -> tuple[TagTable, Contents | None]:
        if (stamp := stamp_of(table.source)) and stamp != table.stamp:
            try:
                return table._replace(stamp=stamp), READERS[table.source.kind].read(table.source)
            except FileError as error:
                self.unreadable.append(error)
        return table, None

    def _apply(self, table: TagTable, contents: Contents | None) -> None:
        layout = self._store.identities.layout
        if contents or table.layout != layout:
            self._match(table, contents.rows if contents else None, layout)
            self._tables.save(table._replace(layout=layout))
        if contents and table.source.is_catalogue:
            self._store.vocabularies.set_synonyms(table.path, contents.synonyms)
            self._tables.set_withheld(table.id, contents.withheld)
            self.warnings += [Problem(table.path, contents.warning)] if contents.warning else []
        reasons = "matches no photo", "fits several photos", "its name has passed to another photo"
        for names, reason in zip(self._tables.left_out(table.id), reasons, strict=True):
            self.unmatched += map(UnmatchedRow, repeat(table.path), names, repeat(reason))

    def _match(self, table: TagTable, rows: Rows | None, layout: int) -> None:
        photos, earlier = self._store.photos, self._tables.rows(table.id)
        if rows is None:
            rows = {name: row.statement for name, row in earlier.items()}
        candidates = {
            entry.id: Candidate(entry.id, entry.path, folder, entry.fingerprint)
            for folder in reversed(table.folders)  # the outermost of nested folders wins
            for entry in photos.under(folder)
        }
        matches = match_rows(rows, candidates.values())
        if table.source.is_catalogue:
            drop_namesakes(matches, rows, candidates, photos.days(photos.id_limit()))
        bound = bind_rows(
            rows, earlier, matches.photos, self._store.identities.renumbered(), layout
        )
        self.retagged |= self._tables.replace_rows(table.id, earlier, bound)
        unlisted = set(photos.ids(Subset.UNLISTED).tolist())
        self._tables.set_left_out(table.id, _left_out(bound, matches, unlisted))


def _left_out(rows: Mapping[str, TableRow], matches: Matches, unlisted: set[int]) -> LeftOut:
    unmatched, ambiguous, outdated = list[str](), list[str](), list[str]()
    for name, row in rows.items():
        own, found = {*row.photos, *row.copies}, matches.photos.get(name)
        if found and own.isdisjoint(found) and own <= unlisted:
            outdated.append(name)
        elif not own:
            (ambiguous if name in matches.ambiguous else unmatched).append(name)
    return LeftOut(unmatched, ambiguous, outdated)


def follow_moves(store: Store, moves: Collection[tuple[str, str]]) -> None:
    """Where a source's folder has gone and its photos turn up elsewhere, it applies there too."""
    for table in store.tag_tables.all():
        found = {
            new.removesuffix(below)
            for folder in table.folders
            if not os.path.isdir(folder)
            for old, new in moves
            if is_under(old, folder) and new.endswith(below := old.removeprefix(folder))
        }
        if not found <= set(table.folders):
            store.tag_tables.save(
                table._replace(folders=sorted({*found, *table.folders}), layout=0)
            )


def leave_folder(store: Store, table: TagTable, folder: str) -> None:
    """A source is forgotten with its last folder, unless photos elsewhere still have its rows."""
    left = [each for each in table.folders if is_under(each, folder)]
    folders = [each for each in table.folders if each not in left]
    if not folders:
        photos = store.photos.paths(store.tag_tables.photo_ids(table.id))
        folders = [
            root
            for root in store.photos.volumes(roots_only=True)
            if any(is_under(path, root) for path, _ in photos.values())
        ]
    if folders:
        table = _relocated(store, table._replace(folders=left + folders), left)
        store.tag_tables.save(table._replace(folders=folders, layout=0))
    else:
        store.tag_tables.delete(table.id)


def _new_paths(table: TagTable, left: Iterable[str]) -> list[str]:
    """Where a missing source is, if it has moved along with one of these folders."""
    if os.path.exists(table.path):
        return []
    paths = [
        os.path.normpath(os.path.join(new, os.path.relpath(table.path, old)))
        for old in left
        if os.path.splitdrive(old)[0] == os.path.splitdrive(table.path)[0]
        and is_under(table.path, os.path.dirname(old))
        and not os.path.isdir(old)
        for new in table.folders
    ]
    return list(filter(os.path.isfile, paths))


def _relocated(store: Store, table: TagTable, left: Iterable[str]) -> TagTable:
    for path in _new_paths(table, left):
        if all(other.path != path for other in store.tag_tables.all()):
            return table._replace(source=table.source._replace(path=path), layout=0)
    return table
