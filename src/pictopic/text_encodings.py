"""Which encoding some bytes are in."""

import re
from collections.abc import Sequence

_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-32", "iso8859-1", "iso8859-9", "koi8-r", "cp874", "cp932",
    "gb18030", "cp949", "big5", *(f"cp{number}" for number in range(1250, 1259)),
)  # fmt: skip
# A few words are little evidence: on a near tie, España must not become Espańa.
_ODDS_OF_WESTERN = 1.6


def detect_encoding(sample: bytes) -> str | None:
    """A Unicode encoding or a code page in common use; None if the bytes are not text."""
    telling = sample if b"\0" in sample else _telling_words(sample)  # UTF-16 cannot be cut up
    return likeliest_encoding(telling, _ENCODINGS)


def likeliest_encoding(data: bytes, encodings: Sequence[str]) -> str | None:
    import chardet

    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        include_encodings=encodings,
        prefer_superset=True,
        max_bytes=len(data) + 1,
        no_match_encoding=None,
    )
    odds = {"Windows-1252": _ODDS_OF_WESTERN}
    return max(guesses, key=lambda each: each["confidence"] * odds.get(str(each["encoding"]), 1))[
        "encoding"
    ]


def _telling_words(sample: bytes) -> bytes:
    """File names, numbers and lines of plain ASCII would drown the few letters that tell."""
    lines = b" ".join(line for line in sample.splitlines() if not line.isascii())
    words = re.split(rb"[\s,;]", lines)
    return b" ".join(word for word in words if word.isalpha() or not word.isascii())
