"""The density, distribution function and quantiles of the usual distributions. SciPy does the sums."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from scipy import special

from rstep.arguments import flag
from rstep.base.core.shortcuts import bare_double
from rstep.base.registry import named_as, r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.numerics.arrays import Floats
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.values import Numbers, numbers

# From scipy.stats and R's parameters, SciPy's distribution
_FAMILIES: dict[str, Callable[..., Any]] = {
    "norm": lambda stats, mean, sd: stats.norm(mean, sd),
    "t": lambda stats, df, *ncp: stats.nct(df, *ncp) if ncp else stats.t(df),
    "chisq": lambda stats, df, *ncp: stats.ncx2(df, *ncp) if ncp else stats.chi2(df),
    "f": lambda stats, df1, df2, *ncp: stats.ncf(df1, df2, *ncp) if ncp else _f(stats, df1, df2),
    "binom": lambda stats, size, prob: stats.binom(size, prob),
    "pois": lambda stats, mean: stats.poisson(mean),
    "unif": lambda stats, low, high: stats.uniform(low, high - low),
    "exp": lambda stats, rate: stats.expon(scale=1 / rate),
    "gamma": lambda stats, shape, rate, *scale: stats.gamma(shape, scale=scale[0] if scale else 1 / rate),
    "beta": lambda stats, shape1, shape2: stats.beta(shape1, shape2),
    "logis": lambda stats, location, scale: stats.logistic(location, scale),
}
# What scipy.stats would call for a location of 0 and a scale of 1. These save loading it.
_STANDARD = {"pnorm": special.ndtr, "qnorm": special.ndtri, "plogis": special.expit, "qlogis": special.logit}
_Function = TypeVar("_Function", bound=Callable[..., Any])
_PARTS = {"d": "The density", "p": "Tail probabilities", "q": "Quantiles"}
_TITLES = {"norm": "normal", "chisq": "chi-squared", "f": "F", "binom": "binomial", "pois": "Poisson"}
_TITLES |= {"unif": "uniform", "exp": "exponential", "logis": "logistic"}
_COUNTS = ("binom", "pois")


def _f(stats: Any, df1: Floats, df2: Floats) -> Any:
    return stats.chi2(df1, scale=1 / df1) if np.all(df2 == np.inf) else stats.f(df1, df2)


@np.errstate(all="ignore")
def _evaluated(name: str, arguments: list[Any], log: bool, lower_tail: bool = True) -> Any:
    """The result has the names or dimensions of the first of the longest arguments."""
    log, lower_tail = flag("log", log), flag("lower_tail", lower_tail)
    if name in _STANDARD and lower_tail and not log and list(map(bare_double, arguments[1:])) == [0, 1]:
        given = atomic(arguments[0])
        found = _STANDARD[name](numbers(given.values).values) if len(given) else np.array([np.nan])
        if not np.isnan(found).any():
            return given.holding(Numbers(found + 0.0)).to_python()
    return _by_scipy_stats(name, arguments, log, lower_tail)


def _by_scipy_stats(name: str, arguments: list[Any], log: bool, lower_tail: bool) -> Any:
    from scipy import stats  # Slow to load

    kind, family = name[0], name[1:]
    given = [atomic(arguments[0]), *(atomic(argument) for argument in arguments[1:] if argument is not None)]
    if not all(map(len, given)):
        return np.empty(0)
    longest: Atomic = max(given, key=len)
    x, *parameters = arrays = [np.resize(numbers(part.values).values, len(longest)) for part in given]
    law = _FAMILIES[family](stats, *parameters)
    if kind == "d":
        result = _density(law, x, family in _COUNTS, log)
    elif kind == "p":
        result = _probability(law, np.floor(x + 1e-7) if family in _COUNTS else x, log, lower_tail)
    else:
        result = _quantile(law, x, family, log, lower_tail)
    undefined = np.isnan(result) & ~np.isnan(arrays).any(axis=0)
    is_limit = np.any([(part == 0) | np.isinf(part) for part in parameters], axis=0)
    is_limit = (parameters[0] == parameters[1]) if family == "unif" else is_limit
    is_limit = (parameters[1] == 0) | np.isinf(parameters).any(axis=0) if family in ("norm", "logis") else is_limit
    if np.any(undefined & is_limit & np.isnan(law.support()[0])):
        raise DataError(f"{name} cannot be worked out for a degenerate distribution: a parameter is zero or infinite")
    if undefined.any():
        warn("NaNs produced", DataWarning)
    for array in arrays:
        result = np.where(np.isnan(array), array, result)
    return longest.holding(Numbers(result)).to_python()


def _density(law: Any, x: Floats, counts: bool, log: bool) -> Floats:
    if not counts:
        return np.where(np.isinf(x), -np.inf if log else 0, law.logpdf(x) if log else law.pdf(x))
    is_fraction = np.abs(x - np.rint(x)) > 1e-9 * np.maximum(1, np.abs(x))
    if is_fraction.any():
        warn(f"non-integer x = {x[is_fraction][0]:f}", DataWarning)
    whole = np.where(is_fraction | np.isinf(x), -1, np.rint(x))
    return law.logpmf(whole) if log else law.pmf(whole)


def _probability(law: Any, q: Floats, log: bool, lower_tail: bool) -> Floats:
    if not log:
        return law.cdf(q) if lower_tail else law.sf(q)
    other, own = (law.sf(q), law.logcdf(q)) if lower_tail else (law.cdf(q), law.logsf(q))
    low, high = law.support()
    if np.any(np.isinf(own) & (q > low) & (q < high)):
        raise DataError("the probability is too small for SciPy to give its logarithm")
    return np.where(other < 0.5, np.log1p(-other), own) + 0.0


def _quantile(law: Any, p: Floats, family: str, log: bool, lower_tail: bool) -> Floats:
    own, other = (law.ppf, law.isf) if lower_tail else (law.isf, law.ppf)
    if log and family == "norm":
        return law.mean() + law.std() * special.ndtri_exp(p) * (1 if lower_tail else -1)
    if log and np.any(np.isfinite(p) & (p < -700)):
        raise DataError("the probability is too small for SciPy to give its quantile")
    found = np.where(p > -0.5, other(-np.expm1(p)), own(np.exp(p))) if log else own(p)
    if family not in _COUNTS:
        return found
    return np.where((law.mean() == 0) & ~np.isnan(found), 0, np.maximum(found, 0))  # SciPy starts from -1.


def _registered(example: str, printed: str) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        name = function.__name__
        summary = f"{_PARTS[name[0]]} of the {_TITLES.get(name[1:], name[1:])} distribution."
        return r_function(gives="double for each", rows="each")(named_as(function, name, summary, example, printed))

    return register


@_registered("0", "0.3989423")
def dnorm(x: Any, mean: Any = 0, sd: Any = 1, log: bool = False) -> Any:
    return _evaluated("dnorm", [x, mean, sd], log)


@_registered("1.96", "0.9750021")
def pnorm(q: Any, mean: Any = 0, sd: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("pnorm", [q, mean, sd], log_p, lower_tail)


@_registered("0.975", "1.959964")
def qnorm(p: Any, mean: Any = 0, sd: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("qnorm", [p, mean, sd], log_p, lower_tail)


@_registered("0, 10", "0.3891084")
def dt(x: Any, df: Any, ncp: Any = None, log: bool = False) -> Any:
    return _evaluated("dt", [x, df, ncp], log)


@_registered("2, 10", "0.963306")
def pt(q: Any, df: Any, ncp: Any = None, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("pt", [q, df, ncp], log_p, lower_tail)


@_registered("0.975, 10", "2.228139")
def qt(p: Any, df: Any, ncp: Any = None, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("qt", [p, df, ncp], log_p, lower_tail)


@_registered("1, 2", "0.3032653")
def dchisq(x: Any, df: Any, ncp: Any = None, log: bool = False) -> Any:
    return _evaluated("dchisq", [x, df, ncp], log)


@_registered("3.84, 1, lower_tail=False", "0.05004352")
def pchisq(q: Any, df: Any, ncp: Any = None, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("pchisq", [q, df, ncp], log_p, lower_tail)


@_registered("0.95, 1", "3.841459")
def qchisq(p: Any, df: Any, ncp: Any = None, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("qchisq", [p, df, ncp], log_p, lower_tail)


@_registered("1, 2, 10", "0.334898")
def df(x: Any, df1: Any, df2: Any, ncp: Any = None, log: bool = False) -> Any:
    return _evaluated("df", [x, df1, df2, ncp], log)


@_registered("4, 2, 10, lower_tail=False", "0.05292215")
def pf(q: Any, df1: Any, df2: Any, ncp: Any = None, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("pf", [q, df1, df2, ncp], log_p, lower_tail)


@_registered("0.95, 2, 10", "4.102821")
def qf(p: Any, df1: Any, df2: Any, ncp: Any = None, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("qf", [p, df1, df2, ncp], log_p, lower_tail)


@_registered("1, 2, 0.5", "0.5")
def dbinom(x: Any, size: Any, prob: Any, log: bool = False) -> Any:
    return _evaluated("dbinom", [x, size, prob], log)


@_registered("1, 2, 0.5", "0.75")
def pbinom(q: Any, size: Any, prob: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("pbinom", [q, size, prob], log_p, lower_tail)


@_registered("0.5, 10, 0.3", "3")
def qbinom(p: Any, size: Any, prob: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("qbinom", [p, size, prob], log_p, lower_tail)


@_registered("0, 2", "0.1353353")
def dpois(x: Any, lambda_: Any, log: bool = False) -> Any:
    return _evaluated("dpois", [x, lambda_], log)


@_registered("1, 2", "0.4060058")
def ppois(q: Any, lambda_: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("ppois", [q, lambda_], log_p, lower_tail)


@_registered("0.5, 2", "2")
def qpois(p: Any, lambda_: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("qpois", [p, lambda_], log_p, lower_tail)


@_registered("1, 0, 4", "0.25")
def dunif(x: Any, min: Any = 0, max: Any = 1, log: bool = False) -> Any:
    return _evaluated("dunif", [x, min, max], log)


@_registered("1, 0, 4", "0.25")
def punif(q: Any, min: Any = 0, max: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("punif", [q, min, max], log_p, lower_tail)


@_registered("0.25, 0, 4", "1")
def qunif(p: Any, min: Any = 0, max: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("qunif", [p, min, max], log_p, lower_tail)


@_registered("1", "0.3678794")
def dexp(x: Any, rate: Any = 1, log: bool = False) -> Any:
    return _evaluated("dexp", [x, rate], log)


@_registered("1", "0.6321206")
def pexp(q: Any, rate: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("pexp", [q, rate], log_p, lower_tail)


@_registered("0.5", "0.6931472")
def qexp(p: Any, rate: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("qexp", [p, rate], log_p, lower_tail)


@_registered("1, 2", "0.3678794")
def dgamma(x: Any, shape: Any, rate: Any = 1, scale: Any = None, log: bool = False) -> Any:
    return _evaluated("dgamma", [x, shape, rate, scale], log)


@_registered("1, 2", "0.2642411")
def pgamma(q: Any, shape: Any, rate: Any = 1, scale: Any = None, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("pgamma", [q, shape, rate, scale], log_p, lower_tail)


@_registered("0.5, 2", "1.678347")
def qgamma(p: Any, shape: Any, rate: Any = 1, scale: Any = None, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("qgamma", [p, shape, rate, scale], log_p, lower_tail)


@_registered("0.5, 2, 2", "1.5")
def dbeta(x: Any, shape1: Any, shape2: Any, *, log: bool = False) -> Any:
    return _evaluated("dbeta", [x, shape1, shape2], log)


@_registered("0.5, 2, 2", "0.5")
def pbeta(q: Any, shape1: Any, shape2: Any, *, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("pbeta", [q, shape1, shape2], log_p, lower_tail)


@_registered("0.5, 2, 2", "0.5")
def qbeta(p: Any, shape1: Any, shape2: Any, *, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("qbeta", [p, shape1, shape2], log_p, lower_tail)


@_registered("0", "0.25")
def dlogis(x: Any, location: Any = 0, scale: Any = 1, log: bool = False) -> Any:
    return _evaluated("dlogis", [x, location, scale], log)


@r_function("plogis", "inv.logit", "ilogit", gives="double for each", rows="each")
def plogis(q: Any, location: Any = 0, scale: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Tail probabilities of the logistic distribution.

    Examples:
        >>> R.print(R.plogis(0))
        [1] 0.5
    """
    return _evaluated("plogis", [q, location, scale], log_p, lower_tail)


@_registered("0.75", "1.098612")
def qlogis(p: Any, location: Any = 0, scale: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    return _evaluated("qlogis", [p, location, scale], log_p, lower_tail)
