"""Where backward elimination of a logistic model ends, for a caller who needs none of its tables.

Along any direction, a row's curvature falls no faster than exp(-|change in its linear predictor|). That turns
each term's Wald statistic into a floor under the deviance without it, and its score statistic into a floor under
the deviance with it, so most candidates need no fit. If a decision is close, a fit is hard or a term would come back,
there is no answer, and the caller runs the search itself.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rstep.numerics.arrays import Floats, Positions

_MOST_STEPS = 8
_LARGEST_LOG_ODDS = 18
_DOUBT = 1e-8  # R's iteration is within this share of the least deviance when it starts its last step.


class _Optimum(NamedTuple):
    x: Floats  # A row for each column
    beta: Floats
    deviance: float
    root: Floats  # The covariance is root @ root.T.


def _optimum(x: Floats, y: Floats, beta: Floats) -> _Optimum | None:
    """Return the logistic fit by Newton's method from `beta`, or None if it is hard to reach."""
    for _ in range(_MOST_STEPS):
        eta = beta @ x
        if not np.abs(eta).max() < _LARGEST_LOG_ODDS:
            return None
        means = 1 / (1 + np.exp(-eta))
        weighted = x * np.sqrt(means * (1 - means))
        factor, failed = lapack.dpotrf(weighted @ weighted.T)
        if failed:
            return None
        root = lapack.dtrtri(factor)[0]
        slope = (x @ (y - means)) @ root
        if slope @ slope < 1e-14:
            return _Optimum(x, beta, -2 * float(np.log(np.where(y, means, 1 - means)).sum()), root)
        beta = beta + root @ slope
    return None


def _none_returns(
    x: Floats, y: Floats, owners: Positions, fit: _Optimum, terms: list[int], k: float, rival: float
) -> bool:
    """Return whether adding any dropped term surely changes the criterion by more than `rival`."""
    inside = np.isin(owners, [-1, *terms])
    means = 1 / (1 + np.exp(-fit.beta @ fit.x))
    weights, whitened, outside = means * (1 - means), fit.root.T @ fit.x, x[~inside]
    unexplained = outside - (outside * weights) @ whitened.T @ whitened
    information, scores = (unexplained * weights) @ unexplained.T, unexplained @ (y - means)
    leverages = np.square(whitened).sum(axis=0)
    for term in np.unique(owners[~inside]):
        own = owners[~inside] == term
        inverse = np.linalg.inv(information[own][:, own])
        reach = (leverages + (unexplained[own] * (inverse @ unexplained[own])).sum(axis=0)).max()
        pull, price = np.sqrt(reach * (scores[own] @ inverse @ scores[own])), k * own.sum()
        if pull < 1 and price - 2 * (pull + (1 - pull) * np.log1p(-pull)) / reach > rival:
            continue
        larger = _optimum(np.vstack([fit.x, outside[own]]), y, np.append(fit.beta, np.zeros(own.sum())))
        if larger is None or larger.deviance - fit.deviance + price <= rival:
            return False
    return True


def surviving(
    x: Floats, y: Floats, beta: Floats, widths: Sequence[int], k: float, may_return: bool
) -> list[int] | None:
    """Return the terms that are left, or None if in doubt.

    `x` has the intercept and then each term's columns, and `beta` is its fit.
    """
    centres, scales = np.append(0, x[:, 1:].mean(axis=0)), np.append(1, x[:, 1:].std(axis=0))
    start = beta * scales
    start[0] += beta @ centres
    x = np.ascontiguousarray(((x - centres) / scales).T)
    fit = _optimum(x, y, start)
    terms, owners = list(range(len(widths))), np.append(-1, np.repeat(np.arange(len(widths)), widths))
    all_owners = owners
    while fit:
        covariance, doubt = fit.root @ fit.root.T, _DOUBT * fit.deviance + 2e-7
        reach = np.square(fit.root.T @ fit.x).sum(axis=0).max()
        walds = np.bincount(owners[1:], fit.beta[1:] ** 2 / covariance.diagonal()[1:], len(widths))
        for term in (term for term in terms if widths[term] > 1):
            own = owners == term
            walds[term] = fit.beta[own] @ np.linalg.solve(covariance[own][:, own], fit.beta[own])
        distances = np.sqrt(reach * walds)
        floors = 2 * (np.expm1(-distances) + distances) / reach - k * np.asarray(widths)
        tried: list[tuple[float, int, _Optimum]] = [(0, -1, fit)]
        for term in sorted(terms, key=lambda term: floors[term]):
            if floors[term] > min(change for change, _, _ in tried) + doubt:
                break
            own = owners == term
            guess = fit.beta - covariance[:, own] @ np.linalg.solve(covariance[own][:, own], fit.beta[own])
            if (smaller := _optimum(fit.x[~own], y, guess[~own])) is None:
                return None
            tried.append((smaller.deviance - fit.deviance - k * widths[term], term, smaller))
        (least, dropped, fit), *others = sorted(tried, key=lambda trial: trial[0])
        if others and others[0][0] < least + doubt:
            return None
        if may_return and not _none_returns(x, y, all_owners, tried[0][2], terms, k, least + doubt):
            return None
        if dropped < 0:
            break
        terms.remove(dropped)
        owners = owners[owners != dropped]
    return terms if fit else None
