"""Python's own subscripts, for an index that is sure to stay within bounds."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import MATRICES, SERIES, VECTORS, Held, Kind, Use
from rstep.port.passes.facts.indices import Pick, pick_of
from rstep.port.passes.facts.rules import arguments_of, counted, given, name_of, width_of
from rstep.port.passes.idioms.pairing import as_array, as_int, plus
from rstep.port.passes.idioms.rules import as_it_is, base, idiom
from rstep.port.sizes import Rows, Size

_ALL = py.Slice()
_MOST_LISTED = 4  # Columns that are named, where the script has a range of positions


def from_zero(pick: Pick, whole: Kind, aligns: bool = False) -> py.Expr | None:
    """Return the index as NumPy and `iloc` take it. With `aligns`, a mask may be a Series under the whole's index."""
    index, kind = pick.index, pick.index.kind
    if pick.how == "all":
        return _ALL
    if pick.how == "mask":
        is_aligned = aligns and kind.held in SERIES and kind.rows is whole.rows
        is_taken_by_numpy = whole.held == "ndarray" and kind.held in SERIES and kind.complete
        return index if is_aligned or is_taken_by_numpy else as_array(index)
    if pick.how == "one":
        return plus(as_int(index), -1)
    if (ends := arguments_of(index, "colon")) and index.plain:
        first, last = plus(as_int(ends[0]), -1), as_int(ends[1])
        if pick.how == "all but":
            return py.Slice(last) if first == py.Literal(0) else None
        return py.Slice(None if first == py.Literal(0) else first, last)
    if pick.how == "all but":
        return py.Slice(py.Literal(1)) if kind.constant == 1 and isinstance(index, py.Literal) else None
    return _positions(index)


def _positions(index: py.Expr) -> py.Expr | None:
    if index.kind.is_scalar:
        return plus(as_int(index), -1)
    if isinstance(index.plain, py.List):
        return py.List(tuple(plus(as_int(item), -1) for item in index.plain.items))
    if (values := as_array(index)) is None:
        return None
    return plus(values if index.kind.mode == "integer" else py.method(values, "astype", py.builtin("int")), -1)


def _of_rows(whole: py.Expr, pick: Pick, kind: Kind) -> py.Expr | None:
    """Return some rows of a Series or a DataFrame."""
    if not pick.are_distinct:  # R would give the repeats names of their own.
        return None
    if (index := from_zero(pick, whole.kind, aligns=True)) is not None:
        return py.subscript(whole, index, by="" if pick.how == "mask" else "iloc", kind=kind)
    # A frame's row names are unique, which a vector's names need not be.
    is_unique = whole.kind.rows is not None and whole.kind.rows.of_frame
    if pick.how == "all but" and is_unique and (owner := _owner_of_index(whole)) and (gone := _positions(pick.index)):
        if pick.index.kind.is_scalar and pick.index.kind.constant is None:
            return None  # Each row is left out in turn, and `drop` would take a fifth as long as a small fit.
        return py.method(whole, "drop", py.subscript(owner, gone, by="index"), kind=kind)
    return None


def _owner_of_index(value: py.Expr) -> py.Name | None:
    """Return a variable that has the value's index, so that nothing is computed twice."""
    match value:
        case py.Subscript(py.Name() as data, py.Literal(str())) if data.kind.form == "frame":
            return data
    return value if isinstance(value, py.Name) else None


@idiom("at", "element")
def one_extent(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (sizes, which) if sizes.kind.held and which.kind.constant in (1, 2) and which.kind.is_numeric:
            if of := arguments_of(sizes, "dim"):
                return base("nrow" if which.kind.constant == 1 else "ncol", *of, kind=counted(None))
    return None


@idiom("at", "element")
def part_of_vector(call: py.Call, use: Use) -> py.Expr | None:
    if len(call.arguments) != 2 or (x := call.arguments[0]).kind.held not in (*VECTORS, "list"):
        return None
    if Use.OFTEN | Use.ANY_NAMES in use and not call.kind.is_scalar:
        x = as_array(x) or x
    held, kind = x.kind.held, call.kind
    if (pick := pick_of(call.arguments[1], x.kind.length)) is None or pick.how == "all":
        return None
    if kind.is_scalar and pick.how == "one":
        return _one_value(x, pick, kind)
    if name_of(call) == "element" or (pick.how == "one" and held != "named"):
        return None
    if held == "list":
        span = from_zero(pick, x.kind) if pick.size.least else None
        return py.subscript(x, span, kind=replace(kind, held=held)) if isinstance(span, py.Slice) else None
    if held == "ndarray":
        if (index := from_zero(pick, x.kind)) is not None:
            return py.subscript(x, index, kind=replace(kind, held=held))
        left_out = _positions(pick.index) if pick.how == "all but" else None
        return left_out and py.numpy("delete", x, left_out, kind=replace(kind, held=held))
    if pick.how == "one":
        return py.subscript(x, [plus(as_int(pick.index), -1)], by="iloc", kind=replace(kind, held=held))
    return _of_rows(x, pick, replace(kind, held="named" if held == "named" else "column"))


def _one_value(x: py.Expr, pick: Pick, kind: Kind) -> py.Expr | None:
    held: Held | None = "numpy" if kind.is_numeric and x.kind.held != "list" else None
    if x.kind.held == "numbered":
        return py.subscript(x, as_int(pick.index), kind=replace(kind, held=held))
    if x.kind.held == "column" and not x.kind.complete:  # pandas' missing value would be NaN.
        return None
    by = "iloc" if x.kind.held in SERIES else ""
    return py.subscript(x, plus(as_int(pick.index), -1), by=by, kind=replace(kind, held=held))


def indices_of(call: py.Call) -> tuple[py.Expr, py.Expr] | None:
    """Return the index of the rows and that of the columns."""
    match name_of(call), call.arguments[1:]:
        case "rows", (index,):
            return index, py.EMPTY
        case "columns", (index,):
            return py.EMPTY, index
        case "at", (down, across) if not isinstance(across, py.Keyword):
            return down, across
    return None


@idiom("at", "rows", "columns")
def part_of_matrix(call: py.Call, use: Use) -> py.Expr | None:
    whole, kind = call.arguments[0], call.kind
    if whole.kind.held not in MATRICES or not (indices := indices_of(call)):
        return None
    if whole.kind.held == "labelled" and indices[0] == py.EMPTY and indices[1].kind.mode == "text":
        return _columns_by_name(whole, indices[1], use)
    down, across = pick_of(indices[0], whole.kind.length), pick_of(indices[1], whole.kind.width)
    if not (down and across and (kind.is_scalar or kind.form == "vector" or kind.width)):
        return None
    first, second = from_zero(down, whole.kind), from_zero(across, Kind())
    if whole.kind.held == "labelled":
        has_row_names = whole.kind.rows is not None and whole.kind.rows.of_frame
        if kind.form != "array" or not (down.how == "all" or has_row_names) or not across.are_distinct:
            return None
        if across.how == "all":
            return _of_rows(whole, down, replace(kind, held="labelled"))
        if first is None or second is None or not down.are_distinct:
            return None
        return py.subscript(whole, first, second, by="iloc", kind=replace(kind, held="labelled"))
    held: Held = "ndarray" if kind.form == "vector" else "matrix"
    if kind.is_scalar:
        held = "numpy"
    if first is None or second is None:
        axis, pick, other = (0, down, across) if first is None else (1, across, down)
        left_out = _positions(pick.index) if pick.how == "all but" and other.how == "all" else None
        return left_out and py.numpy("delete", whole, left_out, axis=axis, kind=replace(kind, held=held))
    # NumPy would pair two vectors of positions, where R crosses them.
    if not any(pick.how == "one" or isinstance(one, py.Slice) for pick, one in ((down, first), (across, second))):
        return None
    return py.subscript(whole, *((first,) if second == _ALL else (first, second)), kind=replace(kind, held=held))


def _columns_by_name(whole: py.Expr, names: py.Expr, use: Use) -> py.Expr | None:
    """Return a labelled matrix's columns by their names. A name that the matrix lacks is an error in both languages."""
    if names.kind.held != "list" or names.kind.least_length < (1 if Use.ANY_SHAPE in use else 2):
        return None
    labelled = arguments_of(names, "names")
    index = py.Attribute(labelled[0], "index") if labelled and labelled[0].kind.held == "named" else names
    kind = whole.kind.of_values("array", unnamed=False, rows=whole.kind.rows, width=names.kind.length, held="labelled")
    return py.subscript(whole, index, kind=kind)


@idiom("rows")
def rows_of_frame(call: py.Call, use: Use) -> py.Expr | None:
    data, index = call.arguments
    if data.kind.form != "frame" or call.kind.form != "frame" or not (data.kind.is_plain or data.kind.is_tibble):
        return None
    if (pick := pick_of(index, data.kind.length)) is None or pick.how == "all":
        return None
    found = _sorted(data, index, call.kind)
    match arguments_of(index, "which"):
        case (mask,) if mask.kind.held in VECTORS and (by_mask := pick_of(mask, data.kind.length, skips_na=True)):
            pick = by_mask
    if found is None and pick.how == "one":
        last = as_int(index)
        is_short = isinstance(last, py.Name)  # pandas takes a slice several times as fast as a list.
        found = py.subscript(
            data, py.Slice(plus(last, -1), last) if is_short else [plus(last, -1)], by="iloc", kind=call.kind
        )
    elif found is None:
        found = _of_rows(data, replace(pick, are_distinct=pick.are_distinct or data.kind.is_tibble), call.kind)
    if found and data.kind.is_tibble:
        return py.method(found, "reset_index", drop=True)
    return found and replace(found, is_fresh=True)


def _sorted(data: py.Expr, index: py.Expr, kind: Kind) -> py.Expr | None:
    match arguments_of(index, "order"):
        case (py.Subscript(owner, py.Literal(str(name))) as key,) if owner == data and key.kind.is_numeric:
            return py.method(data, "sort_values", name, py.Keyword("kind", py.string("stable")), kind=kind)
    return None


@idiom("at", "columns")
def columns_of_frame(call: py.Call, use: Use) -> py.Expr | None:
    data, kind = call.arguments[0], call.kind
    match call.arguments[1:]:
        case (index,) | (py.EMPTY, index, py.Keyword("drop", py.Literal(False))):
            pass
        case (rows, index) if data.kind.form == "frame" and not isinstance(index, py.Keyword):
            return _rows_of_columns(data, rows, index, kind, use)
        case _:
            return None
    if not (data.kind.form == kind.form == "frame" and kind.has_all_columns and kind.columns):
        return None
    names, old = list(kind.columns), list(data.kind.columns)
    dropped, pick = [name for name in old if name not in kind.columns], pick_of(index, width_of(data.kind))
    if arguments_of(index, "negate") and len(dropped) <= len(names):
        return py.method(data, "drop", columns=dropped[0] if len(dropped) == 1 else dropped)
    if len(names) > _MOST_LISTED and pick and isinstance(span := from_zero(pick, Kind()), py.Slice):
        return replace(py.subscript(data, _ALL, span, by="iloc"), is_fresh=True)
    return replace(py.subscript(data, index if index.kind.held == "list" else names), is_fresh=True)


def _rows_of_columns(data: py.Expr, rows: py.Expr, index: py.Expr, kind: Kind, use: Use) -> py.Expr | None:
    """Take the columns and then the rows, if both steps are pandas' own."""
    if kind.form == "frame":
        whole = replace(kind, rows=data.kind.rows)
        inner = columns_of_frame(py.call(py.Imported("R", "at"), data, index, kind=whole), use)
        return inner and rows_of_frame(py.call(py.Imported("R", "rows"), inner.of(whole), rows, kind=kind), use)
    if kind.form in ("scalar", "vector") and (name := column_chosen(data.kind, index)):
        return part_of_vector(py.call(py.Imported("R", "at"), py.column(data, name), rows, kind=kind), use)
    return None


def column_chosen(data: Kind, index: py.Expr) -> str | None:
    """Return the column that a single name or position surely means."""
    chosen = index.kind.constant if index.kind.is_scalar else None
    if isinstance(chosen, float) and data.has_all_columns and 1 <= chosen <= len(data.columns):
        return list(data.columns)[int(chosen) - 1]
    return chosen if isinstance(chosen, str) and chosen in data.columns else None


@idiom("nrow", "NROW", "ncol")
def extent(call: py.Call, use: Use) -> py.Expr | None:
    (x,), kind = call.arguments, replace(call.kind, held="int")
    if not (x.kind.form == "frame" or x.kind.held in MATRICES):
        return None
    if name_of(call) == "ncol":
        return py.subscript(x, 1, by="shape", kind=kind)
    return py.call(py.builtin("len"), x, kind=kind)


@idiom("dim")
def shape(call: py.Call, use: Use) -> py.Expr | None:
    """Write `dim` as an array of the shape, whose two numbers are then integers to R too."""
    (x,) = call.arguments
    if not (x.kind.form == "frame" or x.kind.held in MATRICES):
        return None
    kind = counted(None).of_values("vector", rows=Rows(size=Size(2)), held="ndarray")
    return py.numpy("array", py.Attribute(x, "shape"), kind=replace(kind, bounds=kind.bounds.of_some(False)))


@idiom("head", "tail")
def ends_of_vector(call: py.Call, use: Use) -> py.Expr | None:
    match given(call, "x", "n"):
        case (py.Expr() as x, n) if x.kind.held == "named" and (n is None or (n.kind.is_count and n.kind.bounds.low)):
            return py.method(x, name_of(call), n or 6, kind=replace(call.kind, held="named", complete=x.kind.complete))
    return None


@idiom("as_matrix", "data_matrix", "rowMeans", "rowSums", "apply", "t", "scale")
def with_row_numbers(call: py.Call, use: Use) -> py.Expr | None:
    """Spell out the row numbers of a frame that becomes a matrix.

    R keeps the numbers of picked rows as names. pandas cannot tell the first rows of a frame from all of them.
    """
    data = call.arguments[0] if call.arguments else py.NONE
    rows = data.kind.rows
    if data.kind.form != "frame" or not (rows and rows.are_picked) or rows.are_labelled or Use.ANY_NAMES in use:
        return None
    spelled_out = py.call(py.Imported("R", "with_row_names"), data)
    return as_it_is(replace(call, arguments=(spelled_out, *call.arguments[1:])))
