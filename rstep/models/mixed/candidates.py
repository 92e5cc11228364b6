"""Fitting many linear mixed models that differ only in their fixed terms, from one reading of the rows."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy.linalg import lapack

from rstep.design.matrix import Design, design_of
from rstep.design.response import linear_response
from rstep.errors import FitError, FitWarning, RStepError, warn
from rstep.formulas.terms import Term, Terms
from rstep.models.fitter import Comparison, Score
from rstep.models.many_fits import ManyFits
from rstep.models.mixed.control import at_optimum
from rstep.models.mixed.deviance import LinearProblem, first_theta
from rstep.models.mixed.fit import MixedFit
from rstep.models.mixed.fitter import MixedFitter
from rstep.models.mixed.one_variance import OneVariance, Optima
from rstep.models.mixed.optimiser import SINGULAR
from rstep.models.submodel_columns import SubmodelColumns, joint_design
from rstep.models.submodels import Submodels
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.least_squares import DEFAULT_TOLERANCE, decompose, solve_triangle
from rstep.numerics.many_least_squares import Solved
from rstep.numerics.rows import Rows
from rstep.progress import Progress

# So few submodels are searched one by one, to stop where lme4 does. That shows in the seven digits of an average.
_FEW = 32
_REMEMBERED = 128  # Factors are kept for so many thetas, as every search begins with the same ones.


class SharedRows:
    """The columns of all candidates, with the random terms and the offsets that they share."""

    def __init__(self, model: MixedFit, terms: Terms, design: Design, reaches_optimum: bool) -> None:
        self._reaches_optimum = reaches_optimum and len(model.structure.lower) > 1
        self.design, self._structure, self._control = design, model.structure, model.control
        self._x, self._response = design.matrix(), linear_response(terms, design.frame)
        offset, self._given_start = design.frame.offset(terms), model.given_theta()
        self._y = self._response if offset is None else self._response - offset
        self._factor = lru_cache(_REMEMBERED)(lambda theta: self._general[0].factor(np.frombuffer(theta)))

    def optima(self, columns: Sequence[int], chosen: Mask, together: bool = True) -> Iterator[Optima]:
        """Fit by maximum likelihood each choice among these columns, whose order decides which are aliased."""
        is_left = np.ones(len(chosen), dtype=bool)
        if together and self._one_variance is not None:
            among_all = np.zeros((len(chosen), self.design.width), dtype=bool)
            among_all[:, columns] = chosen
            for rows, coefficients, variances, deviance in self._one_variance.optima(among_all):
                is_left[rows] = False
                deviance -= self.design.frame.tally.log_weights
                yield Optima(rows, coefficients[:, columns], variances[:, columns], deviance)
        for row in np.flatnonzero(is_left):
            coefficients, variances = np.full((2, 1, len(columns)), NA)
            places = np.flatnonzero(chosen[row])
            kept, *found, criterion = self._optimum(np.asarray(columns, dtype=np.intp)[places])
            coefficients[0, places[kept]], variances[0, places[kept]] = found
            yield Optima(np.array([row]), coefficients, variances, np.array([criterion]))

    @cached_property
    def _one_variance(self) -> OneVariance | None:
        if len(self._structure.lower) > 1 or not self.design.width:
            return None
        (term,), frame = self._structure.terms, self.design.frame
        columns, z = np.vstack([self._x.T, self._y]).T, term.values[:, 0]
        if frame.weights is not None:
            roots = np.sqrt(frame.weights)
            columns, z = columns * roots[:, None], z * roots
        return OneVariance.of(columns, z, term.factor.codes, frame.nobs, self.design.intercept)

    @cached_property
    def _general(self) -> tuple[LinearProblem, Floats, Floats]:
        """The problem of the independent columns, all columns in terms of those, and the factor that tells rank."""
        weights, intercept = self.design.frame.weights, self.design.intercept
        in_use = None if weights is None else (weights > 0).astype(float)
        factor = Rows(self._x, np.zeros(len(self._x)), in_use, intercept).factor()
        solution = solve_triangle(factor, DEFAULT_TOLERANCE)
        mixtures = np.zeros((solution.rank + 1, self.design.width + 1))
        mixtures[:-1, solution.aliased] = solution.solve(solution.aliased)
        mixtures[np.arange(solution.rank + 1), np.append(solution.kept, -1)] = 1
        return LinearProblem(self._structure, self._x[:, solution.kept], self._y, weights, intercept), mixtures, factor

    @cached_property
    def _start(self) -> Floats:
        return first_theta(self._structure, self._response) if self._given_start is None else self._given_start

    def _optimum(self, columns: Positions) -> tuple[Positions, Floats, Floats, float]:
        """Search as a single fit does.

        Return the columns that are not aliased, their estimates and variances, and the deviance.
        """
        problem, mixtures, factor = self._general
        kept = decompose(factor[:, columns], len(columns)).kept
        own = mixtures[:, np.append(columns[kept], -1)]

        def reduced(theta: Floats) -> tuple[float, Floats]:
            log_det, upper = self._factor(theta.tobytes())
            return log_det, lapack.dgeqrf(upper @ own)[0]

        def objective(theta: Floats) -> float:
            log_det, upper = reduced(theta)
            return problem.criterion_from(log_det, upper.diagonal(), REML=False)

        found = self._control.minimum(objective, self._start, self._structure.lower)
        if self._reaches_optimum:
            found = at_optimum(objective, self._structure, found.point)
        if found.code or {*self._control.faults(objective, found, self._structure, len(self._y))} - {SINGULAR}:
            warn(
                "Model failed to converge for some candidates, or is nearly unidentifiable. Centre and rescale the "
                "predictors, or simplify the random terms",
                FitWarning,
            )
        upper = np.triu(reduced(found.point)[1][: len(kept) + 1])
        inverse = np.linalg.inv(upper[:-1, :-1])
        variances = (inverse**2).sum(axis=1) * upper[-1, -1] ** 2 / problem.nobs
        return kept, inverse @ upper[:-1, -1], variances, found.value


class LinearMixedFitter(MixedFitter):
    """The fitter of `lmer`, which scores its candidates from `SharedRows`.

    It builds a model for a candidate only if that has other rows, or if all the candidates together fit exactly.
    """

    def __init__(self, model: MixedFit, reaches_optimum: bool) -> None:
        """Start from this fit. With `reaches_optimum`, candidates go on to the optimum, as a refit by ML does."""
        super().__init__(model)
        self._reaches_optimum = reaches_optimum
        self._model, self._others = model, len(model.estimate.theta) + 1
        self._shared: SharedRows | None = None

    def criterion(self, score: Score, scale: float, k: float) -> float:
        if scale:
            raise RStepError("'scale' does not enter the criterion of a mixed model: leave it out")
        return score.deviance + k * score.rank

    def _compare(self, current: Score, candidates: Sequence[Term], adding: bool) -> Comparison:
        models = [current.terms.plus([term]) if adding else current.terms.minus(term) for term in candidates]
        frame = self._model.frame
        if any(self._model.observations.frame(terms) is not frame for terms in (current.terms, *models)):
            return super()._compare(current, candidates, adding)
        try:
            scores = [current, *self._scores(current.terms, models)]
        except FitError:
            return super()._compare(current, candidates, adding)
        deviances, ranks = np.array([(score.deviance, score.rank) for score in scores]).T
        return Comparison(candidates, adding, current.nobs, deviances, ranks, None, scores)

    def _scores(self, current: Terms, models: list[Terms]) -> list[Score]:
        frame = self._model.frame
        designs = [design_of(terms, frame) for terms in (current, *models)]
        blocks = {block.key: block for design in designs for block in design.blocks}
        if self._shared is None or not blocks.keys() <= set(self._shared.design.keys):
            wider = Design(frame, list(blocks.values()), current.intercept)
            self._shared = SharedRows(self._model, current, wider, self._reaches_optimum)
        joint = self._shared.design
        chosen = np.ones((len(models), joint.width), dtype=bool)
        for key, span in zip(joint.keys, joint.spans, strict=True):
            chosen[:, span.start : span.stop] = np.array([key in design.keys for design in designs[1:]])[:, None]
        deviances, ranks = np.empty((2, len(models)))
        for found in self._shared.optima(range(joint.width), chosen):
            deviances[found.rows], ranks[found.rows] = found.deviance, (~np.isnan(found.coefficients)).sum(axis=1)
        figures = zip(models, deviances.tolist(), (ranks + self._others).tolist(), strict=True)
        return [Score(terms, deviance, rank, frame.nobs, None) for terms, deviance, rank in figures]

    def fit_all(self, start: Any, submodels: Submodels, progress: Progress) -> ManyFits:
        frame, done = self._model.frame, 0
        columns = SubmodelColumns.of(submodels, frame)
        fits = ManyFits.blank(columns.names, len(submodels))
        for groups in columns.by_offsets.values():
            joint, places = joint_design(groups)
            shared = SharedRows(self._model, groups[0].terms, joint, self._reaches_optimum)
            for group, own in zip(groups, places, strict=True):
                for batch, coefficients, variances, deviance in shared.optima(own, group.chosen, len(submodels) > _FEW):
                    rows, solved = group.rows[batch], Solved(coefficients, variances, deviance)
                    fits.enter(rows, group.names, ~np.isnan(coefficients), solved, frame.nobs)
                    fits.log_likelihood[rows], fits.parameters[rows] = -deviance / 2, solved.rank + self._others
                    progress.update((done := done + len(rows)) / len(submodels), done)
        fits.residual_df[:] -= self._others
        return fits
