"""Writes a tower's graphs, with the int8 one calibrated on samples."""

from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from pictopic.arrays import Floats, unit_rows
from pictopic.encoders.cache import ConvertedModel, Precision, Tower
from pictopic.encoders.onnx.accuracy import LEAST_COSINE, agreement
from pictopic.encoders.onnx.graph import Graph
from pictopic.encoders.onnx.layers import FloatLayers, HalfLayers
from pictopic.encoders.onnx.quantise import Int8Layers, Range, weight_limit
from pictopic.encoders.onnx.runtime import Session

Builder = Callable[[FloatLayers], str]

FLOAT_SHARES = (0, 1 / 12, 1 / 6, 1 / 3)
"""How much of a tower may stay in float32, from its start: later layers amplify an early error."""


def write_tower(
    model: ConvertedModel,
    tower: Tower,
    samples: NDArray[Any],
    exact: Builder,
    candidates: Sequence[Builder],
) -> None:
    """Writes the float graph, and in int8 the first of `candidates` that stays close to it."""
    vectors, ranges = _write_float_graph(model.graph(tower, "float32"), exact, samples)
    np.savez(model.probes(tower), inputs=samples, vectors=vectors)
    path = model.graph(tower, "int8")
    limit = weight_limit(path)
    for share, build in product(FLOAT_SHARES, candidates):
        quantised = dict(list(ranges.items())[round(share * len(ranges)) :])
        graph = Graph(path)
        graph.save([build(Int8Layers(graph, quantised, limit))])
        if agreement(Session(path), samples, vectors) >= LEAST_COSINE:
            return


def write_plain_graph(path: Path, build: Builder, precision: Precision) -> None:
    """In float32 or float16, which need no samples. The vectors come out in float32."""
    if precision == "float16":
        graph = Graph(path, np.float16)
        graph.save([graph.op("Cast", build(HalfLayers(graph)), to=TensorProto.FLOAT)])
    else:
        graph = Graph(path)
        graph.save([build(FloatLayers(graph))])


def _write_float_graph(
    path: Path, build: Builder, samples: NDArray[Any]
) -> tuple[Floats, dict[str, Range]]:
    """Also returns the samples' vectors, and what each site held for them."""
    layers = FloatLayers(Graph(path))
    output = build(layers)
    layers.graph.save([output, *layers.sites.values()])
    session = Session(path, mapped=True)
    vectors, summaries = [], []
    for sample in samples:
        vector, *activations = session.outputs(sample[None])
        vectors.append(vector)
        summaries.append([Range.of(activation) for activation in activations])
    layers.graph.save([output])
    ranges = map(Range.union, zip(*summaries, strict=True))
    return unit_rows(np.concatenate(vectors)), dict(zip(layers.sites, ranges, strict=True))
