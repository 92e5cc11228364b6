"""The theta of a negative binomial mixed model, by maximum likelihood."""

import math
from dataclasses import replace

from rstep.errors import FitError, FitWarning, warn
from rstep.models.mixed.generalized.estimation import Problem, Start
from rstep.models.mixed.generalized.outcomes import Outcomes
from rstep.numerics.arrays import Floats
from rstep.numerics.families import negative_binomial

_LEAST = 1e-4
_POISSON_ABOVE = 1e4  # A theta of so many times the largest count stands for the poisson.
_EXACT = 1e-13  # With lme4's tolerance for the modes, the likelihood would jump as theta moves.


def likeliest_theta(problem: Problem, x: Floats, start: Start) -> float:
    """Return the theta that maximises the likelihood, with the other parameters fitted for each value."""
    from scipy.optimize import minimize_scalar  # Slow to load

    response, settings = problem.outcomes.response, problem.settings._replace(tolerance=_EXACT)

    def misfit(log_theta: float) -> float:
        outcomes = Outcomes(negative_binomial(math.exp(log_theta)), response)
        try:
            found = replace(problem, outcomes=outcomes, settings=settings).estimate(x, start)
        except FitError:
            return 1e100
        return found.point.value + outcomes.saturated

    ceiling = _POISSON_ABOVE * (1 + float(response.y.max()))
    best = minimize_scalar(misfit, bounds=(math.log(_LEAST), math.log(ceiling)), options={"xatol": 1e-5})
    if misfit(math.log(ceiling)) > best.fun + 1e-6:
        return math.exp(best.x)
    warn(
        "iteration limit reached: theta grows without bound, as the counts are not overdispersed; use poisson",
        FitWarning,
    )
    return ceiling
