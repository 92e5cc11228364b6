"""R's `read.csv`: pandas splits the file, and R's rules name and type the columns."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from pandas.io.common import get_handle

from rstep.arguments import flag, one_of, whole_number
from rstep.design.conversion import to_vector
from rstep.design.values import as_text
from rstep.errors import DataError, RStepError, quoted
from rstep.files.column_types import CLASSES, typed_column
from rstep.formulas.names import make_names
from rstep.models.entry_point import entry_point

_LAYOUT_HINT = 'pass skip= for lines above the header, or sep=";" and dec="," for another separator or decimal commas'


@entry_point
def read_csv(
    file: Any = None,
    header: bool = True,
    sep: str = ",",
    quote: str = '"',
    dec: str = ".",
    *,
    row_names: int | str | None = None,
    na_strings: str | Iterable[str] = "NA",
    colClasses: str | Sequence[str | None] | Mapping[str, str] | None = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    strip_white: bool = False,
    stringsAsFactors: bool = False,
    encoding: str = "utf-8",
    text: str | None = None,
) -> pd.DataFrame:
    """The frame that R's `read.csv` gives: `Life Exp` becomes `Life.Exp`, and only `NA` is missing text.

    file, text: a path or an open file, or else the content itself.
    sep: one character, or "" for any run of white space.
    row_names: the column, by name or by number from 1, that holds the row names.
    na_strings: the text that means a missing value. An empty field in a numeric column always does.
    colClasses: "character", "factor", "numeric", "integer", "logical", or "NULL" to drop the column. Give one for
        all columns, a list with one or None for each, or a dict by name.

    Where R would quietly read numbers as text, or the whole line as one column, this raises an error.
    """
    marks = (sep, quote, dec)
    if not all(isinstance(mark, str) and len(mark) <= 1 for mark in marks) or not dec or sep in (dec, quote or None):
        raise RStepError("'sep', 'dec' and 'quote' must be single, different characters")
    if (file is None) == (text is None) or not isinstance(text, str | None):
        raise RStepError("give either 'file', or 'text' as one string")
    file = file if text is None else io.StringIO(text)
    content, stripped = _content(file, encoding, whole_number("skip", skip, 0)), flag("strip_white", strip_white)
    most_rows = -1 if nrows is None else whole_number("nrows", nrows)
    cells, names = _split(content, flag("header", header), sep, quote, stripped, most_rows)
    _check_layout(cells, names, sep)
    cells.columns = make_names(names) if flag("check_names", check_names) else names
    cells = _without_blank_lines(cells, names)
    if labelled := not isinstance(cells.index, pd.RangeIndex):  # R counts the row names as the first column.
        cells = cells.reset_index(names="row.names", allow_duplicates=True).astype(object)
        row_names = 1 if row_names is None else row_names
    classes = _classes(colClasses, list(cells.columns))
    if labelled:
        classes[0] = classes[0] or "character"
    missing = [str(word) for word in np.ravel([na_strings] if np.isscalar(na_strings) else list(na_strings))]
    as_factors, kept = flag("stringsAsFactors", stringsAsFactors), [kind != "NULL" for kind in classes]
    for position, (_, column) in enumerate(cells.items()):
        if kept[position]:
            words = column.str.strip() if stripped else column
            cells.isetitem(position, typed_column(words, classes[position], missing, dec, as_factors))
    return _with_row_names(cells.loc[:, kept], row_names)


def _content(file: Any, encoding: str, skip: int) -> str:
    """The text below the skipped lines, which may hold anything, an open quote included."""
    wrong_encoding = f'the file is not {encoding} text: pass its encoding, such as "cp1252" or "utf-16", or save as CSV'
    try:
        with get_handle(file, "r", encoding=encoding, compression="infer") as opened:
            content = opened.handle.read().removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise DataError(wrong_encoding) from None
    except (OSError, EOFError, ValueError, TypeError) as error:
        raise DataError(f"cannot open file: {error}") from None
    if "\0" in content:
        raise DataError(wrong_encoding)
    lines = io.StringIO(content, newline=None)
    content = "".join(islice(lines, skip, None))
    if not content.strip():
        raise DataError(f"no lines available in input: the file is empty{' below the skipped lines' * bool(skip)}")
    return content


def _split(
    content: str, header: bool, sep: str, quote: str, stripped: bool, most_rows: int
) -> tuple[pd.DataFrame, list[str]]:
    """The fields as text, and the header's names. pandas would respell empty and repeated names."""
    read = partial(
        pd.read_csv,
        sep=sep or r"\s+",
        quotechar=quote or '"',
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        dtype=object,
        na_filter=False,
    )
    source, spaced = content.encode(), sep != " "
    try:
        first = read(io.BytesIO(source), header=None, nrows=1, skipinitialspace=spaced).iloc[0]
        cells = read(
            io.BytesIO(source),
            header=0 if header else None,
            nrows=None if most_rows <= 0 else most_rows,
            skipinitialspace=stripped and spaced,
        )
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        hint = 'close the quote, or pass quote=""' if "inside string" in str(error) else _LAYOUT_HINT
        _check_quotes(content, sep, quote, stripped)
        raise DataError(f"the file is not one table ({str(error).strip()}): {hint}") from None
    misread = f" {quote}" in content and any(
        word.lstrip(" ")[:1] == quote != word[:1] for word in cells.to_numpy().flat
    )
    if misread or len(first) != cells.shape[1]:
        _check_quotes(content, sep, quote, stripped)
    if not header:
        return cells, [f"V{number + 1}" for number in range(len(first))]
    top = content.lstrip("\n").partition("\n")[0]
    return cells, [name if quote and f"{quote}{name}{quote}" in top else name.strip() for name in first]


def _check_quotes(content: str, sep: str, quote: str, stripped: bool) -> None:
    """pandas takes a quote after a space for an ordinary character, and R does not."""
    if quote and not stripped and re.search(f"{re.escape(sep)} +{re.escape(quote)}", content):
        raise DataError("the file has spaces between a separator and a quote: pass strip_white=True")


def _classes(given: Any, names: list[str]) -> list[str | None]:
    if isinstance(given, Mapping):
        if unknown := given.keys() - set(names):
            raise RStepError(f"'colClasses' names {quoted(sorted(unknown, key=str))}, but the file has {quoted(names)}")
        given = [given.get(name) for name in names]
    elif not isinstance(given, list | tuple):
        given = [given] * len(names)
    if len(given) != len(names):
        raise RStepError(f"'colClasses' has {len(given)} classes for the {len(names)} columns {quoted(names)}")
    return [None if kind is None else one_of("colClasses", kind, CLASSES) for kind in given]


def _check_layout(cells: pd.DataFrame, names: list[str], sep: str) -> None:
    if len(names) == 1 and (others := [mark for mark in ";\t|," if mark in names[0] and mark != sep]):
        raise DataError(
            f"the header {names[0][:60]!r} is one column: pass sep={others[0]!r}, or skip= if it is a title"
        )
    unnamed = [i for i, name in enumerate(names) if not name and (cells.iloc[:, i] != "").any()]
    has_row_names = not isinstance(cells.index, pd.RangeIndex)
    if cells.index.nlevels > 1 or len(unnamed) > 1 or (has_row_names and len(names) == 1 and " " in names[0]):
        raise DataError(f"more columns than column names, which are {quoted(filter(None, names))}: {_LAYOUT_HINT}")
    if has_row_names and (not cells.index.is_unique or (cells.iloc[:, -1] == "").any()):
        raise DataError(
            "the rows have one field more than the header, but their first fields are not row names or their last "
            f"are empty: remove any separator at the end of the rows, or {_LAYOUT_HINT}"
        )


def _without_blank_lines(cells: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Spreadsheets write empty rows and columns as runs of separators."""
    filled = cells.to_numpy() != ""
    kept = cells.iloc[filled.any(axis=1), filled.any(axis=0) | np.array(list(map(bool, names)))]
    return kept.reset_index(drop=True) if isinstance(cells.index, pd.RangeIndex) else kept.copy()


def _with_row_names(cells: pd.DataFrame, row_names: int | str | None) -> pd.DataFrame:
    if row_names is None:
        return cells
    names = list(cells.columns)
    if isinstance(row_names, str) and row_names not in names:
        raise RStepError(f"'row_names' is {quoted([row_names])}, but the file has {quoted(names)}")
    place = names.index(row_names) + 1 if isinstance(row_names, str) else row_names
    place = whole_number("row_names", place, 1, len(names)) - 1
    labels = pd.Index(as_text(to_vector(cells.iloc[:, place], "row.names")).values.tolist())
    if labels.hasnans:
        raise DataError(f"missing values in 'row.names' are not allowed: see data row {labels.isna().argmax() + 1}")
    if not labels.is_unique:
        raise DataError(f"duplicate 'row.names' are not allowed: {quoted(labels[labels.duplicated()])}")
    return cells.iloc[:, np.arange(len(names)) != place].set_axis(labels)
