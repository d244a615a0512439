"""`pictopic index` on a GPU against a plain PyTorch loop in float16, files included.

Usage: [MODEL=name] python benchmarks/gpu.py FOLDER

Needs onnxruntime-gpu, torch and transformers. The loop only embeds: it reads no metadata, stores
nothing and finds no duplicates. Neither side's time includes loading its model.
"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from pictopic import Collection
from pictopic.collection.state.subjects import general_vectors
from pictopic.encoders import DEFAULT_MODEL, load_encoder

MODEL = os.environ.get("MODEL", DEFAULT_MODEL)
SIDE, BATCH = 224, 64


class Files:
    def __init__(self, paths):
        self.paths = paths

    def __len__(self):
        return len(self.paths)

    def __getitem__(self, number):
        with Image.open(self.paths[number]) as image:
            image.draft("RGB", (SIDE, SIDE))
            return np.array(image.convert("RGB").resize((SIDE, SIDE), Image.Resampling.BILINEAR))


def torch_rate(paths):
    import torch
    from transformers import SiglipVisionModel

    model = SiglipVisionModel.from_pretrained(MODEL, dtype=torch.float16).cuda().eval()

    @torch.inference_mode()
    def embed(batch):
        pixels = batch.cuda(non_blocking=True).permute(0, 3, 1, 2).half() / 127.5 - 1
        return model(pixels).pooler_output.cpu()

    embed(torch.zeros(BATCH, SIDE, SIDE, 3, dtype=torch.uint8))
    start = time.perf_counter()
    for batch in torch.utils.data.DataLoader(
        Files(paths), BATCH, num_workers=os.cpu_count(), pin_memory=True
    ):
        embed(batch)
    return len(paths) / (time.perf_counter() - start)


def pictopic_rates(folder):
    """For the whole run, and for each of its stages."""
    encoder, stages = load_encoder(MODEL, "cuda"), {}
    encoder.encode_images([Image.new("RGB", (SIDE, SIDE))] * BATCH)
    general_vectors(encoder)

    def progress(stage, done, total):
        stages.setdefault(stage, [time.perf_counter(), 0])[1] = time.perf_counter()

    with (
        TemporaryDirectory() as index,
        Collection.open(index, model=encoder, progress=progress) as photos,
    ):
        start = time.perf_counter()
        count = photos.index(folder).embedded
        seconds = {"index": time.perf_counter() - start}
    seconds |= {stage: end - begin for stage, (begin, end) in stages.items() if end > begin + 0.01}
    return {stage: count / each for stage, each in seconds.items()}


if __name__ == "__main__":
    ours = pictopic_rates(sys.argv[1])
    theirs = torch_rate(sorted(Path(sys.argv[1]).rglob("*.jpg")))
    print(f"PyTorch loop: {theirs:,.0f} photos/s")
    for stage, rate in ours.items():
        print(f"pictopic, {stage}: {rate:,.0f} photos/s, {rate / theirs:.2f}x")
