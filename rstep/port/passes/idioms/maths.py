"""NumPy's functions of each number, and its summaries."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import MATRICES, SERIES, VECTORS, Held, Kind, Use
from rstep.port.passes.facts.rules import arguments_of, given, name_of, switch
from rstep.port.passes.idioms.pairing import as_array, as_double, as_series, plus, unlabelled
from rstep.port.passes.idioms.rules import idiom
from rstep.port.sizes import Rows, Size

_EACH = {name: name for name in ("sqrt", "exp", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh")}
# R's round with digits is not NumPy's, which multiplies first and so turns 0.15 into 0.2.
_KEEPING_TYPE = {"abs": "abs", "round": "round", "floor": "floor", "ceiling": "ceil", "trunc": "trunc"}
_ALONG = {"colMeans": (0, "mean"), "rowMeans": (1, "mean"), "colSums": (0, "sum"), "rowSums": (1, "sum")}


@idiom(*_EACH, *_KEEPING_TYPE)
def of_each(call: py.Call, use: Use) -> py.Expr | None:
    if len(call.arguments) != 1 or not (x := call.arguments[0]).kind.is_numeric or x.kind.are_weights:
        return None
    name, kind = name_of(call), x.kind
    if not (kind.is_scalar or kind.held in (*VECTORS, *MATRICES) or (name in _EACH and kind.form == "array")):
        return None
    # pandas' integers with NA would give another type of double, in which NaN is NA.
    if not (kind.complete or kind.mode == "double" or (kind.form != "vector" and name in _EACH)):
        return None
    if name in _KEEPING_TYPE and kind.is_scalar and kind.held == "int":
        return py.call(py.builtin("abs"), x, kind=replace(call.kind, held="int")) if name == "abs" else None
    if name in _KEEPING_TYPE and name != "abs" and kind.mode != "double":
        return None
    if name in _KEEPING_TYPE and kind.is_scalar and kind.mode == "double" and kind.held != "numpy":
        x = as_double(x)
    inner = as_series(x)
    held = "numpy" if kind.is_scalar else inner.kind.held
    found = py.numpy((_EACH | _KEEPING_TYPE)[name], inner, kind=replace(call.kind, held=held))
    return found if inner is x else unlabelled(found, use)


def _sums_alike(kind: Kind) -> bool:
    """Return whether NumPy's sum of these values prints as R's.

    R sums in extended precision. The mean of short decimals often lies on a tie, which the last bit would tip.
    """
    return kind.is_computed or kind.is_whole


@idiom("mean", "sum", "sd", "var", "median", "min", "max")
def summary(call: py.Call, use: Use) -> py.Expr | None:
    match given(call, "x", "na_rm"):
        case (py.Expr() as x, na_rm) if len(call.positional) == 1 and (skips := switch(na_rm)) is not None:
            name, kind = name_of(call), x.kind
        case _:
            return None
    if name == "sum" and (frame := arguments_of(x, "is_na")) and frame[0].kind.form == "frame":
        return py.method(py.method(py.method(frame[0], "isna"), "sum"), "sum", kind=replace(call.kind, held="numpy"))
    match arguments_of(x, "diag"):
        case (square,) if name == "sum" and square.kind.held in MATRICES and square.kind.is_whole:
            return py.numpy("trace", square, kind=replace(call.kind, held="numpy")) if square.kind.complete else None
    is_one_of_them = name in ("median", "min", "max")
    if kind.held not in (*VECTORS, *MATRICES) or not call.kind.is_scalar:
        return None
    if not (kind.is_numeric or (kind.mode == "logical" and name in ("mean", "sum"))):
        return None
    if is_one_of_them and not (kind.complete and kind.least_length):
        return None
    if not is_one_of_them and not (kind.is_computed if name in ("sd", "var") else _sums_alike(kind)):
        return None
    if name in ("sd", "var") and (kind.least_length < 2 or not kind.complete):
        return None
    result = replace(call.kind, held="numpy")
    if kind.held == "labelled":
        x = py.method(x, "to_numpy")
    elif kind.held in SERIES and not kind.complete:  # pandas skips what is missing.
        return py.method(x, name, kind=result) if skips and (kind.mode == "double" or name == "sum") else None
    if name in ("sd", "var"):
        return py.numpy("std" if name == "sd" else name, x, ddof=1, kind=result)
    return py.numpy(f"nan{name}" if skips and not kind.complete else name, x, kind=result)


@idiom("any", "all")
def any_or_all(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (x,) if x.kind.mode == "logical" and x.kind.complete and x.kind.held in (*VECTORS, "matrix"):
            return py.method(x, name_of(call), kind=replace(call.kind, complete=True))
    return None


@idiom("apply", *_ALONG)
def along_an_axis(call: py.Call, use: Use) -> py.Expr | None:
    match name_of(call), call.positional:
        case "apply", [x, margin, py.Imported("R", "mean" | "sum" | "sd" as name)] if margin.kind.constant in (1, 2):
            axis, how = 0 if margin.kind.constant == 2 else 1, str(name)
        case function, [x] if function in _ALONG:
            axis, how = _ALONG[function]
        case _:
            return None
    skips, count = switch(call.keywords.get("na_rm")), x.kind.width if axis else x.kind.length
    if x.kind.mode != "double" or not _sums_alike(x.kind) or skips is None or call.keywords.keys() - {"na_rm"}:
        return None
    if how == "sd" and (skips or not x.kind.is_computed or not count or count.least < 2):
        return None
    how, options = ("std", [py.Keyword("ddof", py.Literal(1))]) if how == "sd" else (how, [])
    if x.kind.held == "matrix":
        along, kind = (py.Keyword("axis", py.Literal(axis)), *options), replace(call.kind, held="ndarray")
        return py.numpy(f"nan{how}", x, *along, kind=kind) if skips else py.method(x, how, *along, kind=kind)
    if x.kind.held == "labelled" and axis == 0 and x.kind.width and x.kind.width.least > 1:
        gaps = [] if x.kind.complete or skips else [py.Keyword("skipna", py.Literal(False))]
        return py.method(x, how, *gaps, kind=replace(call.kind, held="named"))
    return None


@idiom("range")
def extremes(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (py.Name() | py.Subscript(py.Name(), py.Literal()) as x,) if x.kind.held in VECTORS and x.kind.is_numeric:
            kind = x.kind.of_values(
                "vector", rows=Rows(size=Size(2)), held="ndarray", bounds=x.kind.bounds.of_some(False)
            )
            ends = [py.method(x, "min"), py.method(x, "max")]
            return py.numpy("array", ends, kind=kind) if x.kind.complete and x.kind.least_length else None
    return None


@idiom("which_min", "which_max")
def position_of_extreme(call: py.Call, use: Use) -> py.Expr | None:
    (x,), end = call.arguments, name_of(call).removeprefix("which_")
    if not call.kind.complete or not (x.kind.unnamed or Use.ANY_NAMES in use):
        return None
    kind = replace(call.kind, form="scalar", unnamed=True, held="numpy")
    if x.kind.held == "numbered":
        return py.method(x, f"idx{end}", kind=kind)
    if x.kind.held in SERIES:
        return plus(py.method(x, f"arg{end}"), 1).of(kind)
    if x.kind.held == "ndarray":
        return plus(py.numpy(f"arg{end}" if x.kind.complete else f"nanarg{end}", x), 1).of(kind)
    return None


@idiom("which")
def positions_of_true(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (mask,) if mask.kind.mode == "logical" and (mask.kind.complete or mask.kind.held == "ndarray"):
            if mask.kind.held in VECTORS and call.kind.form == "vector" and (mask.kind.unnamed or Use.ANY_NAMES in use):
                return plus(py.numpy("flatnonzero", mask), 1).of(replace(call.kind, held="ndarray", unnamed=True))
    return None


def _with_gaps_last(x: py.Expr) -> py.Expr | None:
    """Return a vector as an ndarray to sort, in which an NA may be NaN. NumPy sorts any NaN last, as R does."""
    return py.method(x, "to_numpy") if x.kind.held in SERIES and x.kind.mode == "double" else as_array(x)


@idiom("order")
def positions_in_order(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (x,) if x.kind.is_numeric and (values := _with_gaps_last(x)):
            from_zero = py.method(values, "argsort", py.Keyword("kind", py.string("stable")))
            return plus(from_zero, 1).of(replace(call.kind, held="ndarray"))
    return None


@idiom("sort")
def in_order(call: py.Call, use: Use) -> py.Expr | None:
    match given(call, "x", "decreasing"):
        case (py.Expr() as x, decreasing) if x.kind.is_numeric and switch(decreasing) is not None:
            if x.kind.held == "named":
                x = x if x.kind.complete else py.method(x, "dropna")
                options = [py.Keyword("ascending", py.Literal(False))] if switch(decreasing) else []
                options.append(py.Keyword("kind", py.string("stable")))
                return py.method(x, "sort_values", *options, kind=replace(call.kind, held="named"))
            if x.kind.held in VECTORS and x.kind.complete:
                found = py.numpy("sort", x, kind=(kind := replace(call.kind, held="ndarray")))
                return py.subscript(found, py.Slice(step=py.Literal(-1)), kind=kind) if switch(decreasing) else found
    return None


@idiom("as_numeric")
def as_doubles(call: py.Call, use: Use) -> py.Expr | None:
    if len(call.arguments) != 1 or not ((x := call.arguments[0]).kind.is_numeric or x.kind.mode == "logical"):
        return None
    if x.kind.is_scalar and x.kind.complete:
        return py.call(py.builtin("float"), x, kind=replace(call.kind, held="float"))
    held: Held | None = x.kind.held
    if held == "ndarray" or (held == "column" and x.kind.complete):
        return py.method(x, "astype", py.builtin("float"), kind=replace(call.kind, held=held))
    if held in SERIES and x.kind.complete:
        return py.method(x, "to_numpy", py.builtin("float"), kind=replace(call.kind, held="ndarray"))
    return None
