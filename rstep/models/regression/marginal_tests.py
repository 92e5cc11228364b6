"""`Anova` of R's car package."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of, one_or_default
from rstep.design.matrix import INTERCEPT
from rstep.entry_point import entry_point
from rstep.errors import FitError, FitWarning, RDifferenceWarning, RStepError, collected_warnings, quoted, warn
from rstep.models.anova import response_name
from rstep.models.glm.model import GeneralizedModel
from rstep.models.model import Model, fitted_model
from rstep.models.regression.influence import Influence
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import chi_squared_tail, f_tail
from rstep.numerics.least_squares import decompose
from rstep.printing.results import AnovaTable

# What leaving out some terms (numbered as in `assign`) costs: the statistic, and its degrees of freedom
_Cost = Callable[[frozenset[int]], tuple[float, int]]
_SANDWICHES = ("hc3", "hc0", "hc1", "hc2", "hc4")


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
    """Test each term after all others that do not contain it (type II), or after all others (type III).

    Type III tests of a term inside an interaction depend on the contrasts: "contr.sum" is the usual choice.

    test_statistic: for a glm, "LR" (the default), "Wald" or "F".
    error: another model, from which an F test takes its error variance.
    error_estimate: for a glm's F test, "pearson", "dispersion" or "deviance".
    white_adjust: for a linear model, a sandwich covariance: True or "hc3", or "hc0", "hc1", "hc2", "hc4".
    vcov_: a covariance matrix, or a function of the model that gives one, for Wald tests.
    singular_ok: allow aliased coefficients. The default for type II.
    """
    model = fitted_model(mod, "Anova")
    white_adjust = white_adjust if isinstance(white_adjust, str) else flag("white_adjust", white_adjust)
    if isinstance(type, Model):
        raise RStepError("Anova tests the terms of one model: use anova to compare several")
    third = one_of("type", str(type), ("II", "III", "2", "3")) in ("III", "3")
    if not third and not model.model_terms.terms:
        warn("the model contains only an intercept: Type III test substituted", FitWarning)
        third = True
    singular_ok = not third if singular_ok is None else flag("singular_ok", singular_ok)
    if model.solution.aliased.size and not singular_ok:
        raise FitError(
            f"there are aliased coefficients in the model: {quoted(model.aliased_names)}; drop them, or pass "
            "singular_ok=True"
        )
    linear = not isinstance(model, GeneralizedModel)
    statistics = ["F"] if linear else ["LR", "Wald", "F"]
    statistic = one_or_default("test_statistic", test_statistic, statistics, statistics[0])
    error_estimate = one_of("error_estimate", error_estimate, ("pearson", "dispersion", "deviance"))
    by_covariance = statistic == "Wald" or (linear and (vcov_ is not None or white_adjust is not False))
    unused = {
        "vcov_": vcov_ is not None and not by_covariance,
        "white_adjust": white_adjust is not False and (not linear or vcov_ is not None),
        "error": error is not None and (statistic != "F" or by_covariance),
        "error_estimate": error_estimate != "pearson" and (linear or statistic != "F"),
    }
    if any(unused.values()):
        raise RStepError(f"{quoted(name for name in unused if unused[name])} does not apply to this model and test")
    if linear and model.solution.aliased.size:
        if by_covariance:
            raise FitError(
                "non-standard coefficient covariance matrix may not be used for model with aliased coefficients: "
                f"drop {quoted(model.aliased_names)}"
            )
        if error is not None:
            warn("with aliased coefficients, car's Anova ignores 'error'. rstep uses it", RDifferenceWarning)
    with_intercept = (
        third and model.design.intercept and (by_covariance or (linear and not model.solution.aliased.size))
    )
    cost = _wald_cost(model, _covariance(model, white_adjust, vcov_)) if by_covariance else _refit_cost(model)
    rows, amounts, df = _by_term(model, cost, third, with_intercept)
    kind = "Anova" if linear and not by_covariance else "Analysis of Deviance"
    heading = f"{kind} Table (Type {'III' if third else 'II'} tests)\n\nResponse: {response_name(model)}"
    tested = np.where(df > 0, amounts, NA)
    if statistic == "Wald":
        return AnovaTable.of(heading, rows, {"Df": df, "Chisq": tested, "Pr(>Chisq)": chi_squared_tail(tested, df)})
    if statistic == "LR":
        scaled = tested / model.error_variance()
        return AnovaTable.of(heading, rows, {"LR Chisq": scaled, "Df": df, "Pr(>Chisq)": chi_squared_tail(scaled, df)})
    source = model if error is None else fitted_model(error, "Anova")
    if not (source.df_residual and source.deviance > 0):
        raise FitError("residual df or residual sum of squares is 0, so there are no F tests")
    squares, name = (
        source.deviance,
        "F values" if third and not with_intercept and (model.design.intercept or not linear) else "F value",
    )
    if not linear:
        squares, basis = _glm_error(source, error_estimate)
        heading += f"\nError estimate based on {basis} \n"
    ratio = np.append(tested / df / (1 if by_covariance else squares / source.df_residual), NA)
    df = np.append(df, source.df_residual)
    columns = {"Sum Sq": np.append(amounts if third else tested, squares), "Df": df, name: ratio}
    columns = {"Df": df, "F": ratio} if by_covariance else columns
    return AnovaTable.of(heading, [*rows, "Residuals"], columns | {"Pr(>F)": f_tail(ratio, df, source.df_residual)})


def _by_term(model: Model, cost: _Cost, third: bool, with_intercept: bool) -> tuple[list[str], Floats, Floats]:
    terms, cost = model.model_terms.terms, cache(cost)
    results: list[Any] = [cost(frozenset([0]))] if with_intercept else []
    for number, term in enumerate(terms, 1):
        relatives = frozenset(i for i, other in enumerate(terms, 1) if term.key < other.key and not third)
        results.append(np.subtract(cost(relatives | {number}), cost(relatives)))
    amounts, df = np.reshape(results, (-1, 2)).T
    return [INTERCEPT] * with_intercept + model.model_terms.labels, np.where(df > 0, amounts, 0), df


def _refit_cost(model: Any) -> _Cost:
    if isinstance(model, GeneralizedModel):
        with collected_warnings():  # They were given when the model was fitted.
            data = model.submodels()
    elif model.solution.aliased.size:
        print(
            "Note: model has aliased coefficients\n      sums of squares computed by model comparison", file=sys.stderr
        )

    def cost(left_out: frozenset[int]) -> tuple[float, int]:
        if not left_out:
            return 0, 0
        columns = np.flatnonzero(~np.isin(model.design.assign, list(left_out)))
        if isinstance(model, GeneralizedModel):
            fit = data.estimate(columns)
            return fit.deviance - model.deviance, model.rank - fit.rank
        refit = decompose(model.solution.rotated[:, [*columns, -1]], len(columns), model.tolerance)
        return refit.rss - model.deviance, model.rank - refit.rank

    return cost


def _wald_cost(model: Model, covariance: Floats) -> _Cost:
    errors = np.sqrt(covariance.diagonal())
    ratios, correlation = model.estimates[model.solution.kept] / errors, covariance / np.outer(errors, errors)

    def cost(left_out: frozenset[int]) -> tuple[float, int]:
        own = np.isin(model.design.assign[model.solution.kept], list(left_out))
        try:
            return float(ratios[own] @ np.linalg.solve(correlation[np.ix_(own, own)], ratios[own])), int(own.sum())
        except np.linalg.LinAlgError:
            raise FitError("the covariance matrix is singular, so there is no Wald test") from None

    return cost


def _covariance(model: Model, white_adjust: bool | str, given: Any) -> Floats:
    """Of the coefficients that are not aliased."""
    if given is not None:
        return _given_covariance(model, given(model) if callable(given) else given)
    if white_adjust is False:
        return model.unscaled_covariance * model.error_variance()
    kind = "hc3" if white_adjust is True else one_of("white_adjust", white_adjust, _SANDWICHES)
    found = Influence(model, "Anova")
    if np.isnan(found.slack).any():
        raise FitError("a row has leverage one, so the sandwich covariance is singular: drop that row")
    if kind != "hc0" and not found.used.all():
        warn("car's sandwich covariance mishandles rows of zero weight. rstep leaves them out", RDifferenceWarning)
    powers = {"hc2": 1, "hc3": 2, "hc4": np.minimum(4, model.nobs * found.leverage / model.rank)}
    spread = found.roots * found.deviance / np.sqrt(found.slack ** powers.get(kind, 0))
    half = (found.basis @ model.solution.inverse.T) * spread[:, None]
    return half.T @ half * (model.nobs / model.df_residual if kind == "hc1" else 1)


def _given_covariance(model: Model, given: Any) -> Floats:
    kept, width = model.solution.kept, model.design.width
    names = [model.design.names[column] for column in kept]
    if isinstance(given, pd.DataFrame) and given.index.is_unique and set(names) <= {*given.index} & {*given.columns}:
        given = given.loc[names, names]  # The labels decide, whatever their order.
    matrix = np.asarray(given)
    if matrix.shape not in ((width, width), (len(kept), len(kept))) or matrix.dtype.kind not in "if":
        raise RStepError(f"'vcov_' must be a {width} by {width} matrix, or a function that gives one")
    matrix = matrix[np.ix_(kept, kept)] if len(matrix) == width else matrix
    if not (np.isfinite(matrix).all() and (matrix.diagonal() > 0).all()):
        raise RStepError("'vcov_' must be a covariance matrix, with no missing values and a positive diagonal")
    return matrix


def _glm_error(model: Model, kind: str) -> tuple[float, str]:
    if kind == "dispersion" and isinstance(model, GeneralizedModel) and model.family.fixed_dispersion:
        warn("dispersion parameter estimated from the Pearson residuals, not taken as 1", FitWarning)
        kind = "pearson"
    if kind == "pearson":
        return float(np.sum(model.residual_values("pearson") ** 2)), "Pearson residuals"
    return (
        (model.deviance, "deviance")
        if kind == "deviance"
        else (model.error_variance() * model.df_residual, "estimated dispersion")
    )
