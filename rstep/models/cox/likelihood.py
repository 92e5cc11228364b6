"""Cox's partial likelihood and its derivatives. Rows are in the order of the risk sets."""

from functools import cached_property

import numpy as np

from rstep.models.cox.risk_sets import RiskSets
from rstep.numerics.arrays import Floats

_WIDE_RANGE = 1000  # Of log risks. Doubles span about 1,400.


class PartialLikelihood:
    def __init__(self, sets: RiskSets, weights: Floats, offset: Floats, efron: bool) -> None:
        self.sets, self.weights, self.offset = sets, weights, offset
        self.base = offset + np.log(weights)
        self.observed = np.zeros(len(weights))
        self.observed[sets.events] = weights[sets.events]
        sizes = sets.tie_sizes[sets.tie]
        self.event_weights = sets.over_tie(weights[sets.events]) / sizes
        self.constant = self.observed @ np.log(weights)
        # Efron's approximation takes this share of a tie's risk to have left before each of its events.
        gone = (np.arange(len(sizes)) - sets.tie_starts[sets.tie]) / sizes
        self.gone = gone[sets.tied] if efron and gone.any() else None

    def at(self, predictor: Floats) -> "Point":
        return Point(self, predictor)

    def at_risk(self, values: Floats) -> Floats:
        """Return for each event the sum over the rows at risk."""
        sums = self.sets.over_rows(values)
        if self.gone is not None:
            tied = self.sets.tied
            sums[tied] -= (self.sets.over_shared_tie(values[self.sets.events[tied]]).T * self.gone).T
        return sums

    def exposure(self, values: Floats) -> Floats:
        """Return for each row the sum over the events at which it is at risk."""
        sums = self.sets.over_events(values)
        if self.gone is not None:
            tied = self.sets.tied
            sums[self.sets.events[tied]] -= self.sets.over_shared_tie((values[tied].T * self.gone).T)
        return sums


class Point:
    """The likelihood at one linear predictor, without the offset, with its derivatives for any columns."""

    def __init__(self, likelihood: PartialLikelihood, predictor: Floats) -> None:
        self.likelihood = likelihood
        log_risk = predictor + likelihood.base
        highest, lowest = log_risk.max(), log_risk.min()
        if highest - lowest > _WIDE_RANGE:  # The risk of a censored row may underflow without harm.
            lowest = log_risk[likelihood.sets.events].min(initial=highest)
        log_risk -= (highest + lowest) / 2
        self.risk = np.exp(log_risk)
        self.totals = likelihood.at_risk(self.risk)
        self.value = float(
            likelihood.observed @ log_risk - likelihood.event_weights @ np.log(self.totals) - likelihood.constant
        )

    @cached_property
    def expected(self) -> Floats:
        """Return each row's expected number of events, times its weight."""
        return self.risk * self.likelihood.exposure(self.likelihood.event_weights / self.totals)

    def gradient(self, x: Floats) -> Floats:
        return (self.likelihood.observed - self.expected) @ x

    def means(self, x: Floats) -> Floats:
        """Return for each event the columns' means among the rows at risk, by their risks."""
        return self.likelihood.at_risk(x * self.risk[:, None]) / self.totals[:, None]

    def information(self, x: Floats) -> Floats:
        rows, means = x * np.sqrt(self.expected)[:, None], self.means(x)
        means *= np.sqrt(self.likelihood.event_weights)[:, None]
        return rows.T @ rows - means.T @ means

    def row_gradients(self, x: Floats) -> Floats:
        """Return each row's score residuals, times its weight."""
        likelihood, means = self.likelihood, self.means(x)
        sets, hazards = likelihood.sets, likelihood.event_weights / self.totals
        parts = x * (likelihood.observed - self.expected)[:, None]
        parts += self.risk[:, None] * likelihood.exposure(means * hazards[:, None])
        shares = likelihood.observed[sets.events] / sets.tie_sizes[sets.tie]
        parts[sets.events] -= sets.over_tie(means) * shares[:, None]
        return parts
