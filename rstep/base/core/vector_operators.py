"""R's operators on bare values, which keep their precision and units. `operators` adds names and dimensions."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rstep.base.core.dates import time_arithmetic
from rstep.base.core.factors import cross
from rstep.base.core.vectors import sequence, whole_if_all_are
from rstep.errors import FormulaError
from rstep.numerics.arrays import Floats
from rstep.vectors.comparison import comparable, narrow_operands, refuse_clock
from rstep.vectors.values import (
    Factor,
    Numbers,
    Text,
    Vector,
    as_factor,
    logical,
    numbers,
    recycled,
    single_number,
    vector,
)


def _power(base: Floats, power: Floats) -> Floats:
    """Raise to a power. A square is a product, as in R."""
    if np.size(power) == 1 and np.ndim(power) <= np.ndim(base):
        return base * base if power == 2 else np.power(base, power)
    return np.where(power == 2, base * base, np.power(base, power))


ARITHMETIC: dict[str, Callable[[Floats, Floats], Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": _power,
    "%%": np.mod,
    "%/%": np.floor_divide,
}
COMPARISONS = {
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}


def unary(operator: str, operand: object) -> Numbers:
    """Apply `!`, `+` or `-` to one operand."""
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
    function = ARITHMETIC[operator]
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


# This makes Python's integers of whole numbers, as their arithmetic keeps every digit.
_whole = np.frompyfunc(lambda number: int(number) if number % 1 == 0 else number, 1, 1)


def binary(operator: str, left: object, right: object) -> Vector:
    """Apply an operator of arithmetic, comparison or logic, or `:`, to two operands."""
    if operator in ARITHMETIC:
        return _arithmetic(operator, numbers(left), numbers(right))
    if operator in COMPARISONS:
        x, y = recycled(*comparable(vector(left), vector(right), by_order=operator not in ("==", "!=")))
        return logical(COMPARISONS[operator](x, y), np.isnan(x) | np.isnan(y))
    if operator in ("&", "|", "&&", "||"):
        x, y = recycled(numbers(left).values, numbers(right).values)
        if len(operator) == 2 and max(x.size, y.size) > 1:
            raise FormulaError(f"{operator} takes single values: use {operator[0]} for columns")
        deciding = operator[0] == "|"  # This value settles the result even beside a missing one.
        decided = (((x != 0) == deciding) & ~np.isnan(x)) | (((y != 0) == deciding) & ~np.isnan(y))
        return logical(decided == deciding, ~decided & (np.isnan(x) | np.isnan(y)))
    if operator == ":":
        if isinstance(left, Factor | Text) and isinstance(right, Factor | Text):
            return cross([as_factor(left), as_factor(right)], ":", first_fastest=False)
        return sequence(single_number("from", left), single_number("to", right))
    raise FormulaError(f"the operator {operator} cannot be used inside a variable")
