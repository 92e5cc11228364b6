"""R's `alias`: how the columns without a coefficient depend on the others."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from rstep.arguments import flag
from rstep.design.caller import Env
from rstep.entry_point import entry_point
from rstep.errors import UnsupportedError
from rstep.models.lm.lm import regression_of
from rstep.number_format import format_number
from rstep.printing.blocks import Block, Grid
from rstep.printing.results import Matrix, NamedList
from rstep.printing.values import list_blocks, value_blocks

_MOST_STEPS, _LARGEST_PARTIAL_DENOMINATOR = 10, 2000  # The documented defaults of MASS's `fractions`


@entry_point
def alias(
    object: Any,
    data: Any = None,
    *,
    complete: bool = True,
    partial: bool = False,
    partial_pattern: bool = False,
    env: Env = None,
) -> NamedList:
    """Find the linear dependencies among a model's columns, as R's `alias` does.

    Args:
        object: A fitted model or a formula.
        data: The data, if `object` is a formula.
        complete: Whether to give `Complete`.
        partial: Whether to give `Partial`.
        partial_pattern: Only False is supported.
        env: As in `lm`.

    Returns:
        A list whose `Complete` has a row for each aliased column, with its weights on the other columns as fractions.
            It is None if there is no such column. `Partial` has the correlations of the coefficients.

    Examples:
        >>> alias("mpg ~ wt + I(wt / 2)", mtcars).Complete
                (Intercept) wt
        I(wt/2)   0         1/2
    """
    if flag("partial_pattern", partial_pattern):
        raise UnsupportedError("rstep has no 'partial_pattern': partial=True gives the correlations themselves")
    model = regression_of(object, "alias", env, {} if data is None else {"data": data})
    solution, parts = model.solution, dict[str, Any](Model=model.formula)
    kept = [model.design.names[column] for column in solution.kept]
    if flag("complete", complete) and solution.aliased.size and kept:
        weights = [[float(_fraction(weight)) for weight in row] for row in solution.solve(solution.aliased).T]
        parts["Complete"] = _Fractions(weights, model.aliased_names, kept)
    if flag("partial", partial):
        errors = np.sqrt(model.unscaled_covariance.diagonal())
        parts["Partial"] = Matrix(np.triu(model.unscaled_covariance / np.outer(errors, errors), 1), kept, kept)
    return _Aliases(parts)


def _fraction(value: float) -> Fraction:
    """Return the fraction that the first steps of the value's continued fraction give."""
    wholes, rest = [math.floor(value)], value - math.floor(value)
    while len(wholes) <= _MOST_STEPS and rest * (_LARGEST_PARTIAL_DENOMINATOR + 1) > 1:
        whole, rest = divmod(1 / rest, 1)
        wholes.append(int(whole))
    fraction = Fraction(wholes.pop())
    for whole in reversed(wholes):
        fraction = whole + 1 / fraction
    return fraction


def _fraction_text(value: float) -> str:
    return "/".join(format_number(float(part), 15) for part in _fraction(value).as_integer_ratio()).removesuffix("/1")


class _Fractions(Matrix):
    def _body(self) -> list[Block]:
        columns = [[_fraction_text(value) for value in column] for _, column in self.items()]
        width = max(len(text) for column in columns for text in column)
        padded = [[text.rjust(width) for text in column] for column in columns]
        return [Grid(self._row_labels(), self._column_labels(), padded, right=False)]


class _Aliases(NamedList):
    Complete = Partial = None

    def _blocks(self) -> list[Block]:
        return list_blocks((f"{name} :", value_blocks(self[name])) for name in self)
