"""Generalised linear fits of arrays in memory, with their values per row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rstep.numerics.arrays import Floats
from rstep.numerics.families import Family, Response
from rstep.numerics.glm_restart import Anchor, starting_from
from rstep.numerics.glm_rows import GlmRows
from rstep.numerics.irls import Control, Estimate, GlmData, explained_squares
from rstep.numerics.parts import Whole
from rstep.numerics.rows import Rows


@dataclass(frozen=True, eq=False)
class GlmFit(Estimate):
    """An estimate with its values per row."""

    eta: Floats
    mu: Floats
    working_weights: Floats  # From before the last update, as in R
    working_residuals: Floats

    @staticmethod
    def of(estimate: Estimate, rows: GlmRows) -> "GlmFit":
        eta = rows.eta(estimate.point)
        mu, weights = rows.family.linkinv(eta), rows.working(rows.eta(estimate.before))[0]
        return GlmFit(
            **vars(estimate), eta=eta, mu=mu, working_weights=weights, working_residuals=rows.working(eta, mu)[1]
        )

    def is_separated(self, x: Floats) -> bool:
        """Return whether the deviance has settled, though one more step would still move a row far.

        At each step, a separated row moves by about 1 on the link's scale.
        """
        if not (self.converged and x.size):
            return False
        is_used = self.working_weights > 0
        roots = np.sqrt(self.working_weights[is_used])
        x = x[is_used] / np.maximum(np.abs(x).max(axis=0), 1e-300)
        step = np.linalg.lstsq(x * roots[:, None], self.working_residuals[is_used] * roots, 1e-12)[0]
        return bool(np.abs(x @ step).max(initial=0) > 0.5)


@dataclass(frozen=True, eq=False)
class GlmProblem:
    """Everything about a fit but its columns."""

    family: Family
    response: Response
    offset: Floats
    control: Control
    anchor: Anchor | None = None  # A fit to start from where R's way fails

    @property
    def nobs(self) -> int:
        return int(np.count_nonzero(self.response.weights))

    def for_submodels(self) -> "GlmProblem":
        return replace(self, response=self.response.for_submodels())

    def starting_from(self, anchor: Anchor | None, names: Sequence[str]) -> "GlmProblem":
        """Return the problem, able to start a fit of the columns with these names from `anchor`."""
        return self if anchor is None else replace(self, anchor=anchor.on(names))

    @np.errstate(all="ignore")
    def aic(self, fit: GlmFit) -> float:
        return self.family.aic(self.family.likelihood_sums(self.response, fit.mu), fit.deviance, fit.rank)

    def rows(self, x: Floats, intercept: bool, start: Floats | None = None, eta: Floats | None = None) -> GlmRows:
        """Return rows whose fit starts from linear predictors `eta`, else from `start`, else as the family does."""
        first_eta = x @ start + self.offset if eta is None and start is not None else eta
        return GlmRows(self.family, self.response, self.offset, x, intercept, first_eta)

    def fit(self, x: Floats, intercept: bool, start: Floats | None = None, eta: Floats | None = None) -> GlmFit:
        rows = self.rows(x, intercept, start, eta)
        data = GlmData(Whole(rows), self.family, self.control, x.shape[1], intercept)
        return GlmFit.of(starting_from(self.anchor, data).estimate(start=start), rows)


def score_statistic(smaller: GlmFit, larger_x: Floats, intercept: bool) -> float:
    """Return Rao's statistic for the columns that `larger_x` adds: what they explain of the working residuals."""
    rows = Rows(larger_x, smaller.working_residuals, smaller.working_weights, intercept)
    return explained_squares(rows.factor(), intercept)
