"""Work split over threads in a way that depends on the data alone, so that results repeat."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np
from joblib import cpu_count

Result = TypeVar("Result")

# Handing a thread fewer visits to matrix entries than this costs more than it saves.
VISITS_PER_THREAD = 10_000


def n_threads(n_jobs: int | None) -> int:
    """As in scikit-learn: None is one, -1 is all cores, -2 all but one."""
    n_jobs = n_jobs or 1
    return n_jobs if n_jobs > 0 else max(int(cpu_count()) + 1 + n_jobs, 1)


def even_slices(sizes: np.ndarray, n_slices: int) -> list[slice]:
    """Consecutive slices of about equal total size."""
    ends = np.cumsum(sizes)
    cuts = np.searchsorted(ends, ends[-1] * np.arange(1, n_slices) / n_slices, side="right")
    return [slice(*bounds) for bounds in pairwise([0, *cuts.tolist(), len(sizes)])]


def chunks(rows: slice, most: int) -> Iterator[slice]:
    for start in range(rows.start, rows.stop, most):
        yield slice(start, min(start + most, rows.stop))


class Team(ThreadPoolExecutor):
    """Threads that each own a share of the documents. The kernels they run release the GIL."""

    def __init__(self, row_starts: np.ndarray, n_jobs: int | None, visits: int = 1) -> None:
        """`visits` is about how often one task goes over each entry."""
        worthwhile = max(int(row_starts[-1]) * visits // VISITS_PER_THREAD, 1)
        self.size: int = min(n_threads(n_jobs), worthwhile)
        self.shares = even_slices(np.diff(row_starts), self.size)
        super().__init__(self.size)

    def each(self, task: Callable[[int], Result]) -> list[Result]:
        """Call `task(member)` for all members at once, the first on the calling thread."""
        others = [self.submit(task, member) for member in range(1, self.size)]
        return [task(0), *(other.result() for other in others)]
