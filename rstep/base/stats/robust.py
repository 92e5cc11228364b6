"""Summaries that outliers do not move: Tukey's hinges and the median deviation."""

from typing import Any

import numpy as np

from rstep.arguments import flag, number
from rstep.base.core.descriptive import median
from rstep.base.core.indexing import at
from rstep.base.core.labels import labels
from rstep.base.core.maths import abs as absolute
from rstep.base.core.operators import minus, times
from rstep.base.core.vectors import plain
from rstep.base.registry import r_function
from rstep.number_format import NA
from rstep.vectors.atomic import atomic
from rstep.vectors.values import Numbers, numbers


@r_function(gives="numbers")
def fivenum(x: Any, na_rm: bool = True) -> Any:
    """The minimum, lower hinge, median, upper hinge and maximum.

    Examples:
        >>> R.print(R.fivenum([1, 2, 3, 4, 5, 6]))
        [1] 1.0 2.0 3.5 5.0 6.0
    """
    found = atomic(x)
    values = numbers(found.values).values
    count = int((~np.isnan(values)).sum())
    if not count or (count < len(values) and not flag("na_rm", na_rm)):
        return np.full(5, NA)
    middle = (count - 1) / 2
    hinge = np.floor(middle) / 2
    depths, order = np.array([0, hinge, middle, count - 1 - hinge, count - 1]), np.argsort(values, kind="stable")
    below, above = order[np.floor(depths).astype(int)], order[np.ceil(depths).astype(int)]
    names = None if found.names is None else labels(found.names[below])
    return plain(Numbers((values[below] + values[above]) / 2), names)


@r_function(gives="list")
def boxplot_stats(x: Any, coef: float = 1.5) -> dict[str, Any]:
    """What a box plot shows: `stats`, `n`, `conf` and the outliers `out`. It is R's `boxplot.stats`.

    Examples:
        >>> R.print(R.boxplot_stats(mtcars["hp"])["out"])
        [1] 335
    """
    values, five = numbers(atomic(x).values).values, atomic(fivenum(x))
    stats, count = numbers(five.values).values.copy(), np.int64((~np.isnan(values)).sum())
    spread = stats[3] - stats[1]
    reach = number("coef", coef, 0) * spread if coef else np.inf
    is_out = (values < stats[1] - reach) | (values > stats[3] + reach)
    if is_out.any():
        stats[[0, 4]] = np.nanmin(values[~is_out]), np.nanmax(values[~is_out])
    notch = stats[2] + np.array([-1.58, 1.58]) * spread / np.sqrt(count)
    return {"stats": five.holding(Numbers(stats)).to_python(), "n": count, "conf": notch, "out": at(x, is_out)}


@r_function(gives="number", reads_names=False, rows="summary")
def mad(x: Any, center: Any = None, constant: float = 1.4826, na_rm: bool = False) -> Any:
    """The median distance from the median, scaled to estimate a normal's standard deviation.

    Examples:
        >>> R.print(R.mad([1, 2, 4, 8]))
        [1] 2.2239
    """
    center = median(x, na_rm=na_rm) if center is None else center
    return times(constant, median(absolute(minus(x, center)), na_rm=na_rm))
