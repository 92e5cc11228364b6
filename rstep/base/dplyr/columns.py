"""Moving, renaming and testing several columns."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import pandas as pd

from rstep.base.core.containers import strings_in
from rstep.base.core.operators import and_, or_
from rstep.base.core.vectors import plain
from rstep.base.dplyr.choices import chosen
from rstep.base.dplyr.grouping import named_columns, own_frame
from rstep.base.dplyr.verbs import rename
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.vectors.values import text


@r_function()
def relocate(d: Any, /, *choices: Any, before: Any = None, after: Any = None) -> pd.DataFrame:
    """The frame with these columns first, or `before` or `after` others.

    Examples:
        >>> list(dplyr.relocate(mtcars[["mpg", "wt"]], "wt"))
        ['wt', 'mpg']
    """
    d = own_frame(d)
    if before is not None and after is not None:
        raise DataError("give 'before' or 'after', not both")
    if after is None:
        place = 0 if before is None else min(chosen(d, [before]), default=0)
    else:
        place = max(chosen(d, [after]), default=d.shape[1] - 1) + 1
    moved = chosen(d, choices)
    earlier = [i for i in range(place) if i not in moved]
    return d.iloc[:, list(dict.fromkeys([*earlier, *moved, *range(d.shape[1])]))]


@r_function()
def rename_with(d: Any, /, fn: Callable[[Any], Any], *choices: Any) -> pd.DataFrame:
    """The frame with the names that a function gives for those of the chosen columns, or of all.

    Examples:
        >>> list(dplyr.rename_with(mtcars[["mpg", "wt"]], R.toupper))
        ['MPG', 'WT']
    """
    d = own_frame(d)
    old = named_columns(d, choices) if choices else list(d.columns)
    new = strings_in(fn(plain(text(old)))) if old else []
    if len(new) != len(old) or len(set(new) - {None}) < len(old):
        raise DataError(f"the function must give {len(old)} different names")
    return rename(d, **dict(zip(map(str, new), old, strict=True)))


@r_function()
def if_any(d: Any, choice: Any, function: Callable[[Any], Any]) -> Any:
    """For each row, whether the function holds for any of the chosen columns.

    Examples:
        >>> R.print(dplyr.if_any(R.data_frame(a=[1, R.NA], b=2), ["a", "b"], R.is_na))
        [1] FALSE  TRUE
    """
    return reduce(or_, (function(d[name]) for name in named_columns(d, [choice])), False)


@r_function()
def if_all(d: Any, choice: Any, function: Callable[[Any], Any]) -> Any:
    """For each row, whether the function holds for all of the chosen columns.

    Examples:
        >>> R.print(dplyr.if_all(R.data_frame(a=[1, R.NA], b=2), ["a", "b"], R.is_na))
        [1] FALSE FALSE
    """
    return reduce(and_, (function(d[name]) for name in named_columns(d, [choice])), True)
