"""`$`, `[[` and `[`, and assignments to them."""

from ast import literal_eval
from dataclasses import replace

from rstep.base.registry import by_r_name
from rstep.language.script_syntax import Assignment
from rstep.language.syntax import Argument, Call, Chain, Constant, Index, Name, Node
from rstep.port import code as python
from rstep.port.code import Code, Untranslatable
from rstep.port.context import Context, Use
from rstep.port.kinds import UNKNOWN, Kind, either, frame
from rstep.port.results import CLASSES, NUMBER, WEIGHTS

_EMPTY = Code("...")


def indexed(context: Context, node: Index) -> Code:
    match node:
        case Index(Index(fit, "$", (Argument(Constant("call")),)), "[[", (Argument(Constant(2.0)),)):
            return python.call(context.names.rstep("formula"), [context.expression(fit).text], Kind("formula"))
        case Index(Index(fit, "$", (Argument(Constant("call")),)), "$", (Argument(Constant("formula")),)):
            if not ((source := context.kind_of(fit).source) and source.is_rewritten):
                raise Untranslatable("R's call has the formula as it was typed, which rstep does not keep: use formula")
            return context.expression(Call("formula", (Argument(fit),)))
        case Index(Call("attributes", (owner,)), "$", (which,)):
            return context.expression(Call("attr", (owner, which)))
        case Index(Call("family", (Argument(fit),)), "$") if fit:
            return context.expression(
                replace(node, target=Index(fit, "$", (Argument(Constant("family", "character")),)))
            )
        case Index(Call("logLik") as likelihood, "$", (Argument(Constant("df")),)):  # From attr(, "df")
            return Code(f"{context.expression(likelihood).text}.df", NUMBER)
        case Index(Call("lm.influence" | "influence", (fit_argument,)), "$", (Argument(Constant("hat")),)):
            return context.expression(Call("hatvalues", (fit_argument,)))
    target = context.expression(node.target)
    if target.kind.form == "formula":
        return _of_formula(context, target, node)
    if node.operator == "$":
        return part_of(context, target, str(node.arguments[0].value.value))  # type: ignore[union-attr]
    indices, drop = _indices(context, node.arguments, Use.EXACT)
    if target.kind.result == "Surv":
        raise Untranslatable("rstep takes no part of survival times: make them from the rows that are wanted")
    if target.kind.result == "model.selection":
        if node.operator != "[" or indices[1:] not in ([], [_EMPTY]) or drop:
            raise Untranslatable("rstep takes only the rows of a selection table, or one column by $")
        return python.call(f"{target.within(python.ATOM)}.subset", [indices[0].argument], target.kind)
    if node.operator == "[":
        return (
            _of_frame(context, target, node, indices, drop)
            if target.kind.form == "frame"
            else _at(context, target, indices, drop)
        )
    name = indices[0].kind.constant if len(indices) == 1 else None
    if target.kind.form == "frame" and isinstance(name, str):
        return Code(f"{target.within(python.ATOM)}[{indices[0].text}]", target.kind.column(name))
    return context.base("element", target, *indices, kind=_one_of(target.kind))


def _of_formula(context: Context, target: Code, node: Index) -> Code:
    if node.operator == "[[" and constants_in(node.arguments[0].value) in ([2], [3]):
        return context.base("element", target, *_indices(context, node.arguments, Use.EXACT)[0])
    if node.operator != "[" or len(node.arguments) != 1 or constants_in(node.arguments[0].value) != [-2]:
        raise Untranslatable("it takes a formula apart")
    return python.call(
        context.names.rstep("formula"), [f"'~' + {target.within(python.ATOM)}.partition('~')[2]"], target.kind
    )


def _one_of(kind: Kind) -> Kind:
    is_plain = kind.is_atomic and (kind.mode == "double" or (kind.complete and kind.mode not in (None, "factor")))
    return Kind("scalar", kind.mode, kind.complete, True) if is_plain else UNKNOWN


def _indices(context: Context, arguments: tuple[Argument, ...], use: Use) -> tuple[list[Code], list[str]]:
    if any(argument.name not in (None, "drop") for argument in arguments):
        raise Untranslatable("an index has a name")
    codes = [
        (a.name, _EMPTY if a.value is None else context.expression(a.value, use | Use.ANY_NAMES)) for a in arguments
    ]
    return [code for name, code in codes if not name] or [_EMPTY], [f"drop={code.text}" for name, code in codes if name]


def part_of(context: Context, target: Code, name: str) -> Code:
    kind = target.kind
    if kind.result and kind.result != "model.selection":  # Whose parts are its columns
        attribute, part = CLASSES[kind.result].part(name)
        return Code(f"{target.within(python.ATOM)}.{attribute}", part)
    if kind.form == "frame":
        matches = [name] if name in kind.columns else [full for full in kind.columns if full.startswith(name)]
        if not kind.has_all_columns or matches == [name]:
            return Code(f"{target.within(python.ATOM)}[{name!r}]", kind.column(name))
        if len(matches) == 1 and kind.is_plain:
            return part_of(context, target, matches[0])
        if len(matches) == 1:  # A tibble wants the full name.
            return context.base("part", target, repr(name))
        return Code("None")
    is_weight = kind.result == "model.selection" and name == "weight"
    return context.base("part", target, repr(name), kind=WEIGHTS if is_weight else UNKNOWN)


def _subscripted(context: Context, target: Code, indices: list[Code], drop: list[str], kind: Kind) -> Code:
    if len(indices) == 2 and not drop and (indices[0] is _EMPTY) != (indices[1] is _EMPTY):
        function, index = ("columns", indices[1]) if indices[0] is _EMPTY else ("rows", indices[0])
        return context.base(function, target, index, kind=kind)
    return context.base("at", target, *indices, *drop, kind=kind)


def _at(context: Context, target: Code, indices: list[Code], drop: list[str]) -> Code:
    kind = target.kind
    found = UNKNOWN
    if kind.is_atomic:
        is_one = len(indices) == 1 and kind.form != "array"
        found = Kind(
            "vector" if is_one else "array", kind.mode, unnamed=kind.unnamed and is_one, are_weights=kind.are_weights
        )
    return _subscripted(context, target, indices, drop, found)


def _of_frame(context: Context, target: Code, node: Index, indices: list[Code], drop: list[str]) -> Code:
    kind, text = target.kind, target.within(python.ATOM)
    rows, columns = indices[:2] if len(indices) > 1 else (_EMPTY, indices[0])
    chosen = _chosen_columns(kind, node.arguments[len(indices) - 1].value if node.arguments else None)
    stays_frame = len(indices) == 1 or drop == ["drop=False"]
    if len(indices) == 1 and chosen is None and columns.kind.form not in ("scalar", "vector"):
        return context.base("at", target, *indices)  # The index may be a matrix.
    if chosen is not None and len(chosen) == 1 and not stays_frame and not drop and kind.is_plain:
        column = Code(f"{text}[{chosen[0]!r}]", kind.column(chosen[0]))
        if rows is _EMPTY:
            return column
        return context.base("at", target, *indices, kind=Kind("vector", column.kind.mode, unnamed=True))
    if columns is _EMPTY and (len(kind.columns) > 1 or not kind.has_all_columns or stays_frame):
        found = kind if len(kind.columns) > 1 or stays_frame else replace(kind, columns={})
    elif chosen is not None and (len(chosen) > 1 or stays_frame):
        found = replace(kind, columns={name: kind.columns.get(name, UNKNOWN) for name in chosen}, has_all_columns=True)
        if rows is _EMPTY and columns.literal and columns.kind.mode == "text":
            return Code(f"{text}[{columns.literal}]", found)
    elif stays_frame:
        found = replace(frame(is_plain=kind.is_plain), rows=kind.rows)
    else:
        found = UNKNOWN
    if found.form == "frame" and rows is not _EMPTY:
        found = found.with_other_rows(
            complete=rows.kind.mode == "logical" and rows.kind.complete and rows.kind.rows is kind.rows
        )
    return _subscripted(context, target, indices, drop, found)


def constants_in(node: Node | None) -> list[float | str] | None:
    """The values of 3, -3, "a", 1:3, or c() of these."""
    match node:
        case Constant(float() | str() as value, "double" | "integer" | "character"):
            return [value]
        case Chain((Constant(float(first)), Constant(float(last))), (":",)) if 0 <= last - first < 1000:
            return [first + step for step in range(int(last - first) + 1)]
        case Call("c", arguments) if not any(argument.name for argument in arguments):
            parts = [constants_in(argument.value) for argument in arguments]
            return None if None in parts else [value for part in parts for value in part or ()]
    inner = getattr(node, "inner", None) or (getattr(node, "operator", "") == "-" and getattr(node, "operand", None))
    values = constants_in(inner) if inner else None
    if values is None or hasattr(node, "inner"):
        return values
    return None if any(isinstance(value, str) for value in values) else [-float(value) for value in values]


def _chosen_columns(kind: Kind, index: Node | None) -> list[str] | None:
    values, names = constants_in(index), list(kind.columns)
    if not values or len(set(values)) < len(values):
        return None
    if all(isinstance(value, str) for value in values):
        return list(map(str, values))
    if not kind.has_all_columns or not all(isinstance(value, float) and value.is_integer() for value in values):
        return None
    if all(1 <= float(value) <= len(names) for value in values):
        return [names[int(value) - 1] for value in values]
    return (
        [name for place, name in enumerate(names, 1) if -place not in values] if max(map(float, values)) < 0 else None
    )


def column_assigned(context: Context, target: Node) -> tuple[str, str] | None:
    """The variable and the column, if this is one whole column of a frame."""
    match target:
        case Index(Name(name), "$" | "[[", (Argument(Constant(str(column), "character")),)):
            variable = context.variable(name)
            return (name, column) if variable and variable.kind.form == "frame" else None
    return None


def with_column(kind: Kind, name: str, value: Kind | None) -> Kind:
    columns = dict(kind.columns)
    if value is None:
        columns.pop(name, None)
    else:
        columns[name] = Kind("array" if value.form == "array" else None, value.mode, value.complete)
    return replace(
        kind,
        columns=columns,
        has_all_columns=kind.has_all_columns and (value is None or value.form is not None or name in kind.columns),
    )


def renamed(context: Context, node: Assignment) -> Code | None:
    """names(d)[names(d) == "old"] <- "new", and names(d)[2] <- "new"."""
    match node.target, node.value:
        case Index(Call("names" | "colnames", (Argument(Name() as name),)) as names, "[", (Argument(index),)), Constant(
            str(new)
        ):
            data = context.expression(name)
            is_test = isinstance(index, Chain) and index.operators == ("==",) and index.operands[0] == names
            old = _chosen_columns(data.kind, index.operands[1] if is_test else index)  # type: ignore[union-attr]
            is_by_name = isinstance((constants_in(index.operands[1] if is_test else index) or [0])[0], str)  # type: ignore[union-attr]
            if data.kind.form == "frame" and old and len(old) == 1 and is_test == is_by_name:
                columns = {new if name == old[0] else name: kind for name, kind in data.kind.columns.items()}
                kind = replace(
                    data.kind,
                    columns=columns,
                    has_all_columns=data.kind.has_all_columns and len(columns) == len(data.kind.columns),
                )
                return python.call(f"{data.text}.rename", [f"columns={{{old[0]!r}: {new!r}}}"], kind)
    return None


def replaced(context: Context, target: Index | Call, value: Code) -> tuple[Node, Code]:
    """For `target <- value`: what the target is a part of, and its new value."""
    if isinstance(target, Call) and target.function == "is.na" and len(target.arguments) == 1:
        inner = target.arguments[0].value
        assert inner is not None
        return inner, context.base("replace", context.expression(inner), value, f"{context.names.module('R')}.NA")
    if isinstance(target, Call):
        setter = by_r_name().get(f"{target.function}<-")
        if setter is None or len(target.arguments) != 1 or target.arguments[0].value is None:
            raise Untranslatable(f"rstep has no `{target.function}<-`")
        whole = context.expression(inner := target.arguments[0].value)
        return inner, context.base(setter.python_name, whole, value, kind=_after_setter(target, whole.kind, value))
    whole = context.expression(target.target)
    if whole.kind.result or whole.kind.form == "formula":
        raise Untranslatable("it changes a part of a result or a formula")
    # Where one value is assigned, R passes over an NA in the index.
    indices, drop = _indices(
        context,
        target.arguments,
        Use.NA_IS_FALSE if value.kind.is_scalar and whole.kind.form == "vector" else Use.EXACT,
    )
    if drop:
        raise Untranslatable("an index has a name")
    index = indices[0].argument if len(indices) == 1 else f"({', '.join(code.argument for code in indices)})"
    kind = _after_replacement(whole.kind, indices, value.kind)
    return target.target, context.base(
        {"[": "replace", "[[": "set_element", "$": "set_part"}[target.operator], whole, index, value, kind=kind
    )


def _after_setter(setter: Call, whole: Kind, value: Code) -> Kind:
    if whole.form == "frame":
        if setter.function in ("names", "colnames") and whole.has_all_columns and value.kind.mode == "text":
            names = literal_eval(value.literal or "[]")
            if len(set(names)) == len(names) == len(whole.columns):
                return replace(whole, columns=dict(zip(names, whole.columns.values(), strict=True)))
        return (
            whole.with_other_rows() if setter.function in ("rownames", "row.names") else frame(is_plain=whole.is_plain)
        )
    if setter.function in ("levels", "contrasts"):
        return whole.shape("factor")
    if whole.form == "list" and setter.function == "names":
        return whole
    is_same = whole.is_atomic and setter.function != "class"
    return (
        Kind("vector" if setter.function == "names" and whole.form != "array" else "array", whole.mode)
        if is_same
        else UNKNOWN
    )


def _after_replacement(whole: Kind, indices: list[Code], value: Kind) -> Kind:
    if whole.form == "frame":
        return frame(is_plain=whole.is_plain)
    if not (whole.is_atomic and value.is_atomic):
        return Kind("list") if whole.form == "list" else UNKNOWN
    mode = "factor" if whole.mode == "factor" else either(Kind(mode=whole.mode), Kind(mode=value.mode)).mode
    index = indices[0].kind
    if whole.form == "vector" and index.mode == "logical" and index.rows is whole.rows is not None:
        return whole.shape(mode, whole.complete and value.complete and mode != "factor")
    return Kind("array" if whole.form == "array" else "vector", mode)
