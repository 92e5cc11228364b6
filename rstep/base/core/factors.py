"""Making and rearranging factors, and choosing their contrasts."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.arguments import whole_number
from rstep.base.core.contrast_matrices import contr_treatment, contrasts_for
from rstep.base.core.dots import in_order
from rstep.base.registry import TransformState, for_python, named_as, r_function
from rstep.errors import DataError, DataWarning, quoted, warn
from rstep.number_format import NA
from rstep.vectors import values as vectors
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.conversion import to_python
from rstep.vectors.kinds import form_of
from rstep.vectors.r_attributes import with_contrasts
from rstep.vectors.values import (
    Factor,
    Numbers,
    Text,
    Vector,
    as_text,
    check_levels,
    merged_factor,
    recycled,
    single_number,
    text,
)

MOST_CELLS = 1_000_000
# These give a row its level from that row alone, once the levels of all rows are known.
_OF_LEVELS = {"paired": ("x", "object"), "needs": "levels", "reads_codes": False}


def _in_place_of(found: Atomic, values: Vector) -> Atomic:
    """Return the values with the names of `found`, unless that is a matrix."""
    return replace(found, values=values, is_table=False) if len(found.shape) == 1 else Atomic.of(values)


def _one(x: Any) -> Atomic:
    if form_of(x) == "frame":
        raise DataError("a data frame cannot be one factor: take a column, or use lapply")
    return atomic(x)


def _values(x: Any) -> Any:
    return None if x is None else _one(x).values


def _existing(x: Any, function: str) -> Factor:
    """Return a value that must be a factor already. In a formula, a column of text counts as one."""
    if not isinstance(found := vectors.as_factor(x) if isinstance(x, Text) else _values(x), Factor):
        raise DataError(f"{function} applies only to factors: write factor(x)")
    return found


@r_function(gives="as factor", rows="learnt", **_OF_LEVELS)
@for_python
def factor(
    x: Any = None,
    levels: Any = None,
    labels: Any = None,
    exclude: Any = NA,
    ordered: bool | None = None,
    *,
    state: TransformState | None = None,
) -> Any:
    """A factor, whose levels are by default the sorted values.

    Examples:
        >>> R.print(R.factor([0, 1, 0], labels=["no", "yes"]))
        [1] no  yes no
        Levels: no yes
    """
    found, levels, labels = _one(x), _values(levels), _values(labels)
    if state is not None and levels is None:
        check_levels(found.values, "the factor")
    made = vectors.as_factor(found.values)
    excluded = set() if exclude is None else set(as_text(_values(exclude)).values)
    if levels is not None:
        wanted: Any = as_text(levels).values
    else:
        wanted = [*made.used_levels(), None] if made.missing().any() else made.used_levels()
    kept: list[Any] = [level for level in wanted if level not in excluded]
    if labels is not None and state is not None:  # They pair with the levels by position, so those must be the fit's.
        fitted = state.setdefault("levels", kept)
        if strangers := set(kept).difference(fitted):
            raise DataError(f"the factor has new levels {quoted(sorted(strangers, key=str))}, which have no 'labels'")
        kept = fitted
    if len(set(kept)) < len(kept):
        raise DataError("a factor level is duplicated in 'levels'")
    if None in kept:
        if state is None and labels is None and made.missing().any():
            raise DataError("NA cannot be a level of a pandas factor: put NA in 'exclude', or give it a label")
        made = _with_missing_level(made)
        kept = ["NA" if level is None else level for level in kept]
    made = replace(made.with_levels(kept), ordered=made.ordered if ordered is None else ordered, contrasts=None)
    if labels is None:
        return _in_place_of(found, made)
    names = list(as_text(labels).values)
    if len(names) == 1 and len(kept) > 1:
        names = [f"{names[0]}{number}" for number in range(1, len(kept) + 1)]
    if len(names) != len(kept):
        raise DataError(f"invalid 'labels': {len(names)} labels for {len(kept)} levels")
    return _in_place_of(found, merged_factor(made.codes, names, made.ordered))


_factor = factor.on_r_values  # type: ignore[attr-defined]


@r_function(gives="as factor", rows="learnt", **_OF_LEVELS)
@for_python
def ordered(
    x: Any = None, levels: Any = None, labels: Any = None, exclude: Any = NA, *, state: TransformState | None = None
) -> Any:
    """An ordered factor.

    Examples:
        >>> R.print(R.ordered(["high", "low"], levels=["low", "high"]))
        [1] high low
        Levels: low < high
    """
    return _factor(x, levels, labels, exclude, ordered=True, state=state)


def _conversion(name: str, ordered: bool | None, *docs: str) -> Callable[..., Any]:
    def function(x: Any, *, state: TransformState | None = None) -> Any:
        if isinstance(values := _values(x), Factor) and (values.ordered or not ordered):
            return Atomic.of(x) if isinstance(x, Factor) else x.copy()
        return _factor(x, ordered=ordered, state=state)

    return r_function(gives="as factor", rows="each", **_OF_LEVELS)(for_python(named_as(function, name, *docs)))


_AS = "As `{0}`, but one that is so already keeps its unused levels and its contrasts. It is R's `as.{0}`."
as_factor = _conversion("as_factor", None, _AS.format("factor"), '["b", "a"]', "[1] b a\nLevels: a b")
as_ordered = _conversion("as_ordered", True, _AS.format("ordered"), "[2, 1]", "[1] 2 1\nLevels: 1 < 2")


def _with_missing_level(x: Factor) -> Factor:
    if "NA" in x.levels:
        raise DataError('missing values cannot get a level of their own, as there is a level called "NA"')
    return Factor(np.where(x.missing(), len(x.levels), x.codes), (*x.levels, "NA"), x.ordered)


@r_function(gives="as factor", rows="each", **_OF_LEVELS)
@for_python
def addNA(x: Any, *, state: TransformState | None = None) -> Any:
    """The factor with a last level for its missing values. That is the text "NA", as pandas has no missing level.

    Examples:
        >>> R.print(R.nlevels(R.addNA(["a", "b"])))
        [1] 3
    """
    made = _with_missing_level(vectors.as_factor((found := _one(x)).values))
    if state is None and "NA" in made.used_levels():
        warn('addNA calls its level "NA", where R has a missing label that prints as <NA>', DataWarning)
    return _in_place_of(found, made)


@r_function(gives="unnamed text")
def levels(x: Any) -> Any:
    """The levels of a factor, and None for anything else.

    Examples:
        >>> R.print(R.levels(R.factor(["b", "a"])))
        [1] "a" "b"
    """
    found = atomic(x).values if form_of(x) == "atomic" else None
    return Atomic.of(text(found.levels)).to_python() if isinstance(found, Factor) else None


@r_function(gives="count", reads_names=False)
def nlevels(x: Any) -> np.int64:
    """The number of levels.

    Examples:
        >>> R.print(R.nlevels(R.factor(mtcars["cyl"])))
        [1] 3
    """
    return np.int64(len(atomic(levels(x))))


@r_function("levels<-")
@for_python
def set_levels(x: Any, value: Any) -> Any:
    """R's `levels(x) <- value`. Equal names merge levels. A dict gives the old levels of each new one.

    Examples:
        >>> R.print(R.set_levels(R.factor(["a", "b"]), ["x", "y"]))
        [1] x y
        Levels: x y
    """
    if not isinstance(x, Text) and not isinstance(_values(x), Factor):
        warn("levels change no value of what is not a factor, and are not kept: write factor(x) first", DataWarning)
        return x
    old = _existing(x, "set_levels")
    if isinstance(value, dict):
        renamed = {level: new for new, members in value.items() for level in as_text(flat(members)).values}
        names, order = [renamed.get(level) for level in old.levels], list(value)
    else:
        names = order = list(as_text(_values(value)).values)
    if len(names) < len(old.levels):
        raise DataError(f"number of levels differs: {len(names)} names for {len(old.levels)} levels")
    merged = merged_factor(old.codes, names, old.ordered)  # type: ignore[arg-type]
    return _in_place_of(atomic(x), merged.with_levels(dict.fromkeys(name for name in order if name is not None)))


def _with_fitted_levels(x: Any, function: str, state: TransformState | None) -> Factor:
    """Return the factor with the fit's levels first, even if these rows lack some."""
    found = _existing(x, function)
    fitted = () if state is None else state.setdefault("levels", found.levels)
    return found.with_levels(dict.fromkeys([*fitted, *found.levels]))


@r_function(gives="as factor", rows="learnt", **_OF_LEVELS)
@for_python
def relevel(x: Any, ref: Any, *, state: TransformState | None = None) -> Any:
    """The factor with `ref`, a level or its number, as its first level.

    Examples:
        >>> R.print(R.relevel(R.factor(["a", "b"]), "b"))
        [1] a b
        Levels: b a
    """
    if isinstance(x, Numbers) or (found := _with_fitted_levels(x, "relevel", state)).ordered:
        raise DataError("'relevel' only for unordered factors: write relevel(factor(x, ordered = FALSE), ref)")
    if isinstance(ref := flat(ref, "ref"), Text) and len(ref) == 1:
        first = ref.values[0]
        if first not in found.levels:
            raise DataError(f"{quoted([first])} must be an existing level: the levels are {quoted(found.levels)}")
    else:
        position = int(single_number("ref", ref))
        if not 1 <= position <= len(found.levels):
            raise DataError(f'ref = {position} must be in 1:{len(found.levels)}; write "{position}" for that level')
        first = found.levels[position - 1]
    return _in_place_of(atomic(x), found.with_levels(dict.fromkeys([first, *found.levels])))


@r_function(gives="some of the first", rows="each", **_OF_LEVELS)
@for_python
def droplevels(x: Any) -> Any:
    """A factor, or a frame's factors, without the levels that do not occur.

    Examples:
        >>> R.print(R.droplevels(R.factor(["a"], levels=["a", "b"])))
        [1] a
        Levels: a
    """
    if form_of(x) != "frame":
        _existing(x, "droplevels")
        return _factor(x)
    return x.assign(**{name: factor(x[name]) for name in x.select_dtypes("category")})


@r_function(gives="factor")
def gl(n: int, k: int, length: int | None = None, labels: Any = None, ordered: bool = False) -> Any:
    """A factor of `n` levels in runs of `k`.

    Examples:
        >>> R.print(R.gl(2, 3))
        [1] 1 1 1 2 2 2
        Levels: 1 2
    """
    n, k = whole_number("n", n, 1), whole_number("k", k, 1)
    codes = np.resize(np.repeat(np.arange(n), k), n * k if length is None else whole_number("length", length, 0))
    names = as_text(flat(range(1, n + 1)) if labels is None else _values(labels)).values
    if len(names) < n:
        raise DataError(f"invalid 'labels': {len(names)} labels for {n} levels")
    return Atomic.of(merged_factor(codes, list(names), ordered)).to_python()


def grouping_columns(by: Any) -> list[tuple[str | None, Vector]]:
    """Return the name, or None, and the values of one vector, or of each in a list or frame."""
    if form_of(by) not in ("frame", "list"):
        return [(None, atomic(by).values)]
    pairs = by.items() if isinstance(by, dict | pd.DataFrame) else ((None, item) for item in by)
    return [(name, atomic(item).values) for name, item in pairs]


@r_function(gives="factor", rows="each", needs="levels", reads_codes=False)
@for_python
def interaction(*values: Any, drop: bool = False, sep: str = ".", lex_order: bool = False, **named: Any) -> Any:
    """A factor of the combinations of several.

    Examples:
        >>> R.print(R.interaction(["a", "b"], ["x", "y"]))
        [1] a.x b.y
        Levels: a.x b.x a.y b.y
    """
    factors = [vectors.as_factor(part) for _, by in in_order(values, named) for _, part in grouping_columns(by)]
    if not factors:
        raise DataError("No factors specified")
    crossed = cross(factors, sep, first_fastest=not lex_order)
    return Atomic.of(crossed.with_levels(crossed.used_levels()) if drop else crossed)


def cross(factors: list[Factor], separator: str, first_fastest: bool = True) -> Factor:
    """Return a factor with a level for each combination of the factors' levels."""
    sizes = [len(factor.levels) for factor in factors]
    if 0 in sizes:  # One is missing throughout.
        return Factor(np.full(max(map(len, factors)), -1), ())
    if prod(sizes) > MOST_CELLS:
        raise DataError(f"the factors have {prod(sizes):,} combinations: the limit is {MOST_CELLS:,}")
    codes = np.array(np.broadcast_arrays(*recycled(*(factor.codes for factor in factors))))
    combined = np.ravel_multi_index(tuple(np.maximum(codes, 0)), sizes, order="F" if first_fastest else "C")
    direction = -1 if first_fastest else 1
    labels = [separator.join(parts[::direction]) for parts in product(*(f.levels for f in factors[::direction]))]
    return merged_factor(np.where((codes < 0).any(axis=0), -1, combined), labels)


@r_function()
def contrasts(x: Any) -> Any:
    """The matrix that codes a factor in a model.

    Examples:
        >>> R.print(R.contrasts(R.factor(["a", "b"])))
          b
        a 0
        b 1
    """
    values = _values(x)
    if isinstance(values, Numbers) and values.kind == "logical":
        coded = Factor(np.arange(2), ("FALSE", "TRUE"))
    else:
        coded = _existing(x, "contrasts")
    found = contrasts_for(coded, coded.contrasts, "x")
    is_numbered = found.suffixes == tuple(str(i + 1) for i in range(len(found.suffixes)))
    rows = None if found.name == "contr.poly" else pd.Index(coded.levels, dtype=object)
    has_names = not is_numbered or found.name in ("contr.treatment", "contr.SAS")
    columns = pd.Index(found.suffixes, dtype=object) if has_names else None
    return Atomic(Numbers(found.matrix.ravel(order="F")), found.matrix.shape, (rows, columns)).to_python()


def _marked(x: Any, coded: Factor, value: Any) -> Any:
    """Return the factor as Python's value, whose categories carry the contrasts."""
    marked = Atomic.of(coded).to_python()
    if isinstance(value, str):
        marked = with_contrasts(marked, settings.contrast_name(value))
    elif value is not None:
        found = contrasts_for(coded, value, "x")
        if found.matrix.shape[1] < len(coded.levels) - 1:
            raise DataError(f"give one contrast as a vector, or all {len(coded.levels) - 1} as a matrix")
        marked = with_contrasts(marked, {"data": found.matrix.tolist(), "columns": list(found.suffixes)})
    return pd.Series(marked, x.index, name=x.name) if isinstance(x, pd.Series) else marked


@r_function("contrasts<-")
def set_contrasts(x: Any, value: Any) -> Any:
    """R's `contrasts(x) <- value`: the factor, to be coded by a matrix, a function or its name.

    Examples:
        >>> R.print(R.contrasts(R.set_contrasts(R.factor(["a", "b"]), "contr.sum")))
          [,1]
        a    1
        b   -1
    """
    return _marked(x, replace(_existing(x, "set_contrasts"), contrasts=None), value)


@r_function(gives="factor", rows="learnt", **_OF_LEVELS)
@for_python
def C(object: Any, contr: Any = None, *, base: int | None = None, state: TransformState | None = None) -> Any:
    """The factor, to be coded by `contr`: a matrix, a function or its name. `base` is the baseline's number.

    Examples:
        >>> R.print(R.contrasts(R.C(R.factor(["a", "b"]), base=2)))
          a
        a 1
        b 0
    """
    if isinstance(object, Numbers):
        raise DataError("object not interpretable as a factor: write factor(x)")
    found = _with_fitted_levels(object, "C", state)
    if state is not None and found.levels != state["levels"]:  # The contrasts have no row for a new level.
        return found
    chosen: Any = to_python(contr)
    if base is not None:
        if contrasts_for(found, chosen, "C").name != "contr.treatment":
            raise DataError("'base' belongs to treatment contrasts")
        chosen = contr_treatment(found.levels, base)
    if state is None:
        chosen = contrasts_for(found, None, "C").name if chosen is None else chosen
        return _marked(object, replace(found, contrasts=None), chosen)
    return replace(found, contrasts=contrasts_for(found, chosen, "C"))
