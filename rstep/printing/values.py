"""R's `print` for vectors, matrices, data frames and lists."""

import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rstep.number_format import format_numbers
from rstep.printing import layout
from rstep.printing.blocks import Block, ConsoleText, Grid, RowLabels
from rstep.printing.reports import Reportable
from rstep.printing.vector_cells import in_quotes
from rstep.vectors.atomic import Position


def cells(values: Any, digits: int | None = None, quote: bool = False) -> list[str]:
    """Return one vector's values as text, with numbers in a common format."""
    array = np.asarray(values)
    if array.dtype.kind == "f":
        return format_numbers(array.tolist(), digits)
    return [_cell(value, quote) for value in array.tolist()]


def _cell(value: object, quote: bool) -> str:
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str):
        return ConsoleText.of(value, in_quotes(value) if quote else layout.escaped(value))
    if value is pd.NA:
        return "NA"
    return "<NA>" if value is None or value != value else str(value)


def omitted(count: int, unit: str) -> list[str]:
    return [f' [ reached getOption("max.print") -- omitted {count} {unit} ]'] if count > 0 else []


def vector_block(values: Any, names: RowLabels | None = None, digits: int | None = None) -> Block:
    array = np.ravel(values)
    is_text = array.dtype.kind in "UO"
    if not array.size:
        return f"{'character' if is_text else {'i': 'integer', 'b': 'logical'}.get(array.dtype.kind, 'numeric')}(0)"

    def showing(most: int) -> list[str | Grid]:
        texts = cells(array[:most], digits, quote=True)
        shown = layout.indexed_vector(texts, not is_text) if names is None else Grid.vector(names[:most], texts)
        return [shown, *omitted(array.size - most, "entries")]

    return showing


def frame_block(frame: pd.DataFrame, rows: RowLabels, headers: Sequence[str], joint: Sequence[range] = ()) -> Block:
    """Lay out a data frame, or a numeric or logical matrix.

    Each column has its own format, unless in a `joint` group.
    """

    def showing(most: int) -> list[str | Grid]:
        shown = frame.iloc[: most // max(1, frame.shape[1])]
        columns = [cells(each.astype(object) if each.dtype.kind in "biu" else each) for _, each in shown.items()]
        for group in joint:
            texts = iter(cells(shown.iloc[:, group].to_numpy().ravel(order="F")))
            columns[group.start : group.stop] = [[next(texts) for _ in shown.index] for _ in group]
        return [Grid(rows[: len(shown)], headers, columns), *omitted(len(frame) - len(shown), "rows")]

    return showing


def value_blocks(value: Any, path: str = "") -> list[Block]:
    """Return what R prints for a part of a result. `path` is what leads to it within a list, as in $fit."""
    if isinstance(value, Reportable):
        return value._blocks()
    if isinstance(value, Mapping):
        paths = {name: path + "$" + (name if re.fullmatch(r"[A-Za-z.][\w.]*", name) else f"`{name}`") for name in value}
        return list_blocks((paths[name], value_blocks(item, paths[name])) for name, item in value.items())
    if isinstance(value, np.ndarray) and value.ndim == 2:
        rows, headers = layout.numbered_rows(len(value)), layout.numbered_columns(value.shape[1])
        return [frame_block(pd.DataFrame(value), rows, headers)]
    if type(value) in (list, tuple, str, float, int, bool) or isinstance(value, np.generic | np.ndarray | Position):
        return [vector_block(value)]
    return ["NULL" if value is None else repr(value)]


def list_blocks(parts: Iterable[tuple[str, list[Block]]]) -> list[Block]:
    """Put each part of a list under its title, with a blank line after it."""
    return [block for title, blocks in parts for block in (title, *blocks, "")] or ["list()"]


def attribute_blocks(attributes: Mapping[Any, Any]) -> list[Block]:
    """Return what follows a value with attributes."""
    titled = {f'attr(,"{name}")': value for name, value in attributes.items()}
    return [block for title, value in titled.items() for block in (title, *value_blocks(value, title))]


def vector_text(values: Any) -> str:
    return layout.as_text([vector_block(values)])


def value_text(value: Any) -> str:
    return layout.as_text(value_blocks(value))


def list_cell(value: object) -> str:
    """Write one element of a matrix of arbitrary objects."""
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
