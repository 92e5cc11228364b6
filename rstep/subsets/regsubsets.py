"""`regsubsets` of R's leaps package."""

import inspect
import string
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of, picked, truncated, whole_number
from rstep.by_columns.input import ColumnInput, FormulaInput, read_columns
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import DataWarning, RDifferenceWarning, RStepError, quoted, warn
from rstep.language.deparse import deparse_wrapped
from rstep.language.parser import parse
from rstep.language.syntax import Argument, Call, Node
from rstep.models.request import shown_argument
from rstep.subsets.regsubsets_result import SubsetSearch
from rstep.subsets.search.linear import METHODS

_P = ParamSpec("_P")


def letter_names(count: int) -> list[str]:
    return list(string.ascii_lowercase[:count]) if count <= 26 else [str(i + 1) for i in range(count)]


def _recording_call(function: Callable[_P, SubsetSearch]) -> Callable[_P, SubsetSearch]:
    """Record the call as R shows it, which is as typed: in the user's order, with only the names that were given."""

    parameters = list(inspect.signature(function).parameters)

    @wraps(function)
    def called(*arguments: _P.args, **keywords: _P.kwargs) -> SubsetSearch:
        search = function(*arguments, **keywords)
        if isinstance(search.columns, FormulaInput):
            known, caller = search.columns.request.shown, caller_of(keywords.pop("env", None))  # type: ignore[arg-type]

            def shown(name: str, value: Any) -> Node:
                own = {"x": "formula", "y": "data"}.get(name, name)
                return parse("NULL") if value is None else known.get(own) or shown_argument(name, value, caller)

            unnamed = [name for name in parameters if name not in keywords]
            typed = [Argument(shown(name, value)) for name, value in zip(unnamed, arguments, strict=False)]
            typed += [Argument(shown(name, value), name.replace("_", ".")) for name, value in keywords.items()]
            search.call = deparse_wrapped(Call("regsubsets.formula", tuple(typed)))
        return search

    return called


@_recording_call
@entry_point
def regsubsets(
    x: Any,
    y: Any = None,
    weights: Any = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: Any = None,
    force_out: Any = None,
    intercept: bool = True,
    method: str = "exhaustive",
    really_big: bool = False,
    nested: bool | None = None,
    *,
    data: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    env: Env = None,
) -> SubsetSearch:
    """Find the best linear models of each size, as leaps's `regsubsets` does.

    It chooses among columns, so it may split a factor or ignore marginality.

    Args:
        x: A formula, or a numeric matrix.
        y: The data of a formula, or the response.
        weights: As in `lm`.
        nbest: How many models of each size to keep.
        nvmax: The largest size, with forced columns included. None sets no limit.
        force_in: The columns that every model has, as names, numbers from 1, or one True or False for each.
        force_out: The columns that no model has, given in the same ways.
        intercept: Whether the models have an intercept.
        method: One of "exhaustive", "forward", "backward" or "seqrep" (sequential replacement).
        really_big: Whether to run an exhaustive search even if it looks hopeless.
        nested: Whether a forward or backward search reports its path alone. It does by default if `nbest` is 1.
        data: As in `lm`.
        subset: As in `lm`.
        na_action: As in `lm`.
        env: As in `lm`.

    Returns:
        A `SubsetSearch`. Pass it to `summary`, `coef`, `vcov`, `predict`, `as_lm` or `plot`.

    Examples:
        >>> coef(regsubsets("mpg ~ .", mtcars), 2)
        (Intercept)         cyl          wt
          39.686261   -1.507795   -3.190972
    """
    per_formula = {"data": data, "subset": subset, "na_action": na_action}
    columns = read_columns(x, y, per_formula, weights, None, letter_names, caller_of(env))
    forced_in, forced_out = _positions("force_in", force_in, columns), _positions("force_out", force_out, columns)
    if both := set(forced_in) & set(forced_out):
        raise RStepError(f"Can't force the same variable in and out: {quoted(columns.names[i] for i in sorted(both))}")
    nbest = whole_number("nbest", nbest, 1)
    size_of = truncated if nbest == 1 else whole_number  # With more, a fraction spoils R's tables.
    search = SubsetSearch(
        columns,
        flag("intercept", intercept) and columns.intercept,
        forced_in,
        forced_out,
        nbest,
        len(columns.names) if nvmax is None or np.array_equal(nvmax, np.inf) else size_of("nvmax", nvmax, 1),
        one_of("method", method, METHODS),
        flag("really_big", really_big),
        None if nested is None else flag("nested", nested),
    )
    if search.dependent:
        warn(f"{len(search.dependent)}  linear dependencies found: {quoted(search.dependent)}", DataWarning)
        if search.reordered:
            print("Reordering variables and trying again:")
        if search.nvmax < min(nvmax or np.inf, len(columns.names)):
            warn(f"nvmax reduced to  {search.nvmax}", DataWarning)
    warn_of_r_faults(search)
    return search


def _positions(argument: str, given: Any, columns: ColumnInput) -> list[int]:
    if isinstance(given, pd.Series) and not columns.are_named:
        given = given.to_numpy()
    return [] if given is None else sorted(set(picked(argument, given, columns.names)))


def warn_of_r_faults(search: SubsetSearch) -> None:
    columns, tally = search.columns, search.columns.tally
    is_weighted = not tally.weights.low == 1 == tally.weights.high
    faults = {
        "with dependent columns, R's Cp, its largest size and its coef() can be wrong": search.dependent,
        "with force_out, R's Cp mixes two models. rstep takes the error variance from all columns": search.forced_out,
        "R's sequential replacement can do worse than its forward search. rstep's cannot": search.method == "seqrep",
        "R ignores the offset. rstep takes it from the response": columns.has_offset,
        "for a formula without intercept, R keeps the intercept and loses the first column": not columns.intercept,
        "without an intercept, R's R2 and BIC forget the weights": is_weighted and not search.intercept,
        "R counts rows of zero weight as observations. rstep does not": tally.nobs < tally.rows,
    }
    for fault, applies in faults.items():
        if applies:
            warn(f"regsubsets differs from R's: {fault}", RDifferenceWarning)
