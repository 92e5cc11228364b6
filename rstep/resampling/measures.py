"""How well predictions match the responses, by measures that suit the model. Every row counts alike."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from rstep.models.dispatch import part
from rstep.number_format import round_significant
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.ranking import ordered_pairs
from rstep.printing.results import Table

CONCORDANCE = "Concordance"
_EDGE = np.finfo(float).eps
_MOST_ITERATIONS = 50


def rounded(table: pd.DataFrame) -> Table:
    """Round a table's floats to four significant digits."""
    return Table(table.map(lambda x: round_significant(x, 4) if isinstance(x, float) else x))


def log_odds(probabilities: Floats) -> Floats:
    return logit(np.clip(probabilities, _EDGE, 1 - _EDGE))


def tied_ranks(scores: Floats) -> Positions:
    """Rank from 0. A matrix product may round equal rows differently, so scores that differ only by that are tied."""
    distinct, places = np.unique(scores, return_inverse=True)
    return np.append(0, np.cumsum(np.diff(distinct) > 1e-13 * np.abs(distinct).max()))[places]


def calibration_slope(y: Floats, probabilities: Floats) -> float:
    """Return the slope of a logistic regression on the predicted log odds, or NaN if it has no finite one."""
    odds = log_odds(probabilities)
    ranks = tied_ranks(odds)
    successes, failures = ranks[y == 1], ranks[y == 0]
    if not (len(successes) and len(failures) and successes.min() < failures.max() and failures.min() < successes.max()):
        return np.nan
    x = np.array([np.ones(len(y)), (odds - odds.mean()) / odds.std()])
    beta = np.array([logit(y.mean()), 0.0])

    def loss(beta: Floats) -> float:
        return float(np.logaddexp(0, (1 - 2 * y) * (beta @ x)).sum())

    for _ in range(_MOST_ITERATIONS):
        means = expit(beta @ x)
        move = np.linalg.solve((x * means * (1 - means)) @ x.T, gradient := x @ (y - means))
        if move @ gradient < 1e-12:
            return float((beta + move)[1] / odds.std())
        while move @ gradient > 1e-3 and loss(beta + move) > loss(beta):
            move /= 2
        beta += move
    return np.nan


@dataclass(frozen=True, eq=False)
class Judge:
    """The responses of all rows, and their `kind`: "number", "binary", "classes" or "survival"."""

    y: Floats
    kind: str = "number"
    pairs_in_time: Callable[[Positions, Floats], tuple[float, float]] | None = None
    classes: tuple[str, ...] = ()  # `y` then has a column of 0 and 1 for each.

    @classmethod
    def of(cls, model: Any, function: str) -> "Judge":
        if model.takes_survival_times:
            return cls(np.asarray(model.y), "survival", model.ordered_pairs)
        if hasattr(model, "observed_classes"):
            observed = model.observed_classes()
            return cls(observed.to_numpy(), "classes", classes=tuple(observed.columns))
        part(model, "predicted_means", function)
        y, family = np.asarray(model.y, dtype=float), getattr(getattr(model, "family", None), "family", "")
        if family in ("binomial", "quasibinomial") and np.allclose(y, y.round(), 0, 1e-12):
            return cls(y.round(), "binary")
        return cls(y)

    @property
    def outcome(self) -> Floats:
        """One number for each row: the response, the number of its class, or the status of its survival time."""
        if self.classes:
            return self.y.argmax(axis=1).astype(float)
        return self.y[:, -1] if self.kind == "survival" else self.y

    def pairs(self, rows: Positions, predicted: Floats) -> tuple[float, float]:
        """Count the pairs of these rows that one model has put in the right order, and those that have an order."""
        if self.pairs_in_time:
            return self.pairs_in_time(rows, tied_ranks(predicted).astype(float))
        return ordered_pairs(self.y[rows], tied_ranks(log_odds(predicted))) if self.kind == "binary" else (0, 0)

    def measures(self, rows: Positions, predicted: Floats, pairs: Any = None) -> dict[str, float]:
        """Measure the predictions of these rows. If several models made them, `pairs` is the sum of each one's own."""
        right, total = self.pairs(rows, predicted) if pairs is None else pairs
        y, share = self.y[rows], right / total if total else np.nan
        if self.kind == "survival":
            return {CONCORDANCE: share}
        if self.classes:
            hits = y[np.arange(len(y)), predicted.argmax(axis=1)]
            return {"Accuracy": float(hits.mean()), "Brier": float(np.sum((y - predicted) ** 2) / len(y))}
        squares = float(np.mean((y - predicted) ** 2))
        if self.kind == "binary":
            return {"AUC": share, "Brier": squares, "Slope": calibration_slope(y, predicted)}
        explained = 1 - squares / y.var() if np.ptp(y) else np.nan
        return {"RMSE": squares**0.5, "MAE": float(np.mean(np.abs(y - predicted))), "R2": explained}
