"""A fitted model's columns on rows that it has not seen."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.design.environment import as_frame
from rstep.design.evaluate import Evaluator
from rstep.design.frame import total_offset
from rstep.design.functions.registry import FUNCTIONS
from rstep.design.matrix import Design
from rstep.design.partitioned.learning import Learner
from rstep.design.partitioned.partitions import Partitions
from rstep.design.values import Factor, Numbers, Vector, as_factor, numbers
from rstep.errors import DataError, DataWarning, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.formulas.syntax import Call, names_in, walk
from rstep.formulas.terms import Terms
from rstep.numerics.arrays import Floats


@dataclass(frozen=True)
class NewRows:
    x: Floats  # NaN where a predictor is missing
    offset: Floats | None
    index: pd.Index
    evaluator: Evaluator


def new_partitions(design: Design, terms: Terms, newdata: Any) -> Partitions:
    """Each partition of a Dask frame as an Evaluator, which `new_rows` takes for `newdata`."""
    fitted = design.frame.observations
    environment, states = fitted.evaluator.environment.with_data(newdata), fitted.evaluator.states
    if (partitions := environment.partitions) is None:
        raise DataError("'newdata' must be a frame, not a Series")
    offset = fitted.spec.per_row.get("offset")
    variables = [v for block in design.blocks for v in block.term.variables] + list(terms.offsets)
    variables += [offset] if isinstance(offset, Variable) else []
    learner = Learner(replace(environment, partitions=None), partitions)
    learner.learn(variables, fitted=[label for label, state in states.items() if state])
    return learner.evaluators([variable.node for variable in variables], states)


def new_rows(design: Design, terms: Terms, newdata: Any) -> NewRows:
    frame, fitted, evaluator = design.frame, design.frame.observations, newdata
    if not isinstance(evaluator, Evaluator):
        environment = replace(fitted.evaluator.environment, data=as_frame(newdata, "newdata"), partitions=None)
        evaluator = Evaluator(environment, deepcopy(fitted.evaluator.states))
    data: pd.DataFrame = evaluator.environment.data

    def evaluate(variable: Variable) -> Vector:
        value = evaluator.variable(variable)
        if names_in(variable.node).isdisjoint(data.columns) or len(value) != len(data):
            raise DataError(
                f"{quoted([variable.label])} does not come from 'newdata': write the formula with plain column "
                "names, and give 'newdata' those columns"
            )
        _warn_if_recomputed(variable, set(data.columns))
        return value

    def predictor(variable: Variable) -> Numbers | Factor:
        return _conformed(evaluate(variable), frame.shape(variable), variable.label)

    given = fitted.spec.per_row.get("offset")
    if given is not None and not isinstance(given, Variable):
        raise DataError(
            "the model's offset was an array, which has no values for 'newdata': fit with an expression, as in "
            'offset="log(exposure)"'
        )
    argument = None if given is None else numbers(evaluate(given)).values.ravel()
    offset = total_offset([evaluate(variable) for variable in terms.offsets], argument)
    return NewRows(design.matrix_for(predictor, len(data)), offset, data.index, evaluator)


def _conformed(new: Vector, old: Numbers | Factor, label: str) -> Numbers | Factor:
    if len(new) == 0 or new.missing().all():
        if isinstance(old, Factor):
            return Factor(np.full(len(new), -1), old.levels)
        return Numbers(np.full((len(new), *old.values.shape[1:]), np.nan))
    is_numeric = isinstance(new, Numbers) and new.kind != "logical"
    if isinstance(old, Numbers):
        if not (isinstance(new, Numbers) and is_numeric and new.values[0].size == old.values[0].size):
            raise DataError(
                f"variable {quoted([label])} was fitted as numeric, but 'newdata' has another type or width"
            )
        return new
    # Numbers are read as level labels, never as codes.
    factor = as_factor(new)
    if strangers := [level for level in factor.used_levels() if level not in old.levels]:
        raise DataError(f"factor {label} has new levels {quoted(strangers)}: the model knows only {quoted(old.levels)}")
    return factor.with_levels(old.levels)


def _warn_if_recomputed(variable: Variable, columns: set[str]) -> None:
    for part in walk(variable.node):
        function = FUNCTIONS.get(part.function) if isinstance(part, Call) else None
        if not (function and function.pools_rows) or (part is variable.node and function.keeps_state):
            continue
        if not names_in(part).isdisjoint(columns) and not any(a.name == "raw" for a in part.arguments):  # type: ignore[union-attr]
            warn(
                f"as in R, {quoted([variable.label])} is recomputed from 'newdata' alone, so it does not mean what it "
                "meant in the fit: compute it as a column before fitting",
                DataWarning,
            )
