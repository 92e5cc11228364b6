"""Fitting every submodel of a generalised mixed model, with no model built for any."""

from collections import deque
from dataclasses import replace
from typing import Any

import numpy as np

from rstep.errors import FitError
from rstep.models.many_fits import ManyFits, warn_of_failure
from rstep.models.mixed.fit import independent_columns
from rstep.models.mixed.fitter import MixedFitter
from rstep.models.mixed.generalized.estimation import Start
from rstep.models.submodel_columns import SubmodelColumns
from rstep.models.submodels import Submodels
from rstep.numerics.arrays import Mask
from rstep.progress import Progress

_REMEMBERED = 16


class GeneralizedMixedFitter(MixedFitter):
    """The fitter of `glmer`, whose submodels share their rows and each start from the most similar recent fit."""

    def fit_all(self, start: Any, submodels: Submodels, progress: Progress) -> ManyFits:
        columns, done = SubmodelColumns.of(submodels, start.frame), 0
        fits = ManyFits.blank(columns.names, len(submodels))
        for group in (group for groups in columns.by_offsets.values() for group in groups):
            problem, x = start.problem(group.terms), np.asfortranarray(group.design.matrix())
            has_full_rank = len(independent_columns(x, start.frame.weights, group.design.intercept)) == x.shape[1]
            places = np.array([columns.names.index(name) for name in group.names], int)
            starts = _Starts(start.for_others())
            for row, chosen in zip(group.rows, group.chosen, strict=True):
                progress.update(done / len(submodels), done)
                done += 1
                own = places[chosen]
                fits.listed[row, own] = True
                kept = np.arange(len(own))
                if not has_full_rank:
                    kept = independent_columns(x[:, chosen], start.frame.weights, group.design.intercept)
                try:
                    found = problem.estimate_beside(x[:, chosen][:, kept], starts.nearest(chosen))
                except FitError:
                    fits.listed[row] = False
                    warn_of_failure()
                    continue
                if found.is_separated or not found.converged or found.lacks_hessian:
                    start.submodel(submodels.terms(row))  # For its warnings
                elif not found.is_singular:
                    starts.add(chosen, Start(found.theta, found.point.found.rows.eta))
                own = own[kept]
                fits.coefficients[row, own] = found.coefficients
                fits.errors[row, own] = found.covariance.diagonal() ** 0.5
                fits.rank[row], fits.log_likelihood[row] = len(own), -found.misfit / 2
        fits.parameters[:] = fits.rank + start.parameter_count - len(start.kept)
        fits.nobs[:], fits.residual_df[:] = start.nobs, start.nobs - fits.parameters
        return replace(fits, deviance=None)


class _Starts:
    """The last few fits, by their columns."""

    def __init__(self, first: Start) -> None:
        self._first, self._known = first, deque[tuple[Mask, Start]](maxlen=_REMEMBERED)

    def add(self, chosen: Mask, start: Start) -> None:
        self._known.appendleft((chosen, start))

    def nearest(self, chosen: Mask) -> Start:
        if not self._known:
            return self._first
        return min(self._known, key=lambda pair: np.count_nonzero(pair[0] != chosen))[1]
