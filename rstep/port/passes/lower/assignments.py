"""Assignments to a variable or to a part of one, in place where nothing else sees its value."""

from dataclasses import replace

from rstep.language.script_syntax import Assignment, Braces, Function, If
from rstep.language.syntax import Call, Constant, Index, Name, Node, Parentheses, names_in
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Use
from rstep.port.passes import sharing
from rstep.port.passes.idioms.pairing import as_array
from rstep.port.passes.idioms.rules import changed_in_cells, changed_in_place
from rstep.port.passes.lower import definitions, models, output, replacement
from rstep.port.passes.lower.context import GLOBALS, Context, Value
from rstep.port.passes.scope import Variable
from rstep.port.passes.usage import blank_of
from rstep.port.sizes import Rows, Size


def assignment(context: Context, node: Assignment, value: Value) -> list[py.Stmt]:
    name, source = analysis.root_of(node.target), analysis.bare(node.value)
    if name is None or context.masks:
        raise Untranslatable("it assigns to something that is not a variable")
    if node.is_global and context.scope.outer and name in context.scope.own_names:
        raise Untranslatable(f"the function sets both its own {name} and an outer one")
    is_whole = not isinstance(node.target, Index | Call)
    if isinstance(source, Assignment) and isinstance(source.target, Name):
        inner = assignment(context, source, Value.DROPPED)
        return inner + context.statements(Parentheses(replace(node, value=source.target)), value)
    if isinstance(source, If | Braces) and not analysis.is_expression(source):
        return context.statement(analysis.with_last(source, lambda last: Parentheses(replace(node, value=last))), value)
    if value is Value.DROPPED and models.restates_formula(context, node):
        return [py.Quoted(f"The call of {name} has its formula already, so this needs no change to it.")]
    if not is_whole:
        return _replacement(context, node, name, value)
    if isinstance(source, Function) and not node.is_global:
        own = definitions.named_function(context, name, source, node)
    else:
        own = _set(context, node, name, _as_it_is_used(context, name, source))
    if context.names.collides(name) and not context.scope.outer:  # A formula looks for R's own spelling first.
        own.append(py.Assign(py.Subscript(GLOBALS, py.string(name)), context.name_of(name)))
    return own if value is Value.DROPPED else own + context.statements(Name(name), value)


def _as_it_is_used(context: Context, name: str, source: Node) -> py.Expr:
    """Lower a variable's value into the form that suits what the script does with it."""
    usage = context.outline.usage
    if isinstance(source, Call) and name in context.parameters.numeric and (blank := blank_of(source)):
        doubles = replace(blank, value=Constant(None, "double"))
        source = replace(source, arguments=(doubles, *source.arguments[1:]))
    use = Use.ANY_SHAPE if usage.is_only_summed(name) else Use.EXACT
    if context.outline.takes_column_of(name, source, context.place):
        use |= Use.SURELY_FRAME
    value = context.expression(source, use)
    if value.kind.held != "column":
        return value
    if name in usage.in_formulas and not (value.kind.rows and value.kind.rows.are_counted):
        # A fit would label its rows as the frame does, where R numbers them from 1.
        return as_array(value) or _without_labels(value)
    if name in usage.by_cell and value.kind.is_numeric:
        return as_array(value) or value
    return value


def _without_labels(column: py.Expr) -> py.Expr:
    rows = Rows(True, column.kind.length or Size.unknown(), are_counted=True)
    return py.method(column, "reset_index", drop=True, kind=replace(column.kind, rows=rows))


def _set(context: Context, node: Assignment, name: str, new: py.Expr) -> list[py.Stmt]:
    if new.kind.form == "frame" and isinstance(new, py.Name):
        new = py.method(new, "copy", kind=new.kind)
    elif not new.is_fresh and (isinstance(new, py.Name) or not new.kind.is_atomic):
        context.scope.share(names_in(node.value))  # It may be the very object of another variable.
    context.share_cells(new)
    if new.kind.form in (None, "function") or context.own_function(name):
        context.note_new_meaning(name)
    if new.kind.form == "drawing":
        context.scope.lose([name], context.line, new.kind)
        return [py.Evaluate(new)]
    if not (node.is_global and context.scope.outer):
        traits = {"identity": new.identity} if new.identity else {}
        context.scope.bind(name, new.kind, node, new.is_fresh, owns_cells=sharing.owns_cells(new), **traits)
    return [py.Assign(context.name_of(name), new)]


def _replacement(context: Context, node: Assignment, name: str, value: Value) -> list[py.Stmt]:
    """Lower an assignment to a part of a variable. Its value is its right side."""
    held = context.expression(Name(name)).kind
    is_direct = isinstance(node.target, Index) and isinstance(node.target.target, Name | Constant)
    is_column = is_direct and replacement.column_assigned(node.target, held) is not None
    in_vector = held.is_atomic and isinstance(node.target, Index) and node.target.operator != "$"
    drops_names = (is_column or (is_direct and in_vector)) and value is Value.DROPPED
    part = context.expression(node.value, Use.ANY_NAMES if drops_names else Use.EXACT)
    if isinstance(node.target, Index):
        context.parameters.fillings[name].add(part.kind.mode)
    if part.kind.result == "Surv" and not (is_column and value is Value.DROPPED and not node.is_global):
        raise Untranslatable("rstep keeps survival times in a variable of their own, or in a column set by d$name <-")
    if part.kind.form in (None, "frame", "list"):
        context.scope.share(names_in(node.value) - {name})
    part = part if value is Value.DROPPED else context.named(part, "value")
    new = replacement.replaced(context, node.target, node.value, part)
    own = _in_cells(context, node, name, new) if value is Value.DROPPED else None
    own = own or _in_place(context, node, name, new, part) or _set(context, node, name, new)
    if value is Value.PRINTED:
        return [*own, py.Evaluate(output.printed(context, part))]
    return [*own, py.Return(part)] if value is Value.RETURNED else own


def _in_place(context: Context, node: Assignment, name: str, new: py.Expr, part: py.Expr) -> list[py.Stmt] | None:
    """Return statements that give the variable's own object a new part, such as a whole column."""
    variable = context.variable(name) or Variable()
    own = changed_in_place(context.name_of(name), new, variable.is_fresh)
    if own and not (node.is_global and context.scope.outer):
        context.share_cells(part)
        context.scope.change(name, new.kind, node, variable.owns_cells and not sharing.variables_seen(part))
    return own


def _in_cells(context: Context, node: Assignment, name: str, new: py.Expr) -> list[py.Stmt] | None:
    """Return statements that write into the variable's arrays, after a copy if another value may see those."""
    target, variable = context.name_of(name), context.scope.variables.get(name)
    if node.is_global or variable is None or not (own := changed_in_cells(target, new)):
        return None
    if not (variable.owns_cells and variable.is_fresh):
        if variable.kind.form == "frame" and (not context.loops or _is_data_of_a_fit(context, name)):
            return None  # A whole column is replaced instead.
        own = [py.Assign(target, py.method(target, "copy")), *own]
        context.copied.add(name)
    context.scope.change(name, replace(new.kind, held=variable.kind.held), node, owns_cells=True)
    return own


def _is_data_of_a_fit(context: Context, name: str) -> bool:
    """Return whether a model was fitted with this variable.

    A fit follows changes to its frame, as R's refits do, but not to a copy.
    """
    return any(one.kind.source and name in one.kind.source.bindings for one in context.scope.variables.values())
