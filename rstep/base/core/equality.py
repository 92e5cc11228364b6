"""Whether two values are the same, or nearly so."""

from typing import Any

import numpy as np

from rstep.arguments import flag, number
from rstep.base.core.containers import form, is_recursive, items_of
from rstep.base.core.labels import labels
from rstep.base.core.vectors import plain
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.number_format import format_number
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.kinds import rows_of
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.values import Factor, Numbers, Text, Vector, is_undefined, text


@r_function()
def all_equal(
    target: Any, current: Any, tolerance: float = 1.5e-8, *, check_attributes: bool = True, check_names: bool = True
) -> Any:
    """True if two vectors or matrices are nearly equal, and else R's account of how they differ.

    Examples:
        >>> R.print(R.all_equal(1, 1.1))
        [1] "Mean relative difference: 0.1"
    """
    if form(target) != "atomic" or form(current) != "atomic":
        raise DataError("all_equal takes vectors and matrices: compare a list's parts one by one, or use identical")
    a, b = atomic(target), atomic(current)
    if (kind := _kind(a.values)) is None or kind != _kind(b.values):
        raise DataError("all_equal takes two of numbers, of text or of logicals: convert them first")
    found = []
    is_plain = all(len(side.shape) == 1 and not side.is_table for side in (a, b))
    if not is_plain and _layout(a, check_attributes) != _layout(b, check_attributes):
        raise DataError("the dimensions, their names or the classes differ, which rstep cannot word as R does")
    if is_plain and flag("check_attributes", check_attributes) and flag("check_names", check_names):
        found += _of_names(a, b)
    found += _of_values(a.values, b.values, kind, number("tolerance", tolerance, 0))
    return plain(text(found)) if found else True


def _kind(values: Vector) -> str | None:
    if isinstance(values, Numbers) and not values.clock:
        return "logical" if values.kind == "logical" else "numeric"
    return "text" if isinstance(values, Text) else None


def _layout(x: Atomic, with_names: bool) -> object:
    """Return the dimensions, class and labels that two arrays must share to be compared."""
    names = [(labels(axis), x.is_table and getattr(axis, "name", None)) for axis in x.labels]
    return x.shape, x.is_table, with_names and names


def _of_names(a: Atomic, b: Atomic) -> list[str]:
    """Return R's lines on how the names of two vectors differ."""
    own, other = labels(a.names), labels(b.names)
    if own is None or other is None:
        sides = ("target", "current") if other is None else ("current", "target")
        return [] if own is other else ["names for {} but not for {}".format(*sides)]
    shared = min(len(own), len(other))
    return [f"Names: {line}" for line in _of_values(text(own[:shared]), text(other[:shared]), "text", 0)]


def _of_values(a: Any, b: Any, kind: str, tolerance: float) -> list[str]:
    """Return R's lines on how the lengths, gaps and values of two vectors differ."""
    found, shared = [], min(len(a), len(b))
    if len(a) != len(b):
        lengths = f"({len(a)}, {len(b)}) differ"
        if kind == "numeric":
            return [f"Numeric: lengths {lengths}"]
        how = f"string compare on first {shared}" if kind == "text" else f"comparison on first {shared} components"
        found.append(f"Lengths {lengths} ({how})")
        a, b = a.take(np.arange(shared)), b.take(np.arange(shared))
    if (a.missing() != b.missing()).any():
        return [*found, f"'is.NA' value mismatch: {b.missing().sum()} in current {a.missing().sum()} in target"]
    differ = (a.values != b.values) & ~a.missing()
    if not (count := differ.sum()):
        return found
    if kind != "numeric":
        what = "string" if kind == "text" else "element"
        return [*found, f"{count} {what} {'mismatches' if count > 1 else 'mismatch'}"]
    gap, size = np.abs(a.values[differ] - b.values[differ]).mean(), np.abs(a.values[differ]).mean()
    is_relative = tolerance < size < np.inf
    gap = gap / size if is_relative else gap
    how = "relative" if is_relative else "absolute"
    return [] if gap <= tolerance else [f"Mean {how} difference: {format_number(gap)}"]


def _essence(x: Any) -> Any:
    """Return all that `identical` looks at, as plain values that `==` can compare."""
    if is_recursive(x):
        items, names = items_of(x)
        rows = labels(rows_of(from_other_library(x))) if form(x) == "frame" else None
        return form(x), names, rows, [_essence(item) for item in items]
    if form(x) != "atomic":
        return id(x)
    found = atomic(x)
    match found.values:
        case Factor(codes, levels, ordered):
            content: Any = codes.tolist(), levels, ordered
        case Text(words):
            content = words.tolist()
        case Numbers(values, kind, clock=clock) as own:
            gaps = np.isnan(values)
            content = kind, clock, values[~gaps].tolist(), gaps.tolist(), is_undefined(own).tolist()
    titles = [getattr(axis, "name", None) for axis in found.labels] if found.is_table else None
    return found.shape, titles, [labels(axis) for axis in found.labels], content


@r_function(gives="truth")
def identical(x: Any, y: Any) -> bool:
    """Whether the two have the same type, values and names.

    Examples:
        >>> R.print(R.identical([1, 2], R.c(a=1, b=2)))
        [1] FALSE
    """
    return bool(_essence(x) == _essence(y))
