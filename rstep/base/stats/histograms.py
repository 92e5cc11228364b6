"""Round break points, and the counts between them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rstep.arguments import criterion_among, flag, number, truncated
from rstep.base.core.maths import signif
from rstep.base.core.s3_classes import set_class
from rstep.base.core.vectors import integers, plain
from rstep.base.registry import r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.numerics.arrays import Floats
from rstep.vectors.atomic import atomic
from rstep.vectors.values import Numbers

_EPSILON = np.finfo(float).eps
_MOST_CLASSES = 1_000_000


def _finite(x: Any, argument: str = "x") -> Floats:
    found = atomic(x, argument).values
    if not isinstance(found, Numbers) or found.kind == "logical" or found.clock:
        raise DataError(f"'{argument}' must be numeric: convert it with as_numeric, or count its values with table")
    return found.values[np.isfinite(found.values)]


def _unit(cell: float, high_bias: float, five_bias: float) -> float:
    """Return 1, 2, 5 or 10 times a power of ten. A larger one is taken if it is near enough, as its bias says."""
    unit = power = 10.0 ** math.floor(math.log10(cell))
    for factor, bias in ((2, high_bias), (5, five_bias), (10, high_bias)):
        if factor * power - cell >= bias * (cell - unit):
            break
        unit = factor * power
    return unit


@r_function(gives="numbers", reads_names=False)
def pretty(
    x: Any,
    n: float = 5,
    min_n: float | None = None,
    shrink_sml: float = 0.75,
    high_u_bias: float = 1.5,
    u5_bias: float | None = None,
) -> Any:
    """About `n + 1` round values, equally spaced, that cover the range of `x`.

    Examples:
        >>> R.print(R.pretty([0, 97]))
        [1]   0  20  40  60  80 100
    """
    n, bias = truncated("n", n, 0, _MOST_CLASSES), number("high_u_bias", high_u_bias, 0)
    fewest = n // 3 if min_n is None else truncated("min_n", min_n, 0, n)
    if not len(values := _finite(x)):
        return values
    low, high = float(values.min()), float(values.max())
    size = max(abs(low), abs(high)) or 1.0
    if high - low < 4 * max(n, 1) * _EPSILON * size:  # There is no range to speak of.
        cell = (9 + size / 10 if size > 10 else size) * number("shrink_sml", shrink_sml, 1e-300) / max(fewest, 1)
    else:
        cell = (high - low) / max(n, 1)
    unit = _unit(cell, bias, 0.5 + 1.5 * bias if u5_bias is None else number("u5_bias", u5_bias, 0))
    first, last = math.floor(low / unit + 1e-7), math.ceil(high / unit - 1e-7)
    if first * unit > low + 1e-10 * unit:
        first -= 1
    if last * unit < high - 1e-10 * unit:
        last += 1
    if (lacking := fewest - (last - first)) > 0:  # An odd interval goes on the side of zero.
        below = (lacking + 1) // 2 if first >= 0 and last >= 0 else lacking // 2
        first, last = first - below, last + lacking - below
    points = np.linspace(min(first * unit, low), max(last * unit, high), last - first + 1)
    return plain(Numbers(np.where(np.abs(points) < 1e-14 * unit, 0, points)))


@r_function("nclass.Sturges", gives="number", reads_names=False)
def nclass_Sturges(x: Any) -> float:
    """The number of a histogram's classes by Sturges's rule. It is R's `nclass.Sturges`.

    Examples:
        >>> R.print(R.nclass_Sturges(mtcars["mpg"]))
        [1] 6
    """
    return float(np.ceil(np.log2(len(atomic(x))) + 1))


def _classes_of_width(values: Floats, spread: float) -> float:
    return float(np.ceil(np.ptp(values) / spread * len(values) ** (1 / 3))) if spread > 0 else 1.0


def _complete(x: Any) -> Floats:
    if len(values := _finite(x)) != len(atomic(x)) or len(values) < 2:
        raise DataError("'x' needs two values or more, and none that is missing or infinite")
    return values


@r_function("nclass.scott", gives="number", reads_names=False)
def nclass_scott(x: Any) -> float:
    """The number of a histogram's classes by Scott's rule. It is R's `nclass.scott`.

    Examples:
        >>> R.print(R.nclass_scott(mtcars["mpg"]))
        [1] 4
    """
    return _classes_of_width(values := _complete(x), 3.5 * float(values.std(ddof=1)))


@r_function("nclass.FD", gives="number", reads_names=False)
def nclass_FD(x: Any) -> float:
    """The number of a histogram's classes by Freedman and Diaconis's rule. It is R's `nclass.FD`.

    Examples:
        >>> R.print(R.nclass_FD(mtcars["mpg"]))
        [1] 6
    """
    rounded = np.asarray(signif(values := _complete(x), 5))
    for tail in 0.5 ** np.arange(2, 10):  # Where the quartiles are tied, quantiles further out are tried.
        if spread := np.ptp(np.quantile(rounded, [tail, 1 - tail])):
            return _classes_of_width(values, spread / (1 - 2 * tail))
    return nclass_scott(values)


_RULES: dict[str, Callable[[Any], float]] = {
    "sturges": nclass_Sturges,
    "scott": nclass_scott,
    "fd": nclass_FD,
    "freedman-diaconis": nclass_FD,
}


@r_function(gives="list", reads_names=False)
def hist(
    x: Any,
    breaks: Any = "Sturges",
    *,
    include_lowest: bool = True,
    right: bool = True,
    nclass: Any = None,
    xname: str = "x",
) -> Any:
    """The `breaks`, `counts`, `density` and `mids` of R's histogram, which is not drawn.

    `breaks` are the points, a suggested number of classes, "Sturges", "Scott", "FD", or a function that gives points or
    a number.

    Examples:
        >>> R.print(R.hist(mtcars["mpg"])["counts"])
        [1]  6 12  8  2  4
    """
    if not len(values := _finite(x)):
        raise DataError("invalid number of 'breaks': 'x' has no finite value")
    breaks = nclass if nclass is not None and isinstance(breaks, str) and breaks == "Sturges" else breaks
    if isinstance(breaks, str):
        breaks = _RULES[criterion_among("breaks", breaks.lower(), list(_RULES))]
    points = atomic(breaks(values) if callable(breaks) else breaks, "breaks").values
    edges, is_closed = np.sort(_finite(points, "breaks")), flag("include_lowest", include_lowest)
    if len(edges) != len(points) or not len(edges):
        raise DataError("'breaks' must be finite numbers: use cut and table for classes without an end")
    if len(edges) == 1:
        if not is_closed:
            warn("'include_lowest' ignored as 'breaks' is not a vector", DataWarning)
        points = atomic(pretty(values, min(number("breaks", edges[0], 1), _MOST_CLASSES), min_n=1)).values
        edges, is_closed = _finite(points), True
    counts, widths = _counts(values, edges, flag("right", right), is_closed), np.diff(edges)
    with np.errstate(divide="ignore", invalid="ignore"):
        density = counts / (len(values) * widths)
    parts = {
        "breaks": plain(Numbers(edges, getattr(points, "kind", "double"))),
        "counts": plain(integers(counts)),
        "density": plain(Numbers(density)),
        "mids": plain(Numbers((edges[1:] + edges[:-1]) / 2)),
        "xname": xname,
        "equidist": bool(np.ptp(widths) < 1e-7 * np.ptp(edges)),
    }
    return set_class(parts, "histogram")


def _counts(values: Floats, edges: Floats, right: bool, is_closed: bool) -> Any:
    """Count the values in each class. One that misses a break only by rounding error counts as on it."""
    widths = np.diff(edges)
    if len(edges) > 5:
        scale = np.median(widths)
    elif len(edges) > 3:
        scale = widths[widths > 0].min()
    else:
        scale = np.ptp(values)
    shifts = np.full(len(edges), 1e-7 * scale if right else -1e-7 * scale)
    if is_closed:
        shifts[0 if right else -1] *= -1
    moved = edges + shifts
    places = np.searchsorted(moved, values, "left" if right else "right") - 1
    if is_closed:
        places[values == moved[0 if right else -1]] = 0 if right else len(widths) - 1
    if places.min() < 0 or places.max() >= len(widths):
        raise DataError("some 'x' not counted; maybe 'breaks' do not span range of 'x'")
    return np.bincount(places, minlength=len(widths))
