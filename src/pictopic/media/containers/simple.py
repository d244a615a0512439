"""WebP, GIF and BMP."""

from pictopic.media.containers.base import Container, Picture
from pictopic.media.containers.directory import directory_in, exif_under
from pictopic.media.containers.source import Span, Unreadable, parts, skip_if_damaged


class WebP(Container):
    format = "WEBP"

    def parse(self) -> None:
        self._spans: list[Span] = []
        end = min(self.source.unpack("<I", 4)[0] + 8, self.source.size)
        position = 12
        for _ in parts():
            if position + 8 > end:
                break
            kind, length = self.source.unpack("<4sI", position)
            span = Span(position + 8, length)
            if kind in (b"VP8 ", b"VP8L", b"ALPH", b"ANMF"):
                self._spans.append(span)
            with skip_if_damaged():
                if kind.startswith(b"VP8") and not all(self.size):
                    self.size = _webp_size(kind, self.source.peek(span.start, 10))
                elif kind == b"EXIF":
                    self.exif = exif_under(directory_in(self.source.read(*span)))
                elif kind == b"XMP ":
                    self.xmp.append(self.source.read(*span))
            position += 8 + length + length % 2
        if not self._spans:
            raise Unreadable("the file is truncated or holds no picture")

    def picture(self) -> Picture:
        return Picture(self._spans)


def _webp_size(kind: bytes, header: bytes) -> tuple[int, int]:
    bits = int.from_bytes(header, "little")
    if kind == b"VP8X":
        return (bits >> 32 & 0xFFFFFF) + 1, (bits >> 56 & 0xFFFFFF) + 1
    if kind == b"VP8L":
        return (bits >> 8 & 0x3FFF) + 1, (bits >> 22 & 0x3FFF) + 1
    return bits >> 48 & 0x3FFF, bits >> 64 & 0x3FFF


class Gif(Container):
    """Read as far as the first frame, which is where editors put XMP."""

    format = "GIF"

    def parse(self) -> None:
        width, height, flags = self.source.unpack("<HHB", 6)
        self.size = (width, height)
        palette_bytes = 6 << (flags & 7) if flags & 0x80 else 0
        self._parameters = bytearray(self.source.read(13, palette_bytes))
        position = 13 + palette_bytes
        budget = parts()
        while self.source.read(position, 1) == b"!":
            start = position
            position += 2
            for _ in budget:
                length = self.source.read(position, 1)[0]
                position += 1 + length
                if not length:
                    break
            extension = self.source.read(start, position - start)
            if extension.startswith(b"!\xff\x0bXMP DataXMP"):
                self.xmp.append(extension[14:-258])
            elif extension.startswith(b"!\xfe"):
                pieces = range(3, len(extension), 256)  # each follows its length
                self.comments.append(b"".join(extension[at : at + 255] for at in pieces))
            elif extension.startswith(b"!\xf9"):  # names the transparent colour
                self._parameters += extension
        self._start = position

    def picture(self) -> Picture:
        return Picture([Span(self._start, self.source.size - self._start)], bytes(self._parameters))


class Bmp(Container):
    format = "BMP"

    def parse(self) -> None:
        (header_bytes,) = self.source.unpack("<I", 14)
        if header_bytes not in (12, 40, 52, 56, 64, 108, 124):
            raise Unreadable("its BMP header is damaged")
        width, height = self.source.unpack("<HH" if header_bytes == 12 else "<Ii", 18)
        self.size = (width, abs(height))

    def picture(self) -> Picture:
        return Picture([Span(0, self.source.size)], row_bytes=4 * self.size[0])
