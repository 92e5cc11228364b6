"""Error distributions of generalised linear models. Each class is the constructor of that name in R."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy.special import betaln, gammaln, xlog1py, xlogy

from rstep.arguments import number
from rstep.errors import DataError, DataWarning, FitWarning, RStepError, UnsupportedError, quoted, warn
from rstep.number_format import NA, format_number, round_decimals
from rstep.numerics.arrays import Floats, Mask, greatest, least
from rstep.numerics.links import EPSILON, all_positive, link_named


@dataclass(frozen=True, eq=False)
class Response:
    """A response as the fit sees it: counts of successes have become proportions with weights."""

    y: Floats
    weights: Floats
    start: Floats  # The means that the iteration starts from
    trials: Floats | None = None

    def for_submodels(self) -> "Response":
        """Return the response as R refits it for add1, drop1 and anova: as proportions and weights, without counts."""
        return self if self.trials is None else replace(self, start=(self.weights * self.y + 0.5) / (self.weights + 1))


class Family(ABC):
    """An error distribution with its link, like an object of R's class `family`.

    Examples:
        >>> binomial().linkinv([0])
        array([0.5])
    """

    family: str
    default_link: ClassVar[str]
    fixed_dispersion = False

    def __init__(self, link: str | None = None) -> None:
        self.link_function = link_named(self.default_link if link is None else link)
        self.link, self.link_was_named = self.link_function.name, link is not None

    def __repr__(self) -> str:
        return f"\nFamily: {self.family} \nLink function: {self.link} \n"

    def linkfun(self, mu: Floats) -> Floats:
        return self.link_function.apply(np.asarray(mu, dtype=float))

    def linkinv(self, eta: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.link_function.inverse(np.asarray(eta, dtype=float))

    @abstractmethod
    def variance(self, mu: Floats) -> Floats: ...

    @abstractmethod
    def unit_deviances(self, y: Floats, mu: Floats) -> Floats: ...

    @abstractmethod
    def likelihood_sums(self, response: Response, mu: Floats) -> Floats:
        """Return the sums over the rows that the likelihood needs."""

    def minus_twice_log_likelihood(self, sums: Floats, deviance: float) -> float:
        """Return -2 log L from the `likelihood_sums`. A dispersion that is not fixed is estimated from the deviance."""
        return -2 * float(sums[0])

    @np.errstate(all="ignore")
    def aic(self, sums: Floats, deviance: float, rank: int) -> float:
        return self.minus_twice_log_likelihood(sums, deviance) + 2 * (rank + self.extra_parameters)

    @abstractmethod
    def response(self, y: Floats, weights: Floats, name: str) -> Response:
        """Check the response called `name`, and choose starting means."""

    def accepts(self, mu: Floats) -> bool:
        return all_positive(mu)

    def warn_at_boundary(self, mu: Floats) -> None:  # noqa: B027
        """Warn of fitted means at the edge of their range."""

    @property
    def extra_parameters(self) -> int:
        """What the AIC counts besides the coefficients."""
        return 0 if self.fixed_dispersion else 1


def refuse_values(bad: Mask, y: Floats, problem: str, name: str, remedy: str = "choose another family") -> None:
    """Raise an error that names the first `bad` value of the response, if there is one."""
    if np.count_nonzero(bad):
        raise DataError(f"{problem}: {quoted([name])} has the value {y[bad][0]:g}; {remedy}")


def _log_ratio(y: Floats, mu: Floats) -> Floats:
    """Return y log(y / mu), which is zero where y is."""
    return y * np.log(np.where(y > 0, y / mu, 1))


def _not_whole(values: Floats, tolerance: float | Floats) -> bool:
    return bool(np.count_nonzero(np.abs(values - np.rint(values)) > tolerance))


class gaussian(Family):
    """R's `gaussian` family, for normal errors.

    Args:
        link: "identity" (the default), "log" or "inverse".

    Examples:
        >>> gaussian().link
        'identity'
    """

    family, default_link = "gaussian", "identity"

    def variance(self, mu: Floats) -> Floats:
        return np.ones_like(mu)

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return (y - mu) ** 2

    def likelihood_sums(self, response: Response, mu: Floats) -> Floats:
        weights = response.weights[response.weights > 0]
        return np.array([len(weights), np.log(weights).sum()])

    def minus_twice_log_likelihood(self, sums: Floats, deviance: float) -> float:
        count, log_weights = sums
        return float(count * (np.log(2 * np.pi * deviance / count) + 1) - log_weights)

    def response(self, y: Floats, weights: Floats, name: str) -> Response:
        return Response(y, weights, y)

    def accepts(self, mu: Floats) -> bool:
        return True


class binomial(Family):
    """R's `binomial` family.

    The response is 0 and 1, logical, a factor, `cbind(successes, failures)`, or proportions with trials as weights.

    Args:
        link: "logit" (the default), "probit", "cloglog", "cauchit" or "log".

    Examples:
        >>> glm("am ~ wt", binomial(link="probit"), mtcars).family.link
        'probit'
    """

    family, default_link, fixed_dispersion = "binomial", "logit", True

    def variance(self, mu: Floats) -> Floats:
        return mu * (1 - mu)

    def variance_slope(self, mu: Floats) -> Floats:
        return 1 - 2 * mu

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        if not np.count_nonzero(y * (1 - y)):
            # Only one of the two logarithms counts in each row, and they cost the most.
            return 2 * np.log(1 / ((1 - y - mu) * (1 - 2 * y)))
        return 2 * (_log_ratio(y, mu) + _log_ratio(1 - y, 1 - mu))

    def likelihood_sums(self, response: Response, mu: Floats) -> Floats:
        """Return the log-likelihoods with the weights and the counts as trials, and how many rows have several."""
        by_weights, trials = self._log_likelihood(response, mu, response.weights), response.trials
        if trials is None:
            return np.array([by_weights, 0, 0])
        return np.array([by_weights, self._log_likelihood(response, mu, trials), np.sum(trials > 1)])

    def minus_twice_log_likelihood(self, sums: Floats, deviance: float) -> float:
        return -2 * float(sums[1] if sums[2] else sums[0])

    @staticmethod
    def _log_likelihood(response: Response, mu: Floats, size: Floats) -> float:
        trials, successes = np.rint(size), np.rint(size * response.y)
        failures = trials - successes
        ways = gammaln(trials + 1) - gammaln(successes + 1) - gammaln(failures + 1) if greatest(trials) > 1 else 0
        repeats = np.divide(response.weights, size, out=np.zeros(size.shape), where=size > 0)
        return float(repeats @ (ways + xlogy(successes, mu) + xlog1py(failures, -mu)))

    def response(self, y: Floats, weights: Floats, name: str) -> Response:
        if y.ndim == 2:
            refuse_values(y < 0, y, "negative counts in a binomial glm", name, "write cbind(successes, failures)")
            if self.fixed_dispersion and _not_whole(y, 1e-3):
                warn("non-integer counts in a binomial glm! Use quasibinomial for such data", DataWarning)
            trials = y.sum(axis=1)
            share = np.divide(y[:, 0], trials, out=np.zeros_like(trials), where=trials > 0)
            return Response(share, weights * trials, (trials * share + 0.5) / (trials + 1), trials)
        y = np.where(weights == 0, 0.0, y)
        remedy = "use factor() for two classes, or cbind(successes, failures) for counts"
        refuse_values((y < 0) | (y > 1), y, "y values must be 0 <= y <= 1", name, remedy)
        if self.fixed_dispersion and _not_whole(weights * y, 1e-3):
            warn("non-integer #successes in a binomial glm! Give the numbers of trials as weights", DataWarning)
        return Response(y, weights, (weights * y + 0.5) / (weights + 1))

    def accepts(self, mu: Floats) -> bool:
        return least(mu) > 0 and greatest(mu) < 1

    def warn_at_boundary(self, mu: Floats) -> None:
        if self.fixed_dispersion and (least(mu) < 10 * EPSILON or greatest(mu) > 1 - 10 * EPSILON):
            warn("glm.fit: fitted probabilities numerically 0 or 1 occurred", FitWarning)


class poisson(Family):
    """R's `poisson` family, for counts.

    Args:
        link: "log" (the default), "identity" or "sqrt".

    Examples:
        >>> poisson().link
        'log'
    """

    family, default_link, fixed_dispersion = "poisson", "log", True

    def variance(self, mu: Floats) -> Floats:
        return mu

    def variance_slope(self, mu: Floats) -> Floats:
        return np.ones_like(mu)

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (_log_ratio(y, mu) - (y - mu))

    def likelihood_sums(self, response: Response, mu: Floats) -> Floats:
        used = response.weights > 0
        y, mu = response.y[used], mu[used]
        if _not_whole(y, 1e-9 * np.maximum(1, y)):
            example = y[np.abs(y - np.rint(y)).argmax()]
            warn(f"non-integer x = {example:f} in a poisson glm makes its AIC infinite: use quasipoisson", DataWarning)
            return np.array([-math.inf])
        return np.array([response.weights[used] @ (xlogy(y, mu) - mu - gammaln(y + 1))])

    def response(self, y: Floats, weights: Floats, name: str) -> Response:
        label = "Poisson" if self.fixed_dispersion else "quasiPoisson"
        refuse_values(y < 0, y, f"negative values not allowed for the '{label}' family", name)
        return Response(y, weights, y + 0.1)

    def warn_at_boundary(self, mu: Floats) -> None:
        if self.fixed_dispersion and mu.min() < 10 * EPSILON:
            warn("glm.fit: fitted rates numerically 0 occurred", FitWarning)


class _Quasi(Family):
    fixed_dispersion = False

    def likelihood_sums(self, response: Response, mu: Floats) -> Floats:
        return np.empty(0)

    def minus_twice_log_likelihood(self, sums: Floats, deviance: float) -> float:
        return NA


class quasibinomial(_Quasi, binomial):
    """R's `quasibinomial` family, which is `binomial` with an estimated dispersion. It has no AIC.

    Args:
        link: As in `binomial`.

    Examples:
        >>> quasibinomial().link
        'logit'
    """

    family = "quasibinomial"


class quasipoisson(_Quasi, poisson):
    """R's `quasipoisson` family, which is `poisson` with an estimated dispersion. It has no AIC.

    Args:
        link: As in `poisson`.

    Examples:
        >>> quasipoisson().link
        'log'
    """

    family = "quasipoisson"


class _Positive(Family):
    def likelihood_sums(self, response: Response, mu: Floats) -> Floats:
        return np.array([response.weights.sum(), response.weights @ np.log(response.y)])


class Gamma(_Positive):
    """R's `Gamma` family, for positive responses with a constant coefficient of variation.

    Args:
        link: "inverse" (the default), "log" or "identity".

    Examples:
        >>> Gamma().link
        'inverse'
    """

    family, default_link = "Gamma", "inverse"

    def variance(self, mu: Floats) -> Floats:
        return mu**2

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return 2 * ((y - mu) / mu - np.log(y / mu))

    def minus_twice_log_likelihood(self, sums: Floats, deviance: float) -> float:
        total, log_responses = sums
        shape = total / np.float64(deviance)
        # The rows' own terms sum to the deviance. For large shapes Stirling's series avoids cancellation.
        if shape > 1e3:
            constant = 0.5 * np.log(shape / (2 * np.pi)) - 1 / (12 * shape) + 1 / (360 * shape**3)
        else:
            constant = shape * np.log(shape) - shape - gammaln(shape)
        return float(total * (1 - 2 * constant) + 2 * log_responses)

    def response(self, y: Floats, weights: Floats, name: str) -> Response:
        refuse_values(y <= 0, y, "non-positive values not allowed for the 'Gamma' family", name)
        return Response(y, weights, y)


class inverse_gaussian(_Positive):
    """R's `inverse.gaussian` family, for positive and strongly skewed responses.

    Args:
        link: "1/mu^2" (the default), "inverse", "log" or "identity".

    Examples:
        >>> inverse_gaussian().link
        '1/mu^2'
    """

    family, default_link = "inverse.gaussian", "1/mu^2"

    def variance(self, mu: Floats) -> Floats:
        return mu**3

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return (y - mu) ** 2 / (y * mu**2)

    def minus_twice_log_likelihood(self, sums: Floats, deviance: float) -> float:
        total, log_responses = sums
        return float(total * (np.log(2 * np.pi * deviance / total) + 1) + 3 * log_responses)

    def response(self, y: Floats, weights: Floats, name: str) -> Response:
        refuse_values(y <= 0, y, "positive values only are allowed for the 'inverse.gaussian' family", name)
        return Response(y, weights, y)

    def accepts(self, mu: Floats) -> bool:
        return True


_FAMILIES = {
    kind.__name__: kind for kind in (gaussian, binomial, poisson, Gamma, inverse_gaussian, quasibinomial, quasipoisson)
}


def as_family(family: object) -> Family:
    """Return a family from its name, its constructor or itself, as R's `glm` takes them."""
    if isinstance(family, str):
        family = _FAMILIES.get(family.replace(".", "_"), family)
    if isinstance(family, type) and family in _FAMILIES.values():
        family = family()
    if getattr(family, "__name__", None) == "negative_binomial":
        raise RStepError("'theta' must be specified: write negative_binomial(2), or estimate it with glm_nb")
    if not isinstance(family, Family):
        shown = repr(family) if isinstance(family, str) else f"a {type(family).__name__}"
        raise UnsupportedError(
            f"'family' not recognized: got {shown}; use one of {quoted(_FAMILIES)}, and pass the data as data="
        )
    return family


class negative_binomial(Family):
    """MASS's `negative.binomial` family, for counts with the variance mu + mu^2 / theta.

    Args:
        theta: Its known value. To estimate it, use `glm_nb`.
        link: "log" (the default), "sqrt" or "identity".

    Examples:
        >>> negative_binomial(2).family
        'Negative Binomial(2)'
    """

    default_link = "log"
    extra_parameters = 0

    def __init__(self, theta: float, link: str | None = None) -> None:
        super().__init__(link)
        self.theta = number("theta", theta, 1e-300)
        self.family = f"Negative Binomial({format_number(round_decimals(self.theta, 4))})"

    def variance(self, mu: Floats) -> Floats:
        return mu + mu**2 / self.theta

    def variance_slope(self, mu: Floats) -> Floats:
        return 1 + 2 * mu / self.theta

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        log_ratio = np.log1p(y / self.theta) - np.log1p(mu / self.theta)
        return 2 * (y * np.log(np.maximum(1, y) / mu) - (y + self.theta) * log_ratio)

    def likelihood_sums(self, response: Response, mu: Floats) -> Floats:
        y, theta = response.y, self.theta
        ways = -betaln(theta, y + 1) - np.log(theta + y)  # Differences of gammaln lose their digits at a large theta.
        return np.array([response.weights @ (ways + xlogy(y, mu / (theta + mu)) - theta * np.log1p(mu / theta))])

    def response(self, y: Floats, weights: Floats, name: str) -> Response:
        refuse_values(y < 0, y, "negative values not allowed for the negative binomial family", name)
        return Response(y, weights, y + (y == 0) / 6)
