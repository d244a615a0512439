"""A miniature tells versions from other pictures, and monochrome from colour."""

import numpy as np
import pytest
from PIL import Image, ImageEnhance, ImageOps
from scenes import scene, with_a_bird

from pictopic.media.alignment import Grey, agreement
from pictopic.media.cells import Place, cell_means
from pictopic.media.miniature import grey_levels, miniature_of

EDITS = {
    "resized": lambda image: image.resize((120, 80)),
    "stretched": lambda image: image.resize((100, 100)),
    "a corner": lambda image: image.crop((0, 0, 140, 100)),
    "upright from the side": lambda image: image.crop((125, 0, 232, 160)),
    "toned": lambda image: ImageOps.colorize(image.convert("L"), "#2b1a08", "#fff0d0"),
    "harder": lambda image: ImageEnhance.Contrast(image).enhance(1.6),
    "straightened": lambda image: image.rotate(3).crop((15, 10, 225, 150)),
    "mirrored": ImageOps.mirror,
    "turned": lambda image: image.rotate(90, expand=True),
    "framed": lambda image: ImageOps.expand(image, 20, "white"),
}


def compared(*images):
    return agreement(*(Grey(grey_levels(miniature_of(image).pixels)) for image in images))


@pytest.mark.parametrize("edit", EDITS)
def test_a_version_agrees_with_its_original_alone(edit):
    version = EDITS[edit](scene(1))
    assert compared(scene(1), version).likeness > 0.8
    assert compared(version, scene(1)).likeness > 0.8
    assert compared(scene(2), version).likeness < 0.5


def test_something_that_moved_stands_out():
    assert compared(scene(1), scene(1).resize((120, 80))).change < 2
    assert compared(scene(1), with_a_bird(scene(1))).change > 5


@pytest.mark.parametrize("size", [(1, 1), (64, 48), (3000, 2), (2, 3000)])
def test_blank_pictures_agree_with_nothing(size):
    blank = Image.new("RGB", size, "grey")
    assert compared(blank, blank).likeness == compared(scene(1), blank).likeness == 0


def test_cells_are_the_means_that_pillow_takes():
    levels = np.random.default_rng(0).uniform(0, 255, (30, 40)).astype("f4")
    expected = Image.fromarray(levels).resize((5, 4), Image.Resampling.BOX, (10, 6, 30, 18))
    assert np.allclose(
        cell_means(Grey(levels).table, Place(20.0, 12.0, 20.0, 12.0), 4, 5), expected, atol=0.01
    )


def test_grey_and_toned_are_monochrome_and_a_spot_of_colour_is_not():
    grey = ImageOps.autocontrast(scene(1).convert("L"))
    spotted = grey.convert("RGB")
    spotted.paste("red", (100, 60, 125, 85))
    toned = [ImageOps.colorize(grey, dark, "white") for dark in ("black", "#402000", "#001040")]
    assert all(miniature_of(image).monochrome for image in toned)
    sand = Image.new("RGB", (64, 48), "tan")
    assert not any(miniature_of(image).monochrome for image in (scene(1), spotted, sand))
