"""The transformer's layers in floating point. `quantise.py` overrides those that gain from int8.

A *site* names an activation that feeds linear layers. Values have the shape (rows, width), with
the tokens of a whole batch as rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from onnx import TensorProto

from pictopic.arrays import Floats
from pictopic.encoders.onnx.graph import Graph


@dataclass(frozen=True)
class Affine:
    """`x @ weight + bias` for a linear layer; `x * weight + bias` for a norm."""

    weight: Floats
    bias: Floats


class FloatLayers:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.sites: dict[str, str] = {}

    def rescaled_for(self, site: str, producer: Affine) -> Affine:
        """The parameters to use for a layer whose output channels become those of `site`."""
        return producer

    def linears(self, site: str, x: str, layers: Sequence[Affine]) -> list[str]:
        self.sites[site] = x
        return [self.exact_linear(x, layer) for layer in layers]

    def linear(self, site: str, x: str, layer: Affine) -> str:
        return self.linears(site, x, [layer])[0]

    def exact_linear(self, x: str, layer: Affine) -> str:
        return self.graph.op("Gemm", x, layer.weight, layer.bias)

    def pixel_linear(self, pixels: str, layer: Affine) -> str:
        """A linear layer on uint8 values."""
        return self.exact_linear(self.graph.op("Cast", pixels, to=TensorProto.FLOAT), layer)

    def gelu_linear(self, site: str, x: str, layer: Affine) -> str:
        """GELU, then a linear layer."""
        return self.linear(site, self.graph.op("FastGelu", x), layer)


class HalfLayers(FloatLayers):
    """For a GPU. Its graph holds float16 constants."""

    def pixel_linear(self, pixels: str, layer: Affine) -> str:
        """Pixels are centred and scaled first, or the weights would be too small for float16."""
        op, half = self.graph.op, np.float32(128)
        x = op("Mul", op("Sub", op("Cast", pixels, to=TensorProto.FLOAT16), half), 1 / half)
        weight = layer.weight * half
        return self.exact_linear(x, Affine(weight, layer.bias + weight.sum(axis=0)))
