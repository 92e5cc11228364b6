"""purrr's maps, where they are not `lapply`, and the binding of their results."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.applying import Function, do_call, function_of
from rstep.base.core.containers import items_of, r_list
from rstep.base.core.dots import Named
from rstep.base.core.labels import Names
from rstep.base.core.simplifying import single_values
from rstep.base.core.vectors import plain
from rstep.base.dplyr.combining import bind_cols, bind_rows
from rstep.base.registry import named_as, tidy_function
from rstep.errors import DataError
from rstep.vectors.atomic import atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.tibbles import groups_of, marked
from rstep.vectors.values import Kind, Numbers, Text, text

Results = tuple[list[Any], Names | None]
Finish = Callable[[list[Any], Names | None], Any]


def _lines(inputs: Sequence[Any]) -> tuple[list[tuple[Any, ...]], Names | None]:
    """Return the elements side by side, and the names of the first input. Only a single element is recycled."""
    columns = [items_of(one) for one in inputs]
    if len(lengths := {len(items) for items, _ in columns} - {1}) > 1:
        raise DataError(f"cannot recycle inputs of {' and '.join(map(str, sorted(lengths)))} elements: give one length")
    size, names = min(lengths, default=1), columns[0][1] if columns else None
    full = [items * size if len(items) == 1 else items for items, _ in columns]
    return list(zip(*full, strict=True)), [*names] * size if names and len(names) == 1 else names


def _over(inputs: Sequence[Any], FUN: Function) -> Results:
    (lines, names), function = _lines(inputs), function_of(FUN)
    return [function(*line) for line in lines], names


def _indexed(X: Any, FUN: Function) -> Results:
    (items, names), function = items_of(X), function_of(FUN)
    return list(map(function, items, np.arange(1, len(items) + 1) if names is None else names)), names


def _parallel(X: Any, FUN: Function) -> Results:
    inputs, keys = items_of(X)
    if not keys or not any(keys):
        return _over(inputs, FUN)
    return _over(inputs, lambda *line: do_call(FUN, r_list(line, keys)))


def _numbers(kind: Kind) -> Finish:
    def finish(results: list[Any], names: Names | None) -> Any:
        values = single_values(results) if results else Numbers(np.empty(0))
        if not isinstance(values, Numbers):
            raise DataError(f"each result must be one {kind} value: use lapply for others")
        present = values.values[~values.missing()]
        if kind != "double" and not np.array_equal(present, present != 0 if kind == "logical" else np.rint(present)):
            raise DataError(f"a result is not {kind}: use map_dbl")
        return plain(Numbers(values.values, kind), names)

    return finish


def _texts(results: list[Any], names: Names | None) -> Any:
    values = single_values(results)
    if values is None or not (isinstance(values, Text) or values.missing().all()):
        raise DataError("each result must be one string: use as_character")
    return plain(values if isinstance(values, Text) else text([None] * len(values)), names)


def _height(item: Any) -> int:
    return 0 if item is None else len(item if form_of(item) == "frame" else bind_rows(item))


def _with_source(bound: pd.DataFrame, items: list[Any], keys: Any, column: str | None) -> pd.DataFrame:
    """Add a first column with the key of the item that each row came from, if `column` names one."""
    if column is None:
        return bound
    if column in bound.columns:
        raise DataError(f"the frames have a column {column!r} already: choose another name")
    bound = bound.copy()
    bound.insert(0, column, np.repeat(keys, list(map(_height, items))))
    return bound


def _rows(results: list[Any], names: Names | None, id: str | None = None) -> pd.DataFrame:
    """Bind the results as rows. Vectors without names of their own are columns, as in dplyr's `bind_rows`."""
    present = [item for item in results if item is not None]
    are_vectors = all(form_of(item) == "atomic" for item in present)
    if names and are_vectors and any(atomic(item).names is None for item in present):
        return _with_source(made := _columns(results, names), [made], np.array(["1"], object), id)
    bound = bind_rows(*results)
    bound = bound if present and form_of(present[0]) == "frame" else marked(bound, ())
    keys = names if names and all(names) else [str(place + 1) for place in range(len(results))]
    return _with_source(bound, results, np.array(keys, object), id)


def _columns(results: list[Any], names: Names | None) -> pd.DataFrame:
    pairs = [pair for pair in zip(names or [""] * len(results), results, strict=True) if pair[1] is not None]
    bound = bind_cols(*(Named(name, item) if name else item for name, item in pairs))
    return bound if any(form_of(item) == "frame" for _, item in pairs) else marked(bound, ())


# By the ending of each name: what gathers the results, what it gives, a result for the example, and its print
_ENDINGS: dict[str, tuple[Finish, str, str, str]] = {
    "": (r_list, "A list", "1", "[[1]]\n[1] 1\n<BLANKLINE>"),
    "_dbl": (_numbers("double"), "A vector of doubles", "1.5", "1.5"),
    "_int": (_numbers("integer"), "A vector of integers", "1", "1"),
    "_lgl": (_numbers("logical"), "A vector of logicals", "True", "TRUE"),
    "_chr": (_texts, "A vector of strings", '"a"', '"a"'),
    "_dfr": (_rows, "A frame with the rows", "R.data_frame(a=1)", "  a\n1 1"),
    "_dfc": (_columns, "A frame with the columns", "R.data_frame(a=1)", "  a\n1 1"),
}
# By the start of each name: how the function is called, in code and in words, and the example's inputs
_FAMILIES: dict[str, tuple[Callable[[Any, Function], Results], str, str]] = {
    "map": (lambda X, FUN: _over([X], FUN), "each element", "[5], lambda x"),
    "map2": (_over, "each pair of elements", "[5], [6], lambda x, y"),
    "imap": (_indexed, "each element and its name or position", "[5], lambda x, i"),
    "pmap": (_parallel, "each row of a list of vectors", '{"x": [5], "y": [6]}, lambda x, y'),
}


def _map(family: str, ending: str) -> Callable[..., Any]:
    """Make and register the function whose name is this family's with this ending, such as `map2_dbl`."""
    (run, over, inputs), (finish, gives, result, printed) = _FAMILIES[family], _ENDINGS[ending]

    def single(X: Any, FUN: Function) -> Any:
        return finish(*run(X, FUN))

    def paired(X: Any, Y: Any, FUN: Function) -> Any:
        return finish(*run([X, Y], FUN))

    def single_rows(X: Any, FUN: Function, *, id: str | None = None) -> pd.DataFrame:
        return _rows(*run(X, FUN), id)

    def paired_rows(X: Any, Y: Any, FUN: Function, *, id: str | None = None) -> pd.DataFrame:
        return _rows(*run([X, Y], FUN), id)

    function: Callable[..., Any]
    if family == "map2":
        function = paired_rows if ending == "_dfr" else paired
    else:
        function = single_rows if ending == "_dfr" else single
    summary = f"{gives} of the function's results for {over}."
    return tidy_function()(named_as(function, family + ending, summary, f"{inputs}: {result}", printed))


# purrr's own `map` is `lapply`.
globals().update({a + b: _map(a, b) for a in _FAMILIES for b in _ENDINGS if a + b != "map"})


@tidy_function()
def list_rbind(x: Any, *, names_to: str | None = None) -> pd.DataFrame:
    """The frames of a list one below another. `names_to` is a new column for the name or position of each.

    Examples:
        >>> R.print(R.list_rbind({"k": R.data_frame(a=1)}, names_to="key"))
          key a
        1   k 1
    """
    items, names = items_of(x)
    if any(form_of(item) not in ("frame", "NULL") for item in items):
        raise DataError("each element must be a data frame or None")
    bound, keys = bind_rows(*items), np.arange(1, len(items) + 1) if names is None else np.array(names, object)
    if groups_of(bound) is None and any(groups_of(item) is not None for item in items):
        bound = marked(bound.reset_index(drop=True), ())
    return _with_source(bound, items, keys, names_to)
