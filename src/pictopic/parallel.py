"""Work that releases the interpreter's lock, spread over the processor's cores."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 16  # each may hold a decoded photo, and memory bandwidth ends the gain anyway
BATCH_SECONDS = 1.0


def core_count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_WORKERS)


def on_all_cores(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    if len(items) < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(core_count()) as pool:
        return list(pool.map(work, items))


def in_batches(results: Iterable[Result]) -> Iterator[list[Result]]:
    """Group results by the second in which they arrive. Each batch makes one transaction."""
    batch: list[Result] = []
    deadline = time.monotonic() + BATCH_SECONDS
    for result in results:
        batch.append(result)
        if time.monotonic() >= deadline:
            yield batch
            batch, deadline = [], time.monotonic() + BATCH_SECONDS
    if batch:
        yield batch


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Iterator[Result]:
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
