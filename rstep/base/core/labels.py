"""The names of elements and rows, as R's text and as pandas' indexes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from rstep.printing.labels import row_names
from rstep.vectors.labels import object_index
from rstep.vectors.pandas_storage import listed

Names = list[str | None]


def labels(index: pd.Index | Names | None) -> Names | None:
    """Return an index as the names that R would have, with None for NA."""
    if not isinstance(index, pd.Index):
        return index
    if index.dtype.kind == "O" and set(map(type, text := listed(index))) == {str}:
        return text
    if isinstance(index, pd.MultiIndex) or not index.hasnans:
        return list(row_names(index))
    return [None if gap else name for name, gap in zip(row_names(index), index.isna(), strict=True)]


def as_index(names: Iterable[str | None] | None) -> pd.Index | None:
    """Return names as an index of objects, or None for None."""
    return None if names is None else object_index(names)


def made_unique(names: Iterable[str | None], separator: str = ".") -> Names:
    """Number each repeat of a name, as R's `make.unique` does."""
    given = ["NA" if name is None else name for name in names]
    taken, result = set(given), []
    if len(taken) == len(given):
        return list(given)
    last: dict[str, int] = {}
    for name in given:
        number = last.get(name, -1) + 1
        new = f"{name}{separator}{number}" if number else name
        while number and new in taken:
            number += 1
            new = f"{name}{separator}{number}"
        last[name] = number
        taken.add(new)
        result.append(new)
    return list(result)


def row_index(names: Names) -> pd.Index:
    """Return row names as an index, which holds integers from 0 if all the names are row numbers."""
    if all(name and name.isascii() and name.isdecimal() and name[0] != "0" and len(name) < 10 for name in names):
        return pd.Index(np.array(names, dtype=np.int64) - 1)
    return pd.Index(names, dtype=object)
