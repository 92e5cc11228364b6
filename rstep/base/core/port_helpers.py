"""What R does by syntax, and a port by a call."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.coercion import as_numeric
from rstep.base.core.containers import strings_in
from rstep.base.core.indexing import at
from rstep.base.core.labels import labels
from rstep.base.core.operators import and_, negate, or_
from rstep.base.core.replacement import set_element
from rstep.base.core.subscripts import partly_matched
from rstep.base.core.vectors import one_number, steps_within
from rstep.base.registry import helper, named_as, r_function
from rstep.errors import DataError, DataWarning, quoted, warn
from rstep.numerics import row_numbers as counted
from rstep.vectors.atomic import as_array, atomic
from rstep.vectors.kinds import spelled_out
from rstep.vectors.values import Numbers


@helper
def through(first: int, last: Any) -> range:
    """The values of R's `first:last`, for a loop. As in R, they run down if `last` is the smaller.

    Examples:
        >>> list(R.through(1, 3))
        [1, 2, 3]
    """
    gap = one_number("last", last) - first
    step = 1 if gap >= 0 else -1
    return range(first, first + step * int(steps_within(gap)), step)


def _single_truth(x: Any) -> Any:
    if type(x) in (bool, np.bool_):
        return np.bool_(x)
    if len(values := atomic(x).values) != 1:
        raise DataError(f"&& and || take single values, not {len(values)}")
    return and_(values, True)


def _lazy(name: str, symbol: str, operator: Callable[[Any, Any], Any], deciding: bool) -> Callable[..., Any]:
    def function(x: Any, y: Callable[[], Any]) -> Any:
        first = _single_truth(x)
        return first if first is not pd.NA and bool(first) is deciding else operator(first, _single_truth(y()))

    summary = f"R's `x {symbol} y`. `y` is a function, which is called only if it is needed."
    return helper(named_as(function, name, summary, f"{deciding}, lambda: 1 / 0", str(deciding).upper()))


and_then = _lazy("and_then", "&&", and_, deciding=False)
or_then = _lazy("or_then", "||", or_, deciding=True)


def _along(name: str, axis: int, *docs: str) -> Callable[[Any, Any], Any]:
    def function(x: Any, index: Any) -> Any:
        return at(x, ..., index) if axis else at(x, index, ...)

    return helper(named_as(function, name, *docs))


rows = _along("rows", 0, "R's `x[index, ]`.", "np.array([[1, 2], [3, 4]]), 2", "3 4")
columns = _along("columns", 1, "R's `x[, index]`.", "np.array([[1, 2], [3, 4]]), 2", "2 4")


@helper
def all_but(positions: Any) -> Any:
    """R's negative index, which leaves out these positions.

    Examples:
        >>> R.print(R.at([5, 6, 7], R.all_but(1)))
        [1] 6 7
    """
    return negate(positions)


@helper
def with_row_names(frame: pd.DataFrame) -> pd.DataFrame:
    """A frame whose row numbers count as names, as they do in R once rows have been picked.

    Examples:
        >>> R.print(R.rowSums(R.with_row_names(R.data_frame(x=[3, 1]))))
        1 2
        3 1
    """
    return frame.set_axis(spelled_out(frame.index))


@helper
def numeric_matrix(x: Any, drop_labelled: bool = False) -> Any:
    """A matrix of text as the numbers that R's glmnet reads in it. A label, which is no number, becomes NA.

    With `drop_labelled`, a column that has a label becomes zeros, so that no fit can use it.

    Examples:
        >>> R.print(R.numeric_matrix(R.cbind(dose=["1.5", "2"])))
             dose
        [1,]  1.5
        [2,]  2.0
    """
    given = atomic(x)
    with warnings.catch_warnings():
        if drop_labelled:  # The warning below says more.
            warnings.simplefilter("ignore", DataWarning)
        cells = np.array(as_numeric(given.values), dtype=float).reshape(given.shape, order="F")
    is_label = np.isnan(cells) & ~given.values.missing().reshape(given.shape, order="F")
    if drop_labelled and (unused := np.flatnonzero(is_label.any(axis=0))).size:
        names = labels(given.labels[1]) or [f"V{place + 1}" for place in range(given.shape[1])]
        listed = quoted([names[place] for place in unused])
        warn(f"as in R, the fit ignores {listed}, whose labels are not numbers: use model_matrix", DataWarning)
        cells[:, unused] = np.where(np.isnan(cells) & ~is_label, cells, 0)[:, unused]
    return given.holding(Numbers(cells.ravel(order="F"))).to_python()


@helper
def within(frame: pd.DataFrame, /, **columns: Callable[[pd.DataFrame], Any] | None) -> pd.DataFrame:
    """R's `within`: each column sees those before it, None deletes one, and new ones come in reverse order.

    Examples:
        >>> R.print(R.within(R.data_frame(x=[3, 1, 2]), y=lambda d: d["x"] * 2))
          x y
        1 3 6
        2 1 2
        3 2 4
    """
    changed = frame
    for name, compute in columns.items():
        changed = set_element(changed, name, compute and compute(changed))
    order = dict.fromkeys([*frame.columns, *reversed(columns)])
    return changed[[name for name in order if name in changed]]


@helper
def attached(frame: pd.DataFrame, name: str) -> Any:
    """A copy of a column as a plain vector, as R's `attach` offers it.

    Examples:
        >>> R.print(R.head(R.attached(mtcars, "mpg"), 3))
        [1] 21.0 21.0 22.8
    """
    return as_array(atomic(frame[name]).values)


@helper
def column_numbers(frame: pd.DataFrame) -> dict[str, np.int64]:
    """What the names of columns stand for in the `select` of R's `subset`.

    Examples:
        >>> R.print(R.column_numbers(mtcars)["cyl"])
        [1] 2
    """
    return {str(name): np.int64(number) for number, name in enumerate(frame.columns, 1)}


@helper
def rows_chosen(frame: pd.DataFrame, index: Any) -> Any:
    """Return the numbers, from 1, of the rows that R's `index` picks, in the form that a model's `subset` takes.

    Examples:
        >>> nobs(lm("mpg ~ wt", mtcars, subset=R.rows_chosen(mtcars, [-1, -2])))
        30
    """
    return counted.row_numbers(np.atleast_1d(at(np.arange(1, len(frame) + 1), index)))


@r_function(gives="string")
def match_arg(arg: Any, choices: Any) -> str:
    """R's `match.arg`: the choice that starts with `arg`, or the first if `arg` is all of them or None.

    Examples:
        >>> R.match_arg("med", ["mean", "median"])
        'median'
    """
    given, listed = strings_in(arg), list(map(str, strings_in(choices)))
    if arg is None or given == listed:
        return listed[0]
    if len(given) != 1 or (place := partly_matched(str(given[0]), [*listed])) < 0:
        raise DataError(f"'arg' should be one of {quoted(listed)}")
    return listed[place]
