"""The same functions of several columns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rstep.base.dplyr.grouping import key_names, named_columns
from rstep.base.dplyr.wider import glued
from rstep.base.registry import r_function
from rstep.errors import DataError

OfColumn = Callable[..., Any]
Made = list[tuple[str, Callable[[pd.DataFrame], Any]]]


@dataclass(frozen=True)
class Across:
    """The arguments of `across`, kept until the frame is known."""

    choice: Any
    function: OfColumn | Mapping[str, OfColumn]
    names: str | None
    is_scoped: bool
    takes_rows: bool

    def _applied(self, function: OfColumn, name: str) -> Callable[[pd.DataFrame], Any]:
        return (lambda d: function(d)(d[name])) if self.takes_rows else (lambda d: function(d[name]))

    def of_columns(self, columns: list[str]) -> Made:
        """Return the name and the expression of each new column."""
        functions = self.function if isinstance(self.function, Mapping) else {"1": self.function}
        pairs, usual = [(name, key) for name in columns for key in functions], "{.col}_{.fn}"
        if not isinstance(self.function, Mapping):
            usual = "{.col}"
        elif self.is_scoped:
            pairs = [(name, key) for key in functions for name in columns]
            usual = "{.fn}" if len(columns) == 1 else usual
        template = self.names or usual
        return [
            (glued(template, {".col": name, ".fn": key, "col": name, "fn": key}), self._applied(functions[key], name))
            for name, key in pairs
        ]


@r_function()
def across(
    choice: Any,
    function: OfColumn | Mapping[str, OfColumn],
    names: str | None = None,
    *,
    scoped: bool = False,
    takes_rows: bool = False,
) -> Across:
    """For `mutate` and `summarise`: the function of each chosen column, under the column's name.

    A dict of functions gives a column for each, with its key after the name. `names` is another template, such as
    "{.fn}_{.col}". `scoped` gives the names and the order of `mutate_at` and its like. With `takes_rows`, each
    function is first given the frame or group, and returns the function of the column.

    Examples:
        >>> R.print(dplyr.summarise(R.data_frame(x=[3, 1, 2]), dplyr.across("x", R.mean)))
          x
        1 2
    """
    return Across(choice, function, names, scoped, takes_rows)


def expanded(d: pd.DataFrame, each: Across | None, by: Any) -> Made:
    """Return the names and expressions that an `across` stands for. It never chooses a grouping column."""
    if each is None:
        return []
    if not isinstance(each, Across):
        raise DataError("a new column needs a name, and groups are given as by=")
    return each.of_columns(named_columns(d.drop(columns=key_names(d, by)), [each.choice]))
