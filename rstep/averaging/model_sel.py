"""`model_sel`, `get_models` and `sw`: between fitted models and selection tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from rstep.averaging.criteria import check_zero_weights
from rstep.averaging.dredge import by_maximum_likelihood, null_likelihood
from rstep.averaging.estimator import Estimator
from rstep.averaging.measures import Measures
from rstep.averaging.ranking import Listed, Ranking, column_terms, sorted_parts
from rstep.averaging.table import ModelSelection
from rstep.averaging.term_weights import TermWeights
from rstep.design.caller import Caller, Env, caller_of
from rstep.design.matrix import INTERCEPT
from rstep.entry_point import entry_point
from rstep.errors import DataError, RStepError, quoted
from rstep.language.deparse import deparse
from rstep.language.syntax import Constant
from rstep.models.estimates import in_one_order
from rstep.models.gaps import has_other_rows, other_rows
from rstep.models.searchable import Searchable, gaps_among, searchable
from rstep.number_format import format_number, round_significant
from rstep.printing.blocks import Block
from rstep.printing.results import UnnamedList
from rstep.printing.values import value_blocks
from rstep.vectors.values import as_factor


def with_fitted_models(ranking: Ranking) -> Ranking:
    """Return the ranking with each model fitted, and its terms in the order in which those models bring them in."""
    models = [ranking.source.model(row) for row in range(len(ranking))]
    terms, present = _terms_met(models)
    return replace(ranking, source=Listed(models), terms=terms, present=present)


class ModelList(UnnamedList):
    """The result of `get_models`: a list of fitted models. `names` has their rows' labels, which also index it."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = with_fitted_models(ranking)
        self.names = list(map(str, ranking.labels))
        super().__init__(self._own())

    def _own(self) -> list[Any]:
        return [self._ranking.source.model(row).for_user for row in range(len(self._ranking))]

    def r_names(self) -> list[str] | None:
        """Return the labels of the table's rows, which are R's names for the models."""
        return None if (ranking := self.ranked()) is None else list(map(str, ranking.labels))

    def ranked(self) -> Ranking | None:
        """Return the ranking of these models, or None if the list has been changed."""
        return self._ranking if list(map(id, self)) == list(map(id, self._own())) else None

    def __getitem__(self, key: Any) -> Any:
        return (
            dict(zip(self.names, self._own(), strict=True))[key] if isinstance(key, str) else super().__getitem__(key)
        )

    def _blocks(self) -> list[Block]:
        return value_blocks(dict(zip(self.names, self, strict=True))) if self.ranked() else super()._blocks()


@entry_point
def get_models(object: ModelSelection, subset: Any = None, *, env: Env = None) -> ModelList:
    """Fit the models of a selection table, as MuMIn's `get.models` does.

    Args:
        object: The result of `dredge` or `model_sel`.
        subset: The rows to fit, as an R expression, a mask, or row numbers from 1. The default is all.
        env: As in `lm`.

    Returns:
        A list of the fitted models.

    Examples:
        >>> formula(get_models(dredge(lm("mpg ~ wt + qsec + drat", mtcars)), 1)[0])
        mpg ~ qsec + wt + 1
    """
    if not isinstance(object, ModelSelection):
        raise not_a_table(object, "get_models")
    return ModelList(object.ranked(object.rows_where(subset, caller_of(env))))


def not_a_table(object: Any, function: str) -> RStepError:
    return RStepError(
        f"{function} takes a selection table, not a {type(object).__name__}. To keep a part of one as a table, use "
        'table.subset("delta < 2") or table.head(n)'
    )


@entry_point
def model_sel(
    object: Any = None,
    *others: Any,
    rank: Any = None,
    rank_args: Mapping[str, Any] | None = None,
    beta: str | bool | None = None,
    extra: Any = None,
    env: Env = None,
    **named: Any,
) -> ModelSelection:
    """Rank fitted models, as MuMIn's `model.sel` does. They must share their rows, response and strata.

    REML fits are refitted by maximum likelihood, unless all the models are such and have the same fixed effects.

    Args:
        object: A fitted model, a list or dict of them, or a selection table, which is ranked afresh.
        *others: More fitted models.
        rank: As in `dredge`.
        rank_args: A dict of arguments for `rank`.
        beta: As in `dredge`.
        extra: As in `dredge`.
        env: As in `lm`.
        **named: More fitted models, under the names that their rows are to have.

    Returns:
        A `ModelSelection`, with the best model first.

    Examples:
        >>> list(model_sel(power=lm("mpg ~ hp", mtcars), weight=lm("mpg ~ wt", mtcars)).index)
        ['weight', 'power']
    """
    given = [] if object is None else [object]
    caller = caller_of(env)
    ranking = ranking_of([*given, *others], named, Asked(rank, rank_args, beta, extra), "model_sel", caller)
    return ModelSelection.of(ranking)


class Asked:
    """The arguments that say what to compute of each model. If none is given, a table's own numbers stand."""

    def __init__(self, rank: Any = None, rank_args: Any = None, beta: Any = None, extra: Any = None, **errors: Any):
        self.rank, self.rank_args, self.beta, self.extra, self.errors = rank, rank_args, beta, extra, errors
        if rank_args is not None and not isinstance(rank_args, Mapping):
            raise RStepError("'rank_args' must be a dict, as in dict(chat=2)")

    def __bool__(self) -> bool:
        return any(
            each is not None for each in (self.rank, self.rank_args, self.beta, self.extra, *self.errors.values())
        )


def ranking_of(objects: list[Any], named: Mapping[str, Any], asked: Asked, function: str, caller: Caller) -> Ranking:
    """Rank fitted models, a list or dict of them, or a table. Refuse models that cannot be compared."""
    alone = objects[0] if len(objects) == 1 and not named else None
    if isinstance(alone, ModelSelection | ModelList) and (known := alone.ranked()) is not None:
        return reranked(known, asked, caller) if asked else known
    if isinstance(alone, pd.DataFrame):
        raise not_a_table(alone, function)
    if isinstance(alone, Mapping):
        pairs = [(str(name), model) for name, model in alone.items()]
    elif isinstance(alone, list | tuple):
        pairs = [(str(number), model) for number, model in enumerate(alone, 1)]
    else:
        pairs = [(caller.name_of(model) or str(i), model) for i, model in enumerate(objects, 1)] + list(named.items())
    if not pairs:
        raise RStepError(f"{function} needs at least one fitted model")
    labels = [label for label, _ in pairs]
    labels = [f"{label}.{n}" if (n := labels[:i].count(label)) else label for i, label in enumerate(labels)]
    models = [searchable(model, function, caller) for _, model in pairs]
    for label, model in zip(labels[1:], models[1:], strict=True):
        refusal = f"the criteria of {quoted([labels[0], label])} cannot be compared"
        if fault := _difference_in_rows(models[0], model):
            raise other_rows(f"{refusal}: {fault}", gaps_among(models))
        if fault := _difference_in_responses(models[0], model) or _difference_in_strata(models[0], model):
            raise DataError(f"{refusal}: {fault}")
        if getattr(models[0], "omits_saturated", False) != getattr(model, "omits_saturated", False):
            raise DataError(f"{refusal}: with nAGQ above 1 a log-likelihood lacks a constant. Fit all with nAGQ=1")
    if len(set(map(_restriction, models))) > 1:
        models = by_maximum_likelihood(models)
    measures = Measures(
        asked.rank, asked.rank_args or {}, asked.extra, Estimator.of(asked.beta, **asked.errors), caller
    )
    return _ranking(models, pd.Index(labels, dtype=object), measures).best_first()


def reranked(old: Ranking, asked: Asked, caller: Caller) -> Ranking:
    """Rank the same models again, and keep whatever was not asked for anew."""
    estimator = Estimator.of(old.estimator.beta if asked.beta is None else asked.beta, **asked.errors)
    estimator = replace(estimator, dispersion=old.estimator.dispersion) if estimator.dispersion is None else estimator
    keeps_rank = asked.rank is None and asked.rank_args is None
    rank = old.criterion if asked.rank is None else asked.rank
    if keeps_rank:
        rank = "AIC"  # The old criterion may need arguments that were not kept, and these values go unused.
    measures = Measures(rank, asked.rank_args or {}, asked.extra, estimator, caller)
    if measures.need_models or estimator != old.estimator:
        models = map(old.source.model, range(len(old)))
        fits = measures.fits_of((model.for_user, model.model_terms) for model in models)
    else:
        fits = old.fits.take(np.arange(len(old)))
    values, extras = measures.columns(fits, cache(lambda: null_likelihood(old.source.model(0))))
    new = replace(old, fits=fits, estimator=estimator, extras=old.extras | extras)
    if not keeps_rank:
        new = replace(new, criterion=measures.name, criterion_call=measures.call, values=values)
    return new.best_first()


def _ranking(models: list[Searchable], labels: pd.Index, measures: Measures) -> Ranking:
    if measures.counts_observations:
        for model in models:
            check_zero_weights(model)
    fits = measures.fits_of((model.for_user, model.model_terms) for model in models)
    values, extras = measures.columns(fits, cache(partial(null_likelihood, models[0])))
    terms, present = _terms_met(models)
    name, call = measures.name, measures.call
    return Ranking(
        Listed(models), labels, terms, present, fits, measures.estimator, name, call, values, extras, _traits(models)
    )


def _terms_met(models: list[Searchable]) -> tuple[list[str], np.ndarray]:
    """Return the terms in the order in which the models bring them in, and which models have each."""
    own = [column_terms(model.model_terms, sorted_parts([model.model_terms])) for model in models]
    terms = sorted(dict.fromkeys(term for each in own for term in each), key=lambda term: term != INTERCEPT)
    present = np.array([[term in each for term in terms] for each in own], dtype=bool)
    return terms, present.reshape(len(models), len(terms))


def _restriction(model: Any) -> frozenset[str] | None:
    """Return the columns that a REML fit has taken out of its likelihood, and None for any other fit."""
    return frozenset(in_one_order(model.design.names, model.model_terms)) if getattr(model, "is_REML", False) else None


def _in_memory(*models: Any) -> bool:
    return all(hasattr(model, "frame") and model.frame.in_memory for model in models)


def _difference_in_rows(first: Any, other: Any) -> str | None:
    if first.nobs != other.nobs:
        return f"they have {first.nobs} and {other.nobs} observations"
    return "they use different rows" if _in_memory(first, other) and has_other_rows(first, other) else None


def _difference_in_responses(first: Any, other: Any) -> str | None:
    same_rows = "Fit them to the same rows, after dropping those with missing values"
    labels = [model.model_terms.response and model.model_terms.response.label for model in (first, other)]
    responses = f"their responses are {quoted(labels)}. Likelihoods of different responses have different scales"
    if not _in_memory(first, other):
        return responses if labels[0] != labels[1] else None
    ours, theirs = map(_response, (first, other))
    if ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=1e-12, atol=0):
        return None
    return responses if labels[0] != labels[1] else f"their values of {quoted(labels[:1])} differ. {same_rows}"


def _response(model: Any) -> np.ndarray:
    """Return the values of the response as numbers, in the order of the rows' places in the data."""
    value = model.frame.value(model.model_terms.response)
    values = np.asarray(getattr(value, "codes", None) if hasattr(value, "codes") else value.values)
    values = np.unique(values, return_inverse=True)[1] if values.dtype == object else values
    return values[np.argsort(model.frame.rows, kind="stable")]


def _difference_in_strata(first: Searchable, other: Searchable) -> str | None:
    """Say how the strata differ, if they do. Their rows decide, so strata(a, b) is strata(a) + strata(b)."""
    if not (first.strata_variables or other.strata_variables):
        return None
    if _in_memory(first, other) and np.array_equal(_strata(first), _strata(other)):
        return None
    ours, theirs = (quoted(v.label for v in model.strata_variables) or "none" for model in (first, other))
    return (
        f"their strata differ ({ours} against {theirs}). Finer strata raise a partial likelihood whatever the fit, so "
        "give every model the same"
    )


def _strata(model: Any) -> np.ndarray:
    """Return, for each row, the place of the first row in its stratum."""
    codes = [as_factor(model.frame.value(variable)).codes for variable in model.strata_variables]
    table = np.column_stack([np.zeros(len(model.frame)), *codes])[np.argsort(model.frame.rows, kind="stable")]
    _, firsts, strata = np.unique(table, axis=0, return_index=True, return_inverse=True)
    return firsts[strata.ravel()]


def _traits(models: Sequence[Any]) -> dict[str, np.ndarray]:
    """Return a column for the family, the class and each argument, where those differ among the models."""
    rows = []
    for model in models:
        request, family = getattr(model, "request", None), getattr(model, "family", None)
        kind = request.function.__name__ if request else type(model.for_user).__name__
        is_gaussian = getattr(model, "is_least_squares", False) or getattr(model, "has_scale", False)
        row = {"family": "gaussian(identity)" if is_gaussian else None}
        if hasattr(family, "link"):
            row["family"] = f"{family.family}({family.link})".replace(")(", ",")  # type: ignore[union-attr]
        # A class that only inherits R's name goes by its function's, which tells it from its parent.
        row["class"] = vars(type(model)).get("r_class", (kind,))[0]
        for name, node in request.shown.items() if request else ():
            is_number = isinstance(node, Constant) and node.kind == "double" and node.value is not None
            if name not in ("formula", "family"):
                row[name.replace("_", ".")] = (
                    format_number(round_significant(node.value, 3)) if is_number else deparse(node)
                )
        rows.append(row)
    columns = {name: [row.get(name) for row in rows] for row in rows for name in row}
    return {name: np.array(column, dtype=object) for name, column in columns.items() if len(set(column)) > 1}


@entry_point
def sw(x: Any) -> TermWeights:
    """Sum the weights of the models that have each term, as MuMIn's `sw` does.

    Args:
        x: A selection table, a model average or a list of fitted models.

    Returns:
        The sum for each term, which prints with the number of models that have it.

    Examples:
        >>> sw(dredge(lm("mpg ~ wt + qsec + drat", mtcars)))
                             wt   qsec drat
        Sum of weights:      1.00 0.99 0.40
        N containing models:    4    4    4
    """
    if isinstance(own := getattr(x, "sw", None), TermWeights):
        return own
    ranking = ranking_of([x], {}, Asked(), "sw", caller_of(None))
    if len(ranking) < 2:
        raise RStepError("argument consists of only one model, whose terms all have a weight of 1: give several")
    terms, present = (ranking.terms, ranking.estimated()) if isinstance(x, ModelSelection) else formula_terms(ranking)
    return TermWeights.of(terms, present, ranking.weights)


def formula_terms(ranking: Ranking) -> tuple[list[str], np.ndarray]:
    """Return the models' terms, aliased or not, in the order of `dredge`, and which models have each."""
    source = ranking.source
    models = [m.model_terms for m in source.models] if isinstance(source, Listed) else [source.whole.model_terms]
    terms = [part.label for part in sorted_parts(models)]
    return terms, ranking.present[:, [ranking.terms.index(term) for term in terms]]
