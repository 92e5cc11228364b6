"""Sorting numbers into intervals."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from rstep.base.core.factors import MOST_CELLS
from rstep.base.registry import TransformState, for_python, r_function
from rstep.errors import DataError
from rstep.number_format import NA, format_g
from rstep.numerics.arrays import Floats
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.comparison import against_breaks
from rstep.vectors.values import Numbers, as_text, merged_factor, numbers


@r_function(gives="as factor", rows="learnt", paired=("x",), needs="range")
@for_python
def cut(
    x: Any,
    breaks: Any,
    labels: Any = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
    *,
    state: TransformState | None = None,
) -> Any:
    """The interval that each number lies in. One number as `breaks` is the count of intervals.

    Examples:
        >>> R.print(R.cut([1, 7], [0, 5, 10]))
        [1] (0,5]  (5,10]
        Levels: (0,5] (5,10]
    """
    found, given = atomic(x), numbers(atomic(breaks, "breaks").values).values
    values, labels = numbers(found.values).values, None if labels is None else atomic(labels, "labels").values
    if len(given) == 1:
        edges = _fitted_breaks(values, given[0], {} if state is None else state)
    else:
        edges = np.sort(given[~np.isnan(given)])
    if len(edges) < 2 or not np.all(np.diff(edges) > 0):
        raise DataError("'breaks' are not unique, or fewer than two")
    values, ends = against_breaks(found.values, edges)
    codes = np.searchsorted(ends, values, "left" if right else "right") - 1
    if include_lowest:
        codes[values == ends[0 if right else -1]] = 0 if right else len(edges) - 2
    codes[codes >= len(edges) - 1] = -1
    if isinstance(labels, Numbers) and labels.kind == "logical" and list(labels.values) == [0]:
        return replace(Atomic.of(Numbers(np.where(codes < 0, NA, codes + 1.0), "integer")), column_of=found.column_of)
    names = _interval_labels(edges, int(dig_lab), right, include_lowest) if labels is None else as_text(labels).values
    if len(names) != len(edges) - 1:
        raise DataError(f"there are {len(edges) - 1} intervals but {len(names)} 'labels'")
    return replace(Atomic.of(merged_factor(codes, list(names), ordered_result)), column_of=found.column_of)


def _fitted_breaks(values: Floats, count: float, state: TransformState) -> Floats:
    """Return even breaks, which the first call learns. A later value outside them is an error."""
    if not state:
        state["edges"] = _even_breaks(values, count)
    low, high = state["edges"][[0, -1]]
    if (outside := values[(values < low) | (values > high)]).size:
        raise DataError(
            f"{outside[0]:g} is outside the range that cut divided in the fit, {low:g} to {high:g}: fit with breaks "
            "that cover it, such as -Inf and Inf at the ends"
        )
    return state["edges"]


def _even_breaks(values: Floats, count: float) -> Floats:
    """Divide the range into `count` intervals, and move the two ends out by a thousandth of it."""
    present = values[~np.isnan(values)]
    if not 2 <= count <= MOST_CELLS or not present.size or np.isinf(present).any():
        raise DataError("invalid number of intervals, or no finite range to divide")
    low, high = present.min(), present.max()
    margin = ((high - low) or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, int(count) + 1)
    edges = np.linspace(low, high, int(count) + 1)
    edges[[0, -1]] = low - margin, high + margin
    return edges


def _interval_labels(edges: Floats, fewest_digits: int, right: bool, include_lowest: bool) -> list[str]:
    """Label the intervals with the fewest digits that tell their ends apart, or else by number."""
    for digits in range(max(1, fewest_digits), max(12, fewest_digits) + 1):
        ends = [" Inf" if edge == np.inf else format_g(edge, digits).strip() for edge in edges]
        if all(low != high for low, high in pairwise(ends)):
            labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(ends)]
            if include_lowest:
                closed = 0 if right else -1
                labels[closed] = f"[{labels[closed][1:-1]}]"
            return labels
    return [f"Range_{number}" for number in range(1, len(edges))]


@r_function(gives="unnamed integers", rows="each", paired=("x",))
def findInterval(x: Any, vec: Any) -> Any:
    """For each value, how many of the sorted limits `vec` it has reached.

    Examples:
        >>> R.print(R.findInterval([1, 5, 9], [2, 5]))
        [1] 0 2 2
    """
    found, given = (numbers(atomic(side).values) for side in (x, vec))
    values, limits = (found.values, given.values) if found.narrow is None else against_breaks(found, given.values)
    if np.isnan(limits).any() or (np.diff(limits) < 0).any():
        raise DataError("'vec' must be sorted non-decreasingly and not contain NAs")
    counts = np.where(np.isnan(values), NA, np.searchsorted(limits, values, side="right"))
    return Atomic.of(Numbers(counts, "integer")).to_python()
