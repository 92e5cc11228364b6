"""The first, last, largest and smallest rows, and random ones, of each group."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, whole_number
from rstep.base.core.groups import Groups
from rstep.base.core.ordering import ordering
from rstep.base.dplyr.grouping import own_frame, row_groups, rows_at
from rstep.base.dplyr.verbs import sort_keys
from rstep.base.registry import named_as, r_function
from rstep.errors import RStepError
from rstep.numerics.arrays import Positions
from rstep.numerics.random import sample

_EXAMPLE = "R.data_frame(x=[3, 1, 2])"


def _counts(groups: Groups, n: int | None, prop: float | None) -> Positions:
    """Return the number of rows wanted of each group. A share is rounded down."""
    if n is not None and prop is not None:
        raise RStepError("give 'n' or 'prop', not both")
    if prop is None:
        return np.full(len(groups), whole_number("n", 1 if n is None else n, 0))
    return (number("prop", prop, 0) * groups.sizes).astype(np.intp)


def _slice_at_end(name: str, end: str, printed: str) -> Callable[..., pd.DataFrame]:
    def function(d: Any, /, *, n: int | None = None, prop: float | None = None, by: Any = ()) -> pd.DataFrame:
        groups = row_groups(d := own_frame(d), by)
        from_end = groups.places() if end == "first" else groups.sizes[groups.owners] - 1 - groups.places()
        return rows_at(d, groups.rows[from_end < _counts(groups, n, prop)[groups.owners]], by)

    return r_function()(named_as(function, name, f"The {end} rows.", f"{_EXAMPLE}, n=1", printed))


slice_head = _slice_at_end("slice_head", "first", "  x\n1 3")
slice_tail = _slice_at_end("slice_tail", "last", "  x\n1 2")


def _smallest(
    d: pd.DataFrame, groups: Groups, key: Any, sign: int, counts: Positions, with_ties: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """Return each group's first rows by the key, with any ties of the last, and their keys. Missing values tie."""
    keys = sign * sort_keys(d, key, groups)[groups.rows]
    order = ordering([groups.owners.astype(float), keys])
    keys, wanted = keys[order], counts[groups.owners]
    last = keys[(groups.starts + np.minimum(groups.sizes, counts) - 1)[groups.owners]]
    is_kept = ((keys <= last) | np.isnan(last)) & (wanted > 0) if with_ties else groups.places() < wanted
    return groups.rows[order][is_kept], keys[is_kept]


def _slice_by_value(name: str, extreme: str, sign: int, printed: str) -> Callable[..., pd.DataFrame]:
    def function(
        d: Any,
        /,
        order_by: Any,
        *,
        n: int | None = None,
        prop: float | None = None,
        with_ties: bool = True,
        by: Any = (),
    ) -> pd.DataFrame:
        groups = row_groups(d := own_frame(d), by)
        rows, _ = _smallest(d, groups, order_by, sign, _counts(groups, n, prop), flag("with_ties", with_ties))
        return rows_at(d, rows, by)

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
    groups = row_groups(d := own_frame(d))
    rows, keys = _smallest(d, groups, wt, 1 if n < 0 else -1, _counts(groups, abs(n), None))
    return rows_at(d, np.sort(rows[~np.isnan(keys)]))


def _sampled(d: Any, counts: Callable[[Groups], Any], replace: bool, by: Any = ()) -> pd.DataFrame:
    """Draw from each group as many rows as `counts` gives for it."""
    groups = row_groups(d := own_frame(d), by)
    drawn = [
        rows[np.asarray(sample(len(rows), count, replace), dtype=np.intp) - 1]
        for rows, count in zip(groups, counts(groups), strict=True)
    ]
    return rows_at(d, np.concatenate([np.arange(0), *drawn]), by)


@r_function()
def sample_n(d: Any, /, size: int, replace: bool = False) -> pd.DataFrame:
    """Random rows, from R's stream.

    Examples:
        >>> set_seed(1)
        >>> R.print(dplyr.sample_n(R.data_frame(x=[3, 1, 2]), 1))
          x
        1 3
    """
    return _sampled(d, lambda groups: [size] * len(groups), replace)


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
    return _sampled(d, lambda groups: [round(number("size", size) * n) for n in groups.sizes.tolist()], replace)


@r_function()
def slice_sample(
    d: Any, /, *, n: int | None = None, prop: float | None = None, replace: bool = False, by: Any = ()
) -> pd.DataFrame:
    """Random rows: `n` of them, or a share that is rounded down.

    Examples:
        >>> set_seed(1)
        >>> R.print(dplyr.slice_sample(R.data_frame(x=[3, 1, 2]), n=1))
          x
        1 3
    """

    def counts(groups: Groups) -> list[int]:
        wanted = _counts(groups, n, prop)
        return (wanted if replace else np.minimum(wanted, groups.sizes)).tolist()

    return _sampled(d, counts, replace, by)
