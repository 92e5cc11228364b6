"""A formula: a string that keeps its tree."""

import sys
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Self

from rstep import settings
from rstep.errors import FormulaError
from rstep.language.deparse import deparse, deparse_wrapped
from rstep.language.parser import parse
from rstep.language.syntax import Chain, Node, Parentheses, Unary


class Formula(str):
    """A model formula, like an object of R's class `formula`. Make one with `formula` or `reformulate`.

    It is a string that equals its one-line text, and it prints wrapped as in R.

    Examples:
        >>> formula("y~a+b") == "y ~ a + b"
        True
    """

    left: Node | None
    right: Node
    node: Node
    env: Mapping[str, Any] | None = None  # Variables that were handed over with it
    library: str | None = None  # patsy or formulaic, if it must mean what it meant there

    def __new__(cls, left: Node | None, right: Node, library: str | None = None) -> Self:
        node = Unary("~", right) if left is None else Chain((left, right), ("~",))
        self = super().__new__(cls, _text_of(node, settings.current.scipen))
        self.left, self.right, self.node, self.library = left, right, node, library
        return self

    def __reduce__(self) -> tuple[type, tuple[Node | None, Node, str | None]]:
        return Formula, (self.left, self.right, self.library)

    def __str__(self) -> str:
        return deparse_wrapped(self.node)

    __repr__ = __str__


@lru_cache(maxsize=128)
def _text_of(node: Node, scipen: int) -> str:
    """Return the formula on one line. `scipen` is part of the cache's key, as it decides how a constant is written."""
    return deparse(node)


def is_formula(value: object) -> bool:
    return isinstance(value, str) or _library_of(value) is not None


def _library_of(value: object) -> str | None:
    """Return "formulaic" or "patsy" for a formula of theirs. A library that has not been loaded has made none."""
    classes = {"formulaic": "Formula", "patsy": "ModelDesc"}
    return next(
        (name for name in classes if isinstance(value, getattr(sys.modules.get(name), classes[name], ()))), None
    )


def read_formula(text: object) -> Formula:
    if isinstance(text, Formula):
        return text
    if not isinstance(text, str):
        if library := _library_of(text):
            from rstep.formulas.python_formulas import sides_of  # Loads formulaic and patsy

            return Formula(*sides_of(text, library), library)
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
