"""Regular sequences, repeats and blank vectors."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from rstep.base.core.coercion import as_numeric
from rstep.base.core.containers import form, items_of, r_list
from rstep.base.core.indexing import at
from rstep.base.core.naming import unname
from rstep.base.core.shapes import length as length_of
from rstep.base.core.shapes import typeof
from rstep.base.core.vector_operators import binary
from rstep.base.core.vectors import checked_length, cycle, integers, one_count, one_number, plain, sequence, truths
from rstep.base.registry import helper, named_as, r_function
from rstep.errors import DataError, DataWarning, warn
from rstep.vectors.atomic import atomic, flat
from rstep.vectors.shortcuts import bare_array, has_nan
from rstep.vectors.values import Factor, Numbers, numbers, text


def _end(argument: str, x: Any) -> float:
    if len(found := atomic(x, argument)) > 1:
        warn(f"numerical expression has {len(found)} elements: only the first used", DataWarning)
    return one_number(argument, as_numeric(at(x, 1)))


@helper
def colon(a: Any, b: Any) -> Any:
    """R's `a:b`.

    Examples:
        >>> R.print(R.colon(3, 1))
        [1] 3 2 1
    """
    if all(isinstance(atomic(end).values, Factor) for end in (a, b)):
        return plain(binary(":", flat(a), flat(b)))
    steps = sequence(_end("from", a), _end("to", b))
    return plain(replace(steps, kind="double") if np.abs(steps.values).max() >= 2**31 else steps)


@r_function("seq_len", gives="unnamed integers")
def seq_len(length_out: Any) -> Any:
    """The integers from 1 to `length_out`, which may be 0.

    Examples:
        >>> R.print(R.seq_len(3))
        [1] 1 2 3
    """
    return plain(Numbers(np.arange(1.0, checked_length(one_count("length.out", length_out)) + 1), "integer"))


@r_function("seq_along", gives="unnamed integers")
def seq_along(along_with: Any) -> Any:
    """The positions of the elements.

    Examples:
        >>> R.print(R.seq_along(["a", "b"]))
        [1] 1 2
    """
    return seq_len(length_of(along_with))


@r_function("seq", "seq.int", gives="vector")
def seq(from_: Any = None, to: Any = None, by: Any = None, length_out: Any = None, along_with: Any = None) -> Any:
    """A regular sequence.

    Examples:
        >>> R.print(R.seq(0, 1, by=0.25))
        [1] 0.00 0.25 0.50 0.75 1.00
    """
    if along_with is not None:
        length_out = length_of(along_with)
    if to is None and by is None and length_out is None:
        is_number = form(from_) == "atomic" and len(atomic(from_)) == 1 and isinstance(atomic(from_).values, Numbers)
        return colon(1, from_) if is_number else seq_along(from_)
    given = {name: value for name, value in {"from": from_, "to": to, "by": by}.items() if value is not None}
    if any(getattr(flat(value), "clock", None) for value in given.values()):
        raise DataError("seq takes numbers: for dates use pandas' date_range")
    found = {name: one_number(name, value) for name, value in given.items()}
    if not np.isfinite(list(found.values())).all():
        raise DataError("'from', 'to' and 'by' must be finite numbers")
    whole = {name for name, value in given.items() if getattr(flat(value), "kind", None) == "integer"}
    if length_out is not None:
        count = one_count("length.out", np.ceil(one_number("length.out", length_out)))
        steps = _of_length(found, count)
        is_counted = not given or "by" in given or typeof(length_out) == "integer" or (len(given) == 2 and count < 3)
        is_whole = is_counted and whole == set(given) != {"by"} and np.all(steps % 1 == 0)
        return plain(Numbers(steps, "integer" if is_whole or not count else "double"))
    first, last = found.get("from", 1.0), found.get("to", 1.0)
    if by is None:
        return colon(first, last)
    if first == last:
        return plain(Numbers(np.array([first]), "integer" if "from" in whole else "double"))
    if (step := found["by"]) == 0 or (last - first) / step < 0:
        raise DataError("'by' is zero or has the wrong sign")
    steps = first + np.arange(checked_length((last - first) / step + 1 + 1e-10)) * step
    steps = np.minimum(steps, last) if step > 0 else np.maximum(steps, last)
    return plain(Numbers(steps, "integer" if len(whole) == 3 else "double"))


def _of_length(given: dict[str, float], count: int) -> np.ndarray:
    """Return `count` evenly spaced numbers, from at most two of "from", "to" and "by"."""
    if len(given) == 3:
        raise DataError("too many arguments: give three of 'from', 'to', 'by' and 'length.out'")
    steps = np.arange(checked_length(count)) * given.get("by", 1.0)
    if "to" not in given:
        return given.get("from", 1.0) + steps
    return np.linspace(given["from"], given["to"], count) if "from" in given else given["to"] - steps[::-1]


def _elements(x: Any, places: np.ndarray) -> Any:
    """Return the elements at places that count from 0, where -1 gives NA. A frame gives a list."""
    source = r_list(*items_of(x)) if form(x) == "frame" else x
    return at(source, plain(integers(np.where(places < 0, np.nan, places + 1))))


@r_function()
def rep(x: Any, times: Any = 1, length_out: Any = None, each: Any = 1) -> Any:
    """The elements repeated.

    Examples:
        >>> R.print(R.rep(["a", "b"], each=2))
        [1] "a" "a" "b" "b"
    """
    is_plain = length_out is None and type(x) is np.ndarray and bare_array(x) is not None and not has_nan(x)
    if is_plain and type(times) is type(each) is int and min(times, each) > 0 and checked_length(len(x) * times * each):
        return np.tile(x if each == 1 else np.repeat(x, each), times)
    count = int(length_of(x))
    size = None if length_out is None or atomic(length_out).values.missing().all() else length_out
    size = None if size is None else one_count("length.out", size)
    if not count:
        return _elements(x, cycle(0, size or 0))
    repeats = one_count("each", each)
    if size and not repeats:
        raise DataError("invalid 'each' argument: 0 leaves nothing to repeat")
    places = np.arange(checked_length(count * repeats)) // max(repeats, 1)
    if size is not None:
        return _elements(x, np.resize(places, checked_length(size)))
    counts = numbers(atomic(times).values).values
    if len(counts) not in (1, len(places)) or not np.all(counts >= 0):
        raise DataError("invalid 'times' argument")
    checked_length(counts.mean() * len(places))
    whole = counts.astype(int)
    return _elements(x, np.tile(places, whole[0]) if len(whole) == 1 else np.repeat(places, whole))


@r_function("rep_len", gives="vector")
def rep_len(x: Any, length_out: Any) -> Any:
    """The elements recycled to a length, without their names.

    Examples:
        >>> R.print(R.rep_len([1, 2], 5))
        [1] 1 2 1 2 1
    """
    if not length_of(x) and one_count("length.out", length_out):
        raise DataError("attempt to replicate nothing: 'x' is empty")
    return unname(rep(x, length_out=length_out))


@r_function()
def rev(x: Any) -> Any:
    """The elements in reverse.

    Examples:
        >>> R.print(R.rev([1, 2, 3]))
        [1] 3 2 1
    """
    return at(x, np.arange(int(length_of(x)), 0, -1))


@r_function()
def vector(mode: str = "logical", length: Any = 0) -> Any:
    """A vector of zeros, empty strings or FALSE, or a list of NULLs.

    Examples:
        >>> R.print(R.vector("numeric", 2))
        [1] 0 0
    """
    size = one_count("length", length)
    match mode:
        case "list":
            return r_list([None] * size)
        case "character":
            return plain(text([""] * size))
        case "logical":
            return plain(truths(np.zeros(size)))
        case "integer" | "numeric" | "double":
            return plain(Numbers(np.zeros(size), "integer" if mode == "integer" else "double"))
    raise DataError(f"cannot make a vector of mode {mode!r}: use logical, integer, numeric, character or list")


def _blank(mode: str, what: str, printed: str, gives: str) -> Callable[..., Any]:
    def function(length: Any = 0) -> Any:
        return vector(mode, length)

    return r_function(gives=gives)(named_as(function, mode, f"A vector of `length` {what}.", "2", printed))


numeric = _blank("numeric", "zeros", "0 0", "numbers")
integer = _blank("integer", "integer zeros", "0 0", "numbers")
character = _blank("character", "empty strings", '"" ""', "vector")
logical = _blank("logical", "values that are all FALSE", "FALSE FALSE", "vector")
