"""Lists and ranges for R's vectors, and what loops run over."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import Use
from rstep.port.passes.idioms.rules import as_it_is, idiom


@idiom("c")
def list_of_constants(call: py.Call, use: Use) -> py.Expr | None:
    items = call.arguments
    if call.kind.unnamed and call.kind.mode and len(items) > 1 and all(i.kind.constant is not None for i in items):
        return replace(call, plain=py.List(items))
    return None


@idiom("colon")
def range_of_constants(call: py.Call, use: Use) -> py.Expr | None:
    first, last = map(py.whole_number, call.arguments)
    if first is None or last is None or not 0 <= first < last:
        return None
    return replace(as_it_is(call), plain=py.call(py.builtin("range"), first, last + 1))


@idiom("through")
def rising_range(call: py.Call, use: Use) -> py.Expr | None:
    """R counts down if the end is below the start."""
    first, last = call.arguments
    if not (last.kind.is_count and (last.kind.constant or -1) >= first.kind.constant):
        return None
    end = py.whole_number(last)
    return py.call(py.builtin("range"), first, py.operation(last, "+", 1) if end is None else end + 1)


@idiom("each")
def loop_over_list(call: py.Call, use: Use) -> py.Expr | None:
    (values,) = call.arguments
    return values.plain if values.kind.is_atomic and values.kind.mode not in (None, "factor") else None
