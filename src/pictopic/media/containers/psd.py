"""Photoshop documents, of which only the flattened picture is read."""

from pictopic.media.containers.base import Container, Picture, photoshop_resources
from pictopic.media.containers.directory import directory_in, exif_under
from pictopic.media.containers.source import TRUNCATED, Span, Unreadable

_THUMBNAIL, _PROFILE, _VERSION, _EXIF, _XMP = 1036, 1039, 1057, 1058, 1060
_HEADER_BYTES, _THUMBNAIL_HEADER_BYTES = 26, 28
# The flattened picture already lies on white, so no further channel is to be its transparency.
_ONLY_MASKS = b"8BIM\x04\x1d\0\0" + (4).to_bytes(4) + (1).to_bytes(4)


class Psd(Container):
    format = "PSD"

    def parse(self) -> None:
        version, self.channels, height, width, self.bit_depth = self.source.unpack(">H6xHIIH", 4)
        self.size = (width, height)
        self._length_bytes = 8 if version == 2 else 4  # the second is PSB
        palette = self._section(_HEADER_BYTES)
        self._head = self.source.read(0, sum(palette))
        section = self._section(sum(palette))
        self.read_resources(block := self.source.read(*section))
        resources = dict(photoshop_resources(block))
        self.exif = exif_under(directory_in(resources.get(_EXIF, b"")))
        self.xmp += filter(None, [resources.get(_XMP)])
        self.profile = resources.get(_PROFILE)
        self.thumbnail = resources.get(_THUMBNAIL, b"")[_THUMBNAIL_HEADER_BYTES:]
        # Unless it was saved for compatibility, the flattened picture is only a notice.
        self.is_flattened = resources.get(_VERSION, b"")[4:5] != b"\0"
        self._layers = self._section(sum(section), self._length_bytes)
        self._flattened = Span(sum(self._layers), self.source.size - sum(self._layers))
        if self._flattened.length <= 2:
            raise Unreadable(TRUNCATED)

    def _section(self, start: int, length_bytes: int = 4) -> Span:
        return Span(start + length_bytes, int.from_bytes(self.source.read(start, length_bytes)))

    @property
    def row_bytes(self) -> int:
        return int(-(-self.size[0] * self.bit_depth // 8))

    def without_layers(self) -> bytes:
        """A document with just the flattened picture. Layers can be many times its size."""
        most = 2 * self.channels * self.size[1] * (self.row_bytes + 64)
        pixels = self.source.peek(self._flattened.start, min(self._flattened.length, most))
        resources = len(_ONLY_MASKS).to_bytes(4) + _ONLY_MASKS
        return self._head + resources + bytes(self._length_bytes) + pixels

    def stated_orientation(self) -> int | None:
        """Photoshop stores the picture upright, whatever the camera's EXIF still says."""
        return None

    def picture(self) -> Picture:
        span = self._flattened if self.is_flattened else self._layers
        return Picture([span], self._head, self.row_bytes)
