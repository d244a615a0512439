import numpy as np
import pytest
from media.photo_files import noise, quadrants
from PIL import Image
from scipy.fft import dctn

from pictopic.media.features.histograms import colour_histograms
from pictopic.media.features.levels import multi_level_features
from pictopic.media.features.patches import dct_patches
from pictopic.media.features.regions import LEVELS, WHOLE, coverage
from pictopic.media.features.texture import gabor_texture, gist


def stripes(side, frequency):
    wave = 128 + 100 * np.sin(2 * np.pi * frequency * np.arange(side))
    return np.tile(wave.astype(np.uint8), (side, 1))


def test_patches_hold_the_lowest_frequencies_of_each_channel():
    image = noise(192, 128)
    planes = np.asarray(image.convert("YCbCr"), float)[:8, 5:13]
    second = np.split(dct_patches(image)[1], [22, 43])
    low = np.add.outer(range(8), range(8)) < 6
    for channel, kept in enumerate(second):
        expected = dctn(planes[..., channel], norm="ortho")[low]
        np.testing.assert_allclose(np.sort(kept[:21]), np.sort(expected), atol=1e-2)


def test_histograms_count_each_region_alone():
    shares = colour_histograms(quadrants(), LEVELS[1], bins=2) ** 2
    red, green, blue, white = np.eye(8)[[4, 2, 1, 7]]
    np.testing.assert_allclose(shares, [red, green, blue, white, (red + green + blue + white) / 4])


def test_texture_tells_scale_direction_and_place():
    pixels = np.full((112, 112), 128, np.uint8)
    pixels[:56, :56], pixels[56:, 56:] = stripes(56, 0.3), stripes(56, 0.09).T
    energies = gabor_texture(Image.fromarray(pixels), LEVELS[1]).reshape(5, 12, 16).mean(axis=2)
    assert (energies[0].argmax(), energies[3].argmax()) == (0, 10)
    assert energies[1].max() < energies[0].max() / 3


def test_gist_follows_layout_and_not_exposure():
    pixels = stripes(80, 0.16)
    plain, darker, turned = (gist(Image.fromarray(x)) for x in (pixels, pixels // 2, pixels.T))
    assert np.linalg.norm(plain - darker) < np.linalg.norm(plain - turned) / 10


@pytest.mark.parametrize("size", [(1, 1), (3000, 4), (400, 600)])
def test_any_picture_has_features_of_the_same_shapes(size):
    image = Image.new("RGB", size)
    features = multi_level_features(image, levels=3)
    shapes = [(1, 960), (1, 4096), (5, 512), (5, 192), (21, 512), (21, 192)]
    assert [kind.shape for kind in features] == shapes
    assert all(np.isfinite(kind).all() for kind in [*features, dct_patches(image)])


def test_a_cell_on_the_edge_of_a_region_counts_in_part():
    np.testing.assert_allclose(coverage(0.25, 0.75, 6), [[0, 0.5, 1, 1, 0.5, 0]])
    assert LEVELS[1][-1] == WHOLE.centre() == (0.25, 0.25, 0.75, 0.75)
