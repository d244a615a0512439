"""JPEG XL and JPEG 2000: a bare codestream, or one in boxes beside its metadata."""

from pictopic.media.containers.base import Container, Picture
from pictopic.media.containers.boxes import boxes
from pictopic.media.containers.directory import directory_in, exif_under
from pictopic.media.containers.source import TRUNCATED, Span, Unreadable, parts, skip_if_damaged

_XMP = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_IPTC = bytes.fromhex("33c7a4d2b81d4723a0baf1a3e097ad38")
_EXIF = (b"JpgTiffExif->JP2", bytes.fromhex("0537cdab9d0c4431a72afa561f2a113e"))
_CODING_STYLE, _FIRST_TILE = 0xFF52, 0xFF90
_HEADER_BYTES = 1 << 20  # room for a colour profile


class JpegXl(Container):
    format = "JXL"

    def parse(self) -> None:
        import pylibjxl

        whole = Span(0, self.source.size)
        is_bare = self.source.peek(0, 1) == b"\xff"
        self._spans = [whole] if is_bare else []
        for kind, span in () if is_bare else boxes(self.source, whole):
            if kind == b"jxlc":
                self._spans.append(span)
            elif kind == b"jxlp":  # a part, after its number
                self._spans.append(Span(span.start + 4, span.length - 4))
            elif kind in (b"Exif", b"xml ", b"brob"):
                with skip_if_damaged():
                    self._read_block(kind, self.source.read(*span))
        if not self._spans:
            raise Unreadable(TRUNCATED)
        heads = (self.source.peek(at, min(length, _HEADER_BYTES)) for at, length in self._spans[:4])
        header = pylibjxl.probe(b"".join(heads))
        self.size = (header["width"], header["height"])

    def _read_block(self, kind: bytes, block: bytes) -> None:
        if kind == b"brob":
            kind, block = block[:4], self._unpack(block[4:])
        self.spend(len(block))
        if kind == b"Exif":
            self.exif = exif_under(directory_in(block[4 + int.from_bytes(block[:4]) :]))
        elif kind == b"xml ":
            self.xmp.append(block)

    def _unpack(self, data: bytes) -> bytes:
        import brotli

        try:
            return brotli.Decompressor().process(data, output_buffer_limit=max(self.allowance, 1))
        except brotli.error as error:
            raise Unreadable("a compressed box is damaged") from error

    def stated_orientation(self) -> int | None:
        """The codestream's own overrules EXIF, and libjxl applies it to both size and pixels."""
        return None

    def picture(self) -> Picture:
        return Picture(self._spans)


class Jpeg2000(Container):
    format = "JPEG2000"

    def parse(self) -> None:
        self._codestream = whole = Span(0, self.source.size)
        if self.source.peek(0, 1) != b"\xff":
            self._read_boxes(whole)
        right, bottom, left, top = self.source.unpack(">4I", self._codestream.start + 8)
        self.size = (right - left, bottom - top)

    def _read_boxes(self, whole: Span) -> None:
        codestreams = []
        for kind, span in boxes(self.source, whole):
            if kind == b"jp2c":
                codestreams.append(span)
            elif kind == b"uuid":
                with skip_if_damaged():
                    block = self.source.read(*span)
                    self.spend(len(block))
                    self._read_block(block[:16], block[16:])
        if not codestreams:
            raise Unreadable(TRUNCATED)
        self._codestream = codestreams[0]

    def _read_block(self, identifier: bytes, block: bytes) -> None:
        if identifier == _XMP:
            self.xmp.append(block)
        elif identifier == _IPTC:
            self.iptc.append(block)
        elif identifier in _EXIF:
            self.exif = exif_under(directory_in(block))

    def halvings(self) -> int:
        """How many smaller sizes it holds, each half the one before."""
        position = self._codestream.start + 2
        for _ in parts():
            marker, length = self.source.unpack(">HH", position)
            if marker in (_CODING_STYLE, _FIRST_TILE):
                break
            position += 2 + length
        return self.source.read(position + 9, 1)[0] if marker == _CODING_STYLE else 0

    def picture(self) -> Picture:
        return Picture([self._codestream])
