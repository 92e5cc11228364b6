"""What is known of a value before the script runs. Python's own operators are used only where this makes them R's."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Flag, auto
from typing import Any, Literal

from rstep.language.script_syntax import Function
from rstep.language.syntax import Node

# A scalar has one value and no name. A vector may have one too. An array is a vector or a matrix.
# A result is an object of rstep's, on which Python's operators may mean anything.
Form = Literal["scalar", "vector", "array", "frame", "list", "formula", "function", "result", "drawing"]
Mode = Literal["double", "integer", "number", "logical", "text", "factor"]
NUMERIC = ("double", "integer", "number")
# How Python holds a value: as its own int or float, as an ndarray, or as a Series with the index of its frame
Held = Literal["int", "float", "ndarray", "column"]


class Use(Flag):
    """What does not matter where a value is used, and so leaves room for plainer Python."""

    EXACT = 0
    ANY_NAMES = auto()
    NA_IS_FALSE = auto()


@dataclass(frozen=True, eq=False)
class Rows:
    """Values that share one of these have one length, and one index if they have any."""

    of_frame: bool = False


@dataclass(frozen=True)
class Source:
    """What a model was fitted to. R evaluates this again at each refit."""

    data: Node | None
    bindings: Mapping[str, tuple[object, ...]]  # Those of the variables that the call read
    is_rewritten: bool = False  # A search has put the formula itself in the call.


@dataclass(frozen=True)
class Kind:
    """None, like False, says only that nothing is known."""

    form: Form | None = None
    mode: Mode | None = None
    complete: bool = False  # It has no NA.
    unnamed: bool = False
    rows: Rows | None = None
    constant: Any = None
    prints_itself: bool = False  # Python's print gives R's text.
    has_attributes: bool = False  # R prints these, and rstep does not keep them.
    held: Held | None = None  # It follows from the Python that was chosen, so only literals and idioms set it.
    is_count: bool = False  # A Python integer that is not negative
    columns: Mapping[str, "Kind"] = field(default_factory=dict)
    has_all_columns: bool = False
    is_plain: bool = False  # A frame that is surely no tibble
    groups: tuple[str, ...] | None = None  # A frame's grouping columns, which tell what a verb's result has
    result: str | None = None  # R's class
    source: Source | None = None
    function: Function | None = None
    are_weights: bool = False  # MuMIn's, which keep their own way of printing through arithmetic
    takes_numbers: bool = False  # A drawing that may take random numbers each time that it is shown

    @property
    def is_numeric(self) -> bool:
        return self.mode in NUMERIC

    @property
    def is_scalar(self) -> bool:
        return self.form == "scalar"

    @property
    def is_atomic(self) -> bool:
        return self.form in ("scalar", "vector", "array")

    def shape(self, mode: Mode | None = None, complete: bool = False) -> "Kind":
        """That of an elementwise result."""
        if not self.is_atomic:
            return Kind(mode=mode if self.form is None else None)
        form = "vector" if self.is_scalar and mode == "factor" else self.form
        return Kind(form, mode, complete, self.unnamed, self.rows, are_weights=self.are_weights and mode in NUMERIC)

    def column(self, name: str) -> "Kind":
        known = self.columns.get(name, UNKNOWN)
        return Kind("vector", known.mode, known.complete, True, self.rows) if known.form != "array" else UNKNOWN

    def with_other_rows(self, complete: bool = True) -> "Kind":
        """Of a frame. `complete` is False if rows of NA may have come in."""
        columns = {
            name: Kind(mode=kind.mode, complete=kind.complete and complete) for name, kind in self.columns.items()
        }
        return replace(self, rows=Rows(of_frame=True), columns=columns)

    def with_column(self, name: str, value: "Kind | None") -> "Kind":
        """Return the kind of this frame once the column is set, or removed by None."""
        columns = dict(self.columns)
        if value is None:
            columns.pop(name, None)
        else:
            columns[name] = Kind("array" if value.form == "array" else None, value.mode, value.complete)
        is_sure = value is None or value.form is not None or name in self.columns
        return replace(self, columns=columns, has_all_columns=self.has_all_columns and is_sure)


UNKNOWN = Kind()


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
    if any(side.form == "result" and side.prints_itself for side in (a, b)):
        return Kind("result", mode)  # As in R, a log-likelihood is still one after arithmetic.
    if a.is_scalar or b.is_scalar:
        return (b if a.is_scalar else a).shape(mode, complete)
    if not (a.is_atomic and b.is_atomic):
        return Kind(mode=mode) if {a.form, b.form} <= {None, "vector", "array"} else UNKNOWN
    form: Form = "vector" if a.form == b.form == "vector" else "array"
    both = Kind(form, unnamed=a.unnamed and b.unnamed, rows=a.rows if a.rows is b.rows else None)
    return replace(both, are_weights=a.are_weights or b.are_weights).shape(mode, complete)


def either(first: Kind, second: Kind) -> Kind:
    """What is known of a value that is one or the other."""
    if first == second:
        return first
    same = {f.name: getattr(first, f.name) for f in fields(Kind) if getattr(first, f.name) == getattr(second, f.name)}
    if first.form != second.form and first.is_atomic and second.is_atomic:
        same["form"] = "array" if "array" in (first.form, second.form) else "vector"
    if first.mode != second.mode and first.is_numeric and second.is_numeric:
        same["mode"] = "number"
    if "columns" not in same:
        same["has_all_columns"] = False
    return Kind(**same)
