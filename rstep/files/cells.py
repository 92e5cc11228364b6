"""The records of a table as named columns of text."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstep.errors import DataError, quoted
from rstep.files.fields import Dialect, Record

LAYOUT_HINT = "pass skip= for lines above the header, or sep= and dec= for another separator or decimal mark"


@dataclass(frozen=True)
class Cells:
    names: list[str]
    columns: list[pd.Series]
    has_row_names: bool  # Then the first column holds them, and the header had no name for it.


def cells_of(header: Record | None, rows: list[Record], dialect: Dialect, fill: bool, least_width: int) -> Cells:
    names = [] if header is None else [dialect.unquoted(field.strip()) for field in header.fields]
    has_row_names = header is not None and _have_row_names(names, rows, dialect)
    names = ["row.names"] * has_row_names + names
    width = len(names) or max([least_width, *(len(row.fields) for row in rows[: None if fill else 5])])
    table = np.array([row.fields if len(row.fields) == width else _fitted(row, width, fill) for row in rows], object)
    columns = [_unquoted(column, dialect) for column in table.reshape(len(rows), width).T]
    if header is None:
        return Cells([f"V{number + 1}" for number in range(width)], columns, False)
    # Spreadsheets write empty columns as runs of separators.
    kept = [place for place, name in enumerate(names) if name or (columns[place] != "").any()]
    names, columns = [names[place] for place in kept], [columns[place] for place in kept]
    if names.count("") > 1:
        raise DataError(f"more columns than column names, which are {quoted(filter(None, names))}: {LAYOUT_HINT}")
    others = [mark for mark in ";\t|," if mark in header.fields[0] and mark != dialect.sep]
    if len(names) == 1 and others and not dialect.is_quoted(header.fields[0]):
        raise DataError(f"the header {names[0][:60]!r} is one column: pass sep={others[0]!r}, or skip= for a title")
    return Cells(names, columns, has_row_names)


def _have_row_names(names: list[str], rows: list[Record], dialect: Dialect) -> bool:
    """As in R, they do if they have one field more than the header."""
    longer = [row.fields for row in rows if len(row.fields) == len(names) + 1]
    if not any(fields[-1].strip() for fields in longer):  # A separator at the end, unless write.table wrote it
        return bool(longer) and len(longer) == len(rows) and longer[0][0] == '"1"'
    if len(longer) <= len(rows) / 2:
        return False
    if len(names) == 1 and all(re.fullmatch(r"[-+]?[0-9]+,[0-9]+", dialect.sep.join(fields)) for fields in longer):
        raise DataError(
            'the file is one column with decimal commas, or has row names: pass sep=";", or name both columns'
        )
    if len(names) == 1 and " " in names[0] and not dialect.is_quoted(longer[0][0]):
        raise DataError(f"more columns than column names, which are {quoted(names)}: {LAYOUT_HINT}")
    if len({fields[0] for fields in longer}) < len(longer):
        raise DataError(
            f"the rows have one field more than the header, but duplicate 'row.names' are not allowed: {LAYOUT_HINT}"
        )
    return True


def _fitted(row: Record, width: int, fill: bool) -> list[str]:
    count = len(row.fields)
    if count > width and "".join(row.fields[width:]).strip():
        raise DataError(f"line {row.line} has {count} fields, more than the {width} columns: mend it, or {LAYOUT_HINT}")
    if 0 < count < width and not fill:
        raise DataError(f"line {row.line} did not have {width} elements: pass fill=True to pad it, or {LAYOUT_HINT}")
    return (row.fields + [""] * width)[:width]


def _unquoted(fields: np.ndarray, dialect: Dialect) -> pd.Series:
    joined = "".join(fields)
    if any(mark in joined for mark in dialect.quotes):
        codes, distinct = pd.factorize(fields)
        fields = np.array([dialect.unquoted(field) for field in distinct], dtype=object)[codes]
    return pd.Series(fields, dtype=object)
