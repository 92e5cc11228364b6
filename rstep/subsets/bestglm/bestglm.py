"""`bestglm`: the best subset of a linear or generalised linear model, by a criterion or by cross-validation."""

import sys
from collections.abc import Mapping
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from rstep.arguments import flag, number, one_of, truncated, whole_number
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import (
    DataError,
    DataWarning,
    FitError,
    FitWarning,
    RDifferenceWarning,
    RStepError,
    RStepWarning,
    quoted,
    warn,
)
from rstep.formulas.formula import is_formula
from rstep.number_format import NA
from rstep.numerics.families import as_family, gaussian, quasibinomial, quasipoisson
from rstep.printing.results import NamedList, NamedVector
from rstep.subsets.bestglm.criteria import Criterion, check_validation, is_default, read_criterion
from rstep.subsets.bestglm.information_criteria import penalty, q_ranges
from rstep.subsets.bestglm.input import Candidates
from rstep.subsets.bestglm.result import MISSING, BestGlm, SubsetsTable, membership, q_parts, table_of
from rstep.subsets.search.likelihood import Predictors, Scored
from rstep.subsets.search.linear import METHODS

_PERFECT = 1e-24  # A fit is perfect below this share of the null deviance.


@entry_point
def bestglm(
    Xy: Any,
    family: Any = gaussian,
    IC: str = "BIC",
    t: float | str = "default",
    CVArgs: Mapping[str, Any] | str = "default",
    qLevel: float = 0.99,
    TopModels: int = 5,
    method: str = "exhaustive",
    intercept: bool = True,
    weights: Any = None,
    nvmax: int | str = "default",
    RequireFullEnumerationQ: bool = False,
    *,
    data: Any = None,
    really_big: bool = False,
    offset: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    contrasts: Mapping[str, Any] | None = None,
    control: Mapping[str, Any] | None = None,
    epsilon: float | None = None,
    maxit: int | None = None,
    env: Env = None,
) -> BestGlm:
    """Find the best subset of the predictors, as R's `bestglm` does. Factors stay whole.

    Args:
        Xy: A formula with `data`, or a DataFrame. Its last column is the response, or its last two are successes and
            failures.
        family: As in `glm`.
        IC: One of "AIC", "BIC", "BICg", "BICq", "LOOCV" or "CV". Cross-validation compares the best model of each size.
        t: The g of BICg (1 by default), the q of BICq (0.25), or the repetitions of the default delete-d CV (1000).
        CVArgs: A dict of `Method`, `K` and `REP`. The method is "HTF" or "DH" with K folds, or "d" with K rows held
            out.
        qLevel: The level of the test behind `Bestq`.
        TopModels: How many models `BestModels` lists.
        method: "exhaustive", or for least squares on single columns also "backward", "forward" or "seqrep".
        intercept: Whether the models have an intercept.
        weights: As in `lm`.
        nvmax: The most predictors that a model may have.
        RequireFullEnumerationQ: Whether to search a linear model as a glm is searched. Both searches are exact.
        data: As in `lm`.
        really_big: Whether to run a search even if it looks hopelessly long.
        offset: As in `lm`.
        subset: As in `lm`.
        na_action: As in `lm`.
        contrasts: As in `lm`.
        control: As in `glm`.
        epsilon: As in `glm`.
        maxit: As in `glm`.
        env: As in `lm`.

    Returns:
        A `BestGlm`, whose `BestModel` is the chosen fit.

    Examples:
        >>> list(coef(bestglm(mtcars[["wt", "qsec", "drat", "mpg"]]).BestModel).index)
        ['(Intercept)', 'wt', 'qsec']
    """
    law = as_family(family)
    if isinstance(law, quasibinomial | quasipoisson):
        raise RStepError(f"the {law.family} family has no likelihood to choose by: use {law.family[5:]}")
    level, top = number("qLevel", qLevel, 0, 1), truncated("TopModels", TopModels, 1)
    method, enumerate_all = one_of("method", method, METHODS), flag("RequireFullEnumerationQ", RequireFullEnumerationQ)
    arguments = {"weights": weights, "offset": offset, "subset": subset, "na_action": na_action, "contrasts": contrasts}
    arguments |= {"control": control, "epsilon": epsilon, "maxit": maxit}
    candidates = Candidates(Xy, data, law, flag("intercept", intercept), arguments, caller_of(env))
    predictors, names = candidates.predictors, candidates.names
    nobs, single_columns = predictors.problem.nobs, max(predictors.widths) == 1
    largest = len(names) if is_default(nvmax) else min(len(names), whole_number("nvmax", nvmax, 1))
    criterion = read_criterion(IC, t, CVArgs, nobs)
    check_validation(criterion, predictors, not is_default(nvmax))
    _check_room(predictors, largest)
    leaps = predictors.linear and single_columns and not enumerate_all
    if not leaps and method != "exhaustive":
        warn(f"'method' is not used: only least squares on single columns has a {method} search", RStepWarning)
    _announce(candidates, leaps)
    if leaps and (dependent := predictors.dependent_columns()):
        warn(f"{len(dependent)}  linear dependencies found: {quoted(names[i] for i in dependent)}", DataWarning)

    listed = 1 if criterion.validates or criterion.is_extreme else top
    lists = predictors.search(listed, largest, method if leaps else None, flag("really_big", really_big))
    null_deviance, least = predictors.null_deviance(lists[0][0]), min(subsets[0].loss for subsets in lists)
    if not law.fixed_dispersion and least < _PERFECT * null_deviance < np.inf:
        warn("essentially perfect fit: rounding error decides among the models that fit exactly", FitWarning)
    price = partial(penalty, criterion.name, criterion.t, available=sum(predictors.widths), nobs=nobs)
    by_size: dict[int, Scored] = {}
    for model in predictors.ranked([subsets[:1] for subsets in lists], lambda k: price(k=k)):
        by_size.setdefault(len(model.members), model)
    leaders = [by_size[size] for size in sorted(by_size)]
    chosen, scores = criterion.choose(predictors, leaders)
    best = leaders[chosen].members
    _warn_of_differences(candidates, criterion, leaps, best, family, not is_formula(Xy))

    top_models: Any = MISSING if leaps else table_of([1], [("BestModels", [NA])])
    if listed > 1:
        models = list(islice(predictors.ranked(lists, lambda k: price(k=k)), min(top, 2 ** len(names) - 1)))
        values = [model.criterion for model in models]
        top_models = table_of(range(1, len(models) + 1), [*membership(names, models), ("Criterion", values)])
    likelihoods = [model.log_likelihood for model in leaders]
    constant = []
    if predictors.intercept:
        constant.append(("(Intercept)" if leaps else "Intercept", [True] * len(leaders)))
    subsets = SubsetsTable.of(
        sorted(by_size),
        [*constant, *membership(names, leaders), ("logLikelihood", likelihoods), *scores.items()],
        len(best),
    )
    has_q = single_columns and largest == len(names) and np.isfinite(likelihoods).all()
    best_q, q_table, equivalent = q_parts(q_ranges(likelihoods, nobs) if has_q else [], level, len(best))
    report = {
        "NullModel": NamedVector([null_deviance, nobs - predictors.intercept], ["Deviance", "DF"], dtype=float),
        "LEAPSQ": leaps,
        "glmQ": not predictors.linear,
        "gaussianQ": predictors.linear,
        "NumDF": np.array(predictors.widths),
        "CategoricalQ": candidates.has_factors,
        "IncludeInterceptQ": predictors.intercept,
        "Bestk": len(best),
    }
    best_model = candidates.model(best).as_choice()
    parts = {"BestModel": best_model, "BestModels": top_models, "Bestq": best_q, "qTable": q_table}
    parts |= {"Subsets": subsets, "Title": criterion.title + equivalent, "ModelReport": NamedList(report)}
    return BestGlm(parts, criterion.name, leaders, chosen)


def _check_room(predictors: Predictors, largest: int) -> None:
    """Refuse a search in which a model fits perfectly: with an estimated dispersion, its likelihood is infinite."""
    problem = predictors.problem
    if problem.family.fixed_dispersion:
        return
    constant = predictors.has_constant(range(len(predictors.widths)))
    if (needed := sum(sorted(predictors.widths)[-largest:]) + constant) >= problem.nobs:
        raise DataError(f"the largest model has {needed} coefficients for {problem.nobs} rows: lower 'nvmax'")
    if constant and np.ptp((problem.response.y - problem.offset)[problem.response.weights > 0]) == 0:
        raise FitError("the response is constant, so every model fits it perfectly: check which column it is")


def _announce(candidates: Candidates, leaps: bool) -> None:
    """Print R's messages about the kind of search."""
    predictors = candidates.predictors
    wide = max(predictors.widths) > 1
    say = partial(print, file=sys.stderr)
    if leaps:
        if candidates.has_factors:
            say("binary categorical variables converted to 0-1 so 'leaps' could be used.")
    elif not predictors.linear:
        say("Morgan-Tatar search since family is non-gaussian.")
        if wide:
            say("Note: factors present with more than 2 levels.")
    elif wide:
        say("Morgan-Tatar search since factors present with more than 2 levels.")
    else:
        say("Morgan-Tatar search RequireFullEnumerationQ=TRUE")


def _warn_of_differences(
    candidates: Candidates, criterion: Criterion, leaps: bool, best: tuple[int, ...], family: object, from_frame: bool
) -> None:
    predictors, names = candidates.predictors, candidates.names
    weighted = candidates.frame.weights is not None and (candidates.frame.weights != 1).any()
    differences = {
        "weights count in every fit and score. R's bestglm ignores them here": (
            weighted and not leaps and (predictors.linear or criterion.validates)
        ),
        "the null model has the best BICq. R's bestglm never returns it for a glm": (
            criterion.name == "BICq" and not (predictors.linear or best or criterion.is_extreme)
        ),
        "the predictor y stays a predictor. R's bestglm takes it for the response": (
            from_frame and "y" in names and (not leaps or names.index("y") in best)
        ),
        "gaussian() is treated as gaussian. R's bestglm adds constants to its log-likelihood": (
            predictors.linear and isinstance(family, gaussian)
        ),
        "without an intercept, a model's first factor is scored with a column for each level, as it is fitted. "
        "R's bestglm scores it as one column": leaps and not predictors.intercept and predictors.factors,
    }
    for message, applies in differences.items():
        if applies:
            warn(message, RDifferenceWarning)
