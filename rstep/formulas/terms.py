"""The terms of a formula, in R's order and with R's labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from rstep import settings
from rstep.formulas.algebra import Expansion, Variable
from rstep.formulas.dots import expand_data_dot
from rstep.formulas.formula import Formula
from rstep.language import syntax
from rstep.language.syntax import Call, Chain, Node, Parentheses

TermKey = frozenset[str]


class Term(NamedTuple):
    """A main effect or an interaction. `key` is the same for a:b and b:a."""

    variables: tuple[Variable, ...]
    key: TermKey
    label: str

    @staticmethod
    def of(variables: Iterable[Variable]) -> "Term":
        members = tuple(variables)
        labels = [variable.label for variable in members]
        return Term(members, frozenset(labels), ":".join(labels))

    def ordered_by(self, position: dict[str, int]) -> "Term":
        last = -1
        for variable in self.variables:
            if position[variable.label] < last:
                return Term.of(sorted(self.variables, key=lambda variable: position[variable.label]))
            last = position[variable.label]
        return self


class Bar(NamedTuple):
    """A random-effect term, such as (x | g). Every rewriting of a model keeps it."""

    node: Chain
    variables: tuple[Variable, ...]  # Of both its sides
    after: frozenset[TermKey]  # The main effects that a formula writes before it


@dataclass(frozen=True, eq=False)
class Terms:
    """A formula's response, terms, offsets and intercept, like an object of R's class `terms`."""

    response: Variable | None
    terms: tuple[Term, ...]
    offsets: tuple[Variable, ...]
    intercept: bool
    variables: tuple[Variable, ...]  # All that were named, even in removed terms: each costs its missing rows
    written: Formula | tuple[Term, ...]  # The formula as typed, or the terms as a rewritten formula spells them

    @property
    def random(self) -> tuple[Bar, ...]:
        """The random-effect terms, which only `MixedTerms` has."""
        return ()

    @cached_property
    def formula(self) -> Formula:
        if isinstance(self.written, Formula):
            return self.written
        parts = [*_with_bars(self.written, self.random), *(offset.node for offset in self.offsets)] or [syntax.ONE]
        right = syntax.joined("+", parts)
        if not self.intercept:
            right = Chain((*parts, syntax.ONE), ("+",) * (len(parts) - 1) + ("-",))
        return Formula(self.response.node if self.response else None, right)

    @cached_property
    def keys(self) -> frozenset[TermKey]:
        return frozenset(term.key for term in self.terms)

    @property
    def labels(self) -> list[str]:
        return [term.label for term in self.terms]

    @property
    def keeps_order(self) -> bool:
        """Whether a term stands before one of lower degree, as only `keep_order` allows."""
        return any(len(first.key) > len(second.key) for first, second in pairwise(self.terms))

    def with_random(self, bars: Iterable[Bar]) -> "Terms":
        parts = self.response, self.terms, self.offsets, self.intercept, self.variables, self.written
        return MixedTerms(*parts, random) if (random := tuple(bars)) else Terms(*parts)

    def plus(self, added: Iterable[Term]) -> "Terms":
        return self.rewritten([*self.terms, *{term.key: term for term in added if term.key not in self.keys}.values()])

    def minus(self, dropped: Term) -> "Terms":
        return self.rewritten([term for term in self.terms if term.key != dropped.key])

    def rewritten(self, terms: Sequence[Term], keep_order: bool = False) -> "Terms":
        """Return the model with these terms, as R's `update` leaves it.

        The new formula spells a:b in the old order of the variables, while the new labels follow the new formula.
        """
        old_order = _first_appearances([self.variables, *(term.variables for term in terms)])
        written = _spelled_in_order(terms if keep_order else sorted(terms, key=lambda term: len(term.key)), old_order)
        response = [self.response] if self.response else []
        held = [self.offsets, *(bar.variables for bar in self.random)]
        new_order = _first_appearances([response, *(term.variables for term in written), *held])
        is_same_order = list(new_order) == [label for label in old_order if label in new_order]
        relabelled = written if is_same_order else _spelled_in_order(written, new_order)
        return replace(self, terms=relabelled, variables=tuple(new_order.values()), written=written)


@dataclass(frozen=True, eq=False)
class MixedTerms(Terms):
    """The terms of a mixed model. Its `terms` are the fixed ones."""

    random: tuple[Bar, ...] = ()


def terms_of(formula: Formula, columns: Sequence[str] | None = None, keep_order: bool = False) -> Terms:
    """Expand a formula. `columns` are the data's names, which a `.` stands for."""
    listed = None if columns is None else tuple(columns)
    known, right = _expanded(formula.left, formula.right, listed, keep_order, settings.current.scipen)
    shown = formula if right is None else Formula(formula.left, right)
    return Terms(known.response, known.terms, known.offsets, known.intercept, known.variables, shown)


@lru_cache(maxsize=32)
def _expanded(
    left: Node | None, right: Node, columns: tuple[str, ...] | None, keep_order: bool, scipen: int
) -> tuple[Terms, Node | None]:
    """Return the terms without a formula, and the right side to show if a dot was spelled out.

    Loops fit one formula many times, so this is kept. `scipen` decides how a label writes a constant.
    """
    shown, meant = (None, right) if columns is None else expand_data_dot(left, right, columns)
    expansion = Expansion(left, meant)
    variables = tuple(expansion.variables)
    response = None if left is None else variables[0]
    predictors = variables if response is None else variables[1:]
    offsets = tuple(v for v in predictors if _is_offset(v.node))
    offset_labels = {offset.label for offset in offsets}
    terms = [Term.of(members) for members in (expansion.terms if keep_order else sorted(expansion.terms, key=len))]
    kept = tuple(term for term in terms if term.key.isdisjoint(offset_labels))
    return Terms(response, kept, offsets, expansion.intercept, variables, ()), shown


def _first_appearances(groups: Iterable[Iterable[Variable]]) -> dict[str, Variable]:
    return {variable.label: variable for variables in groups for variable in variables}


def _spelled_in_order(terms: Iterable[Term], labels: Iterable[str]) -> tuple[Term, ...]:
    position = {label: place for place, label in enumerate(labels)}
    return tuple([term if len(term.key) == 1 else term.ordered_by(position) for term in terms])


def _with_bars(terms: Sequence[Term], bars: Sequence[Bar]) -> list[Node]:
    """Spell the terms, with each bar after the last of those that stood before it."""
    parts = list(map(spelled, terms))
    for earlier, bar in enumerate(bars):
        place = max((i for i, term in enumerate(terms, 1) if term.key in bar.after), default=0)
        parts.insert(place + earlier, Parentheses(bar.node))
    return parts


def _is_offset(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "offset" and node.package is None


def spelled(term: Term) -> Node:
    """Return a term as a formula writes it. As in R, one with a bar anywhere in its label stands in parentheses."""
    node = syntax.joined(":", [_guarded(variable.node) for variable in term.variables])
    return Parentheses(node) if "|" in term.label and not isinstance(node, Parentheses) else node


def _guarded(node: Node) -> Node:
    """Put parentheses round a variable such as x > 1, which would otherwise swallow its neighbours."""
    return Parentheses(node) if syntax.precedence(node) < syntax.COLON else node
