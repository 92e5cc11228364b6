"""`anova` and `Anova` of Cox models."""

from collections.abc import Callable, Collection, Sequence
from itertools import compress

import numpy as np
import pandas as pd

from rstep.errors import FitWarning, RDifferenceWarning, RStepError, warn
from rstep.language.deparse import deparse_wrapped
from rstep.models.cox.fit import CoxFit
from rstep.models.cox.specials import is_strata, strata_of
from rstep.models.marginal_tests import MarginalTests
from rstep.models.model import Model
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import chi_squared_tail
from rstep.printing.results import AnovaTable

_TITLE = "Analysis of Deviance Table\n Cox model: response is "


def _without(fit: CoxFit) -> Callable[[Collection[int]], tuple[float, int]]:
    """Return a function that gives the log-likelihood and the rank without some terms, numbered as in `assign`."""
    x = fit.columns().x

    def refit(left_out: Collection[int]) -> tuple[float, int]:
        kept = ~np.isin(fit.design.assign, list(left_out))
        if kept.all():
            return fit.log_likelihood()
        found = fit.problem.maximum(x[:, kept], list(compress(fit.design.names, kept)))
        return found.loglik[1], found.rank

    return refit


def _table(heading: str, rows: Sequence[object], loglik: Floats, gain: Floats, df: Floats, test: bool) -> pd.DataFrame:
    columns = {"loglik": loglik, "Chisq": np.append(NA, 2 * gain), "Df": np.append(NA, df)}
    if test:
        columns["Pr(>|Chi|)"] = np.append(NA, np.where(df > 0, chi_squared_tail(2 * gain, df), gain < 1e-9))
    return AnovaTable.of(heading, rows, columns)


def _refuse_robust(fit: CoxFit) -> None:
    if fit.robust:
        raise RStepError("can't do anova tables with robust variances: use Anova, or fit with robust=False")


def in_sequence(fit: CoxFit, test: bool) -> pd.DataFrame:
    _refuse_robust(fit)
    terms, refit = fit.model_terms.terms, _without(fit)
    shown = {place: term.label for place, term in enumerate(terms, 1) if not is_strata(term)}
    if len(shown) > 1 and (np.ptp(fit.problem.offset) or np.any(fit.problem.weights != 1)):
        warn("R fits the smaller models without the weights and the offset, and rstep with them", RDifferenceWarning)
    loglik, ranks = np.array([refit(range(place + 1, len(terms) + 1)) for place in (0, *shown)]).T
    heading = f"{_TITLE}{fit.response_name}\nTerms added sequentially (first to last)\n"
    return _table(heading, ["NULL", *shown.values()], loglik, np.diff(loglik), np.diff(ranks), test)


def compared(first: CoxFit, others: Sequence[Model], test: bool) -> pd.DataFrame:
    fits = [first, *(other for other in others if isinstance(other, CoxFit))]
    if len(fits) <= len(others):
        raise RStepError("all arguments must be Cox models: a partial likelihood cannot be compared with another kind")
    for fit in fits:
        _refuse_robust(fit)
    if len({fit.method for fit in fits}) > 1:
        raise RStepError("all models must have the same ties option: refit one with update(fit, ties=...)")
    if len({frozenset(variable.label for variable in strata_of(fit.model_terms)) for fit in fits}) > 1:
        raise RStepError("models do not have the same strata, so their likelihoods cannot be compared")
    lines = [f" Model {place}: ~ {deparse_wrapped(fit.formula.right, np.inf)}" for place, fit in enumerate(fits, 1)]
    loglik, ranks = np.array([fit.log_likelihood() for fit in fits]).T
    heading = "\n".join([f"{_TITLE} {first.response_name}", *lines])
    return _table(heading, range(1, len(fits) + 1), loglik, np.abs(np.diff(loglik)), np.abs(np.diff(ranks)), test)


def cox_tests(fit: CoxFit, asked: MarginalTests) -> pd.DataFrame:
    statistic, terms = asked.statistic("LR", "Wald"), fit.model_terms.terms
    if not fit.design.width:
        raise RStepError("the model has no coefficients to test")
    if statistic == "LR" and (fit.robust or strata_of(fit.model_terms)):
        cause = "unavailable with robust variances" if fit.robust else "not supported for models with strata"
        warn(f"LR tests {cause}: Wald tests substituted", FitWarning)
        statistic = "Wald"
    asked.refuse_all_but(vcov_=statistic == "Wald")
    if statistic == "Wald":
        dividing = [is_strata(term) for term in terms]
        if sum(dividing) > 1 and dividing != sorted(dividing):
            warn("R loses a term that follows several strata terms, and rstep tests them all", RDifferenceWarning)
        rows, amounts, df = asked.by_term(asked.wald_cost())
        shown = df > 0
        columns = {"Df": df[shown], "Chisq": amounts[shown], "Pr(>Chisq)": chi_squared_tail(amounts, df)[shown]}
        return AnovaTable.of(asked.heading(), compress(rows, shown), columns)
    if len(terms) == 1:
        return in_sequence(fit, test=True)
    if np.ptp(fit.problem.offset):
        warn("R fits the smaller models without the offset, and rstep with it", RDifferenceWarning)
    refit = _without(fit)

    def cost(left_out: frozenset[int]) -> tuple[float, int]:
        loglik, rank = refit(left_out)
        return 2 * (fit.loglik[1] - loglik), fit.rank - rank

    rows, amounts, df = asked.by_term(cost)
    columns = {"LR Chisq": amounts, "Df": df, "Pr(>Chisq)": chi_squared_tail(amounts, df)}
    return AnovaTable.of(asked.heading().partition("\n")[0], rows, columns)
