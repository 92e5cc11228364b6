"""Assignments to a part of a variable. R evaluates the value, takes the parts going in, and sets them going out."""

from dataclasses import replace

from rstep.language.syntax import Argument, Call, Constant, Index, Node
from rstep.port import python as py
from rstep.port.errors import Untranslatable, WouldStop
from rstep.port.kinds import UNKNOWN, Kind, Use, either, frame
from rstep.port.passes.effects import effects_of
from rstep.port.passes.facts.indices import pick_of
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.idioms.subscripts import column_chosen
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.indexing import Indices, indices_of, taken
from rstep.port.passes.records import Effect

_SETTERS = {
    name: f"set_{name}"
    for name in ["names", "colnames", "rownames", "dimnames", "dim", "diag", "levels", "contrasts", "class"]
}
_SETTERS["row.names"] = "set_rownames"
_COEFFICIENTS = py.string("coefficients")
_BY_INDEX = {"[": "replace", "[[": "set_element", "$": "set_part"}


def _inner(step: Index | Call) -> Node:
    if isinstance(step, Index):
        return step.target
    if step.function not in (*_SETTERS, "is.na") or len(step.arguments) != 1 or step.arguments[0].value is None:
        raise Untranslatable(f"rstep has no `{step.function}<-`")
    return step.arguments[0].value


def replaced(context: Context, target: Node, source: Node, value: py.Expr) -> py.Expr:
    """Return the variable's new value after `target <- source`, whose right side has been lowered to `value`."""
    steps, root = list[Index | Call](), target
    while isinstance(root, Index | Call):
        steps.insert(0, root)
        root = _inner(root)
    # Python evaluates a call's arguments from the left, which is R's order only if none has effects.
    is_ordered = any(effects_of(context, a.value) & ~Effect.UNKNOWN for s in steps for a in s.arguments if a.value)
    if (is_ordered and value.effects) or Effect.ASSIGNS in effects_of(context, source):
        value = context.named(value, "value")
    wholes, lowered = [context.expression(root)], list[Indices]()
    for step in steps:
        whole, is_last = wholes[-1], step is steps[-1]
        # Where one value is assigned, R passes over an NA in the index.
        use = Use.NA_IS_FALSE if is_last and value.kind.is_scalar and whole.kind.form == "vector" else Use.EXACT
        lowered.append(indices_of(context, step, use) if isinstance(step, Index) else ([], []))
        if not is_last:
            if (column := column_assigned(step, whole.kind)) is not None and column not in whole.kind.columns:
                part = replace(base("element", whole.of(UNKNOWN), column), is_fresh=False)  # NULL, if it is new
            elif isinstance(step, Index):
                part = taken(whole, step, lowered[-1])
            else:
                part = context.call(step, known={id(_inner(step)): (_inner(step), whole)})
            wholes.append(context.named(part, "part") if part.effects else part)
    for step, whole, (indices, drop) in reversed(list(zip(steps, wholes, lowered, strict=True))):
        if drop:
            raise Untranslatable("an index has a name")
        if value.effects and any(index.effects for index in indices):
            context.pending_effects = 0  # The indices that are yet to come are evaluated after it.
            value = context.named(value, "part")
        value = (
            _by_setter(context, step, whole, value)
            if isinstance(step, Call)
            else _by_index(step, whole, indices, value)
        )
    return value


def column_assigned(target: Node, whole: Kind) -> str | None:
    """Return the column's name, if the target is such as d$x of a frame."""
    match target:
        case Index(_, "$" | "[[", (Argument(Constant(str(column), "character")),)) if whole.form == "frame":
            return column
    return None


def _by_index(step: Index, whole: py.Expr, indices: list[py.Expr], value: py.Expr) -> py.Expr:
    if whole.kind.result in ("summary.lm", "summary.glm") and step.operator != "[" and indices == [_COEFFICIENTS]:
        return base("set_part", whole, _COEFFICIENTS, value, kind=whole.kind)
    if whole.kind.result or whole.kind.form == "formula":
        raise WouldStop("it changes a part of a result or a formula")
    if (column := column_assigned(step, whole.kind)) is not None:
        kind = whole.kind.with_column(column, None if value == py.NONE else value.kind)
    elif whole.kind.form == "frame" and len(indices) == 2 and (column := column_chosen(whole.kind, indices[1])):
        new = _after_replacement(whole.kind.column(column), indices[:1], value)
        is_within = new.rows is whole.kind.rows is not None and value != py.NONE
        kind = whole.kind.with_column(column, new) if is_within else frame(is_plain=whole.kind.is_plain)
    else:
        kind = _after_replacement(whole.kind, indices, value)
    index = indices[0]
    if len(indices) > 1:
        index = py.Tuple(tuple(indices), plain=py.Tuple(tuple(map(py.plainly, indices))))
    return base(_BY_INDEX[step.operator], whole, index, value, kind=kind)


def _by_setter(context: Context, step: Call, whole: py.Expr, value: py.Expr) -> py.Expr:
    if step.function == "levels" and whole.kind.mode not in (None, "factor"):
        context.has_idle_levels = True
        return base("set_levels", whole, value, kind=replace(whole.kind, has_attributes=True, constant=None, held=None))
    if step.function == "is.na":
        return base("replace", whole, value, py.Imported("R", "NA"))
    return base(_SETTERS[step.function], whole, value, kind=_after_setter(step.function, whole.kind, value))


def _after_setter(setter: str, whole: Kind, value: py.Expr) -> Kind:
    if whole.form == "frame":
        if setter in ("names", "colnames") and whole.has_all_columns and value.kind.mode == "text":
            names = [item.kind.constant for item in value.plain.items] if isinstance(value.plain, py.List) else []
            if len(set(names)) == len(names) == len(whole.columns):
                return replace(whole, columns=dict(zip(names, whole.columns.values(), strict=True)))
        return whole.with_other_rows() if setter in ("rownames", "row.names") else frame(is_plain=whole.is_plain)
    if setter in ("levels", "contrasts"):
        return whole.shape("factor")
    if whole.form == "list" and setter == "names":
        return Kind("list")
    if not whole.is_atomic or setter == "class":
        return UNKNOWN
    return Kind("vector" if setter == "names" and whole.form != "array" else "array", whole.mode)


def _after_replacement(whole: Kind, indices: list[py.Expr], new: py.Expr) -> Kind:
    value = replace(new.kind, mode=whole.mode, bounds=whole.bounds) if new == py.Imported("R", "NA") else new.kind
    if whole.form == "frame":
        return frame(is_plain=whole.is_plain)
    if not (whole.is_atomic and value.is_atomic):
        return Kind("list") if whole.form == "list" else UNKNOWN
    both = either(whole.of_values("vector"), value.of_values("vector"))
    is_widened = whole.mode == "double" and (value.is_numeric or value.mode == "logical")
    mode = whole.mode if whole.mode == "factor" or is_widened else both.mode
    sizes = [whole.length, whole.width] if whole.held else []
    if whole.form == "vector":
        sizes = [whole.length]
    picks = (pick_of(index, size, skips_na=True) for index, size in zip(indices, sizes, strict=True))
    if len(sizes) != len(indices) or not all(picks):
        return Kind("array" if whole.form == "array" else "vector", mode)
    kind = whole.shape(mode, both.complete and mode != "factor")
    return replace(kind, bounds=both.bounds.of_some(are_distinct=False), is_computed=both.is_computed)
