"""Read XMP, from a sidecar or from inside a photo."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lxml import etree

from pictopic.errors import FileError
from pictopic.keywords import Keyword, fold, make_keyword, tidy
from pictopic.media.containers.source import MAX_BLOCK_BYTES, Unreadable
from pictopic.media.metadata.dates import first_date
from pictopic.media.metadata.fields import Fields, Place, coordinates, join_names, rating
from pictopic.media.metadata.keyword_lists import split_joined, without_repeated_parents
from pictopic.media.metadata.labels import DARKTABLE_COLOURS, DIGIKAM_COLOURS, colour_named
from pictopic.media.metadata.mending import mend

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "acdsee-rs": "http://ns.acdsee.com/regions/",
    "darktable": "http://darktable.sf.net/",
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
_COMMENTS = ("photoshop:Headline", "exif:UserComment", "acdsee:notes")
_LABELS = ("photoshop:LabelColor", "xmp:Label", "digiKam:ColorLabel", "darktable:colorlabels")
_PEOPLE_LISTS = ("Iptc4xmpExt:PersonInImage", "mediapro:People")
_PEOPLE_STRUCTURES = {
    "mwg-rs:Regions": "mwg-rs:Name",
    "MP:RegionInfo": "MPReg:PersonDisplayName",
    "acdsee-rs:Regions": "acdsee-rs:Name",
    "Iptc4xmpExt:PersonInImageWDetails": "Iptc4xmpExt:PersonName",
    "Iptc4xmpExt:ImageRegion": "Iptc4xmpExt:PersonInImage",
}
_PLACE_PARTS = (
    ("Iptc4xmpCore:Location", "Iptc4xmpExt:Sublocation", "Iptc4xmpExt:LocationName"),
    ("photoshop:City", "Iptc4xmpExt:City"),
    ("photoshop:State", "Iptc4xmpExt:ProvinceState"),
    ("photoshop:Country", "Iptc4xmpExt:CountryName"),
)
# Writers differ on the last character of a namespace.
_PREFIXES = {"{" + uri.rstrip("/#"): prefix for prefix, uri in NAMESPACES.items()}
RDF = "{" + NAMESPACES["rdf"] + "}"
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_DEGREES = re.compile(r"([-+]?)([\d.]+)(?:,([\d.]+))?(?:,([\d.]+))? ?([NSEW]?)")

Properties = dict[str, list[str]]


def parse(packet: bytes) -> etree._Element:
    """The tree of a packet, mended if need be. Entities are never expanded, nothing is fetched."""
    if b"\0" not in packet[:4]:  # in UTF-16, NUL is not padding
        packet = packet.strip(b"\0 \t\r\n")
    try:
        return _tree(packet)
    except etree.XMLSyntaxError as error:
        with suppress(etree.XMLSyntaxError):
            return _tree(mend(packet, NAMESPACES))
        raise Unreadable(f"its XMP is not well-formed ({error.msg})") from error


def _tree(packet: bytes, recover: bool = False) -> etree._Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, recover=recover
    )
    root = etree.fromstring(packet, parser)
    if root is None:
        raise Unreadable("its XMP is not XML")
    if getattr(root.getroottree().docinfo, "doctype", ""):
        raise Unreadable("its XMP has a document type, which XMP forbids")
    return root


def read_packet(packet: bytes) -> Fields:
    return _fields(parse(packet))


def salvage(packet: bytes) -> Fields:
    """What can be read of a packet that is past mending."""
    mended = mend(packet, NAMESPACES)
    with suppress(etree.XMLSyntaxError, Unreadable):
        return _fields(_tree(mended[: mended.rfind(b">") + 1], recover=True))  # no half names
    return Fields()


def read_sidecar(path: Path) -> Fields:
    return _fields(parse_sidecar(path))


def parse_sidecar(path: Path) -> etree._Element:
    try:
        if path.stat().st_size > MAX_BLOCK_BYTES:
            raise FileError(path, f"the sidecar is larger than {MAX_BLOCK_BYTES >> 20} MB")
        return parse(path.read_bytes())
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from error
    except Unreadable as error:
        raise FileError(path, str(error)) from error


def properties_of(root: etree._Element) -> Properties:
    """The photo's own properties by prefixed name. Nested ones describe other things."""
    return _properties(_descriptions(root))


def first(properties: Properties, *names: str) -> str:
    return next((value for name in names for value in properties.get(name, ()) if value), "")


def prefixed(tag: str) -> str | None:
    namespace, _, name = tag.rpartition("}")
    prefix = _PREFIXES.get(namespace.rstrip("/#"))
    return prefix and f"{prefix}:{name}"


def _descriptions(root: etree._Element) -> list[etree._Element]:
    graph = next(root.iter(RDF + "RDF"), None)
    return [] if graph is None else list(graph.iterchildren("*"))


def _properties(descriptions: Iterable[etree._Element]) -> Properties:
    properties: Properties = {}
    for description in descriptions:
        for tag, value in description.items():
            if name := prefixed(str(tag)):
                properties.setdefault(name, []).append(tidy(str(value)))
        for element in description.iterchildren("*"):
            if name := prefixed(element.tag):
                properties.setdefault(name, []).extend(_values(element))
    return properties


def _values(element: etree._Element) -> list[str]:
    """The items of a list, with the default language first, or the one plain value."""
    items = list(element.iter(RDF + "li")) or [element]
    items.sort(key=lambda item: item.get(LANGUAGE) != "x-default")
    return [tidy(item.text or "") or tidy(item.findtext(f".//{RDF}value", "")) for item in items]


def _structures(root: etree._Element, name: str) -> list[Properties]:
    """The members of each item in a property's list, which may itself lie in a structure."""
    found = []
    for element in (each for holder in _descriptions(root) for each in holder.iterchildren("*")):
        if prefixed(element.tag) == name:
            items = [
                item
                for item in element.iter(RDF + "li")
                if next(item.iterancestors(RDF + "li"), None) is None
            ]
            found += [
                _properties([item, *item.iterchildren(RDF + "Description")])
                for item in items or [element]
            ]
    return found


def _fields(root: etree._Element) -> Fields:
    properties = properties_of(root)

    def text(*names: str) -> str:
        return first(properties, *names)

    def places(name: str) -> list[Place]:
        return list(map(_place, _structures(root, name))) if name in properties else []

    keywords, assigned = _keywords(properties)
    shown = places("Iptc4xmpExt:LocationShown")
    return Fields(
        keywords=keywords,
        assigned=assigned,
        title=text("dc:title", "photoshop:Headline", "acdsee:caption"),
        caption=text("dc:description", "tiff:ImageDescription"),
        comments=list(map(text, _COMMENTS)),
        people=_people(root, properties),
        creator=join_names(properties.get("dc:creator", ()))
        or text("tiff:Artist", "acdsee:author"),
        rights=text("dc:rights", "tiff:Copyright"),
        label=_label(properties),
        places=[_place(properties), *shown[:1], *places("Iptc4xmpExt:LocationCreated")],
        also_shown=shown,
        make=text("tiff:Make"),
        model=text("tiff:Model"),
        taken=first_date(text("exif:DateTimeOriginal"), text("photoshop:DateCreated")),
        digitised=first_date(text("xmp:CreateDate"), text("exif:DateTimeDigitized")),
        position=coordinates(
            _degrees(text("exif:GPSLatitude"), text("exif:GPSLatitudeRef")),
            _degrees(text("exif:GPSLongitude"), text("exif:GPSLongitudeRef")),
        ),
        rating=rating(text("xmp:Rating")),
    )


def _keywords(properties: Properties) -> tuple[list[Keyword] | None, set[Keyword]]:
    """All the keywords, and those that a list of paths holds."""
    if not any(name in properties for name in KEYWORD_PROPERTIES):
        return None, set()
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
    flat = split_joined(flat, [*(name for path in paths for name in path), *digikam, *windows])
    keywords = [make_keyword(name.split("/" if name in windows_paths else "|")) for name in flat]
    assigned = {*paths, *((name,) for name in digikam)}
    return without_repeated_parents(keywords + paths, assigned), assigned


def _split(paths: Iterable[str], separator: str) -> list[Keyword]:
    return [make_keyword(path.split(separator)) for path in paths]


def _people(root: etree._Element, properties: Properties) -> list[str] | None:
    if not any(name in properties for name in (*_PEOPLE_LISTS, *_PEOPLE_STRUCTURES)):
        return None
    names = [name for each in _PEOPLE_LISTS for name in properties.get(each, ())]
    for structure, member in _PEOPLE_STRUCTURES.items():
        for region in _structures(root, structure):
            if fold(first(region, "mwg-rs:Type", "acdsee-rs:Type")) in ("", "face"):
                names.append(first(region, member))
    return names


def _place(properties: Properties) -> Place:
    return Place(*(first(properties, *names) for names in _PLACE_PARTS))


def _label(properties: Properties) -> str | None:
    if not any(name in properties for name in _LABELS):
        return None
    colour, typed, digikam, darktable = (first(properties, name) for name in _LABELS)
    numbered = DIGIKAM_COLOURS.get(digikam) or DARKTABLE_COLOURS.get(darktable, "")
    return colour_named(colour) or colour_named(typed) or numbered


def _degrees(text: str, side: str) -> float | None:
    """XMP puts the side after the number, but Apple's sidecars have it in a property of its own."""
    if not (match := _DEGREES.fullmatch(text)):
        return None
    try:
        degrees, minutes, seconds = (float(part or 0) for part in match.groups()[1:4])
    except ValueError:
        return None
    is_negative = match[1] == "-" or (match[5] or side[:1].upper()) in ("S", "W")
    return (degrees + minutes / 60 + seconds / 3600) * (-1 if is_negative else 1)
