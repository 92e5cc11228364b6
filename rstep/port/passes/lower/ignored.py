"""Arguments that vanish in the dots of R's function. The port drops them, and says so."""

from rstep.language.syntax import Argument
from rstep.port import analysis
from rstep.port.passes.lower.invocation import Invocation


def without_ignored(call: Invocation) -> Invocation:
    ignored = [argument for argument in call.node.arguments if _is_ignored(call, argument)]
    if not ignored:
        return call
    call.refuse_effects([argument.value for argument in ignored])
    for argument in ignored:
        call.context.notes[f"R's {call.node.function} ignores the argument {argument.name}, so it is dropped."] = None
    return call.with_arguments([argument for argument in call.node.arguments if argument not in ignored])


def _is_ignored(call: Invocation, argument: Argument) -> bool:
    name, dots = argument.name, call.record.idle_dots
    if name is None or name in call.record.ignores:
        return name is not None
    if dots is None or any(own.startswith(name) for own in dots.parameters.split()):
        return False
    if call.context.methods_of(call.node.function) or call.node.arguments[0].name:
        return False
    if dots.are_evaluated and not (argument.value and analysis.is_constant(argument.value)):
        return False
    kind = call.first_kind
    return (kind.result or kind.form) in dots.classes
