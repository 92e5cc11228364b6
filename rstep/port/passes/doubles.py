"""Which whole numbers must be floats. Python's int would keep digits that R's double loses as it grows."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from rstep.language.script_syntax import Assignment, For, Function, While
from rstep.language.syntax import Argument, Call, Chain, Constant, Name, Node, Unary, walk
from rstep.port import analysis


@dataclass(frozen=True)
class Float(Constant):
    """A number that is written with a point, even if it is whole."""


def growing(script: Node) -> set[str]:
    """Return the variables that a loop sets, and also multiplies or adds to more than a constant."""
    found = set()
    for loop in (part for part in walk(script) if isinstance(part, For | While)):
        settings = [part for part in walk(loop.body) if isinstance(part, Assignment) and isinstance(part.target, Name)]
        operands = {name for setting in settings for name in _grown(setting.value, False)}
        found |= operands & {analysis.root_of(setting.target) for setting in settings}
    return found


def _grown(node: Node, grows: bool) -> set[str]:
    match analysis.bare(node):
        case Name(name) if grows:
            return {name}
        case Unary("-", operand):
            return _grown(operand, grows)
        case Chain(operands, operators) if set(operators) <= {"+", "-", "*", "^"}:
            is_step = operators[0] in "+-" and sum(not isinstance(one, Constant) for one in operands) < 2
            return set().union(*(_grown(operand, grows or not is_step) for operand in operands))
    return set()


def with_floats(node: Node, names: Collection[str]) -> Node:
    """Return the tree with floats for the first values of these variables, and for the ends of a recursion."""
    match node := analysis.mapped(node, lambda child: with_floats(child, names)):
        case Assignment(Name(name), Function(parameters, body)) if name in analysis.called(body):
            ends = analysis.as_braces(analysis.with_last(_returning_floats(body), _as_float))
            return replace(node, value=Function(parameters, ends))
        case Assignment(Name(name), value) if name in names:
            return replace(node, value=_as_float(value))
    return node


def _returning_floats(node: Node) -> Node:
    match node:
        case Call("return", (Argument(value),)) if value:
            return analysis.call_of("return", _as_float(value))
    return analysis.mapped(node, _returning_floats)


def _as_float(node: Node) -> Node:
    match node:
        case Constant(float(value), "double"):
            return Float(value)
        case Unary("-", operand):
            return Unary("-", _as_float(operand))
    return node
