"""What `step`, `stepAIC` and `step_p` share: running the driver, tracing it, and building the result."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number, number_or_infinity, one_or_default
from rstep.design.caller import Caller
from rstep.errors import FitWarning, RStepError, warn
from rstep.formulas.scope import Scope
from rstep.formulas.update import warn_if_r_drops_parentheses
from rstep.models.fitter import Fitter
from rstep.models.gaps import naming_gaps
from rstep.models.scopes import read_bounds
from rstep.models.searchable import Searchable, SearchRecord, searchable
from rstep.number_format import NA
from rstep.printing.results import ListMatrix, PlainMatrix
from rstep.stepwise.driver import Moves, MoveTable, Reached, Rule, search
from rstep.stepwise.trace import Trace

Keep = Callable[[Any, float], Any]
LaterTable = Callable[[], pd.DataFrame]  # pandas takes longer to make a table than a small search takes for a step.
_DIRECTIONS = ("both", "backward", "forward")


class Run(ABC):
    """One search from a fitted model. `path` holds the accepted models, and `last` the last one tried."""

    moves_class = Moves

    def __init__(self, function: str, object: Any, scope: Any, direction: str | None, caller: Caller) -> None:
        self.function = function
        given, lower, upper = read_bounds(searchable(object, function, caller), scope, caller)
        self.model = given.for_comparison()
        if self.model is not given:
            print("refitting model(s) with ML (instead of REML)", file=sys.stderr)
        way = one_or_default("direction", direction, _DIRECTIONS, "backward" if scope is None else "both")
        self.fitter = self.choose_fitter()
        bounds = Scope(lower.terms if lower else (), upper.terms if upper else ())
        self.moves = self.moves_class(self.fitter, bounds, way != "forward", way != "backward")
        if self.moves.forward and upper:
            self.fitter.expect(upper)
            warn_if_r_drops_parentheses(upper)
        if way == "forward" and all(term.key in self.model.model_terms.keys for term in bounds.upper):
            warn(
                "a forward search has no term to add, so it returns the model as it is: start from a smaller model, "
                'and give the larger as the scope, as in step(lm("y ~ 1", data), formula(full), direction="forward")',
                FitWarning,
            )
        self.start = self.fitter.begin(self.model.model_terms)
        self.path: list[Reached] = []
        self.last = Reached(self.start, None, math.nan)

    def choose_fitter(self) -> Fitter[Any]:
        return self.model.fitter()

    def shown(self, table: MoveTable) -> MoveTable:
        """Return the table as the trace prints it."""
        return table

    @abstractmethod
    def path_table(self, rule: Any) -> LaterTable:
        """Return what makes the result's `anova`."""

    def follow(self, rule: Rule, steps: float, trace: float, keep: Keep | None = None) -> Any:
        """Run the search under this rule, and return the chosen model with its record."""
        tracing, steps = number("trace", trace) != 0, number_or_infinity("steps", steps)
        if keep is not None and not callable(keep):
            raise RStepError("'keep' must be a function of a fitted model and its AIC")
        kept, record = [], Trace()
        for event in self._events(rule, steps):
            if isinstance(event, MoveTable):
                own = self.fitter.own_table(self.last.score, event.labels(), event.columns)
                record.add(self.shown(event) if own is None else own, tracing)
                continue
            record.add(event, tracing)
            self.last = event
            if event.accepted:
                self.path.append(event)
                if keep:
                    kept.append(keep(self._model_at(event).found_by(None), event.criterion))
        found = SearchRecord(self.path_table(rule), _kept_table(kept) if keep else None, self.measures(), record)
        return self._model_at(self.path[-1]).found_by(found)

    def _events(self, rule: Rule, steps: float) -> Iterator[Reached | MoveTable]:
        offered = self.moves.scope.upper if self.moves.forward else ()
        with naming_gaps(lambda: self.model.gaps_in(self.model.model_terms.plus(offered))):
            yield from search(self.fitter, rule, self.start, steps)

    def _model_at(self, reached: Reached) -> Searchable:
        return self.model if reached.move is None else self.fitter.model(self.model, reached.score)

    def steps(self) -> list[str]:
        """Return the label of each move on the path, with an empty one for the start."""
        return [self.fitter.move_label(reached.move.label) if reached.move else "" for reached in self.path]

    @np.errstate(all="ignore")
    def measures(self) -> LaterTable:
        """Return what makes the result's `path`."""
        scores = [reached.score for reached in self.path]
        unexplained = np.array([score.deviance / np.float64(self.fitter.null_deviance(score)) for score in scores])
        unexplained[[score.rank == score.terms.intercept for score in scores]] = 1  # Exactly
        shrinkage = np.array([np.float64(s.nobs - s.terms.intercept) / (s.nobs - s.rank) for s in scores])
        columns = {"Step": self.steps(), "R2": 1 - unexplained, "Adj. R2": 1 - unexplained * shrinkage}
        columns["AIC"] = [reached.criterion for reached in self.path]
        return partial(pd.DataFrame, columns, pd.RangeIndex(1, len(scores) + 1))


def _kept_table(kept: list[Any]) -> pd.DataFrame:
    """Return the results of `keep`, with a column for each model and a row for each name or position."""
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
