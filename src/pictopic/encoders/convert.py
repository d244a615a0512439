"""Turns a checkpoint into the files that the encoder runs on."""

import shutil
from pathlib import Path

import numpy as np

from pictopic.encoders.cache import ConvertedModel
from pictopic.encoders.checkpoint import SIGLIP1_TOKENIZER, Checkpoint
from pictopic.encoders.graph import Graph
from pictopic.encoders.layers import FloatLayers
from pictopic.encoders.towers import image_tower, text_tower

BICUBIC = 3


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
    graph = Graph(model.graph("image", "float32"))
    graph.save([image_tower(checkpoint, FloatLayers(graph))])
    graph = Graph(model.graph("text", "float32"))
    graph.save([text_tower(checkpoint, FloatLayers(graph))])
    return model


def _write_token_table(checkpoint: Checkpoint, path: Path) -> None:
    """The table stays outside the graph, so that a query reads only its own rows."""
    key = "text_model.embeddings.token_embedding.weight"
    header = {"descr": "<f2", "fortran_order": False, "shape": tuple(checkpoint.shape(key))}
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for block in checkpoint.blocks(key):
            file.write(block.astype("<f2").data)
