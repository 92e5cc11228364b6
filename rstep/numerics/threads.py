"""BLAS threads cost far more than they save on the small matrices of a search."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import scipy.linalg  # noqa: F401  (its BLAS must be loaded before the controller looks for libraries)
from threadpoolctl import ThreadpoolController

_blas = cache(lambda: ThreadpoolController().select(user_api="blas"))
_lock = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """A limit may hold for the whole process, yet only the thread that set it can lift it. So a call leaves alone a
    library that is already limited: it would take that limit for the original, and restore it."""
    with ExitStack() as limit:
        with _lock:
            threaded = [library["filepath"] for library in _blas().info() if library["num_threads"] != 1]
            if threaded:
                limit.enter_context(_blas().select(filepath=threaded).limit(limits=1))
        try:
            yield
        finally:
            with _lock:
                limit.close()
