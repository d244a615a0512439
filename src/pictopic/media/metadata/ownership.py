"""Whose `photo.xmp` it is, where a RAW and a JPEG have one stem."""

from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from pictopic.errors import FileError
from pictopic.media.metadata import xmp
from pictopic.media.suffixes import PHOTO_SUFFIXES, RAW_SUFFIXES, suffixes_like
from pictopic.media.walk import loosen, stem_of, suffix_of


def is_sidecar_of(sidecar: Path, photo: Path) -> bool:
    """False if a sidecar whose name fits the photo says that it is for another file.

    One that says nothing, or cannot be read, is for every photo that its name fits.
    """
    if loosen(stem_of(sidecar.name)) != loosen(stem_of(photo.name)):
        return True
    try:
        properties = xmp.properties_of(xmp.parse_sidecar(sidecar))
    except FileError:
        return True
    own = suffix_of(photo.name)
    if stated := xmp.first(properties, "photoshop:SidecarForExtension"):
        return own in suffixes_like(stated.lstrip(".").lower())
    # An export inherits the other hints from its RAW, so they count only for a file that is there.
    for suffixes in _hints(properties):
        if own in suffixes:
            return True
        spellings = (case(suffix) for suffix in suffixes for case in (str.lower, str.upper))
        if any(photo.with_suffix(f".{suffix}").exists() for suffix in spellings):
            return False
    return True


def _hints(properties: xmp.Properties) -> Iterator[frozenset[str]]:
    """The suffixes that each hint fits, the surest first. Names go stale when files are renamed."""
    subtype = xmp.first(properties, "dc:format").lower().replace("/", "-").rpartition("-")[2]
    if subtype == "raw":
        yield RAW_SUFFIXES
    elif subtype in PHOTO_SUFFIXES:
        yield suffixes_like(subtype)
    for name in ("crs:RawFileName", "xmpMM:DerivedFrom", "xmpMM:PreservedFileName"):
        suffix = suffix_of(PureWindowsPath(xmp.first(properties, name)).name)
        if suffix in PHOTO_SUFFIXES:
            yield suffixes_like(suffix)
