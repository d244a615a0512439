"""One view of a photo's EXIF, IPTC, XMP and sidecars."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pictopic.errors import FileError
from pictopic.keywords import MAX_KEYWORD_CHARACTERS, Keyword, fold, merge_keywords
from pictopic.media.containers import open_container
from pictopic.media.containers.base import Container
from pictopic.media.containers.raw import Raw
from pictopic.media.containers.source import Unreadable
from pictopic.media.fingerprint import fingerprint_of
from pictopic.media.isolation import isolated
from pictopic.media.metadata import xmp
from pictopic.media.metadata.boilerplate import is_boilerplate
from pictopic.media.metadata.code_pages import decode
from pictopic.media.metadata.dates import date_in_name, first_date, local_time
from pictopic.media.metadata.exif import plain_comment, read_exif
from pictopic.media.metadata.fields import Fields, join_names, one_place
from pictopic.media.metadata.iptc import with_iptc
from pictopic.media.metadata.keyword_lists import without_internal_tags, without_repeated_parents
from pictopic.media.metadata.ownership import is_sidecar_of
from pictopic.media.metadata.takeout import read_takeout
from pictopic.media.takeout_names import takeout_beside

MAX_KEYWORDS = 10_000
MAX_COMMENT_CHARACTERS = 10_000

_Value = TypeVar("_Value")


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
    with open_container(path) as container:
        return fingerprint_of(container), _metadata_of(container, path, sidecar)


@isolated
def read_metadata(path: Path, sidecar: Path | None = None) -> Metadata:
    """Read a photo's metadata. A damaged sidecar or XMP block is passed over, as a problem."""
    with open_container(path) as container:
        return _metadata_of(container, path, sidecar)


def _metadata_of(container: Container, path: Path, sidecar: Path | None) -> Metadata:
    problems: list[FileError] = []
    edited, takeout = _read_beside(path, sidecar, problems)
    width, height = _upright_size(container)
    packets = _read_packets(container, path, problems)
    embedded = with_iptc(packets, container.iptc, container.iptc_digest)
    names = (name for source in embedded for each in source.keywords or () for name in each)
    exif = read_exif(container.exif, names)
    texts = _read_texts(container)
    sources = [edited, takeout, *embedded, exif, texts]
    # For what the camera recorded, EXIF is the original and the embedded XMP a copy.
    recorded = [edited, takeout, exif, *embedded, texts]

    holder = path if sidecar is None or edited.keywords is None else sidecar
    keywords = _keywords(sources if edited.keywords is None else [edited], holder, problems)
    camera = _first(map(_camera, [exif, *sources])) or ""

    def written(texts: Iterable[str]) -> list[str]:
        return [text for text in texts if text and not is_boilerplate(text, camera)]

    title = _first(written(source.title for source in sources)) or ""
    caption = _first(written(source.caption for source in sources)) or ""
    comments = written(text for source in sources for text in source.comments)
    comments = _distinct(text for text in comments if text not in (title, caption))
    place = one_place(place for source in sources for place in source.places)
    shown = next((source.also_shown for source in sources if source.also_shown), [])
    people = _first(source.people for source in sources)
    position = _first(source.position for source in recorded)
    return Metadata(
        keywords=keywords,
        title=title,
        caption=caption,
        comment="\n".join(comments)[:MAX_COMMENT_CHARACTERS],
        people=tuple(_distinct(people or ())),
        creator=_first(written(source.creator for source in sources)) or "",
        rights=_first(written(source.rights for source in sources)) or "",
        label=next((source.label for source in sources if source.label is not None), ""),
        place=join_names(map(str, [place, *filter(place.contradicts, shown)])),
        city=place.city,
        region=place.region,
        country=place.country,
        camera=camera,
        taken=_taken(recorded, exif, path.name),
        latitude=position[0] if position else None,
        longitude=position[1] if position else None,
        rating=_first(source.rating for source in sources),
        width=width,
        height=height,
        problems=tuple(problems),
    )


def _read_beside(
    path: Path, sidecar: Path | None, problems: list[FileError]
) -> tuple[Fields, Fields]:
    """What the photo's sidecar says, and its file from Google Takeout."""
    edited = takeout = Fields()
    try:
        if sidecar is not None and is_sidecar_of(sidecar, path):
            edited = xmp.read_sidecar(sidecar)
    except FileError as error:
        problems.append(error)
    try:
        if name := takeout_beside(path):
            takeout = read_takeout(path.with_name(name))
    except FileError as error:
        problems.append(error)
    return edited, takeout


def _read_packets(container: Container, path: Path, problems: list[FileError]) -> list[Fields]:
    packets = []
    for packet in container.xmp:
        try:
            packets.append(xmp.read_packet(packet))
        except Unreadable as error:
            problems.append(FileError(path, str(error)))
            packets.append(xmp.salvage(packet))
    return packets


def _read_texts(container: Container) -> Fields:
    """The format's own comments, and PNG's named texts."""

    def text(key: str) -> str:
        return decode(container.texts.get(key, b""))

    return Fields(
        title=text("title"),
        caption=text("description"),
        comments=[text("comment"), *map(plain_comment, container.comments[:16])],
        creator=text("author"),
        rights=text("copyright"),
        digitised=first_date(text("creation time")),
    )


def _keywords(
    sources: list[Fields], holder: Path, problems: list[FileError]
) -> tuple[Keyword, ...]:
    keywords = [keyword for source in sources for keyword in source.keywords or ()]
    keywords = list(dict.fromkeys(keywords))
    if len(keywords) > MAX_KEYWORDS or any(map(_is_too_long, keywords)):
        keywords = [keyword for keyword in keywords[:MAX_KEYWORDS] if not _is_too_long(keyword)]
        limits = f"{MAX_KEYWORDS:,} keywords of {MAX_KEYWORD_CHARACTERS:,} characters"
        problems.append(FileError(holder, f"it goes past the limit of {limits}"))
    assigned = {keyword for source in sources for keyword in source.assigned}
    return merge_keywords(without_repeated_parents(without_internal_tags(keywords), assigned))


def _taken(sources: list[Fields], exif: Fields, name: str) -> str | None:
    named = date_in_name(name)
    dates = [*(each.taken for each in sources), *(each.digitised for each in sources)]
    return local_time([*dates, named, exif.modified], clocks=[exif.taken, exif.digitised, named])


def _distinct(texts: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for text in filter(None, texts):
        spellings.setdefault(fold(text), text)
    return list(spellings.values())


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
