"""Turns a BERT sentence model into the files that the encoder runs on."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from pictopic.encoders.cache import ConvertedModel, Converter
from pictopic.encoders.hub import CONFIG, WEIGHTS, ModelFiles, source_folder
from pictopic.encoders.onnx.export import write_tower
from pictopic.encoders.onnx.layers import FloatLayers
from pictopic.encoders.samples import TEXTS
from pictopic.encoders.sentences.bert import Bert
from pictopic.encoders.sentences.inputs import SentenceInput
from pictopic.errors import ModelError

TOKENIZER = "tokenizer.json"
SENTENCE_SETTINGS = "sentence_bert_config.json"

_SAMPLE_TOKENS = 16


def converter(name: str) -> Converter:
    files = ModelFiles(_config, lambda *_: [SENTENCE_SETTINGS, TOKENIZER, WEIGHTS])
    source = source_folder(name, files)

    def convert(folder: Path) -> ConvertedModel:
        try:
            return _convert(name, source, folder)
        except (FileNotFoundError, KeyError, ValueError, SafetensorError) as error:
            raise ModelError(f"{name} is not a whole BERT sentence model ({error})") from error

    return convert


def _config(source: Path, name: str) -> dict[str, Any]:
    config: dict[str, Any] = json.loads((source / CONFIG).read_bytes())
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise ModelError(f"{name} is no BERT sentence model, such as all-MiniLM-L6-v2")
    return config


def _convert(name: str, source: Path, folder: Path) -> ConvertedModel:
    config, weights = _config(source, name), load_file(source / WEIGHTS)
    length = json.loads((source / SENTENCE_SETTINGS).read_bytes())["max_seq_length"]
    no_image = {"image_size": 0, "patch_size": 0, "resample": 0}
    model = ConvertedModel(
        folder, name, config["hidden_size"], text_length=length, first_generation=False, **no_image
    )
    shutil.copyfile(source / TOKENIZER, model.tokenizer)
    tokens, positions, kinds = (
        weights.pop(f"embeddings.{part}_embeddings.weight")
        for part in ("word", "position", "token_type")
    )
    table = np.concatenate([tokens, positions[:length] + kinds[0]], dtype=np.float16)
    np.save(model.token_table, table)

    # Samples must be of one length, so each runs on into the next text and is cut.
    text_input = SentenceInput(model)
    windows = (text_input.windows(" ".join([*TEXTS[i:], *TEXTS]))[0] for i in range(len(TEXTS)))
    samples = np.stack([np.delete(tokens, np.s_[_SAMPLE_TOKENS:-1], axis=0) for tokens in windows])

    def build(layers: FloatLayers) -> str:
        return Bert(config, weights, layers).sentence_vector()

    write_tower(model, "text", samples, build, [build])
    return model
