"""How olsrr picks the next move. Unlike `step`, it ignores marginality, and a term that has left never returns."""

from dataclasses import dataclass, field

import numpy as np

from rstep.formulas.terms import Term
from rstep.models.fitter import Fitter, Score
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import f_tail
from rstep.numerics.ranking import ranking
from rstep.stepwise.driver import Move, MoveTable


@dataclass(frozen=True, eq=False)
class Weighing:
    """Some additions or removals, with their p-values or AICs, and the one that was made."""

    before: list[Term]
    moves: list[Move]
    values: Floats
    order: list[int]  # The best first
    chosen: Move | None

    def after(self, move: Move) -> list[Term]:
        return [*self.before, move.term] if move.adding else [term for term in self.before if term != move.term]


@dataclass(eq=False)
class OlsrrRule:
    """The rule by which `stepwise.driver` takes olsrr's steps. It keeps the `history` of what it has weighed."""

    fitter: Fitter[Score]
    direction: str
    thresholds: tuple[float, float] | None  # The p-values to enter and to leave, or None to go by AIC
    held: list[Term]
    inside: list[Term]  # In the order of their entry
    outside: list[Term]
    in_order: bool = False  # Only the next term may enter, and only the last leave.
    history: list[Weighing] = field(default_factory=list)

    def criterion(self, score: Score) -> float:
        return self.fitter.criterion(score, 0, 2)

    def accepts(self, before: float, after: float) -> bool:
        return True

    def choose(self, current: Score) -> tuple[Move | None, MoveTable | None]:
        """Pick the next move. In a search that goes both ways, one removal may follow each addition."""
        latest = self.history[-1].chosen if self.history else None
        removable = [term for term in self.inside if term not in self.held]
        move = None
        follows_addition = latest is not None and latest.adding and len(self.history) > 1
        if self.direction == "backward" or (self.direction == "both" and follows_addition):
            move = self._weigh(current, removable[-1:] if self.in_order else removable, adding=False)
        if move is None and self.direction != "backward":
            move = self._weigh(current, self.outside[:1] if self.in_order else self.outside, adding=True)
        if move is not None:
            self.inside = self.history[-1].after(move)
            self.outside = [term for term in self.outside if term != move.term]
        return move, None

    def _weigh(self, current: Score, terms: list[Term], adding: bool) -> Move | None:
        if not terms:
            return None
        moves = [Move(adding, term) for term in terms]
        scores = [self.fitter.score(move.applied_to(current.terms)) for move in moves]
        is_idle = np.array([score.rank == current.rank for score in scores])
        if self.thresholds is None:
            values = np.array([self.criterion(score) for score in scores])
            losses, is_due = values, values < self.criterion(current)
        else:
            tests = [self._test(score if adding else current, term) for score, term in zip(scores, terms, strict=True)]
            statistics, values = np.transpose(tests)
            losses = -statistics if adding else statistics  # Where degrees of freedom differ, this is not p's order.
            is_due = values <= self.thresholds[0] if adding else values > self.thresholds[1]
        if adding:
            losses, is_due = np.where(is_idle, np.nan, losses), is_due & ~is_idle
        else:  # A term that adds no column leaves first, unless it is the margin of another.
            is_idle &= [not any(term.key < key for key in current.terms.keys) for term in terms]
            losses, is_due = np.where(is_idle, -np.inf, losses), is_due | is_idle
        order = ranking(losses, 1e-10).tolist()
        self.history.append(Weighing(self.inside, moves, values, order, moves[order[0]] if is_due[order[0]] else None))
        return self.history[-1].chosen

    @np.errstate(all="ignore")
    def _test(self, whole: Score, term: Term) -> tuple[float, float]:
        """Return the F and p-value of a term's Type II test, which sets aside the terms that hold it."""
        others = [other for other in whole.terms.terms if not term.key <= other.key]
        smaller, larger = (self.fitter.score(whole.terms.rewritten(terms)) for terms in (others, [*others, term]))
        df, residual_df = np.float64(larger.rank - smaller.rank), whole.nobs - whole.rank
        statistic = max(smaller.deviance - larger.deviance, 0) / df / (whole.deviance / residual_df) if df else np.nan
        return statistic, float(f_tail(statistic, df, residual_df))
