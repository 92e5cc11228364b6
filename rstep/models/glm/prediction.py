"""R's `predict` for a generalised linear model."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, one_of
from rstep.entry_point import entry_point
from rstep.models.glm.fit import GeneralizedFit
from rstep.models.regression.prediction import Prediction, check_terms_argument, is_lazy, lazy_prediction
from rstep.printing.results import NamedList, NumberedVector


@entry_point
def predict_generalized(
    self: GeneralizedFit,
    newdata: Any = None,
    type: str = "link",
    se_fit: bool = False,
    dispersion: float | None = None,
    terms: Sequence[str | int] | str | int | None = None,
    na_action: str = "na.pass",
) -> Prediction:
    """Predict for `newdata`, or for the fitted rows.

    type: "link", "response", or "terms" for each term's contribution to the link.
    se_fit: return a list of `fit`, `se_fit` and `residual_scale`.
    """
    kind = one_of("type", type, ("link", "response", "terms"))
    check_terms_argument(terms, kind == "terms")
    dispersion = None if dispersion is None else number("dispersion", dispersion, 0)
    if is_lazy(self, newdata):
        return lazy_prediction(self, newdata, None, type=kind, se_fit=se_fit, na_action=na_action)
    predictor = self.predictor(newdata, na_action)
    predictor.check_estimable("warnif", 1e-6)
    labels, attributes = None, {}
    if kind == "terms":
        values, variances, labels, attributes["constant"] = predictor.by_term(terms)
    else:
        values, variances = predictor.linear(flag("se_fit", se_fit))
    if kind == "response":
        with np.errstate(all="ignore"):
            values, variances = self.family.linkinv(values), variances * self.family.link_function.slope(values) ** 2
    fit: pd.Series = predictor.labelled(values, labels, **attributes)
    if not flag("se_fit", se_fit):
        return fit
    variance = self.error_variance() if dispersion is None else dispersion
    errors = predictor.labelled(np.sqrt(variances * variance), labels)
    if kind == "link" and len(values) == 1:
        errors = NumberedVector(errors)  # R prints it without a name.
    return NamedList({"fit": fit, "se.fit": errors, "residual.scale": math.sqrt(variance)})
