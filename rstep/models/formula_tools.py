"""R's functions on formulas, and on the formulas of fitted models."""

from collections.abc import Iterable, Mapping
from typing import Any, overload

import pandas as pd

from rstep.arguments import flag
from rstep.design.caller import Env, caller_of
from rstep.design.matrix import check_contrasts, design_of
from rstep.entry_point import entry_point
from rstep.errors import FormulaError, RStepError, UnsupportedError
from rstep.formulas.formula import Formula, read_formula
from rstep.formulas.scope import Scope
from rstep.formulas.terms import Terms, terms_of
from rstep.formulas.update import rewritten_terms
from rstep.language.parser import parse
from rstep.language.syntax import Dot, Name, walk
from rstep.models.dispatch import adopted
from rstep.models.fit import Fit
from rstep.models.frames import design_table, formula_of_frame, frame_table, new_design_table
from rstep.models.model import Model
from rstep.models.protocol import SameClass
from rstep.models.request import Request, variables_with
from rstep.models.searchable import UsersModel, is_selectable
from rstep.models.terms_view import TermsView
from rstep.printing.results import Strings
from rstep.vectors.frames import as_frame


def is_described(x: Any) -> bool:
    """Return whether this is a fit or a `TermsView`, which has terms of its own, rather than a formula."""
    return isinstance(x, Fit | TermsView) or is_selectable(x)


def formula(x: Any, env: Env = None) -> Formula:
    """Get or make a formula, as R's `formula` does.

    Args:
        x: A fitted model, terms, a string or a data frame. Of a frame, the first column is the response and the others
            are the terms.
        env: A dict of variables, which the formula brings to any fit of it.

    Returns:
        A `Formula`. That of a fitted model has its `.` expanded.

    Examples:
        >>> formula(lm("mpg ~ .", mtcars[["mpg", "wt", "hp"]]))
        mpg ~ wt + hp
    """
    if isinstance(x, pd.DataFrame):
        return _with_variables(formula_of_frame(x), env)
    x = adopted(x, env)
    has_own = is_described(x) or hasattr(type(x), "r_class") or isinstance(getattr(x, "formula", None), Formula)
    return _with_variables(read_formula(x.formula if has_own else x), env)


def _with_variables(plain: Formula, env: Env) -> Formula:
    if env is None or (given := caller_of(env).given) is None:
        return plain
    carrying = Formula(plain.left, plain.right, plain.library)
    carrying.env = given
    return carrying


def _terms(x: Any, data: Any = None, env: Env = None, keep_order: bool = False) -> Terms:
    if is_described(x := adopted(x, env)):
        if data is not None:
            raise RStepError("'data' gives the . of a formula its meaning, but these terms are fixed: leave it out")
        return (x if hasattr(x, "model_terms") else UsersModel(x)).model_terms
    return terms_of(read_formula(x), None if data is None else list(as_frame(data).columns), keep_order)


def terms(x: Any, data: Any = None, *, keep_order: bool = False, simplify: bool = False, env: Env = None) -> TermsView:
    """Expand a formula into its terms, as R's `terms` does.

    Args:
        x: A formula or a fitted model.
        data: The frame whose columns a `.` stands for.
        keep_order: Whether interactions stay where they were written, rather than after the main effects.
        simplify: Whether the formula is spelled out term by term.
        env: As in `lm`.

    Returns:
        A `TermsView`, which `lm` and `glm` take as a formula.

    Examples:
        >>> terms("y ~ a * b").term_labels
        [1] "a"   "b"   "a:b"
    """
    found = _terms(x := adopted(x, env), data, keep_order=flag("keep_order", keep_order))
    if flag("simplify", simplify):
        view = TermsView(found.rewritten(found.terms, found.keeps_order))
    else:
        view = x.terms if isinstance(x, Model) else TermsView(found)
    view.formula = _with_variables(view.formula, variables_with(x) if env is None else env)
    return view


def labels(object: Any, *, env: Env = None) -> Strings:
    """List the labels of terms, as R's `labels` does.

    Args:
        object: Terms, or a fitted model.
        env: As in `lm`.

    Returns:
        The labels. Those of a fitted model leave out the terms that are wholly aliased.

    Examples:
        >>> labels(lm("mpg ~ wt * hp", mtcars))
        [1] "wt"    "hp"    "wt:hp"
    """
    object = adopted(object, env)
    return Strings(object.estimable_labels() if isinstance(object, Model) else _terms(object).labels)


def all_vars(expr: Any) -> Strings:
    """List the variables in a formula, as R's `all.vars` does.

    Args:
        expr: A formula.

    Returns:
        Their names, in the order in which they first appear.

    Examples:
        >>> all_vars("log(y) ~ a * b")
        [1] "y" "a" "b"
    """
    parts = (part for part in walk(formula(expr).node) if isinstance(part, Name | Dot))
    return Strings(dict.fromkeys(part.name if isinstance(part, Name) else "." for part in parts))


def reformulate(
    termlabels: str | Iterable[str], response: str | None = None, intercept: bool = True, env: Env = None
) -> Formula:
    """Make a formula from the text of its terms, as R's `reformulate` does.

    Args:
        termlabels: The terms, as strings. A name with spaces or symbols needs its backquotes.
        response: The response, if there is one.
        intercept: Whether the formula has an intercept.
        env: As in `formula`.

    Returns:
        A `Formula`.

    Examples:
        >>> reformulate(["wt", "hp"], "mpg")
        mpg ~ wt + hp
    """
    is_several = isinstance(termlabels, Iterable) and not isinstance(termlabels, str)
    parts = list(termlabels) if is_several else [termlabels]
    if not parts or not all(isinstance(part, str) for part in [*parts, "" if response is None else response]):
        raise FormulaError(
            "'termlabels' must be at least one string, and 'response' a string; \"1\" is the empty model"
        )
    right = read_formula("~" + " + ".join(map(str, parts)) + ("" if flag("intercept", intercept) else " - 1")).right
    return _with_variables(Formula(None if response is None else parse(response), right), env)


@overload
def update(object: str, formula_: Any = None, *, env: Env = None) -> Formula: ...
@overload
def update(object: SameClass, formula_: Any = None, *, env: Env = None, **changes: Any) -> SameClass: ...
@entry_point
def update(object: Any, formula_: Any = None, *, env: Env = None, **changes: Any) -> Any:
    """Rewrite a formula, or refit a model with changes, as R's `update` does.

    A refit follows the current `options`, and sees data that were changed in place.

    Args:
        object: A formula or a fitted model.
        formula_: The new formula, in which a `.` is that side of the old one, as in ". ~ . + hp".
        env: As in `lm`.
        **changes: New values for the arguments of the fit. An argument set to None is removed.

    Returns:
        The new formula, or the new fit.

    Examples:
        >>> formula(update(lm("mpg ~ wt", mtcars), ". ~ . + hp"))
        mpg ~ wt + hp
    """
    if "formula" in changes and formula_ is None:
        formula_ = changes.pop("formula")
    caller = caller_of(env)
    object = adopted(object, caller)
    new = None if formula_ is None else formula(formula_, caller)
    if isinstance(object, Fit):
        return object.update(new, env=caller, **changes)
    if changes or new is None:
        raise UnsupportedError(
            "to update a formula, or a model of your own class, give the new formula and nothing else"
        )
    rewritten = rewritten_terms(formula(object), new)
    if is_selectable(object):
        return UsersModel(object).refitted(rewritten).object
    return _with_variables(rewritten.formula, variables_with(object) if env is None else env)


def _part_of_fit(object: Any, part: str, arguments: Mapping[str, Any]) -> pd.DataFrame:
    """Return this attribute of a fitted model, after refusing the arguments that are only for a formula."""
    if any(value is not None for value in arguments.values()):
        raise RStepError("a fitted model brings its own arguments: leave out the others, or fit it again with update")
    return getattr(object, part)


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
    """Collect the variables of a model, as R's `model.frame` does.

    Args:
        formula: A formula or a fitted model.
        data: As in `lm`.
        subset: As in `lm`.
        na_action: As in `lm`.
        drop_unused_levels: Whether factors lose the levels that do not occur.
        weights: As in `lm`.
        offset: As in `lm`.
        env: As in `lm`.

    Returns:
        A DataFrame with a column for each variable, on the rows in use.

    Examples:
        >>> R.print(model_frame("mpg ~ log(hp)", mtcars).head(1))
                  mpg log(hp)
        Mazda RX4  21 4.70048
    """
    arguments = {"data": data, "subset": subset, "na_action": na_action, "weights": weights, "offset": offset}
    if isinstance(formula := adopted(formula, env), Fit):
        flag("drop_unused_levels", drop_unused_levels)  # A fit has dropped them.
        return _part_of_fit(formula, "model", arguments)
    request = _request(model_frame, formula, arguments, env)
    found = request.terms()
    return frame_table(found, request.observations(flag("drop_unused_levels", drop_unused_levels)).frame(found))


@entry_point
def model_matrix(
    object: Any, data: Any = None, contrasts_arg: Mapping[str, Any] | None = None, *, env: Env = None
) -> pd.DataFrame:
    """Build the model matrix, as R's `model.matrix` does.

    As in R, rows with missing values are left out, and a formula's factors keep their unused levels.

    Args:
        object: A formula, terms or a fitted model.
        data: The rows to use. With a fitted model or its terms, they get the columns that were fitted.
        contrasts_arg: As the `contrasts` of `lm`.
        env: As in `lm`.

    Returns:
        A DataFrame, whose `attrs["assign"]` gives the number of each column's term, from 1.

    Examples:
        >>> list(model_matrix("~ factor(cyl)", mtcars).columns)
        ['(Intercept)', 'factor(cyl)6', 'factor(cyl)8']
    """
    object, arguments = adopted(object, env), {"data": data, "contrasts_arg": contrasts_arg}
    design = getattr(object, "design", None) if isinstance(object, Model | TermsView) else None
    if design is not None and data is not None and contrasts_arg is None:
        return new_design_table(design, object.model_terms, data)
    if isinstance(object, Fit):
        return _part_of_fit(object, "x", arguments)
    request = _request(model_matrix, object, arguments, env)
    found = request.terms()
    observations = request.observations(drop_unused_levels=False)
    frame = observations.frame(found) if observations.count else observations.unchecked_frame(found.variables)
    check_contrasts(found, frame)
    return design_table(design_of(found, frame))


def _request(function: Any, described: Any, arguments: Mapping[str, Any], env: Env) -> Request:
    given = described if isinstance(described, TermsView) else formula(described)
    return Request(function).changed({"formula": given, **arguments}, caller_of(env))


def add_scope(terms1: Any, terms2: Any, *, env: Env = None) -> Strings:
    """List the terms that may be added to a model without breaking marginality, as R's `add.scope` does.

    Args:
        terms1: The model, or its formula.
        terms2: The formula of the largest model.
        env: As in `lm`.

    Returns:
        The labels of the terms.

    Examples:
        >>> add_scope("~ a", "~ a * b")
        [1] "b"
    """
    return Strings(term.label for term in Scope(upper=_terms(terms2, env=env).terms).addable(_terms(terms1, env=env)))


def drop_scope(terms1: Any, terms2: Any = None, *, env: Env = None) -> Strings:
    """List the terms that may be dropped from a model without breaking marginality, as R's `drop.scope` does.

    Args:
        terms1: The model, or its formula.
        terms2: A formula whose terms must stay.
        env: As in `lm`.

    Returns:
        The labels of the terms.

    Examples:
        >>> drop_scope("~ a * b + c")
        [1] "c"   "a:b"
    """
    lower = () if terms2 is None else _terms(terms2, env=env).terms
    return Strings(term.label for term in Scope(lower=lower).droppable(_terms(terms1, env=env)))
