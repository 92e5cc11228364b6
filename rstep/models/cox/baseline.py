"""A Cox model's cumulative hazard, and its variance."""

import numpy as np

from rstep.models.cox.fit import CoxFit
from rstep.models.cox.likelihood import PartialLikelihood
from rstep.models.cox.timeline import Timeline
from rstep.numerics.arrays import Floats, Positions


class Baseline:
    """The hazard of a row that has the fit's `means` and its mean offset."""

    @np.errstate(all="ignore")  # A fit that diverges has warned already.
    def __init__(self, fit: CoxFit, efron: bool) -> None:
        problem, sets = fit.problem, fit.problem.sets
        self.timeline = Timeline(problem.times, problem.strata)
        self.centre, self.variance = fit.centre, fit.variance
        self.coefficients = np.where(fit.maximum.estimable, fit.estimates, 0)
        self.mean_offset = float(np.average(problem.offset, weights=problem.weights))

        x, weights = fit.design.matrix()[sets.order], problem.weights[sets.order]
        offset = problem.offset[sets.order]
        likelihood, risk = PartialLikelihood(sets, weights, offset, efron), weights * self._risk(x, offset)
        totals = likelihood.at_risk(risk)
        rises = likelihood.event_weights / totals
        means = likelihood.at_risk((x - self.centre) * risk[:, None]) / totals[:, None]
        steps = self.timeline.exits[sets.order[sets.events]]

        # The last row stays zero, for the times before a stratum's first step.
        sums = np.zeros((len(self.timeline.time) + 1, 2 + x.shape[1]))
        for column, values in enumerate([rises, rises / totals, *(means.T * rises)]):
            sums[:, column] = np.bincount(steps, values, len(sums))
        sums[:-1] = self.timeline.running(sums[:-1])
        self._hazard, self._drift = sums[:, 0], sums[:, 2:]
        self._own_variance = sums[:, 1] + ((self._drift @ self.variance) * self._drift).sum(axis=1)

    def _risk(self, x: Floats, offset: Floats) -> Floats:
        return np.exp((x - self.centre) @ self.coefficients + offset - self.mean_offset)

    @np.errstate(all="ignore")
    def hazards(self, steps: Positions, x: Floats, offset: Floats) -> Floats:
        """Return the cumulative hazard of the rows at the steps. The two broadcast against each other."""
        return self._hazard[steps] * self._risk(x, offset)

    @np.errstate(all="ignore")
    def variances(self, steps: Positions, x: Floats, offset: Floats) -> Floats:
        """Return the variances of `hazards`, which come from both the baseline and the coefficients."""
        hazard, leaning = self._hazard[steps], (x - self.centre) @ self.variance
        squares = (leaning * (x - self.centre)).sum(axis=-1)
        crossed = np.einsum("...j,...j->...", self._drift[steps], leaning)
        relative = self._own_variance[steps] + hazard * (hazard * squares - 2 * crossed)
        return np.maximum(relative, 0) * self._risk(x, offset) ** 2
