"""Which photos have changed, and whole columns that are kept current by reading only those."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Ids, Mask, blocks, is_among
from pictopic.store.database import ID_LIST, Database, id_list

_VALUE_BITS = 36  # for the seconds of the years 900 to 3000, and 134 million ids
_OFFSET = 1 << _VALUE_BITS - 1
_READ_AT_ONCE = 100_000  # photos
_FEW = 0.1  # of the photos; looking up more is slower than reading all


class Column(NamedTuple):
    """Integers that belong to photos, in the terms of SQL."""

    value: str
    where: str = "1"
    table: str = "photos"
    photo: str = "id"


class Changes:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._kept: dict[Column, tuple[int, Ids]] = {}

    def note(self, photo_ids: Iterable[int]) -> None:
        """Triggers do this for a photo's row and its picture."""
        self._db.run(f"INSERT INTO changing {ID_LIST[1:-1]}", id_list(photo_ids))

    def since(self, revision: int) -> Ids:
        """The photos that may have changed since the index had this revision."""
        return self._db.ids("SELECT photo_id FROM changes WHERE revision >= ?", revision)

    def pairs(self, column: Column, photo_ids: Ids | None = None) -> tuple[Ids, Ids]:
        """Each photo id with each of its values, once and in order: for these photos, or all."""
        cells = self._of_all(column) if photo_ids is None else self._read(column, photo_ids)
        return _unpacked(cells)

    def pairs_in_parts(self, column: Column) -> Iterator[tuple[Ids, Ids]]:
        """Those of all photos, without a copy of the whole."""
        cells = self._of_all(column)
        return (_unpacked(cells[part]) for part in blocks(len(cells), 16))

    def has(self, column: Column, photo_ids: Ids, values: Ids) -> Mask:
        """Whether each photo has the value beside it."""
        return is_among((photo_ids << _VALUE_BITS) + _OFFSET + values, self._of_all(column))

    def by_id(
        self, column: Column, size: int, photo_ids: Ids | None = None, *, absent: float = 0
    ) -> np.ndarray:
        """For one value a photo at most. Sorted `photo_ids` get a row each instead."""
        ids, values = self.pairs(column, photo_ids)
        if photo_ids is not None:
            ids, size = photo_ids.searchsorted(ids), len(photo_ids)
        numbers, end = np.full(size, absent), ids.searchsorted(size)
        numbers[ids[:end]] = values[:end]
        return numbers

    def counts(self, column: Column) -> dict[int, int]:
        """For a column of ids: how many listed photos have each."""
        unlisted, counts = self._db.ids("SELECT id FROM photos WHERE NOT listed"), np.zeros(0, int)
        for ids, values in self.pairs_in_parts(column):
            listed = values[~np.isin(ids, unlisted, kind="table")] if len(unlisted) else values
            more = np.bincount(listed, minlength=len(counts))
            counts = more + np.pad(counts, (0, len(more) - len(counts)))
        return {value: count for value, count in enumerate(counts.tolist()) if count}

    def _of_all(self, column: Column) -> Ids:
        if self._db.in_transaction:  # which may yet be rolled back
            return self._read(column)
        revision, limit = self._db.revision, self._id_limit()
        then, cells = self._kept.get(column, (0, None))
        if cells is None or then > revision or len(ids := self.since(then)) > _FEW * limit:
            cells = self._read(column)
        elif len(ids):
            cells = _replaced(cells, np.sort(ids), self._read(column, ids))
        self._kept[column] = revision, cells
        return cells

    def _id_limit(self) -> int:
        return int(self._db.value("SELECT id + 1 FROM last_photo_id"))

    def _read(self, column: Column, photo_ids: Ids | None = None) -> Ids:
        value, where, table, photo = column
        bounded = f"min(max({value}, {-_OFFSET}), {_OFFSET - 1})"  # a NULL stays, and is left out
        sql = (
            f"SELECT ({photo} << {_VALUE_BITS}) + {_OFFSET} + {bounded} FROM {table} WHERE {where}"
        )
        if photo_ids is None:  # in parts, as their text takes several times their memory
            starts = range(0, self._id_limit(), _READ_AT_ONCE)
            sql += f" AND {photo} >= ?1 AND {photo} < ?1 + {_READ_AT_ONCE}"
            cells = np.concatenate([self._db.ids(sql, start) for start in starts])
        else:
            cells = self._db.ids(f"{sql} AND {photo} IN {ID_LIST}", id_list(photo_ids.tolist()))
        cells.sort()
        return np.delete(cells, np.flatnonzero(cells[1:] == cells[:-1]))


def _unpacked(cells: Ids) -> tuple[Ids, Ids]:
    return cells >> _VALUE_BITS, (cells & (1 << _VALUE_BITS) - 1) - _OFFSET


def _replaced(cells: Ids, photo_ids: Ids, fresh: Ids) -> Ids:
    """With `fresh` in the place of these photos' cells. They are copied once at most."""
    bounds = np.stack([photo_ids, photo_ids + 1]) << _VALUE_BITS
    spans = np.vstack([cells.searchsorted(bounds), fresh.searchsorted(bounds)])
    pieces, kept_from = [], 0
    for start, end, *own in spans.T[(spans[::2] < spans[1::2]).any(axis=0)].tolist():
        if cells[start:end].data != (new := fresh[slice(*own)]).data:
            pieces += [cells[kept_from:start], new]
            kept_from = end
    return np.concatenate([*pieces, cells[kept_from:]]) if pieces else cells
