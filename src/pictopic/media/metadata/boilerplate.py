"""Tell what a person wrote from what cameras and programs put in captions and comments."""

import re

from pictopic.keywords import fold

_MAKERS = (
    "agfa agfaphoto benq canon casio epson fuji fujifilm ge hp jvc kodak konica kyocera leica"
    " lumix medion minolta nikon olympus panasonic pentax polaroid praktica ricoh rollei samsung"
    " sanyo sigma sony toshiba traveler vivitar"
)
_DEVICE_WORDS = {"camera", "csc", "dcf", "dcim", "digicam", "dsc", "exif", "jpeg", "jpg"}
_FILLER = "digital still picture pictures image photo ver version imaging corp co ltd"
_PROGRAMS = (
    r"gimp|gd-jpeg|ijg|imagemagick|graphicsmagick|photoshop|jpegmini|irfanview|paint\.net|acdsee"
    r"|acd systems|picasa|inkscape|ezgif|openjpeg|kakadu-v|jasper v|matlab"
    r"|ghostscript|vuescan|lightroom|darktable|digikam|affinity|snapseed|windows photo|quicktime"
)
# In folded form.
_STOCK_TEXT = re.compile(
    r"default|samsung|unknown|none|null|\(null\)|(binary |user ?)comments?|ascii|charset=.*"
    r"|dcim[\\/].*|<.{0,200} samsung .{0,200}>|<samsung .*>|<\w+ digital camera>"
    # The shooting modes of phones.
    r"|dav|cof|sdr|hdr|hdrpl|mde|nor|rhdr|oznor|ptr|smart|fbt|rbt|bty|mmexport\d+|oplus_\d+"
    r"|(file )?(creator:|(created|written|generated|compressed|optimi[sz]ed|made|resized)"
    r" (by|with|in|using)) (the |adobe )?"
    rf"({_PROGRAMS}).{{0,60}}|lead technologies.*|intel\(r\) .*|applemark|lavc[\d.]+"
    r"|handmade software.*|acd systems digital imaging|processed with vsco.*"
    # Settings and other data.
    r'|imagej=.*|\{ ?".*|<\?xml .*|(\w[\w -]{0,30} ?[=:] ?-?[\d.]*(null)?[;,] ?){3}.*'
    r"|(\w{1,30}=\S* ){3}.*|.*\ufffd.*\ufffd.*|\W*"
)
_SHOUTED_CAMERA = re.compile(r"[A-Z\d -]{1,30} DIGITAL (STILL )?CAMERA[\d ]*")
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE_CHARACTERS = 500


def is_boilerplate(text: str, camera: str = "") -> bool:
    """`camera` is the photo's make and model, which say nothing as a caption."""
    folded = fold(text[:_SAMPLE_CHARACTERS])
    if folded == fold(camera) or _STOCK_TEXT.fullmatch(folded) or _SHOUTED_CAMERA.fullmatch(text):
        return True
    words = set(_WORD.findall(folded))
    makers = words.intersection(_MAKERS.split())
    if words.difference(makers, _DEVICE_WORDS, _FILLER.split(), _WORD.findall(fold(camera))):
        return False
    # A person may mean Mount Fuji, or a photo of a camera.
    return bool(words & _DEVICE_WORDS and folded != "camera") or bool(makers and text.isupper())


def names_an_editor(software: str) -> bool:
    return bool(re.search(_PROGRAMS, fold(software)))
