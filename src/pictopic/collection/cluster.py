"""Embed on a Dask cluster. Workers read the photos themselves, and send back only vectors."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from pictopic.collection.embedding import Embedder, Outcome, embed_photo
from pictopic.encoders import Encoder, load_encoder
from pictopic.encoders.siglip import SiglipEncoder
from pictopic.errors import FileError, ModelError, PictopicError
from pictopic.store.photos import Entry

CONNECT_SECONDS = 10.0
WORKERLESS_SECONDS = 120.0
PHOTOS_A_TASK = 16

_TASKS_A_THREAD = 3
_POLL_SECONDS = 1.0
_RESUME = "What was embedded is kept; index again to carry on"

_loading, _load_once = threading.Lock(), cache(load_encoder)


def _embed_task(name: str, identity: str, device: str, photos: list[Entry]) -> list[Outcome]:
    """Runs on a worker."""
    with _loading:
        encoder = _load_once(name, device)
    if encoder.identity != identity:
        raise ModelError(f"a worker's copy of {name} has other weights than this index's")
    outcomes = [embed_photo(encoder, photo) for photo in photos]
    return [(photo, _placed(result)) for photo, result in outcomes]


class _Unseen(FileError):
    """The worker finds no such file."""


def _placed(result: Any) -> Any:
    unseen = isinstance(result, FileError) and not os.path.exists(result.path)
    return _Unseen(result.path, result.reason) if unseen else result


@contextmanager
def cluster_at(address: str, device: str) -> Iterator[Embedder]:
    try:
        from distributed import Client
    except ImportError:
        raise PictopicError("a scheduler needs Dask: pip install 'pictopic[cluster]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise PictopicError(
            f"cannot reach a Dask scheduler at {address} ({error}). An address looks like"
            " tcp://HOST:8786"
        ) from error
    with client:
        yield _Cluster(client, address, device).embed


class _Cluster:
    def __init__(self, client: Any, address: str, device: str) -> None:
        self._client, self._address, self._device = client, address, device
        self._threads, self._counted_at, self._staffed_at = 0, -_POLL_SECONDS, 0.0

    def embed(self, encoder: Encoder, photos: Sequence[Entry]) -> Iterator[Outcome]:
        from distributed import KilledWorker

        if not isinstance(encoder, SiglipEncoder):
            raise ModelError("workers load the model by its name, so give a hub name or a folder")
        try:
            for photo, result in self._outcomes(encoder, photos):
                if isinstance(result, _Unseen) and os.path.exists(result.path):
                    raise FileError(
                        result.path,
                        "a worker cannot find it; mount the photos at the same path on each",
                    )
                yield photo, result
        except KilledWorker as error:
            raise PictopicError(f"workers keep dying; see their logs. {_RESUME}") from error
        except (OSError, CancelledError) as error:
            raise PictopicError(f"lost the scheduler at {self._address}. {_RESUME}") from error

    def _outcomes(self, encoder: Encoder, photos: Sequence[Entry]) -> Iterator[Outcome]:
        """Few tasks are under way at a time. The scheduler reruns those of a worker that dies."""
        model = encoder.name, encoder.identity, self._device
        starts = iter(range(0, len(photos), PHOTOS_A_TASK))
        finished: SimpleQueue[Any] = SimpleQueue()
        running = set()
        self._staffed_at = time.monotonic()
        while True:
            room = max(_TASKS_A_THREAD * self._count_threads(), 1) - len(running)
            for start in islice(starts, max(room, 0)):
                some = list(photos[start : start + PHOTOS_A_TASK])
                running.add(task := self._client.submit(_embed_task, *model, some, pure=False))
                task.add_done_callback(finished.put)
            if not running:
                return
            try:
                task = finished.get(timeout=_POLL_SECONDS)
                outcomes = task.result(_POLL_SECONDS * 5)
            except Empty:
                continue
            except TimeoutError:  # its worker died with the result, so it runs again
                finished.put(task)
                continue
            running.remove(task)
            yield from outcomes

    def _count_threads(self) -> int:
        now = time.monotonic()
        if now >= self._counted_at + _POLL_SECONDS:
            if self._client.status != "running":
                raise CancelledError
            self._threads, self._counted_at = sum(self._client.nthreads().values()), now
        if self._threads:
            self._staffed_at = now
        elif now > self._staffed_at + WORKERLESS_SECONDS:
            raise PictopicError(f"the scheduler at {self._address} has no workers. {_RESUME}")
        return self._threads
