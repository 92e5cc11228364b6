"""A text as readr splits it, which keeps the empty rows and columns that `cells.py` leaves out."""

import re
from itertools import islice

import pyarrow as pa

from rstep.errors import DataError, DataWarning, warn
from rstep.files.fields import Dialect, Record, no_lines
from rstep.files.layout import Shape, table_records, with_separator
from rstep.files.plain_tables import plain_columns

_OPENING = 200  # Records
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", "": "white space"}


def text_columns(content: str, dialect: Dialect, skip: int, has_header: bool, most_rows: int) -> list[pa.Array]:
    """Split a text into columns that begin with their cell of any header. A negative `most_rows` reads all."""
    start = end_of_skipped(content, skip, dialect.sep)
    content, first_line = content[start:], content.count("\n", 0, start) + 1
    _check_separator(content, dialect, has_header)
    opening, shape = table_records(content, dialect, first_line, 1)
    opening = _without_blank_lines(opening[:_OPENING], dialect)
    if not (opening := opening or _all_records(content, dialect, first_line)[0]):
        raise no_lines(skip)
    _check_first_line(opening[0], shape, has_header)
    width, most = len(opening[0].fields), None if most_rows < 0 else max(most_rows + has_header, 1)
    # In one column or between tabs, Arrow would keep the lines of white space.
    keeps_blanks = width == 1 or (dialect.sep == "\t" and re.search(r"\n *\t[ \t]*\r?\n", f"\n{content}\n"))
    if most is None and not keeps_blanks and (columns := plain_columns(content, shape.dialect, width)):
        return columns
    records, dialect = _all_records(content, dialect, first_line, most)
    if short := [record.line for record in records if len(record.fields) < width]:
        others = f", as do {len(short) - 1} more" if len(short) > 1 else ""
        warn(f"line {short[0]} has fewer fields than the {width} columns{others}: the rest are missing", DataWarning)
    rows = [_fitted(record, width, dialect) for record in records]
    return [pa.array(column, pa.large_string()) for column in zip(*rows, strict=True)]


def end_of_skipped(content: str, skip: int, sep: str) -> int:
    """Return the place in the text after so many lines. A line break within quotes does not count."""
    mark = re.escape(sep or " ")
    field = rf'(?:"[^"]*+")*+[^{mark}\n]*+'
    lines = re.finditer(rf"(?:{field}{mark})*+{field}\n", content)
    return max((line.end() for line in islice(lines, skip)), default=0)


def _all_records(
    content: str, dialect: Dialect, first_line: int, most: int | None = None
) -> tuple[list[Record], Dialect]:
    records, shape = table_records(content, dialect, first_line, most or -1)
    if most and len(_without_blank_lines(records, dialect)) < most:
        records, shape = table_records(content, dialect, first_line, -1)
    return _without_blank_lines(records, dialect)[:most], shape.dialect


def _without_blank_lines(records: list[Record], dialect: Dialect) -> list[Record]:
    """Drop the blank lines. To readr a line of tabs is blank, even where tabs part the fields."""
    return [record for record in records if dialect.sep.join(record.fields).strip(" \t")]


def _check_separator(content: str, dialect: Dialect, has_header: bool) -> None:
    try:
        mark = with_separator(content, dialect, has_header, "").sep
    except DataError:  # Two marks fit equally, and the caller has asked for one.
        return
    if mark != dialect.sep:
        raise _other_separator(mark, dialect.sep)


def _other_separator(mark: str, wanted: str) -> DataError:
    return DataError(
        f"the file has {_SEPARATORS[mark]} between its fields, but this reader splits only at "
        f"{_SEPARATORS.get(wanted, repr(wanted))}: use read_delim_readr with delim={mark!r}, or "
        f"read_csv with sep={mark!r}"
    )


def _check_first_line(first: Record, shape: Shape, has_header: bool) -> None:
    if not has_header or not shape.records:
        return
    header = shape.records[shape.title_length()]
    if header.line > first.line:
        message = f"line {first.line} is not the header, which seems to be line {header.line}: pass skip="
        message += f"{header.line - 1} to leave out a title or empty rows"
        if len(first.fields) < len(header.fields):
            raise DataError(message)
        warn(message, DataWarning)
    marks = [mark for mark in _SEPARATORS if mark and mark in first.fields[0].strip()]
    if marks and len(first.fields) == 1 and not shape.dialect.is_quoted(first.fields[0]):
        raise _other_separator(marks[0], shape.dialect.sep)


def _fitted(record: Record, width: int, dialect: Dialect) -> list[str | None]:
    if "".join(record.fields[width:]).strip():  # readr would join them to the last column, and read 2,3 as 23.
        raise DataError(
            f"line {record.line} has {len(record.fields)} fields, more than the {width} columns: mend it, pass skip= "
            "for a title, or use read_csv for row names or another separator"
        )
    return [*map(dialect.unquoted, record.fields[:width]), *[None] * (width - len(record.fields))]
