"""Clears a text of what tokenisers refuse or misread."""

import re

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufeff]")


def printable(text: str) -> str:
    """Control characters, lone surrogates and byte order marks become spaces."""
    return _UNPRINTABLE.sub(" ", text)
