"""`anova` and `Anova` of mixed models."""

import math
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list
from rstep.design.caller import caller_of
from rstep.design.replay import agree
from rstep.design.response import response_of
from rstep.errors import DataError, FitWarning, RStepError, UnsupportedError, warn
from rstep.language.deparse import deparse
from rstep.models.gaps import has_other_rows, other_rows
from rstep.models.likelihood import REML_DIFFERS
from rstep.models.marginal_tests import MarginalTests
from rstep.models.mixed.fit import MixedFit
from rstep.models.model import Model
from rstep.models.searchable import gaps_among
from rstep.number_format import NA
from rstep.numerics.distributions import chi_squared_tail
from rstep.printing.results import AnovaTable


def _refuse_scale(scale: float, dispersion: float | None) -> None:
    if scale or dispersion is not None:
        raise RStepError("the anova of a mixed model has no 'scale' or 'dispersion': leave it out")


def in_sequence(fit: MixedFit, scale: float, dispersion: float | None, test: str | None) -> pd.DataFrame:
    """Return each fixed term's sum of squares after those before it. As in R, there are no p-values."""
    _refuse_scale(scale, dispersion)
    if test not in (None, "F", "none"):
        warn("as in R, 'test' has no effect on the anova of one mixed model: use drop1 for tests", FitWarning)
    found, owners = fit.estimate, fit.design.assign[fit.kept]
    counts, squares = np.bincount(owners), np.bincount(owners, (found.triangle @ found.beta) ** 2)
    shown = np.flatnonzero(counts[1:]) + 1
    means = squares[shown] / counts[shown]
    columns = {"npar": counts[shown], "Sum Sq": squares[shown], "Mean Sq": means, "F value": means / found.sigma**2}
    return AnovaTable.of("Analysis of Variance Table", [fit.model_terms.labels[i - 1] for i in shown], columns)


def compared(
    models: Sequence[Model], scale: float, dispersion: float | None, test: str | None, refit: bool, model_names: Any
) -> pd.DataFrame:
    """Return the likelihood ratios of models in order of size, some of which may have no random terms."""
    _refuse_scale(scale, dispersion)
    if len({getattr(model, "omits_saturated", False) for model in models}) > 1:
        raise RStepError(
            "GLMMs with nAGQ>1 have log-likelihoods incommensurate with other fits: compare these with nAGQ=1"
        )
    if test not in (None, "Chisq", "LRT"):
        warn("as in R, 'test' has no effect: mixed models are compared by their likelihood ratio", FitWarning)
    names = _names(models, model_names)
    first, *others = (response_of(model.model_terms, model.frame)[1] for model in models)
    if not all(agree(first, other) for other in others):
        raise DataError("all models must be fit to the same data object, and these have other responses in their rows")
    if any(has_other_rows(models[0], model) for model in models[1:]):
        raise other_rows("all models must be fit to the same rows, and these use different ones", gaps_among(models))
    if any(by_REML := [getattr(model, "is_REML", False) for model in models]):
        if refit:
            print("refitting model(s) with ML (instead of REML)", file=sys.stderr)
            models = [model.for_comparison() for model in models]
        elif not all(by_REML):
            warn("some models fit with REML = TRUE, some not", FitWarning)
        elif len({getattr(model, "restricted_to", None) for model in models}) > 1:
            warn(REML_DIFFERS + "leave out refit=False", FitWarning)
    likelihoods = [model.logLik() for model in models]
    order = np.argsort([value.df for value in likelihoods], kind="stable")
    values, counts = np.array(likelihoods)[order], np.array([value.df for value in likelihoods], dtype=float)[order]
    statistic, df = np.maximum(2 * np.diff(values), 0), np.diff(counts)
    statistic[(df == 0) & (statistic < 1e-9)] = 0  # That is rounding error.
    columns = {
        "npar": counts,
        "AIC": 2 * counts - 2 * values,
        "BIC": math.log(likelihoods[0].nobs) * counts - 2 * values,
        "logLik": values,
        "-2*log(L)": -2 * values,
        "Chisq": np.append(NA, statistic),
        "Df": np.append(NA, df),
        "Pr(>Chisq)": np.append(NA, np.where(df > 0, chi_squared_tail(statistic, df), NA)),
    }
    shown = models[order[0]].request.shown
    heading = [f"{name.title()}: {deparse(shown[name])}" for name in ("data", "subset") if name in shown]
    heading += ["Models:", *(f"{names[i]}: {str.__str__(models[i].formula)}" for i in order)]
    return AnovaTable.of("\n".join(heading), [names[i] for i in order], columns)


def _names(models: Sequence[Model], given: Any) -> list[str]:
    if given is not None:
        if len(names := as_list(given)) != len(models):
            raise RStepError(f"'model_names' has {len(names)} names for {len(models)} models")
        return list(map(str, names))
    caller = caller_of(None)
    return [caller.name_of(model) or f"MODEL{number}" for number, model in enumerate(models, 1)]


def wald_tests(asked: MarginalTests) -> pd.DataFrame:
    if asked.statistic("Chisq", "F") == "F":
        raise UnsupportedError(
            "Kenward and Roger's F tests are not supported: use anova of a fit by rstep.lmerTest.lmer, which has "
            "Satterthwaite's"
        )
    asked.refuse_all_but(vcov_=True)
    rows, statistic, df = asked.by_term(asked.wald_cost(), asked.third and asked.model.model_terms.intercept)
    columns = {"Chisq": statistic, "Df": df, "Pr(>Chisq)": chi_squared_tail(statistic, df)}
    return AnovaTable.of(asked.heading().replace(" tests)", " Wald chisquare tests)", 1), rows, columns)
