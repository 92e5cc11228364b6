"""The stepwise driver. It yields events, from which the printed trace and the path are both made."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn, Protocol

import numpy as np

from rstep.errors import collected_warnings, quoted
from rstep.formulas.scope import Scope
from rstep.formulas.terms import Term, Terms
from rstep.formulas.update import warn_if_r_drops_parentheses
from rstep.models.fitter import Fitter, Score, TableColumns
from rstep.models.gaps import ROWS_CHANGED, OtherRowsError
from rstep.numerics.arrays import Positions


@dataclass(frozen=True)
class Move:
    adding: bool
    term: Term

    @property
    def label(self) -> str:
        return f"{'+' if self.adding else '-'} {self.term.label}"

    def applied_to(self, terms: Terms) -> Terms:
        return terms.plus([self.term]) if self.adding else terms.minus(self.term)


@dataclass(frozen=True, eq=False)
class MoveTable:
    """The moves on offer, with their rows of the table. None stands for staying."""

    moves: list[Move | None]
    columns: TableColumns

    def labels(self) -> Iterator[str]:
        return ("<none>" if move is None else move.label for move in self.moves)

    def followed_by(self, moves: Sequence[Move], table: TableColumns) -> "MoveTable":
        """Return this table with the moves of another below it. The other's first row, for staying, is left out."""
        pairs = zip(self.columns.items(), table.values(), strict=True)
        return MoveTable([*self.moves, *moves], {name: np.append(own, more[1:]) for (name, own), more in pairs})

    def take(self, rows: Positions) -> "MoveTable":
        return MoveTable(
            [self.moves[row] for row in rows.tolist()], {name: column[rows] for name, column in self.columns.items()}
        )


@dataclass(eq=False)
class Moves:
    """What a search may do next."""

    fitter: Fitter[Any]
    scope: Scope
    backward: bool
    forward: bool
    met_other_rows: bool = False  # Whether the latest table weighed its additions on other rows than the model's
    _known: defaultdict[bool, dict[str, Move]] = field(default_factory=lambda: defaultdict(dict))

    def weigh(self, current: Score, scale: float, k: float, test: str) -> MoveTable | Move | None:
        """Return the table of staying and of every move that changes the rank, or None if there is no candidate.

        If a term adds nothing to the model, return its removal instead.
        """
        scope = self.scope
        # Even in a direction that is closed, the scope is asked, as it refuses a model that lies outside its bounds.
        droppable = self.fitter.droppable(current.terms, scope) if self.backward else scope.droppable(current.terms)
        addable = self.fitter.addable(current.terms, scope) if self.forward else scope.addable(current.terms)
        offered, self.met_other_rows = None, False
        for adding, candidates, is_allowed in ((False, droppable, self.backward), (True, addable, self.forward)):
            if not (is_allowed and candidates):
                continue
            self._announce(adding, candidates)
            comparison = (self.fitter.adds if adding else self.fitter.drops)(current, candidates, test)
            columns = self.fitter.columns(current, comparison, scale, k, test)
            self.met_other_rows = comparison.nobs != current.nobs
            if not adding and (redundant := self._redundant(columns)).size:
                return Move(False, candidates[redundant[-1]])
            moves = self._moves(adding, candidates)
            offered = offered.followed_by(moves, columns) if offered else MoveTable([None, *moves], columns)
        if offered is None or offered.columns["Df"].all():
            return offered
        return offered.take(np.flatnonzero(offered.columns["Df"] != 0))

    def weigh_fairly(self, current: Score, offered: MoveTable, scale: float, k: float, test: str) -> MoveTable:
        """Return the table again, with each addition set against the model on the very rows that it would use."""
        addable = self.fitter.addable(current.terms, self.scope)
        by_rows: dict[object, list[Term]] = {}
        for term in addable:
            by_rows.setdefault(self.fitter.rows_of(current.terms.plus([term])), []).append(term)
        fair = offered.take(np.flatnonzero([not (move and move.adding) for move in offered.moves]))
        for terms in by_rows.values():
            with collected_warnings():  # R's table has given them.
                table = self.fitter.columns(current, self.fitter.adds(current, terms, test), scale, k, test)
            for name in table.keys() & {"AIC", "Cp"}:
                table[name] = table[name] + fair.columns[name][0] - table[name][0]
            fair = fair.followed_by([Move(True, term) for term in terms], table)
        place = {Move(True, term): number for number, term in enumerate(addable, 1)}  # Ties go by the scope's order.
        order = np.argsort([place.get(move, 0) if move else 0 for move in fair.moves], kind="stable")
        return fair.take(order[fair.columns["Df"][order] != 0])

    def _moves(self, adding: bool, terms: Sequence[Term]) -> list[Move]:
        """Return a move for each term. They are reused, as a wide scope repeats them and the trace keeps them all."""
        known = self._known[adding]
        return [known.get(term.label) or known.setdefault(term.label, Move(adding, term)) for term in terms]

    def _announce(self, adding: bool, candidates: Sequence[Term]) -> None:
        """Report that these candidates are about to be tried. Only MASS's search does."""

    def _redundant(self, drops: TableColumns) -> Positions:
        return (drops["Df"][1:] == 0).nonzero()[0]


@dataclass(frozen=True, eq=False)
class Reached:
    """The starting model (`move` is None) or the model after a move."""

    score: Score
    move: Move | None
    criterion: float
    accepted: bool = True


class Rule(Protocol):
    """The way in which a search picks its moves."""

    def criterion(self, score: Score) -> float: ...

    def choose(self, current: Score) -> tuple[Move | None, MoveTable | None]:
        """Return the move to make, if any, and the table behind the choice, if there is one."""

    def accepts(self, before: float, after: float) -> bool:
        """Return whether to keep a move that changed the criterion so, and go on."""


def search(fitter: Fitter[Any], rule: Rule, start: Score, steps: float) -> Iterator[Reached | MoveTable]:
    """Yield the starting model, and then in turn each table of moves and the model that it leads to."""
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
        score = fitter.moved(current.score, terms)
        _check_same_rows(current.score, score, move)
        criterion = rule.criterion(score)
        current = Reached(score, move, criterion, rule.accepts(current.criterion, criterion))
        yield current


def refuse_unequal_rows(chosen: Move | None, better: Move | None) -> NoReturn:
    r_choice, own = (quoted([move.label if move else "<none>"]) for move in (chosen, better))
    raise OtherRowsError(
        f"R goes on with the wrong choice {r_choice} here, where equal rows choose {own}: the table compares fits on "
        "different rows"
    )


def _check_same_rows(before: Score, after: Score, move: Move) -> None:
    if after.nobs != before.nobs:
        raise OtherRowsError(
            f"{ROWS_CHANGED} The step {quoted([move.label])} takes it from {before.nobs} to {after.nobs}"
        )
