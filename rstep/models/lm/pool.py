"""The columns that a linear search has met, and the fits of some of them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from rstep.design.matrix import Design
from rstep.formulas.coding import CodedTermKey
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.cross_products import CrossProducts
from rstep.numerics.least_squares import Solution, decompose
from rstep.numerics.neighbours import after_adds
from rstep.numerics.rows import Rows


class Pool:
    """Every block met so far on one set of rows, with the response last.

    `source` is their triangular factor, or the rows themselves. The first time that cross-products fall short, the
    factor takes the rows' place, and every later model is solved from it.
    """

    def __init__(self, design: Design, source: Floats | Rows, tolerance: float) -> None:
        self.design, self.spans = design, dict(zip(design.keys, design.spans, strict=True))
        self._source, self._tolerance = source, tolerance
        self._latest: tuple[list[CodedTermKey], Solution] | None = None

    @cached_property
    def _products(self) -> CrossProducts:
        if isinstance(self._source, Rows):
            return CrossProducts(*self._source.centred())
        if self.design.intercept:  # The factor's first row is then what lies along it.
            return CrossProducts(self._source[1:], self._source[0])
        return CrossProducts(self._source, np.zeros(self._source.shape[1]))

    def _decomposed(self, columns: list[int], carried: Sequence[int] = ()) -> Solution:
        if isinstance(self._source, Rows):
            self._source = self._source.factor()
        return decompose(self._source[:, [*columns, *carried, -1]], len(columns), self._tolerance)

    def _columns(self, blocks: Sequence[CodedTermKey]) -> list[int]:
        columns = [column for key in blocks for column in self.spans[key]]
        return [0, *columns] if self.design.intercept else columns

    def solve(self, blocks: list[CodedTermKey]) -> Solution:
        """Return the fit of these blocks. The latest is kept, as a search scores a model and then tries additions."""
        if self._latest is None or self._latest[0] != blocks:
            columns = self._columns(blocks)
            solution = None
            if isinstance(self._source, Rows):
                solution = self._products.solution(columns, self.design.intercept, self._tolerance)
            self._latest = blocks, solution or self._decomposed(columns)
        return self._latest[1]

    def with_each(
        self, base: list[CodedTermKey], added: Sequence[CodedTermKey | None], places: Sequence[int]
    ) -> tuple[Floats, Positions]:
        """Return the RSS and the rank of the base, and then of the base with each added block put at its place."""
        groups = [range(0) if key is None else self.spans[key] for key in added]
        starts, widths = np.array([group.start for group in groups]), np.array([len(group) for group in groups])
        solution, columns = self.solve(base), self._columns(base)
        gains, ranks = self._products.gains(solution, columns, starts, widths, self._tolerance), solution.rank + widths
        if not (doubtful := np.flatnonzero(np.isnan(gains)).tolist()):
            return solution.rss - np.append(0, gains), np.append(solution.rank, ranks)
        # These are rotated along with the base, which keeps more digits and can tell which columns are aliased.
        solution = self._decomposed(columns, [column for i in doubtful for column in groups[i]])
        spans = [range(*ends) for ends in pairwise(accumulate(widths[doubtful].tolist(), initial=len(columns)))]
        ends = list(accumulate((len(self.spans[key]) for key in base), initial=int(self.design.intercept)))
        rss, before = solution.rss - gains, [ends[places[i]] for i in doubtful]
        rss[doubtful], ranks[doubtful] = after_adds(solution, spans, before, self._tolerance)
        return np.append(solution.rss, rss), np.append(solution.rank, ranks)
