"""`sink`, `capture.output`, and text that is written to a file."""

from dataclasses import replace

from rstep.language.syntax import Argument, Call, Constant, Name, Node
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.packages.base.functions import package
from rstep.port.passes.lower.context import Context, Value
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect

_CONSOLE = Call("stdout", ())


def _writes_if_given_a_file(node: Call) -> Effect:
    has_file = any(one.name in ("file", "con") and one.value != _CONSOLE for one in node.arguments)
    has_second = node.function == "writeLines" and [one.name for one in node.arguments[:2]] == [None, None]
    return Effect.PRINTS | Effect.WRITES if has_file or has_second else Effect.PRINTS


@package.rule("sink", effects=Effect.WRITES | Effect.PRINTS)
def _sink(call: Invocation) -> py.Expr:
    usual = Argument(analysis.text("output"), "type")
    call = call.with_arguments([one for one in call.node.arguments if one != usual])
    emitted, sinks = call.emit(), call.context.folders.sinks
    if not call.context.scope.is_deferred:
        if file := call.argument("file"):
            sinks.append(call.value(file).kind.constant)
        elif sinks:
            sinks.pop()
    return emitted


@package.rule("cat writeLines", effects=_writes_if_given_a_file)
def _written(call: Invocation) -> py.Expr:
    call = call.with_arguments([one for one in call.node.arguments if one.value != _CONSOLE])
    if call.node.function == "writeLines" and (file := call.argument("con")):
        call.context.use_file(call.value(file).kind.constant, is_written=True)
    return call.emit()


def _step(context: Context, node: Node) -> py.Expr:
    """Return a function that does what R's console would. The variables that it sets are the caller's."""
    if analysis.assigned(node) and (context.scope.outer or context.masks):
        raise Untranslatable("capture.output assigns within a function: set the variable in a statement of its own")
    block = context.statements(node, Value.PRINTED)
    match block:
        case []:
            return py.Lambda((), py.NONE)
        case [py.Evaluate(value)] if not analysis.assigned(node):
            return py.Lambda((), value)
    if context.masks or context.in_lambda or context.pending_effects:
        raise Untranslatable("capture.output is given statements, within an expression that may run later or never")
    names = tuple(map(context.names.of, sorted(analysis.assigned(node))))
    opening = [py.Global(names)] if names else []
    context.before([py.Def(name := context.reserve("captured"), (), (*opening, *block))])
    return py.Name(name)


def _gives_lines(node: Call) -> bool:
    return all(one.name != "file" or one.value == Constant(None, "NULL") for one in node.arguments)


@package.rule("capture.output", effects=_writes_if_given_a_file, is_visible=_gives_lines)
def _captured(call: Invocation) -> py.Expr:
    arguments = []
    for match in call.matches(Signature((), ("file", "append"), takes_values=True)):
        if match.parameter or match.argument.value is None:
            arguments.append(match.argument)
            continue
        step = Name("")  # It stands for what is already lowered.
        call.known[id(step)] = step, _step(call.context, match.argument.value)
        arguments.append(replace(match.argument, value=step))
    return call.with_arguments(arguments).emit()
