"""The bounds of numbers, and whether they may be NA, through arithmetic and summaries."""

import math
import operator
from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import Kind, Mode, number
from rstep.port.passes.facts.rules import fact, given, keeping_index, name_of, switch
from rstep.port.sizes import Bounds

ARITHMETIC = {
    "plus": operator.add, "minus": operator.sub, "times": operator.mul, "divide": operator.truediv,
    "modulo": operator.mod, "int_divide": operator.floordiv, "power": operator.pow,
}  # fmt: skip
_TOTAL = ("exp", "expm1", "sin", "cos", "tanh", "atan", "plogis", "pnorm", "dnorm")  # A number gives a number.
_OF_POSITIVES = ("log", "log2", "log10", "log1p", "sqrt")
_ROUNDING = ("round", "floor", "ceiling", "trunc")
_LARGEST_EXACT = 2.0**53


@fact(*ARITHMETIC)
def _arithmetic(call: py.Call) -> Kind:
    name, (a, b), kind = name_of(call), (value.kind for value in call.arguments), call.kind
    if (known := _folded(name, a, b)) is not None:
        return replace(number(known), mode=kind.mode)
    is_square = name == "power" and b.is_numeric and b.constant is not None and b.bounds.are_whole and b.constant >= 0
    is_divisor = name in ("divide", "modulo", "int_divide") and b.bounds.low > 0
    is_divisor = is_divisor and not (a.is_computed and b.is_computed)  # Both of exp(z) / (1 + exp(z)) may be Inf.
    is_total = is_square or is_divisor or (name == "power" and a.bounds.low > 0)
    complete = kind.complete or (is_total and a.complete and b.complete)
    return replace(kind, complete=complete, bounds=_bounds(name, a, b), is_computed=a.is_computed or b.is_computed)


def _folded(name: str, a: Kind, b: Kind) -> float | None:
    if not (a.is_numeric and b.is_numeric) or None in (a.constant, b.constant):
        return None
    if name in ("modulo", "int_divide") and not (a.is_whole and b.is_whole):
        return None
    try:
        value = ARITHMETIC[name](float(a.constant), float(b.constant))
    except ArithmeticError:
        return None
    return value if isinstance(value, float) and abs(value) < _LARGEST_EXACT else None


def _bounds(name: str, a: Kind, b: Kind) -> Bounds:
    x, y = a.bounds, b.bounds
    are_whole = a.is_whole and b.is_whole and name != "divide" and (name != "power" or y.low >= 0)
    if name in ("plus", "minus") and b.is_whole and b.is_numeric and b.constant is not None:
        return x.shifted(int(b.constant) if name == "plus" else -int(b.constant))
    if name == "plus" and a.is_whole and a.is_numeric and a.constant is not None:
        return y.shifted(int(a.constant))
    low = -math.inf
    if name == "plus":
        low = x.low + y.low
    elif name == "times" and x.low >= 0 and y.low >= 0:
        low = x.low * y.low
    elif name in ("divide", "int_divide") and x.low >= 0 and y.low > 0:
        low = ARITHMETIC[name](x.low, b.constant) if b.constant else 0
    elif (name == "modulo" and y.low > 0) or (name == "power" and (x.low >= 0 or b.constant == 2)):
        low = 0
    return Bounds(low, are_whole=are_whole)


@fact("negate")
def _negative(call: py.Call) -> Kind | None:
    x = call.arguments[0].kind
    if not (x.is_numeric and x.is_atomic):
        return None
    if x.constant is not None:
        return replace(number(-x.constant), mode=x.mode)
    return replace(x.shape(x.mode, x.complete), bounds=Bounds(are_whole=x.is_whole), is_computed=x.is_computed)


@fact(*_TOTAL, *_OF_POSITIVES, *_ROUNDING, "abs")
def _of_each_number(call: py.Call) -> Kind | None:
    name, kind, x = name_of(call), call.kind, call.arguments[0].kind if call.arguments else Kind()
    is_alone = len(call.arguments) == 1
    if not x.is_numeric or not (is_alone or (name == "round" and call.arguments[1].kind.complete)):
        return None
    if name in _ROUNDING:
        low = math.floor(x.bounds.low) if math.isfinite(x.bounds.low) else -math.inf
        bounds = Bounds(low, x.bounds.high, are_whole=True) if is_alone else Bounds()
        kind = replace(kind, mode="double" if x.mode == "double" else kind.mode, complete=x.complete, bounds=bounds)
    elif name == "abs":
        kind = replace(kind, mode=x.mode, complete=x.complete, bounds=Bounds(0), is_computed=x.is_computed)
    else:
        is_defined = name in _TOTAL or x.bounds.low > 0 or (name in ("sqrt", "log1p") and x.bounds.low == 0)
        bounds = Bounds(0) if name in ("exp", "sqrt") else Bounds()
        kind = replace(kind, complete=x.complete and is_defined, bounds=bounds, is_computed=True)
    return keeping_index(kind, x)


@fact("mean", "sd", "var", "sum", "median", "min", "max")
def _summary(call: py.Call) -> Kind | None:
    if (found := given(call, "x", "na_rm")) is None or found[0] is None or len(call.positional) != 1:
        return None
    name, x = name_of(call), found[0].kind
    if not call.kind.is_scalar or not (x.is_numeric or x.mode == "logical"):
        return replace(call.kind, mode="double") if name in ("mean", "sd") else None
    mode: Mode | None = "double" if name in ("mean", "sd", "var") or x.mode == "double" else "number"
    mode = "integer" if x.mode in ("integer", "logical") and name == "sum" else mode
    least = {"sum": 0, "sd": 2, "var": 2}.get(name, 1)
    complete = (x.complete and x.least_length >= least) or (name == "sum" and switch(found[1]) is True)
    if name in ("min", "max"):
        bounds = x.bounds.of_some() if complete else Bounds()
    else:
        is_positive = name in ("sd", "var") or x.mode == "logical" or x.bounds.low >= 0
        bounds = Bounds(0 if is_positive else -math.inf, are_whole=name == "sum" and x.is_whole)
    return replace(call.kind, mode=mode, complete=complete, bounds=bounds, is_computed=x.is_computed)


@fact("eq", "ne", "lt", "le", "gt", "ge", "and_", "or_", "not_", "is_na")
def _test(call: py.Call) -> Kind | None:
    vectors = [value.kind for value in call.arguments if not value.kind.is_scalar]
    is_alike = len({(kind.held, kind.rows) for kind in vectors}) == 1
    return keeping_index(call.kind, vectors[0]) if is_alike else None


@fact("ifelse")
def _ifelse(call: py.Call) -> Kind | None:
    match given(call, "test", "yes", "no"):
        case (py.Expr(kind=test), py.Expr(kind=yes), py.Expr(kind=no)) if call.kind.mode:
            complete = all(one.complete and (one.least_length or one.is_as_long_as(test)) for one in (test, yes, no))
            bounds = Bounds(are_whole=yes.is_whole and no.is_whole)
            return keeping_index(replace(call.kind, complete=complete, bounds=bounds), test)
    return None


@fact("as_numeric")
def _as_doubles(call: py.Call) -> Kind | None:
    x = call.arguments[0].kind if call.arguments else Kind()
    if not (x.is_numeric or x.mode in ("logical", "factor")):
        return None
    bounds = x.bounds if x.is_numeric else Bounds(0, are_whole=True)
    return replace(call.kind, complete=x.complete, bounds=bounds, is_computed=x.is_computed)
