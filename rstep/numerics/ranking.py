"""Ordering values of which some differ only by rounding, and how well an order tells two classes apart."""

import numpy as np

from rstep.numerics.arrays import Floats, Positions


def ranking(values: Floats, noise: float, losses: Floats | None = None) -> Positions:
    """Return the positions by rising value, with NaN last. Values that differ only by rounding keep their order.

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


def ordered_pairs(y: Floats, scores: np.ndarray, weights: Floats | float = 1) -> tuple[float, float]:
    """Count the pairs in which a success scores above a failure, with ties as half, and all pairs of the two."""
    ranks = np.unique(scores, return_inverse=True)[1]
    successes, failures = np.bincount(ranks, weights * y), np.bincount(ranks, weights * (1 - y))
    return float(successes @ (np.cumsum(failures) - failures / 2)), float(successes.sum() * failures.sum())


def area_under_curve(y: Floats, scores: np.ndarray, weights: Floats | float = 1) -> float:
    """Return the chance that a success scores above a failure, or NaN without both."""
    right, pairs = ordered_pairs(y, scores, weights)
    return right / pairs if pairs else np.nan
