"""R's `step`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number, one_of
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import RDifferenceWarning, RStepError, warn
from rstep.models.dispatch import passed_on
from rstep.models.protocol import SameClass
from rstep.number_format import NA, format_number
from rstep.printing.results import Table
from rstep.stepwise.criterion_rule import CriterionRule
from rstep.stepwise.run import Keep, LaterTable, Run


@entry_point
def step(
    object: SameClass,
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
    **options: Any,
) -> SameClass:
    """Choose a model by AIC, one term at a time, as R's `step` does.

    Of a mixed model it chooses the fixed terms, after a refit by maximum likelihood. A fit of `lmerTest.lmer` gets
    lmerTest's backward elimination by p-values instead, whose result is an `Elimination`.

    Args:
        object: The fitted model to start from.
        scope: The largest model, or `dict(lower=..., upper=...)`. Each is a fitted model, or a formula in which `.` is
            the starting model.
        scale: A known error variance, which makes the criterion of a linear model Mallows' Cp.
        direction: "both", "backward" or "forward". The default is "both" with a scope and "backward" without.
        trace: Whether to print each step's table. 0 prints nothing.
        keep: A function of each model on the path and its AIC. The results are the columns of `.keep`.
        steps: The most moves to make.
        k: The penalty per coefficient. With log(n), the selection is by BIC.
        test: A test to show in the trace, as in `add1`. It does not affect the choice.
        env: A dict of the variables that the scope may name, in place of the caller's.
        **options: For a fit of `lmerTest.lmer`: `alpha_random` (0.1), `alpha_fixed` (0.05), `reduce_random`,
            `reduce_fixed` and `ddf`. Its `keep` lists the fixed terms that must stay.

    Returns:
        The chosen model, with the path in its `anova`.

    Examples:
        >>> formula(step(lm("mpg ~ .", mtcars), trace=0))
        mpg ~ wt + qsec + am
    """
    if own := getattr(object, "own_step", None):
        if (scope, scale, steps, k, test) != (None, 0, 1000, 2, "none") or direction not in (None, "backward"):
            raise RStepError(
                "lmerTest's step goes backward by p-values, and takes no scope, direction, steps, k, scale or test: "
                "use stepAIC to choose the fixed terms by a criterion"
            )
        return own(keep, **passed_on(step, own, options))
    passed_on(step, CriterionRun, options)
    run = CriterionRun("step", object, scope, direction, caller_of(env))
    return run.by_criterion(scale, trace, keep, steps, k, test)


class CriterionRun(Run):
    """A search by AIC or its like."""

    def by_criterion(self, scale: float, trace: float, keep: Keep | None, steps: float, k: float, test: str) -> Any:
        test = one_of("test", test, self.fitter.tests)
        if isinstance(k, str):
            raise RStepError(
                "'k' is the penalty for each coefficient: 2 for AIC, and math.log(nobs(fit)) for BIC. For AICc, "
                "use dredge"
            )
        rule = CriterionRule(self.moves, number("scale", scale, 0), number("k", k), test)
        rule.check_start(self.start, self.function)
        result = self.follow(rule, steps, trace, keep)
        if not self.last.accepted:
            before, after = (format_number(reached.criterion) for reached in (self.path[-1], self.last))
            warn(
                f"the table misjudged the last move, which raised the criterion from {before} to {after}. R returns "
                "that worse model, and rstep the one at which .anova ends",
                RDifferenceWarning,
            )
        return result

    def path_table(self, rule: CriterionRule) -> LaterTable:
        criterion = "AIC" if self.last.move is None else self.fitter.criterion_name(rule.scale)
        residual_df = np.array([reached.score.nobs - reached.score.rank for reached in self.path], dtype=float)
        deviance = np.array([reached.score.deviance for reached in self.path])
        df, change = np.diff(residual_df), np.abs(np.diff(deviance))
        change[(df == 0) & (change < 1e-9 * deviance[1:])] = 0  # The same model, without a redundant term
        columns = {
            "Step": self.steps(),
            "Df": np.append(NA, df),
            "Deviance": np.append(NA, change),
            "Resid. Df": residual_df,
            "Resid. Dev": deviance,
            criterion: [reached.criterion for reached in self.path],
        }
        return partial(Table, columns, pd.RangeIndex(1, len(self.path) + 1))
