"""The random effects of a model: their matrix Z, and the factor Lambda that theta fills (Bates et al. 2015).

The effects are b = Lambda u, where u is spherical. They lie term after term, and within a term level after level.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from scipy import sparse

from rstep.design.frame import ModelFrame, plain_name
from rstep.design.matrix import Design, design_of
from rstep.design.observations import Observations
from rstep.errors import DataError, FormulaError, quoted
from rstep.formulas.bars import codes_of, effects_of, groupings_of
from rstep.formulas.terms import Term, Terms
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.vectors.values import Factor, Numbers, Vector, as_factor


@dataclass(frozen=True, eq=False)
class RandomTerm:
    """Some coefficients that vary together among the levels of one grouping factor."""

    grouping: Term
    factor: Factor  # On the rows in use, without unused levels
    effects: Terms  # The left of its bar
    design: Design
    values: Floats  # (rows, width)

    @property
    def group(self) -> str:
        return ":".join(map(plain_name, self.grouping.variables))

    @property
    def names(self) -> list[str]:
        return self.design.names

    @property
    def count(self) -> int:
        return len(self.factor.levels)

    @property
    def width(self) -> int:
        return self.values.shape[1]


@cache
def lower_cells(width: int) -> tuple[Positions, Positions]:
    """Return the rows and the columns of a lower triangle, column after column, which is the order of theta."""
    columns, rows = np.triu_indices(width)
    return rows, columns


def spans(sizes: Sequence[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def effects_matrix(codes: Positions, values: Floats, count: int) -> sparse.csr_array:
    """Return the columns of Z for one term with `count` levels."""
    rows, width = values.shape
    columns = codes[:, None] * width + np.arange(width)
    return sparse.csr_array((values.ravel(), columns.ravel(), np.arange(rows + 1) * width), (rows, count * width))


class Structure:
    """The random terms, in lme4's order. Models with other fixed terms on the same rows share one."""

    def __init__(self, terms: Sequence[RandomTerm]) -> None:
        self.terms = tuple(terms)
        self.theta_spans = spans([term.width * (term.width + 1) // 2 for term in terms])
        self.effect_spans = spans([term.width * term.count for term in terms])
        self.size = self.effect_spans[-1].stop  # The number of random effects
        self.on_diagonal: Mask = np.concatenate([np.equal(*lower_cells(term.width)) for term in terms])
        self.lower: Floats = np.where(self.on_diagonal, 0, -np.inf)  # The bounds of theta
        self.layout: Any = None  # Where `products` keeps what it has learnt of the pattern of Z

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "z"} | {"layout": None}

    @property
    def groups(self) -> dict[str, Factor]:
        return {term.group: term.factor for term in self.terms}

    @cached_property
    def z(self) -> sparse.csr_array:
        """The matrix Z, of shape (rows, size)."""
        parts = [effects_matrix(term.factor.codes, term.values, term.count) for term in self.terms]
        return parts[0] if len(parts) == 1 else sparse.hstack(parts, format="csr")

    def blocks(self, theta: Floats) -> list[Floats]:
        """Return each term's lower triangle. Its product with its transpose is the term's covariance over sigma²."""
        found = [np.zeros((term.width, term.width)) for term in self.terms]
        for block, span in zip(found, self.theta_spans, strict=True):
            block[lower_cells(len(block))] = theta[span]
        return found

    def relative_factor(self, theta: Floats) -> sparse.csr_array:
        """Return Lambda."""
        pairs = zip(self.terms, self.blocks(theta), strict=True)
        return sparse.csr_array(sparse.block_diag([sparse.kron(sparse.eye(t.count), block) for t, block in pairs]))

    def effects(self, theta: Floats, u: Floats) -> Floats:
        """Return Lambda u, for a vector or for each column of a matrix."""
        parts = zip(self.terms, self.blocks(theta), self.effect_spans, strict=True)
        found = [(block @ u[span].reshape(term.count, term.width, -1)).ravel() for term, block, span in parts]
        return np.concatenate(found).reshape(u.shape)

    def by_term(self, effects: Floats) -> list[Floats]:
        """Split a vector of all effects into a (levels, width) matrix for each term."""
        return [effects[span].reshape(-1, term.width) for term, span in zip(self.terms, self.effect_spans, strict=True)]


def structure_of(terms: Terms, frame: ModelFrame) -> Structure:
    if not terms.random:
        raise FormulaError(
            "No random effects terms specified in formula: add one, such as (1 | group), or fit with lm or glm"
        )
    observations = frame.observations
    if observations.spec.contrasts:  # As in lme4, that argument is for the fixed effects alone.
        frame = Observations(replace(observations.spec, contrasts={}), observations.evaluator).frame(terms)
    found, factors = [], dict[str, Factor]()
    for bar in terms.random:
        design = design_of(effects := effects_of(bar.node), frame)
        values = np.ascontiguousarray(design.matrix())
        for grouping in groupings_of(bar.node):
            if grouping.label not in factors:
                read = [observations.evaluator.variable(codes_of(v)).take(frame.rows) for v in grouping.variables]
                factors[grouping.label] = grouping_factor(grouping, read)
            found.append(RandomTerm(grouping, factors[grouping.label], effects, design, values))
    if any(first.count < second.count for first, second in pairwise(found)):
        found = sorted(found, key=lambda term: term.count)[::-1]  # Ties are then reversed too, as in lme4.
    if alone := [term.group for term in found if term.count < 2]:
        raise DataError(
            f"grouping factors must have > 1 sampled level: {quoted(alone[:1])} is the same in every row in use, so "
            "leave its term out"
        )
    return Structure(found)


def grouping_factor(grouping: Term, values: Sequence[Vector]) -> Factor:
    """Return the combinations that occur, of which the first variable changes slowest. There may be any number."""
    if any(isinstance(value, Numbers) and value.values.size != len(value) for value in values):
        raise DataError(f"the grouping factor {quoted([grouping.label])} must be a vector, and not a matrix")
    whole, *others = map(as_factor, values)
    whole = whole.with_levels(whole.used_levels())
    for factor in others:
        count, known = len(factor.levels), ~(whole.missing() | factor.missing())
        codes = np.full(len(whole), -1)
        found, codes[known] = np.unique((whole.codes * count + factor.codes)[known], return_inverse=True)
        whole = Factor(codes, tuple(f"{whole.levels[i // count]}:{factor.levels[i % count]}" for i in found.tolist()))
    if others and len(set(whole.levels)) < len(whole.levels):
        raise DataError(
            f"different groups of {quoted([grouping.label])} have one name: take the colons out of the labels"
        )
    return whole
