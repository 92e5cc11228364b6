"""pandas' `merge` and `concat`, where the columns' types are known to come out as R's."""

from dataclasses import replace

from rstep.language.names import make_names
from rstep.port import python as py
from rstep.port.kinds import Kind, Use, either
from rstep.port.passes.facts.rules import given, name_of
from rstep.port.passes.idioms.rules import idiom
from rstep.port.passes.idioms.tables import closed, counted, fitting, is_data, keywords, one_or_all, opened, unmarked
from rstep.port.passes.idioms.verbs import are_vectors
from rstep.port.passes.idioms.whole_frames import listed_texts

_CONCAT = py.Imported("pd", "concat")
_SUFFIXES = ".x", ".y"
_OPTIONS = {"self", "deparse_level", "stringsAsFactors", "check_names", "row_names"}  # These name no column.


def _is_known(data: Kind) -> bool:
    return is_data(data) and are_vectors(data, [])


@idiom("dplyr.left_join", "dplyr.inner_join")
def merged(call: py.Call, use: Use) -> py.Expr | None:
    """Write a left or inner join with `merge`. Both keep the order of the left rows, and pair NA with NA."""
    match given(call, "x", "y", "by"):
        case (py.Expr() as x, py.Expr() as y, by) if opened(x) and _is_known(x.kind) and _is_known(y.kind):
            how = name_of(call).removesuffix("_join")
        case _:
            return None
    left, right = x.kind.with_other_rows().columns, y.kind.with_other_rows(complete=how == "inner").columns
    keys = listed_texts(by) if by else [name for name in left if name in right]
    if not keys or not all(_pair_alike(x.kind.column(key), y.kind.column(key)) for key in keys):
        return None
    added = {name: column for name, column in right.items() if name not in keys}
    # To make room for an NA, pandas would turn integers and logicals into something else.
    if how == "left" and any(column.mode not in ("double", "text", "factor") for column in added.values()):
        return None
    shared = added.keys() & left.keys()
    columns = {
        name + suffix if name in shared else name: column
        for side, suffix in zip((left, added), _SUFFIXES, strict=True)
        for name, column in side.items()
    }
    if len(columns) < len(left) + len(added):
        return None
    options: dict[str, py.Value] = {"suffixes": _SUFFIXES} if shared else {}
    made = py.method(unmarked(x), "merge", unmarked(y), *keywords({"on": one_or_all(keys), "how": how, **options}))
    return closed(x, made, replace(x.kind.with_other_rows(), columns=columns), counted())


def _pair_alike(a: Kind, b: Kind) -> bool:
    """Return whether pandas pairs two keys as R does.

    It goes by their storage, which differs for integers with NA and for text that is all NA.
    """
    return a.mode == b.mode and a.mode in ("double", "integer", "text") and a.complete and b.complete


@idiom("rbind", "dplyr.bind_rows")
def stacked(call: py.Call, use: Use) -> py.Expr | None:
    kinds = [frame.kind for frame in call.arguments]
    if len(kinds) < 2 or not all(_is_known(kind) and kind.has_counted_rows and kind.groups == () for kind in kinds):
        return None
    if not (all(kind.is_plain for kind in kinds) or all(kind.is_tibble for kind in kinds)):
        return None
    columns = dict(kinds[0].with_other_rows().columns)
    for kind in kinds[1:]:
        if kind.columns.keys() != columns.keys():
            return None
        for name, column in kind.with_other_rows().columns.items():
            if column.mode != columns[name].mode or column.mode == "factor":  # pandas does not join the levels.
                return None
            columns[name] = either(columns[name], column)
    kind = replace(kinds[0], columns=columns, rows=counted())
    return py.call(_CONCAT, list(call.arguments), ignore_index=True, kind=kind)


@idiom("cbind")
def side_by_side(call: py.Call, use: Use) -> py.Expr | None:
    """Write `cbind` of frames and vectors with `concat` and `assign`.

    A vector with names would give them to rows that have none.
    """
    frames, vectors = call.positional, call.keywords
    if not frames or not all(is_data(one.kind) and one.kind.is_plain and one.kind.has_all_columns for one in frames):
        return None
    kind = frames[0].kind
    names = [*(name for one in frames for name in one.kind.columns), *vectors]
    if len(set(names)) < len(names) or make_names(names) != names or vectors.keys() & _OPTIONS:
        return None
    made = frames[0]
    if len(frames) > 1:
        if not all(one.kind.rows is kind.rows for one in frames):
            return None
        every = {name: column for one in frames for name, column in one.kind.columns.items()}
        kind = replace(kind, columns=every, least_complete=0)
        made = py.call(_CONCAT, frames, axis=1, kind=kind)
    columns = {name: fitting(value, kind) if value.kind.unnamed else None for name, value in vectors.items()}
    if None in columns.values() or (not vectors and made is frames[0]):
        return None
    for name, value in vectors.items():
        kind = kind.with_column(name, value.kind)
    return py.method(made, "assign", *keywords(columns), kind=kind) if columns else made
