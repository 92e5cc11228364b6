"""A formula: a string that keeps its tree."""

from collections.abc import Mapping
from typing import Any, Self

from rstep.errors import FormulaError
from rstep.language.deparse import deparse, deparse_wrapped
from rstep.language.parser import parse
from rstep.language.syntax import Chain, Node, Parentheses, Unary


class Formula(str):
    """A formula. It equals its one-line text, and prints wrapped as in R."""

    left: Node | None
    right: Node
    node: Node
    env: Mapping[str, Any] | None = None  # Variables that were handed over with it

    def __new__(cls, left: Node | None, right: Node) -> Self:
        node = Unary("~", right) if left is None else Chain((left, right), ("~",))
        self = super().__new__(cls, deparse(node))
        self.left, self.right, self.node = left, right, node
        return self

    def __reduce__(self) -> tuple[type, tuple[Node | None, Node]]:
        return Formula, (self.left, self.right)

    def __str__(self) -> str:
        return deparse_wrapped(self.node)

    __repr__ = __str__


def read_formula(text: object) -> Formula:
    if isinstance(text, Formula):
        return text
    if not isinstance(text, str):
        raise FormulaError(f'invalid formula: expected a string such as "y ~ x", not a {type(text).__name__}')
    node = parse(text)
    while isinstance(node, Parentheses):
        node = node.inner
    match node:
        case Unary("~", right):
            return Formula(None, right)
        case Chain((left, right), ("~",)):
            return Formula(left, right)
    raise FormulaError(f'invalid formula "{text}": it needs exactly one ~, as in "y ~ x" or "~ x"')
