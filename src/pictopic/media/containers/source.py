"""Bounded reading from a file that may be damaged."""

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, NamedTuple

MAX_BLOCK_BYTES = 64 << 20
MAX_PARTS = 500_000  # segments, chunks or boxes in one file
TRUNCATED = "the file is truncated"


class Unreadable(Exception):
    """The message says what is wrong with the file."""


@contextmanager
def skip_if_damaged() -> Iterator[None]:
    """Damage in an optional block costs that block, not the photo."""
    try:
        yield
    except (Unreadable, ValueError, struct.error):
        return


class Span(NamedTuple):
    start: int
    length: int


class Source:
    """Random access to a file, in which reading past the end is an error."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.size = file.seek(0, os.SEEK_END)

    def read(self, start: int, length: int) -> bytes:
        if start < 0 or length < 0 or start + length > self.size:
            raise Unreadable(TRUNCATED)
        if length > MAX_BLOCK_BYTES:
            raise Unreadable(f"it has a metadata block of over {MAX_BLOCK_BYTES >> 20} MB")
        return self.peek(start, length)

    def peek(self, start: int, length: int) -> bytes:
        """Up to `length` bytes."""
        self.file.seek(start)
        return self.file.read(length)

    def unpack(self, layout: str, start: int) -> tuple[Any, ...]:
        return struct.unpack(layout, self.read(start, struct.calcsize(layout)))


def parts() -> Iterator[int]:
    """Counts the parts of a file, so that no file keeps a parser busy for long."""
    yield from range(MAX_PARTS)
    raise Unreadable(f"it is made of more than {MAX_PARTS:,} parts")
