"""Taking R's vectors, lists and frames apart, and putting them together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.language import Language
from rstep.base.core.vectors import combine
from rstep.errors import DataError
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.printing.labels import row_names
from rstep.printing.results import HeadedTable, NamedList, UnnamedList
from rstep.vectors import r_attributes
from rstep.vectors.atomic import Atomic, as_array, atomic, flat
from rstep.vectors.kinds import form_of, rows_of
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.outline import Outline
from rstep.vectors.tibbles import groups_of, marked
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_text, logical, strings, widest

Names = list[str | None]
_MOST_PIECES = 90  # pandas warns of a frame that it holds in more than 100.
_COPIES_ON_WRITE = int(pd.__version__.split(".")[0]) >= 3  # Before that, a change to a column reached its frame.


def form(x: Any) -> str:
    return "object" if isinstance(x, Language) else form_of(x)


def untupled(x: Any) -> Any:
    """A result's tuple or list of numbers as an array, as Python's operators would repeat or join it."""
    are_numbers = isinstance(x, list | tuple) and form(x) == "atomic" and all(isinstance(item, Real) for item in x)
    return np.array(x) if are_numbers and x else x


def is_recursive(x: Any) -> bool:
    return form(x) in ("list", "frame")


def labels(index: pd.Index | Names | None) -> Names | None:
    """As R's text, with None for NA."""
    if not isinstance(index, pd.Index):
        return index
    if index.dtype.kind == "O" and set(map(type, listed := index.tolist())) == {str}:
        return listed
    if isinstance(index, pd.MultiIndex) or not index.hasnans:
        return list(row_names(index))
    return [None if gap else name for name, gap in zip(row_names(index), index.isna(), strict=True)]


def as_index(names: Iterable[str | None] | None) -> pd.Index | None:
    return None if names is None else pd.Index(list(names), dtype=object)


def made_unique(names: Iterable[str | None], separator: str = ".") -> Names:
    """R's `make.unique`."""
    given = ["NA" if name is None else name for name in names]
    taken, result = set(given), []
    if len(taken) == len(given):
        return list(given)
    last: dict[str, int] = {}
    for name in given:
        number = last.get(name, -1) + 1
        new = f"{name}{separator}{number}" if number else name
        while number and new in taken:
            number += 1
            new = f"{name}{separator}{number}"
        last[name] = number
        taken.add(new)
        result.append(new)
    return list(result)


def plain(values: Vector, names: Iterable[str | None] | None = None) -> Any:
    """A vector as Python has it."""
    return Atomic.of(values, as_index(names)).to_python()


def elements(values: Vector) -> list[Any]:
    """Each value as Python has a single one."""
    array = as_array(values)
    if isinstance(array, np.ndarray) and not (isinstance(values, Text) and values.missing().any()):
        return list(array)
    return [plain(values.take(np.array([place]))) for place in range(len(values))]


def of_scalars(items: Sequence[Any]) -> Vector | None:
    """Join at once values that are all single, and all doubles or all of one other type. Any others give None."""
    types = set(map(type, items))
    if types and types <= {float, np.float64}:
        return None if all(item is NA for item in items) else Numbers(np.array(items))  # Alone, NA is a logical.
    return flat(list(items)) if len(types) == 1 and types <= {int, np.int64, bool, np.bool_, str} else None


def integers(values: Any) -> Numbers:
    return Numbers(np.array(values, dtype=float, ndmin=1), "integer")


def truths(values: Any) -> Numbers:
    return logical(np.array(values, dtype=bool, ndmin=1))


def with_na(values: np.ndarray, missing: Mask) -> Floats:
    return np.where(missing, NA, values)


def words(x: Any) -> Names:
    if form(x) == "list":
        return [word for item in items_of(x)[0] for word in words(item)]
    return list(strings(atomic(x).values).values)


def uncoded(values: Vector) -> Vector:
    """A factor as its labels."""
    return as_text(values) if isinstance(values, Factor) else values


def coded(values: Vector) -> Vector:
    """A factor as its codes."""
    return integers(with_na(values.codes + 1.0, values.missing())) if isinstance(values, Factor) else values


def are_inside(places: Positions, count: int) -> bool:
    return not np.count_nonzero((places < 0) | (places >= count))


def taken(values: Vector, places: Positions) -> Vector:
    """From 0. A place that is negative or past the end gives NA."""
    if are_inside(places, len(values)):
        return values.take(places)
    inside = (places >= 0) & (places < len(values))
    padded: Vector
    if isinstance(values, Factor):
        padded = replace(values, codes=np.append(values.codes, -1))
    elif isinstance(values, Text):
        padded = Text(np.append(values.values, np.array([None])))
    else:
        padded = Numbers(np.append(values.values, NA), values.kind, clock=values.clock)
    return padded.take(np.where(inside, places, len(values)))


def cycle(length: int, size: int) -> Positions:
    """The places that recycle `length` values to `size`. Where there are none, they give NA."""
    return np.resize(np.arange(length), size) if length > 1 else np.full(size, length - 1)


def cycled(values: Vector, size: int) -> Vector:
    return values if len(values) == size else taken(values, cycle(len(values), size))


def joined(parts: Sequence[Vector]) -> Vector:
    """End to end, in the widest of their types."""
    bare = [part for part in parts if isinstance(part, Numbers) and part.is_bare]
    if bare and len(bare) == len(parts):
        return Numbers(np.concatenate([part.values for part in bare]), widest(bare))
    if not all(isinstance(part, Factor) for part in parts):
        parts = [coded(part) for part in parts]
        if not getattr(parts[0], "clock", None):
            parts = [replace(part, clock=None) if isinstance(part, Numbers) else part for part in parts]
            if any(isinstance(part, Text) for part in parts):
                parts = [strings(part) for part in parts]
    result = combine(*parts)
    return truths([]) if result is None else result


def one_number(argument: str, x: Any) -> float:
    values = coded(atomic(x, argument).values)
    if not isinstance(values, Numbers) or len(values) != 1 or values.missing().any():
        raise DataError(f"invalid '{argument}' argument: give one number")
    return float(values.values[0])


def one_count(argument: str, x: Any) -> int:
    if not 0 <= (number := one_number(argument, x)) < 2**31:
        raise DataError(f"invalid '{argument}' argument: give a count, not {number:g}")
    return int(number)


class _RepeatedName(str):
    """A key that equals no other, so that a dict can have a name twice, as a list of R's can."""

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other


def r_list(items: Iterable[Any], names: Iterable[str | None] | None = None) -> Any:
    if names is None:
        return UnnamedList(items)
    result: dict[str, Any] = {}
    for name, item in zip(names, items, strict=True):
        key = "<NA>" if name is None else name
        result[_RepeatedName(key) if key in result else key] = item
    return result


def items_of(x: Any) -> tuple[list[Any], Names | None]:
    """The elements of a list, frame or vector, and their names."""
    x = from_other_library(x)
    if form_of(x) == "frame":
        return [_as_column(column) for _, column in x.items()], column_names(x)
    if isinstance(x, Mapping):
        return list(x.values()), [None if str(name) == "<NA>" else str(name) for name in x]
    if isinstance(x, NamedList):
        return [x[name] for name in x], list(x)
    if form_of(x) == "list":
        return list(x), None
    found = atomic(x)
    return elements(found.values), labels(found.names)


def names_of(x: Any) -> Names | None:
    """Those of the elements of a list, frame or vector."""
    if (kind := form(x := from_other_library(x))) == "frame":
        return column_names(x)
    return labels(Outline(x).names) if kind == "atomic" else items_of(x)[1]


def column_names(frame: pd.DataFrame) -> Names:
    return list(map(str, frame.columns.tolist()))


def column_of(frame: pd.DataFrame, place: int) -> pd.Series:
    return _as_column(frame.iloc[:, place])


def _as_column(column: pd.Series) -> pd.Series:
    # Under a named index, a column called count would pass for a table.
    if type(column.name) is not str or column.index.name is not None or column.index.nlevels > 1:
        return column.rename(str(column.name)).rename_axis([None] * column.index.nlevels)
    return column if _COPIES_ON_WRITE else column.copy()


def frame_of(columns: Sequence[Any], names: Iterable[str | None], index: pd.Index, like: Any = None) -> pd.DataFrame:
    """Columns are Vectors, Series or Categoricals, and pair by position. `like` is the frame that they came from."""
    frame = pd.DataFrame(dict(enumerate(map(column_array, columns))), pd.RangeIndex(len(index)))
    return _dressed(frame, names, index, like)


def column_array(column: Any) -> Any:
    """The values of a Vector, or else those of a Series or Categorical, which are not copied."""
    if isinstance(column, pd.Categorical):
        return column
    if isinstance(column, Vector):
        return as_array(column)
    return column.values if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub" else column.array


def _dressed(frame: pd.DataFrame, names: Iterable[str | None], index: pd.Index, like: Any) -> pd.DataFrame:
    frame.index, frame.columns = index.view(), as_index(names)
    is_kept = like is not None and r_attributes.KEY in like.attrs
    frame.attrs = {r_attributes.KEY: like.attrs[r_attributes.KEY]} if is_kept else {}
    return marked(frame, groups_of(like))


def cut_from(
    frame: pd.DataFrame, names: Names, index: pd.Index, rows: Positions | None = None, columns: Positions | None = None
) -> pd.DataFrame:
    """A new frame of some rows and columns, or of all, under these labels."""
    part = frame if type(frame) is pd.DataFrame else pd.DataFrame(frame)
    if columns is not None:
        part = part.take(columns, axis=1)
    if rows is not None:
        part = part.take(rows)
    if rows is None and columns is None:
        part = part.copy(deep=not _COPIES_ON_WRITE)
    return _dressed(part, names, index, frame)


def with_changes(frame: pd.DataFrame, changes: Mapping[int, Any], names: Names) -> pd.DataFrame:
    """A new frame with other columns at some places, which may follow the last."""
    if len(names) > _MOST_PIECES:
        columns = dict(enumerate(items_of(frame)[0])) | dict(sorted(changes.items()))
        return frame_of(list(columns.values()), names, rows_of(frame), frame)
    result = pd.DataFrame(frame, copy=not _COPIES_ON_WRITE)
    for place in sorted(changes):
        if place < frame.shape[1]:
            result.isetitem(place, column_array(changes[place]))
        else:
            result.insert(place, names[place], column_array(changes[place]), allow_duplicates=True)
    return _dressed(result, names, rows_of(frame), frame)


def with_columns(frame: pd.DataFrame, columns: Sequence[Any]) -> pd.DataFrame:
    return frame_of(columns, frame.columns, rows_of(frame), frame)


def row_index(names: Names) -> pd.Index:
    """Names that are all row numbers stay so."""
    if all(name and name.isascii() and name.isdecimal() and name[0] != "0" and len(name) < 10 for name in names):
        return pd.Index(np.array(names, dtype=np.int64) - 1)
    return pd.Index(names, dtype=object)


def headed(x: HeadedTable, result: pd.DataFrame, keeps_heading: bool) -> HeadedTable:
    table = type(x)(result.set_axis(labels(result.index)))
    table.heading = x.heading if keeps_heading else ""
    return table
