"""The stepwise driver. It yields events, from which the printed trace and the path are both made."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from rstep.errors import DataError, quoted
from rstep.formulas.terms import Term, Terms
from rstep.formulas.update import warn_if_r_drops_parentheses
from rstep.search.fitter import Columns, Fitter, Score


@dataclass(frozen=True)
class Move:
    adding: bool
    term: Term

    @property
    def label(self) -> str:
        return f"{'+' if self.adding else '-'} {self.term.label}"

    def applied_to(self, terms: Terms) -> Terms:
        return terms.plus([self.term]) if self.adding else terms.minus(self.term)


@dataclass(frozen=True)
class Weighed:
    """The moves on offer, best first. None stands for staying."""

    moves: list[Move | None]
    columns: Columns

    @property
    def labels(self) -> list[str]:
        return ["<none>" if move is None else move.label for move in self.moves]


@dataclass(frozen=True)
class Reached:
    """The starting model (`move` is None) or the model after a move."""

    score: Score
    move: Move | None
    criterion: float
    accepted: bool = True


class Rule(Protocol):
    """Picks the next move."""

    def criterion(self, score: Score) -> float: ...

    def choose(self, current: Score) -> tuple[Move | None, Weighed | None]:
        """The move to make, if any, and the table behind the choice, if there is one."""

    def accepts(self, before: float, after: float) -> bool:
        """Whether to go on after a move that changed the criterion so."""


def search(fitter: Fitter, rule: Rule, start: Score, steps: float) -> Iterator[Reached | Weighed]:
    current = Reached(start, None, rule.criterion(start))
    yield current
    while steps > 0 and current.accepted:
        steps -= 1
        move, table = rule.choose(current.score)
        if table is not None:
            yield table
        if move is None:
            return
        terms = move.applied_to(current.score.terms)
        warn_if_r_drops_parentheses(terms)
        score = fitter.score(terms)
        _check_same_rows(fitter, current.score, score, move)
        criterion = rule.criterion(score)
        current = Reached(score, move, criterion, rule.accepts(current.criterion, criterion))
        yield current


def _check_same_rows(fitter: Fitter, before: Score, after: Score, move: Move) -> None:
    if after.nobs != before.nobs:
        fewer, more = (after, before) if after.nobs < before.nobs else (before, after)
        holders = fitter.observations.incomplete_variables(fewer.terms.variables, more.design.frame.rows)
        raise DataError(
            f"number of rows in use has changed: remove missing values? The step {quoted([move.label])} takes it from "
            f"{before.nobs} to {after.nobs}, because of missing values in {quoted(holders)}. Fit to complete rows, as "
            "in data.dropna(subset=[...]) with every column of the model and the scope"
        )
