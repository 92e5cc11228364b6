"""formulaic's bases and codings, on plain numbers. It is slow to import, and a numeric model does not need it."""

from typing import Any

import numpy as np

from rstep.numerics.arrays import Floats


def polynomials(x: Floats, degree: int, raw: bool, state: dict[str, Any]) -> Floats:
    """Return orthogonal polynomials, or powers if `raw`. `state` keeps what the first call learnt."""
    from formulaic.transforms import poly

    return np.asarray(poly(x, degree, raw, _state=state))


def b_splines(x: Floats, inner_knots: Floats, boundary: tuple[float, float], degree: int) -> Floats:
    """Return the whole basis of B-splines, continued as polynomials beyond the boundary."""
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


def coding(kind: str, levels: int) -> Floats:
    """Return the matrix that formulaic's class of contrasts called `kind` gives for so many levels."""
    from formulaic.transforms import contrasts

    return np.asarray(getattr(contrasts, kind)().get_coding_matrix(range(levels)), dtype=float)
