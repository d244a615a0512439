"""What a method has learned: a large file, and over it a small one of the photos judged since."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Floats, Ids, Mask, mask_of
from pictopic.store.array_files import PART_ITEMS, ArrayFile, Contents, Streamed

UNSETTLED = ""
"""As the decisions of a `Basis`: something else than a decision calls for a full learning."""
PUT_OFF = "put off"
"""As the decisions of a `Basis`: a full learning is due, and was left to the background."""
CELL_TYPES = {"photos": np.dtype("i4"), "log_odds": np.dtype("f4"), "typed": np.dtype("?")}
DOUBT = 0.3
"""The least probability that a doubtful cell is wrong, if it is typed, or else missing."""
_DOUBT_LOG_ODDS = np.log(DOUBT / (1 - DOUBT)) - 0.01

Arrays = dict[str, NDArray[Any]]
Part = TypeVar("Part", bound=NamedTuple)


class Basis(NamedTuple):
    """The state of the index that something was learned from."""

    revision: int
    decisions: str
    photos_changed: int
    """Since the last full learning."""
    photos_edited: int = 0
    """Of those, the ones that may teach something: not mere arrivals, nor those that went."""


class LearnedTable(NamedTuple):
    """Photos x keywords, sparse. A keyword is a column, and `starts` bounds its cells."""

    term_ids: Ids
    starts: Ids
    photos: NDArray[np.int32]
    log_odds: Floats
    typed: Mask
    """Whether the photo carried the keyword when it was judged."""


class LearnedCells(NamedTuple):
    columns: NDArray[np.int32]
    photos: NDArray[np.int32]
    log_odds: Floats
    typed: Mask

    @classmethod
    def joined(cls, parts: Iterable["LearnedCells"]) -> "LearnedCells":
        none = [np.zeros(0, dtype) for dtype in (np.int32, *CELL_TYPES.values())]
        return cls._make(map(np.concatenate, zip(none, *parts, strict=True)))

    def where(self, mask: Mask) -> "LearnedCells":
        return self.take(np.flatnonzero(mask))

    def take(self, at: Ids) -> "LearnedCells":
        return LearnedCells._make(field[at] for field in self)


class _Judged(NamedTuple):
    """In a file of changes: its photos, in order. Its parts but the table have a row for each."""

    photos: Ids


def array_name(kind: type[NamedTuple], field: str) -> str:
    return f"{kind.__name__}.{field}"


def arrays_of(parts: Iterable[NamedTuple]) -> Arrays:
    return {
        array_name(type(part), field): np.ascontiguousarray(array)
        for part in parts
        for field, array in part._asdict().items()
    }


_CELL_NAMES = [array_name(LearnedTable, field) for field in CELL_TYPES]


class LearnedFile(ArrayFile):
    """A `LearnedTable` and other named tuples of arrays."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path, self.basis = path, Basis(*json.loads(self.notes["basis"]))
        table = self.part(LearnedTable)
        self.term_ids, self._starts = table.term_ids.copy(), table.starts.astype(np.int64)

    def has(self, kind: type[NamedTuple]) -> bool:
        return array_name(kind, kind._fields[0]) in self.arrays

    def part(self, kind: type[Part]) -> Part:
        return kind._make(self.arrays[array_name(kind, name)] for name in kind._fields)

    def cells(self, column: int | None = None, among: Mask | None = None) -> Iterator[LearnedCells]:
        """`among` has an entry for each photo id. Its last holds for all higher ones."""
        first, end = self._starts[[0, -1] if column is None else [column, column + 1]].tolist()
        for start in range(first, end, PART_ITEMS):
            part = slice(start, min(start + PART_ITEMS, end))
            fields = [self.arrays[name][part] for name in _CELL_NAMES]
            bounds = self._starts.clip(part.start, part.stop) - start
            if among is not None:
                at = np.flatnonzero(among.take(fields[0], mode="clip"))
                fields, bounds = [field[at] for field in fields], at.searchsorted(bounds)
            columns = np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))
            yield LearnedCells(columns, *fields)
            for name in _CELL_NAMES:
                self.release(name, part)

    @cached_property
    def doubtful(self) -> LearnedCells:
        return LearnedCells.joined(
            cells.where(np.where(cells.typed, -cells.log_odds, cells.log_odds) >= _DOUBT_LOG_ODDS)
            for cells in self.cells()
        )

    def without(self, photo_ids: Ids, by_photo: Iterable[type[NamedTuple]]) -> Contents:
        """Its arrays, with no cell of these photos, and zeros for them in the parts `by_photo`."""
        is_gone, photos = mask_of(photo_ids, photo_ids.max() + 2), self.streamed(_CELL_NAMES[0])
        gone = [np.flatnonzero(is_gone.take(part, mode="clip")) for part in photos.parts]
        starts = self._starts - sum(
            some.searchsorted(self._starts - part * PART_ITEMS) for part, some in enumerate(gone)
        )
        contents: dict[str, NDArray[Any] | Streamed] = {n: self.streamed(n) for n in self.arrays}
        contents[array_name(LearnedTable, "starts")] = starts
        for name in _CELL_NAMES:
            dtype, _, parts = self.streamed(name)
            contents[name] = Streamed(dtype, (starts[-1],), map(np.delete, parts, gone))
        judged = self.part(_Judged).photos if self.has(_Judged) else None
        for name in (array_name(kind, field) for kind in by_photo for field in kind._fields):
            contents[name] = array = self.arrays[name].copy()
            ids = np.arange(len(array)) if judged is None else judged
            array[is_gone.take(ids, mode="clip")] = 0
        return contents


class Learned:
    """A file as its changes amend it."""

    def __init__(self, whole: LearnedFile, changes: LearnedFile | None = None) -> None:
        self._whole, self._changes = whole, changes
        self.files = [whole, changes] if changes else [whole]
        self.basis, self.term_ids = self.files[-1].basis, whole.term_ids
        self.columns = {term: column for column, term in enumerate(self.term_ids.tolist())}
        self._judged = changes.part(_Judged).photos if changes else np.zeros(0, np.int64)

    def has(self, kind: type[NamedTuple]) -> bool:
        return self._whole.has(kind)

    def part(self, kind: type[Part]) -> Part:
        return kind._make(self.field(kind, name) for name in kind._fields)

    def field(self, kind: type[NamedTuple], name: str) -> NDArray[Any]:
        """One array of a `part`, which spares copying the others."""
        array = self._whole.arrays[name := array_name(kind, name)]
        if not (self._changes and self._changes.has(kind)):
            return array
        missing = max(self._judged.max(initial=0) + 1 - len(array), 0)
        array = np.concatenate([array, np.zeros((missing, *array.shape[1:]), array.dtype)])
        array[self._judged] = self._changes.arrays[name]
        self._whole.release(name, slice(0, array.size))
        return array

    def rows(self, kind: type[Part], photo_ids: Ids) -> Part:
        """Of a part that has a row for each photo. Those of photos not yet judged are zero."""
        part = kind._make(each.take(photo_ids, 0, mode="clip") for each in self._whole.part(kind))
        for rows, whole in zip(part, self._whole.part(kind), strict=True):
            rows[photo_ids >= len(whole)] = 0
        if self._changes and len(at := np.flatnonzero(np.isin(photo_ids, self._judged))):
            for rows, changed in zip(part, self._changes.part(kind), strict=True):
                rows[at] = changed[self._judged.searchsorted(photo_ids[at])]
        return part

    def cells(self, column: int | None = None, among: Mask | None = None) -> Iterator[LearnedCells]:
        """Those of one keyword, or of all, in parts of bounded size. See `LearnedFile.cells`."""
        yield from _without(self._whole.cells(column, among), self._judged)
        yield from self._changes.cells(column, among) if self._changes else ()

    def doubtful(self) -> Iterator[LearnedCells]:
        """At least those of `DOUBT`. They are few, and are kept in memory."""
        yield from _without([self._whole.doubtful], self._judged)
        yield from [self._changes.doubtful] if self._changes else ()

    def changes_with(self, photo_ids: Ids, cells: LearnedCells, *parts: NamedTuple) -> Arrays:
        """The next file of changes. Each of `parts` has a row for each photo."""
        judged, changes = np.union1d(self._judged, photo_ids), self._changes
        earlier = _without(changes.cells(), photo_ids) if changes else ()
        cells = LearnedCells.joined([*earlier, cells])
        cells = cells.take(np.argsort(cells.columns, kind="stable"))
        starts = cells.columns.searchsorted(np.arange(len(self.term_ids) + 1))
        table = LearnedTable(self.term_ids, starts, *cells[1:])
        arrays = arrays_of(parts)
        former = arrays_of(changes.part(type(part)) for part in parts) if changes else {}
        for name, rows in arrays.items():
            arrays[name] = np.zeros((len(judged), *rows.shape[1:]), rows.dtype)
            if former:
                arrays[name][judged.searchsorted(self._judged)] = former[name]
            arrays[name][judged.searchsorted(photo_ids)] = rows
        return arrays | arrays_of([table, _Judged(judged)])


def _without(parts: Iterable[LearnedCells], photo_ids: Ids) -> Iterator[LearnedCells]:
    is_kept = ~mask_of(photo_ids, photo_ids.max(initial=0) + 2)
    for cells in parts:
        yield cells.where(is_kept.take(cells.photos, mode="clip")) if len(photo_ids) else cells
