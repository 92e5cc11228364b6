"""Checks of plain arguments, shared by every entry point."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rstep.errors import RDifferenceWarning, RStepError, UnsupportedError, did_you_mean, quoted, warn


def one_of(argument: str, value: object, choices: Sequence[str]) -> str:
    """Return the choice that `value` names or, as R allows, abbreviates."""
    if isinstance(value, str) and value:
        if value in choices:
            return value
        matches = [choice for choice in choices if choice.startswith(value)]
        if len(matches) == 1:
            return matches[0]
    listed = ", ".join(f'"{choice}"' for choice in choices)
    raise UnsupportedError(f"'{argument}' should be one of {listed}, not {value!r}")


def respelled(value: Any, choices: Sequence[str]) -> Any:
    """Return the choice that `value` is in another letter case, or else `value` itself."""
    return {choice.lower(): choice for choice in choices}.get(value.lower(), value) if isinstance(value, str) else value


def criterion_among(argument: str, value: object, choices: Sequence[str]) -> str:
    """Return the choice that `value` names in any letter case, as R's packages spell a criterion in several ways."""
    return one_of(argument, respelled(value, choices), choices)


def one_or_default(argument: str, value: object, choices: Sequence[str], default: str) -> str:
    return default if value is None else one_of(argument, value, choices)


def as_list(given: Any) -> list[Any]:
    """Return the items of a collection, or a list of the single value."""
    return list(given) if np.iterable(given) and not isinstance(given, str) else [given]


def _single(value: Any) -> Any:
    """Return the number in a vector of length one, which R takes for that number, and anything else as it is."""
    return np.asarray(value)[0] if getattr(value, "shape", None) == (1,) else value


def number(argument: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """Return a finite number from `low` to `high`."""
    if isinstance(value := _single(value), Real | np.bool_) and math.isfinite(value) and low <= float(value) <= high:
        return float(value)
    raise RStepError(f"'{argument}' must be a finite number{_limits(low, high)}, not {value!r}")


def whole_number(argument: str, value: object, low: float = -math.inf, high: float = math.inf) -> int:
    """Return an integer, or a float that holds one, from `low` to `high`."""
    if isinstance(value := _single(value), Real) and float(value).is_integer() and low <= float(value) <= high:
        return int(float(value))
    raise RStepError(f"'{argument}' must be a whole number{_limits(low, high)}, not {value!r}")


def truncated(argument: str, value: object, low: float = -math.inf, high: float = math.inf) -> int:
    """Return a count from `low` to `high`, and drop any fraction as R does."""
    has_fraction = isinstance(value, Real) and low <= float(value) < high + 1 and math.isfinite(value)
    return whole_number(argument, int(float(value)) if has_fraction else value, low, high)  # type: ignore[arg-type]


def number_or_infinity(argument: str, value: object, low: float = -math.inf) -> float:
    return math.inf if isinstance(value, Real) and value == math.inf else number(argument, value, low)


def flag(argument: str, value: object) -> bool:
    """Return True or False, which R also lets one write as 1 or 0."""
    if isinstance(value, Real | np.bool_) and value in (0, 1):
        return bool(value)
    raise RStepError(f"'{argument}' must be True or False, not {value!r}")


def by_variable(argument: str, given: Any) -> Mapping[str, Any]:
    """Check that an argument is a mapping, and return it. None stands for an empty one."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise RStepError(f"'{argument}' must be a dict with the names of variables for keys")
    return given


def positions_among(argument: str, given: Any, names: Sequence[str]) -> list[int]:
    """Turn names, or numbers that count from 1, into positions that count from 0. None stands for all."""
    items = list(range(1, len(names) + 1)) if given is None else as_list(given)
    if unknown := [item for item in items if isinstance(item, str) and item not in names]:
        hint = did_you_mean(unknown[0], names)
        raise RStepError(f"'{argument}' names {quoted(unknown)}, which is not one of {quoted(names)}.{hint}")
    return [names.index(i) if isinstance(i, str) else whole_number(argument, i, 1, len(names)) - 1 for i in items]


def by_labels(argument: str, given: Any, names: Sequence[str]) -> Any:
    """Put a Series with a value for each name in the order of the names. One without labels stays as it is."""
    if not isinstance(given, pd.Series) or len(given) != len(names):
        return given
    labels = [str(label) for label in given.index]
    if labels == list(names):
        return given
    if sorted(labels) == sorted(set(names)):
        warn(f"'{argument}' is paired with the columns by its labels. R goes by position", RDifferenceWarning)
        return given.iloc[[labels.index(name) for name in names]]
    if any(given.index.equals(pd.RangeIndex(first, first + len(names))) for first in (0, 1)):
        return given
    raise RStepError(
        f"'{argument}' has the labels {quoted(labels)}, but the columns are {quoted(names)}: use those, or pass "
        ".to_numpy() to pair by position"
    )


def picked(argument: str, given: Any, names: Sequence[str]) -> list[int]:
    """Return the positions that are chosen by name, by number from 1, or by one True or False for each name."""
    is_mask = isinstance(given, pd.Series) and pd.api.types.infer_dtype(given) == "boolean"
    items = None if given is None else as_list(by_labels(argument, given, names) if is_mask else given)
    if not (items and any(isinstance(item, bool | np.bool_) for item in items)):
        return positions_among(argument, items, names)
    if len(items) != len(names):
        raise RStepError(f"'{argument}' has {len(items)} True or False values for {len(names)} columns")
    return [i for i, item in enumerate(items) if flag(argument, item)]


def _limits(low: float, high: float) -> str:
    if high < math.inf:
        return f" from {low:g} to {high:g}"
    return f" of at least {low:g}" if low > -math.inf else ""
