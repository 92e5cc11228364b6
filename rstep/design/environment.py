"""Where a formula's names are found: the data's columns first, then the caller's variables."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any, Protocol

import numpy as np
import pandas as pd

from rstep.base.registry import in_formulas
from rstep.design.caller import is_library_function
from rstep.design.dask.partitions import Partitions
from rstep.errors import DataError, quoted
from rstep.language.syntax import Call, Name, Node, walk
from rstep.vectors.conversion import is_vector_like, snapshot, to_vector
from rstep.vectors.frames import as_frame
from rstep.vectors.other_frames import is_dask
from rstep.vectors.pandas_storage import listed, place_of, stored_column
from rstep.vectors.values import Numbers, Vector


@dataclass(frozen=True)
class Environment:
    data: pd.DataFrame | None
    captured: Mapping[str, Any] = field(default_factory=dict)  # Copies of the caller's variables that are in use
    caller_names: tuple[str, ...] = ()  # For suggestions
    holders: Mapping[str, str] = field(default_factory=dict)  # The caller's frames that have a wanted column
    partitions: Partitions | None = None  # With a Dask frame's partitions, `data` has its columns and no rows.

    def with_data(self, data: Any) -> "Environment":
        if not is_dask(data) or data.ndim != 2:
            return Environment(None if data is None else as_frame(data), self.captured, self.caller_names, self.holders)
        return replace(self, data=as_frame(data._meta), partitions=Partitions.of(data))

    @property
    def columns(self) -> list[str] | None:
        return None if self.data is None else listed(self.data.columns)

    def capturing(self, nodes: Iterable[Node], caller: Mapping[str, Any]) -> "Environment":
        """Return an environment that also has copies of the caller's variables that `nodes` name.

        Earlier copies stay.
        """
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
        """Tell whether the value is a Series that is one of the data's columns."""
        name = value.name if isinstance(value, pd.Series) or (is_dask(value) and value.ndim == 1) else None
        if not isinstance(name, str) or (column := self.column(name)) is None:
            return False
        return self.partitions.has_column(value) if self.partitions and is_dask(value) else column.equals(value)

    def vector(self, name: str) -> Vector | None:
        """Return the column of this name as R's value, or None if there is none. Doubles are not copied."""
        if self.data is None:
            return None
        place = place_of(self.data, name)
        values = None if place is None else stored_column(self.data, place)
        if isinstance(values, np.ndarray) and values.dtype == np.float64:
            doubles = np.ascontiguousarray(values).view()
            doubles.setflags(write=False)  # New rows are the user's own.
            return Numbers(doubles)
        column = values if isinstance(values, pd.Categorical) else self.column(name)
        return None if column is None else to_vector(column, name)

    def column(self, name: str) -> pd.Series | None:
        if self.data is None or name not in self.data.columns:
            return None
        column = self.data[name]
        if isinstance(column, pd.DataFrame):
            repeated = [label for label, count in Counter(self.data.columns).items() if count > 1]
            raise DataError(f"duplicated name {quoted(repeated)} in the data: give each column its own name")
        return column


def names_used(nodes: Iterable[Node]) -> set[str]:
    """Return the variables and functions that the expressions name."""
    parts = [part for node in nodes for part in walk(node)]
    return {p.name for p in parts if isinstance(p, Name)} | {p.function for p in parts if isinstance(p, Call)}


def _calls_own_function(name: str, caller: Mapping[str, Any]) -> bool:
    function = caller.get(name)
    return callable(function) and not (is_library_function(name, function) and in_formulas(name))


class Originals(Protocol):
    """The caller's variables, of which a fit has copies."""

    def changed(self, names: Iterable[str]) -> dict[str, Any]:
        """Return the present values of those among the names that have changed."""


@dataclass(frozen=True)
class DataSpec:
    """All that a fit takes from the user besides its formula. Expressions are Variables; the rest are copies."""

    environment: Environment
    subset: Any = None
    per_row: Mapping[str, Any] = field(default_factory=dict)  # weights, offset, etastart, mustart
    na_action: str = "na.omit"
    contrasts: Mapping[str, Any] = field(default_factory=dict)
    default_contrasts: tuple[str, str] = ("contr.treatment", "contr.poly")
    drop_unused_levels: bool = True
    originals: Originals | None = field(default=None, compare=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore a pickle, which lacks `originals` if an earlier release saved it."""
        vars(self).update({"originals": None, **state})
