"""Python's own comparisons and logic. They differ from R's above all where there is an NA."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import MATRICES, SERIES, VECTORS, Kind, Use, scalar
from rstep.port.passes.facts.rules import given, name_of
from rstep.port.passes.idioms.pairing import as_array, as_cell, paired, result_kind, unlabelled
from rstep.port.passes.idioms.rules import idiom

_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def _is_word(kind: Kind) -> bool:
    """Return whether this is text that R would not find equal to any number, logical or date."""
    text = kind.constant
    return isinstance(text, str) and text[:1].isalpha() and text not in ("TRUE", "FALSE", "Inf", "NaN")


def _operation(call: py.Call, symbol: str, use: Use) -> py.Expr | None:
    if (pair := paired(call.arguments[0], call.arguments[1], use)) is None:
        return None
    a, b, held = pair
    found = py.operation(a, symbol, b, result_kind(call.kind, a, b, held))
    return unlabelled(found, use) if a.kind.held == b.kind.held == "column" else found


@idiom(*_COMPARISONS)
def comparison(call: py.Call, use: Use) -> py.Expr | None:
    (a, b), symbol = (side.kind for side in call.arguments), _COMPARISONS[name_of(call)]
    if is_equality := symbol in ("==", "!="):
        is_alike = _is_word(a) or _is_word(b) or (a.is_numeric and b.is_numeric)
        is_alike = is_alike or a.mode == b.mode in ("text", "logical")
    else:  # Python raises an error where R would compare a number with text.
        is_alike = (a.is_numeric or b.is_numeric) and not {a.mode, b.mode} & {"text", "factor"}
    minds_na = not ((a.complete and b.complete) or (Use.NA_IS_FALSE in use and symbol != "!="))
    if is_alike and not minds_na and _compares_each(a, is_equality) and _compares_each(b, is_equality):
        return _operation(call, symbol, use)
    return None


def _compares_each(side: Kind, is_equality: bool) -> bool:
    """Return whether Python compares this operand value by value.

    A list would be compared whole by ==, and text may be held in one. Under < it raises an error.
    """
    if side.form is None or side.mode in (None, "text"):
        may_be_list = not side.is_scalar and side.held not in (*VECTORS, *MATRICES)
        return not may_be_list or (side.form in (None, "vector") and not is_equality)
    return side.is_atomic


def _is_mask(kind: Kind) -> bool:
    """Return whether `&`, `|` and `~` work on this value as R's do.

    An NA in a column is pandas' own, which follows R's logic.
    """
    is_column = kind.form == "vector" and kind.rows is not None and kind.rows.of_frame
    return kind.mode == "logical" and (is_column or kind.held in (*VECTORS, *MATRICES))


@idiom("and_", "or_")
def of_masks(call: py.Call, use: Use) -> py.Expr | None:
    a, b = call.arguments
    if _is_truth(a, use) and _is_truth(b, use) and not b.effects:
        return py.operation(a, name_of(call).rstrip("_"), b)
    if _is_mask(a.kind) and _is_mask(b.kind):
        return _operation(call, "&" if name_of(call) == "and_" else "|", use)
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
            return py.operation(a, name_of(call).removesuffix("_then"), b, kind)
    return None


@idiom("holds")
def bare_test(call: py.Call, use: Use) -> py.Expr | None:
    """Leave out `holds` round a bool. R stops at an NA, so an NA that counts as false changes no result."""
    (test,) = call.arguments
    return test.of(call.kind) if _is_truth(test, Use.NA_IS_FALSE) else None


@idiom("not_")
def negation(call: py.Call, use: Use) -> py.Expr | None:
    (value,) = call.arguments
    kind = value.kind
    if isinstance(value, py.Operation) and (opposite := {"is": "is not", "in": "not in"}.get(value.operator)):
        return py.operation(value.left, opposite, value.right)
    if kind.mode == "logical" and kind.is_scalar and kind.complete:
        return py.Prefix("not", value)
    return py.Prefix("~", value, kind=replace(call.kind, held=kind.held), is_fresh=True) if _is_mask(kind) else None


@idiom("is_na")
def gaps(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (x,) if x.kind.held in SERIES:
            return py.method(x, "isna", kind=replace(call.kind, held=x.kind.held))
        case (x,) if x.kind.mode == "double" and (x.kind.held in ("ndarray", "matrix") or x.kind.is_scalar):
            return py.numpy("isnan", x, kind=replace(call.kind, held=None if x.kind.is_scalar else x.kind.held))
    return None


@idiom("is_null")
def is_none(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (py.Name() as value,):
            return py.operation(value, "is", None)
    return None


@idiom("is_in")
def membership(call: py.Call, use: Use) -> py.Expr | None:
    x, table = call.arguments
    items: tuple[py.Expr, ...] = (table,) if table.kind.is_scalar else ()
    if isinstance(table.plain, py.List):
        items = table.plain.items
    are_words = bool(items) and all(_is_word(item.kind) for item in items)
    is_alike = (x.kind.is_numeric and table.kind.is_numeric) or x.kind.mode == table.kind.mode == "text"
    if not (table.kind.complete and (is_alike or (are_words and x.kind.mode == "factor"))):
        return None
    if not items and table.kind.held not in (*VECTORS, "list"):
        return None
    values = py.List(items) if items else table
    if x.kind.is_scalar and x.kind.complete and (items or table.kind.held == "list"):
        return py.operation(x, "in", values, scalar("logical", True))
    if x.kind.held == "column":
        return py.method(x, "isin", values, kind=replace(call.kind, held="column"))
    if x.kind.held == "ndarray" and x.kind.is_numeric:
        return py.numpy("isin", x, values, kind=replace(call.kind, held="ndarray"))
    return None


@idiom("ifelse")
def where(call: py.Call, use: Use) -> py.Expr | None:
    match given(call, "test", "yes", "no"):
        case (py.Expr() as test, py.Expr() as yes, py.Expr() as no) if call.kind.mode and test.kind.mode == "logical":
            first, second = _branch(yes, test.kind), _branch(no, test.kind)
        case _:
            return None
    if not (first and second and test.kind.complete):
        return None
    if test.kind.is_scalar:
        return py.Conditional(test, yes, no) if yes.kind.is_scalar and no.kind.is_scalar else None
    if test.kind.held not in VECTORS or not (test.kind.unnamed or Use.ANY_NAMES in use):
        return None
    return py.numpy("where", test, first, second, kind=replace(call.kind, held="ndarray", unnamed=True))


def _branch(value: py.Expr, test: Kind) -> py.Expr | None:
    kind = value.kind
    if kind.is_scalar:
        return as_cell(value)
    return value if kind.is_as_long_as(test) and as_array(value) else None
