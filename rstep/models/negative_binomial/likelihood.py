"""The likelihood of a negative binomial model with the log link, in its coefficients and theta together."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from scipy.special import betaln

from rstep.models.likelihood_fitter import Likelihood
from rstep.models.negative_binomial.theta import Counts, estimated_family
from rstep.number_format import round_significant
from rstep.numerics.arrays import Floats
from rstep.numerics.concave import Loss, LossFunction
from rstep.numerics.glm_problem import GlmProblem

_LARGEST_THETA = 1e4  # Beyond it the likelihood is too flat for its rounding error.
_SMALLEST_MEAN = 1e-8  # Clear of the limit at which R holds a mean


class ThetaLikelihood(Likelihood):
    """The likelihood in the coefficients and, last, the logarithm of theta."""

    uncounted = 1

    def __init__(self, problem: GlmProblem, intercept: bool) -> None:
        self.problem, self.intercept, self.counts = problem, intercept, Counts(problem.response)
        self.total_weight = float(problem.response.weights.sum())

    def loss_on(self, columns: Floats) -> LossFunction:
        counts, total = self.counts, self.total_weight
        y, weights, weighted_y = counts.y, counts.weights, counts.weights * counts.y

        def loss(parameters: Floats) -> Loss:
            theta, mu = np.exp(parameters[-1]), np.exp(parameters[:-1] @ columns + self.problem.offset)
            ways = counts.totals @ (betaln(theta, counts.values + 1) + np.log(theta + counts.values))
            value = ways + weighted_y @ np.log1p(theta / mu) + theta * (weights @ np.log1p(mu / theta))
            kept = theta / (theta + mu)
            pulls = weights * (mu - y) * kept
            slope = cache(lambda: -theta * counts.score(theta, mu))

            def gradient() -> Floats:
                return np.append(columns @ pulls, slope()) / total

            def hessian() -> Floats:
                matrix, rest = np.empty((len(parameters),) * 2), mu / (theta + mu)
                matrix[:-1, :-1] = (columns * (weights * (theta + y) * kept * rest)) @ columns.T
                matrix[-1, :-1] = matrix[:-1, -1] = columns @ (pulls * rest)
                # Far above the best theta the loss is convex only in 1 / theta, so that curvature stands in there.
                matrix[-1, -1] = theta**2 * counts.information(theta, mu) + 2 * max(slope(), 0)
                return matrix / total

            is_inside = theta < _LARGEST_THETA and mu.min() > _SMALLEST_MEAN
            return Loss(float(value / total) if is_inside else np.inf, gradient, hessian)

        return loss

    def parameters_of(self, model: Any) -> Floats | None:
        is_sound = model.converged and not model.th_warn and model.rank == model.design.width
        is_inside = model.theta < _LARGEST_THETA and model.fit.means.low > _SMALLEST_MEAN
        return np.append(model.estimates, np.log(model.theta)) if is_sound and is_inside else None

    def _problem_at(self, parameters: Floats) -> GlmProblem:
        return replace(self.problem, family=estimated_family(np.exp(parameters[-1]), "log"))

    def deviance(self, columns: Floats, parameters: Floats) -> float:
        rows = self._problem_at(parameters).rows(columns.T, self.intercept)
        return rows.deviance(np.exp(parameters[:-1] @ columns + self.problem.offset))

    def null_deviance(self, parameters: Floats) -> float:
        problem, ones = self._problem_at(parameters), np.ones((len(self.counts.y), 1))
        if self.intercept and problem.offset.any():
            return problem.fit(ones, True).deviance
        mean = float(self.counts.weights @ self.counts.y) / self.total_weight if self.intercept else None
        return problem.rows(ones, True).constant_deviance(mean)

    def restart(self, parameters: Floats) -> dict[str, Any]:
        return {"init_theta": round_significant(float(np.exp(parameters[-1])), 10)}
