"""Taking a value apart for a loop, and gathering the loop's results into a vector, a matrix or a list."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.containers import r_list
from rstep.base.core.labels import as_index
from rstep.base.core.special_matrices import MatrixOfLists
from rstep.base.core.vectors import combine, plain
from rstep.errors import DataError
from rstep.formulas.formula import Formula
from rstep.number_format import NA, is_na
from rstep.printing.plain_values import axis_labels, list_parts
from rstep.vectors.atomic import Atomic, as_array, atomic, flat
from rstep.vectors.kinds import form_of
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_text

Names = Sequence[str] | None


_BARE = (({float, np.float64}, float), ({np.int64}, np.int64), ({bool, np.bool_}, bool), ({str}, object))


def looped_over(x: Any, text_as_names: bool = False) -> tuple[list[Any], Names]:
    """Return the elements to loop over, and their names. With `text_as_names`, unnamed text names itself."""
    if form_of(x) == "frame":
        return [column for _, column in x.items()], [str(name) for name in x.columns]
    if form_of(x) == "list":
        parts = list_parts(x)
        return [item for _, item in parts], [name for name, _ in parts] if any(name for name, _ in parts) else None
    found = atomic(x)
    array = as_array(found.values)
    is_plain = isinstance(array, np.ndarray) and not found.values.missing().any()
    items = list(array) if is_plain else [plain(found.values.take(np.array([i]))) for i in range(len(found))]
    if found.names is not None:
        return items, axis_labels(found.names)
    return items, list(found.values.values) if text_as_names and isinstance(found.values, Text) else None


def unlisted(parts: Iterable[Atomic]) -> Vector:
    """Concatenate the parts as `unlist` does, so that dates lose their class."""
    vectors = [part.values for part in parts]
    values = combine(*untyped_gaps([replace(v, clock=None) if getattr(v, "clock", None) else v for v in vectors]))  # type: ignore[arg-type]
    return Numbers(np.empty(0), "logical") if values is None else values


def untyped_gaps(parts: Sequence[Vector]) -> Sequence[Vector]:
    """Make an integer of each lone NA among integers. Python has no single integer NA, so it came as a double."""
    if not any(isinstance(part, Numbers) and part.kind == "integer" for part in parts):
        return parts
    are_gaps = (isinstance(part, Numbers) and len(part) == 1 and is_na(part.values[0]) for part in parts)
    return [Numbers(np.array([NA]), "integer") if gap else part for part, gap in zip(parts, are_gaps, strict=True)]


def bare_values(results: Sequence[Any]) -> Vector | None:
    """Return results as one vector if all are single values of one type, which spares converting each."""
    types = set(map(type, results))
    for alike, dtype in _BARE:
        if types and types <= alike:
            return flat(np.array(results, dtype=dtype))
    return None


def single_values(results: Sequence[Any]) -> Vector | None:
    """Return results as one vector if each is a single value."""
    if (bare := bare_values(results)) is not None:
        return bare
    parts = [atomic(result) for result in results if form_of(result) == "atomic"]
    return unlisted(parts) if len(parts) == len(results) and all(len(part) == 1 for part in parts) else None


def simplified(results: list[Any], names: Names) -> Any:
    """Return a vector if each result is one value, a matrix if they are equally long, and else a list."""
    if bare := bare_values(results):
        return plain(bare, [None if name == "<NA>" else name for name in names] if names and any(names) else None)
    if any(isinstance(result, Formula) for result in results):  # A formula is text to Python, but not to R.
        return r_list(results, names)
    if results and all(form_of(result) == "atomic" for result in results):
        parts = [atomic(result) for result in results]
        lengths = set(map(len, parts))
        if lengths == {1}:
            inner = ["" if part.names is None else axis_labels(part.names)[0] for part in parts]
            outer = ["<NA>" if name is None else name for name in names or [""] * len(parts)]
            labels = [".".join(filter(None, pair)) for pair in zip(outer, inner, strict=True)]
            known = [None if label == "<NA>" else label for label in labels]
            return Atomic.of(unlisted(parts), as_index(known if any(labels) else None)).to_python()
        if len(lengths) == 1 and lengths != {0}:
            return as_columns(parts, parts[0].names, as_index(names)).to_python()
    elif results and all(form_of(result) in ("atomic", "list", "frame") for result in results):
        lengths = {len(looped_over(result)[0]) for result in results}
        if len(lengths) == 1 and min(lengths) > 1:
            rows = looped_over(results[0])[1]
            return MatrixOfLists([looped_over(result)[0] for result in results], rows, names)
        if lengths == {1}:
            raise DataError("R would join these lists of one part into one list: use lapply, or return vectors")
    return r_list(results, names)


def as_columns(parts: list[Atomic], rows: pd.Index | None, columns: pd.Index | None) -> Atomic:
    values = unlisted(parts)
    axes = tuple(None if axis is None else as_index(axis_labels(axis)) for axis in (rows, columns))
    return Atomic(as_text(values) if isinstance(values, Factor) else values, (len(parts[0]), len(parts)), axes)
