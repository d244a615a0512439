"""The transformer's linear layers in int8.

A few channels of each activation are tens of times larger than the rest, and would use up the 256
levels. Two remedies apply:

- After a norm or attention, every channel is centred and rescaled by the layer that produces it,
  and the next weights undo that (as in SmoothQuant). One step then serves all tokens.
- GELU cannot absorb a rescaling, so its output gets a step for each token.

Steps follow the actual input, so nothing is clipped however unlike the samples it is.
"""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from pictopic.arrays import Codes, Floats, quantise
from pictopic.encoders.onnx.graph import Graph, Operand, integers
from pictopic.encoders.onnx.layers import Affine, FloatLayers
from pictopic.encoders.onnx.runtime import Session

SMOOTHING = 0.65
"""The share of a channel's excess range that moves into the weights, as an exponent."""
GELU_ZERO = np.uint8(20)
"""The code for zero after GELU, which never falls below GELU_MINIMUM."""
GELU_MINIMUM = -0.17


@dataclass(frozen=True)
class Range:
    """What each channel of a site held over the samples."""

    low: Floats
    high: Floats
    mean: Floats

    @classmethod
    def of(cls, rows: Floats) -> "Range":
        return cls(rows.min(axis=0), rows.max(axis=0), rows.mean(axis=0))

    @classmethod
    def union(cls, ranges: Sequence["Range"]) -> "Range":
        lows, highs, means = np.stack([astuple(one) for one in ranges], axis=1)
        return cls(lows.min(axis=0), highs.max(axis=0), means.mean(axis=0))

    @property
    def centre(self) -> Floats:
        return (self.low + self.high) / 2

    @property
    def half_range(self) -> Floats:
        """At least the median: a channel that varied little in the samples may vary more later."""
        half = (self.high - self.low) / 2
        return half.clip(min=float(np.median(half)) + 1e-6)


@dataclass(frozen=True)
class Int8Weight:
    """A weight matrix in int8, with one step an output channel."""

    codes: Codes
    steps: Floats

    @classmethod
    def of(cls, weight: Floats, limit: int) -> "Int8Weight":
        codes, steps = quantise(weight.T, limit)
        return cls(codes.T, steps)

    def apply(self, x: Floats) -> Floats:
        return x @ self.codes.astype(np.float32) * self.steps


def weight_limit(scratch: Path) -> int:
    """The largest weight code that this processor multiplies safely.

    x86 without VNNI adds products in pairs, in 16 bits, so there the weights give up one bit.
    """
    graph, width = Graph(scratch), 64
    codes, one = np.full((width, width), 127, np.int8), np.float32(1)
    graph.save([graph.op("MatMulIntegerToFloat", graph.input(np.uint8, width), codes, one, one)])
    (sums,) = Session(scratch).outputs(np.full((width, width), 255, np.uint8))
    return 127 if (sums == 255 * 127 * width).all() else 63


class Int8Layers(FloatLayers):
    def __init__(self, graph: Graph, ranges: Mapping[str, Range], limit: int = 127) -> None:
        """A site that has no range stays in float32."""
        super().__init__(graph)
        self._ranges, self._limit = ranges, limit

    def _divisor(self, site: str) -> Floats:
        return self._ranges[site].half_range ** SMOOTHING

    def rescaled_for(self, site: str, producer: Affine) -> Affine:
        if site not in self._ranges:
            return producer
        divisor = self._divisor(site)
        return Affine(
            producer.weight / divisor, (producer.bias - self._ranges[site].centre) / divisor
        )

    def linears(self, site: str, x: str, layers: Sequence[Affine]) -> list[str]:
        if site not in self._ranges:
            return super().linears(site, x, layers)
        seen, divisor = self._ranges[site], self._divisor(site)
        codes, step, zero = self.graph.node("DynamicQuantizeLinear", 3, x)
        outputs = []
        for layer in layers:
            weight = Int8Weight.of(layer.weight * divisor[:, None], self._limit)
            # The mean output is kept exact, whatever the rounding did to the weights.
            mean = (seen.mean - seen.centre) / divisor
            bias = layer.bias + seen.mean @ layer.weight - weight.apply(mean)
            outputs.append(self._product(codes, step, zero, weight, bias))
        return outputs

    def gelu_linear(self, site: str, x: str, layer: Affine) -> str:
        if site not in self._ranges:
            return super().gelu_linear(site, x, layer)
        op, seen = self.graph.op, self._ranges[site]
        x = op("Gelu", x)  # quicker than the tanh form, and closer to it than one step
        weight = Int8Weight.of(layer.weight, self._limit)
        bias = layer.bias + seen.mean @ layer.weight - weight.apply(seen.mean)
        peaks = op("ReduceMax", x, integers(1), keepdims=0)
        steps = op("Mul", peaks, np.float32(1 / (255 - GELU_ZERO)))
        steps = op("Max", steps, np.float32(-GELU_MINIMUM / GELU_ZERO))
        zeros = op("Expand", GELU_ZERO, op("Shape", steps))
        codes = op("QuantizeLinear", x, steps, zeros, axis=0)
        product = self._product(codes, np.float32(1), GELU_ZERO, weight)
        return op("Add", op("Mul", product, op("Unsqueeze", steps, integers(1))), bias)

    def _product(
        self, codes: str, step: Operand, zero: Operand, weight: Int8Weight, *bias: Floats
    ) -> str:
        return self.graph.op(
            "MatMulIntegerToFloat", codes, weight.codes, step, weight.steps, zero, "", *bias
        )
