"""The nested boxes of HEIF, AVIF and CR3 files."""

from collections.abc import Iterator

from pictopic.media.containers.source import Source, Span, Unreadable, parts


def boxes(source: Source, within: Span, skip: int = 0) -> Iterator[tuple[bytes, Span]]:
    """The type and content of each box in a span, from `skip` bytes in."""
    position, end = within.start + skip, min(within.start + within.length, source.size)
    for _ in parts():
        if position + 8 > end:
            return
        length, kind = source.unpack(">I4s", position)
        header = 8
        if length == 1:
            (length,), header = source.unpack(">Q", position + 8), 16
        length = length or end - position
        if length < header:
            return
        yield kind, Span(position + header, length - header)
        position += length


class Fields:
    """The big-endian integers of a box that starts with a version and flags, taken in turn."""

    def __init__(self, source: Source, span: Span) -> None:
        self._data = source.read(*span)
        self._position = 0
        self.version = self.take(1)
        self.flags = self.take(3)

    def take(self, length: int) -> int:
        start, self._position = self._position, self._position + length
        if self._position > len(self._data):
            raise Unreadable("its header is damaged")
        return int.from_bytes(self._data[start : self._position])

    def rest(self) -> bytes:
        return self._data[self._position :]
