"""Make a copy of a photo with other keywords inside, and prove that nothing else differs."""

import hashlib
import json
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pictopic.errors import FileError
from pictopic.keywords import Keyword
from pictopic.media.containers import open_container
from pictopic.media.containers.source import Span
from pictopic.media.isolation import isolated
from pictopic.media.metadata import xmp
from pictopic.media.metadata.code_pages import code_page_of, is_utf8
from pictopic.media.metadata.iptc import records_of
from pictopic.media.metadata.reading import examine
from pictopic.media.sidecars.editing import keyword_lists
from pictopic.media.sidecars.exiftool import ExifTool
from pictopic.media.sidecars.safety import check_read_back
from pictopic.media.suffixes import RAW_SUFFIXES
from pictopic.media.walk import suffix_of

_SUFFIXES = {"JPEG": "jpg", "TIFF": "tif", "PNG": "png", "HEIF": "heic"}
_XMP_TAGS = {
    "dc:subject": "XMP-dc:Subject",
    "lr:hierarchicalSubject": "XMP-lr:HierarchicalSubject",
    "lr:weightedFlatSubject": "XMP-lr:WeightedFlatSubject",
    "digiKam:TagsList": "XMP-digiKam:TagsList",
    "MicrosoftPhoto:LastKeywordXMP": "XMP-microsoft:LastKeywordXMP",
    "MicrosoftPhoto:LastKeywordIPTC": "XMP-microsoft:LastKeywordIPTC",
    "mediapro:CatalogSets": "XMP-mediapro:CatalogSets",
    "acdsee:categories": "XMP-acdsee:Categories",
}
_IPTC_KEYWORDS, _IPTC_KEYWORD_BYTES, _IPTC_FIRST_BINARY = 25, 64, 200
# The file's name and size, the places of its parts, and the writer's own marks.
_MAY_DIFFER = re.compile(
    r"SourceFile|ExifTool\b.*|File:System.*|.*:(\w*(Offsets?|Start)|XMPToolkit|HasExtendedXMP"
    r"|(Current)?IPTCDigest|CodedCharacterSet|MediaData(Size)?|Padding)"
)
_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class _Contents:
    picture: bytes
    properties: xmp.Properties
    iptc: dict[int, list[bytes]]


@isolated
def suffix_for_exiftool(photo: Path) -> str | None:
    """None for makers' RAW files and the other formats that keep their sidecars."""
    suffix = suffix_of(photo.name)
    if suffix in RAW_SUFFIXES - {"dng"}:
        return None
    with open_container(photo) as container:
        is_dng = (container.format, suffix) == ("RAW", "dng")
        return "dng" if is_dng else _SUFFIXES.get(container.format)


@contextmanager
def copy_with_keywords(tool: ExifTool, photo: Path, keywords: Sequence[Keyword]) -> Iterator[Path]:
    """Yields the verified copy. ExifTool sees neither the photo itself nor its name."""
    old, new = (tool.folder / f"{name}.{suffix_for_exiftool(photo)}" for name in ("old", "new"))
    try:
        shutil.copyfile(photo, old)
        _make(tool, old, new, keywords)
    except FileError as error:
        raise FileError(photo, error.reason) from error
    else:
        yield new
    finally:
        old.unlink(missing_ok=True)
        new.unlink(missing_ok=True)


def _make(tool: ExifTool, old: Path, new: Path, keywords: Sequence[Keyword]) -> None:
    contents, tags = _contents(old), tool.read(old.name)
    if any(name.startswith("JUMBF") for name in tags):
        raise FileError(old, "it has Content Credentials, which any change would make invalid")
    changes = _changes(contents, tags, keywords)
    tool.write(old.name, new.name, changes)

    (fingerprint, metadata), (new_fingerprint, new_metadata) = (
        examine(each, None) for each in (old, new)
    )
    if (new_fingerprint, _contents(new).picture) != (fingerprint, contents.picture):
        raise FileError(old, "ExifTool would change its picture data")
    meant = {name.rpartition(":")[2] for name in changes}
    for name, _ in _counted(tags) - _counted(tool.read(new.name)):
        if (tag := name.rpartition(":")[2]) not in meant and not _MAY_DIFFER.fullmatch(name):
            raise FileError(old, f"ExifTool would change more than its keywords ({tag})")
    check_read_back(old, new_metadata.keywords, keywords)
    if replace(new_metadata, keywords=metadata.keywords) != metadata:
        raise FileError(old, "ExifTool would change more than its keywords")


def _counted(tags: dict[str, Any]) -> Counter[tuple[str, str]]:
    """ExifTool numbers the tags that share a name, in an order that writing changes."""
    return Counter(
        (re.sub(r":Copy\d+:", ":", name), json.dumps(value, sort_keys=True))
        for name, value in tags.items()
        if value not in ("", [], [""])  # it drops empty lists
    )


def _changes(
    contents: _Contents, tags: dict[str, Any], keywords: Sequence[Keyword]
) -> dict[str, list[str]]:
    """XMP holds the keywords. Each older list that the file has is made to agree."""
    lists = keyword_lists(contents.properties, keywords)
    changes = {_XMP_TAGS[name]: items for name, items in lists.items()}
    names, values = lists["dc:subject"], {tag.rpartition(":")[2]: tags[tag] for tag in tags}
    if "XPKeywords" in values:
        changes["EXIF:XPKeywords"] = [";".join(name for name in names if ";" not in name)]
    if contents.iptc:
        texts = [
            raw
            for dataset, raws in contents.iptc.items()
            if dataset != _IPTC_KEYWORDS and dataset < _IPTC_FIRST_BINARY
            for raw in raws
        ]
        # The other texts keep their bytes, so the block can turn UTF-8 only if they are.
        if all(map(is_utf8, texts)):
            encoding, changes["IPTC:CodedCharacterSet"] = "utf-8", ["UTF8"]
        else:
            is_western = code_page_of(texts) == "cp1252" and "CodedCharacterSet" not in values
            encoding = "cp1252" if is_western else "ascii"
        changes["IPTC:Keywords"] = [name for name in names if _fits_iptc(name, encoding)]
        # A stale digest stays stale: it says that the IPTC's caption is the newer one.
        if "IPTCDigest" in values and values["IPTCDigest"] == values.get("CurrentIPTCDigest"):
            changes["Photoshop:IPTCDigest"] = ["new"]
    return changes


def _fits_iptc(name: str, encoding: str) -> bool:
    """A cut or garbled name would show as a second keyword."""
    raw = name.encode(encoding, "ignore")
    return raw.decode(encoding) == name and len(raw) <= _IPTC_KEYWORD_BYTES


@isolated
def _contents(photo: Path) -> _Contents:
    with open_container(photo) as container:
        source, picture = container.source, container.picture()
        spans = picture.spans
        if container.format == "JPEG":  # with what follows: a motion photo's video, a gain map
            spans = [Span(spans[0].start, source.size - spans[0].start)]
        digest = hashlib.sha256(picture.parameters)
        for start, length in spans:
            for at in range(start, min(start + length, source.size), _BLOCK_BYTES):
                digest.update(source.peek(at, min(_BLOCK_BYTES, start + length - at)))
        properties: xmp.Properties = {}
        for packet in container.xmp:
            properties |= xmp.properties_of(xmp.parse(packet))
        return _Contents(digest.digest(), properties, dict(records_of(container.iptc)))
