"""Statements that only draw. One that cannot be drawn stays a comment, and costs nothing but its part of a figure."""

from rstep.language.script_syntax import Assignment, Braces, For, Statement
from rstep.language.syntax import Argument, Call, Chain, Name, Node
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN
from rstep.port.passes import roles
from rstep.port.passes.lower import output
from rstep.port.passes.lower.context import Context, Value
from rstep.port.passes.lower.invocation import Invocation, lacking
from rstep.port.passes.records import Record

_WRAPPERS = ("with", "print", "invisible", "suppressWarnings", "suppressMessages")
_IDLE = py.Evaluate(py.call(py.Imported("graphics", "par")))


def _core(node: Node) -> Node:
    """Return the plot itself, without what hides its value or keeps it."""
    match node:
        case Call(name, (*_, Argument(inner))) if name in _WRAPPERS and inner:
            return _core(inner)
        case Assignment(_, inner):
            return _core(inner)
    return node


def _record(context: Context, node: Node) -> Record:
    return (context.record_of(node) if isinstance(node, Call) else None) or Record()


def drawn(context: Context, node: Node) -> list[py.Stmt]:
    """Return the Python for a plot, or refuse and leave the scope as it was."""
    mark, was_in_plot = context.scope.mark(), context.is_in_plot
    context.is_in_plot = True
    try:
        with context.own_prelude() as prelude:
            statements = _statements(context, node)
    except Untranslatable:
        context.scope.undo(mark)
        raise
    finally:
        context.is_in_plot = was_in_plot
    return [*prelude, *(statement for statement in statements if statement != _IDLE)]


def _statements(context: Context, node: Node) -> list[py.Stmt]:
    match node:
        case Call("with", (Argument(data), Argument(body))) if data and body:
            with context.masked(context.named(context.expression(data), "frame")):
                return _statements(context, body)
        case Call(name, (Argument(inner),)) if name in _WRAPPERS and inner:
            return _statements(context, inner)
        case For() | Braces():
            return context.statement(node, Value.DROPPED)
        case Assignment(_, value) if not roles.is_drawing(context, value):
            return context.statement(node, Value.DROPPED)
        case Assignment(Name(name), value):
            statements = _statements(context, value)
            if not _record(context, value).gives_handle:
                context.scope.lose([name], context.line)
                return statements
            context.scope.bind(name, UNKNOWN, node)
            return [
                py.Assign(context.name_of(name), one.value) if isinstance(one, py.Evaluate) and one.is_result else one
                for one in statements
            ]
        case Call() if (record := _record(context, node)).statement:
            if record.is_layer and not context.has_figure:
                raise Untranslatable("it adds to a figure that is not drawn")
            statements = record.statement(Invocation(context, node, record))
            context.has_figure = context.has_figure or not record.sets_device
            return statements
        case Call() | Chain() if roles.is_of_grammar(context, node) or _record(context, node).in_grammar:
            context.expression(node)  # A trial has failed, and this gives its reason.
        case Call():
            raise lacking(node)
    raise Untranslatable("rstep does not draw this")


def undrawn(context: Context, statement: Statement, reason: object) -> list[py.Stmt]:
    """Return what is left of a plot that was refused: any calls within it that must run, and its text."""
    core = _core(node := statement.node)
    kept, record, quoted = output.beside_the_plot(context, node), _record(context, core), py.Quoted(statement.text)
    name = getattr(core, "function", "")
    if record.sets_device or name == "on.exit":
        return [*kept, quoted]
    if isinstance(node, Assignment) and not record.statement:
        return [*kept, py.Quoted(f"NOT SET: this is only for a figure, and {reason}\n{statement.text}")]
    if record.is_layer:
        return [*kept, py.Loss(f"{name}, as {reason}"), quoted] if context.has_figure else [*kept, quoted]
    context.has_figure = False
    return [*kept, py.Loss(f"the figure, as {reason}"), quoted]


def drawn_if_possible(context: Context, statement: Statement) -> list[py.Stmt]:
    try:
        return drawn(context, statement.node) or [py.Quoted(statement.text)]
    except Untranslatable as error:
        return undrawn(context, statement, error)
