"""What lmerTest's tables test of each fixed term (Kuznetsova, Brockhoff and Christensen 2017).

A hypothesis is a matrix with a column for each coefficient that is not aliased. Satterthwaite's degrees of freedom
depend on its very rows, and not only on their span, so these are the rows that lmerTest's `show_tests` gives.
"""

from functools import cached_property
from itertools import compress

import numpy as np
from scipy import linalg

from rstep.design.matrix import Design, block_width
from rstep.errors import RDifferenceWarning, quoted, warn
from rstep.formulas.coding import CodedTerm, factors_needing_all_levels
from rstep.formulas.terms import Term, Terms
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.least_squares import decompose
from rstep.vectors.values import Numbers


def _triangle(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


class Hypotheses:
    """The source of the hypotheses for a model's terms. That of a wholly aliased term has no rows."""

    def __init__(self, terms: Terms, design: Design, kept: Positions) -> None:
        self._terms, self._design, self._kept = terms, design, kept
        self._assign = design.assign[kept]
        self._numbers = range(1, len(design.blocks) + 1)

    def of_type(self, kind: str) -> list[Floats]:
        """Return a hypothesis for each term, of type "I", "II", "III" or "marginal"."""
        if kind == "marginal":
            return [self._marginal(number) for number in self._numbers]
        if kind == "I" or len(self._numbers) < 2:
            return [self._after(number, self._assign < number) for number in self._numbers]
        return [self._second(number) for number in self._numbers] if kind == "II" else self._third()

    def of_dropping(self, number: int) -> Floats:
        """Return what the model loses with this term, for which aliased columns of others may stand in."""
        if len(self._kept) == self._design.width:
            return self._marginal(number) if len(self._numbers) > 1 else self.of_type("I")[0]
        solution = decompose(self._factor, self._design.width)
        others = np.flatnonzero(self._design.assign != number)
        others = others[decompose(self._factor[:, others], len(others)).kept]
        lost = linalg.qr(solution.solve(others))[0][:, len(others) :].T
        if 0 < len(lost) < np.sum(self._assign == number):
            warn(
                f"lmerTest tests other columns with {quoted([self._terms.labels[number - 1]])}, as aliased ones can "
                "stand in for a part of it. rstep tests what the model loses without it",
                RDifferenceWarning,
            )
        return lost

    def empty_cells(self) -> list[str]:
        return list(compress(self._cells.names, np.count_nonzero(self._cell_columns, axis=0) == 0))

    @cached_property
    def _factor(self) -> Floats:
        """The triangular factor of the design. As in lmerTest, the weights play no part in it."""
        return _triangle(self._design.matrix())

    def _marginal(self, number: int) -> Floats:
        return np.eye(len(self._kept))[self._assign == number]

    def _after(self, number: int, earlier: Mask) -> Floats:
        """Return the term's rows of the Doolittle factor of X'X, where it follows these columns."""
        own = self._assign == number
        order = np.argsort(np.where(earlier, 0, np.where(own, 1, 2)), kind="stable")
        triangle = _triangle(self._factor[:, self._kept[order]])
        return (triangle / triangle.diagonal()[:, None])[own[order]][:, np.argsort(order)]

    def _second(self, number: int) -> Floats:
        if not (holders := self._holders(number)):
            return self._marginal(number)
        return self._after(number, ~np.isin(self._assign, [number, *holders]))

    @cached_property
    def _factors(self) -> frozenset[str]:
        return frozenset(variable.label for variable in self._design.factors)

    @cached_property
    def _members(self) -> list[frozenset[str]]:
        """The variables of each term. As in lmerTest, one counts only if the model has the term without it."""
        unmatched = factors_needing_all_levels(self._terms, lambda variable: True)
        return [term.key - others for term, others in zip(self._terms.terms, unmatched, strict=True)]

    def _holders(self, number: int) -> list[int]:
        """Return the terms that contain this one. They add to it only factors or, as in lmerTest, matrices."""
        own, shapes = self._members[number - 1], map(self._design.frame.shape, self._design.variables.values())
        is_number = [isinstance(shape, Numbers) and shape.values.ndim == 1 for shape in shapes]
        numbers = set(compress(self._design.variables, is_number))
        return [i for i, other in enumerate(self._members, 1) if own < other and numbers.isdisjoint(other - own)]

    @cached_property
    def _cells(self) -> Design:
        """The same terms with a dummy for every level."""
        blocks = [CodedTerm(block.term, block.term.key & self._factors) for block in self._design.blocks]
        return Design(self._design.frame, blocks, self._design.intercept)

    @cached_property
    def _cell_columns(self) -> Floats:
        return self._cells.matrix()

    def _by_treatment(self) -> Positions:
        """Return those of the cells' columns that treatment contrasts would give."""
        masks = [np.ones(int(self._design.intercept), dtype=bool)]
        for block in self._design.blocks:
            mask = np.ones(1, dtype=bool)
            for variable in block.term.variables:
                alone = CodedTerm(Term.of([variable]), self._factors)
                own = np.ones(block_width(self._design.frame, alone), dtype=bool)
                own[0] = variable.label not in self._factors - block.all_levels
                mask = np.outer(own, mask).ravel()
            masks.append(mask)
        return np.flatnonzero(np.concatenate(masks))

    def _third(self) -> list[Floats]:
        """Return the type III hypotheses. Each is orthogonal, over the cells, to those of the terms that contain it."""
        basis, width = self._by_treatment(), self._cells.width
        factor = _triangle(np.column_stack([self._cell_columns, self._design.matrix()[:, self._kept]]))
        solution = decompose(np.column_stack([factor[:, basis], factor]), len(basis))
        mixtures = solution.solve(slice(len(basis), None))
        cells, coding = mixtures[:, :width], mixtures[:, width:]
        assign, found = self._cells.assign[basis[solution.kept]], []
        for number in self._numbers:
            own, above = assign == number, np.isin(assign, self._holders(number))
            rows = coding[own]
            if own.any() and above.any():
                rows = rows - np.linalg.lstsq(cells[above].T, cells[own].T)[0].T @ coding[above]
            found.append(rows)
        return found
