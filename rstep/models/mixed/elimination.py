"""lmerTest's `step`: backward elimination by p-values, of the random terms and then of the fixed."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list
from rstep.errors import FitWarning, RStepError, warn
from rstep.formulas.scope import Scope
from rstep.formulas.terms import Term
from rstep.models.fitter import TableColumns
from rstep.models.mixed.ranova import on_same_rows, reductions
from rstep.models.model import Model
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.printing.blocks import Block
from rstep.printing.results import AnovaTable, NamedList

_Row = tuple[str, list[float]]  # Its label, and its figures from `Eliminated` on


class Elimination(NamedList):
    """The result of `step` on a fit of `lmerTest.lmer`, like an object of lmerTest's class `step_list`.

    It has the tables `random` and `fixed`. Their column `Eliminated` gives the order in which the terms went, or 0 for
    one that stayed. `get_model` gives the fit.

    Examples:
        >>> step(lmerTest.lmer("mpg ~ wt + drat + (1 | cyl)", mtcars)).fixed["Eliminated"].to_dict()
        {'drat': 1.0, 'wt': 0.0}
    """

    instead = "it is the record of lmerTest's step, so take its fit with get_model"

    def __init__(self, random: pd.DataFrame, fixed: pd.DataFrame, model: Model) -> None:
        super().__init__({"random": random, "fixed": fixed})
        self._model = model.as_choice()

    def get_model(self) -> Model:
        return self._model

    def chosen_model(self, s: Any) -> Model:
        if s is not None:
            raise RStepError("lmerTest's step chooses one model, so there is nothing to pick: leave out 's'")
        return self._model

    def _blocks(self) -> list[Block]:
        return [*self.random._blocks(), "", *self.fixed._blocks(), "", f"Model found:\n{self._model.formula}"]


def get_model(x: Elimination) -> Any:
    """Take the fit that lmerTest's `step` ended at, as its `get_model` does.

    Args:
        x: The result of `step` on a fit of `lmerTest.lmer`.

    Returns:
        A fit of `lmerTest.lmer`, or of `lm` if no random term is left.

    Examples:
        >>> formula(get_model(step(lmerTest.lmer("mpg ~ wt + drat + (1 | cyl)", mtcars))))
        mpg ~ wt + (1 | cyl)
    """
    if not isinstance(x, Elimination):
        raise RStepError(
            f"get_model takes the result of step on a fit of lmerTest.lmer, not a {type(x).__name__}. Other searches "
            "return the model itself, and a selection table has get_models"
        )
    return x.get_model()


def eliminated(model: Any, alpha_random: float, alpha_fixed: float, keep: Any) -> Elimination:
    """Eliminate random terms and then fixed ones. With a level of 1, that part is tested and left as it is."""
    held = _kept(model, keep)
    model, random = _random_part(model, alpha_random)
    model, fixed = _fixed_part(model, alpha_fixed, held)
    return Elimination(random, fixed, model)


def _kept(model: Model, keep: Any) -> list[str]:
    labels, valid = [] if keep is None else as_list(keep), model.model_terms.labels
    if not all(isinstance(label, str) for label in labels):
        raise RStepError("in lmerTest's step, 'keep' must be the labels of the fixed terms that are to stay")
    if unknown := [label for label in labels if label not in valid]:
        warn(f"Invalid 'keep' ignored: {' '.join(unknown)}.\nValid terms are: {' '.join(valid)}.", FitWarning)
    return labels


def _weakest(p_values: Floats, alpha: float) -> int | None:
    """Return the place of the first of the largest p-values, if it is above the level."""
    return int(np.nanargmax(p_values)) if np.any(p_values > alpha) else None


def _rows(labels: list[str], columns: TableColumns, order: float) -> list[_Row]:
    return [(label, [order, *figures]) for label, *figures in zip(labels, *columns.values(), strict=True)]


def _table(heading: str, rows: list[_Row], names: list[str]) -> AnovaTable:
    figures = np.array([row for _, row in rows], dtype=float).reshape(len(rows), len(names) + 1)
    return AnovaTable.of(
        heading, [label for label, _ in rows], dict(zip(["Eliminated", *names], figures.T, strict=True))
    )


def _random_part(model: Any, alpha: float) -> tuple[Model, AnovaTable]:
    rows, REML = list[_Row](), model.is_REML
    while model.model_terms.random:
        found = reductions(model, REML, reduce_terms=True)
        labels = ["<none>", *found.labels]
        rows = rows or _rows(labels, found.columns, NA)[:1]
        if (place := _weakest(found.columns["Pr(>Chisq)"], alpha)) is None:
            rows += _rows(labels, found.columns, 0)[1:]
            break
        rows.append(_rows(labels, found.columns, len(rows))[place])
        model = found.fits[place - 1]
    return model, _table("Backward reduced random-effect table:\n", rows, list(found.columns))


def _fixed_part(model: Any, alpha: float, held: list[str]) -> tuple[Model, AnovaTable]:
    rows, heading = list[_Row](), "Backward reduced fixed-effect table:"
    if model.model_terms.random:
        heading += "\nDegrees of freedom method: Satterthwaite \n"
    kept = {term.key for term in model.model_terms.terms if term.label in held}
    while True:
        candidates = Scope().droppable(model.model_terms)
        columns = model.f_tests(candidates) if model.model_terms.random else _tests_of_lm(model, candidates)
        labels, is_free = [term.label for term in candidates], [term.key not in kept for term in candidates]
        if (place := _weakest(np.where(is_free, columns["Pr(>F)"], NA), alpha)) is None:
            return model, _table(heading, rows + _rows(labels, columns, 0), list(columns))
        rows.append(_rows(labels, columns, len(rows) + 1)[place])
        model = on_same_rows(model, model.refitted(model.model_terms.minus(candidates[place])))


def _tests_of_lm(model: Model, candidates: list[Term]) -> TableColumns:
    fitter = model.fitter()
    current = fitter.score(model.model_terms)
    columns = fitter.columns(current, fitter.drops(current, candidates, "F"), 0, 2, "F")
    return {name: column[1:] for name, column in columns.items()}
