"""What every best-subset search returns, and how a long one reports."""

import sys
import time
from dataclasses import dataclass
from types import TracebackType
from typing import Self


@dataclass(frozen=True)
class Subset:
    members: tuple[int, ...]  # Rising positions among the free columns, or groups of columns, from 0
    loss: float  # The residual sum of squares, or the deviance


class Progress:
    """A line on the terminal that appears once a search has run for two seconds, and is erased at the end."""

    def __init__(self, what: str) -> None:
        self._what, self._started, self._shown, self._due = what, time.monotonic(), False, 2.0

    def __enter__(self) -> Self:
        return self

    def update(self, share_done: float, models: int) -> None:
        seconds = time.monotonic() - self._started
        if seconds > self._due and sys.stderr is not None and sys.stderr.isatty():
            self._shown, self._due = True, seconds + 0.1
            line = f"{self._what}: {share_done:.0%} done, {models:,} models in {seconds:.0f} s (Ctrl-C stops)"
            print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if self._shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
