"""The int8 encoder against float32: speed, cosine and caption search.

Usage: [MODEL=name] [COUNT=100] [ROUNDS=5] python benchmarks/encoder.py [PART ...]

The parts are speed, text_speed, cosine and captions, which run by default, and transformers,
which checks the float graph itself and needs `pip install torch transformers`.
"""

import json
import os
import sys
import time
from functools import partial

import numpy as np
from photo_sets import DATA, keywords
from PIL import Image, ImageDraw, ImageEnhance

from pictopic.collection.vocabulary.vectors import wording
from pictopic.encoders import DEFAULT_MODEL, load_encoder
from pictopic.encoders.onnx.runtime import Session
from pictopic.encoders.siglip.inputs import image_patches
from pictopic.parallel import on_all_cores

MODEL = os.environ.get("MODEL", DEFAULT_MODEL)
COUNT, ROUNDS = int(os.environ.get("COUNT", 100)), int(os.environ.get("ROUNDS", 5))
PHOTO_SETS = "corel5k", "nuswide", "flickr8k", "mirflickr"
FAST, EXACT = load_encoder(MODEL), load_encoder(MODEL, exact=True)
QUERIES = DATA / "flickr8k" / "queries.jsonl"
CAPTIONS = [json.loads(line) for line in QUERIES.read_text().splitlines()]
TEXTS = [caption["query"] for caption in CAPTIONS]
KEYWORDS = sorted({wording(x) for some in keywords("corel5k", "train").values() for x in some})


def photos(photo_set, count=None):
    """The last ones by name: settings were chosen on the first."""
    files = sorted((DATA / photo_set / "images").iterdir())[-(count or 0) :]
    return [Image.open(file).convert("RGB") for file in files]


def embed(encoder, images):
    return np.vstack(on_all_cores(lambda image: encoder.encode_images([image]), images))


def rate(encode, items):
    start = time.perf_counter()
    encode(items)
    return len(items) / (time.perf_counter() - start)


def median_rates(ways):
    """They take turns, since a processor's speed drifts."""
    for encode, items in ways.values():
        encode(items[:8])
    rounds = [[rate(*way) for way in ways.values()] for _ in range(ROUNDS)]
    return dict(zip(ways, np.median(rounds, axis=0), strict=True))


def speed():
    images = [image for photo_set in PHOTO_SETS for image in photos(photo_set, 16)]
    all_cores = Session(EXACT.graph("image", "float32"))

    def in_batches(size, images):
        patches = np.stack([image_patches(image, EXACT.files) for image in images])
        for start in range(0, len(patches), size):
            all_cores.outputs(patches[start : start + size])

    few = images[:: len(images) // 8]  # float32 takes as long whatever a photo shows
    rates = median_rates(
        {
            "float32, one thread a core": (partial(embed, EXACT), few),
            "float32, batches of 1": (partial(in_batches, 1), few),
            "float32, batches of 8": (partial(in_batches, 8), few),
            "int8": (partial(embed, FAST), images),
        }
    )
    best_float = max(rates[way] for way in rates if way.startswith("float32"))
    for way, photos_per_second in rates.items():
        print(f"{way}: {photos_per_second:.1f} photos/s, {photos_per_second / best_float:.2f}x")


def text_speed():
    for kind, some in {"keywords": KEYWORDS[-24:], "captions": TEXTS[-24:]}.items():
        ways = {}
        for name, encoder in {"int8": FAST, "float32": EXACT}.items():
            ways[name, "together"] = encoder.encode_texts, some
            ways[name, "alone"] = partial(one_by_one, encoder), some
        rates = median_rates(ways)
        for name in "int8", "float32":
            together, alone = rates[name, "together"], 1000 / rates[name, "alone"]
            print(f"{kind}, {name}: {together:.0f}/s, {alone:.1f} ms alone")


def one_by_one(encoder, texts):
    return [encoder.encode_texts([text]) for text in texts]


def report(label, ours, theirs):
    cosines = np.vecdot(ours, theirs)
    print(f"{label}: mean cosine {cosines.mean():.6f}, least {cosines.min():.6f}")


def odd_photos():
    """Blank, very dark, washed out, tiny and noisy ones, and pages of text."""
    rng, some = np.random.default_rng(0), photos("mirflickr", 5)
    pages = [Image.new("RGB", (620, 877), "white") for _ in some]
    for number, page in enumerate(pages):
        text = "\n".join(TEXTS[60 * number :][:60])
        ImageDraw.Draw(page).text((40, 40), text, fill="black", font_size=12 + 8 * number)
    return [
        *(Image.new("RGB", (64, 64), x) for x in ("black", "white", "grey", "red", "navy")),
        *(ImageEnhance.Brightness(image).enhance(x) for image in some for x in (0.05, 5)),
        *(image.resize((16, 16)) for image in some),
        *(
            Image.fromarray(rng.integers(0, 256, (n, n, 3), np.uint8))
            for n in (8, 32, 64, 128, 224)
        ),
        *pages,
    ]


def cosine():
    sets = {photo_set: photos(photo_set, COUNT) for photo_set in PHOTO_SETS}
    for label, images in {**sets, "odd": odd_photos()}.items():
        report(label, embed(FAST, images), embed(EXACT, images))
    for label, some in {"keywords": KEYWORDS[-COUNT:], "captions": TEXTS[-COUNT:]}.items():
        report(label, FAST.encode_texts(some), EXACT.encode_texts(some))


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
    parts = {part.__name__: part for part in (speed, text_speed, cosine, captions, transformers)}
    for name in sys.argv[1:] or ["speed", "text_speed", "cosine", "captions"]:
        parts[name]()
