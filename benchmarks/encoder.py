"""The int8 encoder against float32: speed, cosine and caption search.

Usage: [MODEL=name] python benchmarks/encoder.py [speed] [cosine] [captions] [transformers]

`transformers` checks the float graph itself, and needs `pip install torch transformers`.
"""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from photo_sets import DATA
from PIL import Image

from pictopic.encoders import DEFAULT_MODEL, load_encoder
from pictopic.encoders.onnx.runtime import Session
from pictopic.encoders.siglip.inputs import image_patches

MODEL = os.environ.get("MODEL", DEFAULT_MODEL)
FAST, EXACT = load_encoder(MODEL), load_encoder(MODEL, exact=True)
QUERIES = DATA / "flickr8k" / "queries.jsonl"
CAPTIONS = [json.loads(line) for line in QUERIES.read_text().splitlines()]
TEXTS = [caption["query"] for caption in CAPTIONS]


def photos(photo_set, count=None):
    """The last ones by name: settings were chosen on the first."""
    files = sorted((DATA / photo_set / "images").iterdir())[-(count or 0) :]
    return [Image.open(file).convert("RGB") for file in files]


def embed(encoder, images):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return np.vstack(list(pool.map(lambda image: encoder.encode_images([image]), images)))


def rate(encode, items):
    encode(items[:2])
    start = time.perf_counter()
    encode(items)
    return len(items) / (time.perf_counter() - start)


def speed():
    images = photos("nuswide", 48)
    all_cores = Session(EXACT.graph("image", "float32"))

    def in_batches(size, images):
        patches = np.stack([image_patches(image, EXACT.files) for image in images])
        for start in range(0, len(patches), size):
            all_cores.outputs(patches[start : start + size])

    floats = {
        "one thread a core": rate(partial(embed, EXACT), images),
        "batches of 1": rate(partial(in_batches, 1), images),
        "batches of 8": rate(partial(in_batches, 8), images),
    }
    for way, photos_per_second in floats.items():
        print(f"float32, {way}: {photos_per_second:.1f} photos/s")
    ours = rate(partial(embed, FAST), images)
    print(f"int8: {ours:.1f} photos/s, {ours / max(floats.values()):.2f}x the best float32")
    ours, theirs = (rate(encoder.encode_texts, TEXTS[:40]) for encoder in (FAST, EXACT))
    print(f"texts: {ours:.0f}/s against {theirs:.0f}/s, {ours / theirs:.2f}x")


def report(label, ours, theirs):
    cosines = np.vecdot(ours, theirs)
    print(f"{label}: mean cosine {cosines.mean():.6f}, least {cosines.min():.6f}")


def cosine():
    for photo_set in "corel5k", "nuswide", "flickr8k":
        images = photos(photo_set, 100)
        report(photo_set, embed(FAST, images), embed(EXACT, images))
    report("captions", FAST.encode_texts(TEXTS[-100:]), EXACT.encode_texts(TEXTS[-100:]))


def captions():
    images = [Image.open(DATA / "flickr8k" / "images" / c["file"]) for c in CAPTIONS]
    best = (FAST.encode_texts(TEXTS) @ embed(FAST, images).T).argmax(axis=1)
    print(f"Flickr8k R@1: {np.mean(best == np.arange(len(best))):.3f}")


def transformers():
    import torch
    from transformers import AutoModel, AutoTokenizer, SiglipImageProcessorPil

    images, texts = photos("nuswide", 8), [*TEXTS[:6], "chợ nổi trên sông", "山の上の寺"]
    pixels = SiglipImageProcessorPil.from_pretrained(MODEL)(images, return_tensors="pt")
    tokens = AutoTokenizer.from_pretrained(MODEL)(
        [text.lower() for text in texts], padding="max_length", max_length=64, return_tensors="pt"
    )
    with torch.no_grad():
        theirs = AutoModel.from_pretrained(MODEL)(tokens["input_ids"], **pixels)
    report("float32 images", embed(EXACT, images), theirs.image_embeds.numpy())
    report("int8 images", embed(FAST, images), theirs.image_embeds.numpy())
    report("int8 texts", FAST.encode_texts(texts), theirs.text_embeds.numpy())
    report("float32 texts", EXACT.encode_texts(texts), theirs.text_embeds.numpy())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, cosine, captions, transformers)}
    for name in sys.argv[1:] or ["speed", "cosine", "captions"]:
        parts[name]()
