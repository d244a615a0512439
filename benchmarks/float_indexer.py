"""The usual stack: Pillow's draft mode and a fused float32 graph, in batches on all cores.

It only embeds: it reads no metadata and stores nothing. Decoding runs ahead in a thread.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from pictopic.encoders import load_encoder
from pictopic.encoders.onnx.runtime import Session
from pictopic.encoders.siglip.inputs import image_patches

BATCH = 8
ENCODER = load_encoder(exact=True)
MODEL = ENCODER.files


def decode(path: Path) -> np.ndarray:
    with Image.open(path) as image:
        image.draft("RGB", (MODEL.image_size, MODEL.image_size))
        return image_patches(image.convert("RGB"), MODEL)


if __name__ == "__main__":
    session = Session(ENCODER.graph("image", "float32"))
    paths = sorted(Path(sys.argv[1]).iterdir())
    with ThreadPoolExecutor(1) as pool:
        decoded = pool.map(decode, paths)
        for start in range(0, len(paths), BATCH):
            session.outputs(np.stack([next(decoded) for _ in paths[start : start + BATCH]]))
