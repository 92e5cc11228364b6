"""A glm's sweep takes two columns to each pass over the rows. More would need more sums than there are registers."""

from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import kernel

GROUP = 2
Group = tuple[int, int]


@kernel()
def group_at(columns: Positions, start: int) -> Group:
    """A short group is filled up by repeating its last column."""
    return columns[start], columns[min(start + 1, len(columns) - 1)]


def _catch_up_and_measure_in_numpy(
    x: Floats,
    weights: Floats,
    eta: Floats,
    residuals: Floats,
    moved: Group,
    changes: Floats,
    coming: Group,
    products: Floats,
) -> None:
    if any(changes.tolist()):
        step = changes.dot(x.take(moved, axis=0))
        eta += step
        residuals -= weights * step
    columns = x.take(coming, axis=0)
    products[:, :GROUP] = (columns * weights).dot(columns.T)
    products[:, GROUP] = columns.dot(residuals)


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
) -> None:
    """Apply the changes of the `moved` columns to `eta` and the residuals.

    Row `k` of `products` gets `coming[k]`'s weighted products with the columns up to itself, and last its slope.
    """
    (e, f), (first, second), of_e, of_f = moved, coming, changes[0], changes[1]
    aa = ba = bb = ar = br = 0.0
    for i in range(len(residuals)):
        step, w = of_e * x[e, i] + of_f * x[f, i], weights[i]
        a, b, r, linear = x[first, i], x[second, i], residuals[i] - w * step, eta[i] + step
        eta[i], residuals[i] = linear, r
        aa, ba, bb, ar, br = aa + w * a * a, ba + w * a * b, bb + w * b * b, ar + a * r, br + b * r
    products[0, 0], products[1, 0], products[1, 1], products[0, GROUP], products[1, GROUP] = aa, ba, bb, ar, br
