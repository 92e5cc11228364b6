"""R's rule for whether a factor in a term gets contrasts or a dummy for every level."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from rstep.formulas.algebra import Variable
from rstep.formulas.terms import Term, TermKey, Terms

CodedTermKey = tuple[TermKey, frozenset[str]]
_NONE: frozenset[str] = frozenset()


class CodedTerm(NamedTuple):
    """The columns of one term under one coding."""

    term: Term
    all_levels: frozenset[str] = _NONE  # The factors that get a dummy for every level

    @property
    def key(self) -> CodedTermKey:
        return self.term.key, self.all_levels


def factors_needing_all_levels(terms: Terms, is_factor: Callable[[Variable], bool]) -> list[frozenset[str]]:
    """Return, for each term, the factors whose removal leaves something that no earlier term contains."""
    needs = [_NONE] * len(terms.terms)
    if all(len(term.key) == 1 for term in terms.terms):
        return needs
    places = {term.key: place for place, term in enumerate(terms.terms)}

    @cache
    def by_variable() -> dict[str, list[TermKey]]:
        """Return the terms that hold each variable. They are needed only where a margin is not itself a term."""
        holders = defaultdict(list)
        for key in places:
            for label in key:
                holders[label].append(key)
        return holders

    def covered(rest: TermKey, place: int) -> bool:
        if places.get(rest, place) < place:
            return True
        return any(rest < key and places[key] < place for key in by_variable()[next(iter(rest))])

    interacting = _NONE.union(*[key for key in places if len(key) > 1])
    factors = {v.label for v in terms.variables if v.label in interacting and is_factor(v)}
    for key, place in places.items():
        if len(key) > 1 and not factors.isdisjoint(key):
            for label in key & factors:
                if not covered(key - {label}, place):
                    needs[place] |= {label}
    return needs


def code_terms(terms: Terms, is_factor: Callable[[Variable], bool]) -> list[CodedTerm]:
    needs = factors_needing_all_levels(terms, is_factor)
    if not terms.intercept:  # The first factor met stands in for the intercept.
        factors = ((i, v) for i, term in enumerate(terms.terms) for v in term.variables if is_factor(v))
        if first := next(factors, None):
            needs[first[0]] |= {first[1].label}
    return list(map(CodedTerm, terms.terms, needs))
