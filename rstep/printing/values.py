"""R's `print` for vectors, matrices, data frames and lists."""

import re
import sys
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rstep.number_format import format_numbers
from rstep.printing import layout, recording

MAX_PRINT = 99_999


def cells(values: Any, digits: int | None = None, quote: bool = False) -> list[str]:
    """One vector's values as text, with numbers in a common format."""
    array = np.asarray(values)
    if array.dtype.kind == "f":
        return format_numbers(array.tolist(), digits)
    return [_cell(value, quote) for value in array.tolist()]


def _cell(value: object, quote: bool) -> str:
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str):
        printed = '"' + layout.escaped(value).replace('"', '\\"') + '"' if quote else layout.escaped(value)
        return recording.TextCell.of(value, printed)
    if value is pd.NA:
        return "NA"
    return "<NA>" if value is None or value != value else str(value)


def row_names(index: pd.Index) -> list[str]:
    """The names that R's console has for a data frame's rows: pandas' own numbering starts one lower.

    A report or a notebook shows the index itself.
    """
    if index.name is None and pd.api.types.is_integer_dtype(index) and not recording.current.get():
        return ["NA" if label is pd.NA else str(label + 1) for label in index.tolist()]
    return index_labels(index)


def index_labels(index: pd.Index) -> list[str]:
    if isinstance(index, pd.MultiIndex):  # As R's interaction() and unlist() join names
        return [
            ".".join(parts)
            for parts in zip(*map(_labels, map(index.get_level_values, range(index.nlevels))), strict=True)
        ]
    return _labels(index)


def _labels(index: pd.Index) -> list[str]:
    # Converted together, dates at midnight lose their time of day.
    return [str(label) for label in (index.astype(str) if isinstance(index, pd.DatetimeIndex) else index)]


def _most_printed() -> int:
    """A report written to a file leaves nothing out."""
    report = recording.current.get()
    return sys.maxsize if report and report.whole else MAX_PRINT


def _cut_short(text: str, omitted: int, unit: str) -> str:
    return text + (f'\n [ reached getOption("max.print") -- omitted {omitted} {unit} ]' if omitted > 0 else "")


def vector_text(values: Any, names: Sequence[str] | None = None, digits: int | None = None) -> str:
    array, most = np.ravel(values), _most_printed()
    is_text = array.dtype.kind in "UO"
    if not array.size:
        return f"{'character' if is_text else {'i': 'integer', 'b': 'logical'}.get(array.dtype.kind, 'numeric')}(0)"
    texts = cells(array[:most], digits, quote=True)
    text = layout.indexed_vector(texts, not is_text) if names is None else layout.named_vector(names[:most], texts)
    return _cut_short(text, array.size - most, "entries")


def frame_text(
    frame: pd.DataFrame,
    row_labels: Sequence[str] | None = None,
    column_labels: Sequence[str] | None = None,
    joint: Sequence[range] = (),
) -> str:
    """A data frame, or a numeric or logical matrix. Each column has its own format, unless in a `joint` group."""
    shown = frame.iloc[: _most_printed() // max(1, frame.shape[1])]
    rows = [str(label) for label in shown.index] if row_labels is None else row_labels[: len(shown)]
    columns = [cells(column.astype(object) if column.dtype.kind in "biu" else column) for _, column in shown.items()]
    for group in joint:
        texts = iter(cells(shown.iloc[:, group].to_numpy().ravel(order="F")))
        columns[group.start : group.stop] = [[next(texts) for _ in rows] for _ in group]
    text = layout.grid(rows, column_labels or [str(label) for label in frame.columns], columns)
    return _cut_short(text, len(frame) - len(shown), "rows")


def value_text(value: Any, path: str = "") -> str:
    """Any value. `path` is what leads to it within a list, as in $fit."""
    if value is None:
        return "NULL"
    if isinstance(value, Mapping):
        paths = {name: path + "$" + (name if re.fullmatch(r"[A-Za-z.][\w.]*", name) else f"`{name}`") for name in value}
        return (
            "\n".join(f"{paths[name]}\n{value_text(item, paths[name])}\n" for name, item in value.items()) or "list()"
        )
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return frame_text(
            pd.DataFrame(value), layout.numbered_rows(len(value)), layout.numbered_columns(value.shape[1])
        )
    if type(value) in (list, tuple, str, float, int, bool) or isinstance(value, np.generic | np.ndarray):
        return vector_text(value)
    return repr(value)


def attributes_text(attributes: Mapping[str, Any]) -> str:
    """The lines that follow a value with attributes."""
    return "".join(f'\nattr(,"{name}")\n' + value_text(value, f'attr(,"{name}")') for name, value in attributes.items())


def list_cell(value: object) -> str:
    """One element of a matrix of arbitrary objects."""
    if value is None:
        return "NULL"
    if isinstance(value, str) and type(value) is not str:
        return str.__str__(value)
    if isinstance(value, Real | np.generic | str):
        return cells([value], quote=True)[0]
    if isinstance(value, list | tuple | np.ndarray | pd.Series):
        array = np.ravel(value)
        kind = {"f": "numeric", "i": "integer", "b": "logical"}.get(array.dtype.kind, "character")
        return list_cell(array[0]) if array.size == 1 else f"{kind},{array.size}"
    return type(value).__name__
