"""R's operators. Python's own serve where what is known of the operands rules out any difference.

They differ in recycling, in pairing Series by label, in comparing NA, in adding logicals, and in powers of integers.
"""

from dataclasses import replace

from rstep.language.syntax import Chain, Node
from rstep.port import code as python
from rstep.port.code import Code, Untranslatable, infix
from rstep.port.context import Context, Use
from rstep.port.kinds import UNKNOWN, Form, Kind, Mode, scalar
from rstep.port.table import OPERATORS

# R's operator: Python's operator, and its precedence
_ARITHMETIC = {
    "+": ("+", python.SUM),
    "-": ("-", python.SUM),
    "*": ("*", python.PRODUCT),
    "/": ("/", python.PRODUCT),
    "%%": ("%", python.PRODUCT),
    "%/%": ("//", python.PRODUCT),
    "^": ("**", python.POWER),
}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_LOGICAL = {"&": python.BIT_AND, "|": python.BIT_OR}
_SHORT_CIRCUIT = {"&&": ("and", python.AND), "||": ("or", python.OR)}


def binary(context: Context, left: Node, operator: str, right: Node, use: Use) -> Code:
    is_logical = operator in (*_LOGICAL, *_SHORT_CIRCUIT)
    inner = use & (Use.ANY_NAMES | Use.NA_IS_FALSE if is_logical else Use.ANY_NAMES)
    a, b = context.expression(left, inner), context.expression(right, inner)
    if operator in _ARITHMETIC:
        return _arithmetic(context, a, operator, b, use)
    if operator in _COMPARISONS:
        return _comparison(context, a, operator, b, use)
    if is_logical:
        return _logical(context, a, operator, b, use)
    if operator == ":":
        return _colon(context, a, b)
    if operator == "%in%":
        return context.base(
            "is_in", a, b, kind=Kind("vector", "logical", True, True, a.kind.rows if a.kind.form == "vector" else None)
        )
    if operator == "%*%":
        return context.base("matmul", a, b, kind=Kind("array", "double"))
    if operator == "%o%":
        return context.base("outer", a, b, kind=Kind("array", "double"))
    raise Untranslatable(f"rstep has no {operator}")


def paired_shape(a: Kind, b: Kind, mode: Mode | None, complete: bool = False) -> Kind:
    if any(side.form == "result" and side.prints_itself for side in (a, b)):
        return Kind("result", mode)  # As in R, a log-likelihood is still one after arithmetic.
    if a.is_scalar or b.is_scalar:
        return (b if a.is_scalar else a).shape(mode, complete)
    if not (a.is_atomic and b.is_atomic):
        return Kind(mode=mode) if {a.form, b.form} <= {None, "vector", "array"} else UNKNOWN
    form: Form = "vector" if a.form == b.form == "vector" else "array"
    paired = Kind(form, unnamed=a.unnamed and b.unnamed, rows=a.rows if a.rows is b.rows else None)
    return replace(paired, are_weights=a.are_weights or b.are_weights).shape(mode, complete)


def _pair_alike(a: Kind, b: Kind, use: Use) -> bool:
    """Whether NumPy and pandas pair the values as R does. pandas takes the result of two columns to have names."""
    if a.is_scalar or b.is_scalar:
        return "result" not in (a.form, b.form)
    is_safe = a.rows is not None and (Use.ANY_NAMES in use or not a.rows.of_frame)
    return is_safe and a.rows is b.rows and a.form == b.form == "vector"


def _arithmetic(context: Context, a: Code, operator: str, b: Code, use: Use) -> Code:
    function, (symbol, precedence) = OPERATORS[operator], _ARITHMETIC[operator]
    modes, given = {a.kind.mode, b.kind.mode}, b.kind.constant if b.kind.is_numeric else None
    mode: Mode = "double" if operator in "/^" or "double" in modes else "integer" if modes == {"integer"} else "number"
    is_total = operator in "+-*" or (operator == "/" and bool(given))  # Short of infinite operands
    kind = paired_shape(a.kind, b.kind, mode, is_total and a.kind.complete and b.kind.complete)
    is_native = _pair_alike(a.kind, b.kind, use) and (a.kind.is_numeric or b.kind.is_numeric)
    if operator in ("%%", "%/%") or (operator == "/" and _may_raise_at_zero(a.kind, b.kind)):
        is_native = is_native and bool(given)
    elif operator == "^":
        # An undefined root would raise in Python, or become NA in pandas, where R has NaN.
        is_whole = given is not None and given.is_integer() and (given >= 0 or a.kind.form in ("vector", "array"))
        is_positive = a.kind.is_numeric and (a.kind.constant or 0) > 0
        is_native = is_native and (is_whole or is_positive)
        a, b = (a, b) if given == 2 else (a, _as_float(b)) if given is not None else (_as_float(a), b)
    if operator != "/":  # In R, a vector of integers and a plain number give doubles.
        a, b = (_as_float(a) if _is_integers(b.kind) else a), (_as_float(b) if _is_integers(a.kind) else b)
        may_be_int = [_is_integers(x.kind) and y.kind.is_scalar and y.text.isidentifier() for x, y in ((a, b), (b, a))]
        is_native = is_native and not any(may_be_int)
    if not is_native:
        return context.base(function, a, b, kind=kind)
    is_count = operator in "+*" and a.kind.is_count and b.kind.is_count
    return infix(a, symbol, b, precedence, replace(kind, is_count=is_count))


def _may_raise_at_zero(dividend: Kind, divisor: Kind) -> bool:
    """Python's own numbers do, where NumPy's give NaN or Inf. A count of rows is taken not to be zero."""
    are_own = dividend.complete and divisor.complete and divisor.mode != "integer"
    return dividend.is_scalar and divisor.is_scalar and (are_own or divisor.constant == 0)


def _is_integers(kind: Kind) -> bool:
    return kind.mode in ("integer", "logical") and not kind.is_scalar


def _as_float(operand: Code) -> Code:
    is_int = operand.text.removeprefix("-").isdecimal()
    return replace(operand, text=f"{operand.text}.0", kind=replace(operand.kind, is_count=False)) if is_int else operand


def _is_word(kind: Kind) -> bool:
    """Text that R would not find equal to any number, logical or date."""
    text = kind.constant
    return isinstance(text, str) and text[:1].isalpha() and text not in ("TRUE", "FALSE", "Inf", "NaN")


def _comparison(context: Context, a: Code, operator: str, b: Code, use: Use) -> Code:
    complete = a.kind.complete and b.kind.complete
    kind = paired_shape(a.kind, b.kind, "logical", complete)
    if operator in ("==", "!="):
        is_alike = _is_word(a.kind) or _is_word(b.kind) or a.kind.mode == b.kind.mode == "text"
        is_alike = is_alike or (a.kind.is_numeric and b.kind.is_numeric)
    else:  # Python raises an error where R would compare a number with text.
        is_alike = (a.kind.is_numeric or b.kind.is_numeric) and not {a.kind.mode, b.kind.mode} & {"text", "factor"}
    minds_na = not (complete or (Use.NA_IS_FALSE in use and operator != "!="))
    # Anything else would make Python raise an error, but for == with a list.
    is_plain = all(side.is_atomic or (side.form is None and operator not in ("==", "!=")) for side in (a.kind, b.kind))
    if is_alike and not minds_na and is_plain and _pair_alike(a.kind, b.kind, use):
        return infix(a, operator, b, python.COMPARISON, kind)
    return context.base(OPERATORS[operator], a, b, kind=kind)


def _logical(context: Context, a: Code, operator: str, b: Code, use: Use) -> Code:
    complete, are_logical = a.kind.complete and b.kind.complete, a.kind.mode == b.kind.mode == "logical"
    if operator in _SHORT_CIRCUIT:
        word, precedence = _SHORT_CIRCUIT[operator]
        if complete and are_logical and a.kind.is_scalar and b.kind.is_scalar:
            return infix(a, word, b, precedence, scalar("logical", True))
        return context.base(f"{word}_then", a, f"lambda: {b.text}", kind=scalar("logical"))
    function, precedence = OPERATORS[operator], _LOGICAL[operator]
    kind = paired_shape(a.kind, b.kind, "logical", complete)
    if (
        are_logical
        and a.kind.rows
        and a.kind.rows.of_frame
        and not b.kind.is_scalar
        and _pair_alike(a.kind, b.kind, use)
    ):
        return infix(a, operator, b, precedence, kind)
    return context.base(function, a, b, kind=kind)


def condition(context: Context, node: Node) -> Code:
    """Of an `if` or a `while`. R stops at an NA, so an NA that counts as false changes no result."""
    if isinstance(node, Chain) and node.operators[0] in _SHORT_CIRCUIT:
        word, precedence = _SHORT_CIRCUIT[node.operators[0]]
        parts = [context.expression(part, Use.ANY_NAMES | Use.NA_IS_FALSE) for part in node.operands]
        if len(set(node.operators)) == 1 and all(map(_is_truth, parts)):
            return Code(f" {word} ".join(part.within(precedence + 1) for part in parts), scalar("logical"), precedence)
    test = context.expression(node, Use.ANY_NAMES | Use.NA_IS_FALSE)
    return test if _is_truth(test) else context.base("holds", test, kind=scalar("logical", True))


def _is_truth(test: Code) -> bool:
    return test.kind.is_scalar and test.kind.mode == "logical" and (test.kind.complete or test.precedence < python.ATOM)


def _colon(context: Context, a: Code, b: Code) -> Code:
    is_whole = a.kind.is_count or (a.kind.is_numeric and float(a.kind.constant or 0.5).is_integer())
    colon = context.base("colon", a, b, kind=Kind("vector", "integer" if is_whole else "number", True, True))
    if a.text.isdecimal() and b.text.isdecimal() and int(a.text) < int(b.text) and context.names.is_free("range"):
        return replace(colon, literal=f"range({a.text}, {int(b.text) + 1})")
    return colon


def unary(context: Context, operator: str, operand: Node, use: Use) -> Code:
    value = context.expression(operand, use & Use.ANY_NAMES)
    kind = value.kind
    if operator == "!":
        result = kind.shape("logical", kind.complete)
        if kind.mode == "logical" and kind.is_scalar and kind.complete:
            return Code(f"not {value.within(python.NOT)}", result, python.NOT)
        if kind.mode == "logical" and kind.form == "vector" and kind.rows and kind.rows.of_frame:
            return Code(f"~{value.within(python.SIGN)}", result, python.SIGN)
        return context.base("not_", value, kind=result)
    if operator == "+":
        return value if kind.is_numeric else context.base("plus", "False", value, kind=kind.shape("number"))
    if not (kind.is_numeric and kind.form != "result"):
        return context.base("negate", value, kind=kind.shape("number"))
    constant = None if kind.constant is None else -kind.constant
    result = replace(kind.shape(kind.mode, kind.complete), constant=constant)
    return Code(f"-{value.within(python.SIGN)}", result, python.SIGN)
