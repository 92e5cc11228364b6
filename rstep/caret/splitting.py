"""caret's splits of the rows. Each keeps the response's distribution, and takes R's random numbers."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rstep.arguments import flag, number, whole_number
from rstep.base.core.descriptive import quantile
from rstep.base.core.intervals import cut
from rstep.errors import DataError, DataWarning, quoted, warn
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.random import sample
from rstep.numerics.row_numbers import row_numbers
from rstep.printing.results import NamedList, PlainMatrix
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import Factor, Numbers, Vector, as_factor, sorted_as_r


def drawn(count: int, size: int, replace: bool = False) -> Positions:
    """Draw positions from 0, by R's `sample.int`."""
    return np.asarray(sample(count, size, replace)) - 1


def numbered(prefix: str, count: int) -> list[str]:
    """Return names such as Fold01, which all have one length."""
    return [f"{prefix}{i + 1:0{len(str(count))}}" for i in range(count)]


def _response(y: Any) -> Vector:
    values = to_vector(y, "y")
    if len(values) < 2 or len(np.ravel(values.codes if isinstance(values, Factor) else values.values)) != len(values):
        raise DataError("'y' must be one column with at least 2 data points, such as the response")
    return values


def _is_numeric(y: Vector) -> bool:
    return isinstance(y, Numbers) and y.kind != "logical"


def _between_quantiles(y: Floats, count: int) -> Factor:
    if not np.isfinite(y).all():
        raise DataError("'y' has missing or infinite values: drop those rows first")
    breaks = np.unique(quantile(y, np.linspace(0, 1, count), names=False))
    if len(breaks) < 2:
        raise DataError("'y' has only one value, so it cannot be cut into groups: give the response")
    return as_factor(to_vector(cut(y, breaks, include_lowest=True), "y"))


def _members(groups: Factor, levels: Sequence[str]) -> list[Positions]:
    return [np.flatnonzero(groups.codes == groups.levels.index(level)) for level in levels]


def partitions(y: Vector, times: int, share: float, groups: int = 5) -> dict[str, Positions]:
    """Draw the training rows of several splits."""
    if isinstance(y, Numbers) and _is_numeric(y):
        classes = _between_quantiles(y.values.ravel(), max(groups, 2))
        members = _members(classes, classes.used_levels())
    else:
        classes = as_factor(y)
        levels = list(classes.used_levels())
        if empty := [level for level in classes.levels if level not in levels]:
            warn(f"Some classes have no records ({quoted(empty)}) and these will be ignored", DataWarning)
            levels = sorted_as_r(levels)
        members = _members(classes, levels)
        if single := [level for level, rows in zip(levels, members, strict=True) if len(rows) == 1]:
            warn(f"Some classes have a single record ({quoted(single)}), which is selected", DataWarning)
        if gaps := int(classes.missing().sum()):
            warn(f"'y' is missing in {gaps} rows, which are never selected", DataWarning)

    def part(rows: Positions) -> Positions:
        return rows if len(rows) == 1 else rows[drawn(len(rows), math.ceil(len(rows) * share))]

    return {name: np.sort(np.concatenate([part(rows) for rows in members])) for name in numbered("Resample", times)}


def _strata(y: Vector, count: int) -> list[Positions]:
    """Return the groups of rows that are each spread over this many folds."""
    if count >= len(y):
        return []
    if isinstance(y, Numbers) and _is_numeric(y):
        classes = _between_quantiles(y.values.ravel(), min(max(len(y) // count, 2), 5))
    elif (classes := as_factor(y)).missing().any():
        raise DataError("'y' has missing values: drop those rows first")
    # R takes the groups in the order of their labels, even where these are intervals.
    return _members(classes, sorted_as_r(classes.used_levels()))


def _dealt(size: int, strata: list[Positions], count: int) -> Positions:
    """Draw each row's fold. Without strata, each row is a fold of its own."""
    fold = np.arange(size)
    for rows in strata:
        rounds, spare = divmod(len(rows), count)
        places = np.concatenate([np.arange(rounds * count) % count, drawn(count, spare)])
        fold[rows] = places[drawn(len(rows), len(rows))] if rounds else places
    return fold


def _by_fold(fold: Positions, training: bool) -> dict[str, Positions]:
    rows = [np.flatnonzero((fold == own) != training) for own in np.unique(fold)]
    return dict(zip(numbered("Fold", len(rows)), rows, strict=True))


def folds(y: Vector, count: int) -> dict[str, Positions]:
    """Draw the training rows of a cross-validation."""
    return _by_fold(_dealt(len(y), _strata(y, count), count), True)


def repeated_folds(y: Vector, count: int, times: int) -> dict[str, Positions]:
    """Draw the training rows of several cross-validations."""
    strata = _strata(y, count)
    turns = {turn: _by_fold(_dealt(len(y), strata, count), True) for turn in numbered("Rep", times)}
    return {f"{name}.{turn}": rows for turn, own in turns.items() for name, rows in own.items()}


def bootstraps(count: int, times: int) -> dict[str, Positions]:
    """Draw bootstrap samples of this many rows."""
    return {name: np.sort(drawn(count, count, replace=True)) for name in numbered("Resample", times)}


def as_row_numbers(parts: dict[str, Positions], as_list: bool = True) -> Any:
    """Return positions as R has them: from 1, in a list or as the columns of a matrix."""
    if as_list:
        return NamedList({name: row_numbers(rows + 1) for name, rows in parts.items()})
    return PlainMatrix(np.column_stack(list(parts.values())) + 1, columns=list(parts))


def createDataPartition(y: Any, times: int = 1, p: float = 0.5, list: bool = True, groups: int | None = None) -> Any:
    """Draw training rows within each class or quartile of the response, as caret's `createDataPartition` does.

    Args:
        y: The response.
        times: The number of splits.
        p: The share of the rows that go to training.
        list: Whether to return a list, or else a matrix with a column for each split.
        groups: The number of breaks at which a numeric response is cut. The default is 5.

    Returns:
        Row numbers from 1. `R.rows(data, rows)` takes those rows, and `R.rows(data, -rows)` the others.

    Examples:
        >>> set_seed(1)
        >>> rows = createDataPartition(mtcars["mpg"], p=0.7, list=False)
        >>> len(R.rows(mtcars, rows)), len(R.rows(mtcars, -rows))
        (24, 8)
    """
    values, as_list = _response(y), flag("list", list)
    breaks = min(5, len(values)) if groups is None else whole_number("groups", groups, 1)
    return as_row_numbers(partitions(values, whole_number("times", times, 1), number("p", p, 0, 1), breaks), as_list)


def createFolds(y: Any, k: int = 10, list: bool = True, returnTrain: bool = False) -> Any:
    """Deal the rows into folds within each class or range of the response, as caret's `createFolds` does.

    Args:
        y: The response.
        k: The number of folds.
        list: Whether to return each fold's rows, or else each row's fold.
        returnTrain: Whether the list has the rows outside each fold.

    Returns:
        A list of row numbers from 1, or an array of fold numbers from 1.

    Examples:
        >>> set_seed(1)
        >>> [len(createFolds(mtcars["am"], 4)[fold]) for fold in ("Fold1", "Fold2")]
        [8, 8]
    """
    values, count, training = _response(y), whole_number("k", k, 1), flag("returnTrain", returnTrain)
    fold = _dealt(len(values), _strata(values, count), count)
    return as_row_numbers(_by_fold(fold, training)) if flag("list", list) else fold + 1


def createMultiFolds(y: Any, k: int = 10, times: int = 5) -> NamedList:
    """Draw the folds of a repeated cross-validation, as caret's `createMultiFolds` does.

    Args:
        y: The response.
        k: The number of folds.
        times: The number of repeats.

    Returns:
        A list of each resample's training rows, as numbers from 1.

    Examples:
        >>> list(createMultiFolds(mtcars["mpg"], 2, 2))
        ['Fold1.Rep1', 'Fold2.Rep1', 'Fold1.Rep2', 'Fold2.Rep2']
    """
    return as_row_numbers(repeated_folds(_response(y), whole_number("k", k, 1), whole_number("times", times, 1)))


def createResample(y: Any, times: int = 10, list: bool = True) -> Any:
    """Draw bootstrap samples of the rows, as caret's `createResample` does.

    Args:
        y: The response. Only its length counts.
        times: The number of samples.
        list: Whether to return a list, or else a matrix with a column for each sample.

    Returns:
        Row numbers from 1.

    Examples:
        >>> createResample(mtcars["mpg"], 3, list=False).shape
        (32, 3)
    """
    return as_row_numbers(bootstraps(len(_response(y)), whole_number("times", times, 1)), flag("list", list))
