"""Numba's compilation, paid once for each installation. Import this module late, as Numba is slow to load."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba import njit
from numba.core import event


class _Notice(event.Listener):
    """A listener that tells the user once of compiling. Numba calls it only for code that is not in the cache."""

    is_given = False

    def on_start(self, compiling: Any) -> None:
        if not self.is_given and str(compiling.data["dispatcher"].py_func.__module__).startswith("rstep."):
            self.is_given = True
            print("rstep is compiling its code for large jobs, which takes a few seconds.", file=sys.stderr)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Notice())


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends.

    The compiler calls Python from C, where a KeyboardInterrupt is lost or becomes another error.
    """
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


def compiled(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    try:
        dispatcher: Any = njit(cache=True, nogil=True, **options)(function)
    except RuntimeError:  # Neither the installation nor the user's cache can be written to.
        dispatcher = njit(nogil=True, **options)(function)
    if dispatcher is not function:  # Under NUMBA_DISABLE_JIT, Numba returns the function itself.
        dispatcher.compile = _ctrl_c_deferred()(dispatcher.compile)
    return dispatcher
