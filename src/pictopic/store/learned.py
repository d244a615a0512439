"""What a method has learned: a large file, and over it a small one of the photos judged since."""

import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from pictopic.arrays import Floats, Ids, Mask, mask_of

UNSETTLED = ""
"""As the decisions of a `Basis`: something else than a decision calls for a full learning."""
_PART_CELLS = 1 << 20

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


class _Judged(NamedTuple):
    """In a file of changes: its photos, in order. Its parts but the table have a row for each."""

    photos: Ids


def _array_name(kind: type[NamedTuple], field: str) -> str:
    return f"{kind.__name__}.{field}"


def arrays_of(parts: Iterable[NamedTuple]) -> Arrays:
    return {
        _array_name(type(part), field): np.ascontiguousarray(array)
        for part in parts
        for field, array in part._asdict().items()
    }


def _checksum(arrays: Iterable[tuple[str, NDArray[Any]]]) -> str:
    crc = 0
    for name, array in arrays:
        crc = zlib.crc32(array.ravel().data, zlib.crc32(name.encode(), crc))
    return f"{crc:08x}"


def file_content(basis: Basis, arrays: Arrays) -> bytes:
    checksum = _checksum((name, arrays[name]) for name in sorted(arrays))
    return save(arrays, {"basis": json.dumps(basis), "checksum": checksum})


class LearnedFile:
    """A `LearnedTable` and other named tuples of arrays, each read when it is asked for."""

    def __init__(self, path: Path) -> None:
        self.path, self._file = path, cast(Any, safe_open(path, "np"))
        self.basis = Basis(*json.loads(self._file.metadata()["basis"]))
        self.term_ids: Ids = self._file.get_tensor(_array_name(LearnedTable, "term_ids"))
        self._starts = self._file.get_tensor(_array_name(LearnedTable, "starts")).astype(np.int64)

    def has(self, kind: type[NamedTuple]) -> bool:
        return _array_name(kind, kind._fields[0]) in self._file.keys()  # noqa: SIM118

    def part(self, kind: type[Part]) -> Part:
        return kind._make(self._file.get_tensor(_array_name(kind, name)) for name in kind._fields)

    def arrays(self) -> Iterator[tuple[str, NDArray[Any]]]:
        """Each through a mapping of its own, so that the whole file is never in memory."""
        for name in sorted(self._file.keys()):
            with cast(Any, safe_open(self.path, "np")) as file:
                array = file.get_tensor(name)
            yield name, array

    def is_sound(self) -> bool:
        try:
            return bool(self._file.metadata().get("checksum") == _checksum(self.arrays()))
        except FileNotFoundError:  # superseded just now
            return True

    def cells(self, column: int | None = None) -> Iterator[LearnedCells]:
        first, end = self._starts[[0, -1] if column is None else [column, column + 1]].tolist()
        names = [_array_name(LearnedTable, field) for field in LearnedCells._fields[1:]]
        for start in range(first, end, _PART_CELLS):
            part = slice(start, min(start + _PART_CELLS, end))
            counts = np.diff(self._starts.clip(part.start, part.stop))
            yield LearnedCells(
                np.repeat(np.arange(len(counts), dtype=np.int32), counts),
                *(self._file.get_slice(name)[part] for name in names),
            )

    def without(self, photo_ids: Ids, by_photo: Iterable[type[NamedTuple]]) -> Arrays:
        """Its arrays, with no cell of these photos, and zeros for them in the parts `by_photo`."""
        arrays = dict(self.arrays())
        names = [_array_name(LearnedTable, field) for field in LearnedCells._fields[1:]]
        kept = ~np.isin(arrays[names[0]], photo_ids, kind="table")
        dropped_before = np.flatnonzero(~kept).searchsorted(self._starts)
        arrays[_array_name(LearnedTable, "starts")] = self._starts - dropped_before
        for name in names:
            arrays[name] = arrays[name][kept]
        for name in (_array_name(kind, field) for kind in by_photo for field in kind._fields):
            ids = self.part(_Judged).photos if self.has(_Judged) else np.arange(len(arrays[name]))
            arrays[name][np.isin(ids, photo_ids)] = 0
        return arrays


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
        part = self._whole.part(kind)
        if not (self._changes and self._changes.has(kind)):
            return part
        both = zip(part, self._changes.part(kind), strict=True)
        return kind._make(_with_rows(array, self._judged, rows) for array, rows in both)

    def cells(self, column: int | None = None) -> Iterator[LearnedCells]:
        """Those of one keyword, or of all, in parts of bounded size."""
        yield from _without(self._whole.cells(column), self._judged)
        yield from self._changes.cells(column) if self._changes else ()

    def changes_with(self, photo_ids: Ids, cells: LearnedCells, *parts: NamedTuple) -> Arrays:
        """The next file of changes. Each of `parts` has a row for each photo."""
        judged, changes = np.union1d(self._judged, photo_ids), self._changes
        earlier = _without(changes.cells(), photo_ids) if changes else ()
        columns, *fields = map(np.concatenate, zip(*earlier, cells, strict=True))
        order = np.argsort(columns, kind="stable")
        starts = columns[order].searchsorted(np.arange(len(self.term_ids) + 1))
        table = LearnedTable(self.term_ids, starts, *(field[order] for field in fields))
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
        kept = is_kept.take(cells.photos, mode="clip") if len(photo_ids) else slice(None)
        yield LearnedCells._make(field[kept] for field in cells)


def _with_rows(array: NDArray[Any], ids: Ids, rows: NDArray[Any]) -> NDArray[Any]:
    if (missing := ids.max(initial=0) + 1 - len(array)) > 0:
        array = np.concatenate([array, np.zeros((missing, *array.shape[1:]), array.dtype)])
    array[ids] = rows
    return array
