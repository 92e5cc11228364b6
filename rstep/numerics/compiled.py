"""Numba's compilation, paid once for each installation."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba import njit


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """The compiler calls Python from C, where a KeyboardInterrupt is lost or becomes another error."""
    if threading.current_thread() is not threading.main_thread() or not callable(signal.getsignal(signal.SIGINT)):
        yield
        return
    pressed = []
    handler = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed:
            signal.raise_signal(signal.SIGINT)


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A kernel that Python calls must return no array: Numba turns Ctrl-C into a SystemError as it wraps one."""

    def compiled(function: Callable[..., Any]) -> Any:
        try:
            dispatcher: Any = njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # Neither the installation nor the user's cache can be written to.
            dispatcher = njit(nogil=True, **options)(function)
        if dispatcher is not function:  # As it is under NUMBA_DISABLE_JIT
            dispatcher.compile = _ctrl_c_deferred()(dispatcher.compile)
        return dispatcher

    return compiled
