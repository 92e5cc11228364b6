"""Joining and counting out bare values."""

import numpy as np

from rstep.errors import DataError
from rstep.numerics.arrays import Floats
from rstep.vectors.comparison import chosen_from, read_beside
from rstep.vectors.values import (
    Factor,
    Numbers,
    Text,
    Vector,
    as_numeric,
    as_text,
    numbers,
    vector,
    widest,
)

MAX_SEQUENCE = 100_000_000


def _plain(value: object) -> Numbers | Text:
    """Without attributes: a factor becomes its codes."""
    found = vector(value)
    return Numbers(as_numeric(found).values, "integer") if isinstance(found, Factor) else found


def combine(*values: object) -> Vector | None:
    factors = [value for value in values if isinstance(value, Factor)]
    if factors and len(factors) == len(values):
        levels = tuple(dict.fromkeys(level for factor in factors for level in factor.levels))
        ordered = all(factor.ordered and factor.levels == levels for factor in factors)
        return Factor(np.concatenate([factor.with_levels(levels).codes for factor in factors]), levels, ordered)
    parts = [_plain(value) for value in values if value is not None]
    if not parts:
        return None
    parts = [_plain(read_beside(part, parts[0])) for part in parts]
    if any(isinstance(part, Text) for part in parts):
        return Text(np.concatenate([as_text(part).values for part in parts]))
    numeric = [numbers(part).flat() for part in parts]
    return chosen_from(numeric, lambda *arrays: np.concatenate(arrays), widest(numeric))


def counted(count: float) -> int:
    if not 0 <= count <= MAX_SEQUENCE:
        raise DataError(f"a sequence must have from 0 to {MAX_SEQUENCE:,} values, not {count:.0f}")
    return int(count)


def sequence(first: float, last: float) -> Numbers:
    """R's `first:last`."""
    steps = np.arange(counted(abs(last - first) + 1 + 1e-10)) * (1 if last >= first else -1)
    return Numbers(first + steps.astype(float), "integer" if first.is_integer() else "double")


def per_column(argument: str, given: object, computed: Floats, neutral: float) -> Floats:
    value = numbers(given)
    if value.kind == "logical" and len(value) == 1:
        return computed if value.values[0] else np.full_like(computed, neutral)
    if len(value) != len(computed):
        raise DataError(f"'{argument}' must be TRUE, FALSE or one number per column")
    return value.values
