"""Evaluating a variable on one partition as it would come out on all rows."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from rstep.design.environment import Environment
from rstep.design.evaluate import Evaluator
from rstep.design.functions.registry import State
from rstep.design.values import Numbers, vector
from rstep.formulas.syntax import Call, Name, Node

# What all rows say of a node: a summary's value, a transform's state, a column's categories, or witnesses. These are
# a few rows that, put before any partition, give a call the levels or the range that it has on all rows.
Lesson: TypeAlias = Numbers | State | pd.CategoricalDtype | pd.DataFrame
Lessons = Mapping[Node, Lesson]


class PartEvaluator(Evaluator):
    def __init__(self, environment: Environment, lessons: Lessons, states: dict[str, State] | None = None) -> None:
        super().__init__(environment, states)
        self.lessons = lessons

    def _call(self, call: Call, state: State) -> object:
        lesson = None if state else self.lessons.get(call)  # A fitted state outranks what new rows say.
        if isinstance(lesson, Numbers):
            return lesson
        if isinstance(lesson, pd.DataFrame):
            own = self.environment.data[lesson.columns]  # type: ignore[index]
            rows = pd.concat([lesson, own], ignore_index=True)
            others = {node: other for node, other in self.lessons.items() if node != call}
            value = PartEvaluator(replace(self.environment, data=rows), others)._call(call, state)
            return vector(value).take(np.arange(len(lesson), len(rows)))
        if isinstance(lesson, dict):
            state.update(deepcopy(lesson))
        return super()._call(call, state)


def part_evaluator(
    environment: Environment, lessons: Lessons, partition: pd.DataFrame, states: dict[str, State] | None = None
) -> PartEvaluator:
    recoded = {
        node.name: partition[node.name].cat.set_categories(lesson.categories)
        for node, lesson in lessons.items()
        if isinstance(node, Name) and isinstance(lesson, pd.CategoricalDtype) and node.name in partition
    }
    if recoded:
        partition = partition.copy(deep=False)
        for name, column in recoded.items():
            partition[name] = column.array
    return PartEvaluator(replace(environment, data=partition), lessons, deepcopy(states))
