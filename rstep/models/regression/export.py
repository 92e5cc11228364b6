"""A fit of rstep's as a statsmodels result."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from statsmodels.genmod.generalized_linear_model import GLMResults, GLMResultsWrapper
from statsmodels.tools.sm_exceptions import DomainWarning

from rstep.errors import RStepError
from rstep.models.regression.model import Regression
from rstep.numerics.arrays import Floats, Mask
from rstep.numerics.families import Family, binomial, gaussian, negative_binomial

# statsmodels' class for each of R's families and links
FAMILIES = {
    "gaussian": sm.families.Gaussian,
    "binomial": sm.families.Binomial,
    "poisson": sm.families.Poisson,
    "Gamma": sm.families.Gamma,
    "inverse.gaussian": sm.families.InverseGaussian,
}
LINKS = {
    "logit": sm.families.links.Logit,
    "probit": sm.families.links.Probit,
    "cauchit": sm.families.links.Cauchy,
    "cloglog": sm.families.links.CLogLog,
    "log": sm.families.links.Log,
    "identity": sm.families.links.Identity,
    "sqrt": sm.families.links.Sqrt,
    "inverse": sm.families.links.InversePower,
    "1/mu^2": sm.families.links.InverseSquared,
}


def linear_result(fit: Regression) -> Any:
    """Return a linear model as a result of OLS or WLS, or with an offset as a gaussian GLM."""
    prior = fit.frame.weights
    weights = np.ones(len(fit.frame)) if prior is None else prior
    if fit.offset is not None:  # OLS and WLS have no offset.
        return generalized_result(fit, gaussian(), weights, None)
    (y, x, used), constant = _arrays(fit, weights), {"hasconst": fit.model_terms.intercept}
    model = sm.OLS(y, x, **constant) if prior is None else sm.WLS(y, x, weights[used], **constant)
    return _marked(_with_own_rank(model, fit).fit(method="qr"), fit)


def _arrays(fit: Regression, weights: Floats) -> tuple[pd.Series, pd.DataFrame, Mask]:
    """Return the response, the estimable columns and the mask of the rows in them, which have positive weight.

    statsmodels would count rows of no weight as observations, and share a coefficient among aliased columns.
    """
    if not fit.rank:
        raise RStepError("statsmodels has no model without coefficients: keep the intercept, or a term")
    used, kept = weights > 0, fit.solution.kept
    index = fit.frame.index[used]
    x = pd.DataFrame(fit.design.matrix()[np.ix_(used, kept)], index, [fit.design.names[i] for i in kept])
    return pd.Series(np.asarray(fit.y)[used], index, name=fit.response_name), x, used


def _marked(result: Any, fit: Regression) -> Any:
    result._results.rstep_fit = fit  # It then comes back with its terms, and not as loose columns.
    result._results._data_attr.append("rstep_fit")  # remove_data clears these.
    return result


def _with_own_rank(model: Any, fit: Regression) -> Any:
    """Give the model rstep's degrees of freedom, as statsmodels judges the rank without regard to the units."""
    model.df_resid, model.df_model = float(fit.df_residual), float(fit.rank - fit.model_terms.intercept)
    return model


def _family(family: Family) -> Any:
    link = LINKS[family.link]()
    if isinstance(family, negative_binomial):
        return sm.families.NegativeBinomial(link, alpha=1 / family.theta, check_link=False)
    return FAMILIES[family.family.removeprefix("quasi")](link, check_link=False)


def generalized_result(fit: Regression, family: Family, weights: Floats, trials: Floats | None) -> Any:
    """Return a GLM result that holds R's estimates. Fitted afresh, it would stop at another iteration."""
    y, x, used = _arrays(fit, weights)
    weights = weights[used]
    if isinstance(family, binomial) and np.any(y % 1):
        # Only with two columns does statsmodels know the numbers of trials.
        trials = weights if trials is None else trials[used]
        y, weights = pd.DataFrame({"successes": y * trials, "failures": (1 - y) * trials}), weights / trials
    offset = fit.offset
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DomainWarning)  # It is given even for Gamma's default link.
        model = sm.GLM(y, x, _family(family), None if offset is None else offset[used], var_weights=weights)
    model.mu, model.scale = np.asarray(fit.fitted_values)[used], fit.error_variance()
    estimates, use_t = fit.estimates[fit.solution.kept], not family.fixed_dispersion
    result = GLMResults(_with_own_rank(model, fit), estimates, fit.unscaled_covariance, model.scale, use_t=use_t)
    result.method, result.mle_settings = "IRLS", {"optimizer": "IRLS"}
    result.fit_history, result.converged = {"iteration": getattr(fit, "iter", 1)}, getattr(fit, "converged", True)
    return _marked(GLMResultsWrapper(result), fit)
