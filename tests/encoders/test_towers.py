"""The graphs against SigLIP written out plainly in NumPy."""

import numpy as np
import pytest
from encoders.siglip_reference import Reference
from tiny_model import LAYERS, PATCH_SIZE, TEXT_LENGTH, WIDTH, write_tiny_model

from pictopic.encoders.onnx.graph import Graph
from pictopic.encoders.onnx.layers import Affine, FloatLayers
from pictopic.encoders.onnx.quantise import Int8Layers, Range, weight_limit
from pictopic.encoders.onnx.runtime import Session
from pictopic.encoders.siglip.checkpoint import Checkpoint
from pictopic.encoders.siglip.towers import image_tower, text_tower


@pytest.mark.parametrize(("which", "error"), [(0, 0.1), (1, 1e-3)], ids=["int8", "float32"])
def test_vectors_match_the_reference(tiny_folder, tiny_pair, pictures, which, error):
    encoder, reference = tiny_pair[which], Reference(tiny_folder)
    texts = ["a red car", "people on the beach", ""]
    expected = [*map(reference.image, pictures), *map(reference.text, texts)]
    vectors = np.vstack([encoder.encode_images(pictures), encoder.encode_texts(texts)])
    assert np.linalg.norm(vectors - expected, axis=1).mean() < error


def test_merging_repeated_patches_loses_nothing(tmp_path):
    checkpoint = Checkpoint(write_tiny_model(tmp_path), "tiny")
    read = checkpoint.tensor
    checkpoint.tensor = lambda key: read(key) * (1e-2 if "position" in key else 1)
    kinds = np.random.default_rng(0).integers(0, 256, (3, 3 * PATCH_SIZE**2), np.uint8)
    patches = kinds.repeat([11, 4, 1], axis=0)[None]

    def run(strength):
        layers = FloatLayers(Graph(tmp_path / f"{strength}.onnx"))
        output = image_tower(checkpoint, layers, strength)
        layers.graph.save([output, layers.sites[f"encoder.layers.{LAYERS - 1}.fc1"]])
        return Session(tmp_path / f"{strength}.onnx").outputs(patches)

    (whole, all_tokens), (merged, few_tokens) = run(0), run(1)
    assert (len(all_tokens), len(few_tokens)) == (16, 3)
    np.testing.assert_allclose(merged, whole, atol=2e-3)


def test_merging_padding_keeps_the_token_that_is_pooled(tmp_path):
    """Without positions all padding is alike, and here the last token is nearly so."""
    checkpoint = Checkpoint(write_tiny_model(tmp_path), "tiny")
    read = checkpoint.tensor
    checkpoint.tensor = lambda key: read(key) * (1e-2 if "position" in key else 1)
    kinds = np.random.default_rng(0).normal(size=(4, WIDTH)).astype(np.float32)
    tokens = kinds.repeat([1, 1, TEXT_LENGTH - 3, 1], axis=0)[None]
    tokens[0, -1] = kinds[2] + kinds[3] / 20

    def run(strength):
        layers = FloatLayers(Graph(tmp_path / f"{strength}.onnx"))
        output = text_tower(checkpoint, layers, strength)
        layers.graph.save([output, layers.sites["encoder.layers.0.fc1"]])
        return Session(tmp_path / f"{strength}.onnx").outputs(tokens)

    (whole, all_tokens), (merged, few_tokens) = run(0), run(1)
    assert (len(all_tokens), len(few_tokens)) == (TEXT_LENGTH, 3)
    np.testing.assert_allclose(few_tokens[-1], all_tokens[-1], atol=1e-3)
    np.testing.assert_allclose(merged, whole, atol=0.05)


@pytest.mark.parametrize("limit", [127, 63])
def test_int8_survives_an_outlier_channel_and_unseen_ranges(tmp_path, limit):
    rng = np.random.default_rng(0)
    scales = np.r_[200, np.ones(63)].astype(np.float32)
    weight = rng.choice([-1, 1], (64, 16)) * rng.random((64, 16)) / scales[:, None]
    producer = Affine(np.diag(scales), scales)
    layer = Affine(weight.astype(np.float32), np.ones(16, np.float32))
    seen, unseen = rng.normal(size=(2, 200, 64)).astype(np.float32)
    unseen *= 5
    limit = min(limit, weight_limit(tmp_path / "trial.onnx"))
    ranges = {"site": Range.of(seen * scales + scales)}
    layers = Int8Layers(Graph(tmp_path / "graph.onnx"), ranges, limit)
    x = layers.exact_linear(
        layers.graph.input(np.float32, 64), layers.rescaled_for("site", producer)
    )
    layers.graph.save([layers.linear("site", x, layer)])
    (result,) = Session(tmp_path / "graph.onnx").outputs(unseen)
    expected = (unseen * scales + scales) @ layer.weight + layer.bias
    assert np.linalg.norm(result - expected) < 0.1 * np.linalg.norm(expected)
