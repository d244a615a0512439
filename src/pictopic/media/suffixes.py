"""The file names that are taken for photos. The format itself is told from the content."""

_RAW = (
    "3fr arw cr2 cr3 crw dcr dng erf fff iiq k25 kdc mef mos mrw nef nrw orf pef raf rw2 rwl"
    " sr2 srf srw"
)
_RENDERED = "avif bmp gif heic heif hif jfif jpe jpeg jpg png tif tiff webp"

RAW_SUFFIXES = frozenset(_RAW.split())
PHOTO_SUFFIXES = RAW_SUFFIXES | frozenset(_RENDERED.split())

_SYNONYMS = ("jfif jpe jpeg jpg", "tif tiff", "heic heif hif")


def suffixes_like(suffix: str) -> frozenset[str]:
    """All the suffixes of the format that this one names."""
    groups = (frozenset(group.split()) for group in _SYNONYMS)
    return next((group for group in groups if suffix in group), frozenset([suffix]))
