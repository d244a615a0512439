"""The vector file: one fixed-size record a photo, a byte a dimension, memory-mapped."""

from pathlib import Path
from typing import Any

import numkong
import numpy as np
from numpy.typing import NDArray

from pictopic.files import flush_to_disk, reporting
from pictopic.store.database import Ids

Floats = NDArray[np.float32]

_BLOCK_ROWS = 4096
_ROUNDING = 0.01  # of a vector's length


def _spread(vectors: Floats) -> Floats:
    """The Hartley transform, a rotation that is its own inverse.

    A few dimensions of an image-text model are far larger than the rest. Spread over all of them,
    they no longer set the rounding step, and no statistics of the collection are needed.
    """
    spectrum = np.fft.fft(vectors, norm="ortho")
    return (spectrum.real - spectrum.imag).astype(np.float32)


def _quantise(vectors: Floats) -> tuple[NDArray[np.int8], Floats]:
    spread = _spread(vectors)
    scales = np.maximum(np.abs(spread).max(axis=1), 1e-12) / 127
    return np.rint(spread / scales[:, None]).astype(np.int8), scales


class VectorFile:
    """Row `n` belongs to the photo with id `n`. A scale of zero marks an empty row."""

    def __init__(self, path: Path, dimension: int) -> None:
        self.path = path
        self._record = np.dtype([("code", "i1", dimension), ("scale", "<f4"), ("bar", "<f4")])

    def write(self, ids: Ids, vectors: Floats, bars: Floats) -> None:
        """Store unit vectors, each with the similarity at which a text starts to describe it."""
        records = np.empty(len(ids), self._record)
        for start in range(0, len(ids), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            records["code"][block], records["scale"][block] = _quantise(vectors[block])
        records["bar"] = bars
        self._write_records(ids, records)

    def copy(self, sources: Ids, targets: Ids) -> None:
        self._write_records(targets, self._map()[sources])

    def erase(self, ids: Ids) -> None:
        self._write_records(ids, np.zeros(len(ids), self._record))

    def open(self) -> "Vectors":
        return Vectors(self._map())

    def sound_rows(self) -> Ids:
        """Those that hold a unit vector, which hardly any damage leaves them."""
        records = self._map()
        sound = np.flatnonzero(Vectors(records).filled)
        errors = [
            np.linalg.norm(records["code"][rows] * records["scale"][rows, None], axis=1) - 1
            for rows in np.split(sound, range(_BLOCK_ROWS, len(sound), _BLOCK_ROWS))
        ]
        return sound[np.abs(np.concatenate(errors)) < _ROUNDING]

    def _map(self) -> NDArray[Any]:
        rows = self.path.stat().st_size // self._record.itemsize if self.path.exists() else 0
        if not rows:
            return np.zeros(0, self._record)
        return np.asarray(np.memmap(self.path, self._record, "r", shape=rows))

    def _write_records(self, ids: Ids, records: NDArray[Any]) -> None:
        if not len(ids):
            return
        run_starts = np.flatnonzero(np.diff(ids) != 1) + 1
        with reporting(self.path):
            self.path.touch()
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
        self._codes = records["code"]
        self._scales: Floats = records["scale"].copy()
        self.bars: Floats = records["bar"].copy()
        self.filled: NDArray[np.bool_] = (
            (self._scales > 0) & (self._scales < 1) & (np.abs(self.bars) < 1 + _ROUNDING)
        )

    def __len__(self) -> int:
        return len(self._codes)

    def read(self, ids: Ids) -> Floats:
        vectors = np.empty((len(ids), self._codes.shape[1]), np.float32)
        for start in range(0, len(ids), _BLOCK_ROWS):
            block = ids[start : start + _BLOCK_ROWS]
            spread = self._codes[block] * self._scales[block, None]
            vectors[start : start + _BLOCK_ROWS] = _spread(spread)
        return vectors

    def dot(self, queries: Floats) -> Floats:
        """The product of each query with every row, as queries x rows, in one pass."""
        codes, scales = _quantise(queries)
        products = np.asarray(numkong.cdist(self._codes, codes, metric="dot", out_dtype="float32"))
        result: Floats = np.multiply(products.T, self._scales, order="C")
        result *= scales[:, None]
        return result
