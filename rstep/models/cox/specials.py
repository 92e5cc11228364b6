"""`Surv` and `strata` in formulas, and the survival package's other special terms, which are refused."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from rstep.arguments import one_of
from rstep.base.registry import TransformState, r_function
from rstep.errors import DataError, DataWarning, FormulaError, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.formulas.terms import Term, Terms
from rstep.language.syntax import Call, Index, Name
from rstep.numerics.arrays import Floats, Positions
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_factor, as_text, numbers

_RIGHT, _COUNTING = ("time", "status"), ("start", "stop", "status")
_REFUSED = ("cluster", "tt", "frailty", "ridge", "pspline")


@r_function("Surv")
def surv(
    time: Vector,
    time2: Vector | None = None,
    event: Vector | None = None,
    type: Vector | None = None,
    origin: float = 0,
) -> Numbers:
    """Return the columns time and status, or start, stop and status."""
    if event is None:
        time2, event = None, time2
    kind = "right" if time2 is None else "counting"
    if type is not None and (asked := _type_name(type)) != kind:
        raise FormulaError(f"wrong number of arguments for survival data of type {asked!r}")
    times = [_times(value) - origin for value in (time, time2) if value is not None]
    status = np.ones(len(time)) if event is None else _status(event)
    if any(len(values) != len(status) for values in times):
        raise DataError("time and status are different lengths")
    if time2 is None:
        return Numbers(np.column_stack([*times, status]), column_names=_RIGHT)
    if (empty := times[0] >= times[1]).any():
        warn(f"Stop time must be > start time, NA created in {empty.sum()} of the rows", DataWarning)
        times[0][empty] = np.nan
    return Numbers(np.column_stack([*times, status]), column_names=_COUNTING)


def _type_name(value: Vector) -> str:
    name = one_of("type", as_text(value).values[0], ("right", "left", "interval", "counting", "interval2", "mstate"))
    if name not in ("right", "counting"):
        raise FormulaError(f"a Cox model does not support {name!r} survival data: it takes 'right' and 'counting'")
    return name


def _times(value: Vector) -> Floats:
    found = numbers(value)
    if found.kind == "logical" or found.values.size != len(found) or (found.clock and not found.clock.is_span):
        raise DataError("time variable is not numeric: give a length of time, such as the days since entry")
    return found.values.ravel()


def _status(value: Vector) -> Floats:
    if not isinstance(value, Numbers):
        raise DataError(
            "the status must be logical or numeric, as multi-state models are not supported: name the event, as in "
            'status == "dead"'
        )
    status = value.values.ravel()
    status = status - (np.nanmax(status, initial=0) == 2)
    if (invalid := ~np.isin(status, (0, 1)) & ~np.isnan(status)).any():
        warn(
            f"Invalid status value, converted to NA in {invalid.sum()} of the rows: the codes are 0 and 1, or 1 and 2. "
            "For others name the event, as in status == 2",
            DataWarning,
        )
    return np.where(invalid, np.nan, status)


def combinations(codes: Sequence[Positions], count: int) -> Positions:
    """Number the combinations of codes that occur, in their order. A code may be -1."""
    found = np.zeros(len(codes[0]) if len(codes) else count, dtype=np.intp)
    for own in codes:  # Hashing one column at a time is far faster than sorting whole rows.
        found = pd.factorize(found * (int(own.max(initial=0)) + 2) + own, sort=True)[0]
    return found


@r_function(rows="learnt")
def strata(
    *variables: Vector, na_group: bool = False, shortlabel: bool | None = None, sep: Vector | None = None,
    state: TransformState, written: Iterable[str],
) -> Factor:  # fmt: skip
    """Return a factor with a level for each combination that occurs."""
    if len({len(value) for value in variables}) != 1:
        raise DataError("strata takes one or more variables, which must be the same length")
    if shortlabel is None:
        shortlabel = all(isinstance(value, Factor | Text) for value in variables)
    codes, labels = [], []
    for place, (value, name) in enumerate(zip(variables, written, strict=True)):
        factor = as_factor(value)
        levels = list(factor.levels)
        if na_group and factor.missing().any():
            levels.append("NA")
        codes.append(np.where(factor.missing() & na_group, len(factor.levels), factor.codes))
        # R pads all but the first. New rows need the same labels, whichever levels they have.
        width = state.setdefault(f"width {place}", max(map(len, levels), default=0) if place else 0)
        labels.append(levels if shortlabel else [f"{name}={level.ljust(width)}" for level in levels])
    table = np.column_stack(codes)
    complete, combined = (table >= 0).all(axis=1), np.full(len(table), -1)
    combined[complete] = places = combinations(list(table[complete].T), 0)
    found = np.zeros((places.max(initial=-1) + 1, len(codes)), dtype=np.intp)
    found[places] = table[complete]
    between = ", " if sep is None else as_text(sep).values[0]
    names = (between.join(own[code] for own, code in zip(labels, row, strict=True)) for row in found)
    return Factor(combined, tuple(names))


def _function(variable: Variable) -> str:
    return variable.node.function if isinstance(variable.node, Call) else ""


def strata_of(terms: Terms) -> tuple[Variable, ...]:
    return tuple(variable for variable in terms.variables if _function(variable) == "strata")


def is_strata(term: Term) -> bool:
    """Return whether the term only divides the rows, and so has no coefficient."""
    return all(_function(variable) == "strata" for variable in term.variables)


def no_survival_object() -> FormulaError:
    return FormulaError('response must be a survival object: write it as in "Surv(time, status) ~"')


def survival_columns(response: Vector) -> Floats:
    """Return the times and the status, after checking that `Surv` could have made them."""
    if not isinstance(response, Numbers) or tuple(response.column_names or ()) not in (_RIGHT, _COUNTING):
        raise no_survival_object()
    values = response.values
    if not np.isin(values[:, -1], (0, 1)).all() or np.any(np.diff(values[:, :-1]) <= 0):
        raise no_survival_object()
    return values


def check_specials(terms: Terms) -> None:
    if terms.response is None:
        raise no_survival_object()
    node = terms.response.node
    if _function(terms.response) != "Surv" and not isinstance(node.target if isinstance(node, Index) else node, Name):
        raise no_survival_object()
    check_special_terms(terms)


def check_special_terms(terms: Terms) -> None:
    if refused := [v.label for v in terms.variables if _function(v).partition(".")[0] in _REFUSED]:
        raise FormulaError(f"{quoted(refused)} is not supported: of the special terms, coxph has strata and offset")
