"""Mathematics on each value, or along the values, of a vector, matrix or frame."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import special

from rstep.base.core.arithmetic import minus
from rstep.base.core.coercion import as_numeric
from rstep.base.core.containers import (
    cycled,
    form,
    is_undefined,
    items_of,
    labels,
    one_count,
    plain,
    with_columns,
    with_na,
)
from rstep.base.core.indexing import at, headed
from rstep.base.core.maths import ELEMENTWISE, logarithm, whole_if_all_are
from rstep.base.core.shapes import is_factor
from rstep.base.core.sparse import recomputed
from rstep.base.formula_table import FUNCTIONS
from rstep.base.registry import r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.printing.results import HeadedTable
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.comparison import refuse_clock
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.values import Numbers, Text, numbers


def _applied(function: Callable[..., Numbers], x: Any, *others: Any) -> Any:
    """The arguments are recycled, and the first of the longest gives the names."""
    if form(x) == "frame":
        x = from_other_library(x)
        frame = with_columns(x, [atomic(_applied(function, column, *others)).values for column in items_of(x)[0]])
        return headed(x, frame, keeps_heading=True) if isinstance(x, HeadedTable) else frame
    if x is None:
        raise DataError("non-numeric argument to mathematical function: it is NULL")
    given = [atomic(each) for each in (x, *others)]
    layout = max(given, key=len) if all(map(len, given)) else min(given, key=len)
    operands = [numbers(cycled(each.values, len(layout))) for each in given]
    with np.errstate(all="ignore"):
        result = function(*operands)
    gaps = np.any([each.missing() for each in operands], axis=0)
    if np.any(result.missing() & ~gaps):
        warn("NaNs produced", DataWarning)
    absent = np.any([each.missing() & ~is_undefined(each) for each in operands], axis=0)
    values = replace(result, values=with_na(result.values, absent & result.missing()))
    if isinstance(x, float) and hasattr(x, "holding") and len(values) == 1:  # It is still a log-likelihood.
        return x.holding(values.values[0])
    return recomputed(layout.holding(values).to_python(), x)


def _smooth(function: Callable[..., Floats], *arguments: Any) -> Any:
    def of_numbers(*operands: Numbers) -> Numbers:
        refuse_clock(operands[0], "this function")
        return Numbers(function(*(operand.values for operand in operands)))

    return _applied(of_numbers, *arguments)


@r_function(gives="double for each")
def expm1(x: Any) -> Any:
    """exp(x) - 1, which keeps its digits near zero.

    Examples:
        >>> R.print(R.expm1(1))
        [1] 1.718282
    """
    return _smooth(np.expm1, x)


@r_function(gives="double for each")
def lgamma(x: Any) -> Any:
    """The logarithm of the gamma function's size.

    Examples:
        >>> R.print(R.lgamma(4))
        [1] 1.791759
    """
    return _smooth(special.gammaln, x)


@r_function(gives="double for each")
def tanh(x: Any) -> Any:
    """The hyperbolic tangent.

    Examples:
        >>> R.print(R.tanh(1))
        [1] 0.7615942
    """
    return _smooth(np.tanh, x)


@r_function(gives="double for each")
def atanh(x: Any) -> Any:
    """The inverse of `tanh`.

    Examples:
        >>> R.print(R.atanh(0.5))
        [1] 0.5493061
    """
    return _smooth(np.arctanh, x)


@r_function(gives="double for each")
def asin(x: Any) -> Any:
    """The arcsine.

    Examples:
        >>> R.print(R.asin(1))
        [1] 1.570796
    """
    return _smooth(np.arcsin, x)


@r_function(gives="double for each")
def atan(x: Any) -> Any:
    """The arctangent.

    Examples:
        >>> R.print(R.atan(1))
        [1] 0.7853982
    """
    return _smooth(np.arctan, x)


@r_function(gives="double for each")
def log(x: Any, base: Any = None) -> Any:
    """The logarithm, natural unless a base is given.

    Examples:
        >>> R.print(R.log(8, base=2))
        [1] 3
    """
    return _smooth(np.log, x) if base is None else _smooth(logarithm, x, base)


@r_function(gives="double for each")
def factorial(x: Any) -> Any:
    """The product of the numbers from 1 to each value.

    Examples:
        >>> R.print(R.factorial(5))
        [1] 120
    """
    return _smooth(lambda v: np.where((v < 0) & (v % 1 == 0), np.nan, ELEMENTWISE["factorial"](v)), x)


def _ways(n: float, k: float) -> float:
    if not (math.isfinite(n) and math.isfinite(k)):
        return n + k
    count = int(np.rint(k))
    if count < 0:
        return 0.0
    if n < 0:
        return (-1) ** count * _ways(count - n - 1, count) if count else 1.0
    is_exact = n.is_integer() and not special.binom(n, count) > 1e300
    return float(math.comb(int(n), count)) if is_exact else float(special.binom(n, count))


@r_function(gives="double for each")
def choose(n: Any, k: Any) -> Any:
    """The binomial coefficient.

    Examples:
        >>> R.print(R.choose(5, 2))
        [1] 10
    """
    return _smooth(np.vectorize(lambda a, b: _ways(float(a), float(b)), otypes=[float]), n, k)


def _rounded(name: str, x: Any, digits: Any) -> Any:
    def rounding(values: Numbers, places: Numbers) -> Numbers:
        result = np.full(len(values), NA)
        for count in np.unique(places.values[~places.missing()]):
            rows = np.flatnonzero(places.values == count)
            result[rows] = FUNCTIONS[name].function(values.take(rows), int(np.clip(count + 0.5, -400, 400) // 1)).values
        return Numbers(result, clock=values.clock)

    return _applied(rounding, x, digits)


@r_function(gives="number for each")
def round(x: Any, digits: Any = 0) -> Any:
    """To so many decimals, with halves to the even digit.

    Examples:
        >>> R.print(R.round([0.5, 1.5, 2.5]))
        [1] 0 2 2
    """
    return _rounded("round", x, digits)


@r_function(gives="number for each")
def signif(x: Any, digits: Any = 6) -> Any:
    """To so many significant digits.

    Examples:
        >>> R.print(R.signif(1234.5, 2))
        [1] 1200
    """
    return _rounded("signif", x, digits)


def _parallel(name: str, values: tuple[Any, ...], na_rm: bool) -> Any:
    if not values or any(form(value) == "frame" for value in values):
        raise DataError(f"{name} takes vectors or matrices, and one at least")
    given = [atomic(value) for value in values]
    size = max(map(len, given)) if all(map(len, given)) else 0
    if size and any(size % len(each) for each in given):
        warn("an argument will be fractionally recycled", DataWarning)
    result = FUNCTIONS[name].function(*(cycled(each.values, size) for each in given), na_rm=na_rm)
    layout = next((each for each in given if len(each) == size and each.column_of), Atomic.of(result))
    return (given[0] if len(given[0]) == size else layout).holding(result).to_python()


@r_function()
def pmin(*values: Any, na_rm: bool = False) -> Any:
    """The least of the values at each position.

    Examples:
        >>> R.print(R.pmin([1, 5], 3))
        [1] 1 3
    """
    return _parallel("pmin", values, na_rm)


@r_function()
def pmax(*values: Any, na_rm: bool = False) -> Any:
    """The greatest of the values at each position.

    Examples:
        >>> R.print(R.pmax([1, 5], 3))
        [1] 3 5
    """
    return _parallel("pmax", values, na_rm)


def _running(step: np.ufunc, x: Any) -> Any:
    if form(x) == "frame":
        x = from_other_library(x)
        return with_columns(x, [atomic(_running(step, column)).values for column in items_of(x)[0]])
    found = atomic(x)
    given = numbers(atomic(as_numeric(x)).values if x is None or isinstance(found.values, Text) else found.values)
    refuse_clock(given, "a cumulative function")
    with np.errstate(all="ignore"):  # R accumulates in extended precision.
        values = step.accumulate(given.values.astype(np.longdouble)).astype(float)
    absent = np.logical_or.accumulate(given.missing() & ~is_undefined(given))
    values = with_na(values, absent)
    kind = "double" if step is np.multiply else whole_if_all_are(given)
    if kind == "integer" and np.any(large := np.abs(values) >= 2**31):
        warn("integer overflow in 'cumsum': use as_numeric first", DataWarning)
        values = with_na(values, np.logical_or.accumulate(large))
    if len(found.shape) == 2 or found.is_table:
        return plain(Numbers(values, kind), labels(found.names))
    return found.holding(Numbers(values, kind)).to_python()


@r_function(gives="numbers")
def cumsum(x: Any) -> Any:
    """The running sum.

    Examples:
        >>> R.print(R.cumsum([2, 3, 4]))
        [1] 2 5 9
    """
    return _running(np.add, x)


@r_function(gives="numbers")
def cumprod(x: Any) -> Any:
    """The running product.

    Examples:
        >>> R.print(R.cumprod([2, 3, 4]))
        [1]  2  6 24
    """
    return _running(np.multiply, x)


@r_function(gives="vector")
def cummax(x: Any) -> Any:
    """The greatest value so far.

    Examples:
        >>> R.print(R.cummax([1, 3, 2]))
        [1] 1 3 3
    """
    return _running(np.maximum, x)


@r_function(gives="vector")
def cummin(x: Any) -> Any:
    """The least value so far.

    Examples:
        >>> R.print(R.cummin([3, 1, 2]))
        [1] 3 1 1
    """
    return _running(np.minimum, x)


@r_function()
def diff(x: Any, lag: Any = 1, differences: Any = 1) -> Any:
    """Each value, or row of a matrix, less the one that is `lag` before it.

    Examples:
        >>> R.print(R.diff([1, 4, 9]))
        [1] 3 5
    """
    step, order = one_count("lag", lag), one_count("differences", differences)
    if not step or not order or form(x) == "frame" or is_factor(x):
        raise DataError("diff takes a numeric vector or matrix, and 'lag' and 'differences' must be integers >= 1")
    count, *others = atomic(x).shape
    if step * order >= count:
        return at(x, 0)
    for _ in range(order):
        later, earlier = np.arange(step, count) + 1, np.arange(count - step) + 1
        x = minus(*(at(x, rows, ..., drop=False) if others else at(x, rows) for rows in (later, earlier)))
        count -= step
    return x


@r_function(gives="double for each")
def sqrt(x: Any) -> Any:
    """The square root.

    Examples:
        >>> R.print(R.sqrt([4, 9]))
        [1] 2 3
    """
    return _smooth(ELEMENTWISE["sqrt"], x)


@r_function(gives="double for each")
def exp(x: Any) -> Any:
    """The exponential.

    Examples:
        >>> R.print(R.exp(1))
        [1] 2.718282
    """
    return _smooth(ELEMENTWISE["exp"], x)


@r_function(gives="double for each")
def log2(x: Any) -> Any:
    """The logarithm to base 2.

    Examples:
        >>> R.print(R.log2(8))
        [1] 3
    """
    return _smooth(ELEMENTWISE["log2"], x)


@r_function(gives="double for each")
def log10(x: Any) -> Any:
    """The logarithm to base 10.

    Examples:
        >>> R.print(R.log10(1000))
        [1] 3
    """
    return _smooth(ELEMENTWISE["log10"], x)


@r_function(gives="double for each")
def log1p(x: Any) -> Any:
    """The logarithm of one more than each value.

    Examples:
        >>> R.print(R.log1p(1))
        [1] 0.6931472
    """
    return _smooth(ELEMENTWISE["log1p"], x)


@r_function(gives="double for each")
def sin(x: Any) -> Any:
    """The sine.

    Examples:
        >>> R.print(R.sin(np.pi / 2))
        [1] 1
    """
    return _smooth(ELEMENTWISE["sin"], x)


@r_function(gives="double for each")
def cos(x: Any) -> Any:
    """The cosine.

    Examples:
        >>> R.print(R.cos(0))
        [1] 1
    """
    return _smooth(ELEMENTWISE["cos"], x)


@r_function(gives="double for each")
def tan(x: Any) -> Any:
    """The tangent.

    Examples:
        >>> R.print(R.tan(np.pi / 4))
        [1] 1
    """
    return _smooth(ELEMENTWISE["tan"], x)


@r_function(gives="number for each")
def abs(x: Any) -> Any:
    """The absolute value.

    Examples:
        >>> R.print(R.abs([-2, 3]))
        [1] 2 3
    """
    return _applied(FUNCTIONS["abs"].function, x)


@r_function(gives="double for each")
def floor(x: Any) -> Any:
    """Rounded down.

    Examples:
        >>> R.print(R.floor([1.2, -1.2]))
        [1]  1 -2
    """
    return _applied(FUNCTIONS["floor"].function, x)


@r_function(gives="double for each")
def ceiling(x: Any) -> Any:
    """Rounded up.

    Examples:
        >>> R.print(R.ceiling([1.2, -1.2]))
        [1]  2 -1
    """
    return _applied(FUNCTIONS["ceiling"].function, x)


@r_function(gives="double for each")
def trunc(x: Any) -> Any:
    """Rounded towards zero.

    Examples:
        >>> R.print(R.trunc([1.7, -1.7]))
        [1]  1 -1
    """
    return _applied(FUNCTIONS["trunc"].function, x)


@r_function(gives="number for each")
def sign(x: Any) -> Any:
    """The sign, as -1, 0 or 1.

    Examples:
        >>> R.print(R.sign([-2, 0, 3]))
        [1] -1  0  1
    """
    return _applied(FUNCTIONS["sign"].function, x)
