"""What one part of the rows contributes to a generalised linear fit."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from rstep.numerics.arrays import Floats, Positions, greatest, least
from rstep.numerics.families import Family, Response
from rstep.numerics.parts import Extent
from rstep.numerics.rows import Rows, Triangle


class Point(NamedTuple):
    columns: Positions | None  # None for all
    coefficients: Floats | None  # None for the starting values


class Step(NamedTuple):
    """The weighted least-squares problem at a point."""

    triangle: Triangle | None
    faults: int


class Evaluation(NamedTuple):
    deviance: float
    faults: int  # Parts in which the link or the family rejects the point
    means: Extent
    step: Step | Callable[[], Step] | None  # Put off for rows in memory, as a converged fit never needs it


class Overview(NamedTuple):
    nobs: int
    weight: float
    weighted_response: float
    offsets: int  # The number of offsets that are not zero


class Totals(NamedTuple):
    likelihood: Floats  # The family's own sums
    pearson: float
    weightless: int  # Rows whose working weight is zero


@np.errstate(all="ignore")
def residuals_of(family: Family, response: Response, eta: Floats, kind: str) -> Floats:
    """Return the "deviance", "pearson", "working" or "response" residuals."""
    y, weights, mu = response.y, response.weights, family.link_function.inverse(eta)
    if kind == "deviance":
        sizes = np.sqrt(np.maximum(weights * family.unit_deviances(y, mu), 0))
        return np.where(y > mu, sizes, -sizes)
    if kind == "pearson":
        return (y - mu) * np.sqrt(weights / family.variance(mu))
    return (y - mu) / family.link_function.slope_at(eta, mu) if kind == "working" else y - mu


@dataclass(frozen=True, eq=False)
class GlmRows:
    family: Family
    response: Response
    offset: Floats
    x: Floats
    intercept: bool  # Whether column 0 is all ones
    first_eta: Floats | None = None  # In place of the family's starting means

    def for_submodels(self) -> Self:
        return replace(self, response=self.response.for_submodels(), first_eta=None)

    @np.errstate(all="ignore")
    def for_null_model(self, fitted: Point) -> Self:
        """Return these rows with the intercept alone, set to start from a fit's means."""
        first_eta = self.family.linkfun(self.family.linkinv(self.eta(fitted)))
        return replace(self, x=np.ones((len(self.offset), 1)), first_eta=first_eta)

    def _columns(self, columns: Positions | None) -> Floats:
        return self.x if columns is None else self.x[:, columns]

    def eta(self, point: Point) -> Floats:
        columns, coefficients, width = point.columns, point.coefficients, self.x.shape[1]
        if coefficients is None:
            return self.family.linkfun(self.response.start) if self.first_eta is None else self.first_eta
        if columns is not None and 3 * len(columns) > width:  # Zeros for the others cost less than a copy of these.
            return self.x @ np.bincount(columns, coefficients, width) + self.offset
        return self._columns(columns) @ coefficients + self.offset

    def extent(self, point: Point) -> Extent:
        """Return the range of the linear predictor less the offset."""
        return Extent.of(self.eta(point) - self.offset)

    def constant_problem(self, columns: Positions) -> Triangle:
        """Return the factor for regressing a column of ones on these columns."""
        return Triangle(Rows(self._columns(columns), np.ones(len(self.offset)), None, self.intercept).factor())

    def deviance(self, mu: Floats) -> float:
        return float(self.response.weights @ self.family.unit_deviances(self.response.y, mu))

    @np.errstate(all="ignore")
    def constant_deviance(self, mean: float | None) -> float:
        """Return the deviance with one mean for all rows, or with the offset alone if `mean` is None."""
        return self.deviance(self.family.linkinv(self.offset) if mean is None else np.full(len(self.offset), mean))

    def overview(self) -> Overview:
        y, weights = self.response.y, self.response.weights
        nobs, offsets = int(np.count_nonzero(weights)), int(np.count_nonzero(self.offset))
        return Overview(nobs, float(weights.sum()), float(weights @ y), offsets)

    @np.errstate(all="ignore")
    def evaluate(self, point: Point, lazily: bool) -> Evaluation:
        link, eta = self.family.link_function, self.eta(point)
        mu = link.inverse(eta)
        valid = (
            link.accepts(eta) and self.family.accepts(mu) and (point.coefficients is not None or np.isfinite(eta).all())
        )
        step = partial(self._step, point.columns, eta, mu)
        means = Extent(least(mu), greatest(mu))
        if lazily:
            return Evaluation(self.deviance(mu), int(not valid), means, step)
        return Evaluation(self.deviance(mu), int(not valid), means, step() if valid else None)

    @np.errstate(all="ignore")
    def working(self, eta: Floats, mu: Floats | None = None) -> tuple[Floats, Floats]:
        """Return the working weights and residuals."""
        return self._working(eta, self.family.link_function.inverse(eta) if mu is None else mu)

    def _working(self, eta: Floats, mu: Floats) -> tuple[Floats, Floats]:
        slope, prior = self.family.link_function.slope_at(eta, mu), self.response.weights
        weights = prior * slope**2 / self.family.variance(mu)
        if not least(weights) > 0:
            weights = np.where((prior > 0) & (slope != 0), weights, 0)
        return weights, (self.response.y - mu) / slope

    @np.errstate(all="ignore")
    def _step(self, columns: Positions | None, eta: Floats, mu: Floats) -> Step:
        weights, residuals = self._working(eta, mu)
        target = eta - self.offset + residuals
        if not (least(weights) > 0 and math.isfinite(weights @ target)):  # Usually these two settle all.
            target = np.where(weights == 0, 0, target)
            if not (np.isfinite(target).all() and weights.min() >= 0 and weights.max() < math.inf):
                return Step(None, 1)
        return Step(Triangle(Rows(self._columns(columns), target, weights, self.intercept).factor()), 0)

    @np.errstate(all="ignore")
    def totals(self, before: Point, last: Point) -> Totals:
        """Return the sums for the likelihood and the dispersion. As in R, the working weights are those at `before`."""
        eta = self.eta(last)
        mu = self.family.link_function.inverse(eta)
        likelihood = self.family.likelihood_sums(self.response, mu)
        if self.family.fixed_dispersion:
            return Totals(likelihood, 0, 0)
        weights = self.working(self.eta(before))[0]
        residuals = (self.response.y - mu) / self.family.link_function.slope_at(eta, mu)
        if least(weights) > 0:
            return Totals(likelihood, float(weights @ residuals**2), 0)
        used = weights > 0
        return Totals(likelihood, float(weights[used] @ residuals[used] ** 2), int((~used).sum()))

    def score_problem(self, question: tuple[Point, Point, Positions | None]) -> Triangle:
        """Return the factor for regressing a fit's working residuals on the columns of a larger model."""
        before, last, larger = question
        weights, residuals = self.working(self.eta(before))[0], self.working(self.eta(last))[1]
        return Triangle(Rows(self._columns(larger), residuals, weights, self.intercept).factor())
