"""What every file format is reduced to: metadata blocks, and the place of the picture data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pictopic.media.containers.directory import Exif
from pictopic.media.containers.source import MAX_BLOCK_BYTES, Source, Span, Unreadable

_IPTC, _IPTC_DIGEST = 0x0404, 0x0425
_XMP_ORIENTATION = re.compile(rb"""tiff:Orientation\s*(?:=\s*["']|>)\s*([1-8])""")


@dataclass
class Picture:
    """The bytes that make up the picture, and no metadata."""

    spans: list[Span]
    parameters: bytes = b""  # what a decoder needs besides, such as a palette
    row_bytes: int = 0  # set where pixels are stored as they are, so that an edit stays local


class Container:
    """A file of no known structure; subclasses know one format each."""

    format = ""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.size = (0, 0)  # as stored, before any rotation
        self.exif = Exif()
        self.xmp: list[bytes] = []
        self.iptc: list[bytes] = []
        self.iptc_digest = b""  # of the IPTC as it was when the XMP was last brought in line
        self.comments: list[bytes] = []
        self.texts: dict[str, bytes] = {}  # by lower-case name
        self.allowance = MAX_BLOCK_BYTES
        self.parse()

    def parse(self) -> None:
        """Find the size and the metadata blocks."""

    def spend(self, length: int) -> None:
        """Blocks that are compressed, or that overlap, could add up to far more than the file."""
        self.allowance -= max(length, 0)
        if self.allowance <= 0:
            raise Unreadable(f"it has over {MAX_BLOCK_BYTES >> 20} MB of metadata")

    def read_resources(self, resources: bytes) -> None:
        """Take the IPTC from Photoshop's image resources."""
        for number, block in photoshop_resources(resources):
            if number == _IPTC:
                self.iptc.append(block)
            elif number == _IPTC_DIGEST:
                self.iptc_digest = block

    def picture(self) -> Picture:
        return Picture([Span(0, self.source.size)])

    def stated_orientation(self) -> int | None:
        stated = self.exif.image.integer(0x0112) if self.exif.image else None
        if stated is None and self.xmp and (match := _XMP_ORIENTATION.search(self.xmp[0])):
            stated = int(match[1])
        return stated

    def orientation(self) -> int:
        """The EXIF code, 1 to 8, of what turns the stored picture upright."""
        stated = self.stated_orientation()
        return stated if stated and 1 <= stated <= 8 else 1


def photoshop_resources(resources: bytes) -> Iterator[tuple[int, bytes]]:
    """The number and content of each."""
    position = 0
    while 0 <= (position := resources.find(b"8BIM", position)) < len(resources) - 12:
        start = position + 12 + (resources[position + 6] & ~1)  # the name is padded to even
        length = int.from_bytes(resources[start - 4 : start])
        yield (
            int.from_bytes(resources[position + 4 : position + 6]),
            resources[start : start + length],
        )
        position = start + length
