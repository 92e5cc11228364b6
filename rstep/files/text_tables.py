"""R's `read.table`, and `read.csv`, `read.csv2` and `read.delim`, which differ from it only in their defaults."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag, one_of, picked, positions_among, truncated, whole_number
from rstep.entry_point import entry_point
from rstep.errors import DataError, RStepError, quoted
from rstep.files.cells import Cells, cells_of, plain_cells, stripped
from rstep.files.column_types import CLASSES, decimal_mark, typed_column
from rstep.files.fields import Dialect, Record, no_lines
from rstep.files.layout import Shape, is_filled, may_escape_quotes, table_records, with_separator
from rstep.files.text_content import text_of_file
from rstep.language.names import make_names
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import as_text


class _Usual(str):
    """A default that gives way where the file plainly has another mark."""


_SPACES, _COMMA, _SEMICOLON, _TAB, _POINT = map(_Usual, ("", ",", ";", "\t", "."))
_OPENING_ROWS = 100  # The records that are read for so many rows are all that the layout is judged by.


@entry_point
def read_table(
    file: Any = None,
    header: bool | None = None,
    sep: str = _SPACES,
    quote: str = "\"'",
    dec: str = _POINT,
    *,
    row_names: int | str | Sequence[str] | None = None,
    col_names: Sequence[str] | None = None,
    as_is: Any = None,
    na_strings: str | Iterable[str] = "NA",
    colClasses: str | Sequence[str | None] | Mapping[str, str] | None = None,
    nrows: int | None = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool = False,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
    stringsAsFactors: bool = False,
    fileEncoding: str | None = None,
    encoding: str = "utf-8",
    text: str | None = None,
) -> pd.DataFrame:
    r"""Read a table from a text file, as R's `read.table` does.

    Args:
        file: A path or an open file.
        header: Whether the first line has the names. By default it does if it is one field short, as `write.table`'s
            is.
        sep: The character between fields, or "" for any run of white space. If left out, it follows the file.
        quote: The characters that may quote a field.
        dec: The decimal mark. If left out, it follows the file.
        row_names: The column that holds the row names, by name or by number from 1, or the names themselves.
        col_names: Names for the columns.
        as_is: The text columns that are not to be factors.
        na_strings: The text that means a missing value. An empty field in a numeric column always does.
        colClasses: "character", "factor", "numeric", "integer", "logical", "Date", or "NULL" to drop the column. Give
            one for all columns, a list with one or None for each, or a dict by name.
        nrows: The most rows to read. A negative number reads all.
        skip: The number of lines to skip first.
        check_names: Whether to make the names valid in R, so that `Life Exp` becomes `Life.Exp`.
        fill: Whether to pad short rows.
        strip_white: Whether to strip white space from unquoted text.
        blank_lines_skip: Whether to skip empty lines.
        comment_char: The character that starts a comment, or "" for none.
        stringsAsFactors: Whether text columns become factors.
        fileEncoding: The file's encoding, by Python's name or R's.
        encoding: Another name for `fileEncoding`.
        text: The content itself, in place of a `file`.

    Returns:
        A DataFrame with the names and types that R gives.

    Examples:
        >>> read_table(text="x n\n1.5 3", header=True)
             x  n
        0  1.5  3
    """
    marks = (sep, dec, comment_char)
    if not all(isinstance(mark, str) for mark in (*marks, quote)) or max(map(len, marks)) > 1 or not dec:
        raise RStepError("'sep', 'dec' and 'comment_char' must be single characters, and 'quote' a string of them")
    if (file is None) == (text is None) or not isinstance(text, str | None):
        raise RStepError("give either 'file', or 'text' as one string")
    content = text_of_file(file if text is None else io.StringIO(text), fileEncoding or encoding)
    skip = whole_number("skip", skip, 0)
    most_rows = -1 if nrows is None else truncated("nrows", nrows)
    content = content.split("\n", skip)[-1]
    header = None if header is None else flag("header", header)
    dialect = Dialect(str(sep), quote, comment_char, backslashes=False)
    if isinstance(sep, _Usual):
        dialect = with_separator(content, dialect, bool(header), "" if isinstance(dec, _Usual) else dec)
    given = [str(name) for name in ([] if col_names is None else as_list(col_names))]
    padded, keeps_blanks = flag("fill", fill), not flag("blank_lines_skip", blank_lines_skip)
    cells = _cells(content, dialect, header, skip, most_rows, padded or keeps_blanks, keeps_blanks, len(given))
    if isinstance(dec, _Usual):
        # Where semicolons come unannounced, 1.234 alone may well be a thousand.
        dec = "." if dialect.sep == "," else decimal_mark(cells.columns, None if dialect.sep == ";" != sep else dec)
    if len({*(taken := dialect.sep + dec + quote + comment_char)}) < len(taken) and (dec, dialect.sep) != (",", ","):
        raise RStepError("'sep', 'dec', 'quote' and 'comment_char' must be different characters")
    names = _names(cells, given, flag("check_names", check_names))
    classes = _classes(colClasses, names)
    if cells.has_row_names:
        classes[0] = classes[0] or "character"
        row_names = 1 if row_names is None else row_names
    missing, strips = [str(word) for word in as_list(na_strings)], flag("strip_white", strip_white)
    plain = _columns_as_is(not flag("stringsAsFactors", stringsAsFactors) if as_is is None else as_is, names)
    columns = {
        place: typed_column(stripped(words) if strips else words, name, kind, missing, dec, place not in plain)
        for place, (name, words, kind) in enumerate(zip(names, cells.columns, classes, strict=True))
        if kind != "NULL"
    }
    frame = pd.DataFrame(columns, copy=False).set_axis([names[place] for place in columns], axis=1)
    return _with_row_names(frame, row_names, is_unnamed=cells.has_row_names or not cells.names[0])


def read_csv(
    file: Any = None, header: bool = True, sep: str = _COMMA, quote: str = '"', dec: str = _POINT, **arguments: Any
) -> pd.DataFrame:
    r"""Read a file of comma-separated values, as R's `read.csv` does.

    Args:
        file: As in `read_table`.
        header: Whether the first line has the names.
        sep: As in `read_table`.
        quote: As in `read_table`.
        dec: As in `read_table`.
        **arguments: The other arguments of `read_table`. Here short rows are padded and there are no comments by
            default.

    Returns:
        A DataFrame with the names and types that R gives.

    Examples:
        >>> read_csv(text="Life Exp,n\n69.05,3")
           Life.Exp  n
        0     69.05  3
    """
    return read_table(file, header, sep, quote, dec, **{"fill": True, "comment_char": "", **arguments})


def read_csv2(
    file: Any = None, header: bool = True, sep: str = _SEMICOLON, quote: str = '"', dec: str = _COMMA, **arguments: Any
) -> pd.DataFrame:
    r"""Read a file with semicolons between fields and with decimal commas, as R's `read.csv2` does.

    Args:
        file: As in `read_csv`.
        header: As in `read_csv`.
        sep: As in `read_csv`.
        quote: As in `read_csv`.
        dec: As in `read_csv`.
        **arguments: As in `read_csv`.

    Returns:
        A DataFrame with the names and types that R gives.

    Examples:
        >>> read_csv2(text="x;n\n1,5;3")
             x  n
        0  1.5  3
    """
    return read_csv(file, header, sep, quote, dec, **arguments)


def read_delim(
    file: Any = None, header: bool = True, sep: str = _TAB, quote: str = '"', dec: str = _POINT, **arguments: Any
) -> pd.DataFrame:
    r"""Read a file with tabs between fields, as R's `read.delim` does.

    Args:
        file: As in `read_csv`.
        header: As in `read_csv`.
        sep: As in `read_csv`.
        quote: As in `read_csv`.
        dec: As in `read_csv`.
        **arguments: As in `read_csv`.

    Returns:
        A DataFrame with the names and types that R gives.

    Examples:
        >>> read_delim(text="x\tn\n1.5\t3")
             x  n
        0  1.5  3
    """
    return read_csv(file, header, sep, quote, dec, **arguments)


def _cells(
    content: str,
    dialect: Dialect,
    header: bool | None,
    skip: int,
    most_rows: int,
    fill: bool,
    keeps_blanks: bool,
    least_width: int,
) -> Cells:
    least_width = least_width if fill else 0
    if not keeps_blanks and (cells := _cells_if_plain(content, dialect, header, skip, most_rows, least_width)):
        return cells
    records, shape = table_records(content, dialect, skip + 1, most_rows)
    if not shape.records:
        raise no_lines(skip)
    names, rows = _header_and_rows(records, shape, header, keeps_blanks)
    return cells_of(names, rows[:most_rows] if most_rows > 0 else rows, shape.dialect, fill, least_width)


def _cells_if_plain(
    content: str, dialect: Dialect, header: bool | None, skip: int, most_rows: int, least_width: int
) -> Cells | None:
    """Find the layout from the opening records, and leave the splitting of a long and regular table to Arrow."""
    if 0 < most_rows <= _OPENING_ROWS or may_escape_quotes(content, dialect):
        return None
    try:
        records, shape = table_records(content, dialect, skip + 1, _OPENING_ROWS)
    except DataError:  # A reading of all the records says which fault comes first.
        return None
    if len(records) <= _OPENING_ROWS or not shape.records:
        return None
    names, rows = _header_and_rows(records, shape, header, keeps_blanks=False)
    if not rows or len(rows[0].fields) < least_width:
        return None
    body = content.split("\n", rows[0].line - skip - 1)[-1]
    if most_rows > 0:  # The general reader looks about as far ahead for open quotes.
        body = body.removesuffix(body.split("\n", 2 * (most_rows + _OPENING_ROWS))[-1])
    return plain_cells(names, body, len(rows[0].fields), shape, most_rows)


def _header_and_rows(
    records: list[Record], shape: Shape, header: bool | None, keeps_blanks: bool
) -> tuple[Record | None, list[Record]]:
    first, *others = shape.records[shape.title_length() if header else 0 :]
    if header is None:
        header = len(first.fields) + 1 == max((len(record.fields) for record in others[:4]), default=0)
    rows = [record for record in records[records.index(first) + header :] if keeps_blanks or is_filled(record)]
    return first if header else None, rows


def _names(cells: Cells, given: list[str], check: bool) -> list[str]:
    own = cells.names[cells.has_row_names :]
    if given and len(given) != len(own):
        raise RStepError(f"'col_names' has {len(given)} names for the {len(own)} columns {quoted(own)}")
    return cells.names[: cells.has_row_names] + (make_names(given or own) if check else given or own)


def _columns_as_is(as_is: Any, names: list[str]) -> list[int]:
    return picked("as_is", [as_is] * len(names) if isinstance(as_is, bool | np.bool_) else as_is, names)


def _classes(given: Any, names: list[str]) -> list[str | None]:
    if isinstance(given, Mapping):
        if unknown := given.keys() - set(names):
            raise RStepError(f"'colClasses' names {quoted(sorted(unknown, key=str))}, but the file has {quoted(names)}")
        given = [given.get(name) for name in names]
    listed = [given] if given is None else as_list(given)
    if not 0 < len(listed) <= len(names):
        raise RStepError(f"'colClasses' has {len(listed)} classes for the {len(names)} columns {quoted(names)}")
    recycled = (listed * len(names))[: len(names)]
    return [None if pd.isna(kind) else one_of("colClasses", kind, CLASSES) for kind in recycled]


def _with_row_names(frame: pd.DataFrame, row_names: Any, is_unnamed: bool) -> pd.DataFrame:
    """Apply the argument `row_names` to the frame.

    `is_unnamed` says that the first column has no name in the file, as R's writers leave that of the row names.
    """
    if row_names is None:
        return frame
    if len(given := as_list(row_names)) == 1:
        [place] = positions_among("row_names", given, list(frame.columns))
        given, frame = frame.iloc[:, place], frame.iloc[:, np.arange(frame.shape[1]) != place]
    elif len(given) != len(frame):
        raise RStepError(f"'row_names' has {len(given)} names for {len(frame)} rows")
    labels = pd.Index(as_text(to_vector(given, "row.names")).values.tolist())
    if labels.hasnans:
        raise DataError(f"missing values in 'row.names' are not allowed: see data row {labels.isna().argmax() + 1}")
    if not labels.is_unique:
        raise DataError(f"duplicate 'row.names' are not allowed: {quoted(labels[labels.duplicated()])}")
    is_automatic = is_unnamed and labels.tolist() == list(map(str, range(1, len(labels) + 1)))
    return frame if is_automatic else frame.set_axis(labels)
