"""Keep the decodes of all threads within one allowance of memory."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from pictopic.media.containers.source import Unreadable

MAX_PIXELS = 1_000_000_000
MAX_DECODE_BYTES = 850_000_000


class MemoryBudget:
    """Admits work in order of arrival, while the sum of what it needs fits."""

    def __init__(self, total: int) -> None:
        self._total = self._free = total
        self._queue = threading.Lock()
        self._changed = threading.Condition()

    @contextmanager
    def reserve(self, needed: int) -> Iterator[None]:
        if needed > self._total:
            raise Unreadable(
                f"too large: decoding it takes about {needed // 10**6:,} MB of memory,"
                f" and the limit is {self._total // 10**6:,} MB"
            )
        with self._queue, self._changed:
            self._changed.wait_for(lambda: self._free >= needed)
            self._free -= needed
        try:
            yield
        finally:
            with self._changed:
                self._free += needed
                self._changed.notify()


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Unreadable(
            f"too large: {width:,} x {height:,} pixels, and the limit is"
            f" {MAX_PIXELS // 10**6:,} megapixels"
        )


reserve = MemoryBudget(MAX_DECODE_BYTES).reserve
