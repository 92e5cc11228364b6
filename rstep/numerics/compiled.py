"""Numba's compilation, paid once for each installation."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def compiled(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # Neither the installation nor the user's cache can be written to.
            return njit(nogil=True, **options)(function)

    return compiled
