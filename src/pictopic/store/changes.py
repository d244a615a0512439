"""Which photos have changed, and whole columns that are kept current by reading only those."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pictopic.arrays import Ids
from pictopic.store.database import ID_LIST, Database, id_list

_VALUE_BITS = 36  # for the seconds of the years 900 to 3000, and 134 million ids
_OFFSET = 1 << _VALUE_BITS - 1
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
        return cells >> _VALUE_BITS, (cells & (1 << _VALUE_BITS) - 1) - _OFFSET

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
        ids, values = self.pairs(column)
        unlisted = self._db.ids("SELECT id FROM photos WHERE NOT listed")
        counts = np.bincount(values[~np.isin(ids, unlisted, kind="table")])
        return {value: count for value, count in enumerate(counts.tolist()) if count}

    def _of_all(self, column: Column) -> Ids:
        if self._db.in_transaction:  # which may yet be rolled back
            return self._read(column)
        revision, limit = self._db.revision, self._db.value("SELECT id + 1 FROM last_photo_id")
        then, cells = self._kept.get(column, (0, None))
        if cells is None or then > revision or len(ids := self.since(then)) > _FEW * limit:
            cells = self._read(column)
        elif len(ids):
            fresh = self._read(column, ids)
            cells = cells[~np.isin(cells >> _VALUE_BITS, ids, kind="table")]
            cells = np.insert(cells, cells.searchsorted(fresh), fresh)
        self._kept[column] = revision, cells
        return cells

    def _read(self, column: Column, photo_ids: Ids | None = None) -> Ids:
        value, where, table, photo = column
        bounded = f"min(max({value}, {-_OFFSET}), {_OFFSET - 1})"  # a NULL stays, and is left out
        sql = (
            f"SELECT ({photo} << {_VALUE_BITS}) + {_OFFSET} + {bounded} FROM {table} WHERE {where}"
        )
        if photo_ids is None:
            cells = self._db.ids(sql)
        else:
            cells = self._db.ids(f"{sql} AND {photo} IN {ID_LIST}", id_list(photo_ids.tolist()))
        cells.sort()
        return cells[np.diff(cells, prepend=-1) > 0]
