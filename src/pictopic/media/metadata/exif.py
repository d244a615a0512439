"""Read EXIF tags, among them those that Windows adds."""

from pictopic.keywords import make_keyword, tidy
from pictopic.media.containers.directory import Directory, Exif
from pictopic.media.metadata.fields import Fields, coordinates, decode, first_date, rating

_DESCRIPTION, _MAKE, _MODEL, _RATING = 0x010E, 0x010F, 0x0110, 0x4746
_TAKEN, _DIGITISED = 0x9003, 0x9004
_WINDOWS_TITLE, _WINDOWS_COMMENT, _WINDOWS_KEYWORDS = 0x9C9B, 0x9C9C, 0x9C9E
_LATITUDE, _LONGITUDE = 2, 4


def read_exif(exif: Exif) -> Fields:
    image, photo, gps = exif.image, exif.photo, exif.gps
    if image is None:
        return Fields()
    dated = [directory for directory in (photo, image) if directory]
    names = _windows_text(image, _WINDOWS_KEYWORDS).split(";")
    return Fields(
        keywords=[make_keyword([name]) for name in names],
        title=_windows_text(image, _WINDOWS_TITLE),
        caption=decode(image.data(_DESCRIPTION)) or _windows_text(image, _WINDOWS_COMMENT),
        make=decode(image.data(_MAKE)),
        model=decode(image.data(_MODEL)),
        taken=first_date(*(decode(directory.data(_TAKEN)) for directory in dated)),
        digitised=first_date(*(decode(directory.data(_DIGITISED)) for directory in dated)),
        position=coordinates(_degrees(gps, _LATITUDE), _degrees(gps, _LONGITUDE)) if gps else None,
        rating=rating(image.integer(_RATING)),
    )


def _windows_text(image: Directory, tag: int) -> str:
    return tidy(image.data(tag).decode("utf-16-le", "ignore").partition("\0")[0])


def _degrees(gps: Directory, tag: int) -> float | None:
    if not (parts := gps.numbers(tag)[:3]):
        return None
    degrees: float = sum(part / 60**index for index, part in enumerate(parts))
    return -degrees if gps.data(tag - 1).startswith((b"S", b"W")) else degrees
