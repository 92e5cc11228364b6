"""readr's `read_csv`, which guesses types in its own way."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from rstep.arguments import as_list, flag, number_or_infinity, whole_number
from rstep.errors import DataWarning, RStepError, warn
from rstep.files.fields import Dialect
from rstep.files.readr_cells import text_columns
from rstep.files.readr_types import guessed_column, without
from rstep.files.text_content import text_of_file
from rstep.language.names import numbered_where_needed


def read_csv_readr(
    file: Any,
    col_names: bool | Sequence[str] = True,
    *,
    na: str | Sequence[str] = ("", "NA"),
    quote: str = '"',
    comment: str = "",
    trim_ws: bool = True,
    skip: int = 0,
    n_max: float = np.inf,
    guess_max: float = 1000,
    show_col_types: bool = False,
    encoding: str = "utf-8",
) -> pd.DataFrame:
    r"""Read a file of comma-separated values, as readr's `read_csv` does.

    Args:
        file: A path, or the content itself if it has a line break.
        col_names: True if the first line has the names, False if there are none, or the names themselves.
        na: The texts that mean a missing value.
        quote: The character that quotes a field, or "" for none.
        comment: The character that starts a comment.
        trim_ws: Whether to strip white space from each field.
        skip: The number of lines to skip first.
        n_max: The most rows to read.
        guess_max: How many rows, spread over the file, decide each type. Other cells that do not suit it become
            missing, with a warning.
        show_col_types: It changes nothing, as the types are never listed.
        encoding: That of the file, which readr takes within `locale`.

    Returns:
        A DataFrame whose names stay as they are in the file, and whose numbers are all doubles. Times of day are
        seconds since midnight.

    Examples:
        >>> read_csv_readr("Life Exp,n\n69.05,3\n")
           Life Exp    n
        0     69.05  3.0
    """
    if not all(isinstance(mark, str) and len(mark) < 2 and mark != "," for mark in (quote, comment)):
        raise RStepError("'quote' and 'comment' must each be one character other than a comma, or \"\" for none")
    is_content = isinstance(file, str) and "\n" in file
    content = text_of_file(io.StringIO(file) if is_content else file, encoding)
    has_header, most_rows = col_names is True, min(number_or_infinity("n_max", n_max, 0), len(content))
    dialect, skip = Dialect(",", quote, comment, backslashes=False), whole_number("skip", skip, 0)
    columns = text_columns(content, dialect, skip, has_header, -1 if n_max == np.inf else int(most_rows))
    if flag("trim_ws", trim_ws):
        columns = [pc.ascii_trim(column, " \t") for column in columns]
    names = [column[0].as_py() for column in columns] if has_header else _given_names(col_names, len(columns))
    missing = [str(word) for word in as_list(na)]
    sample_size = number_or_infinity("guess_max", guess_max, 1)
    typed = {}
    for name, column in zip(numbered_where_needed(names), columns, strict=True):
        words = column[int(has_header) :][: int(most_rows)]
        typed[name] = guessed_column(without(words, missing), name, sample_size)
    return pd.DataFrame(typed)


def _given_names(col_names: Any, width: int) -> list[str]:
    given = [] if col_names is False else [str(name) for name in as_list(col_names)]
    if col_names is not False and len(given) != width:
        warn(f"'col_names' has {len(given)} names for {width} columns: give one for each", DataWarning)
    return given[:width] + [f"X{place + 1}" for place in range(len(given), width)]
