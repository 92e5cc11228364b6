"""Stepwise selection by p-value."""

from functools import partial
from typing import Any

import numpy as np

from rstep.arguments import number, one_or_default
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import RStepError
from rstep.models.fitter import Fitter
from rstep.models.protocol import SameClass
from rstep.number_format import NA
from rstep.printing.results import Table
from rstep.stepwise.p_value_rule import PValueRule
from rstep.stepwise.run import LaterTable, Run


@entry_point
def step_p(
    fit: SameClass,
    scope: Any = None,
    direction: str | None = None,
    p_enter: float = 0.05,
    p_remove: float = 0.10,
    test: str | None = None,
    steps: float = 1000,
    trace: float = 1,
    *,
    env: Env = None,
) -> SameClass:
    """Choose a model by p-values, one term at a time. The tests are those of R's `add1` and `drop1`.

    Each step removes the term with the largest p-value above `p_remove`. If there is none, it adds the term with the
    smallest p-value below `p_enter`. Terms move whole, marginality holds, and no model is visited twice.

    Args:
        fit: The fitted model to start from.
        scope: As in `step`.
        direction: As in `step`.
        p_enter: A term may enter if its p-value is below this.
        p_remove: A term may leave if its p-value is above this.
        test: As in `add1`. The default is "Chisq" (the likelihood ratio) where the dispersion is known, as for binomial
            and poisson models, and otherwise "F".
        steps: As in `step`.
        trace: As in `step`.
        env: As in `step`.

    Returns:
        The chosen model, with the path in its `anova`.

    Examples:
        >>> formula(step_p(lm("mpg ~ .", mtcars), trace=0))
        mpg ~ wt + qsec + am
    """
    run = _PValueRun("step_p", fit, scope, direction, caller_of(env))
    enter, remove = number("p_enter", p_enter, 0, 1), number("p_remove", p_remove, 0, 1)
    if enter > remove and run.moves.forward and run.moves.backward:
        raise RStepError(f"p_enter ({enter:g}) is above p_remove ({remove:g}), so a term could enter only to leave")
    chosen = one_or_default("test", test, run.fitter.tests[1:], run.fitter.default_test)
    return run.follow(PValueRule(run.moves, enter, remove, chosen), steps, trace)


class _PValueRun(Run):
    def choose_fitter(self) -> Fitter[Any]:
        return self.model.fitter_for_tests()

    def path_table(self, rule: PValueRule) -> LaterTable:
        path = self.measures()()
        path.insert(1, "Df", np.append(NA, np.abs(np.diff([reached.score.rank for reached in self.path]))))
        path.insert(2, "p-value", [NA, *rule.p_values][: len(path)])
        return partial(Table, path)
