"""Random-effect terms in formulas: (x | g), (x || g), and grouping factors that are nested or crossed."""

from dataclasses import replace

from rstep.errors import FormulaError, quoted
from rstep.formulas.algebra import Expansion, Variable
from rstep.formulas.formula import Formula
from rstep.formulas.terms import Bar, Term, TermKey, Terms, spelled, terms_of
from rstep.language import syntax
from rstep.language.deparse import deparse
from rstep.language.syntax import Call, Chain, Constant, Node, Parentheses


def is_bar(node: Node) -> bool:
    return isinstance(node, Chain) and syntax.precedence(node) == syntax.OR


def with_bars_apart(terms: Terms) -> Terms:
    """Move the random-effect terms from `terms` to `random`, after spelling out each || as lme4 does."""
    if not any(is_bar(variable.node) for variable in terms.variables):
        return terms
    typed = terms.formula
    whole = terms_of(Formula(typed.left, _without_double_bars(typed.right)), keep_order=terms.keeps_order)
    fixed: list[Term] = []
    bars: list[Bar] = []
    for term in whole.terms:
        if not any(is_bar(variable.node) for variable in term.variables):
            fixed.append(term)
        elif len(term.variables) > 1:
            raise FormulaError(
                f"{quoted([deparse(spelled(term))])} crosses a random-effect term with another term: add it with +, "
                "and write a random slope as (x | g)"
            )
        else:
            bars.append(_bar(term.variables[0].node, frozenset(t.key for t in fixed if len(t.key) == 1)))
    named = [v for v in whole.variables if not is_bar(v.node)] + [v for bar in bars for v in bar.variables]
    variables = tuple({variable.label: variable for variable in named}.values())
    return replace(whole, terms=tuple(fixed), variables=variables).with_random(bars)


def terms_with_bars(terms: Terms, bars: list[Chain]) -> Terms:
    """Return the model with these random terms in place of its own, as R's `update` would write it."""
    fixed = terms.with_random(()).rewritten(terms.terms)
    if not bars:
        return fixed
    right = syntax.joined("+", [Parentheses(fixed.formula.right), *map(Parentheses, bars)])
    whole = with_bars_apart(terms_of(Formula(terms.formula.left, right)))
    return replace(whole, variables=terms.variables).rewritten(terms.terms)


def effects_of(bar: Chain) -> Terms:
    """Return the terms on the left of a bar, whose coefficients vary among the groups."""
    return terms_of(Formula(None, bar.operands[0]))


def groupings_of(bar: Chain) -> list[Term]:
    """Return the grouping factors on the right of a bar. As in lme4, a/b gives b:a and then a."""
    right = bar.operands[1]
    found = [Term.of(variables) for variables in Expansion(None, right).terms]
    if any(isinstance(node, Chain) and "/" in node.operators for node in syntax.walk(right)):
        return [Term.of(reversed(term.variables)) for term in reversed(found)]
    return found


def codes_of(variable: Variable) -> Variable:
    """Return what a grouping variable is read from. For factor(id) that is id, which has no limit on its levels."""
    match variable.node:
        case Call("factor" | "as.factor", (syntax.Argument(inner, None),)) if inner is not None:
            return Variable(deparse(inner), inner)
    return variable


def _bar(node: Node, after: frozenset[TermKey]) -> Bar:
    assert isinstance(node, Chain)
    label = quoted([deparse(node)])
    sides = syntax.joined("+", list(node.operands))
    if len(node.operands) > 2 or any(is_bar(v.node) for v in Expansion(None, sides).variables):
        raise FormulaError(f"{label} has several bars: give each term its own parentheses, as in (1 | a) + (1 | b)")
    effects, groupings = effects_of(node), groupings_of(node)
    if not groupings:
        raise FormulaError(f"{label} has no grouping factor: name one after the bar, as in (1 | g)")
    if effects.offsets or not (effects.terms or effects.intercept):
        raise FormulaError(f"{label} must have an intercept or a slope before the bar, and no offset")
    groups = map(codes_of, Expansion(None, node.operands[1]).variables)
    return Bar(node, (*effects.variables, *groups), after)


def _without_double_bars(node: Node) -> Node:
    match node:
        case Parentheses(inner):
            return Parentheses(_without_double_bars(inner))
        case Chain((_, group), ("||",)):
            effects = effects_of(node)
            sides: list[Node] = [Chain((Constant(0.0), spelled(term)), ("+",)) for term in effects.terms]
            if effects.intercept or not sides:
                sides.insert(0, Constant(float(effects.intercept)))
            return syntax.joined("+", [Parentheses(Chain((side, group), ("|",))) for side in sides])
        case Chain(operands, operators) if syntax.precedence(node) == syntax.SUM:
            return Chain(tuple(map(_without_double_bars, operands)), operators)
    return node
