"""Evaluating a fit's variables on new rows, so that a fitted row gets its fitted value whichever rows come with it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from rstep.design.evaluate import Evaluator, inputs
from rstep.design.learnt import Learnt, conformed, form_of, has_form
from rstep.design.row_wise import is_own, is_per_row, is_summary, operands_and_settings, reads_only_labels, why_rows_mix
from rstep.errors import DataError, did_you_mean, quoted
from rstep.language.deparse import deparse
from rstep.language.syntax import Call, Name, Node, walk
from rstep.vectors.comparison import chosen_from
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_text, text, vector

_ROUNDING = 1e-13  # Relative to a variable's largest value


class Replay:
    """What a fit has learnt of some variables. `count` is its number of rows, or None if they are in a Dask frame."""

    def __init__(self, fitted: Evaluator, count: int | None, variables: Iterable[Node]) -> None:
        self.fitted, self.count, self.environment = fitted, count, fitted.environment
        self.learnt = Learnt()
        self.obstacles: dict[Node, str] = {}  # Why a node has values for the fitted rows only
        self._per_row: set[Node] = set()
        for node in variables:
            self._find_per_row(node)
        for node in self._per_row:
            self._read(node)

    def has_rows(self, node: Node) -> bool:
        if self.count in (None, 1):  # Lengths cannot tell.
            return is_per_row(node, self.environment)
        value = self.fitted.values.get(node)
        is_as_long = isinstance(value, Vector | pd.DataFrame) and len(value) == self.count
        return is_as_long and not is_summary(node, self.environment)

    def _find_per_row(self, node: Node) -> None:
        if node not in self._per_row:
            self._per_row.add(node)
            if self.count is not None:
                self.fitted.value(node)
            for operand in filter(self.has_rows, operands_and_settings(node, self.environment)[0]):
                self._find_per_row(operand)

    @np.errstate(all="ignore")
    def _read(self, node: Node) -> None:
        if (form := self._form(node)) is not None:
            self.learnt.forms[node] = form
        if state := (self.fitted.learnt.states if self.count is None else self.fitted.states).get(node):
            self.learnt.states[node] = state
        for part in inputs(node, self.environment):
            if part not in self._per_row:
                self.learnt.constants[part] = self.fitted.value(part)
        if not isinstance(node, Name) and (reason := self._obstacle(node)):
            self.obstacles[node] = reason

    def _form(self, node: Node) -> Vector | None:
        if self.count is not None:
            value = self.fitted.value(node)
            return form_of(value) if isinstance(value, Vector) else None
        column = self.environment.column(node.name) if isinstance(node, Name) else None
        if column is None or node in self.fitted.learnt.forms:
            return self.fitted.learnt.forms.get(node)
        if isinstance(column.dtype, pd.StringDtype):
            return text([])
        return None if column.dtype.kind == "O" else self.fitted.value(node)

    def _obstacle(self, node: Node) -> str | None:
        def is_column(setting: Node) -> bool:
            return setting in self._per_row or (self.has_rows(setting) and is_per_row(setting, self.environment))

        operands = operands_and_settings(node, self.environment)[0]
        constants = [operand for operand in operands if operand not in self._per_row]
        if len(constants) == len(operands) and not any(map(is_column, inputs(node, self.environment))):
            return "it does not come from 'newdata'"
        for operand in [] if is_own(node, self.environment) else constants:
            if isinstance(value := self.learnt.constants.get(operand), Vector) and len(value) > 1:
                return f"{deparse(operand)} is recycled along the rows"
        return why_rows_mix(node, self.environment, is_column)


class NewEvaluator(Evaluator):
    """An evaluator of a Replay's variables on `data`, which refuses those that would change their meaning."""

    def __init__(self, replay: Replay, data: pd.DataFrame) -> None:
        super().__init__(replace(replay.environment, data=data, partitions=None), replay.learnt)
        self.replay, self.data = replay, data

    def _computed(self, node: Node) -> Any:
        if isinstance(node, Name):
            return self._column(node)
        if reason := self.replay.obstacles.get(node):
            return self.replay.fitted.value(node) if self._has_fitted_rows(node) else _refuse(node, reason)
        varying = {
            part: self.value(part) for part in inputs(node, self.environment) if part not in self.learnt.constants
        }
        own = is_own(node, self.environment)
        for part, value in varying.items():
            is_factor = isinstance(self.learnt.forms.get(part), Factor)
            takes_new_levels = is_factor if own else reads_only_labels(node, self.environment)
            if not takes_new_levels:
                self._check_form(part, value)
        if not len(self.data):  # As for the check of a Dask frame's columns
            return self.learnt.forms.get(node, Numbers(np.empty(0)))
        value = self._own_call(node, varying) if own and isinstance(node, Call) else super()._computed(node)
        if len(vector(value)) != len(self.data):
            _refuse(node, "it does not give one value for each of them")
        return value

    def _column(self, node: Name) -> Vector:
        if (column := self.environment.vector(node.name)) is None:
            is_column = is_per_row(node, self.replay.environment)
            gist = "not found in 'newdata'" if is_column else "does not come from 'newdata'"
            raise DataError(
                f"object {quoted([node.name])} {gist}: it had a value per row in the fit, so give 'newdata' that "
                f"column.{did_you_mean(node.name, self.data.columns)}"
            )
        return column

    def _check_form(self, node: Node, value: Vector) -> None:
        form = self.learnt.forms.get(node)
        if form is None or has_form(value, form):
            return
        if isinstance(value, Factor) and isinstance(form, Factor):
            raise new_levels(deparse(node), value.levels[len(form.levels) :], form)
        raise not_numeric(deparse(node))

    def _has_fitted_rows(self, node: Node) -> bool:
        """Tell whether all that the node reads per row is in the new data, just as it was in the fit."""
        names = [part for part in walk(node) if isinstance(part, Name) and self.replay.has_rows(part)]
        if not names or len(self.data) != self.replay.count or any(name.name not in self.data for name in names):
            return False
        pairs = [(self._column(name), self.replay.fitted.value(name)) for name in names]
        return all(isinstance(old, Vector) and agree(conformed(new, old), old, 0) for new, old in pairs)

    def _own_call(self, call: Call, varying: dict[Node, Vector]) -> Vector:
        """Call the user's function on the new rows, and refuse it if it looks at other rows.

        It is trusted if new rows around the fitted ones leave the fitted values as they were.
        """
        fitted, count = self.replay.fitted, len(self.data)
        if self._has_fitted_rows(call):
            return fitted.value(call)
        stacked = {part: _around(value, fitted.value(part)) for part, value in varying.items()}
        trial = Evaluator(self.environment, Learnt({**self.learnt.constants, **stacked}))
        trial.index = None if fitted.index is None else self.data.index.append([fitted.index, self.data.index])
        value, expected = trial.value(call), trial.vector(fitted.value(call), call.function)
        if isinstance(value, Vector) and len(value) == len(expected) + 2 * count:
            thirds = np.split(np.arange(len(value)), [count, len(value) - count])
            before, middle, after = (value.take(rows) for rows in thirds)
            if agree(middle, expected) and agree(before, after):
                return before
        _refuse(call, f"your function {call.function} gives a row a value that depends on the other rows")


def _around(new: Vector, old: Any) -> Vector:
    """Stack the new rows, the old, and the new again. The new have been conformed to the old."""
    if isinstance(new, Factor):
        return replace(new, codes=np.concatenate([new.codes, old.codes, new.codes]))

    def around(outer: np.ndarray, inner: np.ndarray) -> np.ndarray:
        outer = outer.reshape(len(outer), *inner.shape[1:])
        return np.concatenate([outer, inner, outer])

    if isinstance(new, Text):
        return Text(around(new.values, old.values))
    return replace(chosen_from([new, old], around, new.kind), column_names=new.column_names)


def agree(one: Vector, other: Vector, tolerance: float = _ROUNDING) -> bool:
    """Tell whether two vectors hold the same numbers, or the same labels."""
    if isinstance(one, Text | Factor) or isinstance(other, Text | Factor):
        return np.array_equal(as_text(one).values, as_text(other).values)
    a, b = one.values.ravel(), other.values.ravel()
    largest = np.abs(b).max(initial=0, where=np.isfinite(b))
    return a.shape == b.shape and np.allclose(a, b, rtol=0, atol=tolerance * largest, equal_nan=True)


def _refuse(node: Node, reason: str) -> NoReturn:
    raise DataError(
        f"{quoted([deparse(node)])} has no meaning for other rows than the fitted ones, as {reason}: compute it as a "
        "column, and write the formula with plain column names"
    )


def new_levels(label: str, strangers: Iterable[str], known: Factor) -> DataError:
    return DataError(f"factor {label} has new levels {quoted(strangers)}: the model knows only {quoted(known.levels)}")


def not_numeric(label: str) -> DataError:
    return DataError(f"variable {quoted([label])} was fitted as numeric, but 'newdata' has another type or width")
