"""Recognise a picture by its content, wherever it lies and whatever its metadata says."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from pictopic.media.containers import open_container
from pictopic.media.containers.base import Container, Picture
from pictopic.media.containers.source import Span

# An edit to compressed data changes its length or shifts what follows, so a few samples show it.
_COMPRESSED_WHOLE_BYTES = 1 << 20
_COMPRESSED_SAMPLES = 64
_SAMPLE_BYTES = 4096
# An edit to plain pixels stays where it is. Whole rows are sampled, closer than the model sees.
_PLAIN_WHOLE_BYTES = 16 << 20
_PLAIN_SAMPLES = 768
_MAX_READ_BYTES = 1 << 20


def fingerprint(path: Path) -> bytes:
    """16 bytes that depend on the picture data and its orientation, and on no other metadata."""
    with open_container(path) as container:
        return fingerprint_of(container)


def fingerprint_of(container: Container) -> bytes:
    source, picture = container.source, container.picture()
    # Cut to what exists, so that a partial copy never passes for the whole.
    spans = [Span(start, min(length, source.size - start)) for start, length in picture.spans]
    spans = [span for span in spans if span.length > 0] or [Span(0, source.size)]
    lengths = [span.length for span in spans]
    shape = (container.format, container.size, container.orientation(), lengths)
    digest = hashlib.sha256(repr(shape).encode() + picture.parameters)
    ends = list(accumulate(lengths))
    for start, end in _samples(picture, min(ends[-1], source.size)):
        while start < end:
            index = bisect_right(ends, start)
            left = ends[index] - start
            length = min(left, end - start, _MAX_READ_BYTES)
            digest.update(source.read(spans[index].start + lengths[index] - left, length))
            start += length
    return digest.digest()[:16]


def _samples(picture: Picture, total: int) -> Iterator[tuple[int, int]]:
    """Evenly spaced ranges of the picture data, which include both its ends."""
    whole, count = _COMPRESSED_WHOLE_BYTES, _COMPRESSED_SAMPLES
    if picture.row_bytes:
        whole, count = _PLAIN_WHOLE_BYTES, _PLAIN_SAMPLES
    length = max(_SAMPLE_BYTES, picture.row_bytes)
    if total <= max(whole, count * length):
        yield 0, total
        return
    for index in range(count):
        start = (total - length) * index // (count - 1)
        yield start, start + length
