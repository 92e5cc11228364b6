"""Ctrl-C for the `rstep` command. A program that merely imports rstep keeps Python's KeyboardInterrupt.

Python loads the whole package before the command's first line runs, so the package imports this file first.
"""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

INTERRUPTED = 130


def _end(*_: object) -> None:
    """End the process at once.

    An exception would not do: an import may turn it into another error, and Python would wait for threads.
    """
    with suppress(OSError, RuntimeError, ValueError):  # The signal may have come in the middle of a write.
        sys.stdout.flush()
    os._exit(INTERRUPTED)


@contextmanager
def unwinding() -> Iterator[None]:
    """Within this block Ctrl-C, or a request to end, raises KeyboardInterrupt, so that the command can tidy up."""
    if is_ours := signal.getsignal(signal.SIGINT) is _end:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        on_request = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        if is_ours:
            signal.signal(signal.SIGINT, _end)
            signal.signal(signal.SIGTERM, on_request)


def _is_the_command() -> bool:
    if sys.argv[:1] == ["-m"]:  # Python has yet to find the module, whose name stands before its arguments.
        return sys.orig_argv[-len(sys.argv) :][:1] in (["rstep"], ["-mrstep"])
    return any(os.path.basename(program) in ("rstep", "rstep.exe") for program in sys.argv[:1])


if _is_the_command() and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, _end)
