"""How the script goes on to use each variable, which decides how it is best held. Variables are told by name alone."""

from rstep.language.script_syntax import Assignment, For, While
from rstep.language.syntax import (
    Argument,
    Call,
    Chain,
    Constant,
    Index,
    Name,
    Node,
    Parentheses,
    Unary,
    children,
    names_in,
)
from rstep.port import analysis

_SUMMARIES = ("mean", "sum")
_OF_SIZE = ("length", "nrow", "ncol", "dim", "seq_along")
_ARITHMETIC = {"+", "-", "*", "/", "^"}


def blank_of(node: Node) -> Argument | None:
    """Return the NA of rep(NA, n) or matrix(NA, n, k)."""
    if isinstance(node, Call) and node.function in ("rep", "matrix") and node.arguments:
        first = node.arguments[0]
        return first if first.name in (None, "x", "data") and first.value == Constant(None, "logical") else None
    return None


class Usage:
    def __init__(self, script: Node) -> None:
        self.by_cell: set[str] = set()  # A loop reads them a value at a time, or a statement sets some values.
        self.in_formulas: set[str] = set()  # A formula names them, in a call that has no data.
        self._shaped: set[str] = set()  # They are read other than in arithmetic within a sum or a mean.
        self._summed: set[str] = set()
        self._unfilled: set[str] = set()  # So far they hold only NA.
        self._made_blank: set[str] = set()
        self._seen_blank: set[str] = set()
        waiting = [(script, False, False)]
        while waiting:
            waiting += self._visit(*waiting.pop())[::-1]

    def is_only_summed(self, name: str) -> bool:
        """Return whether a vector in this variable could not be told from a matrix of one column."""
        return name in self._summed and name not in self._shaped

    @property
    def blanks(self) -> set[str]:
        """The variables that start as NAs, and whose type no statement looks at before some are replaced."""
        return self._made_blank - self._seen_blank

    def _visit(self, node: Node, is_summed: bool, in_loop: bool) -> list[tuple[Node, bool, bool]]:
        """Note what the node tells, and return its parts in the order in which they are written."""
        parts, stays_summed = children(node), False
        if isinstance(node, Call) and not any(argument.name == "data" for argument in node.arguments):
            self.in_formulas.update(*(names_in(part) for part in parts if analysis.is_formula(part)))
        match node:
            case Name(name):
                (self._summed if is_summed else self._shaped).add(name)
                if name in self._unfilled:
                    self._seen_blank.add(name)
            case Assignment(Name(name), value):
                parts = [value]
                if blank_of(value):
                    self._unfilled.add(name)
                    self._made_blank.add(name)
            case Assignment(Index(Name(name), _, indices), value):
                self.by_cell.add(name)
                self._unfilled.discard(name)
                self._shaped.add(name)
                parts = [*(index.value for index in indices if index.value), value]
            case Assignment(Call("names" | "colnames" | "rownames", (Argument(Name(name)),)), value):
                self._shaped.add(name)
                parts = [value]
            case Call(function, (Argument(Name(name)),)) if function in _OF_SIZE:
                self._shaped.add(name)
                parts = []
            case Call(function):
                stays_summed = function in _SUMMARIES or (is_summed and function == "abs")
            case Index(Name(name), "[" | "[[") if in_loop:
                self.by_cell.add(name)
            case Chain(_, operators):
                stays_summed = is_summed and _ARITHMETIC.issuperset(operators)
            case Parentheses() | Unary("-"):
                stays_summed = is_summed
        in_loop = (in_loop or isinstance(node, For | While)) and not analysis.is_formula(node)
        return [(part, stays_summed, in_loop) for part in parts]
