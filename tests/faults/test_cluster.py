"""`--scheduler`, with a real scheduler and workers as processes on this machine."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np
import pytest
from colour_world import COLOURS, write_photo

from pictopic import Collection, PictopicError, parallel
from pictopic.collection.ingest import cluster, embedding
from pictopic.store.photos import Subset

distributed = pytest.importorskip("distributed")

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
PHOTOS = 120


class Dask(ExitStack):
    def __init__(self, home):
        super().__init__()
        self.home, announcement = home, home / "scheduler.json"
        options = "--port", "0", "--scheduler-file", announcement
        # Or it asks a dead worker for its results for 30 seconds.
        self.scheduler = self.start(
            "scheduler", *options, DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT="1s"
        )
        while not (announcement.exists() and announcement.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(announcement.read_text())["address"]

    def start(self, *arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
            cwd=self.home,
            env=os.environ | environment,
            stderr=subprocess.DEVNULL,
        )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def add_workers(self, count, **environment):
        options = "--no-nanny", "--nthreads", "1", "--local-directory", self.home
        started = [
            self.start("worker", self.address, *options, **environment) for _ in range(count)
        ]
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return started


@pytest.fixture(autouse=True)
def quick(monkeypatch, tiny_model):
    monkeypatch.setenv("PICTOPIC_CACHE", str(tiny_model.parent / "cache"))
    monkeypatch.setattr(embedding, "PHOTOS_A_TASK", 4)
    monkeypatch.setattr(cluster, "GPU_BATCH", 4)
    monkeypatch.setattr(parallel, "BATCH_SECONDS", 0)


@pytest.fixture
def dask(tmp_path):
    with Dask(tmp_path) as running:
        yield running


@pytest.fixture
def index(folder, tiny_model, tmp_path):
    for number in range(PHOTOS):
        write_photo(folder / f"{number}.jpg", [*COLOURS][number % 4])

    def run(name, scheduler=None, midway=None):
        """Returns the report, and the vectors in the order of the paths."""

        def progress(stage, done, total):
            nonlocal midway
            if midway and photos._store.photos.count(Subset.EMBEDDED) >= 20:
                midway()
                midway = None

        with Collection.open(tmp_path / name, model=tiny_model, progress=progress) as photos:
            report = photos.index(folder, scheduler=scheduler)
            ids = np.array([photo.id for photo in photos.photos()])
            return report, photos._store.vectors.open().read(ids)

    return run


def test_a_cluster_gives_the_local_vectors_whatever_dies(dask, index, folder, pictopic):
    cut = write_photo(folder / "cut short.jpg")
    cut.write_bytes(cut.read_bytes()[:-300])
    local, expected = index("local")
    first, _ = dask.add_workers(2)

    report, vectors = index("with a dying worker", dask.address, first.kill)
    assert first.wait() == -9
    assert (report, len(report.status.failed)) == (local, 1)
    np.testing.assert_array_equal(vectors, expected)

    arguments = "index", folder, "--model", local.status.model, "--scheduler", dask.address
    assert pictopic.json(*arguments)[0]["embedded"] == PHOTOS

    with pytest.raises(PictopicError, match=r"scheduler is gone.*index again"):
        index("with a dying scheduler", dask.address, dask.scheduler.kill)
    report, vectors = index("with a dying scheduler")
    assert 0 < report.embedded <= PHOTOS - 20
    np.testing.assert_array_equal(vectors, expected)


def test_unfit_clusters_are_explained_and_no_photo_is_blamed(dask, index, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "WORKERLESS_SECONDS", 0)
        with pytest.raises(PictopicError, match="has no workers"):
            index("index", dask.address)

    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text(
        "import sys\n"
        "def unmounted(event, arguments):\n"
        "    if event == 'open' and str(arguments[0]).endswith('.jpg'): raise FileNotFoundError\n"
        "sys.addaudithook(unmounted)\n"
    )
    dask.add_workers(1, PYTHONPATH=str(site))
    with pytest.raises(PictopicError, match="mount the photos"):
        index("index", dask.address)
    assert index("index")[0].embedded == PHOTOS


def test_an_unreachable_scheduler_is_named_before_anything_changes(collection, folder, monkeypatch):
    write_photo(folder / "a.jpg")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(PictopicError, match=f"cannot reach a Dask scheduler at {address}"):
            collection.index(folder, scheduler=address)
    with pytest.raises(PictopicError, match="looks like tcp://HOST:8786"):
        collection.index(folder, scheduler="")
    assert collection.status().photos == 0
