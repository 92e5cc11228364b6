"""Which expressions can be evaluated a partition at a time."""

from typing import NoReturn

from rstep.design.environment import Environment
from rstep.design.row_wise import (
    is_own,
    is_per_row,
    is_summary,
    matched,
    operands_and_settings,
    record_of,
    rows_of_call,
    why_rows_mix,
)
from rstep.errors import DataError, quoted
from rstep.language.deparse import deparse
from rstep.language.syntax import Call, Chain, Index, Name, Node, children
from rstep.vectors.other_frames import is_dask

# `learning` can put these summaries together from the answers of the partitions.
SUMMARIES = frozenset({"mean", "var", "sd", "sum", "min", "max", "range", "length", "NROW"})


def refuse(node: Node, reason: str) -> NoReturn:
    raise DataError(
        f"{quoted([deparse(node)])} cannot be merged over the partitions of a Dask frame, as {reason}: compute it as "
        "a column first"
    )


def need_of(call: Call, environment: Environment) -> str | None:
    record = record_of(call, environment)
    return record.needs if record else None


def checked_operands(node: Node, environment: Environment) -> list[Node]:
    """Refuse a node that mixes rows in a way that cannot be learnt. Return the operands that R pairs row by row."""
    if isinstance(node, Name) and is_dask(environment.captured.get(node.name)):
        refuse(node, "it is not a column of the data")
    if not any(is_per_row(child, environment) for child in children(node)):
        return []
    if isinstance(node, Index) or (isinstance(node, Chain) and ":" in node.operators):
        refuse(node, "it needs whole columns")
    if reason := why_rows_mix(node, environment, lambda part: is_per_row(part, environment)):
        refuse(node, reason)
    if isinstance(node, Call):
        _check_call(node, environment)
    return operands_and_settings(node, environment)[0]


def _check_call(call: Call, environment: Environment) -> None:
    name = call.function
    if is_own(call, environment):
        refuse(call, f"your function {name} may look at other rows")
    if is_summary(call, environment) and name not in SUMMARIES:
        refuse(call, f"{name} needs all rows at once")
    if rows_of_call(call, environment) == "learnt" and not need_of(call, environment) and name not in ("scale", "poly"):
        refuse(call, f"{name} needs all rows at once")
    if name in SUMMARIES and len(call.arguments) - ("na_rm" in matched(call)[0]) > 1:
        refuse(call, f"{name} has several arguments")
    if name in ("bs", "ns") and "df" in (given := matched(call)[0]) and "knots" not in given:
        refuse(call, f"{name} puts the knots for 'df' at quantiles, unless you give 'knots'")
