"""The compiled image tower, on a model that is just wide enough for it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from encoders.siglip_reference import Reference
from numba.core import config
from tiny_model import HEADS, PATCH_SIZE, write_tiny_model

from pictopic.encoders import load_encoder
from pictopic.encoders.compiled.attention import HEAD_WIDTH
from pictopic.encoders.compiled.convert import with_merging
from pictopic.encoders.compiled.intrinsics import suits_processor
from pictopic.encoders.compiled.layers import gelu
from pictopic.encoders.compiled.tower import CompiledTower, Weights
from pictopic.encoders.onnx.export import write_plain_graph
from pictopic.encoders.onnx.runtime import Session
from pictopic.encoders.siglip.checkpoint import Checkpoint
from pictopic.encoders.siglip.towers import image_tower

pytestmark = pytest.mark.skipif(not suits_processor(), reason="needs AVX-512 VNNI")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return write_tiny_model(tmp_path_factory.mktemp("model"), width=HEADS * HEAD_WIDTH)


@pytest.fixture
def encoder(model, empty_cache):
    return load_encoder(str(model))


@pytest.fixture
def weights(encoder):
    return Weights.load(encoder.files.compiled_tower)


def test_vectors_match_the_reference(model, encoder, weights, pictures):
    tower = CompiledTower(with_merging(weights, 0))
    expected = list(map(Reference(model).image, pictures))
    errors = tower.vectors(map(encoder.prepare_image, pictures)) - expected
    assert np.linalg.norm(errors, axis=1).max() < 0.03


def test_tokens_merge_as_in_the_graph(model, weights, tmp_path):
    """Strongly, so that a merge that went otherwise would show."""
    rng, strength, path = np.random.default_rng(0), 30, tmp_path / "merging.onnx"
    kinds = rng.integers(0, 256, (20, 5, 3 * PATCH_SIZE**2), np.uint8)
    photos = kinds.repeat([8, 4, 2, 1, 1], axis=1)
    checkpoint = Checkpoint(model, "tiny")
    write_plain_graph(path, lambda layers: image_tower(checkpoint, layers, strength), "float32")
    expected = Session(path).vectors(photos)
    merged, whole = (CompiledTower(with_merging(weights, x)).vectors(photos) for x in (strength, 0))
    assert np.median(np.linalg.norm(merged - expected, axis=1)) < 0.03
    assert np.median(np.linalg.norm(whole - expected, axis=1)) > 0.1


def test_gelu_is_close_to_the_tanh_form():
    x = np.r_[-1e4, np.linspace(-12, 12, 2001), 1e4].astype(np.float32)
    expected = x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))
    np.testing.assert_allclose(list(map(gelu, x)), expected, atol=2e-4)


def test_a_vector_depends_on_neither_thread_nor_earlier_photos(encoder, pictures):
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda image: encoder.encode_images([image])[0], pictures * 5))
    np.testing.assert_array_equal(alone[::-1], encoder.encode_images(pictures[::-1] * 5))
    assert {path.stem for path in encoder.cache_dir.rglob("*.onnx")} == {"text-int8"}


def test_patches_of_another_size_are_refused(encoder):
    with pytest.raises(ValueError, match="reshape"):
        encoder.encode_prepared([np.zeros((500, 3 * PATCH_SIZE**2), np.uint8)])


def test_another_processor_with_this_cache_gets_the_graph(model, encoder, pictures, monkeypatch):
    compiled = encoder.encode_images(pictures)
    monkeypatch.setattr(config, "CPU_FEATURES", "+avx2")
    assert np.vecdot(load_encoder(str(model)).encode_images(pictures), compiled).min() > 0.98
    assert (encoder.cache_dir / "image-int8" / "image-int8.onnx").exists()
