"""Which expressions give a row a value that depends on no other row, once their constants and states are known."""

from collections.abc import Callable

from rstep.base.formula_table import FUNCTIONS
from rstep.design.environment import Environment
from rstep.language.syntax import Call, Chain, Index, Name, Node, Parentheses, children

_SUMMARIES = frozenset(
    {"mean", "median", "quantile", "var", "sd", "sum", "min", "max", "range", "length", "nrow", "NROW"}
)
_BY_POSITION = frozenset({"rep", "which", "seq", "seq_len"})
FACTOR_MAKERS = frozenset({"factor", "as.factor", "ordered", "as.ordered", "droplevels", "addNA", "relevel", "C"})
LABEL_WRITERS = frozenset({"interaction", "as.character", "paste", "paste0"})
# In these, only the first argument has a value per row. The others are settings, of any length.
_WITH_SETTINGS = FACTOR_MAKERS | {"cut", "bs", "ns", "scale"}
_LABEL_READERS = FACTOR_MAKERS | LABEL_WRITERS | {"I", "is.na", "complete.cases", "as.vector", "as.logical"}


def is_own(node: Node, environment: Environment) -> bool:
    """Whether it calls a function of the user's."""
    return isinstance(node, Call) and not node.package and callable(environment.captured.get(node.function))


def is_summary(node: Node, environment: Environment) -> bool:
    return isinstance(node, Call) and node.function in _SUMMARIES and not is_own(node, environment)


def is_per_row(node: Node, environment: Environment) -> bool:
    """Whether it reads a column of the data, other than through a summary."""
    if isinstance(node, Name):
        return environment.data is not None and node.name in environment.data
    return not is_summary(node, environment) and any(is_per_row(child, environment) for child in children(node))


def matched(call: Call) -> tuple[dict[str, Node], list[Node]]:
    """The arguments by parameter, and the unnamed ones that are left."""
    return FUNCTIONS[call.function].matched([(argument.name, argument.value) for argument in call.arguments])


def operands_and_settings(node: Node, environment: Environment) -> tuple[list[Node], list[Node]]:
    """The children that R pairs row by row, and those that it takes whole."""
    parts = children(node)
    match node:
        case Chain(_, symbols):
            joined = list(zip(("", *symbols), parts, strict=True))
            return [part for s, part in joined if s != "%in%"], [part for s, part in joined if s == "%in%"]
        case Index(_, "[", arguments) if len(arguments) == 2 and arguments[0].value is None:  # Columns of a matrix
            return parts[:1], parts[1:]
        case Index(_, "[", arguments) if len(arguments) == 1:  # A look-up, as in rates[k]
            return parts[1:], parts[:1]
        case Index():
            return [], parts
        case Call(name) if name in _WITH_SETTINGS and not is_own(node, environment):
            given = matched(node)[0]
            return [given.pop("object" if name == "C" else "x")], list(given.values())
    return parts, []


def why_rows_mix(node: Node, environment: Environment, has_rows: Callable[[Node], bool]) -> str | None:
    """The reason that the node itself needs whole columns, if it does. Nothing is known of the user's functions."""
    if any(map(has_rows, operands_and_settings(node, environment)[1])):
        if isinstance(node, Call):
            return f"only the first argument of {node.function} may have a value per row"
        return "%in% searches a whole column" if isinstance(node, Chain) else "indexing needs whole columns"
    if isinstance(node, Call) and node.function in FUNCTIONS and not is_own(node, environment):
        name, function = node.function, FUNCTIONS[node.function]
        is_learnt = function.keeps_state or name in _SUMMARIES
        if name in _BY_POSITION or (name == "c" and len(node.arguments) > 1) or (function.pools_rows and not is_learnt):
            return f"{name} needs all rows at once"
    return None


def reads_only_labels(node: Node) -> bool:
    """Whether it makes no use of the order or the codes of a factor's levels."""
    if isinstance(node, Chain):
        return {"==", "!=", "%in%", ":"}.issuperset(node.operators)
    return isinstance(node, Parentheses) or (isinstance(node, Call) and node.function in _LABEL_READERS)
