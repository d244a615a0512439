"""TIFF, and large or 16-bit PNG, through libvips, which reduces a picture as it reads it."""

import logging
from typing import Any

import numpy as np
import numpy.typing as npt
import pyvips
from PIL import Image

from pictopic.media.containers.png import Png
from pictopic.media.containers.source import Unreadable
from pictopic.media.containers.tiff import Tiff
from pictopic.media.decode.budget import reserve

logging.getLogger("pyvips").addHandler(logging.NullHandler())
pyvips.cache_set_max(0)

_ROWS_IN_FLIGHT = 1024
_MAX_TWELVE_BITS = 4095


def stream(container: Png | Tiff, factor: int) -> tuple[Image.Image, bytes | None]:
    """The picture reduced by `factor`, and its colour profile."""
    file = container.source.file
    file.seek(0)
    source = pyvips.SourceCustom()
    source.on_read(file.read)
    source.on_seek(file.seek)
    load = (
        pyvips.Image.pngload_source if isinstance(container, Png) else pyvips.Image.tiffload_source
    )
    try:
        with reserve(_memory_needed(container, factor)):
            return _reduce(
                load(source, access="sequential", fail_on="error", unlimited=True), factor
            )
    except pyvips.Error as error:
        # Its details come from a buffer that all threads share, so they may be another file's.
        raise Unreadable("the image data is damaged, or of a kind that cannot be read") from error


def _memory_needed(container: Png | Tiff, factor: int) -> int:
    width, height = container.size
    if isinstance(container, Png):
        row_bytes = width * container.pixel_bytes
        held = row_bytes * height if container.interlaced else 0
    else:
        row_bytes, held = container.row_bytes, container.block_bytes()
    return held + row_bytes * (min(height, _ROWS_IN_FLIGHT) + 16 * height // factor**2)


def _reduce(image: Any, factor: int) -> tuple[Image.Image, bytes | None]:
    profile = image.get("icc-profile-data") if image.get_typeof("icc-profile-data") else None
    if image.interpretation in ("lab", "labq", "labs"):
        image, profile = image.colourspace("srgb"), None
    colours = 4 if image.interpretation == "cmyk" else 3 if image.bands >= 3 else 1
    has_alpha = image.bands > colours and colours != 4
    white = {"uchar": 255, "ushort": 65535}.get(image.format)
    has_alpha = has_alpha and white is not None
    image = image[: colours + has_alpha]
    if has_alpha:
        image = image.premultiply(max_alpha=white).shrink(factor, factor, ceil=True)
        image = image.unpremultiply(max_alpha=white)
    else:
        image = image.shrink(factor, factor, ceil=True)
    values = np.atleast_3d(image.cast("float").numpy()).reshape(image.height, image.width, -1)
    mode = {1: "L", 3: "RGB", 4: "CMYK"}[colours] + "A" * has_alpha
    pixels = _to_eight_bits(values, white).tobytes()
    return Image.frombytes(mode, (image.width, image.height), pixels), profile


def _to_eight_bits(values: npt.NDArray[np.float32], white: float | None) -> npt.NDArray[np.uint8]:
    values = np.nan_to_num(values, posinf=0, neginf=0).astype(np.float64)
    black, brightest = min(0.0, values.min()), values.max()
    if white is None:
        white = max(brightest, 1)
    elif white > _MAX_TWELVE_BITS >= brightest:
        # Instruments store 8 to 12 bits in 16, which at face value would be black.
        white = max(255, 2 ** int(brightest).bit_length() - 1)
    scaled: npt.NDArray[np.float64] = (values - black) * (255 / (white - black))
    return scaled.round().clip(0, 255).astype(np.uint8)
