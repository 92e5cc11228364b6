"""The weighted cross-products of Z and some columns, laid out for a blocked Cholesky factor.

The terms of the first grouping factor, which has the most levels, give a block for each of its groups. The effects of
the other factors are "the rest". They stand among the dense columns if they are few or meet most groups. Otherwise
only the pairs of them that share a group are kept, so nested groups cost time and memory in proportion.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu

from rstep.models.mixed.structure import Structure, effects_matrix, lower_cells, spans
from rstep.numerics.arrays import Floats, Positions

_FEW_CELLS = 20_000
_BLAS_LEAD = 60  # About how many of a dense product's multiplications take as long as one of a sparse product's
_MANY_PAIRS = 20_000_000
_ALWAYS_DENSE, _NEVER_DENSE = 150, 20_000  # Sizes of the rest


def sparse_factor(matrix: sparse.sparray) -> SuperLU:
    """Factor a positive definite matrix."""
    return splu(sparse.csc_matrix(matrix), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})


class Pairs:
    """The cells where a group meets an effect of the rest, and the pairs of cells within each group."""

    def __init__(self, groups: Positions, effects: Positions, count: int, size: int) -> None:
        self.groups, self.effects, self.size = groups, effects, size
        self.cell_starts = np.searchsorted(groups, np.arange(count + 1))
        partners = np.arange(1, len(groups) + 1) - self.cell_starts[groups]
        ends = np.cumsum(partners)
        self.later = np.repeat(np.arange(len(groups)), partners)
        self.earlier = np.arange(ends[-1]) - np.repeat(ends - partners - self.cell_starts[groups], partners)
        self.pair_starts = np.append(0, ends)[self.cell_starts].astype(np.int32 if ends[-1] < 2**31 else np.int64)
        # A place is a cell of the lower triangle of the rest.
        places, keys = pd.factorize(effects[self.earlier] * size + effects[self.later])
        self.places, self.keys = places.astype(self.pair_starts.dtype), pd.Index(keys)
        self.columns, self.rows = np.divmod(keys, size)

    def symmetric(self, values: Floats) -> sparse.csr_array:
        """Return the whole matrix that has these values at the places."""
        below = self.rows > self.columns
        cells = np.append(self.rows, self.columns[below]), np.append(self.columns, self.rows[below])
        return sparse.csr_array((np.append(values, values[below]), cells), (self.size, self.size))

    @cached_property
    def fills_in(self) -> bool:
        """Whether the factor of the rest is so full that dense arithmetic is faster."""
        if self.size <= _ALWAYS_DENSE or len(self.rows) > self.size**2 / 20:
            return True
        trial = sparse_factor(self.symmetric(np.where(self.rows == self.columns, 2.0 * self.size, 1)))
        return self.size < _NEVER_DENSE and trial.nnz > self.size**2 / 8


class Layout:
    """The places of the effects and their products, which depend on the pattern of Z alone."""

    def __init__(self, structure: Structure) -> None:
        terms = structure.terms
        self.first = [i for i, term in enumerate(terms) if term.factor is terms[0].factor]
        self.rest = [i for i in range(len(terms)) if i not in self.first]
        self.codes, self.count = terms[0].factor.codes, terms[0].count
        self.values = np.hstack([terms[i].values for i in self.first])
        self.width = self.values.shape[1]
        self.z_transposed = effects_matrix(self.codes, self.values, self.count).T
        places = structure.by_term(np.arange(structure.size, dtype=float))
        self.first_places = np.hstack([places[i] for i in self.first]).astype(np.intp)  # (count, width), within u
        self.rest_places = np.concatenate([[], *(places[i].ravel() for i in self.rest)]).astype(np.intp)
        self.rest_spans = spans([places[i].size for i in self.rest])
        self.size = len(self.rest_places)
        first_spans = zip(self.first, spans([terms[i].width for i in self.first]), strict=True)
        cells = [np.add(lower_cells(terms[i].width), span.start) for i, span in first_spans]
        self.first_cells = tuple(np.hstack(cells))
        self.first_theta = np.concatenate(
            [np.arange(len(structure.lower))[structure.theta_spans[i]] for i in self.first]
        )
        self.pairs: Pairs | None = None
        if self.rest:
            parts = [effects_matrix(terms[i].factor.codes, terms[i].values, terms[i].count) for i in self.rest]
            self.rest_z = sparse.csr_array(sparse.hstack(parts, format="csr"))
            self._find_cells()

    def _find_cells(self) -> None:
        """Number the cell of each entry of the rest's Z."""
        self.entry_rows = np.repeat(np.arange(len(self.codes)), np.diff(self.rest_z.indptr))
        self.cells = self.codes[self.entry_rows] * self.size + self.rest_z.indices
        self.cell_count = self.count * self.size
        if self.cell_count <= _FEW_CELLS:
            return
        found, cells = np.unique(self.cells, return_inverse=True)
        groups, effects = np.divmod(found, self.size)
        pairs = np.sum(np.bincount(groups) ** 2.0) / 2
        if self.cell_count * self.size > _BLAS_LEAD * pairs and pairs < max(_MANY_PAIRS, self.cell_count):
            self.cells, self.cell_count = cells, len(found)
            self.pairs = Pairs(groups, effects, self.count, self.size)


def layout_of(structure: Structure) -> Layout:
    structure.layout = structure.layout or Layout(structure)
    return structure.layout


@dataclass(frozen=True, eq=False)
class SparseRest:
    """The products of the rest, where it does not stand among the dense columns."""

    own: Floats  # With itself, at the places
    with_columns: Floats  # (size, columns)
    with_first: list[sparse.csc_array]  # (size, groups), for each effect of the first factor
    by_pair: list[sparse.csc_array]  # (places, groups), for each two such effects


@dataclass(frozen=True, eq=False)
class Products:
    structure: Structure
    # (width, 2 width + dense columns, groups): the first factor's products with itself, the identity, and the others
    by_group: Floats
    dense: Floats  # The dense columns with themselves. Any effects of the rest come first.
    rest: SparseRest | None


def products_of(structure: Structure, columns: Floats, weights: Floats | None = None) -> Products:
    """Return the cross-products, from one reading of the rows. `columns` is (rows, any), such as [X y]."""
    layout = layout_of(structure)
    width, count = layout.width, layout.count
    weighted = np.hstack([layout.values, columns])
    if weights is not None:
        weighted *= weights[:, None]
    sums = (layout.z_transposed @ weighted).reshape(count, width, -1).transpose(1, 2, 0)
    parts = [sums[:, :width], np.broadcast_to(np.eye(width)[:, :, None], (width, width, count)), sums[:, width:]]
    dense, rest = columns.T @ weighted[:, width:], None
    if layout.rest:
        z, rows = layout.rest_z, layout.entry_rows
        met = np.array(
            [np.bincount(layout.cells, z.data * weighted[rows, i], layout.cell_count) for i in range(width)], float
        )
        own = z.T @ (z if weights is None else sparse.csr_array((z.data * weights[rows], z.indices, z.indptr), z.shape))
        with_columns = z.T @ weighted[:, width:]
        if layout.pairs is None:
            parts.insert(2, met.reshape(width, count, -1).transpose(0, 2, 1))
            dense = np.block([[own.toarray(), with_columns], [with_columns.T, dense]])
        else:
            rest = _sparse_rest(layout.pairs, sparse.tril(own, format="coo"), with_columns, met)
    return Products(structure, np.ascontiguousarray(np.concatenate(parts, axis=1)), dense, rest)


def _sparse_rest(pairs: Pairs, own: sparse.coo_array, with_columns: Floats, met: Floats) -> SparseRest:
    at_places, count = np.zeros(len(pairs.keys)), len(pairs.cell_starts) - 1
    at_places[pairs.keys.get_indexer(own.col.astype(np.intp) * pairs.size + own.row)] = own.data
    with_first = [sparse.csc_array((values, pairs.effects, pairs.cell_starts), (pairs.size, count)) for values in met]
    by_pair = [
        sparse.csc_array(
            (one[pairs.later] * other[pairs.earlier], pairs.places, pairs.pair_starts), (len(at_places), count)
        )
        for one, other in product(met, met)
    ]
    return SparseRest(at_places, with_columns, with_first, by_pair)
