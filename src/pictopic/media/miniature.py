"""A photo in a few hundred bytes: enough to tell its versions from look-alikes."""

import io
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.WebPImagePlugin import WebPImageFile

from pictopic.arrays import Floats
from pictopic.media.decode.pixels import load_pixels

_AREA = 44 * 44
_SHORTEST, _LONGEST = 12, 160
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
_RIDGE = 1e-8 * np.eye(5)  # for a picture of few levels


class Miniature(NamedTuple):
    pixels: bytes
    """Grey WebP of the photo's shape, at full contrast."""
    monochrome: bool


def miniature_of(image: Image.Image) -> Miniature:
    scale = math.sqrt(_AREA / (image.width * image.height))
    width, height = (min(max(round(side * scale), _SHORTEST), _LONGEST) for side in image.size)
    small = np.asarray(image.resize((width, height), Image.Resampling.HAMMING).convert("YCbCr"))
    planes = small.transpose(2, 0, 1)
    grey = Image.fromarray(_at_full_contrast(planes[0]))
    grey.save(webp := io.BytesIO(), "WEBP", quality=_QUALITY, method=2)
    unframed = planes[:, _FRAME:-_FRAME, _FRAME:-_FRAME].astype(np.float32, "C")
    return Miniature(webp.getvalue(), _is_monochrome(unframed.reshape(3, -1)))


def _at_full_contrast(levels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    darkest, brightest = int(levels.min()), int(levels.max())
    if darkest == brightest:
        return levels
    scale = 255 / (brightest - darkest)
    return (levels * scale - darkest * scale).astype(np.uint8)


def load_miniature(path: Path) -> Miniature:
    return miniature_of(load_pixels(path, _LEAST_DECODED, from_preview=True))


def as_jpeg(pixels: bytes) -> bytes:
    image = Image.fromarray(grey_levels(pixels).astype(np.uint8))
    image.save(jpeg := io.BytesIO(), "JPEG", quality=90)
    return jpeg.getvalue()


def grey_levels(pixels: bytes) -> Floats:
    with WebPImageFile(io.BytesIO(pixels)) as image:
        return np.asarray(image.convert("L"), np.float32)


def agreements(
    miniatures: Mapping[int, bytes], pairs: Sequence[tuple[int, int]]
) -> list[tuple[float, ...]]:
    """Each pair's `Agreement`, as a plain tuple, so that the caller need not load Numba."""
    from pictopic.media.alignment import Agreement, Grey, agreement

    greys = {}
    for photo, pixels in miniatures.items():
        with suppress(OSError, SyntaxError):  # damaged, so the photo counts as unseen
            greys[photo] = Grey(grey_levels(pixels))
    return [
        tuple(agreement(greys[one], greys[other]) if {one, other} <= greys.keys() else Agreement())
        for one, other in pairs
    ]


def _is_monochrome(pixels: Floats) -> bool:
    """Grey or toned: the colour of a pixel is weak, and follows from its brightness.

    `pixels` has a row each for Y, Cb and Cr.
    """
    levels, colour = pixels[0], pixels[1:] - 128
    strength = _lengths(colour).mean()
    if strength > _STRONGEST_TONE:
        return False
    brightness, powers = levels / 128.0 - 1, np.ones((len(_RIDGE), len(levels)))
    for power in range(1, len(powers)):
        powers[power] = powers[power - 1] * brightness
    curve = np.linalg.solve(powers @ powers.T + _RIDGE, powers @ colour.T)
    stray = colour - curve.T @ powers
    if strength < _FAINTEST_TONE:
        return bool((_lengths(stray) < _STRAY_COLOUR).mean() >= _NEARLY_ALL)
    # Compression and scaling blur the strength of a tone at edges, but leave its hue.
    across, along = np.linalg.eigh(colour @ colour.T)[1].T @ stray
    return bool(
        (abs(across) < _STRAY_HUE).mean() >= _NEARLY_ALL
        and along.std() < _UNEVEN_TONE * strength + 1
        # Sand or sky has one hue too, but not from shadows to highlights.
        and np.ptp(np.quantile(levels, [0.1, 0.9])) >= _LEAST_CONTRAST
    )


def _lengths(colour: Floats) -> Floats:
    return np.sqrt(colour[0] ** 2 + colour[1] ** 2)
