"""R's `aov`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from rstep.arguments import flag
from rstep.design.caller import Env, caller_of
from rstep.design.observations import Observations
from rstep.entry_point import entry_point
from rstep.errors import FormulaError, RStepError, UnsupportedError, quoted
from rstep.formulas.terms import Terms
from rstep.language.syntax import Call
from rstep.models.aov.tables import AovSummary, fit_blocks
from rstep.models.lm.model import LinearModel
from rstep.models.regression.model import Regression
from rstep.models.request import Request
from rstep.models.tidying import likelihood_measures, one_row
from rstep.numerics.least_squares import DEFAULT_TOLERANCE
from rstep.printing.blocks import Block


@entry_point
def aov(
    formula: Any,
    data: Any = None,
    projections: bool = False,
    qr: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    *,
    subset: Any = None,
    weights: Any = None,
    na_action: str | None = None,
    offset: Any = None,
    singular_ok: bool = True,
    tol: float = DEFAULT_TOLERANCE,
    env: Env = None,
) -> "AovModel":
    """Fit a linear model that prints as an analysis of variance, as R's `aov` does.

    Args:
        formula: As in `lm`, or a fit, alone, whose formula, rows and weights are taken. `Error()` strata and several
            responses are not supported.
        data: As in `lm`.
        projections: Only False is supported.
        qr: As in `lm`.
        contrasts: As in `lm`.
        subset: As in `lm`.
        weights: As in `lm`.
        na_action: As in `lm`.
        offset: As in `lm`.
        singular_ok: As in `lm`.
        tol: As in `lm`.
        env: As in `lm`.

    Returns:
        An `AovModel`.

    Examples:
        >>> summary(aov("mpg ~ factor(cyl)", mtcars))
                    Df Sum Sq Mean Sq F value   Pr(>F)
        factor(cyl)  2  824.8   412.4    39.7 4.98e-09 ***
        Residuals   29  301.3    10.4
        ---
        Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1
    """
    others = {name: value for name, value in locals().items() if name not in ("formula", "env")}
    if not isinstance(formula, Regression) or data is not None:
        return Request(aov, AovModel).called(formula=formula, env=env, **others)
    if Request(aov).changed(others, caller := caller_of(env)).given:
        raise RStepError("aov takes a fit alone: give other arguments to the fit, or give its formula and data")
    given = {name: value for name, value in formula.request.given.items() if name in (*others, "formula")}
    request = replace(formula.request, function=aov, build=AovModel, given=given)
    return request.shown_as(f"aov(formula = {caller.name_of(formula) or formula.call})").fitted(formula.model_terms)


class AovModel(LinearModel):
    """The result of `aov`, like an object of R's class `aov`.

    As in R, `coef`, `vcov` and `confint` leave out the aliased coefficients.

    Examples:
        >>> aov("mpg ~ factor(cyl)", mtcars).df_residual
        29
    """

    r_class = ("aov", "lm")

    def __init__(self, request: Request, terms: Terms, observations: Observations) -> None:
        if strata := [v.label for v in terms.variables if isinstance(v.node, Call) and v.node.function == "Error"]:
            raise FormulaError(
                f"Error() strata are not supported, and R's step does not take them either: write the factors of "
                f"{quoted(strata)} as ordinary terms, or fit a mixed model with lmer"
            )
        if flag("projections", request["projections"]):
            raise UnsupportedError(
                'projections=True is not supported: predict(fit, type="terms") gives each term\'s part'
            )
        super().__init__(request, terms, observations)

    def _blocks(self) -> list[Block]:
        return fit_blocks(self)

    @entry_point
    def summary(  # type: ignore[override]
        self, intercept: bool = False, split: None = None, expand_split: bool = True, keep_zero_df: bool = True
    ) -> AovSummary:
        """Return the sequential table, with a row for the `intercept` if asked.

        `split` and its options are not offered.
        """
        if split is not None:
            raise UnsupportedError("'split' is not supported: give each contrast a column and a term of its own")
        return AovSummary.of(self, flag("intercept", intercept))

    @entry_point
    def tidy(self, intercept: bool = False) -> pd.DataFrame:  # type: ignore[override]
        """Return the sequential table under broom's names, with a row for the `intercept` if asked."""
        table = self.summary(intercept)[0]
        columns = dict(zip(("df", "sumsq", "meansq", "statistic", "p.value"), table.to_numpy().T, strict=False))
        return pd.DataFrame({"term": [label.strip() for label in table.index], **columns})

    def glance(self) -> pd.DataFrame:
        """Return broom's one row of measures of the fit."""
        own = {"deviance": self.deviance, "nobs": self.nobs, "r.squared": super().summary().r_squared}
        return one_row(likelihood_measures(self) | own)

    def coef(self, complete: bool = False) -> pd.Series:
        return super().coef(complete)

    def vcov(self, complete: bool = False) -> pd.DataFrame:
        return super().vcov(complete)
