"""How a long search reports its progress."""

import sys
import time
from types import TracebackType
from typing import Any, Self

_DELAY = 2.0  # Seconds
_UNITS = {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}


def duration(seconds: float) -> str:
    """Return an estimated time in words, to two figures."""
    unit = next((unit for unit, length in _UNITS.items() if seconds >= 2 * length), "seconds")
    count = float(f"{max(seconds / _UNITS[unit], 2):.2g}")
    return f"{count:,.0f} {unit}" if count < 1e6 else "a million years or more"


class Progress:
    """A bar on a terminal or in a notebook. It appears once a search has run for two seconds, and goes at the end."""

    def __init__(self, what: str) -> None:
        self._what, self._started, self._due = what, time.monotonic(), _DELAY
        self._bar: Any = None
        in_notebook = type(sys.stderr).__module__.startswith("ipykernel.")
        self.is_watched = in_notebook or (hasattr(sys.stderr, "isatty") and sys.stderr.isatty())

    def __enter__(self) -> Self:
        return self

    def update(self, share_done: float, models: int) -> None:
        seconds = time.monotonic() - self._started
        if not self.is_watched or seconds < self._due or not share_done:
            return
        self._due = seconds + 0.2
        status = f"about {duration(seconds * (1 - share_done) / share_done)} left, {models:,} models"
        if self._bar is None:
            from tqdm import tqdm

            layout = "{desc}: {percentage:3.0f}%|{bar}| {unit}"
            self._bar = tqdm(desc=self._what, total=1, initial=share_done, unit=status, bar_format=layout, leave=False)
        self._bar.n, self._bar.unit = share_done, status
        self._bar.refresh()

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if self._bar is not None:
            self._bar.close()
