"""Searches that take data and not a fit. A starting model stands for their formula, rows, family and weights."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.by_columns.input import ArrayInput, request_for
from rstep.design.caller import Caller
from rstep.errors import RStepError, UnsupportedError, collected_warnings, quoted
from rstep.formulas.formula import Formula, is_formula, read_formula
from rstep.language.names import unused_name
from rstep.language.syntax import Argument, Call
from rstep.models.dispatch import adopted
from rstep.models.model import Model
from rstep.models.request import Request
from rstep.numerics.families import Family, as_family, binomial, gaussian
from rstep.penalised.cv_glmnet import cv_glmnet
from rstep.penalised.glmnet import glmnet
from rstep.penalised.ncvreg import cv_ncvreg, ncvreg
from rstep.subsets.bestglm.bestglm import bestglm
from rstep.subsets.bestglm.input import formula_for
from rstep.subsets.regsubsets import regsubsets

Select = Callable[..., Any]
COLUMN_SEARCHES: dict[Select, str] = {
    bestglm: "terms",
    regsubsets: "columns",
    **dict.fromkeys((glmnet, cv_glmnet, ncvreg, cv_ncvreg), "penalised"),
}
_OF_THE_MODEL = ("y", "data", "family", "weights", "offset", "subset", "na_action")
_NOT_TAKEN = {regsubsets: ("offset",), ncvreg: ("weights", "offset"), cv_ncvreg: ("weights", "offset")}


def starting_model(
    select: Select, first: Any, keywords: Mapping[str, Any], caller: Caller
) -> tuple[Any, dict[str, Any]]:
    """Return the model of all predictors, and the search's remaining arguments. `first` is its first argument."""
    given = {name: keywords[name] for name in _OF_THE_MODEL if keywords.get(name) is not None}
    rest = {name: value for name, value in keywords.items() if name not in _OF_THE_MODEL}
    if isinstance(first := adopted(first, caller), Model):
        if given:
            raise RStepError(f"the starting model leaves no place for {quoted(given)}: fit it with that instead")
        return first, rest
    family, y = as_family(given.pop("family", gaussian)), given.pop("y", None)
    if is_formula(first):
        if y is not None and "data" in given:
            raise RStepError("with a formula, give the data once: as the second argument or as data=")
        formula, given["data"] = first, given.get("data", y)
    elif "data" in given:
        raise RStepError("'data' goes with a formula, but the first argument is not one")
    elif select is bestglm:
        formula, given["data"] = formula_for(first, family), first
    else:
        formula, given["data"] = _as_frame(first, y)
    if COLUMN_SEARCHES[select] == "penalised" and isinstance(family, binomial):
        formula = _with_classes(formula)
    with collected_warnings():  # No search uses this fit, which may have more columns than rows.
        return request_of(family).changed({"formula": formula, **given}, caller).fitted(), rest


def _as_frame(x: Any, y: Any) -> tuple[str, pd.DataFrame]:
    columns = ArrayInput(x, y, None, None, lambda count: [f"V{i + 1}" for i in range(count)], "weights")
    if columns.counts() is not None:
        raise _no_counts()
    name = unused_name("y", columns.names)
    if isinstance(y, pd.Series):
        y = y.array
    elif not isinstance(y, pd.Categorical):
        y = np.ravel(y)
    return f"{name} ~ .", pd.DataFrame(columns.x, columns.index, columns.names).assign(**{name: y})


def _with_classes(given: Any) -> Any:
    """Wrap the response in `factor`. A penalised fit takes any two values for classes, and glm only a factor's."""
    formula = read_formula(given)
    if formula.left is None:
        return given
    if getattr(formula.left, "function", None) == "cbind":
        raise _no_counts()
    return Formula(Call("factor", (Argument(formula.left),)), formula.right, formula.library)


def _no_counts() -> RStepError:
    return UnsupportedError("a penalised fit of counts or shares cannot be resampled: give each trial a row")


def is_linear(family: Family) -> bool:
    """Return whether the family is that of least squares."""
    return isinstance(family, gaussian) and family.link == "identity"


def request_of(family: Family) -> Request:
    """Return a call of lm for least squares, and otherwise of glm."""
    return request_for(None if is_linear(family) else family)


def arguments_from(model: Any, select: Select) -> dict[str, Any]:
    """Return the search's formula and family, after refusing a model that it would take for another."""
    name, family = select.__name__, getattr(model, "family", None) or gaussian()
    if model.request.function.__name__ not in ("lm", "glm") or (select is regsubsets and not is_linear(family)):
        takes = "lm" if select is regsubsets else "lm or glm"
        raise UnsupportedError(f"{name} starts only from a fit of {takes}: use step or dredge for this model")
    if lacking := [argument for argument in _NOT_TAKEN.get(select, ()) if argument in model.observations.per_row]:
        raise UnsupportedError(f"{name} takes no {quoted(lacking)}: use another search")
    is_penalised = COLUMN_SEARCHES[select] == "penalised"
    if is_penalised and isinstance(family, binomial):
        response = model.frame.value(model.model_terms.response)
        if np.ndim(getattr(response, "values", 0)) == 2 or not np.isin(model.y, (0, 1)).all():
            raise _no_counts()
    arguments = {next(iter(inspect.signature(select).parameters)): model.formula}
    if select is bestglm and model.request["contrasts"]:
        arguments["contrasts"] = model.request["contrasts"]
    return arguments if is_linear(family) else arguments | {"family": family}
