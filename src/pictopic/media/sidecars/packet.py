"""An XMP packet whose properties can be set one by one, while all else stays as it is."""

import re
from collections.abc import Callable, Iterable

from lxml import etree

from pictopic.media.containers.source import Unreadable
from pictopic.media.metadata import xmp
from pictopic.media.metadata.xmp import LANGUAGE, NAMESPACES, RDF

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BLANK = f"""<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="pictopic">
 <rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}">
  <rdf:Description rdf:about=""/>
 </rdf:RDF>
</x:xmpmeta>""".encode()


def xml_text(text: str) -> str:
    return _NOT_XML.sub(" ", text)


class Packet:
    """Properties go by their prefixed names, such as `dc:subject`."""

    def __init__(self, content: bytes = _BLANK) -> None:
        self.root = xmp.parse(content)
        self.declared = content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<?xml ")
        graph = next(self.root.iter(RDF + "RDF"), None)
        if graph is None:
            raise Unreadable("it is XML, but not XMP")
        self.descriptions = list(graph.iterchildren("*")) or [
            etree.SubElement(graph, RDF + "Description", {RDF + "about": ""})
        ]

    def properties(self) -> xmp.Properties:
        return xmp.properties_of(self.root)

    def adopt(self, other: "Packet", wanted: Callable[[str], bool]) -> None:
        """Take the properties that this packet lacks, if `wanted` accepts their XML name."""
        own = self.descriptions[0]
        taken = {RDF + "about", *own.keys(), *(element.tag for element in own)}
        for description in other.descriptions:
            prefixes = description.nsmap
            for tag, value in description.items():
                if tag not in taken and wanted(str(tag)):
                    taken.add(tag)
                    used = {p: uri for p, uri in prefixes.items() if p and f"{{{uri}}}" in str(tag)}
                    etree.SubElement(own, tag, nsmap=used).text = str(value)
            for element in list(description.iterchildren("*")):
                if element.tag not in taken and wanted(element.tag):
                    taken.add(element.tag)
                    own.append(element)
        etree.indent(self.root, space=" ")

    def set_text(self, name: str, text: str) -> None:
        self._emptied(name).text = xml_text(text)

    def set_list(self, name: str, items: Iterable[str], kind: str = "Bag") -> None:
        element = self._emptied(name)
        container = etree.SubElement(element, RDF + kind)
        for item in dict.fromkeys(items):
            language = {LANGUAGE: "x-default"} if kind == "Alt" else {}
            etree.SubElement(container, RDF + "li", language).text = xml_text(item)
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
