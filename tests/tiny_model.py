"""A tiny SigLIP model with random weights, laid out like the real one."""

import io
import json
from pathlib import Path

import numpy as np
import sentencepiece
from safetensors.numpy import save_file

WIDTH, HIDDEN, LAYERS, HEADS = 32, 64, 2, 2
IMAGE_SIZE, PATCH_SIZE, TEXT_LENGTH, VOCABULARY = 32, 8, 64, 320
SENTENCES = [
    "this is a photo of a tiger in the forest.",
    "people walk on the beach at sunset",
    "a red car and a blue boat near the water",
    "the quick brown fox jumps over the lazy dog",
]


def write_tiny_model(folder: Path, seed: int = 0) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    tower = {
        "hidden_size": WIDTH,
        "intermediate_size": HIDDEN,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HEADS,
    }
    config = {
        "model_type": "siglip",
        "text_config": {**tower, "vocab_size": VOCABULARY},
        "vision_config": {**tower, "image_size": IMAGE_SIZE, "patch_size": PATCH_SIZE},
    }
    preprocessor = {"image_mean": [0.5] * 3, "image_std": [0.5] * 3, "resample": 2}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "preprocessor_config.json").write_text(json.dumps(preprocessor))
    (folder / "tokenizer.model").write_bytes(_tokenizer())
    save_file(_weights(np.random.default_rng(seed)), folder / "model.safetensors")
    return folder


def _tokenizer():
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(SENTENCES),
        model_writer=model,
        model_type="bpe",
        vocab_size=VOCABULARY,
        byte_fallback=True,
        pad_id=0,
        eos_id=1,
        bos_id=2,
        unk_id=3,
        minloglevel=2,
    )
    return model.getvalue()


def _weights(rng):
    tensors = {}

    def normal(name, *shape, scale=1.0, mean=0.0):
        tensors[name] = rng.normal(mean, scale, shape).astype(np.float32)

    def linear(name, outputs, *inputs):
        normal(f"{name}.weight", outputs, *inputs, scale=np.prod(inputs) ** -0.5)
        normal(f"{name}.bias", outputs, scale=0.05)

    def norm(name):
        normal(f"{name}.weight", WIDTH, scale=0.1, mean=1)
        normal(f"{name}.bias", WIDTH, scale=0.05)

    def mlp(name):
        linear(f"{name}.mlp.fc1", HIDDEN, WIDTH)
        linear(f"{name}.mlp.fc2", WIDTH, HIDDEN)

    patches = (IMAGE_SIZE // PATCH_SIZE) ** 2
    for tower, tokens in (("vision_model", patches), ("text_model", TEXT_LENGTH)):
        normal(f"{tower}.embeddings.position_embedding.weight", tokens, WIDTH, scale=0.1)
        for layer in range(LAYERS):
            block = f"{tower}.encoder.layers.{layer}"
            norm(f"{block}.layer_norm1")
            norm(f"{block}.layer_norm2")
            mlp(block)
            for part in ("q", "k", "v", "out"):
                linear(f"{block}.self_attn.{part}_proj", WIDTH, WIDTH)
    normal("text_model.embeddings.token_embedding.weight", VOCABULARY, WIDTH)
    tensors["text_model.embeddings.token_embedding.weight"][0] = 0  # padding must not drown words
    norm("text_model.final_layer_norm")
    linear("text_model.head", WIDTH, WIDTH)
    linear("vision_model.embeddings.patch_embedding", WIDTH, 3, PATCH_SIZE, PATCH_SIZE)
    norm("vision_model.post_layernorm")
    normal("vision_model.head.probe", 1, 1, WIDTH)
    normal("vision_model.head.attention.in_proj_weight", 3 * WIDTH, WIDTH, scale=WIDTH**-0.5)
    normal("vision_model.head.attention.in_proj_bias", 3 * WIDTH, scale=0.05)
    linear("vision_model.head.attention.out_proj", WIDTH, WIDTH)
    norm("vision_model.head.layernorm")
    mlp("vision_model.head")
    return tensors
