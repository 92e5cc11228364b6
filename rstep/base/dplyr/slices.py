"""The first, last, largest and smallest rows, and random ones, of each group."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number, whole_number
from rstep.base.core.ordering import ordering
from rstep.base.dplyr.grouping import own_frame, row_groups, rows_at
from rstep.base.dplyr.verbs import sort_keys
from rstep.base.registry import named_as, r_function
from rstep.errors import RStepError
from rstep.numerics.random import sample

_EXAMPLE = "R.data_frame(x=[3, 1, 2])"


def _slice_at_end(name: str, end: str, printed: str) -> Callable[..., pd.DataFrame]:
    def function(d: Any, /, *, n: int = 1) -> pd.DataFrame:
        groups = row_groups(d := own_frame(d))
        from_end = groups.places() if end == "first" else groups.sizes[groups.owners] - 1 - groups.places()
        return rows_at(d, groups.rows[from_end < whole_number("n", n, 0)])

    return r_function()(named_as(function, name, f"The {end} rows.", f"{_EXAMPLE}, n=1", printed))


slice_head = _slice_at_end("slice_head", "first", "  x\n1 3")
slice_tail = _slice_at_end("slice_tail", "last", "  x\n1 2")


def _smallest(d: pd.DataFrame, key: Any, sign: int, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each group's first rows by the key, with any ties of the last, and their keys. Missing values tie."""
    groups, n = row_groups(d), whole_number("n", n, 0)
    keys = sign * sort_keys(d, key, groups)[groups.rows]
    order = ordering([groups.owners.astype(float), keys])
    keys = keys[order]
    last = keys[(groups.starts + np.minimum(groups.sizes, n) - 1)[groups.owners]]
    is_kept = ((keys <= last) | np.isnan(last)) & (n > 0)
    return groups.rows[order][is_kept], keys[is_kept]


def _slice_by_value(name: str, extreme: str, sign: int, printed: str) -> Callable[..., pd.DataFrame]:
    def function(d: Any, /, order_by: Any, *, n: int = 1) -> pd.DataFrame:
        return rows_at(d := own_frame(d), _smallest(d, order_by, sign, n)[0])

    summary = f"The rows with the {extreme} values and their ties, in order."
    return r_function()(named_as(function, name, summary, f'{_EXAMPLE}, "x"', printed))


slice_min = _slice_by_value("slice_min", "smallest", 1, "  x\n1 1")
slice_max = _slice_by_value("slice_max", "largest", -1, "  x\n1 3")


@r_function()
def top_n(d: Any, /, n: int, wt: Any) -> pd.DataFrame:
    """The rows with the largest values, or for a negative `n` the smallest, in the frame's order.

    Examples:
        >>> R.print(dplyr.top_n(R.data_frame(x=[3, 1, 2]), 1, "x"))
          x
        1 3
    """
    rows, keys = _smallest(d := own_frame(d), wt, 1 if n < 0 else -1, abs(n))
    return rows_at(d, np.sort(rows[~np.isnan(keys)]))


def _sampled(d: Any, size: Callable[[int], int], replace: bool) -> pd.DataFrame:
    """Draw from each group as many rows as `size` gives for its count of them."""
    groups = row_groups(d := own_frame(d))
    drawn = [rows[np.asarray(sample(len(rows), size(len(rows)), replace), dtype=np.intp) - 1] for rows in groups]
    return rows_at(d, np.concatenate([np.arange(0), *drawn]))


@r_function()
def sample_n(d: Any, /, size: int, replace: bool = False) -> pd.DataFrame:
    """Random rows, from R's stream.

    Examples:
        >>> set_seed(1)
        >>> R.print(dplyr.sample_n(R.data_frame(x=[3, 1, 2]), 1))
          x
        1 3
    """
    return _sampled(d, lambda _: size, replace)


@r_function()
def sample_frac(d: Any, /, size: float = 1, replace: bool = False) -> pd.DataFrame:
    """A random share of the rows, rounded to the nearest count.

    Examples:
        >>> set_seed(1)
        >>> R.print(dplyr.sample_frac(R.data_frame(x=[3, 1, 2]), 0.5))
          x
        1 3
        2 1
    """
    return _sampled(d, lambda count: round(number("size", size) * count), replace)


@r_function()
def slice_sample(d: Any, /, *, n: int | None = None, prop: float | None = None, replace: bool = False) -> pd.DataFrame:
    """Random rows: `n` of them, or a share that is rounded down.

    Examples:
        >>> set_seed(1)
        >>> R.print(dplyr.slice_sample(R.data_frame(x=[3, 1, 2]), n=1))
          x
        1 3
    """
    if n is not None and prop is not None:
        raise RStepError("give 'n' or 'prop', not both")

    def size(count: int) -> int:
        wanted = whole_number("n", 1 if n is None else n, 0) if prop is None else int(number("prop", prop) * count)
        return wanted if replace else min(wanted, count)

    return _sampled(d, size, replace)
