"""Making, picking from and joining vectors that have neither names nor dimensions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rstep.base.core.labels import as_index
from rstep.errors import DataError
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions, greatest, least
from rstep.vectors.atomic import Atomic, as_array, atomic, flat
from rstep.vectors.comparison import chosen_from, read_beside
from rstep.vectors.values import Factor, Kind, Numbers, Text, Vector, as_text, logical, numbers, strings, vector, widest

MAX_SEQUENCE = 100_000_000
_COLON_FUZZ = 2.0**-23


def combine(*values: object) -> Vector | None:
    """Concatenate values in the widest of their types, or return None if there are none.

    Factors alone give a factor of all their levels. Beside anything else, a factor gives its codes.
    """
    factors = [value for value in values if isinstance(value, Factor)]
    if factors and len(factors) == len(values):
        levels = tuple(dict.fromkeys(level for factor in factors for level in factor.levels))
        ordered = all(factor.ordered and factor.levels == levels for factor in factors)
        return Factor(np.concatenate([factor.with_levels(levels).codes for factor in factors]), levels, ordered)
    parts = [coded(vector(value)) for value in values if value is not None]
    if not parts:
        return None
    parts = [coded(vector(read_beside(part, parts[0]))) for part in parts]
    if any(isinstance(part, Text) for part in parts):
        return Text(np.concatenate([as_text(part).values for part in parts]))
    numeric = [numbers(part).flat() for part in parts]
    return chosen_from(numeric, lambda *arrays: np.concatenate(arrays), widest(numeric))


def checked_length(count: float) -> int:
    """Return a sequence's length as an integer, and refuse one that is negative or too long."""
    if not 0 <= count <= MAX_SEQUENCE:
        raise DataError(f"a sequence must have from 0 to {MAX_SEQUENCE:,} values, not {count:.0f}")
    return int(count)


def steps_within(distance: float) -> float:
    """Return the length of R's `first:last`, before it is cut to an integer. It reaches an end that is nearly whole."""
    return abs(distance) + 1 + _COLON_FUZZ


def sequence(first: float, last: float) -> Numbers:
    """Return R's `first:last`."""
    steps = np.arange(checked_length(steps_within(last - first))) * (1 if last >= first else -1)
    return Numbers(first + steps.astype(float), "integer" if first.is_integer() else "double")


def plain(values: Vector, names: Iterable[str | None] | None = None) -> Any:
    """Return a vector, with any names, as Python's value."""
    return Atomic.of(values, as_index(names)).to_python()


def elements(values: Vector) -> list[Any]:
    """Return each of a vector's values as Python holds a single one."""
    array = as_array(values)
    if isinstance(array, np.ndarray) and not (isinstance(values, Text) and values.missing().any()):
        return list(array)
    return [plain(values.take(np.array([place]))) for place in range(len(values))]


def of_scalars(items: Sequence[Any]) -> Vector | None:
    """Make a vector of single values that are all doubles, or all of one other type. Any others give None."""
    types = set(map(type, items))
    if types and types <= {float, np.float64}:
        return None if all(item is NA for item in items) else Numbers(np.array(items))  # Alone, NA is a logical.
    return flat(list(items)) if len(types) == 1 and types <= {int, np.int64, bool, np.bool_, str} else None


def integers(values: Any) -> Numbers:
    return Numbers(np.array(values, dtype=float, ndmin=1), "integer")


def truths(values: Any) -> Numbers:
    return logical(np.array(values, dtype=bool, ndmin=1))


def with_na(values: np.ndarray, missing: Mask) -> Floats:
    return np.where(missing, NA, values)


def uncoded(values: Vector) -> Vector:
    """Return a factor's labels, and any other vector as it is."""
    return as_text(values) if isinstance(values, Factor) else values


def coded(values: Vector) -> Vector:
    """Return a factor's codes, from 1, and any other vector as it is."""
    return integers(with_na(values.codes + 1.0, values.missing())) if isinstance(values, Factor) else values


def are_inside(places: Positions, count: int) -> bool:
    return least(places) >= 0 and greatest(places) < count


def taken(values: Vector, places: Positions) -> Vector:
    """Return the values at places that count from 0. A place that is negative or past the end gives NA."""
    if are_inside(places, len(values)):
        return values.take(places)
    inside = (places >= 0) & (places < len(values))
    padded: Vector
    if isinstance(values, Factor):
        padded = replace(values, codes=np.append(values.codes, -1))
    elif isinstance(values, Text):
        padded = Text(np.append(values.values, np.array([None])))
    else:
        padded = Numbers(np.append(values.values, NA), values.kind, clock=values.clock)
    return padded.take(np.where(inside, places, len(values)))


def cycle(length: int, size: int) -> Positions:
    """Return the places that recycle `length` values to `size`. With no values they are -1, which gives NA."""
    return np.resize(np.arange(length), size) if length > 1 else np.full(size, length - 1)


def cycled(values: Vector, size: int) -> Vector:
    """Recycle the values, or cut them, to this size."""
    return values if len(values) == size else taken(values, cycle(len(values), size))


def concatenated(parts: Sequence[Vector]) -> Vector:
    """Concatenate vectors as R's `c` does.

    Unlike in `combine`, dates stay dates only if the first part holds dates, and NaN beside text becomes "NaN".
    """
    bare = [part for part in parts if isinstance(part, Numbers) and part.is_bare]
    if bare and len(bare) == len(parts):
        return Numbers(np.concatenate([part.values for part in bare]), widest(bare))
    if not all(isinstance(part, Factor) for part in parts):
        parts = [coded(part) for part in parts]
        if not getattr(parts[0], "clock", None):
            parts = [replace(part, clock=None) if isinstance(part, Numbers) else part for part in parts]
            if any(isinstance(part, Text) for part in parts):
                parts = [strings(part) for part in parts]
    result = combine(*parts)
    return truths([]) if result is None else result


def one_number(argument: str, x: Any) -> float:
    """Return an argument that must be one number, and not NA."""
    values = coded(atomic(x, argument).values)
    if not isinstance(values, Numbers) or len(values) != 1 or values.missing().any():
        raise DataError(f"invalid '{argument}' argument: give one number")
    return float(values.values[0])


def one_count(argument: str, x: Any) -> int:
    """Return an argument that must be a count. A fraction is cut off."""
    if not 0 <= (number := one_number(argument, x)) < 2**31:
        raise DataError(f"invalid '{argument}' argument: give a count, not {number:g}")
    return int(number)


def whole_if_all_are(*operands: Numbers) -> Kind:
    """Return the type of a sum of these operands: "double" if any is, and else "integer"."""
    return "double" if any(operand.kind == "double" for operand in operands) else "integer"


def stacked(parts: Sequence[Vector]) -> Vector:
    """Concatenate the parts of a column. Unlike in `combine`, a factor beside anything else gives its labels."""
    if not all(isinstance(part, Factor) for part in parts):
        parts = list(map(uncoded, parts))
    values = combine(*parts)
    assert values is not None
    return values


def columns_of(x: Atomic) -> list[Vector]:
    return [x.values.take(rows) for rows in np.arange(len(x)).reshape(x.shape[::-1])]


def as_cells(x: Atomic) -> Floats:
    """Return the numbers as an array of the value's shape."""
    return numbers(x.values).values.reshape(x.shape, order="F")
