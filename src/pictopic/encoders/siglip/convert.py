"""Turns a checkpoint into the files that the encoder runs on."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pictopic.encoders.cache import ConvertedModel, Converter, Output, Precision, tower_of
from pictopic.encoders.hub import source_folder
from pictopic.encoders.onnx.export import write_plain_graph, write_tower
from pictopic.encoders.onnx.layers import FloatLayers
from pictopic.encoders.samples import TEXTS, sample_images
from pictopic.encoders.siglip.checkpoint import FILES, SIGLIP1_TOKENIZER, Checkpoint
from pictopic.encoders.siglip.inputs import TextInput, image_patches
from pictopic.encoders.siglip.towers import image_tower, region_tower, text_tower
from pictopic.errors import ModelError

BICUBIC = 3
MERGE_STRENGTHS = (1, 0.5, 0)
"""Strongest first. The first suits the default model; another model may need a gentler one."""
_BUILDERS: dict[Output, Callable[[Checkpoint, FloatLayers], str]] = {
    "image": image_tower,
    "text": text_tower,
    "regions": region_tower,
}


def converter(name: str) -> Converter:
    """Writes what a CPU runs: the two towers in int8."""
    return partial(_convert, Checkpoint(source_folder(name, FILES), name))


def extra_converter(
    name: str, whole: ConvertedModel, output: Output, precision: Precision
) -> Converter:
    """Writes one more graph of a converted model."""
    checkpoint = Checkpoint(source_folder(name, FILES), name)
    if checkpoint.digest() != whole.identity:
        raise ModelError(f"the model's weights are no longer those converted in {whole.folder}")
    build = partial(_BUILDERS[output], checkpoint)

    def convert(folder: Path) -> ConvertedModel:
        model, tower = replace(whole, folder=folder), tower_of(output)
        if precision == "int8":
            write_tower(model, tower, _sample_patches(model), build, [build])
            model.delete_graph(tower, "float32")
        else:
            write_plain_graph(model.graph(tower, precision), build, precision)
        return model

    return convert


def _convert(checkpoint: Checkpoint, folder: Path) -> ConvertedModel:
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
    write_tower(
        model,
        "image",
        _sample_patches(model),
        partial(image_tower, checkpoint),
        [partial(image_tower, checkpoint, merge_strength=x) for x in MERGE_STRENGTHS],
    )
    model.delete_graph("image", "float32")
    text_input = TextInput(model)
    embedded = text_input.embed(np.concatenate([text_input.token_ids(text) for text in TEXTS]))
    build = partial(text_tower, checkpoint)
    write_tower(model, "text", embedded, build, [build])
    model.delete_graph("text", "float32")
    return model


def _sample_patches(model: ConvertedModel) -> NDArray[np.uint8]:
    return np.stack([image_patches(image, model) for image in sample_images()])


def _write_token_table(checkpoint: Checkpoint, path: Path) -> None:
    """The table stays outside the graph, so that a query reads only its own rows."""
    key = "text_model.embeddings.token_embedding.weight"
    header = {"descr": "<f2", "fortran_order": False, "shape": tuple(checkpoint.shape(key))}
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for block in checkpoint.blocks(key):
            file.write(block.astype("<f2").data)
