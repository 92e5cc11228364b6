"""R's `add1` and `drop1`."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from rstep.arguments import flag, number, one_of
from rstep.design.caller import Caller, Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import FormulaError, UnsupportedError, did_you_mean, quoted
from rstep.formulas.formula import is_formula, read_formula
from rstep.formulas.scope import Scope
from rstep.formulas.terms import Term, Terms, terms_of
from rstep.formulas.update import warn_if_r_drops_parentheses
from rstep.language import syntax
from rstep.language.parser import parse
from rstep.models.dispatch import adopted, passed_on
from rstep.models.fitter import Fitter, Score
from rstep.models.formula_tools import is_described
from rstep.models.gaps import naming_gaps
from rstep.models.protocol import Selectable
from rstep.models.scopes import scope_terms, with_variables_of
from rstep.models.searchable import Searchable, searchable
from rstep.number_format import format_number
from rstep.printing.results import AnovaTable


def _term_labels(scope: Any, caller: Caller) -> list[str] | None:
    """Return the scope as a list of labels, or None if it is a formula or a model."""
    if isinstance(scope, str):
        return None if syntax.precedence(parse(scope)) == syntax.TILDE else [scope]
    if is_formula(scope) or is_described(adopted(scope, caller)):
        return None
    labels = list(scope) if isinstance(scope, Iterable) and not isinstance(scope, dict) else [scope]
    if not all(isinstance(label, str) for label in labels):
        raise FormulaError("'scope' must be a formula, a fitted model or a list of term labels")
    return labels


def _term(model: Searchable, label: str, caller: Caller) -> Term:
    typed = read_formula("~" + label)
    terms = model.as_scope(terms_of(meant := model.respelled(typed, caller))).terms
    if len(terms) != 1:
        raise FormulaError(f'{quoted([label])} is not the label of one term: list each, or give a formula, "~ . + ..."')
    return terms[0]._replace(label=label) if meant == typed else terms[0]


def terms_to_add(model: Searchable, scope: Any, caller: Caller) -> tuple[Searchable, list[Term]]:
    """Return the model, able to read the candidates' variables, and the candidates."""
    if scope is None:
        raise FormulaError('no terms in scope: give the terms to try, as in scope="~ . + x"')
    if (labels := _term_labels(scope, caller)) is None:
        candidates = Scope(upper=scope_terms(model, scope, caller).terms).addable(model.model_terms)
    else:
        candidates = [_term(model, label, caller) for label in labels]
    if not candidates:
        raise FormulaError("no terms in scope for adding to object: the model has them all already")
    union: Terms = model.model_terms.plus(candidates)
    warn_if_r_drops_parentheses(union)
    return with_variables_of(model, union, scope, caller), candidates


def terms_to_drop(model: Searchable, scope: Any, caller: Caller) -> list[Term]:
    """Return the model's terms that the scope names, or without a scope all that marginality lets go."""
    if scope is None:
        return Scope().droppable(model.model_terms)
    labels = _term_labels(scope, caller)
    wanted = (
        scope_terms(model, scope, caller).terms if labels is None else [_term(model, label, caller) for label in labels]
    )
    own = {term.key: term for term in model.model_terms.terms}
    if absent := [term.label for term in wanted if term.key not in own]:
        hint = did_you_mean(absent[0], model.model_terms.labels)
        raise FormulaError(f"scope is not a subset of term labels: the model has no {quoted(absent)}.{hint}")
    return [own[term.key] for term in wanted]


def single_term_table(
    model: Searchable,
    fitter: Fitter[Any],
    current: Score,
    adding: bool,
    candidates: list[Term],
    scale: float,
    k: float,
    test: str,
) -> AnovaTable:
    scale, k, test = number("scale", scale, 0), number("k", k), one_of("test", test, fitter.tests)
    with naming_gaps(lambda: model.gaps_in(current.terms.plus(candidates))):
        comparison = (fitter.adds if adding else fitter.drops)(current, candidates, test)
    heading = f"Single term {'additions' if adding else 'deletions'}\n\nModel:\n{current.terms.formula}"
    if scale:
        heading += f"\n\nscale:  {format_number(scale)} \n"
    rows = ["<none>", *(term.label for term in candidates)]
    columns = fitter.columns(current, comparison, scale, k, test)
    return AnovaTable.of(heading, rows, fitter.shown_columns(columns, adding))


@entry_point
def add1(
    object: Selectable,
    scope: Any = None,
    scale: float = 0,
    test: str = "none",
    x: None = None,
    k: float = 2,
    *,
    env: Env = None,
) -> pd.DataFrame:
    """Try adding each term to a model, as R's `add1` does.

    Args:
        object: A fitted model.
        scope: A list of term labels, or a formula or fitted model, whose terms are tried if they keep marginality.
        scale: A known error variance or dispersion.
        test: "none", "Chisq" or "F", or for a glm also "LRT" or "Rao".
        x: Not supported. The model matrix is built from the scope.
        k: The penalty per coefficient.
        env: As in `step`.

    Returns:
        A DataFrame that prints as R's table, with a row for the model and one for each term.

    Examples:
        >>> R.print(add1(lm("mpg ~ wt", mtcars), "~ . + hp + qsec")["AIC"].to_numpy())
        [1] 73.21736 63.84027 63.90843
    """
    if x is not None:
        raise UnsupportedError("'x' is not supported: leave it out, and the matrix is built from the scope")
    model, candidates = terms_to_add(searchable(object, "add1", env), scope, caller_of(env))
    fitter = model.fitter()
    return single_term_table(model, fitter, fitter.score(model.model_terms), True, candidates, scale, k, test)


@entry_point
def drop1(
    object: Selectable,
    scope: Any = None,
    scale: float = 0,
    *,
    all_cols: bool = True,
    test: str = "none",
    k: float = 2,
    env: Env = None,
    **options: Any,
) -> pd.DataFrame:
    """Try dropping each term from a model, as R's `drop1` does.

    Args:
        object: A fitted model.
        scope: The terms to try, as a formula or a list of labels. The default is all that marginality allows.
        scale: As in `add1`.
        all_cols: For a linear model, whether aliased columns may stand in for the dropped ones.
        test: As in `add1`.
        k: As in `add1`.
        env: As in `step`.
        **options: A fit of `lmerTest.lmer` gets Satterthwaite's F tests, unless it is given `ddf="lme4"`.

    Returns:
        A DataFrame that prints as R's table, with a row for the model and one for each term.

    Examples:
        >>> drop1(lm("mpg ~ wt + qsec + drat", mtcars))["AIC"].idxmin()
        '<none>'
    """
    model = searchable(object, "drop1", env)
    own = getattr(model, "own_drop1", None)
    passed_on(drop1, own or terms_to_drop, options)
    if own and (table := own(terms_to_drop(model, scope, caller_of(env)), test, **options)) is not None:
        return table
    fitter = model.fitter()
    current = fitter.score(model.model_terms)
    if not flag("all_cols", all_cols):
        current = fitter.without_aliased(current)
    return single_term_table(model, fitter, current, False, terms_to_drop(model, scope, caller_of(env)), scale, k, test)
