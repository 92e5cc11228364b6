"""Joining values into a vector or a list."""

from typing import Any

import numpy as np

from rstep.base.core.containers import form, is_recursive, items_of, r_list
from rstep.base.core.dots import Named, in_order
from rstep.base.core.indexing import at
from rstep.base.core.labels import Names, labels
from rstep.base.core.shapes import length
from rstep.base.core.special_matrices import MatrixOfLists
from rstep.base.core.vectors import coded, concatenated, elements, of_scalars, one_count, plain
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.vectors.atomic import atomic
from rstep.vectors.values import Vector


def _under(tag: str | None, own: Names, count: int) -> Names:
    """Return the names of values that came as one argument, `a`: a.x for a named one, else a1 and a2, or a if alone."""
    if not tag:
        return own
    names: Names = []
    for number, name in enumerate(own, 1):
        if name == "":
            names.append(tag if count == 1 else f"{tag}{number}")
        else:
            names.append(f"{tag}.{'NA' if name is None else name}")
    return names


@r_function(rows="each", only_if=lambda _, dots: len(dots) == 1)
def c(*values: Any, use_names: bool = True, **named: Any) -> Any:
    """The values end to end: a vector of the widest type among them, or a list if one is a list.

    Examples:
        >>> R.print(R.c(1, [2, 3], True))
        [1] 1 2 3 1
    """
    if not named and (whole := of_scalars(values)) is not None:
        return plain(whole)
    given = [(tag, value) for tag, value in in_order(values, named) if value is not None]
    if not given:
        return None
    as_list = any(form(value) != "atomic" for _, value in given)
    parts: list[Any] = []
    owns: list[Names | None] = []
    for _, value in given:
        if not as_list:
            found = atomic(value)
            part: Any = found.values
            own = labels(found.names)
        elif form(value) == "atomic":
            found = atomic(value)
            part, own = elements(coded(found.values)), labels(found.names)
        else:
            part, own = items_of(value) if is_recursive(value) else ([value], None)
        parts.append(part)
        owns.append(own)
    names = None
    sides = list(zip(given, owns, map(len, parts), strict=True))
    if use_names and any(count and (tag or own) for (tag, _), own, count in sides):
        names = [name for (tag, _), own, count in sides for name in _under(tag, own or [""] * count, count)]
    return r_list([item for part in parts for item in part], names) if as_list else plain(concatenated(parts), names)


@r_function()
def list_(*values: Any, **named: Any) -> Any:
    """R's `list`: a dict if any value has a name.

    Examples:
        >>> R.list_(a=1, b="x")
        {'a': 1, 'b': 'x'}
    """
    given = in_order(values, named)
    names = [name or "" for name, _ in given]
    return r_list([value for _, value in given], names if any(names) else None)


def _untagged(x: Any) -> int:
    """Count the values to which no list within `x` gives a name."""
    if not is_recursive(x):
        return len(atomic(x))
    items, tags = items_of(x)
    return sum(_untagged(item) for tag, item in zip(tags or [""] * len(items), items, strict=True) if tag == "")


def _leaves(x: Any, use_names: bool) -> tuple[list[Vector], Names, bool]:
    """Return the vectors within a list, the names of their values, and whether anything had a name."""
    if not is_recursive(x):
        if form(x) != "atomic":
            raise DataError(f"unlist cannot make a vector of a {type(x).__name__}: take its parts first")
        found = atomic(x)
        return [found.values], (labels(found.names) or [""] * len(found)) if use_names else [], found.names is not None
    items, tags = items_of(x)
    if (whole := of_scalars(items)) is not None:
        return [whole], ["NA" if tag is None else tag for tag in tags or [""] * len(items)], tags is not None
    vectors: list[Vector] = []
    names: Names = []
    has_names = tags is not None
    for tag, item in zip(tags or [""] * len(items), items, strict=True):
        if item is not None:
            inner, own, is_named = _leaves(item, use_names)
            vectors += inner
            names += own if tag == "" else _under("NA" if tag is None else tag, own, _untagged(item))
            has_names |= is_named
    return vectors, names, has_names


@r_function()
def unlist(x: Any, recursive: bool = True, use_names: bool = True) -> Any:
    """All the values in a list or frame, as one vector.

    Examples:
        >>> R.print(R.unlist({"a": 1, "b": [2, 3]}))
         a b1 b2
         1  2  3
    """
    if isinstance(x, MatrixOfLists):
        x = r_list(x.cells)
    if not is_recursive(x):
        return x
    if not recursive:
        items, tags = items_of(x)
        return c(*map(Named, [tag or "" for tag in tags], items) if tags else items, use_names=use_names)
    vectors, names, has_names = _leaves(x, use_names)
    return plain(concatenated(vectors), names if has_names and use_names and names else None) if vectors else None


@r_function()
def append(x: Any, values: Any, after: Any = None) -> Any:
    """`x` with the values put in after a position, or at its end.

    Examples:
        >>> R.print(R.append([1, 2, 3], 9, after=1))
        [1] 1 9 2 3
    """
    count = int(length(x))
    place = count if after is None else one_count("after", after)
    if place == 0 or place >= count:
        return c(values, x) if place == 0 else c(x, values)
    return c(at(x, np.arange(1, place + 1)), values, at(x, np.arange(place + 1, count + 1)))
