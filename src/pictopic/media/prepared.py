"""All that indexing needs of a photo's pixels, made in the process that decodes them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL.Image import Image

from pictopic.media.decode.pixels import load_pixels
from pictopic.media.miniature import Miniature, miniature_of


def load_prepared(
    path: Path, size: int, prepare: Callable[[Image], Any] | None
) -> tuple[Any, Miniature]:
    """The image, or what `prepare` makes of it, and its miniature."""
    image = load_pixels(path, size, from_preview=True)
    return prepare(image) if prepare else image, miniature_of(image)
