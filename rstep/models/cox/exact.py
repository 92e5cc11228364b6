"""The exact partial likelihood: the chance that just these rows fail at a time, given how many do.

Its denominator sums over all sets of that size among the rows at risk, by the recursion of Gail, Lubin and Rubinstein
(1981). The risk sets of a stratum are nested, so one pass for each size serves them all.
"""

from itertools import pairwise

import numpy as np

from rstep.models.cox.likelihood import PartialLikelihood, Point
from rstep.models.cox.risk_sets import RiskSets
from rstep.numerics.arrays import Floats, Positions

_LOG_RANGE = 500  # Sums within this of one another share a scale without underflow.


class ExactLikelihood(PartialLikelihood):
    """The exact partial likelihood of right-censored rows without weights. `strata` is in the risk sets' order."""

    def __init__(self, sets: RiskSets, offset: Floats, strata: Positions) -> None:
        super().__init__(sets, np.ones(len(offset)), offset, efron=False)
        last_rows = sets.last_at_risk[sets.tie_starts]
        first_rows = np.searchsorted(strata, strata[last_rows])
        # Each stratum's first row, with the number at risk and the number of events at each of its times.
        self.strata = [
            (first, last_rows[first_rows == first] - first + 1, sets.tie_sizes[first_rows == first])
            for first in np.unique(first_rows)
        ]

    def at(self, predictor: Floats) -> Point:
        return _ExactPoint(self, predictor)


class _ExactPoint(Point):
    """The expected counts stay Breslow's, as R's residuals do."""

    def __init__(self, likelihood: ExactLikelihood, predictor: Floats) -> None:
        super().__init__(likelihood, predictor)
        self._strata, self._log_risk = likelihood.strata, predictor + likelihood.base
        self.value = float(likelihood.observed @ self._log_risk - self._sums(np.empty((len(predictor), 0)))[0])

    def gradient(self, x: Floats) -> Floats:
        return self.likelihood.observed @ x - self._sums(x)[1]

    def information(self, x: Floats) -> Floats:
        return self._sums(x, with_variance=True)[2]

    def _sums(self, x: Floats, with_variance: bool = False) -> tuple[float, Floats, Floats]:
        """Sum over the times the log of the denominator, and the mean and variance of the failing rows' total of x."""
        width = x.shape[1]
        log_total, mean, variance = 0.0, np.zeros(width), np.zeros((width, width))
        for first, at_risk, events in self._strata:
            count = at_risk.max()
            log_sums, means = np.zeros(count), np.zeros((count, width))
            squares = np.zeros((count, width, width) if with_variance else 0)
            for size in range(1, events.max() + 1):
                # Entry i is for the sets of this size among the first i + size rows.
                count = at_risk[events >= size].max() - size + 1
                rows, ends = slice(first + size - 1, first + size - 1 + count), at_risk[events == size] - size
                log_terms = self._log_risk[rows] + log_sums[:count]
                log_sums, totals = np.logaddexp.accumulate(log_terms), means[:count] + x[rows]
                if with_variance:
                    added = totals[:, :, None] * x[rows, None, :] + x[rows, :, None] * means[:count, None, :]
                    squares = _running_means(squares[:count] + added, log_terms, log_sums)
                means = _running_means(totals, log_terms, log_sums)
                log_total, mean = log_total + log_sums[ends].sum(), mean + means[ends].sum(axis=0)
                if with_variance:
                    variance += squares[ends].sum(axis=0) - means[ends].T @ means[ends]
        return log_total, mean, variance


def _running_means(values: Floats, log_weights: Floats, log_sums: Floats) -> Floats:
    """Return the weighted means of the first rows, for each number of them. `log_sums` sums the weights so far."""
    if not values.size:
        return values
    means = np.empty_like(values)
    cuts = np.flatnonzero(np.diff((log_sums - log_sums[0]) // _LOG_RANGE) > 0) + 1
    for start, stop in pairwise([0, *cuts, len(values)]):
        scale = log_sums[stop - 1]
        sums = (values[start:stop].T * np.exp(log_weights[start:stop] - scale)).T.cumsum(axis=0)
        if start:
            sums += means[start - 1] * np.exp(log_sums[start - 1] - scale)
        means[start:stop] = (sums.T * np.exp(scale - log_sums[start:stop])).T
    return means
