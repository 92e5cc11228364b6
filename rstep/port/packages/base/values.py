"""The calls that build values, in which R may take names from the expressions."""

import math
from dataclasses import replace
from functools import reduce

from rstep.language.names import make_names
from rstep.language.syntax import Argument, Call, Chain, Constant, Dot, Index, Name, Node, names_in
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.analysis import call_of
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, Use, either, frame, scalar
from rstep.port.packages.base.functions import package
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower import omissions
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.rows import reads_piped
from rstep.port.passes.matching import DOTS, Matched
from rstep.port.sizes import Bounds, Rows, Size


@package.rule("c")
def _combined(call: Invocation) -> py.Expr:
    kinds, arguments = [value.kind for value in call.values()], call.node.arguments
    call.context.scope.share(names_in(call.node))
    if not arguments:
        return py.NONE
    if not kinds or DOTS in arguments or not all(kind.is_atomic for kind in kinds):
        return call.emit()
    if any(kind.mode == "double" for kind in kinds):
        gap = replace(scalar("double"), bounds=Bounds(are_whole=True))
        kinds = [gap if value == py.Imported("R", "NA") else value.kind for value in call.values()]
    every = reduce(either, sorted((kind.of_values("vector") for kind in kinds), key=lambda kind: kind.bounds.low))
    is_widened = all(kind.is_numeric for kind in kinds) and any(kind.mode == "double" for kind in kinds)
    lengths, constants = [kind.length for kind in kinds], [kind.constant for kind in kinds]
    least, is_known = sum(kind.least_length for kind in kinds), all(size and size.count is None for size in lengths)
    bounds = replace(every.bounds, are_distinct=False)
    if every.is_numeric and None not in constants:
        bounds = replace(bounds, high=Size(math.ceil(max(constants))), are_distinct=len(set(constants)) == len(kinds))
    unnamed = all(kind.unnamed for kind in kinds) and not any(argument.name for argument in arguments)
    rows = Rows(size=Size(least) if is_known else Size.unknown(least), are_labelled=all(a.name for a in arguments))
    mode = "double" if is_widened else every.mode
    return call.emit(kind=replace(every, mode=mode, unnamed=unnamed, rows=rows, bounds=bounds))


@package.rule("list")
def _list(call: Invocation) -> py.Expr:
    names = [argument.name for argument in call.node.arguments]
    call.context.scope.share(names_in(call.node))
    if not names or None in names or len(set(names)) < len(names):
        return call.emit()
    items = {str(a.name): call.value(a.value) for a in call.node.arguments if a.value}
    scope = {name: py.plainly(value) if value.kind.form == "formula" else value for name, value in items.items()}
    parts = {name: value.kind for name, value in items.items() if value.kind.form not in (None, "function", "drawing")}
    kind = Kind("list", columns=parts, has_all_columns=len(parts) == len(names))
    return replace(py.as_expr(items), kind=kind, plain=py.as_expr(scope) if set(names) <= {"lower", "upper"} else None)


@package.rule("I")
def _as_is(call: Invocation) -> py.Expr:
    """Lower `I` as its argument, since it changes nothing that shows of a vector of numbers or logicals."""
    match call.values():
        case [value] if value.kind.form in ("scalar", "vector") and (
            value.kind.is_numeric or value.kind.mode == "logical"
        ):
            return value
    raise Untranslatable("outside a formula, rstep's I takes only a vector of numbers or logicals")


@package.rule("as.data.frame")
def _as_frame(call: Invocation) -> py.Expr:
    """Lower `as.data.frame`, which names a vector's column after its variable or its expression."""
    node, form = call.argument("x"), call.first_kind.form
    may_be_vector = form in ("scalar", "vector") or (form is None and isinstance(node, Name | Index))
    if node and may_be_vector and not call.argument("nm") and (label := analysis.label_of(node)) != "x":
        call = call.adding(nm=analysis.text(label))
    return call.emit()


@package.rule("table", labels=True, use=Use.ANY_NAMES)
@package.rule("cbind rbind data.frame", labels=True)
def _labelled(call: Invocation) -> py.Expr:
    """Lower a call that names each vector after its variable or its expression."""
    node, matches = call.node, call.matches()
    kinds = {
        place: call.value(m.argument.value).kind
        for place, m in enumerate(matches)
        if not m.parameter and m.argument.value and m.argument != DOTS
    }
    has_frame = any(kind.form == "frame" for kind in kinds.values())
    is_frame = node.function == "data.frame" or (node.function == "cbind" and has_frame)
    # Beside a grouped frame, R keeps only the names that the script wrote.
    is_loose = node.function == "cbind" and any(k.form == "frame" and k.groups != () for k in kinds.values())
    all_plain = not is_loose and (node.function != "rbind" or all(kind.is_atomic for kind in kinds.values()))
    last_unnamed = max((place for place, match in enumerate(matches) if not match.argument.name), default=-1)
    arguments, wrapped = [], {}
    for place, match in enumerate(matches):
        argument, kind = match.argument, kinds.get(place)
        is_plain = node.function == "table" or (kind is not None and kind.form in ("scalar", "vector") and all_plain)
        if kind and argument.name and not is_plain and place < last_unnamed:
            wrapped[id(argument.value)], argument = ("tagged", argument.name), Argument(argument.value)
        elif kind and argument.value and not argument.name and kind.form != "frame":
            label = _column_label(argument.value) if is_frame or isinstance(argument.value, Name) else None
            label = "." if place == _piped_place(node) else label
            if label and not is_plain:
                wrapped[id(argument.value)] = "named", label
            elif label:
                argument = replace(argument, name=label)
        arguments.append(argument)

    def rule(match: Matched) -> py.Expr | None:
        """Return an argument with its name attached.

        Only a name that the script wrote also labels the parts of a matrix or frame.
        """
        if match.argument.value is None or id(match.argument.value) not in wrapped:
            return None
        return base(*wrapped[id(match.argument.value)], call.value(match.argument.value))

    call, parts = call.with_arguments(arguments), list(kinds.values())
    if node.function == "table":
        return call.emit(rule)
    if (
        node.function == "data.frame"
        and len(parts) == len(matches)
        and all(k.form in ("scalar", "vector") for k in parts)
    ):
        names = make_names([str(argument.name) for argument in arguments])
        return call.emit(
            rule,
            kind=frame({name: Kind(mode=k.mode, complete=k.complete) for name, k in zip(names, parts, strict=True)}),
        )
    if is_frame or has_frame:
        return call.emit(
            rule, kind=frame(is_plain=node.function == "data.frame" or all(k.is_plain or k.is_atomic for k in parts))
        )
    return call.emit(rule, kind=Kind("array") if all(k.is_atomic for k in parts) else UNKNOWN)


def _piped_place(node: Call) -> int | None:
    """Return the place of the argument that came through `%>%`, which R knows as a dot."""
    if not (isinstance(node, analysis.Piped) and isinstance(node.written, Chain)):
        return None
    written = getattr(node.written.operands[-1], "arguments", ())
    return next((place for place, argument in enumerate(written) if argument.value == Dot()), 0)


def _column_label(node: Node) -> str:
    is_as_is = isinstance(node, Call) and node.function == "I"
    return analysis.label_of(node).removeprefix("I(")[:-1] if is_as_is else analysis.label_of(node)


@package.rule("by")
def _by_groups(call: Invocation) -> py.Expr:
    """Lower `by`, which prints the expression of a lone factor."""
    if (indices := call.argument("INDICES")) and call.value(indices).kind.form not in ("list", "frame"):
        call = call.adding(indices_name=analysis.text(analysis.label_of(indices)))
    return call.emit()


def _is_of_formula(node: Node) -> bool:
    """Return whether this is a model's formula, or one of its sides."""
    match node:
        case Index(whole, "[[", _):
            return _is_of_formula(whole)
        case Call("formula" | "as.formula") | Index(_, "$", (Argument(Constant("formula")),)):
            return True
    return False


@package.rewrite("paste paste0 as.character")
def _with_formulas_as_text(node: Call) -> Node | None:
    """Return `paste(formula(fit)[3])` with the formula made text before its part is picked."""

    def as_text(part: Node) -> Node:
        match part:
            case Index(whole, "[", (Argument(Constant(float()), None),)) if _is_of_formula(whole):
                return replace(part, target=call_of("as.character", whole))
        return part

    return None if (changed := analysis.mapped(node, as_text)) == node else changed


@package.rule("paste paste0 sprintf")
def _pasted(call: Invocation) -> py.Expr:
    arguments = call.node.arguments
    is_one = any(one.name == "collapse" for one in arguments) or all(value.kind.is_scalar for value in call.values())
    if not is_one or DOTS in arguments:
        return call.emit()
    known = {"paste": call.joined(" "), "paste0": call.joined("")}.get(call.node.function)
    return call.emit(kind=replace(scalar("text", True), constant=known))


@package.rule("array")
def _array(call: Invocation) -> py.Expr:
    extents = call.argument("dim")
    has_many = isinstance(extents, Call) and extents.function == "c" and len(extents.arguments) > 2
    names = call.argument("dimnames")
    is_titled = names and (not isinstance(names, Call) or all(one.name for one in names.arguments))
    if extents is None or (has_many and not is_titled):
        raise Untranslatable("rstep's arrays have two dimensions, unless dimnames gives each a title and labels")
    return call.emit()


@package.rule("levels nlevels str")
def _showing_attributes(call: Invocation) -> py.Expr:
    kind = call.first_kind
    if call.node.function == "str":
        call = omissions.with_note(call)
    is_known_frame = kind.form == "frame" and kind.has_all_columns
    parts = kind.columns.values() if is_known_frame else [kind]
    if call.context.has_idle_levels and any(part.has_attributes or part.mode is None for part in parts):
        raise Untranslatable("R may show levels that were set on what is no factor, which rstep does not keep")
    return call.emit()


@package.rule("unclass")
def _unclassed(call: Invocation) -> py.Expr:
    """Lower `unclass`. A factor's codes keep its levels as an attribute."""
    if call.first_kind.mode == "factor":
        return call.as_call_of("as.integer").of(Kind("vector", "integer", has_attributes=True))
    return call.emit()


@package.rule("deparse deparse1")
def _deparsed(call: Invocation) -> py.Expr:
    if any(value.kind.form not in (None, "formula") for value in call.values()[:1]):
        raise Untranslatable(f"rstep's {call.node.function} takes only a formula")
    return call.emit()


@package.rule("split")
def _split(call: Invocation) -> py.Expr:
    first, *rest = call.node.arguments or [Argument(None)]
    is_piped = isinstance(first.value, Name) and reads_piped(rest)  # As in `d %>% split(.$group)`
    with call.context.piping(call.value(first.value) if first.value and is_piped else call.context.piped):
        return call.emit()
