"""Mathematics on each value of a vector, matrix or frame."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np
from scipy import special

from rstep.base.core.containers import form, items_of
from rstep.base.core.frames import headed, with_columns
from rstep.base.core.special_matrices import recomputed
from rstep.base.core.vectors import cycled, whole_if_all_are
from rstep.base.registry import Gives, for_python, named_as, r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import NA, UNDEFINED, round_decimals, round_significant
from rstep.numerics.arrays import Floats
from rstep.printing.results import HeadedTable
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.comparison import chosen_from, narrow_operands, read_beside, refuse_clock
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.shortcuts import bare_array, bare_double, has_nan, in_place_of
from rstep.vectors.values import Numbers, Vector, as_written, is_undefined, numbers


def _applied(function: Callable[..., Numbers], x: Any, *others: Any) -> Any:
    """Apply a function of Numbers to vectors or matrices, or to each column of a frame.

    The arguments are recycled, and the first of the longest gives the names.
    """
    if form(x) == "frame":
        x = from_other_library(x)
        columns = [_applied(function, atomic(column).values, *others).values for column in items_of(x)[0]]
        frame = with_columns(x, columns)
        return headed(x, frame, keeps_heading=True) if isinstance(x, HeadedTable) else frame
    if x is None:
        raise DataError("non-numeric argument to mathematical function: it is NULL")
    given = [atomic(each) for each in (x, *others)]
    layout = max(given, key=len) if all(map(len, given)) else min(given, key=len)
    # A single value stays single, so that it is read in the precision of a float32 column.
    operands = [numbers(cycled(each.values, min(1, len(layout)) if len(each) == 1 else len(layout))) for each in given]
    with np.errstate(all="ignore"):
        result = function(*operands)
    if (gaps := result.missing()).any():
        known, absent = gaps.copy(), np.zeros(len(gaps), bool)
        for each in operands:
            known &= ~each.missing()
            absent |= each.missing() & ~is_undefined(each)
        if known.any():
            warn("NaNs produced", DataWarning)
        result = replace(result, values=np.where(gaps, np.where(absent, NA, UNDEFINED), result.values))
    if isinstance(x, float) and hasattr(x, "holding") and len(result) == 1:  # It is still a log-likelihood.
        return x.holding(result.values[0])
    return layout.holding(result) if isinstance(x, Vector) else recomputed(layout.holding(result).to_python(), x)


def _smooth(function: Callable[..., Floats], *operands: Numbers) -> Numbers:
    """Apply a continuous function in double precision, and also in the operands' own if that is narrower."""
    for operand in operands:
        refuse_clock(operand, "this function")
    narrow = narrow_operands(operands)
    return Numbers(
        np.asarray(function(*(operand.values for operand in operands)), dtype=float),
        narrow=np.asarray(function(*narrow), dtype=narrow[0].dtype) if narrow else None,
    )


def elementwise(function: Callable[..., Floats], *arguments: Any) -> Any:
    """Apply a smooth function of NumPy's, warning as R does if it turns a number into NaN."""
    return _applied(partial(_smooth, function), *arguments)


def _stepped(function: Callable[[Floats], Floats], x: Numbers) -> Numbers:
    """Apply a function that jumps, in the values' own precision, since a last digit decides its result."""
    if x.clock and not x.clock.is_span:
        refuse_clock(x, "rounding")
    if x.narrow is not None:
        narrow = function(x.narrow)
        return replace(x, values=narrow.astype(float), kind="double", narrow=narrow)
    values = function(x.values)
    exact = None if x.exact is None else np.where(values == x.values, x.in_full(), values)
    return replace(x, values=values, kind="double", exact=exact)


def _directly(function: Callable[[Any], Any], x: Any) -> Any:
    """Return NumPy's answer for plain doubles, or None if they are not, or it has a NaN."""
    values: Any = bare_double(x)
    if values is None:
        values = bare_array(x)
        if values is None or values.dtype != float:
            return None
    with np.errstate(all="ignore"):
        result = function(values)
    if result.ndim:
        return None if has_nan(result) else in_place_of(result, x)
    return np.float64(result) if result == result else None


def _of_one(
    name: str,
    on_doubles: Callable[[Any], Any],
    *docs: str,
    on_numbers: Callable[..., Numbers] = _smooth,
    gives: Gives = "double for each",
) -> Callable[..., Any]:
    """Register a function of one argument. The `docs` are the summary, example and print that `named_as` takes."""

    def function(x: Any) -> Any:
        result = _directly(on_doubles, x)
        return _applied(partial(on_numbers, on_doubles), x) if result is None else result

    return r_function(gives=gives, rows="each")(for_python(named_as(function, name, *docs)))


def _absolute(function: Callable[[Any], Any], x: Numbers) -> Numbers:
    if x.clock and not x.clock.is_span:
        refuse_clock(x, "abs")
    if x.exact is not None:
        x = replace(x, exact=x.in_full())  # NumPy's integers would wrap round.
    return replace(x.rearranged(function), kind=whole_if_all_are(x))


def _without_poles(function: Callable[[Floats], Floats], shift: int = 0) -> Callable[[Floats], Floats]:
    """Return a function of `x + shift` that is NaN where that is zero or a negative integer."""
    return lambda x: np.where((x + shift <= 0) & (np.floor(x) == x), np.nan, function(x + shift))


sqrt = _of_one("sqrt", np.sqrt, "The square root.", "[4, 9]", "2 3")
exp = _of_one("exp", np.exp, "The exponential.", "1", "2.718282")
expm1 = _of_one("expm1", np.expm1, "exp(x) - 1, which keeps its digits near zero.", "1", "1.718282")
log2 = _of_one("log2", np.log2, "The logarithm to base 2.", "8", "3")
log10 = _of_one("log10", np.log10, "The logarithm to base 10.", "1000", "3")
log1p = _of_one("log1p", np.log1p, "The logarithm of one more than each value.", "1", "0.6931472")
sin = _of_one("sin", np.sin, "The sine.", "np.pi / 2", "1")
cos = _of_one("cos", np.cos, "The cosine.", "0", "1")
tan = _of_one("tan", np.tan, "The tangent.", "np.pi / 4", "1")
asin = _of_one("asin", np.asin, "The arcsine.", "1", "1.570796")
acos = _of_one("acos", np.acos, "The arccosine.", "0", "1.570796")
atan = _of_one("atan", np.atan, "The arctangent.", "1", "0.7853982")
sinh = _of_one("sinh", np.sinh, "The hyperbolic sine.", "1", "1.175201")
cosh = _of_one("cosh", np.cosh, "The hyperbolic cosine.", "1", "1.543081")
tanh = _of_one("tanh", np.tanh, "The hyperbolic tangent.", "1", "0.7615942")
asinh = _of_one("asinh", np.asinh, "The inverse of `sinh`.", "1", "0.8813736")
acosh = _of_one("acosh", np.acosh, "The inverse of `cosh`.", "2", "1.316958")
atanh = _of_one("atanh", np.atanh, "The inverse of `tanh`.", "0.5", "0.5493061")
gamma = _of_one("gamma", _without_poles(special.gamma), "The gamma function.", "5", "24")
lgamma = _of_one("lgamma", special.gammaln, "The logarithm of the gamma function's size.", "4", "1.791759")
digamma = _of_one("digamma", _without_poles(special.digamma), "The derivative of `lgamma`.", "1", "-0.5772157")
factorial = _of_one("factorial", _without_poles(special.gamma, 1), "The product of the numbers from 1.", "5", "120")
lfactorial = _of_one("lfactorial", lambda x: special.gammaln(x + 1), "The logarithm of `factorial`.", "3", "1.791759")
floor = _of_one("floor", np.floor, "Rounded down.", "[1.2, -1.2]", " 1 -2", on_numbers=_stepped)
ceiling = _of_one("ceiling", np.ceil, "Rounded up.", "[1.2, -1.2]", " 2 -1", on_numbers=_stepped)
trunc = _of_one("trunc", np.trunc, "Rounded towards zero.", "[1.7, -1.7]", " 1 -1", on_numbers=_stepped)
sign = _of_one("sign", np.sign, "The sign, as -1, 0 or 1.", "-2", "-1", on_numbers=_stepped, gives="number for each")
abs = _of_one("abs", np.abs, "The absolute value.", "[-2, 3]", "2 3", on_numbers=_absolute, gives="number for each")


@r_function(gives="double for each", rows="each")
@for_python
def log(x: Any, base: Any = None) -> Any:
    """The logarithm, natural unless a base is given.

    Examples:
        >>> R.print(R.log(8, base=2))
        [1] 3
    """
    if base is not None:
        return elementwise(_logarithm, x, base)
    return elementwise(np.log, x) if (result := _directly(np.log, x)) is None else result


def _logarithm(x: Floats, base: Floats) -> Floats:
    return np.select([base == 10, base == 2], [np.log10(x), np.log2(x)], np.log(x) / np.log(base))


@r_function(gives="double for each", rows="each")
@for_python
def atan2(y: Any, x: Any) -> Any:
    """The angle from the x axis to the point (x, y).

    Examples:
        >>> R.print(R.atan2(1, -1))
        [1] 2.356194
    """
    return elementwise(np.atan2, y, x)


def _ways(n: float, k: float) -> float:
    """Return the binomial coefficient of any `n`, with `k` rounded to an integer."""
    if not (math.isfinite(n) and math.isfinite(k)):
        return n + k
    count = int(np.rint(k))
    if count < 0:
        return 0.0
    if n < 0:
        return (-1) ** count * _ways(count - n - 1, count) if count else 1.0
    is_exact = n.is_integer() and not special.binom(n, count) > 1e300
    return float(math.comb(int(n), count)) if is_exact else float(special.binom(n, count))


@r_function(gives="double for each", rows="each")
@for_python
def choose(n: Any, k: Any) -> Any:
    """The binomial coefficient.

    Examples:
        >>> R.print(R.choose(5, 2))
        [1] 10
    """
    return elementwise(np.vectorize(lambda a, b: _ways(float(a), float(b)), otypes=[float]), n, k)


def _to_decimals(values: Floats, digits: int) -> Floats:
    """Round to so many decimals with NumPy, and by R's slower rule where a value is near a half or very large."""
    if not digits:
        return np.rint(values)
    scale = 10.0 ** min(max(digits, 0), 15)
    whole = np.rint(scaled := values * scale)
    rounded = whole / scale
    doubtful = ~((np.abs(scaled - whole) < 0.499) & (np.abs(scaled) < 1e12) & (0 < digits <= 15))
    rounded[doubtful] = [round_decimals(value, digits) for value in values[doubtful].tolist()]
    return rounded


def _round(x: Numbers, digits: int) -> Numbers:
    if digits and x.narrow is not None:
        narrow = np.round(x.narrow, digits)
        return replace(x, values=as_written(narrow), narrow=narrow)
    return _stepped(partial(_to_decimals, digits=digits), replace(x, exact=None) if digits < 0 else x)


def _signif(x: Numbers, digits: int) -> Numbers:
    written = x.values if x.narrow is None else as_written(x.narrow)
    rounding = np.vectorize(lambda value: round_significant(value, digits), otypes=[float])
    return _stepped(rounding, replace(x, values=written, narrow=None, exact=None))


def _rounded(rounding: Callable[[Numbers, int], Numbers], x: Numbers, digits: Numbers) -> Numbers:
    """Round each value to its own number of digits."""
    counts = np.floor(np.clip(digits.values + 0.5, -400, 400))
    if len(counts) == 1 and counts[0] == counts[0]:
        return rounding(x, int(counts[0]))
    places, counts = np.broadcast_arrays(np.arange(len(x)), counts)
    result = np.full(len(counts), NA)
    for count in np.unique(counts[~np.isnan(counts)]):
        result[counts == count] = rounding(x.take(places[counts == count]), int(count)).values
    return Numbers(result, clock=x.clock)


@r_function(gives="number for each", rows="each")
@for_python
def round(x: Any, digits: Any = 0) -> Any:
    """The values rounded to so many decimals, with halves to the even digit.

    Examples:
        >>> R.print(R.round([0.5, 1.5, 2.5]))
        [1] 0 2 2
    """
    if type(digits) is int and 0 <= digits <= 15 and (value := bare_double(x)) is not None:
        return np.float64(round_decimals(value, digits))
    return _applied(partial(_rounded, _round), x, digits)


@r_function(gives="number for each", rows="each")
@for_python
def signif(x: Any, digits: Any = 6) -> Any:
    """The values rounded to so many significant digits.

    Examples:
        >>> R.print(R.signif(1234.5, 2))
        [1] 1200
    """
    return _applied(partial(_rounded, _signif), x, digits)


def _parallel(name: str, beats: np.ufunc, *docs: str) -> Callable[..., Any]:
    def function(*values: Any, na_rm: bool = False) -> Any:
        def better(a: np.ndarray, b: np.ndarray) -> np.ndarray:
            return np.where(beats(b, a) | ((a != a) if na_rm else (b != b)), b, a)

        if not values or any(form(value) == "frame" for value in values):
            raise DataError(f"{name} takes vectors or matrices, and one at least")
        given = [atomic(value) for value in values]
        size = max(map(len, given)) if all(map(len, given)) else 0
        if size and any(size % len(each) for each in given):
            warn("an argument will be fractionally recycled", DataWarning)
        # A single value stays single, so that it is read in the precision of a float32 column.
        parts = [each.values if size and len(each) == 1 else cycled(each.values, size) for each in given]
        operands = [numbers(read_beside(part, parts[0])) for part in parts]
        result = chosen_from(operands, lambda *arrays: reduce(better, arrays), whole_if_all_are(*operands))
        layout = next((each for each in given if len(each) == size and each.column_of), Atomic.of(result))
        return (given[0] if len(given[0]) == size else layout).holding(result)

    return r_function(rows="each")(for_python(named_as(function, name, *docs)))


pmin = _parallel("pmin", np.less, "The least of the values at each position.", "[1, 5], 3", "1 3")
pmax = _parallel("pmax", np.greater, "The greatest of the values at each position.", "[1, 5], 3", "3 5")
