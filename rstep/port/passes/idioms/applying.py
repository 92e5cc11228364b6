"""Lambdas, and comprehensions for `sapply` and its relatives."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import Kind, Use, scalar
from rstep.port.passes.facts.rules import name_of, size_of
from rstep.port.passes.idioms.pairing import as_int
from rstep.port.passes.idioms.rules import base, idiom
from rstep.port.sizes import Rows, Size


def as_lambda(definition: py.Def) -> py.Lambda | None:
    names = tuple(parameter.name for parameter in definition.parameters if isinstance(parameter, py.Name))
    body = _as_expression(definition.body)
    return py.Lambda(names, body) if body and len(names) == len(definition.parameters) else None


def _as_expression(block: py.Block) -> py.Expr | None:
    match block:
        case (py.Return(value),) | (py.Evaluate(py.Call(py.Imported("R", "cat" | "message" | "stop")) as value),):
            return None if any(isinstance(part, py.Walrus) for part in value.walk()) else value
        case (py.If(test, then, otherwise),) if (yes := _as_expression(then)) and (no := _as_expression(otherwise)):
            return py.Conditional(test, yes, no)
    return None


def _applied(function: py.Expr, count: int) -> tuple[py.Name, py.Expr] | None:
    """Return a variable, and the function's value for it."""
    if not isinstance(function, py.Lambda):
        variable = py.Name("each")
        return (variable, py.call(function, variable)) if count else (py.Name("_"), py.call(function))
    if len(function.parameters) != count:
        return None
    return py.Name(function.parameters[0] if count else "_"), function.body


def _is_number(kind: Kind | None) -> bool:
    return kind is not None and kind.is_scalar and (kind.mode == "double" or (kind.mode == "logical" and kind.complete))


def _typed(kind: Kind) -> dict[str, py.Value]:
    return {"dtype": py.builtin("float")} if kind.mode == "double" and not kind.is_computed else {}


def _gathered(each: py.Comprehension, one: Kind, size: Size) -> py.Expr:
    kind = one.of_values("vector", rows=Rows(size=size), held="ndarray", bounds=one.bounds.of_some(are_distinct=False))
    return py.numpy("array", each, kind=kind, **_typed(one))


@idiom("sapply", "lapply")
def comprehension(call: py.Call, use: Use) -> py.Expr | None:
    """Write `sapply` or `lapply` as a comprehension, if there surely are values.

    With no values, R would give an empty list.
    """
    if len(call.arguments) != 2 or call.keywords:
        return None
    values, function = call.arguments
    one, size, is_simplified = function.kind.returns, values.kind.length, name_of(call) == "sapply"
    if not (one and (pair := _applied(function, 1))):
        return None
    variable, item = pair
    if not (_is_number(one) if is_simplified else one.result or one.form == "frame"):
        return None
    if values.kind.form == "list" and values.kind.has_all_columns and values.kind.columns:
        key = py.Name("name")
        if key in item.walk() or key == variable:
            return None
        parts = py.Comprehension(item, py.Tuple((key, variable)), py.method(values, "items"), key=key)
        if not is_simplified:
            return parts.of(replace(values.kind, columns=dict.fromkeys(values.kind.columns, replace(one, rows=None))))
        rows = Rows(size=Size(len(values.kind.columns)), are_labelled=True)
        kind = one.of_values("vector", unnamed=False, rows=rows, held="named", bounds=one.bounds.of_some(False))
        return py.call(py.Imported("pd", "Series"), parts, kind=kind, **_typed(one))
    if not (size and size.least and values.kind.unnamed and values.kind.is_numeric and values.kind.held == "ndarray"):
        return None
    each = py.Comprehension(item, variable, base("each", values, kind=scalar(None)))
    return _gathered(each, one, size) if is_simplified else each.of(Kind("list"))


@idiom("replicate")
def repetitions(call: py.Call, use: Use) -> py.Expr | None:
    if len(call.arguments) != 2:
        return None
    count, function = call.arguments
    one, size = function.kind.returns, size_of(count.kind)
    if not (one and _is_number(one) and size and size.least and (pair := _applied(function, 0))):
        return None
    return _gathered(py.Comprehension(pair[1], pair[0], py.call(py.builtin("range"), as_int(count))), one, size)


@idiom("part", "element")
def part_of_list(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (whole, name) if whole.kind.form == "list" and name.kind.mode == "text":
            if part := whole.kind.columns.get(name.kind.constant):
                return py.subscript(whole, name, kind=part)
    return None
