"""Camera RAW files. Their metadata is found here; their size and pixels come from LibRaw."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pictopic.media.containers.base import Container, Picture
from pictopic.media.containers.boxes import boxes
from pictopic.media.containers.directory import Exif, directory_in
from pictopic.media.containers.jpeg import Jpeg
from pictopic.media.containers.source import TRUNCATED, Source, Span, Unreadable, skip_if_damaged
from pictopic.media.containers.tiff import Tiff, data_spans

_ORIENTATION_OF_FLIP = (1, 2, 4, 3, 5, 8, 6, 7)
_CANON_METADATA = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
_XMP = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")


class Raw(Container):
    format = "RAW"

    @contextmanager
    def libraw(self) -> Iterator[Any]:
        import rawpy

        file = self.source.file
        name = getattr(file, "name", None)
        # By name LibRaw reads only what it needs, but not every name survives the way there.
        by_name = isinstance(file, io.BufferedReader) and isinstance(name, str) and name.isascii()
        file.seek(0)
        try:
            with rawpy.imread(str(name) if by_name else file) as raw:
                yield raw
        except rawpy.LibRawFileUnsupportedError as error:
            raise Unreadable("it is damaged, or a kind of RAW that LibRaw does not know") from error
        except rawpy.LibRawIOError as error:
            raise Unreadable(TRUNCATED) from error

    def stated_orientation(self) -> int | None:
        if self.exif.image:
            return super().stated_orientation()
        with self.libraw() as raw:
            return _ORIENTATION_OF_FLIP[int(raw.sizes.flip) & 7]

    def _adopt_metadata(self, preview: bytes) -> None:
        with skip_if_damaged():
            jpeg = Jpeg(Source(io.BytesIO(preview)))
            self.exif = jpeg.exif if jpeg.exif.image else self.exif
            self.xmp += jpeg.xmp
            self.iptc += jpeg.iptc
            self.iptc_digest = jpeg.iptc_digest


class TiffRaw(Raw, Tiff):
    """DNG, and the many makers' formats that are TIFF inside."""

    def picture(self) -> Picture:
        spans = [span for image in self.images() for span in data_spans(image)]
        return Picture(spans) if spans else Container.picture(self)


class Rw2(TiffRaw):
    """Panasonic and Leica, whose metadata is in the preview and whose sensor data comes last."""

    def parse(self) -> None:
        super().parse()
        self._adopt_metadata(self.page.data(0x002E))

    def picture(self) -> Picture:
        start = self.page.integer(0x0118) or self.page.integer(0x0111) or 0
        return Picture([Span(start, self.source.size - start)])


class Raf(Raw):
    """Fujifilm, whose metadata is in the preview."""

    def parse(self) -> None:
        self._adopt_metadata(self.source.read(*self.source.unpack(">II", 84)))

    def picture(self) -> Picture:
        return Picture([Span(*self.source.unpack(">II", 100))])


class Cr3(Raw):
    """Canon, which keeps each EXIF directory in a box of its own."""

    def parse(self) -> None:
        self._spans = []
        for kind, span in boxes(self.source, Span(0, self.source.size)):
            if kind == b"mdat":
                self._spans.append(span)
            elif kind == b"uuid" and self.source.read(span.start, 16) == _XMP:
                self.xmp.append(self.source.read(*span)[16:])
            elif kind == b"moov":
                self._read_exif(span)

    def _read_exif(self, movie: Span) -> None:
        for kind, span in boxes(self.source, movie):
            if kind == b"uuid" and self.source.read(span.start, 16) == _CANON_METADATA:
                found = dict(boxes(self.source, span, skip=16))
                spans = (found.get(name, Span(0, 0)) for name in (b"CMT1", b"CMT2", b"CMT4"))
                self.exif = Exif(*(directory_in(self.source.read(*span)) for span in spans))

    def picture(self) -> Picture:
        return Picture(self._spans) if self._spans else super().picture()
