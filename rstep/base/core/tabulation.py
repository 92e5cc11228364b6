"""Tables of counts."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, one_of, positions_among, truncated
from rstep.base.core.dots import in_order
from rstep.base.core.factors import grouping_columns
from rstep.base.core.formula_columns import formula_columns
from rstep.base.core.vectors import as_cells, coded, integers, plain, whole_if_all_are
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.number_format import is_na
from rstep.numerics.arrays import Floats, Positions
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.kinds import kind_of
from rstep.vectors.values import Factor, Numbers, Vector, as_factor, numbers

_MOST_CELLS = 100_000_000


def cells_of(factors: Sequence[Factor], names: Sequence[str | None]) -> tuple[Positions, Atomic]:
    """Return each row's cell, or -1, and a table that has yet to get its values."""
    if not factors:
        raise DataError("nothing to tabulate: give one factor at least")
    if len({len(factor) for factor in factors}) > 1:
        raise DataError("all arguments must have the same length")
    shape = tuple(len(factor.levels) for factor in factors)
    if prod(shape) > _MOST_CELLS:
        raise DataError(f"the table would have {prod(shape):,} cells: the limit is {_MOST_CELLS:,}")
    cells = sum(factor.codes.astype(np.intp) * prod(shape[:axis]) for axis, factor in enumerate(factors))
    labels = tuple(pd.Index(f.levels, dtype=object, name=name or "") for f, name in zip(factors, names, strict=True))
    missing = np.any([factor.missing() for factor in factors], axis=0)
    return np.where(missing, -1, cells), Atomic(Numbers(np.empty(0)), shape, labels, is_table=True)


def counted(factors: Sequence[Factor], names: Sequence[str | None], weights: Numbers | None = None) -> Atomic:
    """Return a table of the number of rows, or of their total weight, at each combination of levels."""
    cells, empty = cells_of(factors, names)
    totals = np.bincount(cells + 1, None if weights is None else weights.values, prod(empty.shape) + 1)[1:]
    return empty.holding(Numbers(totals.astype(float), "integer" if weights is None else whole_if_all_are(weights)))


def _classified(values: Vector, use_na: str) -> Factor:
    factor = as_factor(values)
    if use_na == "no" or (use_na == "ifany" and not factor.missing().any()):
        return factor
    if isinstance(values, Numbers) and len(set(map(is_na, values.values[values.missing()]))) > 1:
        raise DataError("there are both NA and NaN, which R counts apart: make them all NA")
    levels: Any = (*factor.levels, None)
    return Factor(np.where(factor.missing(), len(factor.levels), factor.codes), levels)


@r_function(gives="numeric array")
def table(*values: Any, useNA: str = "no", dnn: Any = None, **named: Any) -> Any:
    """Counts of some factors, or of a frame's columns. Keywords or `dnn` name the dimensions.

    Examples:
        >>> R.print(R.table(cyl=mtcars["cyl"]))
        cyl
         4  6  8
        11  7 14
    """
    use_na = one_of("useNA", useNA, ["no", "ifany", "always"])
    columns = [(own or name, part) for name, by in in_order(values, named) for own, part in grouping_columns(by)]
    names = [name for name, _ in columns] if dnn is None else as_list(dnn)
    if len(names) != len(columns):
        raise DataError(f"'dnn' has {len(names)} names for {len(columns)} dimensions")
    return counted([_classified(part, use_na) for _, part in columns], names).to_python()


@r_function(gives="numeric array")
def xtabs(formula: str = "~.", data: Any = None, *, na_rm: bool = False, drop_unused_levels: bool = False) -> Any:
    """Counts by the variables on the right of the formula, or totals of the one on its left.

    Examples:
        >>> R.print(R.xtabs("~ cyl", mtcars))
        cyl
         4  6  8
        11  7 14
    """
    left, right = formula_columns(formula, data, complete=False)
    if len(left) > 1:
        raise DataError("xtabs takes one variable on the left of its formula")
    factors = [as_factor(column) for column in right.values()]
    if drop_unused_levels:
        factors = [factor.with_levels(factor.used_levels()) for factor in factors]
    weights = numbers(*left.values()) if left else None
    if weights is not None and na_rm:
        weights = Numbers(np.where(weights.missing(), 0, weights.values), weights.kind)
    return counted(factors, list(right), weights).to_python()


def margins_of(x: Atomic, margin: Any) -> list[int]:
    """Return the positions, from 0, of dimensions that are given by number or name. None stands for all."""
    return positions_among("margin", margin, [str(getattr(labels, "name", "")) for labels in x.labels])


def _totals(counts: Floats, kept: list[int]) -> Floats:
    return counts.sum(axis=tuple(set(range(counts.ndim)) - set(kept)), keepdims=True)


@r_function("prop.table", "proportions", gives="numeric array")
@np.errstate(invalid="ignore", divide="ignore")
def prop_table(x: Any, margin: Any = None) -> Any:
    """Shares of the whole, or with `margin` 1 of each row and with 2 of each column. It is R's `prop.table`.

    Examples:
        >>> R.print(R.prop_table(R.table(am=mtcars["am"])))
        am
              0       1
        0.59375 0.40625
    """
    counts = as_cells(found := atomic(x))
    shares = counts / _totals(counts, [] if margin is None else margins_of(found, margin))
    if isinstance(x, pd.DataFrame) and kind_of(x) == "frame":
        return pd.DataFrame(shares, x.index, x.columns)
    return found.holding(Numbers(shares.ravel(order="F"))).to_python()


@r_function(gives="numeric array")
def margin_table(x: Any, margin: Any = None) -> Any:
    """The grand total, or with `margin` 1 that of each row and with 2 of each column. It is R's `margin.table`.

    Examples:
        >>> R.print(R.margin_table(R.table(am=mtcars["am"], vs=mtcars["vs"]), 1))
        am
         0  1
        19 13
    """
    counts = as_cells(found := atomic(x))
    kept = [] if margin is None else margins_of(found, margin)
    totals = np.moveaxis(_totals(counts, kept), kept, range(len(kept)))
    values = Numbers(totals.ravel(order="F"), whole_if_all_are(numbers(found.values)))
    if not kept:
        return Atomic.of(values).to_python()
    shape, labels = tuple(found.shape[i] for i in kept), tuple(found.labels[i] for i in kept)
    return Atomic(values, shape, labels, found.is_table).to_python()


@r_function(gives="numeric array")
def addmargins(A: Any, margin: Any = None) -> Any:
    """The table with sums: `margin` 1 adds a row of them, and 2 a column.

    Examples:
        >>> R.print(R.addmargins(R.table(am=mtcars["am"])))
        am
          0   1 Sum
         19  13  32
    """
    counts = as_cells(found := atomic(A))
    labels = list(found.labels)
    for axis in margins_of(found, margin):
        if (own := labels[axis]) is None:
            raise DataError("'A' must be a table, or a matrix with row and column names")
        counts = np.concatenate([counts, counts.sum(axis=axis, keepdims=True)], axis=axis)
        labels[axis] = pd.Index([*own, "Sum"], dtype=object, name=own.name)
    return replace(found, values=Numbers(counts.ravel(order="F")), shape=counts.shape, labels=tuple(labels)).to_python()


@r_function(gives="numbers")
def tabulate(bin: Any, nbins: int | None = None) -> Any:
    """How often each of 1 to `nbins` occurs.

    Examples:
        >>> R.print(R.tabulate([1, 3, 3]))
        [1] 1 0 2
    """
    values = numbers(coded(atomic(bin, "bin").values)).values
    wholes = values[values >= 1].astype(int)
    count = max(1, wholes.max(initial=0)) if nbins is None else truncated("nbins", nbins, 0)
    return plain(integers(np.bincount(wholes[wholes <= count] - 1, minlength=count)))
