"""A glm's sweep takes three columns to each pass over the rows. More would need more sums than there are registers.

The sweep's changes to the linear predictor gather in `step`, and reach the residuals only at its end.
"""

from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import SUMS_IN_ANY_ORDER, kernel

GROUP = 3
Group = tuple[int, int, int]


@kernel()
def group_at(columns: Positions, start: int) -> Group:
    """Return the group that begins at `start`. A short one is filled up by repeating its last column."""
    last = len(columns) - 1
    return columns[start], columns[min(start + 1, last)], columns[min(start + 2, last)]


def _catch_up_and_measure_in_numpy(
    x: Floats,
    weights: Floats,
    residuals: Floats,
    step: Floats,
    moved: Group,
    changes: Floats,
    coming: Group,
    slopes: Floats,
    products: Floats,
    start: int,
    has_products: bool,
) -> None:
    if any(changes.tolist()):
        step += changes.dot(x.take(moved, axis=0))
    columns = x.take(coming, axis=0)
    slopes[:] = columns.dot(residuals - weights * step)
    if not has_products:
        products[start : start + GROUP] = (columns * weights).dot(columns.T)


@kernel(fastmath=SUMS_IN_ANY_ORDER, in_numpy=_catch_up_and_measure_in_numpy)
def catch_up_and_measure(
    x: Floats,
    weights: Floats,
    residuals: Floats,
    step: Floats,
    moved: Group,
    changes: Floats,
    coming: Group,
    slopes: Floats,
    products: Floats,
    start: int,
    has_products: bool,
) -> None:
    """Add the changes of the `moved` columns to `step`, and find the slopes of the `coming` ones.

    Unless it has them, row `start + k` of `products` gets `coming[k]`'s weighted products with those up to itself.
    """
    (e, f, g), (first, second, third) = moved, coming
    of_e, of_f, of_g = changes[0], changes[1], changes[2]
    ar = br = cr = aa = ba = bb = ca = cb = cc = 0.0
    for i in range(len(step)):
        so_far = step[i] + of_e * x[e, i] + of_f * x[f, i] + of_g * x[g, i]
        a, b, c, w = x[first, i], x[second, i], x[third, i], weights[i]
        r, step[i] = residuals[i] - w * so_far, so_far
        ar, br, cr = ar + a * r, br + b * r, cr + c * r
        if not has_products:
            wa, wb, wc = w * a, w * b, w * c
            aa, ba, bb, ca, cb, cc = aa + wa * a, ba + wb * a, bb + wb * b, ca + wc * a, cb + wc * b, cc + wc * c
    slopes[0], slopes[1], slopes[2] = ar, br, cr
    if not has_products:
        products[start, 0], products[start + 1, 0], products[start + 1, 1] = aa, ba, bb
        products[start + 2, 0], products[start + 2, 1], products[start + 2, 2] = ca, cb, cc


def _take_step_in_numpy(
    x: Floats, weights: Floats, residuals: Floats, step: Floats, moved: Group, changes: Floats, eta: Floats
) -> None:
    step += changes.dot(x.take(moved, axis=0))
    eta += step
    residuals -= weights * step
    step.fill(0)


@kernel(fastmath={"contract"}, in_numpy=_take_step_in_numpy)
def take_step(
    x: Floats, weights: Floats, residuals: Floats, step: Floats, moved: Group, changes: Floats, eta: Floats
) -> None:
    """Apply `step` and the changes of the `moved` columns to `eta` and the residuals, and clear `step`."""
    (e, f, g), of_e, of_f, of_g = moved, changes[0], changes[1], changes[2]
    for i in range(len(step)):
        whole = step[i] + of_e * x[e, i] + of_f * x[f, i] + of_g * x[g, i]
        residuals[i], eta[i], step[i] = residuals[i] - weights[i] * whole, eta[i] + whole, 0.0
