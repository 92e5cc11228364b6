"""R's functions on formulas, and on the formulas of fitted models."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from rstep import settings
from rstep.arguments import flag
from rstep.design.caller import Env, caller_of
from rstep.design.matrix import check_contrasts, design_of
from rstep.entry_point import entry_point
from rstep.errors import FormulaError, RStepError
from rstep.formulas.algebra import warn_of_lost_powers
from rstep.formulas.formula import Formula, read_formula
from rstep.formulas.scope import Scope
from rstep.formulas.terms import Terms, terms_of
from rstep.formulas.update import updated_terms, warn_if_r_drops_parentheses
from rstep.language.parser import parse
from rstep.language.syntax import Dot, Node, walk
from rstep.models.frames import design_table, frame_table, new_design_table
from rstep.models.lm.model import MultipleLinearModel
from rstep.models.model import Model, adopted
from rstep.models.refreshing import Changes
from rstep.models.request import EXPRESSIONS, Request, variables_with
from rstep.models.terms_view import TermsView
from rstep.printing.results import Strings
from rstep.vectors.frames import as_frame

_Fit = Model | MultipleLinearModel


def formula(x: Any, env: Env = None) -> Formula:
    """The formula of a fitted model or of terms, with `.` expanded; or a string as R would write it.

    With `env`, the formula brings those variables to any fit of it.
    """
    x = adopted(x, env)
    return _with_variables(x.formula if isinstance(x, _Fit | TermsView) else read_formula(x), env)


def _with_variables(plain: Formula, env: Env) -> Formula:
    if env is None or (given := caller_of(env).given) is None:
        return plain
    carrying = Formula(plain.left, plain.right, plain.library)
    carrying.env = given
    return carrying


def _terms(x: Any, data: Any = None, env: Env = None) -> Terms:
    if isinstance(x := adopted(x, env), _Fit | TermsView):
        if data is not None:
            raise RStepError("'data' gives the . of a formula its meaning, but these terms are fixed: leave it out")
        return x.model_terms
    return terms_of(read_formula(x), None if data is None else list(as_frame(data).columns))


def terms(x: Any, data: Any = None, *, simplify: bool = False, env: Env = None) -> TermsView:
    """The terms of a formula or fitted model. `data` gives `.` its meaning; `simplify` spells the formula out."""
    found = _terms(x := adopted(x, env), data)
    if flag("simplify", simplify):
        view = TermsView(found.rewritten(found.terms))
    else:
        view = x.terms if isinstance(x, Model) else TermsView(found)
    view.formula = _with_variables(view.formula, variables_with(x) if env is None else env)
    return view


def labels(object: Any, *, env: Env = None) -> Strings:
    """The labels of terms; of a fitted model, those of the terms that are not wholly aliased."""
    found = _terms(object := adopted(object, env)).labels
    if isinstance(object, Model):
        present = set(object.design.assign[object.solution.kept])
        found = [label for number, label in enumerate(found, 1) if number in present]
    return Strings(found)


def reformulate(
    termlabels: str | Iterable[str], response: str | None = None, intercept: bool = True, env: Env = None
) -> Formula:
    """A formula from the text of its terms. A name with spaces or symbols needs its backquotes."""
    parts = (
        [termlabels] if isinstance(termlabels, str) else list(termlabels) if isinstance(termlabels, Iterable) else []
    )
    if not parts or not all(isinstance(part, str) for part in [*parts, "" if response is None else response]):
        raise FormulaError(
            "'termlabels' must be at least one string, and 'response' a string; \"1\" is the empty model"
        )
    right = read_formula("~" + " + ".join(parts) + ("" if flag("intercept", intercept) else " - 1")).right
    return _with_variables(Formula(None if response is None else parse(response), right), env)


@entry_point
def update(object: Any, formula_: Any = None, *, env: Env = None, **changes: Any) -> Any:
    """Rewrite a formula, or refit a model with a rewritten formula or other arguments.

    In `formula_`, a `.` is that side of the old formula, as in ". ~ . + hp". A refit follows today's options,
    and data that were changed in place. An argument set to None is removed. `env` is as in `lm`.
    """
    if "formula" in changes and formula_ is None:
        formula_ = changes.pop("formula")
    caller = caller_of(env)
    object, new = adopted(object, caller), None if formula_ is None else formula(formula_, caller)
    if not isinstance(object, _Fit):
        if changes or new is None:
            raise RStepError("to update a formula, give the new formula and nothing else")
        return _with_variables(_rewritten(formula(object), new).formula, variables_with(object) if env is None else env)
    request, old = object.request, object.formula
    caller = caller.behind(request.env.original).behind(variables_with(new))
    new = None if new is None else request.respelled(new, caller)
    rewritten = None if new is None else _rewritten(old, new)
    typed = [parse(changes[name]) for name in EXPRESSIONS if isinstance(changes.get(name), str)]
    typed += [new.node] if new else []
    request = Changes(request, caller, _carried_over(old, new), typed, changes).applied().changed(changes, caller)
    request = replace(request, options=settings.current).capturing([(rewritten or object).formula.node], caller)
    return (request if rewritten is None else request.with_formula(rewritten.formula)).fitted(rewritten)


def _rewritten(old: Formula, new: Formula) -> Terms:
    warn_of_lost_powers(new.right)
    warn_if_r_drops_parentheses(rewritten := updated_terms(old, new))
    return rewritten


def _carried_over(old: Formula, new: Formula | None) -> list[Node]:
    """The sides of the old formula that the new one still has."""
    sides = [(old.left, new.left if new else None), (old.right, new.right if new else None)]
    return [side for side, over in sides if side and (over is None or Dot() in walk(over))]


def _own(object: Any, part: str, arguments: Mapping[str, Any]) -> pd.DataFrame:
    if any(value is not None for value in arguments.values()):
        raise RStepError("a fitted model brings its own arguments: leave out the others, or fit it again with update")
    return getattr(object if isinstance(object, Model) else object.response_fits[0], part)


@entry_point
def model_frame(
    formula: Any,
    data: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    drop_unused_levels: bool = False,
    *,
    weights: Any = None,
    offset: Any = None,
    env: Env = None,
) -> pd.DataFrame:
    """The variables of a formula or fitted model, on the rows in use."""
    arguments = {"data": data, "subset": subset, "na_action": na_action, "weights": weights, "offset": offset}
    if isinstance(formula := adopted(formula, env), _Fit):
        flag("drop_unused_levels", drop_unused_levels)  # A fit has dropped them.
        return _own(formula, "model", arguments)
    request = _request(model_frame, formula, arguments, env)
    found = request.terms()
    return frame_table(found, request.observations(flag("drop_unused_levels", drop_unused_levels)).frame(found))


@entry_point
def model_matrix(
    object: Any, data: Any = None, contrasts_arg: Mapping[str, Any] | None = None, *, env: Env = None
) -> pd.DataFrame:
    """The model matrix of a formula or fitted model. `attrs["assign"]` gives each column's term, from 1.

    As in R, rows with missing values are left out, and a formula's factors keep their unused levels. A fitted
    model, or its terms, with `data` gives the fitted columns on those rows.
    """
    object, arguments = adopted(object, env), {"data": data, "contrasts_arg": contrasts_arg}
    design = getattr(object, "design", None) if isinstance(object, Model | TermsView) else None
    if design is not None and data is not None and contrasts_arg is None:
        return new_design_table(design, object.model_terms, data)
    if isinstance(object, _Fit):
        return _own(object, "x", arguments)
    request = _request(model_matrix, object, arguments, env)
    found = request.terms()
    frame = request.observations(drop_unused_levels=False).frame(found)
    check_contrasts(found, frame)
    return design_table(design_of(found, frame))


def _request(function: Any, described: Any, arguments: Mapping[str, Any], env: Env) -> Request:
    return Request(function).changed({"formula": formula(described), **arguments}, caller_of(env))


def add_scope(terms1: Any, terms2: Any, *, env: Env = None) -> Strings:
    """The terms of `terms2` that may be added to the model `terms1` without breaking marginality."""
    return Strings(term.label for term in Scope(upper=_terms(terms2, env=env).terms).addable(_terms(terms1, env=env)))


def drop_scope(terms1: Any, terms2: Any = None, *, env: Env = None) -> Strings:
    """The terms that may be dropped from the model `terms1`, keeping marginality and the terms of `terms2`."""
    lower = () if terms2 is None else _terms(terms2, env=env).terms
    return Strings(term.label for term in Scope(lower=lower).droppable(_terms(terms1, env=env)))
