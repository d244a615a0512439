"""How many small photos a core can feed to a model that costs nothing: `pipeline.py [PHOTOS]`.

The model's place is taken by a look-up of each photo's real vector.
"""

import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from photo_sets import DATA, encoder, photo_vectors

from pictopic import Collection
from pictopic.collection.ingest.new_vectors import EMBEDDING
from pictopic.encoders.onnx.runtime import GPU_BATCH
from pictopic.encoders.protocol import BatchEncoder
from pictopic.media import isolation
from pictopic.media.decode.pixels import load_pixels
from pictopic.parallel import core_count


class FreeEncoder(BatchEncoder):
    batch_size = GPU_BATCH
    prepare_image = property(lambda _: encoder().prepare_image)

    def __init__(self, paths, vectors):
        real = encoder()
        self.name, self.identity, self.cache_dir = real.name, real.identity, real.cache_dir
        self.dimension, self.image_size = real.dimension, real.image_size
        self.encode_images, self.encode_texts = real.encode_images, real.encode_texts
        images = (real.prepare_image(load_pixels(path, real.image_size)) for path in paths)
        self._vectors = dict(zip(map(self._key, images), vectors, strict=True))

    @staticmethod
    def _key(image):
        return image[::7, ::50].tobytes()

    def encode_prepared(self, images):
        return np.array([self._vectors[self._key(image)] for image in np.stack(images)])


def clocks():
    """Seconds on the wall, and of the CPU: in the thread that stores, and in all processes."""
    children = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    return np.array([time.perf_counter(), time.thread_time(), time.process_time() + children])


def main(count):
    files, vectors = photo_vectors("corel5k")
    ends = {}

    def progress(stage, done, total):
        ends[stage] = clocks()

    with TemporaryDirectory() as home:
        (folder := Path(home, "photos")).mkdir()
        paths = [Path(shutil.copy(DATA / "corel5k" / "images" / f, folder)) for f in files[:count]]
        model = FreeEncoder(paths, vectors[:count])
        isolation.stop()  # starting the other processes is part of a run
        with Collection.open(Path(home, "index"), model=model, progress=progress) as photos:
            start = clocks()
            photos.index(folder)
            end = clocks()
    spans = {
        "Reading, decoding and storing": ends[EMBEDDING] - start,
        "Comparing": end - ends[EMBEDDING],
        "All": end - start,
    }
    for stage, span in spans.items():
        wall, storing, cpu = span / len(paths)
        print(
            f"{stage}: {1 / wall / core_count():.0f} photos a second a core; CPU a photo"
            f" {cpu * 1000:.2f} ms, of which the storing thread {storing * 1000:.2f}"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 4999)
