"""`$`, `[[` and `[`."""

from dataclasses import replace

from rstep.language.syntax import Argument, Call, Chain, Constant, Index, Name, Node, Unary
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, Use, frame
from rstep.port.passes.facts.designs import part_of_fit
from rstep.port.passes.facts.indices import part_of_matrix, part_of_vector, pick_of, rows_after
from rstep.port.passes.facts.rules import arguments_of
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.idioms.subscripts import column_chosen
from rstep.port.passes.lower.context import Context
from rstep.port.results import CLASSES, NUMBER, WEIGHTS
from rstep.port.sizes import Rows, Size

Indices = tuple[list[py.Expr], list[py.Expr]]  # And any `drop`
_FORMULA = py.Imported("rstep", "formula")


def indexed(context: Context, node: Index, use: Use) -> py.Expr:
    match node:
        case Index(Name(".data"), "[[" | "$", (Argument(column),)) if column and context.masks:
            rows, name = context.masks[-1].frame, context.outside_masks(column)
            return base("element", rows, name, kind=Kind("vector", rows=rows.kind.rows))
        case Index(Index(fit, "$", (Argument(Constant("call")),)), "[[", (Argument(Constant(2.0)),)):
            return py.call(_FORMULA, model := context.expression(fit), kind=Kind("formula", design=model.kind.design))
        case Index(Index(fit, "$", (Argument(Constant("call")),)), "$", (Argument(Constant("formula")),)):
            if not ((source := (model := context.expression(fit)).kind.source) and source.is_rewritten):
                raise Untranslatable("R's call has the formula as it was typed, which rstep does not keep: use formula")
            return py.call(_FORMULA, model, kind=Kind("formula"))
        case Index(Call("attributes", (owner,)), "$", (which,)):
            return context.expression(Call("attr", (owner, which)))
        case Index(Call("family", (Argument(fit),)), "$") if fit:
            return context.expression(replace(node, target=Index(fit, "$", (Argument(analysis.text("family")),))))
        case Index(Call("logLik") as likelihood, "$", (Argument(Constant("df")),)):  # From attr(, "df")
            return py.Attribute(context.expression(likelihood), "df", kind=NUMBER)
        case Index(Call("lm.influence" | "influence", (fit_argument,)), "$", (Argument(Constant("hat")),)):
            return context.expression(Call("hatvalues", (fit_argument,)))
    return taken(context.expression(node.target), node, indices_of(context, node), use)


def indices_of(context: Context, node: Index, use: Use = Use.EXACT) -> Indices:
    if any(argument.name not in (None, "drop") for argument in node.arguments):
        raise Untranslatable("an index has a name")
    use |= Use.ANY_NAMES
    given = [
        (a.name, _saying_its_sign(context.expression(a.value, use)) if a.value else py.EMPTY) for a in node.arguments
    ]
    indices = [value for name, value in given if not name]
    return indices or [py.EMPTY], [py.Keyword(name, value) for name, value in given if name]


def _saying_its_sign(index: py.Expr) -> py.Expr:
    """Return the index so that a helper is given `all_but` for a minus.

    To a reader of Python, a helper that is given -1 would seem to take the last value.
    """
    if (left_out := arguments_of(index, "negate")) is None:
        return index
    return replace(index, plain=py.call(py.Imported("R", "all_but"), py.plainly(left_out[0])))


def taken(target: py.Expr, node: Index, lowered: Indices, use: Use = Use.EXACT) -> py.Expr:
    """Return the part of a value that lowered indices take."""
    (indices, drop), kind = lowered, target.kind
    if kind.form == "formula":
        return _of_formula(target, node, indices)
    if node.operator == "$":
        return part_of(target, indices[0].kind.constant)
    if kind.result == "printed":
        raise Untranslatable("rstep can print this, but takes no part of it")
    if kind.result == "Surv":
        if node.operator != "[":
            raise Untranslatable("rstep picks from survival times only with single brackets")
        keeps_rows = indices[1:] in ([], [py.EMPTY])
        return _subscripted(target, lowered, Kind("result", result="Surv") if keeps_rows else UNKNOWN, use)
    if kind.result and CLASSES[kind.result].is_subscripted and node.operator == "[":
        if drop or any(isinstance(one.value, Unary) and one.value.operator == "-" for one in node.arguments):
            raise Untranslatable("rstep picks from this result only by labels, or by numbers that count from 1")
        keys = [py.NONE if index == py.EMPTY else py.plainly(index) for index in indices]
        return py.subscript(target, keys[0] if len(keys) == 1 else py.Tuple(tuple(keys))).of(kind)
    if kind.result == "model.selection":
        if node.operator != "[" or indices[1:] not in ([], [py.EMPTY]) or drop:
            raise Untranslatable("rstep takes only the rows of a selection table, or one column by $")
        return py.method(target, "subset", py.plainly(indices[0]), kind=kind)
    if kind.lacks_middle and len(indices) > 1:
        if len(indices) != 3 or drop or not (indices[1] == py.EMPTY or indices[1].kind.constant == 1):
            raise Untranslatable(
                "rstep holds this array without its second dimension, so that index must be empty or 1"
            )
        return _subscripted(base("as_matrix", target), (indices[::2], []), Kind("array", kind.mode), use)
    if node.operator == "[[":
        check_readable(kind, column_chosen(kind, indices[-1]))
        one = kind.of_values("scalar") if kind.is_atomic and kind.has_plain_values else UNKNOWN
        return replace(base("element", target, *indices, kind=one, use=use), is_fresh=False)
    if kind.form == "frame":
        return _of_frame(target, node, lowered, use)
    found = Kind("array", kind.mode, is_computed=kind.is_computed) if kind.is_atomic else UNKNOWN
    if kind.form in ("scalar", "vector") and len(indices) == 1:
        found = part_of_vector(kind, indices[0], minds_names=Use.ANY_NAMES not in use)
    elif len(indices) == 2 and not drop:
        found = part_of_matrix(kind, indices, may_stay_matrix=Use.ANY_SHAPE in use) or found
    return _subscripted(target, lowered, replace(found, are_weights=True) if kind.are_weights else found, use)


def _of_formula(target: py.Expr, node: Index, indices: list[py.Expr]) -> py.Expr:
    place = analysis.constants_in(node.arguments[0].value) if len(node.arguments) == 1 else None
    if node.operator == "[[" and place in ([2], [3]):
        return base("element", target, *indices)
    if node.operator != "[" or place != [-2]:
        raise Untranslatable("it takes a formula apart")
    right = py.Subscript(py.method(target, "partition", "~"), py.Literal(2))
    return py.call(_FORMULA, py.operation("~", "+", right), kind=target.kind)


def null_from(result: py.Expr) -> py.Expr:
    """Return the NULL that R gives for what a result does not have."""
    if result.effects:
        raise Untranslatable("R gives NULL here, from a result that has no such part")
    return py.NONE


def check_readable(data: Kind, column: str | None) -> None:
    if data.columns.get(column or "", UNKNOWN).result == "Surv":
        raise Untranslatable("only a model's formula can read a column of survival times")


def part_of(target: py.Expr, name: str) -> py.Expr:
    """Return target$name."""
    kind = target.kind
    if kind.result and kind.result != "model.selection":  # Whose parts are its columns
        if (found := CLASSES[kind.result].part(name)) is None:
            return null_from(target)
        attribute, part = found
        if part.held == "numbered":  # They have one length, and there is at least one model.
            rows = Rows(size=Size.unknown(1))
            part = replace(part, rows=target.identity.keeping("models", rows) if target.identity else rows)
        identity = target.identity and target.identity.derived(attribute)
        return py.Attribute(target, attribute, kind=part_of_fit(kind, attribute) or part, identity=identity)
    if kind.form == "frame":
        check_readable(kind, name)
        matches = [name] if name in kind.columns else [full for full in kind.columns if full.startswith(name)]
        if not kind.has_all_columns or matches == [name]:
            return py.column(target, name)
        if len(matches) != 1:
            return py.NONE
        if kind.is_plain:  # A tibble wants the full name.
            return py.column(target, matches[0])
    is_weight = kind.result == "model.selection" and name == "weight"
    return replace(base("part", target, name, kind=WEIGHTS if is_weight else UNKNOWN), is_fresh=False)


def _subscripted(target: py.Expr, lowered: Indices, kind: Kind, use: Use) -> py.Expr:
    match lowered:
        case ([py.EMPTY, index], []) if index != py.EMPTY:
            return base("columns", target, index, kind=kind, use=use)
        case ([index, py.EMPTY], []) if index != py.EMPTY:
            return base("rows", target, index, kind=kind, use=use)
    return base("at", target, *lowered[0], *lowered[1], kind=kind, use=use)


def _of_frame(target: py.Expr, node: Index, lowered: Indices, use: Use) -> py.Expr:
    (indices, drop), kind = lowered, target.kind
    rows, columns = indices[:2] if len(indices) > 1 else (py.EMPTY, indices[0])
    index = node.arguments[len(indices) - 1].value if node.arguments else None
    chosen = _chosen_columns(kind, index) or _other_columns(kind, node.target, index)
    stays_frame = len(indices) == 1 or drop == [py.Keyword("drop", py.Literal(False))]
    if len(indices) == 1 and chosen is None and columns.kind.form not in ("scalar", "vector"):
        return base("at", target, *indices)  # The index may be a matrix.
    if chosen is not None and len(chosen) == 1 and not stays_frame and not drop and kind.is_plain:
        check_readable(kind, chosen[0])
        if rows == py.EMPTY and (chosen[0] in kind.columns or not kind.has_all_columns):
            return py.column(target, chosen[0])
        column = kind.column(chosen[0])
        # Where no row has the name, the one value is NA.
        is_one = rows.kind.is_scalar and rows.kind.mode == "text" and column.mode == "double"
        found = replace(column.of_values("scalar"), complete=False) if is_one else part_of_vector(column, rows, False)
        return base("at", target, *indices, kind=found, use=use)
    if columns == py.EMPTY and (len(kind.columns) > 1 or not kind.has_all_columns or stays_frame):
        found = kind if len(kind.columns) > 1 or stays_frame else replace(kind, columns={})
    elif chosen is not None and (len(chosen) > 1 or stays_frame):
        found = replace(kind, columns={name: kind.columns.get(name, UNKNOWN) for name in chosen}, has_all_columns=True)
    elif stays_frame or Use.SURELY_FRAME in use:
        found = replace(frame(is_plain=kind.is_plain), rows=kind.rows)
    else:
        found = UNKNOWN
    if found.form == "frame" and rows != py.EMPTY:
        found = found.with_other_rows(complete=pick_of(rows, kind.length) is not None)
        found = replace(found, rows=rows_after(kind, rows, is_renumbered=not kind.is_plain) or found.rows)
    return _subscripted(target, lowered, found, use)


def _other_columns(kind: Kind, target: Node, index: Node | None) -> list[str] | None:
    """Return the columns that such as `d[, -which(names(d) == "y")]` keeps."""
    match index:
        case Unary("-", Call("which", (Argument(Chain((names, dropped), ("==" | "%in%" as operator,)), None),))):
            pass
        case Chain((names, dropped), ("!=" as operator,)):
            pass
        case _:
            return None
    values = analysis.constants_in(dropped) or []
    is_own = isinstance(target, Name) and names in [analysis.call_of(one, target) for one in ("names", "colnames")]
    if not (is_own and kind.has_all_columns and values and all(value in kind.columns for value in values)):
        return None
    kept = [name for name in kind.columns if name not in values]
    return kept if kept and (len(values) == 1 or operator == "%in%") else None


def _chosen_columns(kind: Kind, index: Node | None) -> list[str] | None:
    values, names = analysis.constants_in(index), list(kind.columns)
    if not values or len(set(values)) < len(values):
        return None
    if all(isinstance(value, str) for value in values):
        return list(map(str, values))
    if not kind.has_all_columns or not all(isinstance(value, float) and value.is_integer() for value in values):
        return None
    if all(1 <= float(value) <= len(names) for value in values):
        return [names[int(value) - 1] for value in values]
    kept = [name for place, name in enumerate(names, 1) if -place not in values]
    return kept if max(map(float, values)) < 0 else None
