"""What names and capture times say of two files: one picture, or two frames."""

import os
import re
from datetime import datetime
from functools import lru_cache

from pictopic.keywords import fold
from pictopic.media.suffixes import RAW_SUFFIXES
from pictopic.store.pictures import Capture

_SERIES_SECONDS = 600  # no export and no corrected clock moves a time by less
_ZONE_SECONDS, _FARTHEST_ZONE_SECONDS = 900, 26 * 3600
_FRAMES_APART = 30
_COUNTER = re.compile(r"(\d{3,})")
_ADDITION = re.compile(r"[\W_]+[^\W\d_].*")  # as in IMG_0042-Edit; a bare number may count frames


def stem(file: Capture) -> str:
    return _stem(file.name)


@lru_cache(maxsize=4096)  # a file is set beside many others
def _stem(name: str) -> str:
    return fold(os.path.splitext(name)[0])


def suffix(file: Capture) -> str:
    return os.path.splitext(file.name)[1][1:].lower()


def is_raw(file: Capture) -> bool:
    return suffix(file) in RAW_SUFFIXES


def same_moment(one: Capture, other: Capture) -> bool:
    return one.taken is not None and one.taken == other.taken


def same_size(one: Capture, other: Capture) -> bool:
    """However the camera was held."""
    return {one.width, one.height} == {other.width, other.height}


def named_alike(one: Capture, other: Capture) -> bool:
    """One has the other's name, perhaps with words added."""
    shorter, longer = sorted((stem(one), stem(other)), key=len)
    return longer == shorter or (
        longer.startswith(shorter) and bool(_ADDITION.fullmatch(longer, len(shorter)))
    )


def named_as_twins(one: Capture, other: Capture) -> bool:
    """A RAW file and a rendering of its name."""
    return is_raw(one) != is_raw(other) and stem(one) == stem(other)


def are_other_frames(one: Capture, other: Capture) -> bool:
    """Whether the shutter opened once for each, however alike they look."""
    if one.taken is None or other.taken is None:
        return False
    gap = abs(datetime.fromisoformat(one.taken) - datetime.fromisoformat(other.taken))
    if 0 < (seconds := gap.total_seconds()) <= _SERIES_SECONDS or _are_numbered(one, other):
        return True
    other_zone = seconds % _ZONE_SECONDS == 0 and seconds <= _FARTHEST_ZONE_SECONDS
    # Without a camera, the time may be that of an export.
    return bool(one.camera and other.camera) and not (other_zone or named_alike(one, other))


def _are_numbered(one: Capture, other: Capture) -> bool:
    """Files of one kind whose names differ only by a few counts, as within a second's burst."""
    names, others = _COUNTER.split(one.name), _COUNTER.split(other.name)
    if not same_size(one, other) or one.monochrome != other.monochrome or names[::2] != others[::2]:
        return False
    steps = [abs(int(a) - int(b)) for a, b in zip(names[1::2], others[1::2], strict=True)]
    return 0 < sum(steps) <= _FRAMES_APART
