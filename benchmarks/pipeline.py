"""How many small photos a core can feed to a model that costs nothing: `pipeline.py [PHOTOS]`.

The model's place is taken by a look-up of each photo's real vector.
"""

import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from photo_sets import DATA, encoder, photo_vectors

from pictopic import Collection
from pictopic.encoders.onnx.runtime import GPU_BATCH
from pictopic.media.decode.pixels import load_pixels
from pictopic.parallel import core_count


class FreeEncoder:
    batch_size = GPU_BATCH

    def __init__(self, paths, vectors):
        real = encoder()
        self.name, self.identity, self.cache_dir = real.name, real.identity, real.cache_dir
        self.dimension, self.image_size = real.dimension, real.image_size
        self.prepare_image, self.encode_texts = real.prepare_image, real.encode_texts
        self.encode_images = real.encode_images
        images = (real.prepare_image(load_pixels(path, real.image_size)) for path in paths)
        self._vectors = dict(zip(map(self._key, images), vectors, strict=True))

    @staticmethod
    def _key(image):
        return image[::7, ::50].tobytes()

    def encode_prepared(self, images):
        return np.array([self._vectors[self._key(image)] for image in np.stack(images)])


def main(count):
    files, vectors = photo_vectors("corel5k")
    stages = {}

    def progress(stage, done, total):
        stages.setdefault(stage, [time.perf_counter(), 0])[1] = time.perf_counter()

    with TemporaryDirectory() as home:
        (folder := Path(home, "photos")).mkdir()
        paths = [Path(shutil.copy(DATA / "corel5k" / "images" / f, folder)) for f in files[:count]]
        model = FreeEncoder(paths, vectors[:count])
        with Collection.open(Path(home, "index"), model=model, progress=progress) as photos:
            start = time.perf_counter()
            photos.index(folder)
            stages["All"] = [start, time.perf_counter()]
    for stage, (start, end) in stages.items():
        print(f"{stage}: {count / (end - start) / core_count():.0f} photos a second a core")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
