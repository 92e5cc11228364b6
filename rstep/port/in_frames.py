"""The calls that R evaluates among a frame's columns: `with`, `within`, `subset` and `transform`."""

from dataclasses import replace

from rstep.language.names import make_names
from rstep.language.script_syntax import Assignment, Function
from rstep.language.syntax import Argument, Call, Index, Name, Node, Unary, names_in
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import code as python
from rstep.port.calls import first_kind, table_call
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context, Use
from rstep.port.indexing import with_column
from rstep.port.kinds import UNKNOWN, Kind, frame
from rstep.port.matching import Matched, matched
from rstep.port.verb_arguments import of_rows


def _frame_and_rest(context: Context, node: Call, signature: Signature) -> tuple[Code, list[Matched]]:
    matches = matched(node.function, signature, node.arguments)
    first = next(match for match in matches if match.parameter == signature.leading[0])
    assert first.argument.value is not None
    return context.named(context.expression(first.argument.value), "frame"), [m for m in matches if m is not first]


def within_frame(context: Context, node: Call) -> Code:
    data, (match,) = _frame_and_rest(context, node, Signature(("data", "expr"), required=("data", "expr")))
    body = match.argument.value
    assert body is not None
    if analysis.is_expression(body):
        with context.masked(data):
            return context.expression(body)
    if not data.kind.has_all_columns or "return" in analysis.called(body) or analysis.assigned_globally(body):
        raise Untranslatable("statements within `with` need a frame whose columns are known, and no return or <<-")
    names = [name for name in data.kind.columns if name in names_in(body)]
    function = context.function(Function(tuple(Argument(None, name) for name in names), analysis.as_braces(body)))
    columns = (context.base("attached", data, repr(name)).text for name in names)
    return python.call(function.text, columns)


def subset(context: Context, node: Call) -> Code:
    if first_kind(context, node).form not in ("frame", None):
        return table_call(context, node)
    data, matches = _frame_and_rest(context, node, Signature(("x", "subset", "select"), required=("x",)))
    given = {match.parameter: match.argument.value for match in matches if match.argument.value is not None}
    kind = data.kind.with_other_rows() if data.kind.form == "frame" else UNKNOWN
    with context.masked(data):
        rows = (
            context.expression(given["subset"], Use.ANY_NAMES | Use.NA_IS_FALSE).text if "subset" in given else "True"
        )
    if "select" not in given:
        return context.base("subset", data, rows, kind=kind)
    columns = _selected(context, given["select"], data)
    return context.base(
        "subset", data, rows, f"select={columns.argument}", kind=frame(is_plain=kind.is_plain) if kind.form else UNKNOWN
    )


def _selected(context: Context, node: Node, data: Code) -> Code:
    """In `select`, a column's name stands for its position."""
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
    if len(names) == len(parts):
        return context.base("setdiff", context.base("names", data), repr(names)) if dropping else Code(repr(names))
    positions = {name: Kind(mode="integer") for name in data.kind.columns}
    with context.masked(context.base("column_numbers", data, kind=replace(data.kind, columns=positions, rows=None))):
        return context.expression(node)


def transformed(context: Context, node: Call) -> Code:
    """Each new column is computed from the old frame."""
    data, matches = _frame_and_rest(context, node, Signature(("_data",), (), False, True, ("_data",)))
    if data.kind.form != "frame":
        raise Untranslatable("it may not be a data frame that is transformed")
    kind, columns = replace(data.kind, is_plain=True), []
    for name, value in ((str(m.argument.name), m.argument.value) for m in matches if m.argument.value is not None):
        if make_names([name]) != [name] or name == "self":
            raise Untranslatable(f"R would rename the column {name}")
        with context.masked(data):
            code = context.as_column(context.expression(value, Use.ANY_NAMES), data)
        columns.append(python.by_name(name, code.text))
        kind = with_column(kind, name, code.kind)
    plain = data if data.kind.is_plain else context.base("as_data_frame", data)
    return python.call(f"{plain.text}.assign", columns, kind)


def _whole_columns(body: Node, data: Kind) -> list[Node]:
    """`x[i] <- v` as a new x. It must be a column of the frame, or have been set by the statement before."""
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


def changed_within(context: Context, node: Call) -> Code:
    """`within`, where each statement sets another column."""
    signature = Signature(("data", "expr"), required=("data", "expr"))
    given = {match.parameter: match.argument.value for match in matched("within", signature, node.arguments)}
    assert given["data"] is not None and given["expr"] is not None
    whole, columns = context.expression(given["data"]), {}
    if whole.kind.form != "frame":
        raise Untranslatable("rstep's within takes only a data frame")
    kind = whole.kind.with_other_rows()
    for statement in _whole_columns(given["expr"], whole.kind):
        match statement:
            case Assignment(Name(name), value, False) if name not in columns:
                code = of_rows(context, whole.of(kind), value)
            case _:
                raise Untranslatable("each statement in `within` must set another whole column")
        is_ready = code.text == "None" or code.text.startswith("lambda")
        columns[name] = code.text if is_ready else f"lambda _: {code.text}"
        kind = with_column(kind, name, None if code.text == "None" else code.kind)
    order = [name for name in dict.fromkeys([*whole.kind.columns, *reversed(columns)]) if name in kind.columns]
    kind = replace(kind, columns={name: kind.columns[name] for name in order})
    return context.base("within", whole, *(python.by_name(name, text) for name, text in columns.items()), kind=kind)
