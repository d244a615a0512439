"""NumPy and SciPy each bring a BLAS, and the idle threads of one spin on the other's cores."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import scipy.linalg  # noqa: F401  (its BLAS has to be loaded to be found)
from threadpoolctl import ThreadpoolController

_LIBRARIES = ThreadpoolController()
_limiting = threading.Lock()


@contextmanager
def one_thread() -> Iterator[None]:
    """For SciPy's short turns. It makes a small learning more than twice as fast."""
    with _limiting, _LIBRARIES.limit(limits=1, user_api="blas"):
        yield
