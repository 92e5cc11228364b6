"""`for` and `while`, and what is known at the start of each turn."""

from dataclasses import replace

from rstep.language.script_syntax import Assignment, For, While
from rstep.language.syntax import Constant, Name, Node, names_in
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind
from rstep.port.passes.facts.indices import element_of
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower import operators
from rstep.port.passes.lower.context import Context, Value
from rstep.port.passes.scope import Changes

MOST_NESTED_LOOPS = 5


def loop_of(context: Context, node: For | While) -> list[py.Stmt]:
    """Lower a loop. Its body is read again until what is known at its start also holds after it."""
    if len(context.loops) == MOST_NESTED_LOOPS:
        raise Untranslatable(f"it has more than {MOST_NESTED_LOOPS} loops within each other")
    values = _values(context, node.values) if isinstance(node, For) else py.NONE
    reserved = len(context.reserved)
    if isinstance(node, For):
        _clear_counter(context, node)
    if not context.loops:
        context.copied.clear()
    start, copies = context.scope.mark(), list[py.Stmt]()
    for attempt in range(5):
        context.names.release(context.reserved[reserved:])
        del context.reserved[reserved:]
        mark, lost, jumps = context.scope.mark(), context.draws_lost_at, list[Changes]()
        context.loops.append((mark, jumps))
        try:
            loop = _loop_once(context, node, values)
        finally:
            context.loops.pop()
        ends = [context.scope.undo(mark), *jumps]
        if attempt == 0 and (copies := _copies_before(context, node, values)):
            continue
        if not context.scope.merge([{}, *ends]) and lost == context.draws_lost_at:
            break
        if attempt == 3:
            context.scope.forget(analysis.assigned(node))
    head = analysis.bare(node.values if isinstance(node, For) else node.condition)
    if getattr(head, "operators", ()) == (":",) or head == Constant(1.0, "logical"):  # It runs at least once.
        for name in ends[0]:
            if all((one := end.get(name)) and one.is_sure for end in ends):
                context.scope.put(name, replace(context.scope.variables[name], is_sure=True))
    context.scope.settle(start)
    return [*copies, loop]


def _copies_before(context: Context, loop: For | While, values: py.Expr) -> list[py.Stmt]:
    """Copy once, before the loop, what its body would otherwise copy in each turn."""
    copies: list[py.Stmt] = []
    renewed = {part.target for part in analysis.outside_functions(loop) if isinstance(part, Assignment)}
    for name in sorted(context.copied):
        before, target = context.scope.variables.get(name), context.name_of(name)
        if not (before and before.is_sure and _can_copy(before.kind)) or (before.owns_cells and before.is_fresh):
            continue
        if name in analysis.assigned(loop) and Name(name) not in renewed and target not in values.walk():
            copies.append(py.Assign(target, py.method(target, "copy")))
            context.scope.bind(name, before.kind, loop, is_fresh=True, owns_cells=True)
    return copies


def _can_copy(kind: Kind) -> bool:
    return kind.form == "frame" or kind.held in ("ndarray", "matrix", "labelled")


def _clear_counter(context: Context, node: For) -> None:
    """Set a loop's variable to NULL beforehand, if it is read elsewhere. R's loop over nothing leaves it so."""
    name, head, function = node.variable, analysis.bare(node.values), context.scope.function
    if getattr(head, "operators", ()) == (":",) or analysis.constants_in(head) or name in names_in(head):
        return
    if function is None:
        is_read = context.outline.reads_counter(name, context.place)
    else:
        is_read = analysis.reads_outside_its_loops(function.body, name)
    if is_read:
        context.scope.bind(name, UNKNOWN, node)
        context.prelude.append(py.Assign(context.name_of(name), py.NONE))


def _loop_once(context: Context, node: For | While, values: py.Expr) -> py.Stmt:
    if isinstance(node, For):
        context.scope.bind(node.variable, values.kind, node)
        return py.For(context.name_of(node.variable), values, context.block(node.body, Value.DROPPED))
    with context.within_lambda():  # Nothing may be computed ahead of the test.
        test = operators.condition(context, node.condition)
    return py.While(test, context.block(node.body, Value.DROPPED))


def _values(context: Context, node: Node) -> py.Expr:
    """Return what a loop runs over. The kind is that of each value."""
    values = context.expression(node)
    context.share_cells(values if not values.plain else py.NONE)  # R goes through the values as they are now.
    return base("each", values, kind=element_of(values.kind))
