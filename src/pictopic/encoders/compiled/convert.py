"""Turns a checkpoint into the compiled tower's weights."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pictopic.encoders.cache import ConvertedModel
from pictopic.encoders.compiled.attention import HEAD_WIDTH
from pictopic.encoders.compiled.intrinsics import COLUMNS, LARGEST_SUM, suits_processor
from pictopic.encoders.compiled.layers import Linears
from pictopic.encoders.compiled.tower import CompiledTower, Weights
from pictopic.encoders.onnx.accuracy import LEAST_COSINE, probe_agreement
from pictopic.encoders.onnx.layers import Affine
from pictopic.encoders.onnx.quantise import SMOOTHING, Int8Weight, Range
from pictopic.encoders.siglip.checkpoint import Checkpoint
from pictopic.encoders.siglip.merging import IMAGE_SCHEDULE, MERGE_STRENGTHS, merge_tolerances
from pictopic.encoders.siglip.towers import patch_embedding

GELU_SMOOTHING = 0.5


def write_compiled_tower(
    checkpoint: Checkpoint, model: ConvertedModel, ranges: Mapping[str, Range]
) -> bool:
    """With the strongest merging that stays accurate. False if the model needs the int8 graph."""
    if not (_fills_tiles(checkpoint) and suits_processor()):
        return False
    unmerged = compiled_weights(checkpoint, ranges)
    for strength in MERGE_STRENGTHS:
        weights = with_merging(unmerged, strength)
        if probe_agreement(CompiledTower(weights), model, "image") >= LEAST_COSINE:
            weights.save(model.compiled_tower)
            return True
    return False


def _fills_tiles(checkpoint: Checkpoint) -> bool:
    """The base and large models do."""
    vision, (hidden,) = checkpoint.vision, checkpoint.shape("vision_model.head.mlp.fc1.bias")
    return vision.hidden_size == vision.num_attention_heads * HEAD_WIDTH and not hidden % COLUMNS


def compiled_weights(checkpoint: Checkpoint, ranges: Mapping[str, Range]) -> Weights:
    """`ranges` are those of the float graph's sites. No token merges."""
    blocks = [f"encoder.layers.{i}" for i in range(checkpoint.vision.num_hidden_layers)]
    layers = [list(_block(checkpoint, block, ranges)) for block in [*blocks, "head"]]
    patches = patch_embedding(checkpoint)
    positions = checkpoint.tensor("vision_model.embeddings.position_embedding.weight")
    limit = min(LARGEST_SUM // (255 * len(patches.weight)), 2**15 - 1)
    steps = np.abs(patches.weight).max(axis=0).clip(min=1e-12) / limit
    return Weights(
        _panels(np.rint(patches.weight / steps).astype(np.int16)),
        steps,
        positions + patches.bias,
        np.array([checkpoint.vision.layer_norm_eps]),
        np.zeros(len(layers), np.float32),
        *(Linears(*map(np.stack, zip(*kind, strict=True))) for kind in zip(*layers, strict=True)),
    )


def with_merging(weights: Weights, strength: float) -> Weights:
    tolerances = merge_tolerances(IMAGE_SCHEDULE, len(weights.merge_tolerances) - 1, strength)
    return weights._replace(merge_tolerances=np.array([*tolerances, 0], np.float32))


def _block(checkpoint: Checkpoint, block: str, ranges: Mapping[str, Range]) -> Iterator[Linears]:
    def read(name: str) -> Affine:
        return checkpoint.affine(f"vision_model.{name}")

    if block == "head":
        first_norm, second_norm = read("post_layernorm"), read("head.layernorm")
        query, key, value = _head_projections(checkpoint)
        out = read("head.attention.out_proj")
    else:
        first_norm, second_norm = read(f"{block}.layer_norm1"), read(f"{block}.layer_norm2")
        query, key, value, out = (read(f"{block}.self_attn.{x}_proj") for x in (*"qkv", "out"))
    scale = HEAD_WIDTH**-0.5
    qkv = Affine(
        np.hstack([query.weight * scale, key.weight, value.weight]),
        np.hstack([query.bias * scale, key.bias, value.bias]),
    )
    yield _linear(qkv, ranges[f"{block}.qkv"], first_norm)
    yield _linear(out, ranges[f"{block}.out"])
    yield _linear(read(f"{block}.mlp.fc1"), ranges[f"{block}.fc1"], second_norm)
    yield _linear(read(f"{block}.mlp.fc2"), ranges[f"{block}.fc2"], gelu=True)


def _head_projections(checkpoint: Checkpoint) -> tuple[Affine, Affine, Affine]:
    probe, weights, biases = (
        checkpoint.tensor(f"vision_model.head.{name}")
        for name in ("probe", "attention.in_proj_weight", "attention.in_proj_bias")
    )
    query, key, value = map(Affine, np.split(weights.T, 3, axis=1), np.split(biases, 3))
    return Affine(0 * query.weight, probe.ravel() @ query.weight + query.bias), key, value


def _linear(layer: Affine, seen: Range, norm: Affine | None = None, gelu: bool = False) -> Linears:
    """Channels are centred and rescaled as in the int8 graph. After GELU, zero stays in place."""
    divisor = seen.half_range ** (GELU_SMOOTHING if gelu else SMOOTHING)
    centre = 0 if gelu else seen.centre
    weight = Int8Weight.of(layer.weight * divisor[:, None], 127)
    bias = layer.bias + seen.mean @ layer.weight - weight.apply((seen.mean - centre) / divisor)
    gain, offset = (norm.weight, norm.bias) if norm else (1, 0)
    code_sums = weight.codes.sum(axis=0, dtype=np.float32)
    return Linears(
        gain / divisor,
        (offset - centre) / divisor,
        _panels(weight.codes),
        code_sums,
        weight.steps,
        bias,
    )


def _panels(codes: NDArray[Any]) -> NDArray[np.int32]:
    words = np.ascontiguousarray(codes.T).view(np.int32)
    return np.ascontiguousarray(words.reshape(-1, COLUMNS, words.shape[1]).swapaxes(1, 2))
