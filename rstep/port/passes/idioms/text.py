"""Python's own strings, and lists of them."""

from dataclasses import replace
from functools import reduce

from rstep.port import python as py
from rstep.port.kinds import Use
from rstep.port.passes.facts.rules import arguments_of, given, name_of
from rstep.port.passes.idioms.rules import as_it_is, idiom
from rstep.port.sizes import Rows, Size


def _is_string(value: py.Expr) -> bool:
    return value.kind.is_scalar and value.kind.mode == "text" and value.kind.complete


@idiom("paste", "paste0")
def joined_list(call: py.Call, use: Use) -> py.Expr | None:
    match call.positional, call.keywords:
        case [words], {"collapse": between, **others} if not others and _is_string(between):
            if words.kind.held == "list" and words.kind.mode == "text":
                return py.method(between, "join", words)
    return None


@idiom("paste", "paste0")
def one_string(call: py.Call, use: Use) -> py.Expr | None:
    between = call.keywords.get("sep", py.string(" " if name_of(call) == "paste" else ""))
    if call.keywords.keys() - ({"sep"} if name_of(call) == "paste" else set()) or not isinstance(between, py.Literal):
        return None
    pieces: list[str | py.Expr] = []
    for place, value in enumerate(call.positional):
        # R writes a double such as 100000 as 1e+05.
        is_small = value.kind.is_count and (value.kind.mode != "double" or _is_under(value, 100_000))
        if not (_is_string(value) or (is_small and isinstance(value, py.Name))):
            return None
        if place:
            pieces.append(between.value)
        pieces.append(value.value if isinstance(value, py.Literal) else value)
    parts = reduce(_with_piece, pieces, list[str | py.Expr]())
    if not parts or all(isinstance(part, str) for part in parts):
        return None
    if all(isinstance(part, str | py.Name) for part in parts):
        return py.Formatted(tuple(part for part in parts if isinstance(part, str | py.Name)))
    if all(isinstance(part, str) or _is_string(part) for part in parts):
        return reduce(lambda a, b: py.operation(a, "+", b), map(py.as_expr, parts)).of(call.kind)
    return None


def _is_under(value: py.Expr, limit: int) -> bool:
    return value.kind.bounds.high is not None and value.kind.bounds.high.is_within(Size(limit - 1))


def _with_piece(parts: list[str | py.Expr], piece: str | py.Expr) -> list[str | py.Expr]:
    if parts and isinstance(parts[-1], str) and isinstance(piece, str):
        return [*parts[:-1], parts[-1] + piece]
    return [*parts, piece] if piece != "" else parts


@idiom("names", "colnames")
def labels(call: py.Call, use: Use) -> py.Expr | None:
    """Write `names` or `colnames` as a list, if there surely are some. An empty list would not be known for text."""
    (x, *options), kind = call.arguments, replace(call.kind, held="list")
    if options or not call.kind.least_length:
        return None
    if x.kind.form == "frame" or x.kind.held == "labelled":
        return py.call(py.builtin("list"), py.Attribute(x, "columns"), kind=kind)
    if x.kind.held == "named" and x.kind.rows and x.kind.rows.are_labelled:
        return py.call(py.builtin("list"), py.Attribute(x, "index"), kind=kind)
    return None


@idiom("setdiff")
def other_columns(call: py.Call, use: Use) -> py.Expr | None:
    match given(call, "x", "y"):
        case (py.Expr() as names, py.Expr() as gone) if names.kind.held == "list" and gone.kind.mode == "text":
            of, count = arguments_of(names, "names") or arguments_of(names, "colnames"), gone.kind.length
        case _:
            return None
    if not (of and (data := of[0]).kind.form == "frame" and count and not count.count and gone.kind.complete):
        return None
    if (least := names.kind.least_length - count.offset) < 1 or not (gone.kind.is_scalar or gone.kind.held == "list"):
        return None
    name = py.Name("column")
    if name in gone.walk():
        return None
    test = py.operation(name, "!=" if gone.kind.is_scalar else "not in", gone)
    kind = replace(names.kind, rows=Rows(size=Size.unknown(least)))
    return py.Comprehension(name, name, py.Attribute(data, "columns"), test, kind=kind)


@idiom("matrix")
def numbers_as_names(call: py.Call, use: Use) -> py.Expr | None:
    """Leave out a `paste` round the numbers in `dimnames`, which makes text of them itself."""
    match call.arguments:
        case (*others, py.Keyword("dimnames", names)) if (parts := arguments_of(names, "list_")) and len(parts) == 2:
            match parts[0], arguments_of(parts[1], "paste"):
                case py.NONE, (numbers,) if numbers.kind.mode == "integer" and numbers.kind.least_length > 1:
                    plain = py.Keyword("dimnames", py.List((py.NONE, py.plainly(numbers))))
                    return as_it_is(replace(call, arguments=(*others, plain)))
    return None
