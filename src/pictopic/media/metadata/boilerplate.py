"""Tell what a person wrote from what cameras and programs put in captions and comments."""

import re

from pictopic.keywords import fold

_MAKERS = (
    "agfa agfaphoto benq canon casio epson fuji fujifilm ge hp jvc kodak konica kyocera leica"
    " lumix medion minolta nikon olympus panasonic pentax polaroid praktica ricoh rollei samsung"
    " sanyo sigma sony toshiba traveler vivitar"
)
_DEVICE = "camera cam dsc dcf dcim exif jpeg jpg csc digicam"
_FILLER = "digital still picture pictures image photo ver version imaging corp co ltd"
_DEVICE_WORDS = frozenset(f"{_MAKERS} {_DEVICE}".split())
_PROGRAMS = (
    r"gimp|gd-jpeg|ijg|imagemagick|graphicsmagick|photoshop|jpegmini|irfanview|paint\.net|acdsee"
    r"|acd systems|picasa|inkscape|ezgif|openjpeg|kakadu|jasper|matlab|ghostscript|pixia|vuescan"
)
# In folded form.
_STOCK_TEXT = re.compile(
    r"default|samsung|unknown|none|null|\(null\)|(binary |user ?)comments?|ascii|charset=.*"
    r"|dcim[\\/].*|<.{0,200} samsung .{0,200}>|<samsung .*>|<\w+ digital camera>"
    # The shooting modes of phones.
    r"|dav|cof|sdr|hdr|hdrpl|mde|nor|rhdr|oznor|ptr|smart|fbt|rbt|bty|mmexport\d+|oplus_\d+"
    rf"|(file )?(creat|writt|generat|compress|optimi[sz]|process|made|resiz)\w*:? .{{0,30}}"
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
    others = words.difference(_DEVICE_WORDS, _FILLER.split(), _WORD.findall(fold(camera)))
    # One such word alone may be the subject: Fuji, a camera.
    is_subject = words == {folded} and not text.isupper()
    return bool(words & _DEVICE_WORDS) and not others and not is_subject
