"""Colour profiles and transparency."""

import io
from functools import lru_cache

from PIL import Image, ImageCms, ImageStat

_WHITE, _DARK_GREY = (255, 255, 255), (64, 64, 64)
_NEARLY_WHITE = 235


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """An "RGB" image from one in L, LA, RGB, RGBA or CMYK."""
    alpha = None
    if image.mode in ("LA", "RGBA"):
        alpha, image = image.getchannel("A"), image.convert(image.mode[:-1])
    if profile and (transform := _transform(profile, image.mode)):
        image = transform.apply(image)
    if image.mode != "RGB":
        image = image.convert("RGB")
    return image if alpha is None else _flatten(image, alpha)


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for sRGB itself, and for a profile that is damaged or does not fit the pixels."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if source.profile.profile_description in ("sRGB", "sRGB IEC61966-2.1", "sRGB built-in"):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ValueError, ImageCms.PyCMSError):
        return None


def _flatten(image: Image.Image, alpha: Image.Image) -> Image.Image:
    """Lay the picture on white, unless all of it would vanish there."""
    opaque = alpha.point([0] * 128 + [255] * 128)
    is_white = opaque.getbbox() and all(
        darkest >= _NEARLY_WHITE for darkest, _ in ImageStat.Stat(image, opaque).extrema
    )
    canvas = Image.new("RGB", image.size, _DARK_GREY if is_white else _WHITE)
    canvas.paste(image, mask=alpha)
    return canvas
