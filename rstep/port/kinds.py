"""What is known of a value before the script runs. Python's own operators are used only where this makes them R's."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Flag, auto
from typing import Any, Literal

from rstep.language.script_syntax import Function
from rstep.language.syntax import Node
from rstep.port.sizes import Bounds, Rows, Size

# A scalar has one value and no name. A vector may have one too. An array is a vector or a matrix.
# A result is an object of rstep's, on which Python's operators may mean anything.
# A plot is a ggplot that the port has, and a drawing is any that it lacks.
Form = Literal[
    "scalar", "vector", "array", "frame", "list", "formula", "function", "result", "drawing", "plot", "plot part"
]
Mode = Literal["double", "integer", "number", "logical", "text", "factor"]
NUMERIC = ("double", "integer", "number")
# How Python holds a value. A single number is Python's own int or float, or NumPy's. A vector is an ndarray, a list of
# scalars, or a Series whose index is no names to R, counts from 1, or is R's names. A matrix is a 2-D ndarray or, with
# names, a DataFrame. A vector of integers or logicals that may have an NA is never an ndarray.
Held = Literal["int", "float", "numpy", "ndarray", "list", "column", "numbered", "named", "matrix", "labelled"]
SERIES = ("column", "numbered", "named")
VECTORS = ("ndarray", *SERIES)
MATRICES = ("matrix", "labelled")


class Use(Flag):
    """What does not matter where a value is used, and so leaves room for plainer Python."""

    EXACT = 0
    ANY_NAMES = auto()
    NA_IS_FALSE = auto()
    ANY_SHAPE = auto()  # A matrix of one row or one column may stand for a vector, and the reverse.
    OFTEN = auto()  # It is in a loop within a loop, where labels would cost more than the arithmetic.
    SURELY_FRAME = auto()  # R would soon stop if a frame's columns had dropped to one vector.


@dataclass(frozen=True)
class Design:
    """What a formula tells of its model's matrix."""

    reads: frozenset[str]  # The variables on the right
    responses: frozenset[str]
    has_dot: bool
    is_total: bool  # Its terms have an NA only where one of their variables has.
    is_response_total: bool
    plain_terms: frozenset[str]  # The variables that are terms by themselves
    most_removed: int | None  # Of those terms and the intercept, if that is known


@dataclass(frozen=True)
class Source:
    """What a model was fitted to. R evaluates this again at each refit."""

    data: Node | None
    bindings: Mapping[str, tuple[object, ...]]  # Those of the variables that the call read
    is_rewritten: bool = False  # A search has put the formula itself in the call.
    formula: tuple[str, tuple[object, ...]] | None = None  # The variable that held the formula, with its binding


@dataclass(frozen=True)
class Kind:
    """What is known of one value. A field that is None or False says only that nothing is known."""

    form: Form | None = None
    mode: Mode | None = None
    complete: bool = False  # It has no NA. Of a fit, its residuals have none.
    unnamed: bool = False
    rows: Rows | None = None
    constant: Any = None
    is_opaque: bool = False  # A result, such as a test's table, whose class `results.py` does not describe
    has_attributes: bool = False  # R prints these, and rstep does not keep them.
    held: Held | None = None  # It follows from the Python that was chosen.
    bounds: Bounds = field(default_factory=Bounds)
    width: Size | None = None  # Of a matrix, or of a fit's predictions
    # It comes from a fit, a random draw or such as `log`. Unlike a short decimal, it lies on no tie that the last bit
    # of a sum could tip. A single such number is surely held as a float.
    is_computed: bool = False
    design: Design | None = None
    columns: Mapping[str, "Kind"] = field(default_factory=dict)  # Or the parts of a list that is a dict
    has_all_columns: bool = False
    least_complete: int = 0  # Of a frame's rows, so many have no NA.
    is_plain: bool = False  # A frame that is surely no tibble
    groups: tuple[str, ...] | None = None  # A frame's grouping columns, which tell what a verb's result has
    # It stands for each group in turn. rstep takes all groups at once if only its own functions are called on it.
    is_one_group: bool = False
    result: str | None = None  # R's class
    source: Source | None = None
    function: Function | None = None
    returns: "Kind | None" = None  # Of a function, the kind of its value
    are_weights: bool = False  # MuMIn's, which keep their own way of printing through arithmetic
    lacks_middle: bool = False  # An array of three dimensions in R, held without the second, which has one entry
    notes_omitted: bool = False  # A frame in which R may have noted the rows that `na.omit` dropped
    is_anova: bool = False  # A table of tests, which broom can tidy
    takes_numbers: bool = False  # A drawing that may take random numbers each time that it is shown
    skips_numbers: bool = False  # A plot that then takes fewer in the port than in R

    @property
    def is_numeric(self) -> bool:
        return self.mode in NUMERIC

    @property
    def is_scalar(self) -> bool:
        return self.form == "scalar"

    @property
    def is_atomic(self) -> bool:
        return self.form in ("scalar", "vector", "array")

    @property
    def length(self) -> Size | None:
        """The number of values in a vector, or of rows in a matrix or a frame."""
        if self.is_scalar:
            return Size(1)
        return self.rows.size if self.rows else None

    @property
    def least_length(self) -> int:
        return self.length.least if self.length else 0

    @property
    def is_count(self) -> bool:
        """Whether it is an int of Python's that is not negative."""
        return self.held == "int" and self.bounds.low >= 0

    @property
    def is_whole(self) -> bool:
        return self.mode in ("integer", "logical") or (self.is_numeric and self.bounds.are_whole)

    @property
    def has_plain_values(self) -> bool:
        """Whether each value, taken out by itself, is a number, bool or string of Python's, and not pandas' NA."""
        return self.mode == "double" or (self.complete and self.mode not in (None, "factor"))

    @property
    def has_counted_rows(self) -> bool:
        return self.is_tibble or bool(self.rows and self.rows.are_counted)

    @property
    def is_tibble(self) -> bool:
        return self.form == "frame" and not self.is_plain and self.groups is not None

    def is_as_long_as(self, other: "Kind") -> bool:
        return self.length is not None and self.length == other.length

    def of_values(self, form: Form, **traits: Any) -> "Kind":
        """Return the kind of some or all of these values, in another form."""
        same = Kind(form, self.mode, self.complete, True, bounds=self.bounds.of_some(), is_computed=self.is_computed)
        return replace(same, **traits)

    def shape(self, mode: Mode | None = None, complete: bool = False) -> "Kind":
        """Return the kind of an elementwise result that has this value's shape."""
        if not self.is_atomic:
            return Kind(mode=mode if self.form is None else None)
        form = "vector" if self.is_scalar and mode == "factor" else self.form
        are_weights = self.are_weights and mode in NUMERIC
        return Kind(form, mode, complete, self.unnamed, self.rows, width=self.width, are_weights=are_weights)

    def column(self, name: str) -> "Kind":
        """Return the kind of one of this frame's columns, taken out as a vector."""
        known = self.columns.get(name, UNKNOWN)
        found = replace(known.of_values("vector", rows=self.rows), has_attributes=known.has_attributes)
        return found if known.form != "array" else UNKNOWN

    @property
    def has_survival_column(self) -> bool:
        return any(column.result == "Surv" for column in self.columns.values())

    def with_other_rows(self, complete: bool = True) -> "Kind":
        """Return the kind of this frame with other rows. `complete` is False if rows of NA may have come in."""
        columns = {name: _in_frame(kind, complete) for name, kind in self.columns.items()}
        return replace(self, rows=Rows(of_frame=True), columns=columns, least_complete=0)

    def with_column(self, name: str, value: "Kind | None") -> "Kind":
        """Return the kind of this frame once the column is set, or removed by None."""
        columns = dict(self.columns)
        if value is None:
            columns.pop(name, None)
        else:
            columns[name] = replace(_in_frame(value), has_attributes=value.has_attributes)
        is_sure = value is None or value.form is not None or name in self.columns
        least = self.least_complete if value is None or value.complete else 0
        return replace(self, columns=columns, has_all_columns=self.has_all_columns and is_sure, least_complete=least)


UNKNOWN = Kind()


def _in_frame(column: Kind, complete: bool = True) -> Kind:
    if column.result == "Surv":
        return Kind("array", result="Surv")
    form: Form | None = "array" if column.form in ("array", "list") else None  # Neither is a vector.
    bounds = Bounds(are_whole=column.bounds.are_whole)
    return Kind(form, column.mode, column.complete and complete, bounds=bounds, is_computed=column.is_computed)


def number(value: float, held: Held | None = None) -> Kind:
    return replace(scalar("double", True), constant=value, bounds=Bounds.of_number(value), held=held)


def scalar(mode: Mode | None, complete: bool = False) -> Kind:
    return Kind("scalar", mode, complete, unnamed=True)


def frame(columns: Mapping[str, Kind] | None = None, is_plain: bool = True) -> Kind:
    kind = Kind("frame", rows=Rows(True), columns=columns or {}, has_all_columns=columns is not None)
    return replace(kind, is_plain=is_plain, groups=() if is_plain else None)


def tibble(kind: Kind) -> Kind:
    """Return the kind of this frame as a tibble without groups."""
    return replace(kind, is_plain=False, groups=())


def paired(a: Kind, b: Kind, mode: Mode | None, complete: bool = False) -> Kind:
    """Return the kind of an operator's result."""
    if any(side.is_opaque for side in (a, b)):
        return Kind("result", mode)  # As in R, a log-likelihood is still one after arithmetic.
    if a.is_scalar or b.is_scalar:
        return (b if a.is_scalar else a).shape(mode, complete)
    if not (a.is_atomic and b.is_atomic):
        return Kind(mode=mode) if {a.form, b.form} <= {None, "vector", "array"} else UNKNOWN
    form: Form = "vector" if a.form == b.form == "vector" else "array"
    both = Kind(form, unnamed=a.unnamed and b.unnamed, rows=_paired_rows(a, b))
    return replace(both, are_weights=a.are_weights or b.are_weights).shape(mode, complete)


def _paired_rows(a: Kind, b: Kind) -> Rows | None:
    if a.rows is b.rows or not (a.rows and b.rows and a.is_as_long_as(b) and a.form == b.form == "vector"):
        return a.rows if a.rows is b.rows else None
    if "ndarray" in (a.held, b.held):
        return a.rows if b.held == "ndarray" else b.rows
    return Rows(a.rows.of_frame or b.rows.of_frame, a.rows.size)


def either(first: Kind, second: Kind) -> Kind:
    """Return what is known of a value that has one kind or the other."""
    if first == second:
        return first
    same = {f.name: getattr(first, f.name) for f in fields(Kind) if getattr(first, f.name) == getattr(second, f.name)}
    if first.form != second.form and first.is_atomic and second.is_atomic:
        same["form"] = "array" if "array" in (first.form, second.form) else "vector"
    if first.mode != second.mode and first.is_numeric and second.is_numeric:
        same["mode"] = "number"
    if "columns" not in same:
        same["columns"] = {n: either(one, second.columns[n]) for n, one in first.columns.items() if n in second.columns}
        have_all = first.has_all_columns and second.has_all_columns
        same["has_all_columns"] = have_all and list(first.columns) == list(second.columns)
    if first.is_plain != second.is_plain:
        same["groups"] = None
    same |= {name: getattr(first, name) or getattr(second, name) for name in ("takes_numbers", "skips_numbers")}
    same["bounds"] = first.bounds.either(second.bounds)
    same["is_computed"] = (first.is_computed or second.is_computed) and all(
        kind.is_computed or (kind.bounds.are_whole and (kind.held == "float" or not kind.is_scalar))
        for kind in (first, second)
    )
    return Kind(**same)
