"""`pictopic index` on a GPU against a plain PyTorch loop in float16, files included.

Usage: [MODEL=name] [DEVICE=cpu] python benchmarks/gpu.py FOLDER

FOLDER holds JPEGs. Needs onnxruntime-gpu, torch and transformers. The loop only embeds: it reads no
metadata, stores nothing and finds no duplicates. Neither side's time includes loading its model.
"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from pictopic import Collection
from pictopic.collection.ingest.new_vectors import EMBEDDING
from pictopic.collection.state.subjects import general_vectors
from pictopic.encoders import DEFAULT_MODEL, load_encoder
from pictopic.parallel import core_count

MODEL = os.environ.get("MODEL", DEFAULT_MODEL)
DEVICE = os.environ.get("DEVICE", "cuda")
BATCH = 64


class Files:
    def __init__(self, paths, side):
        self.paths, self.size = paths, (side, side)

    def __len__(self):
        return len(self.paths)

    def __getitem__(self, number):
        with Image.open(self.paths[number]) as image:
            image.draft("RGB", self.size)
            return np.array(image.convert("RGB").resize(self.size, Image.Resampling.BILINEAR))


def torch_rate(paths):
    import torch
    from transformers import SiglipVisionModel

    model = SiglipVisionModel.from_pretrained(MODEL, dtype=torch.float16).to(DEVICE).eval()
    side = model.config.image_size

    @torch.inference_mode()
    def embed(batch):
        pixels = batch.to(DEVICE, non_blocking=True).permute(0, 3, 1, 2).half() / 127.5 - 1
        return model(pixels).pooler_output.cpu()

    embed(torch.zeros(BATCH, side, side, 3, dtype=torch.uint8))
    start = time.perf_counter()
    for batch in torch.utils.data.DataLoader(
        Files(paths, side), BATCH, num_workers=core_count(), pin_memory=DEVICE == "cuda"
    ):
        embed(batch)
    return len(paths) / (time.perf_counter() - start)


def pictopic_rates(folder):
    """Until the last vector is stored, and until duplicates are found and keywords learned."""
    encoder, ends = load_encoder(MODEL, DEVICE), {}
    encoder.encode_images([Image.new("RGB", (encoder.image_size,) * 2)] * encoder.batch_size)
    general_vectors(encoder)

    def progress(stage, done, total):
        ends[stage] = time.perf_counter()

    with (
        TemporaryDirectory() as index,
        Collection.open(index, model=encoder, progress=progress) as photos,
    ):
        start = time.perf_counter()
        count = photos.index(folder).embedded
        seconds = {"vectors": ends[EMBEDDING] - start, "whole run": time.perf_counter() - start}
    return {part: count / each for part, each in seconds.items()}


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).rglob("*"))
    ours = pictopic_rates(sys.argv[1])
    theirs = torch_rate([file for file in files if file.suffix.lower() in (".jpg", ".jpeg")])
    print(f"PyTorch loop: {theirs:,.1f} photos/s")
    for part, rate in ours.items():
        print(f"pictopic, {part}: {rate:,.1f} photos/s, {rate / theirs:.2f}x")
