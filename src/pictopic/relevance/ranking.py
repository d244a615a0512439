"""Scores from pixels and from typed words, on one scale, and where relevance ends."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

TEXT_UNIT = 0.02
"""The step in text-to-image similarity that counts as one point of score."""
IMAGE_UNIT = 0.08
"""The same for image-to-image similarity, which spreads wider."""
ALIKE = 0.7
"""The similarity from which two photos show the same kind of thing."""
TYPED_POINTS = 2.0
"""What a photo gains by carrying every word of the query as a keyword."""


def relevance_bars(photos: Floats, general_subjects: Floats) -> Floats:
    bars: Floats = np.concatenate(
        [
            (photos[s : s + 4096] @ general_subjects.T).max(axis=1)
            for s in range(0, len(photos), 4096)
        ]
    )
    return bars


def text_points(similarity: Floats, bars: Floats) -> Floats:
    return (similarity - bars) / TEXT_UNIT


def image_points(similarity: Floats) -> Floats:
    return (similarity - ALIKE) / IMAGE_UNIT
