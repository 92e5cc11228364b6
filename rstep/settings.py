"""The part of R's `options()` that bears on models and their printing."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any

from rstep.arguments import flag, one_of, whole_number
from rstep.errors import RStepError, quoted

CONTRAST_NAMES = ("contr.treatment", "contr.sum", "contr.helmert", "contr.poly", "contr.SAS")


@dataclass(frozen=True)
class Settings:
    digits: int = 7
    width: int = 80
    scipen: int = 0
    show_signif_stars: bool = True
    na_action: str = "na.omit"
    contrasts: tuple[str, str] = ("contr.treatment", "contr.poly")


class _Own(threading.local):
    """What a thread has set for itself. The main thread has nothing here, except within `using`."""

    changes: Mapping[str, Any] = {}


_shared, _own = Settings(), _Own()
current: Settings  # The calling thread's options, by way of __getattr__. A later options() leaves the value as it is.


def _current() -> Settings:
    return replace(_shared, **_own.changes) if _own.changes else _shared


def __getattr__(name: str) -> Settings:
    if name != "current":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _current()


@contextmanager
def using(snapshot: Settings) -> Iterator[None]:
    """Within this block, this thread alone has these options: a value of `current`, perhaps from another thread."""
    earlier, _own.changes = _own.changes, asdict(snapshot)
    try:
        yield
    finally:
        _own.changes = earlier


def _r_name(value: object, prefix: str) -> object:
    """Let "na.omit", "na_omit", "omit" and a function of that name all mean the same."""
    name = getattr(value, "__name__", value)
    return f"{prefix}.{name.replace('_', '.').removeprefix(prefix + '.')}" if isinstance(name, str) else value


def na_action_name(value: object) -> str:
    return one_of("na_action", _r_name(value, "na"), ("na.omit", "na.exclude", "na.fail", "na.pass"))


def contrast_name(value: object) -> str:
    return one_of("contrasts", _r_name(value, "contr"), CONTRAST_NAMES)


def _contrast_pair(value: Any) -> tuple[str, str]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise RStepError("'contrasts' must be two names, for unordered and for ordered factors")
    return contrast_name(value[0]), contrast_name(value[1])


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "digits": lambda value: whole_number("digits", value, 1, 22),
    "width": lambda value: whole_number("width", value, 10, 10000),
    "scipen": lambda value: whole_number("scipen", value),
    "show_signif_stars": lambda value: flag("show_signif_stars", value),
    "na_action": na_action_name,
    "contrasts": _contrast_pair,
}


def options(saved: Mapping[str, Any] | None = None, /, **changes: Any) -> dict[str, Any]:
    """Set or read the options, as R's `options` does.

    What the main thread sets is the default for every thread. What another thread sets holds for that thread alone.

    Args:
        saved: A dict of options, such as an earlier call returned.
        **changes: New values for `digits`, `width`, `scipen`, `show_signif_stars`, `na_action` or `contrasts`.

    Returns:
        The earlier values, so that `options(earlier)` restores them. With no arguments, it returns all the options.

    Examples:
        >>> earlier = options(digits=3)
        >>> R.print(np.pi)
        [1] 3.14
        >>> _ = options(earlier)
    """
    global _shared
    changes = {**(saved or {}), **changes}
    if unknown := changes.keys() - _CHECKS.keys():
        raise RStepError(f"unknown option {quoted(sorted(unknown))}: rstep has {quoted(_CHECKS)}")
    earlier = {name: value for name, value in asdict(_current()).items() if name in changes or not changes}
    checked = {name: _CHECKS[name](value) for name, value in changes.items()}
    if _own.changes or threading.current_thread() is not threading.main_thread():
        _own.changes = {**_own.changes, **checked}
    else:
        _shared = replace(_shared, **checked)
    return earlier
