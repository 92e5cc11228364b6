"""Factors, for Python's values. The work is done by the functions that formulas use."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.arguments import whole_number
from rstep.base.core.contrast_matrices import contrasts_for
from rstep.base.core.dots import in_order
from rstep.base.core.factors import cross
from rstep.base.formula_table import FUNCTIONS
from rstep.base.registry import helper, r_function
from rstep.errors import DataError
from rstep.number_format import NA
from rstep.vectors import values as vectors
from rstep.vectors.atomic import Atomic, atomic, flat, form_of
from rstep.vectors.r_attributes import with_contrasts
from rstep.vectors.values import Factor, Numbers, Vector, as_text, merged_factor, numbers, text


def _in_place_of(x: Any, values: Vector) -> Any:
    found = atomic(x)
    is_vector = len(found.shape) == 1
    return (replace(found, values=values, is_table=False) if is_vector else Atomic.of(values)).to_python()


def _values(x: Any) -> Any:
    if form_of(x) == "frame":
        raise DataError("a data frame cannot be one factor: take a column, or use lapply")
    return None if x is None else atomic(x).values


def _existing(x: Any, function: str) -> Factor:
    if not isinstance(found := _values(x), Factor):
        raise DataError(f"{function} applies only to factors: write factor(x)")
    return found


@r_function(gives="as factor")
def factor(
    x: Any = None, levels: Any = None, labels: Any = None, exclude: Any = NA, ordered: bool | None = None
) -> Any:
    """A factor, whose levels are by default the sorted values.

    Examples:
        >>> R.print(R.factor([0, 1, 0], labels=["no", "yes"]))
        [1] no  yes no
        Levels: no yes
    """
    given = map(_values, ([] if x is None else x, levels, labels, exclude))
    made = FUNCTIONS["factor"].function(*given, ordered, state={})
    if np.any(atomic(x).values.missing() & ~made.missing()) and labels is None:
        raise DataError("NA cannot be a level of a pandas factor: put NA in 'exclude', or give it a label")
    return _in_place_of(x, made)


@r_function(gives="as factor")
def ordered(x: Any = None, levels: Any = None, labels: Any = None, exclude: Any = NA) -> Any:
    """An ordered factor.

    Examples:
        >>> R.print(R.ordered(["high", "low"], levels=["low", "high"]))
        [1] high low
        Levels: low < high
    """
    return factor(x, levels, labels, exclude, ordered=True)


@r_function(gives="as factor")
def as_factor(x: Any) -> Any:
    """As `factor`, but one that is a factor already keeps its unused levels and its contrasts. It is R's `as.factor`.

    Examples:
        >>> R.print(R.as_factor(["b", "a"]))
        [1] b a
        Levels: a b
    """
    return x.copy() if isinstance(_values(x), Factor) else factor(x)


@r_function(gives="unnamed text")
def levels(x: Any) -> Any:
    """The levels of a factor, and None for anything else.

    Examples:
        >>> R.print(R.levels(R.factor(["b", "a"])))
        [1] "a" "b"
    """
    found = atomic(x).values if form_of(x) == "atomic" else None
    return Atomic.of(text(found.levels)).to_python() if isinstance(found, Factor) else None


@r_function(gives="count", reads_names=False)
def nlevels(x: Any) -> np.int64:
    """The number of levels.

    Examples:
        >>> R.print(R.nlevels(R.factor(mtcars["cyl"])))
        [1] 3
    """
    return np.int64(len(atomic(levels(x))))


@helper
def set_levels(x: Any, value: Any) -> Any:
    """R's `levels(x) <- value`. Equal names merge levels. A dict gives the old levels of each new one.

    Examples:
        >>> R.print(R.set_levels(R.factor(["a", "b"]), ["x", "y"]))
        [1] x y
        Levels: x y
    """
    old = _existing(x, "set_levels")
    if isinstance(value, dict):
        renamed = {level: new for new, members in value.items() for level in as_text(flat(members)).values}
        names, order = [renamed.get(level) for level in old.levels], list(value)
    else:
        names = order = list(as_text(_values(value)).values)
    if len(names) < len(old.levels):
        raise DataError(f"number of levels differs: {len(names)} names for {len(old.levels)} levels")
    merged = merged_factor(old.codes, names, old.ordered)  # type: ignore[arg-type]
    return _in_place_of(x, merged.with_levels(dict.fromkeys(name for name in order if name is not None)))


@r_function(gives="as factor")
def relevel(x: Any, ref: Any) -> Any:
    """The factor with `ref`, a level or its number, as its first level.

    Examples:
        >>> R.print(R.relevel(R.factor(["a", "b"]), "b"))
        [1] a b
        Levels: b a
    """
    return _in_place_of(x, FUNCTIONS["relevel"].function(_existing(x, "relevel"), flat(ref), state={}))


@r_function(gives="some of the first")
def droplevels(x: Any) -> Any:
    """A factor, or a frame's factors, without the levels that do not occur.

    Examples:
        >>> R.print(R.droplevels(R.factor(["a"], levels=["a", "b"])))
        [1] a
        Levels: a
    """
    if form_of(x) != "frame":
        _existing(x, "droplevels")
        return factor(x)
    return x.assign(**{name: factor(x[name]) for name in x.select_dtypes("category")})


@r_function(gives="as factor")
def cut(
    x: Any,
    breaks: Any,
    labels: Any = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Any:
    """The interval that each number lies in. One number as `breaks` is the count of intervals.

    Examples:
        >>> R.print(R.cut([1, 7], [0, 5, 10]))
        [1] (0,5]  (5,10]
        Levels: (0,5] (5,10]
    """
    given = (*map(_values, (x, breaks, labels)), include_lowest, right, int(dig_lab), ordered_result)
    column = atomic(x).column_of
    return replace(Atomic.of(FUNCTIONS["cut"].function(*given, state={})), column_of=column).to_python()


@r_function(gives="factor")
def gl(n: int, k: int, length: int | None = None, labels: Any = None, ordered: bool = False) -> Any:
    """A factor of `n` levels in runs of `k`.

    Examples:
        >>> R.print(R.gl(2, 3))
        [1] 1 1 1 2 2 2
        Levels: 1 2
    """
    n, k = whole_number("n", n, 1), whole_number("k", k, 1)
    codes = np.resize(np.repeat(np.arange(n), k), n * k if length is None else whole_number("length", length, 0))
    names = as_text(flat(range(1, n + 1)) if labels is None else _values(labels)).values
    if len(names) < n:
        raise DataError(f"invalid 'labels': {len(names)} labels for {n} levels")
    return Atomic.of(merged_factor(codes, list(names), ordered)).to_python()


def grouping_columns(by: Any) -> list[tuple[str | None, Vector]]:
    """The vectors, with any names, of one vector or of a list or frame of them."""
    if form_of(by) not in ("frame", "list"):
        return [(None, atomic(by).values)]
    pairs = by.items() if isinstance(by, dict | pd.DataFrame) else ((None, item) for item in by)
    return [(name, atomic(item).values) for name, item in pairs]


@r_function(gives="factor")
def interaction(*values: Any, drop: bool = False, sep: str = ".", lex_order: bool = False, **named: Any) -> Any:
    """A factor of the combinations of several.

    Examples:
        >>> R.print(R.interaction(["a", "b"], ["x", "y"]))
        [1] a.x b.y
        Levels: a.x b.x a.y b.y
    """
    factors = [vectors.as_factor(part) for _, by in in_order(values, named) for _, part in grouping_columns(by)]
    if not factors:
        raise DataError("No factors specified")
    crossed = cross(factors, sep, first_fastest=not lex_order)
    return Atomic.of(crossed.with_levels(crossed.used_levels()) if drop else crossed).to_python()


@r_function()
def contrasts(x: Any) -> Any:
    """The matrix that codes a factor in a model.

    Examples:
        >>> R.print(R.contrasts(R.factor(["a", "b"])))
          b
        a 0
        b 1
    """
    values = _values(x)
    if isinstance(values, Numbers) and values.kind == "logical":
        coded = Factor(np.arange(2), ("FALSE", "TRUE"))
    else:
        coded = _existing(x, "contrasts")
    found = contrasts_for(coded, coded.contrasts, "x")
    is_numbered = found.suffixes == tuple(str(i + 1) for i in range(len(found.suffixes)))
    rows = None if found.name == "contr.poly" else pd.Index(coded.levels, dtype=object)
    columns = (
        None
        if is_numbered and found.name not in ("contr.treatment", "contr.SAS")
        else pd.Index(found.suffixes, dtype=object)
    )
    return Atomic(Numbers(found.matrix.ravel(order="F")), found.matrix.shape, (rows, columns)).to_python()


@helper
def set_contrasts(x: Any, value: Any) -> Any:
    """R's `contrasts(x) <- value`: the factor, to be coded by a matrix, a function or its name.

    Examples:
        >>> R.print(R.contrasts(R.set_contrasts(R.factor(["a", "b"]), "contr.sum")))
          [,1]
        a    1
        b   -1
    """
    coded = replace(_existing(x, "set_contrasts"), contrasts=None)
    marked = Atomic.of(coded).to_python()
    if isinstance(value, str):
        marked = with_contrasts(marked, settings.contrast_name(value))
    elif value is not None:
        found = contrasts_for(coded, value, "x")
        if found.matrix.shape[1] < len(coded.levels) - 1:
            raise DataError(f"give one contrast as a vector, or all {len(coded.levels) - 1} as a matrix")
        marked = with_contrasts(marked, {"data": found.matrix.tolist(), "columns": list(found.suffixes)})
    return pd.Series(marked, x.index, name=x.name) if isinstance(x, pd.Series) else marked


@r_function(gives="as factor")
def as_ordered(x: Any) -> Any:
    """As `ordered`, but one that is ordered already keeps its unused levels. It is R's `as.ordered`.

    Examples:
        >>> R.print(R.as_ordered([2, 1]))
        [1] 2 1
        Levels: 1 < 2
    """
    values = _values(x)
    return x.copy() if isinstance(values, Factor) and values.ordered else ordered(x)


@r_function(gives="unnamed integers")
def findInterval(x: Any, vec: Any) -> Any:
    """For each value, how many of the sorted limits `vec` it has reached.

    Examples:
        >>> R.print(R.findInterval([1, 5, 9], [2, 5]))
        [1] 0 2 2
    """
    values, limits = (numbers(atomic(given).values).values for given in (x, vec))
    if np.isnan(limits).any() or (np.diff(limits) < 0).any():
        raise DataError("'vec' must be sorted non-decreasingly and not contain NAs")
    counts = np.where(np.isnan(values), NA, np.searchsorted(limits, values, side="right"))
    return Atomic.of(Numbers(counts, "integer")).to_python()
