"""Which expressions give a row a value that depends on no other row, once their constants and states are known."""

from collections.abc import Callable

from rstep.base.core import calling
from rstep.base.registry import Record, Rows, in_formulas
from rstep.design.environment import Environment
from rstep.language.syntax import Call, Chain, Index, Name, Node, Parentheses, children
from rstep.matching import Signature


def is_own(node: Node, environment: Environment) -> bool:
    """Tell whether the node calls a function of the user's."""
    return isinstance(node, Call) and not node.package and callable(environment.captured.get(node.function))


def record_of(node: Node, environment: Environment) -> Record | None:
    """Return the record of the R function that the node calls, if it calls one."""
    is_r_call = isinstance(node, Call) and not node.function.startswith("np.") and not is_own(node, environment)
    return in_formulas(node.function) if is_r_call else None  # type: ignore[union-attr]


def rows_of_call(node: Node, environment: Environment) -> Rows | None:
    """Return how the node's call of an R function depends on rows."""
    if not (record := record_of(node, environment)):
        return None
    return "all" if record.only_if and not record.only_if(*matched(node)) else record.rows


def is_summary(node: Node, environment: Environment) -> bool:
    return rows_of_call(node, environment) == "summary"


def is_per_row(node: Node, environment: Environment) -> bool:
    """Tell whether the node reads a column of the data, other than through a summary."""
    if isinstance(node, Name):
        return environment.data is not None and node.name in environment.data
    return any(is_per_row(child, environment) for child in children(node)) and not is_summary(node, environment)


def by_parameter(call: Node) -> list[tuple[str | None, Node]]:
    """Return the arguments of a call of an R function, each with its parameter, or None among the dots."""
    assert isinstance(call, Call)
    record = in_formulas(call.function)
    assert record
    parameters = calling.matched(record, [argument.name for argument in call.arguments])
    return [(own, argument.value) for own, argument in zip(parameters, call.arguments, strict=True) if argument.value]


def matched(call: Node) -> tuple[dict[str, Node], list[Node]]:
    """Return the arguments by parameter, and those among the dots."""
    given = by_parameter(call)
    return {own: node for own, node in given if own}, [node for own, node in given if not own]


def operands_and_settings(node: Node, environment: Environment) -> tuple[list[Node], list[Node]]:
    """Return the children that R pairs row by row, and those that it takes whole."""
    parts = children(node)
    match node:
        case Chain(_, symbols):
            whole = {s for s in symbols if s[0] == "%" and (known := in_formulas(s)) and known.paired}
            joined = list(zip(("", *symbols), parts, strict=True))
            return [part for s, part in joined if s not in whole], [part for s, part in joined if s in whole]
        case Index(_, "[", arguments) if len(arguments) == 2 and arguments[0].value is None:  # Columns of a matrix
            return parts[:1], parts[1:]
        case Index(_, "[", arguments) if len(arguments) == 1:  # A look-up, as in rates[k]
            return parts[1:], parts[:1]
        case Index():
            return [], parts
        case Call() if (record := record_of(node, environment)) and record.paired:
            return calling.paired_and_whole(record, by_parameter(node))
    return parts, []


def why_rows_mix(node: Node, environment: Environment, has_rows: Callable[[Node], bool]) -> str | None:
    """Return the reason that the node itself needs whole columns, if it does.

    Nothing is known of the user's functions.
    """
    if isinstance(node, Call) and rows_of_call(node, environment) == "all":
        return f"{node.function} needs all rows at once"
    if any(map(has_rows, operands_and_settings(node, environment)[1])):
        if record := record_of(node, environment):
            is_first = Signature.of_python(record.function).leading[0] in record.paired
            which = "first argument" if is_first else f"argument {record.paired[0]}"
            return f"only the {which} of {record.r_names[0]} may have a value per row"
        if isinstance(node, Chain):
            return "%in% searches a whole column" if "%in%" in node.operators else "%*% takes a whole column"
        return "indexing needs whole columns"
    return None


def reads_only_labels(node: Node, environment: Environment) -> bool:
    """Tell whether the node makes no use of the order or the codes of a factor's levels."""
    if isinstance(node, Chain):
        return {"==", "!=", "%in%", ":"}.issuperset(node.operators)
    record = record_of(node, environment)
    return not record.reads_codes if record else isinstance(node, Parentheses)
