"""The variables whose values are known before a document runs, as its chunks' options may name them."""

from rstep.language.script_syntax import Assignment
from rstep.language.syntax import Argument, Call, Chain, Constant, Index, Name, Node, Parentheses, Unary
from rstep.port import analysis

_SET_ANYTHING = {"source", "load", "assign", "eval", "rm", "remove", "list2env"}


def _truth(value: bool) -> Constant:
    return analysis.TRUE if value else analysis.FALSE


def _are_comparable(a: Constant, b: Constant) -> bool:
    return a.value is not None and type(a.value) is type(b.value)


class Constants:
    def __init__(self) -> None:
        self._known: dict[str, Node] = {"T": _truth(True), "F": _truth(False)}
        self._set_by_functions: set[str] = set()

    def note(self, node: Node) -> None:
        """Take account of a statement that runs."""
        value = self.value_of(node.value) if isinstance(node, Assignment) and isinstance(node.target, Name) else None
        self._set_by_functions |= analysis.assigned_globally(node)
        may_set_any = not _SET_ANYTHING.isdisjoint(analysis.called(node))
        for name in self._known.keys() - {"T", "F"} if may_set_any else analysis.assigned(node):
            self._known.pop(name, None)
        if value is not None and isinstance(node, Assignment) and isinstance(node.target, Name):
            self._known[node.target.name] = value

    def value_of(self, node: Node) -> Node | None:
        """Return a constant, or a call of `c` or `list` on such. Return None if the value is not known."""
        match node:
            case Constant():
                return node
            case Name(name):
                return None if name in self._set_by_functions else self._known.get(name)
            case Parentheses(inner) | Call("isTRUE", (Argument(inner),)) if inner:
                return self.value_of(inner)
            case Call("c" | "list" as function, arguments):
                parts = [Argument(a.value and self.value_of(a.value), a.name) for a in arguments]
                return Call(function, tuple(parts)) if function == "list" or all(a.value for a in parts) else None
            case Index(target, "$" | "[[", (Argument(Constant(name)),)) if isinstance(
                whole := self.value_of(target), Call
            ):
                return next((part.value for part in whole.arguments if part.name == name), None)
            case Unary("!", operand) if (truth := self.truth_of(operand)) is not None:
                return _truth(not truth)
            case Chain((left, right), ("==" | "!=" as operator,)):
                a, b = self.value_of(left), self.value_of(right)
                if isinstance(a, Constant) and isinstance(b, Constant) and _are_comparable(a, b):
                    return _truth((a.value == b.value) == (operator == "=="))
            case Chain(operands, ("&&" | "&" | "||" | "|" as operator, *_)):
                if None not in (truths := list(map(self.truth_of, operands))):
                    return _truth(all(truths) if "&" in operator else any(truths))
        return None

    def truth_of(self, node: Node) -> bool | None:
        value = self.value_of(node)
        if isinstance(value, Constant) and value.kind == "logical" and value.value is not None:
            return bool(value.value)
        return None

    def words_of(self, node: Node) -> list[str] | None:
        value = self.value_of(node)
        parts = [part.value for part in value.arguments] if isinstance(value, Call) else [value]
        words = [part.value for part in parts if isinstance(part, Constant) and isinstance(part.value, str)]
        if value == Constant(None, "NULL"):
            return []
        return words if len(words) == len(parts) else None
