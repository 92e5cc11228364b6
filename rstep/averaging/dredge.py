"""`dredge`: every submodel of a global model, ranked."""

import math
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag, whole_number
from rstep.averaging.conditions import allowed_models
from rstep.averaging.criteria import check_zero_weights
from rstep.averaging.estimator import Estimator
from rstep.averaging.measures import Measures
from rstep.averaging.ranking import Dredged, Ranking, column_terms, sorted_parts
from rstep.averaging.table import ModelSelection
from rstep.design.caller import Env, caller_of
from rstep.design.matrix import INTERCEPT
from rstep.entry_point import entry_point
from rstep.errors import (
    DataError,
    FormulaError,
    RDifferenceWarning,
    RStepError,
    UnsupportedError,
    did_you_mean,
    quoted,
    warn,
)
from rstep.formulas.formula import read_formula
from rstep.formulas.terms import Term, terms_of
from rstep.language.deparse import deparse_wrapped
from rstep.language.syntax import Argument, Call, Chain
from rstep.models.estimates import estimates_of, likelihood_of
from rstep.models.many_fits import each_refitted
from rstep.models.searchable import Searchable, searchable
from rstep.models.submodels import Submodels, enumerate_submodels, margins_of, parts_of
from rstep.progress import Progress
from rstep.vectors.values import Numbers

MOST_MODELS = 2**22
_NOT_OFFERED = {
    "varying": "dredge each variant, and join the best of them with model_sel(get_models(a, 1) + get_models(b, 1))",
    "deps": "state the exceptions in the global formula, or in subset=",
    "cluster": "leave it out",
}


@entry_point
def dredge(
    global_model: Any,
    beta: str | bool = "none",
    evaluate: bool = True,
    rank: Any = "AICc",
    fixed: Any = None,
    m_lim: Any = None,
    m_min: int | None = None,
    m_max: int | None = None,
    subset: Any = None,
    trace: int = 0,
    *,
    extra: Any = None,
    ct_args: Mapping[str, Any] | None = None,
    really_big: bool = False,
    env: Env = None,
    **rank_arguments: Any,
) -> ModelSelection:
    """Fit and rank every submodel, as MuMIn's `dredge` does.

    All are fitted on the global model's rows. An interaction comes only with the terms that are part of it. The strata
    of a Cox model are in every submodel, as if they were in `fixed`. So are the random terms of a mixed model, which is
    first refitted by maximum likelihood.

    Args:
        global_model: The largest model, fitted.
        beta: "sd" or "partial.sd" standardises the coefficients.
        evaluate: Whether to fit the models. If not, the result is a Series of their formulas.
        rank: "AICc", "AIC", "BIC", "QAIC", "QAICc", or a function of a fitted model.
        fixed: The terms that every model has, as a label, a list of labels or a formula. An offset is a term too.
        m_lim: The fewest and the most terms, counting the fixed ones. None sets no limit.
        m_min: The first of `m_lim`, given alone.
        m_max: The second of `m_lim`, given alone.
        subset: An R expression in which a term is TRUE if the model has it, such as "!(a && b)" or "dc(x, I(x^2))". It
            may also be a DataFrame with False, below its diagonal, for the pairs of terms to keep apart.
        trace: With 1, the formulas are listed.
        extra: More columns for the table, in a list or by name in a dict. Each is "R^2", "adjR^2", a criterion or a
            function of a fitted model.
        ct_args: `dict(dispersion=...)`, for the standard errors of a glm.
        really_big: Whether to allow more than 4,194,304 submodels.
        env: As in `lm`.
        **rank_arguments: Arguments for `rank`, such as `chat`.

    Returns:
        A `ModelSelection`, with the best model first.

    Examples:
        >>> dredge(lm("mpg ~ wt + qsec + drat", mtcars))["delta"].head(3).round(2).tolist()
        [0.0, 0.81, 8.68]
    """
    for name in rank_arguments.keys() & _NOT_OFFERED:
        raise UnsupportedError(f"rstep's dredge has no '{name}': {_NOT_OFFERED[name]}")
    caller = caller_of(env)
    (model,) = by_maximum_likelihood([searchable(global_model, "dredge", caller)])
    measures = Measures(rank, rank_arguments, extra, Estimator.of(beta, ct_args), caller)
    _check_names(model)
    terms, parts = model.model_terms, sorted_parts([model.model_terms])
    _warn_of_differences(model, parts, measures.estimator.beta)
    held, strata = _fixed_parts(fixed, parts), {variable.label for variable in model.strata_variables}
    _warn_of_loose_strata(strata, held)
    held += [part for part in parts if part.key <= strata and part not in held]
    _announce(held, terms.intercept)
    free, held = [part for part in parts if part not in held], [part for part in parts if part in held]
    limit = math.inf if flag("really_big", really_big) else MOST_MODELS
    remedy = "narrow them with m_lim= or fixed=, or pass really_big=True"
    sizes = _sizes(m_lim, m_min, m_max, len(parts))
    if getattr(model, "takes_survival_times", False) and any(each is not None for each in (m_lim, m_min, m_max)):
        warn("MuMIn's 'm.lim' counts one term too many in a Cox model. rstep counts its terms", RDifferenceWarning)
    present = enumerate_submodels(free + held, margins_of(free + held, held), sizes, limit, remedy)
    for label in strata:  # Some may stand only in interactions, of which a model then needs one.
        present = present[present[:, [label in part.key for part in free + held]].any(axis=1)]
    if subset is not None and subset is not True:
        present = present[allowed_models(subset, free + held, present, caller)]
    if not len(present):
        kept = f". Every model has {quoted(sorted(strata))}, which 'm_lim' counts" if strata else ""
        raise RStepError(f"result is empty: no model meets 'fixed', 'm_lim' and 'subset' together{kept}")
    if model.random_labels and not terms.intercept and not present.any(axis=1).all():
        warn("MuMIn's mixed model with no terms gains an intercept. rstep leaves it out there too", RDifferenceWarning)
    numbers = _numbers(present[:, : len(free)])
    order = np.argsort(numbers, kind="stable")
    source = Dredged(model, Submodels(terms, tuple(free + held), present[order]), len(free))
    labels = pd.Index(numbers[order])
    if not flag("evaluate", evaluate):
        return pd.Series([source.terms(row).formula for row in range(len(labels))], labels, dtype=object)
    if whole_number("trace", trace, 0) == 1:
        print(*(f"{label - 1} : {source.terms(row).formula}" for row, label in enumerate(labels)), sep="\n")
    ranking = _ranking(source, labels, parts, measures).best_first()
    failed = np.isnan(ranking.fits.rank)
    return ModelSelection.of(ranking.take(np.flatnonzero(~failed)) if failed.any() else ranking)


def _ranking(source: Dredged, labels: pd.Index, parts: list[Term], measures: Measures) -> Ranking:
    model, submodels = source.whole, source.submodels
    if measures.counts_observations:
        check_zero_weights(model)
    with Progress("Fitting submodels") as progress:
        if measures.need_models:
            fits = measures.fits_of(each_refitted(model, len(labels), source.terms, progress))
        else:
            fits = model.fitter_for_submodels().fit_all(model, submodels, progress)
    values, extras = measures.columns(fits, cache(partial(null_likelihood, model)))
    present = submodels.present[:, [submodels.parts.index(part) for part in parts]]
    if submodels.full.intercept:
        present = np.column_stack([np.ones(len(labels), dtype=bool), present])
    terms = column_terms(submodels.full, parts)
    return Ranking(
        source, labels, terms, present, fits, measures.estimator, measures.name, measures.call, values, extras
    )


def by_maximum_likelihood(models: list[Searchable]) -> list[Searchable]:
    """Return fits whose likelihoods can be compared though their fixed terms differ."""
    found = [model.for_comparison() for model in models]
    if any(new is not old for new, old in zip(found, models, strict=True)):
        warn(
            "MuMIn ranks REML fits by the REML criterion, so that its winner depends on the units of the predictors. "
            "rstep refits by maximum likelihood: fit with REML=False to get the same table from both",
            RDifferenceWarning,
        )
    return found


def null_likelihood(model: Searchable) -> float:
    """Return the log-likelihood of the intercept alone, within any strata of the model."""
    strata = [Term.of([variable]) for variable in model.strata_variables]
    if strata:
        warn("MuMIn's R^2 is against a model without the strata, and rstep's against one with them", RDifferenceWarning)
    null = model.submodel(replace(model.model_terms, intercept=True, offsets=()).rewritten(strata))
    return likelihood_of(null.for_user)[0]


def _warn_of_loose_strata(strata: set[str], fixed: list[Term]) -> None:
    if loose := sorted(strata.difference(*(part.key for part in fixed))):
        warn(
            f"MuMIn also ranks models without {quoted(loose)}, whose likelihoods cannot be compared with the others. "
            "rstep keeps the strata in every model, as MuMIn does when they are in 'fixed'",
            RDifferenceWarning,
        )


def _check_names(model: Searchable) -> None:
    names = getattr(getattr(model, "design", None), "names", ())
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise DataError(
            f"two coefficients are called {quoted(twice)}, and a table would mix them up: rename a variable"
        )


def _warn_of_differences(model: Any, parts: list[Term], beta: str) -> None:
    # Of such a term MuMIn leaves out the main effect, and overlooks the margins of an interaction.
    misread = [p.label for p in parts if _looks_random(p) and (len(p.key) == 1 or any(q.key < p.key for q in parts))]
    if misread:
        warn(f"MuMIn takes the '|' in {quoted(misread)} for a random effect, and fits other models", RDifferenceWarning)
    margins = [p for p in parts if any(p.key < q.key for q in parts)]
    if long := [p.label for p in margins if any("\n" in deparse_wrapped(v.node) for v in p.variables)]:
        warn(f"MuMIn fits interactions without their margin {quoted(long)}, as it is so long", RDifferenceWarning)
    if beta == "none" or not hasattr(model, "frame"):
        return
    if beta == "sd" and not isinstance(model.frame.value(model.model_terms.response), Numbers):
        warn("MuMIn ignores 'beta' where the response is a factor. rstep standardises", RDifferenceWarning)
    if beta == "partial.sd" and np.isnan(estimates_of(model.for_user, model.model_terms)[1]).any():
        warn("MuMIn ignores 'beta' where a coefficient is aliased. rstep standardises", RDifferenceWarning)


def _looks_random(part: Term) -> bool:
    for variable in part.variables:
        match variable.node:
            case Call(arguments=[Argument(Chain(operators=[*_, "|"]))]):
                return True
    return False


def _fixed_parts(fixed: Any, parts: list[Term]) -> list[Term]:
    by_key, held = {part.key: part for part in parts}, []
    for text in [] if fixed is None else as_list(fixed):
        if not isinstance(text, str):
            raise RStepError(f"'fixed' must be a formula or the labels of terms, not {text!r}")
        own = [part for part in parts if text in (part.label, part.label.strip("`"))]
        if text != INTERCEPT:
            held += own or parts_of(terms_of(read_formula(text if "~" in text else f"~ {text}")))
    if absent := [part.label for part in held if part.key not in by_key]:
        hint = did_you_mean(absent[0], [part.label for part in parts])
        raise FormulaError(f"some terms in 'fixed' do not exist in 'global_model': {quoted(absent)}.{hint}")
    return list(dict.fromkeys(by_key[part.key] for part in held))


def _announce(held: list[Term], intercept: bool) -> None:
    fixed = [part.label for part in held]
    if intercept:
        fixed.append(INTERCEPT)
    if fixed:
        *others, last = (f'"{label}"' for label in fixed)
        print(f"Fixed terms are {', '.join(others)} and {last}" if others else f"Fixed term is {last}", file=sys.stderr)


def _sizes(m_lim: Any, m_min: Any, m_max: Any, count: int) -> range:
    if m_lim is not None and (len(as_list(m_lim)) != 2 or m_min is not None or m_max is not None):
        raise RStepError("'m_lim' must be the fewest and the most terms, as in (0, 3), with no 'm_min' or 'm_max'")
    least, most = (m_min, m_max) if m_lim is None else m_lim
    least = 0 if pd.isna(least) else whole_number("m_lim", least, 0)
    return range(least, 1 + (count if pd.isna(most) or most == math.inf else whole_number("m_lim", most, least)))


def _numbers(present: np.ndarray) -> np.ndarray:
    """Number the models as MuMIn does: one more than the binary number whose lowest digit is the first term."""
    numbers = np.ones(len(present), dtype=np.int64 if present.shape[1] < 63 else object)
    for place, column in enumerate(present.T):
        numbers[column] += 1 << place
    return numbers
