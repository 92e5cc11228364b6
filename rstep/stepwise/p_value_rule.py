"""Selection by p-value, as SPSS and SAS do it."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import betaln, gammaln

from rstep.errors import FitError
from rstep.formulas.terms import TermKey
from rstep.models.fitter import Score
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.ranking import ranking
from rstep.stepwise.driver import Move, Moves, MoveTable, refuse_unequal_rows


@dataclass(eq=False)
class PValueRule:
    """Remove the term with the largest p-value above `p_remove`, or else add that with the smallest below `p_enter`.

    A move back to a model already seen is not made, so the search ends.
    """

    moves: Moves
    p_enter: float
    p_remove: float
    test: str
    p_values: list[float] = field(default_factory=list)  # Those of the moves that were made
    _seen: set[frozenset[TermKey]] = field(default_factory=set)

    def criterion(self, score: Score) -> float:
        return self.moves.fitter.criterion(score, 0, 2)

    def accepts(self, before: float, after: float) -> bool:
        return True

    def choose(self, current: Score) -> tuple[Move | None, MoveTable | None]:
        if current.rank == current.nobs and self.test == "F" and len(self._seen) == 0:
            raise FitError(
                f"the model fits its {current.nobs} rows exactly, so there are no F tests: start smaller and go forward"
            )
        self._seen.add(current.terms.keys)
        offered = self.moves.weigh(current, 0, 2, self.test)
        if not isinstance(offered, MoveTable):
            self.p_values.append(NA)
            return offered, None
        table = self._ranked(offered, current)
        if self.moves.met_other_rows:
            better = self._ranked(self.moves.weigh_fairly(current, offered, 0, 2, self.test), current).moves[0]
            if better != table.moves[0]:
                refuse_unequal_rows(table.moves[0], better)
        self.p_values.append(list(table.columns.values())[-1][0])
        return table.moves[0], table

    def _ranked(self, offered: MoveTable, current: Score) -> MoveTable:
        p = list(offered.columns.values())[-1]
        adding = np.array([move is not None and move.adding for move in offered.moves])
        fresh = [move is not None and current.terms.keys ^ {move.term.key} not in self._seen for move in offered.moves]
        due = fresh & np.where(adding, p < self.p_enter, p > self.p_remove)
        # Due removals, due additions, staying, and then the rest; within each, the most pressing first.
        group = np.where(due, adding, 3 + adding)
        group[0] = 2
        log_p = _log_p_values(offered, current)
        by_urgency = ranking(np.where(adding, log_p, -log_p), 1e-10)
        return offered.take(by_urgency[np.argsort(group[by_urgency], kind="stable")])


@np.errstate(all="ignore")
def _log_p_values(offered: MoveTable, current: Score) -> Floats:
    """Return the logarithm of each move's p-value.

    Where one is too small for a float, the leading term of its expansion keeps the order.
    """
    *_, (name, statistic), (_, p) = offered.columns.items()
    half_df = offered.columns["Df"] / 2
    if name == "F value":
        added = np.where([move is not None and move.adding for move in offered.moves], half_df, 0)
        half_residual_df = (current.nobs - current.rank) / 2 - added
        rest = half_residual_df / (half_residual_df + half_df * statistic)
        tail = half_residual_df * np.log(rest) + (half_df - 1) * np.log1p(-rest)
        tail -= np.log(half_residual_df) + betaln(half_residual_df, half_df)
    else:
        tail = (half_df - 1) * np.log(statistic / 2) - statistic / 2 - gammaln(half_df)
    return np.where(p < 1e-300, tail, np.log(p))
