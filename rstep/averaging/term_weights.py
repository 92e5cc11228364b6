"""The sum of the weights of the models that have each term."""

from typing import ClassVar

import numpy as np

from rstep.design.matrix import INTERCEPT
from rstep.number_format import format_number, format_numbers, zap_small
from rstep.numerics.arrays import Floats, Mask
from rstep.printing.blocks import Block, Grid
from rstep.printing.results import NamedVector


class TermWeights(NamedVector):
    """The result of `sw`. `n_models` counts the models that have each term."""

    _metadata: ClassVar[list[str]] = [*NamedVector._metadata, "n_models"]

    @classmethod
    def of(cls, terms: list[str], present: Mask, weights: Floats) -> "TermWeights":
        used = [(term, has) for term, has in zip(terms, present.T, strict=True) if term != INTERCEPT and has.any()]
        # With R's long sums, terms that differ only by models of no weight are tied, as they are there.
        sums = {term: float(np.nansum(weights[has], dtype=np.longdouble)) for term, has in used}
        used.sort(key=lambda pair: -sums[pair[0]])
        found = cls({term: sums[term] for term, _ in used}, dtype=float)
        object.__setattr__(found, "n_models", NamedVector({term: int(has.sum()) for term, has in used}, dtype=int))
        return found

    def _blocks(self) -> list[Block]:
        rounded = zap_small(self, 2)
        sums = format_numbers(rounded)
        if any(value < 0.01 for value in self):
            sums = ["<0.01" if value < 0.01 else format_number(r) for value, r in zip(self, rounded, strict=True)]
        counts = [str(self.n_models[term]) for term in self.index]
        width = max(map(len, sums + counts), default=0)
        columns = [[total.rjust(width), count.rjust(width)] for total, count in zip(sums, counts, strict=True)]
        return [Grid(["Sum of weights:     ", "N containing models:"], self._names(), columns, right=False)]
