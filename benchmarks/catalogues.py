"""Reading a Lightroom catalogue of 100,000 photos into an index, in CPU seconds.

Usage: python benchmarks/catalogues.py [PHOTOS]

Each photo has six keyword paths, a title, a caption, stars, a place, a position and 6 kB of XMP.
The photos have no files and nothing is learned, so that the catalogue is nearly all of the work.
The peer is a table of the same keywords alone.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from photo_sets import encoder
from table_growth import cpu_seconds

from pictopic import Collection
from pictopic.media.catalogues.reading import read_catalogue

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from catalogue_files import Lightroom, run

once = partial(cpu_seconds, runs=1)


def write_sources(lrcat: Path, table: Path, names: list[str]) -> None:
    rng, lines = np.random.default_rng(0), ["file,keywords"]
    settings = "".join(f'crs:Setting{number}="{number % 7}"\n' for number in range(300))
    with Lightroom(lrcat) as catalogue:
        for number, name in enumerate(names):
            keywords = [f"Branch {k % 40}|word {k}" for k in rng.integers(2000, size=6)]
            shoot = number // 200
            catalogue.add(
                name,
                keywords,
                title=f"Frame {number}",
                caption=f"Frame {number} of shoot {shoot}, taken on the way to the harbour",
                stars=number % 6,
                city=f"Town {shoot}",
                country="Norway",
                position=(60 + shoot / 100, 10 + number % 200 / 1e4),
                xmp=settings,
            )
            lines.append(f"{name},{'; '.join(keywords)}")
    table.write_text("\n".join(lines))


def empty_index(place: Path, folder: Path, names: list[str]) -> Collection:
    model = encoder()
    photos = Collection.open(place, model=model)
    vectors = np.random.default_rng(0).standard_normal((len(names), model.dimension), np.float32)
    photos.add_vectors([folder / name for name in names], vectors)
    photos.index(folder, method="unlearned")
    return photos


def measure(home: Path, count: int) -> None:
    names = [f"shoot {number // 200}/IMG_{number % 9999}.jpg" for number in range(count)]
    folder, lrcat, table = home / "photos", home / "all.lrcat", home / "all.csv"
    folder.mkdir()
    write_sources(lrcat, table, names)
    print(f"Reading the file alone: {once(lambda: read_catalogue(str(lrcat), 'lightroom')):.1f}")
    with empty_index(home / "index", folder, names) as photos:
        bare = cpu_seconds(photos.index)
        first = once(lambda: photos.index(catalogue=lrcat))
        print(f"Into the index: {first:.1f}")
        print(f"An unchanged rescan: {cpu_seconds(photos.index):.2f}; with no catalogue {bare:.2f}")
        run(lrcat, "UPDATE Adobe_images SET rating = 5 WHERE id_local % 1000 = 0")
        print(f"After a few changes in it: {once(photos.index):.1f}")
    with empty_index(home / "peer", folder, names) as photos:
        peer = once(lambda: photos.index(tags=table))
        print(f"A table of its keywords: {peer:.1f} (the catalogue takes {first / peer:.1f}x)")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        measure(Path(name).resolve(), int(sys.argv[1]) if sys.argv[1:] else 100_000)
