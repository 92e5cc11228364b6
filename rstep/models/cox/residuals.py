"""A Cox model's residuals: of rows, of rows for each coefficient, and of events."""

from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.arguments import flag, one_of
from rstep.errors import DataError, RDifferenceWarning, RStepError, UnsupportedError, warn
from rstep.models.cox.fit import CoxFit
from rstep.models.cox.likelihood import Point
from rstep.models.cox.problem import labelled_strata
from rstep.models.cox.specials import strata_of
from rstep.numerics.arrays import Floats, Positions
from rstep.printing import layout
from rstep.printing.blocks import Block
from rstep.printing.results import Matrix, NamedVector, RowMatrix
from rstep.vectors.conversion import to_vector
from rstep.vectors.frames import check_aligned
from rstep.vectors.values import Factor, as_factor, number_label

_TYPES = ("martingale", "deviance", "score", "schoenfeld", "dfbeta", "dfbetas", "scaledsch", "partial")


class CoefficientChanges(RowMatrix):
    """A matrix with a row for each row of the data, whose columns R leaves without names."""

    def _column_labels(self) -> list[str]:
        return layout.numbered_columns(self.shape[1])


class EventCounts(NamedVector):
    """The events of each stratum print as a table without a title."""

    def _blocks(self) -> list[Block]:
        return ["", *super()._blocks()]


class AtEstimates:
    """The likelihood at a fit's estimates, with its columns centred and in the order of the risk sets."""

    def __init__(self, fit: CoxFit, reverse_ties: bool = False) -> None:
        problem, columns = fit.problem, fit.columns()
        self.x, self.scales, self.sets = columns.x, columns.scales, problem.sets
        self.point = Point(problem.likelihood, self.x @ fit.maximum.coefficients)
        # The risk sets have the latest event first, and R the earliest.
        rows = self.sets.order[self.sets.events]
        self.by_time: Positions = np.lexsort((-rows if reverse_ties else rows, -self.sets.tie, problem.strata[rows]))
        self.event_rows: Positions = rows[self.by_time]

    def schoenfeld(self) -> Floats:
        """Return each event's columns less their mean among the rows at risk, in the order of `event_rows`."""
        sets = self.sets
        means = sets.over_tie(self.point.means(self.x)) / sets.tie_sizes[sets.tie, None]
        return (self.x[sets.events] - means)[self.by_time] * self.scales


def stratum_of_events(fit: CoxFit, rows: Positions) -> pd.Categorical | None:
    found = labelled_strata([fit.frame.value(variable) for variable in strata_of(fit.model_terms)])
    return None if found is None else pd.Categorical.from_codes(found.codes[rows], pd.Index(found.levels))


def event_labels(times: Floats, digits: int | None = None) -> pd.Index:
    """Write the times as R's `as.character` does, after any rounding to significant digits."""
    if digits:
        powers = digits - 1 - np.floor(np.log10(np.abs(times), out=np.zeros_like(times), where=times != 0))
        up, down = 10 ** np.maximum(powers, 0), 10 ** np.maximum(-powers, 0)
        times = np.round(times * up / down) * down / up
    codes, distinct = pd.factorize(times)
    # Between these, R never takes an exponent by default, and Python's format is many times as fast.
    low, high = (1e-3, 1e5) if settings.current.scipen >= 0 else (0, 0)
    texts = [f"{t:.15g}" if low <= t < high else number_label(t, "double") for t in distinct.tolist()]
    return pd.Index(np.array(texts, dtype=object)[codes], dtype=object)


@np.errstate(all="ignore")  # A fit that diverges has warned already.
def cox_residuals(fit: CoxFit, type: str | None, *, collapse: Any = False, weighted: bool | None = None) -> Any:
    type = one_of("type", type or "martingale", _TYPES)
    weighted = type.startswith("dfbeta") if weighted is None else flag("weighted", weighted)
    weights = fit.problem.weights if weighted else np.ones(fit.n)
    is_collapsed = collapse is not None and collapse is not False
    if is_collapsed and type not in ("martingale", "score", "dfbeta", "dfbetas"):
        raise UnsupportedError(f"'collapse' is not supported for {type} residuals: it sums martingale, score or dfbeta")
    if type == "deviance":
        if (weights != 1).any():
            raise UnsupportedError("weighted=True is not supported for deviance residuals: leave it out")
        return fit.per_row(_deviance(fit))
    if type == "martingale":
        values = fit.martingale_values() * weights
        return _collapsed(fit, values, collapse, None) if is_collapsed else fit.per_row(values)
    if not fit.design.width:
        raise RStepError(f"{type!r} residuals are not defined for a null model, which has no coefficients")
    if type == "partial":
        return _partial(fit, fit.martingale_values() * weights)
    if fit.method == "exact":
        raise UnsupportedError(f'{type} residuals are not available for the exact method: fit with ties="efron"')
    if not fit.nevent:
        raise DataError(f"there are no {type} residuals, as the data have no events")
    if type in ("schoenfeld", "scaledsch"):
        return _of_events(fit, weights, is_scaled=type == "scaledsch")
    values = _of_coefficients(fit, type) * weights[:, None]
    names = fit.design.names if type == "score" else None
    if is_collapsed:
        return _collapsed(fit, values[:, 0] if fit.design.width == 1 else values, collapse, names)
    if fit.design.width == 1:
        return fit.per_row(values[:, 0])
    return fit.per_row(values, names) if names else CoefficientChanges(*fit.frame.padded(values))


def _deviance(fit: CoxFit) -> Floats:
    values = fit.martingale_values()
    squares = -2 * (values + np.log(np.where(fit.problem.status, 1 - values, 1)))
    return np.sign(values) * np.sqrt(np.maximum(squares, 0))


def _of_coefficients(fit: CoxFit, type: str) -> Floats:
    at, problem = AtEstimates(fit), fit.problem
    scores = problem.in_data_order(at.point.row_gradients(at.x)) * at.scales / problem.weights[:, None]
    if type == "score":
        return scores
    changes = scores @ fit.naive_variance
    return changes if type == "dfbeta" else changes / np.sqrt(fit.naive_variance.diagonal())


def _of_events(fit: CoxFit, weights: Floats, is_scaled: bool) -> pd.Series | pd.DataFrame:
    at = AtEstimates(fit)
    rows = at.event_rows
    if (weights[rows] != weights[: len(rows)]).any():
        warn("R weights these residuals by other rows than their events', and rstep by those", RDifferenceWarning)
    values, index = at.schoenfeld() * weights[rows, None], event_labels(fit.problem.times[rows, -1])
    if is_scaled:
        values = values @ fit.naive_variance * fit.nevent + np.where(fit.maximum.estimable, fit.estimates, 0)
    found = NamedVector(values[:, 0], index) if fit.design.width == 1 else Matrix(values, index, fit.design.names)
    if not is_scaled and (strata := stratum_of_events(fit, rows)) is not None:
        found.attrs = {
            "strata": EventCounts(np.bincount(strata.codes, minlength=len(strata.categories)), strata.categories)
        }
    return found


def _partial(fit: CoxFit, martingale: Floats) -> pd.DataFrame:
    estimates, assign = np.where(fit.maximum.estimable, fit.estimates, 0), fit.design.assign
    places = np.unique(assign)
    values = ((fit.design.matrix() - fit.centre) * estimates) @ (assign[:, None] == places) + martingale[:, None]
    labels = [fit.model_terms.labels[place - 1] for place in places]
    return RowMatrix.with_attributes(fit.per_row(values, labels), constant=float(estimates @ fit.centre))


def _collapsed(fit: CoxFit, values: Floats, collapse: Any, names: list[str] | None) -> pd.Series | pd.DataFrame:
    """Sum over the rows of each group, such as a subject's."""
    if collapse is True:
        raise UnsupportedError("collapse=True needs the fit's id, which is not supported: give each row's group")
    if isinstance(collapse, pd.Series) and len(collapse) == fit.n:
        check_aligned(collapse.index, fit.frame.index, "collapse")
    given = to_vector(collapse, "collapse")
    groups = as_factor(given)
    if len(groups) != fit.n or groups.missing().any():
        raise DataError(f"wrong length for 'collapse': it needs a group for each of the {fit.n} rows in use")
    sums = np.zeros((len(groups.levels), *values.shape[1:]))
    np.add.at(sums, groups.codes, values)
    shown = np.unique(groups.codes) if isinstance(given, Factor) else pd.unique(groups.codes)
    sums, index = sums[shown], pd.Index(groups.levels, dtype=object)[shown]
    if values.ndim == 1:
        return NamedVector(sums, index)
    return Matrix(sums, index, names) if names else CoefficientChanges(sums, index)
