"""Reading the `scope` argument in each of its forms."""

from collections.abc import Mapping
from typing import Any, TypeVar

from rstep.design.caller import Caller
from rstep.errors import FitWarning, RDifferenceWarning, RStepError, quoted, warn
from rstep.formulas.algebra import warn_of_lost_powers
from rstep.formulas.formula import Formula
from rstep.formulas.terms import Terms
from rstep.formulas.update import updated_terms
from rstep.models.dispatch import adopted
from rstep.models.formula_tools import formula
from rstep.models.model import Model
from rstep.models.request import variables_with
from rstep.models.searchable import Searchable, is_selectable

_Model = TypeVar("_Model", bound=Searchable)


def scope_terms(model: Searchable, described: Any, caller: Caller) -> Terms:
    """Return the terms of a formula or fitted model, in which `.` stands for the terms of `model`."""
    right = formula(described, caller).right
    if isinstance(described, str):
        warn_of_lost_powers(right)
    caller = caller.behind(variables_with(described))
    if isinstance(described, Model):  # It may call a function of the user's that has the name of one of patsy's.
        caller = caller.before(described.request.environment.captured)
    return model.as_scope(updated_terms(model.dot_in_scope, model.respelled(Formula(None, right), caller)))


def with_variables_of(model: _Model, terms: Terms, described: Any, caller: Caller) -> _Model:
    """Return the model with the variables in reach that the terms name. A fitted scope brings its own."""
    described = adopted(described, caller)
    brought = variables_with(described)
    if isinstance(described, Model):
        brought = described.request.environment.captured
        if described.request.dialect:  # A model of arrays has only its own columns.
            brought = {**described.request.environment.data, **brought}  # type: ignore[dict-item]
    return model.open_to(terms.variables, caller, brought)


def read_bounds(model: _Model, scope: Any, caller: Caller) -> tuple[_Model, Terms | None, Terms | None]:
    """Return the model to start from, and the lower and upper bounds of a stepwise search."""
    if scope is None:
        return model.open_to((), caller), None, model.model_terms
    if isinstance(scope, list | tuple):
        warn(
            "as in R, a scope list without names sets no bounds and offers no terms: write dict(lower=..., upper=...)",
            FitWarning,
        )
        return model, None, None
    if is_selectable(scope := adopted(scope, caller)):
        warn(
            "R ignores a fitted model given as the whole scope. rstep takes it as the upper scope, as R takes "
            "list(upper = fit)",
            RDifferenceWarning,
        )
    sides = scope if isinstance(scope, Mapping) else {"upper": scope}
    if unknown := sides.keys() - {"lower", "upper"}:
        raise RStepError(f"a scope has the parts ‘lower’ and ‘upper’, not {quoted(sorted(unknown, key=str))}")
    lower, upper = (
        None if sides.get(side) is None else scope_terms(model, sides[side], caller) for side in ("lower", "upper")
    )
    return (model if upper is None else with_variables_of(model, upper, sides["upper"], caller)), lower, upper
