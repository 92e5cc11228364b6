"""Whether two printed numbers are equal to the digits that R printed."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache

from rstep.verification.text.lines import NUMBER

_PRINTED = re.compile(rf"(< ?)?(?!-?0[0-9])({NUMBER})")  # With a zero in front it is a code, such as 007.
_SMALLEST_P_VALUE = Decimal(2) ** -52
USUAL_DIGITS = 7


class Verdict(Enum):
    EQUAL = auto()
    ROUNDS = auto()  # R printed fewer digits, and ours round to them.
    HALFWAY = auto()  # R printed fewer, and ours could round either way.
    PADDED = auto()  # R printed more digits, all zeros.
    COARSE = auto()  # R printed more digits, and they round to ours.
    STOPPED = auto()  # They differ, by no more than R's stopping error.
    UNEQUAL = auto()


@dataclass(frozen=True)
class Number:
    value: Decimal
    unit: Decimal  # Of the last digit
    is_bound: bool

    @property
    def digits(self) -> int:
        return len(self.value.as_tuple().digits)

    @property
    def is_short(self) -> bool:
        """Whether it has under three digits, as 0.25 has. R drops zeros at the end, so alone it is exact."""
        return self.digits < 3

    @property
    def is_round(self) -> bool:
        """Whether it is printed as a whole number, as 0, 1500 and 1.5e+05 are."""
        return self.unit == 1 or (self.unit > 1 and self.is_short)


@lru_cache(maxsize=10_000)
def number_in(word: str) -> Number | None:
    found = _PRINTED.fullmatch(word)
    if found is None or len(word) > 400 or len(word.partition("e")[2]) > 4:
        return None
    value = Decimal(found[2])
    return Number(value, Decimal(1).scaleb(int(value.as_tuple().exponent)), found[1] is not None)


def compare(ours: Number, theirs: Number, noise: Decimal = Decimal(0)) -> Verdict:
    """Judge our number by the digits that R printed. `noise` is the relative error of R's number."""
    if ours.is_bound != theirs.is_bound:
        return Verdict.UNEQUAL
    if ours.is_bound and all(2 * abs(bound.value - _SMALLEST_P_VALUE) < bound.unit for bound in (ours, theirs)):
        return Verdict.EQUAL
    gap = 2 * abs(ours.value - theirs.value)
    if gap < 2 * noise * abs(theirs.value):
        return Verdict.EQUAL
    if gap > max(ours.unit, theirs.unit):
        return Verdict.UNEQUAL
    if theirs.unit < ours.unit:
        return Verdict.COARSE if gap else Verdict.PADDED
    if not gap:
        return Verdict.EQUAL
    return Verdict.ROUNDS if gap < theirs.unit else Verdict.HALFWAY


def are_estimates(ours: Number, theirs: Number) -> bool:
    """Return whether R's stopping error could explain a difference. It never does that of a whole number or a bound."""
    return not (ours.is_bound or theirs.is_bound or theirs.is_round)


def is_within(ours: Number, theirs: Number, allowance: float) -> bool:
    return abs(ours.value - theirs.value) <= Decimal(allowance) + theirs.unit / 2


def are_close(ours: Number, theirs: Number) -> bool:
    """Return whether printing ours with other digits might make them agree."""
    return abs(ours.value - theirs.value) <= 10 * max(ours.unit, theirs.unit)
