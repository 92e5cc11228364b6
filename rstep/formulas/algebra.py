"""What the operators on the right of a formula mean. A term is a bit set of variables here."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple

from rstep.errors import DataWarning, FormulaError, warn
from rstep.language.deparse import deparse
from rstep.language.syntax import Call, Chain, Constant, Dot, Index, Name, Node, Parentheses, Unary, children

MAX_TERMS = 50_000
_MAX_PAIRS = 2_000_000
FORMULA_OPERATORS = frozenset({"+", "-", "*", "/", ":", "^", "%in%"})

_TermSet = dict[int, None]  # A dict keeps the order of first appearance.


class Variable(NamedTuple):
    """A name or expression that gives one value per row. Its label is its identity."""

    label: str
    node: Node


class Expansion:
    """The terms, variables and intercept of one formula, each in order of first appearance."""

    def __init__(self, response: Node | None, right: Node) -> None:
        self.variables: list[Variable] = []
        self.intercept = True
        self._bits: dict[str, int] = {}
        if response is not None:
            self._variable(response)
        self.terms = [self._members(bits) for bits in self._expand(right, adding=True)]

    def _members(self, bits: int) -> tuple[Variable, ...]:
        members = []
        while bits:
            lowest = bits & -bits
            members.append(self.variables[lowest.bit_length() - 1])
            bits ^= lowest
        return tuple(members)

    def _variable(self, node: Node) -> _TermSet:
        label = deparse(node)
        if label not in self._bits:
            _check_size(len(self.variables), MAX_TERMS)
            self._bits[label] = 1 << len(self.variables)
            self.variables.append(Variable(label, node))
        return {self._bits[label]: None}

    def _expand(self, node: Node, adding: bool) -> _TermSet:
        match node:
            case Dot():
                raise FormulaError("'.' in formula and no 'data' argument: pass data, or name the variables")
            case Constant(_, "NULL"):
                return {}
            case Constant(0 | 1):
                self.intercept = (node.value == 1) == adding
                return {}
            case Constant():
                raise FormulaError(
                    f"invalid model formula: the constant {deparse(node)} is not a term. Wrap arithmetic in I(), "
                    "and put a column's name in backquotes"
                )
            case Parentheses(inner) | Unary("+", inner):
                return self._expand(inner, adding)
            case Unary("-", inner):
                self._expand(inner, not adding)
                return {}
            case Chain(operands, operators) if FORMULA_OPERATORS.issuperset(operators):
                terms = self._expand(operands[0], adding)
                for operator, operand in zip(operators, operands[1:], strict=True):
                    terms = self._apply(operator, terms, operand, adding)
                    _check_size(len(terms), MAX_TERMS)
                return terms
        return self._variable(node)

    def _apply(self, operator: str, left: _TermSet, operand: Node, adding: bool) -> _TermSet:
        if operator == "^":
            return _power(left, operand)
        right = self._expand(operand, adding != (operator == "-"))
        if operator == "+":
            left.update(right)
            return left
        if operator == "-":
            for term in right:
                left.pop(term, None)
            return left
        if not left:  # In R even 1 * a and 1 / a have no terms.
            return {}
        if operator == ":":
            return _products(left, right)
        if operator == "*":
            return left | right | _products(left, right)
        if operator == "/":
            return left | _products([reduce(or_, left)], right)
        return _products(left, [reduce(or_, right, 0)])


def _products(left: Iterable[int], right: Iterable[int]) -> _TermSet:
    left, right = list(left), list(right)
    _check_size(len(left) * len(right), _MAX_PAIRS)
    products: _TermSet = {}
    for term in left:
        products.update(dict.fromkeys(term | other for other in right))
        _check_size(len(products), MAX_TERMS)
    return products


def _power(base: _TermSet, exponent: Node) -> _TermSet:
    if not (isinstance(exponent, Constant) and isinstance(exponent.value, float) and 2 <= exponent.value < 2**31):
        raise FormulaError(
            f"invalid power in formula: ^{deparse(exponent)}. Outside I(), ^ crosses terms and takes a number of "
            "2 or more; write I(x^p) for a power of x"
        )
    terms = base
    for _ in range(int(exponent.value) - 1):
        terms, earlier = _products(base, terms), terms
        if list(terms) == list(earlier):
            break
    return terms


def warn_of_lost_powers(right: Node) -> None:
    """Warn of a power such as x^2 in a typed formula, where it is x crossed with itself, which is x."""
    match right:
        case Chain((base, Constant(float(power))), ("^",)) if power >= 2 and _is_one_variable(base):
            x = deparse(base)
            warn(f"as in R, {deparse(right)} is just {x}: write I({deparse(right)}) for a power", DataWarning)
        case Chain(_, operators) if not FORMULA_OPERATORS.issuperset(operators):
            pass
        case Chain() | Parentheses() | Unary():
            for part in children(right):
                warn_of_lost_powers(part)


def _is_one_variable(node: Node) -> bool:
    return _is_one_variable(node.inner) if isinstance(node, Parentheses) else isinstance(node, Name | Call | Index)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise FormulaError(
            f"the formula expands past the limit of {MAX_TERMS:,} terms: lower the order of its interactions"
        )
