"""R's operators, as calls of rstep.base with their kinds. The idioms turn most into Python's own."""

from rstep.language.syntax import Index, Node
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind, Mode, Use, paired, scalar
from rstep.port.passes.facts.rules import helper
from rstep.port.passes.idioms.rules import as_it_is, base
from rstep.port.passes.lower.context import Context

_ARITHMETIC = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "/": "divide",
    "%%": "modulo",
    "%/%": "int_divide",
    "^": "power",
}
_TESTS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "&": "and_", "|": "or_"}
_SHORT_CIRCUIT = {"&&": "and_then", "||": "or_then"}
_PRODUCTS = {"%*%": "matmul", "%o%": "outer"}
_OF_TIMES = ("+", "-", "*", "/", "<", "<=", ">", ">=")


def _may_be_time(kind: Kind) -> bool:
    """Return whether an operand may be a date or a time. The summary of what may be dates has a number's kind."""
    return kind.mode is None or (kind.is_scalar and kind.is_numeric and not (kind.complete or kind.is_computed))


def binary(context: Context, left: Node, operator: str, right: Node, use: Use) -> py.Expr:
    inner = use & Use.ANY_NAMES
    if operator in ("&", "|", *_SHORT_CIRCUIT):
        inner |= use & Use.NA_IS_FALSE
    elif operator in _ARITHMETIC:
        inner |= use & Use.ANY_SHAPE
    # The product of a matrix's one row is the same, whether or not R has made a vector of that.
    is_factor = operator == "%*%" and isinstance(left, Index)
    first, second = context.expression(left, Use.ANY_SHAPE if is_factor else inner), context.expression(right, inner)
    a, b = first.kind, second.kind
    if operator in _SHORT_CIRCUIT:
        return base(_SHORT_CIRCUIT[operator], first, py.Lambda((), second), kind=scalar("logical"), use=use)
    if operator in _OF_TIMES and context.may_have_times and (_may_be_time(a) or _may_be_time(b)):
        # pandas neither adds a number to a time nor compares one with it.
        kind = paired(a, b, "logical" if operator in _TESTS else None)
        return as_it_is(py.call(helper((_ARITHMETIC | _TESTS)[operator]), first, second, kind=kind))
    if operator in _ARITHMETIC:
        modes = {a.mode, b.mode}
        mode: Mode = "integer" if modes == {"integer"} else "number"
        if operator in ("/", "^") or "double" in modes:
            mode = "double"
        is_total = operator in "+-*" or (operator == "/" and b.is_numeric and bool(b.constant))  # Short of Inf
        function, kind = _ARITHMETIC[operator], paired(a, b, mode, is_total and a.complete and b.complete)
    elif operator in _TESTS:
        function, kind = _TESTS[operator], paired(a, b, "logical", a.complete and b.complete)
    elif operator == ":":
        return colon(first, second)
    elif operator == "%in%":
        function, kind = "is_in", Kind("vector", "logical", True, True, a.rows if a.form == "vector" else None)
        kind = scalar("logical", True) if a.is_scalar else kind
    elif operator in _PRODUCTS:
        function, kind = _PRODUCTS[operator], Kind("array", "double")
    else:
        raise Untranslatable(f"rstep has no {operator}")
    return base(function, first, second, kind=kind, use=use)


def colon(first: py.Expr, last: py.Expr) -> py.Expr:
    return base("colon", first, last, kind=Kind("vector", "integer" if first.kind.is_whole else "number", True, True))


def condition(context: Context, node: Node) -> py.Expr:
    """Lower the test of an `if` or a `while`."""
    if context.may_be_caught:  # R's error at an NA is then a result like any other.
        test = context.expression(node, Use.ANY_NAMES)
        holds = base("holds", test, kind=scalar("logical", True))
        return holds if test.kind.complete else py.call(py.Imported("R", "holds"), test, kind=holds.kind)
    return base("holds", context.expression(node, Use.ANY_NAMES | Use.NA_IS_FALSE), kind=scalar("logical", True))


def unary(context: Context, operator: str, operand: Node, use: Use) -> py.Expr:
    value = context.expression(operand, use & Use.ANY_NAMES)
    kind = value.kind
    if operator == "!":
        return base("not_", value, kind=kind.shape("logical", kind.complete), use=use)
    if operator == "+":
        return value if kind.is_numeric else base("plus", False, value, kind=kind.shape("number"))
    return base("negate", value, kind=kind.shape("number"), use=use)
