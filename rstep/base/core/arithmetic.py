"""R's arithmetic, comparisons and logical operators, with its recycling."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.coercion import as_matrix
from rstep.base.core.containers import cycled, form, is_recursive, items_of, joined, strings, with_columns, with_na
from rstep.base.core.operators import binary, unary
from rstep.base.registry import helper, r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import NA
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.tibbles import marked
from rstep.vectors.values import Factor, Numbers, Text, Vector

_ARITHMETIC = ("+", "-", "*", "/", "^", "%%", "%/%")
_LOGIC = ("&", "|")


def _is_array(x: Atomic) -> bool:
    return x.is_table or len(x.shape) == 2


def _layout(a: Atomic, b: Atomic, size: int) -> Atomic:
    """The names and dimensions of a result of that size."""
    arrays = [side for side in (a, b) if _is_array(side)]
    if len({side.shape for side in arrays}) > 1:
        raise DataError(f"non-conformable arrays: {a.shape} and {b.shape}")
    if arrays and len(arrays[0]) == size:
        labelled = next((side for side in arrays if any(axis is not None for axis in side.labels)), arrays[0])
        return replace(labelled, is_table=any(side.is_table for side in arrays))
    if arrays and size:
        raise DataError(f"dims [product {len(arrays[0])}] do not match the length of object [{size}]")
    full = [side for side in (a, b) if len(side) == size and not _is_array(side)]
    names = next((side.names for side in full if side.names is not None), None)
    return Atomic(
        a.values, (size,), (names,), column_of=next((side.column_of for side in full if side.column_of), None)
    )


def _operand(x: Any, operator: str) -> Atomic:
    if form(x) == "list" and operator not in _ARITHMETIC + _LOGIC:
        items, names = items_of(x)
        if all(form(item) == "atomic" and len(atomic(item)) == 1 for item in items):
            return Atomic.of(joined([atomic(item).values for item in items]), names)
    return atomic(x, f"an operand of {operator}")


def operate(operator: str, e1: Any, e2: Any) -> Any:
    if "frame" in (form(e1), form(e2)):
        return _on_frames(operator, from_other_library(e1), from_other_library(e2))
    a, b = _operand(e1, operator), _operand(e2, operator)
    size = max(len(a), len(b)) if len(a) and len(b) else 0
    if operator in _ARITHMETIC and size != 1 and _is_array(a) != _is_array(b):  # One cell counts as a number.
        a, b = (Atomic.of(side.values) if len(side) == 1 else side for side in (a, b))
    layout = _layout(a, b, size)
    if not size and operator in _ARITHMETIC and not (_is_array(a) or _is_array(b)) and a.names is None:
        layout = replace(layout, labels=(None,))  # Only the first operand can give an empty result its names.
    if size and (size % len(a) or size % len(b)):
        warn("longer object length is not a multiple of shorter object length", DataWarning)
    if any(isinstance(side.values, Factor) for side in (a, b)):
        layout = Atomic(a.values, (size,), (None,), column_of=layout.column_of)
        if not _is_meaningful(operator, a.values, b.values):
            return _not_meaningful(operator, max(len(a), len(b)))
    # A single value stays single, so that it is read in the precision of a float32 column.
    left, right = (side.values if size and len(side) == 1 else cycled(side.values, size) for side in (a, b))
    with np.errstate(all="ignore"):
        result = layout.holding(_computed(operator, left, right)).to_python()
    # As in R, a log-likelihood is still one after arithmetic.
    marked = next((side for side in (e1, e2) if isinstance(side, float) and hasattr(side, "holding")), None)
    return marked.holding(result) if marked is not None and isinstance(result, float) else result


def _not_meaningful(operator: str, size: int) -> Any:
    warn(f"‘{operator}’ not meaningful for factors: convert them first", DataWarning)
    return Atomic.of(Numbers(np.full(size, NA), "logical")).to_python()


def _is_meaningful(operator: str, *sides: Vector) -> bool:
    factors = [side for side in sides if isinstance(side, Factor)]
    if operator in _ARITHMETIC + _LOGIC or not (operator in ("==", "!=") or all(each.ordered for each in factors)):
        return False
    if len({each.levels if operator not in ("==", "!=") else frozenset(each.levels) for each in factors}) > 1:
        raise DataError("level sets of factors are different: compare them as text, with as_character")
    return True


def _computed(operator: str, a: Vector, b: Vector) -> Vector:
    if operator not in _ARITHMETIC + _LOGIC and isinstance(a, Text) != isinstance(b, Text):
        a, b = (strings(v) if isinstance(v, Numbers) and not v.clock and v.exact is None else v for v in (a, b))
    result = binary(operator, a, b)
    if operator not in _ARITHMETIC or not isinstance(result, Numbers) or result.clock:
        return result
    assert isinstance(a, Numbers) and isinstance(b, Numbers)
    x, y, values = a.values, b.values, result.values
    if operator == "^":
        values = np.where(np.isnan(y) & np.isnan(values), y, values)  # The power decides between NA and NaN.
        return Numbers(np.where((x < 0) & (np.isinf(y) | (np.isinf(x) & (y % 1 > 0))), np.nan, values))
    if operator == "%%" and "double" in (a.kind, b.kind):
        return Numbers(np.where(y == 0, np.nan, values + 0.0))  # Even of NA. A zero has no sign.
    if operator == "/" or "double" in (a.kind, b.kind):
        return Numbers(np.where(np.isinf(x), x / y, values)) if operator == "%/%" else result
    if np.any(large := np.isfinite(values) & (np.abs(values) >= 2**31)):
        warn("NAs produced by integer overflow: use as_numeric first", DataWarning)
    return Numbers(with_na(values, large | ~np.isfinite(values)), "integer")


def _on_frames(operator: str, e1: Any, e2: Any) -> Any:
    """Column by column. Arithmetic gives a frame, and the others a matrix."""
    frame = e1 if form(e1) == "frame" else e2
    columns = [operate(operator, a, b) for a, b in zip(_spread(e1, frame), _spread(e2, frame), strict=True)]
    result = marked(with_columns(frame, [atomic(column).values for column in columns]), None)
    return result if operator in _ARITHMETIC else as_matrix(result)


def _spread(x: Any, frame: pd.DataFrame) -> list[Any]:
    height, width = frame.shape
    if is_recursive(x):
        items = items_of(x)[0]
        if len(items) != width or (form(x) == "frame" and len(x) != height):
            raise DataError("operators are only defined for equally-sized data frames")
        return items
    if not len(values := atomic(x).values):
        raise DataError("a data frame cannot be combined with an empty vector")
    values = cycled(values, frame.size)
    return [values.take(np.arange(height) + j * height) for j in range(width)]


def _unary(operator: str, x: Any) -> Any:
    if form(x) == "frame":
        x = from_other_library(x)
        result = marked(with_columns(x, [atomic(_unary(operator, column)).values for column in items_of(x)[0]]), None)
        return as_matrix(result) if operator == "!" else result
    if x is None:
        raise DataError(f"invalid argument to unary operator {operator}: it is NULL")
    if isinstance((found := atomic(x)).values, Factor):
        return _not_meaningful(operator, len(found))
    return found.holding(unary(operator, found.values)).to_python()


@helper
def negate(x: Any) -> Any:
    """R's `-x`.

    Examples:
        >>> R.print(R.negate([1, -2]))
        [1] -1  2
    """
    return _unary("-", x)


@helper
def not_(x: Any) -> Any:
    """R's `!x`.

    Examples:
        >>> R.print(R.not_([True, False]))
        [1] FALSE  TRUE
    """
    return _unary("!", x)


@r_function()
def xor(x: Any, y: Any) -> Any:
    """Where just one of the two is true.

    Examples:
        >>> R.print(R.xor([True, False], True))
        [1] FALSE  TRUE
    """
    return and_(or_(x, y), not_(and_(x, y)))


@helper
def plus(e1: Any, e2: Any) -> Any:
    """R's `e1 + e2`.

    Examples:
        >>> R.print(R.plus([1, 2, 3, 4], [10, 20]))
        [1] 11 22 13 24
    """
    return operate("+", e1, e2)


@helper
def minus(e1: Any, e2: Any) -> Any:
    """R's `e1 - e2`.

    Examples:
        >>> R.print(R.minus([5, 7], 1))
        [1] 4 6
    """
    return operate("-", e1, e2)


@helper
def times(e1: Any, e2: Any) -> Any:
    """R's `e1 * e2`.

    Examples:
        >>> R.print(R.times([1, 2], 10))
        [1] 10 20
    """
    return operate("*", e1, e2)


@helper
def divide(e1: Any, e2: Any) -> Any:
    """R's `e1 / e2`.

    Examples:
        >>> R.print(R.divide([1, 3], 2))
        [1] 0.5 1.5
    """
    return operate("/", e1, e2)


@helper
def power(e1: Any, e2: Any) -> Any:
    """R's `e1 ^ e2`.

    Examples:
        >>> R.print(R.power([2, 3], 2))
        [1] 4 9
    """
    return operate("^", e1, e2)


@helper
def modulo(e1: Any, e2: Any) -> Any:
    """R's `e1 %% e2`.

    Examples:
        >>> R.print(R.modulo([7, -7], 3))
        [1] 1 2
    """
    return operate("%%", e1, e2)


@helper
def int_divide(e1: Any, e2: Any) -> Any:
    """R's `e1 %/% e2`.

    Examples:
        >>> R.print(R.int_divide([7, -7], 2))
        [1]  3 -4
    """
    return operate("%/%", e1, e2)


@helper
def eq(e1: Any, e2: Any) -> Any:
    """R's `e1 == e2`.

    Examples:
        >>> R.print(R.eq([1, 2, R.NA], 2))
        [1] FALSE  TRUE    NA
    """
    return operate("==", e1, e2)


@helper
def ne(e1: Any, e2: Any) -> Any:
    """R's `e1 != e2`.

    Examples:
        >>> R.print(R.ne([1, 2, 3], 2))
        [1]  TRUE FALSE  TRUE
    """
    return operate("!=", e1, e2)


@helper
def lt(e1: Any, e2: Any) -> Any:
    """R's `e1 < e2`.

    Examples:
        >>> R.print(R.lt([1, 2, 3], 2))
        [1]  TRUE FALSE FALSE
    """
    return operate("<", e1, e2)


@helper
def le(e1: Any, e2: Any) -> Any:
    """R's `e1 <= e2`.

    Examples:
        >>> R.print(R.le([1, 2, 3], 2))
        [1]  TRUE  TRUE FALSE
    """
    return operate("<=", e1, e2)


@helper
def gt(e1: Any, e2: Any) -> Any:
    """R's `e1 > e2`.

    Examples:
        >>> R.print(R.gt([1, 2, 3], 2))
        [1] FALSE FALSE  TRUE
    """
    return operate(">", e1, e2)


@helper
def ge(e1: Any, e2: Any) -> Any:
    """R's `e1 >= e2`.

    Examples:
        >>> R.print(R.ge([1, 2, 3], 2))
        [1] FALSE  TRUE  TRUE
    """
    return operate(">=", e1, e2)


@helper
def and_(e1: Any, e2: Any) -> Any:
    """R's `e1 & e2`.

    Examples:
        >>> R.print(R.and_([True, False], R.NA))
        [1]    NA FALSE
    """
    return operate("&", e1, e2)


@helper
def or_(e1: Any, e2: Any) -> Any:
    """R's `e1 | e2`.

    Examples:
        >>> R.print(R.or_([True, False], R.NA))
        [1] TRUE   NA
    """
    return operate("|", e1, e2)
