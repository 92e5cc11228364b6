"""The first, last, largest and smallest rows, and random ones."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number, whole_number
from rstep.base.dplyr.verbs import rows_at, sort_keys
from rstep.base.registry import r_function
from rstep.errors import RStepError
from rstep.numerics.random import sample
from rstep.vectors.frames import as_frame


@r_function()
def slice_head(d: Any, /, *, n: int = 1) -> pd.DataFrame:
    """The first rows.

    Examples:
        >>> R.print(dplyr.slice_head(R.data_frame(x=[3, 1, 2]), n=1))
          x
        1 3
    """
    return rows_at(d := as_frame(d), np.arange(len(d))[: whole_number("n", n, 0)])


@r_function()
def slice_tail(d: Any, /, *, n: int = 1) -> pd.DataFrame:
    """The last rows.

    Examples:
        >>> R.print(dplyr.slice_tail(R.data_frame(x=[3, 1, 2]), n=1))
          x
        1 2
    """
    return rows_at(d := as_frame(d), np.arange(len(d))[::-1][: whole_number("n", n, 0)][::-1])


def _smallest(keys: np.ndarray, n: int) -> np.ndarray:
    """In order, with any ties of the last. Missing values come last, and tie."""
    ranks = np.unique(keys, return_inverse=True)[1]
    rows = np.argsort(ranks, kind="stable")
    return rows[np.isin(ranks[rows], ranks[rows[: whole_number("n", n, 0)]])]


@r_function()
def slice_min(d: Any, /, order_by: Any, *, n: int = 1) -> pd.DataFrame:
    """The rows with the smallest values and their ties, in order.

    Examples:
        >>> R.print(dplyr.slice_min(R.data_frame(x=[3, 1, 2]), "x"))
          x
        1 1
    """
    return rows_at(d := as_frame(d), _smallest(sort_keys(d, order_by), n))


@r_function()
def slice_max(d: Any, /, order_by: Any, *, n: int = 1) -> pd.DataFrame:
    """The rows with the largest values and their ties, in order.

    Examples:
        >>> R.print(dplyr.slice_max(R.data_frame(x=[3, 1, 2]), "x"))
          x
        1 3
    """
    return rows_at(d := as_frame(d), _smallest(-sort_keys(d, order_by), n))


@r_function()
def top_n(d: Any, /, n: int, wt: Any) -> pd.DataFrame:
    """The rows with the largest values, or for a negative `n` the smallest, in the frame's order.

    Examples:
        >>> R.print(dplyr.top_n(R.data_frame(x=[3, 1, 2]), 1, "x"))
          x
        1 3
    """
    keys = sort_keys(d := as_frame(d), wt)
    rows = np.sort(_smallest(keys if n < 0 else -keys, abs(n)))
    return rows_at(d, rows[~np.isnan(keys[rows])])


@r_function()
def sample_n(d: Any, /, size: int, replace: bool = False) -> pd.DataFrame:
    """Random rows, from R's stream.

    Examples:
        >>> set_seed(1)
        >>> R.print(dplyr.sample_n(R.data_frame(x=[3, 1, 2]), 1))
          x
        1 3
    """
    return rows_at(d := as_frame(d), np.asarray(sample(len(d), size, replace), dtype=np.intp) - 1)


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
    return sample_n(d := as_frame(d), round(number("size", size) * len(d)), replace)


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
    d = as_frame(d)
    size = whole_number("n", 1 if n is None else n, 0) if prop is None else int(number("prop", prop) * len(d))
    return sample_n(d, size if replace else min(size, len(d)), replace)
