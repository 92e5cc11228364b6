"""What the rows of a generalised mixed model give at a linear predictor, with two derivatives more than a glm needs."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from rstep.numerics.arrays import Floats, greatest
from rstep.numerics.families import Response, binomial, negative_binomial, poisson

CountFamily = binomial | poisson | negative_binomial


class Outcomes:
    """A response and its family."""

    def __init__(self, family: CountFamily, response: Response) -> None:
        self.family, self.response = family, response
        self.is_canonical = (family.family, family.link) in (("binomial", "logit"), ("poisson", "log"))
        self.has_limits = family.link not in ("logit", "probit", "cloglog", "cauchit")
        self._prior = None if (response.weights == 1).all() else response.weights

    def weighted(self, values: Floats) -> Floats:
        return values if self._prior is None else self._prior * values

    @cached_property
    def _whole_counts(self) -> Response:
        """The response as lme4's likelihood has it, which rounds a binomial's trials and successes."""
        response = self.response
        if not isinstance(self.family, binomial):
            return response
        size = response.trials if response.trials is not None and greatest(response.trials) > 1 else response.weights
        trials = np.maximum(np.rint(size), 1)
        share = np.where(size > 0.5, np.rint(size * response.y) / trials, np.rint(response.y))
        return replace(response, y=share, trials=trials)

    @cached_property
    def rounded(self) -> "Outcomes | None":
        """The outcomes with whole counts, or None if these have them already."""
        is_same = greatest(np.abs(self._whole_counts.y - self.response.y)) < 1e-12
        return None if is_same else Outcomes(self.family, self._whole_counts)

    @cached_property
    def saturated(self) -> float:
        """Minus twice the log-likelihood, less the deviance."""
        family, response = self.family, self._whole_counts
        if response.trials is not None and greatest(response.trials) == 1:
            return 0
        whole = family.minus_twice_log_likelihood(family.likelihood_sums(response, response.start), 0)
        return whole - float(response.weights @ family.unit_deviances(response.y, response.start))


class Working:
    """The rows at one linear predictor. Each part is worked out when it is first asked for."""

    def __init__(self, outcomes: Outcomes, eta: Floats) -> None:
        self.outcomes, self.eta = outcomes, eta
        self.mu = outcomes.family.link_function.inverse(eta)

    @cached_property
    def deviances(self) -> Floats:
        return self.outcomes.weighted(self.outcomes.family.unit_deviances(self.outcomes.response.y, self.mu))

    @cached_property
    def deviance(self) -> float:
        """The sum over the rows, which is infinite outside the range of the link or the family."""
        family = self.outcomes.family
        if self.outcomes.has_limits and not (family.link_function.accepts(self.eta) and family.accepts(self.mu)):
            return math.inf
        total = float(self.deviances.sum())
        return math.inf if math.isnan(total) else total

    @cached_property
    def _variance(self) -> Floats:
        return self.outcomes.family.variance(self.mu)

    @cached_property
    def _gain(self) -> Floats:
        """The link's slope over the variance, which a canonical link makes 1."""
        return self.outcomes.family.link_function.slope_at(self.eta, self.mu) / self._variance

    @cached_property
    def weights(self) -> Floats:
        return self.outcomes.weighted(self._variance if self.outcomes.is_canonical else self._variance * self._gain**2)

    @cached_property
    def scores(self) -> Floats:
        """The slopes of the log-likelihood in the linear predictor."""
        errors = self.outcomes.response.y - self.mu
        return self.outcomes.weighted(errors if self.outcomes.is_canonical else errors * self._gain)

    def slopes(self) -> tuple[Floats, Floats | None]:
        """Return the slopes of the weights, and by how much the weights exceed the observed information, if at all."""
        family = self.outcomes.family
        if self.outcomes.is_canonical:
            return self.weights * family.variance_slope(self.mu), None
        bend = family.link_function.bend(self.eta)
        of_gain = bend - family.variance_slope(self.mu) * self._gain
        return self.weights * (bend + of_gain), self.scores * of_gain
