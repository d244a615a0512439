"""A photo as a person sees it, at no more than the size needed."""

import io
from pathlib import Path
from typing import BinaryIO

from PIL import Image

from pictopic.media.containers import open_container
from pictopic.media.decode.colour import to_srgb
from pictopic.media.decode.decoders import decode
from pictopic.media.isolation import isolated

_PREVIEW_QUALITY = 84
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@isolated
def load_pixels(source: Path | BinaryIO, size: int, from_preview: bool = False) -> Image.Image:
    """The upright sRGB picture, reduced by a whole factor that leaves both sides `size` or more.

    With `from_preview`, a camera's JPEG may be seen through the smaller copy that it holds.
    """
    with open_container(source) as container:
        image, profile, orientation = decode(container, size, from_preview)
        image = to_srgb(image, profile)
        image.info = {}  # or whoever saves it would have it turned and converted again
        return image.transpose(_TURNS[orientation]) if orientation in _TURNS else image


@isolated
def jpeg_within(
    path: Path, bounds: tuple[int, int], size: int, quality: int = _PREVIEW_QUALITY
) -> bytes:
    """A preview that fits the bounds, made from a picture whose sides are `size` or more."""
    image = load_pixels(path, size)
    image.thumbnail(bounds)
    image.save(jpeg := io.BytesIO(), "JPEG", quality=quality)
    return jpeg.getvalue()
