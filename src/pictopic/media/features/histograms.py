"""Joint RGB histograms."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from pictopic.arrays import Floats
from pictopic.media.features.regions import Box


def colour_histograms(image: Image.Image, boxes: Sequence[Box], bins: int) -> Floats:
    """(boxes, bins cubed) square roots of shares, so that distances are Hellinger distances."""
    levels = np.asarray(image.convert("RGB"), np.intp) * bins >> 8
    colours = (levels[..., 0] * bins + levels[..., 1]) * bins + levels[..., 2]
    histograms = np.empty((len(boxes), bins**3), np.float32)
    for histogram, box in zip(histograms, boxes, strict=True):
        left, top, right, bottom = np.multiply(box, image.size * 2)
        part = colours[int(top) : int(np.ceil(bottom)), int(left) : int(np.ceil(right))]
        histogram[:] = np.sqrt(np.bincount(part.ravel(), minlength=bins**3) / part.size)
    return histograms
