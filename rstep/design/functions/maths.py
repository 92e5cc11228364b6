"""Elementwise mathematics and summaries."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
from scipy import special

from rstep.design.conversion import to_vector
from rstep.design.functions.registry import r_function
from rstep.design.values import Kind, Numbers, numbers, recycled, scalar
from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import round_decimals, round_significant
from rstep.numerics.arrays import Floats

_ELEMENTWISE: dict[str, Callable[[Floats], Floats]] = {
    **{name: getattr(np, name) for name in ("log2", "log10", "log1p", "exp", "expm1", "sqrt", "sign", "floor")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan", "trunc")},
    **{name: getattr(np, name) for name in ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh")},
    "ceiling": np.ceil,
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


def elementwise(function: Callable[..., Floats], *arguments: object) -> Numbers:
    """Apply a function, warning as R does if it turns a number into NaN."""
    operands = [numbers(argument) for argument in arguments]
    arrays = recycled(*(operand.values for operand in operands))
    result = np.asarray(function(*arrays), dtype=float)
    if np.any(np.isnan(result) & ~reduce(np.logical_or, map(np.isnan, arrays))):
        warn("NaNs produced by a function in the formula: those rows count as missing", DataWarning)
    return Numbers(result, column_names=operands[0].column_names)


def whole_if_all_are(*operands: Numbers) -> Kind:
    return "double" if any(operand.kind == "double" for operand in operands) else "integer"


def _register_elementwise(name: str, function: Callable[[Floats], Floats]) -> None:
    r_function(name)(lambda x: elementwise(function, x))


for _name, _function in _ELEMENTWISE.items():
    _register_elementwise(_name, _function)


@r_function("log")
def _log(x: object, base: object = None) -> Numbers:
    if base is None:
        return elementwise(np.log, x)
    return elementwise(
        lambda v, b: np.select([b == 10, b == 2], [np.log10(v), np.log2(v)], np.log(v) / np.log(b)), x, base
    )


@r_function("atan2")
def _atan2(y: object, x: object) -> Numbers:
    return elementwise(np.atan2, y, x)


@r_function("abs")
def _abs(x: object) -> Numbers:
    return replace(elementwise(np.abs, x), kind=whole_if_all_are(numbers(x)))


@r_function("round")
def _round(x: object, digits: int = 0) -> Numbers:
    rounding = np.vectorize(lambda v: round_decimals(v, digits), otypes=[float]) if digits else np.rint
    return replace(elementwise(rounding, x), kind=whole_if_all_are(numbers(x)))


@r_function("signif")
def _signif(x: object, digits: int = 6) -> Numbers:
    rounding = np.vectorize(lambda v: round_significant(v, digits), otypes=[float])
    return replace(elementwise(rounding, x), kind=whole_if_all_are(numbers(x)))


def _parallel(function: np.ufunc, arguments: tuple[object, ...]) -> Numbers:
    result = elementwise(lambda *arrays: reduce(function, arrays), *arguments)
    return replace(result, kind=whole_if_all_are(*map(numbers, arguments)))


@r_function("pmin")
def _pmin(x: object, *others: object, na_rm: bool = False) -> Numbers:
    return _parallel(np.fmin if na_rm else np.minimum, (x, *others))


@r_function("pmax")
def _pmax(x: object, *others: object, na_rm: bool = False) -> Numbers:
    return _parallel(np.fmax if na_rm else np.maximum, (x, *others))


def _pooled(na_rm: bool, *arguments: object) -> Floats:
    values = np.concatenate([numbers(argument).values.ravel() for argument in arguments])
    values = values[~np.isnan(values)] if na_rm else values
    return values if values.size else np.array([np.nan])


def _register_summary(name: str, summary: Callable[[Floats], Any], several: bool) -> None:
    def of_one(x: object, *, na_rm: bool = False) -> Numbers:
        return of_several(x, na_rm=na_rm)

    def of_several(x: object, *others: object, na_rm: bool = False) -> Numbers:
        return Numbers(np.array(summary(_pooled(na_rm, x, *others)), dtype=float, ndmin=1))

    r_function(name, pools_rows=True)(of_several if several else of_one)


def _mean(values: Floats) -> float:
    """In extended precision, so that x > mean(x) splits the rows as it does in R."""
    return float(values.mean(dtype=np.longdouble))


def _variance(values: Floats) -> float:
    return float(values.var(ddof=1)) if values.size > 1 else np.nan


_register_summary("mean", _mean, several=False)
_register_summary("median", np.median, several=False)
_register_summary("var", _variance, several=False)
_register_summary("sd", lambda values: np.sqrt(_variance(values)), several=False)
_register_summary("sum", np.sum, several=True)
_register_summary("min", np.min, several=True)
_register_summary("max", np.max, several=True)
_register_summary("range", lambda values: [values.min(), values.max()], several=True)


def quantiles(values: Floats, probabilities: Floats) -> Floats:
    """R's default quantiles, to the last bit: a row that lies on a break must fall on R's side of it."""
    ordered = np.sort(values)
    place = 1 + (len(ordered) - 1) * probabilities
    below, above = ordered[np.floor(place).astype(int) - 1], ordered[np.ceil(place).astype(int) - 1]
    share = place - np.floor(place)
    return np.where(below == above, below, (1 - share) * below + share * above)


@r_function("quantile", pools_rows=True)
def _quantile(x: object, probs: object = None, na_rm: bool = False) -> Numbers:
    values = _pooled(na_rm, x)
    probabilities = np.linspace(0, 1, 5) if probs is None else numbers(probs).values
    if np.isnan(values).any():
        raise DataError("missing values are not allowed unless na.rm = TRUE")
    if not np.all((probabilities >= 0) & (probabilities <= 1)):
        raise DataError("'probs' must lie from 0 to 1")
    return Numbers(quantiles(values, probabilities))


@r_function("cumsum", pools_rows=True)
def _cumsum(x: object) -> Numbers:
    return Numbers(np.cumsum(numbers(x).values), whole_if_all_are(numbers(x)))


@r_function("rank", pools_rows=True)
def _rank(x: object) -> Numbers:
    values = numbers(x).values.ravel()
    ordered = np.sort(values)
    ranks = (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right") + 1) / 2
    missing = np.isnan(values)
    ranks[missing] = np.arange(len(values) - missing.sum(), len(values)) + 1  # R ranks them last.
    return Numbers(ranks)


@r_function("length", pools_rows=True)
def _length(x: Any) -> Numbers:
    value = to_vector(x, "x")
    return scalar(value.values.size if isinstance(value, Numbers) else len(value), "integer")
