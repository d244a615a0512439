"""A `LearnedTable` that comes in blocks of photos, and waits on disk to be stored by keyword."""

from collections.abc import Iterator
from itertools import pairwise
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from pictopic.arrays import Ids
from pictopic.store.array_files import PART_ITEMS, Contents, Streamed
from pictopic.store.learned import CELL_TYPES, LearnedTable, array_name


class SpooledTable:
    def __init__(self, file: IO[bytes], term_ids: Ids) -> None:
        self._file, self._term_ids = file, term_ids
        self._starts: list[Ids] = []
        self._offsets: dict[str, list[int]] = {field: [] for field in CELL_TYPES}

    def add(self, block: LearnedTable) -> None:
        self._starts.append(block.starts.astype(np.int64))
        for field, dtype in CELL_TYPES.items():
            self._offsets[field].append(self._file.tell())
            self._file.write(np.ascontiguousarray(getattr(block, field), dtype).data)

    def contents(self) -> Contents:
        starts = np.sum(self._starts, axis=0)
        fields: Contents = {
            field: Streamed(dtype, (starts[-1],), self._parts(field, starts))
            for field, dtype in CELL_TYPES.items()
        }
        fields = {**fields, "term_ids": self._term_ids, "starts": starts}
        return {array_name(LearnedTable, field): array for field, array in fields.items()}

    def _parts(self, field: str, starts: Ids) -> Iterator[NDArray[Any]]:
        """A few keywords at a time: their stretch of each block, interleaved."""
        dtype = CELL_TYPES[field]
        firsts = np.unique(starts[:-1] // PART_ITEMS, return_index=True)[1].tolist()
        for first, end in pairwise([*firsts, len(self._term_ids)]):
            by_block = []
            for offset, own in zip(self._offsets[field], self._starts, strict=True):
                self._file.seek(offset + own[first] * dtype.itemsize)
                data = self._file.read((own[end] - own[first]) * dtype.itemsize)
                cuts = own[first + 1 : end] - own[first]
                by_block.append(np.split(np.frombuffer(data, dtype), cuts))
            yield np.concatenate(
                [each for column in zip(*by_block, strict=True) for each in column]
            )
