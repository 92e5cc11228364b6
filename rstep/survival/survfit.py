"""`survfit` of R's survival package, for a formula or a Cox model."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

import numpy as np

from rstep.arguments import flag, number, one_of, whole_number
from rstep.design.caller import Env, caller_of
from rstep.design.frame import plain_name
from rstep.entry_point import entry_point
from rstep.errors import DataError, DataWarning, RDifferenceWarning, RStepError, UnsupportedError, quoted, warn
from rstep.language.syntax import Name
from rstep.models.cox.fit import CoxFit
from rstep.models.dispatch import adopted
from rstep.models.request import Request
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.survival.cox_curves import cox_steps
from rstep.survival.curves import SurvivalCurves
from rstep.survival.groups import SurvivalRows
from rstep.survival.kaplan_meier import KaplanMeier
from rstep.survival.steps import CONF_TYPES, Steps, limits

_TYPES = {"kaplan-meier": (1, 1), "fleming-harrington": (2, 1), "fh2": (2, 2)}
_FOR_FORMULAS = ("data", "weights", "subset", "na_action", "robust", "timefix", "type")
_FOR_MODELS = ("newdata", "censor")


def _with_new_rows_second(function: Callable[..., SurvivalCurves]) -> Callable[..., SurvivalCurves]:
    """Make the function take a second unnamed argument after a Cox model for `newdata`, as R does."""

    @wraps(function)
    def called(*arguments: Any, **keywords: Any) -> SurvivalCurves:
        if len(arguments) == 2 and hasattr(arguments[0], "predict") and "newdata" not in keywords:
            return function(arguments[0], newdata=arguments[1], **keywords)
        return function(*arguments, **keywords)

    return called


@_with_new_rows_second
@entry_point
def survfit(
    formula: Any,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    *,
    newdata: Any = None,
    stype: int | None = None,
    ctype: int | None = None,
    robust: bool | None = None,
    timefix: bool = True,
    se_fit: bool = True,
    conf_int: float | None = None,
    conf_type: str | None = None,
    censor: bool = True,
    start_time: float | None = None,
    type: str | None = None,
    env: Env = None,
) -> SurvivalCurves:
    """Estimate Kaplan-Meier curves, or predict curves from a Cox model, as survival's `survfit` does.

    Args:
        formula: A formula such as "Surv(time, status) ~ sex", which gives a curve for each combination of the
            variables on its right. Or a result of `coxph`.
        data: As in `lm`.
        weights: Case weights. If any is not a whole number, the variance is the robust one.
        subset: As in `lm`.
        na_action: As in `lm`.
        newdata: For a Cox model, a row for each curve. It may be the second argument. Without it, the curve is that at
            the model's `means`. Rows that lack the variables of the strata get a curve in each stratum.
        stype: 1 for the product-limit estimate, or 2 for the exponential of minus the cumulative hazard. The default
            is 1, but a Cox model has only 2.
        ctype: 2 corrects the cumulative hazard for ties, and 1 does not. The default is 2 only for a Cox model with
            Efron's ties.
        robust: Whether the variance is the infinitesimal jackknife's.
        timefix: Whether times that differ only by rounding error count as tied.
        se_fit: Whether to compute standard errors and limits.
        conf_int: The level of the limits, 0.95 by default.
        conf_type: Their scale: "log" (the default), "log-log", "plain", "logit", "arcsin" or "none".
        censor: For a Cox model, whether to keep the times without events.
        start_time: For a formula, the curves are for those who are still there at this time.
        type: An older way to give `stype` and `ctype`: "kaplan-meier", "fleming-harrington" or "fh2".
        env: As in `lm`.

    Returns:
        A `SurvivalCurves`.

    Examples:
        >>> survfit("Surv(qsec, am) ~ vs", mtcars)
        Call: survfit(formula = Surv(qsec, am) ~ vs, data = mtcars)
        <BLANKLINE>
              n events median 0.95LCL 0.95UCL
        vs=0 18      6     NA    17.0      NA
        vs=1 14      7   19.9    18.6      NA
    """
    given = {
        "data": data, "weights": weights, "subset": subset, "na_action": na_action, "newdata": newdata, "stype": stype,
        "ctype": ctype, "robust": robust, "timefix": timefix, "se_fit": se_fit, "conf_int": conf_int,
        "conf_type": conf_type, "censor": censor, "start_time": start_time, "type": type,
    }  # fmt: skip
    fit, caller = adopted(formula, env), caller_of(env)
    is_model = isinstance(fit, CoxFit)
    if not is_model and hasattr(fit, "predict"):
        raise UnsupportedError(f"no 'survfit' method for a {fit.__class__.__name__}: give a formula or a Cox model")
    request = Request(survfit).changed(given if is_model else {"formula": formula, **given}, caller)
    if unused := [name for name in (_FOR_FORMULAS if is_model else _FOR_MODELS) if name in request.shown]:
        remedy = "a Cox model takes other rows as 'newdata'" if is_model else "it is for a Cox model"
        raise RStepError(f"unused argument {quoted(unused)}: {remedy}")
    level = 0.95 if conf_int is None or conf_int is False else number("conf_int", conf_int, 1e-12, 1 - 1e-12)
    scale = "none" if conf_int is False else one_of("conf_type", conf_type or "log", CONF_TYPES)
    if not is_model:
        return _of_formula(request, level, scale)
    request = replace(request, shown={**request.shown, "formula": Name(caller.name_of(formula) or "fit")})
    return _of_model(fit, request, newdata, level, scale)


def _kept(request: Request, times: Floats, groups: Positions) -> tuple[Mask, float]:
    """Return the rows that last until any `start_time`, and the time at which the curves start."""
    if request["start_time"] is None:
        return np.ones(len(times), dtype=bool), min(0.0, float(times.min()))
    start = number("start_time", request["start_time"])
    kept = times[:, -1] >= start
    if not np.bincount(groups, kept).all():
        raise DataError("start.time has removed all observations from at least one curve: give an earlier one")
    return kept, start


def _method(request: Request, name: str, default: int) -> int:
    return default if request[name] is None else whole_number(name, request[name], 1, 2)


def _of_formula(request: Request, level: float, scale: str) -> SurvivalCurves:
    stype, ctype = _method(request, "stype", 1), _method(request, "ctype", 1)
    if request["type"] is not None:
        if request.given.keys() & {"stype", "ctype"}:
            raise RStepError("'type' is an older way to give 'stype' and 'ctype': give one or the other")
        stype, ctype = _TYPES[one_of("type", request["type"], list(_TYPES))]
    rows = SurvivalRows(request)
    if rows.terms.offsets:
        warn("Offset term ignored: these curves have no linear predictor", DataWarning)
    robust = bool(np.any(rows.weights % 1)) if request["robust"] is None else flag("robust", request["robust"])
    if request["robust"] and rows.times.shape[1] == 2:
        raise UnsupportedError("robust=True needs a cluster or id for start-stop data, and those are not supported")
    groups, labels = rows.groups(rows.variables)
    kept, origin = _kept(request, rows.times, groups)
    found = KaplanMeier(rows.times[kept], rows.status[kept], rows.weights[kept], groups[kept])
    estimates = {name: values[:, None] for name, values in found.estimates(stype, ctype, robust).items()}
    logse = stype == 2 or not robust
    if flag("se_fit", request["se_fit"]):
        estimates |= limits(estimates["surv"], estimates["std.err"], level, scale, logse)
        if robust and stype != ctype:
            warn(
                "where 'stype' and 'ctype' differ, R mistakes the scale of its robust errors, and so gives other "
                "limits and another summary",
                RDifferenceWarning,
            )
    else:
        del estimates["std.err"], estimates["std.chaz"]
    records = np.bincount(groups[kept])
    steps = Steps(found.counts, estimates, found.timeline.bounds, records, labels if len(labels) > 1 else None)
    curves = SurvivalCurves(steps, request.call(), origin, level, scale)
    curves.omitted, curves.logse = rows.omitted, logse
    curves.variables = tuple(map(plain_name, rows.variables))
    return curves


def _of_model(fit: CoxFit, request: Request, newdata: Any, level: float, scale: str) -> SurvivalCurves:
    if _method(request, "stype", 2) == 1:
        raise UnsupportedError("stype=1 is not supported for a Cox model: leave it out, as the default is close to it")
    if request["start_time"] is not None:
        raise UnsupportedError(
            "'start_time' is not supported for a Cox model: divide a curve by its value at that time"
        )
    efron, se_fit = _method(request, "ctype", 1 + (fit.method == "efron")) == 2, flag("se_fit", request["se_fit"])
    steps, origin = cox_steps(fit, newdata, efron, se_fit), min(0.0, float(fit.problem.times[:, -1].min()))
    if not flag("censor", request["censor"]):
        steps = steps.where(steps.counts["n.event"] > 0)
        if steps.strata and not np.diff(steps.bounds).all():
            warn("with censor=FALSE, R mixes up the curves if a stratum has no event", RDifferenceWarning)
    if se_fit:
        found = limits(steps.estimates["surv"], steps.estimates["std.err"], level, scale)
        steps = replace(steps, estimates=steps.estimates | found)
    return SurvivalCurves(steps, request.call(), origin, level, scale)
