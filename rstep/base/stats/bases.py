"""Polynomial and spline bases. A fit keeps what they learn from its rows, and a plain matrix does not."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core import formulaic_bridge
from rstep.base.core.descriptive import quantiles
from rstep.base.core.vectors import as_cells
from rstep.base.registry import TransformState, for_python, r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.numerics.arrays import Floats
from rstep.numerics.least_squares import decompose
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.values import Numbers, numbers

MAX_BASIS_COLUMNS = 1000


def _basis(matrix: Floats, names: Iterable[str] | None = None) -> Atomic:
    columns = pd.Index([str(number + 1) for number in range(matrix.shape[1])] if names is None else list(names))
    return Atomic(Numbers(matrix.ravel(order="F")), matrix.shape, (None, columns))


def _points(name: str, x: Any, state: TransformState | None) -> Floats:
    """Return the numbers of a vector, or in a formula those of a matrix too."""
    found = atomic(x)
    if state is None and (len(found.shape) > 1 or found.names is not None):
        raise DataError(f"outside a formula, {name} takes a vector without names: use as_vector first")
    return as_cells(found)


def check_width(columns: float) -> None:
    """Refuse a basis of too many columns."""
    if columns > MAX_BASIS_COLUMNS:
        raise DataError(f"the basis would pass the limit of {MAX_BASIS_COLUMNS} columns: lower 'degree' or 'df'")


@r_function(gives="basis", rows="learnt")
@for_python
def poly(x: Any, *others: Any, degree: int = 1, raw: bool = False, state: TransformState | None = None) -> Any:
    """Orthogonal polynomials of one vector or several, or their powers. One number after `x` is the degree.

    Examples:
        >>> R.print(R.head(R.poly([1, 2, 3], 2, raw=True), 2))
             1 2
        [1,] 1 1
        [2,] 2 4
    """
    parts, state = [_points("poly", part, state) for part in (x, *others)], {} if state is None else state
    if len(others) == 1 and len(parts[1]) == 1 and state.setdefault("degree_is_unnamed", True):
        degree = int(np.nan_to_num(parts.pop().flat[0]))
    else:
        state["degree_is_unnamed"] = False  # One new row of a second variable must not pass for the degree.
    degree = int(degree)
    if len({len(part) for part in parts}) > 1:
        raise DataError("the variables must have the same length")
    columns = np.column_stack(parts).T
    if degree < 1:
        raise DataError("'degree' must be at least 1")
    check_width((degree + 1) ** len(columns) / (1 if len(columns) == 1 else 100))
    bases = [_polynomials(column, degree, raw, state.setdefault(str(i), {})) for i, column in enumerate(columns)]
    if len(bases) == 1:
        return _basis(bases[0])
    powers = [p[::-1] for p in product(range(degree + 1), repeat=len(bases)) if 0 < sum(p) <= degree]
    products = [np.prod([basis[:, k - 1] for basis, k in zip(bases, p, strict=True) if k], axis=0) for p in powers]
    return _basis(np.column_stack(products), (".".join(map(str, p)) for p in powers))


def check_points(finite: bool, distinct: int, degree: int) -> None:
    """Refuse points that cannot have orthogonal polynomials of this degree."""
    if not finite:
        raise DataError("missing values are not allowed in 'poly': drop those rows first, or use raw = TRUE")
    if degree >= distinct:
        raise DataError(f"'degree' must be less than number of unique points, which is {distinct}")


def _polynomials(x: Floats, degree: int, raw: bool, state: TransformState) -> Floats:
    if not raw and not state:
        check_points(bool(np.isfinite(x).all()), len(np.unique(x)), degree)
        state["mean"] = x.mean()
    return formulaic_bridge.polynomials(x if raw else x - state["mean"], degree, raw, state)


@r_function(gives="basis", rows="learnt", paired=("x",), needs="range")
@for_python
def bs(
    x: Any,
    df: int | None = None,
    knots: Any = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: Any = None,
    *,
    state: TransformState | None = None,
) -> Any:
    """B-splines of a vector.

    Examples:
        >>> R.print(R.dim(R.bs(mtcars["wt"], df=5)))
        [1] 32  5
    """
    values = _points("bs", x, state).ravel()
    state, degree = {} if state is None else state, int(degree)
    if degree < 1:
        raise DataError("'degree' must be at least 1")
    check_width(degree)
    if not state:
        state.update(_place_knots(values, df, knots, degree + intercept, Boundary_knots))
    low, high = state["boundary"]
    if np.any((values < low) | (values > high)):
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases", DataWarning)
    basis = formulaic_bridge.b_splines(values, state["inner"], (low, high), degree)
    return _basis(basis if intercept else basis[:, 1:])


@r_function(gives="basis", rows="learnt", paired=("x",), needs="range")
@for_python
def ns(
    x: Any,
    df: int | None = None,
    knots: Any = None,
    intercept: bool = False,
    Boundary_knots: Any = None,
    *,
    state: TransformState | None = None,
) -> Any:
    """Natural cubic splines of a vector.

    Examples:
        >>> R.print(R.dim(R.ns(mtcars["wt"], df=3)))
        [1] 32  3
    """
    from scipy.interpolate import BSpline  # Slow to import

    values, state = _points("ns", x, state).ravel(), {} if state is None else state
    if not state:
        state.update(_place_knots(values, df, knots, 1 + intercept, Boundary_knots))
    low, high = state["boundary"]
    all_knots = np.concatenate([[low] * 4, state["inner"], [high] * 4])
    coefficients = np.eye(len(all_knots) - 4)
    splines = BSpline(all_knots, coefficients if intercept else coefficients[:, 1:], 3)
    inside = np.clip(values, low, high)
    basis = splines(inside) + (values - inside)[:, None] * splines(inside, nu=1)
    # The basis is now linear beyond the boundary. Natural splines are its subspace with no curvature there.
    curvature = splines([low, high], nu=2).T
    rotation = decompose(np.hstack([curvature, np.eye(len(curvature))]), 2).rotated[2:, 2:]
    return _basis(basis @ rotation.T)


def _place_knots(x: Floats, df: int | None, knots: Any, fewest_df: int, boundary_knots: Any) -> dict[str, Any]:
    """Return the boundary, and the inner knots: those given, or else as many quantiles as `df` allows."""
    present = x[~np.isnan(x)]
    boundary = np.sort(present if boundary_knots is None else numbers(flat(boundary_knots)).values)
    if not (len(boundary) > 1 and np.isfinite(boundary).all() and boundary[0] < boundary[-1]):
        raise DataError("a spline needs a finite range of at least two different values")
    low, high = boundary[[0, -1]]
    inner = np.empty(0)
    if knots is not None:
        inner = np.sort(numbers(flat(knots)).values)
        if not np.all((inner >= low) & (inner <= high)):
            raise DataError(f"'knots' must lie within the boundary knots, {low:g} and {high:g}")
    elif df is not None and df < fewest_df:
        warn(f"'df' was too small; have used {fewest_df}", DataWarning)
    elif df is not None and df > fewest_df:
        check_width(df)
        within = present[(present >= low) & (present <= high)]
        if not within.size:
            raise DataError("no value lies within the boundary knots")
        inner = _off_the_boundary(quantiles(within, np.linspace(0, 1, int(df) - fewest_df + 2)[1:-1]), low, high)
    check_width(len(inner))
    return {"inner": inner, "boundary": (low, high)}


def _off_the_boundary(knots: Floats, low: float, high: float) -> Floats:
    """Move each knot that lies on the boundary an eighth of the way to the nearest other inner knot, as R does."""
    for end in (low, high):
        on_end = knots == end
        if on_end.all():
            raise DataError("all interior knots match a boundary knot: give 'knots', or a smaller 'df'")
        if on_end.any():
            warn("shoving 'interior' knots matching boundary knots to inside", DataWarning)
            gaps = knots[~on_end] - end
            knots = np.where(on_end, end + gaps[np.abs(gaps).argmin()] / 8, knots)
    return knots
