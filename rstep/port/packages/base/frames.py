"""The calls that R evaluates among a frame's columns: `with`, `within`, `subset` and `transform`."""

from dataclasses import replace

from rstep.language.names import make_names
from rstep.language.script_syntax import Assignment, Function
from rstep.language.syntax import Argument, Call, Index, Name, Node, Unary, names_in
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, Use, frame
from rstep.port.packages.base.functions import package
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.rows import of_rows

_DATA_AND_EXPR = Signature(("data", "expr"), required=("data", "expr"))


def _frame_and_rest(call: Invocation, signature: Signature) -> tuple[py.Expr, dict[str, Node]]:
    given = {str(m.parameter or m.argument.name): m.argument.value for m in call.matches(signature) if m.argument.value}
    return call.value(given.pop(signature.leading[0]), Use.EXACT), given


@package.rule("with")
def _within_frame(call: Invocation) -> py.Expr:
    context = call.context
    data, given = _frame_and_rest(call, _DATA_AND_EXPR)
    data, body = context.named(data, "frame"), given["expr"]
    if analysis.is_expression(body):
        with context.masked(data):
            return context.expression(body)
    if not data.kind.has_all_columns or "return" in analysis.called(body) or analysis.assigned_globally(body):
        raise Untranslatable("statements within `with` need a frame whose columns are known, and no return or <<-")
    names, is_frame = [name for name in data.kind.columns if name in names_in(body)], data.kind.form == "frame"
    function = context.function(Function(tuple(Argument(None, name) for name in names), analysis.as_braces(body)))
    return py.call(function, *(base("attached" if is_frame else "element", data, name) for name in names))


@package.rule("subset")
def _subset(call: Invocation) -> py.Expr:
    if call.first_kind.form not in ("frame", None):
        return call.emit()
    context = call.context
    data, given = _frame_and_rest(call, Signature(("x", "subset", "select"), required=("x",)))
    data = context.named(data, "frame")
    kind = data.kind.with_other_rows() if data.kind.form == "frame" else UNKNOWN
    with context.masked(data):
        rows = context.expression(given["subset"], Use.ANY_NAMES | Use.NA_IS_FALSE) if "subset" in given else True
    if "select" not in given:
        return base("subset", data, rows, kind=kind)
    return base(
        "subset",
        data,
        rows,
        select=_selected(context, given["select"], data),
        kind=frame(is_plain=kind.is_plain) if kind.form else UNKNOWN,
    )


def _selected(context: Context, node: Node, data: py.Expr) -> py.Expr:
    """Lower the `select` of `subset`, in which a column's name stands for its position."""
    dropping = isinstance(node, Unary) and node.operator == "-"
    inner = analysis.bare(node.operand) if isinstance(node, Unary) and dropping else node
    parts = (
        [argument.value for argument in inner.arguments]
        if isinstance(inner, Call) and inner.function == "c"
        else [inner]
    )
    names = [
        part.name
        for part in parts
        if isinstance(part, Name) and (part.name in data.kind.columns or not context.scope.find(part.name))
    ]
    places, known = analysis.constants_in(inner) or [], list(data.kind.columns)
    if data.kind.has_all_columns and places and all(place in range(1, len(known) + 1) for place in places):
        names = [known[int(place) - 1] for place in places]
    if names and (places or len(names) == len(parts)):
        return base("setdiff", base("names", data), names) if dropping else py.as_expr(names)
    positions = {name: Kind(mode="integer") for name in data.kind.columns}
    with context.masked(base("column_numbers", data, kind=replace(data.kind, columns=positions, rows=None))):
        return context.expression(node)


@package.rule("transform")
def _transformed(call: Invocation) -> py.Expr:
    """Lower `transform`, which computes each new column from the old frame."""
    context = call.context
    data, given = _frame_and_rest(call, Signature(("_data",), takes_names=True, required=("_data",)))
    if data.kind.form != "frame":
        raise Untranslatable("it may not be a data frame that is transformed")
    data, columns = context.named(data, "frame"), []
    kind = replace(data.kind, is_plain=True, groups=())
    for name, node in given.items():
        if make_names([name]) != [name] or name == "self":
            raise Untranslatable(f"R would rename the column {name}")
        with context.masked(data):
            value = context.expression(node, Use.ANY_NAMES)
        columns.append(py.Keyword(name, base("as_column", value, data)))
        kind = kind.with_column(name, value.kind)
    return py.method(data if data.kind.is_plain else base("as_data_frame", data), "assign", *columns, kind=kind)


def _whole_columns(body: Node, data: Kind) -> list[Node]:
    """Return the statements with each `x[i] <- v` as a new x.

    That must be a column of the frame, or have been set by the statement before.
    """
    found: list[Node] = []
    for node in (statement.node for statement in analysis.as_braces(body).statements):
        match node:
            case Assignment(Index(Name() as name, "[", (index,)), value, False):
                last = found[-1] if found and isinstance(found[-1], Assignment) and found[-1].target == name else None
                is_independent = index.value and name.name not in names_in(index.value) | names_in(value)
                if last is None and name.name in data.columns and index.value:
                    node = Assignment(name, Call("replace", (Argument(name), index, Argument(value))))
                elif last and is_independent:
                    node = Assignment(name, Call("replace", (Argument(last.value), index, Argument(value))))
                    found.pop()
        found.append(node)
    return found


@package.rule("within")
def _changed_within(call: Invocation) -> py.Expr:
    """Lower `within`, each of whose statements must set another column."""
    whole, given = _frame_and_rest(call, _DATA_AND_EXPR)
    columns: dict[str, py.Expr] = {}
    if whole.kind.form != "frame":
        raise Untranslatable("rstep's within takes only a data frame")
    kind = whole.kind.with_other_rows()
    for statement in _whole_columns(given["expr"], whole.kind):
        match statement:
            case Assignment(Name(name), node, False) if name not in columns:
                value = of_rows(call.context, kind, node)
            case _:
                raise Untranslatable("each statement in `within` must set another whole column")
        columns[name] = value if value == py.NONE or isinstance(value, py.Lambda) else py.Lambda(("_",), value)
        kind = kind.with_column(name, None if value == py.NONE else value.kind)
    order = [name for name in dict.fromkeys([*whole.kind.columns, *reversed(columns)]) if name in kind.columns]
    kind = replace(kind, columns={name: kind.columns[name] for name in order})
    return base("within", whole, *(py.Keyword(name, value) for name, value in columns.items()), kind=kind)
