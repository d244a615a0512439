"""Files of arrays in the safetensors format, written part by part and read in place.

The format's own library holds a whole file in memory to write it, and copies what it reads.
"""

import json
import math
import mmap
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

_TYPES = {"BOOL": "?", "I8": "i1", "I32": "<i4", "I64": "<i8"}
_TYPES |= {"F16": "<f2", "F32": "<f4", "F64": "<f8"}
_TYPE_NAMES = {np.dtype(code): name for name, code in _TYPES.items()}
PART_ITEMS = 1 << 20
_MAPPED_AT_ONCE = 2 << 20  # bytes that reading one of them may bring in


class Streamed(NamedTuple):
    """An array that is too large to hold. Its parts are read once."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    parts: Iterable[NDArray[Any]]


Contents = Mapping[str, NDArray[Any] | Streamed]


def write_arrays(file: BinaryIO, arrays: Contents, notes: dict[str, str]) -> None:
    """The notes gain a checksum."""
    entries: dict[str, Any] = {}
    end = crc = 0
    for name in sorted(arrays, key=lambda name: -arrays[name].dtype.itemsize):  # so all are aligned
        dtype, shape = arrays[name].dtype, list(map(int, arrays[name].shape))
        span = end, (end := end + dtype.itemsize * math.prod(shape))
        entries[name] = {"dtype": _TYPE_NAMES[dtype], "shape": shape, "data_offsets": span}

    def header() -> bytes:
        text = json.dumps({"__metadata__": notes | {"checksum": f"{crc:08x}"}} | entries)
        text += " " * (-len(text) % 8)
        return len(text).to_bytes(8, "little") + text.encode()

    start = len(header())
    for name, array in sorted(arrays.items()):
        file.seek(start + entries[name]["data_offsets"][0])
        crc = zlib.crc32(name.encode(), crc)
        for part in array.parts if isinstance(array, Streamed) else [array]:
            crc = zlib.crc32(data := part.ravel().data, crc)
            file.write(data)
    file.seek(0)
    file.write(header())


class ArrayFile:
    """Raises ValueError, TypeError or KeyError if its header is damaged, or it was cut short."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        start = 8 + int.from_bytes(self._mapping[:8], "little")
        entries = dict(json.loads(self._mapping[8 : min(start, _MAPPED_AT_ONCE)]))
        self.notes: dict[str, str] = dict(entries.pop("__metadata__"))
        self._offsets = {name: start + each["data_offsets"][0] for name, each in entries.items()}
        self.arrays: dict[str, NDArray[Any]] = {
            name: np.ndarray(
                each["shape"], _TYPES[each["dtype"]], self._mapping, self._offsets[name]
            )
            for name, each in entries.items()
        }
        """Read-only."""

    def release(self, name: str, items: slice) -> None:
        """Unmap the pages of a stretch that has been read, or in time they would all count."""
        size, offset = self.arrays[name].itemsize, self._offsets[name]
        start = (offset + items.start * size) // _MAPPED_AT_ONCE * _MAPPED_AT_ONCE
        length = offset + items.stop * size + _MAPPED_AT_ONCE - start
        if hasattr(mmap, "MADV_DONTNEED") and start < len(self._mapping):
            self._mapping.madvise(mmap.MADV_DONTNEED, start, length)

    def streamed(self, name: str) -> Streamed:
        array = self.arrays[name]

        def parts() -> Iterator[NDArray[Any]]:
            for start in range(0, array.size, PART_ITEMS):
                yield array.ravel()[items := slice(start, start + PART_ITEMS)]
                self.release(name, items)

        return Streamed(array.dtype, array.shape, parts())

    def is_sound(self) -> bool:
        crc = 0
        for name in sorted(self.arrays):
            crc = zlib.crc32(name.encode(), crc)
            for part in self.streamed(name).parts:
                crc = zlib.crc32(part.data, crc)
        return self.notes.get("checksum") == f"{crc:08x}"
