"""Slow work on every core, handed back in batches that are small enough to lose."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from pictopic.cores import Item, Result, core_count

BATCH_SECONDS = 1.0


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


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Results as they finish. Few items are under way at a time, however many there are."""
    waiting = iter(items)
    pool = ThreadPoolExecutor(core_count())
    running: set[Future[Result]] = set()
    try:
        while True:
            room = 3 * core_count() - len(running)
            running.update(pool.submit(work, item) for item in islice(waiting, room))
            if not running:
                return
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in finished)
    finally:
        pool.shutdown(cancel_futures=True)
