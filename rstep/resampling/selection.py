"""A selection and its arguments, ready to be repeated on other rows."""

import inspect
import io
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr
from dataclasses import dataclass
from typing import Any

from rstep.averaging.model_sel import get_models
from rstep.averaging.table import ModelSelection
from rstep.design.caller import Caller
from rstep.entry_point import refuse_unknown
from rstep.errors import DataError, FitWarning, RStepError, quoted, warn
from rstep.formulas.terms import Term
from rstep.models.dispatch import of_kind
from rstep.models.model import Model
from rstep.models.scopes import read_bounds
from rstep.stepwise.mass import stepAIC
from rstep.stepwise.step import step
from rstep.stepwise.step_p import step_p

STEPWISE = (step, stepAIC, step_p)


def by_name(
    select: Callable[..., Any], arguments: Sequence[Any], keywords: Mapping[str, Any], own: Sequence[str]
) -> dict[str, Any]:
    """All of the selection's arguments as keywords, matched as in R. `own` names those of the repeating function."""
    parameters = inspect.signature(select).parameters
    known = [name for name, parameter in parameters.items() if parameter.kind != parameter.VAR_KEYWORD]
    has_own_step = any(hasattr(value, "own_step") for value in (*arguments, *keywords.values()))
    takes_more = has_own_step if select is step else len(known) < len(parameters)
    if not takes_more:
        refuse_unknown(keywords, [*own, *known])
    names = [name for name in known if name not in (*keywords, "env")]
    if len(arguments) > len(names):
        raise RStepError(
            f"unused argument: {getattr(select, '__name__', 'the selection')} takes fewer. Give {quoted(own)} by name"
        )
    return {**keywords, **dict(zip(names, arguments, strict=False))}


@dataclass(frozen=True)
class Selection:
    """Called with a fit of the starting model, it gives what is selected from that."""

    select: Callable[..., Any]
    keywords: Mapping[str, Any]

    def __call__(self, fit: Any) -> Any:
        with redirect_stderr(io.StringIO()):  # Messages would come once for each resample.
            found = self.select(fit, **self.keywords)
        if isinstance(found, ModelSelection):
            return get_models(found, 1)[0]
        return found.get_model() if hasattr(type(found), "get_model") else found


def prepared(
    select: Callable[..., Any], keywords: Mapping[str, Any], kind: Callable[..., Model], function: str, caller: Caller
) -> tuple[Any, list[Term], Selection]:
    """The starting model with its scope's variables in reach, the terms on offer, and the selection."""
    keywords = dict(keywords)
    start = of_kind(kind, keywords.pop(next(iter(inspect.signature(select).parameters), ""), None), function, caller)
    if start.path is not None and keywords.get("scope") is None:
        warn(
            "this model was already selected on all rows, so its error will be too low and its terms seem too stable: "
            "give the model that the selection started from",
            FitWarning,
        )
    if select not in STEPWISE or (select is step and hasattr(start, "own_step") and keywords.get("scope") is None):
        return start, list(start.model_terms.terms), Selection(select, keywords)
    model, lower, upper = read_bounds(start, keywords.get("scope"), caller)
    if upper is not None and (holes := model.observations.incomplete_variables(upper.variables, model.frame)):
        raise DataError(f"the scope has missing values in {quoted(holes)}: drop those rows before fitting")
    if keywords.get("scope") is not None:
        keywords["scope"] = {"lower": lower and lower.formula, "upper": upper and upper.formula}
    offered = {term.key: term for term in (*(upper.terms if upper else ()), *model.model_terms.terms)}
    return model, list(offered.values()), Selection(select, {"trace": 0, **keywords, "env": {}})
