"""Which groups of rows a resample keeps whole."""

import numpy as np

from rstep.formulas.bars import groupings_of
from rstep.formulas.terms import Terms, spelled
from rstep.language.syntax import Chain, Name, joined
from rstep.models.mixed.structure import Structure
from rstep.numerics.arrays import Positions


def _lies_within(inner: Positions, outer: Positions) -> bool:
    of_inner = np.zeros(inner.max() + 1, dtype=outer.dtype)
    of_inner[inner] = outer
    return np.array_equal(of_inner[inner], outer)


def outermost_groups(structure: Structure) -> Positions:
    """Return the codes of the factor with the most levels, or of the outermost one in which it is nested.

    Crossed factors leave no rows independent. Their levels are then taken as given. Where the finest factor lies
    within each of two crossed ones, as an intercept for each row does, the one with more levels is followed outwards.
    """
    groups = structure.terms[0].factor.codes
    for term in structure.terms[1:]:
        if _lies_within(groups, term.factor.codes):
            groups = term.factor.codes
    return groups


def bars_by_copy(terms: Terms, structure: Structure, copy: str) -> list[Chain]:
    """Return the random terms, with the column `copy` dividing each group that lies within the outermost."""
    outer = outermost_groups(structure)
    inner = {term.grouping.key for term in structure.terms if _lies_within(term.factor.codes, outer)}
    bars = []
    for bar in terms.random:
        for grouping in groupings_of(bar.node):
            group = joined(":", [spelled(grouping), Name(copy)]) if grouping.key in inner else spelled(grouping)
            bars.append(Chain((bar.node.operands[0], group), ("|",)))
    return bars
