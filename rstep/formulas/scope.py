"""Which terms may enter or leave a model without breaking marginality."""

from collections.abc import Sequence
from dataclasses import dataclass

from rstep.errors import FormulaError, quoted
from rstep.formulas.terms import Term, Terms


@dataclass(frozen=True)
class Scope:
    """The terms that must stay, and all that may be used. An empty side sets no bound and offers nothing."""

    lower: tuple[Term, ...] = ()
    upper: tuple[Term, ...] = ()

    def droppable(self, model: Terms) -> list[Term]:
        """Terms outside the lower scope that are part of no other such term."""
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
        """Terms of the upper scope that contain no other of its terms that the model lacks."""
        allowed = {term.key for term in self.upper}
        if allowed and (outside := [term.label for term in model.terms if term.key not in allowed]):
            raise FormulaError(
                f"upper scope does not include the model's {_listed(outside)}: write the scope as "
                '"~ . + ...", where . is the current model'
            )
        absent = [term for term in self.upper if term.key not in model.keys]
        # Terms come by rising degree, and whatever holds a blocked term holds its blocker too.
        ready: list[Term] = []
        by_first_variable: dict[str, list[Term]] = {}
        for term in absent:
            if not any(part.key < term.key for label in term.key for part in by_first_variable.get(label, ())):
                ready.append(term)
                by_first_variable.setdefault(term.variables[0].label, []).append(term)
        return ready


def _listed(labels: Sequence[str]) -> str:
    return f"term{'s' * (len(labels) > 1)} {quoted(labels)}"
