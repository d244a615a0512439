"""The cheapest way from each format to a reduced picture."""

import io
import warnings
from contextlib import suppress
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple

from PIL import Image, ImageFile

from pictopic.media.containers.base import Container
from pictopic.media.containers.heif import Heif
from pictopic.media.containers.jpeg import Jpeg
from pictopic.media.containers.png import Png
from pictopic.media.containers.raw import Raw
from pictopic.media.containers.source import TRUNCATED, Source, Unreadable, skip_if_damaged
from pictopic.media.containers.tiff import Tiff
from pictopic.media.decode.budget import check_size, reserve

# Pillow warns of damaged metadata, which is not read through it. Filters cannot be per thread.
warnings.filterwarnings("ignore", module=r"PIL\.")


class Decoded(NamedTuple):
    image: Image.Image
    profile: bytes | None
    orientation: int  # what remains to be applied


class _Plugin(NamedTuple):
    module: str
    name: str
    pixel_bytes: int  # the peak memory of a decode, for each pixel


_PLUGINS = {
    "JPEG": _Plugin("PIL.JpegImagePlugin", "JpegImageFile", 4),
    "PNG": _Plugin("PIL.PngImagePlugin", "PngImageFile", 4),
    "TIFF": _Plugin("PIL.TiffImagePlugin", "TiffImageFile", 8),
    "GIF": _Plugin("PIL.GifImagePlugin", "GifImageFile", 2),
    "BMP": _Plugin("PIL.BmpImagePlugin", "BmpImageFile", 4),
    "WEBP": _Plugin("PIL.WebPImagePlugin", "WebPImageFile", 16),
    "AVIF": _Plugin("PIL.AvifImagePlugin", "AvifImageFile", 12),
    "HEIF": _Plugin("pillow_heif.as_plugin", "HeifImageFile", 8),
}
_STREAMED_PNG_PIXELS = 16_000_000
_BAND_PIXELS = 1 << 20
_RAW_PIXEL_BYTES = 6


def decode(container: Container, size: int) -> Decoded:
    if isinstance(container, Raw):
        return _decode_raw(container, size)
    check_size(*container.size)
    orientation = container.orientation()
    if isinstance(container, Heif) and container.format == "HEIF" and container.has_rotation_box:
        orientation = 1  # libheif applies the box
    # Some decoders fill in what is missing. JPEG's own notices, and finding its end costs a read.
    if not isinstance(container, Jpeg):
        spans = container.picture().spans
        if any(start + length > container.source.size for start, length in spans):
            raise Unreadable(TRUNCATED)
    if isinstance(container, Tiff) and container.is_eight_bit_lab:
        # libvips fails on these. Pillow turns a TIFF upright as it loads it.
        return Decoded(_decode_with_pillow(container, size)[0], None, 1)
    if isinstance(container, Tiff) or (isinstance(container, Png) and _is_heavy(container)):
        from pictopic.media.decode.streaming import stream

        return Decoded(*stream(container, _factor(container.size, size)), orientation)
    return Decoded(*_decode_with_pillow(container, size), orientation)


def _is_heavy(png: Png) -> bool:
    return png.bit_depth == 16 or png.size[0] * png.size[1] > _STREAMED_PNG_PIXELS


def _factor(sides: tuple[int, int], size: int) -> int:
    return max(1, min(sides) // size)


def _open(format: str, file: BinaryIO) -> ImageFile.ImageFile:
    # Not Image.open, whose limit on size knows nothing of reduced decoding.
    plugin = _PLUGINS[format]
    file.seek(0)
    image: ImageFile.ImageFile = getattr(import_module(plugin.module), plugin.name)(file)
    return image


def _decode_with_pillow(container: Container, size: int) -> tuple[Image.Image, bytes | None]:
    image = _open(container.format, container.source.file)
    image.draft(None, (size, size))
    needed = image.width * image.height * _PLUGINS[container.format].pixel_bytes
    with reserve(needed + (container.coefficient_bytes if isinstance(container, Jpeg) else 0)):
        image.load()
        profile = image.info.get("icc_profile")
        reduced = _reduce(image, size)
        del image  # before its memory is promised to another thread
    return reduced, profile


def _reduce(image: Image.Image, size: int) -> Image.Image:
    factor = _factor(image.size, size)
    if image.has_transparency_data:
        mode = "LA" if image.mode in ("1", "L", "LA") else "RGBA"
    elif image.mode in ("L", "RGB", "CMYK"):
        return image.reduce(factor)
    else:
        mode = "L" if image.mode == "1" else "RGB"
    # Converted band by band, to spare a copy at full size.
    width, height = image.size
    reduced = Image.new(mode, (-(-width // factor), -(-height // factor)))
    rows = factor * max(1, _BAND_PIXELS // (width * factor))
    for top in range(0, height, rows):
        band = image.crop((0, top, width, min(top + rows, height)))
        reduced.paste(band.convert(mode).reduce(factor), (0, top // factor))
    return reduced


def _decode_raw(container: Raw, size: int) -> Decoded:
    import rawpy

    orientation = container.orientation()
    with container.libraw() as raw:
        width, height = raw.sizes.width, raw.sizes.height
        check_size(width, height)
        preview, profile = _raw_preview(raw, size)
    if preview is not None and min(preview.size) >= min(size, width, height):
        is_turned = (preview.width - preview.height) * (width - height) < 0
        return Decoded(preview, profile, 1 if is_turned and orientation >= 5 else orientation)
    # Opened anew, since a failed preview leaves LibRaw in no state to go on.
    with reserve(width * height * _RAW_PIXEL_BYTES), container.libraw() as raw:
        try:
            half_size = min(width, height) >= 2 * size
            pixels = raw.postprocess(half_size=half_size, use_camera_wb=True, user_flip=0)
        except rawpy.LibRawError:
            if preview is None:
                raise
            return Decoded(preview, profile, orientation)
        return Decoded(_reduce(Image.fromarray(pixels), size), None, orientation)


def _raw_preview(raw: Any, size: int) -> tuple[Image.Image | None, bytes | None]:
    import rawpy

    with skip_if_damaged(), suppress(rawpy.LibRawError, OSError, SyntaxError):
        preview = raw.extract_thumb()
        if preview.format == rawpy.ThumbFormat.JPEG:
            return _decode_with_pillow(Jpeg(Source(io.BytesIO(preview.data))), size)
        return _reduce(Image.fromarray(preview.data), size), None
    return None, None
