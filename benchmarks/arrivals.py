"""What a change costs a running program, on a copy of one of scale.py's indexes.

Usage: OPENBLAS_THREAD_TIMEOUT=12 python benchmarks/arrivals.py PHOTOS [ROUNDS]

Each step is timed until it is learned, and a search and the status show it, as under `serve`.
"""

import shutil
import statistics
import sys
import time
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from photo_sets import DATA, encoder
from scale import FIRST_DAY, batches, index_of, peak_megabytes

from pictopic import Collection


def main(size: int, rounds: int = 10) -> None:
    with TemporaryDirectory() as name:
        shutil.copytree(index_of(size), Path(name, "index"))
        (folder := Path(name, "new")).mkdir()
        with Collection.open(Path(name, "index"), model=encoder()) as photos:
            measure(photos, folder, size, rounds)


def measure(photos: Collection, folder: Path, size: int, rounds: int) -> None:
    files = sorted((DATA / "nuswide" / "images").iterdir())
    paths, vectors, keywords, _ = next(batches(10_000))
    times = defaultdict(list)

    def step(name, job, *arguments):
        start, cpu = time.perf_counter(), time.process_time()
        job(*arguments)
        photos.learn(thorough=False)
        photos.search("kw10 beside the sea after:1999", limit=100)
        photos.status()
        times[name].append((time.perf_counter() - start, time.process_time() - cpu))

    def report():
        for name, each in times.items():
            seconds, cpu = map(statistics.median, zip(*each, strict=True))
            print(f"{name}: {seconds:.2f} s ({cpu:.2f} s of CPU), the longest {max(each)[0]:.2f} s")
        print(f"peak so far {peak_megabytes():,.0f} MB", flush=True)
        times.clear()

    step("the first scan and search", photos.index, folder)
    for n in range(rounds):
        shutil.copy(files[n], folder)
        step("a new file", photos.index, folder)
        step("a scan that finds nothing", photos.index, folder)
        taken = FIRST_DAY + timedelta(days=size // 200, hours=2, minutes=n)
        vector = [f"/later/{n}.jpg"], vectors[[n]], [keywords[n][:-1]], [taken]
        step("a new vector with keywords and a date", photos.add_vectors, *vector)
        step("a decision", photos.add_keyword, "kw10", paths[n * 7 % len(paths)])
    report()
    step("forgetting 1,000 photos", photos.forget, "/archive/3/3")
    report()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
