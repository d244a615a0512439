import numpy as np
import pytest
from PIL import Image, ImageDraw
from sklearn.datasets import load_sample_image

from pictopic.encoders import load_encoder

pytestmark = pytest.mark.real_model


@pytest.fixture(scope="module")
def fast():
    return load_encoder()


@pytest.fixture(scope="module")
def photos():
    """Mirrored, so that they are not the very images that conversion saw."""
    names = "china.jpg", "flower.jpg"
    return [Image.fromarray(load_sample_image(name)[:, ::-1]) for name in names]


@pytest.mark.parametrize(
    "texts",
    [
        ("A pagoda by a lake", "An orange flower"),
        ("ein Tempel am See", "eine Blume"),
        ("ngôi chùa bên hồ", "một bông hoa"),
    ],
)
def test_texts_find_their_photos(fast, photos, texts):
    similarity = fast.encode_texts(texts) @ fast.encode_images(photos).T
    assert similarity.argmax(axis=1).tolist() == [0, 1]


def test_int8_stays_close_to_float32(fast, photos):
    sign = Image.new("RGB", (300, 200), "yellow")
    ImageDraw.Draw(sign).text((20, 70), "Road closed", fill="black", font_size=44)
    flat = [Image.new("RGB", (9, 9), colour) for colour in ("black", "white")]
    images, texts = [*photos, sign, *flat], ["harbour", "a dog catches a ball", "雪の日"]
    exact = load_encoder(exact=True)
    cosines = np.vecdot(fast.encode_images(images), exact.encode_images(images))
    assert cosines.mean() > 0.985
    assert cosines.min() > 0.97
    assert np.vecdot(fast.encode_texts(texts), exact.encode_texts(texts)).min() > 0.995
