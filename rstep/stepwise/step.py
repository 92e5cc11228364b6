"""R's `step`, and `stepAIC` of its MASS package."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, one_of
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, RDifferenceWarning, warn
from rstep.models.fitter import Columns
from rstep.models.lm.model import LinearModel
from rstep.models.model import Model
from rstep.number_format import NA, format_number
from rstep.printing.results import HeadedTable, Table
from rstep.stepwise.criterion_rule import CriterionRule
from rstep.stepwise.driver import Reached
from rstep.stepwise.run import Keep, Run
from rstep.stepwise.single_terms import announce_tries, mass_names, warn_of_mass_chi_square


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
    env: Env = None,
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
    env: a dict of the variables that the scope may name, in place of the caller's.
    """
    run = Run("step", object, scope, direction, caller_of(env), as_mass=False)
    return _by_criterion(run, "step", scale, trace, keep, steps, k, test, dict)


@entry_point
def stepAIC(
    object: Any,
    scope: Any = None,
    scale: float = 0,
    direction: str | None = None,
    trace: float = 1,
    keep: Callable[[Any, float], Any] | None = None,
    steps: float = 1000,
    use_start: bool = False,
    k: float = 2,
    *,
    test: str = "none",
    env: Env = None,
) -> Any:
    """MASS's version of `step`, with the same arguments. `test` is "Chisq" or "F".

    Its tables and its `.anova` print as MASS prints them, and it estimates theta afresh for each candidate of a
    `glm_nb` model.
    """
    run = Run("stepAIC", object, scope, direction, caller_of(env), as_mass=True)
    run.moves.wary = True
    if flag("use_start", use_start):
        warn("'use.start' cannot be used with R's version of 'glm', so it has no effect here either", FitWarning)
    if number("trace", trace) > 1 and not isinstance(run.model, LinearModel):
        run.moves.announce = announce_tries
    test = one_of("test", test, ("none", "Chisq", "F"))
    if run.moves.backward and trace:
        warn_of_mass_chi_square(run.model, scale, test)
    result = _by_criterion(run, "stepAIC", scale, trace, keep, steps, k, test, mass_names)
    heading = (
        "Stepwise Model Path \nAnalysis of Deviance Table\n\n"
        f"Initial Model:\n{run.model.formula}\n\nFinal Model:\n{result.formula}\n\n"
    )
    path: pd.DataFrame = result.anova
    result.anova = HeadedTable.of(heading, path.index, {**path, "Df": np.append(NA, path["Df"].abs().iloc[1:])})
    return result


def _by_criterion(
    run: Run,
    function: str,
    scale: float,
    trace: float,
    keep: Keep | None,
    steps: float,
    k: float,
    test: str,
    renamed: Callable[[Columns], Columns],
) -> Model:
    rule = CriterionRule(run.moves, number("scale", scale, 0), number("k", k), one_of("test", test, run.fitter.tests))
    rule.check_start(run.start, function)
    result = run.follow(rule, steps, trace, keep, renamed)
    if not run.last.accepted:
        _warn_of_worse_result(run.path[-1], run.last)
    moved_by_cp = isinstance(result, LinearModel) and rule.scale > 0 and run.last.move is not None
    result.anova = _path_table(run, "Cp" if moved_by_cp else "AIC")
    return result


def _warn_of_worse_result(before: Reached, after: Reached) -> None:
    warn(
        f"the table misjudged the last move, which raised the criterion from {format_number(before.criterion)} to "
        f"{format_number(after.criterion)}. R returns that worse model, and rstep the one at which .anova ends",
        RDifferenceWarning,
    )


def _path_table(run: Run, criterion: str) -> pd.DataFrame:
    residual_df = np.array([reached.score.nobs - reached.score.rank for reached in run.path], dtype=float)
    deviance = np.array([reached.score.deviance for reached in run.path])
    df, change = np.diff(residual_df), np.abs(np.diff(deviance))
    change[(df == 0) & (change < 1e-9 * deviance[1:])] = 0  # The same model, without a redundant term
    columns = {
        "Step": run.steps(),
        "Df": np.append(NA, df),
        "Deviance": np.append(NA, change),
        "Resid. Df": residual_df,
        "Resid. Dev": deviance,
        criterion: [reached.criterion for reached in run.path],
    }
    return Table(columns, pd.RangeIndex(1, len(run.path) + 1))
