"""Bringing numbers to a common footing, so that narrow floats, long integers and times keep their meaning."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rstep.errors import DataError, RDifferenceWarning, quoted, warn
from rstep.numerics.arrays import Floats
from rstep.vectors import times
from rstep.vectors.values import LONG, Factor, Kind, Numbers, Text, Vector, as_factor, numbers, sorted_as_r

_EXACT_IN_A_DOUBLE = 2**53


def narrow_operands(operands: Sequence[Numbers]) -> list[np.ndarray] | None:
    """Return the operands in single precision if pandas would work in it, as for float32 columns, or else None."""
    types = [part.narrow.dtype for part in operands if part.narrow is not None]
    if not types or any(p.narrow is None and len(p) > 1 and p.kind != "logical" for p in operands):
        return None
    return [part.rounded_to(np.result_type(*types)) for part in operands]


def chosen_from(parts: Sequence[Numbers], choose: Callable[..., Any], kind: Kind) -> Numbers:
    """Apply a function that only picks or rearranges elements, so that they keep their precision and their clock."""
    parts = on_one_clock(parts)
    result = Numbers(np.array(choose(*(part.values for part in parts)), dtype=float, ndmin=1), kind)
    if any(part.exact is not None for part in parts):
        return replace(result, exact=np.array(choose(*(part.in_full() for part in parts)), dtype=object, ndmin=1))
    if narrow := narrow_operands(parts):
        return replace(result, narrow=np.array(choose(*narrow), dtype=narrow[0].dtype, ndmin=1))
    return replace(result, clock=next((part.clock for part in parts if part.clock), None))


def on_one_clock(parts: Sequence[Numbers]) -> list[Numbers]:
    """Bring times to a common unit. Plain numbers are left alone: as in R, they count in the unit of the others."""
    clocks = [part.clock for part in parts if part.clock]
    if len(set(clocks)) < 2:
        return list(parts)
    if all(clock.is_span for clock in clocks):
        common = times.span(1)
    elif any(clock.is_span for clock in clocks):
        raise DataError("a date or time cannot be weighed against a length of time: subtract another date first")
    else:
        common = replace(times.TIME, zone=next((clock.zone for clock in clocks if clock.zone), None))
        if common.zone and any(part.clock == times.TIME and len(part) > 1 for part in parts):
            raise DataError("some times have a time zone and others have none: give them one with .dt.tz_localize")
        if any(clock == times.DATE and not clock.inferred for clock in clocks):
            warn(
                "a date is taken as its midnight beside a time of day, where R mixes days with seconds or drops the "
                "time: convert one side with as.Date or as.POSIXct",
                RDifferenceWarning,
            )
    return [part.on_clock(common) if part.clock else part for part in parts]


def read_times(value: Text | Factor, zone: Any = None, layout: str | None = None) -> Floats:
    """Read text as seconds since 1970."""
    codes, labels = _coded(value)
    return np.array([*(times.read_seconds(label, zone, layout) for label in labels), np.nan])[codes]


def _coded(value: Text | Factor) -> tuple[np.ndarray, Sequence[str]]:
    factor = as_factor(value)
    factor = factor.with_levels(factor.used_levels())
    return factor.codes, factor.levels


def read_beside(value: Vector, other: Vector) -> Vector:
    """Read text as dates or times if `other` holds those, and return any other value as it is."""
    clock = other.clock if isinstance(other, Numbers) else None
    if isinstance(value, Numbers) or clock is None:
        return value
    if clock.is_span:
        raise DataError('a length of time cannot be compared with text: use as.numeric(x, units = "days") and a number')
    read = Numbers(read_times(value, clock.zone), clock=replace(times.TIME, zone=clock.zone))
    return read if np.any(read.values % clock.unit > 0) else read.on_clock(clock)


def comparable(left: Vector, right: Vector, by_order: bool, with_table: bool = False) -> list[Floats]:
    """Return numbers that compare as the two sides do. If either side is not numeric, both compare as text."""
    left, right = read_beside(left, right), read_beside(right, left)
    if isinstance(left, Numbers) and isinstance(right, Numbers):
        return _comparable_numbers(left, right, with_table)
    for number, words in ((left, right), (right, left)):
        if isinstance(number, Numbers) and np.any(np.abs(number.values) >= LONG):
            codes, labels = _coded(words)  # type: ignore[arg-type]
            goes_by_levels = by_order and isinstance(words, Factor)
            if not goes_by_levels and all(label.removeprefix("-").isdecimal() for label in labels):
                exact = np.array([*map(int, labels), np.nan], dtype=object)[codes]
                read = Numbers(exact.astype(float), exact=exact)
                return _ranks(number, read) if number is left else _ranks(read, number)
    return _comparable_labels(left, right, by_order)


def against_breaks(x: object, edges: Floats) -> list[Floats]:
    """Return the values and the edges of `cut` as numbers that compare as they do."""
    value = numbers(x)
    refuse_clock(value, "cut")
    return [side.ravel() for side in _comparable_numbers(value, Numbers(edges), with_table=True)]


def refuse_clock(value: Numbers, operation: str) -> None:
    if value.clock:
        raise DataError(f'{operation} is not defined for "{value.clock.r_class}" objects: use as.numeric() first')


def _comparable_numbers(left: Numbers, right: Numbers, with_table: bool) -> list[Floats]:
    if left.exact is not None or right.exact is not None:
        return _ranks(left, right)
    sides = on_one_clock([left, right])
    types = [side.narrow.dtype for side in sides if side.narrow is not None]
    narrow = [side.rounded_to(types[0]) for side in sides] if with_table and types else narrow_operands(sides)
    return [array.astype(float) for array in narrow] if narrow else [side.values for side in sides]


def _ranks(*sides: Numbers) -> list[Floats]:
    present = [side.in_full()[~np.isnan(side.values)] for side in sides]
    pooled = np.concatenate(present)
    rounded = {value for value in pooled if isinstance(value, float) and abs(value) >= _EXACT_IN_A_DOUBLE}
    if rounded and (tied := [value for value in pooled if isinstance(value, int) and float(value) in rounded]):
        raise DataError(
            f"{tied[0]} is compared with a number that has lost its last digits: write that number in quotes, or "
            "keep it in a Python integer"
        )
    rank = {value: place for place, value in enumerate(sorted(set(pooled)))}
    ranks = [np.full(side.values.shape, np.nan) for side in sides]
    for found, values, side in zip(ranks, present, sides, strict=True):
        found[~np.isnan(side.values)] = [rank[value] for value in values]
    return ranks


def _comparable_labels(left: Vector, right: Vector, by_order: bool) -> list[Floats]:
    sides = [as_factor(left), as_factor(right)]
    order = list(dict.fromkeys(sides[0].levels + sides[1].levels))
    if by_order:
        factors = [side for side in (left, right) if isinstance(side, Factor)]
        if not all(factor.ordered for factor in factors):
            raise DataError("< and > are not meaningful for unordered factors: use ==, %in% or ordered()")
        if factors and (strangers := set(order) - set(factors[0].levels)):
            raise DataError(f"{quoted(sorted(strangers))} is not a level of the ordered factor")
        order = list(factors[0].levels) if factors else sorted_as_r(order)
    return [np.where(side.missing(), np.nan, side.with_levels(order).codes) for side in sides]
