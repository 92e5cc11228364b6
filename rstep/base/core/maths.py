"""Elementwise mathematics and summaries."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
from scipy import special

from rstep.base.formula_table import formula_function
from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import round_decimals, round_significant
from rstep.numerics.arrays import Floats
from rstep.numerics.exact_sum import ExactSum
from rstep.vectors.comparison import chosen_from, comparable, narrow_operands, read_beside, refuse_clock
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import Kind, Numbers, as_written, numbers, recycled, scalar, vector

ELEMENTWISE: dict[str, Callable[[Floats], Floats]] = {
    **{name: getattr(np, name) for name in ("log2", "log10", "log1p", "exp", "expm1", "sqrt")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
    **{name: getattr(np, name) for name in ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh")},
    "gamma": special.gamma,
    "lgamma": special.gammaln,
    "digamma": special.digamma,
    "factorial": lambda x: special.gamma(x + 1),
    "lfactorial": lambda x: special.gammaln(x + 1),
    "plogis": special.expit,
    "qlogis": special.logit,
    "pnorm": special.ndtr,
    "qnorm": special.ndtri,
}
_STEPS = {"floor": np.floor, "ceiling": np.ceil, "trunc": np.trunc, "sign": np.sign}


def elementwise(function: Callable[..., Floats], *arguments: object) -> Numbers:
    """Apply a function, warning as R does if it turns a number into NaN."""
    operands = [numbers(argument) for argument in arguments]
    if function in _STEPS.values():
        return _stepped(function, operands[0])
    for operand in operands:
        refuse_clock(operand, "this function")
    arrays = recycled(*(operand.values for operand in operands))
    result = np.asarray(function(*arrays), dtype=float)
    if np.any(np.isnan(result) & ~reduce(np.logical_or, map(np.isnan, arrays))):
        warn("NaNs produced by a function in the formula: those rows count as missing", DataWarning)
    narrow = narrow_operands(operands)
    return Numbers(
        result,
        column_names=operands[0].column_names,
        narrow=np.asarray(function(*recycled(*narrow)), dtype=narrow[0].dtype) if narrow else None,
    )


def _stepped(function: Callable[[Floats], Floats], x: Numbers) -> Numbers:
    """A function that jumps, so that a last digit decides its value."""
    if x.clock and not x.clock.is_span:
        refuse_clock(x, "rounding")
    if x.narrow is not None:
        narrow = function(x.narrow)
        return replace(x, values=narrow.astype(float), kind="double", narrow=narrow)
    values = function(x.values)
    exact = None if x.exact is None else np.where(values == x.values, x.in_full(), values)
    return replace(x, values=values, kind="double", exact=exact)


def whole_if_all_are(*operands: Numbers) -> Kind:
    return "double" if any(operand.kind == "double" for operand in operands) else "integer"


def _register_elementwise(name: str, function: Callable[[Floats], Floats]) -> None:
    formula_function(name)(lambda x: elementwise(function, x))


for _name, _function in (ELEMENTWISE | _STEPS).items():
    _register_elementwise(_name, _function)


@formula_function("log")
def _log(x: object, base: object = None) -> Numbers:
    return elementwise(np.log, x) if base is None else elementwise(logarithm, x, base)


def logarithm(x: Floats, base: Floats) -> Floats:
    return np.select([base == 10, base == 2], [np.log10(x), np.log2(x)], np.log(x) / np.log(base))


@formula_function("atan2")
def _atan2(y: object, x: object) -> Numbers:
    return elementwise(np.atan2, y, x)


@formula_function("abs")
def _abs(x: object) -> Numbers:
    value = numbers(x)
    if value.clock and not value.clock.is_span:
        refuse_clock(value, "abs")
    if value.exact is not None:
        value = replace(value, exact=value.in_full())  # NumPy's integers would wrap round.
    return replace(value.rearranged(np.abs), kind=whole_if_all_are(value))


@formula_function("round")
def _round(x: object, digits: int = 0) -> Numbers:
    value = numbers(x)
    if digits and value.narrow is not None:
        narrow = np.round(value.narrow, digits)
        return replace(value, values=as_written(narrow), narrow=narrow)
    if digits < 0:
        value = replace(value, exact=None)
    rounding = np.vectorize(lambda v: round_decimals(v, digits), otypes=[float]) if digits else np.rint
    return replace(_stepped(rounding, value), kind=whole_if_all_are(value))


@formula_function("signif")
def _signif(x: object, digits: int = 6) -> Numbers:
    value = numbers(x)
    written = value.values if value.narrow is None else as_written(value.narrow)
    rounding = np.vectorize(lambda v: round_significant(v, digits), otypes=[float])
    rounded = _stepped(rounding, replace(value, values=written, narrow=None, exact=None))
    return replace(rounded, kind=whole_if_all_are(value))


def _operands(x: object, others: tuple[object, ...]) -> list[Numbers]:
    return [numbers(x), *(numbers(read_beside(vector(other), vector(x))) for other in others)]


def _parallel(beats: np.ufunc, na_rm: bool, operands: list[Numbers]) -> Numbers:
    def better(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.where(beats(b, a) | ((a != a) if na_rm else (b != b)), b, a)

    result = chosen_from(operands, lambda *arrays: reduce(better, recycled(*arrays)), whole_if_all_are(*operands))
    return replace(result, column_names=operands[0].column_names)


@formula_function("pmin")
def _pmin(x: object, *others: object, na_rm: bool = False) -> Numbers:
    return _parallel(np.less, na_rm, _operands(x, others))


@formula_function("pmax")
def _pmax(x: object, *others: object, na_rm: bool = False) -> Numbers:
    return _parallel(np.greater, na_rm, _operands(x, others))


def _pooled(na_rm: bool, x: object, *others: object) -> Numbers:
    pool = chosen_from([part.flat() for part in _operands(x, others)], lambda *parts: np.concatenate(parts), "double")
    pool = pool.take(np.flatnonzero(~pool.missing())) if na_rm else pool
    return pool if len(pool) else Numbers(np.array([np.nan]), clock=pool.clock)


def _register_summary(name: str, summary: Callable[[Numbers], Numbers], several: bool) -> None:
    def of_one(x: object, *, na_rm: bool = False) -> Numbers:
        return of_several(x, na_rm=na_rm)

    def of_several(x: object, *others: object, na_rm: bool = False) -> Numbers:
        return summary(_pooled(na_rm, x, *others))

    formula_function(name, pools_rows=True)(of_several if several else of_one)


def _mean(x: Numbers) -> Numbers:
    """From the exact sum, so that x > mean(x) splits the rows as it does in R."""
    return Numbers(np.array([ExactSum.of(x.values) / len(x)]), clock=x.clock)


def _sum(x: Numbers) -> Numbers:
    if x.clock and not x.clock.is_span:
        refuse_clock(x, "sum")
    return Numbers(np.array([float(ExactSum.of(x.values))]), clock=x.clock)


def _variance(x: Numbers) -> float:
    return float(x.values.var(ddof=1)) if len(x) > 1 else np.nan


def _extremes(x: Numbers, *finders: Callable[[np.ndarray], Any]) -> Numbers:
    keys = x.values if x.exact is None or x.missing().any() else x.exact
    return x.take(np.array([find(keys) for find in finders]))


_register_summary("mean", _mean, several=False)
_register_summary("median", lambda x: Numbers(np.array([np.median(x.values)]), clock=x.clock), several=False)
_register_summary("var", lambda x: scalar(_variance(x)), several=False)
_register_summary("sd", lambda x: scalar(np.sqrt(_variance(x))), several=False)
_register_summary("sum", _sum, several=True)
_register_summary("min", lambda x: _extremes(x, np.argmin), several=True)
_register_summary("max", lambda x: _extremes(x, np.argmax), several=True)
_register_summary("range", lambda x: _extremes(x, np.argmin, np.argmax), several=True)


def quantiles(values: Floats, probabilities: Floats) -> Floats:
    """R's default quantiles, to the last bit: a row that lies on a break must fall on R's side of it."""
    ordered = np.sort(values)
    place = 1 + (len(ordered) - 1) * probabilities
    below, above = ordered[np.floor(place).astype(int) - 1], ordered[np.ceil(place).astype(int) - 1]
    share = place - np.floor(place)
    return np.where(below == above, below, (1 - share) * below + share * above)


@formula_function("quantile", pools_rows=True)
def _quantile(x: object, probs: object = None, na_rm: bool = False) -> Numbers:
    pool = _pooled(na_rm, x)
    probabilities = np.linspace(0, 1, 5) if probs is None else numbers(probs).values
    if pool.missing().any():
        raise DataError("missing values are not allowed unless na.rm = TRUE")
    if not np.all((probabilities >= 0) & (probabilities <= 1)):
        raise DataError("'probs' must lie from 0 to 1")
    return Numbers(quantiles(pool.values, probabilities), clock=pool.clock)


@formula_function("cumsum", pools_rows=True)
def _cumsum(x: object) -> Numbers:
    refuse_clock(numbers(x), "cumsum")
    return Numbers(np.cumsum(numbers(x).values), whole_if_all_are(numbers(x)))


@formula_function("rank", pools_rows=True)
def _rank(x: object) -> Numbers:
    values = comparable(numbers(x), numbers(x), by_order=True)[0].ravel()
    ordered = np.sort(values)
    ranks = (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right") + 1) / 2
    missing = np.isnan(values)
    ranks[missing] = np.arange(len(values) - missing.sum(), len(values)) + 1  # R ranks them last.
    return Numbers(ranks)


@formula_function("length", pools_rows=True)
def _length(x: Any) -> Numbers:
    value = to_vector(x, "x")
    return scalar(value.values.size if isinstance(value, Numbers) else len(value), "integer")
