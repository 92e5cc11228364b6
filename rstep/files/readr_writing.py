"""readr's writers, which quote only where they must and keep every digit of a number."""

import os
import re
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rstep.arguments import flag, one_of
from rstep.errors import DataError, RStepError
from rstep.files.number_cells import pasted
from rstep.files.writing import ROWS_AT_ONCE, File, Style
from rstep.printing.plain_values import frame_columns
from rstep.vectors.frames import as_frame
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_text


def _far_from_one(value: float) -> str | None:
    if np.isnan(value):
        return None
    if np.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    sign, digits, exponent = (number := Decimal(repr(value)).normalize()).as_tuple()
    if abs(value) < 0.001:
        return f"{number:e}"
    if abs(value) >= 1e15 and int(exponent) > 2:
        return f"{'-' if sign else ''}{''.join(map(str, digits))}e{exponent}"
    return f"{number:f}"


def _doubles(values: np.ndarray) -> pa.Array:
    cells = pa.array(values).cast(pa.large_string())
    if (is_plain := (values == 0) | ((np.abs(values) >= 0.001) & (np.abs(values) < 1e9))).all():
        return cells
    distinct, places = np.unique(values[~is_plain], return_inverse=True)
    others = pa.array(map(_far_from_one, distinct.tolist()), pa.large_string())
    return pc.replace_with_mask(cells, pa.array(~is_plain), others.take(places))


def _words(labels: Any, delim: str, quote: str) -> pa.Array:
    words = pa.array(labels, pa.large_string())
    if quote == "none":  # readr doubles a quote all the same.
        return pc.replace_substring(words, '"', '""')
    needs_quotes = pc.match_substring_regex(words, "" if quote == "all" else f'["\\n\\r]|{re.escape(delim)}')
    if not needs_quotes.true_count:
        return words
    mark = pa.scalar('"', pa.large_string())
    return pc.if_else(needs_quotes, pasted([mark, pc.replace_substring(words, '"', '""'), mark], ""), words)


def _cells(values: Vector, delim: str, quote: str) -> pa.Array:
    if isinstance(values, Factor):
        return _words(values.levels, delim, quote).take(pa.array(values.codes, mask=values.codes < 0))
    if isinstance(values, Text):
        return _words(values.values, delim, quote)
    if values.clock and values.clock.r_class == "POSIXct":
        moments = pd.to_datetime(values.values * values.clock.unit, unit="s").strftime("%Y-%m-%dT%H:%M:%SZ")
        return _words(moments.to_numpy(object, na_value=None), delim, quote)
    if values.clock or values.kind == "logical" or values.exact is not None:
        return _words(as_text(values).values, delim, quote if values.clock else "none")
    return _doubles(values.values)


def write_delim(
    x: Any,
    file: File,
    delim: str = " ",
    na: str = "NA",
    append: bool = False,
    col_names: bool | None = None,
    quote: str = "needed",
    *,
    eol: str = "\n",
) -> Any:
    """Write a frame without its row names, as readr's `write_delim` does.

    Args:
        x: The frame, which is also the result.
        file: The path. It is compressed if it ends in such as `.gz`.
        delim: The character between the fields.
        na: The text for a missing value.
        append: Whether to add to the end of the file.
        col_names: Whether to write the names. By default they are written unless it appends.
        quote: Which text is quoted: "needed", "all" or "none".
        eol: The text that ends each line.

    Examples:
        >>> _ = write_delim(mtcars[["mpg", "wt"]].head(1), "cars.txt", "|")
        >>> read_delim_readr("cars.txt").shape
        (1, 2)
    """
    if not all(isinstance(mark, str) for mark in (delim, na, eol)) or len(delim) != 1:
        raise RStepError("'delim' must be one character, and 'na' and 'eol' must each be one string")
    frame, quote = as_frame(x, "x", copy=False), one_of("quote", quote, ("needed", "all", "none"))
    columns, append = frame_columns(frame), flag("append", append)
    style = Style(delim, eol, na, ".", None)
    if any(isinstance(values, Numbers) and values.values.ndim > 1 for _, values in columns):
        raise DataError("'x' has a matrix as a column: make columns of it first")
    pieces = []
    if columns and (not append if col_names is None else flag("col_names", col_names)):
        pieces.append(style.lines([_words([name], delim, quote) for name, _ in columns]))
    for start in range(0, len(frame) if columns else 0, ROWS_AT_ONCE):
        rows = np.arange(start, min(start + ROWS_AT_ONCE, len(frame)))
        pieces.append(style.lines([_cells(values.take(rows), delim, quote) for _, values in columns]))
    try:
        with pd.io.common.get_handle(
            os.fspath(file), "ab" if append else "wb", compression="infer", is_text=False
        ) as out:
            out.handle.writelines(pieces)
    except OSError as error:
        raise DataError(f"cannot open file: {error}") from None
    return x


def write_csv_readr(x: Any, file: File, na: str = "NA", append: bool = False, **options: Any) -> Any:
    """Write comma-separated values, as readr's `write_csv` does.

    Args:
        x: As in `write_delim`.
        file: As in `write_delim`.
        na: As in `write_delim`.
        append: As in `write_delim`.
        **options: The others of `write_delim`.

    Examples:
        >>> _ = write_csv_readr(mtcars, "cars.csv")
        >>> read_csv_readr("cars.csv").shape
        (32, 11)
    """
    return write_delim(x, file, ",", na, append, **options)


def write_tsv(x: Any, file: File, na: str = "NA", append: bool = False, **options: Any) -> Any:
    """Write values between tabs, as readr's `write_tsv` does.

    Args:
        x: As in `write_delim`.
        file: As in `write_delim`.
        na: As in `write_delim`.
        append: As in `write_delim`.
        **options: The others of `write_delim`. Here nothing is quoted by default.

    Examples:
        >>> _ = write_tsv(mtcars, "cars.tsv")
        >>> read_tsv("cars.tsv").shape
        (32, 11)
    """
    options.setdefault("quote", "none")
    return write_delim(x, file, "\t", na, append, **options)
