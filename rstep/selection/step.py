"""R's `step`."""

import math
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number, one_of
from rstep.errors import FitWarning, RStepError, warn
from rstep.formulas.scope import Scope
from rstep.formulas.update import warn_if_r_drops_parentheses
from rstep.models.entry_point import entry_point
from rstep.models.model import Model, fitted_model
from rstep.number_format import NA, format_number, round_decimals
from rstep.printing.coefficients import anova_table
from rstep.printing.results import ListMatrix, PlainMatrix, Table
from rstep.search.criterion_rule import CriterionRule
from rstep.search.fitter import warn_of_zero_weights
from rstep.search.stepwise import Reached, Weighed, search
from rstep.selection.scopes import read_bounds


@entry_point
def step(
    object: Any,
    scope: Any = None,
    scale: float = 0,
    direction: str | None = None,
    trace: float = 1,
    keep: Callable[[Any, float], Any] | None = None,
    steps: float = 1000,
    k: float = 2,
    *,
    test: str = "none",
) -> Any:
    """Choose a model by AIC, one term at a time. Returns the fitted model, with the path in `.anova`.

    scope: the upper model, or dict(lower=..., upper=...). Each is a formula, in which `.` is the starting model,
        or a fitted model.
    scale: a known error variance, which makes the criterion of a linear model Mallows' Cp.
    direction: "both", "backward" or "forward". The default is "both" with a scope and "backward" without.
    trace: 0 prints nothing.
    keep: a function of each model on the path and its AIC. The results are the columns of `.keep`.
    steps: the most moves to make.
    k: the penalty per coefficient; log(n) selects by BIC.
    test: a test to show in the trace, as in `add1`. It does not affect the choice.
    """
    model, lower, upper = read_bounds(fitted_model(object, "step"), scope)
    way = one_of("direction", direction or ("backward" if scope is None else "both"), ("both", "backward", "forward"))
    tracing, steps = number("trace", trace) != 0, steps if steps == math.inf else number("steps", steps)
    if keep is not None and not callable(keep):
        raise RStepError("'keep' must be a function of a fitted model and its AIC")
    fitter = model.fitter()
    bounds = Scope(lower.terms if lower else (), upper.terms if upper else ())
    settings = number("scale", scale, 0), number("k", k), one_of("test", test, fitter.tests)
    rule = CriterionRule(fitter, bounds, way != "forward", way != "backward", *settings)
    if rule.forward and upper:
        fitter.expect(upper)
        warn_if_r_drops_parentheses(upper)
    start = fitter.score(model.model_terms)
    rule.check_start(start)
    warn_of_zero_weights(model.frame, model.nobs)

    def model_at(reached: Reached) -> Model:
        if reached.move is not None:
            return model.refitted(reached.score.terms)
        same = copy(model)
        same.request = model.request.with_formula(model.formula)  # R's call has the dot spelled out from here on.
        return same

    path, kept, used_cp = list[Reached](), [], False
    for event in search(fitter, rule, start, steps):
        if tracing:
            print(_event_text(event), flush=True)
        if isinstance(event, Weighed):
            used_cp |= "Cp" in event.columns and event.moves[0] is not None
        elif (last := event).accepted:
            path.append(event)
            kept += [keep(model_at(event), event.criterion)] if keep else []
    if not last.accepted:
        _warn_of_worse_result(path[-1], last)
    result = model_at(last)
    result.anova = _path_table(path, "Cp" if used_cp else "AIC")
    result.keep = _kept_table(kept) if keep else None
    return result


def _event_text(event: Reached | Weighed) -> str:
    if isinstance(event, Weighed):
        return anova_table(event.labels, event.columns)
    criterion = format_number(round_decimals(event.criterion, 2))
    lead = "Start" if event.move is None else "\nStep"
    return f"{lead}:  AIC={criterion}\n{event.score.terms.formula}\n"


def _warn_of_worse_result(before: Reached, after: Reached) -> None:
    warn(
        f"as in R, step returns a model that scores worse ({format_number(after.criterion)}) than the one before it "
        f"({format_number(before.criterion)}): the table misjudged its last move, which .anova leaves out. The "
        f'better model is "{str.__str__(before.score.terms.formula)}"',
        FitWarning,
    )


def _path_table(path: list[Reached], criterion: str) -> pd.DataFrame:
    residual_df = np.array([reached.score.nobs - reached.score.rank for reached in path], dtype=float)
    deviance = np.array([reached.score.deviance for reached in path])
    df, change = np.diff(residual_df), np.abs(np.diff(deviance))
    change[(df == 0) & (change < 1e-12 * deviance[1:])] = 0  # The same model, without a redundant term
    columns = {
        "Step": [reached.move.label if reached.move else "" for reached in path],
        "Df": np.append(NA, df),
        "Deviance": np.append(NA, change),
        "Resid. Df": residual_df,
        "Resid. Dev": deviance,
        criterion: [reached.criterion for reached in path],
    }
    return Table(columns, pd.RangeIndex(1, len(path) + 1))


def _kept_table(kept: list[Any]) -> pd.DataFrame:
    """One column per model, and a row per name or position in the results."""
    columns = {}
    for model_number, result in enumerate(kept, 1):
        if not isinstance(result, Mapping | pd.Series):
            result = dict(enumerate(result if isinstance(result, list | tuple | np.ndarray) else [result], 1))
        columns[model_number] = dict(result.items())
    rows = list(dict.fromkeys(name for column in columns.values() for name in column))
    index = pd.RangeIndex(1, len(rows) + 1) if rows == list(range(1, len(rows) + 1)) else rows
    cells = np.empty((len(rows), len(kept)), dtype=object)
    for (i, j), _ in np.ndenumerate(cells):
        cells[i, j] = columns[j + 1].get(rows[i], NA)
    numeric = not isinstance(kept[0], Mapping) and all(isinstance(cell, int | float | np.number) for cell in cells.flat)
    labels = pd.RangeIndex(1, len(kept) + 1)
    return (
        PlainMatrix(cells.astype(float), index, labels) if numeric else ListMatrix(cells, index, labels, dtype=object)
    )
