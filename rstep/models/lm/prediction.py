"""R's `predict` for a linear model."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rstep.arguments import flag, number, number_or_infinity, one_of
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, RStepError, warn
from rstep.models.regression.model import Regression
from rstep.models.regression.prediction import Prediction, Predictor, check_terms_argument, is_lazy, lazy_prediction
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import t_quantile
from rstep.printing.results import NamedList, NumberedVector


@entry_point
def predict_linear(
    self: Regression,
    newdata: Any = None,
    se_fit: bool = False,
    scale: float | None = None,
    df: float = math.inf,
    interval: str = "none",
    level: float = 0.95,
    type: str = "response",
    terms: Sequence[str | int] | str | int | None = None,
    na_action: str = "na.pass",
    pred_var: Any = None,
    weights: Any = None,
    rankdeficient: str = "warnif",
    tol: float = 1e-6,
) -> Prediction:
    """Predict for `newdata`, or for the fitted rows.

    se_fit: return a list of `fit`, `se_fit`, `df` and `residual_scale`.
    scale, df: a known residual standard deviation and its degrees of freedom.
    interval, level: "confidence" or "prediction" adds the columns `lwr` and `upr`.
    type, terms: "terms" gives each term's contribution, or that of the named terms.
    pred_var, weights: the variance of new responses, or its ratio to the residual variance, inverted.
    """
    interval = one_of("interval", interval, ("none", "confidence", "prediction"))
    by_term = one_of("type", type, ("response", "terms")) == "terms"
    check_terms_argument(terms, by_term)
    df, level = number_or_infinity("df", df, 0), number("level", level, 0, 1)
    if interval != "prediction" and (pred_var is not None or weights is not None):
        raise RStepError("'pred_var' and 'weights' are for interval=\"prediction\": give that, or leave them out")
    if is_lazy(self, newdata):
        return lazy_prediction(
            self,
            newdata,
            None if interval == "none" else ["fit", "lwr", "upr"],
            se_fit=se_fit,
            scale=scale,
            df=df,
            interval=interval,
            level=level,
            type=type,
            na_action=na_action,
            pred_var=pred_var,
            weights=weights,
            rankdeficient=rankdeficient,
            tol=tol,
        )
    predictor = self.predictor(newdata, na_action)
    policy = one_of("rankdeficient", rankdeficient, ("warnif", "simple", "non-estim", "NA", "NAwarn"))
    predictor.check_estimable(policy, number("tol", tol, 0))
    variance = self.error_variance() if scale is None else number("scale", scale, 0) ** 2
    df = self.df_residual if scale is None else df
    labels, attributes = None, {}
    if by_term:
        values, variances, labels, attributes["constant"] = predictor.by_term(terms)
    else:
        values, variances = predictor.linear(flag("se_fit", se_fit) or interval != "none")
    parts = {"fit": predictor.labelled(values, labels, **attributes)}
    if not flag("se_fit", se_fit) and interval == "none":
        return parts["fit"]
    parts["se.fit"] = predictor.labelled(np.sqrt(variances * variance), labels)
    if not by_term and (len(values) == 1 or (newdata is None and not self.weighted)):
        parts["se.fit"] = NumberedVector(parts["se.fit"])  # R prints these without names.
    if interval != "none":
        noise = _future_variance(predictor, variance, pred_var, weights) if interval == "prediction" else 0
        half = t_quantile((1 + level) / 2, df) * np.sqrt((variances * variance).T + noise).T
        if by_term:
            parts["lwr"] = predictor.labelled(values - half, labels, **attributes)
            parts["upr"] = predictor.labelled(values + half, labels, **attributes)
        else:
            bounds = np.array([values, values - half, values + half]).T
            parts["fit"] = predictor.labelled(bounds, ["fit", "lwr", "upr"])
    if flag("se_fit", se_fit) or "lwr" in parts:
        return NamedList({**parts, "df": df, "residual.scale": math.sqrt(variance)})
    return parts["fit"]


def _future_variance(predictor: Predictor, variance: float, pred_var: Any, weights: Any) -> Floats | float:
    own_rows, fit_weights = predictor.index is None, predictor.model.frame.weights
    if own_rows:
        warn("predictions on current data refer to _future_ responses", FitWarning)
    if pred_var is not None:
        return predictor.per_row_argument("pred_var", pred_var)
    if weights is None and fit_weights is not None:
        if own_rows:
            warn("assuming prediction variance inversely proportional to weights used for fitting", FitWarning)
            weights = fit_weights
        else:
            warn("Assuming constant prediction variance even though model fit is weighted", FitWarning)
    with np.errstate(divide="ignore"):
        return variance if weights is None else variance / predictor.per_row_argument("weights", weights)
