"""A glm's sweep takes four columns to each pass over the rows, as it is memory and not arithmetic that it waits for."""

from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import kernel

GROUP = 4


@kernel(inline="always")
def _four(x: Floats, columns: Positions) -> tuple[Floats, Floats, Floats, Floats]:
    """A short group is filled up by repeating its columns."""
    count = len(columns)
    return x[columns[0]], x[columns[1 % count]], x[columns[2 % count]], x[columns[3 % count]]


@kernel(fastmath={"contract", "reassoc"})
def catch_up_and_measure(
    x: Floats,
    weights: Floats,
    eta: Floats,
    residuals: Floats,
    moved: Positions,
    changes: Floats,
    coming: Positions,
    products: Floats,
) -> None:
    """Apply the changes of the `moved` columns to `eta` and the residuals.

    Row k of `products` gets the weighted products of `coming[k]` with the columns up to itself, and last its slope.
    """
    e, f, g, h = _four(x, moved)
    of_e, of_f, of_g, of_h = changes[0], changes[1], changes[2], changes[3]
    first, second, third, fourth = _four(x, coming)
    aa = ba = bb = ca = cb = cc = da = db = dc = dd = ar = br = cr = dr = 0.0
    for i in range(len(residuals)):
        step, w = of_e * e[i] + of_f * f[i] + of_g * g[i] + of_h * h[i], weights[i]
        a, b, c, d, r = first[i], second[i], third[i], fourth[i], residuals[i] - w * step
        eta[i] += step
        residuals[i] = r
        ar, br, cr, dr = ar + a * r, br + b * r, cr + c * r, dr + d * r
        aa += w * a * a
        ba, bb = ba + w * b * a, bb + w * b * b
        ca, cb, cc = ca + w * c * a, cb + w * c * b, cc + w * c * c
        da, db, dc, dd = da + w * d * a, db + w * d * b, dc + w * d * c, dd + w * d * d
    products[0, 0] = aa
    products[1, 0], products[1, 1] = ba, bb
    products[2, 0], products[2, 1], products[2, 2] = ca, cb, cc
    products[3, 0], products[3, 1], products[3, 2], products[3, 3] = da, db, dc, dd
    products[0, GROUP], products[1, GROUP], products[2, GROUP], products[3, GROUP] = ar, br, cr, dr
