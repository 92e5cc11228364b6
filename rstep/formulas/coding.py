"""R's rule for whether a factor in a term gets contrasts or a dummy for every level."""

from collections.abc import Callable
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
    """Per term, the factors whose removal leaves something that no earlier term contains."""
    earlier: dict[str, set[TermKey]] = {}
    if all(len(term.key) == 1 for term in terms.terms):
        return [_NONE] * len(terms.terms)

    def covered(rest: TermKey) -> bool:
        holders = earlier.get(next(iter(rest)), ())
        return rest in holders or any(rest < key for key in holders)

    interacting = {v.label: v for term in terms.terms if len(term.key) > 1 for v in term.variables}
    needs, all_factors = [], {label for label, variable in interacting.items() if is_factor(variable)}
    for term in terms.terms:
        factors = term.key & all_factors if len(term.key) > 1 else None
        lacking = [label for label in factors if not covered(term.key - {label})] if factors else None
        needs.append(frozenset(lacking) if lacking else _NONE)
        for label in term.key:
            earlier.setdefault(label, set()).add(term.key)
    return needs


def code_terms(terms: Terms, is_factor: Callable[[Variable], bool]) -> list[CodedTerm]:
    needs = factors_needing_all_levels(terms, is_factor)
    if not terms.intercept:  # The first factor met stands in for the intercept.
        factors = ((i, v) for i, term in enumerate(terms.terms) for v in term.variables if is_factor(v))
        if first := next(factors, None):
            needs[first[0]] |= {first[1].label}
    return list(map(CodedTerm, terms.terms, needs))
