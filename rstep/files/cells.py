"""The records of a table as named columns of text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rstep.errors import DataError, quoted
from rstep.files.fields import Dialect, Record
from rstep.files.layout import Shape
from rstep.files.plain_tables import plain_columns

LAYOUT_HINT = "pass skip= for lines above the header, or sep= and dec= for another separator or decimal mark"
_WHITE_SPACE = "".join(filter(str.isspace, map(chr, range(0x3001))))


@dataclass(frozen=True)
class Cells:
    names: list[str]
    columns: list[pa.Array]
    has_row_names: bool  # Then the first column holds them, and the header had no name for it.


def cells_of(header: Record | None, rows: list[Record], dialect: Dialect, fill: bool, least_width: int) -> Cells:
    """Arrange the records as named columns of text. With `fill`, short ones are padded."""
    names = _names_in(header, dialect)
    has_row_names = header is not None and _have_row_names(names, rows, dialect)
    width = len(names) + has_row_names or max([least_width, *(len(row.fields) for row in rows[: None if fill else 5])])
    table = np.array([row.fields if len(row.fields) == width else _fitted(row, width, fill) for row in rows], object)
    columns = [_unquoted(column, dialect) for column in table.reshape(len(rows), width).T]
    return _named(header, columns, dialect, has_row_names)


def plain_cells(header: Record | None, body: str, width: int, shape: Shape, most_rows: int) -> Cells | None:
    """Return what `cells_of` gives for the rows of `body`, if each plainly has this width.

    With a positive `most_rows`, return so many rows or else None.
    """
    dialect = shape.dialect
    named = len(_names_in(header, dialect))
    has_row_names = named > 1 and width == named + 1
    if header is not None and width != named and not has_row_names:
        return None
    columns = plain_columns(body, dialect, width, may_span_lines=True)
    if columns is None or _has_blank_row(columns):
        filled, blank_lines = re.subn(f"\n[ \t{re.escape(dialect.sep)}]+(?=\n)", "", body)
        if not blank_lines or (columns := plain_columns(filled, dialect, width)) is None or _has_blank_row(columns):
            return None
    if len(columns[0]) < most_rows or any(map(shape.holds_rows, _records_over_lines(columns, dialect))):
        return None
    if most_rows > 0:
        columns = [column[:most_rows] for column in columns]
    if has_row_names and not (len(columns[0].unique()) == len(columns[0]) and _is_written(stripped(columns[-1]))):
        return None
    return _named(header, columns, dialect, has_row_names)


def _records_over_lines(columns: list[pa.Array], dialect: Dialect) -> Iterator[Record]:
    """Yield the rows that hold a line break, with their fields in quotes again."""
    # A search of a column's bytes is quicker than one of each word.
    broken = [pc.match_substring(c, "\n") for c in columns if b"\n" in bytes(c.buffers()[2] or b"")]
    if broken:
        rows, mark = reduce(pc.or_, broken), dialect.quotes[0]
        for fields in zip(*(column.filter(rows).to_pylist() for column in columns), strict=True):
            yield Record(0, [mark + field + mark for field in fields])


def stripped(words: pa.Array) -> pa.Array:
    """Take the white space from both ends of each word, as `str.strip` does."""
    return pc.utf8_trim(words, _WHITE_SPACE)


def _is_written(words: pa.Array) -> bool:
    return bool(pc.any(pc.not_equal(words, "")).as_py())


def _has_blank_row(columns: list[pa.Array]) -> bool:
    rows = np.arange(len(columns[0]))
    for column in columns:
        rows = rows[pc.equal(stripped(column.take(rows)), "").to_numpy(zero_copy_only=False)]
        if not rows.size:
            return False
    return True


def _names_in(header: Record | None, dialect: Dialect) -> list[str]:
    return [] if header is None else [dialect.unquoted(field.strip()) for field in header.fields]


def _named(header: Record | None, columns: list[pa.Array], dialect: Dialect, has_row_names: bool) -> Cells:
    if header is None:
        return Cells([f"V{number + 1}" for number in range(len(columns))], columns, False)
    names = _names_in(header, dialect)
    if has_row_names:
        names.insert(0, "row.names")
    # Spreadsheets write empty columns as runs of separators.
    kept = [place for place, name in enumerate(names) if name or _is_written(columns[place])]
    names, columns = [names[place] for place in kept], [columns[place] for place in kept]
    if names.count("") > 1:
        raise DataError(f"more columns than column names, which are {quoted(filter(None, names))}: {LAYOUT_HINT}")
    others = [mark for mark in ";\t|," if mark in header.fields[0] and mark != dialect.sep]
    if len(names) == 1 and others and not dialect.is_quoted(header.fields[0]):
        raise DataError(f"the header {names[0][:60]!r} is one column: pass sep={others[0]!r}, or skip= for a title")
    return Cells(names, columns, has_row_names)


def _have_row_names(names: list[str], rows: list[Record], dialect: Dialect) -> bool:
    """Return whether the rows begin with their names. As in R, they then have one field more than the header."""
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


def _unquoted(fields: np.ndarray, dialect: Dialect) -> pa.Array:
    joined = "".join(fields)
    if any(mark in joined for mark in dialect.quotes):
        codes, distinct = pd.factorize(fields)
        fields = np.array([dialect.unquoted(field) for field in distinct], dtype=object)[codes]
    return pa.array(fields, pa.large_string())
