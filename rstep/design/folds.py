"""Folds for cross-validation."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import truncated
from rstep.errors import RStepError
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.random import sample
from rstep.vectors.frames import check_aligned


def fold_numbers(rows: pd.Index, folds: int, foldid: Any, names: tuple[str, str], fewest: int = 2) -> Positions:
    """Return each row's fold from 1: the user's, or else R's `sample(rep(1:folds, length = count))`.

    `names` are those of the arguments `folds` and `foldid`.
    """
    count = len(rows)
    if foldid is None:
        return np.asarray(sample(np.resize(np.arange(1, truncated(names[0], folds, fewest, count) + 1), count)))
    if isinstance(foldid, pd.Series):
        check_aligned(foldid.index, rows, names[1])
    given = np.asarray(foldid)
    numbers = np.unique(given) if given.dtype.kind in "iuf" else np.empty(0)
    if given.shape != (count,) or len(numbers) < fewest or not np.array_equal(numbers, np.arange(1, len(numbers) + 1)):
        raise RStepError(
            f"'{names[1]}' must give each of the {count} rows in use a fold, numbered from 1 without gaps, in at least "
            f"{fewest} folds"
        )
    return given.astype(np.intp)


def splits(fold: Positions) -> Iterator[tuple[Positions, Positions]]:
    """Yield the training rows and the held-out rows of each fold."""
    return ((np.flatnonzero(fold != number), np.flatnonzero(fold == number)) for number in np.unique(fold))


def pooled(errors: Floats, sizes: Floats | Positions) -> tuple[Floats, Floats]:
    """Return the mean over folds (the first axis) by their sizes, and the standard error of that mean."""
    mean = np.average(errors, axis=0, weights=sizes)
    return mean, np.sqrt(np.average((errors - mean) ** 2, axis=0, weights=sizes) / (len(sizes) - 1))
