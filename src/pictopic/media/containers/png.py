"""PNG chunks."""

import zlib

from pictopic.media.containers.base import Container, Picture
from pictopic.media.containers.directory import directory_in, exif_under
from pictopic.media.containers.source import (
    TRUNCATED,
    Span,
    Unreadable,
    parts,
    skip_if_damaged,
)

_FRAMING = 12  # length, type and checksum
_CHANNELS = {0: 1, 2: 3, 3: 4, 4: 2, 6: 4}
_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_TEXT_KEYS = (
    b"xml:com.adobe.xmp", b"raw profile type ", b"title\0", b"description\0", b"comment\0",
    b"author\0", b"copyright\0", b"creation time\0",
)  # fmt: skip


class Png(Container):
    format = "PNG"

    def parse(self) -> None:
        width, height, depth, colour, _, _, interlaced = self.source.unpack(">IIBBBBB", 16)
        self.size = (width, height)
        self.interlaced = bool(interlaced)
        self.bit_depth = depth
        self.pixel_bytes = _CHANNELS.get(colour, 4) * (2 if depth == 16 else 1)
        self._parameters = bytearray()
        self._start = self._end = 0
        position = 8
        for _ in parts():
            if position + _FRAMING > self.source.size:
                break
            length, kind = self.source.unpack(">I4s", position)
            if kind == b"IEND":
                break
            if kind == b"IDAT":
                self._start = self._start or position
                position = self._end = self._skip_alike(position, length + _FRAMING)
            else:
                with skip_if_damaged():
                    self._read_chunk(kind, Span(position + 8, length))
                position += length + _FRAMING
        if not self._start:
            raise Unreadable(TRUNCATED)

    def _skip_alike(self, position: int, stride: int) -> int:
        """Pass a run of equally long data chunks in growing leaps; there may be thousands."""
        header = self.source.read(position, 8)
        leap = stride
        while self.source.peek(position + leap, 8) == header:
            position += leap
            leap *= 2
        return position + stride

    def _read_chunk(self, kind: bytes, span: Span) -> None:
        if kind in (b"IHDR", b"PLTE", b"tRNS"):
            self._parameters += self.source.read(*span)
        elif kind == b"eXIf":
            self.exif = exif_under(directory_in(self.source.read(*span)))
        elif kind in _TEXT_CHUNKS and self.source.peek(span.start, 20).lower().startswith(
            _TEXT_KEYS
        ):
            self.spend(span.length)
            self._read_text(kind, *self.source.read(*span).split(b"\0", 1))

    def _read_text(self, kind: bytes, key: bytes, text: bytes) -> None:
        if kind == b"zTXt":
            text = self._inflate(text[1:])
        elif kind == b"iTXt":
            _language, _translated_key, body = text[2:].split(b"\0", 2)
            text = self._inflate(body) if text[0] else body
        key = key.lower()
        if key.startswith(b"xml:"):
            self.xmp.append(text)
        elif key.startswith(b"raw profile"):
            # ImageMagick's convention: a name, a length, then hexadecimal digits.
            _name, _length, digits = text.split(None, 2)
            self._read_profile(key.split()[-1], bytes.fromhex(digits.decode()))
        else:
            self.texts[key.decode()] = text

    def _inflate(self, data: bytes) -> bytes:
        try:
            text = zlib.decompressobj().decompress(data, self.allowance)
        except zlib.error as error:
            raise Unreadable("a text chunk is damaged") from error
        self.spend(len(text))
        return text

    def _read_profile(self, name: bytes, block: bytes) -> None:
        if name == b"xmp":
            self.xmp.append(block)
        elif name in (b"iptc", b"8bim") and block.startswith(b"\x1c"):
            self.iptc.append(block)
        elif name in (b"iptc", b"8bim"):
            self.read_resources(block)
        elif name in (b"exif", b"app1") and not self.exif.image:
            self.exif = exif_under(directory_in(block))

    def picture(self) -> Picture:
        # The data ends in a checksum of all the pixels, so even a sample of it shows any edit.
        return Picture([Span(self._start, self._end - self._start)], bytes(self._parameters))
