"""What follows for the result of a call from its arguments' lengths and bounds. Idioms rest on these facts."""

import math
import operator
from collections.abc import Callable
from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import MATRICES, SERIES, Kind, Mode, number, scalar
from rstep.port.sizes import Bounds, Identity, Rows, Size

Fact = Callable[[py.Call], Kind | None]
FACTS: dict[py.Expr, Fact] = {}

ARITHMETIC = {
    "plus": operator.add, "minus": operator.sub, "times": operator.mul, "divide": operator.truediv,
    "modulo": operator.mod, "int_divide": operator.floordiv, "power": operator.pow,
}  # fmt: skip
_TOTAL = ("exp", "expm1", "sin", "cos", "tanh", "atan", "plogis", "pnorm", "dnorm")  # A number gives a number.
_OF_POSITIVES = ("log", "log2", "log10", "log1p", "sqrt")
_ROUNDING = ("round", "floor", "ceiling", "trunc")
_LARGEST_EXACT = 2.0**53


def helper(name: str) -> py.Imported:
    """Return a function of rstep.base, or such as "dplyr.filter" and "rstep.coef"."""
    module, _, own = name.rpartition(".")
    return py.Imported(module or "R", own)


def name_of(call: py.Call) -> str:
    assert isinstance(call.function, py.Imported)
    return call.function.name


def fact(*helpers: str) -> Callable[[Fact], Fact]:
    def register(rule: Fact) -> Fact:
        FACTS.update(dict.fromkeys(map(helper, helpers), rule))
        return rule

    return register


def given(call: py.Call, *parameters: str) -> tuple[py.Expr | None, ...] | None:
    """Return the arguments for these leading parameters, or None if the call has any other."""
    positional, keywords = call.positional, call.keywords
    if len(positional) > len(parameters) or keywords.keys() - set(parameters):
        return None
    if any(isinstance(value, py.Starred) for value in positional):
        return None
    return (*positional, *(keywords.get(name) for name in parameters[len(positional) :]))


def switch(value: py.Expr | None) -> bool | None:
    """Return the value of an option that is off by default, or None if that is not known."""
    return False if value is None else value.kind.constant if isinstance(value.kind.constant, bool) else None


def identity_of(call: py.Call) -> Identity | None:
    """A call without effects gives equal values for equal arguments."""
    parts = tuple(map(py.identity_of, call.arguments))
    first = next((part for part in parts if isinstance(part, Identity)), None)
    return None if first is None or None in parts or call.effects else first.derived((call.function, parts))


def size_of(count: Kind) -> Size | None:
    """Return the length that a number asks for. R drops its fraction."""
    if not (count.is_scalar and count.is_numeric and count.complete and count.bounds.low >= 0):
        return None
    if count.constant is not None:
        return Size(int(count.constant))
    return count.bounds.high if count.bounds.is_exact else Size.unknown(int(count.bounds.low), count.bounds.high)


def counted(size: Size | None) -> Kind:
    return replace(scalar("integer", True), bounds=Bounds.of_size(size or Size.unknown()))


def width_of(kind: Kind) -> Size | None:
    return Size(len(kind.columns)) if kind.form == "frame" and kind.has_all_columns else kind.width


def keeping_index(kind: Kind, source: Kind) -> Kind:
    """A helper that works value by value gives a Series or a labelled matrix for one."""
    is_kept = source.held in (*SERIES, "labelled") and kind.rows is source.rows and kind.form == source.form
    return replace(kind, held="column" if source.held == "numbered" else source.held) if is_kept else kind


@fact(*ARITHMETIC)
def _arithmetic(call: py.Call) -> Kind:
    name, (a, b), kind = name_of(call), (value.kind for value in call.arguments), call.kind
    if (known := _folded(name, a, b)) is not None:
        return replace(number(known), mode=kind.mode)
    is_square = name == "power" and b.is_numeric and b.constant is not None and b.bounds.are_whole and b.constant >= 0
    is_divisor = name in ("divide", "modulo", "int_divide") and b.bounds.low > 0
    is_total = is_square or is_divisor or (name == "power" and a.bounds.low > 0)
    complete = kind.complete or (is_total and a.complete and b.complete)
    return replace(kind, complete=complete, bounds=_bounds(name, a, b), is_computed=a.is_computed or b.is_computed)


def _folded(name: str, a: Kind, b: Kind) -> float | None:
    if not (a.is_numeric and b.is_numeric) or None in (a.constant, b.constant):
        return None
    if name in ("modulo", "int_divide") and not (a.is_whole and b.is_whole):
        return None
    try:
        value = ARITHMETIC[name](float(a.constant), float(b.constant))
    except ArithmeticError:
        return None
    return value if isinstance(value, float) and abs(value) < _LARGEST_EXACT else None


def _bounds(name: str, a: Kind, b: Kind) -> Bounds:
    x, y = a.bounds, b.bounds
    are_whole = a.is_whole and b.is_whole and name != "divide" and (name != "power" or y.low >= 0)
    if name in ("plus", "minus") and b.is_whole and b.is_numeric and b.constant is not None:
        return x.shifted(int(b.constant) if name == "plus" else -int(b.constant))
    if name == "plus" and a.is_whole and a.is_numeric and a.constant is not None:
        return y.shifted(int(a.constant))
    low = -math.inf
    if name == "plus":
        low = x.low + y.low
    elif name == "times" and x.low >= 0 and y.low >= 0:
        low = x.low * y.low
    elif name in ("divide", "int_divide") and x.low >= 0 and y.low > 0:
        low = ARITHMETIC[name](x.low, b.constant) if b.constant else 0
    elif (name == "modulo" and y.low > 0) or (name == "power" and (x.low >= 0 or b.constant == 2)):
        low = 0
    return Bounds(low, are_whole=are_whole)


@fact("negate")
def _negative(call: py.Call) -> Kind | None:
    x = call.arguments[0].kind
    if not (x.is_numeric and x.is_atomic):
        return None
    if x.constant is not None:
        return replace(number(-x.constant), mode=x.mode)
    return replace(x.shape(x.mode, x.complete), bounds=Bounds(are_whole=x.is_whole), is_computed=x.is_computed)


@fact(*_TOTAL, *_OF_POSITIVES, *_ROUNDING, "abs")
def _of_each_number(call: py.Call) -> Kind | None:
    name, kind, x = name_of(call), call.kind, call.arguments[0].kind if call.arguments else Kind()
    is_alone = len(call.arguments) == 1
    if not x.is_numeric or not (is_alone or (name == "round" and call.arguments[1].kind.complete)):
        return None
    if name in _ROUNDING:
        low = math.floor(x.bounds.low) if math.isfinite(x.bounds.low) else -math.inf
        bounds = Bounds(low, x.bounds.high, are_whole=True) if is_alone else Bounds()
        kind = replace(kind, mode="double" if x.mode == "double" else kind.mode, complete=x.complete, bounds=bounds)
    elif name == "abs":
        kind = replace(kind, mode=x.mode, complete=x.complete, bounds=Bounds(0), is_computed=x.is_computed)
    else:
        is_defined = name in _TOTAL or x.bounds.low > 0 or (name in ("sqrt", "log1p") and x.bounds.low == 0)
        bounds = Bounds(0) if name in ("exp", "sqrt") else Bounds()
        kind = replace(kind, complete=x.complete and is_defined, bounds=bounds, is_computed=True)
    return keeping_index(kind, x)


@fact("mean", "sd", "var", "sum", "median", "min", "max")
def _summary(call: py.Call) -> Kind | None:
    if (found := given(call, "x", "na_rm")) is None or found[0] is None or len(call.positional) != 1:
        return None
    name, x = name_of(call), found[0].kind
    if not call.kind.is_scalar or not (x.is_numeric or x.mode == "logical"):
        return replace(call.kind, mode="double") if name in ("mean", "sd") else None
    mode: Mode | None = "double" if name in ("mean", "sd", "var") or x.mode == "double" else "number"
    mode = "integer" if x.mode in ("integer", "logical") and name == "sum" else mode
    least = {"sum": 0, "sd": 2, "var": 2}.get(name, 1)
    complete = (x.complete and x.least_length >= least) or (name == "sum" and switch(found[1]) is True)
    if name in ("min", "max"):
        bounds = x.bounds.of_some() if complete else Bounds()
    else:
        is_positive = name in ("sd", "var") or x.mode == "logical" or x.bounds.low >= 0
        bounds = Bounds(0 if is_positive else -math.inf, are_whole=name == "sum" and x.is_whole)
    return replace(call.kind, mode=mode, complete=complete, bounds=bounds, is_computed=x.is_computed)


@fact("nrow", "NROW", "ncol", "length")
def _extent(call: py.Call) -> Kind | None:
    x, name = call.arguments[0].kind, name_of(call)
    has_two = x.form == "frame" or x.held in MATRICES
    if name == "ncol" or (name == "length" and x.form == "frame"):
        return counted(width_of(x)) if has_two else None
    if name == "length":
        return counted(x.length if x.form in ("scalar", "vector") else None)
    return counted(x.length) if has_two or (name == "NROW" and x.is_atomic) else None


@fact("which_min", "which_max")
def _position(call: py.Call) -> Kind | None:
    """Computed numbers are taken not to be NA one and all, where there would be no position."""
    x = call.arguments[0].kind
    if not (x.form == "vector" and x.is_numeric and x.length and x.length.least and (x.complete or x.is_computed)):
        return None
    found = scalar("integer", True) if x.unnamed else replace(call.kind, complete=True)
    return replace(found, bounds=Bounds.of_positions(x.length))


@fact("order", "which", "seq_along", "seq_len")
def _positions(call: py.Call) -> Kind | None:
    name, x = name_of(call), call.arguments[0].kind if call.arguments else Kind()
    size = size_of(x) if name == "seq_len" else x.length if x.form == "vector" else None
    if size is None or call.keywords.keys() - {"decreasing"} or (name != "order" and len(call.arguments) > 1):
        return None
    rows = Rows(size=Size.unknown(most=size) if name == "which" else size)
    return Kind("vector", "integer", True, name != "which" or x.unnamed, rows, bounds=Bounds.of_positions(size))


def rising(first: Kind, last: Kind) -> Size | None:
    """Return the length of first:last, if it starts from a whole number and surely does not run down."""
    if not all(end.is_scalar and end.is_numeric and end.complete for end in (first, last)) or not first.is_whole:
        return None
    top = last.bounds.high if last.bounds.is_exact else None
    if not first.bounds.high or not (first.bounds.high.is_within(top) or _is_below(first.bounds.high, last.bounds.low)):
        return None
    return top + (1 - int(first.constant)) if top and first.constant is not None else Size.unknown(1)


def _is_below(size: Size, number: float) -> bool:
    return math.isfinite(number) and size.is_within(Size(math.floor(number)))


@fact("colon")
def _range(call: py.Call) -> Kind | None:
    first, last = (end.kind for end in call.arguments)
    if size := rising(first, last):
        bounds = Bounds(first.bounds.low, last.bounds.high, are_whole=True, are_distinct=True)
        return replace(call.kind, rows=Rows(size=size), bounds=bounds)
    ends = first.bounds, last.bounds
    if not (first.is_whole and last.is_whole and first.complete and last.complete):
        return None
    high = next((a.high for a, b in (ends, ends[::-1]) if b.high and b.high.is_within(a.high)), None)
    bounds = Bounds(min(first.bounds.low, last.bounds.low), high, are_whole=True, are_distinct=True)
    return replace(call.kind, rows=Rows(size=Size.unknown(1)), bounds=bounds)


@fact("rep")
def _repeated(call: py.Call) -> Kind | None:
    found = given(call, "x", "times", "length_out", "each")
    if not found or not found[0] or (x := found[0].kind).form not in ("scalar", "vector"):
        return None
    _, times, length, each = (one and size_of(one.kind) for one in found)
    size = length
    if not found[2] and (count := times or each) and len(call.arguments) == 2 and x.length:
        is_known = not (count.count or x.length.count)
        least = count.least * x.length.least
        size = count if x.length == Size(1) else Size(least) if is_known else Size.unknown(least)
    complete = x.complete and x.least_length > 0
    kind = x.of_values("vector", complete=complete, unnamed=x.unnamed, rows=Rows(size=size) if size else None)
    return replace(kind, bounds=x.bounds.of_some(are_distinct=False))


@fact("numeric")
def _zeros(call: py.Call) -> Kind | None:
    match given(call, "length"):
        case (py.Expr(kind=count),) if size := size_of(count):
            return number(0).of_values("vector", rows=Rows(size=size), bounds=Bounds(0, Size(0), are_whole=True))
    return None


def whole_steps(call: py.Call) -> range | None:
    """Return the values of a `seq` that rises by constant whole steps."""
    found = given(call, "from_", "to", "by") or ()
    numbers = [py.whole_number(one) for one in found if one]
    if not found or not found[0] or None in numbers or (found[2] and not found[1]):
        return None
    first, last, step = (*([1] if len(numbers) == 1 else []), *(number or 0 for number in numbers), 1)[:3]
    return range(first, last + 1, step) if step > 0 and first <= last else None


@fact("seq")
def _steps(call: py.Call) -> Kind | None:
    found = given(call, "from_", "to", "by", "length_out")
    if steps := whole_steps(call):
        bounds = Bounds(steps[0], Size(steps[-1]), are_whole=True, are_distinct=True)
        mode: Mode = "double" if found and found[2] else "integer"
        return Kind("vector", mode, True, True, Rows(size=Size(len(steps))), bounds=bounds)
    if not found or not all(one.kind.is_scalar and one.kind.is_numeric and one.kind.complete for one in found if one):
        return None
    size = size_of(found[3].kind) if found[3] and found[3].kind.is_whole else None
    return Kind("vector", "number", True, True, Rows(size=size or Size.unknown(0 if found[3] else 1)))


@fact("matrix")
def _matrix(call: py.Call) -> Kind | None:
    match given(call, "data", "nrow", "ncol", "byrow", "dimnames"):
        case (py.Expr(kind=data), py.Expr(kind=height), py.Expr(kind=width), _, names) if data.is_atomic:
            rows, columns = size_of(height), size_of(width)
            if rows and columns and data.is_numeric and (data.mode == "double" or data.complete):
                kind = data.of_values("array", rows=Rows(size=rows), width=columns, unnamed=names is None)
                kind = replace(
                    kind, complete=data.complete and data.least_length > 0, bounds=data.bounds.of_some(False)
                )
                return replace(kind, held="matrix" if names is None else "labelled" if _names_columns(names) else None)
    return None


def _names_columns(dimnames: py.Expr) -> bool:
    match dimnames.origin:
        case py.Call(py.Imported("R", "list_"), (py.NONE, names)):
            return names.kind.least_length > 0
    return False


@fact("eq", "ne", "lt", "le", "gt", "ge", "and_", "or_", "not_", "is_na")
def _test(call: py.Call) -> Kind | None:
    vectors = [value.kind for value in call.arguments if not value.kind.is_scalar]
    is_alike = len({(kind.held, kind.rows) for kind in vectors}) == 1
    return keeping_index(call.kind, vectors[0]) if is_alike else None


@fact("paste", "paste0")
def _pasted(call: py.Call) -> Kind | None:
    match call.arguments:
        case (x,) if x.kind.form == "vector" and x.kind.length and not isinstance(x, py.Keyword):
            return replace(call.kind, rows=Rows(size=x.kind.length))
    return None


@fact("rstep.sample")
def _drawn(call: py.Call) -> Kind | None:
    if not (found := given(call, "x", "size", "replace", "prob")) or not found[0]:
        return None
    x, are_distinct = found[0].kind, switch(found[2]) is False
    if x.is_scalar and x.bounds.low >= 1 and (count := size_of(x)):
        x = Kind("vector", "integer", True, True, Rows(size=count), held="ndarray", bounds=Bounds.of_positions(count))
    elif x.form != "vector" or (x.least_length < 2 and x.mode not in ("text", "logical") and not is_from_one(found[0])):
        return None  # A single number stands for all from 1 up to it.
    size = size_of(found[1].kind) if found[1] else x.length
    kind = x.of_values("vector", unnamed=x.unnamed, rows=Rows(size=size or Size.unknown()))
    return replace(kind, held="ndarray" if x.held == "ndarray" else None, bounds=x.bounds.of_some(are_distinct))


def is_from_one(values: py.Expr) -> bool:
    """Return whether the values count from 1, so that if there is only one it is 1."""
    match values.origin:
        case py.Call(py.Imported("R", "colon"), (first, _)):
            return first.kind.constant == 1
        case py.Call(py.Imported("R", "rep"), (inner, *_)):
            return is_from_one(inner)
    x = values.kind
    return x.is_whole and x.bounds.are_distinct and x.bounds.low >= 1 and x.bounds.high == x.length is not None


@fact("rstep.rnorm", "rstep.runif", "rstep.rexp", "rstep.rbinom", "rstep.rpois")
def _random(call: py.Call) -> Kind:
    """rstep refuses the parameters for which R draws NA."""
    count = call.positional[0] if call.positional else call.keywords.get("n")
    size, is_count = count and size_of(count.kind), name_of(call) in ("rbinom", "rpois")
    kind = Kind("vector", "integer" if is_count else "double", True, True, Rows(size=size or Size.unknown()))
    return replace(kind, held="ndarray", is_computed=not is_count)


@fact("matmul")
def _product(call: py.Call) -> Kind | None:
    a, b = (value.kind for value in call.arguments)
    if not (a.held in MATRICES and b.form == "vector" and a.width and (a.width == b.length or a.width.least > 1)):
        return replace(call.kind, is_computed=a.is_computed or b.is_computed)
    # Of a matrix without row names, the product has no names at all.
    held = "matrix" if a.held == "matrix" else "labelled" if a.rows and a.rows.of_frame else None
    kind = Kind("array", "double", a.complete and b.complete, rows=a.rows, width=Size(1), held=held)  # type: ignore[arg-type]
    return replace(kind, is_computed=a.is_computed or b.is_computed)


@fact("apply", "colMeans", "rowMeans", "colSums", "rowSums")
def _along(call: py.Call) -> Kind | None:
    name, x = name_of(call), call.arguments[0].kind
    if x.held not in MATRICES or call.kind.form != "vector" or not x.is_numeric:
        return None
    margin = call.arguments[1].kind.constant if name == "apply" else 1 if name.startswith("row") else 2
    size = {1: x.length, 2: x.width}.get(margin)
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


@fact("ifelse")
def _chosen(call: py.Call) -> Kind | None:
    match given(call, "test", "yes", "no"):
        case (py.Expr(kind=test), py.Expr(kind=yes), py.Expr(kind=no)) if call.kind.mode:
            complete = all(one.complete and (one.least_length or one.is_as_long_as(test)) for one in (test, yes, no))
            bounds = Bounds(are_whole=yes.is_whole and no.is_whole)
            return keeping_index(replace(call.kind, complete=complete, bounds=bounds), test)
    return None


@fact("sort", "rev", "unique")
def _rearranged(call: py.Call) -> Kind | None:
    name, x = name_of(call), call.arguments[0].kind
    if x.form != "vector" or call.keywords.keys() - {"decreasing"} or len(call.positional) > 2:
        return None
    is_all = name == "rev" or (name == "sort" and x.complete)
    size = x.length if is_all else Size.unknown(min(x.least_length, 1) if name == "unique" else 0, x.length)
    rows = Rows(size=size or Size.unknown(), are_labelled=bool(x.rows and x.rows.are_labelled))
    return x.of_values(
        "vector", complete=x.complete or name == "sort", unnamed=x.unnamed or name == "unique", rows=rows
    )


@fact("as_numeric")
def _as_doubles(call: py.Call) -> Kind | None:
    x = call.arguments[0].kind if call.arguments else Kind()
    if not (x.is_numeric or x.mode in ("logical", "factor")):
        return None
    bounds = x.bounds if x.is_numeric else Bounds(0, are_whole=True)
    return replace(call.kind, complete=x.complete, bounds=bounds, is_computed=x.is_computed)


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
