"""The kinds of value that an R expression can have, and R's conversions between them."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress, repeat
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import NA, format_number
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.vectors.data_checks import spoiled_numbers
from rstep.vectors.times import Clock, in_zone, time_labels

Kind = Literal["logical", "integer", "double"]
MAX_LEVELS = 10_000
LONG = 1e15  # From here on, R's 15 digits do not tell integers apart.
_ASCII = b" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"  # In the collator's order
_ASCII_RANKS = bytes(_ASCII.find(bytes([code]).lower()) + 1 for code in range(256))


@dataclass(frozen=True, eq=False)
class Numbers:
    """A numeric or logical vector (n,) or matrix (n, k). NaN is missing.

    A fit uses `values`. Comparisons and labels use `narrow`, `exact` or `clock`, where there is one.
    """

    values: Floats
    kind: Kind = "double"
    column_names: tuple[str, ...] | None = None
    narrow: np.ndarray | None = None  # From float32 or float16: the values as pandas would have them
    exact: np.ndarray | None = None  # From integers of which some are LONG: the values with all their digits
    clock: Clock | None = None  # Of dates, times and their differences

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_bare(self) -> bool:
        """Whether it is a vector of which `values` and `kind` say everything."""
        return self.narrow is None and self.exact is None and self.clock is None and self.values.ndim == 1

    def missing(self) -> Mask:
        missing = np.isnan(self.values)
        return missing if missing.ndim == 1 else np.any(missing, axis=1)

    def take(self, rows: Positions) -> Self:
        return self.rearranged(lambda array: array[rows])

    def rearranged(self, function: Callable[[np.ndarray], np.ndarray]) -> Self:
        narrow = None if self.narrow is None else function(self.narrow)
        exact = None if self.exact is None else function(self.exact)
        return type(self)(function(self.values), self.kind, self.column_names, narrow, exact, self.clock)

    def flat(self) -> Self:
        if self.values.ndim == 1 and self.column_names is None:
            return self
        return replace(self.rearranged(lambda array: array.ravel(order="F")), column_names=None)

    @np.errstate(over="ignore")
    def rounded_to(self, dtype: np.dtype) -> np.ndarray:
        return (self.values if self.narrow is None else self.narrow).astype(dtype)

    def in_full(self) -> np.ndarray:
        """Return the values as Python's numbers, which compare exactly."""
        return np.where(
            np.isnan(self.values), np.nan, (self.values if self.exact is None else self.exact).astype(object)
        )

    def on_clock(self, clock: Clock) -> "Numbers":
        """Return the same times in another unit. Those without a zone are read on that clock's wall."""
        assert self.clock
        if self.clock == clock:
            return replace(self, clock=clock)
        seconds = in_zone(self.values * self.clock.unit, None if self.clock.zone else clock.zone)
        return replace(self, values=seconds / clock.unit, clock=clock)

    def like(self, form: "Numbers") -> "Numbers":
        """Return the numbers read as those of `form` were, so that they mean on any rows what they meant there."""
        if self.kind == form.kind and self.clock is form.clock is form.narrow is None:
            return self
        present = self.values[~np.isnan(self.values)]
        if self.clock or form.clock:
            if not present.size:
                return Numbers(self.values, form.kind, self.column_names, clock=form.clock)
            if (found := _sort_of_time(self.clock)) != (fitted := _sort_of_time(form.clock)):
                raise DataError(f"a variable was fitted with {fitted}, but these rows have {found}: convert the column")
            return self.on_clock(form.clock)  # type: ignore[arg-type]
        if form.narrow is not None and self.exact is None:
            return replace(self, kind=form.kind, narrow=self.rounded_to(form.narrow.dtype))
        fits = form.kind == "double" or (form.kind == "integer" and np.array_equal(present, np.rint(present)))
        return replace(self, kind=form.kind) if fits else self


def _sort_of_time(clock: Clock | None) -> str:
    if clock is None or clock.is_span:
        return "lengths of time" if clock else "plain numbers"
    return "times in a time zone" if clock.zone else "dates or times without a time zone"


def finer(first: Numbers, second: Numbers) -> Numbers:
    """Return whichever of an expression's forms on two sets of rows has the unit that it has on both together."""
    return min(first, second, key=lambda form: form.clock.unit if form.clock else np.inf)


def as_written(narrow: np.ndarray) -> Floats:
    """Return the shortest decimals that give these narrow floats: 0.1, and not 0.100000001490116."""
    return narrow.astype(str).astype(float)


@dataclass(frozen=True, eq=False)
class Text:
    values: np.ndarray  # Of str, or None where missing

    def __len__(self) -> int:
        return len(self.values)

    def missing(self) -> Mask:
        return pd.isna(self.values)

    def take(self, rows: Positions) -> Self:
        return type(self)(self.values[rows])


@dataclass(frozen=True, eq=False)
class Factor:
    codes: Positions  # -1 where missing
    levels: tuple[str, ...]
    ordered: bool = False
    contrasts: Any = None  # Set by C()

    def __len__(self) -> int:
        return len(self.codes)

    def missing(self) -> Mask:
        return self.codes < 0

    def take(self, rows: Positions) -> Self:
        return type(self)(self.codes[rows], self.levels, self.ordered, self.contrasts)

    def with_levels(self, levels: Iterable[str]) -> "Factor":
        """Return the same labels coded by other levels. A label that is not among them becomes missing."""
        wanted = tuple(levels)
        if wanted == self.levels:
            return self
        position = dict(zip(wanted, range(len(wanted)), strict=True))
        recode = np.array([*map(position.get, self.levels, repeat(-1)), -1], dtype=np.intp)
        return Factor(recode[self.codes], wanted, self.ordered)

    def used_levels(self) -> list[str]:
        counts = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]
        return list(compress(self.levels, counts.tolist()))


Vector = Numbers | Text | Factor


def widest(parts: Iterable[Numbers]) -> Kind:
    kinds = {part.kind for part in parts}
    if "double" in kinds or not kinds:
        return "double"
    return "integer" if "integer" in kinds else "logical"


def scalar(value: float, kind: Kind = "double") -> Numbers:
    return Numbers(np.array([value], dtype=float), kind)


def logical(truth: Mask, missing: Mask | bool = False) -> Numbers:
    values = np.array(truth, dtype=float) if missing is False else np.where(missing, np.nan, truth)
    return Numbers(values, "logical")


def text(strings: Iterable[str | None]) -> Text:
    return Text(np.array(list(strings), dtype=object))


def number_label(value: float, kind: Kind) -> str:
    """Write a number as R's `as.character` does."""
    if kind == "logical":
        return "TRUE" if value else "FALSE"
    return str(int(value)) if kind == "integer" else format_number(value, 15)


@cache
def _collator() -> Any:
    from pyuca import Collator  # Reading its table takes a tenth of a second.

    return Collator()


def sorted_as_r(strings: Iterable[str]) -> list[str]:
    """Sort strings in the order of an English locale: a, A, b, B."""
    given = list(strings)
    if not ((whole := "".join(given)).isascii() and whole.isprintable()):
        return sorted(given, key=lambda string: (_collator().sort_key(string), string))
    keys = "\0".join(given).encode().translate(_ASCII_RANKS).split(b"\0")
    if len(set(keys)) < len(keys):  # Case decides only if nothing else does.
        keys = [key + b"\0" + string.swapcase().encode() for key, string in zip(keys, given, strict=True)]
    return [given[place] for place in sorted(range(len(given)), key=keys.__getitem__)]


def as_factor(value: object) -> Factor:
    """Convert a value as R's `as.factor` does."""
    match vector(value):
        case Factor() as factor:
            return factor
        case Text(strings):
            codes, found = pd.factorize(strings)
            factor = merged_factor(codes, found.tolist())
            return factor.with_levels(sorted_as_r(factor.levels))
        case Numbers() as found:
            return merged_factor(*_codes_and_labels(found.flat()))


def _codes_and_labels(value: Numbers) -> tuple[Positions, list[str]]:
    if value.exact is not None:
        codes, found = pd.factorize(value.in_full(), sort=True)
        return codes, [str(n) if isinstance(n, int) and abs(n) >= LONG else number_label(n, "double") for n in found]
    if value.narrow is not None:
        codes, found = pd.factorize(value.narrow.astype(float), sort=True)
        found = as_written(found.astype(value.narrow.dtype))
    else:
        codes, found = pd.factorize(value.values, sort=True)
    if value.clock and not value.clock.is_span:
        return codes, time_labels(found, value.clock)
    return codes, [number_label(number, value.kind) for number in found]


def too_many_levels(subject: str) -> DataError:
    return DataError(
        f"{subject} has more than the limit of {MAX_LEVELS:,} levels: leave out identifiers, and numbers that were "
        "read as text"
    )


def check_levels(value: object, subject: str) -> None:
    """Refuse a value with too many levels before its labels are written and sorted, which takes long."""
    if isinstance(value, Text | Numbers) and len(value) > MAX_LEVELS:
        is_long = isinstance(value, Numbers) and value.exact is not None
        distinct = pd.unique((value.exact if is_long else value.values).ravel())  # type: ignore[union-attr]
        if len(distinct) - pd.isna(distinct).sum() > MAX_LEVELS:
            raise too_many_levels(subject)


def merged_factor(codes: Positions, labels: list[str], ordered: bool = False) -> Factor:
    """Make a factor in which equal labels are one level, as 0.1 + 0.2 and 0.3 are, or two forms of an accent."""
    if not "".join(filter(None, labels)).isascii():
        labels = [label and unicodedata.normalize("NFC", label) for label in labels]
    return Factor(codes, tuple(labels), ordered).with_levels(dict.fromkeys(labels))


def distinct_labels(value: Text | Factor) -> list[str]:
    """Return the labels that occur. Of text, only a few more than a factor may have are returned."""
    if isinstance(value, Factor):
        return value.used_levels()
    return [label for label in pd.unique(value.values)[: MAX_LEVELS + 2] if isinstance(label, str)]


def as_text(value: object) -> Text:
    if isinstance(value, Text):
        return value
    if isinstance(value, Numbers) and value.kind == "integer" and value.exact is None and not value.missing().any():
        codes, found = pd.factorize(value.flat().values)
        return Text(np.array(list(map(str, found.astype(np.int64).tolist())), dtype=object)[codes])
    factor = as_factor(value)
    return Text(np.array([*factor.levels, None], dtype=object)[factor.codes])


def is_undefined(values: Vector) -> Mask:
    """Return where there is a NaN that is not NA."""
    if not isinstance(values, Numbers) or values.kind != "double" or values.clock:
        return np.zeros(len(values), bool)
    low_bits = np.ascontiguousarray(values.values).view(np.uint64).astype(np.uint32)
    return np.isnan(values.values) & (low_bits != np.float64(NA).view(np.uint64).astype(np.uint32))


def strings(values: Vector) -> Text:
    """Convert values as R's `as.character` does, in which NaN is a word and not a gap."""
    written, undefined = as_text(values), is_undefined(values)
    return Text(np.where(undefined.ravel(order="F"), "NaN", written.values)) if undefined.any() else written


def as_numeric(value: object) -> Numbers:
    """Convert a value as R's `as.numeric` does: a factor gives its codes, and text is read."""
    match vector(value):
        case Factor(codes):
            return Numbers(np.where(codes < 0, np.nan, codes + 1.0))
        case Text(strings) as source:
            read = Numbers(np.asarray(pd.to_numeric(strings, errors="coerce"), dtype=float))
            if (lost := read.missing() & ~source.missing()).any():
                warn(f"NAs introduced by coercion: {strings[lost][0]!r} is not a number", DataWarning)
            return read
        case Numbers() as found:
            return replace(found.flat(), kind="double", clock=None)


def vector(value: object) -> Vector:
    if not isinstance(value, Vector):
        raise DataError(f"expected a vector, not {'NULL' if value is None else 'a ' + type(value).__name__}")
    return value


def numbers(value: object) -> Numbers:
    """Check that a value is numeric or logical, and return it."""
    found = vector(value)
    if not isinstance(found, Numbers):
        example = next((label for label in as_text(found).values if label is not None), None)
        kind = "a factor" if isinstance(found, Factor) else "text"
        if fault := spoiled_numbers(distinct_labels(found)):
            raise DataError(f"non-numeric argument: it {fault}")
        raise DataError(f"non-numeric argument: got {kind} such as {example!r}; convert the column to numbers first")
    return found


def single_number(argument: str, value: object) -> float:
    if not isinstance(value, Numbers) or value.values.size != 1 or np.isnan(value.values).any():
        raise DataError(f"'{argument}' must be one number")
    return float(value.values.item())


def check_recycling(lengths: list[int]) -> None:
    longest = max(lengths, default=0)
    # One value goes with any number of rows, even none.
    if longest > 1 and any(not length or longest % length for length in lengths):
        raise DataError(f"lengths differ: {' and '.join(map(str, lengths))}")


def recycled(*arrays: np.ndarray) -> list[np.ndarray]:
    """Return arrays that broadcast together as R recycles them."""
    check_recycling(lengths := [len(array) for array in arrays])
    length = max(lengths)
    shapes = {array.shape for array in arrays if array.ndim == 2}
    if len(shapes) > 1 or any(rows not in (1, length) for rows, _ in shapes):
        raise DataError("non-conformable matrices")
    full = [array if len(array) in (0, 1, length) else np.tile(array, length // len(array)) for array in arrays]
    if any(array.ndim == 2 for array in full):
        return [array.reshape(len(array), -1) for array in full]
    return full
