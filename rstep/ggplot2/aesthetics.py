"""Aesthetics as R's expressions, which rstep evaluates as it does a formula's. None is run as Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
import plotnine

from rstep import base as R
from rstep.base.graphics.colours import colors
from rstep.design.caller import Caller, caller_of
from rstep.design.environment import Environment
from rstep.design.evaluate import Evaluator
from rstep.errors import DataError, quoted
from rstep.language.parser import parse
from rstep.language.syntax import Name
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.conversion import to_python, to_vector
from rstep.vectors.values import Factor, Numbers, Text, Vector


@dataclass(frozen=True)
class Computed:
    """An aesthetic that is a function of the layer's data."""

    label: str
    compute: Callable[[pd.DataFrame], Any]

    def __str__(self) -> str:
        """Return the label, with which plotnine titles an axis or a legend."""
        return self.label

    def __deepcopy__(self, memo: object) -> Self:
        return self


class _ByPosition(Evaluator):
    def vector(self, value: object, name: str) -> Vector:
        """Convert a value without regard to its labels, as ggplot2 pairs values with rows by position."""
        return to_vector(value, name)


def _evaluated(text: str, caller: Caller, data: pd.DataFrame) -> Any:
    node = Name(text) if text in data.columns else parse(text)
    with np.errstate(all="ignore"):
        return _ByPosition(Environment(data).capturing([node], caller)).value(node)


def expression(text: str, aesthetic: str) -> Computed:
    """Make an aesthetic from R's code. A constant string has the aesthetic's name as its title."""
    label = aesthetic if text[:1] == text[-1:] == '"' else text
    return Computed(label, partial(_evaluated, text, caller_of(None)))


def aes(x: Any = None, y: Any = None, **others: Any) -> plotnine.aes:
    """Map aesthetics. A string is a column's name, or else R's expression on the columns and the caller's variables."""
    given = {name: value for name, value in {"x": x, "y": y, **others}.items() if value is not None}
    return plotnine.aes(**{name: expression(one, name) if isinstance(one, str) else one for name, one in given.items()})


def computed(label: str, compute: Callable[[pd.DataFrame], Any]) -> Computed:
    """Make an aesthetic from its title and a function of the layer's data."""
    return Computed(label, compute)


def _names(values: Any) -> list[str] | None:
    return None if (names := atomic(values).names) is None else list(map(str, names))


def listed(values: Any, names: bool = True) -> Any:
    """Return R's vector as a list with None for NA, or as a dict if it has names and they are wanted."""
    found = atomic(values).values
    items = [None if pd.isna(item) else item for item in pd.Series(_held(found)).tolist()]
    if isinstance(found, Numbers) and found.kind == "logical":
        items = [None if item is None else bool(item) for item in items]
    keys = _names(values) if names else None
    return items if keys is None else dict(zip(keys, items, strict=True))


def plain(values: Any) -> Any:
    """Return R's vector as a single value if it has one, and otherwise as a list."""
    items = listed(values, names=False)
    return items[0] if len(items) == 1 else items


def colours(values: Any) -> Any:
    """Return R's colours as matplotlib's, with their names."""
    return pd.Series(colors(values), _names(values))


def _held(values: Vector) -> Any:
    if isinstance(values, Numbers) and not values.clock:
        return values.values
    return pd.Series(to_python(values, None)).array


def column_of(mapped: Any, name: str, data: pd.DataFrame) -> pd.Series:
    """Return an aesthetic's values. Text and logicals have dtype object, and factors are categorical."""
    if isinstance(mapped, str):
        mapped = expression(mapped, name)
    found = mapped.compute(data) if isinstance(mapped, Computed) else mapped
    values = found if isinstance(found, Vector) else to_vector(found, str(mapped))
    if isinstance(values, Numbers) and values.values.ndim == 2 and values.values.shape[1] == 1:
        values = Numbers(values.values[:, 0], values.kind)
    is_flag = isinstance(values, Numbers) and values.kind == "logical"
    if is_flag or isinstance(values, Text) or name == "label":
        return pd.Series(np.array(R.as_character(Atomic.of(values).to_python()), dtype=object, ndmin=1), dtype=object)
    column = pd.Series(_held(values))
    return column.cat.rename_categories(list(values.levels)) if isinstance(values, Factor) else column


def table_of(mapping: Mapping[str, Any], data: pd.DataFrame) -> pd.DataFrame:
    """Return a column for each aesthetic, with single values repeated."""
    columns = {name: column_of(mapped, name, data) for name, mapped in mapping.items()}
    size = len(data) if len(data.columns) else max(map(len, columns.values()), default=0)
    for name, column in columns.items():
        if len(column) not in (1, size):
            raise DataError(
                f"the aesthetic {quoted([name])} has {len(column)} values: give it 1, or {size} as the data has"
            )
    repeated = {name: one if len(one) == size else one.repeat(size) for name, one in columns.items()}
    return pd.DataFrame({name: one.reset_index(drop=True) for name, one in repeated.items()}, index=range(size))
