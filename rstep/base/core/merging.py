"""Choosing the rows of a frame, and pairing those of two."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, picked
from rstep.base.core.frames import frame_of
from rstep.base.core.groups import Groups
from rstep.base.core.ordering import identity_codes, ordering, picked_from, sort_key
from rstep.base.core.vectors import stacked, taken
from rstep.base.registry import r_function
from rstep.errors import DataError, quoted
from rstep.numerics.arrays import Positions
from rstep.printing.vector_cells import words
from rstep.vectors.atomic import atomic, flat
from rstep.vectors.frames import as_frame
from rstep.vectors.kinds import form_of
from rstep.vectors.list_columns import is_list_column
from rstep.vectors.tibbles import as_rows_of
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_factor, as_text, text


def true_rows(condition: Any, count: int) -> Positions:
    """Return the rows where a condition holds. A missing value counts as false."""
    truth = atomic(condition, "condition").values
    if not (isinstance(truth, Numbers) and truth.kind == "logical" and len(truth) in (1, count)):
        raise DataError(f"the condition must be logical, with one value or {count}")
    return np.flatnonzero(np.broadcast_to(truth.values == 1, count))


@r_function()
def subset(x: Any, condition: Any = True, select: Any = None, **arguments: Any) -> Any:
    """The rows or values where the condition holds. `select` gives columns by name or position.

    Examples:
        >>> R.print(R.subset(mtcars, mtcars["mpg"] > 33, select=["mpg", "wt"]))
                        mpg    wt
        Toyota Corolla 33.9 1.835
    """
    if hasattr(type(x), "subset"):
        return x.subset(condition, select, **arguments)
    if arguments:
        raise DataError(f"unused argument {quoted(arguments)}: subset takes a condition and 'select'")
    if form_of(x) != "frame" and len((found := atomic(x)).shape) == 1:
        if select is not None:
            raise DataError("a vector has no columns to select")
        return picked_from(found, true_rows(condition, len(found)))
    names = [str(name) for name in getattr(x, "columns", range(x.shape[1]))]
    wanted = None if select is None else as_list(select)
    if wanted and not isinstance(wanted[0], str) and max(wanted) < 0:
        wanted = [place for place in range(1, len(names) + 1) if -place not in wanted]
    return as_rows_of(x, x.take(true_rows(condition, len(x)), axis=0).take(picked("select", wanted, names), axis=1))


def columns_at(frame: pd.DataFrame, names: Sequence[str], rows: Positions) -> list[Any]:
    """Return those rows of the named columns, where -1 gives a missing value."""
    if rows.min(initial=0) >= 0:
        return [column for _, column in frame[list(names)].take(rows).items()]
    if any(len(atomic(frame[name]).shape) > 1 for name in names if frame[name].dtype == object):
        raise DataError("a column that is a matrix cannot be joined: make it plain columns first")
    columns = (frame[name] for name in names)
    return [one.array.take(rows, allow_fill=True) if is_list_column(one) else taken(flat(one), rows) for one in columns]


def key_codes(keys: Sequence[Vector], count: int) -> Positions:
    """Number each row's combination of the keys, from 0, in the order in which they first appear."""
    codes = np.zeros(count, dtype=np.intp)
    for key in keys:
        codes = pd.factorize(codes * (count + 2) + identity_codes(key) + 2)[0]
    return codes


def pairs(left: Positions, right: Positions) -> tuple[Positions, Positions]:
    """Return the left and right rows of each pair of equal codes, in the order of the left and then of the right."""
    partners = Groups.of_codes(right, max(left.max(initial=0), right.max(initial=0)) + 1)
    counts = partners.sizes[left]
    within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return np.repeat(np.arange(len(left)), counts), partners.rows[np.repeat(partners.starts[left], counts) + within]


def shell_order(keys: Positions) -> Positions:
    """Return the order that a Shell sort with the gaps 1, 4, 13 and so on gives.

    R's merged rows of equal keys lie so.
    """
    count, gap = len(keys), 1
    while gap <= count // 9:
        gap = 3 * gap + 1
    rows, keys = np.arange(count), keys.astype(np.int64)
    while gap:
        # Each stride is a column. The low bits hold a key's place, which keeps ties in order.
        strides = np.full(-(-count // gap) * gap, np.iinfo(np.int64).max)
        strides[:count] = keys << 32 | np.arange(count)
        places = np.sort(strides.reshape(-1, gap), axis=0).ravel()[:count] & (2**32 - 1)
        rows, keys, gap = rows[places], keys[places], gap // 3
    return rows


def _merged_rows(left: Positions, right: Positions) -> tuple[Positions, ...]:
    """Return the left and right rows of each pair, and then the rows of each side that have no partner."""
    rank = np.full(max(left.max(initial=0), right.max(initial=0)) + 1, -1)
    shared = pd.unique(left[np.isin(left, right)])
    rank[shared] = np.arange(len(shared))
    x_rows, y_rows = shell_order(rank[left]), shell_order(rank[right])
    x_alone, y_alone = rank[left][x_rows] < 0, rank[right][y_rows] < 0
    x_paired, y_paired = x_rows[~x_alone], y_rows[~y_alone]
    in_x, in_y = pairs(left[x_paired], right[y_paired])
    return x_paired[in_x], y_paired[in_y], x_rows[x_alone], y_rows[y_alone]


@r_function(gives="frame")
def merge(
    x: Any,
    y: Any,
    by: Any = None,
    by_x: Any = None,
    by_y: Any = None,
    all: bool = False,
    all_x: bool | None = None,
    all_y: bool | None = None,
    sort: bool = True,
    suffixes: Sequence[str] = (".x", ".y"),
) -> pd.DataFrame:
    """The rows of two frames paired by their keys, by default the columns that they share.

    Examples:
        >>> R.print(R.merge(R.data_frame(k=[1, 2], a=[3, 4]), R.data_frame(k=2, b=5)))
          k a b
        1 2 4 5
    """
    x, y = as_frame(x, "x"), as_frame(y, "y")
    by = [name for name in x.columns if name in y.columns] if by is None else by
    x_keys, y_keys = (
        [frame.columns[i] for i in picked("by", by if own is None else own, list(frame.columns))]
        for frame, own in ((x, by_x), (y, by_y))
    )
    if not x_keys or len(x_keys) != len(y_keys):
        raise DataError(f"'by' must give as many columns of each, and one at least: {quoted(x_keys)}; {quoted(y_keys)}")
    sides = [(flat(x[a]), flat(y[b])) for a, b in zip(x_keys, y_keys, strict=True)]
    keys = [stacked(side) for side in sides]
    # R compares and sorts several keys as one text.
    whole = keys[0] if len(keys) == 1 else text(map("\r".join, zip(*map(words, keys), strict=True)))
    codes = key_codes([whole], len(whole))
    x_rows, y_rows, x_alone, y_alone = _merged_rows(codes[: len(x)], codes[len(x) :])
    x_alone = x_alone if (all if all_x is None else all_x) else x_alone[:0]
    y_alone = y_alone if (all if all_y is None else all_y) else y_alone[:0]
    key_rows = np.concatenate([x_rows, x_alone, len(x) + y_alone])
    x_rows = np.concatenate([x_rows, x_alone, np.full(len(y_alone), -1)])
    y_rows = np.concatenate([y_rows, np.full(len(x_alone), -1), y_alone])
    shown = [_key_column(own, key, len(y_alone) > 0).take(key_rows) for (own, _), key in zip(sides, keys, strict=True)]
    if sort:
        as_one = (as_text(whole) if isinstance(whole, Factor) else whole).take(key_rows)
        if len(keys) == 1 and isinstance(shown[0], Numbers):
            as_one = shown[0]
        # Only if rows without a partner are added does R sort by each key, and factors by their levels.
        rows = ordering([sort_key(key) for key in (shown if len(x_alone) or len(y_alone) else [as_one])])
        x_rows, y_rows, shown = x_rows[rows], y_rows[rows], [key.take(rows) for key in shown]
    x_rest, y_rest = x.columns.drop(x_keys), y.columns.drop(y_keys)
    names = [*x_keys, *suffixed(x_rest, y_rest, suffixes[0]), *suffixed(y_rest, x.columns, suffixes[1])]
    columns = [*shown, *columns_at(x, x_rest, x_rows), *columns_at(y, y_rest, y_rows)]
    return frame_of(columns, names, pd.RangeIndex(len(x_rows)))


def suffixed(names: Sequence[str], others: Sequence[str], suffix: str) -> list[str]:
    """Add the suffix to each name that is also among the others."""
    return [name + suffix if name in others else name for name in names]


def _key_column(own: Vector, both: Vector, has_rows_of_y: bool) -> Vector:
    """Return the values from which a merged key is taken: those of x, or of both if y adds rows of its own."""
    if not has_rows_of_y:
        return own
    if isinstance(own, Factor) and isinstance(both, Text):
        return as_factor(both).with_levels(dict.fromkeys([*own.levels, *both.values[~both.missing()]]))
    return both
