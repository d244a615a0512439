"""Reads a SigLIP model folder in the Hugging Face layout, one tensor at a time."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import numpy as np
from safetensors import SafetensorError, safe_open
from sentencepiece import SentencePieceProcessor

from pictopic.arrays import Floats
from pictopic.encoders.hub import CONFIG, WEIGHTS, ModelFiles
from pictopic.encoders.onnx.layers import Affine
from pictopic.errors import ModelError

PREPROCESSOR = "preprocessor_config.json"
SIGLIP1_TOKENIZER = "spiece.model"
TOKENIZERS = ("tokenizer.model", SIGLIP1_TOKENIZER)
SHARD_INDEX = "model.safetensors.index.json"
BLOCK_ROWS = 8192


@dataclass(frozen=True)
class TowerConfig:
    """One transformer's shape. config.json leaves out whatever has these defaults."""

    hidden_size: int = 768
    num_hidden_layers: int = 12
    num_attention_heads: int = 12
    layer_norm_eps: float = 1e-6
    hidden_act: str = "gelu_pytorch_tanh"
    image_size: int = 224
    patch_size: int = 16


def read_json(path: Path, name: str) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"{name} is not a SigLIP model: it has no readable {path.name}") from error


def read_towers(folder: Path, name: str) -> tuple[TowerConfig, TowerConfig]:
    """The shapes of the image tower and the text tower."""
    config = read_json(folder / CONFIG, name)
    kind = config.get("model_type") if isinstance(config, dict) else None
    if kind != "siglip":
        raise ModelError(
            f"{name} is not a fixed-resolution SigLIP or SigLIP 2 model: its type is {kind!r}"
        )
    known = {field.name for field in fields(TowerConfig)}
    vision, text = (
        TowerConfig(**{key: value for key, value in config.get(part, {}).items() if key in known})
        for part in ("vision_config", "text_config")
    )
    if other := {vision.hidden_act, text.hidden_act} - {TowerConfig.hidden_act}:
        raise ModelError(f"{name} uses the activation {other.pop()!r}, which SigLIP does not")
    return vision, text


def weight_files(folder: Path, name: str) -> list[str]:
    if (folder / SHARD_INDEX).exists():
        return sorted(set(read_json(folder / SHARD_INDEX, name)["weight_map"].values()))
    return [WEIGHTS]


FILES = ModelFiles(read_towers, weight_files, optional=(PREPROCESSOR, SHARD_INDEX, *TOKENIZERS))


class Checkpoint:
    """A file is mapped only while it is read, since mapped pages count as the process's memory."""

    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        self.vision, self.text = read_towers(folder, name)
        self.preprocessor = read_json(folder / PREPROCESSOR, name)
        tokenizers = [folder / file for file in TOKENIZERS if (folder / file).exists()]
        if not tokenizers:
            raise ModelError(f"{name} has no tokeniser: {' or '.join(TOKENIZERS)} is missing")
        self.tokenizer = tokenizers[0]
        try:
            SentencePieceProcessor(model_proto=self.tokenizer.read_bytes())
        except RuntimeError as error:
            raise ModelError(f"{name}: {self.tokenizer.name} is damaged") from error
        self._entries: dict[str, tuple[Path, list[int]]] = {}
        for file in weight_files(folder, name):
            try:
                with safe_open(folder / file, "numpy") as tensors:
                    for key in tensors.offset_keys():
                        self._entries[key] = folder / file, tensors.get_slice(key).get_shape()
            except (OSError, SafetensorError) as error:
                raise ModelError(f"{name}: {file} is missing or damaged ({error})") from error

    def _entry(self, key: str) -> tuple[Path, list[int]]:
        if key not in self._entries:
            raise ModelError(f"{self.name} is not a whole SigLIP model: it lacks {key}")
        return self._entries[key]

    def shape(self, key: str) -> list[int]:
        return self._entry(key)[1]

    def blocks(self, key: str) -> Iterator[Floats]:
        """The tensor in runs of rows, for those too large to hold."""
        path, (rows, *_) = self._entry(key)
        for start in range(0, rows, BLOCK_ROWS):
            with safe_open(path, "numpy") as tensors:
                block = tensors.get_slice(key)[start : min(start + BLOCK_ROWS, rows)]
            yield block.astype(np.float32, copy=False)

    def tensor(self, key: str) -> Floats:
        return np.concatenate(list(self.blocks(key)))

    def affine(self, prefix: str) -> Affine:
        return Affine(self.tensor(f"{prefix}.weight").T, self.tensor(f"{prefix}.bias"))

    def digest(self) -> str:
        """Depends on the towers' weights alone, not on how they are split into files."""
        digest = hashlib.sha256()
        for key in sorted(self._entries):
            if key.startswith(("vision_model.", "text_model.")):
                for block in self.blocks(key):
                    digest.update(block.data)
        return digest.hexdigest()[:16]
