"""Formulas and calls, which are strings to Python and not to R."""

from typing import Any

import numpy as np

from rstep.arguments import whole_number
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.formulas.formula import Formula
from rstep.language.deparse import deparse_wrapped
from rstep.language.parser import parse
from rstep.language.syntax import Chain, Name, Node, Parentheses
from rstep.vectors.atomic import Atomic
from rstep.vectors.values import text

_WIDEST = 500


class CallText(str):
    """A model's call or a side of a formula, which R prints without quotes."""

    def __repr__(self) -> str:
        return str(self)


Language = Formula | CallText


def _tree(x: Any) -> Node:
    if isinstance(x, CallText):
        return parse(x)
    if not isinstance(x, Formula):
        raise DataError(f"rstep takes only a formula or a call apart or to text, not a {type(x).__name__}: print it")
    return x.node


def parts_of(x: Language) -> list[CallText]:
    """Return a formula's tilde and its sides."""
    if not isinstance(x, Formula):
        raise DataError("rstep takes only a formula apart, and no other call: use deparse")
    return [CallText("`~`"), *(CallText(deparse_wrapped(side)) for side in (x.left, x.right) if side is not None)]


def parts_as_text(x: Language) -> np.ndarray:
    """Return what `as.character` gives: a lone name, or the last operator and then its operands."""
    parts: list[Node]
    match _tree(x):
        case Name(first):
            parts = []
        case Chain((*earlier, right), (*others, "+" | "-" | "*" | "/" | ":" as first)):
            parts = [Chain(tuple(earlier), tuple(others)) if others else earlier[0], right]
        case Parentheses(inner):
            first, parts = "(", [inner]
        case _:
            first, parts = "~", list(map(_tree, parts_of(x)[1:]))
    return np.array([first, *(deparse_wrapped(part, _WIDEST) for part in parts)], dtype=object)


@r_function(gives="unnamed text without NA")
def deparse(expr: Any, width_cutoff: int = 60) -> Any:
    """The lines of a formula or call.

    Examples:
        >>> R.print(R.deparse(formula("y~x")))
        [1] "y ~ x"
    """
    lines = deparse_wrapped(_tree(expr), whole_number("width_cutoff", width_cutoff, 20, _WIDEST))
    return Atomic.of(text(lines.split("\n"))).to_python()


@r_function(gives="unnamed text without NA")
def deparse1(expr: Any) -> str:
    """A formula as one string.

    Examples:
        >>> R.print(R.deparse1(formula("y~x")))
        [1] "y ~ x"
    """
    return deparse_wrapped(_tree(expr), _WIDEST).replace("\n", " ")
