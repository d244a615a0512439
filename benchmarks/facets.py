"""What the total and the facets add to a search, on a synthetic collection.

Usage: python benchmarks/facets.py [PHOTOS]
"""

import json
import statistics
import sys
import time
from tempfile import TemporaryDirectory

import numpy as np
from photo_sets import RememberingEncoder, photo_vectors

from pictopic import Collection

SHOOT = 100
REQUESTS = "after:2000", "tiger", "beach in 2019 without people"


def fill(photos: Collection, size: int) -> None:
    """Each shoot has its own folder, day and position."""
    rng, (_, vectors) = np.random.default_rng(0), photo_vectors("corel5k")
    paths = [f"/archive/{n // SHOOT % 20}/{n // SHOOT}/IMG_{n:06}.jpg" for n in range(size)]
    photos.add_vectors(paths, vectors[rng.integers(len(vectors), size=size)])
    store = photos._store
    with store.transaction():
        for first in range(1, size, SHOOT):
            store.photos.update(
                range(first, first + SHOOT),
                taken=f"{np.datetime64('2005-01-01') + rng.integers(7000)}T12:00:00",
                latitude=rng.uniform(40, 55),
                longitude=rng.uniform(0, 30),
                people=json.dumps([f"Person {n}" for n in rng.integers(300, size=rng.integers(3))]),
                width=6000,
                height=int(rng.choice([4000, 9000])),
            )
        store.raise_revision()


def milliseconds(photos: Collection, request: str, *, facets: bool) -> float:
    start = time.perf_counter()
    photos.find(request, limit=100, facets=facets)
    return 1000 * (time.perf_counter() - start)


if __name__ == "__main__":
    with TemporaryDirectory() as home, Collection.open(home, model=RememberingEncoder()) as photos:
        fill(photos, int(sys.argv[1]) if sys.argv[1:] else 100_000)
        print(
            f"First facets after a change: {milliseconds(photos, REQUESTS[0], facets=True):.0f} ms"
        )
        for request in REQUESTS:
            plain, counted = (
                statistics.median(milliseconds(photos, request, facets=facets) for _ in range(15))
                for facets in (False, True)
            )
            print(f"{request}: {plain:.1f} ms, with facets {counted:.1f} ({counted / plain:.1f}x)")
