"""The numbers that R draws for a value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt

from rstep.errors import DataError
from rstep.numerics.arrays import Floats
from rstep.vectors.atomic import as_array, atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.values import Factor, Text

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Curve:
    """A line through points. A density has its bandwidth, and the number of values."""

    x: Floats
    y: Floats
    bw: float | None = None
    n: int | None = None


def numbers(x: Any) -> Floats:
    """Return the values as doubles: a factor's codes, and NaN for what is missing or no number."""
    values = atomic(x).values
    if isinstance(values, Factor):
        return np.where(values.codes < 0, np.nan, values.codes + 1.0)
    if isinstance(values, Text):
        return np.asarray(pd.to_numeric(values.values, errors="coerce"), float)
    return values.values


def matrix(x: Any) -> Floats:
    """Return the values as a matrix, of which a vector is one column."""
    if form_of(x) == "frame":
        return np.column_stack([numbers(column) for _, column in x.items()])
    return numbers(x).reshape((*atomic(x).shape, 1)[:2], order="F")


def _along_axis(x: Any) -> Any:
    """Return the values to draw. Dates stay dates, so that matplotlib labels their axis."""
    values = atomic(x).values
    clock = getattr(values, "clock", None)
    if clock and not clock.is_span:
        return pd.DatetimeIndex(as_array(values)).tz_localize(None).to_numpy()
    return numbers(x)


def xy(x: Any, y: Any = None) -> tuple[Any, Any]:
    """Return the coordinates that R finds in two vectors, a frame, a matrix, a list, or a vector and its index."""
    if y is None:
        if isinstance(x, Curve):
            return x.x, x.y
        if isinstance(x, Mapping):
            return xy(x["x"], x["y"])
        if form_of(x) == "frame" and x.shape[1] > 1:
            return xy(x.iloc[:, 0], x.iloc[:, 1])
        if (cells := matrix(x)).shape[1] > 1:
            return cells[:, 0], cells[:, 1]
        return np.arange(1.0, len(cells) + 1), cells[:, 0]
    across, up = _along_axis(x), _along_axis(y)
    if len(across) != len(up):
        raise DataError(f"'x' and 'y' lengths differ: they have {len(across)} and {len(up)} values")
    return across, up


def columns(x: Any, y: Any = None) -> list[tuple[Floats, Floats]]:
    """Return the coordinates of each line of `matplot`."""
    up = matrix(x if y is None else y)
    return recycled(list(matrix(np.arange(1, len(up) + 1) if y is None else x).T), list(up.T))


def recycled(*vectors: Any) -> list[tuple[Any, ...]]:
    """Return the first values of all the vectors, then the second, and so on. Shorter vectors start again."""
    items = [vector if isinstance(vector, list) else numbers(vector) for vector in vectors]
    count = max(map(len, items)) if all(map(len, items)) else 0
    return [tuple(one[place % len(one)] for one in items) for place in range(count)]


def curve(function: Callable[[Floats], Any], start: Any = None, stop: Any = None, n: int = 101) -> tuple[Any, Any]:
    """Return points of a function's graph, by default across the current plot."""
    ax = plt.gca()
    left, right = ax.dataLim.intervalx if ax.has_data() and ax.get_autoscalex_on() else ax.get_xlim()
    spaced = np.geomspace if ax.get_xscale() == "log" else np.linspace
    x = spaced(left if start is None else numbers(start)[0], right if stop is None else numbers(stop)[0], int(n))
    return xy(x, function(x))


def line(a: Any, b: Any = None) -> tuple[Point, Point]:
    """Return two points of the line with this intercept and slope, or of a fit's.

    The current plot's limits are fixed first, as `axline` would widen them to show the points.
    """
    given = numbers(getattr(a, "coefficients", a)) if b is None else np.append(numbers(a)[0], numbers(b)[0])
    if len(given) == 1:  # It is a slope, unless it is a fit's intercept.
        is_level = hasattr(a, "coefficients") and list(a.coefficients.index) == ["(Intercept)"]
        given = np.append(given, 0) if is_level else np.append(0, given)
    intercept, slope = given[:2]
    ax = plt.gca()
    ends = np.array(ax.axis(ax.axis())[:2])
    # On a logarithmic axis, R's line is straight in the logarithms.
    heights = intercept + slope * (np.log10(ends) if ax.get_xscale() == "log" else ends)
    first, second = zip(ends, 10**heights if ax.get_yscale() == "log" else heights, strict=True)
    return first, second


def normal_quantiles(y: Any) -> Curve:
    """Return the points of `qqnorm`."""
    from scipy.special import ndtri

    values = numbers(y)
    ranks, count = pd.Series(values).rank(method="first").to_numpy(), np.count_nonzero(~np.isnan(values))
    offset = 3 / 8 if count <= 10 else 1 / 2
    return Curve(ndtri((ranks - offset) / (count + 1 - 2 * offset)), values)


def quartile_line(y: Any) -> tuple[Point, Point]:
    """Return two points of `qqline`."""
    from scipy.special import ndtri

    low, high = np.nanquantile(numbers(y), [0.25, 0.75])
    return line((low + high) / 2, (high - low) / (2 * ndtri(0.75)))


def density(x: Any, bw: float | None = None, adjust: float = 1, *, na_rm: bool = False, **ends: float) -> Curve:
    """Return the Gaussian kernel density, with R's bandwidth and grid. `ends` may have `from_` and `to`."""
    values = numbers(x)
    if np.isnan(values).any() and not na_rm:
        raise DataError("'x' contains missing values: give na_rm=True")
    if len(values := values[np.isfinite(values)]) < 2 and bw is None:
        raise DataError("need at least 2 points to select a bandwidth automatically")
    if bw is None:
        sd = values.std(ddof=1)
        spread = min(sd, np.ptp(np.quantile(values, [0.25, 0.75])) / 1.34) or sd or abs(values[0]) or 1
        bw = 0.9 * spread * len(values) ** -0.2
    width = float(bw * adjust)
    grid = np.linspace(ends.get("from_", values.min() - 3 * width), ends.get("to", values.max() + 3 * width), 512)
    heights = np.array([np.exp(-0.5 * ((point - values) / width) ** 2).mean() for point in grid])
    return Curve(grid, heights / (width * np.sqrt(2 * np.pi)), width, len(values))


def lowess(x: Any, y: Any = None, f: float = 2 / 3, iter: int = 3) -> Curve:
    """Return Cleveland's smooth line through the points, with R's defaults."""
    from statsmodels.nonparametric.smoothers_lowess import lowess as smooth

    across, up = map(numbers, xy(x, y))
    found = smooth(up, across, min(f, 1), int(iter), 0.01 * (np.nanmax(across) - np.nanmin(across)))
    return Curve(found[:, 0], found[:, 1])
