"""Numbers as text in a chosen layout."""

import math
import re
from dataclasses import replace
from typing import Any

import pandas as pd

from rstep import settings
from rstep.arguments import flag, one_of, truncated, whole_number
from rstep.base.core.language import Language, deparse
from rstep.base.core.pasting import c_number, one_string
from rstep.base.registry import r_function
from rstep.errors import DataError, RStepError, UnsupportedError
from rstep.number_format import format_numbers
from rstep.printing.layout import display_width, field_width, pad, padded
from rstep.printing.vector_cells import doubles, number_cells, time_cells, words
from rstep.vectors import times
from rstep.vectors.atomic import atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.values import Numbers, text

_ALWAYS = 1000  # A penalty that is more than any number is wide


def _with_marks(number: str, mark: str) -> str:
    """Put the mark between each three digits before the point."""
    return re.sub(r"\d+", lambda whole: re.sub(r"\B(?=(\d{3})+$)", lambda _: mark, whole[0]), number, count=1)


def _justified(cells: list[str], width: int, justify: str) -> list[str]:
    if justify == "centre":
        cells = [" " * ((width - display_width(cell)) // 2) + cell for cell in cells]
    return cells if justify == "none" else padded(cells, width, justify == "right")


def _numbers(values: Numbers, digits: int | None, nsmall: int, scientific: bool | int | None) -> list[str]:
    if values.kind != "double":
        return number_cells(values)
    penalty = settings.current.scipen if scientific is None else scientific
    if pd.api.types.is_bool(penalty):
        penalty = -_ALWAYS if penalty else _ALWAYS
    with settings.using(replace(settings.current, scipen=whole_number("scientific", penalty))):
        return [cell.strip() for cell in format_numbers(doubles(values), digits, nsmall)]


@r_function()
def format(
    x: Any,
    trim: bool = False,
    digits: int | None = None,
    nsmall: int = 0,
    justify: str | None = None,
    width: int | None = None,
    *,
    scientific: bool | int | None = None,
    big_mark: str = "",
    format: str | None = None,
) -> Any:
    """Values as text of one width. A date takes a `format` such as "%Y".

    Examples:
        >>> R.print(R.format([1, 10.5], nsmall=2))
        [1] " 1.00" "10.50"
    """
    if isinstance(x, Language):
        return deparse(x)
    if form_of(x) == "frame":
        shared: dict[str, Any] = {"scientific": scientific, "big_mark": big_mark}
        columns = [_format(column, trim, digits, nsmall, justify or "none", width, **shared) for _, column in x.items()]
        return pd.concat(columns, axis=1) if columns else x.copy()
    if x is None:
        return "NULL"
    found = atomic(x)
    values, least = found.values, truncated("width", width or 0, 0)
    if isinstance(values, Numbers) and values.clock:
        layout = trim if isinstance(trim, str) else format  # For a date, R's second argument is the format.
        return found.holding(text(_times(values, layout, digits))).to_python()
    if format is not None:
        raise DataError("'format' is for dates: use formatC or sprintf for numbers")
    if not isinstance(values, Numbers):
        cells, justify = words(values), one_of("justify", justify or "left", ("left", "right", "centre", "none"))
        return found.holding(text(_justified(cells, max(least, field_width(cells)), justify))).to_python()
    digits = None if digits is None else truncated("digits", digits, 1, 22)
    cells = _numbers(values, digits, truncated("nsmall", nsmall, 0, 20), scientific)
    mark, trim = one_string("big_mark", big_mark), flag("trim", trim)
    marked = [_with_marks(cell, mark) for cell in cells] if mark else cells
    # Marks widen the field that the digits alone would have had.
    added = max((len(new) - len(old) for new, old in zip(marked, cells, strict=True)), default=0) if mark else 0
    least = least if trim else max([least, *map(len, cells)]) + added
    return found.holding(text([cell.rjust(least) for cell in marked])).to_python()


_format = format  # Within the function, its name is an argument.


def _times(values: Numbers, layout: str | None, digits: int | None) -> list[str | None]:
    assert values.clock
    if digits is not None:
        raise RStepError("'digits' is not implemented for dates and times: format as_numeric(x)")
    if layout is None or values.clock.is_span:
        return time_cells(values)
    labels = times.as_pandas(values.values, values.clock).strftime(layout)
    return [label if isinstance(label, str) else None for label in labels]


@r_function(rows="each")
def formatC(
    x: Any, width: int = 0, digits: int | None = None, format: str | None = None, flag: str = "", *, big_mark: str = ""
) -> Any:
    """Each value in C's format: "d", "f", "e", "E", "g", "G" or "s".

    Examples:
        >>> R.print(R.formatC(3.14159, digits=2, format="f"))
        [1] "3.14"
    """
    found, width = atomic(x), whole_number("width", width)
    values = found.values
    digits = None if digits is None else int(digits)
    if width < 0:
        flag += "-"
    if not re.fullmatch("[-+ 0#]*", flag):
        raise UnsupportedError("'flag' may hold only the characters -, +, 0, # and space")
    if not isinstance(values, Numbers):
        return found.holding(text(pad(word, abs(width), "-" not in flag) for word in words(values))).to_python()
    if values.kind == "logical" or values.clock:
        raise DataError("formatC takes numbers or text: use format for logical values and dates")
    letter = one_of("format", format or ("d" if values.kind == "integer" else "g"), list("dfeEgG"))
    width = digits + 1 if not width and digits is not None else abs(width)
    precision = 4 if digits is None else digits
    numbers = doubles(values)
    odd_width = max((len(c_number(v, "", 0, None, "f")) for v in numbers if not math.isfinite(v)), default=0)

    def cell(value: float) -> str:
        if not math.isfinite(value):
            return c_number(value, "-" if "-" in flag else "", max(width, odd_width), None, "f")
        plain = c_number(value, flag, width, None if letter == "d" else precision, letter)
        return pad(_with_marks(plain.strip(), big_mark), len(plain), "-" not in flag) if big_mark else plain

    return found.holding(text(map(cell, numbers))).to_python()
