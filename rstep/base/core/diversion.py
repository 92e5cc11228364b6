"""Sending what is printed to a file, or keeping it as text."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from rstep.arguments import flag
from rstep.base.core.vectors import plain
from rstep.base.registry import r_function
from rstep.errors import DataWarning, RStepError, quoted, warn
from rstep.vectors.values import text


def _opened(file: Any, append: bool) -> io.FileIO:
    if not isinstance(file, str | os.PathLike):
        raise RStepError(f"'file' must be one path, not a {type(file).__name__}")
    try:
        return io.FileIO(os.path.expanduser(file), "a" if flag("append", append) else "w")
    except OSError as error:
        raise RStepError(f"cannot open file {quoted([file])}: {error.strerror}") from None


def write_to(file: Any, content: str, append: bool = False) -> None:
    with io.TextIOWrapper(_opened(file, append), "utf-8") as stream:
        stream.write(content)


class _Sink(io.TextIOWrapper):
    """A stand-in for standard output. It holds the stream that it replaced, so sinks nest with no other state."""

    def __init__(self, file: Any, append: bool, split: bool) -> None:
        super().__init__(_opened(file, append), "utf-8", write_through=True)
        self.earlier, self.split = sys.stdout, split

    def write(self, content: str, /) -> int:
        if self.split:
            self.earlier.write(content)
        return super().write(content)


@r_function(invisible=True)
def sink(file: Any = None, append: bool = False, *, split: bool = False) -> None:
    """Send all that is printed to a file, and with `split` to the console too. Without a file, end the latest sink.

    Examples:
        >>> import os
        >>> R.sink(os.devnull)
        >>> R.print(1)
        >>> R.sink()
    """
    if file is not None:
        sys.stdout = _Sink(file, append, flag("split", split))
    elif isinstance(latest := sys.stdout, _Sink):
        sys.stdout = latest.earlier
        latest.close()
    else:
        warn("no sink to remove", DataWarning)


@r_function()
def capture_output(*steps: Callable[[], Any], file: Any = None, append: bool = False) -> Any:
    """The lines that functions without arguments print, or None if they go to a file. It is R's `capture.output`.

    Examples:
        >>> R.print(R.capture_output(lambda: R.print(1)))
        [1] "[1] 1"
    """
    if not all(map(callable, steps)):
        raise RStepError("capture_output takes functions that print, such as lambda: R.print(x)")
    with redirect_stdout(io.StringIO()) as stream:
        for step in steps:
            step()
    printed = stream.getvalue()
    if file is not None:
        return write_to(file, printed, append)
    return plain(text(printed.removesuffix("\n").split("\n") if printed else []))
