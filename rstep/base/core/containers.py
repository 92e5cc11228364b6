"""Taking R's lists and frames apart, and making lists."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.labels import Names, labels
from rstep.base.core.language import Language
from rstep.base.core.vectors import elements
from rstep.printing.results import NamedList, UnnamedList
from rstep.vectors.atomic import atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.outline import Outline
from rstep.vectors.pandas_storage import listed
from rstep.vectors.values import strings

COPIES_ON_WRITE = int(pd.__version__.split(".")[0]) >= 3  # Before that, a change to a column reached its frame.


def form(x: Any) -> str:
    """Return the value's form as `form_of` does, but "object" for a formula or a call, which Python holds as text."""
    return "object" if isinstance(x, Language) else form_of(x)


def untupled(x: Any) -> Any:
    """Return a tuple or list of numbers as an array, since Python's operators would repeat or concatenate it."""
    are_numbers = isinstance(x, list | tuple) and form(x) == "atomic" and all(isinstance(item, Real) for item in x)
    return np.array(x) if are_numbers and x else x


def is_recursive(x: Any) -> bool:
    """Return whether the value is a list or a frame."""
    return form(x) in ("list", "frame")


def strings_in(x: Any) -> Names:
    """Return all the values of a vector, or of the vectors within a list, as text, with None for NA."""
    if form(x) == "list":
        return [word for item in items_of(x)[0] for word in strings_in(item)]
    return list(strings(atomic(x).values).values)


class _RepeatedName(str):
    """A key that equals no other, so that a dict can have a name twice, as a list of R's can."""

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other


def r_list(items: Iterable[Any], names: Iterable[str | None] | None = None) -> Any:
    """Make a list of R's: a dict if it has names, which may repeat, and else an UnnamedList."""
    if names is None:
        return UnnamedList(items)
    result: dict[str, Any] = {}
    for name, item in zip(names, items, strict=True):
        key = "<NA>" if name is None else name
        result[_RepeatedName(key) if key in result else key] = item
    return result


def items_of(x: Any) -> tuple[list[Any], Names | None]:
    """Return the elements of a list or vector, or the columns of a frame, and their names."""
    x = from_other_library(x)
    if form_of(x) == "frame":
        return [_as_column(column) for _, column in x.items()], column_names(x)
    if isinstance(x, Mapping):
        return list(x.values()), [None if str(name) == "<NA>" else str(name) for name in x]
    if isinstance(x, NamedList):
        return [x[name] for name in x], list(x)
    if form_of(x) == "list":
        x = x.array if isinstance(x, pd.Series) else x
        return list(x), x.r_names() if hasattr(x, "r_names") else None
    found = atomic(x)
    return elements(found.values), labels(found.names)


def names_of(x: Any) -> Names | None:
    """Return the names of a list's or vector's elements, or of a frame's columns."""
    if (kind := form(x := from_other_library(x))) == "frame":
        return column_names(x)
    return labels(Outline(x).names) if kind == "atomic" else items_of(x)[1]


def column_names(frame: pd.DataFrame) -> Names:
    return list(map(str, listed(frame.columns)))


def column_of(frame: pd.DataFrame, place: int) -> pd.Series:
    """Return the column at a place, from 0, such that a change to it cannot reach the frame."""
    return _as_column(frame.iloc[:, place])


def _as_column(column: pd.Series) -> pd.Series:
    # Under a named index, a column called count would pass for a table.
    if type(column.name) is not str or column.index.name is not None or column.index.nlevels > 1:
        return column.rename(str(column.name)).rename_axis([None] * column.index.nlevels)
    return column if COPIES_ON_WRITE else column.copy()
