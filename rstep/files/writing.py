"""Writing a frame as R's `write.table` does."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rstep.arguments import flag, one_of
from rstep.errors import DataError, RStepError
from rstep.files.number_cells import double_cells, pasted
from rstep.printing.plain_values import axis_labels, frame_columns
from rstep.vectors.atomic import atomic
from rstep.vectors.frames import as_frame
from rstep.vectors.kinds import form_of
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.values import Factor, Text, Vector, as_text, text

File = str | os.PathLike[str]
ROWS_AT_ONCE = 16_384  # So many stay in the processor's cache.


@dataclass(frozen=True)
class Style:
    """The marks with which a table is written."""

    sep: str
    eol: str
    na: str
    dec: str
    inner_quote: str | None  # How a quote within quotes is written, or None if text is not quoted

    def words(self, labels: Iterable[str | None]) -> pa.Array:
        found = pa.array(labels, pa.large_string())
        if self.inner_quote is None:
            return found
        mark = pa.scalar('"', pa.large_string())
        return pasted([mark, pc.replace_substring(found, '"', self.inner_quote), mark], "")

    def cells(self, values: Vector) -> pa.Array:
        """Return the text of each value, which is null where it is missing."""
        if isinstance(values, Factor):
            return self.words(values.levels).take(pa.array(values.codes, mask=values.codes < 0))
        if isinstance(values, Text):
            return self.words(values.values)
        if values.clock or values.narrow is not None or values.exact is not None or values.kind == "logical":
            return pc.replace_substring(pa.array(as_text(values).values, pa.large_string()), ".", self.dec)
        if values.kind == "integer":
            return pa.array(values.values, from_pandas=True).cast(pa.int64()).cast(pa.large_string())
        return double_cells(values.values, self.dec)

    def lines(self, columns: list[pa.Array]) -> pa.Buffer:
        rows = pasted([column.fill_null(self.na) for column in columns], self.sep)
        ended = pa.concat_arrays([rows, pa.array([""], pa.large_string())])
        whole = pa.LargeListArray.from_arrays([0, len(ended)], ended)
        return pc.binary_join(whole, pa.scalar(self.eol, pa.large_string()))[0].as_buffer()


def _columns(x: Any) -> tuple[pd.Index, list[tuple[str, Vector]]]:
    """Return the rows' names and the columns of the frame that R would make of `x`."""
    if form_of(x := from_other_library(x)) != "atomic":
        frame = x if isinstance(x, pd.DataFrame) else as_frame(x, "x")
        return frame.index, frame_columns(frame)
    found = atomic(x)
    height, rows = found.shape[0], found.labels[0]
    numbered = pd.RangeIndex(height)
    if len(found.shape) == 2:
        headers = found.labels[1]
        names = [f"V{j + 1}" for j in range(found.shape[1])] if headers is None else axis_labels(headers)
        columns = [(name, found.values.take(np.arange(height) + j * height)) for j, name in enumerate(names)]
        return numbered if rows is None else rows, columns
    if len(found.shape) > 2:
        raise DataError("a table of more than two dimensions has no rows to write: use as_data_frame first")
    if found.is_table and rows is not None:
        return numbered, [(rows.name or "Var1", text(axis_labels(rows))), ("Freq", found.values)]
    return rows if rows is not None and rows.is_unique else numbered, [("x", found.values)]


def write_table(
    x: Any,
    file: File = "",
    append: bool = False,
    quote: bool = True,
    sep: str = " ",
    eol: str = "\n",
    na: str = "NA",
    dec: str = ".",
    row_names: bool = True,
    col_names: Any = True,
    qmethod: str = "escape",
) -> None:
    """Write a table as text in UTF-8, as R's `write.table` does.

    Args:
        x: A frame, matrix or vector.
        file: The path to write to. Without it, the text goes to the console.
        append: Whether to add to the end of the file.
        quote: Whether to put quotes round text.
        sep: The text between fields.
        eol: The text that ends each line.
        na: The text for a missing value.
        dec: The decimal mark.
        row_names: Whether to write the row names.
        col_names: True, False, other names, or NA for a blank above the row names.
        qmethod: How a quote inside text is written, "escape" or "double".

    Examples:
        >>> write_table(mtcars[["mpg", "wt"]].head(1), row_names=False)
        "mpg" "wt"
        21 2.62
    """
    rows, columns = _columns(x)
    quote, row_names = flag("quote", quote), flag("row_names", row_names)
    inner_quote = '""' if one_of("qmethod", qmethod, ("escape", "double")) == "double" else '\\"'
    if not all(isinstance(mark, str) for mark in (sep, eol, na, dec)):
        raise RStepError("'sep', 'eol', 'na' and 'dec' must each be one string")
    style = Style(sep, eol, na, dec, inner_quote if quote else None)
    header = [name for name, _ in columns]
    if np.ndim(col_names) or isinstance(col_names, str):
        header = [str(name) for name in np.atleast_1d(col_names)]
        if len(header) != len(columns):
            raise RStepError(f"'col_names' must have one name for each of the {len(columns)} columns")
    elif pd.isna(col_names):
        if row_names:
            header.insert(0, "")
    elif not flag("col_names", col_names):
        header = []
    body = [values for _, values in columns]
    if row_names:
        body.insert(0, text(axis_labels(rows)))
    pieces = [style.lines([style.words([name]) for name in header])] if header else []
    for start in range(0, len(rows) if body else 0, ROWS_AT_ONCE):
        chosen = np.arange(start, min(start + ROWS_AT_ONCE, len(rows)))
        pieces.append(style.lines([style.cells(values.take(chosen)) for values in body]))
    if file == "":
        sys.stdout.write(b"".join(pieces).decode())
        return
    with open(os.path.expanduser(file), "ab" if flag("append", append) else "wb") as out:
        out.writelines(pieces)


def write_csv(
    x: Any, file: File = "", *, quote: bool = True, eol: str = "\n", na: str = "NA", row_names: bool = True
) -> None:
    """Write comma-separated values, as R's `write.csv` does.

    Args:
        x: As in `write_table`.
        file: As in `write_table`.
        quote: As in `write_table`.
        eol: As in `write_table`.
        na: As in `write_table`.
        row_names: As in `write_table`.

    Examples:
        >>> write_csv(mtcars[["mpg", "wt"]].head(1))
        "","mpg","wt"
        "Mazda RX4",21,2.62
    """
    write_table(x, file, False, quote, ",", eol, na, ".", row_names, pd.NA, "double")
