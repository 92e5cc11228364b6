"""A value's size and type, and where it has gaps."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.containers import form, is_recursive, items_of
from rstep.base.core.language import CallText, Language, parts_as_text
from rstep.base.core.special_matrices import MatrixOfLists
from rstep.base.core.vectors import integers, plain, truths
from rstep.base.registry import named_as, r_function
from rstep.errors import DataError
from rstep.numerics.arrays import Mask
from rstep.printing.results import AnovaTable, SparseMatrix
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.conversion import is_survival_times
from rstep.vectors.kinds import names_along
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.outline import Outline
from rstep.vectors.tibbles import groups_of
from rstep.vectors.values import Factor, Numbers, Text, Vector, is_undefined, text


def _shape(x: Any) -> tuple[int, ...]:
    """Return R's `dim`, which is empty for a plain vector."""
    if (kind := form(x)) == "frame" or isinstance(x, pd.DataFrame):
        return tuple(from_other_library(x).shape)
    if kind != "atomic":
        return _shape(x.places()) if isinstance(x, MatrixOfLists) else ()
    found = Outline(x)
    return found.shape if found.is_table or len(found.shape) == 2 else ()


@r_function(gives="count", reads_names=False, rows="summary")
def length(x: Any) -> np.int64:
    """The number of elements: for a frame, of columns.

    Examples:
        >>> R.print(R.length(mtcars))
        [1] 11
    """
    if is_survival_times(x):
        return np.int64(len(x))
    if isinstance(x, Language):
        x = parts_as_text(x)
    elif isinstance(x, MatrixOfLists):
        x = x.places()
    if (kind := form(x)) == "frame":
        return np.int64(_shape(x)[1])
    if kind == "list":
        return np.int64(len(items_of(x)[0]))
    return np.int64(1 if kind == "function" else len(Outline(x)))


@r_function(gives="unnamed integers")
def dim(x: Any) -> Any:
    """The numbers of rows and columns, or None.

    Examples:
        >>> R.print(R.dim(mtcars))
        [1] 32 11
    """
    return plain(integers(shape)) if (shape := _shape(x)) else None


def _extent(name: str, axis: int, lacking: Callable[[Any], Any], *docs: str) -> Callable[[Any], Any]:
    """Make a function that counts rows or columns. `lacking` gives the answer for a value without that dimension."""

    def function(x: Any) -> Any:
        return np.int64(shape[axis]) if len(shape := _shape(x)) > axis else lacking(x)

    register = r_function(gives="count", reads_names=False, rows="all" if axis else "summary")
    return register(named_as(function, name, *docs))


def _no_columns(x: Any) -> Any:
    return plain(integers(np.nan)) if _shape(x) else None


nrow = _extent("nrow", 0, lambda _: None, "The number of rows, or None.", "mtcars", "32")
ncol = _extent("ncol", 1, _no_columns, "The number of columns, or None.", "mtcars", "11")
NROW = _extent("NROW", 0, length, "The number of rows, where a vector is one column.", "[1, 2, 3]", "3")
NCOL = _extent("NCOL", 1, lambda x: np.int64(x is not None), "As `ncol`, where a vector is one column.", "[1, 2]", "1")


def _values(x: Any) -> Vector | None:
    """Return some values that have the type of all, or None if it is neither a vector nor a matrix."""
    return Outline(x).sample() if form(x) == "atomic" else None


@r_function(gives="unnamed text")
def typeof(x: Any) -> str:
    """R's name for how the value is stored.

    Examples:
        >>> R.print(R.typeof(5))
        [1] "double"
    """
    match _values(x):
        case Numbers(kind=kind):
            return kind
        case Factor():
            return "integer"
        case Text():
            return "character"
    return {"NULL": "NULL", "function": "closure"}.get(form(x), "list")


@r_function(gives="unnamed text")
def class_(x: Any) -> Any:
    """R's `class`.

    Examples:
        >>> R.print(R.class_(mtcars))
        [1] "data.frame"
    """
    if isinstance(x, Language):
        return "call" if isinstance(x, CallText) else "formula"
    if getattr(type(x), "r_class", None) is not None and x.r_class:
        return plain(text(x.r_class))
    if form(x) == "object" or (form(x) == "list" and not isinstance(x, dict | list | tuple | pd.Series)):
        raise DataError(f"R's class for a {type(x).__name__} is not known: use isinstance")
    return plain(text(_classes(x)))


def _classes(x: Any) -> list[str]:
    if isinstance(x, AnovaTable | SparseMatrix):
        return ["anova", "data.frame"] if isinstance(x, AnovaTable) else ["dgCMatrix"]
    if (groups := groups_of(x)) is not None:
        tibble = ["tbl_df", "tbl", "data.frame"]
        return ["grouped_df", *tibble] if groups else tibble
    if (values := _values(x)) is None:
        return ["data.frame" if form(x) == "frame" else form(x)]
    if _shape(x):
        if atomic(x).is_table and not atomic(x).is_titled_matrix:
            return ["table"]
        return ["matrix", "array"] if len(_shape(x)) == 2 else ["array"]
    if isinstance(values, Factor):
        return ["ordered", "factor"] if values.ordered else ["factor"]
    if isinstance(values, Numbers) and values.clock:
        return ["POSIXct", "POSIXt"] if values.clock.r_class == "POSIXct" else [values.clock.r_class]
    return [typeof(x).replace("double", "numeric")]


def _question(name: str, what: str, example: str, holds: Callable[[Any], bool]) -> Callable[[Any], bool]:
    summary = f"Whether it {what}. It is R's `{name.replace('_', '.')}`."
    return r_function(gives="truth")(named_as(holds, name, summary, example, "TRUE"))


def _is_numeric(x: Any) -> bool:
    return isinstance(values := _values(x), Numbers) and values.kind != "logical" and not values.clock


is_null = _question("is_null", "is None", "None", lambda x: x is None)
is_factor = _question("is_factor", "is a factor", "R.factor(1)", lambda x: isinstance(_values(x), Factor))
is_numeric = _question("is_numeric", "holds integers or doubles", "1.5", _is_numeric)
is_integer = _question(
    "is_integer", "holds integers", "range(3)", lambda x: typeof(x) == "integer" and not is_factor(x)
)
is_double = _question("is_double", "holds doubles", "5", lambda x: typeof(x) == "double")
is_character = _question("is_character", "holds text", '"a"', lambda x: typeof(x) == "character")
is_logical = _question("is_logical", "holds logicals", "[True, False]", lambda x: typeof(x) == "logical")
is_ordered = _question(
    "is_ordered", "is an ordered factor", "R.ordered(1)", lambda x: getattr(_values(x), "ordered", False)
)
is_matrix = _question(
    "is_matrix", "is a matrix or a two-way table", "np.eye(2)", lambda x: form(x) == "atomic" and len(_shape(x)) == 2
)
is_data_frame = _question("is_data_frame", "is a data frame", "mtcars", lambda x: form(x) == "frame")
is_list = _question("is_list", "is a list to R, as frames and fits are", "mtcars", lambda x: typeof(x) == "list")
is_function = _question("is_function", "can be called", "R.mean", lambda x: form(x) == "function")


def _tested(x: Any, test: Callable[[Vector], Mask]) -> Any:
    if is_recursive(x):
        raise DataError("default method not implemented for type 'list': use as_matrix or unlist first")
    found = atomic(x)
    return found.holding(truths(test(found.values))).to_python()


@r_function(gives="truth for each", rows="each", reads_codes=False)
def is_na(x: Any) -> Any:
    """Where there is NA or NaN. A frame gives a matrix. It is R's `is.na`.

    Examples:
        >>> R.print(R.is_na([1, R.NA]))
        [1] FALSE  TRUE
    """
    if is_survival_times(x):
        return np.isnan(x.to_numpy()).any(axis=1)
    if form(x) == "frame":
        x = from_other_library(x)
        gaps = [Outline(column).missing().ravel(order="F") for column in items_of(x)[0]]
        values = truths(np.concatenate([np.empty(0), *gaps]))
        return Atomic(values, x.shape, (names_along(x, 0), x.columns)).to_python()
    if form(x) == "list":
        items, names = items_of(x)
        vectors = (atomic(item).values if form(item) == "atomic" else None for item in items)
        return plain(truths([v is not None and len(v) == 1 and v.missing()[0] for v in vectors]), names)
    return _tested(x, lambda values: values.missing())


def _test_of_each(name: str, test: Callable[[Vector], Mask], what: str, printed: str) -> Callable[[Any], Any]:
    def function(x: Any) -> Any:
        return _tested(x, test)

    docs = f"Where there is {what}. It is R's `{name.replace('_', '.')}`.", "R.divide([1, 1, 0], [1, 0, 0])", printed
    return r_function(gives="truth for each", rows="each")(named_as(function, name, *docs))


def _finite(values: Vector) -> Mask:
    return np.isfinite(values.values) if isinstance(values, Numbers) else ~values.missing() & is_factor(values)


def _infinite(values: Vector) -> Mask:
    return np.isinf(values.values) if isinstance(values, Numbers) else np.zeros(len(values), bool)


is_nan = _test_of_each("is_nan", is_undefined, "NaN, and not NA", "FALSE FALSE  TRUE")
is_finite = _test_of_each("is_finite", _finite, "a number that is neither missing nor infinite", " TRUE FALSE FALSE")
is_infinite = _test_of_each("is_infinite", _infinite, "Inf or -Inf", "FALSE  TRUE FALSE")


@r_function(gives="truth")
def anyNA(x: Any) -> bool:
    """Whether there is any NA or NaN.

    Examples:
        >>> R.print(R.anyNA([1, R.NA]))
        [1] TRUE
    """
    return bool(np.any(np.asarray(is_na(x))))


@r_function(gives="logicals", rows="each", reads_codes=False)
def complete_cases(*values: Any) -> Any:
    """The rows in which none of these frames, matrices or vectors has a gap. It is R's `complete.cases`.

    Examples:
        >>> R.print(R.complete_cases([1, R.NA, 3]))
        [1]  TRUE FALSE  TRUE
    """
    parts = [Outline(part) for x in values for part in (items_of(x)[0] if is_recursive(x) else [x])]
    if len({part.shape[0] for part in parts}) != 1:
        raise DataError("not all arguments have the same length, or there are none")
    gaps = [part.missing().any(axis=1) if len(part.shape) == 2 else part.missing() for part in parts]
    return plain(truths(~np.logical_or.reduce(gaps)))


@r_function(gives="numbers")
def lengths(x: Any) -> Any:
    """The length of each of a list's elements.

    Examples:
        >>> R.print(R.lengths({"a": [1, 2], "b": 3}))
        a b
        2 1
    """
    if len(_shape(x)) == 2 and not is_recursive(x):
        raise DataError("lengths takes a list, a frame or a vector")
    items, names = items_of(x)
    return plain(integers([length(item) for item in items]), names)
