"""A tree as R writes it back: R's spacing, quoting and line breaks."""

import math
from functools import lru_cache

from rstep.language import syntax
from rstep.language.syntax import Argument, Call, Chain, Constant, Dot, Index, Name, Node, Parentheses, Unary
from rstep.number_format import format_number

_TIGHT_OPERATORS = frozenset({"/", "^", ":", "%%", "%/%"})
_ESCAPES = {ord(character): "\\" + letter for character, letter in zip("\a\b\f\n\r\t\v\\", "abfnrtv\\", strict=True)}
_MISSING = {"logical": "NA", "double": "NA_real_", "integer": "NA_integer_", "character": "NA_character_"}


def deparse(node: Node) -> str:
    """Return the expression on one line."""
    return quote_name(node.name) if isinstance(node, Name) else deparse_wrapped(node, math.inf)


def deparse_wrapped(node: Node, cutoff: float = 60) -> str:
    """Return the expression as R prints it, with a break at the first chance after `cutoff` bytes."""
    writer = _Writer(cutoff)
    writer.node(node)
    return "".join(writer.parts)


@lru_cache(maxsize=1024)
def quote_name(name: str) -> str:
    plain = syntax.NAME.fullmatch(name) and name not in syntax.RESERVED_WORDS and name != "."
    return name if plain else _quote(name, "`")


def _quote(text: str, mark: str) -> str:
    return mark + text.translate(_ESCAPES).replace(mark, "\\" + mark) + mark


def _constant(node: Constant) -> str:
    if node.value is None:
        return _MISSING.get(node.kind, "NULL")
    if isinstance(node.value, str):
        return _quote(node.value, '"')
    if node.kind == "logical":
        return "TRUE" if node.value else "FALSE"
    return f"{node.value:.0f}L" if node.kind == "integer" else format_number(node.value, 15)


class _Writer:
    def __init__(self, cutoff: float) -> None:
        self.cutoff = cutoff
        self.parts: list[str] = []
        self.line_bytes = 0
        self.indent = 0

    def write(self, text: str) -> None:
        self.parts.append(text)
        self.line_bytes += len(text.encode(errors="replace"))

    def break_if_long(self, indented: bool) -> bool:
        """Start a new line if this one is full, and tell whether the current construct is now indented."""
        if self.line_bytes <= self.cutoff:
            return indented
        if not indented:
            self.indent += 1
        self.parts.append("\n")
        self.line_bytes = 0
        self.write("    " * min(self.indent, 4) + "  " * max(self.indent - 4, 0))
        return True

    def node(self, node: Node) -> None:
        match node:
            case Name(name):
                self.write(quote_name(name))
            case Constant():
                self.write(_constant(node))
            case Dot():
                self.write(".")
            case Parentheses(inner):
                self.arguments("(", (Argument(inner),), ")")
            case Unary(operator, operand):
                self.write(operator)
                self.node(operand)
            case Chain():
                self.chain(node)
            case Call(function, arguments, package):
                self.write(("" if package is None else quote_name(package) + "::") + quote_name(function))
                self.arguments("(", arguments, ")")
            case Index(target, "$", (Argument(Constant(name)),)):
                self.node(target)
                self.write("$" + quote_name(str(name)))
            case Index(target, opener, arguments):
                self.node(target)
                self.arguments(opener, arguments, "]" * len(opener))

    def chain(self, chain: Chain) -> None:
        self.node(chain.operands[0])
        for operator, operand in zip(chain.operators, chain.operands[1:], strict=True):
            tight = operator in _TIGHT_OPERATORS
            self.write(operator if tight else f" {operator} ")
            indented = not tight and self.break_if_long(False)
            self.node(operand)
            if indented:
                self.indent -= 1

    def arguments(self, opener: str, arguments: tuple[Argument, ...], closer: str) -> None:
        self.write(opener)
        indented = False
        for position, argument in enumerate(arguments):
            if position:
                self.write(", ")
                indented = self.break_if_long(indented)
            if argument.name is not None:
                self.write(quote_name(argument.name) + " = ")
            if argument.value is not None:
                self.node(argument.value)
        if indented:
            self.indent -= 1
        self.write(closer)
