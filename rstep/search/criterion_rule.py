"""The rule of R's `step`: take the move with the lowest AIC."""

from dataclasses import dataclass

import numpy as np

from rstep.errors import FitError
from rstep.formulas.scope import Scope
from rstep.numerics.arrays import Floats, Positions
from rstep.search.fitter import Columns, Fitter, Score
from rstep.search.stepwise import Move, Weighed


def ranking(values: Floats, noise: float) -> Positions:
    """Positions by rising value, NaN last. Values that differ only by rounding keep their given order."""
    order = np.argsort(values, kind="stable")
    with np.errstate(invalid="ignore"):
        is_new = ~(np.diff(values[order]) <= noise)
    return order if is_new.all() else order[np.lexsort((order, np.append(0, np.cumsum(is_new))))]


@dataclass(frozen=True)
class CriterionRule:
    fitter: Fitter
    scope: Scope
    backward: bool
    forward: bool
    scale: float
    k: float
    test: str

    def criterion(self, score: Score) -> float:
        return self.fitter.criterion(score, self.scale, self.k)

    def check_start(self, score: Score) -> None:
        criterion = self.criterion(score)
        if np.isnan(criterion):
            raise FitError(
                "AIC is not defined for this model, so 'step' cannot proceed: a quasi family has no likelihood; "
                'compare models with drop1 and add1 and test="F"'
            )
        if criterion == -np.inf:
            raise FitError(
                "AIC is -infinity for this model, so 'step' cannot proceed: it fits its "
                f"{score.nobs} rows exactly with {score.rank} coefficients; start smaller and go forward"
            )

    def accepts(self, before: float, after: float) -> bool:
        return not after >= before + 1e-7

    def choose(self, current: Score) -> tuple[Move | None, Weighed | None]:
        droppable, addable = self.scope.droppable(current.terms), self.scope.addable(current.terms)
        moves: list[Move | None] = [None]
        tables: list[Columns] = []
        for adding, candidates in ((False, droppable * self.backward), (True, addable * self.forward)):
            if not candidates:
                continue
            comparison = (self.fitter.adds if adding else self.fitter.drops)(current, candidates, self.test)
            columns = self.fitter.columns(current, comparison, self.scale, self.k, self.test)
            if not adding and (redundant := np.flatnonzero(columns["Df"][1:] == 0)).size:
                return Move(False, candidates[redundant[-1]]), None
            moves += [Move(adding, term) for term in candidates]
            tables.append({name: column[len(tables) :] for name, column in columns.items()})
        if not tables:
            return None, None
        columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
        rows = np.flatnonzero(columns["Df"] != 0)
        criteria = columns["Cp" if "Cp" in columns else "AIC"][rows]
        size = current.nobs + (abs(criteria[0]) if np.isfinite(criteria[0]) else 0)
        rows = rows[ranking(criteria, 1e-13 * size)]
        table = Weighed([moves[row] for row in rows], {name: column[rows] for name, column in columns.items()})
        return table.moves[0], table
