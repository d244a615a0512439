"""A first sidecar says all that the photo says, since programs take it for the whole truth."""

from pathlib import Path

from pictopic.media.containers import open_container
from pictopic.media.containers.base import Container
from pictopic.media.isolation import isolated
from pictopic.media.metadata import xmp
from pictopic.media.metadata.code_pages import code_page_of, decode
from pictopic.media.metadata.exif import read_exif
from pictopic.media.metadata.iptc import read_iptc, records_of
from pictopic.media.metadata.labels import DARKTABLE_COLOURS
from pictopic.media.metadata.reading import Metadata
from pictopic.media.sidecars.packet import Packet

# What describes the file's own bytes: depth maps, videos, gain maps and overflowing XMP.
_FILE_NAMESPACES = (
    "{http://ns.adobe.com/xmp/note/",
    "{http://ns.adobe.com/hdr-gain-map/",
    *(
        "{http://ns.google.com/photos/1.0/" + name
        for name in ("audio", "camera", "container", "creations", "depthmap", "image")
    ),
)
# darktable passes over a `photo.xmp` whose history names a program other than Lightroom.
_FILE_PROPERTIES = ("xmp:Thumbnails", "xmpMM:History")
_IPTC_TEXTS = {
    15: "photoshop:Category",
    40: "photoshop:Instructions",
    85: "photoshop:AuthorsPosition",
    92: "Iptc4xmpCore:Location",
    100: "Iptc4xmpCore:CountryCode",
    103: "photoshop:TransmissionReference",
    105: "photoshop:Headline",
    110: "photoshop:Credit",
    115: "photoshop:Source",
    122: "photoshop:CaptionWriter",
}


@isolated
def new_sidecar(photo: Path, metadata: Metadata) -> bytes:
    """The photo's embedded XMP, completed from its EXIF and IPTC. `metadata` is its own."""
    packet = Packet()
    with open_container(photo) as container:
        for content in container.xmp:
            _adopt(packet, content)
        _add_iptc(packet, container)
        _add_dates(packet, container)
    _add_texts(packet, metadata)
    stated = xmp.read_packet(packet.serialise())
    latitude, longitude = metadata.latitude, metadata.longitude
    if latitude is not None and longitude is not None and stated.position != (latitude, longitude):
        packet.set_text("exif:GPSLatitude", _degrees(latitude, "NS"))
        packet.set_text("exif:GPSLongitude", _degrees(longitude, "EW"))
    if metadata.rating not in (None, stated.rating):
        packet.set_text("xmp:Rating", str(metadata.rating))
    if metadata.label in DARKTABLE_COLOURS.values() and "xmp:Label" not in packet.properties():
        packet.set_text("xmp:Label", metadata.label.capitalize())
    packet.set_text("photoshop:SidecarForExtension", photo.suffix[1:].upper())
    return packet.serialise()


def _adopt(packet: Packet, content: bytes) -> None:
    properties = xmp.properties_of(xmp.parse(content))
    if not properties and b"RDF" not in content:
        return
    # An export records how it was developed. Read from a sidecar, that would be applied again.
    is_developed = xmp.first(properties, "crs:AlreadyApplied").lower() == "true"
    applied = ("darktable:", "crs:") if is_developed else ("darktable:",)

    def is_wanted(tag: str) -> bool:
        name = xmp.prefixed(tag) or ""
        return not (
            tag.startswith(_FILE_NAMESPACES)
            or name in _FILE_PROPERTIES
            or (name.startswith(applied) and name != "darktable:colorlabels")
        )

    packet.adopt(Packet(content), is_wanted)


def _add_iptc(packet: Packet, container: Container) -> None:
    records, stated = records_of(container.iptc), packet.properties()
    code_page = code_page_of(raw for raws in records.values() for raw in raws)
    for dataset, name in _IPTC_TEXTS.items():
        if records.get(dataset) and not xmp.first(stated, name):
            packet.set_text(name, decode(records[dataset][0], code_page))


def _add_dates(packet: Packet, container: Container) -> None:
    """Only recorded ones, with their zone: a date from the file's name is a guess."""
    stated = xmp.read_packet(packet.serialise())
    exif, iptc = read_exif(container.exif), read_iptc(container.iptc)
    for names, in_xmp, recorded in (
        (
            ("exif:DateTimeOriginal", "photoshop:DateCreated"),
            stated.taken,
            exif.taken or stated.taken or iptc.taken,
        ),
        (
            ("xmp:CreateDate",),
            stated.digitised,
            exif.digitised or stated.digitised or iptc.digitised,
        ),
    ):
        if recorded and (not in_xmp or in_xmp.timetuple()[:6] != recorded.timetuple()[:6]):
            for name in names:
                packet.set_text(name, recorded.isoformat())


def _add_texts(packet: Packet, metadata: Metadata) -> None:
    stated = packet.properties()
    for name, text, kind in (
        ("dc:title", metadata.title, "Alt"),
        ("dc:description", metadata.caption, "Alt"),
        ("dc:rights", metadata.rights, "Alt"),
        ("dc:creator", metadata.creator, "Seq"),
        ("photoshop:City", metadata.city, None),
        ("photoshop:State", metadata.region, None),
        ("photoshop:Country", metadata.country, None),
    ):
        if not text or text in (xmp.first(stated, name), "; ".join(stated.get(name, ()))):
            continue
        if kind:
            packet.set_list(name, text.split("; ") if kind == "Seq" else [text], kind)
        else:
            packet.set_text(name, text)


def _degrees(value: float, sides: str) -> str:
    degrees, minutes = divmod(round(abs(value) * 60, 8), 60)
    return f"{degrees:.0f},{minutes:.8f}{sides[value < 0]}"
