"""Writing a frame as R's `write.table` does."""

import os
import sys
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of
from rstep.errors import RStepError
from rstep.printing.plain_values import axis_labels, frame_columns
from rstep.printing.vector_cells import strings
from rstep.vectors.atomic import atomic, form_of
from rstep.vectors.frames import as_frame
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.values import Numbers, Vector, text

File = str | os.PathLike[str]


def _columns(x: Any) -> tuple[pd.Index, list[tuple[str, Vector]]]:
    """The rows' names and the columns of the frame that R would make of `x`."""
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

    def word(label: str | None) -> str:
        return na if label is None else '"' + label.replace('"', inner_quote) + '"' if quote else label

    def cells(values: Vector) -> list[str]:
        if not isinstance(values, Numbers):
            return [word(label) for label in strings(values)]
        return [na if label in (None, "NaN") else str(label).replace(".", dec) for label in strings(values)]

    header = [name for name, _ in columns]
    if np.ndim(col_names) or isinstance(col_names, str):
        header = [str(name) for name in np.atleast_1d(col_names)]
        if len(header) != len(columns):
            raise RStepError(f"'col_names' must have one name for each of the {len(columns)} columns")
    elif pd.isna(col_names):
        header = [""] * row_names + header
    elif not flag("col_names", col_names):
        header = []
    body = [[word(label) for label in axis_labels(rows)]] * row_names + [cells(values) for _, values in columns]
    lines = [[word(name) for name in header]] * bool(header) + [list(row) for row in zip(*body, strict=True)]
    written = "".join(sep.join(line) + eol for line in lines)
    if file == "":
        sys.stdout.write(written)
        return
    with open(os.path.expanduser(file), "a" if flag("append", append) else "w", encoding="utf-8", newline="") as out:
        out.write(written)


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
