"""R's `read.csv`: pandas splits the file, and R's rules name and type the columns."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of, whole_number
from rstep.design.conversion import to_python
from rstep.design.values import as_factor, text
from rstep.errors import DataError, RStepError, quoted
from rstep.formulas.syntax import NAME, RESERVED_WORDS

_TRUTH = {
    "TRUE": True,
    "true": True,
    "True": True,
    "T": True,
    "FALSE": False,
    "false": False,
    "False": False,
    "F": False,
}
_NUMBER = r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:inf(?:inity)?|nan))"
_DRESSED_NUMBER = r"[-+(\u2212]?[$€£¥]? ?-?[0-9][0-9.,'’\s]* ?[$€£¥%]?[-)]?"
_MISSING_WORDS = frozenset({"na", "n/a", "#n/a", "n.a.", "null", "missing", ".", "?", "-", "--", "#div/0!", "#value!"})
_MOST_CODES = 8  # More distinct numbers than this are measurements, not codes of a factor.
_LAYOUT_HINT = 'pass skip= for lines above the header, or sep=";" and dec="," for another separator or decimal commas'


def read_csv(
    file: Any,
    header: bool = True,
    sep: str = ",",
    quote: str = '"',
    dec: str = ".",
    *,
    row_names: int | str | None = None,
    na_strings: str | Iterable[str] = "NA",
    colClasses: Mapping[str, str] | None = None,
    nrows: int | None = None,
    skip: int = 0,
    check_names: bool = True,
    strip_white: bool = False,
    stringsAsFactors: bool = False,
    encoding: str = "utf-8",
) -> pd.DataFrame:
    """The frame that R's `read.csv` gives: `Life Exp` becomes `Life.Exp`, and only `NA` is missing text.

    row_names: the column, by name or by number from 1, that holds the row names.
    na_strings: the text that means a missing value. An empty field in a numeric column always does.
    colClasses: a dict from columns to "character" or "factor", to keep text that looks like numbers.

    Where R would quietly read numbers as text, or the whole line as one column, this raises an error.
    """
    if len(sep) != 1 or len(dec) != 1 or len(quote) > 1 or sep in (dec, quote):
        raise RStepError("'sep', 'dec' and 'quote' must be single, different characters")
    try:
        cells = pd.read_csv(
            file,
            sep=sep,
            header=0 if flag("header", header) else None,
            quotechar=quote or '"',
            quoting=0 if quote else 3,
            skiprows=whole_number("skip", skip, 0),
            nrows=None if nrows is None else whole_number("nrows", nrows, 0),
            dtype=object,
            na_filter=False,
            encoding=encoding,
        )
    except (UnicodeError, LookupError):
        raise DataError(f'the file is not {encoding} text: pass its encoding, such as "cp1252" or "utf-16"') from None
    except OSError as error:
        raise DataError(f"cannot open file: {error}") from None
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        raise DataError(f"the file is not one table ({str(error).strip()}): {_LAYOUT_HINT}") from None
    names = [re.sub(r"^Unnamed: \d+$", "", name).strip() if header else f"V{name + 1}" for name in cells.columns]
    _check_layout(cells, names, sep)
    cells.columns = make_names(names) if flag("check_names", check_names) else names
    cells = _with_row_names(_without_blank_lines(cells, names), row_names)
    classes = {name: one_of("colClasses", kind, ("character", "factor")) for name, kind in (colClasses or {}).items()}
    if unknown := classes.keys() - set(cells.columns):
        raise RStepError(f"'colClasses' names {quoted(sorted(unknown))}, but the file has {quoted(cells.columns)}")
    missing = [na_strings] if isinstance(na_strings, str) else list(na_strings)
    as_factors, stripped = flag("stringsAsFactors", stringsAsFactors), flag("strip_white", strip_white)
    for position, (name, column) in enumerate(cells.items()):
        column = column.str.strip() if stripped else column
        column = column.mask(column.isin(missing), None)
        typed = None if name in classes else _typed(column, missing, dec)
        if typed is None:
            factor = classes.get(name, "factor" if as_factors else "character") == "factor"
            typed = to_python(as_factor(text(column)), cells.index) if factor else column.infer_objects()
        cells.isetitem(position, typed)
    return cells


def make_names(names: Iterable[str]) -> list[str]:
    """R's `make.names(unique=TRUE)`."""
    given = list(names)
    valid = ["".join(c if NAME.fullmatch("a" + c) else "." for c in name if c) for name in given]
    valid = [new if NAME.match(old) else "X" + new for old, new in zip(given, valid, strict=True)]
    valid = [name + "." * (name in RESERVED_WORDS) for name in valid]
    taken, seen = set(valid), set()
    for i in sorted(
        range(len(valid)), key=lambda i: valid[i] != given[i]
    ):  # Names that were valid keep their spelling.
        if valid[i] in seen:
            valid[i] = next(new for n in range(1, len(valid) + 1) if (new := f"{valid[i]}.{n}") not in taken)
            taken.add(valid[i])
        seen.add(valid[i])
    return valid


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
    if row_names is not None:
        if not isinstance(row_names, str):
            row_names = cells.columns[whole_number("row_names", row_names, 1, cells.shape[1]) - 1]
        if row_names not in cells.columns:
            raise RStepError(f"'row_names' is {quoted([row_names])}, but the file has {quoted(cells.columns)}")
        cells = cells.set_index(row_names).rename_axis(None)
        if not cells.index.is_unique:
            raise DataError(f"duplicate 'row.names' are not allowed: {quoted(cells.index[cells.index.duplicated()])}")
    return cells


def _typed(column: pd.Series, missing: list[str], dec: str) -> pd.Series | None:
    """The column as logical values or numbers, or None if it is text."""
    codes, found = pd.factorize(column)
    words = pd.Series(found, dtype=object).str.strip()
    present = ~words.isin(["", *missing])
    spelled = words.str.translate({ord(dec): ".", ord("."): dec})
    is_number = spelled.str.fullmatch(_NUMBER).astype(bool)
    if words[present].isin(list(_TRUTH)).all():
        values, kinds = words.map(_TRUTH), ("bool", "boolean")
    elif is_number[present].all():
        values = spelled.where(present).astype(float)
        whole = spelled[present].str.fullmatch(r"[-+]?[0-9]+").all() and values.abs().max() < 2**31
        kinds = ("int64", "Int64") if whole else ("float64", "float64")
    else:
        _check_text(column, words[present], is_number[present], np.bincount(codes + 1)[1:][present])
        return None
    typed = pd.Series(values.reindex(codes).to_numpy(), column.index)
    return typed.astype(kinds[int(typed.isna().any())])


def _check_text(column: pd.Series, words: pd.Series, is_number: pd.Series, counts: np.ndarray) -> None:
    """Refuse text that was surely meant as numbers, or as fewer levels."""
    name, keep = quoted([column.name]), f'colClasses={{"{column.name}": "character"}} keeps it as text'
    dressed = ~is_number & words.str.fullmatch(_DRESSED_NUMBER).astype(bool)
    strays = words[~is_number & ~dressed]
    numeric = words[is_number | dressed]
    measured = len(numeric) > _MOST_CODES or numeric.str.contains(r"[.,]").any()
    if counts[is_number | dressed].sum() > counts.sum() / 2:
        if dressed.any() and measured:
            raise DataError(
                f"column {name} holds numbers written as {words[dressed].iloc[0]!r}: pass dec= for another decimal "
                f"mark, or remove thousands separators and units from the file; {keep}"
            )
        if len(strays) and (measured or strays.str.lower().isin(_MISSING_WORDS).all()):
            row = np.flatnonzero(column.str.strip() == strays.iloc[0])[0] + 1
            raise DataError(
                f"column {name} holds numbers but also {quoted(strays)}, first in data row {row}: list what means "
                f"missing in na_strings=, or mend the file; {keep}"
            )
    if words.duplicated().any():
        raise DataError(
            f"column {name} has {words[words.duplicated()].iloc[0]!r} both with and without spaces round it: pass "
            f"strip_white=True; {keep} as it stands"
        )
