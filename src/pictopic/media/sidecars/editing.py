"""Put keywords into XMP, leaving all else as it is."""

import re
from collections.abc import Collection, Iterable, Sequence

from lxml import etree

from pictopic.keywords import Keyword, fold, make_keyword
from pictopic.media.containers.source import Unreadable
from pictopic.media.metadata import xmp
from pictopic.media.metadata.reading import Metadata
from pictopic.media.metadata.xmp import LANGUAGE, NAMESPACES, RDF

_FLAT_LISTS = ("dc:subject", "lr:weightedFlatSubject")
_PATH_SEPARATORS = {
    "lr:hierarchicalSubject": "|",
    "digiKam:TagsList": "/",
    "MicrosoftPhoto:LastKeywordXMP": "/",
    "mediapro:CatalogSets": "|",
}
_CATEGORIES = "acdsee:categories"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BLANK = f"""<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="pictopic">
 <rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}">
  <rdf:Description rdf:about=""/>
 </rdf:RDF>
</x:xmpmeta>""".encode()


def new_packet(metadata: Metadata) -> bytes:
    """A sidecar that says what the photo itself says, for programs that then read only it."""
    packet = _Packet(_BLANK)
    for name, text in (("dc:title", metadata.title), ("dc:description", metadata.caption)):
        if text:
            packet.set_list(name, [text], "Alt")
    packet.set_list("lr:hierarchicalSubject", [])  # some programs read no flat list
    if metadata.rating is not None:
        packet.set_text("xmp:Rating", str(metadata.rating))
    return with_keywords(packet.serialise(), metadata.keywords, shown=())


def with_keywords(content: bytes, keywords: Sequence[Keyword], shown: Collection[Keyword]) -> bytes:
    """Replace the keywords that are `shown`. The others are an editor's own, and stay."""
    packet = _Packet(content)
    used = xmp.properties_of(packet.root)
    internal = _internal_tags(xmp.read_packet(content).keywords or (), shown, keywords)

    def kept(name: str, separator: str) -> list[str]:
        items = used.get(name, ())
        return [item for item in items if make_keyword(item.split(separator)) in internal]

    for name in _FLAT_LISTS:
        if name in used or name == "dc:subject":
            packet.set_list(name, [*(keyword[-1] for keyword in keywords), *kept(name, "|")])

    # Only Lightroom's list tells a slash in a name from a slash between names.
    needs_paths = any("/" in "/".join(keyword) for keyword in keywords)
    # Editors repeat a path's ancestors in the flat list without meaning them as keywords.
    implied = {(name,) for keyword in keywords for name in keyword[:-1]}
    for name, separator in _PATH_SEPARATORS.items():
        if name in used or (needs_paths and name == "lr:hierarchicalSubject"):
            paths = [separator.join(k) for k in keywords]
            kind = "Seq" if name == "digiKam:TagsList" else "Bag"
            packet.set_list(name, paths + kept(name, separator), kind)
    if _CATEGORIES in used:
        packet.set_text(_CATEGORIES, _category_tree(k for k in keywords if k not in implied))
    return packet.serialise()


def _internal_tags(
    present: Iterable[Keyword], shown: Collection[Keyword], wanted: Sequence[Keyword]
) -> set[Keyword]:
    visible = {tuple(map(fold, part)) for keyword in shown for part in (keyword, keyword[-1:])}
    internal = {tag for tag in present if tag and tuple(map(fold, tag)) not in visible}
    # A flat name stops being hidden once one of the owner's paths holds it.
    return internal - {(name,) for keyword in wanted for name in keyword}


def _category_tree(keywords: Iterable[Keyword]) -> str:
    """ACDSee's form, which digiKam writes too: an XML tree inside one text value."""
    nodes: dict[Keyword, etree._Element] = {(): etree.Element("Categories")}
    for keyword in keywords:
        for depth, name in enumerate(keyword, 1):
            if keyword[:depth] not in nodes:
                node = etree.SubElement(nodes[keyword[: depth - 1]], "Category", Assigned="0")
                node.text, nodes[keyword[:depth]] = _NOT_XML.sub(" ", name), node
        nodes[keyword].set("Assigned", "1")
    return etree.tostring(nodes[()], encoding="unicode")


class _Packet:
    def __init__(self, content: bytes) -> None:
        self.root = xmp.parse(content)
        self.declared = content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<?xml ")
        graph = next(self.root.iter(RDF + "RDF"), None)
        if graph is None:
            raise Unreadable("it is XML, but not XMP")
        self.descriptions = list(graph.iterchildren("*")) or [
            etree.SubElement(graph, RDF + "Description", {RDF + "about": ""})
        ]

    def set_text(self, name: str, text: str) -> None:
        self._emptied(name).text = text

    def set_list(self, name: str, items: Iterable[str], kind: str = "Bag") -> None:
        element = self._emptied(name)
        container = etree.SubElement(element, RDF + kind)
        for item in dict.fromkeys(items):
            language = {LANGUAGE: "x-default"} if kind == "Alt" else {}
            etree.SubElement(container, RDF + "li", language).text = _NOT_XML.sub(" ", item)
        etree.indent(element, space=" ", level=3)

    def serialise(self) -> bytes:
        tree = self.root.getroottree()
        return etree.tostring(tree, encoding="UTF-8", xml_declaration=self.declared) + b"\n"

    def _emptied(self, name: str) -> etree._Element:
        """The property's one element, in its old place if it had one."""
        found = []
        for description in self.descriptions:
            for attribute in description.attrib.keys():  # noqa: SIM118 (a copy, unlike the mapping)
                if xmp.prefixed(str(attribute)) == name:
                    del description.attrib[attribute]
            for element in list(description.iterchildren("*")):
                if xmp.prefixed(element.tag) == name:
                    found.append(element)
                    if len(found) > 1:
                        description.remove(element)
        if not found:
            return self._appended(name)
        found[0].clear(keep_tail=True)  # type: ignore[call-arg]
        return found[0]

    def _appended(self, name: str) -> etree._Element:
        prefix, _, local = name.partition(":")
        description, namespace = self.descriptions[0], NAMESPACES[prefix]
        if len(description):
            description[-1].tail = "\n   "
        else:
            description.text = "\n   "
        element = etree.SubElement(
            description, f"{{{namespace}}}{local}", nsmap={prefix: namespace}
        )
        element.tail = "\n  "
        return element
