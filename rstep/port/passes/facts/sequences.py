"""The lengths and bounds of ranges, repeats, positions and random draws."""

import math
from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import Kind, Mode, number, scalar
from rstep.port.passes.facts.rules import fact, given, name_of, size_of, switch
from rstep.port.sizes import Bounds, Rows, Size


@fact("which_min", "which_max")
def _position(call: py.Call) -> Kind | None:
    """Bound the position of a least or greatest value.

    Computed numbers are taken not to be NA one and all, where there would be no position.
    """
    x = call.arguments[0].kind
    if not (x.form == "vector" and x.is_numeric and x.length and x.length.least and (x.complete or x.is_computed)):
        return None
    found = scalar("integer", True) if x.unnamed else replace(call.kind, complete=True)
    return replace(found, bounds=Bounds.of_positions(x.length))


@fact("order", "which", "seq_along", "seq_len")
def _positions(call: py.Call) -> Kind | None:
    name, x = name_of(call), call.arguments[0].kind if call.arguments else Kind()
    length = x.length if x.form == "vector" else None
    size = size_of(x) if name == "seq_len" else length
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
        product = Size(least) if is_known else Size.unknown(least)
        size = count if x.length == Size(1) else product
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
    given_ends = [number or 0 for number in numbers]
    first, last = (1, given_ends[0]) if len(given_ends) == 1 else given_ends[:2]
    step = given_ends[2] if len(given_ends) == 3 else 1
    return range(first, last + 1, step) if step > 0 and first <= last else None


@fact("seq")
def _seq(call: py.Call) -> Kind | None:
    found = given(call, "from_", "to", "by", "length_out")
    if steps := whole_steps(call):
        bounds = Bounds(steps[0], Size(steps[-1]), are_whole=True, are_distinct=True)
        mode: Mode = "double" if found and found[2] else "integer"
        return Kind("vector", mode, True, True, Rows(size=Size(len(steps))), bounds=bounds)
    if not found or not all(one.kind.is_scalar and one.kind.is_numeric and one.kind.complete for one in found if one):
        return None
    size = size_of(found[3].kind) if found[3] and found[3].kind.is_whole else None
    return Kind("vector", "number", True, True, Rows(size=size or Size.unknown(0 if found[3] else 1)))


@fact("paste", "paste0")
def _pasted(call: py.Call) -> Kind | None:
    match call.arguments:
        case (x,) if x.kind.form == "vector" and x.kind.length and not isinstance(x, py.Keyword):
            return replace(call.kind, rows=Rows(size=x.kind.length))
    return None


@fact("rstep.sample")
def _sampled(call: py.Call) -> Kind | None:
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
    """Give random draws their length, and no NA. rstep refuses the parameters for which R draws NA."""
    count = call.positional[0] if call.positional else call.keywords.get("n")
    size, is_count = count and size_of(count.kind), name_of(call) in ("rbinom", "rpois")
    kind = Kind("vector", "integer" if is_count else "double", True, True, Rows(size=size or Size.unknown()))
    return replace(kind, held="ndarray", is_computed=not is_count)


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
