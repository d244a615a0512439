"""Gist and Gabor texture: the energy of oriented band-pass filters, averaged over 4 x 4 blocks."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image
from scipy import fft

from pictopic.arrays import Floats
from pictopic.media.features.regions import WHOLE, Box, coverage

BLOCKS = 4
MARGIN = 8  # mirrored, so that the transform's wrap-around makes no edge
GIST_SIDE, GIST_ORIENTATIONS = 80, (8, 8, 4)
GABOR_SIDE, GABOR_ORIENTATIONS = 112, (4, 4, 4)
FINEST_FREQUENCY, SCALE_STEP = 0.3, 1.85  # in cycles a pixel, and from one scale to the next


def gist(image: Image.Image) -> Floats:
    """960 values: 20 filters on each of R, G and B, after local contrast is evened out."""
    planes = _even_contrast(_planes(image.convert("RGB"), GIST_SIDE))
    return _block_means(_energies(planes, GIST_ORIENTATIONS), WHOLE)


def gabor_texture(image: Image.Image, boxes: Sequence[Box]) -> Floats:
    """(boxes, 192): three scales and four orientations, on brightness."""
    energies = _energies(_planes(image.convert("L"), GABOR_SIDE), GABOR_ORIENTATIONS)
    return np.stack([_block_means(energies, box) for box in boxes])


def _planes(image: Image.Image, side: int) -> Floats:
    square = np.atleast_3d(np.asarray(image.resize((side, side), Image.Resampling.BICUBIC)))
    margins = (0, 0), (MARGIN, MARGIN), (MARGIN, MARGIN)
    return np.pad(square.transpose(2, 0, 1).astype(np.float32), margins, "symmetric")


def _even_contrast(planes: Floats) -> Floats:
    cycles = fft.fftfreq(planes.shape[-1], 1 / planes.shape[-1]).astype(np.float32)
    low_pass = 0.5 ** (np.add.outer(cycles**2, cycles**2) / 4**2)

    def blurred(values: Floats) -> Floats:
        return np.asarray(fft.ifft2(fft.fft2(values) * low_pass).real)

    logs = np.log1p(planes)
    detail = logs - blurred(logs)
    return np.asarray(detail / (0.2 + np.sqrt(np.abs(blurred(detail.mean(axis=0) ** 2)))))


def _energies(planes: Floats, orientations: tuple[int, ...]) -> Floats:
    """(planes x filters, side, side), without the margin."""
    spectra = fft.fft2(planes)[:, None] * _filters(planes.shape[-1], orientations)
    inside = fft.ifft2(spectra, overwrite_x=True)[..., MARGIN:-MARGIN, MARGIN:-MARGIN]
    return np.asarray(np.abs(inside).reshape(-1, *inside.shape[-2:]))


@cache
def _filters(side: int, orientations: tuple[int, ...]) -> Floats:
    """Each filter's gain: a Gaussian around one frequency and direction."""
    frequencies = np.add.outer(1j * fft.fftfreq(side), fft.fftfreq(side))
    gains = []
    for scale, count in enumerate(orientations):
        radial = (np.abs(frequencies) * SCALE_STEP**scale / FINEST_FREQUENCY - 1) ** 2
        for step in range(count):
            angular = np.angle(frequencies * np.exp(-1j * np.pi * step / count)) ** 2
            gains.append(np.exp(-3.5 * radial - 0.1 * count**2 * angular))
    return np.asarray(np.array(gains) * (frequencies != 0), np.float32)


def _block_means(energies: Floats, box: Box) -> Floats:
    """As square roots, so that a few strong edges do not decide a distance."""
    side = energies.shape[-1]
    rows = coverage(box.top, box.bottom, side, BLOCKS)
    columns = coverage(box.left, box.right, side, BLOCKS)
    means = rows @ (energies @ columns.T) / (rows[0].sum() * columns[0].sum())
    return np.asarray(np.sqrt(means).ravel())
