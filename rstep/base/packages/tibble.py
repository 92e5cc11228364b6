"""Making a tibble, and showing a frame as one."""

import sys
from collections.abc import Sequence
from typing import Any

import pandas as pd

from rstep.arguments import as_list, number_or_infinity
from rstep.base.dplyr import tibbles
from rstep.base.registry import helper, r_function
from rstep.console import printable
from rstep.errors import DataError, quoted
from rstep.printing.tibbles import glimpse_text, tibble_text
from rstep.vectors.frames import as_frame
from rstep.vectors.tibbles import groups_of, marked


def _grouped(x: Any, groups: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
    frame, names = x if isinstance(x, pd.DataFrame) else as_frame(x, "x"), as_list(groups) or list(groups_of(x) or ())
    if absent := [name for name in names if name not in frame.columns]:
        raise DataError(f"'groups' names {quoted(absent)}, which the frame does not have")
    return frame, names


@r_function()
def tibble(**columns: Any) -> pd.DataFrame:
    """A tibble of these columns, which are as in `dplyr.tibble`.

    Examples:
        >>> R.print(R.tibble(x=[1.5]))
        # A tibble: 1 × 1
              x
          <dbl>
        1   1.5
    """  # noqa: RUF002
    return marked(tibbles.tibble(**columns), ())


@helper
def print_tibble(x: Any, groups: Sequence[str] = (), *, n: float | None = None) -> None:
    """Print a frame as R prints a tibble, with `n` of its rows. `groups` stands for its own grouping columns.

    Examples:
        >>> R.print_tibble(pd.DataFrame({"x": [1.5]}))
        # A tibble: 1 × 1
              x
          <dbl>
        1   1.5
    """  # noqa: RUF002
    rows = None if n is None else number_or_infinity("n", n, 1)
    sys.stdout.write(printable(lambda: tibble_text(*_grouped(x, groups), rows)) + "\n")


@r_function(invisible=True)
def glimpse(x: Any, *, groups: Sequence[str] = ()) -> None:
    """Print a line for each column of a frame, as dplyr's `glimpse` does. `groups` is as in `print_tibble`.

    Examples:
        >>> R.glimpse(mtcars[["mpg"]].head(3))
        Rows: 3
        Columns: 1
        $ mpg <dbl> 21.0, 21.0, 22.8
    """
    sys.stdout.write(printable(lambda: glimpse_text(*_grouped(x, groups))) + "\n")
