"""Sorting, ranking and sets."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag, one_of
from rstep.base.core.dots import in_order
from rstep.base.core.vectors import columns_of, stacked, uncoded
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.kinds import form_of
from rstep.vectors.tibbles import as_rows_of
from rstep.vectors.values import Numbers, Text, Vector, is_undefined, sorted_as_r

Collation = Callable[[Iterable[str]], list[str]]
_SHORT = 500  # Below this length, NumPy's stable sort is quick enough.


def sort_key(values: Vector, collation: Collation = sorted_as_r) -> Floats:
    """Return numbers that sort as the values do, with NaN for the missing."""
    if isinstance(values, Numbers):
        if values.exact is None:
            return values.values
        codes = pd.factorize(values.in_full(), sort=True)[0]
    elif isinstance(values, Text):
        codes, found = pd.factorize(values.values)
        codes = np.append(pd.Index(collation(found), dtype=object).get_indexer(found), -1)[codes]
    else:
        codes = values.codes
    return np.where(codes < 0, np.nan, codes)


def ordering(keys: Sequence[Floats], na_last: bool | None = True) -> Positions:
    """Return the positions that sort by the first key, then by the next.

    Ties keep their order. With None for `na_last`, rows with a missing key are left out.
    """
    if len({len(key) for key in keys}) > 1:
        raise DataError("argument lengths differ")
    rows = np.arange(len(keys[0]))
    if na_last is None:
        rows = rows[~np.isnan(keys).any(axis=0)]
    for key in reversed(keys):
        rows = rows[stable_order(key[rows])]
        if na_last is False:
            rows = rows[stable_order(~np.isnan(key[rows]) + 0)]
    return rows


@np.errstate(invalid="ignore")
def stable_order(key: np.ndarray) -> Positions:
    """Return the positions that sort one key. Ties keep their order, and NaN comes last."""
    if len(key) < _SHORT:
        return np.argsort(key, kind="stable")
    # NumPy's stable sort is quick only for 16 bits. Its other sort is quick for all, but shuffles the ties.
    if np.array_equal(small := key.astype(np.int16), key):
        return np.argsort(small, kind="stable")
    rows = np.argsort(key)
    ordered = key[rows]
    is_new = (ordered[1:] != ordered[:-1]) & ~np.isnan(ordered[:-1])
    return rows if is_new.all() else np.sort(np.append(0, np.cumsum(is_new)) << 32 | rows) & (2**32 - 1)


def _na_place(na_last: Any) -> bool | None:
    return None if pd.isna(na_last) else flag("na_last", na_last)


def _vector(x: Any, function: str) -> Atomic:
    if form_of(x) == "frame":
        raise DataError(f"{function} takes vectors, not a data frame: pass its columns")
    return atomic(x)


def picked_from(x: Atomic, places: Positions) -> Any:
    """Return the elements at these places, with their names, as Python's value."""
    names = None if x.names is None else x.names[places]
    is_table = x.is_table and names is not None and len(places) > 1
    return Atomic(x.values.take(places), (len(places),), (names,), is_table).to_python()


@r_function(gives="unnamed integers")
def order(*values: Any, na_last: Any = True, decreasing: Any = False, **named: Any) -> Any:
    """The positions that sort by the first key, then by the next. `decreasing` may have a value for each key.

    Examples:
        >>> R.print(R.order([30, 10, 20]))
        [1] 2 3 1
    """
    if "method" in named:
        raise DataError("order has no 'method' here: leave it out")
    keys = [sort_key(_vector(key, "order").values) for _, key in in_order(values, named) if key is not None]
    signs = np.resize([-1 if flag("decreasing", each) else 1 for each in as_list(decreasing)], len(keys))
    rows = ordering([s * key for s, key in zip(signs, keys, strict=True)] or [np.empty(0)], _na_place(na_last))
    return Atomic.of(Numbers(rows.astype(float) + 1, "integer")).to_python()


@r_function(gives="some of the first")
def sort(x: Any, decreasing: bool = False, na_last: Any = NA) -> Any:
    """The values in order, with their names, and by default without the missing.

    Examples:
        >>> R.print(R.sort([3, R.NA, 1]))
        [1] 1 3
    """
    found = _vector(x, "sort")
    key = sort_key(found.values) * (-1 if flag("decreasing", decreasing) else 1)
    return None if x is None else picked_from(found, ordering([key], _na_place(na_last)))


def average_ranks(values: np.ndarray) -> np.ndarray:
    """Rank the values from 1, and give those that tie the mean of their ranks."""
    _, runs, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[runs]


@r_function(gives="numbers")
def rank(x: Any, na_last: Any = True, ties_method: str = "average") -> Any:
    """Each value's place in order. Missing values come last, or stay missing with `na_last="keep"`.

    Examples:
        >>> R.print(R.rank([30, 10, 10]))
        [1] 3.0 1.5 1.5
    """
    method = one_of("ties_method", ties_method, ["average", "first", "last", "max", "min"])
    found = _vector(x, "rank")
    key = sort_key(found.values)
    missing = np.isnan(key)
    present = key[~missing]
    if method == "average":
        places = average_ranks(present)
    elif method == "min":
        places = np.searchsorted(np.sort(present), present, "left") + 1
    elif method == "max":
        places = np.searchsorted(np.sort(present), present, "right")
    else:
        places = np.argsort(np.lexsort([np.arange(len(present)) * (1 if method == "first" else -1), present])) + 1
    ranks, kept = np.full(len(key), NA), np.arange(len(key))
    ranks[~missing] = places
    if na_last != "keep":
        last = _na_place(na_last)
        ranks[missing] = np.arange(missing.sum()) + 1 + (len(present) if last else 0)
        ranks[~missing] += missing.sum() if last is False else 0
        kept = kept[~missing] if last is None else kept
    return picked_from(Atomic.of(Numbers(ranks, "double" if method == "average" else "integer"), found.names), kept)


def identity_codes(values: Vector) -> Positions:
    """Return codes that are equal for equal values. NA is one value and NaN another."""
    codes = pd.factorize(values.values if isinstance(values, Text) else sort_key(values))[0]
    if isinstance(values, Numbers) and codes.min(initial=0) < 0:
        codes[codes < 0] -= is_undefined(values.take(np.flatnonzero(codes < 0)))
    return codes


def _repeats(x: Any, from_last: bool) -> Mask:
    if form_of(x) == "frame":
        columns = [flat(column) for _, column in x.items()]
    elif len((found := atomic(x)).shape) == 2:
        columns = columns_of(found)
    else:
        columns = [found.values]
    codes = pd.DataFrame(dict(enumerate(map(identity_codes, columns))))
    return codes.duplicated(keep="last" if flag("fromLast", from_last) else "first").to_numpy()


@r_function(gives="logicals")
def duplicated(x: Any, *, fromLast: bool = False) -> Any:
    """Whether each value, or row, has occurred before.

    Examples:
        >>> R.print(R.duplicated([1, 2, 1]))
        [1] FALSE FALSE  TRUE
    """
    is_matrix = form_of(x) == "atomic" and len(atomic(x).shape) == 2
    names = atomic(x).labels[0] if is_matrix else None
    return Atomic.of(Numbers(_repeats(x, fromLast).astype(float), "logical"), names).to_python()


@r_function(gives="some of the first")
def unique(x: Any, *, fromLast: bool = False) -> Any:
    """The values, or rows, without repeats.

    Examples:
        >>> R.print(R.unique([1, 2, 1]))
        [1] 1 2
    """
    firsts = np.flatnonzero(~_repeats(x, fromLast))
    if isinstance(x, pd.DataFrame) or np.ndim(x) == 2:
        return as_rows_of(x, x.take(firsts, axis=0))
    return None if x is None else Atomic.of(atomic(x).values.take(firsts)).to_python()


def _together(x: Any, y: Any) -> tuple[Vector, Vector, Mask]:
    """Return the values of `x`, those of `x` and `y` in one type, and whether each of `x` is in `y`."""
    sides = [uncoded(_vector(side, "a set operation").values) for side in (x, y)]
    codes = identity_codes(both := stacked(sides))
    return sides[0], both, np.isin(codes[: len(sides[0])], codes[len(sides[0]) :])


def _distinct(values: Vector, kept: Mask | bool = True) -> Any:
    return Atomic.of(values.take(np.flatnonzero(kept & ~pd.Index(identity_codes(values)).duplicated()))).to_python()


@r_function(gives="vector")
def union(x: Any, y: Any) -> Any:
    """The values that are in either.

    Examples:
        >>> R.print(R.union([1, 2], [2, 3]))
        [1] 1 2 3
    """
    return None if x is None and y is None else _distinct(_together(x, y)[1])


@r_function(gives="vector")
def intersect(x: Any, y: Any) -> Any:
    """The values of `x` that are in `y`.

    Examples:
        >>> R.print(R.intersect([1, 2, 3], [2, 3, 4]))
        [1] 2 3
    """
    _, both, shared = _together(x, y)
    return None if x is None or y is None else _distinct(both.take(np.arange(len(shared))), shared)


@r_function(gives="vector")
def setdiff(x: Any, y: Any) -> Any:
    """The values of `x` that are not in `y`.

    Examples:
        >>> R.print(R.setdiff([1, 2, 3], [2]))
        [1] 1 3
    """
    own, _, shared = _together(x, y)
    return None if x is None else _distinct(own, ~shared)


@r_function(gives="truth")
def setequal(x: Any, y: Any) -> bool:
    """Whether both have the same values, in any order and however often.

    Examples:
        >>> R.print(R.setequal([1, 2, 2], [2, 1]))
        [1] TRUE
    """
    return not len(atomic(setdiff(x, y))) and not len(atomic(setdiff(y, x)))
