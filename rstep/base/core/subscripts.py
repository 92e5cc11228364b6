"""The places that an index of R's picks."""

from math import prod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.base.core.containers import form
from rstep.base.core.labels import Names, labels
from rstep.base.core.vectors import are_inside, coded
from rstep.errors import DataError, did_you_mean
from rstep.numerics.arrays import Positions
from rstep.printing.plain_values import axis_labels
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.conversion import array_behind
from rstep.vectors.kinds import as_data, keys_of
from rstep.vectors.outline import Outline
from rstep.vectors.values import Numbers, Text, Vector

_FARTHEST = 2**53
_FEW = 50  # If fewer than one name in this many is wanted, pandas looks each up.


class Picked(NamedTuple):
    """The places that an index picks, and what an assignment to them would add."""

    places: Positions  # From 0, with -1 for NA. They may lie past the end.
    size: int  # The length that a vector has after a replacement there
    added: Names | None = None  # Of an index of names, those that are new


def is_position(index: Any) -> bool:
    """Return whether an index is one positive integer."""
    return type(index) in (int, np.int64) and 0 < index < _FARTHEST


def cell_of(array: np.ndarray, indices: tuple[Any, ...]) -> tuple[int, ...] | None:
    """Return NumPy's index of one cell, as loops ask for it, or None unless each index is a position inside."""
    if len(indices) == array.ndim == 1:
        return (indices[0] - 1,) if is_position(indices[0]) and indices[0] <= len(array) else None
    if len(indices) == array.ndim == 2 and is_position(row := indices[0]) and is_position(column := indices[1]):
        return (row - 1, column - 1) if row <= len(array) and column <= array.shape[1] else None
    return None


def picked(index: Any, count: int, names: pd.Index | Names | None = None) -> Picked:
    """Resolve an index of positions, names or logicals, or `...` for all, among `count` elements."""
    if index is ...:
        return Picked(np.arange(count), count)
    if is_position(index):
        return Picked(np.array([index - 1]), max(count, int(index)))
    if type(index) in (int, np.int64) and -count <= index < 0:
        return Picked(np.concatenate([np.arange(-index - 1), np.arange(-index, count)]), count)
    array = array_behind(index)
    if type(array) is np.ndarray and array.ndim == 1:
        if array.dtype == bool and len(array) == count:
            return Picked(np.flatnonzero(array), count)
        if array.dtype == np.intp and are_inside(places := array - 1, count):
            return Picked(places, count)
    if isinstance(index, slice) or form(index) not in ("atomic", "NULL"):
        raise DataError(f"invalid subscript type ({type(index).__name__}): give positions, names, logicals or ...")
    chosen = coded(atomic(index, "index").values)
    if isinstance(chosen, Text):
        wanted = chosen.values.tolist()
        if isinstance(names, pd.Index) and count > _FEW * len(wanted) > 0 and _has_each_once(names, wanted):
            return Picked(np.array([names.get_loc(name) for name in wanted]), count, [])
        return _by_name(wanted, labels(names) or [], count)
    assert isinstance(chosen, Numbers)
    values = chosen.values
    if chosen.kind == "logical":
        size = max(count, len(values))
        if 0 < len(values) < size:
            values = np.resize(values, size)
        return Picked(np.where(np.isnan(values), -1, np.arange(len(values)))[values != 0], size)
    if len(values) and values.min() >= 1 and (last := values.max()) < _FARTHEST:
        return Picked(values.astype(np.intp) - 1, max(count, int(last)))
    values = np.where(np.isfinite(values), np.trunc(values), np.nan)
    if (values < 0).any():
        if not (values <= 0).all():
            raise DataError("can't mix negative subscripts with positive or missing ones")
        is_kept = np.ones(count + 1, bool)
        is_kept[(-values[values >= -count]).astype(np.intp)] = False
        return Picked(np.flatnonzero(is_kept[1:]), count)
    places = np.minimum(np.nan_to_num(values[values != 0]), _FARTHEST).astype(np.intp) - 1
    return Picked(places, max(count, int(places.max(initial=-1)) + 1))


def _has_each_once(names: pd.Index, wanted: Names) -> bool:
    return names.inferred_type == "string" and names.is_unique and all(name and name in names for name in wanted)


def _by_name(wanted: Names, names: Names, count: int) -> Picked:
    """Find the first element of each name. A name that is absent gets a new place past the end."""
    known = dict(zip(reversed(names), range(len(names) - 1, -1, -1), strict=True))
    for blank in ("", None):  # These match nothing.
        known.pop(blank, None)
    places, added = [], []
    for name in wanted:
        if name not in known:
            added.append(name)
        places.append(known.get(name or "", count + len(added) - 1))
        if name:
            known[name] = places[-1]
    return Picked(np.array(places, dtype=np.intp), count + len(added), added)


def places_along(
    index: Any, count: int, names: pd.Index | Names | None, fault: str = "subscript out of bounds"
) -> Positions:
    """Return the places that an index picks along a dimension. One past the end is an error, as it cannot grow."""
    found = picked(index, count, names)
    if found.added:
        hint = did_you_mean(str(found.added[0]), [name for name in labels(names) or [] if name])
        raise DataError(f"{fault}: there is no {found.added[0]!r}.{hint}")
    if found.size > count:
        raise DataError(f"{fault}: the index reaches {found.size}, and there are {count}")
    return found.places


def crossing(x: Atomic | Outline, indices: tuple[Any, ...]) -> list[Positions]:
    """Return the places that each index picks along its dimension."""
    if len(indices) != len(x.shape):
        raise DataError(f"incorrect number of dimensions: {len(indices)} indices for {len(x.shape)}")
    return list(map(places_along, indices, x.shape, x.labels))


def cells(shape: tuple[int, ...], axes: list[Positions]) -> Positions:
    """Return the places in an array's vector of values at which those along its dimensions cross, with -1 for NA."""
    places = axes[0]
    for axis, chosen in enumerate(axes[1:], 1):
        crossed = places + chosen[:, None] * prod(shape[:axis])
        crossed[chosen < 0] = crossed[:, places < 0] = -1
        places = crossed.ravel()
    return places


def in_vector(x: Atomic | Outline, index: Any) -> Picked:
    """Resolve a lone index. Into a matrix, that may be a matrix of rows and columns."""
    if len(x.shape) > 1 and index is not ... and form(index) == "atomic":
        pairs = atomic(index)
        if pairs.shape[1:] == (len(x.shape),) and getattr(pairs.values, "kind", None) != "logical":
            if len(x.shape) > 2:
                raise DataError("a matrix cannot index a table of more than two dimensions here: give each index")
            return Picked(_paired(x, pairs.values), len(x))
    return picked(index, len(x), x.names)


def _paired(x: Atomic | Outline, pairs: Vector) -> Positions:
    """Return the places of the cells that a matrix of rows and columns names."""
    sides = [pairs.take(half) for half in np.split(np.arange(len(pairs)), 2)]
    if isinstance(pairs, Numbers):
        first, second = np.split(np.trunc(pairs.values), 2)
        if np.any(pairs.values <= -1):
            raise DataError("negative values are not allowed in a matrix subscript")
        sides = [side.take(np.flatnonzero((first != 0) & ((second != 0) | np.isnan(first)))) for side in sides]
        sides[1] = Numbers(np.where(sides[0].missing(), np.nan, sides[1].values))  # type: ignore[union-attr]
    rows, columns = map(places_along, sides, x.shape, x.labels)
    return np.where((rows < 0) | (columns < 0), -1, rows + columns * x.shape[0])


def single(index: Any, count: int, names: pd.Index | Names | None) -> Picked:
    """Resolve the index of `[[`, which must pick one element. TRUE counts as 1."""
    if is_position(index):
        return picked(index, count)
    chosen = coded(atomic(index, "index").values)
    if len(chosen) == 1:
        found = picked(Numbers(chosen.values) if isinstance(chosen, Numbers) else chosen, count, names)
        if len(found.places) == 1:
            return found
    raise DataError("attempt to select more or less than one element: [[ takes one position or name")


def as_indexed(x: Any, indices: tuple[Any, ...]) -> Any:
    """Read a result of pandas in the way in which a lone index of names can find something in it.

    A pivoted frame that passes for a table is then a frame, and the keys of a `groupby` are a column's names.
    """
    is_titled = isinstance(x, pd.Series | pd.DataFrame) and x.index.name is not None
    if not (is_titled and len(indices) == 1 and is_text(indices[0])):
        return x
    if isinstance(x, pd.DataFrame):
        return as_data(x)
    return x if (keys := keys_of(x)) is None else Atomic.of(atomic(x).values, axis_labels(keys)).to_python()


def is_text(index: Any) -> bool:
    is_numeric = isinstance(index, np.ndarray) and index.dtype.kind in "bif"
    if is_numeric or type(index) in (str, int) or form(index) != "atomic":
        return type(index) is str
    return len((found := Outline(index)).shape) == 1 and found.is_text


def partly_matched(name: str | None, names: Names) -> int:
    """Return the place of the name, or else of the only one that starts with it, or else -1."""
    if not name:
        return -1
    if name in names:
        return names.index(name)
    starting = [place for place, full in enumerate(names) if full and full.startswith(name)]
    return starting[0] if len(starting) == 1 else -1
