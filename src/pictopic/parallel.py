"""Work that releases the interpreter's lock, spread over the processor's cores."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from queue import Queue
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 16  # each may hold a decoded photo, and memory bandwidth ends the gain anyway
BATCH_SECONDS = 1.0
_UNCOLLECTED_LISTS = 256


def core_count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_WORKERS)


def on_all_cores(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    if len(items) < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(core_count()) as pool:
        return list(pool.map(work, items))


def in_batches(results: Iterable[Result]) -> Iterator[list[Result]]:
    """Group results by the second in which they arrive. Each batch makes one transaction.

    The first few are shorter, so that what waits for them starts soon.
    """
    batch: list[Result] = []
    seconds, deadline = BATCH_SECONDS / 32, None
    for result in results:
        batch.append(result)
        deadline = deadline or time.monotonic() + seconds
        if time.monotonic() >= deadline:
            yield batch
            batch, seconds = [], min(2 * seconds, BATCH_SECONDS)
            deadline = time.monotonic() + seconds
    if batch:
        yield batch


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Generator[Result, None, None]:
    """Results in the items' order. Few are under way at a time, however many there are."""
    threads = threads or core_count()
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) >= 3 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


class Background(Generic[Item, Result]):
    """A thread that runs `work` on all the items that have come, while more are being added.

    `work` gives one result an item, in lists. An empty one is a chance to stop it.
    """

    def __init__(self, work: Callable[[list[Item]], Generator[list[Result], None, None]]) -> None:
        self._work, self._thread = work, ThreadPoolExecutor(1)
        self._waiting: deque[list[Item]] = deque()
        self._results: Queue[list[Result] | BaseException] = Queue(_UNCOLLECTED_LISTS)
        self._is_closed = False
        self._pending = 0

    def add(self, items: list[Item]) -> None:
        self._pending += len(items)
        self._waiting.append(items)
        self._thread.submit(self._run)

    def results(self, *, wait: bool) -> Iterator[Result]:
        """Of all items that were added, or else only those that are ready."""
        ready = self._results.qsize()
        while self._pending and (wait or ready):
            if isinstance(results := self._results.get(), BaseException):
                raise results
            self._pending, ready = self._pending - len(results), ready - 1
            yield from results

    def close(self) -> None:
        self._is_closed = True
        for _ in range(self._results.qsize()):  # the thread may be waiting for room
            self._results.get()
        self._thread.shutdown(cancel_futures=True)

    def _run(self) -> None:
        if self._is_closed or not self._waiting:
            return
        items = [item for _ in range(len(self._waiting)) for item in self._waiting.popleft()]
        try:
            with closing(self._work(items)) as lists:
                for results in lists:
                    if self._is_closed:
                        return
                    self._results.put(results)
        except BaseException as error:
            self._results.put(error)
