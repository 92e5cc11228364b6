"""The apply family. Further arguments go to the function."""

import inspect
import itertools
from collections.abc import Callable, Sequence
from inspect import Parameter
from math import prod
from typing import Any, get_args

import numpy as np
import pandas as pd

from rstep.arguments import truncated, whole_number
from rstep.base.core import descriptive, vectorised_calls
from rstep.base.core.containers import r_list, untupled
from rstep.base.core.dots import Named, in_order
from rstep.base.core.groups import Groups, is_bare_numbers
from rstep.base.core.indexing import at
from rstep.base.core.labels import as_index, labels
from rstep.base.core.naming import untabled
from rstep.base.core.simplifying import (
    as_columns,
    bare_values,
    looped_over,
    simplified,
    single_values,
    unlisted,
)
from rstep.base.core.tabulation import margins_of
from rstep.base.registry import r_function
from rstep.errors import DataError, DataWarning, RStepError, warn
from rstep.language.syntax import ONE
from rstep.printing.plain_values import axis_labels
from rstep.printing.vector_cells import number_cells
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.kinds import MatrixTitle, NoTitle, form_of
from rstep.vectors.values import Factor, Kind, Numbers, Text, Vector, as_text, numbers

Function = Callable[..., Any]


def function_of(given: Any, *values: Any, **named: Any) -> Function:
    """Return a function that calls `given` with its own arguments first, and then with these."""
    if not callable(given):
        raise RStepError(f"{given!r} is not a function: pass the function itself, such as R.mean")

    def called(*first: Any, **keywords: Any) -> Any:
        result = given(*first, *values, **keywords, **named)
        return untupled(result) if isinstance(result, tuple) else result

    return called


def for_groups(FUN: Any, x: Atomic, groups: Groups, values: Any, named: Any, names: Any = None) -> Vector | list[Any]:
    """Return the function's results for the groups. They are a vector if they are known to be one value each."""
    function = function_of(FUN, *values, **named)
    found = vectorised_calls.of_vector(FUN, x.values, groups, values, named, names)
    if found and found.is_summary and is_bare_numbers(found.values):
        return found.values
    results = list(map(function, groups.pieces(x, names)))
    return bare_values(results) or results


@r_function(gives="list", passes_on=True)
def lapply(X: Any, FUN: Function, *values: Any, **named: Any) -> Any:
    """A list of the function's value for each element or column.

    Examples:
        >>> R.print(R.lapply(mtcars[["mpg", "wt"]], R.max)["wt"])
        [1] 5.424
    """
    items, names = looped_over(X)
    return r_list(map(function_of(FUN, *values, **named), items), names)


@r_function(passes_on=True, rows="each", paired=("X",))
def sapply(X: Any, FUN: Function, *values: Any, simplify: bool = True, USE_NAMES: bool = True, **named: Any) -> Any:
    """The function's value for each element or column, as a vector or matrix where the values allow.

    Examples:
        >>> R.print(R.sapply(mtcars[["mpg", "wt"]], R.max))
           mpg     wt
        33.900  5.424
    """
    if isinstance(simplify, str):
        raise RStepError("'simplify' must be True or False: there are no arrays of more than two dimensions")
    items, names = looped_over(X, USE_NAMES)
    results = list(map(function_of(FUN, *values, **named), items))
    return simplified(results, names) if simplify else r_list(results, names)


@r_function(passes_on=True, rows="each", paired=("X",))
def vapply(X: Any, FUN: Function, FUN_VALUE: Any, *values: Any, USE_NAMES: bool = True, **named: Any) -> Any:
    """The function's value for each element or column, which must have the length and type of `FUN_VALUE`.

    Examples:
        >>> R.print(R.vapply(mtcars[["mpg", "wt"]], R.max, R.numeric(1)))
           mpg     wt
        33.900  5.424
    """
    (items, names), model = looped_over(X, True), atomic(FUN_VALUE, "FUN_VALUE")
    results = list(map(function_of(FUN, *values, **named), items))
    bare = bare_values(results) if len(model) == 1 else None
    parts = [Atomic.of(bare)] if bare else [atomic(result) for result in results]
    are_as_long = bare or all(len(part) == len(model) for part in parts)
    if len(model.shape) > 1 or not (are_as_long and all(_fits(part.values, model.values) for part in parts)):
        raise DataError(f"values must be vectors of length {len(model)}, and of the type of 'FUN_VALUE'")
    pooled = unlisted([Atomic.of(model.values.take(np.arange(0))), *parts])
    columns = as_index(names if USE_NAMES else None)
    if len(model) == 1:
        return Atomic.of(pooled, columns).to_python()
    rows = next((part.names for part in (model, *parts[:1]) if part.names is not None and USE_NAMES), None)
    return Atomic(pooled, (len(model), len(parts)), (rows, columns)).to_python()


def _fits(values: Vector, model: Vector) -> bool:
    """Return whether values have the type of `FUN_VALUE`, or a narrower type of number."""
    if isinstance(values, Numbers) and isinstance(model, Numbers):
        return get_args(Kind).index(values.kind) <= get_args(Kind).index(model.kind)
    return type(values) is type(model)


@r_function(passes_on=True, rows="each", paired=("...",))
def mapply(
    FUN: Function, *values: Any, MoreArgs: Any = None, SIMPLIFY: bool = True, USE_NAMES: bool = True, **named: Any
) -> Any:
    """The function's value for the first elements of several vectors, then for the second, and so on.

    Examples:
        >>> R.print(R.mapply(R.max, [1, 5], [4, 2]))
        [1] 4 5
    """
    pairs = in_order(values, named)
    columns = [looped_over(value, True) for _, value in pairs]
    lengths = [len(items) for items, _ in columns]
    count = max(lengths) if lengths and all(lengths) else 0
    if count and any(count % length for length in lengths):
        warn("longer argument not a multiple of length of shorter", DataWarning)
    more, keys = _arguments(MoreArgs), [name for name, _ in pairs]
    lines = itertools.islice(zip(*(itertools.cycle(items) for items, _ in columns), strict=False), count)
    if more or any(keys):
        results = [_called(FUN, [*zip(keys, line, strict=True), *more]) for line in lines]
    else:
        results = list(itertools.starmap(function_of(FUN), lines))
    names = columns[0][1] if USE_NAMES and count else None
    if names is not None and len(names) < count:
        raise DataError("the first vector gives the names, but is shorter than another: pass USE_NAMES=False")
    return simplified(results, names) if SIMPLIFY else r_list(results, names)


@r_function()
def replicate(n: int, expr: Callable[[], Any], simplify: Any = "array") -> Any:
    """The values of `n` calls of a function without arguments.

    Examples:
        >>> R.print(R.replicate(2, lambda: R.sum(rbinom(10, 1, 0.5))))
        [1] 6 5
    """
    results = [function_of(expr)() for _ in range(truncated("n", n, 0))]
    if simplify == "array" and any(form_of(each) == "atomic" and np.ndim(each) == 2 for each in results):
        raise DataError("R would give an array of three dimensions: pass simplify=False")
    return simplified(results, None) if simplify else r_list(results)


@r_function()
def combn(x: Any, m: int, FUN: Function | None = None, simplify: bool = True) -> Any:
    """Each choice of `m` values of `x`, or of 1 to `x`, or the function's value for it.

    Examples:
        >>> R.print(R.combn(3, 2))
             [,1] [,2] [,3]
        [1,]    1    1    2
        [2,]    2    3    3
    """
    found = atomic(x)
    if isinstance(found.values, Factor):
        raise DataError("combn takes no factor: use as_character first")
    if len(found) == 1 and isinstance(found.values, Numbers):
        found = atomic(np.arange(whole_number("x", found.values.values[0], 1)) + 1)
    choices = itertools.combinations(range(len(found)), whole_number("m", m, 1, len(found)))
    places = np.array(list(choices))
    if FUN is None and simplify:
        return Atomic(found.values.take(places.ravel()), places.shape[::-1], (None, None)).to_python()
    pieces = Groups(places.ravel(), np.full(len(places), places.shape[1])).pieces(found)
    results = list(pieces if FUN is None else map(function_of(FUN), pieces))
    if not simplify:
        return r_list(results)
    parts = [atomic(result, "the value of FUN") for result in results]
    if len({part.shape for part in parts}) > 1 or len(parts[0].shape) > 1:
        raise DataError("the function must give vectors of one length: pass simplify=False")
    return (Atomic.of(unlisted(parts)) if len(parts[0]) == 1 else as_columns(parts, None, None)).to_python()


@r_function(passes_on=True, rows="each", paired=("X",), only_if=lambda given, _: given["MARGIN"] == ONE)
def apply(X: Any, MARGIN: Any, FUN: Function, *values: Any, simplify: bool = True, **named: Any) -> Any:
    """The function's value for each row (`MARGIN` 1), column (2) or cell ([1, 2]) of a matrix, or slice of a table.

    Examples:
        >>> R.print(R.apply(np.array([[1, 2], [3, 4]]), 1, R.sum))
        [1] 3 7
    """
    matrix, function = atomic(X, "X"), function_of(FUN, *values, **named)
    if len(matrix.shape) > 2 and simplify:
        return _over_slices(matrix, margins_of(matrix, MARGIN), function)
    if len(matrix.shape) != 2:
        raise DataError("dim(X) must have a positive length: use sapply for a vector")
    if form_of(X) == "frame" and isinstance(matrix.values, Text):
        matrix = matrix.holding(_as_padded_text(X))
    places, margins = np.arange(len(matrix)).reshape(matrix.shape, order="F"), margins_of(matrix, MARGIN)
    if margins == [0, 1] and simplify:
        if (cells := single_values(list(map(function, looped_over(matrix.values)[0])))) is None:
            raise DataError("R would give an array of three dimensions: return one value for each cell")
        return matrix.holding(cells).to_python()
    if len(margins) != 1:
        raise DataError("'MARGIN' must be 1, 2 or, with simplify=True, [1, 2]")
    own, across = matrix.labels[margins[0]], matrix.labels[1 - margins[0]]
    lines = places.T if margins[0] else places
    groups = Groups(lines.ravel(), np.full(len(lines), lines.shape[1]))
    if FUN is descriptive.range and simplify and not (values or named) and (ends := _ranges(matrix.values, lines)):
        return Atomic(ends, (2, len(lines)), (None, None if own is None else as_index(axis_labels(own)))).to_python()
    if simplify:
        results = for_groups(FUN, matrix, groups, values, named, across)
    else:
        results = list(map(function, groups.pieces(matrix, across)))
    if isinstance(results, Vector):
        return Atomic.of(results, own).to_python()
    if results and simplify and all(form_of(result) in ("atomic", "NULL") for result in results):
        parts = [atomic(result) for result in results]
        if (lengths := set(map(len, parts))) == {1}:
            return Atomic.of(unlisted(parts), own).to_python()
        if lengths == {0}:
            return None if results[0] is None else Atomic.of(unlisted(parts)).to_python()
        if len(lengths) == 1:
            rows = parts[0].names
            agree = rows is not None and all(part.names is not None and rows.equals(part.names) for part in parts)
            if agree and matrix.is_table and not isinstance(getattr(own, "name", None), NoTitle):
                return _titled_results(parts, matrix.turned([1 - margins[0], margins[0]]), 1)
            return as_columns(parts, rows if agree else None, own).to_python()
    if not results and simplify:
        return np.empty(0)
    return r_list(results, None if own is None else axis_labels(own))


def _over_slices(x: Atomic, margins: list[int], function: Function) -> Any:
    """Do what `apply` does on more than two dimensions. Neither the slices nor the result are tables to R."""
    others = [axis for axis in range(len(x.shape)) if axis not in margins]
    x, inner = atomic(untabled(x.turned(others + margins).to_python())), len(others)
    pieces = np.split(np.arange(len(x)), prod(x.shape[inner:]))
    results = [function(_array(x.values.take(own), x.shape[:inner], x.labels[:inner])) for own in pieces]
    parts = [atomic(result, "the value of FUN") for result in results if form_of(result) == "atomic"]
    if len(parts) < len(results) or len(set(map(len, parts))) > 1:
        if len(margins) > 1:
            raise DataError("R would give an array of lists: return vectors of one length")
        return r_list(results, labels(x.labels[-1]))
    if len(parts[0]) == 1:
        return _array(unlisted(parts), x.shape[inner:], x.labels[inner:])
    return _titled_results(parts, x, inner)


def _titled_results(parts: list[Atomic], x: Atomic, inner: int) -> Any:
    """Return the vectors that came from the slices of `x`, which span its first `inner` dimensions, as an array."""
    names = labels(parts[0].names)
    if names is None or any(labels(part.names) != names for part in parts):
        raise DataError("R would give an array with a dimension that has no labels: return one value, or name each")
    # R takes the title of the slices' first dimension whenever that has as many labels.
    title = getattr(x.labels[0], "name", "") if inner and len(names) == x.shape[0] else ""
    rows = pd.Index(names, dtype=object, name=MatrixTitle(title))
    return _array(unlisted(parts), (len(rows), *x.shape[inner:]), (rows, *x.labels[inner:]))


def _array(values: Vector, shape: tuple[int, ...], axes: tuple[pd.Index | None, ...]) -> Any:
    if len(shape) > 1:
        return Atomic(values, shape, axes, is_table=True).to_python()
    return Atomic.of(values, as_index(labels(axes[0])) if axes else None).to_python()


def _ranges(x: Vector, lines: np.ndarray) -> Vector | None:
    """Return the least and greatest value of every line at once, or None unless all are plain doubles."""
    if not (isinstance(x, Numbers) and x.is_bare and x.kind == "double" and lines.size) or x.missing().any():
        return None
    cells = x.values[lines]
    return Numbers(np.take_along_axis(cells, np.stack([cells.argmin(axis=1), cells.argmax(axis=1)], 1), 1).ravel())


def _as_padded_text(frame: pd.DataFrame) -> Text:
    """Return a frame's cells as text, with each column of numbers padded to one width, as R's `apply` sees them."""
    columns = []
    for _, column in frame.items():
        values = atomic(column).values
        if isinstance(values, Numbers) and values.kind != "logical" and not values.clock:
            cells = number_cells(values)
            padded = np.array([cell.rjust(max(map(len, cells))) for cell in cells], dtype=object)
            padded[values.missing()] = None
            values = Text(padded)
        columns.append(as_text(values).values)
    return Text(np.concatenate(columns))


def _arguments(args: Any) -> list[tuple[str | None, Any]]:
    items, names = looped_over(args)
    return [(names[i] if names else None, item) for i, item in enumerate(items)]


def _called(function: Function, arguments: Sequence[tuple[str | None, Any]]) -> Any:
    """Call a function with R's named and unnamed arguments.

    A name of one of its parameters gets underscores for its dots. Any other name labels a value, and stays as it is.
    """
    function_of(function)
    parameters = inspect.signature(function).parameters if any(name for name, _ in arguments) else {}
    takes_values = {p.kind for p in parameters.values()} >= {Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD}
    last_unnamed = max((i for i, (name, _) in enumerate(arguments) if not name), default=-1)
    values, keywords = [], {}
    for i, (name, value) in enumerate(arguments):
        if not name:
            values.append(value)
        elif own := [each for each in (name.replace(".", "_"), name + "_") if each in parameters]:
            keywords[own[0]] = value
        elif takes_values and i < last_unnamed:
            values.append(Named(name, value))
        else:
            keywords[name] = value
    return function(*values, **keywords)


@r_function()
def do_call(what: Function, args: Any) -> Any:
    """The function's value for a list of arguments. It is R's `do.call`.

    Examples:
        >>> R.print(R.do_call(R.paste, {"x": "a", "y": "b", "sep": "-"}))
        [1] "a-b"
    """
    return _called(what, _arguments(args))


@r_function()
def Filter(f: Function, x: Any) -> Any:
    """The elements or columns for which the function is true.

    Examples:
        >>> R.print(R.Filter(lambda v: v > 1, [1, 2, 3]))
        [1] 2 3
    """
    results = list(map(function_of(f), looped_over(x)[0]))
    verdicts = bare_values(results) or unlisted(map(atomic, results))
    return at(x, np.flatnonzero(np.nan_to_num(numbers(verdicts).values)) + 1)


@r_function()
def Reduce(f: Function, x: Any, init: Any = None, right: bool = False, accumulate: bool = False) -> Any:
    """The elements combined two at a time, or with `accumulate` every value on the way.

    Examples:
        >>> R.print(R.Reduce(R.plus, [1, 2, 3], accumulate=True))
        [1] 1 3 6
    """
    items, function = looped_over(x)[0], function_of(f)
    items = items[::-1] if right else items
    steps = list(itertools.accumulate(items, lambda a, b: function(b, a) if right else function(a, b), initial=init))
    if not accumulate:
        return steps[-1] if steps else None
    steps = steps[::-1] if right else steps
    return r_list(steps) if single_values(steps) is None else simplified(steps, None)
