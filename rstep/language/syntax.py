"""The tree of an R expression."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

RESERVED_WORDS = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "next", "break", "in", "TRUE", "FALSE", "NULL"}
    | {"Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_"}
)
# R's letters include the vowel signs of Indic and Thai scripts, which Python's \w lacks, but not ² or ½.
_NOT_LETTERS = r"²³¹¼-¾\u2070\u2074-\u2079\u2080-\u2089"
NAME = re.compile(rf"(?:[^\W\d_{_NOT_LETTERS}]|\.(?!\d))(?:[^\W{_NOT_LETTERS}]|[.\u0900-\u0dff\u0e31-\u0e4e])*")

TILDE, OR, AND, NOT, COMPARE, SUM, PRODUCT, SPECIAL, COLON, SIGN, POWER, ATOM = range(1, 13)
_PRECEDENCE = {
    **dict.fromkeys(("|", "||"), OR),
    **dict.fromkeys(("&", "&&"), AND),
    **dict.fromkeys(("<", ">", "<=", ">=", "==", "!="), COMPARE),
    **dict.fromkeys(("+", "-"), SUM),
    **dict.fromkeys(("*", "/"), PRODUCT),
    "~": TILDE,
    "|>": SPECIAL,
    ":": COLON,
    "^": POWER,
}


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Constant:
    value: float | str | None  # None is NULL, or the NA of a kind
    kind: Literal["double", "integer", "logical", "character", "NULL"] = "double"


@dataclass(frozen=True)
class Dot:
    """The `.` of a formula. It is not a Name, so a column called "." stays a column."""


@dataclass(frozen=True)
class Parentheses:
    inner: "Node"


@dataclass(frozen=True)
class Unary:
    operator: str
    operand: "Node"


@dataclass(frozen=True)
class Chain:
    """Operands joined left to right by operators of one precedence. Flat, so long sums need no deep recursion."""

    operands: tuple["Node", ...]
    operators: tuple[str, ...]


@dataclass(frozen=True)
class Argument:
    value: "Node | None"  # None where left empty, as in x[, 1]
    name: str | None = None


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple[Argument, ...]
    package: str | None = None


@dataclass(frozen=True)
class Index:
    target: "Node"
    operator: Literal["$", "[", "[["]
    arguments: tuple[Argument, ...]  # For "$", one character constant


class Construct(ABC):
    """What a script may have and a formula may not. The kinds are in `script_syntax`."""

    @abstractmethod
    def parts(self) -> list["Node"]: ...


Node = Name | Constant | Dot | Parentheses | Unary | Chain | Call | Index | Construct
ONE = Constant(1.0)


def operator_precedence(operator: str) -> int | None:
    return SPECIAL if operator.startswith("%") else _PRECEDENCE.get(operator)


def precedence(node: Node) -> int:
    if isinstance(node, Chain):
        return operator_precedence(node.operators[0]) or ATOM
    if isinstance(node, Unary):
        return {"!": NOT, "~": TILDE}.get(node.operator, SIGN)
    return ATOM


def joined(operator: str, operands: list[Node]) -> Node:
    return operands[0] if len(operands) == 1 else Chain(tuple(operands), (operator,) * (len(operands) - 1))


def children(node: Node) -> list[Node]:
    match node:
        case Parentheses(inner) | Unary(_, inner):
            return [inner]
        case Chain(operands):
            return list(operands)
        case Call(_, arguments):
            return [argument.value for argument in arguments if argument.value is not None]
        case Index(target, _, arguments):
            return [target, *(argument.value for argument in arguments if argument.value is not None)]
    return node.parts() if isinstance(node, Construct) else []


def walk(node: Node) -> Iterator[Node]:
    """Yield the node and everything under it."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if type(node) is not Name:
            waiting += children(node)[::-1]


def names_in(node: Node) -> set[str]:
    """Return the variables that an expression reads."""
    return {part.name for part in walk(node) if isinstance(part, Name)}
