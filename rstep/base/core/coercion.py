"""R's conversions between types."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.containers import form, is_recursive, items_of, r_list
from rstep.base.core.dates import in_units, in_usual_units
from rstep.base.core.language import Language, as_one_value, parts_as_text
from rstep.base.core.vectors import coded, concatenated, integers, of_scalars, plain, uncoded, with_na
from rstep.base.registry import r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import NA, format_numbers
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.kinds import names_along
from rstep.vectors.number_text import NUMBER
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_factor, logical, strings, text

_TRUTH = {"TRUE": 1.0, "true": 1.0, "True": 1.0, "T": 1.0, "FALSE": 0.0, "false": 0.0, "False": 0.0, "F": 0.0}


def _parts(x: Any) -> list[Vector]:
    """Return a vector as one part, or a list as its elements, which must each be one value."""
    if not is_recursive(x):
        return [atomic(x).values]
    items = items_of(x)[0]
    if (whole := of_scalars(items)) is not None:
        return [whole]
    if any(form(item) != "atomic" or len(atomic(item)) != 1 for item in items):
        raise DataError("'list' object cannot be coerced unless each element is one value: use unlist first")
    return [coded(atomic(item).values) for item in items] or [integers([])]


def _read(word: str) -> float:
    return float(int(word, 16)) if "x" in word.lower() else float(word)


def _numeric(values: Vector) -> Numbers:
    values = coded(values)
    if isinstance(values, Numbers):
        return Numbers(values.values)
    given = ["" if word is None else word.strip() for word in strings(values).values.tolist()]
    if re.fullmatch("[-+.0-9eE]*", "".join(given)):  # Python reads these characters as R does.
        with suppress(ValueError):
            return Numbers(np.array([float(word) if word else NA for word in given], dtype=float))
    if lost := [word for word in given if word and not NUMBER.fullmatch(word)]:
        warn(f"NAs introduced by coercion: {lost[0]!r} is not a number", DataWarning)
    return Numbers(np.array([_read(word) if NUMBER.fullmatch(word) else NA for word in given], dtype=float))


def _logical(values: Vector) -> Numbers:
    if isinstance(values, Numbers):
        return logical(values.values != 0, np.isnan(values.values))
    factor = as_factor(values)
    return Numbers(np.array([*(_TRUTH.get(level, np.nan) for level in factor.levels), np.nan])[factor.codes], "logical")


@r_function("as.numeric", "as.double", gives="as doubles", reads_names=False, rows="each")
def as_numeric(x: Any, units: str | None = None) -> Any:
    """Convert to doubles without names, as R's `as.numeric` does. A factor gives its codes, and text is read.

    `units` are those in which to count a length of time.

    Examples:
        >>> R.print(R.as_numeric(["1.5", "2"]))
        [1] 1.5 2.0
    """
    x = in_usual_units(x) if units is None else in_units(x, units)
    return plain(concatenated([_numeric(part) for part in _parts(x)]))


@r_function(gives="as integers", reads_names=False, rows="each")
def as_integer(x: Any) -> Any:
    """Convert to integers without names, as R's `as.integer` does. Fractions are cut off.

    Examples:
        >>> R.print(R.as_integer([1.9, -1.9]))
        [1]  1 -1
    """
    values = np.concatenate([_numeric(part).values for part in _parts(x)])
    if isinstance(x, Numbers) and x.narrow is not None:  # A last digit decides, so single precision has its say.
        values = x.narrow.astype(float)
    if np.any(large := np.abs(values) >= 2**31):
        warn("NAs introduced by coercion to integer range", DataWarning)
    return plain(integers(with_na(np.trunc(values), large)))


@r_function(gives="as text", reads_names=False, rows="each", needs="levels", reads_codes=False)
def as_character(x: Any) -> Any:
    """Convert to text without names, as R's `as.character` does.

    Examples:
        >>> R.print(R.as_character([1, 2.5]))
        [1] "1"   "2.5"
    """
    if isinstance(x, Language):
        return parts_as_text(x)
    if form(x) == "list":
        x = r_list(map(as_one_value, items_of(x)[0]))
    return plain(concatenated([strings(part) for part in _parts(x)]))


@r_function(gives="as logicals", reads_names=False, rows="each", reads_codes=False)
def as_logical(x: Any) -> Any:
    """Convert to logicals without names, as R's `as.logical` does.

    Examples:
        >>> R.print(R.as_logical([0, 2]))
        [1] FALSE  TRUE
    """
    return plain(concatenated([_logical(part) for part in _parts(x)]))


@r_function(rows="each", reads_codes=False)
def as_vector(x: Any) -> Any:
    """The values without names or dimensions. A factor gives its labels, and a frame a list. It is R's `as.vector`.

    Examples:
        >>> R.print(R.as_vector(R.c(a=1, b=2)))
        [1] 1 2
    """
    if form(x) != "atomic":
        return as_list(x) if form(x) == "frame" else x
    values = uncoded(atomic(x).values)
    return plain(replace(values, clock=None) if isinstance(values, Numbers) else values)


@r_function(gives="list")
def as_list(x: Any) -> Any:
    """A list of the elements, or of a frame's columns. It is R's `as.list`.

    Examples:
        >>> list(R.as_list(mtcars[["mpg", "wt"]]))
        ['mpg', 'wt']
    """
    return r_list(*items_of(x))


def _matrix_of(frame: pd.DataFrame, columns: list[Vector]) -> Any:
    rows = names_along(frame, 0) if len(frame) else None
    if len(values := concatenated(columns)) != frame.size:
        raise DataError("a column of the frame is itself a matrix: take it out first")
    return Atomic(values, frame.shape, (rows, frame.columns if columns else None)).to_python()


def _formatted(column: Vector) -> Text:
    """Return a column as it stands in a matrix of text, where its numbers share one format."""
    if not isinstance(column, Numbers) or column.clock or column.kind == "logical":
        return strings(column)
    written = format_numbers(column.values, scientific=column.kind == "double")
    return text(None if gap else word for word, gap in zip(written, column.missing(), strict=True))


@r_function(gives="array", rows="each")
def as_matrix(x: Any) -> Any:
    """A frame as a matrix, which is text unless every column is numeric, or a vector as one column.

    It is R's `as.matrix`.

    Examples:
        >>> R.print(R.as_matrix(mtcars[["mpg", "wt"]].head(1)))
                  mpg   wt
        Mazda RX4  21 2.62
    """
    x = from_other_library(x)
    if form(x) == "frame":
        columns = [atomic(column).values for column in items_of(x)[0]]
        is_numeric = all(isinstance(column, Numbers) and not column.clock for column in columns)
        return _matrix_of(x, columns if is_numeric else [_formatted(column) for column in columns])
    if x is None:
        raise DataError("'x' must be a vector, a matrix or a frame, and not NULL")
    found = atomic(x)
    if len(found.shape) == 2:
        return found.to_python()
    return Atomic(uncoded(found.values), (len(found), 1), (found.names, None)).to_python()


@r_function(gives="array")
def data_matrix(frame: Any) -> Any:
    """A frame as a numeric matrix, with codes for factors and text. It is R's `data.matrix`.

    Examples:
        >>> R.print(R.data_matrix(R.data_frame(g=["b", "a"])))
             g
        [1,] 2
        [2,] 1
    """
    if form(frame := from_other_library(frame)) != "frame":
        return as_matrix(frame)
    columns = [atomic(column).values for column in items_of(frame)[0]]
    numeric = [coded(as_factor(v)) if isinstance(v, Text | Factor) else replace(v, clock=None) for v in columns]
    return _matrix_of(frame, [integers([]), *numeric])
