"""A `Guarded` block as Python's `try`."""

from collections import Counter
from collections.abc import Callable

from rstep.language.script_syntax import Assignment, Braces, Function
from rstep.language.syntax import Name, names_in, walk
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.analysis import Guarded
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN
from rstep.port.passes.effects import effects_of
from rstep.port.passes.lower.context import Context
from rstep.port.passes.outline import packages_loaded
from rstep.port.passes.records import Effect
from rstep.port.passes.scope import Changes

Lower = Callable[[Braces], py.Block]
_CAUGHT = {"error": py.Imported("R", "SimpleError"), "warning": py.Imported("R", "SimpleWarning")}


def statement(context: Context, node: Guarded, with_value: Lower, without_value: Lower) -> py.Stmt:
    _check(context, node)
    scope, mark, handlers = context.scope, context.scope.mark(), list[py.Except]()
    body = with_value(node.body)
    whole = scope.undo(mark)
    paths = [whole]
    for condition, name, handling in node.handlers:
        _assume_a_part_ran(context, node.body, whole)
        is_read = name in names_in(handling)
        if is_read:
            scope.bind(name, UNKNOWN, node)
        handlers.append(py.Except(_CAUGHT[condition], context.names.of(name) if is_read else "", with_value(handling)))
        if is_read:
            scope.put(name, None)
        changes = scope.undo(mark)
        if not analysis.leaves(handling):
            paths.append(changes)
    if handlers:
        options = {"warnings": True} if any(condition == "warning" for condition, _, _ in node.handlers) else {}
        body = (py.With(py.call(py.Imported("R", "catching"), kind=UNKNOWN, **options), body),)
    if node.final is None:
        scope.merge(paths)
        scope.settle(mark)
        return py.Try(body, tuple(handlers))
    # The last block must suit a failure as well, but only the paths that go on bear on what follows.
    scope.merge([{}, *paths])
    _assume_a_part_ran(context, node.body, {})
    before = scope.mark()
    final = without_value(node.final)
    last = scope.changes_since(before)
    scope.undo(mark)
    scope.merge(paths)
    scope.merge([last])
    scope.settle(mark)
    return py.Try(body, tuple(handlers), final)


def _assume_a_part_ran(context: Context, body: Braces, whole: Changes) -> None:
    """Keep only what holds wherever in the body an error arose.

    A variable that is set twice, or in a branch that stops, may have neither its first value nor its last.
    """
    context.scope.merge([{}, whole])
    settings = Counter(analysis.root_of(part.target) for part in walk(body) if isinstance(part, Assignment))
    direct = {analysis.root_of(one.node.target) for one in body.statements if isinstance(one.node, Assignment)}
    for name in sorted(analysis.assigned(body)):
        if settings[name] > 1 or name not in direct:
            context.scope.forget([name])
    context.scope.share(names_in(body))


def _check(context: Context, node: Guarded) -> None:
    if not node.handlers:
        return
    if packages_loaded(node.body) or Effect.MOVES in effects_of(context, node.body):
        raise Untranslatable("whether it fails depends on the packages or folders of R's machine")
    if any(condition == "warning" for condition, _, _ in node.handlers):
        names = context.reach(Function((), node.body))[0]
        is_open = context.scope.is_deferred and any(context.is_assigned_later(name) for name in names)
        if "suppressWarnings" in (context.outline.uses if is_open else names):
            raise Untranslatable("the port does not suppress warnings, so its handler could be given one of those")


def holding_value(context: Context, node: Guarded) -> tuple[Guarded, Name]:
    """Return the block with its value assigned to a new variable, and that variable."""
    holder = Name(context.new_variable("outcome", node))
    return node.with_ends(lambda last: Assignment(holder, last)), holder
