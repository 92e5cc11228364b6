"""A first look at a value."""

import sys
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number
from rstep.base.core.indexing import at
from rstep.base.core.special_matrices import rearranged
from rstep.base.registry import r_function
from rstep.console import printable
from rstep.errors import DataError
from rstep.printing.results import NamedVector, NumberedVector, PlainMatrix, Table
from rstep.printing.structure import structure
from rstep.vectors.atomic import Atomic
from rstep.vectors.kinds import column_name, form_of
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.outline import Outline
from rstep.vectors.tibbles import as_rows_of


@r_function(invisible=True)
def str(object: Any, *, na_action: Any = None) -> None:
    """Print the type, size and first values of a frame, vector, matrix or list.

    `na_action` is what `omitted_rows` gave before `na_omit` made this frame.

    Examples:
        >>> R.str([1.5, 2, 3])
         num [1:3] 1.5 2 3
    """
    sys.stdout.write(printable(lambda: structure(object)) + "\n")
    if na_action is not None:
        sys.stdout.write(printable(lambda: f" - attr(*, \"na.action\")= 'omit'{structure(na_action, '  ..')}") + "\n")


@r_function(gives="some of the first")
def head(x: Any, n: int = 6) -> Any:
    """The first `n` values or rows, or all but the last `-n`.

    Examples:
        >>> R.print(R.head(R.letters, 3))
        [1] "a" "b" "c"
    """
    return rearranged(_end(x, n, last=False, keepnums=False), x)


@r_function(gives="some of the first")
def tail(x: Any, n: int = 6, keepnums: bool = True) -> Any:
    """The last `n` values or rows, or all but the first `-n`. A matrix without row names keeps its rows' numbers.

    Examples:
        >>> R.print(R.tail(R.letters, 3))
        [1] "x" "y" "z"
    """
    return rearranged(_end(x, n, last=True, keepnums=flag("keepnums", keepnums)), x)


def _rows(total: int, n: float, last: bool) -> np.ndarray:
    count = int(min(n, total) if n >= 0 else max(total + n, 0))
    return np.arange(total - count, total) if last else np.arange(count)


def _numbered(rows: np.ndarray) -> pd.Index:
    return pd.Index([f"[{row + 1},]".rjust(len(f"[{rows[-1] + 1},]")) for row in rows], dtype=object)


def _end(x: Any, n: float, last: bool, keepnums: bool) -> Any:
    """Return the first or last `n` values or rows, in the value's own class."""
    x = from_other_library(x)
    if not (np.ndim(n) == 0 and n in (np.inf, -np.inf)):
        n = number("n", n)
    form = form_of(x)
    if hasattr(type(x), "subset"):  # A selection table, whose weights follow its rows
        return x.subset(_rows(len(x), n, last) + 1)
    if isinstance(x, Table | NamedVector) and not isinstance(x, NumberedVector):
        rows = _rows(len(x), n, last)
        part = type(x)(x.iloc[rows]).__finalize__(x)  # It goes on printing as its kind does.
        part.attrs = {}
        if isinstance(x, PlainMatrix) and isinstance(x.index, pd.RangeIndex):
            part.index = _numbered(rows) if keepnums else pd.RangeIndex(len(rows))
        return part
    if form == "NULL":
        return None
    if form == "frame":
        return as_rows_of(x, x.iloc[_rows(len(x), n, last)].copy())
    if form == "list":
        keys = list(range(len(x)) if isinstance(x, list | tuple) else x)
        kept = [keys[place] for place in _rows(len(keys), n, last)]
        if not isinstance(x, list | tuple):
            return {key: x[key] for key in kept}
        items = [x[key] for key in kept]
        return items if form_of(items) == "list" else [np.array([item]) for item in items]
    if form != "atomic":
        raise DataError(f"a {type(x).__name__} has no first or last rows: take one of its parts")
    found = Outline(x)
    if len(found.shape) > 2:
        return at(x, _rows(found.shape[0], n, last) + 1, *[...] * (len(found.shape) - 1), drop=False)
    rows = _rows(found.shape[0], n, last)
    names = None if found.labels[0] is None else found.labels[0][rows]
    if names is None and keepnums and len(found.shape) == 2:
        names = _numbered(rows)
    values = found.take(rows) if len(found.shape) == 1 else found.crossed(rows, np.arange(found.shape[1]))
    is_column = isinstance(x, pd.Series) and len(found.shape) == 1 and found.names is None
    column_of = (x.index[rows], column_name(x)) if is_column else None
    return Atomic(
        values, (len(rows), *found.shape[1:]), (names, *found.labels[1:]), found.is_table, column_of
    ).to_python()
