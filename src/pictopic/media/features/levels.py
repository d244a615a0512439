"""The multi-level features of the cascade (section 6.3 and table 6.1)."""

from PIL import Image

from pictopic.arrays import Floats
from pictopic.media.features.histograms import colour_histograms
from pictopic.media.features.patches import working_copy
from pictopic.media.features.regions import LEVELS
from pictopic.media.features.texture import gabor_texture, gist


def multi_level_features(image: Image.Image, levels: int = 2) -> list[Floats]:
    """Gist and colour of the whole photo, then colour and texture at each finer level.

    Each is (regions, dimension), for the boxes of `LEVELS`.
    """
    image = working_copy(image)
    features = [gist(image)[None], colour_histograms(image, LEVELS[0], bins=16)]
    for boxes in LEVELS[1:levels]:
        features += [colour_histograms(image, boxes, bins=8), gabor_texture(image, boxes)]
    return features
