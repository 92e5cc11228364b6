"""Python's own strings and printing."""

from rstep.port import python as py
from rstep.port.kinds import Use
from rstep.port.passes.idioms.rules import idiom


@idiom("paste", "paste0")
def f_string(call: py.Call, use: Use) -> py.Expr | None:
    pieces: list[str | py.Name] = []
    for value in call.arguments:
        if pieces and call.function == py.Imported("R", "paste"):
            pieces.append(" ")
        if isinstance(value, py.Literal) and isinstance(value.value, str):
            pieces.append(value.value)
        elif isinstance(value, py.Name) and value.kind.is_count and value.kind.constant is None:
            pieces.append(value)
        else:
            return None
    return py.Formatted(tuple(pieces)) if any(isinstance(piece, py.Name) for piece in pieces) else None


@idiom("print")
def own_print(call: py.Call, use: Use) -> py.Expr | None:
    match call.arguments:
        case (value,) if value.kind.result or value.kind.prints_itself:
            return py.Call(py.builtin("print"), (value,), has_effect=call.has_effect)
    return None
