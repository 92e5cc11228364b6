"""Assignments into an array or a frame, for an index that stays within bounds and a value that keeps its type."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import MATRICES, SERIES, Kind, Use
from rstep.port.passes.facts.indices import Pick, pick_of
from rstep.port.passes.facts.rules import arguments_of
from rstep.port.passes.idioms.pairing import as_array
from rstep.port.passes.idioms.rules import idiom, in_cells, in_place
from rstep.port.passes.idioms.subscripts import column_chosen, from_zero
from rstep.port.sizes import Size

_NA = py.Imported("R", "NA")


def _stored(value: py.Expr, whole: Kind, count: Size) -> py.Expr | None:
    """Return the value as it can be written into so many cells, if R too would neither recycle it nor convert them."""
    kind = value.kind
    if whole.mode == "double":
        is_number = kind.is_numeric or kind.mode == "logical"
        keeps_type = value == _NA or (is_number and (kind.mode == "double" or kind.complete or kind.is_computed))
    else:
        keeps_type = whole.mode in ("integer", "logical") and kind.mode == whole.mode and kind.complete
    if not keeps_type:
        return None
    if kind.mode == "logical" and whole.mode == "double":  # pandas would refuse to convert it.
        return py.call(py.builtin("float"), value) if kind.is_scalar else None
    if kind.is_scalar or value == _NA:
        return value
    if kind.length != count or kind.form != "vector":
        return None
    if count == Size(1):
        return py.method(value, "item") if as_array(value) else None
    return as_array(value)


def _pick(index: py.Expr, size: Size | None, value: py.Expr) -> Pick | None:
    """Return what the index of an assignment picks. Where one value is assigned, R passes over an NA in a mask."""
    return pick_of(index, size, skips_na=value.kind.is_scalar and index.kind.held == "ndarray")


@in_cells("replace", "set_element")
def cells_of_array(call: py.Call, x: py.Name) -> list[py.Stmt] | None:
    whole, index, value = call.arguments
    kind = whole.kind
    if kind.held == "ndarray" and (pick := _pick(index, kind.length, value)):
        places, stored = from_zero(pick, kind), _stored(value, kind, pick.size)
        return [py.Assign(py.subscript(x, places), stored)] if places and stored else None
    if kind.held not in MATRICES or not isinstance(index, py.Tuple) or len(index.items) != 2:
        return None
    down, across = pick_of(index.items[0], kind.length), pick_of(index.items[1], kind.width)
    if not (down and across and ("one" in (down.how, across.how) or value.kind.is_scalar)):
        return None
    first, second = from_zero(down, Kind()), from_zero(across, Kind())
    stored = _stored(value, kind, across.size if down.how == "one" else down.size)
    if not (first and second and stored) or {down.how, across.how}.isdisjoint({"one", "all"}):
        return None
    by = ""
    if kind.held == "labelled":
        by = "iat" if down.how == across.how == "one" else "iloc"
    return [py.Assign(py.subscript(x, first, second, by=by), stored)]


def _change_of_column(call: py.Call) -> tuple[str, py.Expr, py.Expr] | None:
    """Return the name, the rows and the value of d$x[rows] <- value, or of d[rows, "x"] <- value."""
    data, index, value = call.arguments
    if isinstance(index, py.Tuple):
        name = column_chosen(data.kind, index.items[1]) if len(index.items) == 2 else None
        return (name, index.items[0], value) if name else None
    match index, arguments_of(value, "replace"):
        case py.Literal(str(name)), (column, rows, new) if column == py.column(data, name):
            return name, rows, new
    return None


@in_cells("set_part", "set_element", "replace")
def cells_of_frame(call: py.Call, data: py.Name) -> list[py.Stmt] | None:
    whole = call.arguments[0].kind
    if whole.form != "frame" or not (change := _change_of_column(call)):
        return None
    name, rows, value = change
    column = whole.column(name)
    pick = pick_of(rows, whole.length, skips_na=value.kind.is_scalar)
    if not pick or pick.how not in ("mask", "one") or not (stored := _stored(value, column, pick.size)):
        return None
    if (places := from_zero(pick, column, aligns=True)) is None:
        return None
    if pick.how == "mask":
        return [py.Assign(py.subscript(data, places, name, by="loc"), stored)]
    return [py.Assign(py.subscript(data, py.subscript(data, places, by="index"), name, by="at"), stored)]


@idiom("replace")
def masked_column(call: py.Call, use: Use) -> py.Expr | None:
    if len(call.arguments) != 3:
        return None
    x, mask, value = call.arguments
    pick = pick_of(mask, x.kind.length)
    if x.kind.held != "column" or not pick or pick.how != "mask" or not value.kind.is_scalar:
        return None
    if mask.kind.held != "ndarray" and not (mask.kind.held in SERIES and mask.kind.rows is x.kind.rows):
        return None
    kind = replace(call.kind, held="column")
    if x.kind.mode == "integer" and x.kind.complete and value.kind.mode == "double":  # R makes doubles of them all.
        x = py.method(x, "astype", py.builtin("float"), kind=replace(x.kind, mode="double"))
        kind = replace(kind, mode="double")
    is_text = x.kind.mode == value.kind.mode == "text" and value.kind.complete
    stored = value if is_text else _stored(value, x.kind, pick.size)
    return stored and py.method(x, "mask", mask, stored, kind=kind)


@in_place("replace")
def whole_column(call: py.Call, data: py.Name, is_unshared: bool) -> list[py.Stmt] | None:
    """Write d[rows, "x"] <- value as a new column, for a frame whose arrays another value may see."""
    whole = call.arguments[0]
    if not is_unshared or whole.kind.form != "frame" or not (change := _change_of_column(call)):
        return None
    name, rows, value = change
    new = py.call(py.Imported("R", "replace"), py.column(whole, name), rows, value, kind=call.kind.column(name))
    return [py.Assign(py.column(data, name), found)] if (found := masked_column(new, Use.EXACT)) else None
