"""Minus twice the log-likelihood of a generalised mixed model, and its gradient."""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from rstep.models.mixed.generalized.loadings import RandomRows
from rstep.models.mixed.generalized.modes import Modes
from rstep.models.mixed.generalized.outcomes import Working
from rstep.numerics.arrays import Floats


@dataclass(frozen=True, eq=False)
class Criterion:
    """Minus twice the log-likelihood, less the saturated model's, as a function of theta and then the coefficients.

    With no nodes, the coefficients are found with the modes, and theta is all the parameters.
    """

    random: RandomRows
    columns: Floats  # (columns, rows)
    offset: Floats
    anchor: Working  # Where every iteration for the modes starts
    nodes: int
    tolerance: float  # The iteration for the modes stops at a smaller relative change.
    steps: int | None = None  # The number of its steps, if that is held

    def __call__(self, parameters: Floats) -> "Laplace":
        theta, coefficients = parameters[: self.random.count], parameters[self.random.count :]
        offset = self.offset + coefficients @ self.columns if self.nodes else self.offset
        free = None if self.nodes or not len(self.columns) else self.columns
        found = Modes(self.random.at(theta), offset, free, self.anchor, self.tolerance, self.steps)
        return Quadrature(self, found) if self.nodes > 1 else Laplace(self, found)


class Laplace:
    """The criterion at one point. It is infinite where the modes were not found."""

    def __init__(self, criterion: Criterion, found: Modes) -> None:
        self.criterion, self.found = criterion, found
        self.value = self._value() if found.penalised < math.inf else math.inf

    @cached_property
    def _counted(self) -> Working:
        rows = self.found.rows
        return rows if rows.outcomes.rounded is None else Working(rows.outcomes.rounded, rows.eta)

    def _value(self) -> float:
        modes = self.found.modes
        return self._counted.deviance + float(modes @ modes) + self.found.equations.factor.log_determinant

    def _slopes(self) -> tuple[Floats, Floats, Floats, Floats | float]:
        """Return the criterion's slopes in the predictor, the modes, their precision and the loadings.

        That in the precision comes multiplied by each row's loadings.
        """
        return -2 * self._counted.scores, 2 * self.found.modes, self.found.equations.factor.solved_rows(), 0

    @cached_property
    def gradient(self) -> Floats:
        found, criterion = self.found, self.criterion
        of_eta, of_modes, of_precision, direct = self._slopes()
        of_loadings, of_offset = found.passed_back(of_eta, of_modes, (of_precision * found.loadings.values).sum(axis=0))
        of_theta = criterion.random.slopes(of_loadings + 2 * found.equations.weights * of_precision + direct)
        return np.concatenate([of_theta, criterion.columns @ of_offset]) if criterion.nodes else of_theta

    @cached_property
    def fixed_information(self) -> Floats:
        """The information on the coefficients, as if theta and the weights were known."""
        return self.found.equations.eliminated(self.criterion.columns)[1]

    @property
    def information(self) -> Floats:
        return 2 * self.fixed_information if self.criterion.nodes else np.empty((0, 0))


@cache
def _rule(count: int) -> tuple[Floats, Floats]:
    """Return the nodes for a standard normal, and the logarithms of their weights over its density's kernel."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(count)
    return nodes, np.log(weights / weights.sum()) + nodes**2 / 2


class Quadrature(Laplace):
    """The criterion at one point by quadrature, for a single scalar term whose integral is a product over groups."""

    def _at_node(self, node: float) -> Working:
        return Working(self.found.rows.outcomes, self.found.rows.eta + node * self._reach)

    def _value(self) -> float:
        found, (nodes, log_weights) = self.found, _rule(self.criterion.nodes)
        self._spread = np.sqrt(found.equations.factor.solve(np.ones(len(found.modes))))
        self._reach = found.loadings.times(self._spread)
        self._effects = found.modes + nodes[:, None] * self._spread
        groups = found.loadings.places[0]
        deviances = np.array([np.bincount(groups, self._at_node(node).deviances, len(found.modes)) for node in nodes])
        # A node outside the family's range has no probability.
        terms = log_weights[:, None] - (np.where(np.isnan(deviances), np.inf, deviances) + self._effects**2) / 2
        largest = terms.max(axis=0)
        shares = np.exp(terms - largest)
        totals = shares.sum(axis=0)
        self._shares = shares / totals
        return found.equations.factor.log_determinant - 2 * float((largest + np.log(totals)).sum())

    def _slopes(self) -> tuple[Floats, Floats, Floats, Floats | float]:
        loadings, nodes, spread = self.found.loadings, _rule(self.criterion.nodes)[0], self._spread
        of_eta, of_reach = np.zeros((2, len(self._reach)))
        for node, shares in zip(nodes, self._shares, strict=True):
            by_row = loadings.by_row(shares)[0]
            part = np.where(by_row > 0, -2 * by_row * self._at_node(node).scores, 0)
            of_eta += part
            of_reach += node * part
        of_effects = 2 * self._shares * self._effects
        of_spread = nodes @ of_effects + loadings.cross(of_reach)
        of_precision = loadings.by_row(spread**2 * (1 - spread * of_spread / 2)) * loadings.values
        return of_eta, of_effects.sum(axis=0), of_precision, of_reach * loadings.by_row(spread)
