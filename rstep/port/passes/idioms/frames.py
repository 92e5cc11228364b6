"""pandas' own forms for the columns and the size of a frame."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Use
from rstep.port.passes.facts.rules import arguments_of
from rstep.port.passes.idioms.pairing import as_array, as_double
from rstep.port.passes.idioms.rules import base, idiom, in_place
from rstep.port.passes.idioms.subscripts import column_chosen


@idiom("element")
def column_by_name(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (data, name) if data.kind.form == "frame" and isinstance(name.kind.constant, str):
            return replace(py.column(data, name.kind.constant), index=name)
    return None


@idiom("as_column")
def value_that_fits(call: py.Call, use: Use) -> py.Expr | None:
    """Leave out `as_column` where pandas takes the value as R does.

    pandas would pair a Series with the rows by label, and recycles only a single value.
    """
    value, data = call.arguments
    if value.kind.is_scalar and value.kind.complete:
        return as_double(value) if value.kind.mode == "double" else value
    if value.kind.form != "vector" or not value.kind.is_as_long_as(data.kind):
        return None
    return value if value.kind.rows is data.kind.rows or value.kind.held == "list" else as_array(value)


@idiom("set_names", "set_colnames")
def renamed_column(call: py.Call, use: Use) -> py.Expr | None:
    """Write names(d)[names(d) == "old"] <- "new", or names(d)[2] <- "new", with `rename`."""
    data, names = call.arguments
    match arguments_of(names, "replace"):
        case (old_names, index, py.Literal(str(new))) if data.kind.form == "frame" and _are_names_of(old_names, data):
            if (old := _one_name(data, index)) is None:
                return None
            if new != old and {old, new} <= data.kind.columns.keys():  # pandas would then give both for the name.
                raise Untranslatable(f"it gives a second column the name {new}")
            columns = {new if name == old else name: kind for name, kind in data.kind.columns.items()}
            has_all = data.kind.has_all_columns and len(columns) == len(data.kind.columns)
            kind = replace(data.kind, columns=columns, has_all_columns=has_all)
            return py.method(data, "rename", columns={old: new}, kind=kind)
    return None


def _are_names_of(names: py.Expr, data: py.Expr) -> bool:
    return (data,) in (arguments_of(names, "names"), arguments_of(names, "colnames"))


def _one_name(data: py.Expr, index: py.Expr) -> str | None:
    match arguments_of(index, "eq"):
        case (names, py.Literal(str(name))) if _are_names_of(names, data):
            return name
    place, known = py.whole_number(index), list(data.kind.columns)
    return known[place - 1] if place and data.kind.has_all_columns and 1 <= place <= len(known) else None


@idiom("set_part", "set_element")
def dropped_column(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (data, py.Literal(str(name)), py.NONE) if data.kind.form == "frame":
            return py.method(data, "drop", columns=name, errors="ignore")
    return None


@idiom("replace")
def dropped_by_place(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (data, py.Tuple((py.EMPTY, index)) | index, py.NONE) if data.kind.form == "frame":
            if name := column_chosen(data.kind, index):
                return py.method(data, "drop", columns=name, kind=data.kind.with_column(name, None))
    return None


@in_place("set_part", "set_element")
def assigned_column(call: py.Call, data: py.Name, is_unshared: bool) -> list[py.Stmt] | None:
    match call.arguments:
        case (whole, py.Literal(str(name)), py.NONE) if whole.kind.form == "frame":
            return [py.Delete(py.column(data, name))] if is_unshared and name in whole.kind.columns else None
        case (whole, py.Literal(str(name)), value) if whole.kind.form == "frame":
            setting = py.Assign(py.column(data, name), base("as_column", value, whole))
            return [setting] if is_unshared else [py.Assign(data, py.method(data, "copy")), setting]
    return None
