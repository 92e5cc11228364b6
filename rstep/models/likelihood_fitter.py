"""Scoring models that are fitted to the very maximum of a likelihood: each candidate starts from the model beside it.

No model is built for a candidate. One that is in any doubt is fitted afresh, which also gives its warnings.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rstep.design.matrix import Design, check_contrasts, design_of
from rstep.errors import RStepError, quoted
from rstep.formulas.coding import CodedTermKey
from rstep.formulas.terms import Term, Terms
from rstep.models.fitter import Comparison, Score
from rstep.models.gaps import ROWS_CHANGED, OtherRowsError
from rstep.models.refitting import RefittingFitter
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.concave import LossFunction, minimise_nearby, safe_inverse

_BATCH = 16  # Candidates that share one Hessian, whose cost is the square of their number


class Likelihood(ABC):
    """A model's response, for any columns on its rows.

    The parameters are a coefficient for each column in each of the `predictors`, and then any others.
    """

    total_weight: float
    predictors = 1  # The number of linear predictors
    uses_intercept = True  # If not, the other parameters stand in for it.
    uncounted = 0  # Parameters that the degrees of freedom leave out

    @abstractmethod
    def loss_on(self, columns: Floats) -> LossFunction:
        """Return minus the log-likelihood per unit of weight, as a function of the parameters.

        `columns` has a row for each column of the design.
        """

    @abstractmethod
    def parameters_of(self, model: Any) -> Floats | None:
        """Return the parameters of a fitted model, or None if it had trouble or has aliased columns."""

    def deviance(self, columns: Floats, parameters: Floats) -> float:
        return 2 * self.total_weight * self.loss_on(columns)(parameters).value

    def null_deviance(self, parameters: Floats) -> float | None:
        """Return the null deviance under these parameters, or None if it is the same for all models."""
        return None

    def restart(self, parameters: Floats) -> dict[str, Any]:
        """Return the arguments with which a model of these parameters starts its refits."""
        return {}


@dataclass(frozen=True, eq=False)
class _Record:
    misfit: float  # Minus twice the log-likelihood
    design: Design
    parameters: Floats | None  # These are None unless they are a sound start for other models.
    model: Any = None  # This is None unless the model was built.


class LikelihoodFitter(RefittingFitter):
    """The fitter of a class whose method `likelihood` returns a `Likelihood`.

    That method returns None if the fit's settings may stop it short of the maximum. Every candidate is then fitted
    afresh.
    """

    def __init__(self, model: Any) -> None:
        self._model = model
        self._columns: list[Floats] = []
        self._places: dict[CodedTermKey | None, range] = {}
        self._latest: dict[bool, list[Score]] = {}
        self._likelihood: Likelihood | None = model.likelihood()
        self._known = self._scored(model)
        if self._likelihood and (parameters := self._known.fit.parameters) is not None:
            with np.errstate(all="ignore"):
                loss = self._likelihood.loss_on(self._matrix(self._places_of(model.design)))(parameters)
            if not np.isclose(2 * self._likelihood.total_weight * loss.value, self._known.fit.misfit, 1e-10, 0):
                self._likelihood = None  # A subclass has a likelihood of its own.

    def _scored(self, model: Any) -> Score:
        likelihood, (rank, misfit) = self._likelihood, model.extractAIC(0)
        parameters = likelihood.parameters_of(model) if likelihood and model.frame is self._model.frame else None
        record = _Record(misfit, model.design, parameters, model)
        return Score(model.model_terms, model.deviance, rank, model.nobs, record)

    def _afresh(self, current: Score, terms: Terms) -> Score:
        if current.fit.model is not None:
            return self._scored(current.fit.model.refitted(terms))
        return self._scored(self._model.refitted(terms, **self._restart(current)))

    def _restart(self, score: Score) -> dict[str, Any]:
        parameters = score.fit.parameters
        return self._likelihood.restart(parameters) if self._likelihood and parameters is not None else {}

    def _places_of(self, design: Design) -> Positions:
        """Return where the design's columns are among those that any model has used so far."""
        blocks = list(zip(design.keys, ([block] for block in design.blocks), strict=True))
        constant = design.intercept and self._likelihood and self._likelihood.uses_intercept
        places: list[int] = []
        for key, block in [(None, []), *blocks] if constant else blocks:
            if key not in self._places:
                x, count = Design(design.frame, block, key is None).matrix(), len(self._columns)
                self._places[key] = range(count, count + x.shape[1])
                self._columns.extend(x.T)
            places += self._places[key]
        return np.array(places, dtype=np.intp)

    def _matrix(self, places: Positions) -> Floats:
        return np.array([self._columns[place] for place in places]).reshape(len(places), len(self._model.frame))

    @np.errstate(all="ignore")
    def _beside(self, likelihood: Likelihood, current: Score, models: Sequence[tuple[Terms, Design]]) -> list[Score]:
        """Start each model at the maximum of the quadratic that fits the likelihood at the current one."""
        own, places = self._places_of(current.fit.design), [self._places_of(design) for _, design in models]
        union, predictors = np.unique(np.concatenate([own, *places])), likelihood.predictors
        x, size = self._matrix(union), len(current.fit.parameters) + predictors * (len(union) - len(own))
        firsts, others = len(union) * np.arange(predictors)[:, None], np.arange(predictors * len(union), size)

        def among_parameters(columns: Positions) -> Positions:
            return np.concatenate([(firsts + columns).ravel(), others])

        centre = np.zeros(size)
        centre[among_parameters(np.searchsorted(union, own))] = current.fit.parameters
        here = likelihood.loss_on(x)(centre)
        hessian, scores = here.hessian(), []
        pull = hessian @ centre - here.gradient()
        for (terms, design), wanted in zip(models, places, strict=True):
            at = among_parameters(columns := np.searchsorted(union, wanted))
            inverse = safe_inverse(hessian[at][:, at]) if len(at) else None
            found = None
            if inverse is not None:
                found = _minimum(likelihood, x[columns], inverse @ pull[at], inverse, centre[at])
            if found is None:
                scores.append(self._afresh(current, terms))
                continue
            record = _Record(2 * likelihood.total_weight * found[1], design, found[0])
            scores.append(Score(terms, record.misfit, len(at) - likelihood.uncounted, current.nobs, record))
        return scores

    def _scores(self, current: Score, models: list[Terms]) -> list[Score] | None:
        """Return the scores of these models, or None if they must all be fitted afresh."""
        frame = self._model.frame
        if self._likelihood is None or current.fit.parameters is None:
            return None
        if any(self._model.observations.frame(terms) is not frame for terms in models):
            return None
        designs, scores = [], []
        for terms in models:
            check_contrasts(terms, frame)
            designs.append((terms, design_of(terms, frame)))
            designs[-1][1].check_size()
        for start in range(0, len(designs), _BATCH):
            scores += self._beside(self._likelihood, current, designs[start : start + _BATCH])
        return scores

    def _compare(self, current: Score, candidates: Sequence[Term], adding: bool) -> Comparison:
        models = [current.terms.plus([term]) if adding else current.terms.minus(term) for term in candidates]
        scores = [current]
        found = self._scores(current, models) or (self._afresh(current, terms) for terms in models)
        for term, score in zip(candidates, found, strict=True):
            if score.nobs != current.nobs:
                raise OtherRowsError(f"{ROWS_CHANGED} It does so with {quoted([term.label])}")
            scores.append(score)
        self._latest[adding] = scores
        misfits, ranks = np.array([(score.fit.misfit, score.rank) for score in scores]).T
        return Comparison(candidates, adding, current.nobs, misfits, ranks, None, scores)

    @np.errstate(all="ignore")
    def moved(self, current: Score, terms: Terms) -> Score:
        known = (score for scores in self._latest.values() for score in scores if score.terms.written == terms.written)
        score, likelihood = next(known, None), self._likelihood
        if score and score.fit.model is not None:
            return score
        if score is None or likelihood is None:
            return self._afresh(current, terms)
        # The path shows small differences of deviances to many digits, which one step of Newton's gives.
        x = self._matrix(self._places_of(score.fit.design))
        if (found := _minimum(likelihood, x, score.fit.parameters, None, score.fit.parameters)) is None:
            return self._afresh(current, terms)
        record = _Record(2 * likelihood.total_weight * found[1], score.fit.design, found[0])
        return replace(score, deviance=likelihood.deviance(x, found[0]), fit=record, restart=self._restart(current))

    def model(self, start: Any, score: Score) -> Any:
        return start.refitted(score.terms, **score.restart) if score.fit.model is None else score.fit.model

    def criterion(self, score: Score, scale: float, k: float) -> float:
        if scale:
            raise RStepError("'scale' does not enter the criterion of this class of model: leave it out")
        return score.fit.misfit + k * score.rank if score.fit.model is None else score.fit.model.extractAIC(k)[1]

    @cached_property
    def _first_null_deviance(self) -> float:
        return self._model.null_deviance

    def null_deviance(self, score: Score) -> float:
        if score.fit.model is None and self._likelihood:
            return self._likelihood.null_deviance(score.fit.parameters) or self._first_null_deviance
        return self._first_null_deviance if score is self._known else score.fit.model.null_deviance


def _minimum(
    likelihood: Likelihood, x: Floats, start: Floats, inverse: Floats | None, origin: Floats
) -> tuple[Floats, float] | None:
    """Return the parameters and the loss at the minimum near `start`, or None if it is in doubt."""
    count = likelihood.predictors * len(x)

    def length(step: Floats) -> float:
        moves = step[:count].reshape(likelihood.predictors, len(x)) @ x
        return max(np.abs(moves).max(), np.abs(step[count:]).max(initial=0))

    return minimise_nearby(likelihood.loss_on(x), start, inverse, origin, length)
