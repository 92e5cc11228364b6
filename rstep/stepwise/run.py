"""What `step`, `stepAIC` and `step_p` share: running the driver, tracing it, and building the result."""

import math
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number, number_or_infinity, one_or_default
from rstep.console import printable
from rstep.design.caller import Caller
from rstep.errors import FitWarning, RStepError, warn
from rstep.formulas.scope import Scope
from rstep.formulas.terms import Terms
from rstep.formulas.update import warn_if_r_drops_parentheses
from rstep.models.fitter import Columns, Fitter, warn_of_zero_weights
from rstep.models.model import Model, fitted_model
from rstep.models.scopes import read_bounds
from rstep.number_format import NA, format_number, round_decimals
from rstep.printing.coefficients import anova_table
from rstep.printing.results import ListMatrix, PlainMatrix
from rstep.stepwise.driver import Moves, Reached, Rule, Weighed, search

Keep = Callable[[Any, float], Any]
_DIRECTIONS = ("both", "backward", "forward")


class Trace:
    """What a search prints, or would have printed. It holds the numbers, and makes the text when asked."""

    def __init__(self, renamed: Callable[[Columns], Columns]) -> None:
        self._renamed = renamed
        self._events: list[Weighed | tuple[str, float, Terms]] = []

    def add(self, event: Weighed | Reached, printing: bool) -> None:
        if isinstance(event, Weighed):
            self._events.append(event)
        else:
            lead = "Start" if event.move is None else "\nStep"
            self._events.append((lead, event.criterion, event.score.terms))
        if printing:
            print(printable(lambda: self._text(self._events[-1])), flush=True)

    def _text(self, event: Weighed | tuple[str, float, Terms]) -> str:
        if isinstance(event, Weighed):
            return anova_table(event.labels, self._renamed(event.columns))
        lead, criterion, terms = event
        return f"{lead}:  AIC={format_number(round_decimals(criterion, 2))}\n{terms.formula}\n"

    def __str__(self) -> str:
        return printable(self.__repr__)

    def __repr__(self) -> str:
        return "\n".join(map(self._text, self._events))


class Run:
    """One search from a fitted model. `path` holds the accepted models, and `last` the last one tried."""

    def __init__(
        self, function: str, object: Any, scope: Any, direction: str | None, caller: Caller, as_mass: bool
    ) -> None:
        self.model, lower, upper = read_bounds(fitted_model(object, function, caller), scope, caller)
        way = one_or_default("direction", direction, _DIRECTIONS, "backward" if scope is None else "both")
        self.fitter: Fitter = self.model.fitter(as_mass)
        bounds = Scope(lower.terms if lower else (), upper.terms if upper else ())
        self.moves = Moves(self.fitter, bounds, way != "forward", way != "backward")
        if self.moves.forward and upper:
            self.fitter.expect(upper)
            warn_if_r_drops_parentheses(upper)
        if way == "forward" and all(term.key in self.model.model_terms.keys for term in bounds.upper):
            warn(
                "a forward search has no term to add, so it returns the model as it is: start from a smaller model, "
                'and give the larger as the scope, as in step(lm("y ~ 1", data), formula(full), direction="forward")',
                FitWarning,
            )
        self.start = self.fitter.score(self.model.model_terms)
        warn_of_zero_weights(self.model.frame, self.model.nobs)
        self.path: list[Reached] = []
        self.last = Reached(self.start, None, math.nan)

    def follow(
        self,
        rule: Rule,
        steps: float,
        trace: float,
        keep: Keep | None = None,
        renamed: Callable[[Columns], Columns] = dict,
    ) -> Model:
        tracing, steps = number("trace", trace) != 0, number_or_infinity("steps", steps)
        if keep is not None and not callable(keep):
            raise RStepError("'keep' must be a function of a fitted model and its AIC")
        kept, record = [], Trace(renamed)
        for event in search(self.fitter, rule, self.start, steps):
            record.add(event, tracing)
            if isinstance(event, Weighed):
                continue
            self.last = event
            if event.accepted:
                self.path.append(event)
                kept += [keep(self._model_at(event), event.criterion)] if keep else []
        result = self._model_at(self.path[-1])
        result.keep = _kept_table(kept) if keep else None
        result.path, result.trace = self._measures(), record
        return result

    def _model_at(self, reached: Reached) -> Model:
        if reached.move is not None:
            return self.model.refitted(reached.score.terms, **reached.score.restart)
        same = copy(self.model)
        same.request = same.request.with_formula(same.formula)  # R's call has the dot spelled out from here on.
        return same

    def steps(self) -> list[str]:
        return [reached.move.label if reached.move else "" for reached in self.path]

    @np.errstate(all="ignore")
    def _measures(self) -> pd.DataFrame:
        scores = [reached.score for reached in self.path]
        unexplained = np.array([score.deviance / np.float64(self.fitter.null_deviance(score)) for score in scores])
        unexplained[[score.rank == score.terms.intercept for score in scores]] = 1  # Exactly
        shrinkage = np.array([np.float64(s.nobs - s.terms.intercept) / (s.nobs - s.rank) for s in scores])
        columns = {"Step": self.steps(), "R2": 1 - unexplained, "Adj. R2": 1 - unexplained * shrinkage}
        columns["AIC"] = [reached.criterion for reached in self.path]
        return pd.DataFrame(columns, pd.RangeIndex(1, len(scores) + 1))


def _kept_table(kept: list[Any]) -> pd.DataFrame:
    """One column per model, and a row per name or position in the results."""
    columns = {}
    for model_number, result in enumerate(kept, 1):
        if not isinstance(result, Mapping | pd.Series):
            result = dict(enumerate(result if isinstance(result, list | tuple | np.ndarray) else [result], 1))
        columns[model_number] = dict(result.items())
    rows = list(dict.fromkeys(name for column in columns.values() for name in column))
    index = pd.RangeIndex(1, len(rows) + 1) if rows == list(range(1, len(rows) + 1)) else rows
    cells = np.empty((len(rows), len(kept)), dtype=object)
    for (i, j), _ in np.ndenumerate(cells):
        cells[i, j] = columns[j + 1].get(rows[i], NA)
    numeric = not isinstance(kept[0], Mapping) and all(isinstance(cell, int | float | np.number) for cell in cells.flat)
    labels = pd.RangeIndex(1, len(kept) + 1)
    return (
        PlainMatrix(cells.astype(float), index, labels) if numeric else ListMatrix(cells, index, labels, dtype=object)
    )
