"""pandas' own methods for dplyr's verbs, where groups play no part."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import Kind, Use
from rstep.port.passes.facts.rules import arguments_of, name_of
from rstep.port.passes.idioms.rules import idiom
from rstep.port.passes.idioms.tables import (
    assigned,
    body_of,
    by_method,
    closed,
    column_read,
    counted,
    fitting,
    is_mask,
    keywords,
    marked,
    masked,
    needs_no_numbers,
    on_frame,
    one_or_all,
    only,
    opened,
    renumbers,
    some_rows,
    texts,
    unmarked,
)


@idiom("dplyr.filter")
def mask(call: py.Call, use: Use) -> py.Expr | None:
    data, *tests = call.arguments
    if not opened(data) or (renumber := renumbers(data, by_dplyr=True)) is None or not tests:
        return None
    are_masks = all(isinstance(test, py.Lambda) and is_mask(test.kind, data.kind) for test in tests)
    return masked(data, tests, call.kind, renumber) if are_masks else None


def fitted_columns(values: dict[str, py.Expr], data: Kind) -> dict[str, py.Expr] | None:
    """Return the values or the functions of the rows as `assign` takes them, if it can take all."""
    columns = {}
    for name, value in values.items():
        if (body := fitting(body_of(value), data)) is None:
            return None
        columns[name] = replace(value, body=body) if isinstance(value, py.Lambda) else body
    return columns


@idiom("dplyr.mutate", "dplyr.transmute")
def new_columns(call: py.Call, use: Use) -> py.Expr | None:
    (data, *kept), values = call.positional, call.keywords
    is_all = name_of(call) == "mutate"
    if not (bare := opened(data)) or (names := texts(kept)) is None or not values:
        return None
    if is_all and all(value == py.NONE for value in values.values()):
        options = {} if values.keys() <= data.kind.columns.keys() else {"errors": "ignore"}
        return closed(
            data, py.method(bare, "drop", *keywords({"columns": one_or_all(list(values)), **options})), call.kind
        )
    if (columns := fitted_columns(values, data.kind)) is None:
        return None
    if is_all:
        return assigned(data, columns, call.kind)
    whole, kind = assigned(data, columns, data.kind), data.kind
    for name, value in values.items():
        kind = kind.with_column(name, value.kind)
    chosen = {name: kind.columns.get(name, Kind()) for name in [*names, *values]}
    made = only(unmarked(whole), list(chosen), kind)
    return closed(whole, made, replace(kind, columns=chosen, has_all_columns=True))


@idiom("dplyr.summarise")
def one_row(call: py.Call, use: Use) -> py.Expr | None:
    (data, *more), values, kind = call.positional, call.keywords, call.kind
    if not (bare := opened(data)) or more or not values or not (kind.is_plain or kind.is_tibble):
        return None
    names, cells = list(values), {}
    for place, (name, value) in enumerate(values.items()):
        cell = py.call(py.builtin("len"), bare) if value == py.Imported("R", "nrow") else value
        cell = on_frame(cell, bare, names[:place])
        is_one = value.kind.is_scalar and (value.kind.complete or value.kind.mode == "double")
        if not (is_one and isinstance(bare, py.Name)) or isinstance(cell, py.Lambda):
            return None
        cells[name] = [fitting(cell, data.kind) or cell]
    own = replace(kind, rows=counted(), is_plain=True)
    made = py.call(py.Imported("pd", "DataFrame"), cells, kind=own)
    return made if kind.is_plain else marked(made, kind)


def _sort_key(key: py.Expr) -> tuple[str | None, bool]:
    """Return the column, and whether it rises."""
    if inner := arguments_of(key, "dplyr.desc"):
        return column_read(inner[0]), False
    if isinstance(key, py.Lambda) and key.kind.is_numeric and (inner := arguments_of(key.body, "negate")):
        return column_read(replace(key, body=inner[0])), False
    return column_read(key), True


def sorted_by(data: py.Expr, keys: dict[str, bool], kind: Kind, renumber: bool) -> py.Expr:
    """Return the opened frame sorted by these columns, each rising or not.

    Like dplyr, pandas sorts text by its code points, and puts NA last. By several keys it is always stable.
    """
    options, rising = dict[str, py.Value](), list(keys.values())
    if not all(rising):
        options["ascending"] = rising if any(rising) else False
    if len(keys) == 1:
        options["kind"] = "stable"
    return by_method(data, kind, renumber, "sort_values", one_or_all(list(keys)), *keywords(options))


@idiom("dplyr.arrange")
def in_order(call: py.Call, use: Use) -> py.Expr | None:
    data, *given = call.arguments
    keys = {name: rises for name, rises in map(_sort_key, given) if name}
    if not opened(data, may_have_groups=True) or not keys or len(keys) < len(given):
        return None
    return None if (renumber := renumbers(data, by_dplyr=True)) is None else sorted_by(data, keys, call.kind, renumber)


@idiom("dplyr.distinct")
def without_repeats(call: py.Call, use: Use) -> py.Expr | None:
    (data, *given), keeps_all = call.positional, call.keywords.get("keep_all", py.Literal(False))
    renumber, names = renumbers(data, by_dplyr=True), texts(given)
    if not (bare := opened(data)) or renumber is None or names is None or not isinstance(keeps_all, py.Literal):
        return None
    if not are_vectors(data.kind, names):
        return None
    if not names or keeps_all.value:
        subset = [one_or_all(names)] if names else []
        return by_method(data, data.kind.with_other_rows(), renumber, "drop_duplicates", *subset)
    kind = replace(data.kind, columns={name: data.kind.columns[name] for name in names}, has_all_columns=True)
    return by_method(closed(data, py.subscript(bare, names), kind), kind.with_other_rows(), renumber, "drop_duplicates")


def are_vectors(data: Kind, names: list[str]) -> bool:
    """Return whether none of these columns, or else none at all, can be a matrix."""
    kinds = [data.columns.get(name, Kind()) for name in names or data.columns]
    return (bool(names) or data.has_all_columns) and all(kind.mode and kind.form != "array" for kind in kinds)


@idiom("dplyr.drop_na")
def complete_rows(call: py.Call, use: Use) -> py.Expr | None:
    data, *given = call.arguments
    renumber, names = renumbers(data, by_dplyr=True), texts(given)
    if not opened(data, may_have_groups=True) or renumber is None or names is None or not are_vectors(data.kind, names):
        return None
    return by_method(data, call.kind, renumber, "dropna", *keywords({"subset": one_or_all(names)} if names else {}))


@idiom("dplyr.pull")
def one_column(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (data, py.Literal(str(name))) if (bare := opened(data, True)) and name in bare.kind.columns:
            return py.column(bare, name)
    return None


@idiom("dplyr.slice_head", "dplyr.slice_tail")
def at_one_end(call: py.Call, use: Use) -> py.Expr | None:
    data, *given = call.arguments
    count = call.keywords.get("n") if given else py.Literal(1)
    if not opened(data) or count is None or not (count.kind.is_count or not given):
        return None
    return end_of(data, name_of(call).removeprefix("slice_"), count, call.kind, renumbers(data, by_dplyr=True))


def end_of(data: py.Expr, end: str, count: py.Expr, kind: Kind, renumber: bool | None) -> py.Expr | None:
    """Return the `head` or `tail` of the opened frame, or None if the numbers of its rows are not known."""
    bare = unmarked(data)
    made = replace(py.method(bare, end, count), is_fresh=False)
    if end == "head" and needs_no_numbers(data):
        return closed(data, made, kind, counted())
    return None if renumber is None else some_rows(data, made, kind, renumber)


@idiom("dplyr.slice")
def by_position(call: py.Call, use: Use) -> py.Expr | None:
    data, *given = call.arguments
    if not (bare := opened(data)) or len(given) != 1 or (renumber := renumbers(data, by_dplyr=True)) is None:
        return None
    ends = arguments_of(body_of(given[0]), "colon") or (given[0], given[0])
    first, last = map(py.whole_number, ends)
    if first is None or last is None or not 0 < first <= last:
        return None
    if first == 1:
        return end_of(data, "head", py.Literal(last), call.kind, renumber)
    rows = py.subscript(bare, py.Slice(py.Literal(first - 1), py.Literal(last)), by="iloc")
    return some_rows(data, rows, call.kind, renumber)


@idiom("dplyr.group_by", "dplyr.ungroup")
def one_mark(call: py.Call, use: Use) -> py.Expr | None:
    data, *keys = call.arguments
    if call.kind.groups is None or texts(keys) is None:
        return None
    if name_of(call) == "ungroup" and data.kind.groups == ():
        return data
    return None if (bare := unmarked(data)) is data else marked(bare, call.kind)
