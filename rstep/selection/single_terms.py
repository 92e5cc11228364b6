"""R's `add1` and `drop1`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from rstep.arguments import flag, number, one_of
from rstep.errors import FormulaError, RStepError, did_you_mean, quoted
from rstep.formulas import syntax
from rstep.formulas.formula import read_formula
from rstep.formulas.parser import parse
from rstep.formulas.scope import Scope
from rstep.formulas.terms import Term, Terms, terms_of
from rstep.formulas.update import warn_if_r_drops_parentheses
from rstep.models.entry_point import entry_point
from rstep.models.linear import LinearModel
from rstep.models.model import Model, fitted_model
from rstep.models.terms_view import TermsView
from rstep.number_format import format_number
from rstep.printing.results import AnovaTable
from rstep.search.fitter import Comparison, Fitter, Score
from rstep.selection.scopes import able_to_add, scope_terms


def _term_labels(scope: Any) -> list[str] | None:
    """The scope as R's character vector, or None if it is a formula or a model."""
    if isinstance(scope, str):
        return None if syntax.precedence(parse(scope)) == syntax.TILDE else [scope]
    if isinstance(scope, Model | TermsView):
        return None
    labels = list(scope) if isinstance(scope, Iterable) and not isinstance(scope, dict) else [scope]
    if not all(isinstance(label, str) for label in labels):
        raise FormulaError("'scope' must be a formula, a fitted model or a list of term labels")
    return labels


def _term(label: str) -> Term:
    terms = terms_of(read_formula("~" + label)).terms
    if len(terms) != 1:
        raise FormulaError(f'{quoted([label])} is not the label of one term: list each, or give a formula, "~ . + ..."')
    return terms[0]._replace(label=label)


def terms_to_add(model: Model, scope: Any) -> tuple[Model, list[Term]]:
    """The model, able to read the candidates' variables, and the candidates."""
    if scope is None:
        raise FormulaError('no terms in scope: give the terms to try, as in scope="~ . + x"')
    if (labels := _term_labels(scope)) is None:
        candidates = Scope(upper=scope_terms(model, scope).terms).addable(model.model_terms)
    else:
        candidates = [_term(label) for label in labels]
    if not candidates:
        raise FormulaError("no terms in scope for adding to object: the model has them all already")
    union: Terms = model.model_terms.plus(candidates)
    warn_if_r_drops_parentheses(union)
    return able_to_add(model, union, scope), candidates


def terms_to_drop(model: Model, scope: Any) -> list[Term]:
    if scope is None:
        return Scope().droppable(model.model_terms)
    labels = _term_labels(scope)
    wanted = scope_terms(model, scope).terms if labels is None else [_term(label) for label in labels]
    own = {term.key: term for term in model.model_terms.terms}
    if absent := [term.label for term in wanted if term.key not in own]:
        hint = did_you_mean(absent[0], model.model_terms.labels)
        raise FormulaError(f"scope is not a subset of term labels: the model has no {quoted(absent)}.{hint}")
    return [own[term.key] for term in wanted]


def _table(fitter: Fitter, current: Score, comparison: Comparison, scale: float, k: float, test: str) -> pd.DataFrame:
    scale = number("scale", scale, 0)
    heading = f"Single term {'additions' if comparison.adding else 'deletions'}\n\nModel:\n{current.terms.formula}"
    heading += f"\n\nscale:  {format_number(scale)} \n" if scale else ""
    rows = ["<none>", *(term.label for term in comparison.candidates)]
    return AnovaTable.of(heading, rows, fitter.columns(current, comparison, scale, number("k", k), test))


@entry_point
def add1(
    object: Any, scope: Any = None, scale: float = 0, test: str = "none", x: None = None, k: float = 2
) -> pd.DataFrame:
    """The table of the models with one more term.

    scope: a formula or fitted model, of whose terms those are tried that keep marginality; or a list of term labels.
    scale: a known error variance or dispersion.
    test: "Chisq" or "F"; for a glm also "LRT" and "Rao".
    k: the penalty per coefficient.
    """
    if x is not None:
        raise RStepError("'x' is not supported: leave it out, and the matrix is built from the scope")
    model, candidates = terms_to_add(fitted_model(object, "add1"), scope)
    fitter = model.fitter()
    current, test = fitter.score(model.model_terms), one_of("test", test, fitter.tests)
    return _table(fitter, current, fitter.adds(current, candidates, test), scale, k, test)


@entry_point
def drop1(
    object: Any, scope: Any = None, scale: float = 0, *, all_cols: bool = True, test: str = "none", k: float = 2
) -> pd.DataFrame:
    """The table of the models with one term fewer.

    scope: the terms to try, as a formula or a list of labels. By default, those that marginality allows.
    all_cols: for a linear model, whether aliased columns may stand in for the dropped ones.

    `scale`, `test` and `k` are as in `add1`.
    """
    model = fitted_model(object, "drop1")
    fitter = model.fitter()
    current, test = fitter.score(model.model_terms), one_of("test", test, fitter.tests)
    if not flag("all_cols", all_cols):
        if not isinstance(model, LinearModel):
            raise RStepError("'all_cols' is for a linear model only")
        current = replace(current, fit=current.fit.without_aliased())
    return _table(fitter, current, fitter.drops(current, terms_to_drop(model, scope), test), scale, k, test)
