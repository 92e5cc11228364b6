"""Every use of formulaic. It sees only numbers under made-up keys, never a column name or formula text.

It is slow to import, and a model of main effects does not need it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.numerics.arrays import Floats


def interaction_columns(terms: Sequence[Sequence[Floats]], count: int) -> Floats:
    """Side by side, each term's products of one column from each of its (n, k) matrices, the first varying fastest."""
    from formulaic import ModelSpec, SimpleFormula
    from formulaic.materializers import PandasMaterializer
    from formulaic.parser.types import Factor, Term

    context: dict[str, dict[int, Floats]] = {}
    keys: dict[int, str] = {}
    for matrices in terms:
        for matrix in matrices:
            if id(matrix) not in keys:
                keys[id(matrix)] = key = f"v{len(keys)}"
                context[key] = dict(enumerate(matrix.T))
    formula = SimpleFormula(
        [Term([Factor(keys[id(matrix)], eval_method="lookup", kind="numerical") for matrix in term]) for term in terms],
        _ordering="none",
    )
    spec = ModelSpec(formula=formula, ensure_full_rank=False, na_action="ignore", output="numpy")
    materializer = PandasMaterializer(pd.DataFrame(index=pd.RangeIndex(count)), context=context)
    return np.asarray(materializer.get_model_matrix(spec))


def polynomials(x: Floats, degree: int, raw: bool, state: dict[str, Any]) -> Floats:
    from formulaic.transforms import poly

    return np.asarray(poly(x, degree, raw, _state=state))


def scaled(x: Floats, state: dict[str, Any]) -> Floats:
    from formulaic.transforms import scale

    return np.asarray(scale(x, _state=state))


def b_splines(x: Floats, inner_knots: Floats, boundary: tuple[float, float], degree: int) -> Floats:
    """The whole basis, continued as polynomials beyond the boundary."""
    from formulaic.transforms import basis_spline

    basis = basis_spline(
        x,
        knots=list(inner_knots),
        degree=degree,
        include_intercept=True,
        lower_bound=boundary[0],
        upper_bound=boundary[1],
        extrapolation="extend",
        _state={},
    )
    return np.where(np.isnan(x)[:, None], np.nan, np.column_stack(list(basis.values())))


def sum_coding(levels: int) -> Floats:
    from formulaic.transforms.contrasts import SumContrasts

    return np.asarray(SumContrasts().get_coding_matrix(range(levels)), dtype=float)


def helmert_coding(levels: int) -> Floats:
    from formulaic.transforms.contrasts import HelmertContrasts

    return np.asarray(HelmertContrasts().get_coding_matrix(range(levels)), dtype=float)
