"""Link functions. Means and slopes are kept off their limits as R keeps them, so that iterations agree."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from rstep.errors import UnsupportedError, quoted
from rstep.numerics.arrays import Floats, greatest, least

EPSILON = float(np.finfo(float).eps)
_PROBIT_LIMIT = -special.ndtri(EPSILON)
_CAUCHIT_LIMIT = 1 / np.tan(np.pi * EPSILON)


@dataclass(frozen=True)
class Link:
    name: str
    apply: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]  # d mu / d eta
    bend: Callable[[Floats], Floats]  # d log |slope| / d eta
    accepts: Callable[[Floats], bool] = lambda eta: True

    def slope_at(self, eta: Floats, mu: Floats) -> Floats:
        """Return the slope where the means are already known."""
        return mu if self.slope is self.inverse else self.slope(eta)

    def __reduce__(self) -> tuple[Callable[[str], "Link"], tuple[str]]:
        return link_named, (self.name,)


def _logistic(eta: Floats) -> Floats:
    odds = np.exp(eta)
    if not greatest(np.abs(eta)) <= 30:
        odds = np.where(eta < -30, EPSILON, np.where(eta > 30, 1 / EPSILON, odds))
    return odds / (1 + odds)


def _logistic_slope(eta: Floats) -> Floats:
    odds = np.exp(eta)
    slope = odds / (1 + odds) ** 2
    return slope if greatest(np.abs(eta)) <= 30 else np.where(np.abs(eta) > 30, EPSILON, slope)


def _cauchy_probability(eta: Floats) -> Floats:
    """Return the Cauchy probability, rounded as R's is: near 1, the last bit steers a diverging fit."""
    eta = np.clip(eta, -_CAUCHIT_LIMIT, _CAUCHIT_LIMIT)
    tail = np.arctan(1 / np.maximum(np.abs(eta), 1)) / np.pi
    return np.select([eta > 1, eta < -1], [0.5 - tail + 0.5, tail], 0.5 + np.arctan(eta) / np.pi)


def _cloglog_slope(eta: Floats) -> Floats:
    rate = np.exp(np.minimum(eta, 700))
    return np.maximum(rate * np.exp(-rate), EPSILON)


def _floored_exp(eta: Floats) -> Floats:
    values = np.exp(eta)
    return values if least(values) >= EPSILON else np.maximum(values, EPSILON)


def all_positive(values: Floats) -> bool:
    return least(values) > 0 and greatest(values) < np.inf


LINKS = {
    link.name: link
    for link in (
        Link("identity", lambda mu: mu, lambda eta: eta, np.ones_like, np.zeros_like),
        Link("log", np.log, _floored_exp, _floored_exp, np.ones_like),
        Link("logit", lambda mu: np.log(mu / (1 - mu)), _logistic, _logistic_slope, lambda eta: -np.tanh(eta / 2)),
        Link(
            "probit",
            special.ndtri,
            lambda eta: special.ndtr(np.clip(eta, -_PROBIT_LIMIT, _PROBIT_LIMIT)),
            lambda eta: np.maximum(np.exp(-eta * eta / 2) / np.sqrt(2 * np.pi), EPSILON),
            np.negative,
        ),
        Link(
            "cauchit",
            lambda mu: np.where(mu == 0.5, 0, np.sign(mu - 0.5) / np.tan(np.pi * np.minimum(mu, 1 - mu))),
            _cauchy_probability,
            lambda eta: np.maximum(1 / (np.pi * (1 + eta * eta)), EPSILON),
            lambda eta: -2 * eta / (1 + eta * eta),
        ),
        Link(
            "cloglog",
            lambda mu: np.log(-np.log(1 - mu)),
            lambda eta: np.clip(-np.expm1(-np.exp(eta)), EPSILON, 1 - EPSILON),
            _cloglog_slope,
            lambda eta: -np.expm1(np.minimum(eta, 700)),
        ),
        Link("sqrt", np.sqrt, np.square, lambda eta: 2 * eta, np.reciprocal, all_positive),
        Link(
            "inverse",
            np.reciprocal,
            np.reciprocal,
            lambda eta: -1 / eta**2,
            lambda eta: -2 / eta,
            lambda eta: all_positive(np.abs(eta)),
        ),
        Link(
            "1/mu^2",
            lambda mu: 1 / mu**2,
            lambda eta: 1 / np.sqrt(eta),
            lambda eta: -0.5 / eta**1.5,
            lambda eta: -1.5 / eta,
            all_positive,
        ),
    )
}


def link_named(name: object) -> Link:
    if not isinstance(name, str) or name not in LINKS:
        raise UnsupportedError(f"{quoted([name])} link not recognised: use one of {quoted(LINKS, len(LINKS))}")
    return LINKS[name]
