"""Read EXIF tags, among them those that Windows adds."""

from collections.abc import Iterable
from datetime import datetime

from pictopic.keywords import make_keyword, tidy
from pictopic.media.containers.directory import Directory, Exif
from pictopic.media.metadata.boilerplate import names_an_editor
from pictopic.media.metadata.code_pages import decode
from pictopic.media.metadata.dates import first_date
from pictopic.media.metadata.fields import Fields, coordinates, join_names, rating
from pictopic.media.metadata.keyword_lists import split_joined

_DESCRIPTION, _MAKE, _MODEL, _RATING = 0x010E, 0x010F, 0x0110, 0x4746
_SOFTWARE, _ARTIST, _COPYRIGHT, _USER_COMMENT = 0x0131, 0x013B, 0x8298, 0x9286
# Each date with the tag of its zone.
_TAKEN, _DIGITISED, _MODIFIED = (0x9003, 0x9011), (0x9004, 0x9012), (0x0132, 0x9010)
_WINDOWS_TITLE, _WINDOWS_COMMENT, _WINDOWS_AUTHOR = 0x9C9B, 0x9C9C, 0x9C9D
_WINDOWS_KEYWORDS, _WINDOWS_SUBJECT = 0x9C9E, 0x9C9F
_LATITUDE, _LONGITUDE = 2, 4


def read_exif(exif: Exif, known_names: Iterable[str] = ()) -> Fields:
    """`known_names` are those in the photo's other lists of keywords."""
    image, photo, gps = exif.image, exif.photo, exif.gps
    if image is None:
        return Fields()
    directories = [directory for directory in (photo, image) if directory]

    def date(tag: int, zone_tag: int) -> datetime | None:
        zone = decode(directories[0].data(zone_tag))
        return first_date(*(decode(directory.data(tag)) + zone for directory in directories))

    names = split_joined(_windows_text(image, _WINDOWS_KEYWORDS).split(";"), known_names)
    comment = _windows_text(image, _WINDOWS_COMMENT)
    return Fields(
        keywords=[make_keyword([name]) for name in names],
        title=_windows_text(image, _WINDOWS_TITLE),
        caption=decode(image.data(_DESCRIPTION)) or comment,
        comments=[_windows_text(image, _WINDOWS_SUBJECT), comment, *map(_comment, directories)],
        creator=decode(image.data(_ARTIST)) or _windows_text(image, _WINDOWS_AUTHOR),
        # The photographer's notice, then the editor's.
        rights=join_names(map(decode, image.data(_COPYRIGHT).split(b"\0", 2)[:2])),
        make=decode(image.data(_MAKE)),
        model=decode(image.data(_MODEL)),
        taken=date(*_TAKEN),
        digitised=date(*_DIGITISED),
        modified=None if names_an_editor(decode(image.data(_SOFTWARE))) else date(*_MODIFIED),
        position=coordinates(_degrees(gps, _LATITUDE), _degrees(gps, _LONGITUDE)) if gps else None,
        rating=rating(image.integer(_RATING)),
    )


def _comment(directory: Directory) -> str:
    """Its first eight bytes should name its encoding."""
    raw = directory.data(_USER_COMMENT)
    encoding, text = raw[:8].rstrip(b"\0 ").upper(), raw[8:]
    if encoding == b"UNICODE":
        # The file's byte order should hold, but editors change one without the other.
        lead = text[::2].count(0) - text[1::2].count(0)
        is_big = text.startswith(b"\xfe\xff") or (
            lead > 1 if abs(lead) > 1 else directory.order == ">"
        )
        is_big = is_big and not text.startswith(b"\xff\xfe")
        wide = text.decode("utf-16-be" if is_big else "utf-16-le", "ignore")
        return tidy(wide.partition("\0")[0].removeprefix("\ufeff"))
    return plain_comment(text if encoding in (b"", b"ASCII", b"JIS") else raw)


def plain_comment(raw: bytes) -> str:
    """Cameras also keep binary data in comments."""
    text = raw.partition(b"\0")[0]
    is_binary = raw[len(text) :].strip(b"\0 ") or min(b"".join(text.split()), default=32) < 32
    return "" if is_binary else decode(text)


def _windows_text(image: Directory, tag: int) -> str:
    return tidy(image.data(tag).decode("utf-16-le", "ignore").partition("\0")[0])


def _degrees(gps: Directory, tag: int) -> float | None:
    if not (parts := gps.numbers(tag)[:3]):
        return None
    degrees: float = sum(part / 60**index for index, part in enumerate(parts))
    return -degrees if gps.data(tag - 1).startswith((b"S", b"W")) else degrees
