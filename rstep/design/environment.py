"""Where a formula's names are found: the data's columns first, then the caller's variables."""

from collections import Counter
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from rstep.design import r_attributes
from rstep.design.caller import is_library_function
from rstep.design.conversion import is_vector_like, snapshot
from rstep.design.functions import FUNCTIONS
from rstep.design.other_frames import from_other_library
from rstep.design.partitioned.partitions import Partitions, is_dask
from rstep.errors import DataError, quoted
from rstep.formulas.syntax import Call, Name, Node, walk

_MOST_ROWS_COPIED_WHOLE = 20_000


def as_frame(data: Any, argument: str = "data") -> pd.DataFrame:
    """A private copy of the user's data, with text for column names."""
    data = from_other_library(data)
    if is_dask(data):
        raise DataError(f"'{argument}' is a Dask collection, but here it must be in memory: pass its .compute()")
    if isinstance(data, Mapping):
        data = _frame_of_columns({name: from_other_library(column) for name, column in data.items()}, argument)
    if not isinstance(data, pd.DataFrame):
        raise DataError(
            f"'{argument}' must be a pandas DataFrame, a Polars or PyArrow frame, or a dict of columns, not a "
            f"{type(data).__name__}"
        )
    if len(data) > _MOST_ROWS_COPIED_WHOLE:  # pandas would copy them twice, to merge its blocks.
        frame = pd.DataFrame(
            {i: column.array.copy() for i, (_, column) in enumerate(data.items())}, data.index.copy(), copy=False
        )
    else:
        frame = pd.DataFrame(data, copy=True)
    frame.columns = pd.Index([str(name) for name in data.columns], dtype=object)
    frame.attrs = {key: deepcopy(value) for key, value in data.attrs.items() if key == r_attributes.KEY}
    return r_attributes.with_contrasts_on_levels(frame)


def _frame_of_columns(columns: Mapping[Any, Any], argument: str) -> pd.DataFrame:
    """Columns are paired by position, single values are repeated, and a matrix becomes a column of its rows."""
    labelled = {name: column.index for name, column in columns.items() if isinstance(column, pd.Series | pd.DataFrame)}
    index = next(iter(labelled.values()), None)
    for name, own in labelled.items():
        check_aligned(own, index, str(name))
    try:
        arrays = {name: _unlabelled(value) for name, value in columns.items()}
        arrays = {name: list(np.array(value)) if np.ndim(value) == 2 else value for name, value in arrays.items()}
        return pd.DataFrame(arrays, [0] if all(map(np.isscalar, arrays.values())) else index)
    except (TypeError, ValueError) as error:
        raise DataError(f"'{argument}' does not make a data frame: {error}") from None


def _unlabelled(column: Any) -> Any:
    if isinstance(column, list | tuple) and infer_dtype(column) == "integer" and any(item is None for item in column):
        return pd.array(column)  # As floats, levels such as 100000 would be spelled 1e+05.
    return column.array if isinstance(column, pd.Series) else column


@dataclass(frozen=True)
class Environment:
    data: pd.DataFrame | None
    captured: Mapping[str, Any] = field(default_factory=dict)  # Copies of the caller's variables that are in use
    caller_names: tuple[str, ...] = ()  # For suggestions
    holders: Mapping[str, str] = field(default_factory=dict)  # The caller's frames that have a wanted column
    partitions: Partitions | None = None  # Of a Dask frame. Then `data` has its columns, and no rows.

    def with_data(self, data: Any) -> "Environment":
        if not is_dask(data) or data.ndim != 2:
            return replace(self, data=None if data is None else as_frame(data), partitions=None)
        return replace(self, data=as_frame(data._meta), partitions=Partitions.of(data))

    @property
    def columns(self) -> list[str] | None:
        return None if self.data is None else self.data.columns.tolist()

    def capturing(self, nodes: Iterable[Node], caller: Mapping[str, Any]) -> "Environment":
        """With copies of the caller's variables that `nodes` name, where it has none yet."""
        columns = set(self.columns or ())
        wanted = set()
        for part in (part for node in nodes for part in walk(node)):
            if isinstance(part, Name) and part.name not in columns:
                wanted.add(part.name)
            elif isinstance(part, Call) and not part.package and _calls_own_function(part.function, caller):
                wanted.add(part.function)
        if not (wanted := wanted - self.captured.keys()):
            return self
        found = {name: caller.get(name) for name in wanted}
        copies = {
            name: snapshot(value)
            for name, value in found.items()
            if name in caller
            and not isinstance(value, ModuleType)
            and (not callable(value) or _calls_own_function(name, caller))
        }
        visible = {name: value for name, value in caller.items() if not name.startswith("_")}
        frames = {name: value for name, value in visible.items() if isinstance(value, pd.DataFrame)}
        return replace(
            self,
            captured={**self.captured, **copies},
            caller_names=tuple(name for name, value in visible.items() if is_vector_like(value)),
            holders={column: name for name, frame in frames.items() for column in wanted if column in frame.columns},
        )

    def has_column(self, value: Any) -> bool:
        """Whether the value is a Series that is one of the data's columns."""
        name = value.name if isinstance(value, pd.Series) or (is_dask(value) and value.ndim == 1) else None
        if not isinstance(name, str) or (column := self.column(name)) is None:
            return False
        return self.partitions.has_column(value) if self.partitions and is_dask(value) else column.equals(value)

    def column(self, name: str) -> pd.Series | None:
        if self.data is None or name not in self.data.columns:
            return None
        column = self.data[name]
        if isinstance(column, pd.DataFrame):
            repeated = [label for label, count in Counter(self.data.columns).items() if count > 1]
            raise DataError(f"duplicated name {quoted(repeated)} in the data: give each column its own name")
        return column


def names_used(nodes: Iterable[Node]) -> set[str]:
    """The variables and functions that the expressions name."""
    parts = [part for node in nodes for part in walk(node)]
    return {p.name for p in parts if isinstance(p, Name)} | {p.function for p in parts if isinstance(p, Call)}


def _calls_own_function(name: str, caller: Mapping[str, Any]) -> bool:
    function = caller.get(name)
    return callable(function) and not (name in (*FUNCTIONS, "cbind") and is_library_function(name, function))


def check_aligned(index: pd.Index, expected: pd.Index, name: str) -> None:
    """R pairs values by position and pandas by label. Refuse a Series for which the two disagree."""
    if len(index) != len(expected) or index.equals(expected):
        return
    plain = pd.RangeIndex(len(index))
    if any(a.equals(plain) and not pd.api.types.is_integer_dtype(b) for a, b in ((index, expected), (expected, index))):
        return  # One side has no labels, and they could not be mistaken for the other's.
    raise DataError(
        f"the index of {quoted([name])} differs from that of the other variables: align it with .reindex(data.index), "
        "or pass .to_numpy() to pair by position"
    )
