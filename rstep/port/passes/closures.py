"""The functions that outlive the statement that makes them, and the variables that may hold them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rstep.language.script_syntax import Application, Assignment, Braces, Function, If
from rstep.language.syntax import Call, Name, Node, Parentheses, names_in, walk
from rstep.port import analysis

Kept = tuple[str | None, Function]  # With its name in a list
_KEEPING = ("list", "c", "append", "structure", "return", "invisible")


class Closures:
    """The functions of a script that are returned or stored, and the global variables that may hold each."""

    def __init__(self, statements: Sequence[Node]) -> None:
        self._named = defaultdict[str, list[Function]](list)
        for part in (part for statement in statements for part in walk(statement)):
            if _is_definition(part):
                assert isinstance(part, Assignment) and isinstance(part.value, Function)
                self._named[str(analysis.root_of(part.target))].append(part.value)
        self._kept: set[int] = set()
        self._held = defaultdict[str, dict[tuple[str | None, int], Kept]](dict)
        for statement in statements:
            held = {(label, id(function)): (label, function) for label, function in self.kept_within(statement)}
            self._kept |= {number for _, number in held}
            for name in sorted(self._held.keys() & names_in(statement).union(analysis.called(statement))):
                held |= self._held[name]
            for name in analysis.assigned(statement) if held else ():
                self._held[name] |= held

    def is_kept(self, function: Function) -> bool:
        """Return whether the function may be called after the variables that it reads have changed."""
        return id(function) in self._kept

    def held_by(self, name: str, label: str | None = None) -> list[Function]:
        """Return the functions that a global variable may hold, or those of them that a list has under a label."""
        held = list(self._held.get(name, {}).values())
        return [function for own, function in held if label and own == label] or [function for _, function in held]

    def kept_within(self, node: Node) -> Iterator[Kept]:
        """Yield the functions that the node's code returns or stores."""
        for part in walk(node):
            match part:
                case Function(_, body):
                    yield from self._in_value(body, None)
                case Call("return"):
                    yield from self._in_value(part, None)
                case Assignment(_, value) if not _is_definition(part):
                    yield from self._in_value(value, None)

    def _in_value(self, node: Node | None, label: str | None) -> Iterator[Kept]:
        match node:
            case Function():
                yield label, node
            case Name(name):
                yield from ((label, function) for function in self._named.get(name, ()))
            case Parentheses(inner) | Assignment(_, inner) | Application(Function(_, inner)):
                yield from self._in_value(inner, label)
            case Braces((*_, last)):
                yield from self._in_value(last.node, label)
            case If(_, then, otherwise):
                yield from (*self._in_value(then, label), *self._in_value(otherwise, label))
            case Call(name, arguments) if name in _KEEPING:
                for argument in arguments:
                    yield from self._in_value(argument.value, argument.name or label)


def _is_definition(node: Node) -> bool:
    match node:
        case Assignment(Name(), Function(), False):
            return True
    return False
