"""Passes over the partitions of a Dask frame."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from rstep.errors import DataError, RStepWarning, collected_warnings, warn
from rstep.numerics.parts import added

_T = TypeVar("_T")
_FAN_IN = 8


def is_dask(value: object) -> bool:
    return hasattr(type(value), "map_partitions") and hasattr(type(value), "__dask_graph__")


class _Outcome(NamedTuple):
    result: Any
    rows: int
    warnings: frozenset[tuple[str, type[RStepWarning]]]


@dataclass
class _History:
    rows: int | None = None
    warned: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Partitions:
    """The `Parts` of a Dask frame or Series. A step that gives None skips its partition."""

    source: Any
    steps: tuple[Callable[[Any], Any], ...] = ()
    history: _History = field(default_factory=_History)
    in_memory: bool = False

    def derived(self, function: Callable[[Any], Any]) -> "Partitions":
        return replace(self, steps=(*self.steps, function))

    def with_columns(self, names: list[str]) -> "Partitions":
        """So that the others need not be read."""
        return replace(self, source=self.source[names])

    def total(self, function: Callable[[Any], _T]) -> _T:
        import dask

        # Wrapped, so that the steps are sent once and Dask does not search them for collections.
        work = dask.delayed(partial(_visit, (*self.steps, function)), pure=False, traverse=False)
        tasks = [work(partition) for partition in self.source.to_delayed()]
        while len(tasks) > 1:
            tasks = [dask.delayed(_merge)(*tasks[start : start + _FAN_IN]) for start in range(0, len(tasks), _FAN_IN)]
        outcome: _Outcome = tasks[0].compute()
        if self.history.rows not in (None, outcome.rows):
            raise DataError(
                f"the Dask frame had {self.history.rows:,} rows and now has {outcome.rows:,}. It is read "
                "several times, so it must not change: save it with to_parquet, and fit to that"
            )
        self.history.rows = outcome.rows
        for message, category in sorted(outcome.warnings, key=lambda warning: warning[0]):
            if (gist := re.sub(r"[-\d.]+|'.*'", "", message)) not in self.history.warned:  # Less its example
                self.history.warned.add(gist)
                warn(message, category)
        return outcome.result

    def series(self, function: Callable[[Any], pd.Series]) -> Any:
        """The function's numbers for every partition, as a lazy Series."""
        meta = pd.Series(np.empty(0), self.source._meta.index)
        return self.source.map_partitions(partial(_values, (*self.steps, function)), meta=meta, enforce_metadata=False)


def _visit(steps: tuple[Callable[[Any], Any], ...], partition: Any) -> _Outcome:
    result = partition if len(partition) else None
    with collected_warnings() as warnings:
        for step in steps:
            result = None if result is None else step(result)
    return _Outcome(result, len(partition), frozenset(warnings.items()))


def _merge(*outcomes: _Outcome) -> _Outcome:
    return reduce(added, outcomes)


def _values(steps: tuple[Callable[[Any], Any], ...], partition: pd.DataFrame) -> pd.Series:
    values = _visit(steps, partition).result
    return pd.Series(np.empty(0), partition.index[:0]) if values is None else values
