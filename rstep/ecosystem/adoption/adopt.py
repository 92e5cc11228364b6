"""Which statsmodels classes rstep refits as its own, and what it asks of them all."""

from collections.abc import Callable
from typing import Any

import statsmodels.api as sm
from statsmodels.base.model import Model as StatsmodelsModel
from statsmodels.miscmodels.ordinal_model import OrderedModel

from rstep.design.caller import Caller
from rstep.ecosystem.adoption.categorical import adopt_multinomial, adopt_ordinal
from rstep.ecosystem.adoption.cox import adopt_cox
from rstep.ecosystem.adoption.mixed import adopt_mixed
from rstep.ecosystem.adoption.original import refuse
from rstep.ecosystem.adoption.regression import adopt_regression
from rstep.errors import each_warning_once
from rstep.models.model import Model
from rstep.numerics.threads import one_blas_thread

# Each function refits a result of its class, and makes sure that the model is the same.
_BY_CLASS: dict[type, Callable[[Any, Caller], Model]] = {
    sm.OLS: adopt_regression,
    sm.WLS: adopt_regression,
    sm.GLM: adopt_regression,
    sm.Logit: adopt_regression,
    sm.Probit: adopt_regression,
    sm.Poisson: adopt_regression,
    OrderedModel: adopt_ordinal,
    sm.MNLogit: adopt_multinomial,
    sm.PHReg: adopt_cox,
    sm.MixedLM: adopt_mixed,
}


def adopt(result: Any, caller: Caller) -> Model:
    """Return a statsmodels result as rstep's fit of the same model, or refuse it with the reason."""
    _check_kind(result)
    if (source := getattr(result, "rstep_fit", None)) is not None:  # From `to_statsmodels`
        return source
    with each_warning_once(), one_blas_thread():
        return _BY_CLASS[type(result.model)](result, caller)


def _check_kind(result: Any) -> None:
    """Refuse all but a plain maximum-likelihood fit of a known class, as only that is what R would fit."""
    if isinstance(result, StatsmodelsModel):
        refuse("it has not been fitted", "Pass the result of its .fit()")
    kind = type(getattr(result, "model", result))
    if kind not in _BY_CLASS:
        remedy = "Fit it with rstep's glm_nb" if "NegativeBinomial" in kind.__name__ else "Fit one of those"
        *others, last = (known.__name__ for known in _BY_CLASS)
        refuse(f"it is a {kind.__name__}, and rstep takes {', '.join(others)} and {last}", remedy)
    if not hasattr(result, "cov_params") or any(hasattr(result, mark) for mark in ("regularized", "trimmed")):
        refuse("it is a regularised fit", "Use .fit(), or rstep's glmnet for a penalty")
    if hasattr(result, "constraints"):
        refuse("it was fitted under constraints", "Use .fit(), and state a known coefficient as an offset")
    if getattr(result, "cov_type", "nonrobust") != "nonrobust":
        refuse(
            f"it has cov_type={result.cov_type!r}, but R's tests and criteria use the model's own variance",
            "Fit it without cov_type; afterwards, fit.to_statsmodels().model.fit(cov_type=...) gives robust errors",
        )
    if result.model.endog is None:
        refuse("remove_data() has emptied it", "Fit it again")
