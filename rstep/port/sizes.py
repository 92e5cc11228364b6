"""Lengths and numbers that can be compared before the script runs, though their values may not be known."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

_Fact = TypeVar("_Fact")


@dataclass(frozen=True, eq=False)
class Count:
    """A whole number that only running would tell. It equals no other `Count`."""

    least: int = 0
    most: "Size | None" = None


@dataclass(frozen=True)
class Size:
    """A whole number: `offset`, plus any `count`."""

    offset: int
    count: Count | None = None

    @classmethod
    def unknown(cls, least: int = 0, most: "Size | None" = None) -> "Size":
        return cls(0, Count(least, most))

    @property
    def least(self) -> int:
        return self.offset + (self.count.least if self.count else 0)

    def __add__(self, more: int) -> "Size":
        return Size(self.offset + more, self.count)

    def is_within(self, other: "Size | None") -> bool:
        """Return whether this is surely no greater than the other."""
        size: Size | None = self
        while other and size:
            if size.count is other.count:
                return size.offset <= other.offset
            if size.count is None:
                return size.offset <= other.least
            size = size.count.most and size.count.most + size.offset
        return False


@dataclass(frozen=True)
class Bounds:
    """What holds for every number in a value, apart from any NA."""

    low: float = -math.inf
    high: Size | None = None
    are_whole: bool = False
    are_distinct: bool = False
    is_exact: bool = False  # It is one number, which is `high`.

    @classmethod
    def of_size(cls, size: Size) -> "Bounds":
        return cls(size.least, size, are_whole=True, are_distinct=True, is_exact=True)

    @classmethod
    def of_number(cls, number: float) -> "Bounds":
        if not math.isfinite(number):
            return cls()
        return cls.of_size(Size(int(number))) if number == int(number) else cls(number, Size(math.ceil(number)))

    @classmethod
    def of_positions(cls, size: Size) -> "Bounds":
        return cls(1, size, are_whole=True, are_distinct=True)

    def shifted(self, by: int) -> "Bounds":
        return Bounds(self.low + by, self.high and self.high + by, self.are_whole, self.are_distinct, self.is_exact)

    def of_some(self, are_distinct: bool = True) -> "Bounds":
        """Return the bounds of values that are picked from these."""
        return Bounds(self.low, self.high, self.are_whole, self.are_distinct and are_distinct)

    def either(self, other: "Bounds") -> "Bounds":
        """Return the bounds of a value that has these or the other's.

        A bound that the other passes is dropped and not moved, so that a loop's bounds soon settle.
        """
        if self == other:
            return self
        low = self.low if other.low >= self.low else -math.inf
        high = self.high if other.high and other.high.is_within(self.high) else None
        return Bounds(low, high, self.are_whole and other.are_whole)


@dataclass(frozen=True, eq=False)
class Identity:
    """A token that stands for a value. Two values that share one are equal."""

    _kept: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def keeping(self, key: Hashable, made: _Fact) -> _Fact:
        """Return what was first made from this value for the key."""
        return self._kept.setdefault(key, made)

    def derived(self, how: Hashable) -> "Identity":
        """Return the token of a value that is made from this one in a given way."""
        return self.keeping(("value", how), Identity())


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of a vector, matrix or frame. Values that share them have one length, and one index if they have any."""

    of_frame: bool = False
    size: Size = field(default_factory=Size.unknown)
    are_labelled: bool = False  # The index holds R's names as text, and not row numbers.
    are_picked: bool = False  # R keeps their numbers as names, even if they are the first rows.
    are_counted: bool = False  # The index is 0, 1, 2 and so on, which is no names to R.
    are_numbers: bool = False  # The index is some of those.

    def some(self, size: Size) -> "Rows":
        """Return distinct ones of these rows, under the labels that they have."""
        are_numbers = self.are_counted or self.are_numbers
        return Rows(self.of_frame, size, self.are_labelled, are_picked=True, are_numbers=are_numbers)
