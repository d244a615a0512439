"""Read XMP, from a sidecar or from inside a photo."""

import re
from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from pictopic.errors import FileError
from pictopic.keywords import Keyword, fold, make_keyword, tidy
from pictopic.media.containers.source import MAX_BLOCK_BYTES, Unreadable
from pictopic.media.metadata.fields import Fields, coordinates, first_date, join_place, rating

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "crs": "http://ns.adobe.com/camera-raw-settings/1.0/",
    "xmpMM": "http://ns.adobe.com/xap/1.0/mm/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0/",
    "mediapro": "http://ns.iview-multimedia.com/mediapro/1.0/",
    "acdsee": "http://ns.acdsee.com/iptc/1.0/",
}
KEYWORD_PROPERTIES = (
    "dc:subject",
    "lr:hierarchicalSubject",
    "digiKam:TagsList",
    "MicrosoftPhoto:LastKeywordXMP",
    "mediapro:CatalogSets",
)
# Writers differ on the last character of a namespace.
_PREFIXES = {"{" + uri.rstrip("/#"): prefix for prefix, uri in NAMESPACES.items()}
RDF = "{" + NAMESPACES["rdf"] + "}"
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_DEGREES = re.compile(r"(-?[\d.]+)(?:,([\d.]+))?(?:,([\d.]+))? ?([NSEW]?)")

Properties = dict[str, list[str]]


def parse(packet: bytes) -> etree._Element:
    """The tree of a packet. Entities are never expanded and nothing is fetched."""
    if b"\0" not in packet[:4]:  # in UTF-16, NUL is not padding
        packet = packet.strip(b"\0 \t\r\n")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(packet, parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"its XMP is not well-formed ({error.msg})") from error
    if getattr(root.getroottree().docinfo, "doctype", ""):
        raise Unreadable("its XMP has a document type, which XMP forbids")
    return root


def first(properties: Properties, *names: str) -> str:
    return next((value for name in names for value in properties.get(name, ()) if value), "")


def read_packet(packet: bytes) -> Fields:
    return _fields(properties_of(parse(packet)))


def _fields(properties: Properties) -> Fields:
    def text(*names: str) -> str:
        return first(properties, *names)

    return Fields(
        keywords=_keywords(properties),
        title=text("dc:title", "photoshop:Headline"),
        caption=text("dc:description", "tiff:ImageDescription"),
        place=join_place(
            text("Iptc4xmpCore:Location"),
            text("photoshop:City"),
            text("photoshop:State"),
            text("photoshop:Country"),
        ),
        make=text("tiff:Make"),
        model=text("tiff:Model"),
        taken=first_date(text("exif:DateTimeOriginal"), text("photoshop:DateCreated")),
        digitised=first_date(text("xmp:CreateDate"), text("exif:DateTimeDigitized")),
        position=coordinates(*map(_degrees, (text("exif:GPSLatitude"), text("exif:GPSLongitude")))),
        rating=rating(text("xmp:Rating")),
    )


def read_sidecar(path: Path) -> Fields:
    return _fields(sidecar_properties(path))


def sidecar_properties(path: Path) -> Properties:
    try:
        if path.stat().st_size > MAX_BLOCK_BYTES:
            raise FileError(path, f"the sidecar is larger than {MAX_BLOCK_BYTES >> 20} MB")
        return properties_of(parse(path.read_bytes()))
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from error
    except Unreadable as error:
        raise FileError(path, str(error)) from error


def properties_of(root: etree._Element) -> Properties:
    """The photo's own properties by prefixed name. Nested ones describe other things."""
    properties: Properties = {}
    graph = next(root.iter(RDF + "RDF"), None)
    for description in () if graph is None else graph.iterchildren("*"):
        for tag, value in description.items():
            if name := prefixed(str(tag)):
                properties.setdefault(name, []).append(tidy(str(value)))
        for element in description.iterchildren("*"):
            if name := prefixed(element.tag):
                properties.setdefault(name, []).extend(_values(element))
    return properties


def prefixed(tag: str) -> str | None:
    namespace, _, name = tag.rpartition("}")
    prefix = _PREFIXES.get(namespace.rstrip("/#"))
    return prefix and f"{prefix}:{name}"


def _values(element: etree._Element) -> list[str]:
    """The items of a list, with the default language first, or the one plain value."""
    items = list(element.iter(RDF + "li")) or [element]
    items.sort(key=lambda item: item.get(LANGUAGE) != "x-default")
    return [tidy(item.text or "") or tidy(item.findtext(f".//{RDF}value", "")) for item in items]


def _keywords(properties: Properties) -> list[Keyword] | None:
    if not any(name in properties for name in KEYWORD_PROPERTIES):
        return None
    flat, lightroom, digikam, windows, media_pro = (
        properties.get(name, []) for name in KEYWORD_PROPERTIES
    )
    paths = _split(lightroom + media_pro, "|")
    # A slash may be part of a name, as in AC/DC: the other lists tell.
    settled = {fold("/".join(path)) for path in paths} | set(map(fold, flat))
    paths += _split((path for path in digikam if fold(path) not in settled), "/")
    # Windows repeats dc:subject, paths and all, in a list that other editors leave stale.
    if "dc:subject" not in properties and not paths:
        flat = windows
    windows_paths = set(windows) - {path[-1] for path in paths if path}
    return [
        make_keyword(name.split("/" if name in windows_paths else "|")) for name in flat
    ] + paths


def _split(paths: Iterable[str], separator: str) -> list[Keyword]:
    return [make_keyword(path.split(separator)) for path in paths]


def _degrees(text: str) -> float | None:
    if not (match := _DEGREES.fullmatch(text)):
        return None
    try:
        degrees, minutes, seconds = (float(part or 0) for part in match.groups()[:3])
    except ValueError:
        return None
    return (degrees + minutes / 60 + seconds / 3600) * (-1 if match[4] in ("S", "W") else 1)
