"""A lambda for a function whose body is one expression."""

from rstep.port import python as py


def as_lambda(definition: py.Def) -> py.Lambda | None:
    names = tuple(parameter.name for parameter in definition.parameters if isinstance(parameter, py.Name))
    body = _as_expression(definition.body)
    return py.Lambda(names, body) if body and len(names) == len(definition.parameters) else None


def _as_expression(block: py.Block) -> py.Expr | None:
    match block:
        case (py.Return(value),) | (py.Evaluate(py.Call(py.Imported("R", "cat" | "message" | "stop")) as value),):
            return None if any(isinstance(part, py.Walrus) for part in value.walk()) else value
        case (py.If(test, then, otherwise),) if (yes := _as_expression(then)) and (no := _as_expression(otherwise)):
            return py.Conditional(test, yes, no)
    return None
