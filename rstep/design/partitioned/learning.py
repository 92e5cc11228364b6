"""The first passes over a Dask frame, which fix levels and the state of transforms for all partitions."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.base.core.calling import called
from rstep.base.core.columnwise import per_column
from rstep.base.registry import TransformState, in_formulas
from rstep.base.stats.bases import check_points, check_width
from rstep.design.dask.partitions import Partitions
from rstep.design.environment import Environment
from rstep.design.evaluate import Evaluator, inputs
from rstep.design.learnt import Learnt, form_of
from rstep.design.partitioned.mergeable import SUMMARIES, checked_operands, need_of, refuse
from rstep.design.row_wise import is_per_row, matched
from rstep.errors import DataError, collected_warnings, quoted
from rstep.formulas.algebra import Variable
from rstep.language.deparse import deparse
from rstep.language.syntax import Call, Chain, Name, Node, names_in, walk
from rstep.numerics.arrays import Floats
from rstep.numerics.exact_sum import ExactSum
from rstep.numerics.parts import advance, for_each
from rstep.vectors.conversion import to_python, to_vector
from rstep.vectors.values import MAX_LEVELS, Factor, Numbers, Vector, finer, numbers, scalar, single_number

Question = Callable[[Evaluator], Any]
Study = Generator[Question, Any, Any]  # It asks each partition, and is sent the total of their answers.


class Learner:
    """What studies variables over all partitions.

    They are studied side by side, so the number of passes depends only on how deeply their calls nest.
    """

    def __init__(self, environment: Environment, partitions: Partitions) -> None:
        self.environment, self.partitions = environment, partitions
        self.learnt = Learnt()
        self._studied: set[Node] = set()

    def learn(self, variables: Iterable[Variable]) -> None:
        nodes = list(dict.fromkeys(variable.node for variable in variables))

        def answer(questions: list[Question]) -> list[Any]:
            if (answers := for_each(self.evaluators(nodes), _asked, questions)) is None:
                raise DataError("0 (non-NA) cases: the data have no rows")
            return answers

        advance([self._variable(node) for node in nodes], answer)

    def evaluators(self, nodes: Iterable[Node]) -> Partitions:
        """Return an evaluator for each partition, with what is learnt so far and only the columns that `nodes` name."""
        reading = self.partitions.with_columns(set().union(*map(names_in, nodes)))
        return reading.derived(partial(_part_evaluator, self.environment, self.learnt.copy()))

    def _variable(self, node: Node) -> Study:
        yield from self._study(node)
        if not is_per_row(node, self.environment):
            self._constant(node)  # A misspelt name has its own message.
            refuse(node, "it does not come from the frame's columns")

    def _study(self, node: Node) -> Study:
        if node in self._studied:
            return
        operands = checked_operands(node, self.environment)
        for child in inputs(node, self.environment):
            yield from self._study(child)
        columns = [operand for operand in operands if is_per_row(operand, self.environment)]
        if longer := [operand for operand in operands if operand not in columns and len(self._constant(operand)) != 1]:
            refuse(node, f"{deparse(longer[0])} has several values, but is not a column of the data")
        if isinstance(node, Name) and (column := self.environment.column(node.name)) is not None:
            if isinstance(column.dtype, pd.CategoricalDtype):
                dtype = _shared_categories(node.name, (yield partial(_categories, node.name)))
                self.learnt.forms[node] = to_vector(pd.Categorical([], dtype=dtype), node.name)
        elif isinstance(node, Call) and columns:
            yield from self._call(node, columns)
        if self._unit_may_vary(node) and (unit := (yield partial(_unit, node))):
            self.learnt.forms[node] = unit.form
        self._studied.add(node)

    def _unit_may_vary(self, node: Node) -> bool:
        """Tell whether the rows decide the node's unit, as they do for a column of times or a difference of times."""
        if isinstance(node, Name):
            column = self.environment.column(node.name)
            return column is not None and (column.dtype.kind in "Mm" or column.dtype == object)
        calls = {part.function for part in walk(node) if isinstance(part, Call)}
        has_times = calls & {"as.POSIXct", "difftime"} or any(self._unit_may_vary(Name(n)) for n in names_in(node))
        subtracts = "-" in node.operators if isinstance(node, Chain) else getattr(node, "function", "") == "difftime"
        return bool(subtracts and has_times) and is_per_row(node, self.environment)

    def _constant(self, node: Node) -> Vector:
        return _value(Evaluator(self.environment, self.learnt), node)

    def _setting(self, call: Call, name: str, default: float) -> float:
        given = matched(call)[0].get(name)
        return default if given is None else single_number(name.replace("_", "."), self._constant(given))

    def _call(self, call: Call, columns: list[Node]) -> Study:
        name = call.function
        if name in SUMMARIES:
            self.learnt.constants[call] = yield from _summary(name, columns[0], bool(self._setting(call, "na_rm", 0)))
        elif name == "scale":
            self.learnt.states[call] = yield from self._scale(call, columns[0])
        elif name == "poly":
            self.learnt.states[call] = yield from self._poly(call)
        elif (need := need_of(call, self.environment)) or name == "ifelse":
            # The type of what ifelse gives depends on the branches that it takes.
            keys = [matched(call)[0]["test"]] if name == "ifelse" else columns
            found: _Witnesses = yield partial(_witnesses, call, need == "range", keys)
            self.learn_from_witnesses(call, found.rows)

    def learn_from_witnesses(self, call: Call, rows: pd.DataFrame) -> None:
        """Learn a call's state from a few rows that give it the levels or the range that it has on all."""
        evaluator = _part_evaluator(self.environment, self.learnt, rows)
        operands = checked_operands(call, self.environment) if need_of(call, self.environment) == "levels" else []
        with collected_warnings():  # The partitions give them.
            for node in [call, *(operand for operand in operands if is_per_row(operand, self.environment))]:
                self.learnt.forms[node] = form_of(_value(evaluator, node))
        self.learnt.states[call] = evaluator.states[call]

    def _scale(self, call: Call, x: Node) -> Study:
        given = {name: self._constant(node) for name, node in matched(call)[0].items() if name != "x"}
        first: _Moments = yield partial(_moments, x, True, True, 0)
        shift = per_column("center", given.get("center", scalar(1, "logical")), first.mean, 0)
        second: _Moments = yield partial(_moments, x, True, True, shift)
        spread = np.sqrt(second.squares / np.maximum(1, second.size - 1))
        return {"center": shift, "scale": per_column("scale", given.get("scale", scalar(1, "logical")), spread, 1)}

    def _poly(self, call: Call) -> Study:
        given, rest = matched(call)
        unnamed = len(rest) == 1 and not is_per_row(rest[0], self.environment)
        degree = int(single_number("degree", self._constant(rest[0])) if unnamed else self._setting(call, "degree", 1))
        state: TransformState = {"degree_is_unnamed": unnamed}
        if degree < 1 or self._setting(call, "raw", 0):
            return state
        check_width(degree)
        for x in [given["x"], *([] if unnamed else rest)]:
            moments, points = yield partial(_points, x, degree + 1)
            for column, mean in enumerate(moments.mean):
                check_points(bool(np.isfinite(mean)), len(points[column]), degree)
                state[str(len(state) - 1)] = recurrence = {"mean": mean, "alpha": {}, "norms2": {}}
                for k in range(degree + 1):
                    norm, moment = yield partial(_next_polynomial, x, column, recurrence)
                    recurrence["alpha"][k], recurrence["norms2"][k] = moment / norm, norm
        return state


def _part_evaluator(environment: Environment, learnt: Learnt, rows: pd.DataFrame) -> Evaluator:
    return Evaluator(replace(environment, data=rows), learnt)


def _asked(evaluator: Evaluator, question: Question) -> Any:
    return question(evaluator)


def _value(evaluator: Evaluator, node: Node) -> Vector:
    return evaluator.variable(Variable(deparse(node), node))


def _matrix(evaluator: Evaluator, node: Node) -> Floats:
    value = numbers(_value(evaluator, node))
    return value.values.reshape(len(value), -1)


def _categories(name: str, evaluator: Evaluator) -> frozenset[tuple[bool, tuple[Any, ...]]]:
    dtype = evaluator.environment.column(name).dtype  # type: ignore[union-attr]
    if not isinstance(dtype, pd.CategoricalDtype):
        raise DataError(f"{quoted([name])} is categorical in some partitions only: set its type with astype")
    return frozenset([(bool(dtype.ordered), tuple(dtype.categories))])


def _shared_categories(name: str, found: frozenset[tuple[bool, tuple[Any, ...]]]) -> pd.CategoricalDtype:
    """Return one type for a categorical column. Categories that each partition has sorted are sorted as one."""
    if len(found) == 1:
        [(ordered, categories)] = found
        return pd.CategoricalDtype(list(categories), ordered)
    if any(ordered or not pd.Index(categories).is_monotonic_increasing for ordered, categories in found):
        raise DataError(
            f"the partitions list the categories of {quoted([name])} differently, so the baseline would be a guess: "
            "give the column one pd.CategoricalDtype, or make it text"
        )
    return pd.CategoricalDtype(sorted({category for _, categories in found for category in categories}))


@dataclass(frozen=True)
class _Unit:
    form: Numbers

    def __add__(self, other: "_Unit") -> "_Unit":
        return _Unit(finer(self.form, other.form))


def _unit(node: Node, evaluator: Evaluator) -> _Unit | None:
    form = form_of(_value(evaluator, node))
    return _Unit(form) if isinstance(form, Numbers) and form.clock else None


class _Moments(NamedTuple):
    size: Any
    totals: list[ExactSum]
    squares: Any  # About the shift

    @property
    def mean(self) -> Floats:
        return np.array([total / size for total, size in zip(self.totals, self.size, strict=True)])


@np.errstate(all="ignore")
def _moments(node: Node, by_column: bool, na_rm: bool, shift: Any, evaluator: Evaluator) -> _Moments:
    values = _matrix(evaluator, node) if by_column else _matrix(evaluator, node).reshape(-1, 1)
    counted = ~(np.isnan(values) & na_rm)
    totals = [ExactSum.of(column[kept]) for column, kept in zip(values.T, counted.T, strict=True)]
    return _Moments(counted.sum(0), totals, np.sum((values - shift) ** 2, 0, where=counted))


@dataclass(frozen=True)
class _Range:
    ends: Numbers

    def __add__(self, other: "_Range") -> "_Range":
        return _Range(_applied("range", self.ends, other.ends))


def _applied(function: str, *values: Numbers) -> Numbers:
    record = in_formulas(function)
    assert record
    return called(record, [(None, value) for value in values], {})


def _range(node: Node, na_rm: bool, evaluator: Evaluator) -> _Range | None:
    value = numbers(_value(evaluator, node)).flat()
    value = value.take(np.flatnonzero(~value.missing())) if na_rm else value
    return _Range(_applied("range", value)) if len(value) else None


def _moments_and_unit(node: Node, na_rm: bool, evaluator: Evaluator) -> list[Any]:
    return [_moments(node, False, na_rm, 0, evaluator), _unit(node, evaluator)]


def _length(node: Node, of_cells: bool, evaluator: Evaluator) -> int:
    value = _value(evaluator, node)
    return value.values.size if of_cells and isinstance(value, Numbers) else len(value)


def _summary(name: str, x: Node, na_rm: bool) -> Study:
    if name in ("length", "NROW"):
        return scalar((yield partial(_length, x, name == "length")), "integer")
    if name in ("min", "max", "range"):
        extremes = yield partial(_range, x, na_rm)
        return _applied(name, extremes.ends if extremes else Numbers(np.empty(0)))
    found, unit = yield partial(_moments_and_unit, x, na_rm)
    if name in ("mean", "sum"):
        result = found.mean[0] if name == "mean" or not found.size[0] else float(found.totals[0])
        return _applied(name, Numbers(np.array([result]), clock=unit and unit.form.clock))
    found = yield partial(_moments, x, False, na_rm, found.mean)
    variance = found.squares[0] / (found.size[0] - 1) if found.size[0] > 1 else np.nan
    return scalar(variance if name == "var" else np.sqrt(variance))


def _points(node: Node, enough: int, evaluator: Evaluator) -> list[Any]:
    distinct = [frozenset(pd.unique(column)[:enough]) for column in _matrix(evaluator, node).T]
    return [_moments(node, True, False, 0, evaluator), distinct]


def _next_polynomial(node: Node, column: int, recurrence: TransformState, evaluator: Evaluator) -> Floats:
    """Return the sums from which the three-term recurrence of orthogonal polynomials takes its next step."""
    x = _matrix(evaluator, node)[:, column] - recurrence["mean"]
    alpha, norms = recurrence["alpha"], recurrence["norms2"]
    before, latest = np.zeros(len(x)), np.ones(len(x))
    for k in range(len(alpha)):
        before, latest = latest, (x - alpha[k]) * latest - (norms[k] / norms[k - 1] if k else 0) * before
    return np.array([latest @ latest, x @ latest**2])


@dataclass(frozen=True)
class _Witnesses:
    """A few rows on which a call has the levels, the range or the type that it has on all rows."""

    call: Call
    of_range: bool
    keys: pd.DataFrame
    rows: pd.DataFrame

    def __add__(self, other: "_Witnesses") -> "_Witnesses":
        keys, rows = (pd.concat(pair, ignore_index=True) for pair in ([self.keys, other.keys], [self.rows, other.rows]))
        return _Witnesses(self.call, self.of_range, keys, rows).fewest()

    def fewest(self) -> "_Witnesses":
        if self.of_range:
            kept = (self.keys.eq(self.keys.min()) | self.keys.eq(self.keys.max())).any(axis=1) & ~self.keys.duplicated()
        else:
            kept = ~self.keys.duplicated()
        kept.iloc[0] = True  # Even if all are missing
        if kept.sum() > MAX_LEVELS:
            refuse(self.call, f"it has more than {MAX_LEVELS:,} different values")
        return _Witnesses(self.call, self.of_range, self.keys[kept.to_numpy()], self.rows[kept.to_numpy()])


def _witnesses(call: Call, of_range: bool, operands: list[Node], evaluator: Evaluator) -> _Witnesses:
    data: Any = evaluator.environment.data
    values = [_value(evaluator, operand) for operand in operands]
    arrays = [value.codes if isinstance(value, Factor) else value.values for value in values]
    arrays = [
        v.in_full() if isinstance(v, Numbers) and v.exact is not None else a
        for v, a in zip(values, arrays, strict=True)
    ]
    if any(array.size > len(array) for array in arrays):
        refuse(call, "its argument is a matrix")
    if call.function == "ifelse":
        arrays = [np.sign(np.abs(numbers(values[0]).values))]
    elif of_range:
        arrays = [numbers(values[0]).values]
    keys = pd.DataFrame({i: np.resize(array, len(data)) for i, array in enumerate(arrays)})
    rows = data[sorted(names_in(call) & set(data.columns))].copy(deep=False)
    for name in rows.select_dtypes("category"):  # With the categories of all partitions, so that the rows can be joined
        rows[name] = to_python(_value(evaluator, Name(name)), rows.index).array
    return _Witnesses(call, of_range, keys, rows).fewest()
