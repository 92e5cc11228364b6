"""Python's own comparisons and logic. They differ from R's above all where there is an NA."""

from rstep.port import python as py
from rstep.port.kinds import Kind, Use, scalar
from rstep.port.passes.idioms.arithmetic import pair_alike
from rstep.port.passes.idioms.rules import idiom

_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def _name(call: py.Call) -> str:
    assert isinstance(call.function, py.Imported)
    return call.function.name


def _is_word(kind: Kind) -> bool:
    """Return whether this is text that R would not find equal to any number, logical or date."""
    text = kind.constant
    return isinstance(text, str) and text[:1].isalpha() and text not in ("TRUE", "FALSE", "Inf", "NaN")


@idiom(*_COMPARISONS)
def comparison(call: py.Call, use: Use) -> py.Expr | None:
    (left, right), symbol = call.arguments, _COMPARISONS[_name(call)]
    a, b, is_equality = left.kind, right.kind, symbol in ("==", "!=")
    if is_equality:
        is_alike = _is_word(a) or _is_word(b) or a.mode == b.mode == "text" or (a.is_numeric and b.is_numeric)
    else:  # Python raises an error where R would compare a number with text.
        is_alike = (a.is_numeric or b.is_numeric) and not {a.mode, b.mode} & {"text", "factor"}
    minds_na = not ((a.complete and b.complete) or (Use.NA_IS_FALSE in use and symbol != "!="))
    # Anything else would make Python raise an error, but for == with a list.
    is_plain = all(side.is_atomic or (side.form is None and not is_equality) for side in (a, b))
    if is_alike and not minds_na and is_plain and pair_alike(a, b, use):
        return py.operation(left, symbol, right)
    return None


@idiom("and_", "or_")
def of_masks(call: py.Call, use: Use) -> py.Expr | None:
    left, right = call.arguments
    a, b = left.kind, right.kind
    if a.mode == b.mode == "logical" and a.rows and a.rows.of_frame and not b.is_scalar and pair_alike(a, b, use):
        return py.operation(left, "&" if _name(call) == "and_" else "|", right)
    return None


def _is_truth(test: py.Expr, use: Use) -> bool:
    """Return whether this is a bool. Python's own operators give False where R has NA."""
    is_native = Use.NA_IS_FALSE in use and isinstance(test, py.Operation | py.Prefix)
    return test.kind.is_scalar and test.kind.mode == "logical" and (test.kind.complete or is_native)


@idiom("and_then", "or_then")
def short_circuit(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (a, py.Lambda((), b)) if _is_truth(a, use) and _is_truth(b, use):
            kind = scalar("logical", a.kind.complete and b.kind.complete)
            return py.operation(a, _name(call).removesuffix("_then"), b, kind)
    return None


@idiom("holds")
def bare_test(call: py.Call, use: Use) -> py.Expr | None:
    """R stops at an NA, so an NA that counts as false changes no result."""
    (test,) = call.arguments
    return test if _is_truth(test, Use.NA_IS_FALSE) else None


@idiom("not_")
def negation(call: py.Call, use: Use) -> py.Expr | None:
    (value,) = call.arguments
    kind = value.kind
    if kind.mode == "logical" and kind.is_scalar and kind.complete:
        return py.Prefix("not", value)
    if kind.mode == "logical" and kind.form == "vector" and kind.rows and kind.rows.of_frame:
        return py.Prefix("~", value)
    return None
