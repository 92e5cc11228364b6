"""Putting something in place of a formula's `.`."""

from collections.abc import Sequence
from dataclasses import replace

from rstep.formulas.algebra import FORMULA_OPERATORS
from rstep.language import syntax
from rstep.language.syntax import Call, Chain, Constant, Dot, Index, Name, Node, Parentheses, Unary


def expand_data_dot(left: Node | None, right: Node, columns: Sequence[str]) -> tuple[Node | None, Node]:
    """Put every column that the response does not use in place of `.`.

    Return the right side to show, or None if that is still the given one, and the right side to expand.
    """
    if not any(isinstance(node, Dot) for node in syntax.walk(right)):
        return None, right
    used = set() if left is None else _names_and_members(left)
    others: list[Node] = [Name(column) for column in columns if column not in used]
    meaning = syntax.joined("+", others) if others else Constant(None, "NULL")
    expanded = substitute(right, meaning, inside_variables=False)
    return (expanded if others else None), expanded


def _names_and_members(node: Node) -> set[str]:
    """Return the names in an expression, with the y of d$y."""
    members = [part.arguments[0].value for part in syntax.walk(node) if isinstance(part, Index) and part.arguments]
    return syntax.names_in(node) | {m.value for m in members if isinstance(m, Constant) and isinstance(m.value, str)}


def substitute(node: Node, meaning: Node, inside_variables: bool) -> Node:
    """Return `node` with each `.` replaced, in parentheses wherever R shows them."""

    def under(parent: Node, child: Node, first_of_sum: bool = False) -> Node:
        if not isinstance(child, Dot):
            return visit(child)
        loose = syntax.precedence(meaning) <= syntax.precedence(parent) and syntax.precedence(meaning) < syntax.ATOM
        bare = first_of_sum and syntax.precedence(meaning) == syntax.SUM
        return Parentheses(meaning) if loose and not bare else meaning

    def visit(node: Node) -> Node:
        match node:
            case Dot():
                return meaning
            case Parentheses(inner):
                return Parentheses(visit(inner))
            case Unary(operator, operand) if inside_variables or operator in FORMULA_OPERATORS:
                return Unary(operator, under(node, operand))
            case Chain(operands, operators) if inside_variables or FORMULA_OPERATORS.issuperset(operators):
                first = under(node, operands[0], first_of_sum=operators[0] == "+")
                return Chain((first, *(under(node, operand) for operand in operands[1:])), operators)
            case Call() | Index() if inside_variables:
                arguments = tuple(a if a.value is None else replace(a, value=visit(a.value)) for a in node.arguments)
                if isinstance(node, Index):
                    return Index(under(node, node.target), node.operator, arguments)
                return replace(node, arguments=arguments)
        return node

    return visit(node)
