"""A sheet of a workbook, read by the rules for a text table so that both give the same frame."""

import csv
import datetime
import io
import re
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from warnings import catch_warnings

import pandas as pd

from rstep.errors import DataError, quoted
from rstep.files.cells import LAYOUT_HINT
from rstep.files.text_tables import read_csv


def read_sheet(path: Path, sheet: str | None = None, dec: str = ".", **options: Any) -> pd.DataFrame:
    """Read a sheet by its name, or else its number from 1. The options are those of `read_csv`."""
    rows = _rows(path, sheet)
    text, spell = io.StringIO(), lru_cache(maxsize=None, typed=True)(partial(_spelled, dec=dec))
    plain = (int, float) if dec == "." else (int,)  # The writer spells these itself.
    csv.writer(text).writerows([cell if type(cell) in plain else spell(cell) for cell in row] for row in rows)
    options |= {"text": text.getvalue(), "sep": ",", "dec": dec}
    try:
        frame = read_csv(**options)
    except DataError as error:
        raise DataError(str(error).replace(LAYOUT_HINT, "pass skip= for rows above the header")) from None
    # As text, a date would be taken for a word and a code such as 007 for a number.
    others = {cell for row in rows for cell in row if type(cell) is not float}
    dates = {spell(cell) for cell in others if isinstance(cell, datetime.date)}
    codes = {cell for cell in others if isinstance(cell, str) and re.fullmatch("0[0-9]+", cell)}
    if dates or codes:
        as_text: dict[str, Any] = options | {"colClasses": "character"}
        for name, words in read_csv(**as_text).items():
            if name in options.get("colClasses", ()):
                continue
            words = words.mask(words == "")
            if codes and words.isin(codes).any():
                frame[name] = words.array
            elif len(present := words.dropna()) and present.iloc[0] in dates and dates.issuperset(present.unique()):
                frame[name] = pd.to_datetime(words, format="ISO8601").array
    return frame


def _rows(path: Path, sheet: str | None) -> list[list[Any]]:
    from python_calamine import CalamineError

    try:
        # calamine's notices of changes are meant for pandas.
        with catch_warnings(action="ignore", category=DeprecationWarning), pd.ExcelFile(path, "calamine") as book:
            names = book.sheet_names if sheet is None else [_named(sheet, book.sheet_names, path)]
            sheets = pd.read_excel(book, names, header=None, dtype=object, na_filter=False)
    except (CalamineError, OSError) as error:
        raise DataError(
            f"cannot read {quoted([path])} as a workbook ({error}): save it again without a password, or name it .csv "
            "if it is text"
        ) from None
    filled = {name: cells for name, cells in sheets.items() if not cells.empty}
    if len(filled) > 1:
        raise DataError(f"{quoted([path])} has the sheets {quoted(filled, 40)}: choose one with sheet=")
    if not filled:
        raise DataError(f"{quoted([path])} has nothing in {quoted(sheets)}: choose another file or sheet")
    return filled.popitem()[1].to_numpy().tolist()


def _named(sheet: str, names: list[str], path: Path) -> str:
    if sheet in names:
        return sheet
    if sheet.isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise DataError(
        f"{quoted([path])} has no sheet {quoted([sheet])}: give one of {quoted(names, 40)}, or its number from 1"
    )


def _spelled(cell: Any, dec: str) -> str:
    """Write a cell as text without a line break, so that `skip` counts rows."""
    if isinstance(cell, str):
        return " ".join(cell.splitlines())
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell).replace(".", dec) if isinstance(cell, float) else str(cell)
