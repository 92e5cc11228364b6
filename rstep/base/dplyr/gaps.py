"""Filling missing values, as tidyr does."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import one_of
from rstep.base.core.frames import column_array
from rstep.base.core.groups import Groups
from rstep.base.core.vectors import stacked
from rstep.base.dplyr.grouping import named_columns, own_frame, row_groups
from rstep.base.dplyr.vector_functions import of_one_type
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.numerics.arrays import Mask, Positions
from rstep.vectors.atomic import atomic, flat
from rstep.vectors.kinds import form_of
from rstep.vectors.values import Factor, Numbers, Vector, as_factor


def _in_type_of(values: Vector, given: Any) -> Vector:
    """Return one value in the type of the others, which must be able to hold it."""
    if len(value := atomic(given).values) != 1:
        raise DataError(f"the replacement must be of length 1, not {len(value)}")
    value = of_one_type([values.take(np.arange(0)), value])
    if isinstance(values, Factor):
        fitted: Vector = replace(values, codes=as_factor(value).with_levels(values.levels).codes)
        fits = fitted.missing()[0] == value.missing()[0]
    elif isinstance(values, Numbers) and isinstance(value, Numbers):
        fitted, number = replace(value, kind=values.kind), value.values[0]
        is_whole = number in (0, 1) or (values.kind == "integer" and number.is_integer())
        fits = values.kind == "double" or is_whole or np.isnan(number)
    else:
        fitted, fits = value, type(value) is type(values)
    if not fits:
        raise DataError(f"Can't convert {given!r} to the type or levels of the values: convert those first")
    return fitted


def put_where(values: Vector, rows: Mask, value: Vector) -> Vector:
    """Return the values with another in these rows, in a type that holds both."""
    return stacked([values, value]).take(np.where(rows, len(values), np.arange(len(values))))


def filled_with(values: Vector, rows: Mask, given: Any) -> Vector:
    """Return the values, in their own type, with another in these rows."""
    return put_where(values, rows, _in_type_of(values, given)) if rows.any() else values


@r_function()
def replace_na(data: Any, replace: Any) -> Any:
    """The vector with a value for each NA and NaN. For a frame, `replace` has a value by the name of each column.

    Examples:
        >>> R.print(dplyr.replace_na([1.5, R.NA], 0))
        [1] 1.5 0.0
    """
    if form_of(data) != "frame":
        found = atomic(data, "data")
        return found.holding(filled_with(found.values, found.values.missing(), replace)).to_python()
    if not isinstance(replace, Mapping):
        raise DataError("for a frame, 'replace' must be a list with the names of columns")
    d = own_frame(data)
    for name in d.columns.intersection(list(replace)):
        values = flat(d[name])
        d[name] = column_array(filled_with(values, values.missing(), replace[name]))
    return d


def _last_present(missing: Mask, groups: Groups, upward: bool) -> Positions:
    """Return for each row the nearest one in its group that has a value, or else the row itself."""
    rows, owners = (groups.rows[::-1], groups.owners[::-1]) if upward else (groups.rows, groups.owners)
    last = np.maximum.accumulate(np.where(missing[rows], 0, np.arange(len(rows))))
    found = np.empty_like(rows)
    found[rows] = np.where((owners[last] == owners) & ~missing[rows[last]], rows[last], rows)
    return found


@r_function()
def fill(d: Any, /, *choices: Any, direction: str = "down", by: Any = ()) -> pd.DataFrame:
    """The frame with each gap in these columns filled from its group: "down", "up", "downup" or "updown".

    Examples:
        >>> R.print(dplyr.fill(R.data_frame(x=[1, R.NA]), "x"))
          x
        1 1
        2 1
    """
    passes = {"down": [False], "up": [True], "downup": [False, True], "updown": [True, False]}
    d, direction = own_frame(d), one_of("direction", direction, list(passes))
    groups = row_groups(d, by)
    for name in named_columns(d, choices):
        values = flat(d[name])
        for upward in passes[direction]:
            values = values.take(_last_present(values.missing(), groups, upward))
        d[name] = column_array(values)
    return d
