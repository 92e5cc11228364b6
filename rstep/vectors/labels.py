"""Indexes of text labels, which pandas takes longer to make than a small model takes to solve."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from rstep.vectors.pandas_storage import new_index

_MOST_LABELS_KEPT = 200


def label_index(labels: Iterable[str]) -> pd.Index:
    """Return what `pd.Index(labels)` gives. Each caller gets a copy of its own."""
    listed = tuple(labels)
    return new_index(_kept(listed).copy()) if 0 < len(listed) <= _MOST_LABELS_KEPT else pd.Index(list(listed))


def object_index(labels: Iterable[str | None]) -> pd.Index:
    """Return an index that holds the labels as Python's objects."""
    return new_index(np.fromiter(labels, object))


def numbered_rows(numbers: pd.Index) -> pd.Index:
    """Return R's names for picked rows that have only numbers. Row 3 is "3.1" when it comes again, and then "3.2"."""
    ordered = np.sort(rows := numbers.values)
    if not np.count_nonzero(ordered[1:] == ordered[:-1]):
        return numbers
    names = list(map(str, (rows + 1).tolist()))
    times: dict[str, int] = {}
    for place, name in enumerate(names):
        if name in times:
            times[name] += 1
            names[place] = f"{name}.{times[name]}"
        else:
            times[name] = 0
    return object_index(names)


@lru_cache(maxsize=256)
def _kept(labels: tuple[str, ...]) -> Any:
    return pd.Index(list(labels)).values
