"""The cheapest way from each format to a reduced picture."""

import io
import math
import warnings
from contextlib import suppress
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple

from PIL import Image, ImageFile

from pictopic.media.containers.base import Container
from pictopic.media.containers.boxed import Jpeg2000, JpegXl
from pictopic.media.containers.heif import Heif
from pictopic.media.containers.jpeg import Jpeg
from pictopic.media.containers.png import Png
from pictopic.media.containers.psd import Psd
from pictopic.media.containers.raw import Raw
from pictopic.media.containers.source import TRUNCATED, Source, Unreadable, skip_if_damaged
from pictopic.media.containers.tiff import Tiff
from pictopic.media.decode.budget import check_size, reserve
from pictopic.media.decode.unended import completions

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
    "JPEG2000": _Plugin("PIL.Jpeg2KImagePlugin", "Jpeg2KImageFile", 24),
    "PNG": _Plugin("PIL.PngImagePlugin", "PngImageFile", 4),
    "TIFF": _Plugin("PIL.TiffImagePlugin", "TiffImageFile", 8),
    "GIF": _Plugin("PIL.GifImagePlugin", "GifImageFile", 2),
    "BMP": _Plugin("PIL.BmpImagePlugin", "BmpImageFile", 4),
    "WEBP": _Plugin("PIL.WebPImagePlugin", "WebPImageFile", 16),
    "AVIF": _Plugin("PIL.AvifImagePlugin", "AvifImageFile", 12),
    "HEIF": _Plugin("pillow_heif.as_plugin", "HeifImageFile", 8),
}
_STREAMED_PNG_PIXELS = 16_000_000
_SAME_SHAPE = 0.01
_BAND_PIXELS = 1 << 20
_RAW_PIXEL_BYTES = 6
_JXL_PIXEL_BYTES = 16


def decode(container: Container, size: int, from_preview: bool = False) -> Decoded:
    if isinstance(container, Raw):
        return _decode_raw(container, size)
    check_size(*container.size)
    orientation = container.orientation()
    if isinstance(container, Heif) and container.format == "HEIF" and container.has_rotation_box:
        orientation = 1  # libheif applies the box
    # Some decoders fill in what is missing. JPEG's own notices, and finding its end costs a read.
    if isinstance(container, Jpeg):
        if from_preview and (preview := _jpeg_preview(container, size)):
            return Decoded(*preview, orientation)
        return Decoded(*_decode_jpeg(container, size), orientation)
    if any(start + length > container.source.size for start, length in container.picture().spans):
        raise Unreadable(TRUNCATED)
    if isinstance(container, JpegXl):
        return Decoded(*_decode_jxl(container, size), orientation)
    if isinstance(container, Psd):
        return Decoded(*_decode_psd(container, size), orientation)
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
    if isinstance(container, Jpeg2000):
        halvings = _usable_halvings(container, size)
        image.reduce = halvings  # type: ignore[assignment, method-assign]
        needed = needed // 4**halvings + container.source.size
    with reserve(needed + (container.coefficient_bytes if isinstance(container, Jpeg) else 0)):
        image.load()
        if isinstance(container, Jpeg2000):
            image.reduce = 0  # type: ignore[assignment, method-assign]  # makes it a method again
        profile = image.info.get("icc_profile")
        reduced = _reduce(image, size)
        del image  # before its memory is promised to another thread
    return reduced, profile


def _usable_halvings(container: Jpeg2000, size: int) -> int:
    """Pillow fails where it rounds a side down, since OpenJPEG rounds it up."""
    most = min(container.halvings(), _factor(container.size, size).bit_length() - 1)
    return max(
        count
        for count in range(most + 1)
        if all(-side % 2**count <= 2**count // 2 for side in container.size)
    )


def _jpeg_preview(container: Jpeg, size: int) -> tuple[Image.Image, bytes | None] | None:
    """None unless it is large enough and has the photo's shape, and so neither bars nor a turn."""
    with skip_if_damaged(), suppress(OSError, SyntaxError):
        if data := container.camera_preview():
            preview = Jpeg(Source(io.BytesIO(data)))
            across, down = (
                small / full for small, full in zip(preview.size, container.size, strict=True)
            )
            if min(preview.size) >= size and math.isclose(across, down, rel_tol=_SAME_SHAPE):
                profile = _open(container.format, container.source.file).info.get("icc_profile")
                return _decode_with_pillow(preview, size)[0], profile
    return None


def _decode_jpeg(container: Jpeg, size: int) -> tuple[Image.Image, bytes | None]:
    try:
        return _decode_with_pillow(container, size)
    except OSError:
        # At a small size, the last scans of a progressive file leave no trace.
        compared = max(size, min(container.size) // 3) if container.coefficient_bytes else size
        (image, profile), (other, _) = (
            _decode_with_pillow(Jpeg(Source(io.BytesIO(data))), compared)
            for data in completions(container)
        )
        if image.tobytes() != other.tobytes():
            raise
        return _reduce(image, size), profile


def _decode_jxl(container: JpegXl, size: int) -> tuple[Image.Image, bytes | None]:
    import pylibjxl

    (width, height), source = container.size, container.source
    with reserve(width * height * _JXL_PIXEL_BYTES + source.size):
        # Only the codestream, so that the library unpacks no boxes.
        codestream = b"".join(source.peek(*span) for span in container.picture().spans)
        pixels, metadata = pylibjxl.decode(codestream, metadata=True)
        return _reduce(Image.fromarray(pixels), size), metadata.get("icc")


def _decode_psd(container: Psd, size: int) -> tuple[Image.Image, bytes | None]:
    from psd_tools import PSDImage

    if not container.is_flattened:
        if not container.thumbnail:
            raise Unreadable('it has only layers; save it with "Maximize Compatibility"')
        return _decode_jpeg(Jpeg(Source(io.BytesIO(container.thumbnail))), size)
    width, height = container.size
    with reserve(height * (3 * container.channels * container.row_bytes + 8 * width)):
        image = PSDImage.open(io.BytesIO(container.without_layers())).topil(apply_icc=False)
        if image is None:
            raise Unreadable("it holds no picture")
        return _reduce(image, size), None if image.mode == "LAB" else container.profile


def _reduce(image: Image.Image, size: int) -> Image.Image:
    if image.mode == "I;16":
        image = image.point(lambda value: value / 256).convert("L")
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
