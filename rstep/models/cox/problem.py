"""A Cox model's rows and columns, as its likelihood takes them."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from rstep.design.frame import ModelFrame
from rstep.design.matrix import Design, design_of
from rstep.errors import DataError, FitWarning, RDifferenceWarning, UnsupportedError, quoted, warn
from rstep.formulas.coding import CodedTerm
from rstep.formulas.terms import Terms
from rstep.models.cox.exact import ExactLikelihood
from rstep.models.cox.likelihood import PartialLikelihood
from rstep.models.cox.newton import CoxControl, CoxMaximum, maximise
from rstep.models.cox.risk_sets import RiskSets
from rstep.models.cox.specials import combinations, is_strata, strata_of, survival_columns
from rstep.numerics.arrays import Floats
from rstep.vectors.values import Factor, Vector, as_factor

_SAME_TIME = sys.float_info.epsilon**0.5


def cox_design(terms: Terms, frame: ModelFrame) -> Design:
    """Return the design without an intercept or columns for strata, since the baseline hazard stands for those."""
    blocks = design_of(terms if terms.intercept else replace(terms, intercept=True), frame).blocks
    if strata_of(terms):
        blocks = [CodedTerm(b.term._replace(variables=())) if is_strata(b.term) else b for b in blocks]
    return Design(frame, blocks, False)


def labelled_strata(values: Sequence[Vector]) -> Factor | None:
    """Join the values of the strata terms in one factor, whose codes are those of `combinations`."""
    if not (factors := [as_factor(value) for value in values]):
        return None
    strata = combinations([factor.codes for factor in factors], 0)
    rows = np.unique(strata, return_index=True)[1]
    parts = (np.array(factor.levels, dtype=object)[factor.codes[rows]] for factor in factors)
    return Factor(strata, tuple(map(", ".join, zip(*parts, strict=True))))


def with_near_ties_joined(times: Floats) -> Floats:
    distinct = np.unique(times)
    kept = distinct[np.diff(distinct, prepend=-np.inf) > _SAME_TIME * max(1, np.abs(distinct).mean())]
    return times if len(kept) == len(distinct) else kept[np.searchsorted(kept, times, "right") - 1]


class Columns(NamedTuple):
    x: Floats  # In the order of the risk sets, less `means`, over `scales`
    means: Floats
    scales: Floats


class CoxProblem:
    """What the models on the same rows and strata share."""

    def __init__(self, terms: Terms, frame: ModelFrame, ties: str, control: CoxControl) -> None:
        assert terms.response
        self.control, self.ties, count = control, ties, len(frame)
        self.weights = np.ones(count) if frame.weights is None else frame.weights
        if self.weights.min() <= 0:
            raise DataError("invalid weights, must be >0: leave out the rows of zero weight with 'subset'")
        response = survival_columns(frame.value(terms.response))
        times, self.status = response[:, :-1], response[:, -1] == 1
        self.times = with_near_ties_joined(times) if control.timefix else times
        self.has_starts = times.shape[1] == 2
        start = self.times[:, 0] if self.has_starts else None
        if start is not None and (start == self.times[:, 1]).any():
            raise DataError("an interval has effective length 0: drop such rows, or pass timefix=False")
        self.strata = combinations([as_factor(frame.value(v)).codes for v in strata_of(terms)], count)
        self.sets = RiskSets(start, self.times[:, -1], self.status, self.strata)
        offset, order = frame.offset(terms), self.sets.order
        self.offset = np.zeros(count) if offset is None else offset
        if np.ptp(self.offset) > np.log(sys.float_info.max):
            raise DataError("offsets must lead to a finite risk score: an offset is on the scale of the log hazard")
        self.likelihood = PartialLikelihood(self.sets, self.weights[order], self.offset[order], ties == "efron")
        if ties == "exact" and (self.has_starts or (self.weights != 1).any()):
            raise UnsupportedError('ties="exact" takes neither weights nor start times: use "efron", which is close')
        if ties == "exact" and self.sets.tied.size:
            self.likelihood = ExactLikelihood(self.sets, self.offset[order], self.strata[order])

    def columns(self, matrix: Floats) -> Columns:
        shares = self.likelihood.weights / self.likelihood.weights.sum()
        x = matrix.T[:, self.sets.order].T.copy(order="F")
        means = np.where(np.ptp(x, axis=0) > 0, shares @ x, x[0])
        x -= means
        scales = shares @ np.abs(x)
        scales[scales == 0] = 1
        x /= scales
        return Columns(x, means, scales)

    def maximum(self, x: Floats, names: Sequence[str], start: Floats | None = None) -> CoxMaximum:
        start = np.zeros(x.shape[1]) if start is None else start
        found = maximise(self.likelihood, x, start, self.control, only_halves=self.ties == "exact")
        if not found.converged and self.control.iter_max > 1:
            warn("Ran out of iterations and did not converge: a coefficient may be infinite; see iter_max", FitWarning)
        if self.r_ignores_correlation(found) and found.rank < len(names):
            warn("R counts aliased columns once the iterations have run out, and rstep does not", RDifferenceWarning)
        if found.infinite.any():
            culprits = quoted(compress(names, found.infinite))
            warn(f"Loglik converged before variable {culprits}; coefficient may be infinite", FitWarning)
        return found

    def r_ignores_correlation(self, found: CoxMaximum) -> bool:
        """Return whether R inverts only the information's diagonal, as when a right-censored fit does not converge."""
        ran_out = not found.converged and self.control.iter_max > 1
        return ran_out and not self.has_starts and len(found.coefficients) > 1

    def in_data_order(self, values: Floats) -> Floats:
        restored = np.empty_like(values)
        restored[self.sets.order] = values
        return restored
