"""SigLIP's two towers as ONNX graphs, in whichever precision the given layers have."""

import math
from collections.abc import Sequence

import numpy as np

from pictopic.arrays import Floats
from pictopic.encoders.onnx.graph import integers
from pictopic.encoders.onnx.layers import Affine, FloatLayers
from pictopic.encoders.siglip.checkpoint import Checkpoint, TowerConfig
from pictopic.encoders.siglip.merging import TokenMerger, merge_tolerances
from pictopic.media.features.regions import REGIONS, Box, coverage


class Transformer:
    """The part that the towers share. `x` is the residual stream, with a batch's tokens as rows."""

    def __init__(
        self, checkpoint: Checkpoint, prefix: str, config: TowerConfig, layers: FloatLayers
    ) -> None:
        self.checkpoint, self.prefix, self.config = checkpoint, prefix, config
        self.layers, self.graph = layers, layers.graph
        self.positions = checkpoint.tensor(f"{prefix}.embeddings.position_embedding.weight")
        self.tokens, self.width = self.positions.shape
        self.blocks = [f"encoder.layers.{i}" for i in range(config.num_hidden_layers)]
        self.merger = TokenMerger(self.graph, config, self.tokens)

    def parameters(self, name: str) -> Affine:
        return self.checkpoint.affine(f"{self.prefix}.{name}")

    def per_item(self, x: str) -> str:
        """Once tokens have merged, their number is open and the batch holds one image."""
        items, tokens = (1, -1) if self.merger.log_sizes else (-1, self.tokens)
        return self.graph.reshape(x, items, tokens, self.width)

    def rows(self, x: str) -> str:
        return self.graph.reshape(x, -1, self.width)

    def last_token(self, x: str) -> str:
        return self.graph.op("Gather", self.per_item(x), np.int64(self.tokens - 1), axis=1)

    def add_positions(self, x: str) -> str:
        return self.rows(self.graph.op("Add", self.per_item(x), self.positions))

    def norm(self, x: str, name: str, site: str | None = None) -> str:
        # Not fused with the preceding Add: SkipLayerNormalization is the slower on a CPU.
        norm = self.parameters(name)
        if site:
            norm = self.layers.rescaled_for(site, norm)
        return self.graph.op(
            "LayerNormalization", x, norm.weight, norm.bias, epsilon=self.config.layer_norm_eps
        )

    def attention(
        self, x: str, block: str, only_last_token: bool = False, merge_tolerance: float = 0
    ) -> str:
        normed = self.norm(x, f"{block}.layer_norm1", f"{block}.qkv")
        query, key, value, out = (
            self.parameters(f"{block}.self_attn.{part}_proj") for part in ("q", "k", "v", "out")
        )
        # Attention averages its values, so a per-channel rescaling passes through it.
        value = self.layers.rescaled_for(f"{block}.out", value)
        projected = self.layers.linears(f"{block}.qkv", normed, [query, key, value])
        mixed = self.graph.op(
            "MultiHeadAttention",
            *map(self.per_item, projected),
            *self.merger.attention_bias(),
            num_heads=self.config.num_attention_heads,
        )
        if only_last_token:
            x, mixed = self.last_token(x), self.last_token(mixed)
        x = self.graph.op("Add", x, self.layers.linear(f"{block}.out", self.rows(mixed), out))
        if merge_tolerance:
            return self.merger.merge(x, projected[0], projected[1], merge_tolerance)
        return x

    def mlp(self, x: str, block: str, norm: str = "layer_norm2") -> str:
        normed = self.norm(x, f"{block}.{norm}", f"{block}.fc1")
        hidden = self.layers.linear(f"{block}.fc1", normed, self.parameters(f"{block}.mlp.fc1"))
        update = self.layers.gelu_linear(
            f"{block}.fc2", hidden, self.parameters(f"{block}.mlp.fc2")
        )
        return self.graph.op("Add", x, update)


def text_tower(checkpoint: Checkpoint, layers: FloatLayers) -> str:
    """From looked-up token embeddings (batch, tokens, width) to vectors."""
    tower = Transformer(checkpoint, "text_model", checkpoint.text, layers)
    x = tower.add_positions(layers.graph.input(np.float32, tower.tokens, tower.width))
    for block in tower.blocks:
        x = tower.attention(x, block, only_last_token=block == tower.blocks[-1])
        x = tower.mlp(x, block)
    return layers.exact_linear(tower.norm(x, "final_layer_norm"), tower.parameters("head"))


def image_tower(checkpoint: Checkpoint, layers: FloatLayers, merge_strength: float = 0) -> str:
    """From uint8 patches (batch, patches, rows * columns * RGB) to vectors."""
    return _pooling_head(*_image_tokens(checkpoint, layers, merge_strength))


def region_tower(checkpoint: Checkpoint, layers: FloatLayers) -> str:
    """From uint8 patches to one row for each of `REGIONS`. No token merges, so each has a place."""
    return _pooling_head(*_image_tokens(checkpoint, layers, 0), REGIONS)


def _image_tokens(
    checkpoint: Checkpoint, layers: FloatLayers, merge_strength: float
) -> tuple[Transformer, str]:
    tower = Transformer(checkpoint, "vision_model", checkpoint.vision, layers)
    patch_values = 3 * tower.config.patch_size**2
    patches = layers.graph.input(np.uint8, tower.tokens, patch_values)
    pixels = layers.graph.reshape(patches, -1, patch_values)
    x = tower.add_positions(layers.pixel_linear(pixels, _patch_embedding(checkpoint)))
    tolerances = merge_tolerances(tower.blocks, merge_strength)
    for block in tower.blocks:
        x = tower.mlp(tower.attention(x, block, merge_tolerance=tolerances.get(block, 0)), block)
    return tower, tower.per_item(tower.norm(x, "post_layernorm"))


def _patch_embedding(checkpoint: Checkpoint) -> Affine:
    """The patch convolution as a linear layer, with the pixel normalisation folded in."""
    prefix = "vision_model.embeddings.patch_embedding"
    kernel = checkpoint.tensor(f"{prefix}.weight").transpose(2, 3, 1, 0)
    mean, deviation = (
        np.array(checkpoint.preprocessor.get(key, [0.5] * 3), np.float32)[:, None]
        for key in ("image_mean", "image_std")
    )
    bias = checkpoint.tensor(f"{prefix}.bias") - (kernel * mean / deviation).sum(axis=(0, 1, 2))
    return Affine((kernel / (255 * deviation)).reshape(-1, len(bias)), bias)


def _log_coverage(box: Box, side: int) -> Floats:
    """Added to attention scores, it counts each patch by the share of it that lies in the box."""
    shares = coverage(box.top, box.bottom, side).T @ coverage(box.left, box.right, side)
    return np.log(shares.reshape(1, -1), out=np.full((1, side**2), -1e4), where=shares.ravel() > 0)


def _pooling_head(tower: Transformer, tokens: str, boxes: Sequence[Box] = ()) -> str:
    """Attention from one constant probe, then an MLP; with `boxes`, once over the patches of each.

    The probe is folded into the key projection and the values are projected after pooling, so no
    token is multiplied by a full matrix.
    """
    graph, width, heads = tower.graph, tower.width, tower.config.num_attention_heads
    probe, weights, biases = (
        tower.checkpoint.tensor(f"vision_model.head.{name}")
        for name in ("probe", "attention.in_proj_weight", "attention.in_proj_bias")
    )
    to_query, to_key, to_value = weights.reshape(3, heads, -1, width)
    query_bias, _, value_bias = biases.reshape(3, heads, -1)
    query = (to_query @ probe.ravel() + query_bias) / (width // heads) ** 0.5
    scores = graph.op("MatMul", tokens, np.einsum("hd,hdw->wh", query, to_key))
    scores = graph.op("Transpose", scores, perm=[0, 2, 1])
    if boxes:
        inside = np.stack([_log_coverage(box, math.isqrt(tower.tokens)) for box in boxes])
        scores = graph.op("Add", graph.op("Unsqueeze", scores, integers(1)), inside)
        scores = graph.reshape(scores, -1, len(boxes) * heads, tower.tokens)
    pooled = graph.op("MatMul", graph.op("Softmax", tower.merger.add_log_sizes(scores)), tokens)
    if boxes:
        pooled = graph.reshape(pooled, -1, heads, width)
    pooled = graph.op("Unsqueeze", pooled, integers(2))
    values = tower.rows(graph.op("MatMul", pooled, to_value.transpose(0, 2, 1)))
    out = tower.parameters("head.attention.out_proj")
    attended = tower.layers.exact_linear(
        values, Affine(out.weight, out.bias + value_bias.ravel() @ out.weight)
    )
    return tower.mlp(attended, "head", norm="layernorm")
