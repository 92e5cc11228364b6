"""Draws from R's distributions, which take its stream of uniform numbers as R does."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from rstep.errors import RStepError, RStepWarning, warn
from rstep.numerics.arrays import Floats
from rstep.numerics.large_counts import binomial_count, poisson_count
from rstep.numerics.random import count_argument, flat_numbers, stream

_LOG_2 = math.log(2)
_POWER_SUMS = np.cumsum([_LOG_2**k / math.factorial(k) for k in range(1, 17)])  # They tend to 1.


def runif(n: Any, min: ArrayLike = 0, max: ArrayLike = 1) -> NDArray[np.float64]:
    """Draw uniform numbers, as R's `runif` does.

    Args:
        n: As in `rnorm`.
        min: The lower limit. A sequence is recycled.
        max: The upper limit. A sequence is recycled.

    Returns:
        An array of floats.

    Examples:
        >>> set_seed(1)
        >>> runif(2)
        array([0.26550866, 0.3721239 ])
    """
    count, (low, high) = _recycled(n, min=min, max=max)
    values = np.where(np.isfinite(low) & (low == high), low, np.nan)
    drawn = np.isfinite(low) & np.isfinite(high) & (low < high)
    with np.errstate(invalid="ignore"):
        return _warned_of_missing(
            np.where(drawn, low + (high - low) * _drawn_where(drawn, count, stream.uniform), values)
        )


def rnorm(n: Any, mean: ArrayLike = 0, sd: ArrayLike = 1) -> NDArray[np.float64]:
    """Draw normal numbers, as R's `rnorm` does. After `set_seed` they are R's own.

    Args:
        n: How many to draw. A sequence stands for its length.
        mean: The mean. A sequence is recycled.
        sd: The standard deviation. A sequence is recycled.

    Returns:
        An array of floats.

    Examples:
        >>> set_seed(1)
        >>> rnorm(2)
        array([-0.62645381,  0.18364332])
    """
    count, (centre, spread) = _recycled(n, mean=mean, sd=sd)
    values = np.where(np.isfinite(spread) & (spread >= 0), centre, np.nan)
    drawn = np.isfinite(values) & (spread > 0)
    normal = _drawn_where(drawn, count, lambda size: ndtri(shares := stream.fine_uniform(size, 2**27), out=shares))
    normal *= np.where(drawn, spread, 0)
    normal += values
    return _warned_of_missing(normal)


def rbinom(n: Any, size: ArrayLike, prob: ArrayLike) -> NDArray[np.int64]:
    """Draw binomial counts, as R's `rbinom` does.

    Args:
        n: As in `rnorm`.
        size: The number of trials. A sequence is recycled.
        prob: The probability of a success. A sequence is recycled.

    Returns:
        An array of integers.

    Examples:
        >>> set_seed(1)
        >>> rbinom(5, 1, 0.5)
        array([0, 0, 1, 1, 0])
    """
    count, (trials, chance) = _recycled(n, size=size, prob=prob)
    if not np.all((chance >= 0) & (chance <= 1)):
        raise RStepError("invalid arguments: 'prob' must lie from 0 to 1, and not be missing")
    if not np.all((trials >= 0) & (trials < 2**31) & (trials == np.floor(trials))):
        raise RStepError("invalid arguments: 'size' must be a whole number that is not negative")
    rarer = np.minimum(chance, 1 - chance)
    counts = _small_or_large(count, trials * rarer >= 30, _small_binomials, binomial_count, trials, rarer)
    return np.where(chance > 0.5, trials.astype(np.int64) - counts, counts) if np.any(chance > 0.5) else counts


def rpois(n: Any, lambda_: ArrayLike) -> NDArray[np.int64]:
    """Draw Poisson counts, as R's `rpois` does.

    Args:
        n: As in `rnorm`.
        lambda_: The mean. A sequence is recycled.

    Returns:
        An array of integers.

    Examples:
        >>> set_seed(1)
        >>> rpois(5, 3)
        array([2, 2, 3, 5, 2])
    """
    count, [means] = _recycled(n, lambda_=lambda_)
    if not np.all((means >= 0) & (means < 1e9)):
        raise RStepError("invalid arguments: 'lambda_' must be from 0 to 1e9, and not missing")
    large = partial(poisson_count, exponential=lambda: float(_exponentials(1)[0]))
    return _small_or_large(count, means >= 10, _small_poissons, large, means)


def _small_poissons(count: int, means: Floats) -> NDArray[np.int64]:
    return _inverted(_drawn_where(means > 0, count, stream.uniform), np.exp(-means), lambda k: means / k)


def _small_binomials(count: int, trials: Floats, rarer: Floats) -> NDArray[np.int64]:
    left = _drawn_where((rarer > 0) & (trials > 0), count, stream.uniform)
    return _inverted(left, (1 - rarer) ** trials, lambda k: (trials - k + 1) / k * rarer / (1 - rarer))


def _small_or_large(
    count: int, is_large: NDArray[np.bool_], small: Callable[..., Any], large: Callable[..., int], *parameters: Floats
) -> NDArray[np.int64]:
    """Return counts in the order of the stream: those with large means singly, and the runs between them at once."""
    if not is_large.any():
        return small(count, *parameters)
    counts, start = np.zeros(count, np.int64), 0
    each = [np.broadcast_to(values, count) for values in parameters]
    for place in [*np.flatnonzero(np.broadcast_to(is_large, count)).tolist(), count]:
        if place > start:
            counts[start:place] = small(place - start, *(values[start:place] for values in each))
        if place < count:
            counts[place] = large(*(float(values[place]) for values in each))
        start = place + 1
    return counts


def _inverted(left: Floats, of_zero: Floats, ratio: Callable[[int], Floats]) -> NDArray[np.int64]:
    """Return a count for each uniform number, by inversion. `ratio(k)` is the probability of k over that of k - 1."""
    share, k = of_zero, 0
    counts = np.zeros(len(left), np.int64)
    while (is_more := left >= np.where(share > 0, share, np.inf)).any():
        k += 1
        counts += is_more
        left -= share
        share = share * ratio(k)
    return counts


def rexp(n: Any, rate: ArrayLike = 1) -> NDArray[np.float64]:
    """Draw exponential numbers, as R's `rexp` does.

    Args:
        n: As in `rnorm`.
        rate: One over the mean. A sequence is recycled.

    Returns:
        An array of floats.

    Examples:
        >>> set_seed(1)
        >>> rexp(2)
        array([0.75518183, 1.18164278])
    """
    count, [rates] = _recycled(n, rate=rate)
    values, drawn = np.where(rates == np.inf, 0.0, np.nan), (rates > 0) & (rates < np.inf)
    return _warned_of_missing(
        np.where(drawn, 1 / np.where(drawn, rates, 1) * _drawn_where(drawn, count, _exponentials), values)
    )


def _exponentials(count: int) -> Floats:
    """Draw by algorithm SA of Ahrens and Dieter (1972).

    Leading zero bits give multiples of log 2, and a minimum of further numbers gives the rest.
    """
    found, words = [np.empty(0)], np.empty(0)
    while count:
        # No more words are drawn than are sure to be needed. One number may be unfinished from the last round.
        words = np.append(words, stream.uniform(count))
        mantissas, exponents = np.frexp(words)
        rests = 2 * mantissas - 1
        more = np.where(rests <= _LOG_2, 0, np.searchsorted(_POWER_SUMS, rests) + 1)
        firsts, place, steps = [], 0, (more + 1).tolist()
        while place < len(steps) and place + steps[place] <= len(steps):
            firsts.append(place)
            place += steps[place]
        starts = np.array(firsts, dtype=np.intp)
        others = words[:place].copy()
        others[starts] = np.inf
        least = np.minimum.reduceat(others, starts) * _LOG_2
        found.append(-exponents[starts] * _LOG_2 + np.where(more[starts] == 0, rests[starts], least))
        words, count = words[place:], count - len(starts)
    return np.concatenate(found)


def _drawn_where(drawn: NDArray[np.bool_], count: int, draw: Callable[[int], Floats]) -> Floats:
    """Return `count` numbers, which are drawn only where the parameters leave room for chance, and 0 elsewhere."""
    if drawn.all():
        return draw(count)
    values, drawn = np.zeros(count), np.broadcast_to(drawn, count)
    values[drawn] = draw(int(drawn.sum()))
    return values


def _recycled(n: Any, **parameters: ArrayLike) -> tuple[int, list[Floats]]:
    """Return the number of draws, and the parameters with a value for each or one for all."""
    count = len(n) if np.ndim(n) and len(n) != 1 else count_argument("n", np.asarray(n).item())
    vectors = [flat_numbers(name, values) for name, values in parameters.items()]
    vectors = [v if len(v) else np.array([np.nan]) for v in vectors]
    return count, [v[:count] if len(v) == 1 else np.tile(v, -(-count // len(v)))[:count] for v in vectors]


def _warned_of_missing(values: NDArray[np.float64]) -> NDArray[np.float64]:
    if np.isnan(values).any():
        warn("NAs produced", RStepWarning)
    return values
