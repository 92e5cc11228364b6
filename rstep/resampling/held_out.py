"""The predictions of all held-out rows, their measures and costs, and the standard errors of those."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rstep.design.folds import pooled
from rstep.errors import DataError, FitWarning, RStepError, warn
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask
from rstep.printing.results import Table
from rstep.resampling.engine import Resample
from rstep.resampling.measures import Judge

Cost = Callable[[Floats, Floats], float]


def _squared_error(y: Floats, yhat: Floats) -> float:
    return float(np.mean((y - yhat) ** 2))


def checked_cost(cost: Cost | None) -> Cost:
    """Return the user's cost, or the mean squared error, wrapped so that it must give one number."""

    def scored(y: Floats, yhat: Floats) -> float:
        value = np.asarray((cost or _squared_error)(y.copy(), yhat.copy()))
        if value.size != 1 or value.dtype.kind not in "biuf":
            raise RStepError("'cost' must return one number, such as the mean loss")
        return float(value.item())

    if cost is not None and not callable(cost):
        raise RStepError("'cost' must be a function of the observed and the predicted responses")
    return scored


class HeldOut:
    """Every fold's predictions, one after another in the order of the rows. A row may be held out many times.

    A measure is taken over them all, as a fold alone may be too small to have one. Its standard error comes from the
    jackknife over the folds. Where the measure is a mean over rows, each fold's pseudo-value is that fold's own mean.
    """

    def __init__(self, judge: Judge, folds: Sequence[Resample], predictions: Sequence[Floats]) -> None:
        self.judge, self.folds = judge, folds
        self.sizes = np.array([len(fold.held_out) for fold in folds])
        rows = np.concatenate([fold.held_out for fold in folds])
        order = np.argsort(rows, kind="stable")
        self.rows, self.predicted = rows[order], np.concatenate(predictions)[order]
        self.fold = np.repeat(np.arange(len(folds)), self.sizes)[order]
        self.repeats = len(rows) / len(np.unique(rows))
        # Rows are paired only within a fold. Across folds, a model of the mean alone would rank them backwards.
        self._pairs = np.array([judge.pairs(f.held_out, own) for f, own in zip(folds, predictions, strict=True)])

    def _jackknife(self, figure: Callable[[Mask], Any], whole: Any) -> Floats:
        """Return each fold's pseudo-values. `figure` is given a mask of the folds that count."""
        numbers = np.arange(len(self.folds))
        without = np.array([figure(numbers != left_out) for left_out in numbers]).reshape(len(numbers), -1)
        with np.errstate(invalid="ignore"):
            return whole + (len(self.rows) / self.sizes[:, None] - 1) * (whole - without)

    def _standard_errors(self, pseudo_values: Floats) -> Floats:
        # Holding the same rows out again steadies the estimate, but tells nothing more about other rows.
        with np.errstate(invalid="ignore"):
            return pooled(pseudo_values, self.sizes)[1] * self.repeats**0.5

    def _measures(self, folds: Mask) -> dict[str, float]:
        own = folds[self.fold]
        return self.judge.measures(self.rows[own], self.predicted[own], self._pairs[folds].sum(axis=0))

    @cached_property
    def measures(self) -> pd.Series:
        return pd.Series(self._measures(np.ones(len(self.folds), dtype=bool)))

    @cached_property
    def pseudo_values(self) -> Floats:
        return self._jackknife(lambda folds: list(self._measures(folds).values()), self.measures.to_numpy())

    def table(self) -> Table:
        columns = {"Estimate": self.measures, "Std. Error": self._standard_errors(self.pseudo_values)}
        return Table(pd.DataFrame(columns).fillna(NA))

    def error(self, cost: Cost) -> tuple[float, float]:
        """Return the cost and its standard error."""
        y = self.judge.y[self.rows]

        def if_defined(folds: Mask) -> float:
            try:
                return cost(y[folds[self.fold]], self.predicted[folds[self.fold]])
            except (ValueError, ZeroDivisionError):  # As scikit-learn's costs may refuse rows of one class
                return np.nan

        if np.isnan(error := cost(y, self.predicted)):
            return error, error
        pseudo_values = self._jackknife(if_defined, error)
        if np.isfinite(error) and np.isnan(pseudo_values).any():
            warn(
                "'se' is NaN, as the cost is undefined without one of the folds: spread each class over them",
                FitWarning,
            )
        return error, float(self._standard_errors(pseudo_values)[0])

    def frame(self, index: pd.Index) -> pd.DataFrame:
        """Return each held-out row's fold, response and prediction, under the row's label."""
        y, classes = self.judge.y[self.rows], self.judge.classes
        columns: dict[str, Any] = {"fold": np.array([fold.name for fold in self.folds])[self.fold]}
        if classes:
            columns["observed"] = pd.Categorical.from_codes(y.argmax(axis=1), pd.Index(classes))
            columns["predicted"] = pd.Categorical.from_codes(self.predicted.argmax(axis=1), pd.Index(classes))
            columns |= {f"P({name})": values for name, values in zip(classes, self.predicted.T, strict=True)}
        elif y.ndim == 2:
            names = ["time", "status"] if y.shape[1] == 2 else ["start", "stop", "status"]
            columns |= dict(zip(names, y.T, strict=True)) | {"predicted": self.predicted}
        else:
            columns |= {"observed": y, "predicted": self.predicted}
        frame = pd.DataFrame(columns, index[self.rows])
        frame.attrs["repeats"] = self.repeats
        return frame


def errors_of(held: Sequence[HeldOut], cost: Cost) -> tuple[Floats, Floats]:
    """Return the cost of each set of predictions, and its standard error."""
    errors, standard_errors = np.array([each.error(cost) for each in held]).T
    if np.isnan(errors).all():
        raise DataError("'cost' is NaN for the held-out rows: give one that is defined for these responses and means")
    return errors, standard_errors
