"""BLAS threads cost far more than they save on the small matrices of a search."""

import threading
from functools import cache
from typing import Any

import scipy.linalg  # noqa: F401  (its BLAS must be loaded before the controller looks for libraries)
from threadpoolctl import ThreadpoolController

_lock = threading.Lock()


@cache
def _libraries() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


class one_blas_thread:
    """Within this block, BLAS runs on one thread.

    A limit may hold for the whole process, yet only the thread that set it can lift it. So a block leaves alone a
    library that is already limited: it would take that limit for the original, and restore it.
    """

    def __enter__(self) -> None:
        with _lock:
            self._earlier = [(library, count) for library in _libraries() if (count := library.get_num_threads()) != 1]
            for library, _ in self._earlier:
                library.set_num_threads(1)

    def __exit__(self, *error: object) -> None:
        with _lock:
            for library, count in self._earlier:
                library.set_num_threads(count)
