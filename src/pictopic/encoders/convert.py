"""Turns a checkpoint into the files that the encoder runs on."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pictopic.encoders.cache import ConvertedModel, Tower
from pictopic.encoders.check import LEAST_COSINE, agreement
from pictopic.encoders.checkpoint import SIGLIP1_TOKENIZER, Checkpoint, Floats
from pictopic.encoders.graph import Graph
from pictopic.encoders.inputs import TextReader, image_patches
from pictopic.encoders.layers import FloatLayers
from pictopic.encoders.quantise import Int8Layers, Range, weight_limit
from pictopic.encoders.runtime import Session, unit_rows
from pictopic.encoders.samples import TEXTS, sample_images
from pictopic.encoders.towers import image_tower, region_tower, text_tower
from pictopic.errors import ModelError

Builder = Callable[[FloatLayers], str]

BICUBIC = 3
MERGE_STRENGTHS = (1, 0.5, 0)
"""Boldest first. The first suits the default model; another model may need a gentler one."""


def convert(checkpoint: Checkpoint, folder: Path) -> ConvertedModel:
    model = ConvertedModel(
        folder,
        identity=checkpoint.digest(),
        dimension=checkpoint.vision.hidden_size,
        image_size=checkpoint.vision.image_size,
        patch_size=checkpoint.vision.patch_size,
        resample=checkpoint.preprocessor.get("resample", BICUBIC),
        text_length=checkpoint.shape("text_model.embeddings.position_embedding.weight")[0],
        first_generation=checkpoint.tokenizer.name == SIGLIP1_TOKENIZER,
    )
    shutil.copyfile(checkpoint.tokenizer, model.tokenizer)
    _write_token_table(checkpoint, model.token_table)
    _write_tower(
        model,
        "image",
        _sample_patches(model),
        partial(image_tower, checkpoint),
        [partial(image_tower, checkpoint, merge_strength=x) for x in MERGE_STRENGTHS],
    )
    reader = TextReader(model)
    embedded = reader.embed(np.concatenate([reader.token_ids(text) for text in TEXTS]))
    build = partial(text_tower, checkpoint)
    _write_tower(model, "text", embedded, build, [build])
    return model


def convert_regions(checkpoint: Checkpoint, folder: Path, whole: ConvertedModel) -> ConvertedModel:
    """A companion of `whole` that has only an image tower, which gives a vector a region."""
    if checkpoint.digest() != whole.identity:
        raise ModelError(f"the model's weights are no longer those converted in {whole.folder}")
    model, build = replace(whole, folder=folder), partial(region_tower, checkpoint)
    _write_tower(model, "image", _sample_patches(model), build, [build])
    return model


def _sample_patches(model: ConvertedModel) -> NDArray[np.uint8]:
    return np.stack([image_patches(image, model) for image in sample_images()])


def _write_tower(
    model: ConvertedModel,
    tower: Tower,
    samples: NDArray[Any],
    exact: Builder,
    shortcuts: Sequence[Builder],
) -> None:
    """Writes the float graph, and in int8 the first of `shortcuts` that stays close to it."""
    vectors, ranges = _write_float_graph(model.graph(tower, "float32"), exact, samples)
    np.savez(model.probes(tower), inputs=samples, vectors=vectors)
    path = model.graph(tower, "int8")
    limit = weight_limit(path)
    for build in shortcuts:
        graph = Graph(path)
        graph.save([build(Int8Layers(graph, ranges, limit))])
        if build is shortcuts[-1] or agreement(Session(path), samples, vectors) >= LEAST_COSINE:
            return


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


def _write_token_table(checkpoint: Checkpoint, path: Path) -> None:
    """The table stays outside the graph, so that a query reads only its own rows."""
    key = "text_model.embeddings.token_embedding.weight"
    header = {"descr": "<f2", "fortran_order": False, "shape": tuple(checkpoint.shape(key))}
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for block in checkpoint.blocks(key):
            file.write(block.astype("<f2").data)
