"""The file names that are taken for photos. The format itself is told from the content."""

_RAW = (
    "3fr arw cr2 cr3 crw dcr dng erf fff iiq k25 kdc mef mos mrw nef nrw orf pef raf rw2 rwl"
    " sr2 srf srw"
)
_RENDERED = (
    "avif bmp gif heic heif hif j2c j2k jfif jp2 jpe jpeg jpf jpg jpx jxl mpo png psb psd tif tiff"
    " webp"
)
_UNREAD = (
    "afphoto ari bay bpg cpt cs1 dcm dds dpx eip exr fit fits flif fpx gpr hdp hdr insp jng jps jxr"
    " kra mdc ora ori pam pbm pcd pct pcx pfm pgf pgm pict pnm ppm psp pspimage pxn qoi raw sgi svg"
    " tga wdp x3f xcf"
)

RAW_SUFFIXES = frozenset(_RAW.split())
PHOTO_SUFFIXES = RAW_SUFFIXES | frozenset(_RENDERED.split())
UNREAD_SUFFIXES = frozenset(_UNREAD.split())
"""Pictures that are only counted, so that their absence is no surprise."""

_SYNONYMS = ("jfif jpe jpeg jpg", "tif tiff", "heic heif hif", "j2c j2k jp2 jpf jpx")


def suffixes_like(suffix: str) -> frozenset[str]:
    """All the suffixes of the format that this one names."""
    groups = (frozenset(group.split()) for group in _SYNONYMS)
    return next((group for group in groups if suffix in group), frozenset([suffix]))
