"""Indexing in a formula or a `subset`. It is R's, but refuses what would more likely be a slip of a Python user's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.subscripts import picked
from rstep.errors import DataError, did_you_mean, quoted
from rstep.numerics.arrays import Positions
from rstep.vectors.conversion import is_survival_times
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_numeric, as_text, numbers


def positions(selector: object, count: int, names: Any = ()) -> Positions:
    """Return the 0-based positions that R's `x[selector]` picks, with -1 for NA. Among names, a factor is text."""
    if isinstance(selector, Text) or (isinstance(selector, Factor) and len(names)):
        known = [str(name) for name in names]
        found = picked(as_text(selector), count, pd.Index(known, dtype=object))
        if absent := found.added:
            raise DataError(f"{quoted(absent)} not found.{did_you_mean(str(absent[0]), known)}")
        return found.places
    chosen = as_numeric(selector) if isinstance(selector, Factor) else numbers(selector).flat()
    if chosen.kind == "logical":
        if not len(chosen) or count % len(chosen):
            raise DataError(f"lengths differ: {len(chosen)} logical values for {count} rows")
    elif not np.all((np.abs(chosen.values) >= 1) & (np.abs(chosen.values) < count + 1)):
        raise DataError(f"positions count from 1 to {count}, as in R; or give True and False values")
    elif np.any(chosen.values < 0) and np.any(chosen.values > 0):
        raise DataError("positive and negative positions cannot be mixed")
    return picked(chosen, count).places


def part_of(target: Any, operator: str, selectors: list[object]) -> object:
    """Index as R's `$`, `[[` and `[` do. An empty selector is None. Only data is reachable, never an attribute."""

    def present(selector: object, count: int, names: Any = ()) -> Positions:
        found = np.arange(count) if selector is None else positions(selector, count, names)
        if np.any(found < 0):
            raise DataError("an index has missing values")
        return found

    if is_survival_times(target) and operator == "[" and selectors and all(each is None for each in selectors[1:]):
        return target.with_rows(target.to_numpy()[present(selectors[0], len(target))])
    if isinstance(target, pd.DataFrame | Mapping) and len(selectors) in (1, 2):
        keys = list(target)
        columns = present(selectors[-1], len(keys), keys)
        if len(columns) == 1 and keys.count(keys[columns[0]]) > 1:
            raise DataError(f"the frame has several columns called {quoted([keys[columns[0]]])}: rename them")
        if len(selectors) == 1 and len(columns) == 1 and operator != "[":
            return target[keys[columns[0]]]
        if isinstance(target, pd.DataFrame) and operator == "[":
            rows = present(selectors[0] if len(selectors) == 2 else None, len(target), target.index)
            return target.iloc[rows, columns[0] if len(selectors) == 2 and len(columns) == 1 else columns]
    elif isinstance(target, Numbers) and target.values.ndim == 2 and len(selectors) == 2:
        names = target.column_names
        columns = present(selectors[1], target.values.shape[1], names or ())
        matrix = target.take(present(selectors[0], len(target))).rearranged(lambda array: array[:, columns])
        if len(columns) == 1:
            return matrix.flat()
        return replace(matrix, column_names=names and tuple(names[column] for column in columns))
    elif isinstance(target, Vector) and len(selectors) == 1 and operator != "$":
        if isinstance(selectors[0], Text):
            raise DataError(
                "a vector that a formula computes has no names to look up: use match(), or index a Series of your own"
            )
        flat = target.flat() if isinstance(target, Numbers) else target
        return flat.take(present(selectors[0], len(flat)))
    raise DataError(f"invalid use of {operator}: it takes columns of a frame or dict, or elements of an array")
