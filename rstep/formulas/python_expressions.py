"""Python's expressions as R's. Code is parsed here, and never run."""

import ast
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from formulaic.utils.code import sanitize_variable_names

from rstep.errors import FormulaError, quoted
from rstep.formulas.python_functions import is_users_function
from rstep.language import syntax
from rstep.language.syntax import Argument, Call, Chain, Constant, Name, Node, Parentheses, Unary
from rstep.vectors.conversion import snapshot

_OPERATORS: dict[Any, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.Mod: "%%", ast.FloorDiv: "%/%"},
    **{ast.Lt: "<", ast.Gt: ">", ast.LtE: "<=", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.UAdd: "+", ast.USub: "-", ast.Invert: "!"},
}
_SAME_IN_R = ("I", "abs", "poly", "log", "log2", "log10", "exp")
_UNLIKE_R = ("cr", "cc", "cs", "te", "lag", "hashed", "var", "cut", "rank", "diff")
_RESPELLED = ("C", "Q", "center", "standardize", "scale", "bs", "Treatment", "Sum", "Helmert", "Poly")


def combined(operator: str, operands: list[Node]) -> Node:
    """Return the operation, with the parentheses that its text needs."""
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


class Expressions:
    """A reader of Python expressions. `captured` gathers copies of what they name, besides the data's columns.

    Without a namespace, a function that is not the libraries' is left for the fit to find.
    """

    def __init__(self, columns: list[str], namespace: Mapping[str, Any] | None) -> None:
        self._columns, self._namespace = set(columns), namespace or {}
        self._knows_names = namespace is not None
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
        elif tree.id in _UNLIKE_R or (self._knows_names and tree.id not in (*_SAME_IN_R, *_RESPELLED)):
            raise FormulaError(f"R has no function like {quoted([tree.id])}")
        return tree.id


def _is_python(code: str) -> bool:
    try:
        ast.parse(code.strip(), mode="eval")
    except SyntaxError:
        return False
    return True
