"""Exact quantiles of values that come in parts, in two passes and little memory."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from rstep.numerics.arrays import Floats
from rstep.numerics.parts import Parts

_MARKS = 1000


def quantiles(parts: Parts[Floats], probabilities: Sequence[float]) -> Floats:
    """Return R's default quantiles. The first pass brackets each, and the second fetches the values in the brackets."""
    if parts.in_memory:
        return parts.total(partial(np.quantile, q=probabilities))
    sketches = parts.total(_sketch)
    marks = np.concatenate([values for values, _ in sketches])
    gaps = np.concatenate([np.diff(ranks, prepend=0) for _, ranks in sketches])
    order = np.argsort(marks, kind="stable")
    # At least `passed` values lie at or below each mark, and at most `slack` more.
    marks, passed = marks[order], np.cumsum(gaps[order])
    slack = sum(ranks[-1] // _MARKS + 1 for _, ranks in sketches)
    places = (passed[-1] - 1) * np.asarray(probabilities)
    lows = marks[np.maximum(np.searchsorted(passed, places - slack) - 1, 0)]
    highs = marks[np.minimum(np.searchsorted(passed, places + 2), len(marks) - 1)]
    found = []
    for place, (below, pieces) in zip(places, parts.total(partial(_within, lows, highs)), strict=True):
        values, counts = (np.concatenate(column) for column in zip(*pieces, strict=True))
        order = np.argsort(values)
        at = np.searchsorted(below + np.cumsum(counts[order]), [np.floor(place), np.ceil(place)], side="right")
        found.append(np.interp(place % 1, [0, 1], values[order][at]))
    return np.array(found)


def _sketch(values: Floats) -> tuple[tuple[Floats, Floats], ...]:
    """Return evenly spaced order statistics with their ranks, the least and greatest among them."""
    ranks = np.unique(np.linspace(1, len(values), _MARKS + 1).astype(int))
    return ((np.sort(values)[ranks - 1], ranks),) if len(values) else ()


def _within(lows: Floats, highs: Floats, values: Floats) -> list[list]:
    """Return, for each bracket, the number of values below it, and its distinct values with their counts."""
    return [
        [int(np.sum(values < low)), (np.unique(values[(values >= low) & (values <= high)], return_counts=True),)]
        for low, high in zip(lows, highs, strict=True)
    ]
