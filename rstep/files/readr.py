"""readr's readers, which guess types in their own way."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rstep.arguments import as_list, flag, number_or_infinity, one_of, whole_number
from rstep.errors import DataError, DataWarning, RStepError, quoted, warn
from rstep.files.fields import Dialect
from rstep.files.layout import with_separator
from rstep.files.readr_cells import end_of_skipped, text_columns
from rstep.files.readr_types import TYPE_CODES, guessed_column, typed_column, without
from rstep.files.text_content import text_of_file
from rstep.language.names import numbered_where_needed
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.values import Numbers, Text

Code = str | list[str]
Types = str | Sequence[Code] | Mapping[str, Code] | None
_SKIPS = ("_", "-")


def read_csv_readr(
    file: Any,
    col_names: bool | Sequence[str] = True,
    col_types: Types = None,
    *,
    na: str | Sequence[str] = ("", "NA"),
    quote: str = '"',
    comment: str = "",
    trim_ws: bool = True,
    skip: int = 0,
    n_max: float = np.inf,
    guess_max: float = 1000,
    show_col_types: bool = False,
    decimal_mark: str = ".",
    encoding: str = "utf-8",
) -> pd.DataFrame:
    r"""Read a file of comma-separated values, as readr's `read_csv` does.

    Args:
        file: A path, or the content itself if it has a line break.
        col_names: True if the first line has the names, False if there are none, or the names themselves.
        col_types: A letter for each column, as in "ic_d", or a dict of them by name, where ".default" stands for the
            rest. They are `c` for text, `d` for doubles, `i` for integers, `n` for numbers among other text, `l` for
            logicals, `f` for a factor, `D` for dates, `T` for dates with times, `t` for times of day, `?` to guess,
            and `_` or `-` to leave the column out. In a dict, a list gives the levels of a factor.
        na: The texts that mean a missing value.
        quote: The character that quotes a field, or "" for none.
        comment: The character that starts a comment.
        trim_ws: Whether to strip white space from each field.
        skip: The number of lines to skip first.
        n_max: The most rows to read.
        guess_max: How many rows, spread over the file, decide each type. Other cells that do not suit it become
            missing, with a warning.
        show_col_types: It changes nothing, as the types are never listed.
        decimal_mark: "." or ",", which readr takes within `locale`. The other one groups digits.
        encoding: That of the file, which readr takes within `locale`.

    Returns:
        A DataFrame whose names stay as they are in the file, and whose numbers are all doubles unless `col_types` says
            otherwise. Times of day are seconds since midnight.

    Examples:
        >>> read_csv_readr("Life Exp,n\n69.05,3\n")
           Life Exp    n
        0     69.05  3.0
    """
    return _read(
        file, ",", col_names, col_types, na, quote, comment, trim_ws, skip, n_max, guess_max, decimal_mark, encoding
    )


def read_tsv(
    file: Any, col_names: bool | Sequence[str] = True, col_types: Types = None, **options: Any
) -> pd.DataFrame:
    r"""Read a file of values between tabs, as readr's `read_tsv` does.

    Args:
        file: As in `read_csv_readr`.
        col_names: As in `read_csv_readr`.
        col_types: As in `read_csv_readr`.
        **options: The others of `read_csv_readr`.

    Examples:
        >>> read_tsv("a\tb\n1.5\tx\n")
             a  b
        0  1.5  x
    """
    return _read(file, "\t", col_names, col_types, **options)


def read_csv2_readr(
    file: Any, col_names: bool | Sequence[str] = True, col_types: Types = None, **options: Any
) -> pd.DataFrame:
    r"""Read a file of values between semicolons, with decimal commas, as readr's `read_csv2` does.

    Args:
        file: As in `read_csv_readr`.
        col_names: As in `read_csv_readr`.
        col_types: As in `read_csv_readr`.
        **options: The others of `read_csv_readr`.

    Examples:
        >>> read_csv2_readr("a;b\n1,5;x\n")
             a  b
        0  1.5  x
    """
    options = {"decimal_mark": ","} | options
    return _read(file, ";", col_names, col_types, **options)


def read_delim_readr(
    file: Any,
    delim: str | None = None,
    *,
    col_names: bool | Sequence[str] = True,
    col_types: Types = None,
    **options: Any,
) -> pd.DataFrame:
    r"""Read a file of values between any separator, as readr's `read_delim` does.

    Args:
        file: As in `read_csv_readr`.
        delim: The character between the fields. By default it is a comma, a semicolon, a tab or a bar, as fits.
        col_names: As in `read_csv_readr`.
        col_types: As in `read_csv_readr`.
        **options: The others of `read_csv_readr`. Here `trim_ws` is off by default.

    Examples:
        >>> read_delim_readr("a|b\n1.5|x\n", "|")
             a  b
        0  1.5  x
    """
    options = {"trim_ws": False} | options
    return _read(file, delim, col_names, col_types, **options)


def read_table_readr(
    file: Any, col_names: bool | Sequence[str] = True, col_types: Types = None, **options: Any
) -> pd.DataFrame:
    r"""Read a file of values between white space, as readr's `read_table` does.

    Args:
        file: As in `read_csv_readr`.
        col_names: As in `read_csv_readr`.
        col_types: As in `read_csv_readr`.
        **options: The others of `read_csv_readr`. Here quotes are mere text, and the first rows decide the types.

    Examples:
        >>> read_table_readr("a    b\n1.5  x\n")
             a  b
        0  1.5  x
    """
    options = {"na": "NA", "quote": ""} | options
    return _read(file, "", col_names, col_types, **options)


def _read(
    file: Any,
    sep: str | None,
    col_names: Any,
    col_types: Types,
    na: Any = ("", "NA"),
    quote: str = '"',
    comment: str = "",
    trim_ws: bool = True,
    skip: int = 0,
    n_max: float = np.inf,
    guess_max: float = 1000,
    decimal_mark: str = ".",
    encoding: str = "utf-8",
    show_col_types: bool = False,
) -> pd.DataFrame:
    """Read a table as all of readr's readers do. `sep` is empty for white space, and None to find it."""
    if not (sep is None or (isinstance(sep, str) and len(sep) < 2)):
        raise RStepError("'delim' must be one character")
    if not all(isinstance(mark, str) and len(mark) < 2 and mark != (sep or ",") for mark in (quote, comment)):
        raise RStepError("'quote' and 'comment' must each be one character but not the separator, or \"\"")
    is_content = isinstance(file, str) and "\n" in file
    content = text_of_file(io.StringIO(file) if is_content else file, encoding, keeps_bytes=True)
    has_header, most_rows = col_names is True, min(number_or_infinity("n_max", n_max, 0), len(content))
    dialect = Dialect("," if sep is None else sep, quote, comment, backslashes=False)
    skip = whole_number("skip", skip, 0)
    start, dec = end_of_skipped(content, skip, dialect.sep), one_of("decimal_mark", decimal_mark, (".", ","))
    if sep is None:
        dialect = with_separator(content[start:], dialect, has_header, "")
    columns = text_columns(content, dialect, skip, has_header, -1 if n_max == np.inf else int(most_rows))
    if sep is None and len(columns) == 1:
        raise DataError("cannot tell which character parts the fields: pass delim=")
    if flag("trim_ws", trim_ws):
        columns = [pc.ascii_trim(column, " \t") for column in columns]
    if has_header:
        names = [column[0].as_py() for column in columns]
    else:
        names = _given_names(col_names, col_types, len(columns))
    if sep == "" and isinstance(col_names, bool) and content[start : content.find("\n", start)].endswith((" ", "\t")):
        # White space at the end of the first line gives readr an empty column.
        names, columns = [*names, f"X{len(names) + 1}"], [*columns, pa.nulls(len(columns[0]), pa.large_string())]
    if sep == "" and len(set(names)) < len(names):
        raise DataError("the header has a name twice: mend it, or pass col_names= and skip=1")
    names, missing = numbered_where_needed(names), [str(word) for word in as_list(na)]
    sample_size, typed = number_or_infinity("guess_max", guess_max, 1), {}
    for name, code, column in zip(names, _codes(col_types, names), columns, strict=True):
        words = without(column[int(has_header) :][: int(most_rows)], missing)
        if code == "?":
            typed[name] = guessed_column(words, name, sample_size, dec, is_spread=sep != "")
        elif code not in _SKIPS:
            typed[name] = typed_column(words, name, code, dec)
    return pd.DataFrame(typed)


def _codes(col_types: Types, names: list[str]) -> list[Code]:
    if isinstance(col_types, Mapping):
        if absent := [name for name in col_types if name not in (*names, ".default")]:
            warn(f"'col_types' names {quoted(absent)}, which the file does not have", DataWarning)
        codes = [col_types.get(name, col_types.get(".default", "?")) for name in names]
    else:
        codes = [*(col_types or ()), *"?" * len(names)][: len(names)]
    if odd := [code for code in codes if not isinstance(code, list) and code not in (*TYPE_CODES, *_SKIPS, "?")]:
        raise RStepError(f"'col_types' has no type {quoted(odd)}: use one of {''.join(TYPE_CODES)}?_-")
    return codes


def _given_names(col_names: Any, col_types: Types, width: int) -> list[str]:
    given = [] if col_names is False else [str(name) for name in as_list(col_names)]
    if isinstance(col_types, str | list) and len(given) == sum(code not in _SKIPS for code in col_types) < width:
        kept = iter(given)  # The columns that are left out need no names.
        given = [f"X{place + 1}" if code in _SKIPS else next(kept) for place, code in enumerate(col_types)]
    if col_names is not False and len(given) != width:
        warn(f"'col_names' has {len(given)} names for {width} columns: give one for each", DataWarning)
    return given[:width] + [f"X{place + 1}" for place in range(len(given), width)]


def parse_number(x: Any, na: str | Sequence[str] = ("", "NA"), *, decimal_mark: str = ".") -> Any:
    """Read the first number in each string, as readr's `parse_number` does.

    Args:
        x: The strings. One without a number becomes missing, with a warning.
        na: The texts that mean a missing value.
        decimal_mark: As in `read_csv_readr`.

    Examples:
        >>> parse_number(["$1,250", "12%"])
        array([1250.,   12.])
    """
    if not isinstance((found := atomic(x)).values, Text):
        raise DataError("'x' must be text: use as_character")
    words = pc.ascii_trim(pa.array(found.values.values, pa.large_string()), " \t")
    dec = one_of("decimal_mark", decimal_mark, (".", ","))
    read = Numbers(typed_column(without(words, list(map(str, as_list(na)))), "x", "n", dec).to_numpy())
    return (found.holding(read) if found.column_of else Atomic.of(read)).to_python()
