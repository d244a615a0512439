"""The vector file: one fixed-size record a photo, a byte a dimension, memory-mapped."""

import mmap
import threading
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Floats, Ids, quantise, quantised_dot
from pictopic.files import as_file_error, flush_to_disk
from pictopic.parallel import on_all_cores

_BLOCK_ROWS = 4096
_SCAN_ROWS = 50_000
_ROUNDING = 0.01  # of a vector's length

_opened: dict[Path, WeakValueDictionary[int, "Vectors"]] = {}
_opening = threading.Lock()


def _hartley_transform(vectors: Floats) -> Floats:
    """The Hartley transform, a rotation that is its own inverse.

    A few dimensions of an image-text model are far larger than the rest. Spread over all of them,
    they no longer set the rounding step, and no statistics of the collection are needed.
    """
    half = np.fft.rfft(vectors, norm="ortho")
    mirrored = half[:, (vectors.shape[1] - 1) // 2 : 0 : -1]
    return np.hstack([half.real - half.imag, mirrored.real + mirrored.imag], dtype=np.float32)


def _checksums(records: NDArray[Any]) -> NDArray[np.uint32]:
    contents = records.view(np.uint8).reshape(-1, records.itemsize)[:, :-4]
    return np.fromiter(map(zlib.crc32, contents), np.uint32, len(records))


class VectorFile:
    """Row `n` belongs to the photo with id `n`.

    A row's numbers are its scale, which is zero if it is empty, and its two baseline_similarities.
    """

    def __init__(self, path: Path, dimension: int) -> None:
        self.path = path
        self._record = np.dtype(
            [("code", "i1", dimension), ("numbers", "<f4", 3), ("checksum", "<u4")]
        )

    def write(self, ids: Ids, vectors: Floats, baseline_similarities: Floats) -> None:
        """Store unit vectors, each with the two similarities that texts are judged against."""
        records = np.empty(len(ids), self._record)
        for start in range(0, len(ids), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            records["code"][block], records["numbers"][block, 0] = quantise(
                _hartley_transform(vectors[block])
            )
        records["numbers"][:, 1:] = baseline_similarities
        records["checksum"] = _checksums(records)
        self._write_records(ids, records)

    def renew_baselines(self, compute: Callable[[Floats], Floats]) -> None:
        """Damaged rows are left as they are, to be found by their checksums."""
        stored, rows = self._map(), self.sound_rows()
        for ids in np.split(rows, range(_SCAN_ROWS, len(rows), _SCAN_ROWS)):
            records = stored[ids]
            records["numbers"][:, 1:] = compute(Vectors(records).read(np.arange(len(ids))))
            records["checksum"] = _checksums(records)
            self._write_records(ids, records)

    def copy(self, sources: Ids, targets: Ids) -> None:
        self._write_records(targets, self._map()[sources])

    def erase(self, ids: Ids) -> None:
        self._write_records(ids, np.zeros(len(ids), self._record))

    def open(self) -> "Vectors":
        """Earlier ones move to the new mapping, or the file's pages would count twice."""
        with _opening:
            earlier, records = _opened.setdefault(self.path, WeakValueDictionary()), self._map()
            for older in earlier.values():
                older.move_to(records)
            vectors = Vectors(records)
            earlier[id(vectors)] = vectors
        return vectors

    def sound_rows(self, start: int = 0, end: int | None = None) -> Ids:
        """Those of a range that are filled, and as they were written."""
        records = self._map()[start:end]
        sound = Vectors(records).filled & (records["checksum"] == _checksums(records))
        return start + np.flatnonzero(sound)

    def _map(self) -> NDArray[Any]:
        rows = self.path.stat().st_size // self._record.itemsize if self.path.exists() else 0
        if not rows:
            return np.zeros(0, self._record)
        with self.path.open("rb") as file:
            mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return np.ndarray(rows, self._record, mapping)

    def _write_records(self, ids: Ids, records: NDArray[Any]) -> None:
        if not len(ids):
            return
        run_starts = np.flatnonzero(np.diff(ids) != 1) + 1
        with as_file_error(self.path):
            self.path.touch(0o600)
            with self.path.open("r+b") as file:
                for first, run in zip(
                    ids[np.r_[0, run_starts]], np.split(records, run_starts), strict=True
                ):
                    file.seek(int(first) * self._record.itemsize)
                    file.write(run.tobytes())
                flush_to_disk(file)


class Vectors:
    """The rows that the file held when it was opened."""

    def __init__(self, records: NDArray[Any]) -> None:
        self._codes, self._mapping = records["code"], records.base
        numbers: Floats = records["numbers"].copy().T.copy()  # one pass over the file
        self._scales, self.baseline_similarities = numbers[0], numbers[1:]
        self.filled = (self._scales > 0) & (np.abs(numbers) < 1 + _ROUNDING).all(axis=0)

    def __len__(self) -> int:
        return len(self._codes)

    def move_to(self, records: NDArray[Any]) -> None:
        """The former mapping gives up its pages at once, though a scan may still hold it."""
        former = self._mapping
        if (codes := records["code"][: len(self)]).shape == self._codes.shape:
            self._codes, self._mapping = codes, records.base
        if isinstance(former, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            former.madvise(mmap.MADV_DONTNEED)

    def read(self, ids: Ids) -> Floats:
        vectors = np.empty((len(ids), self._codes.shape[1]), np.float32)
        for start in range(0, len(ids), _BLOCK_ROWS):
            block = ids[start : start + _BLOCK_ROWS]
            spread = self._codes[block] * self._scales[block, None]
            vectors[start : start + _BLOCK_ROWS] = _hartley_transform(spread)
        return vectors

    def dot(self, queries: Floats, ids: Ids | None = None) -> Floats:
        """The product of each query with these rows or with all, as queries x rows, in one pass."""
        quantised = quantise(_hartley_transform(queries))
        products = np.empty((len(queries), len(self if ids is None else ids)), np.float32)

        # Rows that are picked out are copied first, and a small copy stays in the cache.
        step = _SCAN_ROWS if ids is None else _BLOCK_ROWS

        def scan(start: int) -> None:
            part = slice(start, start + step)
            rows = part if ids is None else ids[part]
            quantised_dot(self._codes[rows], self._scales[rows], *quantised, out=products[:, part])

        on_all_cores(scan, range(0, products.shape[1], step))
        return products
