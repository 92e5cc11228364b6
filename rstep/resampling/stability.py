"""How a selection varies over resamples of the rows (Heinze, Wallisch and Dunkler 2018)."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rstep import settings
from rstep.arguments import whole_number
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import DataError, DataWarning, FitError, FitWarning, RStepError, collected_warnings, warn
from rstep.models.estimates import estimates_of
from rstep.models.model import Model
from rstep.numerics.arrays import Positions
from rstep.numerics.random import sample, set_seed
from rstep.progress import Progress
from rstep.resampling.refits import Resampler
from rstep.resampling.selection import Selection, by_name, prepared
from rstep.resampling.stability_result import Choice, Stability, summarised

_WORTH_PROCESSES = 10  # Seconds of work. Starting them takes about two.
_SEEDS = 2**31 - 1


@entry_point
def stability(
    select: Callable[..., Any],
    *arguments: Any,
    B: int | None = None,
    m: int | None = None,
    resamples: Any = None,
    n_jobs: int | None = None,
    env: Env = None,
    **keywords: Any,
) -> Stability:
    """Repeat a selection on resamples of the rows, to see how much its choice varies.

    Base R has no function for this. The rows are those that the starting model uses. Of a mixed model, whole groups
    are drawn, and `m` and `resamples` count those in the order of their levels. They are the groups of the factor with
    the most levels, or of the outermost one in which it is nested.

    Args:
        select: `step`, `stepAIC`, `step_p`, `dredge` (whose best model counts), or your own function from a fitted
            model to the chosen one.
        *arguments: Its arguments, as in `stability(step, fit, k=3, B=500)`.
        B: The number of resamples, 500 by default. After `set_seed` they are those of R's `sample(n, replace = TRUE)`.
        m: The number of rows to draw without replacement, in place of the bootstrap.
        resamples: Resamples of your own. Each is a row of positions from 1.
        n_jobs: The number of processes. By default a long run takes every core. The result does not depend on it.
        env: As in `lm`.
        **keywords: Its named arguments.

    Returns:
        A `Stability`, with the `frequency` with which each term was chosen.

    Examples:
        >>> set_seed(1)
        >>> stability(step, lm("mpg ~ wt + qsec + drat", mtcars), B=10).frequency
          wt qsec drat
         1.0  1.0  0.4
    """
    if not callable(select) or isinstance(select, type):
        raise RStepError("the first argument must be the selection's function, such as step, without calling it")
    keywords = by_name(select, arguments, keywords, ("B", "m", "resamples", "n_jobs"))
    model, offered, selection = prepared(select, keywords, Model, "stability", caller_of(env))
    jobs = None if n_jobs is None else whole_number("n_jobs", n_jobs, -1) or 1
    resampler = Resampler(model)
    rows = _resamples(resampler.units, B, m, resamples)
    # A selection may draw random numbers too. With a seed for each, it does not matter where each one runs.
    *seeds, own_seed, next_seed = np.asarray(sample(_SEEDS, len(rows) + 2, replace=True)).tolist()
    try:
        set_seed(own_seed)
        chosen = _choice(selection, model)
        trials = list(_run(_Trial(resampler, selection, settings.current), rows, seeds, jobs))
    finally:
        set_seed(next_seed)
    for message, category in {message: kind for _, said in trials for message, kind in said.items()}.items():
        warn(message, category)
    failures = [outcome for outcome, _ in trials if isinstance(outcome, RStepError)]
    if len(failures) == len(rows):
        raise type(failures[0])(f"the selection failed on every resample: {failures[0]}")
    if failures:
        warn(f"{len(failures)} of {len(rows)} resamples failed, and are left out. The first: {failures[0]}", FitWarning)
    choices = {number: outcome for number, (outcome, _) in enumerate(trials, 1) if isinstance(outcome, Choice)}
    return summarised(model, offered, chosen, choices, rows + 1)


def _resamples(count: int, B: int | None, m: int | None, given: Any) -> Positions:
    """A row of positions from 0 for each."""
    if given is None:
        size = count if m is None else whole_number("m", m, 2, count - 1)
        times = whole_number("B", 500 if B is None else B, 2)
        return np.array([sample(count, size, replace=m is None) for _ in range(times)]) - 1
    if B is not None or m is not None:
        raise RStepError("'resamples' leaves no place for 'B' or 'm': give only one of them")
    if (rows := np.asarray(given)).ndim != 2 or not rows.size or not np.isin(rows, np.arange(1, count + 1)).all():
        raise RStepError(f"'resamples' must have a row for each resample, of positions from 1 to {count}")
    return rows.astype(np.intp) - 1


def _choice(selection: Selection, start: Model) -> Choice:
    found = selection(start)
    if not isinstance(found, Model):
        raise RStepError(
            f"the selection must return the chosen model, not a {type(found).__name__}: give a function such as "
            'lambda fit: all_subsets(fit).best["BIC"]'
        )
    names, values, _ = estimates_of(found, found.model_terms)
    return Choice(found.model_terms.terms, {name: float(x) for name, x in zip(names, values, strict=True) if x == x})


_Outcome = tuple[Choice | RStepError, dict[str, Any]]  # With the warnings


@dataclass(frozen=True)
class _Trial:
    resampler: Resampler
    selection: Selection
    options: settings.Settings

    def __call__(self, rows: Positions, seed: int) -> _Outcome:
        set_seed(seed)
        with settings.using(self.options), collected_warnings() as said:
            try:
                start = self.resampler.fit_drawn(rows)
                if start.design.names != self.resampler.model.design.names:
                    warn(
                        "some resamples lack a level of a factor, so its coefficients there are zero or have another "
                        "baseline: merge rare levels",
                        DataWarning,
                    )
                return _choice(self.selection, start), said
            except (DataError, FitError) as error:
                return error, said


def _run(trial: _Trial, rows: Positions, seeds: list[int], jobs: int | None) -> Iterator[_Outcome]:
    started = time.process_time()
    yield trial(rows[0], seeds[0])
    if jobs is None:
        jobs = -1 if (time.process_time() - started) * len(rows) > _WORTH_PROCESSES else 1
    outcomes: Any = map(trial, rows[1:], seeds[1:])
    if jobs != 1:
        from joblib import Parallel, delayed  # Slow to load

        outcomes = Parallel(jobs, return_as="generator")(map(delayed(trial), rows[1:], seeds[1:]))
    with Progress("Selecting on resamples") as progress:
        for done, outcome in enumerate(outcomes, 2):
            progress.update(done / len(rows), done)
            yield outcome
