"""One view of a photo's EXIF, IPTC, XMP and sidecar."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pictopic.errors import FileError
from pictopic.keywords import MAX_KEYWORD_CHARACTERS, Keyword, fold, merge_keywords, tidy
from pictopic.media.containers import open_container
from pictopic.media.containers.base import Container
from pictopic.media.containers.png import Png
from pictopic.media.containers.raw import Raw
from pictopic.media.containers.source import Unreadable
from pictopic.media.fingerprint import fingerprint
from pictopic.media.isolation import isolated
from pictopic.media.metadata import xmp
from pictopic.media.metadata.exif import read_exif
from pictopic.media.metadata.fields import Fields
from pictopic.media.metadata.iptc import read_iptc
from pictopic.media.metadata.ownership import is_sidecar_of

MAX_KEYWORDS = 10_000

_Value = TypeVar("_Value")

_INTERNAL_ROOTS = ("darktable", "_digikam_internal_tags_")
# What cameras and scientific software put where a caption belongs, in folded form.
_BOILERPLATE = re.compile(
    r"(olympus|minolta|konica minolta|sanyo|samsung|kodak|pentax|vivitar) digital( still)? camera"
    r"|digital (still )?camera|(exif_)?jpeg[_ ]?(picture|420|422)|sony dsc|samsung( csc)?"
    r"|samsung camera pictures|default|dcim[\\/].*|created with gimp"
    r"|<.{0,200} samsung .{0,200}>|<samsung .*>"
    r"|dav|cof|sdr|hdr|mde|nor|rhdr|oznor|ptr|smart|fbt|rbt|bty|mmexport\d+|oplus_\d+"
    r'|imagej=.*|\{"shape":.*|<\?xml .*|\W*'
)


@dataclass(frozen=True)
class Metadata:
    """Absent text is "". The size is that of the upright picture, and `taken` is local time."""

    keywords: tuple[Keyword, ...] = ()
    title: str = ""
    caption: str = ""
    comment: str = ""
    people: tuple[str, ...] = ()
    creator: str = ""
    rights: str = ""
    label: str = ""
    place: str = ""
    city: str = ""
    region: str = ""
    country: str = ""
    camera: str = ""
    taken: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    rating: int | None = None
    width: int = 0
    height: int = 0
    problems: tuple[FileError, ...] = ()

    @property
    def description(self) -> str:
        """The words on what the photo shows."""
        return "\n".join((self.title, self.caption, self.comment, *self.people))

    @property
    def context(self) -> str:
        """The words on where it was taken, with what and by whom."""
        return "\n".join((self.place, self.camera, self.creator))


def examine(path: Path, sidecar: Path | None) -> tuple[bytes, Metadata]:
    """All that a scan reads of a photo. It is meant for `each_isolated`."""
    return fingerprint(path), read_metadata(path, sidecar)


@isolated
def read_metadata(path: Path, sidecar: Path | None = None) -> Metadata:
    """Read a photo's metadata. A damaged sidecar or XMP block is passed over, as a problem."""
    problems: list[FileError] = []
    edited = Fields()
    if sidecar is not None and is_sidecar_of(sidecar, path):
        try:
            edited = xmp.read_sidecar(sidecar)
        except FileError as error:
            problems.append(error)

    with open_container(path) as container:
        width, height = _upright_size(container)
        embedded = []
        for packet in container.xmp:
            try:
                embedded.append(xmp.read_packet(packet))
            except Unreadable as error:
                problems.append(FileError(path, str(error)))
        names = (name for source in embedded for each in source.keywords or () for name in each)
        iptc = read_iptc(container.iptc, names)
        exif = read_exif(container.exif)
        sources = [edited, *embedded, iptc, exif]
        if isinstance(container, Png):
            title, caption = (container.texts.get(key, "") for key in ("Title", "Description"))
            sources.append(Fields(title=tidy(title), caption=tidy(caption)))

    keywords = edited.keywords
    if keywords is None:
        keywords = [keyword for source in sources for keyword in source.keywords or ()]
    if len(keywords) > MAX_KEYWORDS or any(map(_is_too_long, keywords)):
        keywords = [keyword for keyword in keywords[:MAX_KEYWORDS] if not _is_too_long(keyword)]
        limits = f"{MAX_KEYWORDS:,} keywords of {MAX_KEYWORD_CHARACTERS:,} characters"
        holder = sidecar if sidecar and edited.keywords else path
        problems.append(FileError(holder, f"it goes past the limit of {limits}"))
    # For what the camera recorded, EXIF is the original and the embedded XMP a copy.
    recorded = [edited, exif, *embedded, iptc]
    position = _first(source.position for source in recorded)
    camera = _first(map(_camera, [exif, *sources])) or ""
    return Metadata(
        keywords=merge_keywords(_without_internal_tags(keywords)),
        title=_written_by_a_person((source.title for source in sources), camera),
        caption=_written_by_a_person((source.caption for source in sources), camera),
        place=_first(source.place for source in sources) or "",
        camera=camera,
        taken=_first(source.taken for source in recorded)
        or _first(source.digitised for source in recorded),
        latitude=position[0] if position else None,
        longitude=position[1] if position else None,
        rating=_first(source.rating for source in sources),
        width=width,
        height=height,
        problems=tuple(problems),
    )


def _is_too_long(keyword: Keyword) -> bool:
    return len("|".join(keyword)) > MAX_KEYWORD_CHARACTERS


def _first(values: Iterable[_Value]) -> _Value | None:
    return next((value for value in values if value is not None and value != ""), None)


def _upright_size(container: Container) -> tuple[int, int]:
    width, height = container.size
    if isinstance(container, Raw):
        with container.libraw() as raw:
            width, height = raw.sizes.width, raw.sizes.height
    if not 0 < min(width, height) <= max(width, height) < 2**31:
        raise Unreadable("its header gives no usable size")
    return (height, width) if container.orientation() >= 5 else (width, height)


def _camera(source: Fields) -> str:
    brand = fold(source.make).partition(" ")[0]
    if brand in fold(source.model):
        return source.model
    return f"{source.make} {source.model}".strip()


def _written_by_a_person(texts: Iterable[str], camera: str) -> str:
    for text in filter(None, texts):
        folded = fold(text)
        if folded != fold(camera) and not _BOILERPLATE.fullmatch(folded):
            return text
    return ""


def _without_internal_tags(keywords: list[Keyword]) -> list[Keyword]:
    """Hide an editor's own branch, and the flat names that were written out from it."""
    paths = [keyword for keyword in keywords if len(keyword) > 1]
    internal = {path for path in paths if fold(path[0]) in _INTERNAL_ROOTS}
    hidden: set[Keyword] = {(name,) for path in internal for name in path}
    hidden -= {(name,) for path in paths if path not in internal for name in path}
    hidden |= internal
    return [keyword for keyword in keywords if keyword not in hidden]
