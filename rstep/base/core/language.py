"""Formulas and calls, which are strings to Python and not to R."""

from typing import Any

import numpy as np

from rstep.arguments import whole_number
from rstep.base.core.labels import labels
from rstep.base.core.vectors import coded
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.formulas.formula import Formula
from rstep.language.deparse import deparse_wrapped, quote_name
from rstep.language.parser import parse
from rstep.language.syntax import Chain, Name, Node, Parentheses
from rstep.printing import vector_cells
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.values import Numbers, text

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


def as_one_value(part: Any, name: str = "x") -> Any:
    """Return a part of a list as one value, for making text of that list. All but single values become R's code."""
    if part is None:
        return "NULL"
    if isinstance(part, Language):
        return deparse1(part)
    return part if len(found := atomic(part, name)) == 1 else _as_code(found)


def _as_code(x: Atomic) -> str:
    values = coded(x.values)
    if isinstance(values, Numbers):
        words = vector_cells.words(Numbers(values.values, values.kind))  # A date is only its number.
        if values.kind == "integer" and set(np.diff(values.values)) in ({1}, {-1}):
            return f"{words[0]}:{words[-1]}"
        kind: str = "numeric" if values.kind == "double" else values.kind
    else:
        kind = "character"
        words = ["NA" if word is None else vector_cells.in_quotes(word) for word in vector_cells.string_list(values)]
    if not words:
        return f"{kind}(0)"
    lines = ["c("]
    for name, word in zip(labels(x.names) or [None] * len(x), words, strict=True):
        if len(lines[-1].encode()) > _WIDEST:
            lines.append("")
        lines[-1] += f"{quote_name(name)} = {word}, " if name else f"{word}, "
    return "\n".join(lines).removesuffix(", ") + ")"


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
