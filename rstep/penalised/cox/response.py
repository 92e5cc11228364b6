"""The response of a penalised Cox fit, and `stratifySurv`, which gives it strata."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstep.by_columns.input import ColumnInput, FormulaInput
from rstep.entry_point import entry_point
from rstep.errors import DataError, UnsupportedError
from rstep.models.cox.likelihood import PartialLikelihood
from rstep.models.cox.risk_sets import RiskSets
from rstep.models.cox.specials import strata_of, surv
from rstep.models.cox.survival_times import Surv
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.families import refuse_values
from rstep.penalised.cox.risks import Risks, Runs
from rstep.printing.blocks import Block
from rstep.printing.results import RowMatrix
from rstep.vectors.conversion import to_vector
from rstep.vectors.frames import check_aligned
from rstep.vectors.values import Numbers, Vector, as_factor


@entry_point
def stratifySurv(y: Any, strata: Any = None) -> pd.DataFrame:
    """Give survival times their strata for a Cox `glmnet`, as glmnet's `stratifySurv` does.

    Args:
        y: A result of `Surv`.
        strata: Each row's stratum. By default all rows are in one.

    Returns:
        A DataFrame like `y`, with a column `strata` of numbers from 1.

    Examples:
        >>> stratifySurv(Surv([5, 8, 12], [1, 0, 1]), ["b", "a", "b"])["strata"].tolist()
        [2.0, 1.0, 2.0]
    """
    if not (isinstance(y, pd.DataFrame) and holds_survival_times(to_vector(y, "y"))):
        raise DataError("y must be a Surv object: make it with Surv(time, status)")
    if isinstance(strata, pd.Series):
        check_aligned(strata.index, y.index, "strata")
    groups = as_factor(to_vector(np.ones(len(y)) if strata is None else strata, "strata"))
    if len(groups) != len(y) or groups.missing().any():
        raise DataError(f"'strata' must have a value for each of the {len(y)} rows of y, and none may be missing")
    return StratifiedTimes(y.assign(strata=groups.codes + 1.0))


class StratifiedTimes(RowMatrix):
    """Survival times with a column of strata, which as in R does not print."""

    _has_row_names = False

    def _body(self) -> list[Block]:
        return [str(Surv(*(self[name] for name in self.columns if name != "strata")))]


def holds_survival_times(response: Vector) -> bool:
    names = set(response.column_names or ()) if isinstance(response, Numbers) else set()
    return names >= {"time", "status"} or names >= {"start", "stop", "status"}


@dataclass(frozen=True, eq=False)
class Survival:
    start: Floats | None
    stop: Floats
    status: Mask
    strata: Positions
    efron: bool

    @classmethod
    def of(cls, columns: ColumnInput, efron: bool) -> "Survival":
        response, name = columns.response, columns.response_name
        if not (isinstance(response, Numbers) and holds_survival_times(response)):
            raise DataError(
                "Cox model requires a matrix with columns 'time' (>0) and 'status' (binary) as a response: make it "
                "with Surv(time, status)"
            )
        if isinstance(columns, FormulaInput) and strata_of(columns.terms):
            raise UnsupportedError("glmnet takes no strata() in a formula: give x, and a response from stratifySurv")
        found = dict(zip(response.column_names or (), response.values.T, strict=True))
        start, stop = (None, found["time"]) if "time" in found else (found["start"], found["stop"])
        refuse_values(stop <= 0, stop, "Non-positive event times encountered; not permitted for Cox family", name)
        if start is not None:
            refuse_values((start < 0) | (start >= stop), start, "start times must be from 0 to below their stop", name)
        if not (np.isin(found["status"], (0, 1)).all() or np.isin(found["status"], (1, 2)).all()):
            raise DataError("the status must be 0 and 1, or 1 and 2: name the event, as in Surv(time, status == 2)")
        status = surv(Numbers(stop), Numbers(found["status"])).values[:, 1] == 1
        strata = np.unique(found.get("strata", np.zeros(len(stop))), return_inverse=True)[1]
        return cls(start, stop, status, strata, efron)

    def likelihood(self, rows: Positions, weights: Floats) -> tuple[Positions, PartialLikelihood]:
        """Return these rows in the order of their risk sets, and their likelihood. `weights` are for all rows."""
        start, events = None if self.start is None else self.start[rows], self.status[rows] & (weights[rows] > 0)
        sets = RiskSets(start, self.stop[rows], events, self.strata[rows])
        rows = rows[sets.order]
        with np.errstate(all="ignore"):  # The logarithm of a weight of zero is not used.
            return rows, PartialLikelihood(sets, weights[rows], np.zeros(len(rows)), self.efron)

    def risks(self, rows: Positions, weights: Floats, offset: Floats) -> tuple[Positions, Risks]:
        """Return these rows in the order of their risk sets, and their likelihood in the form that kernels take."""
        # Under Efron's ties, even rows of no weight bear on R's steps.
        rows, likelihood = self.likelihood(rows if self.efron else rows[weights[rows] > 0], weights)
        sets, count = likelihood.sets, len(likelihood.sets.events)
        if not count:
            raise DataError("there is no event among the rows to fit: check the status, or use fewer folds")
        gone, by_row, by_event = np.zeros(count), np.empty((2, 0), dtype=np.intp), np.empty((2, 0), dtype=np.intp)
        if likelihood.gone is not None:
            gone[sets.tied] = likelihood.gone
        if self.start is not None and sets.tree:
            by_row, by_event = (np.array(part.nonzero(), np.intp) for part in (sets.tree.rows, sets.tree.events))
        bounds = np.append(np.flatnonzero(np.diff(self.strata[rows], prepend=-1)), len(rows))
        over_events = Runs(
            bounds=count - np.searchsorted(sets.events, bounds[::-1]),
            picks=np.where(sets.first < sets.last, count - sets.first, 0),
            inward=np.array([count - 1 - by_event[0], by_event[1]]),
            outward=by_row,
        )
        return rows, Risks(
            weights=likelihood.weights,
            offset=offset[rows],
            observed=likelihood.observed,
            events=sets.events,
            event_weights=likelihood.event_weights,
            tie=sets.tie,
            gone=gone,
            over_rows=Runs(bounds, sets.last_at_risk + 1, by_row, by_event),
            over_events=over_events,
            efron=self.efron,
            saturated=-float(
                likelihood.event_weights @ np.log(sets.over_tie(likelihood.weights[sets.events]) * (1 - gone))
            ),
        )
