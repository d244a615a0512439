"""A photo as a bag of 8 x 8 patches, each described by its low DCT frequencies (section 5.4.1)."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from scipy.fft import dct

from pictopic.arrays import Floats

LONG_SIDE = 192
PATCH = 8
COEFFICIENTS = (22, 21, 21)  # of Y, Cb and Cr


def working_copy(image: Image.Image) -> Image.Image:
    """The picture in RGB at the one scale at which features are comparable."""
    width, height = (max(round(side * LONG_SIDE / max(image.size)), PATCH) for side in image.size)
    return image.convert("RGB").resize((width, height), Image.Resampling.LANCZOS)


def dct_patches(image: Image.Image, stride: int = 5) -> Floats:
    """(patches, 64). An odd stride keeps most patches off the block grid of a JPEG."""
    planes = np.asarray(working_copy(image).convert("YCbCr"), np.float32).transpose(2, 0, 1)
    windows = sliding_window_view(planes, (PATCH, PATCH), axis=(1, 2))[:, ::stride, ::stride]
    channels = windows.reshape(3, -1, PATCH**2)
    return np.hstack(
        [pixels @ _basis()[:, :kept] for pixels, kept in zip(channels, COEFFICIENTS, strict=True)]
    )


@cache
def _basis() -> Floats:
    """The two-dimensional transform as a matrix, with the lowest frequencies first."""
    one_axis = dct(np.eye(PATCH), norm="ortho")
    frequencies = np.add.outer(np.arange(PATCH), np.arange(PATCH)).ravel()
    order = np.argsort(frequencies, kind="stable")
    return np.kron(one_axis, one_axis)[:, order].astype(np.float32)
