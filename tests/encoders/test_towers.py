"""The graphs against SigLIP written out plainly in NumPy."""

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import load_file
from scipy.special import softmax
from sentencepiece import SentencePieceProcessor
from tiny_model import HEADS, IMAGE_SIZE, LAYERS, PATCH_SIZE, TEXT_LENGTH, write_tiny_model

from pictopic.encoders.onnx.graph import Graph
from pictopic.encoders.onnx.layers import Affine, FloatLayers
from pictopic.encoders.onnx.quantise import Int8Layers, Range, weight_limit
from pictopic.encoders.onnx.runtime import Session
from pictopic.encoders.siglip.checkpoint import Checkpoint
from pictopic.encoders.siglip.towers import image_tower


class Reference:
    def __init__(self, folder):
        self.weights = load_file(folder / "model.safetensors")
        self.tokenizer = SentencePieceProcessor(str(folder / "tokenizer.model"))

    def linear(self, x, name):
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def norm(self, x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return x * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def mlp(self, x, name):
        x = self.linear(x, f"{name}.mlp.fc1")
        x = x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))
        return self.linear(x, f"{name}.mlp.fc2")

    def attend(self, *projections):
        heads = zip(*(np.split(x, HEADS, axis=1) for x in projections), strict=True)
        return np.hstack([softmax(q @ k.T / np.sqrt(q.shape[1]), axis=1) @ v for q, k, v in heads])

    def encoder(self, x, tower):
        x = x + self.weights[f"{tower}.embeddings.position_embedding.weight"]
        for layer in range(LAYERS):
            block = f"{tower}.encoder.layers.{layer}"
            normed = self.norm(x, f"{block}.layer_norm1")
            mixed = self.attend(
                *(self.linear(normed, f"{block}.self_attn.{p}_proj") for p in "qkv")
            )
            x = x + self.linear(mixed, f"{block}.self_attn.out_proj")
            x = x + self.mlp(self.norm(x, f"{block}.layer_norm2"), block)
        return x

    def text(self, text):
        ids = [*self.tokenizer.encode(text), 1]
        table = self.weights["text_model.embeddings.token_embedding.weight"]
        x = self.encoder(table[ids + [0] * (TEXT_LENGTH - len(ids))], "text_model")
        return unit(self.linear(self.norm(x, "text_model.final_layer_norm")[-1], "text_model.head"))

    def image(self, image):
        square = image.resize((IMAGE_SIZE, IMAGE_SIZE), Image.Resampling.BILINEAR)
        pixels = np.asarray(square).transpose(2, 0, 1) / 127.5 - 1
        starts = range(0, IMAGE_SIZE, PATCH_SIZE)
        patches = [
            pixels[:, y : y + PATCH_SIZE, x : x + PATCH_SIZE] for y in starts for x in starts
        ]
        conv, head = "vision_model.embeddings.patch_embedding", "vision_model.head"
        x = np.einsum("pcyx,wcyx->pw", patches, self.weights[f"{conv}.weight"])
        x = self.encoder(x + self.weights[f"{conv}.bias"], "vision_model")
        x = self.norm(x, "vision_model.post_layernorm")
        sources = self.weights[f"{head}.probe"][0], x, x
        weights = np.split(self.weights[f"{head}.attention.in_proj_weight"], 3)
        biases = np.split(self.weights[f"{head}.attention.in_proj_bias"], 3)
        x = self.attend(*(s @ w.T + b for s, w, b in zip(sources, weights, biases, strict=True)))
        x = self.linear(x, f"{head}.attention.out_proj")
        return unit(x + self.mlp(self.norm(x, f"{head}.layernorm"), head))[0]


def unit(vector):
    return vector / np.linalg.norm(vector)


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
