"""pandas' own forms for base R's functions of a whole frame."""

from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import Kind, Use
from rstep.port.passes.facts.rules import arguments_of, fact, given, name_of
from rstep.port.passes.idioms.pairing import as_cell, as_float
from rstep.port.passes.idioms.rules import idiom, in_place
from rstep.port.passes.idioms.tables import (
    by_method,
    closed,
    counted,
    is_data,
    is_mask,
    needs_no_numbers,
    one_or_all,
    opened,
    renumbers,
    some_rows,
    texts,
    unmarked,
)
from rstep.port.passes.idioms.verbs import are_vectors, end_of
from rstep.port.sizes import Rows, Size

_DATA_FRAME = py.Imported("pd", "DataFrame")


def listed_texts(value: py.Expr) -> list[str] | None:
    """Return the strings, if the value is written as a string or a list of them."""
    plain = py.plainly(value)
    return texts(plain.items if isinstance(plain, py.List) else [plain])


@idiom("subset")
def rows_and_columns(call: py.Call, use: Use) -> py.Expr | None:
    if not (found := given(call, "x", "condition", "select")) or not (data := found[0]) or not (test := found[1]):
        return None
    if not (bare := opened(data)) or bare is not data or (renumber := renumbers(data, by_dplyr=False)) is None:
        return None
    made, chosen = data, found[2]
    if test != py.Literal(True):
        if not is_mask(test.kind, data.kind):
            return None
        made = some_rows(data, py.subscript(data, test), data.kind.with_other_rows(), renumber)
    if chosen is None:
        return None if made is data else made
    left_out = arguments_of(chosen, "setdiff")
    if not (names := listed_texts(left_out[1] if left_out else chosen)) or len(set(names)) < len(names):
        return None
    if left_out and arguments_of(left_out[0], "names") != (data,):
        return None
    known = made.kind.columns
    if left_out:
        kind = replace(made.kind, columns={name: column for name, column in known.items() if name not in names})
        return py.method(made, "drop", columns=one_or_all(names), kind=kind)
    kind = replace(made.kind, columns={name: known.get(name, Kind()) for name in names}, has_all_columns=True)
    return py.subscript(made, names, kind=kind)


@idiom("rstep.na_omit", "unique")
def fewer_rows(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (data,) if opened(data) and are_vectors(data.kind, []):
            if (renumber := renumbers(data, by_dplyr=False)) is not None:
                if name_of(call) == "unique":
                    return by_method(data, call.kind, renumber, "drop_duplicates")
                made = by_method(data, call.kind, renumber, "dropna")
                return made if renumber else made.of(call.kind)
    return None


@idiom("complete_cases")
def rows_without_gaps(call: py.Call, use: Use) -> py.Expr | None:
    """Write `complete.cases` with `notna`, as an ndarray if the rows may have labels.

    Under labels, the Series would seem to have names.
    """
    match call.arguments:
        case (data,) if is_data(data.kind) and are_vectors(data.kind, []):
            kind = Kind("vector", "logical", True, True, data.kind.rows, held="column")
            found = py.method(py.method(data, "notna"), "all", axis=1, kind=kind)
            is_bare = Use.ANY_NAMES in use or data.kind.has_counted_rows
            return found if is_bare else py.method(found, "to_numpy", kind=replace(kind, held="ndarray"))
    return None


@idiom("head", "tail")
def first_or_last(call: py.Call, use: Use) -> py.Expr | None:
    match given(call, "x", "n"):
        case (py.Expr() as data, count) if opened(data) and (count is None or count.kind.held == "int"):
            return end_of(data, name_of(call), count or py.Literal(6), call.kind, renumbers(data, by_dplyr=False))
    return None


@idiom("as_data_frame")
def without_mark(call: py.Call, use: Use) -> py.Expr | None:
    data, *options = call.arguments
    if options or not is_data(data.kind):
        return None
    bare, kind = unmarked(data), replace(data.kind, is_plain=True, groups=())
    if bare is data and data.kind.is_plain:
        return data
    made = bare if bare.kind.is_plain else replace(py.call(_DATA_FRAME, bare), is_fresh=False)
    if bare is not data and not needs_no_numbers(data):
        made = py.method(made, "reset_index", drop=True)
    return made.of(replace(kind, rows=counted() if data.kind.has_counted_rows else data.kind.rows))


def _common_length(values: list[Kind]) -> Size | None:
    lengths = {kind.length for kind in values if not kind.is_scalar} or {Size(1)}
    return lengths.pop() if len(lengths) == 1 else None


@fact("data_frame")
def _made_of_vectors(call: py.Call) -> Kind | None:
    """Give a frame that is made of unnamed vectors its columns and counted rows.

    Where a vector has names, R takes them for the rows.
    """
    kinds = [value.kind for value in call.keywords.values()]
    if call.positional or list(call.keywords) != list(call.kind.columns) or not all(kind.unnamed for kind in kinds):
        return None
    kind = replace(call.kind, rows=replace(counted(), size=_common_length(kinds) or Size.unknown()))
    for name, value in call.keywords.items():
        kind = kind.with_column(name, value.kind)
    return kind


def _as_cells(value: py.Expr) -> py.Expr | None:
    """Return a vector or a single value as pandas takes it for a column."""
    kind = value.kind
    if kind.is_scalar:
        return as_cell(value)
    if isinstance(value.plain, py.List) and kind.complete and kind.mode in ("double", "text", "logical"):
        return py.List(tuple(map(as_float, value.plain.items)))
    return value.exact if kind.held in ("column", "ndarray") else None


@idiom("data_frame")
def from_columns(call: py.Call, use: Use) -> py.Expr | None:
    values = call.keywords
    kinds = [value.kind for value in values.values()]
    if not (call.kind.has_counted_rows and values and list(values) == list(call.kind.columns)) or call.positional:
        return None
    columns = {name: _as_cells(value) for name, value in values.items()}
    series: set[Rows | None] = {kind.rows for kind in kinds if kind.held == "column"}
    if not (length := _common_length(kinds)) or None in columns.values() or len(series) > 1:
        return None
    if all(kind.is_scalar for kind in kinds):
        return py.call(_DATA_FRAME, {name: [cell] for name, cell in columns.items()})
    if any(kind.is_scalar for kind in kinds) and not length.least:  # R refuses to pair one value with none.
        return None
    made = py.call(_DATA_FRAME, columns)
    return made if all(rows and rows.are_counted for rows in series) else py.method(made, "reset_index", drop=True)


def _new_names(call: py.Call) -> list[str] | None:
    """Return the names, if there is one for each column. A tibble's groups and a matrix's labels go by name."""
    data, names = call.arguments[0].kind, listed_texts(call.arguments[1])
    if not (names and is_data(data) and data.groups == () and data.has_all_columns):
        return None
    are_plain = all(column.form != "array" for column in data.columns.values())
    return names if are_plain and len(set(names)) == len(names) == len(data.columns) else None


@idiom("set_names", "set_colnames")
def all_renamed(call: py.Call, use: Use) -> py.Expr | None:
    if (names := _new_names(call)) is None:
        return None
    data = call.arguments[0]
    kind = replace(data.kind, columns=dict(zip(names, data.kind.columns.values(), strict=True)))
    return closed(data, py.method(unmarked(data), "set_axis", names, axis=1), kind)


@in_place("set_names", "set_colnames")
def renamed_in_place(call: py.Call, data: py.Name, is_unshared: bool) -> list[py.Stmt] | None:
    names = _new_names(call)
    return [py.Assign(py.Attribute(data, "columns"), py.as_expr(names))] if names and is_unshared else None
