"""The places that an index of R's picks."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.base.core.containers import Names, coded, form, labels
from rstep.errors import DataError, did_you_mean
from rstep.numerics.arrays import Positions
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.values import Numbers, Text, Vector

_FARTHEST = 2**53


class Picked(NamedTuple):
    places: Positions  # From 0, with -1 for NA. They may lie past the end.
    size: int  # The length that a vector has after a replacement there
    added: Names | None = None  # Of an index of names, those that are new


def picked(index: Any, count: int, names: pd.Index | None = None) -> Picked:
    if index is ...:
        return Picked(np.arange(count), count)
    if isinstance(index, slice) or form(index) not in ("atomic", "NULL"):
        raise DataError(f"invalid subscript type ({type(index).__name__}): give positions, names, logicals or ...")
    chosen = coded(atomic(index, "index").values)
    if isinstance(chosen, Text):
        return _by_name(list(chosen.values), labels(names) or [], count)
    assert isinstance(chosen, Numbers)
    values = chosen.values
    if chosen.kind == "logical":
        size = max(count, len(values))
        values = np.resize(values, size if len(values) else 0)
        return Picked(np.where(np.isnan(values), -1, np.arange(len(values)))[values != 0], size)
    values = np.where(np.isfinite(values), np.trunc(values), np.nan)
    if np.any(values < 0):
        if not np.all(values <= 0):
            raise DataError("can't mix negative subscripts with positive or missing ones")
        return Picked(np.flatnonzero(~np.isin(np.arange(1, count + 1), -values)), count)
    places = np.minimum(np.nan_to_num(values[values != 0]), _FARTHEST).astype(np.intp) - 1
    return Picked(places, max(count, int(places.max(initial=-1)) + 1))


def _by_name(wanted: Names, names: Names, count: int) -> Picked:
    known = {name: place for place, name in reversed(list(enumerate(names))) if name}
    places, added = [], []
    for name in wanted:
        if name not in known:
            added.append(name)
        places.append(known.get(name or "", count + len(added) - 1))
        if name:
            known[name] = places[-1]
    return Picked(np.array(places, dtype=np.intp), count + len(added), added)


def within(index: Any, count: int, names: pd.Index | None, fault: str = "subscript out of bounds") -> Positions:
    """Along a dimension, which cannot grow."""
    found = picked(index, count, names)
    if found.added:
        hint = did_you_mean(str(found.added[0]), [name for name in labels(names) or [] if name])
        raise DataError(f"{fault}: there is no {found.added[0]!r}.{hint}")
    if found.size > count:
        raise DataError(f"{fault}: the index reaches {found.size}, and there are {count}")
    return found.places


def cells(x: Atomic, indices: tuple[Any, ...]) -> tuple[Positions, list[Positions]]:
    """The flat places at which rows and columns cross, and those rows and columns."""
    if len(indices) != len(x.shape):
        raise DataError(f"incorrect number of dimensions: {len(indices)} indices for {len(x.shape)}")
    rows, columns = map(within, indices, x.shape, x.labels)
    places = np.where((rows[:, None] < 0) | (columns < 0), -1, rows[:, None] + columns * x.shape[0])
    return places.ravel(order="F"), [rows, columns]


def in_vector(x: Atomic, index: Any) -> Picked:
    """With one index. For a matrix, that may be a matrix of rows and columns."""
    if len(x.shape) == 2 and index is not ... and form(index) == "atomic":
        pairs = atomic(index)
        if pairs.shape[1:] == (2,) and getattr(pairs.values, "kind", None) != "logical":
            return Picked(_paired(x, pairs.values), len(x))
    return picked(index, len(x), x.names)


def _paired(x: Atomic, pairs: Vector) -> Positions:
    sides = [pairs.take(half) for half in np.split(np.arange(len(pairs)), 2)]
    if isinstance(pairs, Numbers):
        first, second = np.split(np.trunc(pairs.values), 2)
        if np.any(pairs.values <= -1):
            raise DataError("negative values are not allowed in a matrix subscript")
        sides = [side.take(np.flatnonzero((first != 0) & ((second != 0) | np.isnan(first)))) for side in sides]
        sides[1] = Numbers(np.where(sides[0].missing(), np.nan, sides[1].values))  # type: ignore[union-attr]
    rows, columns = map(within, sides, x.shape, x.labels)
    return np.where((rows < 0) | (columns < 0), -1, rows + columns * x.shape[0])


def single(index: Any, count: int, names: pd.Index | None) -> Picked:
    """For `[[`, where TRUE is 1."""
    chosen = coded(atomic(index, "index").values)
    if len(chosen) == 1:
        found = picked(Numbers(chosen.values) if isinstance(chosen, Numbers) else chosen, count, names)
        if len(found.places) == 1:
            return found
    raise DataError("attempt to select more or less than one element: [[ takes one position or name")


def partly_matched(name: str | None, names: Names) -> int:
    """The place of the name, or else of the only one that starts so, or else -1."""
    if not name:
        return -1
    if name in names:
        return names.index(name)
    starting = [place for place, full in enumerate(names) if full and full.startswith(name)]
    return starting[0] if len(starting) == 1 else -1
