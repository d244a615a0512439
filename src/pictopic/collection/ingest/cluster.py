"""Embed on a Dask cluster. Workers read the photos themselves, and send back what is stored."""

import re
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from pictopic.collection.ingest.embedding import Embedder, Outcome, Outcomes, embed_photos, in_tasks
from pictopic.encoders import Encoder, load_encoder
from pictopic.encoders.onnx.runtime import GPU_BATCH
from pictopic.encoders.siglip import SiglipEncoder
from pictopic.errors import FileError, ModelError, PictopicError
from pictopic.media.fingerprint import fingerprint
from pictopic.media.isolation import each_isolated
from pictopic.store.photos import Entry

CONNECT_SECONDS = 10.0
WORKERLESS_SECONDS = 120.0

_ADDRESS = re.compile(r"((tcp|tls)://)?[^/\s]+:\d+")
_TASKS_A_THREAD = 3
_POLL_SECONDS = 1.0
_RESUME = "What was embedded is kept; index again to carry on"

_loading, _load_once = threading.Lock(), cache(load_encoder)


def _as_scanned(photos: list[Entry]) -> list[Entry]:
    """The photos at whose path this machine finds the picture that was scanned."""
    found = each_isolated(fingerprint, [(Path(photo.path),) for photo in photos])
    return [photo for photo, each in zip(photos, found, strict=True) if photo.fingerprint == each]


def _embed_task(
    name: str, identity: str, device: str, photos: list[Entry]
) -> tuple[list[Outcome], list[Entry]]:
    """Runs on a worker. Also returns the photos that it did not find."""
    with _loading:
        encoder = _load_once(name, device)
    if encoder.identity != identity:
        raise ModelError(f"its copy of {name} has other weights than this index's")
    seen = _as_scanned(photos)
    return embed_photos(encoder, seen), [photo for photo in photos if photo not in seen]


@contextmanager
def cluster_at(address: str, device: str) -> Iterator[Embedder]:
    if not _ADDRESS.fullmatch(address):
        raise PictopicError(f"a scheduler's address looks like tcp://HOST:8786, not {address!r}")
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise PictopicError("a scheduler needs Dask: pip install 'pictopic[cluster]'") from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # whatever answers at the address decides the kind
        raise PictopicError(f"cannot reach a Dask scheduler at {address} ({error})") from error
    with client:
        yield _Cluster(client, address, device).embed


class _Cluster:
    def __init__(self, client: Any, address: str, device: str) -> None:
        self._client, self._address, self._device = client, address, device
        self._threads, self._count_again_at, self._staffed_at = 0, 0.0, 0.0

    def embed(self, encoder: Encoder, photos: Sequence[Entry]) -> Outcomes:
        if not isinstance(encoder, SiglipEncoder):
            raise ModelError("workers load the model by its name, so give a hub name or a folder")
        for outcomes, unseen in self._results(encoder, photos):
            yield outcomes
            if unseen and (here := _as_scanned(unseen)):
                reason = "a worker cannot read it, or finds another picture there"
                raise FileError(here[0].path, f"{reason}; mount the photos at one path on all")
            if unseen:  # they have changed or gone since the scan
                yield embed_photos(encoder, unseen)

    def _results(self, encoder: Encoder, photos: Sequence[Entry]) -> Iterator[Any]:
        """Few tasks are under way at a time. The scheduler reruns those of a worker that dies."""
        model = encoder.name, encoder.identity, self._device
        finished: SimpleQueue[Any] = SimpleQueue()
        running: set[Any] = set()
        self._staffed_at = time.monotonic()
        with self._explaining_failure():
            # Any worker may have a GPU. For the others, large tasks spare the scheduler.
            waiting = in_tasks(photos, max(self._count_threads(), 1), GPU_BATCH)
            while True:
                room = max(_TASKS_A_THREAD * self._count_threads(), 1) - len(running)
                for some in map(list, islice(waiting, max(room, 0))):
                    running.add(task := self._client.submit(_embed_task, *model, some, pure=False))
                    task.add_done_callback(finished.put)
                if not running:
                    return
                try:
                    task = finished.get(timeout=_POLL_SECONDS)
                    result = task.result(_POLL_SECONDS)
                except Empty:
                    yield [], []
                    continue
                except TimeoutError:  # its worker died with the result, so it runs again
                    finished.put(task)
                    continue
                running.remove(task)
                yield result

    def _count_threads(self) -> int:
        now = time.monotonic()
        if now >= self._count_again_at:
            if self._client.status != "running":
                raise CancelledError
            self._threads = sum(self._client.nthreads().values())
            self._count_again_at = now + _POLL_SECONDS
        if self._threads:
            self._staffed_at = now
        elif now > self._staffed_at + WORKERLESS_SECONDS:
            raise RuntimeError("it has no workers")
        return self._threads

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        from distributed.comm.core import CommClosedError

        try:
            yield
        except Exception as error:  # the workers' errors come through as they were raised
            lost = isinstance(error, CancelledError | CommClosedError)
            cause = "the scheduler is gone" if lost or self._client.status != "running" else error
            raise PictopicError(
                f"the cluster at {self._address} failed: {cause}. {_RESUME}"
            ) from error
