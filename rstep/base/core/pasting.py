"""Joining values into text, and C's formats."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import count, cycle, islice
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.dots import in_order
from rstep.base.core.language import Language, as_one_value, parts_as_text
from rstep.base.registry import r_function
from rstep.errors import DataError, DataWarning, RStepError, quoted, warn
from rstep.number_format import format_number
from rstep.printing.layout import pad
from rstep.printing.plain_values import list_parts
from rstep.printing.vector_cells import doubles, string_list, words
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_numeric, text

_FEW_ROWS = 1000
_FORMAT = re.compile(r"%(?:%|(?:(\d+)\$)?([-+ 0#]*)(\*|\d*)(?:\.(\*|\d*))?([disfeEgGxXo])|)")


def text_values(x: Any, name: str = "x") -> Atomic:
    """Return an argument as text, as R's functions of text read it. A list gives a string for each part."""
    if form_of(x) not in ("list", "frame"):
        found = atomic(parts_as_text(x) if isinstance(x, Language) else x, name)
        return found if isinstance(found.values, Text) else found.holding(text(string_list(found.values)))
    parts = x.items() if form_of(x) == "frame" else list_parts(x)
    return Atomic.of(text(string_list(atomic(as_one_value(part, name)).values)[0] for _, part in parts))


def one_string(argument: str, value: Any) -> str:
    """Return an argument that must be one string, and not NA."""
    found = atomic(value, argument).values
    if not isinstance(found, Text) or len(found) != 1 or found.values[0] is None:
        raise DataError(f"'{argument}' must be one string")
    return found.values[0]


def _kinds_of_row(columns: Sequence[Vector], size: int) -> np.ndarray | None:
    """Number the different rows of factors and numbers. Return None where that would take as long as writing them."""
    kinds = np.zeros(size, np.intp)
    for column in (column for column in columns if len(column) > 1):
        if len(column) < size or isinstance(column, Text) or getattr(column, "exact", None) is not None:
            return None
        codes = column.codes + 1 if isinstance(column, Factor) else pd.factorize(column.values.view(np.uint64))[0]
        kinds = pd.factorize(kinds * (codes.max() + 1) + codes)[0]
    return kinds


def _side_by_side(columns: Sequence[Vector], separator: str) -> Text:
    size = max(map(len, columns), default=0)
    if size > _FEW_ROWS and (kinds := _kinds_of_row(columns, size)) is not None and kinds.max() < size // 2:
        rows = np.empty(kinds.max() + 1, np.intp)  # Each different row is written once.
        rows[kinds] = np.arange(size)
        return _side_by_side([each.take(rows) if len(each) > 1 else each for each in columns], separator).take(kinds)
    filled = [islice(cycle(words(column) or [""]), size) for column in columns]
    return text(map(separator.join, zip(*filled, strict=True)))


def _is_not_collapsed(given: Mapping[str, Any], _: object) -> bool:
    return "collapse" not in given


# How a number is written depends on its column's type, and so on all its values.
_OF_LABELS = {"rows": "each", "only_if": _is_not_collapsed, "needs": "levels", "reads_codes": False}


@r_function(gives="unnamed text without NA", reads_names=False, **_OF_LABELS)
def paste(*values: Any, sep: str = " ", collapse: str | None = None, **named: Any) -> Any:
    """Join vectors element by element, and with `collapse` into one string.

    Examples:
        >>> R.print(R.paste("x", [1, 2], sep="_"))
        [1] "x_1" "x_2"
    """
    if "recycle0" in named:
        raise RStepError("paste has no 'recycle0': test for empty vectors first")
    joined = _side_by_side([text_values(value).values for _, value in in_order(values, named)], one_string("sep", sep))
    return Atomic.of(joined).to_python() if collapse is None else one_string("collapse", collapse).join(joined.values)


@r_function(gives="unnamed text without NA", reads_names=False, **_OF_LABELS)
def paste0(*values: Any, collapse: str | None = None, **named: Any) -> Any:
    """`paste` with nothing between the values.

    Examples:
        >>> R.print(R.paste0("x", [1, 2], collapse=" + "))
        [1] "x1 + x2"
    """
    return paste(*values, *named.values(), sep="", collapse=collapse)


@r_function(gives="unnamed text without NA", reads_names=False)
def toString(x: Any, *, collapse: str = ", ") -> str:
    """The values in one string, with commas between them.

    Examples:
        >>> R.print(R.toString([1, 2, 3]))
        [1] "1, 2, 3"
    """
    return paste(x, collapse=collapse)


@r_function(gives="unnamed text without NA", reads_names=False, rows="each")
def file_path(*values: Any, fsep: str = "/") -> Any:
    """Join the parts of a path. It is R's `file.path`.

    Examples:
        >>> R.print(R.file_path("data", "cars.csv"))
        [1] "data/cars.csv"
    """
    return paste(*values, sep=fsep) if all(len(text_values(value)) for value in values) else paste()


def c_number(value: float, flags: str, width: int, precision: int | None, letter: str) -> str:
    """Write one number in C's format. What is not finite is never filled with zeros."""
    if math.isfinite(value):
        layout = f"%{flags}{width or ''}{'' if precision is None else f'.{precision}'}{letter}"
        if letter in "xXo":
            return layout % (int(value) % 2**32)
        return layout % (int(value) if letter in "di" else value)
    sign = ""
    if "+" in flags and value > 0:
        sign = "+"
    elif " " in flags and letter not in "dixXo" and not value < 0:
        sign = " "
    return pad(sign + format_number(value), width, "-" not in flags)


class _Argument:
    """One of sprintf's vectors, recycled."""

    def __init__(self, values: Vector) -> None:
        self.words = words(values)
        numbers = as_numeric(values) if isinstance(values, Factor) else values
        self.numbers = doubles(numbers) if isinstance(numbers, Numbers) else None

    def number(self, row: int, letter: str) -> float:
        if self.numbers is None:
            raise DataError(f"invalid format '%{letter}': use %s for text")
        value = self.numbers[row % len(self.numbers)]
        if letter in "dixXo" and value == value and (abs(value) >= 2**31 or value != int(value)):
            raise DataError(f"invalid format '%{letter}': use %f, %e or %g for {format_number(value)}")
        return value


def _filled(layout: str, arguments: list[_Argument], row: int, used: set[int]) -> str:
    """Fill in one format from this row of the arguments, and note in `used` which of them it read."""
    places = count()

    def argument(place: int) -> _Argument:
        if not 0 <= place < len(arguments):
            raise DataError(f"too few arguments for the format {quoted([layout])}")
        used.add(place)
        return arguments[place]

    def size(spelled: str) -> int:
        return int(argument(next(places)).number(row, "d")) if spelled == "*" else int(spelled or 0)

    def field(found: re.Match[str]) -> str:
        place, flags, wide, decimals, letter = found.groups()
        if found[0] == "%%":
            return "%"
        if letter is None:
            raise DataError(f"unrecognised format in {quoted([layout])}: write %% for a percent sign")
        width, precision = size(wide), None if decimals is None else size(decimals)
        value = argument(int(place) - 1 if place else next(places))
        if width < 0:
            flags += "-"
        if letter == "s":
            word = value.words[row % len(value.words)].encode()[:precision].decode(errors="ignore")
            spaces = " " * (abs(width) - len(word.encode()))  # R counts bytes.
            return word + spaces if "-" in flags else spaces + word
        return c_number(value.number(row, letter), flags, abs(width), precision, letter)

    return _FORMAT.sub(field, layout)


@r_function(gives="unnamed text without NA", reads_names=False, rows="each")
def sprintf(fmt: Any, *values: Any) -> Any:
    """C's formats, over vectors.

    Examples:
        >>> R.print(R.sprintf("%.2f", [1, 2.5]))
        [1] "1.00" "2.50"
    """
    layouts, arguments = text_values(fmt, "fmt"), [_Argument(atomic(value).values) for value in values]
    lengths, used = [len(layouts), *(len(argument.words) for argument in arguments)], set[int]()
    if not all(lengths):
        return paste()
    if any(max(lengths) % length for length in lengths):
        raise DataError("arguments cannot be recycled to the same length")
    spelled = string_list(layouts.values) * (max(lengths) // len(layouts))
    made = text(None if each is None else _filled(each, arguments, row, used) for row, each in enumerate(spelled))
    if unused := len(arguments) - len(used):
        warn(f"{'one argument' if unused == 1 else 'arguments'} not used by format {quoted(spelled[:1])}", DataWarning)
    return Atomic.of(made).to_python()
