"""A photo in a few hundred bytes: enough to tell its versions from look-alikes."""

import io
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from pictopic.arrays import Floats
from pictopic.media.decode.pixels import load_pixels

_AREA = 44 * 44
_SIDES = 12, 160
_QUALITY = 60
_FRAME = 3  # in pixels of the miniature
_LEAST_DECODED = 224  # as for embedding, so that both ways give the same

# In levels of 255.
_FAINTEST_TONE, _STRONGEST_TONE = 4.0, 40.0
_STRAY_COLOUR = 4.5
_STRAY_HUE = 2.3
_LEAST_CONTRAST = 40.0

_UNEVEN_TONE = 0.15  # of the tone's strength
_NEARLY_ALL = 0.995


class Miniature(NamedTuple):
    pixels: bytes
    """Grey WebP of the photo's shape, at full contrast."""
    monochrome: bool


def miniature_of(image: Image.Image) -> Miniature:
    scale = math.sqrt(_AREA / (image.width * image.height))
    width, height = np.clip(np.rint(np.multiply(image.size, scale)), *_SIDES).astype(int).tolist()
    small = image.resize((width, height), Image.Resampling.HAMMING).convert("YCbCr")
    grey = ImageOps.autocontrast(small.getchannel(0))
    grey.save(webp := io.BytesIO(), "WEBP", quality=_QUALITY, method=2)
    unframed = np.asarray(ImageOps.crop(small, _FRAME), np.float32)
    return Miniature(webp.getvalue(), _is_monochrome(unframed.reshape(-1, 3)))


def load_miniature(path: Path) -> Miniature:
    return miniature_of(load_pixels(path, _LEAST_DECODED, from_preview=True))


def as_jpeg(pixels: bytes) -> bytes:
    image = Image.fromarray(grey_levels(pixels).astype(np.uint8))
    image.save(jpeg := io.BytesIO(), "JPEG", quality=90)
    return jpeg.getvalue()


def grey_levels(pixels: bytes) -> Floats:
    with Image.open(io.BytesIO(pixels), formats=["WEBP"]) as image:
        return np.asarray(image.convert("L"), np.float32)


def agreements(
    miniatures: Mapping[int, bytes], pairs: Sequence[tuple[int, int]]
) -> list[tuple[float, ...]]:
    """Each pair's `Agreement`, as a plain tuple, so that the caller need not load Numba."""
    from pictopic.media.alignment import Agreement, Grey, agreement

    greys = {}
    for photo, pixels in miniatures.items():
        with suppress(OSError):  # damaged, so the photo counts as unseen
            greys[photo] = Grey(grey_levels(pixels))
    return [
        tuple(agreement(greys[one], greys[other]) if {one, other} <= greys.keys() else Agreement())
        for one, other in pairs
    ]


def _is_monochrome(pixels: Floats) -> bool:
    """Grey or toned: the colour of a pixel is weak, and follows from its brightness."""
    brightness, colour = pixels[:, 0] / 128 - 1, pixels[:, 1:] - 128
    strength = np.hypot(*colour.T).mean()
    if strength > _STRONGEST_TONE:
        return False
    powers = np.vander(brightness, 5)
    stray = colour - powers @ np.linalg.lstsq(powers, colour)[0]
    if strength < _FAINTEST_TONE:
        return bool(np.quantile(np.hypot(*stray.T), _NEARLY_ALL) < _STRAY_COLOUR)
    # Sand or sky has one hue too, but not from shadows to highlights.
    if np.ptp(np.quantile(pixels[:, 0], [0.1, 0.9])) < _LEAST_CONTRAST:
        return False
    # Compression and scaling blur the strength of a tone at edges, but leave its hue.
    across, along = (stray @ np.linalg.eigh(colour.T @ colour)[1]).T
    return bool(
        np.quantile(abs(across), _NEARLY_ALL) < _STRAY_HUE
        and along.std() < _UNEVEN_TONE * strength + 1
    )
