"""R's arithmetic, comparisons and logical operators, with its recycling."""

import operator as python
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.coercion import as_matrix
from rstep.base.core.containers import form, is_recursive, items_of
from rstep.base.core.dates import keeping_days
from rstep.base.core.frames import with_columns
from rstep.base.core.vector_operators import ARITHMETIC, COMPARISONS, binary, unary
from rstep.base.core.vectors import concatenated, cycled, with_na
from rstep.base.registry import helper, named_as, r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import NA
from rstep.plotting.drawable import Drawable
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.shortcuts import bare_array, bare_double, cell_by_cell, has_nan, in_place_of
from rstep.vectors.tibbles import marked
from rstep.vectors.values import Factor, Numbers, Text, Vector, strings

_ARITHMETIC, _LOGIC = tuple(ARITHMETIC), ("&", "|")
# Python's own, where they are R's for two doubles that are not missing. None sends them the general way.
_ON_DOUBLES: dict[str, Callable[[float, float], Any]] = {"+": python.add, "-": python.sub, "*": python.mul}
_ON_DOUBLES |= {"/": lambda a, b: a / b if b else None, "^": lambda a, b: a * a if b == 2 else None}
_ON_DOUBLES |= {"%%": lambda a, b: a % b + 0.0 if b else None, "%/%": lambda a, b: a // b if b else None}
_ON_DOUBLES |= {"==": python.eq, "!=": python.ne, "<": python.lt, "<=": python.le, ">": python.gt, ">=": python.ge}


def _is_array(x: Atomic) -> bool:
    return x.is_table or len(x.shape) == 2


def _layout(a: Atomic, b: Atomic, size: int) -> Atomic:
    """Return a value with the names and dimensions that a result of this size takes from its operands."""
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
    column_of = next((side.column_of for side in full if side.column_of), None)
    return Atomic(a.values, (size,), (names,), column_of=column_of)


def _operand(x: Any, operator: str) -> Atomic:
    if form(x) == "list" and operator not in _ARITHMETIC + _LOGIC:
        items, names = items_of(x)
        if all(form(item) == "atomic" and len(atomic(item)) == 1 for item in items):
            return Atomic.of(concatenated([atomic(item).values for item in items]), names)
    return atomic(x, f"an operand of {operator}")


def operate(operator: str, e1: Any, e2: Any) -> Any:
    """Apply one of R's binary operators to any two values, by the general rule."""
    if isinstance(e1, Drawable):
        return e1.joined(operator, e2)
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
    classed = next((side for side in (e1, e2) if isinstance(side, float) and hasattr(side, "holding")), None)
    return classed.holding(result) if classed is not None and isinstance(result, float) else result


def _not_meaningful(operator: str, size: int) -> Any:
    warn(f"‘{operator}’ not meaningful for factors: convert them first", DataWarning)
    return Atomic.of(Numbers(np.full(size, NA), "logical")).to_python()


def _is_meaningful(operator: str, *sides: Vector) -> bool:
    """Return whether R defines the operator for these factors. Different sets of levels are an error."""
    factors = [side for side in sides if isinstance(side, Factor)]
    if operator in _ARITHMETIC + _LOGIC or not (operator in ("==", "!=") or all(each.ordered for each in factors)):
        return False
    if len({each.levels if operator not in ("==", "!=") else frozenset(each.levels) for each in factors}) > 1:
        raise DataError("level sets of factors are different: compare them as text, with as_character")
    return True


def _computed(operator: str, a: Vector, b: Vector) -> Vector:
    """Apply the operator to bare vectors, with R's results for NA, infinities and integer overflow."""
    if operator not in _ARITHMETIC + _LOGIC and isinstance(a, Text) != isinstance(b, Text):
        a, b = (strings(v) if isinstance(v, Numbers) and not v.clock and v.exact is None else v for v in (a, b))
    result = binary(operator, a, b)
    if operator in ("*", "/") and isinstance(result, Numbers):
        result = keeping_days(result)
    if operator not in _ARITHMETIC or not isinstance(result, Numbers) or result.clock:
        return result
    assert isinstance(a, Numbers) and isinstance(b, Numbers)
    x, y, values = a.values, b.values, result.values
    if operator == "^":
        values = np.where(np.isnan(y) & np.isnan(values), y, values)  # The power decides between NA and NaN.
        return Numbers(np.where((x < 0) & (np.isinf(y) | (np.isinf(x) & (y % 1 > 0))), np.nan, values))
    if operator == "%%" and "double" in (a.kind, b.kind):
        return Numbers(np.where(y == 0, np.nan, values + 0.0))  # NA %% 0 is NaN too, and a zero has no sign.
    if operator == "/" or "double" in (a.kind, b.kind):
        return Numbers(np.where(np.isinf(x), x / y, values)) if operator == "%/%" else result
    if np.any(large := np.isfinite(values) & (np.abs(values) >= 2**31)):
        warn("NAs produced by integer overflow: use as_numeric first", DataWarning)
    return Numbers(with_na(values, large | ~np.isfinite(values)), "integer")


def _on_frames(operator: str, e1: Any, e2: Any) -> Any:
    """Apply the operator column by column. Arithmetic gives a frame, and the other operators a matrix."""
    frame = e1 if form(e1) == "frame" else e2
    columns = [operate(operator, a, b) for a, b in zip(_spread(e1, frame), _spread(e2, frame), strict=True)]
    result = marked(with_columns(frame, [atomic(column).values for column in columns]), None)
    return result if operator in _ARITHMETIC else as_matrix(result)


def _spread(x: Any, frame: pd.DataFrame) -> list[Any]:
    """Return the part of an operand that goes with each column of the frame."""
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
    if (value := bare_double(x)) is not None:
        return np.float64(-value)
    values = bare_array(x)
    is_plain = values is not None and values.dtype == float and not has_nan(values)
    return in_place_of(np.negative(values), x) if is_plain else _unary("-", x)  # type: ignore[arg-type]


@r_function("!")
def not_(x: Any) -> Any:
    """R's `!x`.

    Examples:
        >>> R.print(R.not_([True, False]))
        [1] FALSE  TRUE
    """
    values = bare_array(x)
    return in_place_of(~values, x) if values is not None and values.dtype == bool else _unary("!", x)


@r_function(rows="each")
def xor(x: Any, y: Any) -> Any:
    """Whether just one of the two is true, at each position.

    Examples:
        >>> R.print(R.xor([True, False], True))
        [1] FALSE  TRUE
    """
    return and_(or_(x, y), not_(and_(x, y)))


def _directly(operator: str, e1: Any, e2: Any) -> Any:
    """Return NumPy's answer for plain arrays, columns and single doubles, or None where it might not be R's."""
    a, b = (bare_array(side) if (value := bare_double(side)) is None else value for side in (e1, e2))
    if a is None or b is None:
        return cell_by_cell(ARITHMETIC[operator], e1, e2) if operator in ("+", "-", "*", "/") else None
    arrays = [side for side in (a, b) if isinstance(side, np.ndarray)]
    if not arrays or len(arrays[0]) != len(arrays[-1]):
        return None
    if operator in _LOGIC:
        are_logical = len(arrays) == 2 and arrays[0].dtype == arrays[1].dtype == bool
        return in_place_of(a & b if operator == "&" else a | b, e1, e2) if are_logical else None  # type: ignore[operator]
    if operator in COMPARISONS:
        return None if any(map(has_nan, arrays)) else in_place_of(COMPARISONS[operator](a, b), e1, e2)
    is_whole_power = operator == "^" and isinstance(b, float) and b.is_integer()
    if not (operator in ("+", "-", "*", "/") or is_whole_power) or np.result_type(a, b).kind != "f":
        return None
    with np.errstate(all="ignore"):
        result = ARITHMETIC[operator](np.asarray(a, dtype=float), np.asarray(b, dtype=float))
    return None if has_nan(result) else in_place_of(result, e1, e2)


def _operator(name: str, operator: str, example: str, printed: str) -> Callable[[Any, Any], Any]:
    on_doubles = _ON_DOUBLES.get(operator)
    result_type = np.bool_ if operator in COMPARISONS else np.float64

    def function(e1: Any, e2: Any) -> Any:
        a, b = bare_double(e1), bare_double(e2)
        if a is None and type(e1) is np.int64 and b is not None:  # Beside a double, an integer is one too.
            a = bare_double(int(e1))
        elif b is None and type(e2) is np.int64 and a is not None:
            b = bare_double(int(e2))
        if a is None or b is None:
            if (result := _directly(operator, e1, e2)) is not None:
                return result
        elif on_doubles and (value := on_doubles(a, b)) is not None:
            return result_type(value)
        return operate(operator, e1, e2)

    return r_function(operator, rows="each")(named_as(function, name, f"R's `e1 {operator} e2`.", example, printed))


plus = _operator("plus", "+", "[1, 2, 3, 4], [10, 20]", "11 22 13 24")
minus = _operator("minus", "-", "[5, 7], 1", "4 6")
times = _operator("times", "*", "[1, 2], 10", "10 20")
divide = _operator("divide", "/", "[1, 3], 2", "0.5 1.5")
power = _operator("power", "^", "[2, 3], 2", "4 9")
modulo = _operator("modulo", "%%", "[7, -7], 3", "1 2")
int_divide = _operator("int_divide", "%/%", "[7, -7], 2", " 3 -4")
eq = _operator("eq", "==", "[1, 2, R.NA], 2", "FALSE  TRUE    NA")
ne = _operator("ne", "!=", "[1, 2, 3], 2", " TRUE FALSE  TRUE")
lt = _operator("lt", "<", "[1, 2, 3], 2", " TRUE FALSE FALSE")
le = _operator("le", "<=", "[1, 2, 3], 2", " TRUE  TRUE FALSE")
gt = _operator("gt", ">", "[1, 2, 3], 2", "FALSE FALSE  TRUE")
ge = _operator("ge", ">=", "[1, 2, 3], 2", "FALSE  TRUE  TRUE")
and_ = _operator("and_", "&", "[True, False], R.NA", "   NA FALSE")
or_ = _operator("or_", "|", "[True, False], R.NA", "TRUE   NA")
