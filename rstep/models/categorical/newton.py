"""The maximum of a concave likelihood, by Newton's method on orthonormal columns."""

import math
from dataclasses import dataclass

import numpy as np

from rstep.errors import FitWarning, warn
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.concave import LossFunction
from rstep.numerics.least_squares import decompose

USUAL_MAXIT = 100
_SETTLED = 1e-8  # A step on the scale of the linear predictor. The next would be about its square.
_FLAT = 1e-12  # A gain for each unit of weight
_SHARES = 0.5 ** np.arange(60)


@dataclass(frozen=True, eq=False)
class Maximum:
    estimates: Floats
    covariance: Floats
    deviance: float
    rank: int
    is_finite: bool
    converged: bool

    def sound_estimates(self) -> Floats | None:
        """Return the estimates, unless some are infinite, unsettled or shared among aliased columns."""
        return self.estimates if self.converged and self.is_finite and self.rank == len(self.estimates) else None

    def warn_of_trouble(self, function: str) -> None:
        if not self.converged:
            warn(f"{function} did not converge as iteration limit reached: raise maxit", FitWarning)
        elif not self.is_finite:
            warn(
                f"some coefficients of {function} are infinite, as the predictors separate the classes. The deviance "
                "and AIC hold, but not those estimates or their standard errors: merge levels or drop terms",
                FitWarning,
            )


def orthonormalising(x: Floats, weights: Floats) -> tuple[Positions, Floats, Floats]:
    """Return the columns that are not aliased, the matrix that makes them orthonormal, and all columns in their terms.

    Newton's method then owes nothing to the units of the columns, or to how far they lie from zero.
    """
    solution = decompose(x * np.sqrt(weights / weights.sum())[:, None], x.shape[1])
    return solution.kept, solution.inverse, solution.solve(slice(None))


@np.errstate(all="ignore")
def maximise(loss: LossFunction, start: Floats, to_estimates: Floats, total_weight: float, maxit: int) -> Maximum:
    """Return the likelihood's maximum, by Newton's steps from `start`.

    The weights of `loss` sum to 1, and the matrix `to_estimates` turns its parameters into the model's.
    """
    point, here = start, loss(start)
    ridge, last_size, is_finite, converged = 1e-15 * np.eye(len(start)), math.inf, True, False
    for _ in range(maxit):
        gradient, hessian = here.gradient(), here.hessian()
        step = -np.linalg.solve(hessian + ridge, gradient)
        size, gain = np.abs(step).max(initial=0), -gradient @ step
        # Steps that gain nothing shrink fast near a maximum, and keep their length on the way to infinity.
        if gain < _FLAT and size > last_size / 2:
            is_finite, converged = bool(size < 1e-4), True
            break
        for share in _SHARES:
            if (trial := loss(point + share * step)).value <= here.value + _FLAT / 100:
                point, here = point + share * step, trial
                break
        if converged := bool((last_size := size) < _SETTLED):
            break
    covariance = to_estimates @ np.linalg.solve(here.hessian() + ridge, to_estimates.T) / total_weight
    return Maximum(to_estimates @ point, covariance, 2 * total_weight * here.value, len(start), is_finite, converged)
