"""pandas' Categoricals, where their categories are surely R's levels.

Both put numbers and logicals in the same order. R sorts text otherwise, so its levels must be given.
A category may thus be a number, where R's level is its text.
"""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import Kind, Use
from rstep.port.passes.facts.rules import arguments_of, given
from rstep.port.passes.idioms.rules import idiom
from rstep.port.passes.idioms.whole_frames import listed_texts


def _constants(value: py.Expr) -> list[float | str] | None:
    if ends := arguments_of(value, "colon"):
        first, last = map(py.whole_number, ends)
        return (
            list(range(first, last + 1)) if first is not None and last is not None and 0 < last - first < 12 else None
        )
    items = value.plain.items if isinstance(value.plain, py.List) else ()
    numbers = [number for item in items if (number := py.whole_number(item)) is not None]
    found: list[float | str] = [*(numbers if items and len(numbers) == len(items) else listed_texts(value) or ())]
    return found if len(set(found)) == len(found) > 1 else None


def _has_own_order(x: Kind) -> bool:
    """Return whether pandas' categories of these values are R's levels.

    R makes a level of NaN, and one level of doubles that agree to 15 digits.
    """
    return x.mode in ("integer", "logical") or (x.is_numeric and x.complete and not x.is_computed)


def _changed(factor: py.Expr, method: str, categories: list[float | str], kind: Kind) -> py.Expr:
    return py.method(py.Attribute(factor, "cat"), method, categories, kind=kind)


@idiom("factor", "as_factor")
def categorical(call: py.Call, use: Use) -> py.Expr | None:
    if not (found := given(call, "x", "levels", "labels")) or not (x := found[0]) or x.kind.held != "column":
        return None
    levels, labels = (value and _constants(value) for value in found[1:])
    if (found[1] and not levels) or (found[2] and not (labels and isinstance(labels[0], str))):
        return None
    is_text = bool(levels) and isinstance(levels and levels[0], str)
    if not (x.kind.mode == "text" if is_text else _has_own_order(x.kind) and not (levels and x.kind.mode == "logical")):
        return None
    kind = replace(call.kind, complete=x.kind.complete and not levels, held="column")
    made: py.Expr = py.method(x, "astype", "category", kind=kind)
    made = _changed(made, "set_categories", levels, kind) if levels else made
    return _changed(made, "rename_categories", labels, kind) if labels else made


@idiom("relevel")
def first_level(call: py.Call, use: Use) -> py.Expr | None:
    """Write `relevel` as a new order of categories, where the factor has just been given its levels."""
    match given(call, "x", "ref"):
        case (py.Call(py.Attribute(py.Attribute(_, "cat")), (listed,)) as x, py.Literal(str(first))):
            if (levels := listed_texts(listed)) and first in levels:
                return _changed(x, "reorder_categories", [first, *(one for one in levels if one != first)], x.kind)
    return None
