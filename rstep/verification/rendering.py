"""Python's side as R would print it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.models.model import Model
from rstep.printing.reports import Reportable
from rstep.printing.results import HeadedTable, NamedVector, NumberedVector, RowTable, RowVector, SparseMatrix, Table
from rstep.printing.values import value_text
from rstep.verification.lines import Line, logical_lines, physical_lines
from rstep.verification.tables import with_stars_rejoined

ALL_DIGITS, ONE_BLOCK = 15, 10_000


def r_texts(value: Any) -> Iterator[str]:
    """One Series or DataFrame stands for several of R's classes. These are their texts, the usual one first."""
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray | range):
        yield value_text(list(value))
    elif type(value) is pd.Series:
        yield from _texts_of_series(value)
    elif type(value) is pd.DataFrame:
        yield from _texts_of_frame(value)
    else:
        yield value_text(value)


def _counts_from_one(index: pd.Index) -> bool:
    """As per-model results do."""
    return isinstance(index, pd.RangeIndex) and index.start == 1


def _texts_of_series(series: pd.Series) -> Iterator[str]:
    index = series.index
    yield (usual := repr((NumberedVector if _counts_from_one(index) else RowVector)(series)))
    if index.name is not None:  # A table of one variable
        yield f"{index.name}\n{usual}"
    elif index.dtype.kind == "f":  # Quantiles
        yield repr(NamedVector(series.set_axis([f"{100 * share:.7g}%" for share in index])))
    elif index.dtype.kind == "i" or series.name is not None:  # A column, which has no names in R
        yield repr(NumberedVector(series))


def _texts_of_frame(frame: pd.DataFrame) -> Iterator[str]:
    yield (usual := repr((Table if _counts_from_one(frame.index) else RowTable)(frame)))
    if frame.index.name is not None and frame.columns.name is not None:  # A table of two variables
        header, _, rows = usual.partition("\n")
        rows = "\n".join(f"  {row}" for row in rows.split("\n"))
        yield f"  {header}\n{rows}"
        yield f"    {frame.columns.name}\n{frame.index.name} {header}\n{rows}"
    elif frame.size and frame.index[0] == "(Intercept)" and all(dtype.kind == "f" for dtype in frame.dtypes):
        yield repr(SparseMatrix(frame))


def texts_of(value: Any) -> tuple[str, ...]:
    """For a script's `print`. Plain values get digits enough for any of R's; others only as a second form."""
    is_vector = isinstance(value, list | tuple) and all(isinstance(item, Real | str | np.generic) for item in value)
    is_array = isinstance(value, np.ndarray | pd.Series | pd.DataFrame | pd.Index | pd.api.extensions.ExtensionArray)
    is_plain = is_vector or is_array or isinstance(value, Real | np.generic)
    if is_plain and not isinstance(value, HeadedTable | SparseMatrix):
        as_it_prints = [str(value)] * isinstance(value, Reportable)
        with printing_with(digits=ALL_DIGITS, width=ONE_BLOCK):
            return (*r_texts(value), *as_it_prints)
    usual = str(value)
    with printing_with(digits=ALL_DIGITS, width=ONE_BLOCK):  # They show whether a value is exactly halfway.
        return tuple(dict.fromkeys([usual, str(value)]))


def printing_with(**changes: Any) -> AbstractContextManager[None]:
    return settings.using(replace(settings.current, **changes))


def python_lines(text: str) -> list[Line]:
    return with_stars_rejoined(logical_lines(physical_lines(text)))


def from_fits(lines: list[Line], fitted_by: frozenset[str] | None) -> list[Line]:
    return lines if fitted_by is None else [replace(line, fitted_by=fitted_by) for line in lines]


def function_of(fit: Model) -> frozenset[str]:
    """R's name for the function that made it."""
    return frozenset([fit.request.function.__name__.replace("_", ".")])
