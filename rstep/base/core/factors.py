"""Making and rearranging factors."""

from dataclasses import replace
from itertools import pairwise, product
from math import prod
from typing import Any

import numpy as np

from rstep.base.core.contrast_matrices import Contrasts, contr_treatment, contrasts_for
from rstep.base.formula_table import TransformState, formula_function
from rstep.errors import DataError, quoted
from rstep.number_format import format_g
from rstep.numerics.arrays import Floats
from rstep.vectors.comparison import against_breaks
from rstep.vectors.conversion import to_python
from rstep.vectors.values import (
    Factor,
    Numbers,
    Text,
    Vector,
    as_factor,
    as_text,
    check_levels,
    merged_factor,
    numbers,
    recycled,
    single_number,
    vector,
)

_MOST_CELLS = 1_000_000
_MISSING = Numbers(np.array([np.nan]), "logical")


@formula_function("as.factor")
def _as_factor(x: object) -> Factor:
    check_levels(x, "the factor")
    return as_factor(x)


formula_function("as.ordered")(lambda x: replace(_as_factor(x), ordered=True))


@formula_function("factor")
def _factor(
    x: object,
    levels: object = None,
    labels: object = None,
    exclude: object = _MISSING,
    ordered: bool | None = None,
    *,
    state: TransformState,
) -> Factor:
    factor = _as_factor(x) if levels is None else as_factor(x)
    excluded = [] if exclude is None else list(as_text(exclude).values)
    wanted = (
        [*factor.used_levels(), *[None] * int(factor.missing().any())] if levels is None else as_text(levels).values
    )
    kept = [level for level in wanted if level not in excluded]
    if labels is not None:  # They are paired with the levels by position, so those must be the fitted ones.
        fitted = state.setdefault("levels", kept)
        if strangers := set(kept).difference(fitted):
            raise DataError(f"the factor has new levels {quoted(sorted(strangers, key=str))}, which have no 'labels'")
        kept = fitted
    if len(set(kept)) < len(kept):
        raise DataError("a factor level is duplicated in 'levels'")
    if None in kept:
        factor = _with_missing_level(factor)
    factor = factor.with_levels("NA" if level is None else level for level in kept)
    names = list(factor.levels if labels is None else as_text(labels).values)
    if len(names) == 1 and len(kept) > 1:
        names = [f"{names[0]}{number}" for number in range(1, len(kept) + 1)]
    if len(names) != len(kept):
        raise DataError(f"invalid 'labels': {len(names)} labels for {len(kept)} levels")
    return merged_factor(factor.codes, names, factor.ordered if ordered is None else ordered)


@formula_function("droplevels")
def _droplevels(x: object) -> Factor:
    return _factor(x, state={})


@formula_function("addNA")
def _with_missing_level(x: object) -> Factor:
    factor = as_factor(x)
    if "NA" in factor.levels:
        raise DataError('missing values cannot get a level of their own, as there is a level called "NA"')
    return Factor(np.where(factor.missing(), len(factor.levels), factor.codes), (*factor.levels, "NA"), factor.ordered)


@formula_function("ordered")
def _ordered(
    x: object, levels: object = None, labels: object = None, exclude: object = _MISSING, *, state: TransformState
) -> Factor:
    return _factor(x, levels, labels, exclude, ordered=True, state=state)


def _with_fitted_levels(x: object, state: TransformState) -> Factor:
    """The fitted levels first, even if these rows lack some."""
    factor = as_factor(x)
    return factor.with_levels(dict.fromkeys([*state.setdefault("levels", factor.levels), *factor.levels]))


@formula_function("relevel")
def _relevel(x: object, ref: object, *, state: TransformState) -> Factor:
    if isinstance(x, Numbers) or as_factor(x).ordered:
        raise DataError("'relevel' only for unordered factors: write relevel(factor(x, ordered = FALSE), ref)")
    factor = _with_fitted_levels(x, state)
    if isinstance(ref, Text) and len(ref) == 1:
        first = ref.values[0]
        if first not in factor.levels:
            raise DataError(f"{quoted([first])} must be an existing level: the levels are {quoted(factor.levels)}")
    else:
        position = int(single_number("ref", ref))
        if not 1 <= position <= len(factor.levels):
            raise DataError(f'ref = {position} must be in 1:{len(factor.levels)}; write "{position}" for that level')
        first = factor.levels[position - 1]
    return factor.with_levels(dict.fromkeys([first, *factor.levels]))


@formula_function("interaction")
def _interaction(x: object, *others: object, drop: bool = False, sep: object = None) -> Factor:
    crossed = cross([as_factor(part) for part in (x, *others)], "." if sep is None else as_text(sep).values[0])
    return _droplevels(crossed) if drop else crossed


def cross(factors: list[Factor], separator: str, first_fastest: bool = True) -> Factor:
    sizes = [len(factor.levels) for factor in factors]
    if 0 in sizes:  # One is missing throughout.
        return Factor(np.full(max(map(len, factors)), -1), ())
    if prod(sizes) > _MOST_CELLS:
        raise DataError(f"the factors have {prod(sizes):,} combinations: the limit is {_MOST_CELLS:,}")
    codes = np.array(np.broadcast_arrays(*recycled(*(factor.codes for factor in factors))))
    combined = np.ravel_multi_index(tuple(np.maximum(codes, 0)), sizes, order="F" if first_fastest else "C")
    direction = -1 if first_fastest else 1
    labels = [separator.join(parts[::direction]) for parts in product(*(f.levels for f in factors[::direction]))]
    return merged_factor(np.where((codes < 0).any(axis=0), -1, combined), labels)


@formula_function("C")
def _with_contrasts(object: Any, contr: Any = None, *, base: int | None = None, state: TransformState) -> Factor:
    if isinstance(object, Numbers):
        raise DataError("object not interpretable as a factor: write factor(x)")
    factor = _with_fitted_levels(object, state)
    if factor.levels != state["levels"]:  # The contrasts have no row for a new level.
        return factor
    chosen: Any = to_python(contr)
    if base is not None:
        if contrasts_for(factor, chosen, "C").name != "contr.treatment":
            raise DataError("'base' belongs to treatment contrasts")
        chosen = contr_treatment(factor.levels, base)
    contrasts: Contrasts = contrasts_for(factor, chosen, "C")
    return replace(factor, contrasts=contrasts)


@formula_function("cut")
def _cut(
    x: object,
    breaks: object,
    labels: object = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
    *,
    state: TransformState,
) -> Vector:
    values, given = numbers(x).values.ravel(), numbers(breaks).values
    edges = _fitted_breaks(values, given[0], state) if len(given) == 1 else np.sort(given[~np.isnan(given)])
    if len(edges) < 2 or not np.all(np.diff(edges) > 0):
        raise DataError("'breaks' are not unique, or fewer than two")
    values, ends = against_breaks(x, edges)
    codes = np.searchsorted(ends, values, "left" if right else "right") - 1
    if include_lowest:
        codes[values == ends[0 if right else -1]] = 0 if right else len(edges) - 2
    codes[codes >= len(edges) - 1] = -1
    if isinstance(labels, Numbers) and labels.kind == "logical" and list(labels.values) == [0]:
        return Numbers(np.where(codes < 0, np.nan, codes + 1.0), "integer")
    names = _interval_labels(edges, dig_lab, right, include_lowest) if labels is None else list(as_text(labels).values)
    if len(names) != len(edges) - 1:
        raise DataError(f"there are {len(edges) - 1} intervals but {len(vector(labels))} 'labels'")
    return merged_factor(codes, names, ordered_result)


def _fitted_breaks(values: Floats, count: float, state: TransformState) -> Floats:
    if not state:
        state["edges"] = _even_breaks(values, count)
    low, high = state["edges"][[0, -1]]
    if (outside := values[(values < low) | (values > high)]).size:
        raise DataError(
            f"{outside[0]:g} is outside the range that cut divided in the fit, {low:g} to {high:g}: fit with breaks "
            "that cover it, such as -Inf and Inf at the ends"
        )
    return state["edges"]


def _even_breaks(values: Floats, count: float) -> Floats:
    present = values[~np.isnan(values)]
    if not 2 <= count <= _MOST_CELLS or not present.size or np.isinf(present).any():
        raise DataError("invalid number of intervals, or no finite range to divide")
    low, high = present.min(), present.max()
    margin = ((high - low) or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, int(count) + 1)
    edges = np.linspace(low, high, int(count) + 1)
    edges[[0, -1]] = low - margin, high + margin
    return edges


def _interval_labels(edges: Floats, fewest_digits: int, right: bool, include_lowest: bool) -> list[str]:
    for digits in range(max(1, fewest_digits), max(12, fewest_digits) + 1):
        ends = [" Inf" if edge == np.inf else format_g(edge, digits).strip() for edge in edges]
        if all(low != high for low, high in pairwise(ends)):
            labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(ends)]
            if include_lowest:
                closed = 0 if right else -1
                labels[closed] = f"[{labels[closed][1:-1]}]"
            return labels
    return [f"Range_{number}" for number in range(1, len(edges))]
