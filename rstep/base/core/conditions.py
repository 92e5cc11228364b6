"""Asking what is true, and where."""

import builtins
from typing import Any

import numpy as np

from rstep.base.core.coercion import as_logical, as_matrix
from rstep.base.core.containers import (
    as_index,
    coded,
    cycle,
    form,
    integers,
    is_recursive,
    is_undefined,
    items_of,
    joined,
    labels,
    one_number,
    plain,
    strings,
    taken,
    truths,
    uncoded,
)
from rstep.base.registry import helper, r_function
from rstep.errors import DataError
from rstep.number_format import NA
from rstep.vectors.atomic import Atomic, atomic, rows_of
from rstep.vectors.comparison import comparable
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.values import Factor, Numbers, Text, Vector, numbers, text


def _truth(x: Any) -> np.ndarray:
    """1, 0 or NaN."""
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


def _is_just(x: Any, truth: bool) -> bool:
    values = atomic(x).values if form(x) == "atomic" else None
    return isinstance(values, Numbers) and values.kind == "logical" and values.values.tolist() == [truth]


@r_function(gives="truth")
def isTRUE(x: Any) -> bool:
    """Whether it is one TRUE.

    Examples:
        >>> R.print(R.isTRUE([True, True]))
        [1] FALSE
    """
    return _is_just(x, True)


@r_function(gives="truth")
def isFALSE(x: Any) -> bool:
    """Whether it is one FALSE.

    Examples:
        >>> R.print(R.isFALSE(R.NA))
        [1] FALSE
    """
    return _is_just(x, False)


def _settled(deciding: bool, values: tuple[Any, ...], na_rm: bool) -> Any:
    parts = [atomic(as_matrix(x) if form(x) == "frame" else x).values for x in values]
    truth = np.concatenate([np.empty(0), *(_truth(numbers(part)) for part in parts if len(part))])
    if np.any(truth == deciding):
        return np.bool_(deciding)
    return plain(Numbers(np.array([NA if np.isnan(truth).any() and not na_rm else not deciding], float), "logical"))


@r_function(gives="truth or NA", reads_names=False)
def any(*values: Any, na_rm: bool = False) -> Any:
    """Whether any value is true, or NA if that cannot be told.

    Examples:
        >>> R.print(R.any([False, True]))
        [1] TRUE
    """
    return _settled(True, values, na_rm)


@r_function(gives="truth or NA", reads_names=False)
def all(*values: Any, na_rm: bool = False) -> Any:
    """Whether every value is true, or NA if that cannot be told.

    Examples:
        >>> R.print(R.all([True, R.NA], na_rm=True))
        [1] TRUE
    """
    return _settled(False, values, na_rm)


def _essence(x: Any) -> Any:
    """What `identical` looks at."""
    if is_recursive(x):
        items, names = items_of(x)
        rows = labels(rows_of(from_other_library(x))) if form(x) == "frame" else None
        return form(x), names, rows, [_essence(item) for item in items]
    if form(x) != "atomic":
        return id(x)
    found = atomic(x)
    match found.values:
        case Factor(codes, levels, ordered):
            content: Any = codes.tolist(), levels, ordered
        case Text(words):
            content = words.tolist()
        case Numbers(values, kind, clock=clock) as own:
            gaps = np.isnan(values)
            content = kind, clock, values[~gaps].tolist(), gaps.tolist(), is_undefined(own).tolist()
    titles = [getattr(axis, "name", None) for axis in found.labels] if found.is_table else None
    return found.shape, titles, [labels(axis) for axis in found.labels], content


@r_function(gives="truth")
def identical(x: Any, y: Any) -> bool:
    """Whether the two have the same type, values and names.

    Examples:
        >>> R.print(R.identical([1, 2], R.c(a=1, b=2)))
        [1] FALSE
    """
    return bool(_essence(x) == _essence(y))


@r_function(gives="yes or no")
def ifelse(test: Any, yes: Any, no: Any) -> Any:
    """In the shape of `test`, the value from `yes` or from `no`. A factor gives its codes.

    Examples:
        >>> R.print(R.ifelse([True, False], "yes", "no"))
        [1] "yes" "no"
    """
    found = atomic(test, "test")
    truth = _truth(found.values)
    pool: list[Vector] = [truths([])]
    places = np.full(len(truth), -1)
    for branch, rows in ((yes, truth == 1), (no, truth == 0)):
        if rows.any():  # A branch that is not used has no say in the type.
            if branch is None:
                raise DataError("replacement has length zero: a branch of ifelse is NULL")
            values = atomic(branch, "a branch of ifelse").values
            places[rows] = sum(map(len, pool)) + np.arange(rows.sum())
            pool.append(taken(values, cycle(len(values), len(truth))[rows]))
    return found.holding(taken(joined(pool), places)).to_python()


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
    if arr_ind and len(found.shape) == 2:
        columns, rows = np.divmod(places, max(found.shape[0], 1))
        names = None if found.labels[0] is None or not len(rows) else found.labels[0].take(rows)
        axes = (names, as_index(["row", "col"]))
        return Atomic(integers(np.append(rows, columns) + 1), (len(places), 2), axes).to_python()
    return Atomic.of(integers(places + 1), None if found.names is None else found.names.take(places)).to_python()


def _matchable(x: Any) -> Vector:
    if not is_recursive(x):
        return uncoded(atomic(x).values)
    parts = [atomic(item).values for item in items_of(x)[0]]
    if builtins.any(len(part) != 1 for part in parts):
        raise DataError("a list or frame can be matched only if each element is one value: use unlist first")
    # R compares a list's elements as text.
    return text(
        strings(part).values[0] if isinstance(part, Text) else strings(part).values[0] or "NA" for part in parts
    )


def _first_places(x: Any, table: Any) -> np.ndarray:
    """From 1, with 0 for no match. NA matches NA, and NaN matches NaN."""
    sides = [_matchable(x), _matchable(table)]
    if isinstance(sides[0], Text) != isinstance(sides[1], Text):
        sides = [side if getattr(side, "clock", None) else strings(side) for side in sides]
    wanted, known = (
        np.where(is_undefined(side), "NaN", np.where(np.isnan(keys), None, keys))  # type: ignore[call-overload]
        for side, keys in zip(sides, comparable(sides[0], sides[1], by_order=False, with_table=True), strict=True)
    )
    first = {key: place for place, key in reversed(list(enumerate(known, 1)))}
    return np.array([first.get(key, 0) for key in wanted], dtype=float)


@r_function(gives="unnamed integers")
def match(x: Any, table: Any, nomatch: Any = NA) -> Any:
    """The position in `table` of the first match for each value.

    Examples:
        >>> R.print(R.match(["b", "z"], ["a", "b"]))
        [1]  2 NA
    """
    places = _first_places(x, table)
    otherwise = NA if atomic(nomatch).values.missing().all() else int(one_number("nomatch", nomatch))
    return plain(integers(np.where(places == 0, otherwise, places)))


@helper
def is_in(x: Any, table: Any) -> Any:
    """R's `x %in% table`.

    Examples:
        >>> R.print(R.is_in(["a", "z"], ["a", "b"]))
        [1]  TRUE FALSE
    """
    return plain(truths(_first_places(x, table)))
