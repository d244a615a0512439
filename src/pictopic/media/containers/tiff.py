"""TIFF pages."""

from collections.abc import Iterator

from pictopic.media.containers.base import Container, Picture
from pictopic.media.containers.directory import Directory, exif_under, first_directory
from pictopic.media.containers.source import MAX_PARTS, Span

_SUBFILE_TYPE, _WIDTH, _HEIGHT, _BITS, _COMPRESSION, _PHOTOMETRIC = 254, 256, 257, 258, 259, 262
_SAMPLES, _ROWS_PER_STRIP, _PLANAR, _PALETTE, _TILE_HEIGHT = 277, 278, 284, 320, 323
_SUBDIRECTORIES, _JPEG_TABLES, _XMP, _IPTC, _PHOTOSHOP, _DNG = 330, 347, 700, 33723, 34377, 50706
_STRIPS, _TILES = (273, 279), (324, 325)
_UNCOMPRESSED, _PACKBITS = 1, 32773
_LAB = 8
_SENSOR_LAYOUTS = (32803, 34892)
_MAX_PAGES = 256


class Tiff(Container):
    """The first page is the picture."""

    format = "TIFF"

    def parse(self) -> None:
        self.page = page = first_directory(self.source)
        self.size = (page.integer(_WIDTH) or 0, page.integer(_HEIGHT) or 0)
        self.exif = exif_under(page)
        self.xmp += filter(None, [page.data(_XMP)])
        self.iptc.append(page.data(_IPTC))
        self.read_resources(page.data(_PHOTOSHOP))

    def holds_sensor_data(self) -> bool:
        is_cr2 = self.source.peek(8, 3) == b"CR\x02"
        images = [self.page, *self.page.children(_SUBDIRECTORIES)]
        layouts = (image.integer(_PHOTOMETRIC) for image in images)
        return is_cr2 or _DNG in self.page or any(layout in _SENSOR_LAYOUTS for layout in layouts)

    @property
    def is_eight_bit_lab(self) -> bool:
        return (self.page.integer(_PHOTOMETRIC), self.page.integer(_BITS)) == (_LAB, 8)

    @property
    def row_bytes(self) -> int:
        sample_bytes = -(-(self.page.integer(_BITS) or 1) // 8)
        return self.size[0] * (self.page.integer(_SAMPLES) or 1) * sample_bytes

    def block_bytes(self) -> int:
        """The memory that a decoder needs for one strip, or one row of tiles."""
        height = self.size[1]
        if tile_height := self.page.integer(_TILE_HEIGHT):
            return 2 * min(tile_height, height) * self.row_bytes
        if self.page.integer(_PLANAR) == 2:
            return 2 * min(self.page.integer(_ROWS_PER_STRIP) or height, height) * self.row_bytes
        if self.page.integer(_COMPRESSION) in (None, _UNCOMPRESSED):
            return self.row_bytes
        return int(max(self.page.numbers(_STRIPS[1]), default=0))  # inflated row by row

    def images(self) -> Iterator[Directory]:
        """Every page, each followed by the images that hang from it."""
        page: Directory | None = self.page
        for _ in range(_MAX_PAGES):
            if page is None:
                return
            yield page
            yield from page.children(_SUBDIRECTORIES)
            page = page.following()

    def picture(self) -> Picture:
        spans = data_spans(self.page)
        for image in list(self.images())[1:]:
            is_thumbnail = (image.integer(_SUBFILE_TYPE) or 0) & 1
            if not is_thumbnail and len(spans) < MAX_PARTS:
                spans += data_spans(image)
        tags = (_BITS, _COMPRESSION, _PHOTOMETRIC, _PALETTE, _JPEG_TABLES)
        parameters = repr([self.page.numbers(tag) for tag in tags]).encode()
        is_plain = self.page.integer(_COMPRESSION) in (None, _UNCOMPRESSED, _PACKBITS)
        return Picture(spans, parameters, self.row_bytes if is_plain else 0)


def data_spans(image: Directory) -> list[Span]:
    starts, lengths = map(image.numbers, _TILES if _TILES[0] in image else _STRIPS)
    return [Span(int(start), int(length)) for start, length in zip(starts, lengths, strict=False)]
