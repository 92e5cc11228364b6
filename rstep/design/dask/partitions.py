"""Passes over the partitions of a Dask frame."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

import pandas as pd

from rstep import settings
from rstep.design.dask.checksums import ColumnNames, RowSample, changed, check_sums, hashes
from rstep.design.dask.false_text import check_text
from rstep.errors import DataError, RStepWarning, collected_warnings, warn
from rstep.numerics.parts import added

_T = TypeVar("_T")
_FAN_IN = 8


class _Outcome(NamedTuple):
    result: Any
    rows: int
    warnings: frozenset[tuple[str, type[RStepWarning]]]
    sums: dict[ColumnNames, int] | None = None
    sample: RowSample | None = None


@dataclass
class _History:
    rows: int | None = None
    warned: set[str] = field(default_factory=set)
    sums: dict[ColumnNames, int] = field(default_factory=dict)
    samples: dict[ColumnNames, RowSample] = field(default_factory=dict)


@dataclass(frozen=True)
class Partitions:
    """The `Parts` of a Dask frame or Series. A step that gives None skips its partition."""

    source: Any
    steps: tuple[Callable[[Any], Any], ...] = ()
    history: _History = field(default_factory=_History)
    in_memory: bool = False
    options: settings.Settings = field(default_factory=lambda: settings.current)  # A worker has its own.

    @classmethod
    def of(cls, frame: Any) -> "Partitions":
        """Return the partitions of a copy of the frame, with text for column names.

        Later assignments do not reach it.
        """
        is_text = all(isinstance(name, str) for name in frame.columns)
        return cls(frame.copy() if is_text else frame.rename(columns={name: str(name) for name in frame.columns}))

    def _steps_to(self, last: Callable[[Any], Any]) -> tuple[Callable[[Any], Any], ...]:
        return tuple(partial(_with_options, self.options, step) for step in (*self.steps, last))

    def derived(self, function: Callable[[Any], Any]) -> "Partitions":
        return replace(self, steps=(*self.steps, function))

    def with_columns(self, names: set[str]) -> "Partitions":
        """Return the partitions with only these columns, so that the others need not be read."""
        source = self.source[[name for name in self.source.columns if name in names]]
        check_text(source)
        return replace(self, source=source)

    def has_column(self, series: Any) -> bool:
        return bool(self.source[series.name]._name == series._name)

    def with_series(self, name: str, series: Any) -> "Partitions":
        from dask.dataframe import map_partitions
        from dask.dataframe.dask_expr._expr import are_co_aligned

        if series.ndim != 1 or not are_co_aligned(self.source.expr, series.expr):
            raise _other_rows(name)
        # Dask counts a filtered Series as aligned, and would fill its gaps with missing values.
        checked = map_partitions(SameRows(name), series, self.source.index, meta=series._meta, enforce_metadata=False)
        return replace(self, source=self.source.assign(**{name: checked}))

    def total(self, function: Callable[[Any], _T]) -> _T:
        import dask

        # The steps are wrapped, so that they are sent once and Dask does not search them for collections.
        sampling = self.source.ndim == 2 and tuple(self.source.columns) not in self.history.samples
        work = dask.delayed(partial(_checked_visit, self._steps_to(function), sampling), pure=False, traverse=False)
        tasks = [work(partition) for partition in self.source.to_delayed()]
        while len(tasks) > 1:
            tasks = [dask.delayed(_merge)(*tasks[start : start + _FAN_IN]) for start in range(0, len(tasks), _FAN_IN)]
        outcome: _Outcome = tasks[0].compute()
        if self.history.rows not in (None, outcome.rows):
            raise changed(f"had {self.history.rows:,} rows and now has {outcome.rows:,}")
        self.history.rows = outcome.rows
        check_sums(self.history.sums, outcome.sums or {})
        if outcome.sample:
            self.history.samples[outcome.sample.columns] = outcome.sample
        for message, category in sorted(outcome.warnings, key=lambda warning: warning[0]):
            if _gist(message) not in self.history.warned:
                self.history.warned.add(_gist(message))
                warn(message, category)
        return outcome.result

    def lazily(self, function: Callable[[Any], Any], columns: list[str] | None = None) -> Any:
        """Return the function's numbers for every partition, as a Dask Series, or with `columns` a Dask frame."""
        index = self.source._meta.index
        meta = pd.Series([], index, float) if columns is None else pd.DataFrame([], index, columns, float)
        readable = [names for names in self.history.samples if set(names) <= set(self.source.columns)]
        sample = self.history.samples[max(readable, key=len)] if readable else None
        work = _PerRow(self._steps_to(function), meta, frozenset(self.history.warned), sample)
        return self.source.map_partitions(work, meta=meta, enforce_metadata=False)


def _with_options(options: settings.Settings, step: Callable[[Any], Any], value: Any) -> Any:
    with settings.using(options):
        return step(value)


def _other_rows(name: str) -> DataError:
    return DataError(
        f"'{name.strip('().')}' must be a Series that is derived from the data, row for row: filter the frame "
        "itself, and take the Series from that"
    )


@dataclass(frozen=True)
class SameRows:
    """A check that a Series has the data's rows.

    It is a class because a saved fit has it in its Dask graph, where a function is pickled under its module's name.
    """

    name: str

    def __call__(self, series: pd.Series, index: pd.Index) -> pd.Series:
        if not series.index.equals(index):
            raise _other_rows(self.name)
        return series


def _checked_visit(steps: tuple[Callable[[Any], Any], ...], sampling: bool, partition: Any) -> _Outcome:
    outcome = _visit(steps, partition)
    if partition.ndim == 1 or partition.empty:
        return outcome
    found, columns = hashes(partition), tuple(partition.columns)
    sums = {names: int(rows.sum()) for names, rows in found.items()}
    return outcome._replace(sums=sums, sample=RowSample.of(columns, found[columns]) if sampling else None)


def _visit(steps: tuple[Callable[[Any], Any], ...], partition: Any) -> _Outcome:
    result = partition if len(partition) else None
    with collected_warnings() as warnings:
        for step in steps:
            result = None if result is None else step(result)
    return _Outcome(result, len(partition), frozenset(warnings.items()))


def _merge(*outcomes: _Outcome) -> _Outcome:
    return reduce(added, outcomes)


def _gist(message: str) -> str:
    """Return a warning without its example, which differs between partitions."""
    return re.sub(r"[-\d.]+|'.*'", "", message)


@dataclass(frozen=True, repr=False)
class _PerRow:
    __name__ = "rstep"  # Dask names the tasks after this.
    steps: tuple[Callable[[Any], Any], ...]
    meta: pd.Series | pd.DataFrame
    warned: frozenset[str]
    sample: RowSample | None
    token: str = field(default_factory=lambda: uuid4().hex)

    def __dask_tokenize__(self) -> str:
        return self.token

    def __call__(self, partition: pd.DataFrame) -> Any:
        if self.sample:
            self.sample.check(partition)
        outcome = _visit(self.steps, partition)
        for message, category in outcome.warnings:
            if _gist(message) not in self.warned:
                warn(message, category)
        return self.meta if outcome.result is None else self.meta._constructor(outcome.result)
