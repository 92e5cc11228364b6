"""Python's own arithmetic. It differs from R's in recycling, in pairing Series by label, and in its integers."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import MATRICES, VECTORS, Held, Kind, Use
from rstep.port.passes.facts.rules import arguments_of, name_of
from rstep.port.passes.idioms.pairing import as_array, as_double, as_float, as_series, paired, result_kind, unlabelled
from rstep.port.passes.idioms.rules import idiom
from rstep.port.sizes import Size

_SYMBOLS = {"plus": "+", "minus": "-", "times": "*", "divide": "/", "modulo": "%", "int_divide": "//", "power": "**"}


@idiom(*_SYMBOLS)
def operator(call: py.Call, use: Use) -> py.Expr | None:
    left, right = call.arguments
    if not (left.kind.is_numeric or right.kind.is_numeric):
        return None
    # Of a sum of several columns, only the whole is converted.
    inner = as_series(left), as_series(right)
    others = [new.kind for new, old in zip(inner, call.arguments, strict=True) if new is old]
    if len(others) < 2 and all(one.complete and (one.is_scalar or one.held == "column") for one in others):
        found = operator(replace(call, arguments=inner), use | Use.ANY_NAMES)
        if found and found.kind.held == "column":
            return unlabelled(found, use)
    if (pair := paired(left, right, use)) is None:
        return None
    a, b, held = pair
    symbol, kind = _SYMBOLS[name_of(call)], result_kind(call.kind, a, b, held)
    if symbol == "/" and _may_raise_at_zero(a.kind, b.kind):
        return py.numpy("divide", a, b, kind=replace(kind, held="numpy"))
    if (operands := _for_symbol(a, symbol, b)) is None:
        return None
    a, b = operands
    if symbol != "/" and kind.mode == "double" and any(_may_stay_integers(*pair) for pair in (operands, (b, a))):
        kind = replace(kind, mode="number")
    found = py.operation(a, symbol, b, replace(kind, held=_held(a.kind, symbol, b.kind)) if kind.is_scalar else kind)
    return unlabelled(found, use) if a.kind.held == b.kind.held == "column" else found


def _for_symbol(a: py.Expr, symbol: str, b: py.Expr) -> tuple[py.Expr, py.Expr] | None:
    """Return the operands in the types with which the operator gives R's type, or None if it may give another value."""
    given = b.kind.constant if b.kind.is_numeric else None
    if symbol in ("%", "//") and not (given or (b.kind.is_whole and b.kind.complete and b.kind.bounds.low > 0)):
        return None
    if symbol == "**":
        # An undefined root would raise in Python, or become NA in pandas, where R has NaN.
        is_whole = given is not None and given.is_integer() and (given >= 0 or a.kind.form in ("vector", "array"))
        if not (is_whole or (a.kind.is_numeric and a.kind.complete and a.kind.bounds.low > 0)):
            return None
        if given is None:
            return (as_double(a), b) if a.kind.is_scalar else None
        return a, b if given == 2 and not _is_integers(a.kind, symbol) else as_double(b)
    is_stored = any(side.kind.held in (*VECTORS, *MATRICES) for side in (a, b))  # Its cells may yet be set.
    if symbol != "/" and not is_stored and _is_untold(a.kind) != _is_untold(b.kind):
        return as_float(a), as_float(b)
    if symbol != "/":  # In R, integers and a plain number give doubles.
        a = as_double(a) if _is_integers(b.kind, symbol) and _is_one_double(a.kind) else a
        b = as_double(b) if _is_integers(a.kind, symbol) and _is_one_double(b.kind) else b
    return a, b


def _may_stay_integers(many: py.Expr, one: py.Expr) -> bool:
    """Return whether a vector may stay integers beside a single double, which Python may hold as an int."""
    return _is_untold(many.kind) and one.kind.is_scalar and one.kind.held != "float" and not one.kind.is_computed


def _held(a: Kind, symbol: str, b: Kind) -> Held | None:
    if a.held == b.held == "int" and symbol != "/":
        return "int"
    if "numpy" in (a.held, b.held):
        return "numpy"
    return "float" if {a.held, b.held} <= {"int", "float"} else None


def _may_raise_at_zero(dividend: Kind, divisor: Kind) -> bool:
    """Return whether Python may raise an error for a divisor of 0. NumPy's numbers give NaN or Inf, as R's do."""
    if not (dividend.is_scalar and divisor.is_scalar) or "numpy" in (dividend.held, divisor.held):
        return False
    if divisor.bounds.low > 0 or divisor.constant:
        return False
    is_own = dividend.held in ("int", "float") or (dividend.complete and divisor.mode != "integer")
    return (is_own and divisor.complete) or divisor.constant == 0


def _is_integers(kind: Kind, symbol: str) -> bool:
    """Return whether an operand may be integers that must become doubles.

    Python's own int stands for a double already. A single one of NumPy's that is only added to may stay one.
    """
    if kind.is_scalar:
        return kind.mode == "integer" and kind.held != "int" and symbol in ("*", "**")
    return kind.mode in ("integer", "logical") or _is_untold(kind)


def _is_untold(kind: Kind) -> bool:
    """Return whether this may be a vector of integers, for all that is known."""
    return kind.mode in (None, "number") and not kind.is_scalar and not kind.is_computed and kind.form != "result"


def _is_one_double(kind: Kind) -> bool:
    return kind.is_scalar and kind.mode == "double"


@idiom("negate")
def minus_sign(call: py.Call, use: Use) -> py.Expr | None:
    (value,) = call.arguments
    if not value.kind.is_numeric or value.kind.form == "result" or value.kind.held == "list":
        return None
    return py.Prefix("-", value, kind=replace(call.kind, held=value.kind.held), is_fresh=True)


@idiom("matmul")
def product(call: py.Call, use: Use) -> py.Expr | None:
    """Write a matrix product with `@`.

    R's product with a vector is a matrix of one column, and Python's is a vector.
    """
    matrix, vector = call.arguments
    a, b = matrix.kind, vector.kind
    if a.held == b.held == "matrix" and a.width is not None and a.width == b.length and a.mode == "double":
        return py.operation(matrix, "@", vector, replace(call.kind, held="matrix", rows=a.rows, width=b.width))
    if Use.ANY_SHAPE not in use or a.held not in MATRICES or b.held not in VECTORS or call.kind.width != Size(1):
        return None
    is_by_name = (found := arguments_of(matrix, "columns")) and arguments_of(found[1], "names") == (vector,)
    if a.mode != "double" or (right := vector if is_by_name else as_array(vector)) is None:
        return None
    if a.held == "labelled" and not (a.rows and a.rows.of_frame):
        return None
    if Use.OFTEN | Use.ANY_NAMES in use and a.held == "labelled" and a.complete and (values := as_array(vector)):
        kind = replace(call.kind, form="vector", width=None, held="ndarray", unnamed=True)
        return py.operation(py.method(matrix, "to_numpy"), "@", values, kind)
    held: Held = "named" if a.held == "labelled" else "ndarray"
    return py.operation(matrix, "@", right, replace(call.kind, form="vector", width=None, held=held, unnamed=a.unnamed))
