"""The text of EXIF, IPTC and comments, which is seldom in the encoding that it declares."""

import codecs
from collections.abc import Iterable

from pictopic.keywords import tidy
from pictopic.text_encodings import likeliest_encoding

# Those that Windows and the classic Mac OS gave their programs.
CODE_PAGES = (
    "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874",
    "cp932", "gb18030", "cp949", "big5", "mac-roman",
)  # fmt: skip
_SAMPLE_BYTES = 4096


def code_page_of(texts: Iterable[bytes]) -> str:
    """The likeliest code page of those texts that are not UTF-8."""
    words = (word for raw in texts if not is_utf8(raw) for word in raw.split())
    if not (sample := b" ".join(word for word in words if not word.isascii())):
        return CODE_PAGES[0]
    found = likeliest_encoding(sample[:_SAMPLE_BYTES], CODE_PAGES)
    return codecs.lookup(found).name if found else CODE_PAGES[0]


def is_utf8(raw: bytes) -> bool:
    """Also if a limit on its length cut the last character of a text in another script."""
    whole = raw.decode("utf-8", "ignore").encode()
    cut = raw.removeprefix(whole)
    return not cut or (len(cut) < 4 and cut[0] >= 0xC2 and not whole.isascii())


def decode(raw: bytes, code_page: str | None = None) -> str:
    """Text that ends at a NUL. Editors add UTF-8 to blocks that are in a code page."""
    raw = raw.partition(b"\0")[0]
    if is_utf8(raw):
        return tidy(raw.decode("utf-8", "ignore"))
    return tidy(raw.decode(code_page or code_page_of([raw]), "replace"))
