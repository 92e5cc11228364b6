"""A selection and its arguments, ready to be repeated on other rows."""

import inspect
import io
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr
from functools import partial
from typing import Any

import numpy as np

from rstep.design.caller import Caller
from rstep.entry_point import refuse_unknown
from rstep.errors import DataError, DataWarning, FitWarning, RStepError, quoted, warn
from rstep.models.dispatch import of_kind
from rstep.models.model import Model
from rstep.models.scopes import read_bounds
from rstep.numerics.arrays import Floats, Positions
from rstep.resampling.chosen import Chosen, ChosenModel, chosen_of
from rstep.resampling.column_searches import COLUMN_SEARCHES, Select, arguments_from, starting_model
from rstep.resampling.refits import Resampler
from rstep.stepwise.mass import stepAIC
from rstep.stepwise.step import step
from rstep.stepwise.step_p import step_p

STEPWISE = (step, stepAIC, step_p)


def by_name(
    select: Select, arguments: Sequence[Any], keywords: Mapping[str, Any], own: Sequence[str], s: Any = None
) -> tuple[Select, dict[str, Any], Any]:
    """Return the selection, all its arguments as keywords, and `s`. `own` names those of the repeating function."""
    if not callable(select) or isinstance(select, type):
        raise RStepError("a selection must be one of the functions such as step, or your own, without calling it")
    if isinstance(select, partial) and not select.args:
        keywords = {**select.keywords, **keywords}
        select = select.func
    parameters, keywords = inspect.signature(select).parameters, dict(keywords)
    s = keywords.pop("s", s)
    if "s" in parameters and s is not None:  # The user's function has an argument of that name.
        keywords["s"], s = s, None
    known = [name for name, parameter in parameters.items() if parameter.kind != parameter.VAR_KEYWORD]
    has_own_step = any(hasattr(value, "own_step") for value in (*arguments, *keywords.values()))
    takes_more = has_own_step if select is step else len(known) < len(parameters)
    if not takes_more:
        refuse_unknown(keywords, [*own, *known])
    names = [name for name in known if name not in (*keywords, "env")]
    if len(arguments) > len(names):
        raise RStepError(
            f"unused argument: {getattr(select, '__name__', 'the selection')} takes fewer. Give {quoted(own)} by name"
        )
    return select, {**keywords, **dict(zip(names, arguments, strict=False))}, s


class Selection(ABC):
    """A search that can be repeated on other rows.

    `model` is the starting model, whose rows are resampled, and `offered` has the terms known to be on offer.
    """

    def __init__(self, select: Select, keywords: Mapping[str, Any], s: Any, model: Model) -> None:
        self.select, self.keywords, self.s, self.model = select, keywords, s, model
        self.resampler, self.offered = Resampler(model), list(model.model_terms.terms)

    @abstractmethod
    def result(self) -> Any:
        """Return the search's own result on all rows."""

    @abstractmethod
    def on(self, rows: Positions, drawn: bool = False) -> Chosen:
        """Select on these rows. If they are `drawn` for a mixed model, the positions are those of whole groups."""

    def predictions(self, chosen: Chosen, rows: Positions | slice) -> Floats:
        if chosen.response_name not in (None, self.model.response_name):
            raise RStepError(
                f"the selection's model is of {chosen.response_name}, so it cannot be scored against "
                f"{self.model.response_name}: start from a model of the same response"
            )
        return self.resampler.predict(chosen, rows)

    def _call(self, *arguments: Any, **keywords: Any) -> Any:
        with redirect_stderr(io.StringIO()):  # Messages would come once for each resample.
            return self.select(*arguments, **keywords, **self.keywords)


class _FromModel(Selection):
    def result(self) -> Any:
        return self._call(self.model)

    def on(self, rows: Positions, drawn: bool = False) -> Chosen:
        start = self.resampler.fit_drawn(rows) if drawn else self.resampler.fit(rows)
        if drawn and start.design.names != self.model.design.names:
            _warn_of_lost_levels()
        chosen = chosen_of(self._shortcut(start) or self._call(start), self.s)
        if not drawn and chosen.row_count > len(rows):
            raise RStepError(
                "the selection's model has more rows than it was given, so it has seen the held-out ones: build it "
                "from the fit that your function is given, as update(fit, ...) does"
            )
        if (
            drawn
            and isinstance(chosen, ChosenModel)
            and _same_y(chosen.model, self.model)
            and not _same_y(chosen.model, start)
        ):
            warn(
                "the selection's model is of the original rows and not of the resample, so it seems too stable and too "
                "good: build it from the fit that your function is given, as update(fit, ...) does",
                FitWarning,
            )
        return chosen

    def _shortcut(self, start: Any) -> Model | None:
        """Return the model at which the search ends, if the start can tell. Nobody sees a resample's path."""
        given = {name: value for name, value in self.keywords.items() if name != "env" and value is not None}
        k, direction = given.pop("k", 2), given.pop("direction", "backward")
        is_plain = given == {"trace": 0} and isinstance(k, int | float) and direction in ("backward", "both")
        if self.select in (step, stepAIC) and is_plain and hasattr(start, "after_elimination"):
            return start.after_elimination(k, may_return=direction == "both")
        return None


class _AmongColumns(Selection):
    def __init__(self, select: Select, keywords: Mapping[str, Any], s: Any, model: Model) -> None:
        super().__init__(select, {**arguments_from(model, select), **keywords}, s, model)
        if COLUMN_SEARCHES[select] != "terms":
            self.offered = []

    def result(self, rows: Positions | slice = slice(None)) -> Any:
        return self._call(**self.resampler.arguments(rows))

    def on(self, rows: Positions, drawn: bool = False) -> Chosen:
        chosen = chosen_of(self.result(rows), self.s)
        if drawn and chosen.offered and len(chosen.offered) < self.model.design.width - self.model.design.intercept:
            _warn_of_lost_levels()
        return chosen


def _same_y(first: Any, second: Any) -> bool:
    return np.array_equal(getattr(first, "y", 0), getattr(second, "y", 1))


def _warn_of_lost_levels() -> None:
    warn(
        "some resamples lack a level of a factor, so its coefficients there are zero or have another baseline: merge "
        "rare levels",
        DataWarning,
    )


def prepared(select: Select, keywords: Mapping[str, Any], s: Any, function: str, caller: Caller) -> Selection:
    """Find the starting model, and put the variables of any scope in its reach."""
    keywords = dict(keywords)
    first = keywords.pop(next(iter(inspect.signature(select).parameters), ""), None)
    if select in COLUMN_SEARCHES:
        first, keywords = starting_model(select, first, keywords, caller)
    start = of_kind(Model, first, function, caller)
    if start.path is not None and keywords.get("scope") is None:
        warn(
            "this model was already selected on all rows, so its error will be too low and its terms seem too stable: "
            "give the model that the selection started from",
            FitWarning,
        )
    if select in COLUMN_SEARCHES:
        return _AmongColumns(select, keywords, s, start)
    if select not in STEPWISE or (select is step and hasattr(start, "own_step") and keywords.get("scope") is None):
        return _FromModel(select, keywords, s, start)
    model: Any
    model, lower, upper = read_bounds(start, keywords.get("scope"), caller)
    if upper is not None and (holes := model.observations.incomplete_variables(upper.variables, model.frame)):
        raise DataError(f"the scope has missing values in {quoted(holes)}: drop those rows before fitting")
    if keywords.get("scope") is not None:
        keywords["scope"] = {"lower": lower and lower.formula, "upper": upper and upper.formula}
    selection = _FromModel(select, {"trace": 0, **keywords, "env": {}}, s, model)
    selection.offered = list({t.key: t for t in (*(upper.terms if upper else ()), *model.model_terms.terms)}.values())
    return selection
