"""readr's `read_csv`, which guesses types in its own way."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, number_or_infinity
from rstep.errors import DataError, quoted
from rstep.files.text_tables import read_csv
from rstep.language.names import numbered_where_needed
from rstep.number_format import NA

_TRUTH = dict.fromkeys(["T", "t", "TRUE", "True", "true"], True)
_TRUTH |= dict.fromkeys(["F", "f", "FALSE", "False", "false"], False)
_NO_LEADING_ZERO = r"(?!0[0-9])"
_DOUBLE = _NO_LEADING_ZERO + r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eEdD][-+]?[0-9]+)?|Inf|NaN)"
_GROUPED = _NO_LEADING_ZERO + r"-?[0-9][0-9,]*(?:\.[0-9]*)?"
_DATE = r"[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}"
_TIME = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?"


def read_csv_readr(
    file: Any,
    col_names: bool | Sequence[str] = True,
    *,
    na: str | Sequence[str] = ("", "NA"),
    comment: str = "",
    trim_ws: bool = True,
    skip: int = 0,
    n_max: float = np.inf,
    show_col_types: bool = False,
    encoding: str = "utf-8",
) -> pd.DataFrame:
    r"""Read a file of comma-separated values, as readr's `read_csv` does.

    Args:
        file: A path, or the content itself if it has a line break.
        col_names: True if the first line has the names, False if there are none, or the names themselves.
        na: The texts that mean a missing value.
        comment: The text that starts a comment.
        trim_ws: Whether to strip white space from each field.
        skip: The number of lines to skip first.
        n_max: The most rows to read.
        show_col_types: It changes nothing, as the types are never listed.
        encoding: That of the file, which readr takes within `locale`.

    Returns:
        A DataFrame whose names stay as they are in the file, and whose numbers are all doubles.

    Examples:
        >>> read_csv_readr("Life Exp,n\n69.05,3\n")
           Life Exp    n
        0     69.05  3.0
    """
    source = {"text": file} if isinstance(file, str) and "\n" in file else {"file": file, "encoding": encoding}
    layout: dict[str, Any] = {"sep": ",", "dec": ".", "skip": skip, "comment_char": comment, "strip_white": trim_ws}
    cells = read_csv(**source, **layout, header=False, colClasses="character", na_strings=[])
    if col_names is True:
        names, cells = numbered_where_needed(cells.iloc[0]), cells.iloc[1:]
    else:
        names = [f"X{j + 1}" for j in range(cells.shape[1])] if col_names is False else as_list(col_names)
    if len(names) != cells.shape[1]:
        raise DataError(f"'col_names' has {len(names)} names for {cells.shape[1]} columns")
    cells = cells.iloc[: int(min(number_or_infinity("n_max", n_max, 0), len(cells)))].reset_index(drop=True)
    cells = cells.mask(cells.isin(as_list(na))).set_axis(names, axis=1)
    return pd.DataFrame({name: _guessed(column) for name, column in cells.items()})


def _guessed(column: pd.Series) -> Any:
    words = pd.Series(column.dropna().unique(), dtype=object)
    if not len(column):
        return column
    if words.isin(list(_TRUTH)).all():
        return column.map(_TRUTH).astype("boolean" if column.hasnans else bool)
    if words.str.fullmatch(_DOUBLE).all() or words.str.fullmatch(_GROUPED).all():
        spelled = column.fillna("0").str.replace(",", "").str.replace("[dD]", "e", regex=True)
        return np.where(column.isna(), NA, spelled.to_numpy(object).astype(float))
    if words.str.fullmatch(_TIME + "(?: ?[AaPp][Mm])?").all():
        raise DataError(f"readr would read {quoted([column.name])} as times of day, which rstep lacks: use read_csv")
    if words.str.fullmatch(f"{_DATE}(?:[T ]{_TIME}(?:Z|[-+][0-9:]+)?)?").all():
        has_time = not words.str.fullmatch(_DATE).all()
        moments = pd.to_datetime(column.str.replace("/", "-"), format="ISO8601", utc=has_time, errors="coerce")
        return moments if moments.isna().equals(column.isna()) else column
    return column
