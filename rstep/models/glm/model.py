"""R's `glm`, and its result."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of, picked
from rstep.design.caller import Env
from rstep.entry_point import entry_point
from rstep.models.findings import PROFILED, Findings, Reporting, enter_profile
from rstep.models.generics import PerRow
from rstep.models.glm.anova import deviance_table
from rstep.models.glm.elimination import surviving
from rstep.models.glm.fit import GeneralizedFit
from rstep.models.glm.marginal_tests import generalized_tests
from rstep.models.glm.neighbours import is_easy
from rstep.models.glm.prediction import predict_generalized
from rstep.models.glm.profile import Profile
from rstep.models.glm.summary import GeneralizedSummary
from rstep.models.intervals import tails_of
from rstep.models.model import Model
from rstep.models.regression import text
from rstep.models.regression.plot import plot_diagnostics
from rstep.models.regression.tidying import influence_columns, influence_of_excluded, tidy_regression
from rstep.models.request import Request
from rstep.models.tidying import augmented, likelihood_measures, one_row
from rstep.number_format import NA, format_number, round_decimals
from rstep.numerics.arrays import Floats
from rstep.printing.blocks import Block
from rstep.printing.results import Matrix, NamedVector


@entry_point
def glm(
    formula: str,
    family: Any = None,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    start: Any = None,
    etastart: Any = None,
    mustart: Any = None,
    offset: Any = None,
    control: Mapping[str, Any] | None = None,
    model: bool = True,
    method: str = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    *,
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
    env: Env = None,
) -> "GeneralizedModel":
    """Fit a generalised linear model, as R's `glm` does.

    Args:
        formula: As in `lm`.
        family: `gaussian` (the default), `binomial`, `poisson`, `Gamma`, `inverse_gaussian`, `quasibinomial` or
            `quasipoisson`. Give it bare, as a string, or with a link, as in `binomial(link="probit")`.
        data: As in `lm`.
        weights: As in `lm`.
        subset: As in `lm`.
        na_action: As in `lm`.
        start: The coefficients to start from.
        etastart: The linear predictors to start from.
        mustart: The means to start from.
        offset: As in `lm`.
        control: A dict from `glm_control`.
        model: As in `lm`.
        method: Only "glm.fit" is supported.
        x: As in `lm`.
        y: As in `lm`.
        singular_ok: As in `lm`.
        contrasts: As in `lm`.
        epsilon: As in `glm_control`.
        maxit: As in `glm_control`.
        trace: As in `glm_control`.
        env: As in `lm`.

    Returns:
        A `GeneralizedModel`.

    Examples:
        >>> coef(glm("am ~ wt", binomial, mtcars))
        (Intercept)          wt
           12.04037    -4.02397
    """
    return Request(glm, GeneralizedModel).called(**locals())


class GeneralizedModel(GeneralizedFit):
    """The result of `glm`, like an object of R's class `glm`.

    It has `coefficients`, `fitted_values`, `deviance`, `null_deviance`, `aic`, `iter` and more.

    Examples:
        >>> R.print(glm("am ~ wt", binomial, mtcars).null_deviance)
        [1] 43.22973
    """

    r_class: tuple[str, ...] = ("glm", "lm")
    predict = predict_generalized
    plot = plot_diagnostics
    tidy = tidy_regression
    marginal_tests = generalized_tests

    def _blocks(self) -> list[Block]:
        return text.generalized_model(self, self.omitted)

    @entry_point
    def summary(
        self, dispersion: float | None = None, correlation: bool = False, symbolic_cor: bool = False
    ) -> GeneralizedSummary:
        return GeneralizedSummary(self, dispersion, correlation, symbolic_cor)

    def anova_table(
        self, others: list[Model], scale: float, dispersion: float | None, test: str | None
    ) -> pd.DataFrame:
        return deviance_table(self, others, scale, dispersion, test)

    def confint(self, parm: Any = None, level: float = 0.95, trace: bool = False, test: str = "LRT") -> PerRow:
        names, test, trace = self.design.names, one_of("test", test, ("LRT", "Rao")), flag("trace", trace)
        rows, tails = picked("parm", parm, names), tails_of(level)
        print("Waiting for profiling to be done...", file=sys.stderr)
        bounds = np.full((len(rows), 2), NA)
        for bound, column in zip(bounds, rows, strict=True):
            if column in self.solution.kept:
                if trace:
                    print(f"Parameter: {names[column]}", file=sys.stderr)
                bound[:] = Profile(self, column, test).limits(tails)
        labels = [f"{format_number(round_decimals(100 * tail, 1))} %" for tail in tails]
        return (
            NamedVector(bounds[0], labels) if len(rows) == 1 else Matrix(bounds, [names[row] for row in rows], labels)
        )

    def degrees_of_freedom(self, rows: Floats) -> float:
        return np.inf if self.family.fixed_dispersion else super().degrees_of_freedom(rows)

    def findings(self, asked: Reporting) -> Findings:
        found = super().findings(asked)
        if not asked.profiled or self.is_least_squares or not self.frame.in_memory:
            return found
        limits = [Profile(self, column, "LRT").limits(tails_of(asked.level)) for column in self.solution.kept]
        enter_profile(found.tables[""], self.solution.kept, np.reshape(limits, (-1, 2)))
        return found._replace(method=PROFILED)

    def glance(self) -> pd.DataFrame:
        """Return broom's one row of measures of the fit."""
        null = {"null.deviance": self.null_deviance, "df.null": self.df_null}
        own = {"deviance": self.deviance, "df.residual": self.df_residual, "nobs": self.nobs}
        return one_row(null | likelihood_measures(self) | own)

    @entry_point
    def augment(
        self,
        data: Any = None,
        newdata: Any = None,
        type_predict: str = "link",
        type_residuals: str = "deviance",
        se_fit: bool = False,
    ) -> pd.DataFrame:
        """Return the rows with their fitted values and influence, as the function `augment` describes."""
        kind = one_of("type_residuals", type_residuals, ("deviance", "pearson"))
        found: Any = self.predict(newdata, one_of("type_predict", type_predict, ("link", "response")), se_fit=True)
        columns = {".fitted": found.fit} | ({".se.fit": found.se_fit} if flag("se_fit", se_fit) else {})
        if newdata is None:
            columns |= {".resid": self.residual_values(kind), **influence_columns(self, kind)}
        return augmented(self, data, newdata, columns, influence_of_excluded(self))

    def after_elimination(self, k: float, may_return: bool) -> "GeneralizedModel | None":
        """Return the model at which `step` would end without a scope, or None if that takes the search itself.

        With `may_return` the search goes both ways, so a dropped term may come back.
        """
        terms, frame, response = self.model_terms, self.frame, self.problem.response
        if not (
            (self.family.family, self.family.link) == ("binomial", "logit")
            and 0 <= k < np.inf
            and terms.intercept
            and all(len(term.key) == 1 for term in terms.terms)
            and 0 < len(terms.terms) < 1000
            and self.rank == self.design.width
            and self.anchor is None
            and not frame.has_offset(terms)
            and (response.weights == 1).all()
            and np.isin(response.y, (0, 1)).all()
            and is_easy(self.submodels(), self.record.estimate, "none")
        ):
            return None
        widths = [len(span) for span in self.design.spans]
        kept = surviving(self.design.matrix(), response.y, self.estimates, widths, k, may_return)
        if kept is None:
            return None
        return self if len(kept) == len(terms.terms) else self.submodel(terms.rewritten([terms.terms[i] for i in kept]))

    def predicted_means(self, newdata: Any) -> pd.Series:
        return self.predict(newdata, type="response")

    def to_statsmodels(self) -> Any:
        """Return the same model as a statsmodels result, with R's column names, coefficients and standard errors.

        Aliased columns and rows of zero weight are left out.
        """
        from rstep.models.regression.export import generalized_result  # Loads statsmodels

        return generalized_result(self, self.family, self.problem.response.weights, self.problem.response.trials)
