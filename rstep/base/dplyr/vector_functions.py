"""dplyr's functions of vectors."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rstep.arguments import whole_number
from rstep.base.core.dots import in_order
from rstep.base.core.factors import grouping_columns, set_levels
from rstep.base.core.merging import key_codes, true_rows
from rstep.base.core.ordering import sort_key
from rstep.base.core.vectors import plain, stacked, taken
from rstep.base.registry import named_as, r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.numerics.arrays import Positions
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.comparison import comparable
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_text, logical, numbers, text


def of_one_type(parts: Sequence[Vector]) -> Vector:
    """Concatenate vectors as dplyr does: numbers and text do not mix, but a bare NA goes with anything."""
    typed = [part for part in parts if not (isinstance(part, Numbers) and not part.clock and part.missing().all())]
    if len({isinstance(part, Numbers) for part in typed}) > 1:
        raise DataError("Can't combine numbers with text or factors: convert one of them")
    if typed and not isinstance(typed[0], Numbers):
        parts = [taken(typed[0], np.full(len(p), -1)) if isinstance(p, Numbers) else p for p in parts]
    return stacked(parts)


def recycled_to(values: Vector, count: int) -> Vector:
    """Return `count` values. As in dplyr, only a single value is recycled."""
    if len(values) not in (1, count):
        raise DataError(f"a value must be of size {count} or 1, not {len(values)}")
    return values if len(values) == count else values.take(np.zeros(count, dtype=np.intp))


def _first_that_applies(cases: Sequence[tuple[Positions, Any]], count: int) -> Vector:
    """Give each row the value of the first case whose rows include it, or else NA."""
    cases = [(rows, value) for rows, value in cases if value is not None]
    places = np.full(count, -1)
    for i, (rows, _) in reversed(list(enumerate(cases))):
        places[rows] = i * count + rows
    return taken(of_one_type([recycled_to(atomic(value).values, count) for _, value in cases]), places)


@r_function()
def if_else(condition: Any, true: Any, false: Any, missing: Any = None) -> Any:
    """One of two values for each element. Factors and dates stay what they are.

    Examples:
        >>> R.print(dplyr.if_else([True, False], "yes", "no"))
        [1] "yes" "no"
    """
    found = atomic(condition, "condition")
    yes, truth = true_rows(condition, len(found)), numbers(found.values).values
    cases = [(yes, true), (np.flatnonzero(truth == 0), false), (np.flatnonzero(np.isnan(truth)), missing)]
    return found.holding(_first_that_applies(cases, len(found))).to_python()


@r_function()
def case_when(*pairs: tuple[Any, Any], default: Any = None) -> Any:
    """For each element, the value of the first (condition, value) pair that holds.

    Examples:
        >>> R.print(dplyr.case_when(([True, False], "low"), default="high"))
        [1] "low"  "high"
    """
    if not pairs:
        raise DataError("At least one condition must be supplied")
    count = next((size for pair in pairs for part in pair if part is not None and (size := len(atomic(part))) != 1), 1)
    cases = [(true_rows(condition, count), value) for condition, value in (*pairs, (True, default))]
    return Atomic.of(_first_that_applies(cases, count)).to_python()


@r_function()
def recode(x: Any, /, *values: Any, default: Any = None, missing: Any = None, **named: Any) -> Any:
    """Other values for those that the keywords name, or for the numbers 1, 2 and so on. A factor gets other levels.

    Examples:
        >>> R.print(dplyr.recode(["a", "b"], a="first"))
        [1] "first" "b"
    """
    found, given = atomic(x), in_order(values, named)
    old, by_name = found.values, {name: value for name, value in given if name is not None}
    is_by_position = isinstance(old, Numbers) and not by_name
    if not given or (len(by_name) < len(given) and not is_by_position):
        raise DataError("recode needs replacements, all named by the values that they replace")
    if isinstance(old, Factor):
        if missing is not None:
            raise DataError("'missing' is not supported for factors")
        new = recode(text(old.levels), default=default, **by_name)
        if isinstance(atomic(new).values, Text):
            return set_levels(x, new)
        return Atomic.of(taken(atomic(new).values, old.codes)).to_python()
    if isinstance(old, Numbers):
        cases = [(old.values == float(name or i), value) for i, (name, value) in enumerate(given, 1)]
    else:
        cases = [(as_text(old).values == name, value) for name, value in given]
    rest = ~np.any([old.missing(), *(rows for rows, _ in cases)], axis=0)
    if default is None and type(of_one_type([atomic(value).values for _, value in given])) is type(old):
        default = old
    if default is None and rest.any():
        warn("Unreplaced values treated as NA as `.x` is not compatible", DataWarning)
    cases += [(rest, default), (old.missing(), missing)]
    return Atomic.of(_first_that_applies([(np.flatnonzero(rows), v) for rows, v in cases], len(old))).to_python()


@r_function()
def n_distinct(*values: Any, na_rm: bool = False) -> np.int64:
    """The number of different values, or combinations of them.

    Examples:
        >>> R.print(dplyr.n_distinct(mtcars["cyl"]))
        [1] 3
    """
    keys = [column for value in values for _, column in grouping_columns(value)]
    if len({len(key) for key in keys}) != 1:
        raise DataError("n_distinct takes one or more vectors of the same length")
    missing = np.isnan([sort_key(key, sorted) for key in keys]).any(axis=0)
    return np.int64(len(np.unique(key_codes(keys, len(keys[0]))[~(missing & na_rm)])))


def _shift(name: str, sign: int, *docs: str) -> Callable[..., Any]:
    def function(x: Any, n: int = 1, default: Any = None) -> Any:
        by, found = sign * whole_number("n", n, 0), atomic(x)
        source = np.arange(len(found)) - by
        inside = (source >= 0) & (source < len(found))
        cases = [(np.flatnonzero(inside), taken(found.values, np.where(inside, source, -1)))]
        result = _first_that_applies([*cases, (np.flatnonzero(~inside), default)], len(found))
        if found.names is None:
            return found.holding(result).to_python()
        names = [found.names[i] if ok else "" for i, ok in zip(source, inside, strict=True)]
        return Atomic.of(result, names).to_python()

    return r_function()(named_as(function, name, *docs))


lag = _shift("lag", 1, "The value `n` places before.", "[1, 2, 3]", "NA  1  2")
lead = _shift("lead", -1, "The value `n` places after.", "[1, 2, 3]", " 2  3 NA")


@r_function()
def between(x: Any, left: Any, right: Any) -> Any:
    """Whether each number or date lies from `left` to `right`.

    Examples:
        >>> R.print(dplyr.between([1, 5, 9], 2, 5))
        [1] FALSE  TRUE FALSE
    """
    values = numbers(atomic(x).values)
    low, high = (recycled_to(numbers(atomic(end).values), len(values)) for end in (left, right))
    sides = [comparable(low, values, by_order=True), comparable(values, high, by_order=True)]
    outside, unknown = np.any([a > b for a, b in sides], axis=0), np.isnan(sides).any(axis=(0, 1))
    return Atomic.of(logical(~outside, unknown & ~outside)).to_python()


@r_function()
def coalesce(*values: Any) -> Any:
    """For each element, the first of the values that is not missing.

    Examples:
        >>> R.print(dplyr.coalesce([1, R.NA], 0))
        [1] 1 0
    """
    count = max(len(atomic(value)) for value in values)
    cases = [(np.flatnonzero(~recycled_to(atomic(value).values, count).missing()), value) for value in values]
    return Atomic.of(_first_that_applies(cases, count), atomic(values[0]).names).to_python()


@r_function()
def na_if(x: Any, y: Any) -> Any:
    """`x`, with NA where it equals `y`.

    Examples:
        >>> R.print(dplyr.na_if([1, 0], 0))
        [1]  1 NA
    """
    found = atomic(x)
    codes = key_codes([of_one_type([found.values, recycled_to(atomic(y).values, len(found))])], 2 * len(found))
    is_equal = codes[: len(found)] == codes[len(found) :]
    return found.holding(taken(found.values, np.where(is_equal, -1, np.arange(len(found))))).to_python()


@r_function()
def ntile(x: Any, n: int) -> Any:
    """The number of each value's bin, of `n` that are equally large. The first bins take any values left over.

    Examples:
        >>> R.print(dplyr.ntile([5, 1, 3], 2))
        [1] 2 1 1
    """
    values = atomic(x).values
    order = np.argsort(sort_key(values, sorted), kind="stable")[: (~values.missing()).sum()]
    bins = np.full(len(values), np.nan)
    for number, rows in enumerate(np.array_split(order, whole_number("n", n, 1)), 1):
        bins[rows] = number
    return Atomic.of(Numbers(bins, "integer")).to_python()


def _end(name: str, printed: str) -> Callable[[Any], Any]:
    def function(x: Any) -> Any:
        values = atomic(x).values
        return plain(taken(values, np.array([0 if name == "first" else len(values) - 1])))

    return r_function()(named_as(function, name, f"The {name} value, or NA if there is none.", "[5, 1, 3]", printed))


first, last = _end("first", "5"), _end("last", "3")


@r_function()
def nth(x: Any, n: int) -> Any:
    """The value at a position, which counts from the end if it is negative, or NA if there is none.

    Examples:
        >>> R.print(dplyr.nth([5, 1, 3], -2))
        [1] 1
    """
    values, place = atomic(x).values, whole_number("n", n)
    return plain(taken(values, np.array([place - 1 if place >= 0 else len(values) + place])))
