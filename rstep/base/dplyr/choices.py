"""Choosing columns, as `select` does."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rstep.arguments import as_list, flag, positions_among, whole_number
from rstep.base.core.strings import grepl
from rstep.base.registry import helper, named_as, r_function


@dataclass(frozen=True)
class Choice:
    """Some columns, which are found once the frame is known."""

    places: Callable[[pd.DataFrame], Iterable[int]]  # From 0
    leaves_out: bool = False
    is_as_seen: bool = False  # The groups of these columns come as they first appear.


def _as_choices(given: Any) -> list[Choice]:
    if isinstance(given, Choice):
        return [given]
    items = as_list(given)
    if any(isinstance(item, Choice | list | tuple | range) for item in items):
        return [Choice(lambda d: chosen(d, items))]
    if items and all(not isinstance(item, str) and item < 0 for item in items):
        return [without([-item for item in items])]
    return [Choice(lambda d: positions_among("select", items, list(d.columns)))]


def chosen(d: pd.DataFrame, choices: Iterable[Any]) -> list[int]:
    """Return the places of the chosen columns.

    Each choice adds to those before it, or takes from them. If the first takes, it takes from all the columns.
    """
    listed = [choice for given in choices for choice in _as_choices(given)]
    places = list(range(d.shape[1])) if listed and listed[0].leaves_out else []
    for choice in listed:
        found = list(choice.places(d))
        places = [i for i in places if i not in found] if choice.leaves_out else [*dict.fromkeys(places + found)]
    return places


@helper
def without(*choices: Any) -> Choice:
    """All columns but these, which dplyr writes with a minus.

    Examples:
        >>> list(dplyr.select(mtcars[["mpg", "hp", "wt"]], dplyr.without("hp")))
        ['mpg', 'wt']
    """
    return Choice(lambda d: chosen(d, choices), leaves_out=True)


@helper
def as_seen(*choices: Any) -> Choice:
    """For `by`, these columns as dplyr's `.by` takes them: groups come as they first appear, and row names stay.

    Examples:
        >>> R.print(dplyr.summarise(mtcars, by=dplyr.as_seen("am"), n=R.nrow))
          am  n
        1  1 13
        2  0 19
    """
    return Choice(lambda d: chosen(d, choices), is_as_seen=True)


@helper
def in_both(first: Any, second: Any) -> Choice:
    """The columns that both choices have, which dplyr writes with `&`.

    Examples:
        >>> list(dplyr.select(mtcars, dplyr.in_both(dplyr.starts_with("d"), dplyr.ends_with("p"))))
        ['disp']
    """
    return Choice(lambda d: [i for i in chosen(d, [first]) if i in chosen(d, [second])])


@r_function()
def last_col(offset: int = 0) -> Choice:
    """The last column, or the one so many before it.

    Examples:
        >>> list(dplyr.select(mtcars, dplyr.last_col()))
        ['carb']
    """
    return Choice(lambda d: [d.shape[1] - 1 - whole_number("offset", offset, 0, d.shape[1] - 1)])


@helper
def span(first: str | int, last: str | int) -> Choice:
    """The columns from `first` to `last`, which dplyr writes as `first:last`.

    Examples:
        >>> list(dplyr.select(mtcars, dplyr.span("mpg", "disp")))
        ['mpg', 'cyl', 'disp']
    """

    def places(d: pd.DataFrame) -> range:
        start, end = positions_among("span", [first, last], list(d.columns))
        return range(start, end + 1) if start <= end else range(start, end - 1, -1)

    return Choice(places)


@helper
def column_or(name: str, variable: Any) -> Choice:
    """The column of this name if there is one, and else those that a variable names, as a bare name chooses in dplyr.

    Examples:
        >>> list(dplyr.select(mtcars, dplyr.column_or("wanted", ["wt", "hp"])))
        ['wt', 'hp']
    """
    return Choice(lambda d: chosen(d, [name if name in d.columns else variable]))


def _by_name(name: str, fits: Callable[[str, str], bool], how: str, example: str, found: str) -> Callable[..., Choice]:
    def function(match: Any, ignore_case: bool = True) -> Choice:
        fold = str.lower if ignore_case else str
        return Choice(lambda d: [i for m in as_list(match) for i, own in enumerate(d) if fits(fold(own), fold(m))])

    docs = f"The columns whose names {how}.", example, found
    return r_function()(named_as(function, name, *docs, used_in="R.names(dplyr.select(mtcars, {}))"))


starts_with = _by_name("starts_with", str.startswith, "start so", '"d"', '"disp" "drat"')
ends_with = _by_name("ends_with", str.endswith, "end so", '"p"', '"disp" "hp"')
contains = _by_name("contains", str.__contains__, "have this text", '"ar"', '"gear" "carb"')


@r_function()
def everything() -> Choice:
    """All columns.

    Examples:
        >>> list(dplyr.select(mtcars[["mpg", "hp", "wt"]], "wt", dplyr.everything()))
        ['wt', 'mpg', 'hp']
    """
    return Choice(lambda d: range(d.shape[1]))


@r_function()
def where(fn: Callable[[pd.Series], Any]) -> Choice:
    """The columns for which the function is true.

    Examples:
        >>> list(dplyr.select(data("iris"), dplyr.where(R.is_factor)))
        ['Species']
    """
    return Choice(lambda d: [i for i, (_, column) in enumerate(d.items()) if flag("where", fn(column))])


@r_function()
def matches(match: str, ignore_case: bool = True) -> Choice:
    """The columns whose names fit this pattern.

    Examples:
        >>> list(dplyr.select(mtcars, dplyr.matches("^d")))
        ['disp', 'drat']
    """
    return Choice(lambda d: [i for i, name in enumerate(d) if grepl(match, name, ignore_case=ignore_case)])


@r_function()
def any_of(x: Any) -> Choice:
    """Choose those of the names that the frame has.

    Examples:
        >>> list(dplyr.select(mtcars, dplyr.any_of(["wt", "price"])))
        ['wt']
    """
    return Choice(lambda d: [d.columns.get_loc(name) for name in as_list(x) if name in d.columns])
