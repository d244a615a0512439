"""JPEG segments."""

import re
import struct

from pictopic.media.containers.base import Container, Picture
from pictopic.media.containers.directory import directory_in, exif_under
from pictopic.media.containers.source import Span, Unreadable, parts

_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_PROGRESSIVE_FRAMES = (0xC2, 0xC6, 0xCA, 0xCE)
_APP1, _APP2, _APP13, _COMMENT, _SCAN = 0xE1, 0xE2, 0xED, 0xFE, 0xDA
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]")
_END = b"\xff\xd9"
_NOT_SCAN_DATA = re.compile(rb"\xff[^\x00\xd0-\xd7\xc4\xda\xdd\xff]")
_XMP = b"http://ns.adobe.com/xap/1.0/\0"
_EXTENDED_XMP = b"http://ns.adobe.com/xmp/extension/\0"
_PHOTOSHOP = b"Photoshop 3.0\0"
_WINDOW = 1 << 16
_MAX_PREVIEW_BYTES = 8 << 20
_PREVIEW_KINDS = range(0x010001, 0x010006)  # "large thumbnails" in the Multi-Picture Format


class Jpeg(Container):
    format = "JPEG"

    def parse(self) -> None:
        self.coefficient_bytes = 0  # what a decoder must hold at full size, however it scales
        self._tables: list[tuple[int, Span]] = []
        self._second_image = self._preview_bytes = 0
        self._extended_xmp: list[bytes] = []
        self._resources = bytearray()
        position = 2
        for _ in parts():
            lead, marker, length = self.source.unpack(">BBH", position)
            if lead != 0xFF or marker < 0xC0 or marker == 0xFF or 0xD0 <= marker <= 0xD9:
                position = self._next_marker(position + 1)
            elif marker == _SCAN:
                break
            else:
                self._read_segment(marker, Span(position + 4, max(length - 2, 0)))
                position += 2 + length
        if not all(self.size):
            raise Unreadable("its JPEG header gives no size")
        self.scan_start = position
        self.read_resources(bytes(self._resources))
        if self._extended_xmp:
            # Each piece starts with an identifier, the full length and its offset: 40 bytes.
            self.xmp.append(b"".join(piece[40:] for piece in sorted(self._extended_xmp)))

    def _next_marker(self, position: int) -> int:
        """Step over padding or junk between segments, as decoders do."""
        match = _MARKER.search(self.source.peek(position, 512))
        return position + (match.start() if match else 511)

    def _read_segment(self, marker: int, span: Span) -> None:
        if marker < 0xE0:
            self._tables.append((marker, span))
        if marker in _FRAMES and span.length >= 5:
            self._read_frame(marker, self.source.read(*span))
        elif marker == _APP1:
            body = self.source.read(*span)
            if body.startswith(b"Exif\0") and not self.exif.image:
                self.exif = exif_under(directory_in(body[6:]))
            elif body.startswith(_XMP):
                self.xmp.append(body[len(_XMP) :])
            elif body.startswith(_EXTENDED_XMP):
                self._extended_xmp.append(body[len(_EXTENDED_XMP) :])
        elif marker == _COMMENT:
            self.comments.append(self.source.read(*span))
        elif marker == _APP13:
            self._resources += self.source.read(*span).removeprefix(_PHOTOSHOP)
        elif marker == _APP2 and self.source.peek(span.start, 4) == b"MPF\0":
            index = directory_in(self.source.read(*span)[4:])
            if index and len(images := index.data(0xB002)) >= 32:
                kind, length, offset = struct.unpack_from(index.order + "III", images, 16)
                self._second_image = span.start + 4 + offset
                self._preview_bytes = length if kind & 0xFFFFFF in _PREVIEW_KINDS else 0

    def _read_frame(self, marker: int, frame: bytes) -> None:
        height, width = struct.unpack_from(">HH", frame, 1)
        self.size = (width, height)
        if marker in _PROGRESSIVE_FRAMES:
            samples = [(factors >> 4) * (factors & 15) for factors in frame[7::3]]
            self.coefficient_bytes = 2 * width * height * sum(samples) // max(1, *samples)

    def picture(self) -> Picture:
        tables = b"".join(self.source.read(*span) for _, span in self._tables)
        return Picture([Span(self.scan_start, self._scan_end() - self.scan_start)], tables)

    def camera_preview(self) -> bytes | None:
        """The smaller JPEG that a camera appends, if it is still where the header says.

        A program that writes new picture data drops it, or leaves the header pointing elsewhere.
        """
        if not self._preview_bytes:
            return None
        preview = self.source.peek(self._second_image, min(self._preview_bytes, _MAX_PREVIEW_BYTES))
        return preview if preview.startswith(b"\xff\xd8") and _END in preview[-_WINDOW:] else None

    def _scan_end(self) -> int:
        """Where the picture ends. Previews, videos or metadata may follow, and come and go."""
        limit = self.source.size
        if self.scan_start < self._second_image < limit:
            limit = self._second_image
        start = max(self.scan_start, limit - _WINDOW)
        tail = self.source.read(start, limit - start)
        end = tail.find(_END)
        if end > 0 and not _NOT_SCAN_DATA.search(tail, 0, end):
            return start + end
        for start in range(self.scan_start, self.source.size, _WINDOW):
            if (end := self.source.peek(start, _WINDOW + 1).find(_END)) >= 0:
                return start + end
        return self.source.size
