"""Scoring Cox models: the rows are sorted once, and each candidate starts from the model beside it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rstep.design.matrix import Design
from rstep.errors import RDifferenceWarning, RStepError, quoted, warn
from rstep.formulas.coding import CodedTermKey
from rstep.formulas.scope import Scope
from rstep.formulas.terms import Term, Terms
from rstep.models.cox.fit import CoxFit
from rstep.models.cox.newton import CoxControl, CoxMaximum, maximise_nearby
from rstep.models.cox.problem import CoxProblem, cox_design
from rstep.models.cox.specials import check_specials, is_strata, strata_of
from rstep.models.fitter import Comparison, Score
from rstep.models.gaps import ROWS_CHANGED, OtherRowsError
from rstep.models.refitting import RefittingFitter
from rstep.numerics.arrays import Floats, Positions

_BATCH = 32  # Candidates that share one information matrix, whose cost is the square of their number
_WELL_CONDITIONED = 1e7  # The largest inflation of a variance at which no column is near to being aliased


class _Pool:
    """The columns that the models on the same rows and strata have used so far."""

    def __init__(self, problem: CoxProblem) -> None:
        self.problem = problem
        self._columns: list[Floats] = []
        self._places: dict[CodedTermKey, range] = {}

    def places(self, design: Design) -> Positions:
        for block in design.blocks:
            if block.key not in self._places:
                x, count = self.problem.columns(Design(design.frame, [block], False).matrix()).x, len(self._columns)
                self._places[block.key] = range(count, count + x.shape[1])
                self._columns.extend(x.T)
        return np.array([place for block in design.blocks for place in self._places[block.key]], dtype=np.intp)

    def matrix(self, places: Positions) -> Floats:
        return np.array([self._columns[place] for place in places]).reshape(len(places), len(self.problem.status)).T


@dataclass(frozen=True, eq=False)
class _Candidate:
    terms: Terms
    design: Design
    pool: _Pool
    places: Positions


@dataclass(frozen=True, eq=False)
class _Record:
    candidate: _Candidate
    coefficients: Floats | None  # Of the pool's columns, if they are a sound start for other models


def _is_same_model(one: Score, other: Score) -> bool:
    """Return whether two nested models differ only by an aliased term and by rounding error."""
    return one.rank == other.rank and abs(one.deviance - other.deviance) < 1e-13 * abs(one.deviance)


def _strata_labels(terms: Terms) -> frozenset[str]:
    return frozenset(variable.label for variable in strata_of(terms))


def _keeping_strata(terms: Terms, candidates: list[Term], adding: bool) -> list[Term]:
    """Leave out each interaction whose move would change the strata, as no other term has them."""
    strata, kept = _strata_labels(terms), []
    for term in candidates:
        has_strata = any(is_strata(Term.of([variable])) for variable in term.variables) and not is_strata(term)
        if has_strata and _strata_labels(terms.plus([term]) if adding else terms.minus(term)) != strata:
            warn(
                f"R weighs {'adding' if adding else 'dropping'} {quoted([term.label])}, which changes the strata, so "
                "that the likelihoods cannot be compared. rstep does not: give the model the strata as a term of their "
                "own, and the interaction is free to move",
                RDifferenceWarning,
            )
        else:
            kept.append(term)
    return kept


class CoxFitter(RefittingFitter):
    def __init__(self, model: CoxFit) -> None:
        self._model = model
        self._pools = {self._pool_key(model.model_terms, model.design): _Pool(model.problem)}
        # Other settings may stop short of the maximum, at a place that depends on the start.
        self._is_quick = model.control == CoxControl(timefix=model.control.timefix)
        self._known = self._scored(self._candidate(model.model_terms), model.maximum)
        self._latest: dict[bool, list[Score]] = {}

    @staticmethod
    def _pool_key(terms: Terms, design: Design) -> tuple[object, ...]:
        return design.frame, _strata_labels(terms)

    def _candidate(self, terms: Terms) -> _Candidate:
        design = cox_design(terms, self._model.observations.frame(terms))
        if (key := self._pool_key(terms, design)) not in self._pools:
            self._pools[key] = _Pool(CoxProblem(terms, design.frame, self._model.method, self._model.control))
        return _Candidate(terms, design, self._pools[key], self._pools[key].places(design))

    @staticmethod
    def _score(candidate: _Candidate, loglik: float, rank: int, coefficients: Floats | None) -> Score:
        events = len(candidate.pool.problem.sets.events)
        return Score(candidate.terms, -2 * loglik, rank, events, _Record(candidate, coefficients))

    def _scored(self, candidate: _Candidate, found: CoxMaximum) -> Score:
        is_sound = self._is_quick and found.converged and found.estimable.all() and not found.infinite.any()
        return self._score(candidate, found.loglik[1], found.rank, found.coefficients if is_sound else None)

    def _afresh(self, candidate: _Candidate) -> Score:
        pool, names = candidate.pool, candidate.design.names
        found = pool.problem.maximum(pool.matrix(candidate.places), names)
        if found.rank < len(names) and not self._model.request["singular_ok"]:
            self._model.refitted(candidate.terms)  # It raises the error.
        return self._scored(candidate, found)

    @np.errstate(all="ignore")
    def _beside(self, current: _Record, candidates: Sequence[_Candidate]) -> list[Score]:
        """Score the candidates, each from the maximum of the quadratic that fits the current model's likelihood."""
        pool, own = current.candidate.pool, current.candidate.places
        if current.coefficients is None:
            return list(map(self._afresh, candidates))
        union = np.unique(np.concatenate([own, *(c.places for c in candidates if c.pool is pool)]))
        x, likelihood, centre = pool.matrix(union), pool.problem.likelihood, np.zeros(len(union))
        centre[np.searchsorted(union, own)] = current.coefficients
        point = likelihood.at(x @ centre)
        information, sizes = point.information(x), point.expected @ x**2
        pull = point.gradient(x) + information @ centre

        def quickly(candidate: _Candidate) -> Score | None:
            at = np.searchsorted(union, candidate.places)
            try:
                variance = np.linalg.inv(information[np.ix_(at, at)]).astype(float, copy=False)
            except np.linalg.LinAlgError:
                return None
            inflation = variance.diagonal() * sizes.max(initial=0)
            if not np.all((inflation > 0) & (inflation < _WELL_CONDITIONED)):
                return None
            found = maximise_nearby(likelihood, x[:, at], variance @ pull[at], variance)
            return found and self._score(candidate, found[1], len(at), found[0])

        return [(c.pool is pool and quickly(c)) or self._afresh(c) for c in candidates]

    def _compare(self, current: Score, candidates: Sequence[Term], adding: bool) -> Comparison:
        if self._model.request["init"] is not None:
            raise RStepError("wrong length for init argument in a model with other terms: fit without 'init'")
        models = []
        for term in candidates:
            terms = current.terms.plus([term]) if adding else current.terms.minus(term)
            if adding:
                check_specials(terms)
            models.append(self._candidate(terms))
            if models[-1].design.frame is not current.fit.candidate.design.frame:
                message = f"{ROWS_CHANGED} It does so with {quoted([term.label])}"
                if len(models[-1].pool.problem.sets.events) == current.nobs:
                    message += " (R counts only events, and would compare fits on different rows)"
                raise OtherRowsError(message)
        scores = [current]
        for start in range(0, len(models), _BATCH):
            scores += self._beside(current.fit, models[start : start + _BATCH])
        scores = [replace(s, deviance=current.deviance) if _is_same_model(s, current) else s for s in scores]
        self._latest[adding] = scores
        deviances, ranks = np.array([(score.deviance, score.rank) for score in scores]).T
        return Comparison(candidates, adding, current.nobs, deviances, ranks, None, scores)

    def droppable(self, terms: Terms, scope: Scope) -> list[Term]:
        """Return the terms that may go. Strata stay, since they have no degrees of freedom but are not redundant."""
        return _keeping_strata(terms, [term for term in scope.droppable(terms) if not is_strata(term)], adding=False)

    def addable(self, terms: Terms, scope: Scope) -> list[Term]:
        return _keeping_strata(terms, scope.addable(terms), adding=True)

    def moved(self, current: Score, terms: Terms) -> Score:
        known = (score for scores in self._latest.values() for score in scores if score.terms.written == terms.written)
        if (score := next(known, None)) is None:
            return self._afresh(self._candidate(terms))
        # The path shows small differences of deviances to many digits, which one step of Newton's gives.
        return score if score.fit.coefficients is None else self._beside(score.fit, [score.fit.candidate])[0]

    def model(self, start: Any, score: Score) -> Any:
        return start.refitted(score.terms)

    def criterion(self, score: Score, scale: float, k: float) -> float:
        if scale:
            raise RStepError("'scale' does not enter the criterion of a Cox model: leave it out")
        return score.deviance + k * score.rank


class StepFitter(CoxFitter):
    def droppable(self, terms: Terms, scope: Scope) -> list[Term]:
        if held := [term.label for term in scope.droppable(terms) if is_strata(term)]:
            warn(
                f"R's step drops {quoted(held)} as if it were redundant, and returns that worse model. rstep keeps it "
                "and goes on, as R does when it is in the lower scope",
                RDifferenceWarning,
            )
        return super().droppable(terms, scope)


class MassFitter(CoxFitter):
    def droppable(self, terms: Terms, scope: Scope) -> list[Term]:
        """Return the terms that MASS lets go. Its marginality overlooks strata, so x holds x:strata(g) in."""
        strata, fixed = _strata_labels(terms), {term.key for term in scope.lower}
        free = [term.key for term in terms.terms if term.key not in fixed]
        return [
            term
            for term in super().droppable(terms, scope)
            if not (strata and any(key != term.key and term.key - strata <= key for key in free))
        ]
