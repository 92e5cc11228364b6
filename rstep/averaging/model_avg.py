"""`model_avg`: coefficients and predictions averaged over models (Burnham and Anderson 2002, 2004)."""

from collections import Counter
from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np

from rstep.arguments import flag
from rstep.averaging.average import ModelAverage
from rstep.averaging.conditions import parsed
from rstep.averaging.model_sel import Asked, ModelList, formula_terms, ranking_of, reranked, with_fitted_models
from rstep.averaging.own_classes import check_something_to_average
from rstep.averaging.ranking import Ranking
from rstep.averaging.table import ModelSelection
from rstep.design.caller import Caller, Env, caller_of
from rstep.design.matrix import INTERCEPT
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, RDifferenceWarning, RStepError, warn
from rstep.language.deparse import deparse_wrapped
from rstep.language.syntax import Argument, Call, Constant, Name, Node
from rstep.models.request import shown_argument


@entry_point
def model_avg(
    object: Any,
    *others: Any,
    subset: Any = None,
    fit: bool = False,
    beta: str | bool | None = None,
    rank: Any = None,
    rank_args: Mapping[str, Any] | None = None,
    revised_var: bool = True,
    dispersion: float | None = None,
    ct_args: Mapping[str, Any] | None = None,
    env: Env = None,
) -> ModelAverage:
    """Average several models by their weights, as MuMIn's `model.avg` does.

    Args:
        object: A selection table, or fitted models as in `model_sel`.
        *others: As in `model_sel`.
        subset: The models of a table to use, as in its method `subset`. It may also be the second argument.
        fit: Whether to fit a table's models now. Otherwise `predict` and `vcov` fit them when they are needed.
        beta: As in `model_sel`.
        rank: As in `model_sel`.
        rank_args: As in `model_sel`.
        revised_var: Whether to use the standard errors of Burnham and Anderson (2004), rather than those of 2002.
        dispersion: A known dispersion, for the standard errors of a glm.
        ct_args: As in `dredge`.
        env: As in `lm`.

    Returns:
        A `ModelAverage`.

    Examples:
        >>> coef(model_avg(dredge(lm("mpg ~ wt + qsec + drat", mtcars)), subset="delta < 4"), full=True)
        (Intercept)        qsec          wt        drat
         16.4034427   0.9360045  -4.7877463   0.6628687
    """
    caller, asked = caller_of(env), Asked(rank, rank_args, beta, dispersion=dispersion, ct_args=ct_args)
    refits, is_table = flag("fit", fit) or bool(asked), isinstance(object, ModelSelection)
    if dispersion is not None:
        warn("with 'dispersion', R gives all models the same weight. rstep keeps their own", RDifferenceWarning)
    if is_table:
        if len(others) > 1 or (others and subset is not None):
            raise RStepError("model_avg takes one table, and then its subset: give the other arguments by name")
        if others:
            subset, others = others[0], ()
        ranking = object.ranked(object.rows_where(subset, caller))
        ranking = with_fitted_models(ranking) if refits else ranking
        ranking = reranked(ranking, asked, caller) if asked else ranking
    elif subset is not None:
        raise RStepError("'subset' is for a selection table: use model_avg(model_sel(models), subset=...)")
    else:
        ranking = ranking_of([object, *others], {}, asked, "model_avg", caller)
    if (failed := np.isnan(ranking.values)).any():
        warn(f"{failed.sum()} of the models have no {ranking.criterion}, and are left out of the average", FitWarning)
        ranking = ranking.take(np.flatnonzero(~failed))
    if len(ranking) < 2:
        raise RStepError(f"only {len(ranking)} model supplied. Nothing to do: widen the subset, or use get_models")
    check_something_to_average(ranking)
    if not np.isfinite(ranking.values.min()):
        raise RStepError(f"the best {ranking.criterion} is infinite, so the models have no weights: use fewer terms")
    terms, present = (ranking.terms, ranking.estimated()) if is_table and not refits else formula_terms(ranking)
    used = [j for j, term in enumerate(terms) if term != INTERCEPT and present[:, j].any()]
    terms, present = [terms[j] for j in used], present[:, used]
    if is_table:
        given = []
    elif others:
        given = [object, *others]
    else:
        given = list(object.values() if isinstance(object, Mapping) else object)
    shown = {"beta": beta, "rank": rank, "rank.args": rank_args, "dispersion": dispersion, "ct.args": ct_args}
    shown["revised.var"] = None if flag("revised_var", revised_var) else False
    call = _call(object, others, subset, is_table and refits, shown, caller)
    return ModelAverage(ranking, _codes(present, _given_order(ranking, given)), terms, present, call, bool(revised_var))


def _given_order(ranking: Ranking, given: list[Any]) -> list[int]:
    """Return the rows in the order in which the user gave their models."""
    if not given:
        return list(range(len(ranking)))
    places = {id(model): place for place, model in enumerate(given)}
    return sorted(range(len(ranking)), key=lambda row: places.get(id(ranking.source.model(row).for_user), row))


def _codes(present: np.ndarray, order: list[int]) -> list[str]:
    """Name each model by the numbers of its terms. Models with the same terms are lettered in this order."""
    joint = "+" if present.shape[1] > 9 else ""
    digits = [str(j + 1) for j in range(present.shape[1])]
    codes = [joint.join(compress(digits, row)) for row in present.tolist()]
    counts, seen = Counter(codes), Counter[str]()
    for row in order:
        if counts[code := codes[row]] > 1:
            codes[row] += chr(ord("a") + seen[code]) if seen[code] < 26 else f".{seen[code] + 1}"
            seen[code] += 1
    return [code or "(Null)" for code in codes]


def _call(object: Any, others: tuple[Any, ...], subset: Any, refits: bool, rest: dict[str, Any], caller: Caller) -> str:
    def shown(value: Any, name: str = "object") -> Node:
        is_result = isinstance(value, ModelSelection | ModelList)
        return Name(caller.name_of(value) or name) if is_result else shown_argument(name, value, caller)

    arguments = [Argument(shown(object), "object"), *(Argument(shown(other)) for other in others)]
    if isinstance(subset, str):
        arguments.append(Argument(parsed(subset), "subset"))
    elif subset is not None or refits:
        arguments.append(Argument(Constant(None, "logical") if subset is None else shown(subset, "subset"), "subset"))
    if refits:
        arguments = [Argument(Call("get.models", tuple(arguments)), "object")]
    arguments += [Argument(shown(value, name), name) for name, value in rest.items() if value is not None]
    return deparse_wrapped(Call("model.avg", tuple(arguments)))
