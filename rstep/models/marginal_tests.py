"""`Anova` of R's car package, and what the classes' methods for it share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of, one_or_default
from rstep.design.matrix import INTERCEPT
from rstep.entry_point import entry_point
from rstep.errors import FitError, FitWarning, RStepError, quoted, warn
from rstep.models.dispatch import part
from rstep.models.model import Model, fitted_model
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions

# What leaving out some terms (numbered as in `assign`) costs: the statistic, and its degrees of freedom
Cost = Callable[[frozenset[int]], tuple[float, int]]


@entry_point
@np.errstate(all="ignore")
def Anova(
    mod: Any,
    type: str | int = "II",
    test_statistic: str | None = None,
    error: Any = None,
    error_estimate: str = "pearson",
    white_adjust: bool | str = False,
    vcov_: Any = None,
    singular_ok: bool | None = None,
) -> pd.DataFrame:
    """Test each term after the others, as car's `Anova` does.

    Args:
        mod: A fitted model.
        type: "II" tests each term after all others that do not contain it, and "III" after all others. Type III tests
            of a term inside an interaction depend on the contrasts, for which "contr.sum" is the usual choice.
        test_statistic: For a glm, "LR" (the default), "Wald" or "F".
        error: Another model, from which an F test takes its error variance.
        error_estimate: For a glm's F test, "pearson", "dispersion" or "deviance".
        white_adjust: For a linear model, the sandwich covariance to use: "hc3" (or True), "hc0", "hc1", "hc2" or "hc4".
        vcov_: A covariance matrix, or a function of the model that gives one, for Wald tests.
        singular_ok: Whether aliased coefficients are allowed. For type II they are by default.

    Returns:
        A DataFrame that prints as car's table.

    Examples:
        >>> Anova(lm("mpg ~ wt + hp", mtcars))["F value"].dropna().round(2).tolist()
        [37.56, 12.38]
    """
    model = fitted_model(mod, "Anova")
    white_adjust = white_adjust if isinstance(white_adjust, str) else flag("white_adjust", white_adjust)
    if isinstance(type, Model):
        raise RStepError("Anova tests the terms of one model: use anova to compare several")
    third = one_of("type", str(type).removesuffix(".0"), ("II", "III", "2", "3")) in ("III", "3")
    if not third and not model.model_terms.terms:
        warn("the model contains only an intercept: Type III test substituted", FitWarning)
        third = True
    singular_ok = not third if singular_ok is None else flag("singular_ok", singular_ok)
    error_estimate = one_of("error_estimate", error_estimate, ("pearson", "dispersion", "deviance"))
    asked = MarginalTests(model, third, test_statistic, error, error_estimate, white_adjust, vcov_)
    method = part(model, "marginal_tests", "Anova")
    if not singular_ok and (aliased := [name for name, value in model.coefficients.items() if np.isnan(value).any()]):
        raise FitError(
            f"there are aliased coefficients in the model: {quoted(aliased)}; drop them, or pass singular_ok=True"
        )
    return method(asked)


@dataclass(frozen=True)
class MarginalTests:
    """The arguments of `Anova`, as a class's `marginal_tests` method gets them."""

    model: Model
    third: bool  # Whether the tests are of type III
    test_statistic: str | None
    error: Any
    error_estimate: str
    white_adjust: bool | str
    vcov_: Any

    def statistic(self, *offered: str) -> str:
        """Return the test statistic that was asked for among these, of which the first is the default."""
        return one_or_default("test_statistic", self.test_statistic, offered, offered[0])

    def refuse_all_but(self, **applies: bool) -> None:
        """Raise if an optional argument was given that is not named here as one that applies."""
        defaults = {"vcov_": None, "white_adjust": False, "error": None}
        given = [name for name, default in defaults.items() if getattr(self, name) is not default]
        if self.error_estimate != "pearson":
            given.append("error_estimate")
        if unused := [name for name in given if not applies.get(name)]:
            raise RStepError(f"{quoted(unused)} does not apply to this model and test")

    def heading(self, kind: str = "Analysis of Deviance") -> str:
        return f"{kind} Table (Type {'III' if self.third else 'II'} tests)\n\nResponse: {self.model.response_name}"

    def by_term(self, cost: Cost, with_intercept: bool = False) -> tuple[list[str], Floats, Floats]:
        """Return the labels of the table's rows, their statistics and their degrees of freedom."""
        terms, cost = self.model.model_terms.terms, cache(cost)
        results: list[Any] = [cost(frozenset([0]))] if with_intercept else []
        for place, term in enumerate(terms, 1):
            relatives = frozenset(i for i, other in enumerate(terms, 1) if term.key < other.key and not self.third)
            results.append(np.subtract(cost(relatives | {place}), cost(relatives)))
        amounts, df = np.reshape(results, (-1, 2)).T
        labels = self.model.model_terms.labels
        return [INTERCEPT, *labels] if with_intercept else list(labels), np.where(df > 0, amounts, NA), df

    def wald_cost(self, covariance: Floats | None = None) -> Cost:
        """Return the function that gives the Wald statistic for leaving out some terms.

        `covariance` is that of the coefficients that are not aliased, in place of `vcov_` or the model's own.
        """
        values = self.model.coefficients.to_numpy()
        kept = np.flatnonzero(~np.isnan(values))
        covariance = self._covariance(kept) if covariance is None else covariance
        errors = np.sqrt(covariance.diagonal())
        ratios, correlation = values[kept] / errors, covariance / np.outer(errors, errors)
        owners = self.model.design.assign[-len(values) :][kept]  # A class may have no coefficient for the intercept.

        def cost(left_out: frozenset[int]) -> tuple[float, int]:
            own = np.isin(owners, list(left_out))
            try:
                return float(ratios[own] @ np.linalg.solve(correlation[np.ix_(own, own)], ratios[own])), int(own.sum())
            except np.linalg.LinAlgError:
                raise FitError("the covariance matrix is singular, so there is no Wald test") from None

        return cost

    def _covariance(self, kept: Positions) -> Floats:
        if self.vcov_ is None:
            return self.model.vcov(complete=True).to_numpy()[np.ix_(kept, kept)]
        given = self.vcov_(self.model) if callable(self.vcov_) else self.vcov_
        labels = self.model.coefficients.index
        names, width = list(labels[kept]), len(labels)
        if (
            isinstance(given, pd.DataFrame)
            and given.index.is_unique
            and set(names) <= {*given.index} & {*given.columns}
        ):
            given = given.loc[names, names]  # The labels decide, whatever their order.
        matrix = np.asarray(given)
        if matrix.shape not in ((width, width), (len(kept), len(kept))) or matrix.dtype.kind not in "if":
            raise RStepError(f"'vcov_' must be a {width} by {width} matrix, or a function that gives one")
        matrix = matrix[np.ix_(kept, kept)] if len(matrix) == width else matrix
        if not (np.isfinite(matrix).all() and (matrix.diagonal() > 0).all()):
            raise RStepError("'vcov_' must be a covariance matrix, with no missing values and a positive diagonal")
        return matrix
