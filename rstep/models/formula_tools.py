"""R's functions on formulas, and on the formulas of fitted models."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from rstep.arguments import flag
from rstep.design.environment import as_frame
from rstep.design.matrix import check_contrasts, design_of
from rstep.errors import FormulaError, RStepError
from rstep.formulas.formula import Formula, read_formula
from rstep.formulas.parser import parse
from rstep.formulas.scope import Scope
from rstep.formulas.syntax import Dot, names_in, walk
from rstep.formulas.terms import Terms, terms_of
from rstep.formulas.update import updated_terms, warn_if_r_drops_parentheses
from rstep.models.entry_point import entry_point
from rstep.models.frames import design_table, frame_table, new_design_table
from rstep.models.linear import MultipleLinearModel
from rstep.models.model import Model, adopted
from rstep.models.request import Request
from rstep.models.terms_view import TermsView
from rstep.printing.results import Strings

_Fit = Model | MultipleLinearModel


def formula(x: Any) -> Formula:
    """The formula of a fitted model or of terms, with `.` expanded; or a string as R would write it."""
    x = adopted(x)
    return x.formula if isinstance(x, _Fit | TermsView) else read_formula(x)


def _terms(x: Any, data: Any = None) -> Terms:
    if isinstance(x := adopted(x), _Fit | TermsView):
        if data is not None:
            raise RStepError("'data' gives the . of a formula its meaning, but these terms are fixed: leave it out")
        return x.model_terms
    return terms_of(read_formula(x), None if data is None else list(as_frame(data).columns))


def terms(x: Any, data: Any = None, *, simplify: bool = False) -> TermsView:
    """The terms of a formula or fitted model. `data` gives `.` its meaning; `simplify` spells the formula out."""
    found = _terms(x := adopted(x), data)
    if flag("simplify", simplify):
        return TermsView(found.rewritten(found.terms))
    return x.terms if isinstance(x, Model) else TermsView(found)


def labels(object: Any) -> Strings:
    """The labels of terms; of a fitted model, those of the terms that are not wholly aliased."""
    found = _terms(object := adopted(object)).labels
    if isinstance(object, Model):
        present = set(object.design.assign[object.solution.kept])
        found = [label for number, label in enumerate(found, 1) if number in present]
    return Strings(found)


def reformulate(termlabels: str | Iterable[str], response: str | None = None, intercept: bool = True) -> Formula:
    """A formula from the text of its terms. A name with spaces or symbols needs its backquotes."""
    parts = (
        [termlabels] if isinstance(termlabels, str) else list(termlabels) if isinstance(termlabels, Iterable) else []
    )
    if not parts or not all(isinstance(part, str) for part in [*parts, "" if response is None else response]):
        raise FormulaError(
            "'termlabels' must be at least one string, and 'response' a string; \"1\" is the empty model"
        )
    right = read_formula("~" + " + ".join(parts) + ("" if flag("intercept", intercept) else " - 1")).right
    return Formula(None if response is None else parse(response), right)


@entry_point
def update(object: Any, formula_: Any = None, **changes: Any) -> Any:
    """Rewrite a formula, or refit a model with a rewritten formula or other arguments.

    In `formula_`, a `.` is that side of the old formula, as in ". ~ . + hp". A refit uses the data as they were
    when the model was fitted, unless `data=` gives others; an argument set to None is removed.
    """
    if "formula" in changes and formula_ is None:
        formula_ = changes.pop("formula")
    object, new = adopted(object), None if formula_ is None else formula(formula_)
    rewritten = None
    if new is not None:
        new = object.request.respelled(new) if isinstance(object, Model) else new
        rewritten = updated_terms(formula(object), new)
        warn_if_r_drops_parentheses(rewritten)
    if not isinstance(object, _Fit):
        if changes or rewritten is None:
            raise RStepError("to update a formula, give the new formula and nothing else")
        return rewritten.formula
    # What the old formula still contributes keeps the values that it was fitted with.
    carried = new is None or any(isinstance(part, Dot) for part in walk(new.right))
    fixed = names_in(object.formula.right) if carried else set()
    request = object.request.changed(changes if new is None else {**changes, "formula": new}, fixed)
    return (request if rewritten is None else request.with_formula(rewritten.formula)).fitted(rewritten)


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
) -> pd.DataFrame:
    """The variables of a formula or fitted model, on the rows in use."""
    arguments = {"data": data, "subset": subset, "na_action": na_action, "weights": weights, "offset": offset}
    if isinstance(formula := adopted(formula), _Fit):
        flag("drop_unused_levels", drop_unused_levels)  # A fit has dropped them.
        return _own(formula, "model", arguments)
    request = _request(model_frame, formula, arguments)
    found = request.terms()
    return frame_table(found, request.observations(flag("drop_unused_levels", drop_unused_levels)).frame(found))


@entry_point
def model_matrix(object: Any, data: Any = None, contrasts_arg: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """The model matrix of a formula or fitted model. `attrs["assign"]` gives each column's term, from 1.

    As in R, rows with missing values are left out, and a formula's factors keep their unused levels. A fitted
    model, or its terms, with `data` gives the fitted columns on those rows.
    """
    object, arguments = adopted(object), {"data": data, "contrasts_arg": contrasts_arg}
    design = getattr(object, "design", None) if isinstance(object, Model | TermsView) else None
    if design is not None and data is not None and contrasts_arg is None:
        return new_design_table(design, object.model_terms, data)
    if isinstance(object, _Fit):
        return _own(object, "x", arguments)
    request = _request(model_matrix, object, arguments)
    found = request.terms()
    frame = request.observations(drop_unused_levels=False).frame(found)
    check_contrasts(found, frame)
    return design_table(design_of(found, frame))


def _request(function: Any, described: Any, arguments: Mapping[str, Any]) -> Request:
    return Request(function).changed({"formula": formula(described), **arguments})


def add_scope(terms1: Any, terms2: Any) -> Strings:
    """The terms of `terms2` that may be added to the model `terms1` without breaking marginality."""
    return Strings(term.label for term in Scope(upper=_terms(terms2).terms).addable(_terms(terms1)))


def drop_scope(terms1: Any, terms2: Any = None) -> Strings:
    """The terms that may be dropped from the model `terms1`, keeping marginality and the terms of `terms2`."""
    lower = () if terms2 is None else _terms(terms2).terms
    return Strings(term.label for term in Scope(lower=lower).droppable(_terms(terms1)))
