"""What a file that a script wrote holds, and whether two such files agree."""

import codecs
import csv
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from python_calamine import CalamineError

from rstep.verification.values.cells import Tolerance
from rstep.verification.values.comparing import Mismatch, shown_cell
from rstep.verification.values.value import Cells, Value

_FIGURES = {".png", ".pdf", ".svg", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".eps", ".ps"}
_SPELLINGS = {"NA": "", "NaN": "", "nan": "", "True": "TRUE", "False": "FALSE"}
_SAMPLE, _CONTROL = 65536, rb"[\x00-\x06]"  # Text has none of these bytes.
_NUMBER = r"[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?|-?[iI]nf"  # Not a code, such as 007


def content_of(path: Path) -> Value:
    """Return what a file holds. A table or any text has two parts for each column: numbers, and other cells."""
    if not path.exists():
        return Value("removed")
    if path.suffix.lower() in _FIGURES:
        return Value("figure")
    try:
        grid = _grid(path)
    except (ValueError, OSError, EOFError, csv.Error, zipfile.BadZipFile, CalamineError):
        return Value("other")  # It is neither a table nor text.
    parts = [Value(kind, cells=cells) for _, column in grid.items() for kind, cells in _split(column)]
    headers = np.array([*grid.iloc[0].fillna("")] if len(grid) else [], object)
    return Value("table file", shape=grid.shape, labels=(headers,), parts=tuple(parts))


def _grid(path: Path) -> pd.DataFrame:
    """Return the cells as text, with any header as the first row."""
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods"):
        return pd.concat(pd.read_excel(path, None, header=None, dtype=str, engine="calamine"), ignore_index=True)
    text = pd.read_parquet(path).to_csv(index=False) if suffix == ".parquet" else _text(path)
    header = text.lstrip().partition("\n")[0]
    separator = next((mark for mark in "\t;," if len(next(csv.reader([header], delimiter=mark), [])) > 1), None)
    separator = separator or ("," if suffix == ".csv" else " ")
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator == " ")
    grid = pd.DataFrame([row for row in rows if row], dtype=object)
    return grid.replace(r"^(-?\d+),(\d+(e[-+]\d+)?)$", r"\1.\2", regex=True) if separator == ";" else grid


def _text(path: Path) -> str:
    with pd.io.common.get_handle(path, "rb", compression="infer", is_text=False) as handles:
        start = handles.handle.read(_SAMPLE)
        is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if not is_wide and re.search(_CONTROL, start):
            raise ValueError("the file is binary")
        content = start + handles.handle.read()
    try:
        text = content.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:  # Whatever its encoding is, equal bytes then give equal text.
        text = content.decode("latin-1")
    return text.replace("\r\n", "\n")


def _split(column: pd.Series) -> Iterator[tuple]:
    codes, distinct = pd.factorize(column.fillna(""))
    words = pd.Series(distinct, dtype="string[pyarrow]").str.strip().replace(_SPELLINGS)
    is_number = words.str.fullmatch(f"(?:{_NUMBER})").to_numpy(bool)
    numbers = np.full(len(words), np.nan)
    numbers[is_number] = words[is_number].to_numpy(object).astype(float)
    yield "number", numbers[codes]
    yield "text", np.where(is_number | (words == "").to_numpy(bool), None, words.to_numpy(object))[codes]


def first_mismatch(name: str, ours: Value | None, theirs: Value | None, tolerance: Tolerance) -> Mismatch | None:
    """Return the first difference between two written files. None stands for a file that a side left alone."""
    place = f"the file ‘{name}’"
    if ours is None or theirs is None or (ours.kind == "removed") != (theirs.kind == "removed"):
        return Mismatch(place, _fate(theirs), _fate(ours))
    if ours.kind != theirs.kind:
        return Mismatch(place, *("text" if x.kind == "table file" else "not text" for x in (theirs, ours)))
    if ours.shape != theirs.shape:
        return Mismatch(place, *(f"{rows:,} lines of {columns} cells" for rows, columns in (theirs.shape, ours.shape)))
    found = []
    for part, (own, other) in enumerate(zip(ours.parts, theirs.parts, strict=True)):
        assert isinstance(own.cells, np.ndarray) and other.cells is not None
        rows = tolerance.first_difference(own.cells, other.cells)
        # pandas numbers the rows from 0, and R from 1.
        if rows and (part or theirs.names[0] or tolerance.first_difference(own.cells + 1, other.cells)):
            found.append((rows.start, part // 2, len(rows)))
    if not found:
        return None
    row, column, count = min(found)
    place += f", line {row + 1}, column {f'‘{title}’' if row and (title := theirs.names[column]) else column + 1}"
    if count > 1:
        return Mismatch(
            f"{place} or one of the next {count - 1:,} lines", "(only sums of these were kept)", "other values"
        )
    return Mismatch(place, _cell(theirs, row, column), _cell(ours, row, column))


def _fate(file: Value | None) -> str:
    if file is None:
        return "not written"
    return "removed" if file.kind == "removed" else "written"


def _cell(table: Value, row: int, column: int) -> str:
    number, word = (_known(part.cells)[row] for part in table.parts[2 * column : 2 * column + 2])
    return shown_cell(word or number)


def _known(cells: Cells | None) -> np.ndarray:
    assert cells is not None
    return cells if isinstance(cells, np.ndarray) else cells.first
