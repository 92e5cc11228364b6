"""The fitter that any class has: each candidate is fitted afresh, as in R's default methods."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rstep.errors import RStepError, quoted
from rstep.formulas.terms import Term, Terms
from rstep.models.fitter import Comparison, Fitter, Score, TableColumns, where_tested
from rstep.models.gaps import ROWS_CHANGED, OtherRowsError
from rstep.numerics.distributions import chi_squared_tail


def _score(model: Any) -> Score:
    """Return a fitted model's score. As in R, minus twice the log-likelihood stands in for a missing deviance."""
    edf, misfit = model.extractAIC(0)
    deviance = getattr(model, "deviance", None)
    return Score(model.model_terms, misfit if deviance is None else deviance, edf, model.nobs, model)


class RefittingFitter(Fitter[Score]):
    """The fitter that builds a model for each candidate, and holds it as the `fit` of its score."""

    def __init__(self, model: Any) -> None:
        self._known = _score(model)

    def score(self, terms: Terms) -> Score:
        return self._known if self._known.terms is terms else self.moved(self._known, terms)

    def moved(self, current: Score, terms: Terms) -> Score:
        return _score(current.fit.refitted(terms))

    def model(self, start: Any, score: Score) -> Any:
        return score.fit

    def criterion(self, score: Score, scale: float, k: float) -> float:
        if scale:
            raise RStepError("'scale' does not enter the criterion of this class of model: leave it out")
        return score.fit.extractAIC(k)[1]

    def null_deviance(self, score: Score) -> float:
        return getattr(score.fit, "null_deviance", np.nan)

    def _compare(self, current: Score, candidates: Sequence[Term], adding: bool) -> Comparison:
        scores = [current]
        for term in candidates:
            scores.append(self.moved(current, current.terms.plus([term]) if adding else current.terms.minus(term)))
            if scores[-1].nobs != current.nobs:
                raise OtherRowsError(f"{ROWS_CHANGED} It does so with {quoted([term.label])}")
        deviances, ranks = np.array([(score.deviance, score.rank) for score in scores]).T
        return Comparison(candidates, adding, current.nobs, deviances, ranks, None, scores)

    def drops(self, current: Score, candidates: Sequence[Term], test: str = "none") -> Comparison:
        return self._compare(current, candidates, adding=False)

    def adds(self, current: Score, candidates: Sequence[Term], test: str = "none") -> Comparison:
        return self._compare(current, candidates, adding=True)

    def columns(self, current: Score, comparison: Comparison, scale: float, k: float, test: str) -> TableColumns:
        df, criteria = comparison.df, np.array([self.criterion(score, scale, k) for score in comparison.scores])
        columns = {"Df": df, "AIC": criteria}
        if test == "none":
            return columns
        statistic = comparison.gain(criteria - k * comparison.rank)
        return columns | {"LRT": statistic, "Pr(>Chi)": where_tested(df, chi_squared_tail(statistic, df))}
