"""`coxph` of R's survival package."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import one_of
from rstep.design.caller import Env
from rstep.entry_point import entry_point
from rstep.errors import RStepError
from rstep.formulas.algebra import Variable
from rstep.models.cox.anova import compared, cox_tests, in_sequence
from rstep.models.cox.concordance import concordance
from rstep.models.cox.fit import CoxFit
from rstep.models.cox.fitter import CoxFitter, MassFitter, StepFitter
from rstep.models.cox.for_papers import expected_of_cox
from rstep.models.cox.prediction import predicted
from rstep.models.cox.residuals import cox_residuals
from rstep.models.cox.risk_sets import RiskSets
from rstep.models.cox.specials import strata_of
from rstep.models.cox.summary import CoxSummary, model_blocks
from rstep.models.cox.tidying import augment_cox, glance_cox, tidy_cox
from rstep.models.findings import Findings, Reporting
from rstep.models.fitter import Fitter
from rstep.models.marginal_tests import MarginalTests
from rstep.models.model import Model
from rstep.models.request import Request
from rstep.numerics.arrays import Floats, Positions
from rstep.printing.blocks import Block


@entry_point
def coxph(
    formula: str,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    init: Any = None,
    control: Mapping[str, Any] | None = None,
    ties: str | None = None,
    singular_ok: bool = True,
    robust: bool | None = None,
    model: bool = False,
    x: bool = False,
    y: bool = True,
    tt: None = None,
    method: str | None = None,
    id: None = None,
    cluster: None = None,
    istate: None = None,
    statedata: None = None,
    nocenter: Sequence[float] = (-1, 0, 1),
    *,
    eps: float | None = None,
    toler_chol: float | None = None,
    iter_max: int | None = None,
    toler_inf: float | None = None,
    timefix: bool | None = None,
    env: Env = None,
) -> "CoxModel":
    """Fit a Cox proportional hazards model, as survival's `coxph` does.

    Args:
        formula: A formula such as "Surv(time, status) ~ age + strata(sex)". The response is `Surv(time, status)` or
            `Surv(start, stop, status)`. The status is logical, 0 and 1, or 1 and 2.
        data: As in `lm`.
        weights: Positive weights. If any is not a whole number, the variance is the robust one.
        subset: As in `lm`.
        na_action: As in `lm`.
        init: The coefficients to start from. The tests are made against them too.
        control: A dict from `coxph_control`.
        ties: "efron" (the default), "breslow", or for right-censored rows without weights "exact".
        singular_ok: As in `lm`.
        robust: Whether to use the sandwich variance.
        model: As in `lm`.
        x: As in `lm`.
        y: As in `lm`.
        tt: Not supported.
        method: Another name for `ties`.
        id: Not supported.
        cluster: Not supported.
        istate: Not supported.
        statedata: Not supported.
        nocenter: A column with only these values is not centred in the linear predictor.
        eps: As in `coxph_control`.
        toler_chol: As in `coxph_control`.
        iter_max: As in `coxph_control`.
        toler_inf: As in `coxph_control`.
        timefix: As in `coxph_control`.
        env: As in `lm`.

    Returns:
        A `CoxModel`.

    Examples:
        >>> R.print(coef(coxph("Surv(qsec, am) ~ wt + hp", mtcars)), digits=4)
              wt       hp
        -2.47313  0.03414
    """
    return Request(coxph, CoxModel).called(
        formula=formula, data=data, weights=weights, subset=subset, na_action=na_action, init=init, control=control,
        ties=ties, singular_ok=singular_ok, robust=robust, model=model, x=x, y=y, tt=tt, method=method, id=id,
        cluster=cluster, istate=istate, statedata=statedata, nocenter=nocenter, eps=eps, toler_chol=toler_chol,
        iter_max=iter_max, toler_inf=toler_inf, timefix=timefix, env=env,
    )  # fmt: skip


class CoxModel(CoxFit):
    """The result of `coxph`, like an object of survival's class `coxph`.

    Examples:
        >>> R.print(coxph("Surv(qsec, am) ~ wt", mtcars).coefficients)
                wt
        -0.9743016
    """

    _for_users = "augment glance predict summary tidy"
    takes_survival_times = True
    r_class = ("coxph",)
    tidy = tidy_cox
    glance = glance_cox
    augment = augment_cox
    residuals_of_type = cox_residuals
    expected = expected_of_cox

    def fitter(self, as_mass: bool = False) -> Fitter[Any]:
        return MassFitter(self) if as_mass else StepFitter(self)

    def fitter_for_tests(self) -> Fitter[Any]:
        return CoxFitter(self)

    @property
    def strata_variables(self) -> tuple[Variable, ...]:
        return strata_of(self.model_terms)

    def _blocks(self) -> list[Block]:
        return model_blocks(self)

    @entry_point
    def summary(self, conf_int: float = 0.95, scale: float = 1) -> "CoxSummary | CoxModel":
        """Return the summary, with the coefficients times `scale`. As in R, a model without any is its own summary."""
        return CoxSummary(self, conf_int, scale) if self.design.width else self

    @entry_point
    def predict(
        self,
        newdata: Any = None,
        type: str = "lp",
        se_fit: bool = False,
        *,
        terms: Any = None,
        reference: str | None = None,
    ) -> Any:
        """Return the linear predictor, or another `type` of prediction.

        type: "risk" is its exponential, and "terms" its parts. "expected" is the hazard over each row's follow-up, and
            "survival" the chance of outliving that. For these two, `newdata` must have the response's columns.
        se_fit: give a list of `fit` and `se_fit`.
        terms: those wanted of type="terms".
        reference: relative to the means of the row's "strata", to those of the "sample", or to "zero". The default is
            "strata", but "sample" for terms.
        """
        return predicted(self, newdata, type, se_fit, terms, reference)

    def ordered_pairs(self, rows: Positions, risks: Floats) -> tuple[float, float]:
        """Count the pairs of these rows that the risks put in order, with ties as half, and all that have an order."""
        problem, times = self.problem, self.problem.times[rows]
        sets = RiskSets(
            times[:, 0] if problem.has_starts else None, times[:, -1], problem.status[rows], problem.strata[rows]
        )
        counts = concordance(sets, risks[sets.order], np.ones(len(rows)))
        right = counts["concordant"] + counts["tied.x"] / 2
        return right, right + counts["discordant"] + counts["tied.x"] / 2

    def findings(self, asked: Reporting) -> Findings:
        found, strata = super().findings(asked), ", ".join(variable.label for variable in self.strata_variables)
        return found._replace(
            ratio_name="Hazard ratio",
            method="Intervals and p-values are Wald's, from the robust variance." if self.robust else found.method,
            counts={"Observations": self.n, "Events": self.nevent},
            comparison=strata and f"Hazards are compared within {strata}.",
        )

    def fitted(self) -> pd.Series:
        return self.linear_predictors

    def weights_of_type(self, type: str) -> pd.Series | None:
        one_of("type", type, ("prior",))
        return self.per_row(self.problem.weights) if self.weighted else None

    def anova_table(
        self, others: list[Model], scale: float, dispersion: float | None, test: str | None
    ) -> pd.DataFrame:
        if scale or dispersion is not None:
            raise RStepError("a Cox model has no 'scale' or 'dispersion': leave it out")
        # The test is always the likelihood ratio. For one model, R shows it only under the name "Chisq".
        return compared(self, others, test != "none") if others else in_sequence(self, test in (None, "Chisq"))

    def marginal_tests(self, asked: MarginalTests) -> pd.DataFrame:
        return cox_tests(self, asked)
