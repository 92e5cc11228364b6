"""The syntax trees of patsy's and formulaic's parsers as R's, with the terms as they were typed."""

from collections.abc import Callable
from typing import Any

from formulaic.parser import DefaultFormulaParser
from patsy import EvalFactor
from patsy.parse_formula import parse_formula

from rstep.formulas.python_expressions import combined
from rstep.language.syntax import Constant, Node

# From a variable's code, and whether that is a plain column name, to its tree
ReadVariable = Callable[[str, bool], Node]


def sides(text: str, by_patsy: bool) -> list[Any]:
    """Return patsy's or formulaic's own trees of the response and the predictors, in the order typed."""
    if by_patsy:
        return list(parse_formula(text).args)
    return list(DefaultFormulaParser(include_intercept=False).get_ast(text).args)


def translated(tree: Any, variable: ReadVariable) -> Node:
    """Return patsy's or formulaic's tree as R's, with each variable read by the given function."""
    pending = []
    while len(getattr(tree, "args", ())) == 2:  # A long sum is a deep tree, so its left edge is a loop.
        pending.append(tree)
        tree = tree.args[0]
    if getattr(tree, "args", None):
        node = combined(_symbol(tree), [translated(tree.args[0], variable)])
    else:
        node = _leaf(tree, variable)
    for parent in reversed(pending):
        symbol, other = _symbol(parent), translated(parent.args[1], variable)
        # formulaic's a %in% b includes b, and R's does not.
        node = combined("/", [other, node]) if symbol == "in" else combined(symbol, [node, other])
    return node


def _symbol(tree: Any) -> str:
    symbol = tree.operator.symbol if hasattr(tree, "operator") else tree.type
    return "^" if symbol == "**" else symbol


def _leaf(tree: Any, variable: ReadVariable) -> Node:
    if hasattr(tree, "kind"):
        kind = tree.kind.value
        return Constant(float(tree.token)) if kind == "value" else variable(tree.token, kind == "name")
    if tree.type == "PYTHON_EXPR":
        return variable(EvalFactor(tree.token.extra).code, False)
    return Constant(float(tree.token.extra))
