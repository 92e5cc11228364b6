"""Where a formula's names are found: the data's columns first, then the caller's variables."""

from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from rstep.design.conversion import is_vector_like, snapshot
from rstep.design.functions import FUNCTIONS
from rstep.errors import DataError, quoted, user_frame
from rstep.formulas.syntax import Call, Name, Node, walk

_given_caller: ContextVar[Mapping[str, Any] | None] = ContextVar("given_caller", default=None)


def caller_variables() -> Mapping[str, Any]:
    """The local and global variables where the user called rstep. Builtins are not among them."""
    if (given := _given_caller.get()) is not None:
        return given
    frame = user_frame()[0]
    return ChainMap(dict(frame.f_locals), frame.f_globals)


@contextmanager
def as_caller(variables: Mapping[str, Any]) -> Iterator[None]:
    """Within this block the caller has these variables and no others."""
    token = _given_caller.set(variables)
    try:
        yield
    finally:
        _given_caller.reset(token)


def as_frame(data: Any, argument: str = "data") -> pd.DataFrame:
    """A private copy of the user's data, with text for column names."""
    if isinstance(data, Mapping):
        try:
            data = pd.DataFrame({name: [value] if np.isscalar(value) else value for name, value in data.items()})
        except (TypeError, ValueError) as error:
            raise DataError(f"'{argument}' does not make a data frame: {error}") from None
    if not isinstance(data, pd.DataFrame):
        raise DataError(f"'{argument}' must be a pandas DataFrame or a dict of columns, not a {type(data).__name__}")
    frame = pd.DataFrame(data, copy=True)
    frame.columns = pd.Index([str(name) for name in data.columns], dtype=object)
    return frame


@dataclass(frozen=True)
class Environment:
    data: pd.DataFrame | None
    captured: Mapping[str, Any] = field(default_factory=dict)  # Copies of the caller's variables that are in use
    caller_names: tuple[str, ...] = ()  # For suggestions

    @property
    def columns(self) -> list[str] | None:
        return None if self.data is None else self.data.columns.tolist()

    def capturing(self, nodes: Iterable[Node], caller: Mapping[str, Any], refresh: bool = False) -> "Environment":
        """With copies of the caller's variables that `nodes` name. Those already held stay, unless `refresh`."""
        columns = set(self.columns or ())
        wanted = set()
        for part in (part for node in nodes for part in walk(node)):
            if isinstance(part, Name) and part.name not in columns:
                wanted.add(part.name)
            elif isinstance(part, Call) and part.function not in FUNCTIONS and callable(caller.get(part.function)):
                wanted.add(part.function)
        if not refresh:
            wanted -= self.captured.keys()
        if not wanted:
            return self
        found = {name: caller[name] for name in wanted if name in caller and not isinstance(caller[name], ModuleType)}
        copies = {name: snapshot(value) for name, value in found.items()}
        known = [name for name, value in caller.items() if is_vector_like(value) and not name.startswith("_")]
        return replace(self, captured={**self.captured, **copies}, caller_names=tuple(known))

    def column(self, name: str) -> pd.Series | None:
        if self.data is None or name not in self.data.columns:
            return None
        column = self.data[name]
        if isinstance(column, pd.DataFrame):
            repeated = [label for label, count in Counter(self.data.columns).items() if count > 1]
            raise DataError(f"duplicated name {quoted(repeated)} in the data: give each column its own name")
        return column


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
