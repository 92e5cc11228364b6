"""Running totals and differences along a vector."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from rstep.base.core.coercion import as_numeric
from rstep.base.core.containers import form, items_of
from rstep.base.core.frames import with_columns
from rstep.base.core.indexing import at
from rstep.base.core.labels import labels
from rstep.base.core.operators import minus
from rstep.base.core.shapes import is_factor
from rstep.base.core.vectors import one_count, plain, whole_if_all_are, with_na
from rstep.base.registry import Gives, TransformState, for_python, named_as, r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.vectors.atomic import atomic
from rstep.vectors.comparison import refuse_clock
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.values import Numbers, Text, is_undefined, numbers


def _running(step: np.ufunc, x: Any) -> Any:
    """Accumulate a vector, or each column of a frame. Once there is an NA, all later values are NA."""
    if form(x) == "frame":
        x = from_other_library(x)
        return with_columns(x, [atomic(_running(step, column)).values for column in items_of(x)[0]])
    found = atomic(x)
    given = numbers(atomic(as_numeric(x)).values if x is None or isinstance(found.values, Text) else found.values)
    refuse_clock(given, "a cumulative function")
    with np.errstate(all="ignore"):  # R accumulates in extended precision.
        values = step.accumulate(given.values.astype(np.longdouble)).astype(float)
    absent = np.logical_or.accumulate(given.missing() & ~is_undefined(given))
    values = with_na(values, absent)
    kind = "double" if step is np.multiply else whole_if_all_are(given)
    if kind == "integer" and np.any(large := np.abs(values) >= 2**31):
        warn("integer overflow in 'cumsum': use as_numeric first", DataWarning)
        values = with_na(values, np.logical_or.accumulate(large))
    if len(found.shape) == 2 or found.is_table:
        return plain(Numbers(values, kind), labels(found.names))
    return found.holding(Numbers(values, kind)).to_python()


def _cumulative(name: str, step: np.ufunc, gives: Gives, *docs: str) -> Callable[..., Any]:
    def function(x: Any, *, state: TransformState | None = None) -> Any:
        if state is not None and step is np.add and np.nansum(np.abs(numbers(atomic(x).values).values)) >= 2**31:
            x = replace(numbers(atomic(x).values), kind="double")  # In a formula, integers do not overflow.
        return _running(step, x)

    return r_function(gives=gives)(for_python(named_as(function, name, *docs)))


cumsum = _cumulative("cumsum", np.add, "numbers", "The running sum.", "[2, 3, 4]", "2 5 9")
cumprod = _cumulative("cumprod", np.multiply, "numbers", "The running product.", "[2, 3, 4]", " 2  6 24")
cummax = _cumulative("cummax", np.maximum, "vector", "The greatest value so far.", "[1, 3, 2]", "1 3 3")
cummin = _cumulative("cummin", np.minimum, "vector", "The least value so far.", "[3, 1, 2]", "3 1 1")


@r_function()
def diff(x: Any, lag: Any = 1, differences: Any = 1) -> Any:
    """Each value, or row of a matrix, less the one that is `lag` before it.

    Examples:
        >>> R.print(R.diff([1, 4, 9]))
        [1] 3 5
    """
    step, order = one_count("lag", lag), one_count("differences", differences)
    if not step or not order or form(x) == "frame" or is_factor(x):
        raise DataError("diff takes a numeric vector or matrix, and 'lag' and 'differences' must be integers >= 1")
    count, *others = atomic(x).shape
    if step * order >= count:
        return at(x, 0)
    for _ in range(order):
        later, earlier = np.arange(step, count) + 1, np.arange(count - step) + 1
        x = minus(*(at(x, rows, ..., drop=False) if others else at(x, rows) for rows in (later, earlier)))
        count -= step
    return x
