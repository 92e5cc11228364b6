"""Ordering values of which some differ only by rounding."""

import numpy as np

from rstep.numerics.arrays import Floats, Positions


def ranking(values: Floats, noise: float, losses: Floats | None = None) -> Positions:
    """Positions by rising value, NaN last. Values that differ only by rounding keep their given order.

    Tiny `losses` can hide in the last digits of the values. Where they differ, the difference is real.
    """
    order = values.argsort(kind="stable")
    ranked = values[order]
    with np.errstate(invalid="ignore"):
        is_tied = ranked[1:] - ranked[:-1] <= noise
        if not is_tied.any():
            return order
        is_new = ~is_tied
        if losses is not None:
            is_new |= np.abs(np.diff(losses[order])) > 1e-9 * losses[order][1:]
    return order[np.lexsort((order, np.append(0, np.cumsum(is_new))))]
