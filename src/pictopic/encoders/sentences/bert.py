"""BERT with mean pooling as an ONNX graph, in whichever precision the given layers have."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pictopic.arrays import Floats
from pictopic.encoders.onnx.graph import integers
from pictopic.encoders.onnx.layers import Affine, FloatLayers


class Bert:
    """The graph for one text. Values have its tokens as rows."""

    def __init__(
        self, config: Mapping[str, Any], weights: Mapping[str, Floats], layers: FloatLayers
    ) -> None:
        self.config, self.weights = config, weights
        self.layers, self.graph = layers, layers.graph
        self.width = config["hidden_size"]

    def sentence_vector(self) -> str:
        x = self.graph.reshape(self.graph.input(np.float32, -1, self.width), -1, self.width)
        x = self.norm(x, "embeddings")
        for number in range(self.config["num_hidden_layers"]):
            block = f"encoder.layer.{number}"
            x = self.graph.op("Add", x, self.attention(x, f"{block}.attention"))
            x = self.norm(x, f"{block}.attention.output")
            x = self.norm(self.graph.op("Add", x, self.mlp(x, block)), f"{block}.output")
        return self.graph.op("ReduceMean", x, integers(0))

    def parameters(self, name: str) -> Affine:
        weight, bias = (self.weights[f"{name}.{part}"] for part in ("weight", "bias"))
        return Affine(weight.T.astype(np.float32), bias.astype(np.float32))

    def norm(self, x: str, owner: str) -> str:
        norm, epsilon = self.parameters(f"{owner}.LayerNorm"), self.config["layer_norm_eps"]
        return self.graph.op("LayerNormalization", x, norm.weight, norm.bias, epsilon=epsilon)

    def rescale(self, x: str, site: str) -> str:
        """BERT's norms also feed the residual stream, so they cannot absorb a rescaling."""
        unchanged = Affine(np.ones(self.width, np.float32), np.zeros(self.width, np.float32))
        if (rescaled := self.layers.rescaled_for(site, unchanged)) is unchanged:
            return x
        return self.graph.op("Add", self.graph.op("Mul", x, rescaled.weight), rescaled.bias)

    def attention(self, x: str, block: str) -> str:
        query, key, value = (
            self.parameters(f"{block}.self.{part}") for part in ("query", "key", "value")
        )
        value = self.layers.rescaled_for(f"{block}.out", value)
        site = f"{block}.qkv"
        projected = self.layers.linears(site, self.rescale(x, site), [query, key, value])
        mixed = self.graph.op(
            "MultiHeadAttention",
            *(self.graph.reshape(part, 1, -1, self.width) for part in projected),
            num_heads=self.config["num_attention_heads"],
        )
        rows = self.graph.reshape(mixed, -1, self.width)
        return self.layers.linear(f"{block}.out", rows, self.parameters(f"{block}.output.dense"))

    def mlp(self, x: str, block: str) -> str:
        first, second = (self.parameters(f"{block}.{n}.dense") for n in ("intermediate", "output"))
        hidden = self.layers.linear(f"{block}.fc1", self.rescale(x, f"{block}.fc1"), first)
        return self.layers.gelu_linear(f"{block}.fc2", hidden, second)
