"""Python's own arithmetic. It differs from R's in recycling, in pairing Series by label, and in its integers."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import Kind, Use
from rstep.port.passes.idioms.rules import idiom

_SYMBOLS = {"plus": "+", "minus": "-", "times": "*", "divide": "/", "modulo": "%", "int_divide": "//", "power": "**"}


def pair_alike(a: Kind, b: Kind, use: Use) -> bool:
    """Return whether NumPy and pandas pair the values as R does. The result of two columns would seem to have names."""
    if a.is_scalar or b.is_scalar:
        return "result" not in (a.form, b.form)
    is_safe = a.rows is not None and (Use.ANY_NAMES in use or not a.rows.of_frame)
    return is_safe and a.rows is b.rows and a.form == b.form == "vector"


def as_float(operand: py.Expr) -> py.Expr:
    """Return the literal of an int with a point, and anything else as it is."""
    if (number := py.whole_number(operand)) is None:
        return operand
    return py.Literal(float(number), kind=replace(operand.kind, is_count=False, held="float"))


@idiom(*_SYMBOLS)
def operator(call: py.Call, use: Use) -> py.Expr | None:
    assert isinstance(call.function, py.Imported)
    (a, b), symbol = call.arguments, _SYMBOLS[call.function.name]
    given = b.kind.constant if b.kind.is_numeric else None
    if not (pair_alike(a.kind, b.kind, use) and (a.kind.is_numeric or b.kind.is_numeric)):
        return None
    if not given and (symbol in ("%", "//") or (symbol == "/" and _may_raise_at_zero(a.kind, b.kind))):
        return None
    if symbol == "**":
        # An undefined root would raise in Python, or become NA in pandas, where R has NaN.
        is_whole = given is not None and given.is_integer() and (given >= 0 or a.kind.form in ("vector", "array"))
        if not (is_whole or (a.kind.is_numeric and (a.kind.constant or 0) > 0)):
            return None
        a, b = (a, b) if given == 2 else (a, as_float(b)) if given is not None else (as_float(a), b)
    if symbol != "/":  # In R, a vector of integers and a plain number give doubles.
        a, b = (as_float(a) if _is_integers(b.kind) else a), (as_float(b) if _is_integers(a.kind) else b)
        if any(_is_integers(x.kind) and y.kind.is_scalar and isinstance(y, py.Name) for x, y in ((a, b), (b, a))):
            return None
    is_int = symbol in ("+", "-", "*") and a.kind.held == b.kind.held == "int"
    is_count = symbol in ("+", "*") and a.kind.is_count and b.kind.is_count
    return py.operation(a, symbol, b, replace(call.kind, is_count=is_count, held="int" if is_int else None))


def _may_raise_at_zero(dividend: Kind, divisor: Kind) -> bool:
    """Python's own numbers do, where NumPy's give NaN or Inf. A count of rows is taken not to be zero."""
    are_own = dividend.complete and divisor.complete and divisor.mode != "integer"
    return dividend.is_scalar and divisor.is_scalar and (are_own or divisor.constant == 0)


def _is_integers(kind: Kind) -> bool:
    return kind.mode in ("integer", "logical") and not kind.is_scalar


@idiom("negate")
def minus_sign(call: py.Call, use: Use) -> py.Expr | None:
    (value,) = call.arguments
    kind = value.kind
    if not kind.is_numeric or kind.form == "result":
        return None
    constant = None if kind.constant is None else -kind.constant
    return py.Prefix("-", value, kind=replace(kind.shape(kind.mode, kind.complete), constant=constant, held=kind.held))
