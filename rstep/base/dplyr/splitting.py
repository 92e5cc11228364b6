"""One column of text as several, and several as one."""

import re
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag, one_of, whole_number
from rstep.base.core.containers import strings_in
from rstep.base.core.frames import frame_of
from rstep.base.core.pasting import paste
from rstep.base.core.patterns import Pattern
from rstep.base.core.vectors import taken
from rstep.base.dplyr.grouping import check_unique, named_columns, own_frame
from rstep.base.registry import r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.number_format import NA
from rstep.vectors.atomic import flat
from rstep.vectors.number_text import NUMBER
from rstep.vectors.values import Numbers, Text, Vector, strings, text

Pieces = list[str | None]
_TRUTH = {"TRUE": 1.0, "T": 1.0, "FALSE": 0.0, "F": 0.0}
_WHOLE = re.compile(r"\s*[-+]?\d+", re.A)
_NUMBER = re.compile(NUMBER)


def converted(values: Text) -> Vector:
    """Return text as logicals, integers or doubles if all of it can be read so, as `type.convert` does."""
    codes, found = pd.factorize(np.where(values.values == "NA", None, values.values))  # type: ignore[call-overload]
    filled = [word for word in found if word.strip()]
    if all(word in _TRUTH for word in filled):
        return taken(Numbers(np.array([_TRUTH.get(word, NA) for word in found]), "logical"), codes)
    if not all(_NUMBER.fullmatch(word.strip()) for word in filled):
        return taken(Text(found), codes)
    read = np.array([_number(word) if word.strip() else NA for word in found])
    is_whole = all(map(_WHOLE.fullmatch, filled)) and np.nanmax(np.abs(read)) < 2**31
    return taken(Numbers(read, "integer" if is_whole else "double"), codes)


def _number(word: str) -> float:
    return float.fromhex(word) if "x" in word.lower() else float(word)


def _at_pattern(found: list[str], sep: str, most: int) -> list[Pieces]:
    pattern = Pattern(sep, perl=True).compiled
    if pattern.fullmatch(""):
        raise DataError(f"'sep' is {sep!r}, which matches nothing at all: give a pattern of one character at least")
    return [pattern.split(word, most)[:: pattern.groups + 1] for word in found]


def split_up(values: Text, count: int, sep: Any, extra: str = "warn", fill: str = "warn") -> list[Text]:
    """Return `count` columns of pieces. Each different string is split only once."""
    codes, found = pd.factorize(values.values)
    if isinstance(sep, str):
        pieces = _at_pattern(list(found), sep, count - 1 if extra == "merge" else 0)
        pieces = [[word] for word in found] if extra == "merge" and count == 1 else pieces
    else:
        ends = list(pairwise([0, *(whole_number("sep", end) for end in as_list(sep)), None]))
        if len(ends) != count:
            raise DataError("'sep' must have one position fewer than there are new columns")
        pieces = [[word[start:stop] for start, stop in ends] for word in found]
    sizes = np.array([*map(len, pieces), count])[codes]
    if extra == "warn" and (rows := np.count_nonzero(sizes > count)):
        warn(f"Expected {count} pieces. Additional pieces discarded in {rows} rows", DataWarning)
    if fill == "warn" and (rows := np.count_nonzero(sizes < count)):
        warn(f"Expected {count} pieces. Missing pieces filled with `NA` in {rows} rows", DataWarning)
    for own in pieces:
        if len(own) < count:
            place = 0 if fill == "left" else len(own)
            own[place:place] = [None] * (count - len(own))
    return [text([*(own[place] for own in pieces), None]).take(codes) for place in range(count)]


def _with_inserted(d: pd.DataFrame, place: int, new: dict[str, Any], removed: list[str]) -> pd.DataFrame:
    """Return the frame with new columns before this place. They take over from any of the same name."""
    before, after = (
        {name: d[name] for name in names if name not in removed and name not in new}
        for names in (d.columns[:place], d.columns[place:])
    )
    columns = before | new | after
    return frame_of(list(columns.values()), columns, d.index, d)


@r_function()
def separate(
    d: Any,
    /,
    col: Any,
    into: Any,
    sep: Any = "[^[:alnum:]]+",
    remove: bool = True,
    convert: bool = False,
    extra: str = "warn",
    fill: str = "warn",
) -> pd.DataFrame:
    """The frame with one column split into several, at a pattern or after positions. An NA in `into` drops a piece.

    Examples:
        >>> R.print(dplyr.separate(R.data_frame(x="a-1"), "x", ["k", "n"]))
          k n
        1 a 1
    """
    d, names = own_frame(d), strings_in(into)
    if len(source := named_columns(d, [col])) != 1:
        raise DataError("'col' must choose one column")
    check_unique([name for name in names if name is not None])
    extra, fill = one_of("extra", extra, ("warn", "drop", "merge")), one_of("fill", fill, ("warn", "right", "left"))
    pieces = split_up(strings(flat(d[source[0]])), len(names), sep, extra, fill)
    is_converted = flag("convert", convert)
    new = {name: converted(one) if is_converted else one for name, one in zip(names, pieces, strict=True) if name}
    return _with_inserted(d, d.columns.get_loc(source[0]) + 1, new, source if flag("remove", remove) else [])


@r_function()
def unite(d: Any, /, col: str, *choices: Any, sep: str = "_", remove: bool = True, na_rm: bool = False) -> pd.DataFrame:
    """The frame with these columns, or all, pasted into one.

    Examples:
        >>> R.print(dplyr.unite(R.data_frame(k="a", n=1), "x", "k", "n"))
            x
        1 a_1
    """
    d = own_frame(d)
    if not (names := named_columns(d, choices) if choices else list(d.columns)):
        raise DataError("choose one column at least")
    parts = [flat(d[name]) for name in names]
    if flag("na_rm", na_rm):
        rows = zip(*(strings(part).values for part in parts), strict=True)
        united = text(sep.join(word for word in row if word is not None) for row in rows)
    else:
        united = text(as_list(paste(*parts, sep=sep)))
    place = min(map(d.columns.get_loc, names))
    return _with_inserted(d, place, {col: united}, names if flag("remove", remove) else [])
