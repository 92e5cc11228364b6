"""The syntax trees of patsy, formulaic and Python as R's. Code is parsed here, and never run."""

import ast
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from formulaic.parser import DefaultFormulaParser
from formulaic.utils.code import sanitize_variable_names
from patsy import EvalFactor
from patsy.parse_formula import parse_formula

from rstep.ecosystem.adoption.spellings import is_users_function
from rstep.errors import FormulaError, quoted
from rstep.language import syntax
from rstep.language.syntax import Argument, Call, Chain, Constant, Name, Node, Parentheses, Unary
from rstep.vectors.conversion import snapshot

# From a variable's code, and whether that is a plain column name, to its tree
ReadVariable = Callable[[str, bool], Node]

_OPERATORS: dict[Any, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.Mod: "%%", ast.FloorDiv: "%/%"},
    **{ast.Lt: "<", ast.Gt: ">", ast.LtE: "<=", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.UAdd: "+", ast.USub: "-", ast.Invert: "!"},
}
_SAME_IN_R = ("I", "abs", "poly", "log", "log2", "log10", "exp")
_RESPELLED = ("C", "Q", "center", "standardize", "scale", "bs", "Treatment", "Sum", "Helmert", "Poly")


def combined(operator: str, operands: list[Node]) -> Node:
    """The operation, with the parentheses that its text needs."""
    if len(operands) == 1:
        return Unary(operator, _guarded(operands[0], syntax.POWER))
    level = syntax.operator_precedence(operator) or syntax.ATOM
    left, right = operands
    if level in (syntax.AND, syntax.OR):  # Python needs parentheses round comparisons here, so users type them.
        return Chain((_guarded(left, syntax.SUM), _guarded(right, syntax.SUM)), (operator,))
    right = _guarded(right, level + 1)
    if isinstance(left, Chain) and syntax.precedence(left) == level and level not in (syntax.POWER, syntax.COMPARE):
        return Chain((*left.operands, right), (*left.operators, operator))
    return Chain((_guarded(left, level + 1), right), (operator,))


def _guarded(node: Node, weakest: int) -> Node:
    return Parentheses(node) if syntax.precedence(node) < weakest else node


def sides(text: str, by_patsy: bool) -> list[Any]:
    """The engine's own trees of the response and the predictors, in the order typed."""
    if by_patsy:
        return list(parse_formula(text).args)
    return list(DefaultFormulaParser(include_intercept=False).get_ast(text).args)


def translated(tree: Any, variable: ReadVariable) -> Node:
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


class Expressions:
    """Reads Python expressions. `captured` gathers copies of what they name, besides the data's columns."""

    def __init__(self, columns: list[str], namespace: Mapping[str, Any]) -> None:
        self._columns, self._namespace = set(columns), namespace
        self._backquoted: dict[str, str] = {}
        self.captured: dict[str, Any] = {}

    def read(self, code: str, is_name: bool) -> Node:
        if is_name:
            return self._name(code)
        self._backquoted = {}
        if "`" in code and not _is_python(code):
            code = sanitize_variable_names(code, dict.fromkeys(self._columns), self._backquoted)
        if not _is_python(code):
            raise FormulaError("it is not a Python expression")
        return self._node(ast.parse(code.strip(), mode="eval").body)

    def _name(self, name: str) -> Node:
        if name not in self._columns and name in self._namespace and not callable(value := self._namespace[name]):
            self.captured[name] = snapshot(value)
        return Name(name)

    def _node(self, tree: ast.expr) -> Node:
        match tree:
            case ast.Name(name):
                return self._name(self._backquoted.get(name, name))
            case ast.Constant(bool(value)):
                return Constant(float(value), "logical")
            case ast.Constant(str(value)):
                return Constant(value, "character")
            case ast.Constant(value) if isinstance(value, Real):
                return Constant(float(value))
            case ast.List(items) | ast.Tuple(items):
                return Call("c", tuple(Argument(self._node(item)) for item in items))
            case ast.UnaryOp(operator, operand) if type(operator) in _OPERATORS:
                return combined(_OPERATORS[type(operator)], [self._node(operand)])
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]) if (
                type(operator) in _OPERATORS
            ):
                return combined(_OPERATORS[type(operator)], [self._node(left), self._node(right)])
            case ast.Attribute():
                return Name(self._dotted(tree))
            case ast.Call(function, unnamed, named) if all(keyword.arg for keyword in named):
                arguments = [Argument(self._node(value)) for value in unnamed]
                arguments += [Argument(self._node(keyword.value), keyword.arg) for keyword in named]
                return Call(self._function(function), tuple(arguments))
        raise FormulaError(f"R has nothing like {quoted([ast.unparse(tree)])}")

    def _dotted(self, tree: ast.expr) -> str:
        match tree:
            case ast.Attribute(ast.Name(module), name) if self._namespace.get(module, module == "np" and np) is np:
                return f"np.{name}"
            case ast.Attribute(ast.Name("contr"), name):
                return f"contr.{name}"
        raise FormulaError(f"R has nothing like {quoted([ast.unparse(tree)])}")

    def _function(self, tree: ast.expr) -> str:
        if not isinstance(tree, ast.Name):
            return self._dotted(tree)
        function: Any = self._namespace.get(tree.id)
        if isinstance(function, np.ufunc) and vars(np).get(name := function.__name__) is function:
            return f"np.{name}"
        if is_users_function(function):
            self.captured[tree.id] = function
        elif tree.id not in (*_SAME_IN_R, *_RESPELLED):
            raise FormulaError(f"R has no function like {quoted([tree.id])}")
        return tree.id


def _is_python(code: str) -> bool:
    try:
        ast.parse(code.strip(), mode="eval")
    except SyntaxError:
        return False
    return True
