"""Running one function on each of many resamples, with progress, and with each failure named."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from rstep import settings
from rstep.errors import DataError, FitError, FitWarning, RStepError, collected_warnings, quoted, warn
from rstep.numerics.arrays import Positions
from rstep.numerics.random import sample, set_seed
from rstep.progress import Progress

_WORTH_PROCESSES = 10  # Seconds of work. Starting them takes about two.
_SEEDS = 2**31 - 1
_Value = TypeVar("_Value")


class Resample(NamedTuple):
    """The rows to fit and the rows to predict, as positions from 0. Messages use the name."""

    name: str
    training: Positions
    held_out: Positions


@dataclass(frozen=True, eq=False)
class Outcomes(Generic[_Value]):
    """What the function gave for each resample, such as its held-out predictions, or else why it failed."""

    done: list[tuple[Resample, _Value]]
    failed: dict[str, RStepError]

    def warn_of_failures(self) -> None:
        """Name the resamples that are left out. If none is left, that is an error."""
        if not self.failed:
            return
        first = next(iter(self.failed.values()))
        if not self.done:
            raise type(first)(f"the selection failed on every resample: {first}")
        count = f"{len(self.failed)} of {len(self.failed) + len(self.done)}"
        warn(f"{count} resamples failed, and are left out: {quoted(self.failed)}. The first: {first}", FitWarning)


def seeds_for(count: int) -> list[int]:
    """Draw seeds from R's stream. With one for each resample, it does not matter in which process that runs."""
    return np.asarray(sample(_SEEDS, count, replace=True)).tolist()


def run_resamples(
    function: Callable[[Positions, Positions], _Value],
    resamples: Sequence[Resample],
    *,
    strict: bool = False,
    seeds: Sequence[int] | None = None,
    jobs: int | None = 1,
) -> Outcomes[_Value]:
    """Call `function(training, held_out)` for each resample, and give each of its warnings once.

    A `DataError` or `FitError` makes a resample fail, which with `strict` stops the run. Without `seeds`, R's stream
    runs on from one resample to the next. With `jobs=None`, a long run takes every core.
    """
    tasks = [(resample, seeds[number] if seeds else None) for number, resample in enumerate(resamples)]
    outcomes: Outcomes[_Value] = Outcomes([], {})
    warnings: dict[str, Any] = {}
    with Progress("Selecting on resamples") as progress:
        for number, (value, said) in enumerate(_tried(_Trial(function, settings.current), tasks, jobs)):
            resample = resamples[number]
            warnings |= said
            if not isinstance(value, RStepError):
                outcomes.done.append((resample, value))
            elif strict:
                raise type(value)(f"{resample.name} failed: {value}")
            else:
                outcomes.failed[resample.name] = value
            progress.update((number + 1) / len(tasks), number + 1)
    for message, category in warnings.items():
        warn(message, category)
    return outcomes


_Task = tuple[Resample, int | None]
_Tried = tuple[Any, dict[str, Any]]  # The value or the error, and the warnings


@dataclass(frozen=True)
class _Trial:
    function: Callable[[Positions, Positions], Any]
    options: settings.Settings

    def __call__(self, task: _Task) -> _Tried:
        resample, seed = task
        if seed is not None:
            set_seed(seed)
        with settings.using(self.options), collected_warnings() as said:
            try:
                return self.function(resample.training, resample.held_out), said
            except (DataError, FitError) as error:
                return error, said
            except Exception as error:
                error.add_note(f"This happened in {resample.name}.")
                raise


def _tried(trial: _Trial, tasks: list[_Task], jobs: int | None) -> Iterator[_Tried]:
    # The first trial also loads libraries, so the second tells how long the rest will take.
    seconds = 0.0
    for task in tasks[:2]:
        started = time.process_time()
        tried = trial(task)
        seconds = time.process_time() - started
        yield tried
    if jobs is None:
        jobs = -1 if seconds * len(tasks) > _WORTH_PROCESSES else 1
    if jobs == 1:
        yield from map(trial, tasks[2:])
    else:
        from joblib import Parallel, delayed  # Slow to load

        yield from Parallel(jobs, return_as="generator")(map(delayed(trial), tasks[2:]))
