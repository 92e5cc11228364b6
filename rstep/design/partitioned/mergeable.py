"""Which expressions can be evaluated a partition at a time."""

from typing import NoReturn

from rstep.design.environment import Environment
from rstep.design.functions.registry import FUNCTIONS
from rstep.design.partitioned.partitions import is_dask
from rstep.errors import DataError, quoted
from rstep.formulas.deparse import deparse
from rstep.formulas.syntax import Call, Chain, Index, Name, Node, children

SUMMARIES = frozenset({"mean", "var", "sd", "sum", "min", "max", "range", "length", "NROW"})
MAKERS_OF_LEVELS = frozenset(
    {"factor", "as.factor", "ordered", "as.ordered", "droplevels", "addNA", "relevel", "interaction", "C"}
    | {"as.character", "paste", "paste0"}  # How these write a number depends on the column's largest.
)
USERS_OF_RANGE = frozenset({"cut", "bs", "ns"})
_LEARNT = SUMMARIES | USERS_OF_RANGE | {"scale", "poly"}
_BY_POSITION = frozenset({"c", "rep", "which", "seq", "seq_len", "nrow"})
# In these, only the first argument has a value per row. The others are settings, of any length.
_WITH_SETTINGS = (MAKERS_OF_LEVELS | USERS_OF_RANGE | {"scale"}) - {"interaction", "paste", "paste0"}


def refuse(node: Node, reason: str) -> NoReturn:
    raise DataError(
        f"{quoted([deparse(node)])} cannot be merged over the partitions of a Dask frame, as {reason}: compute it as "
        "a column first"
    )


def is_per_row(node: Node, environment: Environment) -> bool:
    if isinstance(node, Name):
        return node.name in environment.data  # type: ignore[operator]
    if isinstance(node, Call) and node.function in SUMMARIES:
        return False
    return any(is_per_row(child, environment) for child in children(node))


def matched(call: Call) -> tuple[dict[str, Node], list[Node]]:
    """The arguments by parameter, and the unnamed ones that are left."""
    return FUNCTIONS[call.function].matched([(argument.name, argument.value) for argument in call.arguments])


def checked_operands(node: Node, environment: Environment) -> list[Node]:
    """Refuse a node that mixes rows in a way that cannot be learnt. Gives the operands that R pairs row by row."""
    operands = children(node)
    if isinstance(node, Name) and is_dask(environment.captured.get(node.name)):
        refuse(node, "it is not a column of the data")
    if not any(is_per_row(operand, environment) for operand in operands):
        return []
    if isinstance(node, Index) or (isinstance(node, Chain) and ":" in node.operators):
        refuse(node, "it needs whole columns")
    if isinstance(node, Chain):
        sets = [operand for symbol, operand in zip(node.operators, operands[1:], strict=True) if symbol == "%in%"]
        if any(is_per_row(operand, environment) for operand in sets):
            refuse(node, "%in% searches a whole column")
        return [operands[0], *(o for symbol, o in zip(node.operators, operands[1:], strict=True) if symbol != "%in%")]
    return _checked_arguments(node, environment) if isinstance(node, Call) else operands


def _checked_arguments(call: Call, environment: Environment) -> list[Node]:
    name, operands = call.function, children(call)
    if not call.package and callable(environment.captured.get(name)):
        refuse(call, f"your function {name} may look at other rows")
    if name not in FUNCTIONS:  # cbind, a ufunc, or a mistake that evaluating it will name
        return operands
    if name in _BY_POSITION or (FUNCTIONS[name].pools_rows and name not in _LEARNT):
        refuse(call, f"{name} needs all rows at once")
    given, rest = matched(call)
    if name in SUMMARIES and rest:
        refuse(call, f"{name} has several arguments")
    if name in ("bs", "ns") and "df" in given and "knots" not in given:
        refuse(call, f"{name} puts the knots for 'df' at quantiles, unless you give 'knots'")
    if name not in _WITH_SETTINGS:
        return operands
    first = given.pop("object" if name == "C" else "x")
    if any(is_per_row(setting, environment) for setting in given.values()):
        refuse(call, f"only the first argument of {name} may have a value per row")
    return [first]
