"""Every submodel that respects marginality, as a table of which terms each one has."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rstep.errors import RStepError
from rstep.formulas.algebra import Variable
from rstep.formulas.terms import Term, Terms
from rstep.numerics.arrays import Mask, Positions


@dataclass(frozen=True, eq=False)
class Submodels:
    """Some submodels of `full`, with a row of `present` for each."""

    full: Terms
    parts: tuple[Term, ...]  # The terms and offsets, in the order in which a submodel has them
    present: Mask  # (models, parts)

    def __len__(self) -> int:
        return len(self.present)

    def take(self, rows: Positions | Mask) -> "Submodels":
        return replace(self, present=self.present[rows])

    def is_offset(self, part: Term) -> bool:
        return part.variables[0] in self.full.offsets

    def terms(self, row: int) -> Terms:
        return self.terms_with(self.present[row])

    def terms_with(self, present: Mask) -> Terms:
        parts = [self.parts[i] for i in np.flatnonzero(present)]
        offsets = tuple(part.variables[0] for part in parts if self.is_offset(part))
        terms = [part for part in parts if not self.is_offset(part)]
        order = tuple(variable for part in terms for variable in part.variables)
        # As in a typed formula, an interaction that stands before a main effect decides the order of their variables.
        typed = replace(self.full, offsets=offsets, variables=order).rewritten(terms, keep_order=True)
        by_degree = tuple(sorted(typed.terms, key=lambda term: len(term.key)))
        return replace(typed, terms=by_degree, written=by_degree)

    def coded_alike(self, is_factor: Callable[[Variable], bool]) -> Iterator[tuple[Positions, Terms]]:
        """Yield the groups of models that share their offsets and each term's columns, each with all its terms."""
        keys = [part.key for part in self.parts]
        deciding = np.array([self.is_offset(part) for part in self.parts], dtype=bool)
        for i, part in enumerate(self.parts):
            for label in (variable.label for variable in part.variables if is_factor(variable)):
                deciding[i] |= not self.full.intercept  # The first factor stands in for it.
                if (margin := part.key - {label}) and margin not in keys:
                    deciding |= [margin < key for key in keys]
        groups = [np.arange(len(self))]
        for column in self.present.T[deciding]:
            groups = [half for rows in groups for half in (rows[~column[rows]], rows[column[rows]]) if half.size]
        return ((rows, self.terms_with(np.logical_or.reduce(self.present[rows]))) for rows in groups)


def parts_of(terms: Terms) -> list[Term]:
    """Return the terms, followed by each offset as a term."""
    return [*terms.terms, *(Term.of([offset]) for offset in terms.offsets)]


def margins_of(parts: Sequence[Term], held: Collection[Term]) -> Mask:
    """Return which parts a model must have if it has the `held` terms."""
    return np.array([any(part.key <= term.key for term in held) for part in parts], dtype=bool)


def enumerate_submodels(parts: Sequence[Term], held: Mask, sizes: range, limit: float, remedy: str) -> Mask:
    """Return a mask of (models, parts) for the submodels that have the `held` parts and a size in `sizes`.

    More than `limit` models raise an error, which ends with `remedy`.
    """
    needs = [[j for j, other in enumerate(parts) if other.key < part.key] for part in parts]
    free = sorted(np.flatnonzero(~held).tolist(), key=lambda i: len(needs[i]))  # Margins first
    # Terms that no other needs are counted without being listed.
    needed = {j for i in free for j in needs[i]}
    outer = [i for i in free if i not in needed]
    cores = _grown(held, [i for i in free if i in needed], needs, range(sizes.start - len(outer), sizes.stop), limit)
    if cores is None:
        count = f"more than {limit:,}"
    elif (total := _count(cores, [needs[i] for i in outer], sizes)) > limit:
        count = f"{total:,}" if total < 1e15 else f"about 1e{len(str(total)) - 1}"
    elif (found := _grown(held, free, needs, sizes, 2 * limit)) is not None:
        return found
    else:
        count = "too many partial"
    raise RStepError(f"these {len(parts)} terms give {count} submodels, and the limit is {limit:,}: {remedy}")


def _grown(held: Mask, free: list[int], needs: list[list[int]], sizes: range, limit: float) -> Mask | None:
    """Return every way to add `free` parts after the margins that each needs, or None if they exceed `limit`."""
    present, size = held[None], np.array([held.sum()], dtype=np.int32)
    for done, i in enumerate(free, 1):
        takes = (size + 1 < sizes.stop) & present[:, needs[i]].all(axis=1)
        stays = size + len(free) - done >= sizes.start
        if takes.sum() + stays.sum() > limit:
            return None
        larger = present[takes]
        larger[:, i] = True
        present, size = np.concatenate([present[stays], larger]), np.concatenate([size[stays], size[takes] + 1])
    return present[(size >= sizes.start) & (size < sizes.stop)]


def _count(cores: Mask, needs: list[list[int]], sizes: range) -> int:
    """Count the models in `sizes` that the cores give with any choice of the outer terms, which have these needs."""
    open_terms = np.zeros(len(cores), dtype=int)
    for each in needs:
        open_terms += cores[:, each].all(axis=1)
    kinds = Counter(zip(cores.sum(axis=1).tolist(), open_terms.tolist(), strict=True))
    return sum(
        times * math.comb(available, total - size)
        for (size, available), times in kinds.items()
        for total in range(max(size, sizes.start), min(sizes.stop, size + available + 1))
    )
