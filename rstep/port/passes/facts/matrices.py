"""The extents of matrices, tables and frames."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import MATRICES, Kind, Mode
from rstep.port.passes.facts.rules import counted, fact, given, helper, name_of, size_of, width_of
from rstep.port.sizes import Bounds, Rows, Size


@fact("nrow", "NROW", "ncol", "length")
def _extent(call: py.Call) -> Kind | None:
    x, name = call.arguments[0].kind, name_of(call)
    has_two = x.form == "frame" or x.held in MATRICES
    if name == "ncol" or (name == "length" and x.form == "frame"):
        return counted(width_of(x)) if has_two else None
    if name == "length":
        return counted(x.length if x.form in ("scalar", "vector") else None)
    return counted(x.length) if has_two or (name == "NROW" and x.is_atomic) else None


@fact("matrix")
def _matrix(call: py.Call) -> Kind | None:
    match given(call, "data", "nrow", "ncol", "byrow", "dimnames"):
        case (py.Expr(kind=data), py.Expr(kind=height), py.Expr(kind=width), _, names) if data.is_atomic:
            rows, columns = size_of(height), size_of(width)
            if rows and columns and data.is_numeric and (data.mode == "double" or data.complete):
                kind = data.of_values("array", rows=Rows(size=rows), width=columns, unnamed=names is None)
                complete = data.complete and data.least_length > 0
                kind = replace(kind, complete=complete, bounds=data.bounds.of_some(are_distinct=False))
                if names is None:
                    return replace(kind, held="matrix")
                return replace(kind, held="labelled" if _names_columns(names) else None)
    return None


def _names_columns(dimnames: py.Expr) -> bool:
    match dimnames.origin:
        case py.Call(py.Imported("R", "list_"), (py.NONE, names)):
            return names.kind.least_length > 0
    return False


@fact("matmul")
def _product(call: py.Call) -> Kind | None:
    a, b = (value.kind for value in call.arguments)
    if not (a.held in MATRICES and b.form == "vector" and a.width and (a.width == b.length or a.width.least > 1)):
        return replace(call.kind, is_computed=a.is_computed or b.is_computed)
    kind = Kind("array", "double", a.complete and b.complete, rows=a.rows, width=Size(1))
    if a.held == "matrix" or (a.rows and a.rows.of_frame):  # Without row names, the product has no names at all.
        kind = replace(kind, held=a.held)
    return replace(kind, is_computed=a.is_computed or b.is_computed)


@fact("apply", "colMeans", "rowMeans", "colSums", "rowSums")
def _along(call: py.Call) -> Kind | None:
    name, x = name_of(call), call.arguments[0].kind
    if x.held not in MATRICES or call.kind.form != "vector" or not x.is_numeric:
        return None
    if name == "apply":
        size = {1: x.length, 2: x.width}.get(call.arguments[1].kind.constant)
    else:
        size = x.length if name.startswith("row") else x.width
    kind = replace(call.kind, mode=x.mode if x.mode == "double" else "number", unnamed=x.held == "matrix")
    return replace(kind, rows=Rows(size=size) if size else None, is_computed=x.is_computed)


@fact("names", "colnames")
def _names(call: py.Call) -> Kind | None:
    x = call.arguments[0].kind
    size = None
    if x.form == "frame" or (name_of(call) == "colnames" and x.held == "labelled" and x.width and x.width.least > 1):
        size = width_of(x)
    elif x.held == "named" and name_of(call) == "names":
        size = x.length
    return replace(call.kind, complete=True, rows=Rows(size=size)) if size else None


@fact("attached")
def _attached(call: py.Call) -> Kind | None:
    data, name = call.arguments
    column = data.kind.column(name.kind.constant)
    return replace(column, rows=Rows(size=data.kind.length)) if column.form and data.kind.length else None


@fact("rstep.na_omit")
def _complete_rows(call: py.Call) -> Kind | None:
    data = call.arguments[0].kind
    if data.form != "frame" or data.rows is None:
        return None
    size = Size.unknown(data.least_complete, data.rows.size)
    rows = replace(data.rows.some(size), are_picked=data.rows.are_picked)
    return replace(call.kind, rows=rows, least_complete=data.least_complete)


@fact("table")
def _counts(call: py.Call) -> Kind:
    kind = replace(call.kind, mode="integer", complete=True, bounds=Bounds(0, are_whole=True))
    are_two = len(call.arguments) == 2 and not call.keywords.keys() & {"useNA", "exclude", "dnn"}
    is_of_vectors = are_two and all(one.kind.form == "vector" for one in (*call.positional, *call.keywords.values()))
    return replace(kind, held="labelled") if is_of_vectors else kind


@fact("as_matrix")
def _of_frame(call: py.Call) -> Kind | None:
    data = call.arguments[0].kind
    columns = list(data.columns.values())
    if data.form == "frame" and any(one.mode in ("text", "factor") for one in columns):
        return None if any(one.form for one in columns) else Kind("array", "text")
    if not (data.form == "frame" and data.has_all_columns and columns and all(one.is_numeric for one in columns)):
        return None
    if any(one.form for one in columns) or not data.least_length:
        return None
    mode: Mode = "double" if any(one.mode == "double" for one in columns) else "number"
    rows = data.rows if data.rows and data.rows.are_labelled else Rows(size=data.length or Size.unknown())
    complete = all(one.complete for one in columns)
    return Kind("array", mode, complete, rows=rows, width=Size(len(columns)), held="labelled")


@fact("cbind")
def _side_by_side(call: py.Call) -> Kind | None:
    values = [*call.positional, *call.keywords.values()]
    kinds = [
        value.origin.arguments[1].kind if value.origin and value.origin.function == helper("named") else value.kind
        for value in values
    ]
    if call.kind.form != "array" or not all(kind.is_numeric for kind in kinds):
        return None
    kind = replace(call.kind, mode="double" if any(one.mode == "double" for one in kinds) else "number")
    first = kinds[0]
    if call.positional or not all(one.form == "vector" and one.unnamed and one.is_as_long_as(first) for one in kinds):
        return kind
    rows, complete = Rows(size=first.length or Size.unknown()), all(one.complete for one in kinds)
    return replace(kind, complete=complete, rows=rows, width=Size(len(kinds)), held="labelled")
