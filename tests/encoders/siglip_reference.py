"""SigLIP written out plainly in NumPy."""

import numpy as np
from PIL import Image
from safetensors.numpy import load_file
from scipy.special import softmax
from sentencepiece import SentencePieceProcessor
from tiny_model import HEADS, IMAGE_SIZE, LAYERS, PATCH_SIZE, TEXT_LENGTH


class Reference:
    def __init__(self, folder):
        self.weights = load_file(folder / "model.safetensors")
        self.tokenizer = SentencePieceProcessor(str(folder / "tokenizer.model"))

    def linear(self, x, name):
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def norm(self, x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return x * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def mlp(self, x, name):
        x = self.linear(x, f"{name}.mlp.fc1")
        x = x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))
        return self.linear(x, f"{name}.mlp.fc2")

    def attend(self, *projections):
        heads = zip(*(np.split(x, HEADS, axis=1) for x in projections), strict=True)
        return np.hstack([softmax(q @ k.T / np.sqrt(q.shape[1]), axis=1) @ v for q, k, v in heads])

    def encoder(self, x, tower):
        x = x + self.weights[f"{tower}.embeddings.position_embedding.weight"]
        for layer in range(LAYERS):
            block = f"{tower}.encoder.layers.{layer}"
            normed = self.norm(x, f"{block}.layer_norm1")
            mixed = self.attend(
                *(self.linear(normed, f"{block}.self_attn.{p}_proj") for p in "qkv")
            )
            x = x + self.linear(mixed, f"{block}.self_attn.out_proj")
            x = x + self.mlp(self.norm(x, f"{block}.layer_norm2"), block)
        return x

    def text(self, text):
        ids = [*self.tokenizer.encode(text), 1]
        table = self.weights["text_model.embeddings.token_embedding.weight"]
        x = self.encoder(table[ids + [0] * (TEXT_LENGTH - len(ids))], "text_model")
        return unit(self.linear(self.norm(x, "text_model.final_layer_norm")[-1], "text_model.head"))

    def image(self, image):
        square = image.resize((IMAGE_SIZE, IMAGE_SIZE), Image.Resampling.BILINEAR)
        pixels = np.asarray(square).transpose(2, 0, 1) / 127.5 - 1
        starts = range(0, IMAGE_SIZE, PATCH_SIZE)
        patches = [
            pixels[:, y : y + PATCH_SIZE, x : x + PATCH_SIZE] for y in starts for x in starts
        ]
        conv, head = "vision_model.embeddings.patch_embedding", "vision_model.head"
        x = np.einsum("pcyx,wcyx->pw", patches, self.weights[f"{conv}.weight"])
        x = self.encoder(x + self.weights[f"{conv}.bias"], "vision_model")
        x = self.norm(x, "vision_model.post_layernorm")
        sources = self.weights[f"{head}.probe"][0], x, x
        weights = np.split(self.weights[f"{head}.attention.in_proj_weight"], 3)
        biases = np.split(self.weights[f"{head}.attention.in_proj_bias"], 3)
        x = self.attend(*(s @ w.T + b for s, w, b in zip(sources, weights, biases, strict=True)))
        x = self.linear(x, f"{head}.attention.out_proj")
        return unit(x + self.mlp(self.norm(x, f"{head}.layernorm"), head))[0]


def unit(vector):
    return vector / np.linalg.norm(vector)
