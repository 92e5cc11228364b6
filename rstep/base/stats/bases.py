"""Transforms that learn from the data: scale, poly, bs and ns. Their state is replayed on new rows."""

from itertools import product
from typing import Any

import numpy as np

from rstep.base.core import formulaic_bridge
from rstep.base.core.maths import quantiles
from rstep.base.formula_table import TransformState, formula_function
from rstep.errors import DataError, DataWarning, warn
from rstep.numerics.arrays import Floats
from rstep.numerics.least_squares import decompose
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import Numbers, numbers, scalar

MAX_BASIS_COLUMNS = 1000
_TRUE = scalar(1, "logical")


def _numbered(matrix: Floats) -> Numbers:
    return Numbers(matrix, column_names=tuple(str(number) for number in range(1, matrix.shape[1] + 1)))


def check_width(columns: float) -> None:
    if columns > MAX_BASIS_COLUMNS:
        raise DataError(f"the basis would pass the limit of {MAX_BASIS_COLUMNS} columns: lower 'degree' or 'df'")


@formula_function("scale", pools_rows=True)
def _scale(x: object, center: object = _TRUE, scale: object = _TRUE, *, state: TransformState) -> Numbers:
    source = numbers(to_vector(x, "x"))
    matrix = source.values.reshape(len(source), -1)
    if not state:
        # formulaic's own statistics would be spoiled by missing values.
        present = ~np.isnan(matrix)
        count = present.sum(axis=0)
        shift = per_column("center", center, np.nansum(matrix, axis=0) / count, 0)
        spread = np.sqrt(np.nansum((matrix - shift) ** 2, axis=0) / np.maximum(1, count - 1))
        state.update(center=shift, scale=per_column("scale", scale, spread, 1))
    return Numbers(formulaic_bridge.scaled(matrix, state), column_names=source.column_names)


def per_column(argument: str, given: object, computed: Floats, neutral: float) -> Floats:
    value = numbers(given)
    if value.kind == "logical" and len(value) == 1:
        return computed if value.values[0] else np.full_like(computed, neutral)
    if len(value) != len(computed):
        raise DataError(f"'{argument}' must be TRUE, FALSE or one number per column")
    return value.values


@formula_function("poly", pools_rows=True)
def _poly(x: object, *others: object, degree: int = 1, raw: bool = False, state: TransformState) -> Numbers:
    if len(others) == 1 and len(numbers(others[0])) == 1 and state.setdefault("degree_is_unnamed", True):
        degree, others = int(np.nan_to_num(numbers(others[0]).values[0])), ()
    else:
        state["degree_is_unnamed"] = False  # One new row of a second variable must not pass for the degree.
    parts = [numbers(to_vector(part, "x")).values for part in (x, *others)]
    if len({len(part) for part in parts}) > 1:
        raise DataError("the variables must have the same length")
    columns = np.column_stack(parts).T
    if degree < 1:
        raise DataError("'degree' must be at least 1")
    check_width((degree + 1) ** len(columns) / (1 if len(columns) == 1 else 100))
    bases = [_polynomials(column, degree, raw, state.setdefault(str(i), {})) for i, column in enumerate(columns)]
    if len(bases) == 1:
        return _numbered(bases[0])
    powers = [p[::-1] for p in product(range(degree + 1), repeat=len(bases)) if 0 < sum(p) <= degree]
    products = [np.prod([basis[:, k - 1] for basis, k in zip(bases, p, strict=True) if k], axis=0) for p in powers]
    return Numbers(np.column_stack(products), column_names=tuple(".".join(map(str, p)) for p in powers))


def check_points(finite: bool, distinct: int, degree: int) -> None:
    if not finite:
        raise DataError("missing values are not allowed in 'poly': drop those rows first, or use raw = TRUE")
    if degree >= distinct:
        raise DataError(f"'degree' must be less than number of unique points, which is {distinct}")


def _polynomials(x: Floats, degree: int, raw: bool, state: TransformState) -> Floats:
    if not raw and not state:
        check_points(bool(np.isfinite(x).all()), len(np.unique(x)), degree)
        state["mean"] = x.mean()
    return formulaic_bridge.polynomials(x if raw else x - state["mean"], degree, raw, state)


@formula_function("bs", pools_rows=True)
def _bs(
    x: object,
    df: int | None = None,
    knots: object = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: object = None,
    *,
    state: TransformState,
) -> Numbers:
    values = numbers(x).values.ravel()
    if degree < 1:
        raise DataError("'degree' must be at least 1")
    check_width(degree)
    if not state:
        state.update(_place_knots(values, df, knots, degree + intercept, Boundary_knots))
    low, high = state["boundary"]
    if np.any((values < low) | (values > high)):
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases", DataWarning)
    return _numbered(formulaic_bridge.b_splines(values, state["inner"], (low, high), degree)[:, not intercept :])


@formula_function("ns", pools_rows=True)
def _ns(
    x: object,
    df: int | None = None,
    knots: object = None,
    intercept: bool = False,
    Boundary_knots: object = None,
    *,
    state: TransformState,
) -> Numbers:
    """Cubic B-splines, linear beyond the boundary, in the subspace with no curvature at the boundary."""
    from scipy.interpolate import BSpline  # Slow to import

    values = numbers(x).values.ravel()
    if not state:
        state.update(_place_knots(values, df, knots, 1 + intercept, Boundary_knots))
    low, high = state["boundary"]
    all_knots = np.concatenate([[low] * 4, state["inner"], [high] * 4])
    splines = BSpline(all_knots, np.eye(len(all_knots) - 4)[:, not intercept :], 3)
    inside = np.clip(values, low, high)
    basis = splines(inside) + (values - inside)[:, None] * splines(inside, nu=1)
    curvature = splines([low, high], nu=2).T
    rotation = decompose(np.hstack([curvature, np.eye(len(curvature))]), 2).rotated[2:, 2:]
    return _numbered(basis @ rotation.T)


def _place_knots(x: Floats, df: int | None, knots: object, fewest_df: int, boundary_knots: object) -> dict[str, Any]:
    present = x[~np.isnan(x)]
    boundary = np.sort(present if boundary_knots is None else numbers(boundary_knots).values)
    if not (len(boundary) > 1 and np.isfinite(boundary).all() and boundary[0] < boundary[-1]):
        raise DataError("a spline needs a finite range of at least two different values")
    low, high = boundary[[0, -1]]
    inner = np.empty(0)
    if knots is not None:
        inner = np.sort(numbers(knots).values)
        if not np.all((inner >= low) & (inner <= high)):
            raise DataError(f"'knots' must lie within the boundary knots, {low:g} and {high:g}")
    elif df is not None and df < fewest_df:
        warn(f"'df' was too small; have used {fewest_df}", DataWarning)
    elif df is not None and df > fewest_df:
        check_width(df)
        within = present[(present >= low) & (present <= high)]
        if not within.size:
            raise DataError("no value lies within the boundary knots")
        inner = _off_the_boundary(quantiles(within, np.linspace(0, 1, df - fewest_df + 2)[1:-1]), low, high)
    check_width(len(inner))
    return {"inner": inner, "boundary": (low, high)}


def _off_the_boundary(knots: Floats, low: float, high: float) -> Floats:
    """As in R, a knot on the boundary moves an eighth of the way to the nearest other knot."""
    for end in (low, high):
        on_end = knots == end
        if on_end.all():
            raise DataError("all interior knots match a boundary knot: give 'knots', or a smaller 'df'")
        if on_end.any():
            warn("shoving 'interior' knots matching boundary knots to inside", DataWarning)
            gaps = knots[~on_end] - end
            knots = np.where(on_end, end + gaps[np.abs(gaps).argmin()] / 8, knots)
    return knots
