"""caret's measures of how near predictions are to what was observed."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rstep import base
from rstep.arguments import flag, one_of
from rstep.errors import DataError, quoted
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.ranking import ordered_pairs
from rstep.printing.results import NamedVector
from rstep.storing import stored
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import Numbers, as_factor

OF_NUMBERS, OF_CLASSES = ("RMSE", "Rsquared", "MAE"), ("Accuracy", "Kappa")


def of_numbers(predicted: Floats, observed: Floats) -> Floats:
    """Return a row of the measures in OF_NUMBERS for each column of predictions."""
    found, count = np.full((predicted.shape[1], len(OF_NUMBERS)), NA), len(observed)
    if not count:
        return found
    errors = predicted - observed[:, None]
    found[:, 0], found[:, 2] = np.sqrt((errors * errors).sum(axis=0) / count), np.abs(errors).sum(axis=0) / count
    # Taking off the first row makes a constant exactly zero, which its mean might not.
    x, y = predicted - predicted[0], observed - observed[0]
    x, y = x - x.sum(axis=0) / count, y - y.sum() / count
    spreads = (x * x).sum(axis=0) * (y @ y)
    np.divide((y @ x) ** 2, spreads, out=found[:, 1], where=spreads > 0)
    return found


def cross_table(predicted: Positions, observed: Positions, classes: int) -> Positions:
    """Count the pairs of codes, with predictions down the rows. A missing code is negative."""
    known = (predicted >= 0) & (observed >= 0)
    return np.bincount(predicted[known] * classes + observed[known], minlength=classes**2).reshape(classes, classes)


def agreement(counts: np.ndarray) -> tuple[float, float]:
    """Return the accuracy and Cohen's kappa of a square table."""
    if not (total := counts.sum()):
        return NA, NA
    accuracy, chance = np.trace(counts) / total, (counts.sum(axis=0) / total) @ (counts.sum(axis=1) / total)
    return accuracy, (accuracy - chance) / (1 - chance) if chance < 1 else NA


def postResample(pred: Any, obs: Any) -> pd.Series:
    """Measure predictions against what was observed, as caret's `postResample` does.

    Args:
        pred: The predictions. Rows where they are missing are left out.
        obs: The observed numbers or classes, in the same order.

    Returns:
        RMSE, Rsquared (the squared correlation) and MAE, or for classes Accuracy and Kappa.

    Examples:
        >>> postResample([1, 2, 3, 5], [1, 2, 4, 4])
             RMSE  Rsquared       MAE
        0.7071068 0.7714286 0.5000000
    """
    predicted, observed = to_vector(pred, "pred"), to_vector(obs, "obs")
    if len(predicted) != len(observed) or (isinstance(predicted, Numbers) and predicted.values.size != len(observed)):
        raise DataError(f"'pred' must be one column with a value for each of the {len(observed)} in 'obs'")
    if isinstance(observed, Numbers):
        if not isinstance(predicted, Numbers):
            raise DataError("'obs' has numbers and 'pred' has classes: make both factors, or both numbers")
        known = ~predicted.missing() & ~observed.missing()
        measures = of_numbers(predicted.values.reshape(-1, 1)[known], observed.values.ravel()[known])[0]
        if (observed.missing() & ~predicted.missing()).any():  # In R only the correlation passes over these.
            measures[[0, 2]] = NA
        return NamedVector(measures, OF_NUMBERS)
    classes, guesses = as_factor(observed), as_factor(predicted)
    if others := [level for level in guesses.used_levels() if level not in classes.levels]:
        raise DataError(f"'pred' has the classes {quoted(others)}, which 'obs' lacks: give both the same levels")
    counts = cross_table(guesses.with_levels(classes.levels).codes, classes.codes, len(classes.levels))
    return NamedVector(agreement(counts), OF_CLASSES)


def _errors(pred: Any, obs: Any) -> Floats:
    return np.asarray(base.minus(base.as_vector(pred), base.as_vector(obs)), dtype=float)


def RMSE(pred: Any, obs: Any, na_rm: bool = False) -> float:
    """Compute the root mean squared error, as caret's `RMSE` does.

    Args:
        pred: The predictions.
        obs: The observed numbers, in the same order.
        na_rm: Whether to leave out missing values.

    Returns:
        One number.

    Examples:
        >>> RMSE([1, 5], [3, 3])
        2.0
    """
    return math.sqrt(base.mean(_errors(pred, obs) ** 2, na_rm=na_rm))


def MAE(pred: Any, obs: Any, na_rm: bool = False) -> float:
    """Compute the mean absolute error, as caret's `MAE` does.

    Args:
        pred: The predictions.
        obs: The observed numbers, in the same order.
        na_rm: Whether to leave out missing values.

    Returns:
        One number.

    Examples:
        >>> MAE([1, 4], [3, 3])
        1.5
    """
    return float(base.mean(np.abs(_errors(pred, obs)), na_rm=na_rm))


def R2(pred: Any, obs: Any, formula: str = "corr", na_rm: bool = False) -> Any:
    """Compute the R-squared of predictions, as caret's `R2` does.

    Args:
        pred: The predictions.
        obs: The observed numbers, in the same order.
        formula: "corr" for the squared correlation, which overlooks any bias, or "traditional" for the share of the
            variance that is explained.
        na_rm: Whether to leave out missing values.

    Returns:
        One number. As in R, the squared correlation of a matrix is a matrix.

    Examples:
        >>> R.print(R2([1, 2, 3, 5], [1, 2, 4, 4], "traditional"))
        [1] 0.7037037
    """
    if one_of("formula", formula, ("corr", "traditional")) == "corr":
        return base.cor(obs, pred, use="complete.obs" if flag("na_rm", na_rm) else "everything") ** 2
    errors = _errors(pred, obs)
    freedom = np.count_nonzero(~np.isnan(errors)) - 1 if flag("na_rm", na_rm) else len(errors) - 1
    return 1 - base.sum(errors**2, na_rm=na_rm) / (freedom * base.var(base.as_vector(obs), na_rm=na_rm))


@stored
def defaultSummary(data: Any, lev: Any = None, model: str | None = None) -> pd.Series:
    """Apply `postResample` to one resample. It is the default `summaryFunction` of `trainControl`.

    Args:
        data: A frame with the columns `pred` and `obs`.
        lev: The classes. It is not used.
        model: The method's name. It is not used.

    Returns:
        The measures by name.

    Examples:
        >>> list(defaultSummary(pd.DataFrame({"pred": [1, 2, 4], "obs": [1, 3, 4]})).index)
        ['RMSE', 'Rsquared', 'MAE']
    """
    return postResample(data["pred"], data["obs"])


@stored
def twoClassSummary(data: Any, lev: Any = None, model: str | None = None) -> pd.Series:
    """Measure one resample of two classes by its ROC curve, as caret's `twoClassSummary` does.

    Args:
        data: A frame with the columns `pred` and `obs`, and each class's probabilities under its name.
        lev: The two classes. The first is the event. The default is the levels of `obs`.
        model: The method's name. It is not used.

    Returns:
        ROC (the area under the curve), Sens and Spec.

    Examples:
        >>> held = pd.DataFrame({"obs": ["a", "a", "b"], "pred": ["a", "b", "b"], "a": [0.9, 0.4, 0.2]})
        >>> twoClassSummary(held)
         ROC Sens Spec
         1.0  0.5  1.0
    """
    observed, predicted = (as_factor(to_vector(data[name], name)) for name in ("obs", "pred"))
    levels = list(observed.levels if lev is None else lev)
    if len(levels) != 2 or levels[0] not in data:
        raise DataError("twoClassSummary needs two classes and their probabilities: set classProbs=True")
    codes = observed.with_levels(levels).codes
    counts = cross_table(predicted.with_levels(levels).codes, codes, 2)
    scores = data[levels[0]].to_numpy(float)[codes >= 0]
    right, pairs = ordered_pairs((codes[codes >= 0] == 0).astype(float), scores)
    area = right / pairs if pairs and not np.isnan(scores).any() else NA
    rates = [counts[i, i] / total if (total := counts[:, i].sum()) else NA for i in range(2)]
    return NamedVector([area, *rates], ["ROC", "Sens", "Spec"])
