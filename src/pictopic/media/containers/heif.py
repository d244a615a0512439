"""The items of HEIC and AVIF files."""

import struct

from pictopic.media.containers.base import Container, Picture
from pictopic.media.containers.boxes import Fields, boxes
from pictopic.media.containers.directory import directory_in, exif_under
from pictopic.media.containers.source import Span, Unreadable, parts, skip_if_damaged

# EXIF codes by anticlockwise quarter turns: unmirrored, then top to bottom, then left to right.
_ORIENTATIONS = {None: (1, 8, 3, 6), 0: (4, 5, 2, 7), 1: (2, 7, 4, 5)}


class Heif(Container):
    def parse(self) -> None:
        top = dict(boxes(self.source, Span(0, self.source.size)))
        if b"meta" not in top:
            raise Unreadable("the file is truncated or holds no still image")
        brands = self.source.read(*top[b"ftyp"])
        self.format = "AVIF" if b"avif" in brands or b"avis" in brands else "HEIF"
        meta = dict(boxes(self.source, top[b"meta"], skip=4))
        if not meta.keys() >= {b"pitm", b"iloc", b"iinf", b"iprp"}:
            raise Unreadable("the file is truncated or holds no still image")
        fields = Fields(self.source, meta[b"pitm"])
        self._primary = fields.take(4 if fields.version else 2)
        self._locations = self._read_locations(meta)
        self._read_metadata_items(meta)
        self._properties = self._read_properties(meta[b"iprp"])
        self.size = self._cropped_size()

    def _read_locations(self, meta: dict[bytes, Span]) -> dict[int, list[Span]]:
        fields = Fields(self.source, meta[b"iloc"])
        offset_bytes, length_bytes = divmod(fields.take(1), 16)
        base_bytes, index_bytes = divmod(fields.take(1), 16)
        id_bytes = 4 if fields.version == 2 else 2
        locations: dict[int, list[Span]] = {}
        budget = parts()
        for _ in range(fields.take(id_bytes)):
            spans = locations[fields.take(id_bytes)] = []
            is_inline = fields.version and fields.take(2) & 15 == 1
            fields.take(2)  # the data reference
            base = fields.take(base_bytes)
            base += meta[b"idat"].start if is_inline and b"idat" in meta else 0
            for _ in zip(range(fields.take(2)), budget, strict=False):
                fields.take(index_bytes if fields.version else 0)
                start = base + fields.take(offset_bytes)
                spans.append(Span(start, fields.take(length_bytes) or self.source.size - start))
        return locations

    def _read_metadata_items(self, meta: dict[bytes, Span]) -> None:
        """Read the primary image's EXIF and XMP, leaving only picture items in `_locations`."""
        described = self._descriptions(meta.get(b"iref"))
        counter_bytes = 4 if Fields(self.source, meta[b"iinf"]).version else 2
        for _, span in boxes(self.source, meta[b"iinf"], skip=4 + counter_bytes):
            fields = Fields(self.source, span)
            item = fields.take(4 if fields.version > 2 else 2)
            entry = fields.rest()[2:]
            if not entry.startswith((b"Exif", b"mime", b"uri ")):
                continue
            spans = self._locations.pop(item, [])
            if self._primary not in described.get(item, [self._primary]):
                continue  # it belongs to a depth map or the like
            with skip_if_damaged():
                self.spend(sum(span.length for span in spans[:16]))
                block = b"".join(self.source.read(*span) for span in spans[:16])
                if entry.startswith(b"Exif"):
                    self.exif = exif_under(directory_in(block[4 + int.from_bytes(block[:4]) :]))
                elif b"rdf+xml" in entry:
                    self.xmp.append(block)

    def _descriptions(self, references: Span | None) -> dict[int, list[int]]:
        """For each metadata item, the images that it describes."""
        if references is None:
            return {}
        code = "I" if Fields(self.source, references).version else "H"
        described: dict[int, list[int]] = {}
        for kind, span in boxes(self.source, references, skip=4):
            if kind == b"cdsc":
                item, count = self.source.unpack(f">{code}H", span.start)
                images = self.source.unpack(f">{code}H{count}{code}", span.start)[2:]
                described.setdefault(item, []).extend(images)
        return described

    def _read_properties(self, within: Span) -> dict[bytes, bytes]:
        """The properties of the primary image."""
        children = list(boxes(self.source, within))
        available = list(boxes(self.source, dict(children).get(b"ipco", Span(0, 0))))
        properties = {}
        for fields in (Fields(self.source, span) for kind, span in children if kind == b"ipma"):
            index_bytes, mask = (2, 0x7FFF) if fields.flags & 1 else (1, 0x7F)
            for _ in range(fields.take(4)):
                item = fields.take(4 if fields.version else 2)
                for index in [fields.take(index_bytes) & mask for _ in range(fields.take(1))]:
                    if item == self._primary and 0 < index <= len(available):
                        kind, span = available[index - 1]
                        properties[kind] = self.source.read(*span)
        return properties

    def _cropped_size(self) -> tuple[int, int]:
        if len(crop := self._properties.get(b"clap", b"")) >= 16:
            width, width_divisor, height, height_divisor = struct.unpack_from(">4I", crop)
            if width_divisor and height_divisor:
                return width // width_divisor, height // height_divisor
        if len(self._properties.get(b"ispe", b"")) < 12:
            raise Unreadable("its header gives no size")
        width, height = struct.unpack_from(">II", self._properties[b"ispe"], 4)
        return width, height

    @property
    def has_rotation_box(self) -> bool:
        return b"irot" in self._properties or b"imir" in self._properties

    def stated_orientation(self) -> int | None:
        if not self.has_rotation_box:
            return super().stated_orientation()
        mirror = self._properties.get(b"imir")
        turns = int.from_bytes(self._properties.get(b"irot", b"")[:1]) & 3
        return _ORIENTATIONS[mirror[0] & 1 if mirror else None][turns]

    def picture(self) -> Picture:
        spans = [span for item in sorted(self._locations) for span in self._locations[item]]
        return Picture(spans, b"%d %b" % (self._primary, self._properties.get(b"clap", b"")))
