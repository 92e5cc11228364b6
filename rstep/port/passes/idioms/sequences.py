"""Lists, ranges and arrays for R's vectors, and what loops run over."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import VECTORS, Kind, Use
from rstep.port.passes.facts.rules import arguments_of, given, name_of, size_of, switch
from rstep.port.passes.facts.sequences import is_from_one, rising, whole_steps
from rstep.port.passes.idioms.pairing import as_array, as_double, as_float, as_int, plus
from rstep.port.passes.idioms.rules import as_it_is, base, idiom
from rstep.port.sizes import Size

_NA = py.Imported("R", "NA", kind=Kind("scalar", "double", unnamed=True))  # Among doubles it is one.
_NEARLY_ONE = 0.999
_REPEATING = ("tile", "resize", "repeat")  # NumPy's functions for rep's times, length.out and each


def _as_ndarray(call: py.Call) -> Kind:
    return replace(call.kind, held="ndarray")


def _is_storable(kind: Kind) -> bool:
    """Return whether NumPy has a type for the value that is R's."""
    return kind.mode == "double" or (kind.mode in ("integer", "logical") and kind.complete)


def _typed(value: py.Expr) -> py.Expr:
    return as_double(value) if value.kind.mode == "double" else value


@idiom("c")
def display(call: py.Call, use: Use) -> py.Expr | None:
    items, kind = call.arguments, call.kind
    values = [item.value if isinstance(item, py.Keyword) else item for item in items]
    if not items:
        return py.NONE
    if len(items) == 1 and not call.keywords:
        return items[0] if items[0].kind.is_scalar else None
    values = [_NA if value == _NA and kind.mode == "double" else value for value in values]
    if not kind.mode or not all(value.kind.is_scalar for value in values):
        return None
    are_constants = all(value.kind.constant is not None for value in values)
    if kind.unnamed and kind.mode == "text" and kind.complete:
        return py.List(items, kind=replace(kind, held="list"), plain=py.List(items), is_fresh=True)
    if not _is_storable(kind):
        return replace(call, plain=py.List(items)) if kind.unnamed and are_constants else None
    is_typed = kind.mode != "double" or any(value.kind.is_computed or value.kind.held == "float" for value in values)
    typed = {} if is_typed else {"dtype": py.builtin("float")}
    if kind.unnamed:
        if not is_typed and all(py.whole_number(value) is not None for value in values) and len(values) < 5:
            values, typed = list(map(as_float, values)), {}
        found = py.numpy("array", values, kind=_as_ndarray(call), **typed)
        return replace(found, plain=py.List(items)) if are_constants else found
    if len(call.keywords) == len(items):
        return py.call(py.Imported("pd", "Series"), call.keywords, kind=replace(kind, held="named"), **typed)
    return None


@idiom("c")
def end_to_end(call: py.Call, use: Use) -> py.Expr | None:
    parts = call.arguments
    are_arrays = all(one.kind.held == "ndarray" or (one.kind.is_scalar and one.kind.mode == "double") for one in parts)
    has_doubles = any(one.kind.held == "ndarray" and one.kind.mode == "double" for one in parts)
    if len(parts) < 2 or call.keywords or call.kind.mode != "double" or not (are_arrays and has_doubles):
        return None
    if len(parts) == 2 and parts[1].kind.is_scalar:
        return py.numpy("append", *parts, kind=_as_ndarray(call))
    return py.numpy("concatenate", [[one] if one.kind.is_scalar else one for one in parts], kind=_as_ndarray(call))


def _ends(first: py.Expr, last: py.Expr) -> tuple[py.Expr, py.Expr] | None:
    if not rising(first.kind, last.kind) or (last.kind.held != "int" and last.kind.bounds.low < 0):
        return None
    if not last.kind.is_whole and (last.kind.constant is None or last.kind.constant % 1 > _NEARLY_ONE):
        return None  # R counts up to an end that falls just short, as 0.7 * 90 does of 63.
    return as_int(first), plus(as_int(last), 1)


def _range(call: py.Call, first: py.Value, stop: py.Expr) -> py.Expr:
    found = py.numpy("arange", first, stop, kind=_as_ndarray(call))
    ends = (stop,) if py.whole_number(py.as_expr(first)) == 0 else (first, stop)
    return replace(found, plain=py.call(py.builtin("range"), *ends))


@idiom("colon")
def rising_range(call: py.Call, use: Use) -> py.Expr | None:
    """Write `first:last` as a range, if it surely rises. R counts down if the end is below the start."""
    ends = _ends(*call.arguments)
    return _range(call, *ends) if ends else None


@idiom("seq_len", "seq_along")
def range_from_one(call: py.Call, use: Use) -> py.Expr | None:
    (x,) = call.arguments
    count = base("length", x) if name_of(call) == "seq_along" else x
    return _range(call, 1, plus(as_int(count), 1)) if call.kind.complete and size_of(count.kind) else None


@idiom("seq")
def even_steps(call: py.Call, use: Use) -> py.Expr | None:
    if (steps := whole_steps(call)) and call.kind.mode == "integer":
        return _range(call, steps.start, py.Literal(steps.stop))
    if steps:
        return py.numpy(
            "arange", steps.start, steps.stop, steps.step, dtype=py.builtin("float"), kind=_as_ndarray(call)
        )
    match given(call, "from_", "to", "by", "length_out"):
        case (py.Expr() as first, py.Expr() as last, None, py.Expr() as count) if call.kind.least_length > 1:
            return py.numpy("linspace", first, last, as_int(count), kind=replace(_as_ndarray(call), mode="double"))
    return None


@idiom("rep")
def repeated(call: py.Call, use: Use) -> py.Expr | None:
    found = given(call, "x", "times", "length_out", "each")
    if not found or not (x := found[0]) or len(call.arguments) != 2 or not call.kind.length:
        return None
    function, count = next((name, one) for name, one in zip(_REPEATING, found[1:], strict=True) if one)
    if not (_is_storable(x.kind) and x.kind.unnamed and size_of(count.kind)):
        return None
    if x.kind.is_scalar:
        return _filled(x, as_int(count), _as_ndarray(call))
    if x.kind.held != "ndarray" or not x.kind.least_length:
        return None
    return py.numpy(function, x, as_int(count), kind=_as_ndarray(call))


def _filled(value: py.Expr, shape: py.Value, kind: Kind) -> py.Expr:
    if value.kind.mode == "double" and value.kind.constant in (0, 1) and isinstance(value, py.Literal):
        return py.numpy("ones" if value.kind.constant else "zeros", shape, kind=kind)
    is_na = value == py.Imported("R", "NA_real_")
    return py.numpy("full", shape, _NA if is_na else _typed(value), kind=kind)


@idiom("numeric")
def zeros(call: py.Call, use: Use) -> py.Expr | None:
    match given(call, "length"):
        case (py.Expr() as count,) if call.kind.length:
            return py.numpy("zeros", as_int(count), kind=_as_ndarray(call))
    return None


@idiom("matrix")
def two_dimensions(call: py.Call, use: Use) -> py.Expr | None:
    match given(call, "data", "nrow", "ncol", "byrow"):
        case (py.Expr() as data, py.Expr() as height, py.Expr() as width, byrow) if call.kind.held == "matrix":
            shape, rows, columns = (as_int(height), as_int(width)), call.kind.length, call.kind.width
        case _:
            return None
    if data.kind.is_scalar and _is_storable(data.kind):
        return _filled(data, shape, call.kind)
    size, is_by_row = data.kind.length, switch(byrow)
    if data.kind.held != "ndarray" or is_by_row is None or not (rows and columns) or rows.count or columns.count:
        return None
    if size != Size(rows.least * columns.least):
        return None
    order = [] if is_by_row else [py.Keyword("order", py.string("F"))]
    return py.method(data, "reshape", *shape, *order)


@idiom("matrix")
def filled_with_doubles(call: py.Call, use: Use) -> py.Expr | None:
    """Make a float of the double that fills a matrix. rstep would take one of NumPy's integers for R's."""
    data = call.arguments[0] if call.arguments else py.NONE
    if data.kind.is_scalar and data.kind.mode == "double" and data.kind.held not in ("int", "float"):
        return as_it_is(replace(call, arguments=(as_double(data), *call.arguments[1:])))
    return None


@idiom("rev")
def reversed_values(call: py.Call, use: Use) -> py.Expr | None:
    (x,) = call.arguments
    if x.kind.held not in ("ndarray", "list"):
        return None
    return py.subscript(x, py.Slice(step=py.Literal(-1)), kind=replace(call.kind, held=x.kind.held))


@idiom("length")
def length(call: py.Call, use: Use) -> py.Expr | None:
    (x,) = call.arguments
    if x.kind.held not in (*VECTORS, "list"):
        return None
    return py.call(py.builtin("len"), x, kind=replace(call.kind, held="int"))


@idiom("attached")
def values_of_column(call: py.Call, use: Use) -> py.Expr | None:
    data, name = call.arguments
    column = py.column(data, name.kind.constant)
    return found.of(_as_ndarray(call)) if _is_storable(column.kind) and (found := as_array(column)) else None


@idiom("rstep.sample")
def from_one_number(call: py.Call, use: Use) -> py.Expr | None:
    """Pass `sample` what may be a vector of one number through `c`.

    To R a vector of one number stands for all from 1 up to it, and to rstep only a scalar does.
    """
    x = call.arguments[0] if call.arguments else py.NONE
    if x.kind.held in VECTORS and x.kind.is_numeric and x.kind.least_length < 2 and not is_from_one(x):
        return as_it_is(replace(call, arguments=(base("c", x), *call.arguments[1:])))
    return None


@idiom("each")
def loop_over_values(call: py.Call, use: Use) -> py.Expr | None:
    (values,) = call.arguments
    kind = values.kind
    if not kind.is_atomic or kind.mode in (None, "factor"):
        return None
    if values.plain:
        is_int = not isinstance(values.plain, py.List) or all(item.kind.held == "int" for item in values.plain.items)
        return values.plain.of(replace(call.kind, held="int" if is_int else None))
    if ends := arguments_of(values, "colon"):
        counting = py.call(py.Imported("R", "through"), *ends, kind=replace(call.kind, held="int"))
        return counting if ends[0].kind.held == "int" and call.kind.is_scalar else None
    if kind.held == "list" or (kind.held == "ndarray" and kind.is_numeric):
        return values.of(replace(call.kind, held=None if kind.held == "list" else "numpy"))
    return None
