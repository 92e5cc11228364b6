"""R's default stream of random numbers, from the Mersenne twister, and both ways of sampling."""

import threading
from collections.abc import Mapping, Set
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rstep.arguments import flag, one_of, truncated
from rstep.errors import RStepError, RStepWarning, warn
from rstep.numerics import weighted_draws
from rstep.numerics.arrays import least
from rstep.numerics.row_numbers import row_numbers

_LARGEST_POPULATION = 4.5e15
_HASHED_ABOVE = 10**7
_FEW_WORDS = 24  # A batch costs as much as drawing these singly.
_BATCH = 8192  # Longer temporary arrays would each need fresh memory, which costs more than the drawing.
_FEW = 300  # So many draws are quicker in a loop than in arrays.


class _Stream(threading.local):
    """A Mersenne twister with R's ways of drawing from it. Each thread has its own."""

    def __init__(self) -> None:
        self.bits = np.random.MT19937()
        self.rounds = False

    def seed(self, seed: int) -> None:
        """Seed as R does: discard 51 values of a linear congruential generator, and take the next 624 as the state."""
        words = []
        for _ in range(51 + 624):
            seed = (69069 * seed + 1) % 2**32
            words.append(seed)
        self.bits.state = {"bit_generator": "MT19937", "state": {"key": np.array(words[51:], np.uint32), "pos": 624}}

    def uniform(self, count: int) -> NDArray[np.float64]:
        numbers = np.empty(count)
        for batch in _batches(numbers):
            np.multiply(self.bits.random_raw(len(batch)).view(np.int64), 2.0**-32, out=batch)
        return numbers if least(numbers) else np.maximum(numbers, 0.5 / (2**32 - 1))

    def _candidates(self, bits: int, count: int) -> NDArray[np.int64]:
        """Draw numbers of `bits` bits, pieced together from the top 16 bits of each word."""
        pieces = bits // 16 + 1
        words = self.bits.random_raw(count * pieces).view(np.int64) >> 16
        joined = words[::pieces]
        for piece in range(1, pieces):
            joined = joined << 16 | words[piece::pieces]
        return joined & (2**bits - 1)

    def below(self, n: int, count: int) -> NDArray[np.int64]:
        """Draw independently from 0 to n - 1. No batch is longer than what is missing, so no word is wasted."""
        if self.rounds:
            if n < 2**31:
                return (n * self.uniform(count)).astype(np.int64)
            return (n * self.fine_uniform(count, 2**25)).astype(np.int64)
        bits = (n - 1).bit_length()
        kept = []
        while count > (_FEW_WORDS if bits < 16 else 0):
            drawn = self._candidates(bits, count)
            kept.append(drawn[drawn < n])
            count -= len(kept[-1])
        word, mask = self.bits.random_raw, 2**bits - 1
        last: list[int] = []
        while len(last) < count:
            if (candidate := word() >> 16 & mask) < n:
                last.append(candidate)
        return np.concatenate([*kept, np.array(last, np.int64)])

    def slots(self, n: int, count: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Draw numbers from 0 to n - 1, each followed by a uniform number, for Walker's alias method."""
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
        """Draw uniform numbers of two words each: one picks among `steps` intervals, and the next a place in it."""
        numbers = np.empty(count)
        for batch in _batches(numbers):
            pairs = self.uniform(2 * len(batch))
            np.divide(np.floor(steps * pairs[::2]) + pairs[1::2], steps, out=batch)
        return numbers

    def _below_falling(self, n: int, count: int) -> NDArray[np.int64]:
        """Draw one number below each of n, n - 1, and so on."""
        if self.rounds:
            return (np.arange(n, n - count, -1) * self.uniform(count)).astype(np.int64)
        drawn, end = np.empty(count, np.int64), n - count
        waiting = drawn[:0]
        while n > end:
            bits = (n - 1).bit_length()
            if not len(waiting):  # No more are drawn than are sure to be needed with this many words each.
                widest = bits | 15
                waiting = self._candidates(widest, min(n - max(end, 2 ** (widest - 15) // 2), _BATCH))
            candidates, most = waiting[: 2 * n] & (2**bits - 1), n - 2**bits // 2  # After so many, a bit is dropped.
            kept = _accepted(candidates, n)[:most]
            drawn[end - n :][: len(kept)] = candidates[kept]
            waiting = waiting[kept[-1] + 1 if len(kept) == most else len(candidates) :]
            n -= len(kept)
        return drawn

    def distinct(self, n: int, count: int) -> NDArray[np.int64]:
        """Draw from 0 to n - 1 without replacement."""
        if n > _HASHED_ABOVE and count <= n / 2:
            seen: dict[int, None] = {}
            while len(seen) < count:
                seen.update(dict.fromkeys(self.below(n, count - len(seen)).tolist()))
            return np.array(list(seen), np.int64)
        places = self._below_falling(n, count)
        if count > _FEW and n < 2**31:
            return _taken_from_pool(places, n)
        drawn = places.tolist()
        pool: Any = list(range(n)) if n < 20 * count else _Identity()
        for i, place in enumerate(drawn):
            drawn[i], pool[place] = pool[place], pool[n - 1 - i]
        return np.array(drawn, np.int64)


def stream_from(seed: int) -> _Stream:
    """Return a stream of its own, which leaves the usual one as it is."""
    own = _Stream()
    own.seed(seed)
    return own


def _batches(numbers: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    return [numbers[start : start + _BATCH] for start in range(0, len(numbers), _BATCH)]


def _accepted(candidates: NDArray[np.int64], n: int) -> Any:
    """Return the places of the candidates that are below n, which falls by one with each of them."""
    if len(candidates) <= _FEW:
        kept: list[int] = []
        for place, candidate in enumerate(candidates.tolist()):
            if candidate < n - len(kept):
                kept.append(place)
        return kept
    # Only those just below n are in doubt. Each verdict depends on earlier ones, so revising them all soon settles.
    is_kept = candidates < n - len(candidates)
    doubtful = ((candidates < n) ^ is_kept).nonzero()[0]
    room = n - candidates[doubtful] - is_kept.nonzero()[0].searchsorted(doubtful)
    verdicts = room > 0
    while (revised := verdicts.cumsum() - verdicts < room).tobytes() != verdicts.tobytes():
        verdicts = revised
    is_kept[doubtful] = verdicts
    return is_kept.nonzero()[0]


def _taken_from_pool(places: NDArray[np.int64], n: int) -> NDArray[np.int64]:
    """Return what lies at each place in turn, in a pool of 0 to n - 1 whose last value fills every hole.

    It overwrites the places.
    """
    count = len(places)
    source, paired = np.arange(count, dtype=np.int32), places << 32
    paired |= source
    paired.sort()
    step = paired.astype(np.int32)
    paired >>= 32
    place = paired.astype(np.int32)
    is_again = place[1:] == place[:-1]
    # The value that a step moves may have been moved to the end by an earlier step, and so on back.
    refills = np.flatnonzero(np.append(~is_again, True) & (place >= n - count))
    source[n - 1 - place[refills]] = step[refills]
    moved = (source != np.arange(count, dtype=np.int32)).nonzero()[0]
    while len(moved):
        later = source.take(moved)
        source[moved] = earlier = source.take(later)
        moved = moved.compress(earlier != later)
    again = is_again.nonzero()[0]
    places[step[1:].take(again)] = n - 1 - source.take(step.take(again))
    return places


class _Identity(dict[int, int]):
    """A range that stores only what has been changed in it."""

    def __missing__(self, key: int) -> int:
        return key


stream = _Stream()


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
        stream.bits = np.random.MT19937()
    else:
        stream.seed(int(seed))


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
        stream.rounds = one_of("sample_kind", sample_kind, ["Rejection", "Rounding", "default"]) == "Rounding"
        if stream.rounds:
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
    count = n if size is None else count_argument("size", size)
    replace = flag("replace", replace)
    if count > n and not (replace and n):
        remedy = "when 'replace = FALSE'" if n else "when that is empty"
        raise RStepError(f"cannot take a sample larger than the population {remedy}: {count} from {n}")
    if prob is None:
        return stream.below(n, count) if replace else stream.distinct(n, count)
    shares = flat_numbers("prob", prob)
    if len(shares) != n:
        raise RStepError(f"incorrect number of probabilities: {len(shares)} for {n} elements")
    if not np.isfinite(shares).all() or (shares < 0).any():
        raise RStepError("NA or negative value in probability vector: 'prob' must be finite and not negative")
    if np.count_nonzero(shares) < (1 if replace else max(count, 1)):
        raise RStepError(f"too few positive probabilities: {np.count_nonzero(shares)} for a sample of {count}")
    shares = shares / np.cumsum(shares)[-1]
    if not replace:
        return weighted_draws.without_replacement(shares, stream.uniform(count))
    if weighted_draws.needs_aliases(shares):
        return weighted_draws.by_aliases(shares, *stream.slots(n, count))
    return weighted_draws.with_replacement(shares, stream.uniform(count))


def count_argument(argument: str, value: Any) -> int:
    return truncated(argument, value, 0, 2**31 - 1)


def flat_numbers(argument: str, values: ArrayLike) -> NDArray[np.float64]:
    try:
        return np.asarray(values, dtype=float).ravel(order="F")
    except (TypeError, ValueError):
        raise RStepError(f"invalid arguments: '{argument}' must hold numbers") from None
