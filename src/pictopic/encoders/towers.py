"""SigLIP's two towers as ONNX graphs, in whichever precision the given layers have."""

from dataclasses import dataclass

import numpy as np

from pictopic.encoders.checkpoint import Affine, Checkpoint, TowerConfig
from pictopic.encoders.graph import integers
from pictopic.encoders.layers import FloatLayers


@dataclass
class Stream:
    """The residual stream is `base + update`. The sum is left to the next norm, which fuses it."""

    base: str
    update: str
    tokens: int


class Transformer:
    """The part that the towers share."""

    def __init__(
        self, checkpoint: Checkpoint, prefix: str, config: TowerConfig, layers: FloatLayers
    ) -> None:
        self.checkpoint, self.prefix, self.config = checkpoint, prefix, config
        self.layers, self.graph = layers, layers.graph
        self.width = config.hidden_size

    def parameters(self, name: str) -> Affine:
        return self.checkpoint.affine(f"{self.prefix}.{name}")

    def start(self, embedded: str) -> Stream:
        positions = self.checkpoint.tensor(f"{self.prefix}.embeddings.position_embedding.weight")
        tokens = len(positions)
        shape = self.graph.op("Shape", self.per_item(embedded, tokens))
        return Stream(embedded, self.rows(self.graph.op("Expand", positions, shape)), tokens)

    def per_item(self, x: str, tokens: int) -> str:
        return self.graph.reshape(x, -1, tokens, self.width)

    def rows(self, x: str) -> str:
        return self.graph.reshape(x, -1, self.width)

    def last_token(self, x: str, tokens: int) -> str:
        return self.graph.op("Gather", self.per_item(x, tokens), np.int64(tokens - 1), axis=1)

    def norm(self, stream: Stream, name: str, site: str | None = None) -> tuple[str, str]:
        norm = self.parameters(name)
        if site:
            norm = self.layers.feeding(site, norm)
        return self.layers.add_and_norm(
            stream.base, stream.update, norm, self.config.layer_norm_eps
        )

    def attention(self, stream: Stream, block: str, only_last_token: bool = False) -> Stream:
        base, normed = self.norm(stream, f"{block}.layer_norm1", f"{block}.qkv")
        query, key, value, out = (
            self.parameters(f"{block}.self_attn.{part}_proj") for part in ("q", "k", "v", "out")
        )
        # Attention averages its values, so a per-channel rescaling passes through it.
        value = self.layers.feeding(f"{block}.out", value)
        projected = self.layers.linears(f"{block}.qkv", normed, [query, key, value])
        mixed = self.graph.op(
            "MultiHeadAttention",
            *(self.per_item(x, stream.tokens) for x in projected),
            num_heads=self.config.num_attention_heads,
        )
        tokens = stream.tokens
        if only_last_token:
            base, mixed, tokens = self.last_token(base, tokens), self.last_token(mixed, tokens), 1
        return Stream(base, self.layers.linear(f"{block}.out", self.rows(mixed), out), tokens)

    def mlp(self, stream: Stream, block: str, norm: str = "layer_norm2") -> Stream:
        base, normed = self.norm(stream, f"{block}.{norm}", f"{block}.fc1")
        hidden = self.layers.linear(f"{block}.fc1", normed, self.parameters(f"{block}.mlp.fc1"))
        hidden = self.graph.op("FastGelu", hidden)
        update = self.layers.linear(f"{block}.fc2", hidden, self.parameters(f"{block}.mlp.fc2"))
        return Stream(base, update, stream.tokens)

    def blocks(self) -> list[str]:
        return [f"encoder.layers.{i}" for i in range(self.config.num_hidden_layers)]


def text_tower(checkpoint: Checkpoint, layers: FloatLayers) -> str:
    """From looked-up token embeddings (batch, tokens, width) to vectors."""
    tower = Transformer(checkpoint, "text_model", checkpoint.text, layers)
    shape = checkpoint.shape("text_model.embeddings.position_embedding.weight")
    stream = tower.start(tower.rows(layers.graph.input(np.float32, *shape)))
    blocks = tower.blocks()
    for block in blocks:
        stream = tower.attention(stream, block, only_last_token=block == blocks[-1])
        stream = tower.mlp(stream, block)
    _, normed = tower.norm(stream, "final_layer_norm")
    return layers.exact_linear(normed, tower.parameters("head"))


def image_tower(checkpoint: Checkpoint, layers: FloatLayers) -> str:
    """From uint8 patches (batch, patches, rows * columns * RGB) to vectors."""
    config = checkpoint.vision
    tower = Transformer(checkpoint, "vision_model", config, layers)
    patch_values = 3 * config.patch_size**2
    patches = layers.graph.input(
        np.uint8, (config.image_size // config.patch_size) ** 2, patch_values
    )
    pixels = layers.graph.reshape(patches, -1, patch_values)
    stream = tower.start(layers.pixel_linear(pixels, _patch_embedding(checkpoint)))
    for block in tower.blocks():
        stream = tower.mlp(tower.attention(stream, block), block)
    _, normed = tower.norm(stream, "post_layernorm")
    return _pooling_head(tower, tower.per_item(normed, stream.tokens))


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


def _pooling_head(tower: Transformer, tokens: str) -> str:
    """Attention from one constant probe, then an MLP.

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
    shares = graph.op("Softmax", graph.op("Transpose", scores, perm=[0, 2, 1]), axis=-1)
    pooled = graph.op("Unsqueeze", graph.op("MatMul", shares, tokens), integers(2))
    values = tower.rows(graph.op("MatMul", pooled, to_value.transpose(0, 2, 1)))
    out = tower.parameters("head.attention.out_proj")
    attended = tower.layers.exact_linear(
        values, Affine(out.weight, out.bias + value_bias.ravel() @ out.weight)
    )
    nothing = graph.op("Mul", attended, np.float32(0))
    stream = tower.mlp(Stream(attended, nothing, 1), "head", norm="layernorm")
    return graph.op("Add", stream.base, stream.update)
