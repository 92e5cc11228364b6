"""Rows in groups, and the usual summaries of all groups at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from rstep.base.core.columnwise import MOST_WIDE_PRODUCTS
from rstep.base.core.ordering import ordering, picked_from, stable_order
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.exact_sum import exact_shares
from rstep.vectors.atomic import Atomic, as_array, atomic, series
from rstep.vectors.values import Numbers, Vector, is_undefined


@dataclass(frozen=True, eq=False)
class Groups:
    """A division of rows into groups, held as one array of row numbers and the size of each group."""

    rows: Positions  # Group after group
    sizes: Positions

    @classmethod
    def of_codes(cls, codes: Positions, count: int) -> Self:
        """Make a group, which may be empty, for each code below `count`. Rows of code -1 are in none."""
        sizes = np.bincount(codes + 1, minlength=count + 1)
        return cls(stable_order(codes)[sizes[0] :], sizes[1:])

    @classmethod
    def of_keys(cls, keys: Sequence[Floats], count: int, na_last: bool | None = True) -> Self:
        """Make a group for each combination of sort keys that occurs, in order. No keys give one of `count` rows."""
        if not keys:
            return cls(np.arange(count), np.array([count]))
        rows = ordering(keys, na_last)
        is_first = np.arange(len(rows)) == 0
        for key in (key[rows] for key in keys):
            is_first[1:] |= (key[1:] != key[:-1]) & ~(np.isnan(key[1:]) & np.isnan(key[:-1]))
        return cls(rows, np.diff(np.flatnonzero(is_first), append=len(rows)))

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[Positions]:
        return (self.rows[span] for span in self.spans())

    def spans(self) -> Iterator[slice]:
        """Yield the slice of `rows` that each group takes."""
        return (slice(*ends) for ends in pairwise([0, *np.cumsum(self.sizes).tolist()]))

    @cached_property
    def starts(self) -> Positions:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def owners(self) -> Positions:
        """The group of each of `rows`."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def places(self) -> Positions:
        """Return where each of `rows` stands in its group."""
        return np.arange(len(self.rows)) - self.starts[self.owners]

    def by_row(self, values: Positions) -> Positions:
        """Put a number for each of `rows` in the order of the data, all of whose rows must be in a group."""
        placed = np.empty(len(values), dtype=np.intp)
        placed[self.rows] = values
        return placed

    def filled(self) -> "Groups":
        """Return the groups that are not empty."""
        return Groups(self.rows, self.sizes[self.sizes > 0])

    def tally(self, flags: Mask) -> Positions:
        """Count the flagged rows of each group."""
        return np.bincount(self.owners[flags[self.rows]], minlength=len(self))

    def blocks(self, chosen: Mask | bool = True) -> Iterator[tuple[Positions, Positions]]:
        """Yield the chosen groups of each size, with a matrix in which each has a line of its rows."""
        sizes = np.where(chosen, self.sizes, 0)
        for size in np.flatnonzero(np.bincount(sizes)[1:]) + 1:
            alike = np.flatnonzero(sizes == size)
            if size < 8:  # NumPy is slow along short lines that are contiguous, and sums these alike either way.
                yield alike, self.rows[self.starts[alike] + np.arange(size)[:, None]].T
            else:
                yield alike, self.rows[self.starts[alike, None] + np.arange(size)]

    def pieces(self, x: Atomic, names: Any = None) -> Iterator[Any]:
        """Yield each group's values as Python has them. `names` stands for those of `x` if all groups share them."""
        array = as_array(x.values.take(self.rows))
        if names is not None and names.dtype == object:
            names = names.rename(None)
        is_plain = isinstance(array, np.ndarray) and x.names is None
        for span in self.spans():
            if is_plain and names is not None:
                yield series(array[span], names)
            elif is_plain and span.stop - span.start > 1:
                yield array[span]
            elif names is not None:
                yield Atomic.of(x.values.take(self.rows[span]), names).to_python()
            else:
                yield picked_from(x, self.rows[span])


def _variances(lines: Floats) -> Floats:
    if lines.shape[1] > MOST_WIDE_PRODUCTS:
        return np.full(len(lines), np.nan)
    wide = lines - lines.mean(axis=1, dtype=np.longdouble, keepdims=True)
    return np.vecdot(wide, wide) / (lines.shape[1] - 1)


# Each takes groups of one size and without gaps, as the rows of a matrix. It gives NaN where it cannot tell.
SUMMARIES: dict[str, Callable[[Floats], Floats]] = {
    "sum": lambda lines: exact_shares(lines, 1),
    "mean": lambda lines: exact_shares(lines, lines.shape[1]),
    "median": lambda lines: np.median(lines, axis=1),
    "var": _variances,
    "sd": lambda lines: lines.std(axis=1, ddof=1),
    "min": lambda lines: lines.min(axis=1),
    "max": lambda lines: lines.max(axis=1),
}


def is_bare_numbers(x: Vector) -> bool:
    return isinstance(x, Numbers) and x.is_bare


@np.errstate(all="ignore")
def summarised(function: Callable[..., Any], x: Numbers, groups: Groups, na_rm: bool) -> Numbers:
    """Return for each group what one of the functions named in SUMMARIES gives, to the last bit."""
    name, missing = function.__name__, x.missing()
    found = np.full(len(groups), np.nan)
    gaps = groups.tally(missing) if missing.any() else np.zeros(len(groups), dtype=np.intp)
    present = Groups(groups.rows[~missing[groups.rows]], groups.sizes - gaps) if gaps.any() else groups
    fewest = 2 if name in ("var", "sd") else 1
    is_open = ((gaps == 0) | na_rm) & (present.sizes >= fewest)
    for alike, rows in present.blocks(is_open):
        found[alike] = SUMMARIES[name](x.values[rows])
    if name in ("var", "sd", "median"):
        found[~is_open] = NA
    elif not na_rm and gaps.any():
        found[groups.tally(missing & ~is_undefined(x)) > 0] = NA
    for i in np.flatnonzero(is_undefined(Numbers(found))):  # Infinities, NaN, and groups with no values
        own = x.take(groups.rows[groups.starts[i] :][: groups.sizes[i]])
        found[i] = atomic(function(own, na_rm=na_rm)).values.values[0]  # type: ignore[union-attr]
    result, known = Numbers(found), ~np.isnan(found)
    if name == "median":
        return replace(result, kind=x.kind) if np.all(present.sizes[known] % 2) else result
    is_whole = x.kind != "double" and name in ("sum", "min", "max") and np.all(np.abs(found[known]) < 2**31)
    return replace(result, kind="integer") if is_whole else result
