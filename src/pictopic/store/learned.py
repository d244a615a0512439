"""What was learned, one file a method. All of it can be derived again."""

import json
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from pictopic.arrays import Floats, Ids
from pictopic.files import as_file_error, replacing

_VERIFIED_BYTES = 4 << 20  # larger files would slow a search, and wait for `index` or `check`
_PART_CELLS = 1 << 20


class Basis(NamedTuple):
    """The state of the index that something was learned from."""

    revision: int
    decisions: str
    photos_changed: int
    """Since the last full learning."""


class LearnedCells(NamedTuple):
    columns: NDArray[np.int32]
    photos: NDArray[np.int32]
    log_odds: Floats
    typed: NDArray[np.bool_]
    """Whether the photo carried the keyword when it was judged."""


def _checksum(names: Iterable[str], array: Callable[[str], Any]) -> str:
    crc = 0
    for name in sorted(names):
        crc = zlib.crc32(array(name).ravel(), zlib.crc32(name.encode(), crc))
    return f"{crc:08x}"


class Learned:
    """A keyword is a column: `term_ids` names it, and `starts` bounds its cells."""

    def __init__(self, path: Path) -> None:
        self._file = cast(Any, safe_open(path, "np"))
        self.basis = Basis(*json.loads(self._file.metadata()["basis"]))
        self.term_ids: Ids = self["term_ids"]
        self._starts = self["starts"].astype(np.int64)
        self.columns = {term: column for column, term in enumerate(self.term_ids.tolist())}

    def __getitem__(self, name: str) -> Any:
        return self._file.get_tensor(name)

    @property
    def is_default(self) -> bool:
        """Whether it is the relevance model, which has more to it than the paper's methods."""
        return "weights" in self._file.keys()  # noqa: SIM118

    def arrays(self) -> dict[str, Any]:
        return {name: self[name] for name in self._file.keys()}  # noqa: SIM118

    def is_sound(self) -> bool:
        checksum = _checksum(self._file.keys(), self.__getitem__)
        return bool(self._file.metadata().get("checksum") == checksum)

    def cells(self, column: int | None = None) -> Iterator[LearnedCells]:
        """Those of one keyword, or of all, in parts of bounded size."""
        first, end = self._starts[[0, -1] if column is None else [column, column + 1]].tolist()
        for start in range(first, end, _PART_CELLS):
            part = slice(start, min(start + _PART_CELLS, end))
            counts = np.diff(self._starts.clip(part.start, part.stop))
            yield LearnedCells(
                np.repeat(np.arange(len(counts), dtype=np.int32), counts),
                *(self._file.get_slice(name)[part] for name in LearnedCells._fields[1:]),
            )


class LearnedFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _path(self, method: str) -> Path:
        return self._folder / f"{method}.safetensors"

    def stamp(self, method: str) -> tuple[int, int] | None:
        """Changes whenever the method is learned."""
        try:
            status = self._path(method).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def open(self, method: str) -> Learned | None:
        """None if it is absent or damaged: either way it has to be learned again."""
        try:
            learned = Learned(path := self._path(method))
            return learned if path.stat().st_size > _VERIFIED_BYTES or learned.is_sound() else None
        except (OSError, SafetensorError, ValueError, KeyError, TypeError):
            return None

    def save(self, method: str, basis: Basis, arrays: Mapping[str, Any]) -> None:
        tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        metadata = {"basis": json.dumps(basis), "checksum": _checksum(tensors, tensors.__getitem__)}
        with as_file_error(self._path(method)):
            self._folder.mkdir(0o700, exist_ok=True)
            with replacing(self._path(method)) as file:
                file.write(save(tensors, metadata))

    def drop_damaged(self) -> list[str]:
        """Delete what fails its checksum, and return the names of those methods."""
        methods = [path.stem for path in sorted(self._folder.glob("*.safetensors"))]
        damaged = [name for name in methods if not ((file := self.open(name)) and file.is_sound())]
        for method in damaged:
            self.delete(method)
        return damaged

    def delete(self, method: str) -> None:
        self._path(method).unlink(missing_ok=True)

    def delete_all(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
