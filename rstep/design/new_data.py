"""A fitted model's columns on rows that it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

import pandas as pd

from rstep.design.dask.partitions import Partitions
from rstep.design.environment import names_used
from rstep.design.evaluate import Evaluator, inputs
from rstep.design.frame import Predictor, total_offset
from rstep.design.learnt import Learnt, conformed, has_form
from rstep.design.matrix import Design
from rstep.design.replay import NewEvaluator, Replay, agree, new_levels, not_numeric
from rstep.errors import DataError, RDifferenceWarning, RStepError, collected_warnings, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.formulas.terms import Terms
from rstep.language.deparse import deparse
from rstep.language.syntax import Call, Name, Node, names_in
from rstep.numerics.arrays import Floats
from rstep.vectors.frames import as_frame
from rstep.vectors.values import Factor, Numbers, Vector, as_factor, numbers

if TYPE_CHECKING:
    from formulaic import ModelSpec

# R keeps the state of these only as a variable's outermost call. It does not recognise base::scale.
_KEPT_BY_R = {(None, "scale"), *product((None, "stats", "splines"), ("poly", "bs", "ns"))}


@dataclass(frozen=True, eq=False)
class NewRows:
    x: Floats  # NaN where a predictor is missing
    offset: Floats | None
    index: pd.Index
    evaluator: Evaluator  # For expressions that are not the fit's, such as the weights of new rows


def new_partitions(design: Design, terms: Terms, newdata: Any) -> Partitions:
    """Return each partition of a Dask frame as an evaluator, which `new_rows` takes for `newdata`."""
    if newdata.ndim != 2:
        raise DataError("'newdata' must be a frame, not a Series")
    variables = _variables(design, terms)
    replay = _replay(design, variables)
    without_rows = NewEvaluator(replay, as_frame(newdata._meta, "newdata"))
    for variable in variables:  # Any refusal comes now, and not when Dask computes.
        without_rows.variable(variable)
    _warn_of_changes(design, variables, without_rows, rows_are_known=False)
    names = {name for variable in variables for name in names_in(variable.node)}
    return Partitions.of(newdata).with_columns(names).derived(partial(NewEvaluator, replay))


def new_rows(design: Design, terms: Terms, newdata: Any) -> NewRows:
    variables, is_partition = _variables(design, terms), isinstance(newdata, NewEvaluator)
    evaluator = newdata if is_partition else NewEvaluator(_replay(design, variables), as_rows(newdata))
    data, given = evaluator.data, design.frame.observations.spec.per_row.get("offset")
    argument = None if given is None else numbers(evaluator.variable(given)).values.ravel()
    offset = total_offset([evaluator.variable(variable) for variable in terms.offsets], argument)
    x = design.matrix_for(partial(_predictor, design, evaluator), len(data))
    if len(data) and not is_partition:
        _warn_if_r_differs(variables, evaluator, partial(_predictor, design))
        _warn_of_changes(design, variables, evaluator)
    return NewRows(x, None if offset is None else offset.copy(), data.index, Evaluator(evaluator.environment))


def has_columns_of(design: Design, variables: Sequence[Variable], newdata: pd.DataFrame) -> bool:
    """Tell whether new rows have the columns from which these variables of the fit are computed."""
    known = design.frame.observations.spec.environment.columns or ()
    names = {name for variable in variables for name in names_in(variable.node)}
    return (names.intersection(known) or names) <= set(newdata.columns)


def new_response(design: Design, terms: Terms, newdata: pd.DataFrame) -> Floats | None:
    """Return a numeric response on new rows, or None if they lack its columns."""
    assert terms.response is not None
    if not has_columns_of(design, [terms.response], newdata):
        return None
    evaluator = NewEvaluator(_replay(design, [terms.response]), newdata)
    return numbers(evaluator.variable(terms.response)).values.ravel()


def new_factors(design: Design, variables: Sequence[Variable], newdata: Any) -> dict[str, Factor]:
    """Return factors of the fit on new rows, with the fit's levels. They need have no columns in the design."""
    evaluator = NewEvaluator(_replay(design, list(variables)), as_rows(newdata))
    factors = {variable.label: as_factor(_predictor(design, evaluator, variable)) for variable in variables}
    _warn_of_changes(design, variables, evaluator)
    return factors


def new_values(design: Design, variables: Sequence[Variable], newdata: Any) -> list[Vector]:
    """Return variables of the fit on new rows, which may have new levels."""
    evaluator = NewEvaluator(_replay(design, list(variables)), as_rows(newdata))
    _warn_of_changes(design, variables, evaluator)
    return [evaluator.variable(variable) for variable in variables]


def warn_of_changes_to_own_rows(design: Design, terms: Terms) -> None:
    """Warn if the caller's variables have changed, where R evaluates the formula again on the fitted rows."""
    _warn_of_changes(design, [*design.variables.values(), *terms.offsets], design.frame.observations.evaluator)


def model_spec(design: Design) -> "ModelSpec":
    """Return a specification whose `get_model_matrix(newdata)` gives the design's columns on those rows."""
    return design.model_spec(partial(_read_rows, design))


def _read_rows(design: Design, newdata: Any) -> tuple[pd.Index, Predictor]:
    evaluator = NewEvaluator(_replay(design, list(design.variables.values())), as_rows(newdata))
    return evaluator.data.index, partial(_predictor, design, evaluator)


def as_rows(newdata: Any) -> pd.DataFrame:
    if isinstance(newdata, pd.Series):  # One row, as data.iloc[0] gives it
        newdata = newdata.to_frame().T.infer_objects()
    return as_frame(newdata, "newdata", copy=False)  # They are only read, and nothing of them is kept.


def _variables(design: Design, terms: Terms) -> list[Variable]:
    given = design.frame.observations.spec.per_row.get("offset")
    if given is not None and not isinstance(given, Variable):
        raise DataError(
            "the model's offset was an array, which has no values for 'newdata': fit with an expression, as in "
            'offset="log(exposure)"'
        )
    predictors = design.variables.values()
    return list({v.label: v for v in (*predictors, *terms.offsets, *([] if given is None else [given]))}.values())


def _replay(design: Design, variables: list[Variable]) -> Replay:
    fitted = design.frame.observations
    return Replay(fitted.evaluator, fitted.count if design.frame.in_memory else None, (v.node for v in variables))


def _predictor(design: Design, evaluator: Evaluator, variable: Variable) -> Numbers | Factor:
    """Return a predictor on new rows, with the levels of the rows in use, which may be fewer than the data have."""
    new, old = evaluator.variable(variable), design.frame.shape(variable)
    if isinstance(old, Factor):
        factor = as_factor(conformed(new, old))  # Numbers are read as level labels, never as codes.
        if strangers := factor.levels[len(old.levels) :]:
            raise new_levels(variable.label, strangers, old)
        return factor
    is_flag = isinstance(new, Numbers) and new.kind == "logical" != old.kind and not new.missing().all()
    if is_flag or not has_form(new := conformed(new, old), old):
        raise not_numeric(variable.label)
    return numbers(new)


def _warn_if_r_differs(
    variables: list[Variable], ours: NewEvaluator, predictor: Callable[[Evaluator, Variable], Vector]
) -> None:
    """Warn if R, which computes nearly everything again from the new rows alone, would get other values.

    Where that computation fails, R has no answer to differ from.
    """
    differing = []
    # In R a column of times has its class, whichever rows it holds.
    times: dict[Node, Vector] = {
        node: form
        for node, form in ours.learnt.forms.items()
        if isinstance(node, Name) and getattr(form, "clock", None)
    }
    for variable in (v for v in variables if not isinstance(v.node, Name)):
        node = variable.node
        states = {node: ours.learnt.states.get(node, {})} if _is_kept_by_r(node) else {}
        as_r = Evaluator(ours.environment, Learnt(states=states, forms=times))
        try:
            with collected_warnings():
                value = as_r.variable(variable)
                if not agree(value, ours.variable(variable)) and len(value) == len(ours.data):
                    predictor(as_r, variable)
                    differing.append(variable.label)
        except RStepError:
            return
    if differing:
        warn(
            f"R would compute {quoted(differing)} again from 'newdata' alone, and so predict other values: rstep keeps "
            "what it learnt from the fitted rows",
            RDifferenceWarning,
        )


def _is_kept_by_r(node: Node) -> bool:
    return isinstance(node, Call) and (node.package, node.function) in _KEPT_BY_R


def _warn_of_changes(
    design: Design, variables: Sequence[Variable], rows: Evaluator, rows_are_known: bool = True
) -> None:
    """Warn if R, which reads the caller's variables again when it predicts, would get other values.

    Where that reading fails, R has no answer to differ from.
    """
    originals, environment = design.frame.observations.spec.originals, rows.environment
    names = names_used(variable.node for variable in variables) - set(environment.columns or ())
    if originals is None or not (changed := originals.changed(names)):
        return
    then, now = Evaluator(environment), Evaluator(replace(environment, captured={**environment.captured, **changed}))
    replay, culprits = _replay(design, list(variables)), set()
    for variable in variables:
        parts = [variable.node]
        if _is_kept_by_r(variable.node):  # R keeps the settings of such a call, and reads only its data again.
            parts = [part for part in inputs(variable.node, environment) if replay.has_rows(part)]
        for node in parts:
            if not (used := names_used([node]) & changed.keys()):
                continue
            part = Variable(deparse(node), node)
            try:
                with collected_warnings():
                    if not rows_are_known or not agree(now.variable(part), then.variable(part)):
                        culprits |= used
                    if rows_are_known and node is variable.node:
                        _predictor(design, now, variable)
            except RStepError:
                return
    if culprits:
        warn(
            f"{quoted(sorted(culprits))} has changed since the model was fitted, so R would predict other values. "
            "rstep keeps the fit's own: for the new, fit the model again",
            RDifferenceWarning,
        )
