"""What `index --scheduler` adds to each photo, with a scheduler and a worker on this machine.

Usage: python benchmarks/cluster.py [PHOTOS]
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

# As the command line does, or idle BLAS threads spin and count as the coordinator's work.
os.environ["OPENBLAS_THREAD_TIMEOUT"] = "12"

import numpy as np
import psutil
from indexing import small_photos
from photo_sets import encoder

from pictopic import Collection
from pictopic.collection.ingest.new_vectors import EMBEDDING
from pictopic.parallel import core_count
from pictopic.store import Store

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@contextmanager
def cluster(home: Path) -> Iterator[tuple[str, psutil.Process]]:
    """The address of a scheduler whose one worker has every core, and the scheduler's process."""
    with ExitStack() as stack:

        def start(*arguments: object) -> psutil.Process:
            command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return psutil.Process(process.pid)

        announcement = home / "scheduler.json"
        scheduler = start("scheduler", "--port", 0, "--scheduler-file", announcement)
        while not (announcement.exists() and announcement.read_text().endswith("}")):
            time.sleep(0.1)
        address = json.loads(announcement.read_text())["address"]
        start("worker", address, "--no-nanny", "--nthreads", core_count())
        yield address, scheduler


def index(folder: Path, address: str | None, scheduler: psutil.Process) -> tuple[np.ndarray, ...]:
    """From the scan's start to the last vector: seconds, CPU seconds here and in the scheduler.

    Also the vectors.
    """
    clocks = []

    def progress(stage: str, done: int, total: int) -> None:
        if stage in ("Reading", EMBEDDING):
            now = time.perf_counter(), time.process_time(), sum(scheduler.cpu_times()[:2])
            clocks.append(np.array(now))

    with (
        TemporaryDirectory() as name,
        Collection.open(name, model=encoder(), progress=progress) as photos,
    ):
        photos.index(folder, scheduler=address)
        ids = np.array([photo.id for photo in photos.photos()])
        vectors = Store(Path(name)).vectors.open().read(ids)
    return clocks[-1] - clocks[0], vectors


def main(count: int) -> None:
    with TemporaryDirectory() as name, cluster(Path(name)) as (address, scheduler):
        few, many = Path(name, "few"), Path(name, "many")
        for folder, number in (few, 2), (many, count):
            folder.mkdir()
            small_photos(folder, number)
        for where in None, address:  # loads the model on both sides
            index(few, where, scheduler)
        (here, expected), (there, vectors) = (index(many, at, scheduler) for at in (None, address))
    local = here[0] * 1000 / count
    remote, coordinator, scheduling = there * 1000 / count
    cosines = np.vecdot(vectors, expected) / np.vecdot(expected, expected)
    print(f"ms a photo: {local:.2f} here, {remote:.2f} on the cluster; cosine {cosines.min():.4f}")
    print(f"CPU ms a photo: coordinator {coordinator:.2f}, scheduler {scheduling:.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 480)
