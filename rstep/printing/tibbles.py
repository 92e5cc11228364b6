"""The text of a tibble's `print` and `glimpse`. The rules are read off R's output in scripts/base_tibbles.R."""

import math
import re
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstep import settings
from rstep.errors import RStepError, plural, quoted
from rstep.language.names import make_names
from rstep.number_format import format_number, round_significant
from rstep.printing.layout import display_width, pad
from rstep.printing.list_cells import described, glimpsed, short_type
from rstep.printing.vector_cells import (
    doubles,
    in_quotes,
    is_plain_number,
    string_list,
    time_cells,
    vector_cells,
    words,
)
from rstep.vectors.atomic import flat
from rstep.vectors.list_columns import ListColumn, is_list_column
from rstep.vectors.values import Factor, Numbers, Text, Vector

_EPSILON = sys.float_info.epsilon
_UNSURE = "?"  # It stands for a last zero that R may or may not print.
_SIGNIFICANT = 3
_WIDEST_DECIMAL = 13
_SHORTEST_TEXT = 3
_SHORTEST_TITLE = 20
_SHORTEST_TYPE = 5
_MOST_FOOTER_LINES = 7
_GLUE = "\0"  # A space at which no line is broken


def _values(column: pd.Series) -> Vector | ListColumn:
    return column.array if is_list_column(column) else flat(column)


def _type(name: str, values: Vector | ListColumn) -> str:
    if isinstance(values, ListColumn):
        return "<list>" if values.names is None else "<named list>"
    if isinstance(values, Numbers) and (values.values.ndim > 1 or (values.clock and values.clock.is_span)):
        raise RStepError(
            f"column {quoted([name])} holds lengths of time or a matrix, which a tibble cannot show: use as_data_frame"
        )
    return f"<{short_type(values)}>"


def _words(values: Vector) -> list[str]:
    """Write each value by itself, with times cut to whole seconds."""
    if isinstance(values, Numbers) and values.clock:
        return [cell or "NA" for cell in time_cells(Numbers(np.floor(values.values), clock=values.clock))]
    return words(values)


def _title(name: str) -> str:
    return name if make_names([name]) == [name] else f"`{name}`"


def _cut(cell: str, width: int) -> str:
    if display_width(cell) <= width:
        return cell
    while display_width(cell) >= width:
        cell = cell[:-1]
    return cell + "…"


def _decimal(x: float) -> str:
    """Write a number to three significant digits. Where digits were lost, last zeros and a bare point stay."""
    if not math.isfinite(x) or x == 0:
        return format_number(x)
    decimals = max(0, _SIGNIFICANT - 1 - math.floor(math.log10(abs(x))))
    rounded = f"{round_significant(x, _SIGNIFICANT) if decimals else x:#.{decimals}f}"
    is_exact = math.isclose(float(rounded), x, rel_tol=2 * _EPSILON)
    return rounded.rstrip("0").removesuffix(".") if is_exact else rounded


def _on_the_point(cells: list[str]) -> list[str]:
    parts = [cell.partition(".") for cell in cells]
    before, after = max(len(p[0]) for p in parts), max(len(p[1] + p[2]) for p in parts)
    return [whole.rjust(before) + (point + fraction).ljust(after) for whole, point, fraction in parts]


def _scientific(numbers: list[float]) -> list[str]:
    powers = [int(f"{x:.{_SIGNIFICANT - 1}e}".partition("e")[2]) if math.isfinite(x) and x else None for x in numbers]
    present = [power for power in powers if power is not None]
    signed, digits = min(present, default=0) < 0, max((len(str(abs(power))) for power in present), default=0)
    mantissas = _on_the_point([_mantissa(x, power) for x, power in zip(numbers, powers, strict=True)])

    def tail_of(power: int) -> str:
        sign = "-" if power < 0 else "+"
        return "e" + (sign if signed else "") + str(abs(power)).rjust(digits)

    tails = ["" if power is None else tail_of(power) for power in powers]
    return [mantissa + tail.ljust(max(map(len, tails))) for mantissa, tail in zip(mantissas, tails, strict=True)]


def _mantissa(x: float, power: int | None) -> str:
    """Write the part of a number before its power of ten.

    In R, rounding error decides whether 1.8e-6 shows as 1.8 or 1.80. Going by logarithms comes close to it.
    """
    if power is None:
        return format_number(x)
    short, scaled = f"{x:.1e}".partition("e")[0], math.copysign(10 ** (math.log10(abs(x)) - power), x)
    if not math.isclose(x, float(f"{x:.1e}"), rel_tol=2 * _EPSILON):
        return _decimal(scaled)
    error = abs(scaled / float(short) - 1) / _EPSILON
    if short.endswith(".0") or error < 1.5:
        return short.removesuffix(".0")
    return short + ("0" if error > 4 else _UNSURE)


@dataclass(frozen=True)
class _Column:
    title: str
    type: str
    cells: list[str]
    narrow: list[str]  # For when there is too little room
    right: bool
    is_list: bool = False

    @classmethod
    def of(cls, name: str, values: Vector | ListColumn) -> "_Column":
        title, kind = _title(name), _type(name, values)
        if not len(values):
            return cls(title, kind, [], [], False)
        if isinstance(values, ListColumn):
            full, short = zip(*map(described, values.cells), strict=True)
            return cls(title, kind, list(full), list(short), False, True)
        if isinstance(values, Numbers) and is_plain_number(values) and values.kind != "logical":
            numbers = doubles(values)
            cells, narrow = _on_the_point([_decimal(x) for x in numbers]), _scientific(numbers)
            cells = narrow if len(cells[0]) > _WIDEST_DECIMAL else cells
            return cls(title, kind, cells, min(cells, narrow, key=lambda each: len(each[0])), True)
        if isinstance(values, Numbers):
            # Times have their hours even at midnight.
            cells = [f"{w} 00:00:00" if kind == "<dttm>" and w != "NA" and ":" not in w else w for w in _words(values)]
            return cls(title, kind, cells, cells, False)
        labels = string_list(values)
        unclear = any(label is not None and re.search(r'^$|^\s|\s$|["\\\n\t]', label) for label in labels)
        cells = vector_cells(values)
        if unclear:
            gap = " <NA>" if isinstance(values, Text) else "<NA>"
            cells = [gap if label is None else in_quotes(label) for label in labels]
        return cls(title, kind, cells, [_cut(cell, _SHORTEST_TEXT) for cell in cells], False)

    @property
    def most(self) -> int:
        return max(map(display_width, [self.title, self.type, *self.cells]))

    @property
    def least(self) -> int:
        kind = _cut(self.type, _SHORTEST_TYPE) if self.is_list else self.type
        return max(map(display_width, [_cut(self.title, _SHORTEST_TITLE), kind, *self.narrow]))

    def width_within(self, room: int) -> int:
        """Return the width that the column takes.

        A list with no room for its sizes leaves the rest to other columns.
        """
        if self.is_list and room < self.most:
            return min(room, max(map(display_width, [self.title, self.type, *self.narrow])))
        return min(room, self.most)

    def lines(self, width: int) -> list[str]:
        is_tight = (self.right or self.is_list) and max(map(len, self.cells)) > width
        cells = self.narrow if is_tight else self.cells
        kind = self.type if len(self.type) <= width else self.type[: width - 1] + ">"
        if self.right and any(_UNSURE in cell for cell in cells):
            raise RStepError(
                f"cannot tell how a tibble shows the powers of ten in {quoted([self.title])}: use as_data_frame"
            )
        return [pad(_cut(cell, width), width, self.right) for cell in (self.title, kind, *cells)]


def _widths(columns: list[_Column], room: int) -> list[int]:
    """Return the widths of as many columns as fit at their narrowest.

    What is left goes to the first that can use it.
    """
    widths = [column.least for column in columns]
    widths = widths[: int(np.sum(np.cumsum([width + 1 for width in widths]) <= room))]
    spare = room - sum(widths) - len(widths)
    wanted = [column.most - width for column, width in zip(columns, widths, strict=False)]
    if sum(wanted) <= spare:
        return [column.most for column in columns[: len(widths)]]
    if any(display_width(column.title) > _SHORTEST_TITLE for column in columns[: len(widths)]) or not widths:
        raise RStepError(
            "cannot shorten long column names as a tibble does: use as_data_frame, or select fewer columns"
        )
    for place, least in enumerate(widths):
        widths[place] = columns[place].width_within(least + spare)
        spare -= widths[place] - least
    return widths


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {plural(noun, count)}"


def _grouping(frame: pd.DataFrame, groups: Sequence[str]) -> str:
    return f"{', '.join(groups)} [{len(frame[list(groups)].drop_duplicates()):,}]"


def _footer(hidden: list[_Column], more: str, most_lines: int) -> list[str]:
    for count in range(len(hidden), 0, -1):
        listed = [f"{c.title} {c.type}".replace(" ", _GLUE) for c in hidden[:count]]
        if count < len(hidden):
            listed.append("…")
        lines = textwrap.wrap(
            f"{_counted(len(hidden), more + 'variable')}: {', '.join(listed)}",
            settings.current.width - 1,
            initial_indent="# \u2139 ",
            subsequent_indent="#   ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        if len(lines) <= most_lines:
            return [line.replace(_GLUE, " ") for line in lines]
    return []


def tibble_text(frame: pd.DataFrame, groups: Sequence[str], n: float | None) -> str:
    if n is None:
        n = 10 if len(frame) > 20 else 20
    count = int(min(len(frame), n))
    columns = [_Column.of(str(name), _values(column).take(np.arange(count))) for name, column in frame.items()]
    lines = [f"# A tibble: {len(frame):,} \u00d7 {frame.shape[1]:,}"]
    if groups:
        lines.append(f"# Groups:   {_grouping(frame, groups)}")
    stub = [label.rjust(len(str(count))) for label in ["", "", *map(str, range(1, count + 1))]]
    widths = _widths(columns, settings.current.width - len(stub[0])) if count else []
    if widths:
        lines += map(" ".join, zip(stub, *map(_Column.lines, columns, widths), strict=True))
    rest = [f"# \u2139 {_counted(len(frame) - count, 'more row')}"] if count < len(frame) else []
    footer = _footer(columns[len(widths) :], "more " if count else "", _MOST_FOOTER_LINES - len(rest))
    return "\n".join(lines + rest + footer)


def _glimpsed(values: Vector | ListColumn) -> list[str]:
    if isinstance(values, ListColumn):
        return list(map(glimpsed, values.cells))
    if is_plain_number(values):
        return [cell.strip() for cell in vector_cells(values)]
    needs_quotes = isinstance(values, Text) or (isinstance(values, Factor) and any("," in w for w in words(values)))
    return vector_cells(values, quote=True) if needs_quotes else _words(values)


def glimpse_text(frame: pd.DataFrame, groups: Sequence[str]) -> str:
    width, rows = settings.current.width, np.arange(min(len(frame), settings.current.width // 3))
    lines = [f"Rows: {len(frame):,}", f"Columns: {frame.shape[1]:,}"]
    if groups:
        lines.append(f"Groups: {_grouping(frame, groups)}")
    titles = [_title(str(name)) for name in frame.columns]
    for title, (_, column) in zip(titles, frame.items(), strict=True):
        values = _values(column)
        start = f"$ {pad(title, max(map(display_width, titles)), False)} {_type(title, values)} "
        lines.append(_cut(start + ", ".join(_glimpsed(values.take(rows))), width - 1))
    return "\n".join(lines)
