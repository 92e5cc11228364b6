"""`pcr` and `plsr` of R's pls package."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rstep.arguments import flag, one_of, whole_number
from rstep.by_columns.input import FormulaInput
from rstep.design.caller import Caller, Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import DataError, FitWarning, RStepError, UnsupportedError, quoted, warn
from rstep.language.deparse import deparse_wrapped
from rstep.language.syntax import Argument, Call
from rstep.models.request import shown_argument
from rstep.numerics.arrays import Floats, Positions
from rstep.pls.components import fit_components
from rstep.pls.model import ALGORITHMS, ComponentModel
from rstep.pls.validation import cross_validated, segments_of
from rstep.vectors.values import Numbers

_OF_SEGMENTS = ("segments", "segment_type", "length_seg")


@entry_point
def pcr(
    formula: Any,
    ncomp: int | None = None,
    *,
    data: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    method: str = "svdpc",
    scale: Any = False,
    center: bool = True,
    validation: str = "none",
    segments: Any = 10,
    segment_type: str = "random",
    length_seg: int | None = None,
    env: Env = None,
) -> ComponentModel:
    """Regress a response on the first principal components of the predictors, as pls's `pcr` does.

    Args:
        formula: As in `lm`, with one numeric response and no offset.
        ncomp: The most components. The default is as many as the rows, the columns and the segments allow.
        data: As in `lm`.
        subset: As in `lm`.
        na_action: As in `lm`.
        method: "svdpc".
        scale: Whether to divide each column by its standard deviation, afresh for each segment. Or their divisors.
        center: Whether to subtract the means of the columns and the response.
        validation: "none", "CV" to cross-validate, or "LOO" to leave out one row at a time.
        segments: For "CV", their number, or a list of the row numbers in each, from 1.
        segment_type: "random", "consecutive" or "interleaved".
        length_seg: The rows in a segment, in place of the number of segments.
        env: As in `lm`.

    Returns:
        A `ComponentModel`.

    Examples:
        >>> RMSEP(pcr("mpg ~ .", 2, data=mtcars, scale=True, validation="LOO"))
               (Intercept)  1 comps  2 comps
        CV           6.123    2.677    2.704
        adjCV        6.123    2.674    2.701
    """
    return _fitted(pcr, dict(locals()), ["svdpc"], caller_of(env))


@entry_point
def plsr(
    formula: Any,
    ncomp: int | None = None,
    *,
    data: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    method: str = "kernelpls",
    scale: Any = False,
    center: bool = True,
    validation: str = "none",
    segments: Any = 10,
    segment_type: str = "random",
    length_seg: int | None = None,
    env: Env = None,
) -> ComponentModel:
    """Fit a regression by partial least squares, as pls's `plsr` does.

    Args:
        formula: As in `pcr`.
        ncomp: As in `pcr`.
        data: As in `lm`.
        subset: As in `lm`.
        na_action: As in `lm`.
        method: "kernelpls", "widekernelpls", "oscorespls" or "simpls". With one response, all give the same fit.
        scale: As in `pcr`.
        center: As in `pcr`.
        validation: As in `pcr`.
        segments: As in `pcr`.
        segment_type: As in `pcr`.
        length_seg: As in `pcr`.
        env: As in `lm`.

    Returns:
        A `ComponentModel`.

    Examples:
        >>> predict(plsr("mpg ~ wt + hp", data=mtcars), mtcars.head(2), ncomp=2).round(2).tolist()
        [23.57, 22.58]
    """
    return _fitted(plsr, dict(locals()), [name for name in ALGORITHMS if name != "svdpc"], caller_of(env))


def _fitted(function: Callable[..., Any], given: dict[str, Any], methods: list[str], caller: Caller) -> ComponentModel:
    if hasattr(given["ncomp"], "columns"):
        raise RStepError("the second argument is 'ncomp', as in R: give the frame as data=")
    method, center = one_of("method", given["method"], methods), flag("center", given["center"])
    columns = FormulaInput(given["formula"], {name: given[name] for name in ("data", "subset", "na_action")}, caller)
    names, y = _names(columns), _response(columns)
    scale = _scale(columns.in_order("scale", given["scale"]), len(names))
    changed = _changed(function, given)
    most = min(len(y) - 1, len(names))
    count = most if given["ncomp"] is None else whole_number("ncomp", given["ncomp"], 1, most)
    segments, segment_type = _segments(len(y), given, changed)
    allowed = len(y) - max(map(len, segments), default=0) - 1
    if allowed < 1:
        raise DataError(
            f"too few rows to fit a component: there are {len(y)}, and a fit needs two that are not held out"
        )
    if allowed < count and given["ncomp"] is not None:
        warn(f"'ncomp' reduced to {allowed}, as cross-validation leaves too few rows for more", FitWarning)
    fit = partial(fit_components, names=names, count=min(count, allowed), method=method, scale=scale, center=center)
    call = _call(function.__name__, changed, columns, caller)
    model = ComponentModel(columns, names, fit(columns.x, y), method, scale is not False, call)
    if segments:
        model.validation = cross_validated(fit, columns.x, y, segments, columns.index, columns.response_name)
        model.segment_type = segment_type
    return model


def _names(columns: FormulaInput) -> list[str]:
    """Return the names of the predictors. The columns of a lone matrix keep their own."""
    if not columns.names:
        raise DataError("there are no predictors to make components of")
    variable, *others = (variable for term in columns.terms.terms for variable in term.variables)
    value = columns.design.frame.value(variable)
    if not others and variable.label.isidentifier() and isinstance(value, Numbers) and value.column_names:
        return list(value.column_names)
    return columns.names


def _response(columns: FormulaInput) -> Floats:
    if columns.has_offset:
        raise UnsupportedError("a regression on components takes no offset: subtract it from the response")
    if isinstance(columns.response, Numbers) and columns.response.values.size > len(columns.x):
        raise UnsupportedError("rstep's pcr and plsr take one response: fit each by itself")
    y = columns.numeric_response()
    is_finite = np.append(np.isfinite(columns.x).all(axis=0), np.isfinite(y).all())
    names = [*columns.names, columns.response_name]
    if spoiled := [name for name, fine in zip(names, is_finite, strict=True) if not fine]:
        raise DataError(f"infinite or missing values in {quoted(spoiled)}: drop or fill those rows first")
    return y


def _scale(given: Any, count: int) -> Floats | bool:
    if np.ndim(given) == 0:
        return flag("scale", given)
    divisors = np.asarray(given)
    if (
        divisors.shape != (count,)
        or divisors.dtype.kind not in "iuf"
        or not (np.isfinite(divisors) & (divisors > 0)).all()
    ):
        raise RStepError(f"'scale' must be True, False, or a positive number for each of the {count} columns")
    return divisors.astype(float)


def _segments(count: int, given: dict[str, Any], changed: dict[str, Any]) -> tuple[list[Positions], str]:
    validation = one_of("validation", given["validation"], ("none", "CV", "LOO"))
    if validation == "CV":
        return segments_of(count, *(given[name] for name in _OF_SEGMENTS))
    if validation == "none":
        return [], ""
    if idle := [name for name in _OF_SEGMENTS if name in changed]:
        raise RStepError(f'{quoted(idle)} goes with validation="CV", and not with "LOO"')
    return list(np.arange(count)[:, None]), "leave-one-out"


def _changed(function: Any, given: dict[str, Any]) -> dict[str, Any]:
    """Return the arguments that are not the defaults, in R's order."""
    defaults = {"formula": None, "ncomp": None, **function.__wrapped__.__kwdefaults__}
    return {
        name: given[name]
        for name, default in defaults.items()
        if name != "env" and not (type(given[name]) is type(default) and given[name] == default)
    }


def _call(function: str, changed: dict[str, Any], columns: FormulaInput, caller: Caller) -> str:
    shown = columns.request.shown
    arguments = (
        Argument(shown.get(name) or shown_argument(name, value, caller), name.replace("_", "."))
        for name, value in changed.items()
    )
    return deparse_wrapped(Call(function, tuple(arguments), "pls")).replace("\n", "")
