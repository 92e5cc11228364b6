"""`concordance` of R's survival package."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, one_of, whole_number
from rstep.design.caller import Caller, Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import DataError, DataWarning, RDifferenceWarning, RStepError, UnsupportedError, quoted, warn
from rstep.formulas.formula import is_formula
from rstep.language.deparse import deparse_wrapped
from rstep.language.syntax import Argument, Call, Name, Node
from rstep.models.cox.concordance import COUNTS, Pairs
from rstep.models.cox.fit import CoxFit
from rstep.models.cox.problem import with_near_ties_joined
from rstep.models.cox.risk_sets import RiskSets
from rstep.models.dispatch import adopted, no_method
from rstep.models.regression.model import Regression
from rstep.models.request import Request, shown_argument
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.printing.results import Matrix
from rstep.survival.concordance_result import Agreement, Concordance
from rstep.survival.kaplan_meier import KaplanMeier
from rstep.survival.scored_rows import ScoredRows, of_fit, of_formula

_FOR_FORMULAS = ("data", "weights", "subset", "na_action", "reverse")


class _Options(NamedTuple):
    ymin: float | None
    ymax: float | None
    timewt: str
    timefix: bool


@entry_point
def concordance(
    object: Any,
    *others: Any,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    newdata: Any = None,
    cluster: None = None,
    ymin: float | None = None,
    ymax: float | None = None,
    timewt: str = "n",
    influence: int = 0,
    ranks: bool = False,
    reverse: bool = False,
    timefix: bool = True,
    keepstrata: bool | int = 10,
    env: Env = None,
) -> Concordance:
    """Find how often predictions put pairs of rows in the order of their responses, as survival's `concordance` does.

    Args:
        object: A Cox, linear or generalised linear model, or a formula such as "Surv(time, status) ~ score".
        *others: More fits to the same rows, or after a formula its data.
        data: For a formula, as in `lm`.
        weights: For a formula, as in `lm`.
        subset: For a formula, as in `lm`.
        na_action: For a formula, as in `lm`.
        newdata: For fits, rows on which to judge them. These need the response too.
        cluster: Not supported.
        ymin: Responses below this count as equal to it.
        ymax: Events after this are not counted.
        timewt: The weight of each time of events: "n" for Harrell's C, "S" for Peto's, "S/G" or "n/G2" for Uno's, or
            "I" for equal weights.
        influence: 1 adds each row's influence as `dfbeta`, 2 its counts as `influence`, and 3 both.
        ranks: Not supported.
        reverse: For a formula, whether a higher predictor means a shorter time, as a Cox model's does.
        timefix: Whether responses that differ only by rounding error count as tied.
        keepstrata: The most strata for which to give separate counts, or True for any number.
        env: As in `lm`.

    Returns:
        A `Concordance`.

    Examples:
        >>> round(concordance(coxph("Surv(qsec, am) ~ wt + hp", mtcars)).concordance, 3)
        0.871
    """
    given = {
        "data": data, "weights": weights, "subset": subset, "na_action": na_action, "newdata": newdata, "ymin": ymin,
        "ymax": ymax, "timewt": timewt, "influence": influence, "reverse": reverse, "timefix": timefix,
        "keepstrata": keepstrata,
    }  # fmt: skip
    if cluster is not None or flag("ranks", ranks):
        name = "ranks" if cluster is None else "cluster"
        raise UnsupportedError(f"{name!r} is not supported: influence=1 gives each row's part as dfbeta")
    options = _Options(
        None if ymin is None else number("ymin", ymin),
        None if ymax is None else number("ymax", ymax),
        one_of("timewt", timewt, ("n", "S", "S/G", "n/G2", "I")),
        flag("timefix", timefix),
    )
    caller, omitted = caller_of(env), 0
    if is_formula(object):
        if newdata is not None or len(others) > (data is None):
            raise RStepError("a formula takes one frame as 'data', and no 'newdata': give other arguments by name")
        given["data"] = others[0] if others else data
        request = Request(concordance).changed({"formula": object, **{k: given[k] for k in _FOR_FORMULAS[:4]}}, caller)
        scored, omitted = of_formula(request, flag("reverse", reverse))
        names, rows, method, shown = list(scored), list(scored.values()), "formula", dict(request.shown)
        leading = [shown.pop("formula")]
    else:
        if misplaced := [name for name in _FOR_FORMULAS if given[name] is not None and given[name] is not False]:
            raise RStepError(f"{quoted(misplaced)} is for a formula: a fit takes its own rows, or 'newdata'")
        rows, method = _of_fits([adopted(one, env) for one in (object, *others)], newdata)
        names = [caller.name_of(one) or f"fit{place}" for place, one in enumerate((object, *others), 1)]
        leading, shown = [Name(name) for name in names], {}
    influence = whole_number("influence", influence, 0, 3)
    if influence > 1 and len(rows) > 1:
        raise UnsupportedError("influence=2 or 3 is not supported for several predictors: use 1, or take each alone")
    most = np.inf if keepstrata is True else 0 if keepstrata is False else number("keepstrata", keepstrata)
    if (ymin, ymax) != (None, None) and rows[0].strata is not None and len(rows[0].strata.levels) > most:
        warn("R misplaces 'ymin' and 'ymax' in most strata if there are more than 'keepstrata'", RDifferenceWarning)
    found = [_agreement(each, options, most if len(rows) == 1 else 0) for each in rows]
    return Concordance(names, found, influence, omitted, _call(method, leading, shown, given, caller))


def _call(method: str, leading: Sequence[Node], shown: dict[str, Node], given: dict[str, Any], caller: Caller) -> str:
    arguments = [Argument(leading[0], "object"), *map(Argument, leading[1:])]
    for name, value in given.items():
        default = Request(concordance)[name]
        if value is not None and (default is None or value != default):
            arguments.append(Argument(shown.get(name) or shown_argument(name, value, caller), name.replace("_", ".")))
    return deparse_wrapped(Call(f"concordance.{method}", tuple(arguments)))


def _of_fits(fits: list[Any], newdata: Any) -> tuple[list[ScoredRows], str]:
    """Return each fit's rows, and the class whose method R would call."""
    if not isinstance(fits[0], CoxFit | Regression):
        raise no_method(fits[0], "concordance", "it takes a formula, or a result of coxph, lm or glm")
    kind = CoxFit if isinstance(fits[0], CoxFit) else Regression
    if not all(isinstance(fit, kind) for fit in fits):
        raise RStepError("argument is not an appropriate fit object: give fits of one kind, and new rows as newdata=")
    first, *rest = rows = [of_fit(fit, newdata) for fit in fits]
    if any(len(other.risks) != len(first.risks) for other in rest):
        raise DataError("all models must have the same sample size: fit them to the rows that are complete for all")
    if not all(np.array_equal(other.weights, first.weights) for other in rest):
        raise DataError("all models must have the same weight vector")
    if rest and (first.weights != 1).any():
        warn(
            "R applies the weights once too often in the variance for several fits",
            RDifferenceWarning,
        )
    if not all(np.array_equal(o.times, first.times) and np.array_equal(o.status, first.status) for o in rest):
        warn("models do not have the same response vector", DataWarning)
    return rows, "coxph" if kind is CoxFit else "lm"


def _agreement(rows: ScoredRows, options: _Options, most_strata: float) -> Agreement:
    times, status = (with_near_ties_joined(rows.times) if options.timefix else rows.times).copy(), rows.status
    if options.ymin is not None:
        times[:, -1] = np.maximum(times[:, -1], options.ymin)
    if options.ymax is not None:
        status = status & (times[:, -1] <= options.ymax)
    strata = np.zeros(len(times), dtype=np.intp) if rows.strata is None else rows.strata.codes.astype(np.intp)
    sets = RiskSets(times[:, 0] if times.shape[1] == 2 else None, times[:, -1], status, strata)
    order, emphasis = sets.order, None
    if rows.is_survival and options.timewt != "n":
        if (np.bincount(strata, rows.status) == 1).any():
            warn("R ignores 'timewt' in a stratum that has only one event, and rstep does not", RDifferenceWarning)
        emphasis = _emphasis(times, status, rows.weights, strata, options.timewt)[order[sets.events]]
    # Ranks within strata have fewer binary digits, each of which costs a pass.
    risks = rows.risks if rows.strata is None else pd.Series(rows.risks).groupby(strata).rank("dense").to_numpy()
    pairs, by_stratum = Pairs(sets, risks[order], rows.weights[order], emphasis), None
    if rows.strata is not None and 1 < len(rows.strata.levels) <= most_strata:
        sums = [np.bincount(strata[order], each * pairs.weights / 2) for each in pairs.partners]
        by_stratum = Matrix(np.transpose(sums), rows.strata.levels, COUNTS)
    (share, influence), places = pairs.share(), np.empty_like(order)
    places[order] = np.arange(len(order))
    return Agreement(
        share, pairs.counts(), by_stratum, pairs.null_variance(), influence[places], pairs.partners.T[places]
    )


def _emphasis(times: Floats, status: Mask, weights: Floats, strata: Positions, timewt: str) -> Floats:
    """Return the weight of each row's time as a multiple of Harrell's, which is the weight at risk."""
    if times.shape[1] == 2 and timewt in ("S/G", "n/G2"):
        raise UnsupportedError(f"{timewt} timewt option not supported for (time1, time2) data: use 'n', 'S' or 'I'")
    curve = KaplanMeier(times, status, weights, strata)
    at_risk = curve.at_risk[curve.timeline.exits]
    if timewt == "I":
        return 1 / at_risk
    # This is one over the chance of being uncensored so far.
    inverse = np.bincount(strata, weights)[strata] * curve.survival_before() / at_risk
    return inverse if timewt == "S" else inverse**2
