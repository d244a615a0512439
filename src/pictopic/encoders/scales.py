"""How large a model's similarities run, which differs from one family to the next."""

from typing import NamedTuple


class Scales(NamedTuple):
    text_step: float
    """The text-to-image similarity that is worth one point of relevance."""
    image_step: float
    """The same from image to image, which spreads wider."""
    alike: float
    """The image-to-image similarity from which photos show the same kind of thing."""
    repeating: tuple[float, float]
    """From the first, photos start to repeat each other; at the second they do."""
    related_words: tuple[float, float]
    """From the first, two words' meanings are related; at the second they are the same."""


SIGLIP_SCALES = Scales(
    text_step=0.02, image_step=0.06, alike=0.75, repeating=(0.85, 0.98), related_words=(0.4, 0.75)
)


def scales_of(encoder: object) -> Scales:
    """An encoder of the caller's own need not state them."""
    return getattr(encoder, "scales", SIGLIP_SCALES)
