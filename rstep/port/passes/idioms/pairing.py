"""Values as NumPy and pandas must have them to work as R does: without labels, as floats, or as ints from 0."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import MATRICES, SERIES, VECTORS, Held, Kind, Use


def as_float(operand: py.Expr) -> py.Expr:
    """Return the literal of an int with a point, and anything else as it is."""
    if (number := py.whole_number(operand)) is None:
        return operand
    return py.Literal(float(number), kind=replace(operand.kind, held="float"))


def as_double(value: py.Expr) -> py.Expr:
    """Return a single number so that NumPy makes doubles of it. Python's int may stand for R's double."""
    if (value := as_float(value)).kind.held == "float" or value.kind.is_computed:
        return value
    return py.call(py.builtin("float"), value, kind=replace(value.kind, held="float"))


def as_cell(value: py.Expr) -> py.Expr | None:
    """Return a single value in the type that a vector of it must have, or None if it may be pandas' NA."""
    if value.kind.mode == "double":
        return as_double(value)
    return value if value.kind.complete else None


def as_int(value: py.Expr) -> py.Expr:
    """Return a single number that is not negative as a count or a position. R too drops its fraction."""
    if value.kind.held == "int" or value.kind.mode == "integer":
        return value
    if isinstance(value, py.Literal):
        return py.Literal(int(value.value), kind=replace(value.kind, held="int"))
    return py.call(py.builtin("int"), value, kind=replace(value.kind, held="int"))


def plus(value: py.Expr, more: int) -> py.Expr:
    """Return the sum, with any constant that the value already adds folded in."""
    if (known := py.whole_number(value)) is not None:
        return py.Literal(known + more)
    match value:
        case py.Operation(left, "+" | "-" as sign, right) if (own := py.whole_number(right)) is not None:
            value, more = left, more + (own if sign == "+" else -own)
    return py.operation(value, "+" if more > 0 else "-", abs(more)) if more else value


def as_array(value: py.Expr) -> py.Expr | None:
    """Return a vector as an ndarray. pandas' own missing value would there be R's NaN, and not its NA."""
    kind = value.kind
    if kind.held in SERIES and kind.complete and kind.mode not in (None, "factor"):
        return py.method(value, "to_numpy", kind=replace(kind, held="ndarray", unnamed=True))
    return value if kind.held == "ndarray" else None


def as_series(value: py.Expr) -> py.Expr:
    """Return what `unlabelled` has made an ndarray of, so that a longer expression is converted only once."""
    match value:
        case py.Call(py.Attribute(py.Operation() | py.Call() as inner, "to_numpy"), ()) if inner.kind.held == "column":
            return inner
    return value


def unlabelled(value: py.Expr, use: Use) -> py.Expr:
    """Return a column as an ndarray, unless its names do not matter.

    pandas drops the name from the sum of two columns, which would then seem to have its rows' names.
    """
    if Use.ANY_NAMES in use or value.kind.held != "column":
        return value
    return py.method(value, "to_numpy", kind=replace(value.kind, held="ndarray"))


def paired(a: py.Expr, b: py.Expr, use: Use) -> tuple[py.Expr, py.Expr, Held | None] | None:
    """Return operands that Python pairs as R does, and how it holds the result. R recycles, and goes by position."""
    x, y = a.kind, b.kind
    if x.is_scalar or y.is_scalar:
        one, other = (x, y) if x.is_scalar else (y, x)
        if "result" in (x.form, y.form) or other.held == "list":
            return None
        is_number = one.complete or one.is_computed or one.mode in ("double", "text")  # And not pd.NA
        return a, b, other.held if is_number and not other.is_scalar else None
    if x.held in MATRICES or y.held in MATRICES:
        return _with_matrix(a, b, use)
    if not (x.form == y.form == "vector" and x.is_as_long_as(y)) or "list" in (x.held, y.held):
        return None
    if x.held in VECTORS and y.held in VECTORS:
        return _of_vectors(a, b, use)
    is_safe = x.rows is y.rows and x.rows is not None and (Use.ANY_NAMES in use or not x.rows.of_frame)
    return (a, b, None) if is_safe else None


def _of_vectors(a: py.Expr, b: py.Expr, use: Use) -> tuple[py.Expr, py.Expr, Held | None] | None:
    x, y = a.kind, b.kind
    if "ndarray" in (x.held, y.held):
        return a, b, y.held if x.held == "ndarray" else x.held
    is_named = "named" in (x.held, y.held)
    # The result has the index of the first, in which row numbers may not be spelled out as names.
    keeps_names = Use.ANY_NAMES in use or x.held in ("named", "numbered")
    if x.rows is y.rows and (keeps_names or (not is_named and x.complete and y.complete)):
        return a, b, "named" if is_named else x.held
    if (x.held == "named" or not is_named) and (plain := as_array(b)):
        return a, plain, x.held
    if (x.held != "named" or Use.ANY_NAMES in use) and (plain := as_array(a)):
        return plain, b, y.held
    return None


def _with_matrix(a: py.Expr, b: py.Expr, use: Use) -> tuple[py.Expr, py.Expr, Held | None] | None:
    x, y = a.kind, b.kind
    if x.held == y.held == "matrix" and x.is_as_long_as(y) and x.width == y.width is not None:
        return a, b, "matrix"
    if Use.ANY_SHAPE in use and {x.form, y.form} == {"array", "vector"}:
        first, second = _as_vector(a), _as_vector(b)
        return paired(first, second, use) if first and second else None
    return None


def _as_vector(value: py.Expr) -> py.Expr | None:
    """Return a vector, or a matrix of one column as a vector.

    rstep's labelled matrices of one column pair with a vector by row, and give a Series.
    """
    kind = value.kind
    if kind.form == "vector":
        return value
    if kind.width is None or kind.width.count or kind.width.offset != 1:
        return None
    column = replace(kind, form="vector", width=None, held="named" if kind.held == "labelled" else "ndarray")
    return value.of(column) if kind.held == "labelled" else py.method(value, "ravel", kind=column)


def result_kind(usual: Kind, a: py.Expr, b: py.Expr, held: Held | None) -> Kind:
    """Return the kind of an operation on what `paired` gave. It has the index of any Series among them."""
    if held is None or usual.is_scalar:
        return usual
    source = next(kind for kind in (a.kind, b.kind) if kind.held == held)
    unnamed = held not in ("named", "labelled")
    return replace(usual, form=source.form, held=held, rows=source.rows, width=source.width, unnamed=unnamed)
