"""How the work on keyword tables grows, in CPU seconds.

Usage: python benchmarks/table_growth.py
"""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from photo_sets import encoder

from pictopic import Collection
from pictopic.collection.ingest.row_matching import Candidate, match_rows

NAMES_A_CAMERA = 100
PHOTOS = 1000


def cpu_seconds(work: Callable[[], object], runs: int = 3) -> float:
    def once() -> float:
        began = time.process_time()
        work()
        return time.process_time() - began

    return min(once() for _ in range(runs))


def matching(count: int) -> float:
    """Every folder repeats the same names, and the table spells the folders in another way."""
    places = [divmod(number, NAMES_A_CAMERA) for number in range(count)]
    photos = [
        Candidate(number, f"/photos/shoot {folder}/IMG_{name}.jpg", "/photos")
        for number, (folder, name) in enumerate(places)
    ]
    rows = [f"D:/Pictures/shoot_{folder}/IMG_{name}.jpg" for folder, name in places]
    return cpu_seconds(lambda: match_rows(rows, photos))


def unchanged_rescan(rows: int) -> float:
    """The photos come as vectors, so that the table is nearly all of the work."""
    model = encoder()
    with TemporaryDirectory() as name, Collection.open(Path(name, "index"), model=model) as photos:
        folder, table = Path(name, "photos").resolve(), Path(name, "tags.csv")
        folder.mkdir()
        vectors = np.random.default_rng(0).normal(size=(PHOTOS, model.dimension))
        photos.add_vectors([folder / f"{number}.jpg" for number in range(PHOTOS)], vectors)
        lines = (f"{number}.jpg,sky; k{number % 20}\n" for number in range(rows))
        table.write_text("file,keywords\n" + "".join(lines))
        photos.index(folder, tags=table)
        return cpu_seconds(photos.index)


if __name__ == "__main__":
    small, large = matching(10_000), matching(100_000)
    print(f"Matching 10,000 rows, then 100,000: {small:.2f}; {large:.2f} ({large / small:.0f}x)")
    small, large = unchanged_rescan(PHOTOS), unchanged_rescan(500_000)
    print(f"An unchanged rescan with {PHOTOS:,} rows, then 500,000: {small:.2f}; {large:.2f}")
