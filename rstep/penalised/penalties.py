"""What a penalised path is asked for, what it yields, and how its predictions are scored."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, xlogy

from rstep.numerics.arrays import Floats, Mask

FAMILIES = ("gaussian", "binomial", "poisson")
GLMNET_FAMILIES = (*FAMILIES, "cox")


@dataclass(frozen=True, eq=False)
class PathSettings:
    family: str
    alpha: float
    factors: Floats  # Each column's share of the penalty
    excluded: Mask
    lower: Floats
    upper: Floats
    lambdas: Floats | None  # Falling
    nlambda: int
    min_ratio: float | None
    tolerance: float
    most_passes: int
    most_nonzero: int
    intercept: bool = True
    penalty: str = "lasso"
    gamma: float = 3.0
    concave_schedule: bool = False  # ncvreg's rules in place of glmnet's; the rest are for glmnet's alone
    screen: bool = True
    most_ever_nonzero: int = 0
    least_gain: float = 1e-5
    most_explained: float = 0.999
    fewest_lambdas: int = 5


@dataclass(frozen=True, eq=False)
class Path:
    lambdas: Floats  # (L,)
    intercepts: Floats  # (L,)
    beta: Floats  # (p, L)
    explained: Floats  # (L,): the share of the null deviance
    null_deviance: float
    passes: int
    trouble: str | None  # Why the path ends early, if something went wrong

    def at(self, lambdas: Floats | None) -> tuple[Floats, Floats]:
        """Return the intercepts and coefficients, linear in lambda between the fitted ones and constant beyond them."""
        if lambdas is None:
            return self.intercepts, self.beta
        # As shares of the path's range, whose rounding shows in R's seventh digit if that is as wide as 1e10
        span = self.lambdas[0] - self.lambdas[-1] or 1
        wanted, fitted = ((self.lambdas[0] - values) / span for values in (lambdas, self.lambdas))
        place = np.interp(wanted, fitted, np.arange(len(self.lambdas)))
        left, right = np.floor(place).astype(int), np.ceil(place).astype(int)
        share = place - left
        intercepts = self.intercepts[left] * (1 - share) + self.intercepts[right] * share
        return intercepts, self.beta[:, left] * (1 - share) + self.beta[:, right] * share

    def linear_predictors(self, x: Floats, offset: Floats | None, lambdas: Floats | None) -> Floats:
        """Return the rows' linear predictors, with a contiguous column for each lambda."""
        used = np.flatnonzero(self.beta.any(axis=1))
        intercepts, beta = replace(self, beta=self.beta[used]).at(lambdas)
        eta = (beta.T @ (x if len(used) == x.shape[1] else x[:, used]).T).T
        eta += intercepts
        if offset is not None:
            eta += offset[:, None]
        return eta


@np.errstate(over="ignore")
def means(family: str, eta: Floats) -> Floats:
    return eta if family == "gaussian" else expit(eta) if family == "binomial" else np.exp(eta)


def row_losses(family: str, measure: str, y: Floats, eta: Floats) -> Floats:
    """Return each row's loss at each lambda. As in glmnet, a binomial's "mse" and "mae" count both classes."""
    y, mu, classes = y[:, None], means(family, eta), 2 if family == "binomial" else 1
    if measure == "mae":
        return classes * np.abs(y - mu)
    if measure == "class":
        return np.where(mu > 0.5, 1 - y, y)
    if measure == "mse" or family == "gaussian":
        return classes * (y - mu) ** 2
    if family == "poisson":
        return 2 * (xlogy(y, y) - y - (y * eta - mu))
    mu = np.clip(mu, 1e-5, 1 - 1e-5)
    return 2 * (xlogy(y, y) + xlogy(1 - y, 1 - y) - y * np.log(mu) - (1 - y) * np.log(1 - mu))
