"""Python's side as R would print it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.errors import RStepError
from rstep.printing.reports import Reportable
from rstep.printing.results import HeadedTable, NamedVector, NumberedVector, RowTable, RowVector, SparseMatrix, Table
from rstep.printing.tibbles import tibble_text
from rstep.printing.values import value_text
from rstep.verification.stopping import Origin
from rstep.verification.text.lines import Line, logical_lines, physical_lines
from rstep.verification.text.tables import with_stars_rejoined

ALL_DIGITS, ONE_BLOCK = 15, 10_000
_LONGEST_TIBBLE = 1000


def r_texts(value: Any) -> Iterator[str]:
    """Give a value's text for each of R's classes that it may stand for, the usual one first."""
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray | range):
        yield value_text(list(value))
    elif type(value) is pd.Series:
        yield from _texts_of_series(value)
    elif isinstance(value, pd.DataFrame) and not isinstance(value, Reportable):
        yield from _texts_of_frame(value)
    else:
        yield value_text(value)


def _counts_from_one(index: pd.Index) -> bool:
    """Return whether the rows are counted from 1, as those of results with a row for each model are."""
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


def tibble_texts(value: Any) -> list[str]:
    """Give the texts of a frame as a tibble: as R prints one, and with all its rows and columns."""
    if not isinstance(value, pd.DataFrame) or isinstance(value, Reportable):
        return []
    keys = [name for name in value.index.names if name is not None and name not in value.columns]
    frame = value.reset_index(keys) if keys else value  # As after groupby
    whole = [(len(frame), settings.current.width), (len(frame), ONE_BLOCK)] if len(frame) <= _LONGEST_TIBBLE else []
    texts = []
    for rows, width in [(None, settings.current.width), *whole]:
        with suppress(RStepError), printing_with(width=width):  # Not every frame has a known text as a tibble.
            texts.append(tibble_text(frame, (), rows))
    return texts


def is_plain(value: Any) -> bool:
    """Return whether it is only numbers and labels, which R may have printed to any digits."""
    is_vector = isinstance(value, list | tuple) and all(isinstance(item, Real | str | np.generic) for item in value)
    is_array = isinstance(value, np.ndarray | pd.Series | pd.DataFrame | pd.Index | pd.api.extensions.ExtensionArray)
    is_number = isinstance(value, Real | np.generic)
    return (is_vector or is_array or is_number) and not isinstance(value, HeadedTable | SparseMatrix)


def texts_of(value: Any) -> tuple[str, ...]:
    """Return the texts of a value that a script prints. A plain one gets digits enough for any of R's."""
    if is_plain(value):
        as_it_prints = [str(value)] if isinstance(value, Reportable) else tibble_texts(value)
        with printing_with(digits=ALL_DIGITS, width=ONE_BLOCK):
            return tuple(dict.fromkeys([*r_texts(value), *as_it_prints]))
    return with_all_digits(lambda: str(value))


def with_all_digits(text: Callable[[], str]) -> tuple[str, ...]:
    """Return a result's usual text, and any other that it has at full precision."""
    usual = text()
    with printing_with(digits=ALL_DIGITS, width=ONE_BLOCK):  # They show whether a value is exactly halfway.
        return tuple(dict.fromkeys([usual, text()]))


def printing_with(**changes: Any) -> AbstractContextManager[None]:
    return settings.using(replace(settings.current, **changes))


def python_lines(text: str) -> list[Line]:
    return with_stars_rejoined(logical_lines(physical_lines(text)))


def with_origin(lines: list[Line], origin: Origin) -> list[Line]:
    return [replace(lines[0], origin=origin), *lines[1:]]
