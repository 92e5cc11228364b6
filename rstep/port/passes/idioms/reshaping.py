"""pandas' `melt`, `fillna` and `ffill` for tidyr and reshape2, where the columns' types come out as R's."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

from rstep.port import python as py
from rstep.port.kinds import SERIES, Kind, Use, either
from rstep.port.passes.facts.rules import given
from rstep.port.passes.idioms.rules import as_it_is, idiom
from rstep.port.passes.idioms.selections import columns_among
from rstep.port.passes.idioms.tables import (
    assigned,
    closed,
    counted,
    keywords,
    needs_no_numbers,
    one_or_all,
    opened,
    texts,
    unmarked,
)

_KEY = Kind(mode="text", complete=True)


def _melted(
    data: py.Expr, stacked: list[str] | None, names: list[str] | None, kept: list[str] | None = None, **more: py.Value
) -> py.Expr | None:
    """Return pandas' `melt` of the opened frame, without a mark."""
    if not (bare := opened(data)) or not data.kind.has_all_columns or not stacked or not names:
        return None
    old = data.kind.with_other_rows().columns
    others = [name for name in old if name not in stacked]
    kept = others if kept is None else kept
    values = reduce(either, (old[name] for name in stacked))
    is_alike = values.mode == "double" or (values.complete and values.mode in ("integer", "number", "logical", "text"))
    if not is_alike or len({*old, *names}) < len(old) + 2 or set(kept) & set(stacked):
        return None
    if any(old[name].mode is None or old[name].form == "array" for name in (*kept, *stacked)):
        return None
    options: dict[str, py.Value] = {"id_vars": one_or_all(kept)} if kept else {}
    if stacked != [name for name in old if name not in kept]:
        options["value_vars"] = stacked
    for option, name, usual in zip(("var_name", "value_name"), names, ("variable", "value"), strict=True):
        if name != usual:
            options[option] = name
    columns = {name: old[name] for name in kept} | {names[0]: _KEY, names[1]: values}
    kind = replace(bare.kind.with_other_rows(), columns=columns, rows=counted())
    return py.method(bare, "melt", *keywords(options | more), kind=kind)


def _like(data: py.Expr, made: py.Expr) -> py.Expr:
    return closed(data, made, replace(made.kind, is_plain=data.kind.is_plain), made.kind.rows)


@idiom("dplyr.gather")
def column_by_column(call: py.Call, use: Use) -> py.Expr | None:
    data, *rest = call.positional
    stacked = columns_among(data.kind, rest[2:]) if rest[2:] else list(data.kind.columns)
    made = None if call.keywords else _melted(data, stacked, texts(rest[:2]))
    return made and _like(data, made)


@idiom("dplyr.pivot_longer")
def row_by_row(call: py.Call, use: Use) -> py.Expr | None:
    """Write `pivot_longer` with `melt`.

    pandas stacks column by column, so the rows are then sorted by their old numbers.
    """
    (data, *choices), options = call.positional, {"names_to": py.string("name"), "values_to": py.string("value")}
    if not call.keywords.keys() <= options.keys() or not needs_no_numbers(data):
        return None
    names = texts(list((options | call.keywords).values()))
    made = _melted(data, columns_among(data.kind, choices), names, ignore_index=False)
    in_order = keywords({"kind": "stable", "ignore_index": True})
    return made and _like(data, py.method(made, "sort_index", *in_order, kind=made.kind))


@idiom("dplyr.melt")
def with_a_factor(call: py.Call, use: Use) -> py.Expr | None:
    match given(call, "data", "id_vars", "measure_vars", "variable_name", "value_name"):
        case (py.Expr() as data, ids, measures, key, value) if (ids or measures) and unmarked(data).kind.is_plain:
            kept, stacked = (columns_among(data.kind, [one]) if one else None for one in (ids, measures))
        case _:
            return None
    if (ids and kept is None) or (measures and stacked is None):
        return None
    stacked = stacked if measures else [name for name in data.kind.columns if name not in (kept or ())]
    names = texts([key or py.string("variable"), value or py.string("value")])
    if not (names and stacked and (made := _melted(data, stacked, names, kept))):
        return None
    levels = py.call(py.Imported("pd", "CategoricalDtype"), stacked)
    return py.method(
        made, "astype", {names[0]: levels}, kind=made.kind.with_column(names[0], replace(_KEY, mode="factor"))
    )


def _takes(column: Kind, value: Kind) -> bool:
    """Return whether `fillna` puts this value into the column as R would.

    pandas would not refuse a value of another type, and holds integers with NA in a type of its own.
    """
    modes = {"double": ("double", "integer", "number"), "text": ("text",)}.get(column.mode or "", ())
    return value.is_scalar and value.mode in modes and (value.complete or value.mode == "double")


@idiom("dplyr.replace_na")
def without_gaps(call: py.Call, use: Use) -> py.Expr | None:
    match given(call, "data", "replace"):
        case (py.Expr() as data, py.Expr() as value) if data.kind.form == "vector":
            old = data.kind
            kind = replace(
                old.shape(old.mode, value.kind.complete), is_computed=old.is_computed and value.kind.is_computed
            )
            if old.held in SERIES and _takes(old, value.kind):
                return py.method(data, "fillna", value, kind=replace(kind, held=old.held))
            return as_it_is(call).of(kind)
        case (py.Expr() as data, py.Expr() as value) if data.kind.form == "frame":
            return _frame_without_gaps(call, data, value)
    return None


def _frame_without_gaps(call: py.Call, data: py.Expr, value: py.Expr) -> py.Expr:
    old, names = data.kind.columns, texts(value.keys) if isinstance(value, py.Dict) else None
    if names is None or not isinstance(value, py.Dict):
        return as_it_is(call).of(replace(data.kind, columns={name: _filled(one, Kind()) for name, one in old.items()}))
    new: Mapping[str, Kind] = {name: one.kind for name, one in zip(names, value.values, strict=True)}
    kind = replace(data.kind, columns={n: _filled(one, new[n]) if n in new else one for n, one in old.items()})
    if (bare := opened(data, may_have_groups=True)) and all(_takes(data.kind.column(n), new[n]) for n in new):
        return closed(data, py.method(bare, "fillna", value), kind)
    return as_it_is(call).of(kind)


def _filled(column: Kind, value: Kind) -> Kind:
    return Kind(column.form, column.mode, column.complete or value.complete)


@idiom("dplyr.fill")
def from_neighbours(call: py.Call, use: Use) -> py.Expr | None:
    (data, *choices), options = call.positional, call.keywords
    direction = options.get("direction", py.string("down")).kind.constant
    method, names = {"down": "ffill", "up": "bfill"}.get(direction), columns_among(data.kind, choices)
    if not (opened(data) and method and names) or options.keys() - {"direction"} or {"self"} & set(names):
        return None
    if not all(data.kind.column(name).mode in ("double", "factor") for name in names):
        return None
    rows = py.Name("d")
    return assigned(data, {n: py.Lambda(("d",), py.method(py.subscript(rows, n), method)) for n in names}, data.kind)
