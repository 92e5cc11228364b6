"""R's operators, as they act inside I() and other calls."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.dates import time_arithmetic
from rstep.base.core.factors import cross
from rstep.base.core.maths import whole_if_all_are
from rstep.base.core.vectors import sequence
from rstep.base.formula_table import formula_function
from rstep.errors import DataError, FormulaError, RDifferenceWarning, did_you_mean, quoted, warn
from rstep.numerics.arrays import Floats, Positions
from rstep.vectors.comparison import comparable, narrow_operands, refuse_clock
from rstep.vectors.values import (
    Factor,
    Numbers,
    Text,
    Vector,
    as_factor,
    as_text,
    logical,
    numbers,
    recycled,
    single_number,
    vector,
)

_ARITHMETIC: dict[str, Callable[[Floats, Floats], Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": lambda base, power: np.where(power == 2, base * base, np.power(base, power)),
    "%%": np.mod,
    "%/%": np.floor_divide,
}
_COMPARISONS = {
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}


def unary(operator: str, operand: object) -> Numbers:
    value = numbers(operand)
    if operator == "!":
        return logical(value.values == 0, np.isnan(value.values))
    if operator not in ("+", "-"):
        raise FormulaError(f"the operator {operator} cannot be used inside a variable")
    if value.clock and not value.clock.is_span:
        refuse_clock(value, f"unary {operator}")
    if value.exact is not None:
        value = replace(value, exact=value.in_full())  # NumPy's integers would wrap round.
    return replace(value.rearranged(np.negative) if operator == "-" else value, kind=whole_if_all_are(value))


def _arithmetic(operator: str, a: Numbers, b: Numbers) -> Numbers:
    if a.clock or b.clock:
        return time_arithmetic(operator, a, b)
    function = _ARITHMETIC[operator]
    kind = "double" if operator in ("/", "^") else whole_if_all_are(a, b)
    values = function(*recycled(a.values, b.values))
    if kind == "integer" and np.any(np.abs(values) >= 2**31):
        kind = "double"
    result = Numbers(values, kind, a.column_names or b.column_names)
    if (a.exact is not None or b.exact is not None) and operator not in ("/", "^"):
        known = np.isfinite(values)
        x, y = (_whole(side[known]) for side in np.broadcast_arrays(*recycled(a.in_full(), b.in_full())))
        exact = values.astype(object)
        exact[known] = function(x, y)
        return replace(result, values=exact.astype(float), exact=exact)
    if operands := narrow_operands([a, b]):
        narrow = function(*recycled(*operands))
        # These jump, so a last digit decides their value.
        return replace(result, values=narrow.astype(float) if operator in ("%%", "%/%") else values, narrow=narrow)
    return result


_whole = np.frompyfunc(lambda number: int(number) if number % 1 == 0 else number, 1, 1)


def _is_in(left: Vector, right: Vector) -> Numbers:
    x, y = comparable(left, right, by_order=False, with_table=True)
    found = np.isin(x, y)
    classes = {side.clock.r_class if side.clock else "" for side in (left, right) if isinstance(side, Numbers)}
    if classes in ({"Date", ""}, {"POSIXct"}) and len({getattr(s, "clock", None) is None for s in (left, right)}) > 1:
        warn("%in% matches dates and times as == does, where R finds no match", RDifferenceWarning)
    return logical(found | (np.isnan(x) & np.isnan(y).any()))


def binary(operator: str, left: object, right: object) -> Vector:
    if operator in _ARITHMETIC:
        return _arithmetic(operator, numbers(left), numbers(right))
    if operator in _COMPARISONS:
        x, y = recycled(*comparable(vector(left), vector(right), by_order=operator not in ("==", "!=")))
        return logical(_COMPARISONS[operator](x, y), np.isnan(x) | np.isnan(y))
    if operator in ("&", "|", "&&", "||"):
        x, y = recycled(numbers(left).values, numbers(right).values)
        if len(operator) == 2 and max(x.size, y.size) > 1:
            raise FormulaError(f"{operator} takes single values: use {operator[0]} for columns")
        deciding = operator[0] == "|"  # This value settles the result even beside a missing one.
        decided = (((x != 0) == deciding) & ~np.isnan(x)) | (((y != 0) == deciding) & ~np.isnan(y))
        return logical(decided == deciding, ~decided & (np.isnan(x) | np.isnan(y)))
    if operator == "%in%":
        return _is_in(vector(left), vector(right))
    if operator == ":":
        if isinstance(left, Factor | Text) and isinstance(right, Factor | Text):
            return cross([as_factor(left), as_factor(right)], ":", first_fastest=False)
        return sequence(single_number("from", left), single_number("to", right))
    raise FormulaError(f"the operator {operator} cannot be used inside a variable")


@formula_function("xor")
def _xor(x: object, y: object) -> Vector:
    return binary("!=", unary("!", x), unary("!", y))


def positions(selector: object, count: int, names: Any = ()) -> Positions:
    """The 0-based positions that R's `x[selector]` picks, with -1 for NA."""
    if isinstance(selector, Text | Factor):
        known = {str(name): position for position, name in reversed(list(enumerate(names)))}
        wanted = as_text(selector).values
        if absent := [name for name in wanted if name not in known]:
            raise DataError(f"{quoted(absent)} not found.{did_you_mean(str(absent[0]), known)}")
        return np.array([known[name] for name in wanted], dtype=np.intp)
    chosen = numbers(selector)
    values = chosen.values.ravel()
    if chosen.kind == "logical":
        if not values.size or count % len(values):
            raise DataError(f"lengths differ: {len(values)} logical values for {count} rows")
        values = np.tile(values, count // len(values))
        return np.where(np.isnan(values), -1, np.arange(count))[values != 0]
    values = np.trunc(values)
    if np.any(values == 0) or not np.all(np.abs(values) <= count):
        raise DataError(f"positions count from 1 to {count}, as in R; or give True and False values")
    if np.all(values > 0):
        return values.astype(np.intp) - 1
    if not np.all(values < 0):
        raise DataError("positive and negative positions cannot be mixed")
    return np.setdiff1d(np.arange(count), -values.astype(np.intp) - 1)


def index(target: object, operator: str, selectors: list[object]) -> object:
    """R's `$`, `[[` and `[`. An empty selector is None. Only data is reachable, never an attribute."""

    def picked(selector: object, count: int, names: Any = ()) -> Positions:
        found = np.arange(count) if selector is None else positions(selector, count, names)
        if np.any(found < 0):
            raise DataError("an index has missing values")
        return found

    if isinstance(target, pd.DataFrame | Mapping) and len(selectors) in (1, 2):
        keys = list(target)
        columns = picked(selectors[-1], len(keys), keys)
        if len(columns) == 1 and keys.count(keys[columns[0]]) > 1:
            raise DataError(f"the frame has several columns called {quoted([keys[columns[0]]])}: rename them")
        if len(selectors) == 1 and len(columns) == 1 and operator != "[":
            return target[keys[columns[0]]]
        if isinstance(target, pd.DataFrame) and operator == "[":
            rows = picked(selectors[0] if len(selectors) == 2 else None, len(target), target.index)
            return target.iloc[rows, columns[0] if len(selectors) == 2 and len(columns) == 1 else columns]
    elif isinstance(target, Numbers) and target.values.ndim == 2 and len(selectors) == 2:
        names = target.column_names
        columns = picked(selectors[1], target.values.shape[1], names or ())
        matrix = target.take(picked(selectors[0], len(target))).rearranged(lambda array: array[:, columns])
        if len(columns) == 1:
            return matrix.flat()
        return replace(matrix, column_names=names and tuple(names[column] for column in columns))
    elif isinstance(target, Vector) and len(selectors) == 1 and operator != "$":
        flat = target.flat() if isinstance(target, Numbers) else target
        return flat.take(picked(selectors[0], len(flat)))
    raise DataError(f"invalid use of {operator}: it takes columns of a frame or dict, or elements of an array")
