"""TIFF directories, which also hold the EXIF data of every other format."""

import io
import struct
from dataclasses import dataclass
from typing import Any

from pictopic.media.containers.source import Source, Unreadable, skip_if_damaged

_TYPE_CODES = dict(enumerate("BBHIIbBhiifdI", start=1)) | {16: "Q", 17: "q", 18: "Q"}
_FRACTION_TYPES = (5, 10)


class Directory:
    """One TIFF or EXIF directory. Values are read on request, and damaged ones count as absent."""

    def __init__(self, source: Source, order: str, start: int, big: bool = False) -> None:
        self.source, self.order, self.big = source, order, big
        self._pointer = order + ("Q" if big else "I")
        counter, entry = (order + "Q", order + "HHQ8s") if big else (order + "H", order + "HHI4s")
        (count,) = source.unpack(counter, start)
        start += struct.calcsize(counter)
        table = source.read(start, min(count, 0xFFFF) * struct.calcsize(entry))
        self._entries = {fields[0]: fields for fields in struct.iter_unpack(entry, table)}
        self._end = start + len(table)

    def __contains__(self, tag: int) -> bool:
        return tag in self._entries

    def data(self, tag: int) -> bytes:
        if tag not in self._entries:
            return b""
        _, kind, count, inline = self._entries[tag]
        length = count * struct.calcsize("=" + _TYPE_CODES.get(kind, "B"))
        length *= 2 if kind in _FRACTION_TYPES else 1
        if length <= len(inline):
            return bytes(inline[:length])
        with skip_if_damaged():
            return self.source.read(struct.unpack(self._pointer, inline)[0], length)
        return b""

    def numbers(self, tag: int) -> tuple[Any, ...]:
        if not (data := self.data(tag)):
            return ()
        kind = self._entries[tag][1]
        code = _TYPE_CODES.get(kind, "B")
        values = struct.unpack(f"{self.order}{len(data) // struct.calcsize(code)}{code}", data)
        if kind in _FRACTION_TYPES:
            return tuple(
                a / b if b else 0.0 for a, b in zip(values[::2], values[1::2], strict=True)
            )
        return values

    def integer(self, tag: int) -> int | None:
        values = self.numbers(tag)
        return values[0] if values and isinstance(values[0], int) else None

    def children(self, tag: int) -> list["Directory"]:
        """The directories that a tag points to."""
        return [child for start in self.numbers(tag)[:16] if (child := self._at(start))]

    def following(self) -> "Directory | None":
        with skip_if_damaged():
            return self._at(self.source.unpack(self._pointer, self._end)[0])
        return None

    def _at(self, start: float) -> "Directory | None":
        with skip_if_damaged():
            return Directory(self.source, self.order, int(start), self.big) if start else None
        return None


@dataclass
class Exif:
    """The directories about the image, the exposure and the position."""

    image: Directory | None = None
    photo: Directory | None = None
    gps: Directory | None = None


def first_directory(source: Source) -> Directory:
    order = {b"II": "<", b"MM": ">"}.get(source.read(0, 2))
    if order is None:
        raise Unreadable("its TIFF header is damaged")
    version, start = source.unpack(order + "HI", 2)
    if version == 43:
        return Directory(source, order, source.unpack(order + "Q", 8)[0], big=True)
    return Directory(source, order, start)


def directory_in(block: bytes) -> Directory | None:
    with skip_if_damaged():
        return first_directory(Source(io.BytesIO(block.removeprefix(b"Exif\0\0"))))
    return None


def exif_under(image: Directory | None) -> Exif:
    if image is None:
        return Exif()
    photo, gps = (next(iter(image.children(tag)), None) for tag in (0x8769, 0x8825))
    return Exif(image, photo, gps)
