"""The model that olsrr's searches start from, and their measures of its submodels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import positions_among
from rstep.entry_point import entry_point
from rstep.errors import DataError, FitError, RDifferenceWarning, RStepError, UnsupportedError, quoted, warn
from rstep.formulas.terms import Term
from rstep.models.dispatch import of_kind
from rstep.models.regression.model import Regression
from rstep.models.submodels import Submodels, parts_of
from rstep.numerics.arrays import Floats
from rstep.progress import Progress
from rstep.subsets.criteria import criteria_columns

Subset = Sequence[Term]


def linear(object: Any, function: str) -> Regression:
    model = of_kind(Regression, object, function)
    if model.has_link:
        raise UnsupportedError(f"{function} takes only a linear model: use step, step_p or all_subsets for a glm")
    return model


def full_model(object: Any, function: str) -> Regression:
    """Return the model of all candidates, with a warning for each thing in it that olsrr gets wrong."""
    model = linear(object, function)
    terms = model.model_terms
    if not terms.terms or not model.df_residual:
        raise FitError(
            f"{function} needs a model with a term, and with more rows than coefficients: use step or step_p"
        )
    lost = {"weights": model.weighted, "offset": model.offset is not None, "lack of an intercept": not terms.intercept}
    for name in filter(lost.__getitem__, lost):
        warn(f"olsrr forgets the model's {name} in its submodels. rstep does not", RDifferenceWarning)
    if model.solution.aliased.size:
        warn("olsrr counts aliased columns as parameters. rstep does not", RDifferenceWarning)
    if len(terms.terms) != len(model.design.variables):
        warn(
            "olsrr's SBIC takes a term's mean square for the error's here. rstep takes the error's", RDifferenceWarning
        )
    return model


def held_and_free(model: Regression, include: Any, exclude: Any) -> tuple[list[Term], list[Term]]:
    """Return the terms that `include` names, and those that neither it nor `exclude` does."""
    terms, labels = model.model_terms.terms, model.model_terms.labels
    held, barred = (
        [] if given is None else [terms[place] for place in dict.fromkeys(positions_among(name, given, labels))]
        for name, given in (("include", include), ("exclude", exclude))
    )
    if both := [term.label for term in held if term in barred]:
        raise RStepError(f"{quoted(both)} is in both 'include' and 'exclude': leave it out of one")
    return held, [term for term in terms if term not in held and term not in barred]


@np.errstate(all="ignore")
def measures(model: Regression, subsets: Sequence[Subset]) -> pd.DataFrame:
    """Return a row for each subset. As in olsrr, SBIC and the last four measures count a factor as one parameter."""
    found, count = _criteria(model, subsets), model.nobs
    rss, sizes = found["SSE"], np.array([len(subset) for subset in subsets])
    fitter, p = model.fitter(), sizes + model.model_terms.intercept
    total, variance = fitter.null_deviance(fitter.score(model.model_terms)), rss / (count - found["p"])
    columns = {
        "n": sizes,
        "predictors": [" ".join(term.label for term in subset) for subset in subsets],
        "rsquare": found["R2"],
        "adjr": found["adjR2"],
        "rmse": np.sqrt(rss / count),
        "predrsq": 1 - found.get("PRESS", np.nan) / total,
        "cp": found["Cp"],
        "aic": found["AIC"],
        "sbic": _sawa(count, p, rss, model.error_variance()),
        "sbc": found["BIC"],
        "msep": rss * (count + 1) * (count - 2) / (count * (count - p - 1.0)),
        "fpe": variance * (count + p) / count,
        "apc": (count + p) / (count - p) * (1 - found["R2"]),
        "hsp": variance / (count - p - 1),
        "own_sbic": _sawa(count, p, rss, variance),
    }
    return pd.DataFrame(columns)


def _sawa(count: int, p: Floats, rss: Floats, variance: Floats | float) -> Floats:
    ratio = count * variance / rss
    return count * np.log(rss / count) + 2 * (p + 2) * ratio - 2 * ratio**2


def _criteria(model: Regression, subsets: Sequence[Subset]) -> dict[str, Floats]:
    terms = model.model_terms
    # olsrr takes an interaction without its margins, which changes how the factors in it are coded.
    is_recoded = any(len(term.key) > 1 and any(map(model.frame.is_factor, term.variables)) for term in terms.terms)
    batches = [(terms.rewritten(subset), [subset]) for subset in subsets] if is_recoded else [(terms, list(subsets))]
    tables = []
    with Progress("Fitting submodels") as progress:
        for whole, members in batches:
            keys = [{term.key for term in subset} for subset in members]
            present = [[term.key in own for term in whole.terms] + [True] * len(whole.offsets) for own in keys]
            submodels = Submodels(whole, tuple(parts_of(whole)), np.array(present, dtype=bool))
            start = model if whole is terms else model.submodel(whole)
            tables.append(criteria_columns(model, submodels, start.fitter().fit_all(start, submodels, progress)))
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


@entry_point
def ols_mallows_cp(model: Any, fullmodel: Any) -> float:
    """Compute Mallows's Cp, as olsrr's `ols_mallows_cp` does.

    Args:
        model: A linear model.
        fullmodel: A larger one on the same rows, which gives the error variance.

    Returns:
        Cp, which is near the number of coefficients if the model lacks nothing.

    Examples:
        >>> R.print(ols_mallows_cp(lm("mpg ~ wt", mtcars), lm("mpg ~ disp + hp + wt + qsec", mtcars)))
        [1] 12.48094
    """
    model, full = linear(model, "ols_mallows_cp"), linear(fullmodel, "ols_mallows_cp")
    if model.nobs != full.nobs:
        raise DataError(f"the models have {model.nobs} and {full.nobs} rows: fit both to the complete rows")
    if model.weighted or model.solution.aliased.size:
        warn("olsrr's Cp ignores weights, and counts aliased columns. rstep's does neither", RDifferenceWarning)
    with np.errstate(all="ignore"):
        return float(np.float64(model.deviance) / full.error_variance() + 2 * model.rank - model.nobs)
