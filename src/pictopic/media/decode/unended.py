"""JPEG files that lack their end marker, as some phones and webcams write them."""

import re

from pictopic.media.containers.jpeg import Jpeg

_NEXT_PICTURE = re.compile(rb"\xff[\xd8\xd9]")
_MAX_BYTES = 256 << 20
_END = b"\xff\xd9"
_FILLERS = (b"\x55" * 64, b"\xb6" * 64)


def completions(jpeg: Jpeg) -> list[bytes]:
    """The file, ended in two ways. They decode alike only if none of its picture is missing."""
    data = jpeg.source.peek(0, min(jpeg.source.size, _MAX_BYTES))
    if following := _NEXT_PICTURE.search(data, jpeg.scan_start):
        data = data[: following.start()]
    # A copy in progress may be padded with zeros. One can be the picture's own.
    data = data[: len(data.rstrip(b"\0")) + 1]
    return [data + filler + _END for filler in _FILLERS]
