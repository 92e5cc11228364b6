"""Formulas and calls, which are strings to Python and not to R."""

from typing import Any

import numpy as np

from rstep.arguments import whole_number
from rstep.errors import DataError
from rstep.formulas.formula import Formula
from rstep.language.deparse import deparse_wrapped
from rstep.vectors.atomic import Atomic
from rstep.vectors.values import text

_WIDEST = 500


class CallText(str):
    """A model's call, which R prints without quotes."""

    def __repr__(self) -> str:
        return str(self)


Language = Formula | CallText


def _as_formula(x: Any) -> Formula:
    if not isinstance(x, Formula):
        raise DataError(f"rstep takes only a formula apart or to text, not a {type(x).__name__}: print it instead")
    return x


def parts_as_text(x: Language) -> np.ndarray:
    """The tilde and the sides."""
    sides = (side for side in (_as_formula(x).left, _as_formula(x).right) if side is not None)
    return np.array(["~", *(deparse_wrapped(side, _WIDEST) for side in sides)], dtype=object)


def deparse(expr: Any, width_cutoff: int = 60) -> Any:
    """The lines of a formula.

    Examples:
        >>> R.print(R.deparse(formula("y~x")))
        [1] "y ~ x"
    """
    lines = deparse_wrapped(_as_formula(expr).node, whole_number("width_cutoff", width_cutoff, 20, _WIDEST))
    return Atomic.of(text(lines.split("\n"))).to_python()


def deparse1(expr: Any) -> str:
    """A formula as one string.

    Examples:
        >>> R.print(R.deparse1(formula("y~x")))
        [1] "y ~ x"
    """
    return deparse_wrapped(_as_formula(expr).node, _WIDEST).replace("\n", " ")
