"""Contrast matrices: how a factor's levels become columns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.arguments import whole_number
from rstep.base.core import formulaic_bridge
from rstep.errors import DataError, quoted
from rstep.numerics.arrays import Floats
from rstep.numerics.least_squares import decompose
from rstep.vectors.values import MAX_LEVELS, Factor, too_many_levels

_MOST_POLYNOMIAL_LEVELS = 95
Levels = int | Sequence[str]


@dataclass(frozen=True, eq=False)
class Contrasts:
    """The coding of one factor."""

    matrix: Floats  # (levels, columns)
    suffixes: tuple[str, ...]  # What each column adds to the variable's label
    name: str | None = None  # None for a matrix of the user's


def _level_names(n: Levels) -> list[str]:
    is_listed = isinstance(n, Iterable) and not isinstance(n, str)
    names = list(map(str, n if is_listed else range(1, whole_number("n", n, 0, MAX_LEVELS) + 1)))  # type: ignore[arg-type]
    if len(names) < 2:
        raise DataError("contrasts can be applied only to factors with 2 or more levels")
    return names


def contr_treatment(n: Levels, base: int = 1) -> pd.DataFrame:
    """Contrast each level of a factor with a baseline, as R's `contr.treatment` does.

    Args:
        n: The number of levels, or their names.
        base: The number of the baseline level, counted from 1.

    Returns:
        The contrast matrix, with a row for each level.

    Examples:
        >>> contr_treatment(["a", "b", "c"], base=2)
             a    c
        a  1.0  0.0
        b  0.0  0.0
        c  0.0  1.0
    """
    names = _level_names(n)
    others = [i for i in range(len(names)) if i != whole_number("base", base, 1, len(names)) - 1]
    return pd.DataFrame(np.eye(len(names))[:, others], names, [names[i] for i in others])


def contr_SAS(n: Levels) -> pd.DataFrame:
    """Contrast each level of a factor with the last, as R's `contr.SAS` does.

    Args:
        n: The number of levels, or their names.

    Returns:
        The contrast matrix, with a row for each level.

    Examples:
        >>> contr_SAS(3)
             1    2
        1  1.0  0.0
        2  0.0  1.0
        3  0.0  0.0
    """
    return contr_treatment(n, len(_level_names(n)))


def contr_sum(n: Levels) -> pd.DataFrame:
    """Contrast each level but the last with the mean of all levels, as R's `contr.sum` does.

    Args:
        n: The number of levels, or their names.

    Returns:
        The contrast matrix, with a row for each level.

    Examples:
        >>> contr_sum(3)
             0    1
        1  1.0  0.0
        2  0.0  1.0
        3 -1.0 -1.0
    """
    names = _level_names(n)
    return pd.DataFrame(formulaic_bridge.coding("SumContrasts", len(names)), names)


def contr_helmert(n: Levels) -> pd.DataFrame:
    """Contrast each level of a factor with the mean of those before it, as R's `contr.helmert` does.

    Args:
        n: The number of levels, or their names.

    Returns:
        The contrast matrix, with a row for each level.

    Examples:
        >>> contr_helmert(3)
             0    1
        1 -1.0 -1.0
        2  1.0 -1.0
        3  0.0  2.0
    """
    names = _level_names(n)
    return pd.DataFrame(formulaic_bridge.coding("HelmertContrasts", len(names)), names)


def contr_poly(n: Levels) -> pd.DataFrame:
    """Code equally spaced levels by orthogonal polynomials, as R's `contr.poly` does.

    Args:
        n: The number of levels, or their names.

    Returns:
        The contrast matrix, with a row for each level.

    Examples:
        >>> R.print(contr_poly(4), digits=3)
              .L   .Q     .C
        1 -0.671  0.5 -0.224
        2 -0.224 -0.5  0.671
        3  0.224 -0.5 -0.671
        4  0.671  0.5  0.224
    """
    count = len(_level_names(n))
    if count > _MOST_POLYNOMIAL_LEVELS:
        raise DataError(f"orthogonal polynomials are not accurate for {count} levels: make the factor unordered")
    # The three-term recurrence loses orthogonality at high degrees, so each column is reorthogonalised.
    points = np.arange(count) - (count - 1) / 2
    basis = np.full((count, 1), count**-0.5)
    for degree in range(1, count):
        column = points * basis[:, -1]
        for _ in range(2):
            column -= basis @ (column @ basis)
        column = (column + (-1) ** degree * column[::-1]) / 2  # Exactly odd or even
        basis = np.column_stack([basis, column / np.linalg.norm(column)])
    names = [".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, count))]
    return pd.DataFrame(basis[:, 1:], columns=names[: count - 1])


_BY_NAME: dict[str, Callable[[Levels], pd.DataFrame]] = {
    maker.__name__.replace("_", "."): maker
    for maker in (contr_treatment, contr_SAS, contr_sum, contr_helmert, contr_poly)
}


def contrasts_for(factor: Factor, chosen: Any, label: str) -> Contrasts:
    """Return the contrasts that `chosen` gives a factor.

    It is a name, a function, a matrix, or None for the default.
    """
    if isinstance(chosen, Contrasts):
        return chosen
    count = len(factor.levels)
    if count > MAX_LEVELS:
        raise too_many_levels(quoted([label]))
    if chosen is None:
        chosen = settings.current.contrasts[1 if factor.ordered else 0]
    name = settings.contrast_name(chosen) if isinstance(chosen, str) else None
    if name == "contr.treatment":  # The usual one need not go through a frame.
        return Contrasts(np.eye(count)[:, 1:], tuple(_level_names(factor.levels)[1:]), name)
    if name or callable(chosen):
        chosen = (_BY_NAME[name] if name else chosen)(factor.levels)
    try:
        matrix = np.array(chosen, dtype=float, ndmin=1)
    except (TypeError, ValueError):
        raise DataError(f"the contrasts of {quoted([label])} must be a name, a function or a numeric matrix") from None
    if matrix.ndim > 2 or len(matrix) != count or not matrix.size or not np.isfinite(matrix).all():
        raise DataError(
            f"wrong number of contrast matrix rows, or missing values: {quoted([label])} has the {count} levels "
            f"{quoted(factor.levels)}"
        )
    named = isinstance(chosen, pd.DataFrame) and not isinstance(chosen.columns, pd.RangeIndex)
    suffixes = [str(column) for column in chosen.columns] if named else []
    if matrix.ndim == 1:
        matrix = _completed(matrix, label)
    matrix = matrix[:, : count - 1]
    return Contrasts(matrix, tuple(suffixes[: count - 1] or map(str, range(1, matrix.shape[1] + 1))), name)


def _completed(contrast: Floats, label: str) -> Floats:
    """Return a full set of contrasts: the given one, and then columns orthogonal to it and to the intercept."""
    count = len(contrast)
    solution = decompose(np.column_stack([np.ones(count), contrast, np.eye(count)]), 2)
    if solution.rank < 2:
        raise DataError(f"singular contrast matrix for {quoted([label])}: the contrast is constant")
    return np.column_stack([contrast, solution.rotated[2:, 2:].T])
