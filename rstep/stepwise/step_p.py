"""Stepwise selection by p-value, and the plot of any stepwise path."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from rstep.arguments import number, one_of, one_or_default
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import RStepError
from rstep.models.fitter import Fitter
from rstep.models.protocol import SameClass
from rstep.number_format import NA
from rstep.printing.results import Table
from rstep.stepwise.p_value_rule import PValueRule
from rstep.stepwise.plot import stepwise_path
from rstep.stepwise.run import LaterTable, Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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


def plot_path(fit: Any, criterion: str = "AIC", *, ax: "Axes | None" = None) -> "Axes":
    """Draw a criterion along the path of a stepwise search, with each move's label. Base R has no such plot.

    Args:
        fit: The result of `step`, `stepAIC` or `step_p`.
        criterion: "AIC", "R2" or "Adj. R2". "AIC" is the criterion of the trace's headers, so it follows `k` and
            `scale`. A glm's R2 is by deviance.
        ax: The matplotlib Axes to draw on.

    Returns:
        The Axes.

    Examples:
        >>> plot_path(step(lm("mpg ~ wt + qsec + drat", mtcars), trace=0)).get_ylabel()
        'AIC'
    """
    if (record := getattr(fit, "search_record", None)) is None:
        raise RStepError("this model has no path: pass the result of step, stepAIC or step_p")
    path, name = record.path, one_of("criterion", criterion, ("AIC", "R2", "Adj. R2"))
    if not np.isfinite(path[name]).any():
        raise RStepError(f'{name} is not defined for this model: use criterion="Adj. R2"')
    return stepwise_path(["Start", *path["Step"].iloc[1:]], path[name].to_numpy(), name, ax)
