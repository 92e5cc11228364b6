"""Building, choosing between and converting vectors."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.formula_table import formula_function
from rstep.errors import DataError
from rstep.vectors.comparison import chosen_from, read_beside
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import (
    Factor,
    Kind,
    Numbers,
    Text,
    Vector,
    as_factor,
    as_numeric,
    as_text,
    logical,
    numbers,
    recycled,
    scalar,
    vector,
)

MAX_SEQUENCE = 100_000_000
_KINDS: tuple[Kind, ...] = ("logical", "integer", "double")
_TRUTH = {"TRUE": 1.0, "true": 1.0, "True": 1.0, "T": 1.0, "FALSE": 0.0, "false": 0.0, "False": 0.0, "F": 0.0}


@formula_function("I", "offset")
def _as_is(x: object) -> object:
    return x


@formula_function("as.matrix")
def _as_matrix(x: object) -> Vector:
    return to_vector(x, "x")


def _plain(value: object) -> Numbers | Text:
    """Without attributes: a factor becomes its codes."""
    found = vector(value)
    return Numbers(as_numeric(found).values, "integer") if isinstance(found, Factor) else found


def _widest(parts: list[Numbers]) -> Kind:
    return max((part.kind for part in parts), key=_KINDS.index, default="logical")


@formula_function("c")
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
    return chosen_from(numeric, lambda *arrays: np.concatenate(arrays), _widest(numeric))


def bind_columns(named_values: list[tuple[str, object]]) -> Numbers:
    """R's `cbind`."""
    if not named_values:
        raise DataError("there are no columns to bind")
    columns, names = [], []
    for name, value in named_values:
        part = numbers(_plain(to_vector(value, name)))
        if part.values.ndim == 1:
            columns.append(part.values)
            names.append(name)
        else:
            columns += list(part.values.T)
            names += part.column_names or [""] * part.values.shape[1]
    matrix = np.column_stack(np.broadcast_arrays(*recycled(*columns)))
    return Numbers(matrix, column_names=tuple(names) if any(names) else None)


@formula_function("ifelse")
def _ifelse(test: object, yes: object, no: object) -> Vector:
    condition = numbers(test).values
    truth, missing = condition != 0, np.isnan(condition)
    branches = [_plain(yes), _plain(no)]
    used = [part for part, rows in zip(branches, (truth & ~missing, ~truth), strict=True) if rows.any()]
    if any(len(part) not in (1, len(condition)) for part in branches):
        raise DataError(f"lengths differ: the test has {len(condition)} values, and each branch needs that many or one")
    if any(isinstance(part, Text) for part in used):
        if condition.size > len(condition):
            raise DataError("a matrix of text cannot be a variable: take the test's columns one by one")
        first, second = (as_text(part).values for part in branches)
        return Text(np.where(missing.ravel(), None, np.where(truth.ravel(), first, second)))  # type: ignore[call-overload]

    def choose(*arrays: np.ndarray) -> np.ndarray:
        test, first, second = recycled(condition, *arrays)
        return np.where(np.isnan(test), np.nan, np.where(test != 0, first, second))

    numeric = [part if isinstance(part, Numbers) else scalar(0) for part in branches]
    return replace(chosen_from(numeric, choose, _widest([numbers(part) for part in used])), clock=None)


formula_function("as.character")(lambda x: as_text(x))
formula_function("is.na")(lambda x: logical(vector(x).missing()))


def _end(x: object, n: int) -> tuple[Vector, int]:
    values = vector(x)
    return values, min(n, len(values)) if n >= 0 else max(len(values) + n, 0)


@formula_function("head", pools_rows=True)
def _head(x: object, n: int = 6) -> Vector:
    values, count = _end(x, n)
    return values.take(np.arange(count))


@formula_function("tail", pools_rows=True)
def _tail(x: object, n: int = 6) -> Vector:
    values, count = _end(x, n)
    return values.take(np.arange(len(values) - count, len(values)))


@formula_function("as.vector")
def _as_vector(x: object) -> Vector | None:
    return (
        as_text(x) if isinstance(x, Factor) else replace(x.flat(), clock=None) if isinstance(x, Numbers) else combine(x)
    )


@formula_function("as.integer")
def _as_integer(x: object) -> Numbers:
    found = as_numeric(x)
    values = found.values if found.narrow is None else found.narrow.astype(float)
    if np.any(np.abs(values) >= 2**31):
        raise DataError("a value is outside R's integer range: use trunc()")
    return Numbers(np.trunc(values), "integer")


@formula_function("as.logical")
def _as_logical(x: object) -> Numbers:
    if isinstance(x, Numbers):
        return logical(x.values != 0, np.isnan(x.values))
    factor = as_factor(x)
    return Numbers(np.array([*(_TRUTH.get(level, np.nan) for level in factor.levels), np.nan])[factor.codes], "logical")


@formula_function("nrow", "NROW")
def _nrow(x: Any) -> Numbers:
    return scalar(len(x if isinstance(x, pd.DataFrame) else vector(x)), "integer")


def _counted(count: float) -> int:
    if not 0 <= count <= MAX_SEQUENCE:
        raise DataError(f"a sequence must have from 0 to {MAX_SEQUENCE:,} values, not {count:.0f}")
    return int(count)


def sequence(first: float, last: float) -> Numbers:
    """R's `first:last`."""
    steps = np.arange(_counted(abs(last - first) + 1 + 1e-10)) * (1 if last >= first else -1)
    return Numbers(first + steps.astype(float), "integer" if first.is_integer() else "double")


@formula_function("seq")
def _seq(
    from_: float = 1.0, to: float | None = None, by: float | None = None, length_out: int | None = None
) -> Numbers:
    if length_out is not None:
        if to is not None and by is not None:
            raise DataError("too many arguments: give two of 'to', 'by' and 'length.out'")
        if to is not None:
            return Numbers(np.linspace(from_, to, _counted(length_out)))
        return Numbers(from_ + np.arange(_counted(length_out)) * (1.0 if by is None else by))
    if to is None:
        from_, to = 1.0, from_
    if by is None:
        return sequence(from_, to)
    if by == 0 or (to - from_) / by < 0:
        raise DataError("'by' is zero or has the wrong sign")
    values = from_ + np.arange(_counted((to - from_) / by + 1 + 1e-10)) * by
    return Numbers(np.minimum(values, to) if by > 0 else np.maximum(values, to))


formula_function("seq_along", pools_rows=True)(lambda along_with: sequence(1.0, float(len(vector(along_with)))))


@formula_function("rep")
def _rep(x: object, times: object = None, length_out: int | None = None, each: int = 1) -> Vector:
    source = vector(x)
    _counted(len(source) * each)
    positions = np.repeat(np.arange(len(source)), each)
    if length_out is not None:
        return source.take(np.resize(positions, _counted(length_out)))
    counts = np.ones(1) if times is None else numbers(times).values
    if len(counts) not in (1, len(positions)) or not np.all(counts >= 0):
        raise DataError("invalid 'times' argument")
    _counted(counts.mean() * len(positions))
    whole = counts.astype(int)
    return source.take(np.tile(positions, whole[0]) if len(whole) == 1 else np.repeat(positions, whole))


@formula_function("seq_len")
def _seq_len(length_out: int) -> Numbers:
    return Numbers(np.arange(1.0, _counted(length_out) + 1), "integer")


@formula_function("which")
def _which(x: object) -> Numbers:
    return Numbers(np.flatnonzero(numbers(x).values == 1).astype(float) + 1, "integer")


@formula_function("complete.cases")
def _complete_cases(x: object, *others: object) -> Numbers:
    masks = (
        p.isna().any(axis=1).to_numpy() if isinstance(p, pd.DataFrame) else vector(p).missing() for p in (x, *others)
    )
    return logical(~np.any(np.broadcast_arrays(*recycled(*masks)), axis=0))
