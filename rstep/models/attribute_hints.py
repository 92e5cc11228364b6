"""Hints for users who ask a fit for an attribute of statsmodels or scikit-learn.

Aliases would mislead, as some values differ.
"""

from typing import TYPE_CHECKING, Any

_INSTEAD_OF = {
    "params": "coef(fit)",
    "bse": 'tidy(fit)["std.error"]',
    "tvalues": 'tidy(fit)["statistic"]',
    "pvalues": 'tidy(fit)["p.value"]',
    "conf_int": "confint(fit)",
    "cov_params": "vcov(fit)",
    "fittedvalues": "fitted(fit)",
    "resid": "residuals(fit)",
    **{f"resid_{kind}": f'residuals(fit, "{kind}")' for kind in ("deviance", "pearson", "response", "working")},
    "rsquared": "summary(fit).r_squared",
    "rsquared_adj": "summary(fit).adj_r_squared",
    "fvalue": "summary(fit).fstatistic",
    "f_pvalue": 'glance(fit)["p.value"]',
    "aic": "AIC(fit)",
    "bic": "BIC(fit)",
    "llf": "logLik(fit)",
    "ssr": "deviance(fit)",
    "df_resid": "df_residual(fit)",
    "get_influence": "augment(fit), or influence_measures(fit)",
    "get_prediction": "predict(fit, newdata, se_fit=True)",
    "summary2": "summary(fit), or tidy(fit)",
    "fit": "the call alone, as lm and its like give a model that is fitted already",
    "coef_": "coef(fit)",
    "intercept_": 'coef(fit)["(Intercept)"]',
    "score": "glance(fit), or compare predict(fit, newdata) with the response",
}


class AttributeHints:
    """A base class whose error for another library's attribute says what to write in rstep."""

    if not TYPE_CHECKING:  # A type checker would take it to mean that every name exists.

        def __getattr__(self, name: str) -> Any:
            if name in _INSTEAD_OF:
                raise AttributeError(f"{name!r} is not R's name for it: in rstep, write {_INSTEAD_OF[name]}")
            return object.__getattribute__(self, name)
