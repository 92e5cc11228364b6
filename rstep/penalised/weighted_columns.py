"""A glm's sweep takes four columns to each pass over the rows, which spares most reading and writing of residuals."""

import math

from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import kernel

GROUP = 4
Group = tuple[int, int, int, int]


@kernel()
def group_at(columns: Positions, start: int) -> Group:
    """A short group is filled up by repeating its last column."""
    last = len(columns) - 1
    return columns[start], columns[min(start + 1, last)], columns[min(start + 2, last)], columns[min(start + 3, last)]


def _catch_up_and_measure_in_numpy(
    x: Floats,
    weights: Floats,
    eta: Floats,
    residuals: Floats,
    moved: Group,
    changes: Floats,
    coming: Group,
    products: Floats,
    at: int,
) -> None:
    if any(changes.tolist()):
        step = changes.dot(x.take(moved, axis=0))
        eta += step
        residuals -= weights * step
    columns = x.take(coming, axis=0)
    if math.isnan(products[at, 0]):
        products[at : at + GROUP, :GROUP] = (columns * weights).dot(columns.T)
    products[at : at + GROUP, GROUP] = columns.dot(residuals)


@kernel(fastmath={"contract", "reassoc"}, in_numpy=_catch_up_and_measure_in_numpy)
def catch_up_and_measure(
    x: Floats,
    weights: Floats,
    eta: Floats,
    residuals: Floats,
    moved: Group,
    changes: Floats,
    coming: Group,
    products: Floats,
    at: int,
) -> None:
    """Apply the changes of the `moved` columns to `eta` and the residuals.

    Row `at + k` of `products` gets `coming[k]`'s weighted products with the columns up to itself, and last its slope.
    The products hold until the weights change, so they are only worked out if they are NaN.
    """
    e, f, g, h = moved
    of_e, of_f, of_g, of_h = changes[0], changes[1], changes[2], changes[3]
    first, second, third, fourth = coming
    aa = ba = bb = ca = cb = cc = da = db = dc = dd = ar = br = cr = dr = 0.0
    is_new = math.isnan(products[at, 0])
    for i in range(len(residuals)):
        step, w = of_e * x[e, i] + of_f * x[f, i] + of_g * x[g, i] + of_h * x[h, i], weights[i]
        a, b, c, d, r = x[first, i], x[second, i], x[third, i], x[fourth, i], residuals[i] - w * step
        eta[i] += step
        residuals[i] = r
        ar, br, cr, dr = ar + a * r, br + b * r, cr + c * r, dr + d * r
        if is_new:
            aa += w * a * a
            ba, bb = ba + w * b * a, bb + w * b * b
            ca, cb, cc = ca + w * c * a, cb + w * c * b, cc + w * c * c
            da, db, dc, dd = da + w * d * a, db + w * d * b, dc + w * d * c, dd + w * d * d
    if is_new:
        products[at, 0] = aa
        products[at + 1, 0], products[at + 1, 1] = ba, bb
        products[at + 2, 0], products[at + 2, 1], products[at + 2, 2] = ca, cb, cc
        products[at + 3, 0], products[at + 3, 1], products[at + 3, 2], products[at + 3, 3] = da, db, dc, dd
    for k, slope in enumerate((ar, br, cr, dr)):
        products[at + k, GROUP] = slope
