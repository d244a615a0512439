from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from colour_world import write_photo
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image

from pictopic import Collection
from pictopic.encoders.siglip.inputs import TextInput, image_patches

PAD, END = 0, 1


@pytest.fixture(scope="module")
def encoder(tiny_pair):
    return tiny_pair[0]


@given(st.text(st.characters(), max_size=200))
@example("\ud800 \x00")
def test_any_text_gives_a_unit_vector(encoder, text):
    vectors = encoder.encode_texts([text])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors) == pytest.approx(1, abs=1e-5)


def test_case_spacing_and_composition_do_not_matter(encoder):
    plain, typed = encoder.encode_texts(["café au lait", "\ufeff CAFE\u0301\tau\u00a0 Lait\n"])
    np.testing.assert_array_equal(plain, typed)


def test_a_long_text_is_split_with_nothing_lost(encoder):
    text_input = TextInput(encoder.files)
    (word,) = text_input.token_ids("forest")
    rows = text_input.token_ids("forest " * 150)
    assert rows[rows > END].tolist() == word[word > END].tolist() * 150
    assert (rows == END).sum(axis=1).tolist() == [1] * len(rows)
    one, other = encoder.encode_texts(["forest " * 150 + ending for ending in ("car", "boat")])
    assert not np.array_equal(one, other)


def test_siglip_1_drops_punctuation_and_pads_with_the_end_token(encoder):
    (second,) = TextInput(encoder.files).token_ids("a red car")
    (first,) = TextInput(replace(encoder.files, first_generation=True)).token_ids("A red, car!")
    np.testing.assert_array_equal(first, np.where(second == PAD, END, second))


def test_pixels_beyond_the_last_whole_patch_are_left_out(encoder):
    image = Image.new("RGB", (35, 35), "white")
    image.paste("black", (0, 0, 32, 32))
    patches = image_patches(image, replace(encoder.files, image_size=35))
    np.testing.assert_array_equal(patches, np.zeros((16, 192)))


def test_a_vector_depends_on_neither_batch_nor_thread(encoder, pictures):
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda image: encoder.encode_images([image])[0], pictures * 5))
    np.testing.assert_array_equal(alone, encoder.encode_images(pictures * 5))
    texts = ["dog", "a blue boat"]
    np.testing.assert_array_equal(encoder.encode_texts(texts)[1:], encoder.encode_texts(texts[1:]))


def test_indexing_does_not_bypass_a_wrapper(encoder, folder, tmp_path):
    seen = []

    class Wrapper:
        def __getattr__(self, name):
            return getattr(encoder, name)

        def encode_images(self, images):
            seen.extend(images)
            return encoder.encode_images(images)

    write_photo(folder / "a.jpg")
    with Collection.open(tmp_path / "index", model=Wrapper()) as photos:
        assert photos.index(folder).embedded == len(seen) == 1


def test_nothing_gives_no_rows(encoder):
    assert encoder.encode_images([]).shape == encoder.encode_texts([]).shape == (0, 32)
