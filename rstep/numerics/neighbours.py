"""Residual sums of squares of the models one term away from a solved one, without refitting."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.least_squares import Solution, column_norms, decompose

WIDEST_BATCHED = 8


def after_drops(base: Solution, groups: Sequence[range], tolerance: float) -> tuple[Floats, Positions]:
    """Return the RSS and the rank without each group of the base's columns."""
    # Row i of the inverse points along what only column i adds to the model.
    lengths = column_norms(base.inverse.T)
    directions = base.inverse / lengths[:, None]
    single_losses = (directions @ base.effects) ** 2
    if base.rank == base.width and all(len(group) == 1 for group in groups):
        return base.rss + single_losses[[group[0] for group in groups]], np.full(len(groups), base.rank - 1)
    place = np.full(base.width, -1)
    place[base.kept] = np.arange(base.rank)
    leaning = _leaning(base, directions, tolerance)
    losses, ranks = np.zeros(len(groups)), np.full(len(groups), base.rank)
    places, with_effects = place.tolist(), np.vstack([directions, base.effects])
    for i, group in enumerate(groups):
        rows = [places[column] for column in group if places[column] >= 0]
        if not rows:
            continue
        if leaning is not None and any(column not in group for column in base.aliased[leaning[rows].any(axis=0)]):
            # An aliased column takes over part of the group's work.
            columns = [column for column in range(base.width) if column not in group]
            refit = decompose(base.rotated[:, [*columns, -1]], len(columns), tolerance)
            ranks[i], losses[i] = refit.rank, refit.rss - base.rss
        elif len(rows) == 1:
            ranks[i], losses[i] = base.rank - 1, single_losses[rows[0]]
        else:
            lost = lapack.dgeqrf(with_effects[[*rows, -1]].T, overwrite_a=True)[0][: len(rows), -1]
            ranks[i], losses[i] = base.rank - len(rows), lost @ lost
    return _without_noise(base, base.rss + losses, ranks), ranks


def _without_noise(base: Solution, rss: Floats, ranks: Positions) -> Floats:
    """Give the base's RSS to each model of its rank that differs only by rounding.

    Such a model is the same model, unless a column that was only nearly aliased has come in.
    """
    noise = 1e-9 * base.rss + (1e-13 * base.norms[-1]) ** 2
    return np.where((ranks == base.rank) & (np.abs(rss - base.rss) <= noise), base.rss, rss)


def _leaning(base: Solution, directions: Floats, tolerance: float) -> np.ndarray | None:
    """Tell for each kept column (row) whether each aliased one might need it, or return None if none is aliased."""
    if not base.aliased.size:
        return None
    reliance = np.abs(directions @ base.rotated[: base.rank, base.aliased])
    return reliance > 1e-3 * tolerance * base.norms[base.aliased]


def clearly_new(base: Solution, tolerance: float) -> float:
    """Return the share of a column that must be new, if it is not to push one of the base below the tolerance."""
    return 10 * tolerance / float(np.min(np.abs(base.triangle.diagonal()) / base.norms[base.kept], initial=1))


def after_adds(
    base: Solution, groups: Sequence[range], places: Sequence[int], tolerance: float
) -> tuple[Floats, Positions]:
    """Return the RSS and the rank with each group of the columns that follow the base's.

    `places` says before which base column each group stands, as the rank rule runs from left to right.
    """
    rss, ranks = np.full(len(groups), base.rss), np.full(len(groups), base.rank)
    left_over = base.rotated[base.rank :]
    if not len(left_over):
        return rss, ranks
    norms = np.where(base.norms > 0, base.norms, 1)
    clear = clearly_new(base, tolerance)

    doubtful = set(range(len(groups)))
    for width in {len(group) for group in groups} & set(range(1, min(len(left_over), WIDEST_BATCHED) + 1)):
        batch = np.array([i for i, group in enumerate(groups) if len(group) == width])
        columns = np.array([groups[i].start for i in batch])[:, None] + np.arange(width)
        remaining, lengths = _projected_off(left_over, columns)
        new = np.all(lengths > clear * norms[columns], axis=1)
        rss[batch[new]], ranks[batch[new]] = remaining[new] if len(left_over) > width else 0, base.rank + width
        doubtful -= set(batch[new].tolist())

    for i in doubtful:
        group = groups[i]
        if not group:
            continue
        block = decompose(left_over[:, [*group, -1]], len(group), tolerance, norms[[*group, -1]])
        newness = np.abs(block.triangle.diagonal()) / block.norms[block.kept]
        leftovers = column_norms(block.rotated[block.rank :, block.aliased]) / block.norms[block.aliased]
        if places[i] == base.width or (newness.min(initial=1) > clear and leftovers.max(initial=0) < 1e-3 * tolerance):
            ranks[i], rss[i] = base.rank + block.rank, block.rss
        else:
            order = [*range(places[i]), *group, *range(places[i], base.width)]
            refit = decompose(base.rotated[:, [*order, -1]], len(order), tolerance)
            ranks[i], rss[i] = refit.rank, refit.rss
    return _without_noise(base, rss, ranks), ranks


@np.errstate(all="ignore")
def _projected_off(matrix: Floats, columns: Positions) -> tuple[Floats, Floats]:
    """Return, for each row of `columns`, the RSS of the last column and their new lengths, by modified Gram-Schmidt."""
    units: list[Floats] = []
    lengths, residuals = np.empty(columns.shape), matrix[:, -1:]
    for k, own in enumerate(columns.T):
        unit = matrix[:, own]
        for earlier in units:
            unit -= earlier * np.einsum("ij,ij->j", earlier, unit)
        lengths[:, k] = column_norms(unit)
        unit /= lengths[:, k]
        units.append(unit)
        residuals = residuals - unit * (np.einsum("ij,ij->j", unit, residuals) if k else residuals[:, 0] @ unit)
    return np.einsum("ij,ij->j", residuals, residuals), lengths
