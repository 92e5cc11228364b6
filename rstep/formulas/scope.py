"""Which terms may enter or leave a model without breaking marginality."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from rstep.errors import FormulaError, plural, quoted
from rstep.formulas.terms import Term, Terms


@dataclass(frozen=True)
class Scope:
    """The terms that must stay, and all that may be used. An empty side sets no bound and offers nothing."""

    lower: tuple[Term, ...] = ()
    upper: tuple[Term, ...] = ()

    def droppable(self, model: Terms) -> list[Term]:
        """Return the model's terms that are outside the lower scope, and are part of no other such term."""
        if model.terms and (absent := [term.label for term in self.lower if term.key not in model.keys]):
            raise FormulaError(
                f"lower scope has {_listed(absent)} not included in model: start from a model that holds the "
                "whole lower scope"
            )
        fixed = {term.key for term in self.lower}
        free = [term for term in model.terms if term.key not in fixed]
        wider: dict[str, list[Term]] = {}
        for term in free:
            if len(term.key) > 1:
                for label in term.key:
                    wider.setdefault(label, []).append(term)
        if not wider:
            return free
        return [term for term in free if not any(term.key < w.key for w in wider.get(term.variables[0].label, ()))]

    def addable(self, model: Terms) -> list[Term]:
        """Return the terms of the upper scope that the model lacks, and that contain no other such term."""
        allowed, present = {term.key for term in self.upper}, model.keys
        if allowed and (outside := [term.label for term in model.terms if term.key not in allowed]):
            raise FormulaError(
                f"upper scope does not include the model's {_listed(outside)}: write the scope as "
                '"~ . + ...", where . is the current model'
            )
        absent = [term for term in self.upper if term.key not in present]
        # Terms come by rising degree, and whatever holds a blocked term holds its blocker too.
        ready: list[Term] = []
        for _, of_one_degree in groupby(absent, lambda term: len(term.key)):
            ready += _holding_none(of_one_degree, ready)
        return ready


def _holding_none(terms: Iterable[Term], parts: Sequence[Term]) -> list[Term]:
    main_effects = {label for part in parts if len(part.key) == 1 for label in part.key}
    by_first_variable: dict[str, list[Term]] = {}
    for part in parts:
        if len(part.key) > 1:
            by_first_variable.setdefault(part.variables[0].label, []).append(part)

    def holds_an_interaction(term: Term) -> bool:
        return any(part.key < term.key for label in term.key for part in by_first_variable.get(label, ()))

    free = [term for term in terms if main_effects.isdisjoint(term.key)]
    return [term for term in free if not holds_an_interaction(term)] if by_first_variable else free


def _listed(labels: Sequence[str]) -> str:
    return f"{plural('term', len(labels))} {quoted(labels)}"
