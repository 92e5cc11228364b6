"""What the idioms for whole frames share: a tibble's mark, the numbering of rows, and functions of the rows.

pandas' methods work on the frame under the mark, which then goes back on. So a chain of verbs has one mark, at its end.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import Kind, tibble
from rstep.port.passes.idioms.rules import base
from rstep.port.sizes import Rows, Size

_AS_TIBBLE, _GROUP_BY = py.Imported("dplyr", "as_tibble"), py.Imported("dplyr", "group_by")


def unmarked(data: py.Expr) -> py.Expr:
    """Return the frame that `as_tibble` or `group_by` has just marked, or else this one."""
    match data:
        case py.Call(py.Attribute(inner, "pipe"), (function, *keys)) if function in (_AS_TIBBLE, _GROUP_BY):
            if inner.kind.groups is not None and is_data(inner.kind) and texts(keys) is not None:
                return unmarked(inner)
    return data


def marked(bare: py.Expr, kind: Kind) -> py.Expr:
    """Return the frame as a tibble with the groups of this kind. That numbers its rows afresh."""
    assert kind.groups is not None
    whole = replace(tibble(kind), groups=kind.groups)
    return py.method(bare, "pipe", _GROUP_BY if kind.groups else _AS_TIBBLE, *kind.groups, kind=whole)


def is_data(kind: Kind) -> bool:
    """Return whether this is a frame of data. rstep's tables of results number their rows in their own ways."""
    return kind.form == "frame" and kind.rows is not None and (bool(kind.columns) or kind.has_counted_rows)


def opened(data: py.Expr, may_have_groups: bool = False) -> py.Expr | None:
    """Return the frame for pandas to work on, if its groups are known and can be put back."""
    groups, bare = data.kind.groups, unmarked(data)
    if groups is None or not is_data(data.kind) or (groups and (bare is data or not may_have_groups)):
        return None
    return bare


def closed(data: py.Expr, made: py.Expr, kind: Kind, rows: Rows | None = None) -> py.Expr:
    """Return what pandas made of the opened frame, with any mark that that had. Without `rows`, it has the same."""
    bare = unmarked(data)
    if bare is data:
        return made.of(replace(kind, rows=rows or data.kind.rows))
    own = replace(kind, is_plain=bare.kind.is_plain, groups=(), rows=rows or bare.kind.rows)
    return marked(made.of(own), kind)


def needs_no_numbers(data: py.Expr) -> bool:
    """Return whether the rows of the opened frame are counted. Under a mark, even those of a tibble may not be."""
    bare = unmarked(data)
    return data.kind.has_counted_rows if bare is data else bool(bare.kind.rows and bare.kind.rows.are_counted)


def counted() -> Rows:
    """Return new rows that are merely counted."""
    return Rows(of_frame=True, are_counted=True)


def renumbers(data: py.Expr, by_dplyr: bool) -> bool | None:
    """Return whether some of the frame's rows get new numbers, or None if that is not known.

    Base R gives them only in a tibble. dplyr gives them unless the rows have names.
    """
    kind = data.kind
    if kind.is_tibble:
        return True
    if by_dplyr and kind.rows and (kind.rows.are_counted or kind.rows.are_numbers):
        return True
    return False if kind.is_plain and (not by_dplyr or (kind.rows and kind.rows.are_labelled)) else None


def some_rows(data: py.Expr, made: py.Expr, kind: Kind, renumber: bool) -> py.Expr:
    """Return rows that pandas picked from the opened frame under their old labels.

    Before pandas 3, such a frame is tied to the whole one, and so is not fresh.
    """
    old = unmarked(data).kind.rows
    assert old is not None
    if renumber and unmarked(data) is data:
        return closed(data, py.method(made, "reset_index", drop=True), kind, counted())
    return closed(data, replace(made, is_fresh=False), kind, old.some(Size.unknown(most=old.size)))


def by_method(data: py.Expr, kind: Kind, renumber: bool, name: str, *arguments: py.Value) -> py.Expr:
    """Return the rows that a method picks, which is one that can number them afresh."""
    if renumber:
        made = py.method(unmarked(data), name, *arguments, ignore_index=True)
        return closed(data, replace(made, is_fresh=name == "sort_values"), kind, counted())
    return some_rows(data, py.method(unmarked(data), name, *arguments), kind, False)


def only(frame: py.Expr, names: list[str], known: Kind) -> py.Expr:
    """Return these columns. A method keeps a chain's layout, but this one would pass over a name that is not there."""
    is_chained = isinstance(frame, py.Call) and isinstance(frame.function, py.Attribute)
    if is_chained and known.columns.keys() >= set(names):
        return py.method(frame, "filter", items=names)
    return py.subscript(frame, names)


def keywords(values: Mapping[str, py.Value]) -> list[py.Keyword]:
    return [py.Keyword(name, py.as_expr(value)) for name, value in values.items()]


def texts(values: Sequence[py.Expr]) -> list[str] | None:
    """Return the strings, if all these are literals of strings."""
    found = [value.value for value in values if isinstance(value, py.Literal) and isinstance(value.value, str)]
    return found if len(found) == len(values) else None


def one_or_all(names: Sequence[str]) -> py.Value:
    return names[0] if len(names) == 1 else list(names)


def substituted(value: py.Expr, changes: Mapping[py.Expr, py.Expr]) -> py.Expr:
    """Return the expression with each of these parts replaced."""
    if value in changes:
        return changes[value]

    def changed(part: object) -> object:
        if isinstance(part, tuple):
            return tuple(map(changed, part))
        return substituted(part, changes) if isinstance(part, py.Expr) else part

    parts = {name: changed(getattr(value, name)) for name in getattr(value, "__match_args__", ())}
    return replace(value, **parts, plain=None, origin=None)  # type: ignore[arg-type]


def column_read(function: py.Expr) -> str | None:
    """Return the name of the column, if a function of the rows only takes one."""
    match function:
        case py.Lambda((rows,), py.Subscript(py.Name(owner), py.Literal(str(name)))) if owner == rows:
            return name
    return None


def on_frame(function: py.Expr, frame: py.Expr, changed: Sequence[str] = ()) -> py.Expr:
    """Return the value of a function of the rows, if it can be written without a lambda, and else the function.

    `changed` are the columns that the function would find otherwise than they are in the frame.
    """
    if not isinstance(function, py.Lambda) or function.effects:
        return function
    rows, parts = py.Name(function.parameters[0]), list(function.body.walk())
    if rows not in parts:
        return function.body
    if not isinstance(frame, py.Name):
        return function
    taken = [part.index for part in parts if isinstance(part, py.Subscript) and part.owner == rows]
    names = texts(taken)
    if changed and (names is None or len(taken) < parts.count(rows) or set(names) & set(changed)):
        return function
    is_hidden = any(
        (isinstance(part, py.Lambda) and {frame.name, rows.name} & set(part.parameters))
        or (isinstance(part, py.Comprehension) and part.variable in (frame, rows))
        for part in parts
    )
    return function if is_hidden else substituted(function.body, {rows: frame})


def body_of(function: py.Expr) -> py.Expr:
    return function.body if isinstance(function, py.Lambda) else function


def is_mask(test: Kind, data: Kind) -> bool:
    """Return whether a test is a logical vector on the frame's own rows.

    pandas, like `filter` and `subset`, takes an NA in a mask as false.
    """
    return test.form == "vector" and test.mode == "logical" and test.rows is data.rows is not None


def fitting(value: py.Expr, data: Kind) -> py.Expr | None:
    """Return the value as pandas can take it for a column of such a frame, if it can."""
    found = base("as_column", value, py.Name("", kind=data))
    return None if isinstance(found, py.Call) and found.function == py.Imported("R", "as_column") else found


def masked(data: py.Expr, tests: Sequence[py.Expr], kind: Kind, renumber: bool) -> py.Expr:
    """Return the rows of the opened frame for which all these functions of the rows hold."""
    bare, both = unmarked(data), body_of(tests[0])
    for test in tests[1:]:
        both = py.operation(both, "&", body_of(test))
    parameters = next(test.parameters for test in tests if isinstance(test, py.Lambda))
    mask = on_frame(py.Lambda(parameters, both), bare)
    return some_rows(data, py.subscript(bare, mask, by="loc" if isinstance(mask, py.Lambda) else ""), kind, renumber)


def assigned(data: py.Expr, columns: Mapping[str, py.Expr], kind: Kind) -> py.Expr:
    """Return the opened frame with these columns. Each fits it, or is a function of the rows whose value does."""
    bare, names = unmarked(data), list(columns)
    values = {name: on_frame(columns[name], bare, names[:place]) for place, name in enumerate(names)}
    return closed(data, py.method(bare, "assign", *keywords(values)), kind)
