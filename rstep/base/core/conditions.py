"""Asking what is true and where, choosing by it, and matching values."""

import builtins
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.coercion import as_logical, as_matrix
from rstep.base.core.containers import form, is_recursive, items_of
from rstep.base.core.labels import as_index
from rstep.base.core.vectors import coded, cycled, integers, one_number, plain, truths
from rstep.base.registry import for_python, helper, named_as, r_function
from rstep.errors import DataError, RDifferenceWarning, warn
from rstep.number_format import NA
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.comparison import chosen_from, comparable
from rstep.vectors.values import Numbers, Text, Vector, is_undefined, numbers, strings, text, widest


def _truth(x: Any) -> np.ndarray:
    """Return the values as logicals, coded as 1, 0 and NaN."""
    return numbers(atomic(as_logical(x)).values).values


@helper
def holds(x: Any) -> bool:
    """Read a value as the condition of R's `if` or `while` does. NA or several values are an error.

    Examples:
        >>> R.holds(R.gt(2, 1))
        True
    """
    if isinstance(x, bool | np.bool_):
        return bool(x)
    truth = _truth(coded(atomic(x, "the condition").values))
    if len(truth) != 1:
        raise DataError("the condition has length > 1: use any or all" if len(truth) else "argument is of length zero")
    if np.isnan(truth[0]):
        raise DataError("missing value where TRUE/FALSE needed")
    return bool(truth[0])


def _is_just(name: str, truth: bool, *docs: str) -> Callable[[Any], bool]:
    def function(x: Any) -> bool:
        values = atomic(x).values if form(x) == "atomic" else None
        return isinstance(values, Numbers) and values.kind == "logical" and values.values.tolist() == [truth]

    return r_function(gives="truth")(named_as(function, name, *docs))


isTRUE = _is_just("isTRUE", True, "Whether it is one TRUE.", "[True, True]", "FALSE")
isFALSE = _is_just("isFALSE", False, "Whether it is one FALSE.", "R.NA", "FALSE")


def _settled(name: str, deciding: bool, *docs: str) -> Callable[..., Any]:
    """Make `any` or `all`. One value that equals `deciding` settles the result, even beside NA."""

    def function(*values: Any, na_rm: bool = False) -> Any:
        parts = [atomic(as_matrix(x) if form(x) == "frame" else x).values for x in values]
        truth = np.concatenate([np.empty(0), *(_truth(numbers(part)) for part in parts if len(part))])
        if np.any(truth == deciding):
            return np.bool_(deciding)
        return plain(Numbers(np.array([NA if np.isnan(truth).any() and not na_rm else not deciding], float), "logical"))

    return r_function(gives="truth or NA", reads_names=False, rows="summary")(named_as(function, name, *docs))


any = _settled("any", True, "Whether any value is true, or NA if that cannot be told.", "[False, True]", "TRUE")
all = _settled("all", False, "Whether every value is true, or NA if that cannot be told.", "[True, R.NA]", "NA")


@r_function(gives="yes or no", rows="each")
@for_python
def ifelse(test: Any, yes: Any, no: Any) -> Any:
    """In the shape of `test`, the value from `yes` or from `no`. A factor gives its codes.

    Examples:
        >>> R.print(R.ifelse([True, False], "yes", "no"))
        [1] "yes" "no"
    """
    found = atomic(test, "test")
    truth = found.values.values if isinstance(found.values, Numbers) else _truth(found.values)
    gaps = np.isnan(truth)
    is_yes = (truth != 0) & ~gaps
    branches, used = [], []
    for branch, rows in ((yes, is_yes), (no, truth == 0)):
        if rows.any():  # A branch that is not used has no say in the type.
            if branch is None:
                raise DataError("replacement has length zero: a branch of ifelse is NULL")
            used.append(branch := coded(atomic(branch, "a branch of ifelse").values))
        elif not isinstance(branch, Numbers):
            branch = truths(False)
        branches.append(branch if len(branch) == 1 else cycled(branch, len(truth)))
    if builtins.any(isinstance(part, Text) for part in used):
        words = np.where(is_yes, *(strings(part).values for part in branches))
        words[gaps] = None
        return found.holding(Text(words))
    kind = widest([numbers(part) for part in used]) if used else "logical"
    chosen = chosen_from(
        [numbers(part) for part in branches],
        lambda first, second: np.where(gaps, NA, np.where(is_yes, first, second)),
        kind,
    )
    return found.holding(replace(chosen, clock=None))


@r_function(gives="positions")
def which(x: Any, arr_ind: bool = False) -> Any:
    """The positions of the true values, with their names.

    Examples:
        >>> R.print(R.which([False, True, True]))
        [1] 2 3
    """
    found = atomic(x)
    if x is None or not isinstance(found.values, Numbers) or found.values.kind != "logical" or form(x) == "frame":
        raise DataError("argument to 'which' is not logical")
    places = np.flatnonzero(found.values.values == 1)
    if arr_ind and len(found.shape) > 2:
        raise DataError("'arr_ind' takes two dimensions here: use as_data_frame, and pick its rows")
    if arr_ind and len(found.shape) == 2:
        columns, rows = np.divmod(places, max(found.shape[0], 1))
        names = None if found.labels[0] is None or not len(rows) else found.labels[0].take(rows)
        axes = (names, as_index(["row", "col"]))
        return Atomic(integers(np.append(rows, columns) + 1), (len(places), 2), axes).to_python()
    return Atomic.of(integers(places + 1), None if found.names is None else found.names.take(places)).to_python()


def _matchable(x: Any) -> Vector:
    if not is_recursive(x):
        return atomic(x).values
    parts = [atomic(item).values for item in items_of(x)[0]]
    if builtins.any(len(part) != 1 for part in parts):
        raise DataError("a list or frame can be matched only if each element is one value: use unlist first")
    # R compares a list's elements as text.
    return text(
        strings(part).values[0] if isinstance(part, Text) else strings(part).values[0] or "NA" for part in parts
    )


def _first_places(x: Any, table: Any) -> np.ndarray:
    """Return where each value first occurs in the table, from 1, or else 0. NA matches NA, and NaN matches NaN."""
    sides = [_matchable(x), _matchable(table)]
    numeric = [side for side in sides if isinstance(side, Numbers)]
    classes = {side.clock.r_class if side.clock else "" for side in numeric}
    if classes == {"Date", ""} or (classes == {"POSIXct"} and len(numeric) == 1):
        warn("%in% matches dates and times as == does, where R finds no match", RDifferenceWarning)
    if len(numeric) == 1 and not numeric[0].clock and numeric[0].exact is None:
        sides = [strings(side) if isinstance(side, Numbers) else side for side in sides]
    wanted, known = comparable(sides[0], sides[1], by_order=False, with_table=True)
    codes = pd.factorize(np.concatenate([known, wanted]) + 0.0)[0] + 2
    codes[np.concatenate([is_undefined(side) for side in sides[::-1]])] = 0
    first = np.zeros(codes.max(initial=0) + 1)
    distinct, places = np.unique(codes[: len(known)], return_index=True)
    first[distinct] = places + 1
    return first[codes[len(known) :]]


@r_function(gives="unnamed integers", rows="each", paired=("x",), reads_codes=False)
def match(x: Any, table: Any, nomatch: Any = NA) -> Any:
    """The position in `table` of the first match for each value.

    Examples:
        >>> R.print(R.match(["b", "z"], ["a", "b"]))
        [1]  2 NA
    """
    places = _first_places(x, table)
    otherwise = NA if atomic(nomatch).values.missing().all() else int(one_number("nomatch", nomatch))
    return plain(integers(np.where(places == 0, otherwise, places)))


@r_function("%in%", rows="each", paired=("x",), reads_codes=False)
def is_in(x: Any, table: Any) -> Any:
    """R's `x %in% table`.

    Examples:
        >>> R.print(R.is_in(["a", "z"], ["a", "b"]))
        [1]  TRUE FALSE
    """
    return plain(truths(_first_places(x, table)))
