"""Turns a BERT sentence model into the files that `sentences.py` runs on."""

import json
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from safetensors import SafetensorError
from safetensors.numpy import load_file

from pictopic.encoders.cache import ConvertedModel, _read
from pictopic.encoders.checkpoint import WEIGHTS, Affine, Floats
from pictopic.encoders.convert import _write_tower
from pictopic.encoders.graph import integers
from pictopic.encoders.hub import ModelFiles, source_folder
from pictopic.encoders.layers import FloatLayers
from pictopic.encoders.samples import TEXTS
from pictopic.encoders.sentences import TokenReader
from pictopic.errors import ModelError

TOKENIZER = "tokenizer.json"
SENTENCE_SETTINGS = "sentence_bert_config.json"

_SAMPLE_TOKENS = 16


def convert_once(name: str, folder: Path) -> ConvertedModel:
    files = [SENTENCE_SETTINGS, TOKENIZER, WEIGHTS]
    source = source_folder(name, ModelFiles(_config, lambda *_: files))
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if model := _read(folder):
            return model
        print(f"Preparing {name} for this machine, once", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            model = _convert(name, source, folder)
        except (FileNotFoundError, KeyError, ValueError, SafetensorError) as error:
            raise ModelError(f"{name} is not a whole BERT sentence model ({error})") from error
        model.write_manifest()
        return model


def _config(source: Path, name: str) -> dict[str, Any]:
    config: dict[str, Any] = json.loads((source / "config.json").read_bytes())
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
    reader = TokenReader(model)
    windows = (reader.windows(" ".join([*TEXTS[i:], *TEXTS]))[0] for i in range(len(TEXTS)))
    samples = np.stack([np.delete(tokens, np.s_[_SAMPLE_TOKENS:-1], axis=0) for tokens in windows])

    def build(layers: FloatLayers) -> str:
        return _Bert(config, weights, layers).sentence_vector()

    _write_tower(model, "text", samples, build, [build])
    return model


class _Bert:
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

    def branch(self, x: str, site: str) -> str:
        """BERT's norms also feed the residual stream, so they cannot absorb a rescaling."""
        unchanged = Affine(np.ones(self.width, np.float32), np.zeros(self.width, np.float32))
        if (rescaled := self.layers.feeding(site, unchanged)) is unchanged:
            return x
        return self.graph.op("Add", self.graph.op("Mul", x, rescaled.weight), rescaled.bias)

    def attention(self, x: str, block: str) -> str:
        query, key, value = (
            self.parameters(f"{block}.self.{part}") for part in ("query", "key", "value")
        )
        value = self.layers.feeding(f"{block}.out", value)
        site = f"{block}.qkv"
        projected = self.layers.linears(site, self.branch(x, site), [query, key, value])
        mixed = self.graph.op(
            "MultiHeadAttention",
            *(self.graph.reshape(part, 1, -1, self.width) for part in projected),
            num_heads=self.config["num_attention_heads"],
        )
        rows = self.graph.reshape(mixed, -1, self.width)
        return self.layers.linear(f"{block}.out", rows, self.parameters(f"{block}.output.dense"))

    def mlp(self, x: str, block: str) -> str:
        first, second = (self.parameters(f"{block}.{n}.dense") for n in ("intermediate", "output"))
        hidden = self.layers.linear(f"{block}.fc1", self.branch(x, f"{block}.fc1"), first)
        return self.layers.gelu_linear(f"{block}.fc2", hidden, second)
