"""The rule of R's `step`: take the move with the lowest AIC."""

from dataclasses import dataclass

import numpy as np

from rstep.errors import FitError
from rstep.models.fitter import Score
from rstep.numerics.ranking import ranking
from rstep.stepwise.driver import Move, Moves, MoveTable, refuse_unequal_rows


@dataclass(eq=False)
class CriterionRule:
    """The rule that takes the move with the lowest criterion, until staying is best."""

    moves: Moves
    scale: float
    k: float
    test: str

    def criterion(self, score: Score) -> float:
        return self.moves.fitter.criterion(score, self.scale, self.k)

    def check_start(self, score: Score, function: str) -> None:
        criterion = self.criterion(score)
        if np.isnan(criterion):
            raise FitError(
                f"AIC is not defined for this model, so '{function}' cannot proceed: a quasi family has no "
                "likelihood; use step_p, which selects by F tests"
            )
        if criterion == -np.inf:
            raise FitError(
                f"AIC is -infinity for this model, so '{function}' cannot proceed: it fits its "
                f"{score.nobs} rows exactly with {score.rank} coefficients; start smaller and go forward"
            )

    def accepts(self, before: float, after: float) -> bool:
        return not after >= before + 1e-7

    def choose(self, current: Score) -> tuple[Move | None, MoveTable | None]:
        offered = self.moves.weigh(current, self.scale, self.k, self.test)
        if not isinstance(offered, MoveTable):
            return offered, None
        table = _ranked(offered, current)
        if self.moves.met_other_rows:
            fair = self.moves.weigh_fairly(current, offered, self.scale, self.k, self.test)
            # Where staying is best, a move that R makes is refitted and rejected, so the search ends as it should.
            if (better := _ranked(fair, current).moves[0]) not in (None, table.moves[0]):
                refuse_unequal_rows(table.moves[0], better)
        return table.moves[0], table


def _ranked(offered: MoveTable, current: Score) -> MoveTable:
    criteria = offered.columns["Cp" if "Cp" in offered.columns else "AIC"]
    size = current.nobs + (abs(criteria[0]) if np.isfinite(criteria[0]) else 0)
    return offered.take(ranking(criteria, 1e-13 * size, offered.columns.get("RSS", offered.columns.get("Deviance"))))
