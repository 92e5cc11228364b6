"""`stepAIC`, `addterm` and `dropterm` of R's MASS package, and all the ways in which their manner differs."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, one_of
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, warn
from rstep.formulas.terms import Term
from rstep.models.fitter import Fitter, TableColumns
from rstep.models.protocol import SameClass, Selectable
from rstep.models.searchable import Searchable, searchable
from rstep.number_format import NA
from rstep.numerics.arrays import Positions
from rstep.numerics.ranking import ranking
from rstep.printing.results import AnovaTable, HeadedTable
from rstep.stepwise.criterion_rule import CriterionRule
from rstep.stepwise.driver import Move, Moves, MoveTable
from rstep.stepwise.run import LaterTable
from rstep.stepwise.single_terms import single_term_table, terms_to_add, terms_to_drop
from rstep.stepwise.step import CriterionRun

_TESTS = ("none", "Chisq", "F")


@entry_point
def stepAIC(
    object: SameClass,
    scope: Any = None,
    scale: float = 0,
    direction: str | None = None,
    trace: float = 1,
    keep: Callable[[Any, float], Any] | None = None,
    steps: float = 1000,
    use_start: bool = False,
    k: float = 2,
    *,
    test: str = "none",
    env: Env = None,
) -> SameClass:
    """Choose a model by AIC, one term at a time, as MASS's `stepAIC` does.

    It differs from `step` in how its tables print, and it estimates theta afresh for each candidate of a `glm_nb`
    model.

    Args:
        object: As in `step`.
        scope: As in `step`.
        scale: As in `step`.
        direction: As in `step`.
        trace: As in `step`.
        keep: As in `step`.
        steps: As in `step`.
        use_start: It changes nothing, and True gives a warning, as in R.
        k: As in `step`.
        test: A test to show in the trace, "Chisq" or "F". It does not affect the choice.
        env: As in `step`.

    Returns:
        The chosen model, with the path in its `anova`.

    Examples:
        >>> formula(stepAIC(lm("mpg ~ wt", mtcars), "~ wt + hp + disp", trace=0))
        mpg ~ wt + hp
    """
    run = _MassRun("stepAIC", object, scope, direction, caller_of(env))
    if flag("use_start", use_start):
        warn("'use.start' cannot be used with R's version of 'glm', so it has no effect here either", FitWarning)
    run.moves.announcing = number("trace", trace) > 1
    return run.by_criterion(scale, trace, keep, steps, k, one_of("test", test, _TESTS))


class _MassMoves(Moves):
    announcing = False

    def _announce(self, adding: bool, candidates: Sequence[Term]) -> None:
        if self.announcing:
            _announce(self.fitter, adding, candidates)

    @np.errstate(invalid="ignore")  # A saturated model's AIC is infinite.
    def _redundant(self, drops: TableColumns) -> Positions:
        found = super()._redundant(drops)
        if "AIC" in drops and (changing := np.abs(drops["AIC"][found + 1] - drops["AIC"][0]) > 0.01).any():
            warn("0 df terms are changing AIC: a fit may not have converged", FitWarning)
            return found[~changing]
        return found


class _MassRun(CriterionRun):
    moves_class = _MassMoves
    moves: _MassMoves

    def choose_fitter(self) -> Fitter[Any]:
        return self.model.fitter(as_mass=True)

    def shown(self, table: MoveTable) -> MoveTable:
        return MoveTable(table.moves, _renamed(table.columns))

    def path_table(self, rule: CriterionRule) -> LaterTable:
        path = super().path_table(rule)()
        heading = (
            "Stepwise Model Path \nAnalysis of Deviance Table\n\n"
            f"Initial Model:\n{self.model.formula}\n\nFinal Model:\n{self.path[-1].score.terms.formula}\n\n"
        )
        return partial(HeadedTable.of, heading, path.index, {**path, "Df": np.append(NA, path["Df"].abs().iloc[1:])})


def _announce(fitter: Fitter[Any], adding: bool, candidates: Sequence[Term]) -> None:
    if fitter.fits_one_by_one:
        for term in candidates:
            print(f"trying {Move(adding, term).label}", file=sys.stderr)


def _renamed(columns: TableColumns) -> TableColumns:
    names = {"Pr(>F)": "Pr(F)", "Pr(>Chi)": "Pr(Chi)"} | ({"F value": "F Value"} if "RSS" in columns else {})
    return {names.get(name, name): column for name, column in columns.items()}


def _mass_table(
    model: Searchable,
    adding: bool,
    candidates: list[Term],
    scale: float,
    test: str,
    k: float,
    sorted: bool,
    trace: bool,
) -> pd.DataFrame:
    fitter, test = model.fitter(as_mass=True), one_of("test", test, _TESTS)
    if flag("trace", trace):
        _announce(fitter, adding, candidates)
    table = single_term_table(model, fitter, fitter.score(model.model_terms), adding, candidates, scale, k, test)
    criteria = [name for name in ("AIC", "Cp") if name in table]
    rows = table.iloc[ranking(table[criteria[0]].to_numpy(), 0)] if flag("sorted", sorted) and criteria else table
    return AnovaTable.of(
        table.heading, rows.index, _renamed({name: column.to_numpy() for name, column in rows.items()})
    )


@entry_point
def addterm(
    object: Selectable,
    scope: Any = None,
    scale: float = 0,
    test: str = "none",
    k: float = 2,
    sorted: bool = False,
    trace: bool = False,
    *,
    env: Env = None,
) -> pd.DataFrame:
    """Try adding each term to a model, as MASS's `addterm` does.

    Each candidate of a `glm_nb` model gets its own theta.

    Args:
        object: A fitted model.
        scope: As in `add1`.
        scale: As in `add1`.
        test: "none", "Chisq" or "F".
        k: As in `add1`.
        sorted: Whether to order the rows by AIC.
        trace: Whether to report each term as it is tried.
        env: As in `step`.

    Returns:
        A DataFrame that prints as MASS's table, with a row for the model and one for each term.

    Examples:
        >>> list(addterm(lm("mpg ~ wt", mtcars), "~ . + drat + hp", sorted=True).index)
        ['hp', '<none>', 'drat']
    """
    model, candidates = terms_to_add(searchable(object, "addterm", env), scope, caller_of(env))
    return _mass_table(model, True, candidates, scale, test, k, sorted, trace)


@entry_point
def dropterm(
    object: Selectable,
    scope: Any = None,
    scale: float = 0,
    test: str = "none",
    k: float = 2,
    sorted: bool = False,
    trace: bool = False,
    *,
    env: Env = None,
) -> pd.DataFrame:
    """Try dropping each term from a model, as MASS's `dropterm` does.

    Each candidate of a `glm_nb` model gets its own theta.

    Args:
        object: A fitted model.
        scope: As in `drop1`.
        scale: As in `addterm`.
        test: As in `addterm`.
        k: As in `addterm`.
        sorted: As in `addterm`.
        trace: As in `addterm`.
        env: As in `step`.

    Returns:
        A DataFrame that prints as MASS's table, with a row for the model and one for each term.

    Examples:
        >>> list(dropterm(lm("mpg ~ wt + qsec + drat", mtcars), sorted=True).index)
        ['<none>', 'drat', 'qsec', 'wt']
    """
    model = searchable(object, "dropterm", env)
    return _mass_table(model, False, terms_to_drop(model, scope, caller_of(env)), scale, test, k, sorted, trace)
