"""The size and labels of a vector or matrix, and some of its values, read without converting the others."""

from functools import cached_property
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray
from pandas.api.types import infer_dtype

from rstep.numerics.arrays import Mask, Positions
from rstep.vectors.atomic import Atomic, atomic, flat, mark_gaps, stored_cells
from rstep.vectors.conversion import array_behind
from rstep.vectors.kinds import kind_of, names_along, rows_of
from rstep.vectors.values import Numbers, Text, Vector

_PICKED_FROM = (pd.CategoricalDtype, pd.StringDtype)


class Outline:
    """A lazy view with the `shape`, `labels` and `is_table` of `atomic(x)`.

    Places count from 0, and must lie inside.
    """

    shape: tuple[int, ...]
    labels: tuple[pd.Index | None, ...]

    def __init__(self, x: Any) -> None:
        self._source, self._stored = x, _stored(x)
        kind = kind_of(x) if self._stored is not None and isinstance(x, pd.Series | pd.DataFrame) else None
        if self._stored is None or kind == "table":
            self._stored = None
            self.shape, self.labels, self.is_table = self.whole.shape, self.whole.labels, self.whole.is_table
            return
        self.shape, self.is_table = self._stored.shape, False
        self._has_gaps = kind is not None and kind != "named vector"  # pandas' NaN is then NA.
        if kind in ("matrix", "frame"):
            self.labels = names_along(x, 0), names_along(x, 1)
        else:
            self.labels = (rows_of(x),) if kind == "named vector" else (None,) * len(self.shape)

    def __len__(self) -> int:
        return prod(self.shape)

    @cached_property
    def whole(self) -> Atomic:
        return atomic(self._source)

    @property
    def names(self) -> pd.Index | None:
        return self.labels[0] if len(self.shape) == 1 else None

    @property
    def is_text(self) -> bool:
        return (self._stored is None or self._stored.dtype.kind == "O") and isinstance(self.sample(), Text)

    def take(self, places: Positions) -> Vector:
        """Return the values at these places, which run down the columns."""
        if self._stored is not None and len(self.shape) == 1:
            found = self._converted(self._stored[places])
        elif self._stored is not None and len(places) < len(self) // 8:
            found = self._converted(self._stored[np.unravel_index(places, self.shape, order="F")])
        else:
            found = None
        return self.whole.values.take(places) if found is None else found

    def crossed(self, rows: Positions, columns: Positions) -> Vector:
        """Return the values in these rows of these columns."""
        if self._stored is not None:
            cells = self._stored[rows, columns[0]] if len(columns) == 1 else self._stored.T[columns[:, None], rows]
            if (found := self._converted(cells.ravel())) is not None:
                return found
        return self.whole.values.take((rows + columns[:, None] * self.shape[0]).ravel())

    def missing(self) -> Mask:
        """Return where there is NA or NaN, in the shape of the value."""
        if self._stored is None:
            return self.whole.values.missing().reshape(self.shape, order="F")
        return pd.isna(self._stored)

    def sample(self) -> Vector:
        """Return values that have the type of all. Integers need all, as one that is too large makes them doubles."""
        if self._stored is None or self._stored.dtype.kind == "i" or not len(self):
            return self.whole.values
        return self.take(np.zeros(1, np.intp))

    def _converted(self, cells: Any) -> Vector | None:
        """Convert some cells. Python's objects give None unless all are text, as their type depends on the others."""
        if cells.dtype == object:
            return Text(cells) if infer_dtype(cells, skipna=False) == "string" else None
        values = Numbers(cells) if cells.dtype == float else flat(cells)
        if self._has_gaps and isinstance(values, Numbers) and values.kind == "double":
            mark_gaps(values.values)
        return values


def _stored(x: Any) -> Any:
    """Return the array that holds the values, if each can be converted alone."""
    if isinstance(x, pd.DataFrame):
        return stored_cells(x)
    x = array_behind(x)
    if type(x) is not np.ndarray:
        return x if isinstance(x, ExtensionArray) and isinstance(x.dtype, _PICKED_FROM) else None
    is_text = x.dtype == object and x.size and type(x.flat[0]) is str
    return x if 0 < x.ndim < 3 and (x.dtype.kind in "fib" or is_text) else None
