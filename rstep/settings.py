"""The part of R's `options()` that bears on models and their printing."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from rstep.arguments import flag, one_of, whole_number
from rstep.errors import RStepError, quoted

CONTRAST_NAMES = ("contr.treatment", "contr.sum", "contr.helmert", "contr.poly", "contr.SAS")


@dataclass
class Settings:
    digits: int = 7
    width: int = 80
    scipen: int = 0
    show_signif_stars: bool = True
    na_action: str = "na.omit"
    contrasts: tuple[str, str] = ("contr.treatment", "contr.poly")


current = Settings()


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
    """Set `digits`, `width`, `scipen`, `show_signif_stars`, `na_action` or `contrasts`, as R's `options` does.

    Returns the earlier values, so that `options(earlier)` restores them. With no arguments, returns them all.
    """
    changes = {**(saved or {}), **changes}
    if unknown := changes.keys() - _CHECKS.keys():
        raise RStepError(f"unknown option {quoted(sorted(unknown))}: rstep has {quoted(_CHECKS)}")
    earlier = {name: value for name, value in asdict(current).items() if name in changes or not changes}
    vars(current).update({name: _CHECKS[name](value) for name, value in changes.items()})
    return earlier
