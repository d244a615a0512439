"""Made-up photos with enough detail to be told apart, and their capture data."""

import numpy as np
from PIL import Image

CAMERA, EXIF, TAKEN = 0x0110, 0x8769, 0x9003


def scene(seed, size=(240, 160)):
    """Coloured blotches of three sizes."""
    rng = np.random.default_rng(seed)
    layers = [
        Image.fromarray(rng.integers(0, 256, (rows, rows * 3 // 2, 3), "u1")).resize(size)
        for rows in (4, 8, 16)
    ]
    levels = 128 + 2 * (np.mean(layers, axis=0) - 128)
    return Image.fromarray(levels.clip(0, 255).astype("u1"))


def with_a_bird(image, left=100):
    image = image.copy()
    image.paste("white", (left, 60, left + 20, 70))
    image.paste("black", (left, 70, left + 20, 80))
    return image


def shoot(path, image, taken=None, camera="One"):
    """`taken` is a time of day."""
    exif = Image.Exif()
    if taken:
        exif[CAMERA] = camera
        exif.get_ifd(EXIF)[TAKEN] = f"2020:06:01 {taken}"
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, exif=exif.tobytes())
    return path
