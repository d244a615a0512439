"""An indexed archive of any size, with tiny files that have what real ones have.

Each photo has a Corel5K vector with noise, a date, a position, a creator and a camera. A third
have subject keywords in a hierarchy, and most a place and a preset. One in ten is an edit of the
one before. The vocabulary, the keywords and the articles grow with the archive.
"""

import json
import lzma
import sys
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

import numpy as np
from photo_sets import CACHE, DATA, RememberingEncoder, keywords, photo_vectors
from PIL import Image

import pictopic.vocabularies
from pictopic import Collection
from pictopic.arrays import unit_rows

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from colour_world import xmp

SHOOT = 50
PLACES = {
    "Norway|Bergen": (60.39, 5.32),
    "Kenya|Nairobi": (-1.29, 36.82),
    "Japan|Kyoto": (35.01, 135.77),
    "Italy|Rome": (41.89, 12.48),
}


def archive(size):
    """The folder with `photos`, `index` and the other inputs. Kept between runs."""
    home = CACHE / f"files-{size}"
    if not (home / "article.txt").exists():
        terms = Path(pictopic.vocabularies.__file__).with_name("everyday.txt").read_text("utf-8")
        terms = [line for line in terms.splitlines() if not line.startswith("#")][: size // 25]
        paths, vectors = _write_photos(home / "photos", size, [each.strip() for each in terms])
        with Collection.open(home / "index", model=RememberingEncoder()) as photos:
            photos.add_vectors(paths, vectors)
            photos.index(home / "photos")
        (home / "vocabulary.txt").write_text("\n".join(terms), "utf-8")
        with lzma.open(DATA / "corpora" / "wikipedia-schools.jsonl.xz") as lines:
            texts = "\n\n".join(json.loads(line)["text"][:3000] for line in islice(lines, 100, 200))
        (home / "article.txt").write_text(texts[: size // 2], "utf-8")
    return home


def _write_photos(top, size, rare):
    rng, (files, real) = np.random.default_rng(size), photo_vectors("corel5k")
    truth = keywords("corel5k", "train", "test")
    paths, vectors = [], np.empty((size, real.shape[1]), np.float32)
    for n in range(size):
        shoot, is_edit = n // SHOOT, n % 10 == 9
        place, position = list(PLACES.items())[shoot // 5 % len(PLACES)]
        if not is_edit:
            source, name = rng.integers(len(files)), f"IMG_{n % 10_000:04d}"
            taken = datetime(2005, 1, 1, 10) + timedelta(days=2 * shoot, minutes=n % SHOOT)
            pixels = Image.fromarray(rng.integers(256, size=(6, 8, 3), dtype=np.uint8))
            vector = real[source] + rng.normal(0, 0.012, real.shape[1])
            typed = ["Archive"] + [f"Places|{place}", f"Clients|Client {shoot // 8}"] * (n % 4 > 0)
            if shoot % 3 == 0:
                typed += [f"Subjects|{word}" for word in truth[files[source]]]
                typed += [rare[source % len(rare)], f"People|Person {shoot % 40}"][: n % 3]
        path = top / str(taken.year) / f"{taken:%m-%d}" / f"{name}{'-Edit' * is_edit}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        exif = Image.Exif()
        exif.update({0x013B: "Maria Rossi", 0x0110: "NIKON D850"})
        north, east = position
        gps = {1: "NS"[north < 0], 2: (abs(north), 0, 0), 3: "E", 4: (east, 0, 0)}
        exif.get_ifd(0x8825).update(gps)
        packet = xmp(typed, f"Job {shoot}", n % 6, taken.isoformat()).encode()
        pixels.resize((96, 72) if is_edit else (128, 96)).save(path, xmp=packet, exif=exif)
        paths.append(path)
        vectors[n] = vector
    return paths, unit_rows(vectors)
