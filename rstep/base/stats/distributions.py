"""The density, distribution function and quantiles of the usual distributions. SciPy does the sums."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

import numpy as np
from scipy import special

from rstep.arguments import flag
from rstep.base.registry import named_as, r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.numerics.arrays import Floats
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.shortcuts import bare_double
from rstep.vectors.values import Numbers, numbers

# Each takes the module scipy.stats and R's parameters, and makes SciPy's distribution.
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
_TAILS = {"lower_tail": True, "log_p": False}
# By a function's first letter: its first argument, what it gives, and its options
_PARTS = {
    "d": ("x", "The density", {"log": False}),
    "p": ("q", "Tail probabilities", _TAILS),
    "q": ("p", "Quantiles", _TAILS),
}
_OTHER_NAMES = {"plogis": ("inv.logit", "ilogit")}
_TITLES = {"norm": "normal", "chisq": "chi-squared", "f": "F", "binom": "binomial", "pois": "Poisson"}
_TITLES |= {"unif": "uniform", "exp": "exponential", "logis": "logistic"}
_COUNTS = ("binom", "pois")


def _f(stats: Any, df1: Floats, df2: Floats) -> Any:
    return stats.chi2(df1, scale=1 / df1) if np.all(df2 == np.inf) else stats.f(df1, df2)


@np.errstate(all="ignore")
def _evaluated(name: str, arguments: list[Any], log: bool, lower_tail: bool = True) -> Any:
    """Evaluate the d, p or q function of this name, with the names or dimensions of the first longest argument."""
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
    if family == "unif":
        is_limit = parameters[0] == parameters[1]
    elif family in ("norm", "logis"):
        is_limit = (parameters[1] == 0) | np.isinf(parameters).any(axis=0)
    else:
        is_limit = np.any([(part == 0) | np.isinf(part) for part in parameters], axis=0)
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


def _member(name: str, example: tuple[str, str], defaults: dict[str, Any]) -> Callable[..., Any]:
    """Make and register one d, p or q function, with R's parameters for its signature."""
    kind, family = name[0], name[1:]
    first, part, options = _PARTS[kind]
    ordinary = Parameter.POSITIONAL_OR_KEYWORD
    optional = Parameter.KEYWORD_ONLY if family == "beta" else ordinary  # There R has `ncp` first, which rstep lacks.
    vectors = [
        Parameter(own, ordinary, default=Parameter.empty if value is ... else value, annotation=Any)
        for own, value in {first: ..., **defaults}.items()
    ]
    flags = [Parameter(own, optional, default=value, annotation=bool) for own, value in options.items()]
    signature, unless_given = Signature(vectors + flags, return_annotation=Any), defaults | options

    def function(*values: Any, **named: Any) -> Any:
        given = unless_given | signature.bind(*values, **named).arguments
        log, lower_tail = (given["log"], True) if kind == "d" else (given["log_p"], given["lower_tail"])
        return _evaluated(name, [given[vector.name] for vector in vectors], log, lower_tail)

    vars(function)["__signature__"] = signature
    register = r_function(name, *_OTHER_NAMES.get(name, ()), gives="double for each", rows="each")
    return register(named_as(function, name, f"{part} of the {_TITLES.get(family, family)} distribution.", *example))


def _distribution(family: str, *examples: tuple[str, str], **defaults: Any) -> list[Callable[..., Any]]:
    """Make the d, p and q functions, each with an example. A parameter whose default is `...` must be given."""
    return [_member(kind + family, example, defaults) for kind, example in zip(_PARTS, examples, strict=True)]


dnorm, pnorm, qnorm = _distribution(
    "norm", ("0", "0.3989423"), ("1.96", "0.9750021"), ("0.975", "1.959964"), mean=0, sd=1
)
dt, pt, qt = _distribution(
    "t", ("0, 10", "0.3891084"), ("2, 10", "0.963306"), ("0.975, 10", "2.228139"), df=..., ncp=None
)
dchisq, pchisq, qchisq = _distribution(
    "chisq",
    ("1, 2", "0.3032653"),
    ("3.84, 1, lower_tail=False", "0.05004352"),
    ("0.95, 1", "3.841459"),
    df=...,
    ncp=None,
)
df, pf, qf = _distribution(
    "f",
    ("1, 2, 10", "0.334898"),
    ("4, 2, 10, lower_tail=False", "0.05292215"),
    ("0.95, 2, 10", "4.102821"),
    df1=...,
    df2=...,
    ncp=None,
)
dbinom, pbinom, qbinom = _distribution(
    "binom", ("1, 2, 0.5", "0.5"), ("1, 2, 0.5", "0.75"), ("0.5, 10, 0.3", "3"), size=..., prob=...
)
dpois, ppois, qpois = _distribution("pois", ("0, 2", "0.1353353"), ("1, 2", "0.4060058"), ("0.5, 2", "2"), lambda_=...)
dunif, punif, qunif = _distribution("unif", ("1, 0, 4", "0.25"), ("1, 0, 4", "0.25"), ("0.25, 0, 4", "1"), min=0, max=1)
dexp, pexp, qexp = _distribution("exp", ("1", "0.3678794"), ("1", "0.6321206"), ("0.5", "0.6931472"), rate=1)
dgamma, pgamma, qgamma = _distribution(
    "gamma", ("1, 2", "0.3678794"), ("1, 2", "0.2642411"), ("0.5, 2", "1.678347"), shape=..., rate=1, scale=None
)
dbeta, pbeta, qbeta = _distribution(
    "beta", ("0.5, 2, 2", "1.5"), ("0.5, 2, 2", "0.5"), ("0.5, 2, 2", "0.5"), shape1=..., shape2=...
)
dlogis, plogis, qlogis = _distribution("logis", ("0", "0.25"), ("0", "0.5"), ("0.75", "1.098612"), location=0, scale=1)
