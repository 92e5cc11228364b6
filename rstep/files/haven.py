"""haven's readers of Stata's and SPSS's files, through pyreadstat, which pandas uses too."""

import datetime
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number_or_infinity, whole_number
from rstep.errors import DataError, quoted
from rstep.number_format import NA
from rstep.vectors.atomic import as_array, flat
from rstep.vectors.values import as_text, merged_factor, sorted_as_r


def read_dta(
    file: Any, encoding: str | None = None, *, skip: int = 0, n_max: float = np.inf, as_factor: bool = False
) -> pd.DataFrame:
    """Read a file of Stata's, as haven's `read_dta` does.

    Args:
        file: The path.
        encoding: That of its text, if the file says otherwise or nothing.
        skip: The number of rows to skip first.
        n_max: The most rows to read.
        as_factor: Whether columns whose values have labels become factors, as by haven's `as_factor`. Otherwise they
            keep their values and lose the labels.

    Returns:
        A DataFrame whose numbers are all doubles.

    Examples:
        >>> mtcars[["mpg", "cyl"]].to_stata("cars.dta", write_index=False)
        >>> read_dta("cars.dta", n_max=1)
            mpg  cyl
        0  21.0  6.0
    """
    return _read("read_dta", "Stata", file, encoding, skip, n_max, as_factor)


def read_sav(
    file: Any, encoding: str | None = None, *, skip: int = 0, n_max: float = np.inf, as_factor: bool = False
) -> pd.DataFrame:
    """Read a file of SPSS's, as haven's `read_sav` does. Values that the file declares missing are so.

    Args:
        file: As in `read_dta`.
        encoding: As in `read_dta`.
        skip: As in `read_dta`.
        n_max: As in `read_dta`.
        as_factor: As in `read_dta`.

    Examples:
        >>> import pyreadstat
        >>> pyreadstat.write_sav(mtcars, "cars.sav")
        >>> read_sav("cars.sav").shape
        (32, 11)
    """
    return _read("read_sav", "SPSS", file, encoding, skip, n_max, as_factor)


def _read(reader: str, program: str, file: Any, encoding: str | None, skip: int, n_max: float, as_factor: bool) -> Any:
    import pyreadstat  # It is slow to load.
    from pyreadstat._readstat_parser import PyreadstatError  # Older versions do not export it.

    first, most = whole_number("skip", skip, 0), number_or_infinity("n_max", n_max, 0)
    try:
        data, notes = getattr(pyreadstat, reader)(os.path.expanduser(file), encoding=encoding)
    except (pyreadstat.ReadstatError, PyreadstatError, UnicodeError, TypeError) as error:
        raise DataError(
            f"cannot read {quoted([file])} as a file of {program} ({error}): check its path and format"
        ) from None
    data = data.iloc[first : None if most == np.inf else first + int(most)].reset_index(drop=True)
    labels = notes.variable_value_labels if flag("as_factor", as_factor) else {}
    columns = {name: _column(values, notes.readstat_variable_types[name] == "string") for name, values in data.items()}
    return pd.DataFrame(
        {name: _labelled(one, labels[name]) if name in labels else one for name, one in columns.items()}
    )


def _column(values: pd.Series, is_text: bool) -> pd.Series:
    if is_text:
        return values
    first = next(iter(values.dropna()), None) if values.dtype.kind in "OM" else None
    if isinstance(first, datetime.time):  # As readr's times are, these are seconds since midnight.
        values = pd.to_timedelta(values.map(str, na_action="ignore")).dt.total_seconds()
    elif isinstance(first, datetime.date):
        moments = values.astype("datetime64[us]")
        return moments.dt.tz_localize("UTC") if isinstance(first, datetime.datetime) else moments
    numbers = values.to_numpy(float, na_value=np.nan)
    return pd.Series(np.where(np.isnan(numbers), NA, numbers))


def _labelled(values: pd.Series, labels: Mapping[Any, str]) -> Any:
    """Make a factor whose levels are in the order of the values. A value without a label stands for itself."""
    is_text = values.dtype.kind != "f"
    known = {*values.dropna().unique(), *(key for key in labels if isinstance(key, str) == is_text)}
    distinct = pd.Index(sorted_as_r(known) if is_text else np.array(sorted(known), float))
    names = [
        labels.get(value, own) for value, own in zip(distinct, as_text(flat(distinct.to_numpy())).values, strict=True)
    ]
    return as_array(merged_factor(distinct.get_indexer(values), names))
