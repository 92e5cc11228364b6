"""R's `print` for the ordinary Python values that stand for R's: docs/base.md says which for which."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate, product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.errors import RStepError, plural
from rstep.language.names import make_names
from rstep.plotting.drawable import Drawable
from rstep.printing import layout
from rstep.printing.blocks import MAX_PRINT, Block, Grid
from rstep.printing.classical_tests import htest_blocks, is_own_test
from rstep.printing.labels import row_names
from rstep.printing.reports import Reportable
from rstep.printing.results import UnnamedList
from rstep.printing.tibbles import tibble_text
from rstep.printing.values import list_blocks, omitted
from rstep.printing.vector_cells import is_plain_number, survival_cells, unit_name, vector_cells, words
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.kinds import NoTitle, form_of
from rstep.vectors.list_columns import ListColumn
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.survival_columns import is_survival_column
from rstep.vectors.tibbles import groups_of
from rstep.vectors.values import Factor, Numbers, Text, Vector


def prints_itself(x: Any) -> bool:
    """Tell whether a value has a text of its own, as a result, a formula and a log-likelihood have."""
    is_own = isinstance(x, str | float) and getattr(type(x).__repr__, "__module__", "").startswith("rstep.")
    return is_own or isinstance(x, Reportable)


def plain_blocks(x: Any, quote: bool = True, with_rows: bool = True, path: str = "") -> list[Block]:
    """Return what R prints for any value. `path` is what leads to `x` within a list, as in $fit."""
    if isinstance(x, Drawable):
        return []
    if prints_itself(x) and type(x) is not UnnamedList:
        return x._blocks() if isinstance(x, Reportable) else [repr(x)]
    x = from_other_library(x)
    match form_of(x):
        case "NULL":
            return ["NULL"]
        case "atomic":
            return atomic_blocks(atomic(x), quote)
        case "frame" if (groups := groups_of(x)) is not None:
            return [tibble_text(x, groups, None)]
        case "frame":
            return _frame(x, with_rows)
        case "list" if isinstance(x, Mapping) and not x:
            return ["named list()"]
        case "list" if is_own_test(x):
            return htest_blocks(x)
        case "list":
            titled = [(path + _step(name, place), item) for place, (name, item) in enumerate(list_parts(x), 1)]
            blocks = list_blocks((title, plain_blocks(item, quote, with_rows, title)) for title, item in titled)
            if isinstance(x, dict) and (classes := getattr(x, "r_class", None)):
                blocks += ['attr(,"class")', *plain_blocks(list(classes), quote, with_rows)]
            return blocks
    if inspect.isroutine(x) or inspect.isclass(x):
        raise RStepError("a function has no R text to print: call it, and print its value")
    return [repr(x)]


def list_parts(x: Any) -> list[tuple[str, Any]]:
    """Return the parts of a list with their names. A part without a name has an empty one."""
    x = x.array if isinstance(x, pd.Series) else x
    if isinstance(x, list | tuple | ListColumn):
        names = x.r_names() if hasattr(x, "r_names") else None
        return list(zip(names or [""] * len(x), x, strict=True))
    return [(name if isinstance(name, str) else "", x[name]) for name in x]


def _step(name: str, place: int) -> str:
    if not name:
        return f"[[{place}]]"
    name = str(name)  # A repeated one equals nothing.
    return f"${name}" if name == "<NA>" or make_names([name]) == [name] else f"$`{name}`"


def axis_labels(index: pd.Index) -> list[str]:
    """Return names as R writes them. The labels of a table may be numbers or logicals, which are then its levels."""
    if isinstance(index, pd.MultiIndex):
        return row_names(index)
    if isinstance(index, pd.CategoricalIndex) or index.dtype.kind in "fb":
        return words(flat(index), "<NA>")
    return ["<NA>" if gap else label for label, gap in zip(row_names(index), index.isna(), strict=True)]


def atomic_blocks(x: Atomic, quote: bool = True) -> list[Block]:
    if x.is_table:
        return _table(x, quote)
    if len(x.shape) == 2:
        return _matrix(x, quote)
    values = x.values
    if isinstance(values, Factor):
        if not len(x):
            return ["ordered()" if values.ordered else "factor()", _levels(values)]
        return [*_vector(x, False), _levels(values)]
    if isinstance(values, Numbers) and values.clock and values.clock.is_span and len(x):
        unit, bare = unit_name(values.clock), replace(values, clock=None)
        if len(x) == 1:
            return [f"Time difference of {vector_cells(bare)[0]} {unit}"]
        return [f"Time differences in {unit}", *_vector(x.holding(bare), quote)]
    return _vector(x, quote) if len(x) else [_empty(x)]


def _empty(x: Atomic) -> str:
    if not isinstance(x.values, Numbers):
        kind = "character"
    elif clock := x.values.clock:
        return f"{'Time difference' if clock.is_span else clock.r_class} of length 0"
    else:
        kind = x.values.kind.replace("double", "numeric")
    return f"{kind}(0)" if x.names is None else f"named {kind}(0)"


def _vector(x: Atomic, quote: bool) -> list[Block]:
    count = len(x) if len(x) <= MAX_PRINT + 1 else MAX_PRINT
    texts = vector_cells(x.values.take(np.arange(count)), quote)
    if x.names is None:
        return [layout.indexed_vector(texts, is_plain_number(x.values)), *omitted(len(x) - count, "entries")]
    return [Grid.vector(axis_labels(x.names[:count]), texts), *omitted(len(x) - count, "entries")]


def _levels(factor: Factor) -> str:
    """Return the line of a factor's levels. Those that do not fit give way to dots and the last."""
    levels = ["<NA>" if level is None else layout.escaped(level) for level in factor.levels]
    between, room = " < " if factor.ordered else " ", settings.current.width - 15
    ends = list(accumulate(layout.display_width(level) + len(between) for level in levels))
    if len(levels) < 2 or ends[-1] <= room:
        return "Levels: " + between.join(levels)
    fitting = sum(end <= room for end in ends)
    shown = [*levels[: fitting - 1], "...", levels[-1]] if fitting > 1 else [levels[0], "..."]
    return f"{len(levels)} Levels: " + between.join(shown)


def _matrix(x: Atomic, quote: bool) -> list[Block]:
    (height, width), (rows, headers) = x.shape, x.labels
    if not height and not width:
        return ["<0 x 0 matrix>"]
    stub_width = 0 if height or rows is not None else len("[1,]")
    count = min(height, MAX_PRINT // max(1, width))
    columns = [vector_cells(x.values.take(np.arange(count) + j * height), quote) for j in range(width)]
    grid = Grid(
        (layout.numbered_rows(height) if rows is None else axis_labels(rows))[:count],
        layout.numbered_columns(width) if headers is None else axis_labels(headers),
        columns,
        right=not isinstance(x.values, Text),
        stub_width=stub_width,
    )
    return [grid, *omitted(height - count, "rows")]


def _table(x: Atomic, quote: bool) -> list[Block]:
    """Lay out a table of R's, in which all cells share a format and a gap is blank."""
    axes = [axis for axis in x.labels if axis is not None]
    if any(isinstance(axis, pd.MultiIndex) for axis in axes):
        raise RStepError("this Series is not a whole table in R's order: print it with Python's print")
    if not len(x):
        return [f"< table of extent {' x '.join(map(str, x.shape))} >"]
    texts = ["" if gap else cell for cell, gap in zip(vector_cells(x.values), x.values.missing(), strict=True)]
    if is_plain_number(x.values):
        width = max(map(len, texts))
        texts = [cell.rjust(width) for cell in texts]
    labels = [axis_labels(axis) for axis in axes]
    if x.is_titled_matrix:  # It shows its gaps, and each column has a format of its own.
        parts = np.split(np.arange(len(x)), prod(x.shape[1:]))
        texts = [cell for part in parts for cell in vector_cells(x.values.take(part), quote)]
    has_titles = not isinstance(axes[0].name, NoTitle)
    if len(axes) == 1:
        grid = Grid.vector(labels[0], texts)
        return [str(axes[0].name), grid] if has_titles else [grid]
    columns = [texts[start : start + x.shape[0]] for start in range(0, len(x), x.shape[0])]
    titles = (str(axes[0].name), str(axes[1].name)) if has_titles else None
    right = not isinstance(x.values, Text)
    grids = [
        Grid(labels[0], labels[1], columns[start : start + x.shape[1]], right=right, titles=titles)
        for start in range(0, len(columns), x.shape[1])
    ]
    if len(axes) == 2:
        return [grids[0]]
    slices = [
        [f"{axis.name} = {one}" if has_titles else one for one in np.where(axis.isna(), "NA", axis_labels(axis))]
        for axis in axes[2:]
    ]
    headings = (", ".join([", ", *reversed(each)]) for each in product(*reversed(slices)))
    return [block for heading, grid in zip(headings, grids, strict=True) for block in (heading, "", grid, "")]


def frame_columns(frame: pd.DataFrame) -> list[tuple[str, Vector]]:
    """Return a frame's columns with their names. A column that is a matrix counts as its columns."""
    found: list[tuple[str, Vector]] = []
    for name, column in frame.items():
        values = flat(column, str(name))
        if isinstance(values, Numbers) and values.values.ndim == 2:
            parts = values.column_names or range(1, values.values.shape[1] + 1)
            found += [(f"{name}.{p}", Numbers(v, values.kind)) for p, v in zip(parts, values.values.T, strict=True)]
        else:
            found.append((str(name), values))
    return found


def _frame(frame: pd.DataFrame, with_rows: bool) -> list[Block]:
    if not frame.shape[1]:
        return [f"data frame with 0 columns and {len(frame)} {plural('row', len(frame))}"]
    if not len(frame):
        names = [str(name) for name in frame.columns]
        return [layout.indexed_vector(names, right=False), "<0 rows> (or 0-length row.names)"]
    shown = frame.iloc[: MAX_PRINT // frame.shape[1]]
    if any(map(is_survival_column, (parts := [column for _, column in shown.items()]))):
        texts = [survival_cells(one.array.rows) if is_survival_column(one) else one.array for one in parts]
        shown = pd.DataFrame(dict(enumerate(texts))).set_axis(shown.index).set_axis(shown.columns, axis=1)
    headers = [name for name, _ in frame_columns(shown)]
    columns: list[list[str]] = []
    for name, column in shown.items():  # The columns of a matrix share a format.
        values = flat(column, str(name))
        cells = vector_cells(values.flat() if isinstance(values, Numbers) else values)
        columns += [cells[start : start + len(shown)] for start in range(0, len(cells), len(shown))]
    grid = Grid(shown.index if with_rows else [""] * len(shown), headers, columns)
    if left := len(frame) - len(shown):
        return [grid, f" [ reached 'max' / getOption(\"max.print\") -- omitted {left} rows ]"]
    return [grid]
