"""forcats' functions, which reorder, rename and merge the levels of a factor."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number_or_infinity, one_of
from rstep.base.core import descriptive, factors
from rstep.base.core.containers import strings_in
from rstep.base.core.dots import in_order
from rstep.base.core.ordering import rank
from rstep.base.core.pasting import one_string
from rstep.base.registry import r_function, tidy_function
from rstep.base.stats.grouping import tapply
from rstep.errors import DataError, DataWarning, UnsupportedError, quoted, warn
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.values import Factor, Numbers, as_factor, merged_factor, numbers, single_number


def _factor(f: Any) -> Factor:
    if isinstance(values := atomic(f, "f").values, Numbers):
        raise DataError("'f' must be a factor or text: write factor(f)")
    return as_factor(values)


def _in_place_of(f: Any, made: Factor, ordered: bool | None = None) -> Any:
    """Return a new factor as Python's value, with the names of `f` and without contrasts."""
    found = atomic(f)
    made = replace(made, ordered=made.ordered if ordered is None else flag("ordered", ordered), contrasts=None)
    return (found.holding(made) if len(found.shape) == 1 else Atomic.of(made)).to_python()


def _reordered(f: Any, old: Factor, places: Iterable[int], ordered: bool | None = None) -> Any:
    return _in_place_of(f, old.with_levels(old.levels[place] for place in places), ordered)


def _counts(f: Factor, w: Any = None) -> np.ndarray:
    weights = None if w is None else numbers(flat(w, "w")).values
    if weights is not None and (len(weights) != len(f) or not np.all(weights >= 0)):
        raise DataError("'w' must have a weight for each value, and none may be negative or missing")
    return np.bincount(f.codes + 1, weights, len(f.levels) + 1)[1:].astype(float)


def _known(f: Factor, named: Iterable[str | None]) -> list[str]:
    """Return those of the named levels that the factor has, and warn of the others."""
    given, levels = list(dict.fromkeys(named)), set(f.levels)
    if unknown := [level for level in given if level not in levels]:
        warn(f"the factor has no level {quoted(unknown)}", DataWarning)
    return [level for level in given if level is not None and level in levels]


@tidy_function(gives="as factor")
def fct_relevel(f: Any, *values: Any, after: float = 0) -> Any:
    """The factor with these levels first, or after so many of the others.

    Examples:
        >>> R.print(R.levels(R.fct_relevel(["a", "b", "c"], "c")))
        [1] "c" "a" "b"
    """
    old = _factor(f)
    if len(values) == 1 and callable(values[0]):
        values = (values[0](np.array(old.levels, object)),)
    moved = _known(old, (level for value in values for level in strings_in(value)))
    rest = list(pd.Index(old.levels).drop(moved))
    place = int(min(number_or_infinity("after", after, 0), len(rest)))
    return _in_place_of(f, old.with_levels([*rest[:place], *moved, *rest[place:]]))


@tidy_function(gives="as factor")
def fct_rev(f: Any) -> Any:
    """The factor with its levels in reverse.

    Examples:
        >>> R.print(R.levels(R.fct_rev(["a", "b"])))
        [1] "b" "a"
    """
    return _in_place_of(f, (old := _factor(f)).with_levels(old.levels[::-1]))


@tidy_function(gives="as factor")
def fct_inorder(f: Any, ordered: bool | None = None) -> Any:
    """The factor with its levels in the order in which they first occur.

    Examples:
        >>> R.print(R.levels(R.fct_inorder(["b", "a"])))
        [1] "b" "a"
    """
    old = _factor(f)
    return _reordered(f, old, pd.unique(np.append(old.codes[old.codes >= 0], np.arange(len(old.levels)))), ordered)


@r_function("as_factor", gives="as factor")
def as_fct(x: Any) -> Any:
    """A factor, in which text has its levels in the order in which they first occur. It is forcats' `as_factor`.

    Examples:
        >>> R.print(R.levels(R.as_fct(["b", "a"])))
        [1] "b" "a"
    """
    if isinstance(values := atomic(x).values, Numbers) and values.kind == "logical":
        return factors.factor(x, [False, True])
    return factors.as_factor(x) if isinstance(values, Numbers | Factor) else fct_inorder(x)


@tidy_function(gives="as factor")
def fct_infreq(f: Any, w: Any = None, ordered: bool | None = None) -> Any:
    """The factor with its commonest levels first.

    Examples:
        >>> R.print(R.levels(R.fct_infreq(["a", "b", "b"])))
        [1] "b" "a"
    """
    return _reordered(f, old := _factor(f), np.argsort(-_counts(old, w), kind="stable"), ordered)


@tidy_function(gives="as factor", passes_on=True)
def fct_reorder(f: Any, x: Any, FUN: Callable[..., Any] | None = None, *, desc: bool = False, **named: Any) -> Any:
    """The factor with its levels sorted by a summary of `x`, by default the median. Missing values are left out.

    Examples:
        >>> R.print(R.levels(R.fct_reorder(["a", "b"], [2, 1])))
        [1] "b" "a"
    """
    old, values = _factor(f), flat(x)
    if len(values) != len(old):
        raise DataError(f"'x' must have {len(old)} values, as 'f' has")
    kept = np.flatnonzero(~values.missing() & ~old.missing())
    summaries, is_used = np.full(len(old.levels), np.inf), _counts(groups := old.take(kept)) > 0
    if is_used.any():
        by = Atomic.of(groups.with_levels(groups.used_levels())).to_python()
        found = tapply(Atomic.of(values.take(kept)).to_python(), by, FUN or descriptive.median, **named)
        summaries[is_used] = numbers(atomic(found, "the summary of each level").values).values
    return _reordered(f, old, np.argsort(-summaries if flag("desc", desc) else summaries, kind="stable"))


@tidy_function(gives="as factor")
def fct_drop(f: Any, only: Any = None) -> Any:
    """The factor without its unused levels, or without those of them that are in `only`.

    Examples:
        >>> R.print(R.levels(R.fct_drop(R.factor(["a"], ["a", "b"]))))
        [1] "a"
    """
    old = _factor(f)
    gone = set(old.levels if only is None else strings_in(only)).difference(old.used_levels())
    return _in_place_of(f, old.with_levels(level for level in old.levels if level not in gone))


def _renamed(f: Any, old: Factor, names: list[Any], other: str | None = None) -> Any:
    """Rename the levels. Equal names merge them, None removes one, and `other` comes last."""
    merged = merged_factor(old.codes, names, old.ordered)
    kept = (level for level in merged.levels if level is not None)
    return _in_place_of(f, merged.with_levels(sorted(kept, key=lambda level: level == other)))


def _new_names(old: Factor, values: Iterable[Any], named: dict[str, Any]) -> dict[str, str | None]:
    """Return the new name of each level that the arguments mention, or None for one to remove."""
    pairs = in_order(values, named)
    if not all(new for new, _ in pairs):
        raise DataError('give each new level as a name, as in low="a"')
    return {
        level: None if new == "NULL" else new for new, members in pairs for level in _known(old, strings_in(members))
    }


@tidy_function(gives="as factor")
def fct_recode(_f: Any, /, *values: Any, **named: Any) -> Any:
    """The factor with new names for levels, given as new="old". The name NULL removes a level.

    Examples:
        >>> R.print(R.levels(R.fct_recode(["a", "b"], z="a")))
        [1] "z" "b"
    """
    new = _new_names(old := _factor(_f), values, named)
    return _renamed(_f, old, [new.get(level, level) for level in old.levels])


@tidy_function(gives="as factor")
def fct_collapse(_f: Any, /, *values: Any, other_level: str | None = None, **named: Any) -> Any:
    """The factor with levels merged, given as new=["old", ...]. `other_level` takes all the rest.

    Examples:
        >>> R.print(R.levels(R.fct_collapse(["a", "b", "c"], z=["a", "c"])))
        [1] "z" "b"
    """
    new = _new_names(old := _factor(_f), values, named)
    return _renamed(_f, old, [new.get(level, other_level or level) for level in old.levels], other_level)


def _lumped(f: Any, old: Factor, is_kept: Any, other_level: Any) -> Any:
    """Merge the levels that are not kept into a last one."""
    other = None if pd.isna(other_level) is True else one_string("other_level", other_level)
    if other is None:
        raise UnsupportedError("NA cannot be a level of a pandas factor: give 'other_level' a name")
    if all(is_kept):
        return _in_place_of(f, old)
    return _renamed(f, old, [level if kept else other for level, kept in zip(old.levels, is_kept, strict=True)], other)


@tidy_function(gives="as factor")
def fct_other(f: Any, keep: Any = None, drop: Any = None, other_level: str = "Other") -> Any:
    """The factor with one level for all but those to `keep`, or for those to `drop`.

    Examples:
        >>> R.print(R.levels(R.fct_other(["a", "b", "c"], keep="b")))
        [1] "b"     "Other"
    """
    if (keep is None) == (drop is None):
        raise DataError("give either 'keep' or 'drop'")
    old, listed = _factor(f), set(strings_in(drop if keep is None else keep))
    return _lumped(f, old, [(level in listed) == (drop is None) for level in old.levels], other_level)


@tidy_function(gives="as factor")
def fct_lump_n(f: Any, n: int, w: Any = None, other_level: str = "Other", ties_method: str = "min") -> Any:
    """The factor with one level for all but the `n` commonest, or for a negative `n` the rarest.

    Examples:
        >>> R.print(R.levels(R.fct_lump_n(["a", "b", "b", "c"], 1)))
        [1] "b"     "Other"
    """
    old, most = _factor(f), single_number("n", flat(n))
    if (ties := one_of("ties_method", ties_method, ("min", "average", "first", "last", "random", "max"))) == "random":
        raise UnsupportedError('ties_method="random" is not implemented: use "first"')
    ranks = numbers(flat(rank(_counts(old, w) * (1 if most < 0 else -1), ties_method=ties))).values
    return _lumped(f, old, ranks <= abs(most), other_level)


@tidy_function(gives="as factor")
def fct_lump_min(f: Any, min: float, w: Any = None, other_level: str = "Other") -> Any:
    """The factor with one level for all that occur fewer than `min` times.

    Examples:
        >>> R.print(R.levels(R.fct_lump_min(["a", "b", "b"], 2)))
        [1] "b"     "Other"
    """
    return _lumped(f, old := _factor(f), _counts(old, w) >= single_number("min", flat(min)), other_level)


@tidy_function(gives="as factor")
def fct_lump_prop(f: Any, prop: float, w: Any = None, other_level: str = "Other") -> Any:
    """The factor with one level for all whose share is at most `prop`, or for a negative `prop` above its size.

    Examples:
        >>> R.print(R.levels(R.fct_lump_prop(["a", "b", "b"], 0.5)))
        [1] "b"     "Other"
    """
    old, limit = _factor(f), single_number("prop", flat(prop))
    shares = _counts(old, w) / ((len(old) if w is None else numbers(flat(w)).values.sum()) or 1)
    return _lumped(f, old, shares <= -limit if limit < 0 else shares > limit, other_level)


@tidy_function(gives="as factor")
def fct_lump(
    f: Any,
    n: int | None = None,
    prop: float | None = None,
    w: Any = None,
    other_level: str = "Other",
    ties_method: str = "min",
) -> Any:
    """As `fct_lump_n` or `fct_lump_prop`. With neither, it merges the rarest levels while they stay the rarest.

    Examples:
        >>> R.print(R.levels(R.fct_lump(["a", "b", "b", "b", "c"])))
        [1] "b"     "Other"
    """
    if n is not None and prop is not None:
        raise DataError("give only one of 'n' and 'prop'")
    if n is not None:
        return fct_lump_n(f, n, w, other_level, ties_method)
    if prop is not None:
        return fct_lump_prop(f, prop, w, other_level)
    counts = _counts(old := _factor(f), w)
    falling = np.sort(counts)[::-1]
    outweighing = falling[falling > falling.sum() - falling.cumsum()]
    return _lumped(f, old, counts >= (outweighing[0] if len(outweighing) else 0), other_level)


def _with_level_for_gaps(f: Any, old: Factor, level: str) -> Any:
    codes = np.where(old.missing(), len(old.levels), old.codes)
    return _in_place_of(f, merged_factor(codes, [*old.levels, level], old.ordered))


@tidy_function(gives="as factor")
def fct_na_value_to_level(f: Any, level: str) -> Any:
    """The factor with a last level for its missing values. It needs a name, as pandas has no missing level.

    Examples:
        >>> R.print(R.levels(R.fct_na_value_to_level(["a", None], "none")))
        [1] "a"    "none"
    """
    return _with_level_for_gaps(f, _factor(f), one_string("level", level))


@tidy_function(gives="as factor")
def fct_explicit_na(f: Any, na_level: str = "(Missing)") -> Any:
    """The factor with a last level for its missing values, if it has any.

    Examples:
        >>> R.print(R.levels(R.fct_explicit_na(["a", None])))
        [1] "a"         "(Missing)"
    """
    old, level = _factor(f), one_string("na_level", na_level)
    return _with_level_for_gaps(f, old, level) if old.missing().any() else _in_place_of(f, old)
