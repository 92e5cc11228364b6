"""The text of R's `str`."""

from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.errors import RStepError, plural
from rstep.number_format import format_numbers
from rstep.printing.layout import display_width, pad
from rstep.printing.plain_values import axis_labels, list_parts, prints_itself
from rstep.printing.vector_cells import doubles, in_quotes, number_cells, time_cells, vector_cells
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.tibbles import groups_of
from rstep.vectors.values import Factor, Numbers, Text, Vector, text

_TYPES = {"logical": "logi", "integer": "int", "double": "num"}
_LONGEST_STRING = 128


def structure(x: Any, indent: str = " ", is_column: bool = False) -> str:
    """Return what R's `str` prints for a value. The lines after the first start with `indent`."""
    x, is_top = from_other_library(x), indent == " "
    form = form_of(x)
    if form in ("function", "object") or (prints_itself(x) and not isinstance(x, pd.Series)):
        raise RStepError(f"str cannot show a {type(x).__name__}, whose parts are not R's: print it, or use help")
    if form == "NULL":
        return " NULL"
    if form == "atomic":
        return _atomic(atomic(x), indent, is_column)
    if (groups := groups_of(x)) is not None:  # R goes on to list the rows of each group, which is left out here.
        short, own = ("gropd_df", "grouped_df/") if groups else ("tibble", "")
        title = f"{short} [{len(x):,} \u00d7 {x.shape[1]:,}] (S3: {own}tbl_df/tbl/data.frame)"
        return "\n".join([title, *_parts(list(x.items()), indent)])
    if form == "frame":
        parts = [(str(name), column.rename(name or "")) for name, column in x.items()]
        title = f"'data.frame':\t{len(x)} obs. of  {len(parts)} {plural('variable', len(parts))}"
        if parts:
            title += ":"
    elif parts := list_parts(x):
        title = f"List of {len(parts)}"
    else:
        title = " Named list()" if isinstance(x, dict) else " list()"
    return "\n".join([title, *_parts(parts, indent, form == "frame" and is_top)])


def _parts(parts: list[tuple[str, Any]], indent: str, are_columns: bool = False) -> list[str]:
    width = max((display_width(name) for name, _ in parts), default=0)
    return [f"{indent}$ {pad(name, width, False)}:{structure(x, indent + ' ..', are_columns)}" for name, x in parts]


def _atomic(x: Atomic, indent: str, is_column: bool) -> str:
    values, inner = x.values, indent + " .."
    if isinstance(values, Numbers) and values.values.ndim == 2:
        raise RStepError("str cannot show a column that is a matrix: leave it out")
    extent = "[" + ", ".join(f"1:{size}" if size else "0 " for size in x.shape)
    extent += "(1d)]" if x.is_table and len(x.shape) == 1 else "]"
    if isinstance(values, Factor):
        first = _factor(values)
    elif isinstance(values, Numbers) and values.clock:
        first = _dates(values, "" if is_column else extent, indent == " ")
    else:
        kind = " chr" if isinstance(values, Text) else " " + _TYPES[values.kind]
        if x.is_table:
            kind = " 'table'" + kind
        elif x.names is not None:
            kind = " Named" + kind
        if x.is_table or len(x.shape) == 2:
            kind += " " + extent
        elif len(x) > 1:
            kind += " " if is_column else " " + extent
        elif not len(x) and not is_column:
            kind += "(0)"
        first = kind + " " + _first_values(values, settings.current.width - 4 - len(kind) if indent == " " else None)
    labels = [None if axis is None else text(axis_labels(axis)) for axis in x.labels]
    if all(axis is None for axis in labels):
        return first
    if len(labels) == 1 and not x.is_table:
        return f'{first}\n{indent}- attr(*, "names")={structure(labels[0], inner)}'
    titles = [str(axis.name) if x.is_table and axis is not None else "" for axis in x.labels]
    parts = _parts(list(zip(titles, labels, strict=True)), inner)
    return "\n".join([first, f'{indent}- attr(*, "dimnames")=List of {len(labels)}', *parts])


def _start(values: Vector, count: int) -> Any:
    return values.take(np.arange(min(count, len(values))))


def _listed(cells: list[str], total: int) -> str:
    return " ".join(cells) + (" ..." if total > len(cells) else "")


def _first_values(values: Numbers | Text, room: int | None, strings: int = 4) -> str:
    """List the first values. Text fills the `room` if there is one, and otherwise shows so many `strings`."""
    if isinstance(values, Text):
        cells = vector_cells(_start(values, strings if room is None else room), quote=True)
        if room is not None:
            cells = cells[: max(1, sum(end < room for end in accumulate(display_width(cell) + 1 for cell in cells)))]
        cut = '"| __truncated__'
        cells = [cell[: _LONGEST_STRING - len(cut)] + cut if len(cell) > _LONGEST_STRING else cell for cell in cells]
    elif values.kind == "double":
        shown = doubles(_start(values, 10))
        shown = shown if all(map(_is_short, shown)) else shown[:5]
        cells = [_shortened(cell.strip()) for cell in format_numbers(shown, 3)]
    else:
        cells = number_cells(_start(values, 6 if values.kind == "logical" else 10))
    return _listed(cells, len(values))


def _shortened(number: str) -> str:
    if "." not in number:
        return number
    return number.removesuffix("e+00") if "e" in number else number.rstrip("0").removesuffix(".")


def _is_short(x: float) -> bool:
    return x != x or x == 0 or (1e-10 < abs(x) < 1e10 and abs(x - float(f"{x:.3g}")) <= 9e-16 * abs(x))


def _factor(factor: Factor) -> str:
    levels, between = [in_quotes(level) for level in factor.levels[:9]], "<" if factor.ordered else ","
    shown = levels[: 1 + sum(end <= 13 for end in accumulate(len(level) + 1 for level in levels))]
    count = len(factor.levels)
    if count > len(shown):
        shown.append("..")
    listed = " " + between.join(shown) if count else ""
    codes = ["NA" if code < 0 else str(code + 1) for code in factor.codes[:10]]
    kind = "Ord.factor" if factor.ordered else "Factor"
    return f" {kind} w/ {count} {plural('level', count)}{listed}: {_listed(codes, len(factor))}"


def _dates(values: Numbers, extent: str, is_top: bool) -> str:
    assert values.clock
    if values.clock.is_span or not len(values):
        raise RStepError("str cannot show differences of times, or no dates: use as_numeric")
    room = settings.current.width - 4 if is_top else None
    return f" {values.clock.r_class}{extent}, format: {_first_values(text(time_cells(values)), room, 2)}"
