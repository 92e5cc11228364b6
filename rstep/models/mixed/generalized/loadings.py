"""Z Lambda row by row, and the factor of the modes' precision under weights that change at every step.

Each row meets one effect in each column of each term, which is called a slot. The slots of the factor with most levels,
and of those that it is nested in, form a chain. Its effects are eliminated a slot at a time, with no fill. The effects
of crossed factors form a dense border. A gradient needs some cells of the inverse too, which the factor of a linear
model does not give. They come from the factor by Takahashi's recurrence.
"""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from rstep.errors import DataError, quoted
from rstep.models.mixed.structure import Structure, lower_cells, spans
from rstep.numerics.arrays import Floats, Positions

_MOST_CELLS = 2e8  # The limit on the dense cells between the chain and the border


class _Nesting(NamedTuple):
    """How the groups of one slot lie within those of a later one. Both parts are None if the groups are the same."""

    parents: Positions | None = None
    adder: sparse.csr_array | None = None

    def up(self, values: Floats) -> Floats:
        return values if self.adder is None else (self.adder @ values.T).T

    def down(self, values: Floats) -> Floats:
        return values if self.parents is None else values.take(self.parents, axis=-1)


def _adder(groups: Positions) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))


def _nesting(inner: Positions, outer: Positions) -> _Nesting | None:
    if inner is outer:
        return _Nesting()
    parents = np.empty(inner.max() + 1, np.intp)
    parents[inner] = outer
    if not np.array_equal(parents[inner], outer):
        return None
    return _Nesting(parents, _adder(parents))


class RandomRows:
    """The parts of the random terms that do not depend on theta. The effects lie slot after slot, the chain's first."""

    def __init__(self, structure: Structure) -> None:
        self.structure, terms, chain = structure, structure.terms, [0]
        codes = [np.asarray(term.factor.codes, np.intp) for term in terms]
        for i in range(1, len(terms)):
            if _nesting(codes[chain[-1]], codes[i]) is not None:
                chain.append(i)
        order = chain + [i for i in range(len(terms)) if i not in chain]
        slots = [i for i in order for _ in range(terms[i].width)]
        self.chain = sum(terms[i].width for i in chain)  # The number of its slots
        self.codes, self.counts = [codes[i] for i in slots], [terms[i].count for i in slots]
        self.spans, self.z = spans(self.counts), np.vstack([terms[i].values.T for i in order]).copy()
        self.places = np.array([own + span.start for own, span in zip(self.codes, self.spans, strict=True)])
        self.adder = _adder(self.places.ravel())  # It sums the cells of the slots by effect.
        self.adder_rows = self.adder.indices % self.z.shape[1]
        self.cells = tuple(np.hstack([np.add(lower_cells(t.width), slots.index(i)) for i, t in enumerate(terms)]))
        self.count = len(self.cells[0])  # The length of theta
        self.units = np.maximum(np.sqrt(np.mean(self.z**2, axis=1)), 1e-100)[self.cells[0]] ** -1  # Theta's sizes
        usual = structure.by_term(np.arange(structure.size, dtype=float))
        self.usual_order = np.argsort(np.concatenate([usual[i].T.ravel() for i in order]))
        pairs = combinations(range(self.chain), 2)
        self.nestings = {(a, b): _nesting(self.codes[a], self.codes[b]) or _Nesting() for a, b in pairs}
        self.border = sum(self.counts[self.chain :])  # The number of its effects
        self.in_border = self.places[self.chain :] - (structure.size - self.border)
        if self.border * structure.size > _MOST_CELLS:
            crossed = quoted(dict.fromkeys(terms[i].group for i in (0, *order[len(chain) :])))
            raise DataError(f"the crossed factors {crossed} have too many levels to fit together: leave one out")

    def triangle(self, theta: Floats) -> Floats:
        """Return the terms' blocks of Lambda along one diagonal."""
        found = np.zeros((len(self.z), len(self.z)))
        found[self.cells] = theta
        return found

    def at(self, theta: Floats) -> "Loadings":
        return Loadings(self, theta * self.z if len(self.z) == 1 else self.triangle(theta).T @ self.z)

    def slopes(self, of_loadings: Floats) -> Floats:
        """Return a criterion's slopes in theta from those in the loadings."""
        return (self.z @ of_loadings.T)[self.cells]


class Loadings:
    """The cells of Z Lambda that are not zero, of shape (slots, rows)."""

    def __init__(self, random: RandomRows, values: Floats) -> None:
        self.random, self.values, self.places = random, values, random.places

    def by_row(self, effects: Floats) -> Floats:
        return effects.take(self.places)

    def times(self, effects: Floats) -> Floats:
        parts = self.by_row(effects)
        parts *= self.values
        return parts[0] if len(parts) == 1 else parts.sum(axis=0)

    def cross(self, rows: Floats) -> Floats:
        return self.random.adder @ (self.values * rows).ravel()

    def cross_each(self, columns: Floats) -> Floats:
        adder = self.random.adder
        cells = self.values.ravel().take(adder.indices), self.random.adder_rows, adder.indptr
        return (sparse.csr_array(cells, (adder.shape[0], columns.shape[1])) @ columns.T).T

    def factor(self, weights: Floats) -> "Precision":
        return Precision(self, weights)


class Precision:
    """Lambda'Z'WZ Lambda + I, as L D L'."""

    def __init__(self, loadings: Loadings, weights: Floats) -> None:
        random, values, weighted = loadings.random, loadings.values, loadings.values * weights
        self._random, self._values, chain, size = random, values, random.chain, random.border
        self._pivots: list[Any] = [np.bincount(random.codes[a], weighted[a] * values[a]) + 1 for a in range(chain)]
        cells: dict[tuple[int, int], Any] = {
            (a, b): np.bincount(random.codes[a], weighted[a] * values[b]) for a, b in random.nestings
        }
        self._lower: dict[tuple[int, int], Floats] = {}
        self._across = [self._met(random.codes[a], random.counts[a], weighted[a]) for a in range(chain) if size]
        if size:
            pairs = zip(random.in_border, weighted[chain:], strict=True)
            corner = sum((self._met(places, size, own) for places, own in pairs), np.eye(size))
        self.log_determinant = 0.0
        for a, pivots in enumerate(self._pivots):
            self.log_determinant += float(np.log(pivots).sum())
            for b in range(a + 1, chain):
                lower = self._lower[a, b] = cells[a, b] / pivots
                up = random.nestings[a, b].up
                self._pivots[b] -= up(lower * cells[a, b])
                for c in range(b + 1, chain):
                    cells[b, c] -= up(lower * cells[a, c])
                if size:
                    self._across[b] -= up(lower * self._across[a])
            if size:
                across, roots = self._across[a], np.sqrt(pivots)
                across /= roots
                corner -= across @ across.T
                across /= roots
        if size:
            root, failed = lapack.dpotrf(corner)
            self._root = root * np.nan if failed else root
            self.log_determinant += 2 * float(np.log(self._root.diagonal()).sum())

    def _met(self, codes: Positions, count: int, weighted: Floats) -> Floats:
        """Return the products of the border's effects with those of one slot."""
        random = self._random
        products = self._values[random.chain :] * weighted
        cells = random.in_border * count + codes
        return (
            np.bincount(cells.ravel(), products.ravel(), random.border * count)
            .reshape(-1, count)
            .astype(float, copy=False)
        )

    def solve(self, sides: Floats) -> Floats:
        """Solve for a vector, or for each row of a matrix."""
        random, found = self._random, sides.copy()
        parts = [found[..., span] for span in random.spans[: random.chain]]
        for (a, b), lower in self._lower.items():
            parts[b] -= random.nestings[a, b].up(lower * parts[a])
        if self._across and found.size:
            border = found[..., -random.border :]
            for part, across in zip(parts, self._across, strict=True):
                border -= part @ across.T
            border[:] = lapack.dpotrs(self._root, border.T)[0].T
        for a in reversed(range(random.chain)):
            parts[a] /= self._pivots[a]
            if self._across:
                parts[a] -= found[..., -random.border :] @ self._across[a]
            for b in range(a + 1, random.chain):
                parts[a] -= self._lower[a, b] * random.nestings[a, b].down(parts[b])
        return found

    def solved_rows(self) -> Floats:
        """Return the inverse times each row of the loadings, at that row's own effects."""
        random, values, chain = self._random, self._values, self._random.chain
        found, cells, across = np.zeros(values.shape), dict[tuple[int, int], Floats](), dict[int, Floats]()
        if random.border:
            inverse = lapack.dpotri(self._root)[0]
            inverse += np.triu(inverse, 1).T
            for places, own in zip(random.in_border, values[chain:], strict=True):
                found[chain:] += inverse[random.in_border, places] * own
        for a in reversed(range(chain)):
            later, codes = range(a + 1, chain), random.codes[a]
            if random.border:
                across[a] = -inverse @ self._across[a]
                for b in later:
                    across[a] -= self._lower[a, b] * random.nestings[a, b].down(across[b])
                met = across[a][random.in_border, codes]
                found[chain:] += met * values[a]
                found[a] += (met * values[chain:]).sum(axis=0)
            for b in (*later, a):
                cell = 1 / self._pivots[a] if b == a else np.zeros(random.counts[a])
                for c in later:
                    cell -= self._lower[a, c] * self._seen_from(a, min(b, c), cells[min(b, c), max(b, c)])
                if random.border:
                    cell -= np.einsum("ij,ij->j", self._across[a], self._seen_from(a, b, across[b]))
                cells[a, b], by_row = cell, cell.take(codes)
                found[a] += by_row * values[b]
                if b != a:
                    found[b] += by_row * values[a]
        return found

    def _seen_from(self, inner: int, outer: int, values: Floats) -> Floats:
        return values if inner == outer else self._random.nestings[inner, outer].down(values)
