import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pictopic.media.block_means import block_means
from pictopic.media.containers.jpeg import Jpeg
from pictopic.media.containers.source import Source


def jpeg_bytes(**options):
    """Smooth colours with grey noise, at a size that does not fill its last blocks."""
    rng = np.random.default_rng(0)
    colours = Image.fromarray(rng.integers(90, 160, (2, 3, 3), np.uint8)).resize((403, 299))
    noise = rng.integers(-80, 80, (299, 403, 1)) * (np.arange(403) > 150)[:, None]
    file = io.BytesIO()
    Image.fromarray((colours + noise).astype(np.uint8)).save(file, "JPEG", **options)
    return file.getvalue()


def coding(data):
    jpeg = Jpeg(Source(io.BytesIO(data)))
    baseline = jpeg.baseline()
    return baseline and (baseline, jpeg.size, jpeg.source.peek(*baseline.scan))


@pytest.mark.parametrize("subsampling", ["4:4:4", "4:2:2", "4:2:0"])
@pytest.mark.parametrize(
    "options",
    [{"quality": 30}, {"quality": 100}, {"optimize": True}, {"restart_marker_blocks": 7}],
)
def test_the_picture_is_that_of_draft_mode(subsampling, options):
    data = jpeg_bytes(subsampling=subsampling, **options)
    expected = Image.open(io.BytesIO(data))
    expected.draft(None, (1, 1))
    difference = np.asarray(block_means(*coding(data)), int) - np.asarray(expected)
    assert np.abs(difference).mean() < 1.5


def test_other_and_truncated_files_are_left_to_pillow():
    assert coding(jpeg_bytes(progressive=True)) is None
    assert block_means(*coding(jpeg_bytes()[:-500])) is None


BASELINE, SIZE, _ = coding(jpeg_bytes(restart_marker_blocks=7))


@given(st.binary(min_size=1, max_size=40))
def test_garbage_is_declined(pattern):
    assert block_means(BASELINE, SIZE, pattern * 50) is None
