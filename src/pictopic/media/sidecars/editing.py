"""Put keywords into XMP, leaving all else as it is."""

from collections.abc import Iterable, Sequence

from lxml import etree

from pictopic.keywords import Keyword, fold, make_keyword
from pictopic.media.metadata.keyword_lists import is_internal
from pictopic.media.metadata.xmp import Properties
from pictopic.media.sidecars.packet import Packet, xml_text

_FLAT_LISTS = ("dc:subject", "lr:weightedFlatSubject")
_PATH_SEPARATORS = {
    "lr:hierarchicalSubject": "|",
    "digiKam:TagsList": "/",
    "MicrosoftPhoto:LastKeywordXMP": "/",
    "MicrosoftPhoto:LastKeywordIPTC": "/",
    "mediapro:CatalogSets": "|",
}
_CATEGORIES = "acdsee:categories"
_ALWAYS = ("dc:subject", "lr:hierarchicalSubject", "digiKam:TagsList")  # Immich reads no flat list


def with_keywords(content: bytes, keywords: Sequence[Keyword]) -> bytes:
    packet = Packet(content)
    for name, items in keyword_lists(packet.properties(), keywords).items():
        if name == _CATEGORIES:
            packet.set_text(name, items[0])
        else:
            packet.set_list(name, items, "Seq" if name == "digiKam:TagsList" else "Bag")
    return packet.serialise()


def keyword_lists(present: Properties, keywords: Sequence[Keyword]) -> Properties:
    """What each list must hold in a packet that has `present`. An editor's own tags stay."""
    paths = {
        name: [make_keyword(item.split(separator)) for item in present.get(name, ())]
        for name, separator in _PATH_SEPARATORS.items()
    }
    every_path = [path for listed in paths.values() for path in listed]
    internal_names = {name for path in filter(is_internal, every_path) for name in path}
    # A name that one of the owner's paths holds too, or held, is the owner's.
    owners = [path for path in every_path if len(path) > 1 and not is_internal(path)]
    internal_names -= {name for path in (*owners, *keywords) for name in path}

    lists = {}
    for name in _FLAT_LISTS:
        flat = present.get(name, [])
        start = 0 if _repeats_parents(flat, owners) else -1
        kept = [item for item in flat if item in internal_names or is_internal((*item.split("|"),))]
        lists[name] = [level for keyword in keywords for level in keyword[start:]] + kept
    for name, separator in _PATH_SEPARATORS.items():
        kept_paths = filter(is_internal, paths[name])
        lists[name] = [separator.join(path) for path in (*keywords, *kept_paths)]
    lists[_CATEGORIES] = [_category_tree(keywords)]
    return {
        name: list(dict.fromkeys(items))
        for name, items in lists.items()
        if name in present or name in _ALWAYS
    }


def _repeats_parents(flat: Iterable[str], paths: Iterable[Keyword]) -> bool:
    """Lightroom and darktable list a keyword's parents too, for programs that read no paths."""
    listed = set(map(fold, flat))
    return any(listed.issuperset(map(fold, path)) for path in paths)


def _category_tree(keywords: Iterable[Keyword]) -> str:
    """ACDSee's form, which digiKam writes too: an XML tree inside one text value."""
    nodes: dict[Keyword, etree._Element] = {(): etree.Element("Categories")}
    for keyword in keywords:
        for depth, name in enumerate(keyword, 1):
            if keyword[:depth] not in nodes:
                node = etree.SubElement(nodes[keyword[: depth - 1]], "Category", Assigned="0")
                node.text, nodes[keyword[:depth]] = xml_text(name), node
        nodes[keyword].set("Assigned", "1")
    return etree.tostring(nodes[()], encoding="unicode")
