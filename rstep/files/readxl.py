"""readxl's `read_excel`, which takes each cell's own type from calamine, the engine of pandas."""

import datetime
import os
import re
from collections.abc import Sequence
from functools import reduce
from typing import Any
from warnings import catch_warnings

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag, number_or_infinity, one_of, whole_number
from rstep.errors import DataError, DataWarning, RStepError, quoted, warn
from rstep.language.names import numbered_where_needed
from rstep.number_format import NA

_DAY_ZERO = datetime.datetime(1899, 12, 30)
_RANGE = re.compile(r"(?:'?(?P<sheet>.+?)'?!)?\$?([A-Za-z]+)\$?([1-9]\d*)(?::\$?([A-Za-z]+)\$?([1-9]\d*))?")
_TYPES = ("logical", "date", "numeric", "text")  # A column gets the last of these that a cell has.
_TYPE_OF = {bool: "logical", int: "numeric", float: "numeric", str: "text"}
_TRUTHS = {
    **dict.fromkeys(("T", "TRUE", "True", "true"), True),
    **dict.fromkeys(("F", "FALSE", "False", "false"), False),
}


def _workbook(file: Any) -> Any:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        return CalamineWorkbook.from_path(os.path.expanduser(file))
    except (CalamineError, OSError, TypeError) as error:
        raise DataError(
            f"cannot read {quoted([file])} as a workbook ({error}): check the path, or save it again without a password"
        ) from None


def excel_sheets(file: Any) -> list[str]:
    """List the sheets of a workbook, as readxl's `excel_sheets` does.

    Args:
        file: The path.

    Examples:
        >>> mtcars.to_excel("cars.xlsx", sheet_name="cars")
        >>> excel_sheets("cars.xlsx")
        ['cars']
    """
    return _workbook(file).sheet_names


def read_excel(
    file: Any,
    sheet: str | int | None = None,
    range: str | None = None,
    col_names: bool | Sequence[str] = True,
    col_types: str | Sequence[str] | None = None,
    na: str | Sequence[str] = "",
    trim_ws: bool = True,
    skip: int = 0,
    n_max: float = np.inf,
    guess_max: float = 1000,
) -> pd.DataFrame:
    """Read a sheet of a workbook, as readxl's `read_excel` does.

    Args:
        file: The path of an `.xlsx` or `.xls` file.
        sheet: Its name, or its number from 1. The default is the first.
        range: The cells, as in "B2:D9" or "Cars!B2:D9". It overrides `skip` and `n_max`.
        col_names: True if the first row has the names, False if there are none, or the names themselves.
        col_types: For all columns or for each, "guess", "logical", "numeric", "date", "text" or "skip".
        na: The texts that mean a missing value.
        trim_ws: Whether to strip white space from text.
        skip: The number of rows to skip first. Empty ones at the top are skipped anyway.
        n_max: The most rows to read.
        guess_max: How many rows decide each type. Later cells that do not suit it become missing, with a warning.

    Returns:
        A DataFrame whose names stay as they are in the sheet. Its numbers are doubles, and its dates are in UTC.

    Examples:
        >>> mtcars.to_excel("cars.xlsx", index=False)
        >>> read_excel("cars.xlsx", range="A1:B2")
            mpg  cyl
        0  21.0  6.0
    """
    corners = None if range is None else _RANGE.fullmatch(str(range))
    if range is not None and not corners:
        raise RStepError(f'cannot read the range {range!r}: give one such as "B2:D9"')
    cells, has_header = _cells(file, (corners and corners["sheet"]) or sheet), col_names is True
    most = number_or_infinity("n_max", n_max, 0) + has_header
    cells = _within(cells, corners) if corners else _filled(cells[whole_number("skip", skip, 0) :], most)
    if not cells.size:
        return pd.DataFrame()
    types = [one_of("col_types", one, (*_TYPES, "guess", "skip")) for one in as_list(col_types or "guess")]
    if len(types) not in (1, width := cells.shape[1]):
        raise DataError(f"the sheet has {width} columns, but 'col_types' has {len(types)}: give one, or one for each")
    types *= width // len(types)
    missing, trims = {"", *map(str, as_list(na))}, flag("trim_ws", trim_ws)
    kept = [place for place, one in enumerate(types) if one != "skip"]
    if isinstance(col_names, bool):
        names = [_as_text(_cleaned(cell, {""}, trims)) or "" if has_header else "" for cell in cells[0]]
    else:
        names = list(map(str, as_list(col_names)))
    if len(names) not in (width, len(kept)):
        raise DataError(f"the sheet has {width} columns, but 'col_names' has {len(names)}: give one for each")
    names = numbered_where_needed([names[place] for place in kept] if len(names) == width else names)
    sampled = int(min(number_or_infinity("guess_max", guess_max, 0), len(cells)))
    columns = {
        name: _column(
            _cleaned_all(cells[int(has_header) :, place].tolist(), missing, trims), name, types[place], sampled
        )
        for name, place in zip(names, kept, strict=True)
    }
    return pd.DataFrame(columns)


def _cells(file: Any, sheet: str | int | None) -> np.ndarray:
    names = (book := _workbook(file)).sheet_names
    if isinstance(sheet, str) and sheet not in names:
        raise DataError(f"{quoted([file])} has no sheet {quoted([sheet])}: give one of {quoted(names, 40)}")
    if not isinstance(sheet, str):
        sheet = names[whole_number("sheet", 1 if sheet is None else sheet, 1, len(names)) - 1]
    # calamine warns that it will stop loading the ranges of merged cells, which are not used here.
    with catch_warnings(action="ignore", category=DeprecationWarning):
        return np.array(book.get_sheet_by_name(sheet).to_python(skip_empty_area=False), object, ndmin=2)


def _within(cells: np.ndarray, corners: re.Match[str]) -> np.ndarray:
    left, right = sorted(
        reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters.upper(), 0)
        for letters in (corners[2], corners[4] or corners[2])
    )
    top, bottom = sorted(map(int, (corners[3], corners[5] or corners[3])))
    part, whole = cells[top - 1 : bottom, left - 1 : right], np.full((bottom - top + 1, right - left + 1), "", object)
    whole[: part.shape[0], : part.shape[1]] = part
    return whole


def _filled(cells: np.ndarray, most: float) -> np.ndarray:
    """Return the smallest block that has all that is in so many rows, from the first that is not empty."""
    is_filled = cells != ""
    rows = np.flatnonzero(is_filled.any(axis=1))
    if not len(rows := rows[rows < rows[:1].sum() + most]):
        return cells[:0]
    columns = np.flatnonzero(is_filled[rows].any(axis=0))
    return cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def _cleaned(cell: Any, missing: set[str], trims: bool) -> Any:
    if type(cell) is str:
        return None if (word := cell.strip(" \t") if trims else cell) in missing else word
    return None if len(missing) > 1 and _as_text(cell) in missing else cell


def _cleaned_all(cells: list[Any], missing: set[str], trims: bool) -> list[Any]:
    is_clean = len(missing) == 1 and str not in set(map(type, cells))
    return cells if is_clean else [_cleaned(cell, missing, trims) for cell in cells]


def _as_moment(cell: Any) -> datetime.datetime | None:
    if isinstance(cell, datetime.date):
        return cell if isinstance(cell, datetime.datetime) else datetime.datetime.combine(cell, datetime.time())
    if isinstance(cell, datetime.time):
        return datetime.datetime.combine(datetime.date(1899, 12, 31), cell)
    if isinstance(cell, datetime.timedelta):
        return datetime.datetime(1899, 12, 31) + cell
    return _DAY_ZERO + datetime.timedelta(cell) if type(cell) in (int, float) and 0 < cell < 2e6 else None


def _as_number(cell: Any) -> float | None:
    """Return a cell's number, if it has one. A date is its number in Excel, which counts a 29 February in 1900."""
    if type(cell) in (int, float, bool):
        return float(cell)
    if type(cell) is str:
        return float(cell) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", cell) else None
    if (moment := _as_moment(cell)) is None:
        return None
    days = (moment - _DAY_ZERO) / datetime.timedelta(1)
    return days - 1 if days < 61 else days


def _as_text(cell: Any) -> str | None:
    if cell is None or type(cell) is str:
        return cell
    return str(cell).upper() if type(cell) is bool else repr(_as_number(cell)).removesuffix(".0")


def _as_truth(cell: Any) -> bool | None:
    if type(cell) is str:
        return _TRUTHS.get(cell)
    return bool(cell) if type(cell) in (bool, int, float) else None


def _column(cells: list[Any], name: str, wanted: str, sampled: int) -> Any:
    if wanted == "guess":
        found = {_TYPE_OF.get(one, "date") for one in set(map(type, cells[:sampled])) - {type(None)}}
        wanted = max(found, key=_TYPES.index, default="logical")
    if wanted == "numeric" and set(map(type, cells)) <= {int, float}:
        return np.array(cells, float)
    convert: Any = {"logical": _as_truth, "date": _as_moment, "numeric": _as_number, "text": _as_text}[wanted]
    values = list(map(convert, cells))
    if values.count(None) > cells.count(None):
        lost = [str(cell) for cell, value in zip(cells, values, strict=True) if value is None and cell is not None]
        warn(
            f"{quoted([name])} is read as {wanted}, so {len(lost)} of its cells became missing ({quoted(lost)}): mend "
            "the sheet, or pass na=, col_types= or guess_max=",
            DataWarning,
        )
    if wanted == "numeric":
        return np.array([NA if value is None else value for value in values], float)
    if wanted == "date":
        return pd.Series(values, dtype="datetime64[us]").dt.tz_localize("UTC")
    if wanted == "logical":
        return pd.array(values, "boolean") if None in values else np.array(values, bool)
    return pd.Series(values, dtype=object).infer_objects()
