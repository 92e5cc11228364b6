"""A cost over all held-out rows together, and its standard error."""

from collections.abc import Callable, Sequence

import numpy as np

from rstep.design.folds import pooled
from rstep.errors import DataError, FitWarning, warn
from rstep.numerics.arrays import Floats, Positions

Cost = Callable[[Floats, Floats], float]


def held_out_errors(
    cost: Cost, y: Floats, predictions: Sequence[Floats], folds: Sequence[Positions]
) -> tuple[Floats, Floats]:
    """The cost of each vector of predictions, and its standard error by the jackknife over the folds.

    A cost such as the AUC is no mean over rows, and a fold alone may be too small to have one. Where the cost is such a
    mean, each fold's pseudo-value is that fold's own cost.
    """
    scored, sizes = np.sort(np.concatenate(folds)), np.array([len(fold) for fold in folds])
    errors = np.array([cost(y[scored], predicted[scored]) for predicted in predictions])
    if np.isnan(errors).all():
        raise DataError("'cost' is NaN for the held-out rows: give one that is defined for these responses and means")
    rests = (np.setdiff1d(scored, fold, assume_unique=True) for fold in folds)
    without = np.array([[_if_defined(cost, y[rest], each[rest]) for each in predictions] for rest in rests])
    if np.isnan(without[:, ~np.isnan(errors)]).any():
        warn("'se' is NaN, as the cost is undefined without one of the folds: spread each class over them", FitWarning)
    with np.errstate(invalid="ignore"):
        pseudo_values = errors + (len(scored) / sizes[:, None] - 1) * (errors - without)
        return errors, pooled(pseudo_values, sizes)[1]


def _if_defined(cost: Cost, y: Floats, predicted: Floats) -> float:
    try:
        return cost(y, predicted)
    except (ValueError, ZeroDivisionError):  # As scikit-learn's costs may refuse rows of one class
        return np.nan
