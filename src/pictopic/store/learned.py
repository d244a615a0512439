"""What was learned, one file a method. All of it can be derived again.

Readers keep a file mapped, and Windows neither replaces nor deletes such a file. So each learning
gets a new name, the catalogue says which counts, and the others go when they can.
"""

import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from pictopic.arrays import Floats, Ids, Mask
from pictopic.files import as_file_error, replacing
from pictopic.store.database import Database

_VERIFIED_BYTES = 4 << 20  # larger files would slow a search, and wait for `index` or `check`
_PART_CELLS = 1 << 20
_OWN_NAME = re.compile(r"(default|lsi|lowrank|r?c2mr)(\+svm)?(-[0-9a-f]{16})?\.safetensors")

Part = TypeVar("Part", bound=NamedTuple)


class Basis(NamedTuple):
    """The state of the index that something was learned from."""

    revision: int
    decisions: str
    photos_changed: int
    """Since the last full learning."""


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


def _array_name(kind: type[NamedTuple], field: str) -> str:
    return f"{kind.__name__}.{field}"


def _checksum(names: Iterable[str], array: Callable[[str], Any]) -> str:
    crc = 0
    for name in sorted(names):
        crc = zlib.crc32(array(name).ravel(), zlib.crc32(name.encode(), crc))
    return f"{crc:08x}"


class Learned:
    """A `LearnedTable` and other named tuples of arrays, each read when it is asked for."""

    def __init__(self, path: Path) -> None:
        self._file = cast(Any, safe_open(path, "np"))
        self.basis = Basis(*json.loads(self._file.metadata()["basis"]))
        self.term_ids: Ids = self._file.get_tensor(_array_name(LearnedTable, "term_ids"))
        self._starts = self._file.get_tensor(_array_name(LearnedTable, "starts")).astype(np.int64)
        self.columns = {term: column for column, term in enumerate(self.term_ids.tolist())}

    def has(self, kind: type[NamedTuple]) -> bool:
        return _array_name(kind, kind._fields[0]) in self._file.keys()  # noqa: SIM118

    def part(self, kind: type[Part]) -> Part:
        return kind._make(self._file.get_tensor(_array_name(kind, name)) for name in kind._fields)

    def is_sound(self) -> bool:
        checksum = _checksum(self._file.keys(), self._file.get_tensor)
        return bool(self._file.metadata().get("checksum") == checksum)

    def cells(self, column: int | None = None) -> Iterator[LearnedCells]:
        """Those of one keyword, or of all, in parts of bounded size."""
        first, end = self._starts[[0, -1] if column is None else [column, column + 1]].tolist()
        names = [_array_name(LearnedTable, field) for field in LearnedCells._fields[1:]]
        for start in range(first, end, _PART_CELLS):
            part = slice(start, min(start + _PART_CELLS, end))
            counts = np.diff(self._starts.clip(part.start, part.stop))
            yield LearnedCells(
                np.repeat(np.arange(len(counts), dtype=np.int32), counts),
                *(self._file.get_slice(name)[part] for name in names),
            )


class LearnedFiles:
    def __init__(self, database: Database, folder: Path) -> None:
        self._db, self._folder = database, folder

    def stamp(self, method: str) -> str | None:
        """Changes whenever the method is learned."""
        name: str | None = self._db.value("SELECT file FROM learned WHERE method = ?", method)
        return name

    def is_outdated(self, method: str, source: str) -> bool:
        """Whether it was learned, but by another recipe than `source`."""
        sql = "SELECT source != ? FROM learned WHERE method = ?"
        return bool(self._db.value(sql, source, method))

    def open(self, method: str) -> Learned | None:
        """None if it is absent or damaged: either way it has to be learned again."""
        if not (name := self.stamp(method)):
            return None
        try:
            learned = Learned(path := self._folder / name)
            return learned if path.stat().st_size > _VERIFIED_BYTES or learned.is_sound() else None
        except (OSError, SafetensorError, ValueError, KeyError, TypeError):
            return None if name == self.stamp(method) else self.open(method)

    def save(self, method: str, source: str, basis: Basis, parts: Iterable[NamedTuple]) -> None:
        tensors = {
            _array_name(type(part), field): np.ascontiguousarray(array)
            for part in parts
            for field, array in part._asdict().items()
        }
        metadata = {"basis": json.dumps(basis), "checksum": _checksum(tensors, tensors.__getitem__)}
        path, content = (
            self._folder / f"{method}-{os.urandom(8).hex()}.safetensors",
            save(tensors, metadata),
        )
        with self._db.transaction(), as_file_error(path):  # or another process might sweep it away
            self._folder.mkdir(0o700, exist_ok=True)
            with replacing(path, 0o600) as file:
                file.write(content)
            self._db.run(
                "INSERT OR REPLACE INTO learned VALUES (?, ?, ?)", method, path.name, source
            )
        self._sweep()

    def drop_damaged(self) -> list[str]:
        """Delete what fails its checksum, and return the names of those methods."""
        methods = [name for (name,) in self._db.run("SELECT method FROM learned WHERE file != ''")]
        damaged = [name for name in methods if not ((file := self.open(name)) and file.is_sound())]
        for method in damaged:
            self.delete(method)
        self._sweep()
        return damaged

    def delete(self, method: str) -> None:
        if self.stamp(method) is not None:
            self._db.run("DELETE FROM learned WHERE method = ?", method)
            self._sweep()

    def delete_all(self) -> None:
        self._db.run("DELETE FROM learned")
        self._sweep()

    def _sweep(self) -> None:
        if self._superseded():
            with self._db.transaction():
                for path in self._superseded():
                    with suppress(OSError):
                        path.unlink()

    def _superseded(self) -> list[Path]:
        current = {name for (name,) in self._db.run("SELECT file FROM learned")}
        paths = self._folder.glob("*.safetensors")
        return [
            path for path in paths if _OWN_NAME.fullmatch(path.name) and path.name not in current
        ]
