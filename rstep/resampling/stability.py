"""How a selection varies over resamples of the rows (Heinze, Wallisch and Dunkler 2018)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rstep.arguments import flag, whole_number
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import RStepError, UnsupportedError
from rstep.numerics.arrays import Positions
from rstep.numerics.random import sample, set_seed
from rstep.resampling.chosen import Chosen, ChosenColumns, chosen_of
from rstep.resampling.engine import Resample, run_resamples, seeds_for
from rstep.resampling.measures import Judge
from rstep.resampling.selection import Selection, by_name, prepared
from rstep.resampling.stability_result import Choice, Stability, summarised


@entry_point
def stability(
    select: Callable[..., Any],
    *arguments: Any,
    B: int | None = None,
    m: int | None = None,
    resamples: Any = None,
    optimism: bool = False,
    n_jobs: int | None = None,
    s: Any = None,
    env: Env = None,
    **keywords: Any,
) -> Stability:
    """Repeat a selection on resamples of the rows, to see how much its choice varies.

    Base R has no function for this. The rows are those that the starting model uses. Of a mixed model, whole groups
    are drawn, and `m` and `resamples` count those in the order of their levels. They are the groups of the factor with
    the most levels, or of the outermost one in which it is nested.

    Args:
        select: The function that selects, as in `cv_select`.
        *arguments: Its arguments, as in `stability(step, fit, k=3, B=500)`.
        B: The number of resamples, 500 by default. After `set_seed` they are those of R's `sample(n, replace = TRUE)`.
        m: The number of rows to draw without replacement, in place of the bootstrap.
        resamples: Resamples of your own. Each is a row of positions from 1.
        optimism: Whether to estimate by how much the chosen model's measures flatter it, by Harrell's bootstrap.
        n_jobs: The number of processes. By default a long run takes every core. The result does not depend on it.
        s: As in `cv_select`.
        env: As in `lm`.
        **keywords: Its named arguments.

    Returns:
        A `Stability`, with the `frequency` with which each term was chosen, and any `optimism`.

    Examples:
        >>> set_seed(1)
        >>> stability(step, lm("mpg ~ wt + qsec + drat", mtcars), B=10).frequency
          wt qsec drat
         1.0  1.0  0.4
    """
    select, keywords, s = by_name(select, arguments, keywords, ("B", "m", "resamples", "optimism", "n_jobs", "s"), s)
    selection = prepared(select, keywords, s, "stability", caller_of(env))
    jobs = None if n_jobs is None else whole_number("n_jobs", n_jobs, -1) or 1
    judge = _judge(selection) if flag("optimism", optimism) else None
    rows = _resamples(count := selection.resampler.units, B, m, resamples)
    if judge and rows.shape[1] != count:
        raise RStepError(f"the optimism needs bootstrap resamples of all {count} rows: leave out 'm'")
    trial, everything = _Trial(selection, judge), np.arange(count)
    tasks = [Resample(f"Resample{number}", drawn, everything) for number, drawn in enumerate(rows, 1)]
    *seeds, own_seed, next_seed = seeds_for(len(rows) + 2)  # A selection may draw random numbers too.
    try:
        set_seed(own_seed)
        whole = chosen_of(selection.result(), s)
        chosen = trial.choice(whole, everything)
        outcomes = run_resamples(trial, tasks, seeds=seeds, jobs=jobs)
    finally:
        set_seed(next_seed)
    outcomes.warn_of_failures()
    choices = {int(task.name.removeprefix("Resample")): choice for task, choice in outcomes.done}
    result = summarised(selection.model, [*selection.offered, *whole.offered], chosen, choices, rows + 1)
    if isinstance(whole, ChosenColumns):
        result._of_columns = True
    return result


def _judge(selection: Selection) -> Judge:
    if selection.resampler.groups is not None:
        raise UnsupportedError("the optimism is not offered for a mixed model: use cv_select, which holds out groups")
    return Judge.of(selection.model, "optimism")


def _resamples(count: int, B: int | None, m: int | None, given: Any) -> Positions:
    """Draw the resamples, or check the given ones. Each is a row of positions from 0."""
    if given is None:
        size = count if m is None else whole_number("m", m, 2, count - 1)
        times = whole_number("B", 500 if B is None else B, 2)
        return np.array([sample(count, size, replace=m is None) for _ in range(times)]) - 1
    if B is not None or m is not None:
        raise RStepError("'resamples' leaves no place for 'B' or 'm': give only one of them")
    if (rows := np.asarray(given)).ndim != 2 or not rows.size or not np.isin(rows, np.arange(1, count + 1)).all():
        raise RStepError(f"'resamples' must have a row for each resample, of positions from 1 to {count}")
    return rows.astype(np.intp) - 1


@dataclass(frozen=True)
class _Trial:
    selection: Selection
    judge: Judge | None

    def __call__(self, drawn: Positions, _: Positions) -> Choice:
        return self.choice(self.selection.on(drawn, drawn=True), drawn)

    def choice(self, chosen: Chosen, drawn: Positions) -> Choice:
        if self.judge is None:
            return Choice(chosen.terms, chosen.coefficients())
        predicted, weights = self.selection.predictions(chosen, slice(None)), self.selection.model.frame.weights
        scored = (rows if weights is None else rows[weights[rows] > 0] for rows in (drawn, np.arange(len(predicted))))
        training, test = (self.judge.measures(rows, predicted[rows]) for rows in scored)
        return Choice(chosen.terms, chosen.coefficients(), training, test)
