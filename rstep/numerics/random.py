"""R's default random numbers: the Mersenne twister, normals by inversion, and both ways of sampling."""

import math
import threading
from collections.abc import Callable, Mapping, Set
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from rstep.arguments import flag, one_of, whole_number
from rstep.errors import RStepError, RStepWarning, warn
from rstep.numerics import weighted_draws
from rstep.numerics.arrays import Floats
from rstep.numerics.row_numbers import row_numbers

_LARGEST_POPULATION = 4.5e15
_HASHED_ABOVE = 10**7
_LOG_2 = math.log(2)
_POWER_SUMS = np.cumsum([_LOG_2**k / math.factorial(k) for k in range(1, 17)])  # They tend to 1.


class _Stream(threading.local):
    """Each thread has its own."""

    def __init__(self) -> None:
        self.bits = np.random.MT19937()
        self.rounds = False

    def seed(self, seed: int) -> None:
        """R discards 51 values of a linear congruential generator, and takes the next 624 as the state."""
        words = []
        for _ in range(51 + 624):
            seed = (69069 * seed + 1) % 2**32
            words.append(seed)
        self.bits.state = {"bit_generator": "MT19937", "state": {"key": np.array(words[51:], np.uint32), "pos": 624}}

    def uniform(self, count: int) -> NDArray[np.float64]:
        return np.maximum(self.bits.random_raw(count) / 2**32, 0.5 / (2**32 - 1))

    def _candidates(self, bits: int, count: int) -> NDArray[np.int64]:
        """Numbers of `bits` bits, pieced together from the top 16 bits of each word."""
        pieces = bits // 16 + 1
        words = self.bits.random_raw(count * pieces).reshape(count, pieces) >> np.uint64(16)
        shifts = np.arange(16 * pieces - 16, -1, -16, dtype=np.uint64)
        return ((words << shifts).sum(axis=1) & np.uint64(2**bits - 1)).astype(np.int64)

    def below(self, n: int, count: int) -> NDArray[np.int64]:
        """Independent draws from 0 to n - 1. No batch is longer than what is missing, so no word is wasted."""
        if self.rounds:
            if n < 2**31:
                return (n * self.uniform(count)).astype(np.int64)
            return (n * self.fine_uniform(count, 2**25)).astype(np.int64)
        kept = [np.empty(0, np.int64)]
        while count:
            drawn = self._candidates((n - 1).bit_length(), count)
            kept.append(drawn[drawn < n])
            count -= len(kept[-1])
        return np.concatenate(kept)

    def slots(self, n: int, count: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Draws from 0 to n - 1, each followed by a uniform number."""
        if self.rounds:
            fractions, wholes = np.modf(n * self.uniform(count))
            return wholes.astype(np.int64), fractions
        bits = (n - 1).bit_length()
        pieces, mask = bits // 16 + 1, 2**bits - 1
        slots: list[int] = []
        followers: list[int] = []
        candidate = read = 0
        while missing := (count - len(slots)) * (pieces + 1) - read:
            for word in self.bits.random_raw(missing).tolist():
                if read == pieces:
                    slots.append(candidate)
                    followers.append(word)
                    read = 0
                else:
                    candidate, read = (candidate << 16 | word >> 16) & mask, read + 1
                    read = 0 if read == pieces and candidate >= n else read
        return np.array(slots, np.int64), np.array(followers) / 2**32

    def fine_uniform(self, count: int, steps: int) -> NDArray[np.float64]:
        """Two words to a number: the first picks one of `steps` intervals, the second a place in it."""
        pairs = self.uniform(2 * count)
        return (np.floor(steps * pairs[::2]) + pairs[1::2]) / steps

    def _below_falling(self, n: int, count: int) -> list[int]:
        """One draw below each of n, n - 1, and so on."""
        if self.rounds:
            return list((np.arange(n, n - count, -1) * self.uniform(count)).astype(np.int64).tolist())
        drawn, end = [], n - count
        while n > end:
            bits = (n - 1).bit_length()
            for candidate in self._candidates(bits, n - max(end, 2**bits // 2)).tolist():
                if candidate < n:
                    drawn.append(candidate)
                    n -= 1
        return drawn

    def distinct(self, n: int, count: int) -> NDArray[np.int64]:
        """Draws from 0 to n - 1 without replacement."""
        if n > _HASHED_ABOVE and count <= n / 2:
            seen: dict[int, None] = {}
            while len(seen) < count:
                seen.update(dict.fromkeys(self.below(n, count - len(seen)).tolist()))
            return np.array(list(seen), np.int64)
        drawn = self._below_falling(n, count)
        pool: Any = list(range(n)) if n < 20 * count else _Identity()
        for i, place in enumerate(drawn):
            drawn[i], pool[place] = pool[place], pool[n - 1 - i]
        return np.array(drawn, np.int64)


class _Identity(dict[int, int]):
    """A range that stores only what has been changed in it."""

    def __missing__(self, key: int) -> int:
        return key


_stream = _Stream()


def set_seed(
    seed: int | None, kind: str | None = None, normal_kind: str | None = None, sample_kind: str | None = None
) -> None:
    """Seed this thread's random numbers, as R's `set.seed` does. NumPy's global state is untouched.

    Args:
        seed: An integer, or None for a fresh seed.
        kind: Only R's default, "Mersenne-Twister", is supported.
        normal_kind: Only R's default, "Inversion", is supported.
        sample_kind: "Rounding" samples as R did before 3.6.0. It stays in force until you ask for "Rejection".

    Examples:
        >>> set_seed(42)
        >>> runif(1)
        array([0.91480604])
    """
    if seed is not None and not (isinstance(seed, Real) and abs(float(seed)) < 2**31):
        raise RStepError(f"supplied seed is not a valid integer: {seed!r}. Give one smaller in size than 2**31")
    RNGkind(kind, normal_kind, sample_kind)
    if seed is None:
        _stream.bits = np.random.MT19937()
    else:
        _stream.seed(int(seed))


def RNGkind(kind: str | None = None, normal_kind: str | None = None, sample_kind: str | None = None) -> None:
    """Choose this thread's way of sampling, as R's `RNGkind` does. The stream goes on where it was.

    Args:
        kind: As in `set_seed`. R's stream would start afresh, so call `set_seed` after giving this.
        normal_kind: As in `set_seed`.
        sample_kind: As in `set_seed`.

    Examples:
        >>> RNGkind(sample_kind="Rejection")
    """
    if kind is not None:
        one_of("kind", kind, ["Mersenne-Twister", "default"])
    if normal_kind is not None:
        one_of("normal_kind", normal_kind, ["Inversion", "default"])
    if sample_kind is not None:
        _stream.rounds = one_of("sample_kind", sample_kind, ["Rejection", "Rounding", "default"]) == "Rounding"
        if _stream.rounds:
            warn("non-uniform 'Rounding' sampler used", RStepWarning)


def sample(x: Any, size: float | None = None, replace: bool = False, prob: ArrayLike | None = None) -> Any:
    """Draw a random sample, as R's `sample` does.

    Args:
        x: The values, or a single number for the integers from 1 to it. Unlike in R, a sequence of one number stands
            for itself.
        size: How many to draw. The default is all. As in R, a fraction is rounded down.
        replace: Whether a value may be drawn again.
        prob: A weight for each value.

    Returns:
        A Series if `x` is one, and otherwise an array.

    Examples:
        >>> set_seed(1)
        >>> sample(10, 3)
        array([9, 4, 7])
    """
    if isinstance(x, bool) or (isinstance(x, Real) and 0 <= float(x) < 1):
        x = [x]
    if isinstance(x, Real):
        if not 0 <= float(x) <= _LARGEST_POPULATION:
            raise RStepError(f"invalid first argument: a single number must be from 0 to 4.5e15, not {x!r}")
        return row_numbers(_positions(int(float(x)), size, replace, prob) + 1)
    if isinstance(x, range):
        drawn = x.start + x.step * _positions(len(x), size, replace, prob)
        return row_numbers(drawn) if x.start == 1 else drawn
    if isinstance(x, Mapping | Set) or np.ndim(x) > 1 or not (isinstance(x, str) or np.ndim(x)):
        raise RStepError(
            f"invalid first argument: give a number or a sequence of one dimension, not a {type(x).__name__}. "
            "For rows of a frame, use frame.iloc[sample(len(frame), size) - 1]"
        )
    if not isinstance(x, pd.Series | pd.Index | pd.Categorical | np.ndarray):
        items = [x] if isinstance(x, str) else list(x)
        x = np.array(items, dtype=None if all(isinstance(item, Real) for item in items) else object)
    if isinstance(x, pd.Series) and isinstance(prob, pd.Series) and not x.index.equals(prob.index):
        raise RStepError("the index of 'prob' differs from that of 'x': align it with .reindex(x.index)")
    drawn = x.take(_positions(len(x), size, replace, prob))
    counts_from_one = type(x) is np.ndarray and x.dtype.kind in "iu" and np.array_equal(x, np.arange(1, len(x) + 1))
    return row_numbers(drawn) if counts_from_one else drawn


def _positions(n: int, size: float | None, replace: bool, prob: ArrayLike | None) -> NDArray[np.int64]:
    count = n if size is None else _count("size", size)
    replace = flag("replace", replace)
    if count > n and not (replace and n):
        remedy = "when 'replace = FALSE'" if n else "when that is empty"
        raise RStepError(f"cannot take a sample larger than the population {remedy}: {count} from {n}")
    if prob is None:
        return _stream.below(n, count) if replace else _stream.distinct(n, count)
    shares = _numbers("prob", prob)
    if len(shares) != n:
        raise RStepError(f"incorrect number of probabilities: {len(shares)} for {n} elements")
    if not np.isfinite(shares).all() or (shares < 0).any():
        raise RStepError("NA or negative value in probability vector: 'prob' must be finite and not negative")
    if np.count_nonzero(shares) < (1 if replace else max(count, 1)):
        raise RStepError(f"too few positive probabilities: {np.count_nonzero(shares)} for a sample of {count}")
    shares = shares / np.cumsum(shares)[-1]
    if not replace:
        return weighted_draws.without_replacement(shares, _stream.uniform(count))
    if weighted_draws.needs_aliases(shares):
        return weighted_draws.by_aliases(shares, *_stream.slots(n, count))
    return weighted_draws.with_replacement(shares, _stream.uniform(count))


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
    low, high = _recycled(n, min=min, max=max)
    values = np.where(np.isfinite(low) & (low == high), low, np.nan)
    drawn = np.isfinite(low) & np.isfinite(high) & (low < high)
    values[drawn] = low[drawn] + (high[drawn] - low[drawn]) * _stream.uniform(int(drawn.sum()))
    return _warned_of_missing(values)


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
    centre, spread = _recycled(n, mean=mean, sd=sd)
    values = np.where(np.isfinite(spread) & (spread >= 0), centre, np.nan)
    drawn = np.isfinite(values) & (spread > 0)
    values[drawn] += spread[drawn] * ndtri(_stream.fine_uniform(int(drawn.sum()), 2**27))
    return _warned_of_missing(values)


def rbinom(n: Any, size: ArrayLike, prob: ArrayLike) -> NDArray[np.int64]:
    """Draw binomial counts, as R's `rbinom` does.

    Args:
        n: As in `rnorm`.
        size: The number of trials. A sequence is recycled. The rarer outcome must have a mean under 30.
        prob: The probability of a success. A sequence is recycled.

    Returns:
        An array of integers.

    Examples:
        >>> set_seed(1)
        >>> rbinom(5, 1, 0.5)
        array([0, 0, 1, 1, 0])
    """
    trials, chance = _recycled(n, size=size, prob=prob)
    if not np.all((chance >= 0) & (chance <= 1)):
        raise RStepError("invalid arguments: 'prob' must lie from 0 to 1, and not be missing")
    if not np.all((trials >= 0) & (trials < 2**31) & (trials == np.floor(trials))):
        raise RStepError("invalid arguments: 'size' must be a whole number that is not negative")
    rarer = np.minimum(chance, 1 - chance)
    if np.any(trials * rarer >= 30):
        raise RStepError("rbinom gives R's numbers only while size * min(prob, 1 - prob) is under 30")
    counts, drawn = np.zeros(len(trials), np.int64), (rarer > 0) & (trials > 0)
    tries, p = trials[drawn], rarer[drawn]
    counts[drawn] = _inverted((1 - p) ** tries, lambda k: (tries - k + 1) / k * p / (1 - p))
    return np.where(chance > 0.5, trials.astype(np.int64) - counts, counts)


def rpois(n: Any, lambda_: ArrayLike) -> NDArray[np.int64]:
    """Draw Poisson counts, as R's `rpois` does.

    Args:
        n: As in `rnorm`.
        lambda_: The mean, which must be under 10. A sequence is recycled.

    Returns:
        An array of integers.

    Examples:
        >>> set_seed(1)
        >>> rpois(5, 3)
        array([2, 2, 3, 5, 2])
    """
    [means] = _recycled(n, lambda_=lambda_)
    if not np.all(means >= 0):
        raise RStepError("invalid arguments: 'lambda_' must not be negative or missing")
    if np.any(means >= 10):
        raise RStepError("rpois gives R's numbers only for means under 10")
    counts, drawn = np.zeros(len(means), np.int64), means > 0
    counts[drawn] = _inverted(np.exp(-means[drawn]), lambda k: means[drawn] / k)
    return counts


def _inverted(of_zero: Floats, ratio: Callable[[int], Floats]) -> NDArray[np.int64]:
    """Counts from one uniform number each. `ratio(k)` is the probability of k over that of k - 1."""
    left, share, k = _stream.uniform(len(of_zero)), of_zero, 0
    counts = np.zeros(len(left), np.int64)
    while (is_more := (left >= share) & (share > 0)).any():
        k += 1
        counts += is_more
        left, share = left - share, share * ratio(k) * is_more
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
    [rates] = _recycled(n, rate=rate)
    values, drawn = np.where(rates == np.inf, 0.0, np.nan), (rates > 0) & (rates < np.inf)
    values[drawn] = 1 / rates[drawn] * np.array([_exponential() for _ in range(drawn.sum())])
    return _warned_of_missing(values)


def _exponential() -> float:
    """Algorithm SA of Ahrens and Dieter (1972): leading zero bits give multiples of log 2, and a minimum the rest."""
    mantissa, exponent = math.frexp(_stream.uniform(1)[0])
    whole, rest = -exponent * _LOG_2, 2 * mantissa - 1
    if rest <= _LOG_2:
        return whole + rest
    count = int(np.searchsorted(_POWER_SUMS, rest)) + 1
    return whole + _stream.uniform(count).min() * _LOG_2


def _count(argument: str, value: Any) -> int:
    whole = np.floor(float(value)) if isinstance(value, Real) and float(value) >= 0 else value
    return whole_number(argument, whole, 0, 2**31 - 1)


def _numbers(argument: str, values: ArrayLike) -> NDArray[np.float64]:
    try:
        return np.asarray(values, dtype=float).ravel(order="F")
    except (TypeError, ValueError):
        raise RStepError(f"invalid arguments: '{argument}' must hold numbers") from None


def _recycled(n: Any, **parameters: ArrayLike) -> list[NDArray[np.float64]]:
    count = len(n) if np.ndim(n) and len(n) != 1 else _count("n", np.asarray(n).item())
    vectors = [_numbers(name, values) for name, values in parameters.items()]
    return [np.tile(v, -(-count // len(v)))[:count] if len(v) else np.full(count, np.nan) for v in vectors]


def _warned_of_missing(values: NDArray[np.float64]) -> NDArray[np.float64]:
    if np.isnan(values).any():
        warn("NAs produced", RStepWarning)
    return values
