"""`lmer` of R's lmerTest package, whose fits have Satterthwaite's tests."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rstep.arguments import flag, number, one_of
from rstep.design.caller import Env
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, FormulaError, RStepError, UnsupportedError, quoted, warn
from rstep.formulas.scope import Scope
from rstep.formulas.terms import Term
from rstep.models.fitter import TableColumns
from rstep.models.mixed import lmer as of_lme4
from rstep.models.mixed.elimination import Elimination, eliminated
from rstep.models.mixed.hypotheses import Hypotheses
from rstep.models.mixed.satterthwaite import F_COLUMNS
from rstep.models.mixed.summary import MixedSummary
from rstep.models.mixed.text import classed_title
from rstep.models.model import Model
from rstep.models.request import Request
from rstep.numerics.arrays import Floats
from rstep.printing.results import AnovaTable

_NUMERALS = {"1": "I", "2": "II", "3": "III"}


@entry_point
def lmer(
    formula: str,
    data: Any = None,
    REML: bool = True,
    control: Mapping[str, Any] | None = None,
    start: Any = None,
    verbose: int = 0,
    subset: Any = None,
    weights: Any = None,
    na_action: str | None = None,
    offset: Any = None,
    contrasts: Mapping[str, Any] | None = None,
    devFunOnly: bool = False,
    *,
    env: Env = None,
) -> "LmerTestModel":
    """Fit a linear mixed model whose tables have p-values, as lmerTest's `lmer` does.

    The arguments are those of `rstep.lmer`.

    Returns:
        A `LmerTestModel`.

    Examples:
        >>> anova(lmerTest.lmer("mpg ~ wt + (1 | cyl)", mtcars))["DenDF"].round(1).to_dict()
        {'wt': 29.6}
    """
    return Request(of_lme4.lmer, LmerTestModel).called(**locals())


def _is_satterthwaite(ddf: str) -> bool:
    if (method := one_of("ddf", ddf, ("Satterthwaite", "Kenward-Roger", "lme4"))) == "Kenward-Roger":
        raise UnsupportedError('ddf="Kenward-Roger" is not supported: leave it out, for Satterthwaite\'s method')
    return method == "Satterthwaite"


class LmerTestModel(of_lme4.LinearMixedModel):
    """The result of `lmerTest.lmer`, like an object of the class `lmerModLmerTest`.

    Its `summary`, `anova` and `drop1` have Satterthwaite's tests, unless they are given `ddf="lme4"`. `anova` takes
    `type=1`, 2, 3 (the default) or "marginal". `step` eliminates terms by their p-values.

    Examples:
        >>> list(summary(lmerTest.lmer("mpg ~ wt + (1 | cyl)", mtcars)).coefficients.columns)
        ['Estimate', 'Std. Error', 'df', 't value', 'Pr(>|t|)']
    """

    r_class = ("lmerModLmerTest", "lmerMod")

    def as_lme4(self) -> of_lme4.LinearMixedModel:
        """Return the same fit without lmerTest's methods."""
        plain = object.__new__(of_lme4.LinearMixedModel)
        vars(plain).update(vars(self), request=replace(self.request, build=of_lme4.LinearMixedModel))
        return plain

    def title(self, in_summary: bool) -> list[str]:
        method = "REML" if self.is_REML else "maximum likelihood "
        tests = ". t-tests use Satterthwaite's method" if in_summary else ""
        return classed_title(f"Linear mixed model fit by {method}{tests}", self.r_class[0])

    def _f_columns(self, hypotheses: Sequence[Floats]) -> TableColumns:
        method = self.satterthwaite() if len(hypotheses) else None
        figures = np.array([method.f_test(rows) for rows in hypotheses] if method else [])
        return dict(zip(F_COLUMNS, figures.reshape(-1, len(F_COLUMNS)).T, strict=True))

    def f_tests(self, dropped: Sequence[Term]) -> TableColumns:
        """Return the test of dropping each of these terms."""
        terms = self.model_terms
        hypotheses, numbers = Hypotheses(terms, self.design, self.kept), [term.key for term in terms.terms]
        return self._f_columns([hypotheses.of_dropping(numbers.index(term.key) + 1) for term in dropped])

    @entry_point
    def summary(self, correlation: bool | None = None, *, ddf: str = "Satterthwaite") -> MixedSummary:
        if not _is_satterthwaite(ddf):
            return self.as_lme4().summary(correlation)
        return LmerTestSummary(self, None if correlation is None else flag("correlation", correlation))

    def anova_table(
        self,
        others: list[Model],
        scale: float,
        dispersion: float | None,
        test: str | None,
        *,
        refit: bool = True,
        model_names: Any = None,
        type: int | str = "III",
        ddf: str = "Satterthwaite",
    ) -> pd.DataFrame:
        kind = one_of("type", _NUMERALS.get(str(type).removesuffix(".0"), type), ("III", "II", "I", "marginal"))
        if others or not _is_satterthwaite(ddf) or scale or dispersion is not None:
            return super().anova_table(others, scale, dispersion, test, refit=refit, model_names=model_names)
        _warn_of_test(test or "none", "anova")
        source = Hypotheses(self.model_terms, self.design, self.kept)
        hypotheses, labels = source.of_type(kind), self.model_terms.labels
        if kind == "III" and len(self.kept) < self.design.width and (cells := source.empty_cells()):
            print(
                f"Missing cells for: {', '.join(cells)}.  \nInterpret type III hypotheses with care.", file=sys.stderr
            )
        order = sorted(range(len(labels)), key=lambda i: not len(hypotheses[i]))  # Aliased terms come last.
        heading = "Marginal" if kind == "marginal" else f"Type {kind}"
        return AnovaTable.of(
            f"{heading} Analysis of Variance Table with Satterthwaite's method",
            [labels[i] for i in order],
            self._f_columns([hypotheses[i] for i in order]),
        )

    def own_drop1(self, dropped: list[Term], test: str, *, ddf: str = "Satterthwaite") -> pd.DataFrame | None:
        """Return lmerTest's table, or None where lme4's is asked for."""
        if not _is_satterthwaite(ddf):
            return None
        _warn_of_test(test, "drop1")
        free = {term.key for term in Scope().droppable(self.model_terms)}
        if held := [term.label for term in dropped if term.key not in free]:
            raise FormulaError(
                f"Only marginal terms can be dropped from the model, and an interaction contains {quoted(held)}: "
                "anova tests such terms"
            )
        heading = f"Single term deletions using Satterthwaite's method:\n\nModel:\n{self.formula}"
        return AnovaTable.of(heading, [term.label for term in dropped], self.f_tests(dropped))

    def own_step(
        self,
        keep: Any,
        *,
        ddf: str = "Satterthwaite",
        alpha_random: float = 0.1,
        alpha_fixed: float = 0.05,
        reduce_fixed: bool = True,
        reduce_random: bool = True,
    ) -> Elimination:
        """Return lmerTest's backward elimination, which `step` gives in place of its own search."""
        if not _is_satterthwaite(ddf):
            raise RStepError('ddf="lme4" gives no p-values to eliminate by: leave it out, or use stepAIC')
        random, fixed = number("alpha_random", alpha_random, 0, 1), number("alpha_fixed", alpha_fixed, 0, 1)
        random = random if flag("reduce_random", reduce_random) else 1
        return eliminated(self, random, fixed if flag("reduce_fixed", reduce_fixed) else 1, keep)


def _warn_of_test(test: str, function: str) -> None:
    if one_of("test", test, ("none", "F", "Chisq", "LRT", "Rao", "Cp")) not in ("none", "F"):
        warn(
            f"as in R, 'test' has no effect on lmerTest's {function}, which makes F tests. For likelihood ratios, use "
            'drop1(fit, ddf="lme4", test="Chisq")',
            FitWarning,
        )


class LmerTestSummary(MixedSummary):
    """The summary of a fit of `lmerTest.lmer`, whose coefficients have degrees of freedom and p-values."""

    _fit: LmerTestModel

    def _tests(self, estimates: Floats, errors: Floats) -> dict[str, Floats]:
        df, ratios = self._fit.satterthwaite().degrees(np.eye(len(estimates))), estimates / errors
        columns = {"Estimate": estimates, "Std. Error": errors, "df": df, "t value": ratios}
        return columns | {"Pr(>|t|)": 2 * special.stdtr(df, -np.abs(ratios))}
