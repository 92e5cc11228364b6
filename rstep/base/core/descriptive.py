"""Summaries of a vector, and where its extremes are. Some names hide Python's own here, as they are R's."""

import builtins
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, whole_number
from rstep.base.core.coercion import as_numeric as as_doubles
from rstep.base.core.containers import names_of
from rstep.base.core.dots import in_order
from rstep.base.core.labels import as_index
from rstep.base.core.vectors import combine, whole_if_all_are
from rstep.base.registry import for_python, named_as, r_function
from rstep.errors import DataError, DataWarning, RStepError, warn
from rstep.number_format import NA, format_number, is_na
from rstep.numerics.arrays import Floats
from rstep.numerics.exact_sum import ExactSum
from rstep.vectors.atomic import Atomic, Position, atomic
from rstep.vectors.comparison import refuse_clock
from rstep.vectors.kinds import form_of
from rstep.vectors.shortcuts import bare_array, bare_matrix, has_nan
from rstep.vectors.values import (
    Factor,
    Kind,
    Numbers,
    Text,
    Vector,
    as_numeric,
    as_text,
    numbers,
    scalar,
    sorted_as_r,
    text,
)

_SLACK = 100 * np.finfo(float).eps  # A probability may lie this far outside 0 to 1.
# Each interpolating type of quantile puts the k-th of n values at (k - a) / (n + 1 - a - b).
_PLOTTING_POSITIONS = {4: (0, 1), 5: (1 / 2, 1 / 2), 6: (0, 0), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}


def _present(values: Any, na_rm: bool) -> Any:
    return values.take(np.flatnonzero(~values.missing())) if flag("na_rm", na_rm) else values


def gap_among(values: Floats) -> float:
    """Return the result of a summary of values that have gaps: NA if any is NA, and else NaN."""
    return NA if any(map(is_na, values[np.isnan(values)])) else np.nan


def _summary(x: Numbers, summary: Callable[[Floats], float], kind: Kind = "double") -> Atomic:
    value = gap_among(x.values) if x.missing().any() else summary(x.values)
    # Python has no integer NA that is a single number.
    return Atomic.of(Numbers(np.array([value]), kind if abs(value) < 2**31 else "double", clock=x.clock))


def _doubles(x: Any, na_rm: bool) -> Floats | None:
    """Return the values of a plain array or column of doubles, or None if they need the general rule.

    With `na_rm` the gaps are left out, provided that two values remain.
    """
    if (values := bare_array(x)) is None or values.dtype != float or type(na_rm) is not bool:
        return None
    if not has_nan(values):
        return values
    return values if na_rm and len(values := values[values == values]) > 1 else None


def _mean(values: Floats) -> float:
    """Divide the exact sum by the count, so that x > mean(x) splits the rows as it does in R."""
    return ExactSum.of(values) / len(values)


def _total(values: Floats) -> float:
    return float(ExactSum.of(values))


@np.errstate(invalid="ignore", over="ignore")
def _deviation(values: Floats) -> float:
    deviations = values - np.add.reduce(values) / len(values)
    return np.sqrt(np.add.reduce(deviations * deviations) / (len(values) - 1))


@np.errstate(invalid="ignore")
def _middle(values: Floats) -> float:
    low, high = (len(values) - 1) // 2, len(values) // 2
    parted = np.partition(values, (low, high))
    return parted[low] if low == high else (parted[low] + parted[high]) / 2


def _pooled(name: str, values: tuple[Any, ...], named: dict[str, Any], na_rm: bool) -> Vector:
    """Concatenate all the arguments of the function called `name`, without their gaps if `na_rm`."""
    parts = [atomic(value).values for _, value in in_order(values, named) if value is not None]
    for part in parts:
        if isinstance(part, Factor) and not (part.ordered and len(parts) == 1 and name in ("min", "max", "range")):
            raise DataError(f"‘{name}’ not meaningful for factors: convert the factor to numbers first")
    return _present(combine(*parts) if parts else Numbers(np.empty(0), "integer"), na_rm)


def _one_vector(name: str, x: Any, na_rm: bool) -> Numbers:
    if form_of(x) == "frame":
        raise DataError(f"{name} needs numeric data, not a data frame: take one column, or use sapply")
    return _present(numbers(atomic(x).values), na_rm)


@r_function(gives="number", reads_names=False, rows="summary")
@for_python
def sum(*values: Any, na_rm: bool = False, **named: Any) -> Any:
    """The total of all the values.

    Examples:
        >>> R.print(R.sum([1, 2], 3))
        [1] 6
    """
    if len(values) == 1 and not named:
        if (doubles := _doubles(values[0], na_rm)) is not None:
            return np.float64(_total(doubles))
        if (truths := bare_array(values[0])) is not None and truths.dtype == bool and type(na_rm) is bool:
            return np.int64(np.count_nonzero(truths))
    x = numbers(_pooled("sum", values, named, na_rm))
    if x.clock and not x.clock.is_span:
        refuse_clock(x, "sum")
    return _summary(x, _total, whole_if_all_are(x))


@r_function(gives="number", reads_names=False, rows="summary")
@np.errstate(over="ignore", invalid="ignore")
def prod(*values: Any, na_rm: bool = False, **named: Any) -> Any:
    """The product of all the values.

    Examples:
        >>> R.print(R.prod([2, 3], 4))
        [1] 24
    """
    x = numbers(_pooled("prod", values, named, na_rm)).values
    return np.float64(gap_among(x) if np.isnan(x).any() else np.prod(x.astype(np.longdouble)))


@r_function(gives="number", reads_names=False, rows="summary")
@for_python
def mean(x: Any, trim: float = 0, na_rm: bool = False) -> Any:
    """The mean, without the share `trim` of the values at each end.

    Examples:
        >>> R.print(R.mean([1, 2, R.NA], na_rm=True))
        [1] 1.5
    """
    cells = bare_matrix(x)
    if trim == 0 and (doubles := _doubles(x if cells is None else cells.ravel("F"), na_rm)) is not None:
        return np.float64(_mean(doubles))
    if isinstance(x, Vector):  # In a formula, the NA would only show as rows that are all missing.
        x = numbers(x)
    if form_of(x) in ("frame", "list", "NULL") or not isinstance(atomic(x).values, Numbers):
        warn("argument is not numeric or logical: returning NA", DataWarning)
        return np.float64(NA)
    values = _one_vector("mean", x, na_rm)
    if number("trim", trim) > 0 and len(values) and not values.missing().any():
        cut = builtins.min(int(len(values) * trim), (len(values) - 1) // 2)
        values = values.take(np.argsort(values.values)[cut : len(values) - cut])
    return _summary(values, _mean)


@r_function(gives="number", reads_names=False, rows="summary")
@for_python
def median(x: Any, na_rm: bool = False) -> Any:
    """The middle value, or the mean of the middle two.

    Examples:
        >>> R.print(R.median([1, 2, 10]))
        [1] 2
    """
    if (doubles := _doubles(x, na_rm)) is not None:
        return _middle(doubles)
    values = _one_vector("median", x, na_rm)
    if values.missing().any() or not len(values):
        return Atomic.of(scalar(NA, values.kind))
    return _summary(values, _middle, values.kind if len(values) % 2 else "double")


@r_function(gives="number", reads_names=False, rows="summary")
def sd(x: Any, na_rm: bool = False) -> Any:
    """The standard deviation, with n - 1 as the divisor.

    Examples:
        >>> R.print(R.sd([2, 4, 6]))
        [1] 2
    """
    if (values := _doubles(x, na_rm)) is None:
        values = _one_vector("sd", x, na_rm).values
        if has_nan(values) or len(values) < 2:
            return np.float64(NA)
    return _deviation(values)


def _extreme(name: str, x: Vector) -> Any:
    """Return the "min", "max" or "range" of numbers, text or an ordered factor."""
    ends = {"min": [0], "max": [-1], "range": [0, -1]}[name]
    if isinstance(x, Numbers):
        if x.missing().any():
            return Atomic.of(Numbers(np.full(len(ends), gap_among(x.values)), clock=x.clock))
        if len(x):
            keys = x.values if x.exact is None else x.exact
            found = x.take(np.array([keys.argmax() if end else keys.argmin() for end in ends]))
            return Atomic.of(replace(found, kind=whole_if_all_are(x)))
        for end in ends:
            warn(f"no non-missing arguments to {'max; returning -' if end else 'min; returning '}Inf", DataWarning)
        return Atomic.of(Numbers(np.array([np.inf, -np.inf])[ends]))
    if not len(x):
        raise DataError(f"no non-missing arguments to {name}")
    if isinstance(x, Text):
        ordered = [None] if x.missing().any() else sorted_as_r(set(as_text(x).values))
        return Atomic.of(text(ordered[end] for end in ends))
    codes = np.array([-1]) if x.missing().any() else np.sort(x.codes)
    return Atomic.of(replace(x, codes=codes[ends]))


def _end(name: str, place_of: Callable[[Floats], Any], *docs: str) -> Callable[..., Any]:
    def function(*values: Any, na_rm: bool = False, **named: Any) -> Any:
        if len(values) == 1 and not named and (doubles := _doubles(values[0], na_rm)) is not None:
            return doubles[place_of(doubles)]
        return _extreme(name, _pooled(name, values, named, na_rm))

    return r_function(gives="extreme", reads_names=False, rows="summary")(for_python(named_as(function, name, *docs)))


min = _end("min", np.ndarray.argmin, "The least of all the values.", "[1, 5], 3", "1")
max = _end("max", np.ndarray.argmax, "The greatest of all the values.", "[1, 5], 3", "5")


@r_function(gives="vector", rows="summary")
@for_python
def range(*values: Any, na_rm: bool = False, finite: bool = False, **named: Any) -> Any:
    """The least and the greatest of all the values.

    Examples:
        >>> R.print(R.range([3, 1, 2]))
        [1] 1 3
    """
    if len(values) == 1 and not (named or finite) and (doubles := _doubles(values[0], na_rm)) is not None:
        return np.array([doubles[doubles.argmin()], doubles[doubles.argmax()]])
    x = _pooled("range", values, named, na_rm or finite)
    return _extreme("range", x.take(np.flatnonzero(np.isfinite(x.values))) if finite and isinstance(x, Numbers) else x)


@r_function(gives="numbers", rows="summary")
@for_python
def quantile(
    x: Any, probs: Any = (0, 0.25, 0.5, 0.75, 1), na_rm: bool = False, names: bool = True, type: int = 7
) -> Any:
    """Sample quantiles, of any of R's nine types.

    Examples:
        >>> R.print(R.quantile(mtcars["mpg"], [0.1, 0.9]))
          10%   90%
        14.34 30.09
    """
    values, shares = _one_vector("quantile", x, na_rm), numbers(atomic(probs, "probs").values).values
    if values.missing().any():
        raise DataError("missing values and NaN's not allowed if 'na.rm' is FALSE: pass na_rm=True")
    if not np.all((shares >= -_SLACK) & (shares <= 1 + _SLACK)):
        raise DataError("'probs' outside [0,1], or missing")
    shares, type = np.clip(shares, 0, 1), whole_number("type", type, 1, 9)
    with np.errstate(invalid="ignore"):
        found = _quantiles(values.values, shares, type) if len(values) else np.full(len(shares), NA)
    labels = pd.Index([f"{format_number(100 * share, 7)}%" for share in shares], dtype=object)
    kind = whole_if_all_are(values) if type in (1, 3) else "double"
    return Atomic.of(Numbers(found, kind, clock=values.clock), labels if names and len(shares) else None)


def quantiles(values: Floats, probabilities: Floats) -> Floats:
    """Return R's default quantiles to the last bit, since a row that lies on a break must fall on R's side of it."""
    ordered = np.sort(values)
    place = 1 + (len(ordered) - 1) * probabilities
    below, above = ordered[np.floor(place).astype(int) - 1], ordered[np.ceil(place).astype(int) - 1]
    share = place - np.floor(place)
    return np.where(below == above, below, (1 - share) * below + share * above)


def _quantiles(values: Floats, shares: Floats, type: int) -> Floats:
    """Return the quantiles of any of R's nine types."""
    count = len(values)
    if type in _PLOTTING_POSITIONS:
        a, b = _PLOTTING_POSITIONS[type]
        shares = np.clip((a + shares * (count + 1 - a - b) - 1) / builtins.max(count - 1, 1), 0, 1)
    if type > 3:
        return quantiles(values, shares)
    place = count * shares
    ranks = {1: [np.ceil(place)], 2: [np.ceil(place), np.floor(place) + 1], 3: [np.rint(place)]}[type]
    return np.sort(values)[np.clip(ranks, 1, count).astype(int) - 1].mean(axis=0)


@r_function(gives="number", reads_names=False, rows="summary")
def IQR(x: Any, na_rm: bool = False, type: int = 7) -> Any:
    """The distance between the quartiles.

    Examples:
        >>> R.print(R.IQR(mtcars["mpg"]))
        [1] 7.375
    """
    low, high = quantile(x, [0.25, 0.75], na_rm, False, type)
    return np.float64(high - low)


@r_function(gives="number", reads_names=False, rows="summary")
def weighted_mean(x: Any, w: Any = None, *, na_rm: bool = False) -> Any:
    """The mean with weights `w`.

    A value of weight zero does not count, even if it is missing. It is R's `weighted.mean`.

    Examples:
        >>> R.print(R.weighted_mean([1, 5], [3, 1]))
        [1] 2
    """
    if w is None:
        return mean(x, na_rm=na_rm)
    values, weights = (_one_vector("weighted_mean", part, False).values for part in (x, w))
    if len(values) != len(weights):
        raise DataError(f"'x' and 'w' must have the same length, not {len(values)} and {len(weights)}")
    kept = (weights != 0) & ~(np.isnan(values) & na_rm)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.float64(sum(values[kept] * weights[kept])) / float(ExactSum.of(weights[kept]))


def _which(name: str, x: Any, sign: int) -> int:
    try:
        if form_of(x) == "list":  # As a column of a matrix of lists
            x = Atomic.of(atomic(as_doubles(x)).values, as_index(names_of(x))).to_python()
        found = atomic(x)
        place = int(np.nanargmin(sign * as_numeric(found.values).values))
    except (TypeError, ValueError):
        raise RStepError(f"{name} needs numbers, of which one at least is not missing") from None
    position = Position(place + 1)
    position.names = None if found.names is None else found.names[place : place + 1]
    return position


@r_function(gives="position")
def which_min(x: Any) -> int:
    """Find the first smallest value, as R's `which.min` does.

    Args:
        x: A vector of numbers. Missing values are passed over.

    Returns:
        Its position, counted from 1.

    Examples:
        >>> which_min([3, 9, 4])
        1
    """
    return _which("which_min", x, 1)


@r_function(gives="position")
def which_max(x: Any) -> int:
    """Find the first largest value, as R's `which.max` does.

    Args:
        x: A vector of numbers. Missing values are passed over.

    Returns:
        Its position, counted from 1.

    Examples:
        >>> which_max([3, 9, 4])
        2
    """
    return _which("which_max", x, -1)
